import { conflict, forbidden, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context, Handler } from "../types.ts";
import { findActorIdentity, getActorId } from "./actors.ts";
import { rejectApprovalCard } from "./approval_cards.ts";
import { isChatAdmin } from "./chats.ts";
import { type RawMessage, renderContent } from "./content.ts";
import { fetchMessage } from "./messages.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import { expectUnchanged } from "./preconditions.ts";
import { fetchTargetMessage } from "./target_message.ts";

type RecallContext = Context<"im.v1.message.get" | "im.v1.message.delete">;

/** The codes for "the message is recalled" and "the message has been deleted". */
const RECALLED_CODES: unknown[] = [230011, 230110];

/** Returns message `id`, or undefined if it has been recalled. */
async function findUnrecalledMessage(id: string, context: RecallContext): Promise<RawMessage | undefined> {
  const items = await tryCall(fetchMessage(id, context));
  if (!(items instanceof ToolError)) return items[0].deleted ? undefined : items[0];
  if (!RECALLED_CODES.includes(items.info.api_code)) throw items;
}

const confirmRecall = defineOperation("im.confirm_recall", async (id: string, context: RecallContext) => {
  const isPresent = await readIfPermitted(findUnrecalledMessage(id, context).then(Boolean));
  return isPresent === undefined ? undefined : !isPresent && {};
});

async function planRecall(id: string, message: RawMessage | undefined, context: RecallContext): Promise<void> {
  const { plan } = context;
  plan.lock(id);
  if (message) {
    await expectUnchanged(message, context);
    plan.change([{ label: "message" }], renderContent(message, context.timeZone), { label: "recalled" });
  }
  plan.add("im.v1.message.delete", { path: { message_id: id } }, { confirm: { operation: confirmRecall, input: id } });
}

/** The inverse of sending message `id`. */
export const undoSend = defineOperation("im.undo_send", async (id: string | undefined, context: RecallContext) => {
  if (!id) return context.plan.skipUndo({ label: "message" });
  const message = await findUnrecalledMessage(id, context);
  if (!message) {
    context.plan.note("already_recalled");
    return context.partial(conflict(`Message ${id} is already recalled.`, "There is nothing to undo."));
  }
  if (!message.updated) return await planRecall(id, message, context);
  context.plan.skipUndo({ id, name: truncateText(renderContent(message, context.timeZone)) });
});

export const recallMessage: Handler<"im.recall_message"> = async ({ message: id }, context) => {
  const message = await fetchTargetMessage(id, context);
  if (message) {
    rejectApprovalCard(message);
    const senderId = message.sender?.id ?? "";
    const senderIdentity = await findActorIdentity(senderId, context);
    if (senderIdentity) context.plan.actAs(senderIdentity);
    else if (await isChatAdmin(message.chat_id ?? "", await getActorId(context), context) === false) {
      throw forbidden(
        `Message ${id} was sent by ${senderId}, and the caller is not the owner or a manager of its chat.`,
        "Ask its sender or a manager of the chat to recall it.",
      );
    }
  }
  await planRecall(id, message, context);
};
