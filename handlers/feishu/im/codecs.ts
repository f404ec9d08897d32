import { invalid, notFound } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Codec, CodecContext, Context } from "../types.ts";
import { getChatName } from "./chats.ts";
import { type RawMessage, renderContent } from "./content.ts";
import { fetchMessage, fetchMessageOnce, ORIGINAL_CARD_QUERY } from "./messages.ts";

const MESSAGE_ID_HINT = "Get the id from im.list_messages or im.search_messages.";

/** Returns the id of the chat that contains message `id`. */
export function getMessageChatId(id: string, context: Context<"im.v1.message.get">): Promise<string> {
  return context.cached(`message chat:${id}`, async () => {
    const [{ chat_id }] = await fetchMessageOnce(id, context);
    return requireField(chat_id, "items[0].chat_id", MESSAGE_ID_HINT);
  });
}

/** Returns the sender and the text of `message`, for a preview. The text is truncated unless `isWhole`. */
export async function describeMessage(
  message: RawMessage,
  context: CodecContext<"message">,
  { isWhole = false } = {},
): Promise<PreviewValue> {
  const { sender: { id, sender_type: senderType } = { id: "" }, chat_id: chatId = "" } = message;
  const sender = senderType === "app"
    ? { label: "bot_name", values: { id } }
    : { id, name: (await lookUpUserNames([id], context)).get(id) };
  const chatName = chatId && await getChatName(chatId, context);
  const content = renderContent(message, context.timeZone);
  const values = { text: isWhole ? content : truncateText(content), sender };
  return chatName
    ? { label: "group_message", values: { ...values, chat: chatName } }
    : { label: "direct_message", values };
}

export const messageCodec: Codec<"message"> = async (id, context, { options: role }) => {
  if (!/^om_[\w-]+$/.test(id)) throw invalid(`"${truncateText(id)}" is not a message id (om_…).`, MESSAGE_ID_HINT);
  // An app can have the scope to write to a message but not to read it. The preview then shows only the id.
  const [message] = await loadForPreview(() => fetchMessageOnce(id, context), context) ?? [];
  if (context.isLimited && role === "target") context.target(await getMessageChatId(id, context));
  return { value: id, shown: message && await describeMessage(message, context, { isWhole: role === "source" }) };
};

async function fetchThreadRoot(thread: string, context: CodecContext<"thread">): Promise<RawMessage | undefined> {
  const query = { container_id_type: "thread", container_id: thread, page_size: 1, ...ORIGINAL_CARD_QUERY };
  return (await context.call("im.v1.message.list", { query })).items?.[0];
}

export const threadCodec: Codec<"thread"> = async (id, context) => {
  if (!/^omt?_[\w-]+$/.test(id)) {
    throw invalid(`"${truncateText(id)}" is not a thread id (omt_…) or a message id (om_…).`, MESSAGE_ID_HINT);
  }
  const thread = id.startsWith("omt_") ? id : (await fetchMessage(id, context))[0].thread_id;
  if (!thread) throw notFound(`Message ${id} does not belong to a thread.`, "Read it with im.get_message.");
  const root = await loadForPreview(() => fetchThreadRoot(thread, context), context);
  return { value: thread, shown: root && await describeMessage(root, context) };
};
