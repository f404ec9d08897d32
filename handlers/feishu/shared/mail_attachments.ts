/**
 * A mail attachment's file reference is `mail:MAILBOX/MESSAGE/ATTACHMENT`.
 * @module
 */
import { createErrorFactory, invalid, notFound } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context } from "../types.ts";

/** The tools that return such a reference. Their scopes include the one that the download requires. */
const MAIL_READ_TOOLS = ["mail.read_message", "mail.read_thread"];

/** The ids are base64, and may contain a slash. */
export const formatAttachmentReference = (...ids: [mailbox: string, message: string, attachment: string]): string =>
  `mail:${ids.map((id) => id.replace(/[%/]/g, encodeURIComponent)).join("/")}`;

/** Returns a temporary download URL for the attachment that `reference` identifies. */
export async function fetchAttachmentUrl(
  reference: string,
  context: Context<"mail.v1.userMailboxMessageAttachment.downloadUrl">,
): Promise<string> {
  if (!MAIL_READ_TOOLS.some((tool) => context.availableTools.callable.has(tool))) {
    const message = "A mail attachment requires mail.read_message, which is not enabled.";
    throw createErrorFactory("policy", "tool_not_allowed")(message, "The operator can enable it.");
  }
  const hint = "Pass an attachment's file from mail.read_message.";
  const ids = reference.slice("mail:".length).split("/").map((id) => id.replace(/%2[5F]/g, decodeURIComponent));
  if (ids.length !== 3 || ids.includes("")) throw invalid(`file "${truncateText(reference)}" is malformed.`, hint);
  const [user_mailbox_id, message_id, attachmentId] = ids;
  const { download_urls: links } = await context.call("mail.v1.userMailboxMessageAttachment.downloadUrl", {
    path: { user_mailbox_id, message_id },
    query: { attachment_ids: [attachmentId] },
  });
  const url = links?.find(({ attachment_id }) => attachment_id === attachmentId)?.download_url;
  if (url) return url;
  throw notFound(`Feishu returned no download URL for attachment ${truncateText(attachmentId)}.`, hint);
}
