/**
 * The DSL for declaring tools, endpoints and profiles.
 *
 * ```ts
 * import { id, type Tools } from "@mud/feishu-tools/declare";
 *
 * export const tools: Tools = {
 *   "im.list_members": {
 *     description: "List the people in a group chat.",
 *     keywords: ["群成员"],
 *     effect: "read",
 *     calls: ["im.v1.chatMembers.get"],
 *     params: { chat: id("The chat's id.").to("chat_id") },
 *     list: true,
 *     returns: ["member_id", "name"],
 *     example: { chat: "oc_1a2b" },
 *   },
 * };
 * ```
 * @module
 */
export * from "./compiled.ts";
export * from "./tools.ts";
export * from "./discovery.ts";
export * from "../utils/json.ts";
export * from "./errors.ts";
export * from "./journal.ts";
export * from "./params.ts";
export * from "./profile.ts";
export * from "./returns.ts";
export * from "./script.ts";
export * from "./sign_in.ts";
