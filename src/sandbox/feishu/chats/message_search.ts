/**
 * Message search. `search/v2/message` follows its reference page; `im/v1/messages/search` has none, and follows the
 * SDK's types and larksuite/cli.
 * @module
 */
import { type Api, getPage, throwApiError } from "../api.ts";
import type { ChatStore, Message } from "./store.ts";

interface CommonFilter {
  chat_ids?: string[];
  from_ids?: string[];
  at_chatter_ids?: string[];
}

interface TimeRange {
  start_time?: string;
  end_time?: string;
}

interface FilterSearchBody {
  query?: string;
  filter?: CommonFilter & { time_range?: TimeRange; chat_type?: "group" | "p2p"; is_at_me?: boolean };
}

const MENTION = /<at (?:user_)?id=\\?"?(\w+)|"user_id":"(\w+)"/g;
const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)$/;

const mentionsAny = ({ content }: Message, ids: readonly string[]): boolean =>
  content.matchAll(MENTION).some(([, tagId, nodeId]) => ids.includes(tagId ?? nodeId));

/** `start` and `end` are Unix seconds, and both are inclusive. */
export function createTimeFilter(
  start: string | number | null | undefined,
  end: string | number | null | undefined,
): (message: Message) => boolean {
  const startMs = Number(start ?? 0) * 1000;
  const endMs = (Number(end ?? Infinity) + 1) * 1000;
  return ({ createdAt }) => createdAt >= startMs && createdAt < endMs;
}

function parseIsoSeconds(time: string | undefined): number | undefined {
  if (time === undefined) return;
  return ISO_TIME.test(time) ? Date.parse(time) / 1000 : throwApiError(99992402, "field validation failed");
}

export function serveMessageSearch(api: Api, store: ChatStore): void {
  /** Returns the indexed messages that `actor` can see and that match, newest first. */
  function findMessages(actor: string, query: string, { chat_ids, from_ids, at_chatter_ids }: CommonFilter): Message[] {
    const joinedIds = new Set(store.listJoinedChats(actor).map(({ chat_id }) => chat_id));
    return [...store.messagesById.values()].filter((message) =>
      !message.deleted && (message.searchableAt ?? 0) <= api.now() && joinedIds.has(message.chat_id) &&
      message.content.toLowerCase().includes(query.toLowerCase()) &&
      (chat_ids?.includes(message.chat_id) ?? true) && (from_ids?.includes(message.sender) ?? true) &&
      (!at_chatter_ids || mentionsAny(message, at_chatter_ids))
    ).sort((a, b) => b.createdAt - a.createdAt);
  }

  api.addRoute<CommonFilter & TimeRange & { query: string }>("POST /search/v2/message", (call) => {
    const { actor, body } = call;
    const hits = findMessages(actor, body.query, body).filter(createTimeFilter(body.start_time, body.end_time));
    return getPage(hits.map(({ message_id }) => message_id), call, 100);
  }, "user");

  api.addRoute<FilterSearchBody>("POST /im/v1/messages/search", (call) => {
    const { actor, body: { query = "", filter = {} } } = call;
    const { time_range: range, chat_type: chatType, is_at_me: isAtMe } = filter;
    const directIds = new Set(store.directChats.map(({ chat_id }) => chat_id));
    const hits = findMessages(actor, query, filter)
      .filter(createTimeFilter(parseIsoSeconds(range?.start_time), parseIsoSeconds(range?.end_time)))
      .filter((message) => !isAtMe || mentionsAny(message, [actor]))
      .filter(({ chat_id }) => !chatType || directIds.has(chat_id) === (chatType === "p2p"));
    const page = getPage(hits, call, 50);
    const items = page.items.map(({ message_id, chat_id, sender, thread_id }) => ({
      id: message_id,
      meta_data: { message_id, chat_id, from_id: sender, thread_id, is_p2p_chat: directIds.has(chat_id) },
    }));
    return { ...page, items, total: hits.length };
  }, "user");
}
