/**
 * The parameters that take a name or a link, for tools that a host adds to Feishu.
 * @module
 */
export { ANY_FILE, type FileType, link, token } from "./links.ts";
export { chat, person, recipient } from "./people.ts";
