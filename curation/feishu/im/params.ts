import { coded, type Param, type Views } from "../../../src/declaration/mod.ts";
import { NAME_LOOKUPS } from "../shared/people.ts";

const PREVIEW_LOOKUPS = ["im.v1.message.get", "im.v1.chat.get", ...NAME_LOOKUPS];

/** The endpoints that resolving `@name` mentions may call. */
export const MENTION_LOOKUPS: readonly string[] = ["im.v1.chatMembers.get", ...NAME_LOOKUPS];

/** A message id. The approval preview shows its content. With `role` "target", its chat is a write target. */
export function message(description = "Its om_ id.", role: "target" | "source" = "target"): Param {
  return coded({ name: "message", yields: "string", lookups: PREVIEW_LOOKUPS, options: role }, description);
}

/** A thread id, or the id of a message in the thread. Resolves to the thread_id. */
export const thread = (): Param =>
  coded(
    { name: "thread", yields: "string", lookups: [...PREVIEW_LOOKUPS, "im.v1.message.list"] },
    "Its omt_ id, or a message's in it.",
  );

/** An emoji, or its name or alias. Resolves to Feishu's emoji_type. */
export const emoji = (): Param => coded({ name: "emoji", yields: "string" }, "Such as 👍, OK, DONE or THANKS.");

export const views: Views = {
  Sender: {
    takes: "string",
    gives: "{ id: string; name?: string }",
    lookups: [...NAME_LOOKUPS, "contact.v3.user.basicBatch"],
  },
  NamedChat: { takes: "string", gives: "{ id: string; name?: string }", lookups: ["im.v1.chat.get"] },
};
