/**
 * Thread listing. Feishu's chat history contains only each thread's root message, and its reply list has no time
 * filter.
 * @module
 */
import { ToolError } from "../../../src/core/errors.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import type { PageSource } from "../../../src/handler/context.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { tryEach } from "../../../src/handler/concurrency.ts";
import type { Api, Context } from "../types.ts";
import type { RawMessage } from "./content.ts";
import { ORIGINAL_CARD_QUERY } from "./messages.ts";

type ListContext = Context<"im.v1.message.list">;
type Query = Api["im.v1.message.list"]["request"]["query"];

/** A root message, with a subset of its replies in chronological order. */
export interface Thread {
  root: RawMessage;
  replies: RawMessage[];
  hasMore?: boolean;
}

/** The maximum number of a thread's messages included in the chat history. */
const THREAD_PAGE_SIZE = 20;
/** Limits on the scan for older threads. Each page and each thread requires one request. */
const SCAN_LIMITS = { pages: 4, pageSize: 50, threads: 20 };

export const getCreateSeconds = ({ create_time }: RawMessage): number => Math.floor(Number(create_time) / 1000);

export const buildThreadQuery = (id: string): Query => ({
  container_id_type: "thread",
  container_id: id,
  ...ORIGINAL_CARD_QUERY,
});

/** Returns a page source of the messages in `chat`, excluding thread replies. */
export function createChatSource(
  chat: string,
  queryOptions: Partial<Query>,
  context: ListContext,
): PageSource<RawMessage> {
  // Without `only_thread_root_messages`, a topic group also lists each reply as a top-level message.
  const query = { container_id_type: "chat", container_id: chat, ...queryOptions, only_thread_root_messages: true };
  return context.pages("im.v1.message.list", { query: { ...query, ...ORIGINAL_CARD_QUERY } });
}

/** Returns `root` with the first page of its replies, ordered by `sort_type` (oldest first by default). */
export async function fetchThread(
  root: RawMessage,
  context: ListContext,
  sort_type?: Query["sort_type"],
): Promise<Thread> {
  if (!root.thread_id) return { root, replies: [] };
  const query = { ...buildThreadQuery(root.thread_id), sort_type, page_size: THREAD_PAGE_SIZE };
  const { items, has_more: hasMore } = await context.call("im.v1.message.list", { query });
  return { root, replies: (items ?? []).filter(({ message_id }) => message_id !== root.message_id), hasMore };
}

/**
 * Returns the roots of the latest threads before `since` (Unix seconds), newest first. Adds a tip if the scan stops
 * early.
 */
async function findOlderRoots(chat: string, since: number, context: ListContext): Promise<RawMessage[]> {
  const source = createChatSource(chat, { end_time: String(since), sort_type: "ByCreateTimeDesc" }, context);
  const roots: RawMessage[] = [];
  let position: string | undefined;
  let oldestScannedSeconds = since;
  for (let pageCount = 0; pageCount < SCAN_LIMITS.pages && roots.length < SCAN_LIMITS.threads; pageCount++) {
    const page = await tryOptional(source(position, SCAN_LIMITS.pageSize));
    if (!page) break;
    const olderMessages = page.items.filter((message) => getCreateSeconds(message) < since);
    roots.push(...olderMessages.filter(({ thread_id }) => thread_id));
    oldestScannedSeconds = Math.min(oldestScannedSeconds, ...olderMessages.map(getCreateSeconds));
    position = page.next;
    if (position === undefined && roots.length <= SCAN_LIMITS.threads) return roots;
    if (olderMessages.length === 0) break;
  }
  if (roots.length > SCAN_LIMITS.threads) oldestScannedSeconds = getCreateSeconds(roots[SCAN_LIMITS.threads - 1]);
  const cutoffTime = formatTime(oldestScannedSeconds * 1000, context.timeZone);
  context.tip(
    `Threads that began before ${cutoffTime} were not checked for new replies. Pass an earlier since to include them.`,
  );
  return roots.slice(0, SCAN_LIMITS.threads);
}

/**
 * Returns the threads that started before `since` and have replies from `since` to `until` (Unix seconds), oldest
 * first.
 */
export async function findOlderActiveThreads(
  chat: string,
  { since, until = Infinity }: { since: number; until?: number },
  context: ListContext,
): Promise<Thread[]> {
  const roots = (await findOlderRoots(chat, since, context)).reverse();
  return (await tryEach(roots, (root) => fetchThread(root, context, "ByCreateTimeDesc"))).flatMap((thread) => {
    if (thread instanceof ToolError) {
      // This is common for a user who joined the chat after the thread started.
      context.tip(`Some older threads could not be checked for new replies: ${thread.message}`);
      return [];
    }
    const recentReplies = thread.replies.filter((reply) => getCreateSeconds(reply) >= since);
    const hasMore = thread.hasMore && recentReplies.length === thread.replies.length;
    const replies = recentReplies.filter((reply) => getCreateSeconds(reply) <= until).reverse();
    return replies.length > 0 || hasMore ? [{ root: thread.root, replies, hasMore }] : [];
  });
}
