import { invalid } from "../../../src/core/errors.ts";
import { hasSameMarkup } from "../../../src/markdown/markup.ts";
import type { Handler } from "../types.ts";
import { getMessageChatId } from "./codecs.ts";
import { type ComposeContext, composeTexts } from "./compose.ts";
import { type RawMessage, renderContent } from "./content.ts";
import { buildFormats, checkLength, isWithinSizeLimit, type MessageFormat, withFallback } from "./formats.ts";
import { type Audience, findMentions, formatMentions, type Mentions } from "./mentions.ts";
import { buildPostEdit } from "./post_edit.ts";
import { expectUnchanged } from "./preconditions.ts";
import { undoSend } from "./recall.ts";
import { fetchBotMessage } from "./target_message.ts";

const EDITABLE_TYPES: unknown[] = ["text", "post"];

interface MessageDraft {
  formats: MessageFormat[];
  report: Mentions["report"];
}

async function composeMessage(text: string, audience: Audience, context: ComposeContext): Promise<MessageDraft> {
  checkLength(text);
  const composition = await composeTexts([text], audience, context);
  return { formats: buildFormats(composition), report: composition.report };
}

/** Composes the new content of `current`, and keeps what `text` leaves unchanged. */
async function composeEdit(
  { current, text }: { current: RawMessage | undefined; text: string },
  { getId }: Audience,
  context: ComposeContext,
): Promise<MessageDraft> {
  checkLength(text);
  const oldText = current ? renderContent(current, context.timeZone) : "";
  const mentionsAll = /@_all\b|user_id=\\"all\\"|"user_id":"all"/.test(current?.body?.content ?? "");
  const edit = current ? buildPostEdit(current, text, context.timeZone) : { segments: [text] };
  const texts = edit.segments.filter((segment) => typeof segment === "string");
  const audience = { getId, mentionAll: mentionsAll && texts.some((segment) => /(?<![\w\\])@all\b/.test(segment)) };
  // In a text message, Markdown syntax is literal.
  if (current?.msg_type === "text" && /[*_~`<\\#|]/.test(oldText) && hasSameMarkup(oldText, text)) {
    const { delimit, report } = await findMentions(texts, audience, context);
    const content = JSON.stringify({ text: formatMentions(delimit(texts[0]), "message") });
    return {
      formats: [{ msg_type: "text" as const, content }].filter(isWithinSizeLimit).map((payload) => ({ payload })),
      report,
    };
  }
  const composition = await composeTexts(texts, audience, context);
  return { formats: buildFormats(composition, edit), report: composition.report };
}

export const sendMessage: Handler<"im.send_message"> = async ({ to, text, mention_all }, context) => {
  const draft = await composeMessage(text, { getId: () => to.id, mentionAll: mention_all }, context);
  const { message_id, chat_id, thread_id } = context.plan.add(
    "im.v1.message.create",
    ...withFallback(draft.formats, (format) => ({
      query: { receive_id_type: to.type },
      body: { receive_id: to.id, ...format },
    }), context),
  );
  context.plan.undo(undoSend, message_id);
  return { message_id, chat_id, thread_id, ...draft.report };
};

export const replyMessage: Handler<"im.reply_message"> = async ({ message, text, in_thread, mention_all }, context) => {
  const draft = await composeMessage(
    text,
    { getId: () => getMessageChatId(message, context), mentionAll: mention_all },
    context,
  );
  const { message_id, chat_id, thread_id } = context.plan.add(
    "im.v1.message.reply",
    ...withFallback(draft.formats, (format) => ({
      path: { message_id: message },
      body: { ...format, reply_in_thread: in_thread },
    }), context),
  );
  context.plan.undo(undoSend, message_id);
  return { message_id, chat_id, thread_id, ...draft.report };
};

export const updateMessage: Handler<"im.update_message"> = async ({ message: id, text }, context) => {
  const { plan } = context;
  const current = await fetchBotMessage(id, "Recall the message, and send a new one.", context);
  if (current && !EDITABLE_TYPES.includes(current.msg_type)) {
    const hint = "For a card, use im.update_card. Otherwise recall the message, and send a new one.";
    throw invalid(`Message ${id} has the type ${current.msg_type}, but only text and post can be edited.`, hint);
  }
  const draft = await composeEdit({ current, text }, { getId: () => getMessageChatId(id, context) }, context);
  plan.lock(id);
  if (current) {
    await expectUnchanged(current, context);
    plan.hide("text");
    plan.change([{ label: "text" }], renderContent(current, context.timeZone), text);
  }
  const path = { message_id: id };
  plan.add("im.v1.message.update", ...withFallback(draft.formats, (body) => ({ path, body }), context));
  return { ...path, ...draft.report };
};
