import { boolean, id, list, type Param, text, type Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS, fileReference } from "../shared/files.ts";
import { addresses, CONTENT_FIELDS, mailbox, subject } from "./params.ts";

const COMPOSE_LOOKUPS = [...FILE_LOOKUPS, "mail.v1.userMailboxSetting.sendAs"];
const SEND_RESULT = ["message_id", "thread_id"];

const body = text("Markdown.").max(100_000);
const attachments = list(fileReference()).max(20).optional();
const draft = id("From mail.list_drafts.");
const RECIPIENTS: Record<"to" | "cc" | "bcc", Param> = {
  to: addresses(500, "Addresses.").optional(),
  cc: addresses(500).optional(),
  bcc: addresses(500).optional(),
};

export const tools: Tools = {
  "mail.send_message": {
    description: "Send a new e-mail as the user. To answer one, use mail.reply_message.",
    keywords: ["发邮件", "写邮件", "发封邮件", "抄送", "email someone", "compose"],
    effect: "write",
    undo: false,
    calls: ["mail.v1.userMailboxMessage.send"],
    lookups: COMPOSE_LOOKUPS,
    handler: true,
    params: { mailbox, ...RECIPIENTS, to: addresses(500, "Addresses."), subject, text: body, attachments },
    returns: SEND_RESULT,
    presets: ["mail"],
    example: { mailbox: "ann@example.com", to: ["bo@example.com"], subject: "Quote", text: "It is **ready**." },
  },
  "mail.reply_message": {
    description: "Reply to an e-mail, in its conversation.",
    keywords: ["回复邮件", "回邮件", "回复全部", "回信", "answer email", "respond"],
    effect: "write",
    undo: false,
    calls: ["mail.v1.userMailboxMessage.send", "mail.v1.userMailboxMessage.get"],
    lookups: COMPOSE_LOOKUPS,
    handler: true,
    params: { mailbox, message: id(), text: body, all: boolean("Reply to all.").optional(), attachments },
    returns: SEND_RESULT,
    presets: ["mail"],
    example: { mailbox: "ann@example.com", message: "bXNnMQ==", text: "Agreed." },
  },
  "mail.list_drafts": {
    description: "List the user's unsent e-mail drafts.",
    keywords: ["草稿箱", "邮件草稿", "没发的邮件", "unsent"],
    effect: "read",
    calls: ["mail.v1.userMailboxDraft.list", "mail.v1.userMailboxDraft.get"],
    handler: true,
    params: { mailbox },
    list: true,
    returns: "{ draft_id: string; subject?: string; to?: string[]; time?: Millis }",
    example: {},
  },
  "mail.read_draft": {
    description: "Read an e-mail draft as text.",
    keywords: ["查看草稿", "草稿内容", "草稿写了什么", "preview unsent"],
    effect: "read",
    calls: ["mail.v1.userMailboxDraft.get"],
    handler: true,
    params: { mailbox, draft },
    returns: `{ ${CONTENT_FIELDS} }`,
    long: "text",
    example: { draft: "d1" },
  },
  "mail.create_draft": {
    description: "Save a new e-mail or a reply as a draft, without sending it.",
    keywords: ["写邮件草稿", "起草邮件", "存草稿", "草拟回复", "prepare email"],
    effect: "write",
    undo: "The draft can be deleted.",
    calls: ["mail.v1.userMailboxDraft.create"],
    undoCalls: ["mail.v1.userMailboxDraft.delete"],
    lookups: [...COMPOSE_LOOKUPS, "mail.v1.userMailboxMessage.get", "mail.v1.userMailboxDraft.get"],
    handler: true,
    params: {
      mailbox,
      ...RECIPIENTS,
      subject: subject.optional(),
      text: body,
      attachments,
      in_reply_to: id("A message's id. Fills in to and subject.").optional(),
    },
    returns: [{ draft_id: "draft.id" }],
    presets: ["mail"],
    example: { mailbox: "ann@example.com", to: ["bo@example.com"], subject: "Quote", text: "It is ready." },
  },
  "mail.update_draft": {
    description: "Change an e-mail draft. Each given field replaces the old one; attachments are added.",
    keywords: ["修改草稿", "改邮件草稿", "草稿加附件", "edit unsent"],
    effect: "write",
    undo: "The previous version can be restored.",
    undoCalls: [],
    calls: ["mail.v1.userMailboxDraft.update", "mail.v1.userMailboxDraft.get"],
    lookups: FILE_LOOKUPS,
    handler: true,
    params: { mailbox, draft, ...RECIPIENTS, subject: subject.optional(), text: body.optional(), attachments },
    someOf: [["to", "cc", "bcc", "subject", "text", "attachments"]],
    returns: [{ draft_id: "draft.id" }],
    example: { draft: "d1", subject: "Final quote" },
  },
  "mail.send_draft": {
    description: "Send an e-mail draft as it stands.",
    keywords: ["发送草稿", "把草稿发出去", "确认发送邮件", "send saved email"],
    effect: "write",
    undo: false,
    calls: ["mail.v1.userMailboxDraft.send", "mail.v1.userMailboxDraft.get"],
    handler: true,
    params: { mailbox, draft },
    returns: SEND_RESULT,
    presets: ["mail"],
    example: { draft: "d1" },
  },
  "mail.delete_draft": {
    description: "Delete an e-mail draft for good.",
    keywords: ["删除草稿", "丢弃草稿", "草稿不要了", "discard"],
    effect: "high-risk-write",
    undo: false,
    calls: ["mail.v1.userMailboxDraft.delete"],
    lookups: ["mail.v1.userMailboxDraft.get"],
    handler: true,
    params: { mailbox, draft },
    example: { draft: "d1" },
  },
};
