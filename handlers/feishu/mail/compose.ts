/**
 * Builds the envelope, headers and attachments of a mail from tool arguments.
 * @module
 */
import { invalid, notFound, tooLarge } from "../../../src/core/errors.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { fetchFile, type FileContext } from "../shared/files.ts";
import type { Context } from "../types.ts";
import { type Address, formatAddress, isAddress } from "./addresses.ts";
import { describeMail, toPlainTextPart } from "./content.ts";
import { renderHtml } from "./markdown.ts";
import { type Attachment, encodeAddresses, encodeRawMail, encodeText, type MimeMessage } from "./mime.ts";

/** A mail is base64-encoded twice, and several copies of it are in memory at once. */
const MAX_MEGABYTES = 10;
const MAX_RECIPIENTS = 500;

type PreviewBuilder = Pick<Context<never>["plan"], "show">;

export interface Envelope {
  from?: Address;
  to?: Address[];
  cc?: Address[];
  bcc?: Address[];
  subject?: string;
  /** The headers that link a reply to its thread. */
  threading?: MimeMessage["headers"];
}

/** The `From` address of a mailbox, and all of the mailbox's own addresses in lowercase. */
export interface Sender {
  from: Address;
  ownAddresses: string[];
}

export async function resolveSender(
  mailbox: string,
  { call }: Context<"mail.v1.userMailboxSetting.sendAs">,
): Promise<Sender> {
  if (mailbox !== "me") return { from: { mail_address: mailbox }, ownAddresses: [mailbox.toLowerCase()] };
  const reply = await call("mail.v1.userMailboxSetting.sendAs", { path: { user_mailbox_id: mailbox } });
  const ownAddresses = (reply.sendable_addresses ?? []).filter(({ email_type: type }) => type?.startsWith("USER_"));
  const primary = ownAddresses.find(({ email_type: type }) => type === "USER_PRIMARY");
  if (!primary?.email_address) throw notFound("The user has no Feishu mailbox.", "Pass a shared address as mailbox.");
  return {
    from: { mail_address: primary.email_address, name: primary.name },
    ownAddresses: ownAddresses.map(({ email_address: address = "" }) => address.toLowerCase()),
  };
}

/** Extracts the message ids from an untrusted `header`, and discards everything else. */
const extractMessageIds = (header: string): string =>
  header.split(/[\s<>,]+/).filter((id) => /^[!-~]+$/.test(id) && id.includes("@")).map((id) => `<${id}>`).join(" ");

/** Returns the valid addresses in `header`, or undefined if there are none. */
async function parseAddressHeader(header: string | undefined): Promise<Address[] | undefined> {
  if (!header) return;
  const { addressParser } = await import("../../../src/files/mime_parser.ts");
  const addresses = addressParser(header, { flatten: true })
    .flatMap(({ address = "", name }) => isAddress(address) ? [{ mail_address: address, name }] : []);
  return addresses.length > 0 ? addresses : undefined;
}

/** Returns the recipients, subject and threading headers for a reply to `message`. */
export async function buildReplyEnvelope(
  { mailbox, message: message_id, all }: { mailbox: string; message: string; all?: boolean },
  { ownAddresses }: Sender,
  { call, plan }: Context<"mail.v1.userMailboxMessage.get">,
): Promise<Envelope> {
  const request = { path: { user_mailbox_id: mailbox, message_id }, query: { format: "metadata" as const } };
  const reply = await call("mail.v1.userMailboxMessage.get", request);
  const scopeHint = "It requires the scope mail:user_mailbox.message.address:read.";
  const original = requireField(reply.message, "message", scopeHint);
  const author = requireField(original.head_from, "message.head_from", scopeHint);
  const { to = [], cc = [], subject = "", smtp_message_id: id = "", references = "" } = original;
  plan.hide("message", "in_reply_to");
  plan.show("original_mail", describeMail({ ...original, message_id }));
  // A reply to the user's own mail goes to the original recipients.
  const isOwnMail = ownAddresses.includes(author.mail_address.toLowerCase()) && to.length > 0;
  const primaryRecipients = isOwnMail ? to : await parseAddressHeader(original.reply_to) ?? [author];
  const seenAddresses = new Set([
    ...ownAddresses,
    ...primaryRecipients.map(({ mail_address }) => mail_address.toLowerCase()),
  ]);
  const isNew = ({ mail_address }: Address): boolean =>
    seenAddresses.size < seenAddresses.add(mail_address.toLowerCase()).size;
  return {
    to: primaryRecipients,
    cc: all ? [...to, ...cc].filter(isNew) : undefined,
    subject: /^(re|回复)\s*[:：]/i.test(subject) ? subject : `Re: ${subject}`.trim(),
    threading: [
      ["In-Reply-To", extractMessageIds(id)],
      ["References", extractMessageIds(`${references} ${id}`)],
      ["X-LMS-Reply-To-Message-Id", message_id],
    ],
  };
}

/** Shows the sender, every recipient and the subject, including those that the arguments only imply. */
export function showEnvelope({ from, to = [], cc = [], bcc = [], subject = "" }: Envelope, plan: PreviewBuilder): void {
  plan.show("from", from ? formatAddress(from) : []);
  plan.show("to", to.map(formatAddress));
  plan.show("cc", cc.map(formatAddress));
  plan.show("bcc", bcc.map(formatAddress));
  plan.show("subject", subject || []);
}

export function buildHeaders(
  { from, to = [], cc = [], bcc = [], subject = "", threading }: Envelope,
): MimeMessage["headers"] {
  const recipientCount = to.length + cc.length + bcc.length;
  if (recipientCount > MAX_RECIPIENTS) {
    throw invalid(
      `to, cc and bcc allow at most ${MAX_RECIPIENTS} recipients in total; received ${recipientCount}.`,
      "Use a mailing list instead.",
    );
  }
  return [
    ["From", from && encodeAddresses([from])],
    ["To", encodeAddresses(to)],
    ["Cc", encodeAddresses(cc)],
    ["Bcc", encodeAddresses(bcc)],
    ["Subject", encodeText(subject)],
    ...threading ?? [],
  ];
}

/** Downloads and shows the attachments. The plan contains their bytes, so a later change of a file has no effect. */
export async function fetchAttachments(references: readonly string[], context: FileContext): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  let totalBytes = 0;
  for (const reference of references) {
    const file = await fetchFile(reference, MAX_MEGABYTES, context);
    totalBytes += file.size;
    if (totalBytes > MAX_MEGABYTES * 2 ** 20) {
      throw tooLarge(`attachments exceed ${MAX_MEGABYTES} MB in total.`, "Send their links instead.");
    }
    attachments.push({ name: file.name, type: file.type, bytes: new Uint8Array(await file.arrayBuffer()) });
  }
  context.plan.show(
    "attachments",
    attachments.map(({ name, bytes }) => ({ label: "file_with_size", values: { name, size: bytes.length } })),
  );
  return attachments;
}

/** Builds a new mail, encoded for the `raw` request field, and shows its envelope. */
export async function composeMail(
  envelope: Envelope,
  { text, attachments = [] }: { text: string; attachments?: readonly string[] },
  context: FileContext,
): Promise<string> {
  const headers = buildHeaders(envelope);
  showEnvelope(envelope, context.plan);
  const files = await fetchAttachments(attachments, context);
  const html = renderHtml(text, context);
  return encodeRawMail({ headers, text: await toPlainTextPart(text, html), html, attachments: files });
}
