import type { Address } from "../../../files/mime_parser.ts";
import { type Api, type ApiCall, getPage, throwApiError } from "../api.ts";
import { SEARCH_DELAY_MS } from "../chats/store.ts";
import {
  type Mail,
  type MailAddress,
  type Mailbox,
  MAILBOX_PATH,
  type MailDraft,
  type MailStore,
  serializeMail,
} from "./store.ts";

const MAX_RECIPIENTS = 500;

const toMailAddresses = (addresses: Address[] = []): MailAddress[] =>
  addresses.flatMap((entry) => entry.group ?? [entry])
    .map(({ address, name }) => ({ mail_address: address ?? "", name: name || undefined }));
const listRecipients = ({ to, cc = [], bcc = [] }: Mail): MailAddress[] => [...to, ...cc, ...bcc];

function decodeRawMail(raw = ""): Uint8Array {
  if (!/^[\w-]+=*$/.test(raw)) throwApiError(1236002, "invalid MIME format");
  return Uint8Array.fromBase64(raw, { alphabet: "base64url" });
}

/** Serves sending and drafts. It ignores `dedupe_key`, whose behaviour the API reference does not describe. */
export function serveMailSending(api: Api, store: MailStore): void {
  /** Returns the id of the conversation in `mailbox` that `references` continue, or a new id. */
  const getThreadId = ({ messages }: Mailbox, references = ""): string =>
    messages.find(({ smtp_message_id: id }) => references.includes(`<${id}>`))?.thread_id ?? api.generateId("thread_");

  async function parseDraft(raw: string | undefined, mailbox: Mailbox): Promise<Mail> {
    const { default: PostalMime } = await import("../../../files/mime_parser.ts");
    const { from, to, cc, bcc, subject = "", references, messageId, text = "", html, attachments } = await PostalMime
      .parse(decodeRawMail(raw));
    const message_id = api.generateId("mail_");
    const mail: Mail = {
      message_id,
      thread_id: getThreadId(mailbox, references),
      smtp_message_id: messageId?.replace(/[<>]/g, "") ?? `${message_id}@example.com`,
      references,
      subject,
      head_from: toMailAddresses(from && [from])[0] ?? mailbox.owner,
      to: toMailAddresses(to),
      cc: toMailAddresses(cc),
      bcc: toMailAddresses(bcc),
      text,
      html,
      attachments: attachments.map(({ filename, content }) => ({
        id: api.generateId("attachment_"),
        filename: filename ?? "",
        bytes: new Uint8Array(content as ArrayBuffer),
      })),
      folder_id: "DRAFT",
      label_ids: [],
      time: api.now(),
      searchableAt: api.now() + SEARCH_DELAY_MS,
    };
    if (listRecipients(mail).length > MAX_RECIPIENTS) {
      throwApiError(1236003, "the number of recipients exceeds the limit");
    }
    return mail;
  }

  /** Stores `draft` as sent in `sender`, and delivers a copy to each recipient in the tenant. */
  function deliverMail(draft: Mail, sender: Mailbox): object {
    const recipients = listRecipients(draft);
    if (store.findByAddress(draft.head_from.mail_address) !== sender) throwApiError(1236017, "sender check failed");
    if (recipients.length === 0) throwApiError(1236018, "receiver check failed");
    if (sender.messages.some((mail) => mail !== draft && mail.smtp_message_id === draft.smtp_message_id)) {
      throwApiError(1236005, "send mail repeatedly", 409);
    }
    const mail = { ...draft, time: api.now(), searchableAt: api.now() + SEARCH_DELAY_MS };
    const sent = { ...mail, message_id: api.generateId("mail_"), folder_id: "SENT" };
    sender.messages.push(sent);
    for (const mailbox of new Set(recipients.flatMap(({ mail_address }) => store.findByAddress(mail_address) ?? []))) {
      const ids = { message_id: api.generateId("mail_"), thread_id: getThreadId(mailbox, mail.references) };
      mailbox.messages.push({ ...mail, ...ids, bcc: undefined, folder_id: "INBOX", label_ids: ["UNREAD"] });
    }
    return { message_id: sent.message_id, thread_id: sent.thread_id };
  }

  const getDraft = (call: ApiCall): MailDraft =>
    store.open(call).drafts.get(call.path.id) ?? throwApiError(1234050, "draft not found", 404);

  function deleteDraft(call: ApiCall): void {
    const { messages, drafts } = store.open(call);
    messages.splice(messages.indexOf(getDraft(call).mail), 1);
    drafts.delete(call.path.id);
  }

  function saveDraft(id: string, draft: MailDraft, mailbox: Mailbox): object {
    mailbox.drafts.set(id, draft);
    mailbox.messages.push(draft.mail);
    return { draft: { id, message: serializeMail(draft.mail, "metadata") } };
  }

  api.addRoute(`GET ${MAILBOX_PATH}/settings/send_as`, (call) => {
    const { mail_address: email_address, name } = store.open(call).owner;
    return { sendable_addresses: [{ email_address, email_type: "USER_PRIMARY", name }] };
  });
  api.addRoute<{ raw?: string }>(`POST ${MAILBOX_PATH}/messages/send`, async (call) => {
    const mailbox = store.open(call);
    return deliverMail(await parseDraft(call.body.raw, mailbox), mailbox);
  }, "user");
  api.addRoute<{ raw: string }>(`POST ${MAILBOX_PATH}/drafts`, async (call) => {
    const mailbox = store.open(call);
    const { raw } = call.body;
    return saveDraft(api.generateId("draft_"), { mail: await parseDraft(raw, mailbox), raw }, mailbox);
  }, "user");
  api.addRoute<{ raw: string }>(`PUT ${MAILBOX_PATH}/drafts/:id`, async (call) => {
    const mailbox = store.open(call);
    const { raw } = call.body;
    const mail = await parseDraft(raw, mailbox);
    deleteDraft(call);
    return saveDraft(call.path.id, { mail, raw }, mailbox);
  }, "user");
  api.addRoute(
    `GET ${MAILBOX_PATH}/drafts`,
    (call) => getPage([...store.open(call).drafts.keys()].reverse().map((id) => ({ id })), call, 100),
    "user",
  );
  api.addRoute(`GET ${MAILBOX_PATH}/drafts/:id`, (call) => {
    const { mail, raw } = getDraft(call);
    const format = call.query.get("format");
    return { draft: { id: call.path.id, message: format === "raw" ? { raw } : serializeMail(mail, format) } };
  }, "user");
  api.addRoute(`DELETE ${MAILBOX_PATH}/drafts/:id`, deleteDraft, "user");
  api.addRoute(`POST ${MAILBOX_PATH}/drafts/:id/send`, (call) => {
    const response = deliverMail(getDraft(call).mail, store.open(call));
    deleteDraft(call);
    return response;
  }, "user");
}
