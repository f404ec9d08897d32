/**
 * Reads a draft, for the handlers, their preconditions and their undo.
 * @module
 */
import { ToolError, upstream } from "../../../src/core/errors.ts";
import { tryCall, tryOptional } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { computeDigest } from "../../../src/utils/digest.ts";
import type { Context } from "../types.ts";
import type { Mail } from "./content.ts";
import { decodeMailField, type MimeMessage } from "./mime.ts";

export type DraftContext = Context<"mail.v1.userMailboxDraft.get">;

/** Identifies a draft by its mailbox and its id. */
export interface DraftLocator {
  mailbox: string;
  draft: string;
}

/** The headers that a user edits. Others, such as `Date`, may change each time that a draft is saved. */
const EDITABLE_HEADER = /^(from|to|cc|bcc|subject)$/i;

export const toDraftPath = ({ mailbox, draft }: DraftLocator): { user_mailbox_id: string; draft_id: string } => ({
  user_mailbox_id: mailbox,
  draft_id: draft,
});

export async function fetchDraft(
  locator: DraftLocator,
  format: "metadata" | "full" | "raw",
  { call }: DraftContext,
): Promise<Mail & { raw?: string }> {
  const { draft } = await call("mail.v1.userMailboxDraft.get", { path: toDraftPath(locator), query: { format } });
  return requireField(draft?.message, "draft.message", "Check the id with mail.list_drafts.");
}

export async function parseRawMail(raw = ""): Promise<MimeMessage> {
  const source = decodeMailField(raw);
  if (!source?.length) throw upstream("draft.message.raw is missing or is not base64.", "Create a new draft instead.");
  const { default: PostalMime } = await import("../../../src/files/mime_parser.ts");
  const { headers, text, html, attachments } = await PostalMime.parse(source, { forceRfc822Attachments: true });
  return {
    headers: headers.filter(({ key }) => !/^(content-|mime-version$)/.test(key))
      .map(({ originalKey, value }) => [originalKey, value]),
    text,
    html,
    attachments: attachments.map(({ filename, mimeType, content, contentId, disposition }) => ({
      name: filename ?? "attachment",
      type: mimeType,
      bytes: new Uint8Array(content as ArrayBuffer),
      contentId: disposition === "attachment" ? undefined : contentId,
    })),
  };
}

/** Returns a digest of the content of `mail` that does not depend on its MIME encoding. */
export function computeMimeDigest({ headers, text, html, attachments }: MimeMessage): Promise<string> {
  const fields = headers.filter(([name]) => EDITABLE_HEADER.test(name))
    .map(([name, value]) => `${name.toLowerCase()}: ${value}`).sort();
  return computeDigest([fields, text, html, attachments.map(({ name, bytes }) => [name, bytes.toBase64()])]);
}

/** Returns the MIME source of a draft, or undefined if it has been sent or deleted. */
export async function findRawDraft(locator: DraftLocator, context: DraftContext): Promise<string | undefined> {
  const draft = await tryCall(fetchDraft(locator, "raw", context));
  if (!(draft instanceof ToolError)) return draft.raw ?? "";
  if (draft.info.category !== "not_found") throw draft;
}

async function findMimeDigest(locator: DraftLocator, context: DraftContext): Promise<string | undefined> {
  const raw = await findRawDraft(locator, context);
  return raw === undefined ? undefined : await computeMimeDigest(await parseRawMail(raw));
}

export const readMimeDigest = defineOperation("mail.read_draft_mime_digest", findMimeDigest);

/** Feishu may normalize a draft, so an undo compares with the stored version. A failed read does not fail the write. */
export const readSavedDigest = defineOperation(
  "mail.read_saved_draft_digest",
  async (locator: DraftLocator, context: DraftContext) => {
    const digest = await tryOptional(findMimeDigest(locator, context));
    if (!digest) context.tip("The saved draft could not be read, so feishu.undo_write cannot reverse this write.");
    return digest;
  },
);

/** Returns a digest of everything that the recipients of `draft`, in the format "full", receive. */
export function computeContentDigest(draft: Mail): Promise<string> {
  const { head_from: from, to, cc, bcc, subject, body_plain_text: text, body_html: html, attachments } = draft;
  return computeDigest([
    from,
    to,
    cc,
    bcc,
    subject,
    text,
    html,
    attachments?.map(({ id, filename }) => [id, filename]),
  ]);
}

export const readContentDigest = defineOperation(
  "mail.read_draft_content_digest",
  async (locator: DraftLocator, context: DraftContext) =>
    await computeContentDigest(await fetchDraft(locator, "full", context)),
);
