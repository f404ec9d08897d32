/**
 * Lists what the user missed. Feishu has no route for unread messages, so each page selects chats, reads their new
 * messages and ranks them. A page sends at most 46 requests, apart from the lookups of senders' names.
 * @module
 */
import { invalid } from "../../../../src/core/errors.ts";
import { formatTime } from "../../../../src/handler/time/format.ts";
import { requireRequester } from "../../shared/me.ts";
import type { Handler } from "../../types.ts";
import { type ChatActivity, readActivity } from "./activity.ts";
import { buildDigests, type ChatDigest } from "./digest.ts";
import { advancePosition, type ChatQueue, loadChatQueue, MAX_LISTED_CHATS } from "./queue.ts";

type InboxContext = Parameters<Handler<"im.list_inbox">>[1];

/**
 * The chat list has no timestamps, so the period's end is inferred from this many consecutive chats without a message.
 * One is not enough, because Feishu does not define which events count as activity.
 */
const IDLE_CHAT_THRESHOLD = 5;
/** The characters that formatting the time and naming the sender add to a message. */
const VIEW_LENGTH = 55;
/** The characters of a result outside its items, apart from the position. */
const ENVELOPE_LENGTH = 100;

/** Whether the activity order has passed the start of the period, so that no later chat has a message in it. */
function hasReachedIdleChats({ leadingChats }: ChatQueue, activities: readonly ChatActivity[]): boolean {
  const lastChats = leadingChats.slice(-IDLE_CHAT_THRESHOLD);
  const idleCount = activities
    .filter(({ chat, messages, isIncomplete }) => lastChats.includes(chat) && messages.size === 0 && !isIncomplete)
    .length;
  return idleCount === IDLE_CHAT_THRESHOLD;
}

/**
 * Returns the leading digests that fit in `maxLength`, and at least one. The pipeline could truncate the page too, but
 * would resume it by index, which skips a chat whose rank has risen since.
 */
function takeWithinBudget(digests: readonly ChatDigest[], maxLength: number): ChatDigest[] {
  let usedLength = 0;
  return digests.filter((digest, index) =>
    (usedLength += JSON.stringify(digest).length + VIEW_LENGTH * digest.messages.length) <= maxLength || index === 0
  );
}

/** Adds a tip for each kind of message that `digests` do not show, with the call that returns it. */
function reportOmissions(digests: readonly ChatDigest[], since: string, { tip }: InboxContext): void {
  const nextCall = `im.list_messages with the chat's id and since "${since}"`;
  if (digests.some(({ message_count, messages }) => message_count > messages.length)) {
    tip(
      `Where message_count exceeds the messages shown, mentions and the newest were kept. For all, call ${nextCall}.`,
    );
  }
  if (digests.some(({ incomplete }) => incomplete)) {
    tip(`A chat marked incomplete may have more messages or thread replies than message_count. Call ${nextCall}.`);
  }
}

export const listInbox: Handler<"im.list_inbox"> = ({ since }, context) => {
  const sinceText = formatTime(since * 1000, context.timeZone);
  if (since * 1000 > context.now) {
    throw invalid(`since must be in the past, but is ${sinceText}.`, 'Pass a time such as "today" or "-3d".');
  }
  return async (position = "") => {
    const userId = requireRequester(context);
    const queue = await loadChatQueue({ since, position, userId }, context);
    const { selectedChats, mentions, directMessages, deferred } = queue;
    const activities = await readActivity(selectedChats, { since, mentionHits: mentions.hits }, context);
    const mentionIds = new Set(mentions.hits.map(({ messageId }) => messageId));
    const digests = await buildDigests(activities, { userId: await userId, mentionIds }, context);
    const reservedLength = ENVELOPE_LENGTH + advancePosition(position, selectedChats).length;
    const items = takeWithinBudget(digests, context.budget - reservedLength);
    const overflow = digests.slice(items.length);
    const finishedChats = selectedChats.filter(({ id }) => !overflow.some(({ chat }) => chat.id === id));
    reportOmissions(items, sinceText, context);
    if (activities.some(({ hasUnscannedThreads }) => hasUnscannedThreads)) {
      context.tip("Older threads were checked only by search, which can lack the very newest replies.");
    }

    const isPeriodCovered = hasReachedIdleChats(queue, activities);
    const hasMore = overflow.length > 0 || deferred === "urgent" || (deferred === "other" && !isPeriodCovered);
    if (hasMore) {
      const isUrgent = deferred === "urgent" || overflow.some(({ reason }) => reason !== "group") ||
        !mentions.isComplete || !directMessages.isComplete;
      const detail = isUrgent
        ? "which may have mentions or direct messages"
        : "where search found no personal mention or direct message";
      // With `fetch_all`, this tip outlives the page that added it.
      context.tip(`If has_more is set, page_token continues with more chats, ${detail}.`);
    }
    if (!mentions.isComplete && mentions.hits.length > 0) {
      context.tip(`For every mention, call im.search_messages with mentions "me" and since "${sinceText}".`);
    }
    if (queue.exceedsListLimit && !isPeriodCovered) {
      context.reportTruncation(
        `Only the ${MAX_LISTED_CHATS} most recently active chats were read. im.list_chats lists the other groups.`,
      );
    }
    return { items, next: hasMore ? advancePosition(position, finishedChats) : undefined };
  };
};
