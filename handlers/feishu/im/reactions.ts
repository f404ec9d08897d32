import { forbidden, invalid, notFound, upstream } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Codec, Context, Handler } from "../types.ts";
import { findActorIdentity } from "./actors.ts";
import { readIfPermitted } from "../shared/optional_read.ts";

type ListContext = Context<"im.v1.messageReaction.list">;

/** One reaction to a message. `emoji` is its `emoji_type`. */
interface Reaction {
  messageId: string;
  emoji: string;
  id: string;
  operatorId: string;
}

/** Maps common `emoji_type` values, which are case-sensitive, to their space-separated aliases. */
const EMOJI_ALIASES = {
  THUMBSUP: "👍 like 赞 点赞",
  ThumbsDown: "👎 踩",
  OK: "👌 好的",
  DONE: "完成",
  CheckMark: "✅ ✔ check",
  CrossMark: "❌ cross",
  THANKS: "🙏 谢谢 感谢",
  APPLAUSE: "👏 鼓掌",
  MUSCLE: "💪 加油",
  JIAYI: "+1 加一",
  MinusOne: "-1",
  HEART: "❤ 爱心",
  SMILE: "🙂 😊 微笑",
  LAUGH: "😄 😀 大笑",
  LOL: "😂 笑哭",
  CRY: "😢",
  THINKING: "🤔 思考",
  PARTY: "🎉 庆祝",
  ROSE: "🌹 玫瑰",
  Fire: "🔥",
  Hundred: "💯 100",
  Trophy: "🏆",
  Coffee: "☕",
  Get: "收到 了解",
  OnIt: "在做了",
  OneSecond: "稍等",
  Yes: "是",
  No: "否",
};

/** Lowercases `word`, and removes separators, skin tone modifiers and variation selectors. */
const normalizeAlias = (word: string): string => word.toLowerCase().replace(/[\s_:]|\p{Emoji_Modifier}|\ufe0f/gu, "");

const EMOJI_BY_ALIAS = new Map(
  Object.entries(EMOJI_ALIASES).flatMap(([name, aliases]) =>
    [name, ...aliases.split(" ")].map((word) => [normalizeAlias(word), name])
  ),
);

/** Returns the emoji character for the `emoji_type` `type` if there is one, and otherwise `type`. */
function formatEmoji(type: string): PreviewValue {
  const [alias] = (EMOJI_ALIASES as Record<string, unknown>)[type]?.toString().split(" ") ?? [];
  return alias && /^\p{Extended_Pictographic}$/u.test(alias) ? alias : type;
}

export const emojiCodec: Codec<"emoji"> = (input) => {
  // Most unlisted `emoji_type` values are uppercase. An input with an uppercase letter is used unchanged.
  const unlistedType = /^\w+$/.test(input) && (/[A-Z]/.test(input) ? input : input.toUpperCase());
  const value = EMOJI_BY_ALIAS.get(normalizeAlias(input)) ?? unlistedType;
  if (value) return { value, shown: formatEmoji(value) };
  throw invalid(`Unknown emoji "${truncateText(input)}".`, "Pass a Feishu emoji_type.", {
    usual: Object.keys(EMOJI_ALIASES),
  });
};

/** Returns the reactions to message `messageId`, or only those of one `emoji`. */
async function listReactions(
  { messageId, emoji }: { messageId: string; emoji?: string },
  context: ListContext,
): Promise<Reaction[]> {
  const request = { path: { message_id: messageId }, query: { reaction_type: emoji } };
  return (await context.all("im.v1.messageReaction.list", request)).map((reaction) => ({
    messageId,
    emoji: reaction.reaction_type?.emoji_type ?? "",
    id: reaction.reaction_id ?? "",
    operatorId: reaction.operator?.operator_id ?? "",
  }));
}

const hasReacted = defineOperation(
  "im.has_reacted",
  async ({ operatorId, ...filter }: Omit<Reaction, "id">, context: ListContext) =>
    (await listReactions(filter, context)).some((reaction) => reaction.operatorId === operatorId),
);

/** Feishu does not document the response to a repeated reaction, so an undo needs to know who had already reacted. */
const findPreviousOperators = defineOperation(
  "im.find_previous_reaction_operators",
  async (filter: { messageId: string; emoji: string }, context: ListContext) =>
    (await readIfPermitted(listReactions(filter, context)))?.map(({ operatorId }) => operatorId),
);

const hasReaction = defineOperation(
  "im.has_reaction",
  async ({ id, ...filter }: Omit<Reaction, "operatorId">, context: ListContext) =>
    (await listReactions(filter, context)).some((reaction) => reaction.id === id),
);

const undoAddReaction = defineOperation("im.undo_add_reaction", async (
  { operatorId, previousOperatorIds, ...reaction }: Reaction & { previousOperatorIds?: string[] },
  { plan, tip }: Context<"im.v1.messageReaction.list" | "im.v1.messageReaction.delete">,
) => {
  const { messageId, emoji, id } = reaction;
  if (previousOperatorIds?.includes(operatorId)) return tip("The reaction existed before the call, so it is kept.");
  plan.lock(messageId, [emoji]);
  if (!previousOperatorIds || !await plan.watch(hasReaction, reaction)) return plan.skipUndo(formatEmoji(emoji));
  plan.change([{ label: "emoji" }], formatEmoji(emoji));
  plan.add("im.v1.messageReaction.delete", { path: { message_id: messageId, reaction_id: id } });
});

const undoRemoveReaction = defineOperation("im.undo_remove_reaction", async (
  { id, ...reaction }: Reaction,
  { plan }: Context<"im.v1.messageReaction.list" | "im.v1.messageReaction.create">,
) => {
  const { messageId, emoji } = reaction;
  plan.lock(messageId, [emoji]);
  if (await plan.watch(hasReacted, reaction)) return plan.skipUndo(formatEmoji(emoji));
  plan.change([{ label: "emoji" }], undefined, formatEmoji(emoji));
  const request = { path: { message_id: messageId }, body: { reaction_type: { emoji_type: emoji } } };
  plan.replaceId(id, plan.add("im.v1.messageReaction.create", request).reaction_id);
});

export const addReaction: Handler<"im.add_reaction"> = ({ message: messageId, emoji }, { plan }) => {
  plan.lock(messageId, [emoji]);
  const previousOperatorIds = plan.compute(findPreviousOperators, { messageId, emoji });
  const { reaction_id: id, operator } = plan.add("im.v1.messageReaction.create", {
    path: { message_id: messageId },
    body: { reaction_type: { emoji_type: emoji } },
  }, { verifyEcho: true });
  plan.undo(undoAddReaction, { messageId, emoji, id, operatorId: operator.operator_id, previousOperatorIds });
  return { reaction_id: id };
};

export const removeReaction: Handler<"im.remove_reaction"> = async ({ message: messageId, reaction_id }, context) => {
  const { plan } = context;
  const reactions = await readIfPermitted(listReactions({ messageId }, context));
  plan.add("im.v1.messageReaction.delete", { path: { message_id: messageId, reaction_id } });
  if (!reactions) return;
  const reaction = reactions.find(({ id }) => id === reaction_id);
  if (!reaction) {
    const message = `"${truncateText(reaction_id)}" is not a valid reaction_id of message ${messageId}.`;
    throw notFound(message, "Get the id from im.list_reactions.");
  }
  const identity = await findActorIdentity(reaction.operatorId, context);
  if (!identity) {
    throw forbidden(`Reaction ${reaction_id} belongs to ${reaction.operatorId}.`, "Only its author can remove it.");
  }
  plan.actAs(identity);
  plan.lock(messageId, [reaction.emoji]);
  plan.show("reaction_id", formatEmoji(reaction.emoji));
  plan.undo(undoRemoveReaction, reaction);
};

export const countReactions: Handler<"im.count_reactions"> = async ({ messages }, context) => {
  const queries = [...new Set(messages)].map((message_id) => ({ message_id }));
  const reply = await context.call("im.v1.messageReaction.batchQuery", { body: { queries, page_size_per_message: 1 } });
  const failureReasons = new Map(
    reply.fail_msg_reaction_details?.map((entry) => [entry.message_id, entry.fail_reason]),
  );
  const counts = new Map(reply.success_msg_reaction_counts?.map((entry) => [entry.message_id, entry.reaction_count]));
  const { successes = [], failures = [] } = Object.groupBy(
    queries,
    ({ message_id: id }) => failureReasons.has(id) ? "failures" : "successes",
  );
  if (failures.length > 0) {
    const reasons = failures.map(({ message_id: id }) => `${id} (${failureReasons.get(id)})`).join(", ");
    const error = upstream(
      `Failed to count reactions for ${reasons}.`,
      "Check that the messages exist and were not recalled.",
    );
    if (successes.length === 0) throw error;
    context.partial(error);
  }
  return successes.map(({ message_id }) => ({
    message_id,
    reactions: (counts.get(message_id) ?? []).map((entry) => ({
      emoji: entry.reaction_type,
      count: Number(entry.count),
    })),
  }));
};
