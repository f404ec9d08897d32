/**
 * Selects the chats that one page of the inbox reads. The activity order changes with every message, so a page's
 * position is the set of chats that earlier pages read, and not an offset.
 * @module
 */
import { ToolError } from "../../../../src/core/errors.ts";
import { prefixError, tryCall } from "../../../../src/handler/error_capture.ts";
import { computeFingerprint } from "../../../../src/utils/digest.ts";
import type { Context } from "../../types.ts";
import { createSearchSource, type SearchFilter, type SearchHit } from "../search.ts";

export interface InboxChat {
  id: string;
  name?: string;
  isDirect: boolean;
}

export interface SearchResult {
  hits: SearchHit[];
  /** False if the search failed or has more pages. */
  isComplete: boolean;
}

export interface ChatQueue {
  /** The chats of this page. */
  selectedChats: InboxChat[];
  /** The selected chats that are more recently active than every deferred chat, most recent first. */
  leadingChats: InboxChat[];
  /** Whether chats remain for later pages, and whether one of them has a mention or a direct message. */
  deferred: "none" | "urgent" | "other";
  /** Whether the user has more chats than {@link MAX_LISTED_CHATS}. Set on the page that selects the last of those. */
  exceedsListLimit: boolean;
  mentions: SearchResult;
  directMessages: SearchResult;
}

const CHATS_PER_PAGE = 20;
/** The most recently active chats are always read, because search does not have their newest messages yet. */
const MIN_RECENT_CHATS = 8;
const LIST_PAGE_SIZE = 100;
export const MAX_LISTED_CHATS = 500;
const SEARCH_PAGE_SIZE = 50;
const CHAT_KEY_LENGTH = 6;

const computeChatKey = (id: string): string =>
  computeFingerprint(id).padStart(CHAT_KEY_LENGTH, "0").slice(-CHAT_KEY_LENGTH);

/** Returns `position` with `chats` added to the chats that were read. */
export const advancePosition = (position: string, chats: readonly Pick<InboxChat, "id">[]): string =>
  position + chats.map(({ id }) => computeChatKey(id)).join("");

/** Returns the first page of a search. A failure gives no hits, and marks the call's result as partial. */
export async function searchFirstPage(
  filter: SearchFilter,
  context: Context<"im.v1.message.search">,
): Promise<SearchResult> {
  const page = await tryCall(createSearchSource(filter, context)(undefined, SEARCH_PAGE_SIZE));
  if (!(page instanceof ToolError)) return { hits: [...page.items], isComplete: page.next === undefined };
  context.partial(prefixError("Search failed, so only the newest messages and threads were read", page));
  return { hits: [], isComplete: false };
}

/** Returns the chats that follow `position`. `since` is in Unix seconds. */
export async function loadChatQueue(
  { since, position, userId }: { since: number; position: string; userId: Promise<string> },
  context: Context<"im.v1.chat.list" | "im.v1.message.search">,
): Promise<ChatQueue> {
  const listChats = context.pages(
    "im.v1.chat.list",
    { query: { sort_type: "ByActiveTimeDesc", types: "p2p,group" } },
    (chats) =>
      chats.filter(({ chat_status: status }) => !status?.startsWith("dissolved"))
        .map(({ chat_id, name, chat_mode }): InboxChat => ({ id: chat_id!, name, isDirect: chat_mode === "p2p" })),
  );
  const [ownId, firstPage, mentions, directMessages] = await Promise.all([
    userId,
    listChats(undefined, LIST_PAGE_SIZE),
    searchFirstPage({ since, is_at_me: true }, context),
    searchFirstPage({ since, chat_type: "p2p" }, context),
  ]);
  const visitedKeys = new Set(position.match(new RegExp(`.{${CHAT_KEY_LENGTH}}`, "g")));
  const isPending = ({ id }: InboxChat): boolean => !visitedKeys.has(computeChatKey(id));
  const urgentChats = [...mentions.hits, ...directMessages.hits]
    .flatMap(({ chatId: id, senderId, isDirect = false }) => id && senderId !== ownId ? { id, isDirect } : [])
    .filter(isPending);

  const listedChats = new Map<string, InboxChat>();
  let page = firstPage;
  for (let listedCount = LIST_PAGE_SIZE;; listedCount += LIST_PAGE_SIZE) {
    for (const chat of page.items.filter(isPending)) listedChats.set(chat.id, chat);
    const isSufficient = listedChats.size > CHATS_PER_PAGE && urgentChats.every(({ id }) => listedChats.has(id));
    if (isSufficient || page.next === undefined || listedCount >= MAX_LISTED_CHATS) break;
    page = await listChats(page.next, LIST_PAGE_SIZE);
  }

  const recentChats = [...listedChats.values()];
  // One busy direct chat can fill the search's page and hide the others, so the first page also reads the most recent.
  const needsDirectChats = position === "" && !directMessages.isComplete;
  const priorityChats = [...urgentChats, ...needsDirectChats ? recentChats.filter(({ isDirect }) => isDirect) : []];
  // A repeated key keeps its first index and takes the last value, which is the listed chat with its name.
  const queue = new Map(
    [...recentChats.slice(0, MIN_RECENT_CHATS), ...priorityChats, ...recentChats].map((chat) => [chat.id, chat]),
  );
  const selectedChats = [...queue.values()].slice(0, CHATS_PER_PAGE);
  const isDeferred = ({ id }: InboxChat): boolean => !selectedChats.some((chat) => chat.id === id);
  const deferredIndex = recentChats.findIndex(isDeferred);
  return {
    selectedChats,
    leadingChats: deferredIndex < 0 ? recentChats : recentChats.slice(0, deferredIndex),
    deferred: urgentChats.some(isDeferred) ? "urgent" : deferredIndex < 0 ? "none" : "other",
    exceedsListLimit: deferredIndex < 0 && page.next !== undefined,
    mentions,
    directMessages,
  };
}
