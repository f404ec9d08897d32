import { coded, type Param, type Views } from "../../../src/declaration/mod.ts";

/** The endpoints that load user names. A handler that uses `lookUpUserNames` lists them under `lookups`. */
export const NAME_LOOKUPS: readonly string[] = ["contact.v3.user.batch"];

/** The endpoints that resolve a person. A handler that uses `findPeople` lists them under `lookups`. */
export const PERSON_LOOKUPS: readonly string[] = [
  ...NAME_LOOKUPS,
  "authen.v1.userInfo.get",
  "contact.v3.department.batch",
  "contact.v3.user.batchGetId",
  "directory.v1.employee.search",
  "search.v1.user.search",
];

export const CHAT_LOOKUPS: readonly string[] = ["im.v1.chat.search", "im.v1.chat.get"];

/** A person by name, e-mail, phone, id or `me`. Resolves to their open_id. */
export const person = (description?: string): Param =>
  coded({ name: "person", yields: "string", lookups: PERSON_LOOKUPS }, description);

/** A group chat by name, id or link. Resolves to its chat_id. */
export const chat = (description = "Chat name, id or link."): Param =>
  coded({ name: "chat", yields: "string", lookups: CHAT_LOOKUPS }, description);

/** A person or a chat. Resolves to its id and id type. */
export const recipient = (description = "A person or chat: name, e-mail or id."): Param =>
  coded({
    name: "recipient",
    yields: '{ id: string; type: "open_id" | "email" | "chat_id" }',
    lookups: [...PERSON_LOOKUPS, ...CHAT_LOOKUPS],
  }, description);

export const views: Views = {
  Person: { takes: "string", gives: "{ id: string; name?: string }", lookups: NAME_LOOKUPS },
};
