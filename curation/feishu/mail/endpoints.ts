import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const READ = "mail:user_mailbox.message:readonly";
const MODIFY = "mail:user_mailbox.message:modify";
const SEND = "mail:user_mailbox.message:send";
const BODY = "mail:user_mailbox.message.body:read";
const FIELD_SCOPES = ["mail:user_mailbox.message.subject:read", "mail:user_mailbox.message.address:read", BODY];

const MAIL_READ_ENDPOINT: EndpointFacts = {
  as: "both",
  scopes: [READ],
  extraScopes: { tenant: FIELD_SCOPES, user: FIELD_SCOPES },
};
const SETTINGS_READ_ENDPOINT: EndpointFacts = { as: "both", scopes: [READ, MODIFY] };
const MODIFY_ENDPOINT: EndpointFacts = { as: "both", scopes: [MODIFY] };
const DRAFT_WRITE_ENDPOINT: EndpointFacts = { as: "user", scopes: [MODIFY] };
const RULE_WRITE_ENDPOINT: EndpointFacts = { as: "both", scopes: ["mail:user_mailbox.rule:write"] };

const ADDRESS = "{ mail_address: string; name?: string }";

export const endpoints: Endpoints = {
  "mail.v1.userMailbox.search": {
    as: "user",
    scopes: [READ],
    reads: true,
    pageSize: 15,
    unconfirmed: "larksuite/cli, for the token kind, scope, page size, time format and folder names",
  },
  "mail.v1.userMailboxDraft.create": DRAFT_WRITE_ENDPOINT,
  "mail.v1.userMailboxDraft.delete": DRAFT_WRITE_ENDPOINT,
  "mail.v1.userMailboxDraft.get": {
    as: "user",
    scopes: [READ],
    extraScopes: { user: FIELD_SCOPES },
    // The SDK's type omits the `raw` field that the format "raw" returns.
    reply: `{ draft?: { id?: string; message?: {
      raw?: string; subject?: string; internal_date?: string;
      to?: ${ADDRESS}[]; cc?: ${ADDRESS}[]; bcc?: ${ADDRESS}[];
      body_html?: string; body_plain_text?: string;
      attachments?: { id?: string; filename: string; is_inline?: boolean }[];
    } } }`,
  },
  // The endpoint allows 100, but each draft requires a separate request.
  "mail.v1.userMailboxDraft.list": { as: "user", scopes: [READ], pageSize: 20 },
  "mail.v1.userMailboxDraft.send": { as: "user", scopes: [SEND], serial: "user_mailbox_id" },
  "mail.v1.userMailboxDraft.update": DRAFT_WRITE_ENDPOINT,
  "mail.v1.userMailboxFolder.create": { as: "both", scopes: ["mail:user_mailbox.folder:write"] },
  "mail.v1.userMailboxFolder.list": {
    as: "both",
    scopes: ["mail:user_mailbox.folder:read", "mail:user_mailbox.folder:write"],
  },
  "mail.v1.userMailboxLabel.create": MODIFY_ENDPOINT,
  "mail.v1.userMailboxLabel.list": SETTINGS_READ_ENDPOINT,
  "mail.v1.userMailboxMessage.batchGet": { ...MAIL_READ_ENDPOINT, reads: true },
  "mail.v1.userMailboxMessage.batchModify": MODIFY_ENDPOINT,
  "mail.v1.userMailboxMessage.batchTrash": MODIFY_ENDPOINT,
  "mail.v1.userMailboxMessage.get": MAIL_READ_ENDPOINT,
  "mail.v1.userMailboxMessage.list": { as: "both", scopes: [READ], pageSize: 20 },
  // `dedupe_key` has no documented window or behaviour, so a send whose outcome is unknown is never repeated.
  "mail.v1.userMailboxMessage.send": { as: "user", scopes: [SEND], serial: "user_mailbox_id" },
  "mail.v1.userMailboxMessageAttachment.downloadUrl": { as: "both", scopes: [BODY], isOptionalLookup: true },
  "mail.v1.userMailboxRule.create": RULE_WRITE_ENDPOINT,
  "mail.v1.userMailboxRule.delete": RULE_WRITE_ENDPOINT,
  "mail.v1.userMailboxRule.list": {
    as: "both",
    scopes: ["mail:user_mailbox.rule:read", "mail:user_mailbox.rule:write"],
  },
  "mail.v1.userMailboxRule.reorder": RULE_WRITE_ENDPOINT,
  "mail.v1.userMailboxRule.update": RULE_WRITE_ENDPOINT,
  "mail.v1.userMailboxSetting.getSignatures": {
    as: "user",
    scopes: ["mail:user_mailbox:readonly"],
    unconfirmed: "larksuite/cli, for the token kind and scope",
  },
  "mail.v1.userMailboxSetting.sendAs": { as: "both", scopes: ["mail:user_mailbox:readonly", "mail:user_mailbox"] },
  "mail.v1.userMailboxTemplate.create": MODIFY_ENDPOINT,
  "mail.v1.userMailboxTemplate.delete": MODIFY_ENDPOINT,
  "mail.v1.userMailboxTemplate.get": SETTINGS_READ_ENDPOINT,
  "mail.v1.userMailboxTemplate.list": SETTINGS_READ_ENDPOINT,
  "mail.v1.userMailboxTemplate.update": MODIFY_ENDPOINT,
  "mail.v1.userMailboxThread.get": MAIL_READ_ENDPOINT,
};
