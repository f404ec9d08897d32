/**
 * Ranks the chats that have missed messages, and selects the messages to show for each.
 * @module
 */
import { ToolError } from "../../../../src/core/errors.ts";
import { splitIntoBatches } from "../../../../src/handler/batching.ts";
import { tryEach } from "../../../../src/handler/concurrency.ts";
import { truncateText } from "../../../../src/utils/text.ts";
import type { Context } from "../../types.ts";
import type { RawMessage } from "../content.ts";
import { formatMessage, type FormattedMessage } from "../messages.ts";
import type { ChatActivity } from "./activity.ts";

type DigestContext = Context<"im.v1.message.readStatus">;
type Mention = "me" | "all";
type MissedMessage = FormattedMessage & { mentions?: Mention; unread?: boolean };

/** Most urgent first. */
const REASONS = ["mention", "mention_all", "direct", "group"] as const;

export interface ChatDigest {
  chat: { id: string; name?: string };
  reason: typeof REASONS[number];
  message_count: number;
  mention_count?: number;
  incomplete?: boolean;
  /** Oldest first. */
  messages: MissedMessage[];
}

/** The signed-in user, and the ids of the messages that search reports as mentioning them. */
interface Recipient {
  userId: string;
  mentionIds: ReadonlySet<string>;
}

/** A page's chats share `perPage` messages equally, within the limits for one chat. */
const MESSAGE_LIMITS = { perPage: 60, maxPerChat: 20, minPerGroup: 3, minPerUrgentChat: 5 };
const MAX_TEXT_LENGTH = 300;
const READ_STATUS_BATCH_SIZE = 50;
/** The forms of @all in a text, a post and a card. The `mentions` field does not list it. */
const MENTION_ALL_PATTERN = /@_all\b|"user_id":\s*"all"|(?:<|\\u003c)at (?:user_)?id=\\?["']?all\b/;

function classifyMention(message: RawMessage, { userId, mentionIds }: Recipient): Mention | undefined {
  if (message.mentions?.some(({ id }) => id === userId)) return "me";
  if (MENTION_ALL_PATTERN.test(message.body?.content ?? "")) return "all";
  // Search's `is_at_me` may include @all, so it decides only for a message that shows neither, such as a card.
  return mentionIds.has(message.message_id!) ? "me" : undefined;
}

const listMissedMessages = ({ messages }: ChatActivity, userId: string): RawMessage[] =>
  [...messages.values()].filter(({ sender, deleted, msg_type }) =>
    sender?.id !== userId && !deleted && msg_type !== "system"
  );

function buildDigest(
  activity: ChatActivity,
  { recipient, messageQuota }: { recipient: Recipient; messageQuota: number },
  context: DigestContext,
): ChatDigest {
  const { chat: { id, name, isDirect }, isIncomplete } = activity;
  const missed = listMissedMessages(activity, recipient.userId)
    .map((message) => ({ message, mentions: classifyMention(message, recipient) }))
    .sort((a, b) => Number(a.message.create_time) - Number(b.message.create_time));
  const { me = [], all = [], none = [] } = Object.groupBy(missed, ({ mentions }) => mentions ?? "none");
  const reason = me.length > 0 ? "mention" : all.length > 0 ? "mention_all" : isDirect ? "direct" : "group";
  const minCount = reason === "group" ? MESSAGE_LIMITS.minPerGroup : MESSAGE_LIMITS.minPerUrgentChat;
  const selected = new Set([...none, ...all, ...me].slice(-Math.max(messageQuota, minCount)));
  const messages = missed.filter((entry) => selected.has(entry)).map(({ message, mentions }) => {
    const { text = "", ...fields } = formatMessage(message, context);
    if (text.length > MAX_TEXT_LENGTH) context.tip("Long texts end in …; im.list_messages has them in full.");
    return { ...fields, text: truncateText(text, MAX_TEXT_LENGTH), mentions };
  });
  return {
    chat: { id, name },
    reason,
    message_count: missed.length,
    mention_count: me.length || undefined,
    incomplete: isIncomplete || undefined,
    messages,
  };
}

/** Sets `unread` on each of `messages` for which Feishu reports a read status. */
async function addReadStatus(messages: readonly MissedMessage[], context: DigestContext): Promise<void> {
  const replies = await tryEach(
    splitIntoBatches(messages.map(({ message_id }) => message_id!), READ_STATUS_BATCH_SIZE),
    (message_ids) => context.call("im.v1.message.readStatus", { body: { message_ids } }),
  );
  const statuses = replies.flatMap((reply) => reply instanceof ToolError ? [] : reply.items ?? []);
  const isReadById = new Map(statuses.map(({ message_id, is_read }) => [message_id, is_read]));
  for (const message of messages) {
    const isRead = isReadById.get(message.message_id);
    if (typeof isRead === "boolean") message.unread = !isRead;
  }
  if (messages.some(({ unread }) => unread === undefined)) {
    const cause = replies.find((reply) => reply instanceof ToolError)?.message ?? "";
    context.tip(`Feishu gave no read status for the messages without unread. ${cause}`.trim());
  }
}

const isAllRead = ({ messages }: ChatDigest): boolean => messages.every(({ unread }) => unread === false);
const getLatestTime = ({ messages }: ChatDigest): number => Number(messages.at(-1)?.time ?? 0);

/**
 * Returns a digest of each chat that has missed messages or is incomplete: by reason, then unread before read, then
 * newest first.
 */
export async function buildDigests(
  activities: readonly ChatActivity[],
  recipient: Recipient,
  context: DigestContext,
): Promise<ChatDigest[]> {
  const activeChats = activities.filter((activity) =>
    activity.isIncomplete || listMissedMessages(activity, recipient.userId).length > 0
  );
  const messageQuota = Math.min(Math.floor(MESSAGE_LIMITS.perPage / activeChats.length), MESSAGE_LIMITS.maxPerChat);
  const digests = activeChats.map((activity) => buildDigest(activity, { recipient, messageQuota }, context));
  await addReadStatus(digests.flatMap(({ messages }) => messages), context);
  return digests.sort((a, b) =>
    REASONS.indexOf(a.reason) - REASONS.indexOf(b.reason) || Number(isAllRead(a)) - Number(isAllRead(b)) ||
    getLatestTime(b) - getLatestTime(a)
  );
}
