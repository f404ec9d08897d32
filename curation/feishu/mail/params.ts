import { coded, list, type Param } from "../../../src/declaration/mod.ts";
import { PERSON_LOOKUPS } from "../shared/people.ts";

const FOLDER_OR_LABEL_TYPE = "{ id: string; path: string }";

/**
 * Must be each tool's first parameter, because folders, labels, rules and templates are resolved within the mailbox.
 */
export const mailbox: Param = coded(
  { name: "mailbox", yields: "string", lookups: PERSON_LOOKUPS, implied: true },
  "Address, if not the user's own.",
);

export const folder = (description = "Name or id."): Param =>
  coded({ name: "mailFolder", yields: FOLDER_OR_LABEL_TYPE, lookups: ["mail.v1.userMailboxFolder.list"] }, description);

export const label = (description?: string): Param =>
  coded({ name: "mailLabel", yields: FOLDER_OR_LABEL_TYPE, lookups: ["mail.v1.userMailboxLabel.list"] }, description);

/** A list of at most `max` addresses, each as `address`, `Name <address>` or a colleague's name. */
export const addresses = (max: number, description?: string): Param =>
  list(
    coded({ name: "mailAddress", yields: "{ mail_address: string; name?: string }", lookups: PERSON_LOOKUPS }),
    description,
  ).max(max);

/** One line of text for a header. */
export const subject: Param = coded({ name: "mailSubject", yields: "string" }).max(1000);

/** The result fields common to a message and a draft. */
export const CONTENT_FIELDS = "subject?: string; to?: string[]; cc?: string[]; bcc?: string[]; time?: Millis; " +
  "attachments?: { attachment_id?: string; name: string; file?: string }[]; text: string";
