import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import type { CodecContext, Handler } from "../types.ts";
import { rejectApprovalCard } from "./approval_cards.ts";
import { describeMessage } from "./codecs.ts";
import type { RawMessage } from "./content.ts";
import { fetchMessageOnce } from "./messages.ts";
import { expectUnchanged } from "./preconditions.ts";
import { undoSend } from "./recall.ts";
import { buildThreadQuery } from "./threads.ts";

type MessageContext = CodecContext<"message">;

async function showIncludedMessages(messages: readonly RawMessage[], context: MessageContext): Promise<void> {
  messages.forEach(rejectApprovalCard);
  const describeWhole = (message: RawMessage): ReturnType<typeof describeMessage> =>
    describeMessage(message, context, { isWhole: true });
  context.plan.show("included_messages", await mapConcurrently(messages, describeWhole, 1));
}

/** Binds the plan to the versions of the messages `ids` that the preview shows, and shows their child messages. */
async function expectPreviewedMessages(ids: readonly string[], context: MessageContext): Promise<void> {
  const children: RawMessage[] = [];
  for (const id of new Set(ids)) {
    const [message, ...rest] = await loadForPreview(() => fetchMessageOnce(id, context), context) ?? [];
    if (!message) continue;
    rejectApprovalCard(message);
    await expectUnchanged(message, context);
    children.push(...rest);
  }
  await showIncludedMessages(children, context);
}

export const forwardMessage: Handler<"im.forward_message"> = async ({ message, to }, context) => {
  await expectPreviewedMessages([message], context);
  const sentMessage = context.plan.add("im.v1.message.forward", {
    path: { message_id: message },
    query: { receive_id_type: to.type },
    body: { receive_id: to.id },
  });
  context.plan.undo(undoSend, sentMessage.message_id);
  return { message_id: sentMessage.message_id, chat_id: sentMessage.chat_id };
};

export const forwardMerged: Handler<"im.forward_merged"> = async ({ messages, to }, context) => {
  await expectPreviewedMessages(messages, context);
  const response = context.plan.add("im.v1.message.mergeForward", {
    query: { receive_id_type: to.type },
    body: { receive_id: to.id, message_id_list: messages },
  });
  context.plan.undo(undoSend, response.message.message_id);
  return response;
};

export const forwardThread: Handler<"im.forward_thread"> = async ({ thread, to }, context) => {
  const query = buildThreadQuery(thread);
  const messages = await loadForPreview(() => context.all("im.v1.message.list", { query }), context);
  await showIncludedMessages(messages ?? [], context);
  const sentMessage = context.plan.add("im.v1.thread.forward", {
    path: { thread_id: thread },
    query: { receive_id_type: to.type },
    body: { receive_id: to.id },
  });
  context.plan.undo(undoSend, sentMessage.message_id);
  return { message_id: sentMessage.message_id, chat_id: sentMessage.chat_id };
};
