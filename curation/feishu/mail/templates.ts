import { coded, id, text, type Tools } from "../../../src/declaration/mod.ts";
import { addresses, mailbox, subject } from "./params.ts";

const template = coded(
  { name: "mailTemplate", yields: "string", lookups: ["mail.v1.userMailboxTemplate.list"] },
  "Name or id.",
);
const name = id().max(100);
const body = text("Markdown.").max(100_000);
const ENVELOPE = {
  subject: subject.optional(),
  to: addresses(100, "Addresses or colleagues' names.").optional(),
  cc: addresses(100).optional(),
  bcc: addresses(100).optional(),
};
const EXAMPLE_MAILBOX = "ann@example.com";

export const tools: Tools = {
  "mail.list_templates": {
    description: "List a mailbox's e-mail templates.",
    keywords: ["邮件模板", "模板列表", "常用邮件", "canned emails"],
    effect: "read",
    calls: ["mail.v1.userMailboxTemplate.list"],
    params: { mailbox: mailbox.to("user_mailbox_id") },
    list: "items",
    returns: ["template_id", "name"],
    example: { mailbox: EXAMPLE_MAILBOX },
  },
  "mail.read_template": {
    description: "Read an e-mail template as text, to fill in and send.",
    keywords: ["邮件模板内容", "查看模板", "用模板写邮件", "canned email"],
    effect: "read",
    calls: ["mail.v1.userMailboxTemplate.get"],
    handler: true,
    params: { mailbox, template },
    returns: "{ name?: string; subject?: string; to?: string[]; cc?: string[]; bcc?: string[]; " +
      "attachments?: string[]; text: string }",
    long: "text",
    example: { mailbox: EXAMPLE_MAILBOX, template: "7300000000000000001" },
  },
  "mail.create_template": {
    description: "Save an e-mail template.",
    keywords: ["新建邮件模板", "存为模板", "保存模板", "new canned email"],
    effect: "write",
    undo: "The template can be deleted.",
    calls: ["mail.v1.userMailboxTemplate.create"],
    handler: true,
    params: { mailbox, name, text: body, ...ENVELOPE },
    returns: ["template.template_id"],
    example: { mailbox: EXAMPLE_MAILBOX, name: "Thanks", text: "Thank you for your order." },
  },
  "mail.update_template": {
    description: "Change an e-mail template. What is not given stays.",
    keywords: ["修改邮件模板", "更新模板", "模板改名", "edit canned email"],
    effect: "write",
    undo: "It can be changed again; replaced text is not kept.",
    calls: ["mail.v1.userMailboxTemplate.update", "mail.v1.userMailboxTemplate.get"],
    handler: true,
    params: { mailbox, template, name: name.optional(), text: body.optional(), ...ENVELOPE },
    someOf: [["name", "text", ...Object.keys(ENVELOPE)]],
    example: { mailbox: EXAMPLE_MAILBOX, template: "7300000000000000001", subject: "Your order" },
  },
  "mail.delete_template": {
    description: "Delete an e-mail template.",
    keywords: ["删除邮件模板", "模板不要了", "清理模板", "remove canned email"],
    effect: "high-risk-write",
    undo: false,
    calls: ["mail.v1.userMailboxTemplate.delete"],
    lookups: ["mail.v1.userMailboxTemplate.get"],
    handler: true,
    params: { mailbox, template },
    example: { mailbox: EXAMPLE_MAILBOX, template: "7300000000000000001" },
  },
  "mail.list_signatures": {
    description: "List the user's e-mail signatures, as text.",
    keywords: ["邮件签名", "签名档", "落款", "email footer"],
    effect: "read",
    calls: ["mail.v1.userMailboxSetting.getSignatures"],
    handler: true,
    params: { mailbox },
    list: true,
    returns: "{ name?: string; text?: string; default_for?: string[] }",
    example: {},
  },
};
