/**
 * Reads the new messages of a page's chats. The history is current, but has no thread replies. Search has those, but
 * lags. So the newest threads are read directly, and search supplies the replies in all others.
 * @module
 */
import { ToolError } from "../../../../src/core/errors.ts";
import { splitIntoBatches } from "../../../../src/handler/batching.ts";
import { mapConcurrently, readEach } from "../../../../src/handler/concurrency.ts";
import { prefixError, tryCall, tryOptional } from "../../../../src/handler/error_capture.ts";
import { formatLabel } from "../../../../src/handler/matching.ts";
import type { Context } from "../../types.ts";
import type { RawMessage } from "../content.ts";
import { ORIGINAL_CARD_QUERY } from "../messages.ts";
import type { SearchHit } from "../search.ts";
import { createChatSource, fetchThread, getCreateSeconds } from "../threads.ts";
import { type InboxChat, searchFirstPage } from "./queue.ts";

type ActivityContext = Context<"im.v1.message.list" | "im.v1.message.search" | "im.v1.message.mget">;

export interface ChatActivity {
  chat: InboxChat;
  /** The messages and thread replies from `since` on, the user's own included, by id. */
  messages: Map<string, RawMessage>;
  /** Whether the chat may have further messages in the period, apart from those that search has not indexed yet. */
  isIncomplete: boolean;
  /** Whether the chat may have threads that were not read directly. */
  hasUnscannedThreads: boolean;
}

/** The message list allows 50 requests a second. */
const LIST_CONCURRENCY = 10;
const HISTORY_PAGE_SIZE = 50;
const MAX_THREADS = 10;
/** A busy chat fills a search's only page, which then affects just the chats of its batch. */
const CHATS_PER_SEARCH = 5;
const MGET_BATCH_SIZE = 50;
const MAX_FETCHED_HITS = 100;

/** Returns the messages of the first {@link MAX_FETCHED_HITS} of `ids`. */
async function fetchMessages(ids: readonly string[], context: ActivityContext): Promise<RawMessage[]> {
  const replies = await readEach(
    splitIntoBatches(ids.slice(0, MAX_FETCHED_HITS), MGET_BATCH_SIZE),
    (message_ids) => context.call("im.v1.message.mget", { query: { message_ids, ...ORIGINAL_CARD_QUERY } }),
    context,
  );
  // The reply also has the children of a `merge_forward` message.
  return replies.flatMap((reply) => reply instanceof ToolError ? [] : reply.items ?? [])
    .filter(({ message_id }) => ids.includes(message_id!));
}

/** Returns each chat's newest thread, then each chat's second newest, and so on. Roots in the period come first. */
function selectThreadRoots(rootsByChat: readonly RawMessage[][], since: number): RawMessage[] {
  return rootsByChat
    .flatMap((roots) => roots.map((root, index) => ({ root, index, isOld: getCreateSeconds(root) < since })))
    .sort((a, b) => Number(a.index > 0 && a.isOld) - Number(b.index > 0 && b.isOld) || a.index - b.index)
    .slice(0, MAX_THREADS).map(({ root }) => root);
}

/** Returns the activity of each of `chats` from `since` (Unix seconds). `mentionHits` are fetched before other hits. */
export async function readActivity(
  chats: readonly InboxChat[],
  { since, mentionHits }: { since: number; mentionHits: readonly SearchHit[] },
  context: ActivityContext,
): Promise<ChatActivity[]> {
  const chatIds = chats.map(({ id }) => id);
  const isInPeriod = (message: RawMessage): boolean => getCreateSeconds(message) >= since;
  // Without `start_time`, the same request also returns the roots of older threads.
  const readHistory = (id: string) =>
    tryCall(createChatSource(id, { sort_type: "ByCreateTimeDesc" }, context)(undefined, HISTORY_PAGE_SIZE));
  const [histories, searches] = await Promise.all([
    mapConcurrently(chatIds, readHistory, LIST_CONCURRENCY),
    mapConcurrently(
      splitIntoBatches(chatIds, CHATS_PER_SEARCH),
      (chat_ids) => searchFirstPage({ since, chat_ids }, context),
    ),
  ]);
  if (histories.length > 0 && histories.every((history) => history instanceof ToolError)) throw histories[0];
  const messagesByChat = histories.map((history) => history instanceof ToolError ? [] : history.items);
  const rootsByChat = messagesByChat.map((messages) => messages.filter(({ thread_id }) => thread_id));
  const listedIds = new Set(messagesByChat.flat().map(({ message_id }) => message_id));
  const unlistedHits = [...mentionHits, ...searches.flatMap(({ hits }) => hits)]
    .filter(({ chatId = "", messageId }) => chatIds.includes(chatId) && !listedIds.has(messageId));
  const [threads, hitMessages] = await Promise.all([
    mapConcurrently(
      selectThreadRoots(rootsByChat, since),
      (root) => tryOptional(fetchThread(root, context, "ByCreateTimeDesc")),
      LIST_CONCURRENCY,
    ),
    fetchMessages([...new Set(unlistedHits.map(({ messageId }) => messageId))], context),
  ]);

  return chats.map((chat, index) => {
    const history = histories[index];
    if (history instanceof ToolError) context.partial(prefixError(`Could not read ${formatLabel(chat)}`, history));
    const roots = rootsByChat[index];
    const chatThreads = threads.flatMap((thread) => thread && roots.includes(thread.root) ? thread : []);
    const loadedMessages = [
      ...hitMessages.filter(({ chat_id }) => chat_id === chat.id),
      ...chatThreads.flatMap(({ replies }) => replies),
      ...messagesByChat[index],
    ];
    const loadedIds = new Set(loadedMessages.map(({ message_id }) => message_id));
    const completeThreads = chatThreads.filter(({ hasMore, replies }) => !hasMore || !replies.every(isInPeriod));
    const hasUnscannedThreads = history instanceof ToolError || history.next !== undefined ||
      completeThreads.length < roots.length;
    const isSearchComplete = searches[Math.floor(index / CHATS_PER_SEARCH)].isComplete;
    const hasUnloadedHits = unlistedHits.some(({ chatId, messageId }) =>
      chatId === chat.id && !loadedIds.has(messageId)
    );
    const isHistoryIncomplete = history instanceof ToolError ||
      (history.next !== undefined && history.items.every(isInPeriod));
    return {
      chat,
      messages: new Map(loadedMessages.filter(isInPeriod).map((message) => [message.message_id!, message])),
      isIncomplete: isHistoryIncomplete || (hasUnscannedThreads && (!isSearchComplete || hasUnloadedHits)),
      hasUnscannedThreads,
    };
  });
}
