/**
 * Reads the events of chats: messages, recalls, reactions and card actions.
 * @module
 */
import { APPROVAL_CARD_MARKER } from "../../../src/declaration/approval_card.ts";
import { fetchMessage, formatMessage } from "../im/messages.ts";
import type { CardActionPayload, MessagePayload, ReactionPayload, RecallPayload } from "./payloads.ts";
import type { EventReader, EventScope } from "./scope.ts";

const BOT_CACHE_SECONDS = 3600;

const matchesChat = (chatId: string | undefined, { chat }: EventScope): boolean => !chat || chat === chatId;

function getBotId({ context }: EventScope): Promise<string | undefined> {
  const loadBotId = async (): Promise<string | undefined> => (await context.call("bot.v3.info.get", {})).bot?.open_id;
  return context.cached("bot_id", loadBotId, BOT_CACHE_SECONDS);
}

export const readMessageEvent: EventReader<MessagePayload> = async ({ sender, message }, scope) => {
  const { context, viewer } = scope;
  const senderId = sender?.sender_id?.open_id;
  // A bot's message is dropped, so that neither this bot nor two bots can answer in a loop.
  if (!message?.message_id || sender?.sender_type !== "user" || !matchesChat(message.chat_id, scope)) return;
  const isDirect = message.chat_type === "p2p";
  if (viewer && isDirect && senderId !== viewer) return;
  // Membership is not sufficient, because a group can hide the messages from before a member joined.
  const [current] = viewer && !isDirect ? await fetchMessage(message.message_id, context) : [];
  const mentions = (message.mentions ?? []).map(({ key = "", id, name = "" }) => (
    { key, id: id?.open_id ?? "", id_type: "open_id", name }
  ));
  const isMentioned = (userId?: string): true | undefined => mentions.some(({ id }) => id === userId) || undefined;
  const formatted = formatMessage({
    ...message,
    msg_type: message.message_type,
    body: { content: message.content ?? "" },
    deleted: current?.deleted,
    mentions,
  }, context);
  return {
    ...formatted,
    sender: senderId,
    chat: message.chat_id,
    direct: isDirect || undefined,
    mentions_bot: mentions.length > 0 ? isMentioned(await getBotId(scope)) : undefined,
    mentions_me: isMentioned(viewer ?? context.requester),
  };
};

export const readRecallEvent: EventReader<RecallPayload> = async ({ message_id, chat_id }, scope) => {
  if (!message_id || !matchesChat(chat_id, scope)) return;
  if (scope.viewer) await fetchMessage(message_id, scope.context);
  return { message_id, chat: chat_id };
};

export const readReactionEvent: EventReader<ReactionPayload> = async (payload, scope) => {
  const { message_id, reaction_type, operator_type, user_id } = payload;
  if (!message_id || operator_type !== "user") return;
  // The payload has no chat id.
  const [message] = scope.viewer || scope.chat ? await fetchMessage(message_id, scope.context) : [];
  if (!matchesChat(message?.chat_id, scope)) return;
  return { message_id, chat: message?.chat_id, user: user_id?.open_id, emoji: reaction_type?.emoji_type };
};

/** The other members of a chat cannot see a user's input to a card, so a signed-in user gets only their own. */
export const readCardAction: EventReader<CardActionPayload> = ({ operator, action, context: card }, scope) => {
  const user = operator?.open_id;
  // A process without the approval channel logs a click on an approval card like any other.
  const isApproval = JSON.stringify(action ?? {}).includes(APPROVAL_CARD_MARKER);
  const isVisible = !isApproval && matchesChat(card?.open_chat_id, scope) && (!scope.viewer || scope.viewer === user);
  return Promise.resolve(
    isVisible ? { message_id: card?.open_message_id, chat: card?.open_chat_id, user, action } : undefined,
  );
};
