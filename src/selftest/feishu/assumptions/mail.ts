import type { Assumption } from "../../suite.ts";
import { checkSamples, listReplyRecords, listValues } from "../fixtures.ts";

export const MAIL_ASSUMPTIONS: readonly Assumption[] = [{
  name: "mail_hit_has_message_id",
  statement: "A mail search takes RFC 3339 times, and each hit has `meta_data.message_biz_id`.",
  method: "Inspects the hits of a search for last week's mail.",
  run: (context) =>
    checkSamples(
      listReplyRecords(context, "mail.v1.userMailbox.search", "items"),
      (hit) => listValues(hit, "meta_data.message_biz_id").length > 0,
    ),
}, {
  name: "mail_metadata_has_folder",
  statement: "The metadata of a mail has its `folder_id`.",
  method: "Inspects the replies to `mail.list_messages`.",
  run: (context) =>
    checkSamples(
      listReplyRecords(context, "mail.v1.userMailboxMessage.batchGet", "messages"),
      ({ folder_id }) => folder_id !== undefined,
    ),
}, {
  name: "mail_key_replays",
  statement: "A repeated `dedupe_key` sends no second mail.",
  method: "Write mode does not write to a mailbox.",
}, {
  name: "raw_mail_is_complete",
  statement: "`raw` alone sends a mail, with its Bcc removed and its thread kept.",
  method: "Write mode does not write to a mailbox.",
}, {
  name: "raw_draft_is_complete",
  statement: "A draft's raw form includes its Bcc and attachments.",
  method: "Write mode does not write to a mailbox.",
}, {
  name: "mail_rule_keeps_actions",
  statement: "An update never silently drops a rule's label, forward or share action.",
  method: "It needs a rule that was made in the client.",
}];
