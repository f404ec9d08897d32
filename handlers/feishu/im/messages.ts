/**
 * Fetches messages, and formats them for the results of read tools.
 * @module
 */
import { notFound, ToolError } from "../../../src/core/errors.ts";
import { readEach } from "../../../src/handler/concurrency.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { addFileReaderTip, getFileKind } from "../shared/file_tips.ts";
import type { Context } from "../types.ts";
import { type RawMessage, renderContent } from "./content.ts";

type ReadContext = Context<"im.v1.message.get">;

/** One message in a result. Views convert `time`, `sender` and `chat` to display values. */
export interface FormattedMessage {
  message_id?: string;
  time?: string;
  sender?: string;
  text?: string;
  reply_to?: string;
  edited?: boolean;
  thread_id?: string;
  forwarded?: FormattedMessage[];
  chat?: string;
}

/** Without this query parameter, Feishu does not return the original JSON of a schema 2.0 card. */
export const ORIGINAL_CARD_QUERY = { card_msg_content_type: "user_card_content" };

const FILE_PLACEHOLDER = /\[(image|file)(.{0,256}?) message:/g;
const REQUESTS_BY_CONTEXT = new WeakMap<object, Map<string, Promise<RawMessage[]>>>();

export function formatMessage(message: RawMessage, context: BaseHandlerContext): FormattedMessage {
  const { message_id, create_time: time, sender, parent_id, thread_id, updated, deleted } = message;
  const text = renderContent(message, context.timeZone);
  for (const [, label, name] of text.matchAll(FILE_PLACEHOLDER)) {
    addFileReaderTip(label === "image" ? label : getFileKind(name), context);
  }
  return {
    message_id,
    time,
    sender: sender?.id,
    text,
    // In a thread, `parent_id` is always the root message.
    reply_to: thread_id ? undefined : parent_id,
    edited: (updated && !deleted) || undefined,
    thread_id,
  };
}

/** Returns message `id`, followed by its child messages if its type is `merge_forward`. */
export async function fetchMessage(id: string, context: ReadContext): Promise<RawMessage[]> {
  const { items = [] } = await context.call("im.v1.message.get", {
    path: { message_id: id },
    query: ORIGINAL_CARD_QUERY,
  });
  if (items.length === 0) throw notFound(`Message ${id} was not found.`, "Get the id from im.list_messages.");
  const requested = items.find(({ message_id }) => message_id === id) ?? items[0];
  return [requested, ...items.filter((item) => item !== requested)];
}

/** Like {@link fetchMessage}, with one request per call, so that its codec and its handler see the same version. */
export function fetchMessageOnce(id: string, context: ReadContext): Promise<RawMessage[]> {
  const requests = REQUESTS_BY_CONTEXT.getOrInsertComputed(context, () => new Map());
  return requests.getOrInsertComputed(id, () => fetchMessage(id, context));
}

/** Returns message `id`, formatted, with its chat id and its forwarded messages. */
export async function readMessage(id: string, context: ReadContext): Promise<FormattedMessage> {
  const [requested, ...children] = await fetchMessage(id, context);
  const forwarded = children.map((message) => formatMessage(message, context));
  return { ...formatMessage(requested, context), chat: requested.chat_id, forwarded };
}

/** Reads the messages `ids` in order. For an unreadable message, the item contains only `message_id`. */
export async function readMessages(ids: readonly string[], context: ReadContext): Promise<FormattedMessage[]> {
  const results = await readEach(ids, (id) => readMessage(id, context), context);
  return results.map((result, index) => result instanceof ToolError ? { message_id: ids[index] } : result);
}
