import { invalid, notFound, ToolError } from "../../../src/core/errors.ts";
import type { PageSource } from "../../../src/handler/context.ts";
import { readEach } from "../../../src/handler/concurrency.ts";
import type { Context, Handler } from "../types.ts";
import type { RawMessage } from "./content.ts";
import { formatMessage, type FormattedMessage, readMessage, readMessages } from "./messages.ts";
import { createSearchSource, type SearchHit } from "./search.ts";
import { cacheSenderNames } from "./senders.ts";
import { buildThreadQuery, createChatSource, fetchThread, findOlderActiveThreads, type Thread } from "./threads.ts";

type HistoryContext = Context<
  "im.v1.message.list" | "im.v1.message.get" | "im.v1.chatMembers.get" | "contact.v3.user.batch"
>;
type ReadContext = Context<"im.v1.message.get">;
type HistoryEntry = FormattedMessage & {
  replies?: FormattedMessage[];
  more_replies?: boolean;
  began_earlier?: boolean;
};
type Period = { since?: number; until?: number };

/** Each search hit requires a separate request. */
const MAX_SEARCH_PAGE_SIZE = 20;

function toTimeQuery({ since, until }: Period): { start_time?: string; end_time?: string } {
  return { start_time: since?.toString(), end_time: until?.toString() };
}

async function expandMessage(message: RawMessage, context: ReadContext): Promise<FormattedMessage> {
  const isMergeForward = message.msg_type === "merge_forward" && !message.deleted;
  const forwarded = isMergeForward ? (await readMessage(message.message_id!, context)).forwarded : undefined;
  return { ...formatMessage(message, context), forwarded };
}

async function buildHistoryEntry(
  { root, replies: rawReplies, hasMore }: Thread,
  context: ReadContext,
): Promise<HistoryEntry> {
  const message = await expandMessage(root, context);
  const replies: FormattedMessage[] = [];
  for (const reply of rawReplies) replies.push({ ...await expandMessage(reply, context), thread_id: undefined });
  if (hasMore) context.tip("If more_replies is set, read the full thread with im.list_thread_messages.");
  return { ...message, replies, more_replies: hasMore || undefined };
}

/** Applies `expand` to each message of `page`. If that fails, the message is returned unexpanded. */
async function expandPage(
  page: readonly RawMessage[],
  expand: (message: RawMessage) => Promise<HistoryEntry>,
  context: ReadContext,
): Promise<HistoryEntry[]> {
  return (await readEach(page, expand, context))
    .map((entry, index) => entry instanceof ToolError ? formatMessage(page[index], context) : entry);
}

function createHistorySource(chat: string, period: Period, context: HistoryContext): PageSource<HistoryEntry> {
  const { since, until } = period;
  const sort_type = since === undefined ? "ByCreateTimeDesc" : "ByCreateTimeAsc";
  const source = createChatSource(chat, { ...toTimeQuery(period), sort_type }, context);
  return async (position, size) => {
    const { items, next } = await source(position, size);
    const olderThreads = since === undefined || position
      ? []
      : await findOlderActiveThreads(chat, { since, until }, context);
    const olderThreadsByRoot = new Map(olderThreads.map((thread) => [thread.root, thread]));
    const entries = await expandPage([...olderThreadsByRoot.keys(), ...items], async (root) => ({
      ...await buildHistoryEntry(olderThreadsByRoot.get(root) ?? await fetchThread(root, context), context),
      began_earlier: olderThreadsByRoot.has(root) || undefined,
    }), context);
    await cacheSenderNames(chat, entries.flatMap((entry) => [entry, ...entry.replies ?? []]), context);
    return { items: entries, next };
  };
}

export const listMessages: Handler<"im.list_messages"> = ({ chat, ...period }, context) =>
  createHistorySource(chat, period, context);

export const listDirectMessages: Handler<"im.list_direct_messages"> = async ({ user, ...period }, context) => {
  const { p2p_chats: [directChat] = [] } = await context.call("im.v1.chatP2p.batchQuery", {
    query: { chatter_id_type: "open_id" },
    body: { chatter_ids: [user] },
  });
  if (!directChat?.chat_id) {
    throw notFound(`The signed-in user has no direct chat with ${user}.`, "Check the user argument.");
  }
  return createHistorySource(directChat.chat_id, period, context);
};

export const listThreadMessages: Handler<"im.list_thread_messages"> = ({ thread }, context) =>
  context.pages("im.v1.message.list", { query: buildThreadQuery(thread) }, async (page) => {
    const messages = await expandPage(page, (message) => expandMessage(message, context), context);
    return messages.map((message) => ({ ...message, thread_id: undefined }));
  });

export const getMessage: Handler<"im.get_message"> = ({ message }, context) => readMessage(message, context);

export const searchMessages: Handler<"im.search_messages"> = (args, context) => {
  const { query, chat, sender, mentions, ...period } = args;
  if (!query && !mentions) throw invalid("query is required, unless mentions is set.", "Pass a keyword as query.");
  const [chat_ids, from_ids, at_chatter_ids] = [chat, sender, mentions].map((id) => id ? [id] : undefined);
  const filter = { chat_ids, from_ids, at_chatter_ids };
  // The documented search requires a keyword.
  const source: PageSource<string | SearchHit> = query
    ? context.pages("search.v2.message.create", { body: { query, ...filter, ...toTimeQuery(period) } })
    : createSearchSource({ ...filter, ...period }, context);
  return async (position, size) => {
    const { items, next } = await source(position, Math.min(size, MAX_SEARCH_PAGE_SIZE));
    const ids = items.map((hit) => typeof hit === "string" ? hit : hit.messageId);
    return { items: await readMessages(ids, context), next };
  };
};

export const listPins: Handler<"im.list_pins"> = ({ chat }, context) =>
  context.pages(
    "im.v1.pin.list",
    { query: { chat_id: chat } },
    (pins) => readMessages(pins.map(({ message_id }) => message_id), context),
  );
