import { conflict, forbidden, invalid } from "../../../src/core/errors.ts";
import { isRecord, type UnknownRecord } from "../../../src/utils/json.ts";
import type { Context, Handler } from "../types.ts";
import { findActorIdentity } from "./actors.ts";
import { rejectApprovalCard, rejectApprovalMarker } from "./approval_cards.ts";
import { buildLinkButton, editCard, editTemplateCard, hasLinkButtons } from "./card_edit.ts";
import { getMessageChatId } from "./codecs.ts";
import { type ComposeContext, composeTexts } from "./compose.ts";
import { type RawMessage, renderContent } from "./content.ts";
import { buildCard, buildCardMarkdown, checkLength, createTooLongError, isWithinSizeLimit } from "./formats.ts";
import { type Audience, escapeMentionMarkup, findMentions, formatMentions, type Mentions } from "./mentions.ts";
import { expectUnchanged } from "./preconditions.ts";
import { undoSend } from "./recall.ts";
import { fetchTargetMessage } from "./target_message.ts";
import { validateWebUrl } from "./web_link.ts";

type CardArguments = Omit<UpdateArguments, "remove">;
type UpdateArguments = Omit<Parameters<Handler<"im.update_card">>[0], "message">;

interface ComposedCard {
  content: string;
  report: Mentions["report"];
}

type MarkdownResolver = (
  texts: string[],
  audience: Audience,
  context: ComposeContext,
) => Promise<{ render(markdown: string): string; report: Mentions["report"] }>;

const MAX_UPDATE_DAYS = 14;
const CODE_OR_REMOTE_IMAGE = /`[^`]*`|!\[([^[\]\n]*)\](?=\(https?:)/g;
const MARKDOWN_TAGS: unknown[] = ["markdown", "lark_md"];

function buildCardLayout({ title, color, text, buttons, template, variables, card }: CardArguments): UnknownRecord {
  if (text === undefined && (title ?? color ?? buttons)) {
    throw invalid("title, color and buttons require text.", "Set them in the template or the card JSON.");
  }
  if (variables && !template) throw invalid("variables requires template.", "Pass template, or omit variables.");
  if (color && !title) throw invalid(`color "${color}" requires title.`, "Pass title, or omit color.");
  if (template) return { type: "template", data: { template_id: template, template_variable: variables } };
  if (card) {
    return card.type ? card : { ...card, config: { update_multi: true, ...isRecord(card.config) && card.config } };
  }
  const buttonElements = (buttons ?? []).map(({ label, url }) => buildLinkButton({ label, url: validateWebUrl(url) }));
  const header = title ? { title: { tag: "plain_text", content: title }, template: color ?? "blue" } : undefined;
  return buildCard([{ tag: "markdown", content: text }, ...buttonElements], header);
}

/** Serializes `card`. Applies `rewrite` to its Markdown elements, and escapes mention markup in all other strings. */
function serializeCard(card: UnknownRecord, rewrite: (markdown: string) => string): string {
  return JSON.stringify(card, function (this: UnknownRecord, key: string, value: unknown): unknown {
    if (typeof value !== "string") return value;
    return key === "content" && MARKDOWN_TAGS.includes(this.tag) ? rewrite(value) : escapeMentionMarkup(value);
  });
}

/** Converts the `text` argument, which is the only Markdown element of its card. */
const convertText: MarkdownResolver = async (texts, audience, context) => {
  const composition = await composeTexts(texts, audience, context);
  const { markdown, tip } = buildCardMarkdown(composition);
  if (tip) context.tip(tip);
  return { render: () => markdown, report: composition.report };
};

/** Card JSON is already in Feishu's dialect, so only mentions and image URLs, which Feishu rejects, are converted. */
const resolveRawMarkdown: MarkdownResolver = async (texts, audience, context) => {
  const { delimit, report } = await findMentions(texts, audience, context);
  const renderMarkdown = (markdown: string): string =>
    formatMentions(delimit(markdown), "card")
      .replace(CODE_OR_REMOTE_IMAGE, (match, alt) => alt === undefined ? match : `[${alt || "image"}]`);
  return { render: renderMarkdown, report };
};

function checkCard(card: ComposedCard): ComposedCard {
  rejectApprovalMarker(card.content);
  if (!isWithinSizeLimit({ msg_type: "interactive", content: card.content })) throw createTooLongError();
  return card;
}

async function composeCard(
  args: CardArguments,
  audience: Audience,
  context: ComposeContext,
): Promise<ComposedCard> {
  const card = buildCardLayout(args);
  const texts: string[] = [];
  checkLength(serializeCard(card, (markdown) => (texts.push(markdown), markdown)));
  if (audience.mentionAll && texts.length === 0) {
    throw invalid(
      "mention_all requires a Markdown element in the card.",
      "Pass text, or send the mention with im.send_message.",
    );
  }
  const { render, report } = await (args.text === undefined ? resolveRawMarkdown : convertText)(
    texts,
    audience,
    context,
  );
  return checkCard({ content: serializeCard(card, render), report });
}

export const sendCard: Handler<"im.send_card"> = async ({ to, mention_all, ...card }, context) => {
  const { content, report } = await composeCard(card, { getId: () => to.id, mentionAll: mention_all }, context);
  const { message_id, chat_id, thread_id } = context.plan.add("im.v1.message.create", {
    query: { receive_id_type: to.type },
    body: { receive_id: to.id, msg_type: "interactive", content },
  });
  context.plan.undo(undoSend, message_id);
  return { message_id, chat_id, thread_id, ...report };
};

/** Composes the card that `args` make of `current`. `card`, or another template, replaces it whole. */
async function composeCardEdit(
  { current, remove, ...args }: UpdateArguments & { current: RawMessage | undefined },
  { getId }: Audience,
  context: ComposeContext,
): Promise<ComposedCard> {
  const { title, color, text, buttons, template, variables, card } = args;
  const hasParts = (title ?? color ?? text ?? buttons ?? remove) !== undefined;
  if ([hasParts, template ?? variables, card].filter(Boolean).length > 1) {
    throw invalid(
      "Pass only one of: card; template and variables; title, color, text, buttons and remove.",
      "Set the other parts in the template or the card JSON.",
    );
  }
  const conflicting = remove?.find((part) => part === "title" ? title ?? color : buttons);
  if (conflicting) {
    throw invalid(`remove has "${conflicting}", which the call also sets.`, "Either set it or remove it.");
  }
  const report = { mentioned: [], not_mentioned: [] };
  if (!hasParts) {
    const newVariables = variables && JSON.parse(serializeCard(variables, escapeMentionMarkup));
    const edited = card ? undefined : editTemplateCard(current, { template, variables: newVariables });
    if (edited) return checkCard({ content: JSON.stringify(edited), report });
    if (template) context.tip("The template replaced the whole card. Omitted variables have their default values.");
    return await composeCard(args, { getId }, context);
  }
  checkLength(text ?? "");
  const mentionAll = /<at id=\W{0,2}all\b/.test(current?.body?.content ?? "") && /(?<![\w\\])@all\b/.test(text ?? "");
  const converted = text === undefined ? undefined : await convertText([text], { getId, mentionAll }, context);
  const edited = editCard(current, {
    title: remove?.includes("title") ? null : title && escapeMentionMarkup(title),
    color,
    markdown: converted?.render(text!),
    buttons: remove?.includes("buttons")
      ? []
      : buttons?.map(({ label, url }) => ({ label: escapeMentionMarkup(label), url: validateWebUrl(url) })),
  });
  if (!buttons && hasLinkButtons(edited)) {
    context.tip('The link buttons were kept. To drop them, pass remove: ["buttons"].');
  }
  return checkCard({ content: JSON.stringify(edited), report: converted?.report ?? report });
}

/** Throws unless the caller can update the card `message`, and makes the plan act as its sender. */
async function checkUpdatable(message: RawMessage, context: Context<"authen.v1.userInfo.get">): Promise<void> {
  const { message_id: id, msg_type: type, sender, create_time: createTime } = message;
  rejectApprovalCard(message);
  if (type !== "interactive") {
    throw invalid(`Message ${id} has the type ${type}, and is not a card.`, "Use im.update_message.");
  }
  const senderIdentity = await findActorIdentity(sender?.id ?? "", context);
  if (!senderIdentity) {
    throw forbidden(`Only its sender, ${sender?.id}, can update card ${id}.`, "Send a new card instead.");
  }
  if (context.now - Number(createTime) > MAX_UPDATE_DAYS * 86_400_000) {
    throw conflict(`Card ${id} was sent more than ${MAX_UPDATE_DAYS} days ago.`, "Send a new card instead.");
  }
  context.plan.actAs(senderIdentity);
}

export const updateCard: Handler<"im.update_card"> = async ({ message: id, ...args }, context) => {
  const { plan, timeZone } = context;
  const current = await fetchTargetMessage(id, context);
  plan.lock(id);
  if (current) await checkUpdatable(current, context);
  const audience = { getId: () => getMessageChatId(id, context) };
  const { content, report } = await composeCardEdit({ ...args, current }, audience, context);
  if (current) {
    await expectUnchanged(current, context);
    const newMentions = report.mentioned.map(({ id, name = id }) => ({ key: id, id, id_type: "open_id", name }));
    const mentions = [...current.mentions ?? [], ...newMentions];
    const updated = { msg_type: "interactive", body: { content }, mentions };
    plan.change([{ label: "message" }], renderContent(current, timeZone), renderContent(updated, timeZone));
  }
  plan.add("im.v1.message.patch", { path: { message_id: id }, body: { content } });
  return { message_id: id, ...report };
};
