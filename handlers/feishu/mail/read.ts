import { invalid, upstream } from "../../../src/core/errors.ts";
import { isRecord } from "../../../src/utils/json.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import type { Handler } from "../types.ts";
import { formatAddress } from "./addresses.ts";
import { decodeText } from "./mime.ts";
import { formatMailContent, getRiskWarning, reportMissingFields } from "./content.ts";

/** Each reply quotes the earlier messages, so a thread's untruncated size is quadratic in its message count. */
const MAX_THREAD_TEXT_LENGTH = 3000;

export const listMessages: Handler<"mail.list_messages"> = ({ mailbox, folder, label, unread }, context) => {
  if (folder && label) throw invalid("Pass folder or label, not both.", "Omit one of them.");
  const path = { user_mailbox_id: mailbox };
  const folder_id = folder?.id ?? (label ? undefined : "INBOX");
  const query = { folder_id, label_id: label?.id, only_unread: unread, page_size: 20 };
  return context.pages("mail.v1.userMailboxMessage.list", { path, query }, async (ids) => {
    if (ids.length === 0) return [];
    const body = { format: "metadata" as const, message_ids: ids };
    const { messages = [] } = await context.call("mail.v1.userMailboxMessage.batchGet", { path, body });
    reportMissingFields(messages, context);
    return ids.map((id) => {
      const mail = messages.find(({ message_id }) => message_id === id);
      if (!mail) context.tip("Feishu returned only the id of some messages. Read them with mail.read_message.");
      return {
        message_id: id,
        subject: mail?.subject,
        from: mail?.head_from && formatAddress(mail.head_from),
        time: mail?.internal_date,
        preview: decodeText(mail?.body_preview).replace(/\s+/g, " ").trim(),
        unread: mail?.label_ids?.includes("UNREAD") || undefined,
        flagged: mail?.label_ids?.includes("FLAGGED") || undefined,
        warning: mail && getRiskWarning(mail),
      };
    });
  });
};

export const searchMessages: Handler<"mail.search_messages"> = (args, { pages, tip }) => {
  const { mailbox, query, from, to, folder, has_attachment, unread, since, until } = args;
  const filter = {
    from: from ? [from] : undefined,
    to: to ? [to] : undefined,
    folder: folder && [folder.path],
    has_attachment,
    is_unread: unread,
    create_time: since || until ? { start_time: since, end_time: until } : undefined,
  };
  const request = { path: { user_mailbox_id: mailbox }, body: { query, filter } };
  const source = pages("mail.v1.userMailbox.search", request, (hits) =>
    hits.map(({ id, meta_data: hit }) => ({
      message_id: hit?.message_biz_id ?? id,
      subject: hit?.title,
      from: hit?.from && formatAddress(hit.from),
      time: Date.parse(hit?.create_time ?? "") || hit?.create_time,
    })));
  return async (position, size) => {
    const page = await source(position, size);
    if (isRecord(page.header) && page.header.notice) tip(`Feishu's notice on this search: ${page.header.notice}`);
    return page;
  };
};

export const readMessage: Handler<"mail.read_message"> = async ({ mailbox, message: message_id }, context) => {
  const request = { path: { user_mailbox_id: mailbox, message_id }, query: { format: "full" as const } };
  const reply = await context.call("mail.v1.userMailboxMessage.get", request);
  const message = requireField(reply.message, "message", "Check the id with mail.list_messages.");
  reportMissingFields([message], context);
  return { thread_id: message.thread_id, ...await formatMailContent({ ...message, message_id }, context, mailbox) };
};

export const readThread: Handler<"mail.read_thread"> = async ({ mailbox, thread: thread_id }, context) => {
  const request = { path: { user_mailbox_id: mailbox, thread_id }, query: { format: "full" as const } };
  const messages = (await context.call("mail.v1.userMailboxThread.get", request)).thread?.messages ?? [];
  reportMissingFields(messages, context);
  const sortedMessages = messages.toSorted((a, b) => Number(a.internal_date) - Number(b.internal_date));
  return await mapConcurrently(sortedMessages, async (message) => {
    const { text, ...content } = await formatMailContent(message, context, mailbox);
    const truncated = text.length > MAX_THREAD_TEXT_LENGTH || undefined;
    if (truncated) context.tip("For the full text of a truncated message, use mail.read_message.");
    return { message_id: message.message_id, ...content, text: truncateText(text, MAX_THREAD_TEXT_LENGTH), truncated };
  });
};

export const getAttachmentUrls: Handler<"mail.get_attachment_urls"> = async (args, context) => {
  const reply = await context.call("mail.v1.userMailboxMessageAttachment.downloadUrl", {
    path: { user_mailbox_id: args.mailbox, message_id: args.message },
    query: { attachment_ids: args.attachments },
  });
  const { failed_ids: refused = [], download_urls: links = [] } = reply;
  if (refused.length === 0) return reply;
  const failure = upstream(
    "Feishu returned no download URL for some attachments.",
    "Check their ids with mail.read_message.",
    { refused },
  );
  if (links.length === 0) throw failure;
  context.partial(failure);
  return reply;
};
