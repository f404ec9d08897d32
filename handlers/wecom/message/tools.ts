import { createErrorFactory, invalid, tooLarge } from "../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { checkByteLength } from "../shared/wire.ts";
import type { Api, Context, Handler } from "../types.ts";
import { convertMarkdown, escapeTags } from "./markdown.ts";

type Args = Parameters<Handler<"wecom_message.send_message">>[0];
type Body = Api["message.message.send"]["request"]["body"];

const MAX_BYTES = 2048;
const MAX_CARD_CHARACTERS = 512;

/** Returns the `text` argument in the form that WeCom displays as written. */
function convertText({ text, format }: Args, context: Pick<BaseHandlerContext, "tip">): string {
  if (format === "markdown") {
    const { content, tip } = convertMarkdown(text);
    if (!content.trim()) throw invalid("text has no visible content.", "Pass the message content as text.");
    if (tip) context.tip(tip);
    return content;
  }
  const escaped = escapeTags(text);
  if (escaped !== text) {
    context.tip("HTML tags in text were sent as text, with a full-width ＜. Write a link as its URL.");
  }
  return escaped;
}

function buildMessageContent({ text, format, card, confidential }: Args): Omit<Body, "agentid"> {
  if (confidential && (card || format === "markdown")) {
    throw invalid("Only plain text can be confidential.", "Send it as plain text.");
  }
  if (!card) {
    checkByteLength("text", text, MAX_BYTES);
    return { msgtype: format, [format]: { content: text }, safe: confidential ? 1 : undefined };
  }
  if (format === "markdown") throw invalid("A card cannot show Markdown.", "Omit card or format.");
  if (!/^https?:\/\/\S+$/i.test(card.url)) {
    throw invalid(`card.url is not an HTTP(S) URL: "${truncateText(card.url)}".`, "Pass an absolute URL.");
  }
  if ([...text].length > MAX_CARD_CHARACTERS) {
    throw tooLarge(
      `With card, text must have at most ${MAX_CARD_CHARACTERS} characters.`,
      "Shorten text, or omit card.",
    );
  }
  checkByteLength("card.url", card.url, MAX_BYTES);
  return {
    msgtype: "textcard",
    textcard: { title: card.title, description: text, url: card.url, btntxt: card.button },
  };
}

const joinIds = (ids?: readonly (string | number)[]): string | undefined => ids && [...new Set(ids)].join("|");

/** Each value of `rejectedIds` is a `|`-separated list. */
const reportRejectedRecipients = defineOperation(
  "wecom_message.report_rejected_recipients",
  (rejectedIds: Record<string, string | undefined>, { partial }: BaseHandlerContext) => {
    const refused = Object.entries(rejectedIds).flatMap(([kind, ids]) => ids ? [[kind, ids.split("|")]] : []);
    if (refused.length === 0) return;
    partial(
      createErrorFactory("api", "partly_refused")(
        "Some recipients did not receive the message.",
        "They are unknown, unlicensed or outside the app's visible range.",
        { refused: Object.fromEntries(refused) },
      ),
    );
  },
);

/** WeCom rejects the recall of a message that is more than 24 hours old. */
const recallMessage = defineOperation(
  "wecom_message.recall_message",
  ({ msgid }: { msgid?: string }, { plan }: Context<"message.message.recall">) => {
    const body = { msgid: requireField(msgid, "msgid", "The message cannot be recalled without it.") };
    plan.note("recalls_message");
    plan.add("message.message.recall", { body });
  },
);

export const sendMessage: Handler<"wecom_message.send_message"> = (args, context) => {
  const { to, departments, tags } = args;
  if (!(to ?? departments ?? tags)) throw invalid("The message has no recipient.", "Pass to, departments or tags.");
  for (const target of [...to ?? [], ...departments?.map((id) => `department/${id}`) ?? []]) context.target(target);
  const { plan } = context;
  if (departments ?? tags) plan.note("reaches_all_members");
  const audience = { touser: joinIds(to), toparty: joinIds(departments), totag: joinIds(tags) };
  const content = buildMessageContent({ ...args, text: convertText(args, context) });
  const { msgid, invaliduser, unlicenseduser, invalidparty, invalidtag } = plan.add("message.message.send", {
    body: { agentid: Number(context.app.credentials.agentId), ...audience, ...content },
  });
  plan.undo(recallMessage, { msgid });
  plan.compute(reportRejectedRecipients, {
    users: invaliduser,
    unlicensed_users: unlicenseduser,
    departments: invalidparty,
    tags: invalidtag,
  });
  return { message_id: msgid };
};
