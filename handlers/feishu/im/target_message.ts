/**
 * Reads the message that a write acts on, so that an action which Feishu would reject fails before approval.
 * @module
 */
import { conflict, forbidden, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import type { Context } from "../types.ts";
import { getAppId } from "./actors.ts";
import type { RawMessage } from "./content.ts";
import { fetchMessageOnce } from "./messages.ts";
import { isNotVisible, readIfPermitted } from "../shared/optional_read.ts";

type ReadContext = Context<"im.v1.message.get">;

/** Returns message `id`, or undefined if the caller lacks the read scope. Throws if it is recalled or not visible. */
export async function fetchTargetMessage(id: string, context: ReadContext): Promise<RawMessage | undefined> {
  const items = await tryCall(readIfPermitted(fetchMessageOnce(id, context)));
  if (isNotVisible(items)) {
    const actor = context.identity === "user" ? "the signed-in user" : "the bot";
    throw new ToolError({
      ...items.info,
      message: `Message ${id} is not visible to ${actor}.`,
      hint: "If these tools sent it, pass that call's write_id to feishu.undo_write to recall it.",
    });
  }
  if (items instanceof ToolError) throw items;
  if (items?.[0].deleted) throw conflict(`Message ${id} is already recalled.`, "Check the id with im.list_messages.");
  if (!items) context.plan.note("sender_unverified");
  return items?.[0];
}

/** Like {@link fetchTargetMessage}, and throws unless the bot sent the message. `hint` gives the alternative. */
export async function fetchBotMessage(id: string, hint: string, context: ReadContext): Promise<RawMessage | undefined> {
  const message = await fetchTargetMessage(id, context);
  if (!message || message.sender?.id === getAppId(context)) return message;
  throw forbidden(`This tool requires a message that the bot sent, but ${id} was sent by ${message.sender?.id}.`, hint);
}
