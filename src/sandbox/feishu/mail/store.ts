import { type ApiCall, throwApiError } from "../api.ts";
import type { People } from "../people.ts";

/** A sender or a recipient. */
export interface MailAddress {
  /** The bare address. */
  mail_address: string;
  /** The display name. */
  name?: string;
}

/** One mailbox's copy of a mail, or a draft. */
export interface Mail {
  /** The id of this copy. */
  message_id: string;
  /** The id of the conversation in this mailbox. */
  thread_id: string;
  /** The `Message-ID` header without its brackets, which all copies share. */
  smtp_message_id: string;
  /** The `References` header. */
  references?: string;
  /** The `Subject` header, decoded. */
  subject: string;
  /** The sender. */
  head_from: MailAddress;
  /** The primary recipients. */
  to: MailAddress[];
  /** The copied recipients. */
  cc?: MailAddress[];
  /** The hidden recipients. Only the sender's copy has them. */
  bcc?: MailAddress[];
  /** The plain text part. */
  text: string;
  /** The HTML part. */
  html?: string;
  /** The attached files. */
  attachments?: { id: string; filename: string; bytes: Uint8Array }[];
  /** The id of a system folder, such as `INBOX`, or of a user's folder. */
  folder_id: string;
  /** The ids of its labels, including `UNREAD` and `FLAGGED`. */
  label_ids: string[];
  /** The time in Unix ms at which it was received, sent or saved. */
  time: number;
  /** The time in Unix ms from which a search finds it. */
  searchableAt?: number;
}

/** An unsent mail. */
export interface MailDraft {
  /** The parsed content. It is also among the mailbox's messages, in the folder `DRAFT`. */
  mail: Mail;
  /** The MIME source in base64url. */
  raw: string;
}

/** An employee's mailbox. */
export interface Mailbox {
  /** The primary address. */
  owner: MailAddress;
  /** The messages of all folders. */
  messages: Mail[];
  /** The drafts, by draft id. */
  drafts: Map<string, MailDraft>;
  /** The user's own folders. */
  folders: { id: string; name: string; parent_folder_id: string }[];
  /** The user's own labels. */
  labels: { id: string; name: string }[];
}

/** The tenant's mail. */
export interface Mailboxes {
  /** Returns the mailbox of the user `openId`. */
  get(openId: string): Mailbox;
}

/** The name of each system folder in a search filter, by its id. */
export const SYSTEM_FOLDERS: Record<string, string> = {
  INBOX: "inbox",
  SENT: "sent",
  DRAFT: "draft",
  ARCHIVED: "archive",
  SPAM: "spam",
  TRASH: "trash",
};
export const MAILBOX_PATH = "/mail/v1/user_mailboxes/:mailbox";

export class MailStore implements Mailboxes {
  readonly #people: People;
  readonly #mailboxes = new Map<string, Mailbox>();

  constructor(people: People) {
    this.#people = people;
  }

  get(openId: string): Mailbox {
    const { email, enterprise_email = email, name } = this.#people.get(openId);
    return this.#mailboxes.getOrInsertComputed(openId, () => ({
      owner: { mail_address: enterprise_email, name },
      messages: [],
      drafts: new Map(),
      folders: [],
      labels: [],
    }));
  }

  findByAddress(address: string): Mailbox | undefined {
    const owner = this.#people.all.find(({ email, enterprise_email }) =>
      [email, enterprise_email].includes(address.toLowerCase())
    );
    return owner && this.get(owner.open_id);
  }

  /** Returns the mailbox in the path of `call`. The app may open every mailbox, and a user only their own. */
  open({ path, actor, identity }: ApiCall): Mailbox {
    const ownMailbox = identity === "user" ? this.get(actor) : undefined;
    const mailbox = (path.mailbox === "me" ? ownMailbox : this.findByAddress(path.mailbox)) ??
      throwApiError(1234013, "user mailbox not found or user mailbox not active", 404);
    return (ownMailbox ?? mailbox) === mailbox ? mailbox : throwApiError(1234017, "permission deny", 403);
  }
}

const encodeBase64Url = (text: string): string => new TextEncoder().encode(text).toBase64({ alphabet: "base64url" });
const omitEmpty = <T>(items: T[] | undefined): T[] | undefined => items?.length ? items : undefined;

/** Converts `mail` to the response `format`: `full`, `plain_text_full` or `metadata`. */
export function serializeMail(mail: Mail, format: string | null | undefined): object {
  const { message_id, thread_id, smtp_message_id, references, subject, head_from, folder_id, text, html } = mail;
  const metadata = {
    message_id,
    thread_id,
    smtp_message_id,
    references,
    subject: subject || undefined,
    head_from,
    to: omitEmpty(mail.to),
    cc: omitEmpty(mail.cc),
    bcc: omitEmpty(mail.bcc),
    folder_id,
    label_ids: omitEmpty(mail.label_ids),
    internal_date: String(mail.time),
    message_state: folder_id === "DRAFT" ? 3 : folder_id === "SENT" ? 2 : 1,
    body_preview: encodeBase64Url([...text].slice(0, 100).join("")),
  };
  if (format === "metadata") return metadata;
  return {
    ...metadata,
    body_plain_text: encodeBase64Url(text),
    body_html: html && format !== "plain_text_full" ? encodeBase64Url(html) : undefined,
    attachments: omitEmpty(mail.attachments)?.map(({ id, filename }) => ({ id, filename, attachment_type: 1 })),
  };
}
