import { conflict, invalid, ToolError } from "../../../src/core/errors.ts";
import { readEach } from "../../../src/handler/concurrency.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { Api, Context, Handler } from "../types.ts";
import { formatAddress } from "./addresses.ts";
import { editBody, hasOwnFormatting } from "./body_edit.ts";
import {
  buildHeaders,
  buildReplyEnvelope,
  composeMail,
  fetchAttachments,
  resolveSender,
  showEnvelope,
} from "./compose.ts";
import { convertHtmlToText, formatMailContent, type Mail, toPlainTextPart } from "./content.ts";
import {
  computeContentDigest,
  computeMimeDigest,
  type DraftContext,
  type DraftLocator,
  fetchDraft,
  findRawDraft,
  parseRawMail,
  readContentDigest,
  readMimeDigest,
  readSavedDigest,
  toDraftPath,
} from "./draft_state.ts";
import { decodeText, encodeRawMail, type MimeMessage } from "./mime.ts";

type SendBlock = Api["mail.v1.userMailboxDraft.send"]["reply"]["automation_send_disable"];

/** A draft, with the digest that it had after a write if it could be read. */
interface SavedDraft extends DraftLocator {
  digest?: string;
}

const ENVELOPE_FIELDS = ["to", "cc", "bcc", "subject"];

/** Returns the text that a recipient sees. The HTML part takes precedence, and may differ from the plain text part. */
const renderBodyText = async (html = "", text = ""): Promise<string> => await convertHtmlToText(html) || text.trim();

/** Returns the display text of each field of `mail`, by the key of its label. */
async function describeFields({ headers, text, html, attachments }: MimeMessage): Promise<Record<string, string>> {
  const { decodeWords } = await import("../../../src/files/mime_parser.ts");
  const readHeader = (field: string): string =>
    decodeWords(headers.filter(([name]) => name.toLowerCase() === field).map(([, value]) => value).join(", "));
  return {
    ...Object.fromEntries(ENVELOPE_FIELDS.map((field) => [field, readHeader(field)])),
    text: await renderBodyText(html, text),
    attachment_list: attachments.map(({ name }) => name).join(", "),
  };
}

async function showDraftChanges(before: MimeMessage, after: MimeMessage, { plan }: DraftContext): Promise<void> {
  const [oldFields, newFields] = await Promise.all([describeFields(before), describeFields(after)]);
  for (const [label, value] of Object.entries(newFields)) {
    if (value === oldFields[label]) continue;
    plan.hide(label);
    plan.change([{ label }], oldFields[label], value);
  }
}

/** Shows the whole of `draft`, and makes the plan fail with a conflict if it changes before the next step runs. */
async function expectDraft(locator: DraftLocator, draft: Mail, { plan }: DraftContext): Promise<void> {
  const { body_html: html, body_plain_text: text, attachments = [] } = draft;
  plan.hide("draft");
  showEnvelope({ ...draft, from: draft.head_from }, plan);
  plan.show("text", await renderBodyText(decodeText(html), decodeText(text)) || []);
  if (html === undefined && text === undefined) plan.note("text_unreadable");
  plan.show("attachments", attachments.map(({ filename }) => filename));
  plan.expect(readContentDigest, locator, await computeContentDigest(draft));
}

/** Locks the draft and returns it, if it is unchanged since the write. Otherwise reports it as skipped. */
async function findUnchangedDraft(
  { digest, ...locator }: SavedDraft,
  context: DraftContext,
): Promise<MimeMessage | undefined> {
  context.plan.lock(locator.mailbox, [locator.draft]);
  const raw = await findRawDraft(locator, context);
  const current = raw === undefined ? undefined : await parseRawMail(raw);
  if (!current || await computeMimeDigest(current) !== digest) return void context.plan.skipUndo({ label: "draft" });
  context.plan.expect(readMimeDigest, locator, digest);
  return current;
}

const undoCreate = defineOperation("mail.undo_create_draft", async (
  saved: SavedDraft,
  context: Context<"mail.v1.userMailboxDraft.get" | "mail.v1.userMailboxDraft.delete">,
) => {
  const current = await findUnchangedDraft(saved, context);
  if (!current) return;
  context.plan.change([{ label: "draft" }], (await describeFields(current)).subject, { label: "deleted" });
  context.plan.add("mail.v1.userMailboxDraft.delete", { path: toDraftPath(saved) });
});

const undoUpdate = defineOperation("mail.undo_update_draft", async (
  { previousRaw: raw, ...saved }: SavedDraft & { previousRaw: string },
  context: Context<"mail.v1.userMailboxDraft.get" | "mail.v1.userMailboxDraft.update">,
) => {
  const current = await findUnchangedDraft(saved, context);
  if (!current) return;
  await showDraftChanges(current, await parseRawMail(raw), context);
  context.plan.add("mail.v1.userMailboxDraft.update", { path: toDraftPath(saved), body: { raw } });
});

const checkSent = defineOperation("mail.check_draft_sent", ({ block }: { block?: SendBlock }) => {
  const { reason, reference } = block ?? {};
  if (!reason && !reference) return;
  const hint = "Ask the user to send it from Feishu Mail.";
  throw conflict("The draft was not sent: this mailbox disables sending by apps.", hint, { reason, reference });
});

export const listDrafts: Handler<"mail.list_drafts"> = ({ mailbox }, context) =>
  context.pages("mail.v1.userMailboxDraft.list", { path: { user_mailbox_id: mailbox } }, async (drafts) => {
    const mails = await readEach(
      drafts,
      ({ id = "" }) => fetchDraft({ mailbox, draft: id }, "metadata", context),
      context,
    );
    return mails.map((mail, index) => {
      const { subject, to, internal_date: time }: Mail = mail instanceof ToolError ? {} : mail;
      return { draft_id: drafts[index].id ?? "", subject, to: to?.map(formatAddress), time };
    });
  });

export const readDraft: Handler<"mail.read_draft"> = async (args, context) => {
  const draft = await fetchDraft(args, "full", context);
  // mail.update_draft compares its text with that of the HTML, from which the plain text part may differ.
  const usesHtml = hasOwnFormatting({ html: decodeText(draft.body_html), text: decodeText(draft.body_plain_text) });
  return await formatMailContent(usesHtml ? { ...draft, body_plain_text: "" } : draft, context);
};

export const createDraft: Handler<"mail.create_draft"> = async (args, context) => {
  const { plan } = context;
  const { mailbox, in_reply_to: message } = args;
  const sender = await resolveSender(mailbox, context);
  const reply = message ? await buildReplyEnvelope({ mailbox, message }, sender, context) : undefined;
  const body = { raw: await composeMail({ ...reply, ...args, from: sender.from }, args, context) };
  const { draft } = plan.add("mail.v1.userMailboxDraft.create", { path: { user_mailbox_id: mailbox }, body });
  const id = plan.requireField(draft.id, "Check with mail.list_drafts whether the draft was saved.");
  const locator = { mailbox, draft: id };
  plan.undo(undoCreate, { ...locator, digest: plan.compute(readSavedDigest, locator) });
  return { draft: { id } };
};

export const updateDraft: Handler<"mail.update_draft"> = async (args, context) => {
  const { plan } = context;
  const { mailbox, draft, text, attachments = [] } = args;
  const locator = { mailbox, draft };
  const changedHeaders = buildHeaders(args).filter(([, value]) => value);
  const changedNames = changedHeaders.map(([name]) => name.toLowerCase());
  const { raw: previousRaw = "" } = await fetchDraft(locator, "raw", context);
  const current = await parseRawMail(previousRaw);
  const html = text && await editBody(current, text, context);
  // An inline image that the new body does not reference becomes a regular attachment.
  const existingAttachments = current.attachments.map((file) =>
    !html || html.includes(`cid:${file.contentId?.replace(/[<>]/g, "")}`) ? file : { ...file, contentId: undefined }
  );
  const updated: MimeMessage = {
    ...(text ? { text: await toPlainTextPart(text, html!), html } : current),
    headers: [...current.headers.filter(([name]) => !changedNames.includes(name.toLowerCase())), ...changedHeaders],
    attachments: [...existingAttachments, ...await fetchAttachments(attachments, context)],
  };
  plan.show("draft", { id: draft, name: (await describeFields(current)).subject });
  await showDraftChanges(current, updated, context);
  plan.lock(mailbox, [draft]);
  plan.expect(readMimeDigest, locator, await computeMimeDigest(current));
  const body = { raw: encodeRawMail(updated) };
  const response = plan.add("mail.v1.userMailboxDraft.update", { path: toDraftPath(locator), body });
  plan.undo(undoUpdate, { ...locator, previousRaw, digest: plan.compute(readSavedDigest, locator) });
  return { draft: { id: response.draft.id } };
};

export const sendDraft: Handler<"mail.send_draft"> = async ({ mailbox, draft: id }, context) => {
  const { plan } = context;
  const locator = { mailbox, draft: id };
  const draft = await fetchDraft(locator, "full", context);
  const { to = [], cc = [], bcc = [] } = draft;
  if (to.length + cc.length + bcc.length === 0) {
    throw invalid(`Draft ${id} has no recipient.`, "Add one with mail.update_draft.");
  }
  plan.lock(mailbox, [id]);
  await expectDraft(locator, draft, context);
  const response = plan.add("mail.v1.userMailboxDraft.send", { path: toDraftPath(locator) });
  plan.compute(checkSent, { block: response.automation_send_disable });
  return { message_id: response.message_id, thread_id: response.thread_id };
};

export const deleteDraft: Handler<"mail.delete_draft"> = async ({ mailbox, draft: id }, context) => {
  const locator = { mailbox, draft: id };
  const draft = await readIfPermitted(fetchDraft(locator, "full", context));
  context.plan.lock(mailbox, [id]);
  if (draft) await expectDraft(locator, draft, context);
  context.plan.add("mail.v1.userMailboxDraft.delete", { path: toDraftPath(locator) });
};
