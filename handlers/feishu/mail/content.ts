/**
 * Formats mail content for tool results.
 * @module
 */
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import type { NamedEntity } from "../../../src/handler/matching.ts";
import { addFileReaderTip, getFileKind, type TipContext } from "../shared/file_tips.ts";
import { formatAttachmentReference } from "../shared/mail_attachments.ts";
import { type Address, formatAddress } from "./addresses.ts";
import { decodeText, serializeMime } from "./mime.ts";

/** The fields common to messages and drafts. */
export interface Mail {
  subject?: string;
  head_from?: Address;
  to?: Address[];
  cc?: Address[];
  bcc?: Address[];
  message_id?: string;
  internal_date?: string;
  body_plain_text?: string;
  body_html?: string;
  attachments?: { id?: string; filename: string; is_inline?: boolean }[];
  security_level?: { is_risk?: boolean; risk_banner_reason?: string };
}

export interface MailContent extends Partial<Record<"to" | "cc" | "bcc", string[]>> {
  subject?: string;
  from?: string;
  time?: string;
  warning?: string;
  attachments?: { attachment_id?: string; name: string; file?: string }[];
  text: string;
}

const MAX_COMPARED_LINKS = 100;

/** The paragraph tags at the start or the end of a cell or a list item, which must not break its line. */
const INNER_PARAGRAPH_TAGS =
  /(<(?:t[dh]|li)\b[^<>]*>)(?:\s*<(?:div|p)\b[^<>]*>){1,4}|(?:<br\s?\/?>)?(?:<\/(?:div|p)>\s*){0,4}(?=<\/(?:t[dh]|li)>)/gi;

/** Replaces the list tags in `html` with a line for each item, which starts with `*` or the item's number. */
function flattenLists(html: string): string {
  const openLists: { number?: number; hasItems?: boolean }[] = [];
  return html.replace(/<(\/?)([ou]l|li)\b([^<>]*)>/gi, (_, slash, name, attributes) => {
    if (name.toLowerCase() === "li") {
      if (slash) return "";
      const list = openLists.at(-1) ?? { hasItems: true };
      const lineBreak = list.hasItems || openLists.length > 1 ? "<br>" : "";
      list.hasItems = true;
      return `${lineBreak}${list.number === undefined ? "*" : `${list.number++}.`} `;
    }
    const start = Number(/\sstart=["']?(\d{1,9})/i.exec(attributes)?.[1] ?? 1);
    if (slash) openLists.pop();
    else openLists.push({ number: name.toLowerCase() === "ol" ? start : undefined });
    return openLists.length > (slash ? 0 : 1) ? "" : `<${slash}div>`;
  });
}

/** Converts `html` to plain text. Keeps link URLs, and puts each table row and each list item on one line. */
export async function convertHtmlToText(html: string): Promise<string> {
  if (!html) return "";
  const { default: PostalMime } = await import("../../../src/files/mime_parser.ts");
  const flattenedHtml = flattenLists(html.replace(INNER_PARAGRAPH_TAGS, "$1")).replace(
    /<\/t[dh]>\s*<t[dh]\b[^<>]*>/gi,
    " | ",
  );
  // postal-mime converts an HTML part only if it follows a plain text part and is not that part's alternative.
  const mime = serializeMime({ headers: [], text: " ", html: flattenedHtml, attachments: [] })
    .replace("multipart/alternative", "multipart/mixed");
  const { text = "" } = await PostalMime.parse(mime);
  return text.split("\n").map((line) => line.trim()).join("\n").replace(/\n{3,}/g, "\n\n").trim();
}

/** Returns `markdown`, or the text of its `html` if it has a comment, which recipients must not receive. */
export async function toPlainTextPart(markdown: string, html: string): Promise<string> {
  return markdown.includes("<!--") ? await convertHtmlToText(html) : markdown;
}

/** Returns the subject and the sender of `mail` for a preview, or its id if the response has neither. */
export function describeMail({ message_id: id, subject, head_from: from }: Mail & { message_id: string }): NamedEntity {
  return { id, name: [subject, from && `(${formatAddress(from)})`].filter(Boolean).join(" ") };
}

export function getRiskWarning({ security_level: level }: Mail): string | undefined {
  if (!level?.is_risk) return;
  const reason = level.risk_banner_reason ?? "NO_REASON";
  return `Feishu marks this mail as risky${reason === "NO_REASON" ? "" : ` (${reason.toLowerCase()})`}.`;
}

/** Adds a tip for each field that all `mails` lack. Feishu silently omits a field if its scope is missing. */
export function reportMissingFields(mails: readonly Mail[], { tip }: Pick<BaseHandlerContext, "tip">): void {
  const fields = { subject: "subject", address: "head_from" } as const;
  for (const [scope, field] of Object.entries(fields)) {
    if (mails.length === 0 || mails.some((mail) => mail[field] !== undefined)) continue;
    tip(`The response has no ${scope}. It requires the scope mail:user_mailbox.message.${scope}:read.`);
  }
}

/** Returns `plainText`, unless it is empty or lacks the URL of a link in `html`, which is what a person sees. */
async function selectBodyText(plainText: string, html: string): Promise<string> {
  const urls = html.matchAll(/href=["']?(https?:[^\s"'<>&]+)/gi).take(MAX_COMPARED_LINKS);
  return plainText && urls.every(([, url]) => plainText.includes(url)) ? plainText : await convertHtmlToText(html);
}

function formatAttachments(mail: Mail, context: TipContext, mailbox?: string): MailContent["attachments"] {
  return mail.attachments?.map(({ id, filename: name }) => {
    if (!mailbox || !mail.message_id || !id) return { attachment_id: id, name };
    addFileReaderTip(getFileKind(name), context);
    return { attachment_id: id, name, file: formatAttachmentReference(mailbox, mail.message_id, id) };
  });
}

/** With `mailbox`, each attachment has a file reference. A draft's attachments have no download endpoint. */
export async function formatMailContent(mail: Mail, context: TipContext, mailbox?: string): Promise<MailContent> {
  const { subject, head_from: from, to, cc, bcc, body_plain_text: plainText, body_html: html } = mail;
  if (plainText === undefined && html === undefined) {
    context.tip("The response has no body. It requires the scope mail:user_mailbox.message.body:read.");
  }
  return {
    subject,
    from: from && formatAddress(from),
    to: to?.map(formatAddress),
    cc: cc?.map(formatAddress),
    bcc: bcc?.map(formatAddress),
    time: mail.internal_date,
    warning: getRiskWarning(mail),
    attachments: formatAttachments(mail, context, mailbox),
    text: await selectBodyText(decodeText(plainText).trim(), decodeText(html)),
  };
}
