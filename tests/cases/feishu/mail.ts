import { Buffer } from "node:buffer";

const MAILBOX_PATH = "/mail/v1/user_mailboxes/me";
const as = "user";
const MS = "1772413200000";
const TIME = "2026-03-02T09:00:00+08:00";
const ANN = { mail_address: "ann@example.com", name: "Ann" };
const BO = { mail_address: "bo@example.com" };
const MEI = { mail_address: "mei@example.com" };

const encodeBase64Url = (text) => Buffer.from(text).toString("base64").replaceAll("+", "-").replaceAll("/", "_");
const createTextPart = (type, content) =>
  `Content-Type: text/${type}; charset=UTF-8\nContent-Transfer-Encoding: base64\n\n${btoa(content)}\n`;
/** Returns the `raw` value of a mail with `headers` and the body "Hi". */
const createRawMail = (...headers) =>
  encodeBase64Url([
    ...headers,
    "MIME-Version: 1.0",
    "Content-Type: multipart/alternative; boundary=alternative_part",
    "",
    "--alternative_part",
    createTextPart("plain", "Hi"),
    "--alternative_part",
    createTextPart("html", "<p>Hi</p>\n"),
    "--alternative_part--\n",
  ].join("\n"));

const FROM = 'From: "Mei" <mei@example.com>';
const SENDER = [`GET ${MAILBOX_PATH}/settings/send_as`, {
  sendable_addresses: [
    { email_address: "team@example.com", email_type: "MAIL_GROUP" },
    { email_address: "mei@example.com", email_type: "USER_PRIMARY", name: "Mei" },
  ],
}];
const SENT_MESSAGE = { message_id: "m9", thread_id: "t1" };
const ORIGINAL = [`GET ${MAILBOX_PATH}/messages/m1?format=metadata`, {
  message: { subject: "Quote", head_from: ANN, to: [MEI, BO], cc: [ANN], smtp_message_id: "2@x", references: "<1@x>" },
}];
const THREADING = ["In-Reply-To: <2@x>", "References: <1@x> <2@x>", "X-LMS-Reply-To-Message-Id: m1"];
const FOLDERS = [`GET ${MAILBOX_PATH}/folders`, {
  items: [
    { id: "71", name: "Work", parent_folder_id: "0", unread_message_count: 2 },
    { id: "72", name: "Bills", parent_folder_id: "71" },
  ],
}];
const LABELS = [`GET ${MAILBOX_PATH}/labels`, { items: [{ id: "81", name: "Urgent", messages_unread: 1 }] }];
const NEWS_RULE = {
  name: "News",
  condition: { match_type: 1, items: [{ type: 1, operator: 1, input: "news@" }] },
  action: { items: [{ type: 3 }, { type: 11, input: "72" }] },
  ignore_the_rest_of_rules: false,
  is_enable: true,
};
const RULES = [`GET ${MAILBOX_PATH}/rules`, {
  items: [{ ...NEWS_RULE, id: "1" }, { ...NEWS_RULE, id: "2", name: "Ads" }],
}];
const TEMPLATES = [`GET ${MAILBOX_PATH}/templates`, {
  items: [{ template_id: "91", name: "Thanks", create_time: MS }],
}];
const THANKS_TEMPLATE = {
  name: "Thanks",
  subject: "Order",
  template_content: "<p>Thank&nbsp;you &amp; bye</p>",
  is_plain_text_mode: false,
  tos: [ANN],
  attachments: [{ id: "box1", filename: "a.pdf" }],
};
const TEMPLATE = [`GET ${MAILBOX_PATH}/templates/91`, {
  template: { ...THANKS_TEMPLATE, template_id: "91", create_time: MS },
}];
const DRAFT = {
  draft: { id: "d1", message: { subject: "Quote", to: [BO], internal_date: MS, body_plain_text: "SGk=" } },
};
const GET_DRAFT = [`GET ${MAILBOX_PATH}/drafts/d1?format=full`, DRAFT];
const GET_RAW_DRAFT = [`GET ${MAILBOX_PATH}/drafts/d1?format=raw`, {
  draft: {
    message: { raw: encodeBase64Url(`${FROM}\nsubject: Old\nIn-Reply-To: <2@x>\nContent-Type: text/plain\n\nBye`) },
  },
}];
/** Returns the planning read and the precondition read of the states of `message_ids`. */
const createStateReads = (...message_ids) =>
  Array(2).fill([`POST ${MAILBOX_PATH}/messages/batch_get`, { format: "metadata", message_ids }, {
    messages: message_ids.map((message_id) => ({ message_id, folder_id: "INBOX", label_ids: ["UNREAD"] })),
  }]);
const INVALID_MAILBOX = [{ mailbox: "Ann" }, /not an e-mail address/];

export const cases = [{
  tool: "mail.list_messages",
  args: { mailbox: "ann@example.com", unread: true },
  expectedRequests: [
    ["GET /mail/v1/user_mailboxes/ann@example.com/messages?folder_id=INBOX&only_unread=true&page_size=20", {
      items: ["m1", "m2"],
    }],
    ["POST /mail/v1/user_mailboxes/ann@example.com/messages/batch_get", {
      format: "metadata",
      message_ids: ["m1", "m2"],
    }, {
      messages: [{
        message_id: "m2",
        subject: "报价",
        head_from: BO,
        internal_date: MS,
        body_preview: encodeBase64Url("你好\n世界"),
        label_ids: ["UNREAD"],
        security_level: { is_risk: true, risk_banner_reason: "PHISHING" },
      }],
    }],
  ],
  expectedResult: {
    items: [{ message_id: "m1" }, {
      message_id: "m2",
      subject: "报价",
      from: "bo@example.com",
      time: TIME,
      preview: "你好 世界",
      unread: true,
      warning: "Feishu marks this mail as risky (phishing).",
    }],
    has_more: false,
  },
  invalidInput: [{ folder: "sent", label: "flagged" }, /not both/],
}, {
  tool: "mail.search_messages",
  as,
  args: { query: "quote", from: "ann@example.com", folder: "Bills", since: "2026-03-02" },
  expectedRequests: [FOLDERS, [`POST ${MAILBOX_PATH}/search?page_size=15`, {
    query: "quote",
    filter: {
      from: ["ann@example.com"],
      folder: ["Work/Bills"],
      create_time: { start_time: "2026-03-02T00:00:00+08:00" },
    },
  }, {
    items: [{
      id: "x",
      meta_data: { message_biz_id: "m1", title: "Quote", from: ANN, create_time: "2026-03-02T01:00:00Z" },
    }],
  }]],
  expectedResult: {
    items: [{ message_id: "m1", subject: "Quote", from: "Ann <ann@example.com>", time: TIME }],
    has_more: false,
  },
  invalidInput: [{ folder: "Bils" }, /no folder "Bils"/],
}, {
  tool: "mail.read_message",
  as,
  args: { message: "m1" },
  expectedRequests: [[`GET ${MAILBOX_PATH}/messages/m1?format=full`, {
    message: {
      thread_id: "t1",
      subject: "Quote",
      head_from: { mail_address: "x@example.net", name: "boss@example.com" },
      to: [BO],
      internal_date: MS,
      body_html: encodeBase64Url(
        '<style>p{color:red}</style><p>见 <a href="https://example.com/q">报价</a></p><p>A &lt; B</p>',
      ),
      attachments: [{ id: "a1", filename: "q.pdf", body: "JVBERg==" }],
    },
  }]],
  expectedResult: {
    thread_id: "t1",
    subject: "Quote",
    from: '"boss@example.com" <x@example.net>',
    to: ["bo@example.com"],
    time: TIME,
    attachments: [{ attachment_id: "a1", name: "q.pdf", file: "mail:me/m1/a1" }],
    text: "见 (https://example.com/q) 报价\n\nA < B",
  },
  invalidInput: [{ message: ".." }, /not a valid message_id/],
}, {
  tool: "mail.read_thread",
  as,
  args: { thread: "t1" },
  expectedRequests: [[`GET ${MAILBOX_PATH}/threads/t1?format=full`, {
    thread: {
      messages: [
        { message_id: "m2", internal_date: "1772413260000", body_plain_text: encodeBase64Url("x".repeat(3001)) },
        { message_id: "m1", internal_date: MS, body_plain_text: "SGk" },
      ],
    },
  }]],
  expectedResult: {
    items: [
      { message_id: "m1", time: TIME, text: "Hi" },
      { message_id: "m2", time: "2026-03-02T09:01:00+08:00", text: `${"x".repeat(3000)}…`, truncated: true },
    ],
    has_more: false,
  },
  invalidInput: INVALID_MAILBOX,
}, {
  tool: "mail.get_attachment_urls",
  as,
  args: { message: "m1", attachments: ["a1"] },
  expectedRequests: [[`GET ${MAILBOX_PATH}/messages/m1/attachments/download_url?attachment_ids=a1`, {
    download_urls: [{ attachment_id: "a1", download_url: "https://example.com/a1" }],
  }]],
  expectedResult: { links: [{ attachment_id: "a1", url: "https://example.com/a1" }] },
  invalidInput: [{ attachments: [] }, /attachments is required/],
}, {
  tool: "mail.update_messages",
  as,
  args: { messages: ["m1", "m1"], read: true, flagged: true, folder: "归档", add_labels: ["urgent"] },
  expectedRequests: [LABELS, ...createStateReads("m1"), [`POST ${MAILBOX_PATH}/messages/batch_modify`, {
    message_ids: ["m1"],
    add_label_ids: ["81", "FLAGGED"],
    remove_label_ids: ["UNREAD"],
    add_folder: "ARCHIVED",
  }, {}]],
  expectedResult: { updated: 1 },
  invalidInput: [{ folder: "trash" }, /cannot be moved to trash/],
}, {
  tool: "mail.trash_messages",
  as,
  args: { messages: ["m1", "m2"] },
  expectedRequests: [...createStateReads("m1", "m2"), [`POST ${MAILBOX_PATH}/messages/batch_trash`, {
    message_ids: ["m1", "m2"],
  }, {}]],
  expectedResult: { trashed: 2 },
  invalidInput: [{ messages: [] }, /messages is required/],
}, {
  tool: "mail.list_folders",
  as,
  args: {},
  expectedRequests: [FOLDERS],
  expectedResult: {
    items: [{ folder_id: "71", name: "Work", parent_id: "0", unread: 2 }, {
      folder_id: "72",
      name: "Bills",
      parent_id: "71",
    }],
    has_more: false,
  },
  invalidInput: INVALID_MAILBOX,
}, {
  tool: "mail.create_folder",
  as,
  args: { name: "Bills" },
  expectedRequests: [[`POST ${MAILBOX_PATH}/folders`, { name: "Bills", parent_folder_id: "0" }, {
    folder: { id: "73" },
  }]],
  expectedResult: { folder_id: "73" },
  invalidInput: [{ name: " " }, /name is required/],
}, {
  tool: "mail.list_labels",
  as,
  args: {},
  expectedRequests: [LABELS],
  expectedResult: { items: [{ label_id: "81", name: "Urgent", unread: 1 }], has_more: false },
  invalidInput: INVALID_MAILBOX,
}, {
  tool: "mail.create_label",
  as,
  args: { name: "Later" },
  expectedRequests: [[`POST ${MAILBOX_PATH}/labels`, { label: { name: "Later" } }, { label: { id: "82" } }]],
  expectedResult: { label_id: "82" },
  invalidInput: [{ name: "x".repeat(256) }, /at most 255/],
}, {
  tool: "mail.send_message",
  as,
  args: { to: ["Ann <ann@example.com>"], bcc: ["bo@example.com"], subject: "报价", text: "Hi" },
  expectedRequests: [SENDER, [`POST ${MAILBOX_PATH}/messages/send`, {
    raw: createRawMail(FROM, 'To: "Ann" <ann@example.com>', "Bcc: bo@example.com", "Subject: =?UTF-8?B?5oql5Lu3?="),
  }, SENT_MESSAGE]],
  expectedResult: SENT_MESSAGE,
  invalidInput: [{ subject: "Hi\r\nBcc: x@example.net" }, /subject must be one line/],
}, {
  tool: "mail.reply_message",
  as,
  args: { message: "m1", text: "Hi", all: true },
  expectedRequests: [SENDER, ORIGINAL, [`POST ${MAILBOX_PATH}/messages/send`, {
    raw: createRawMail(FROM, 'To: "Ann" <ann@example.com>', "Cc: bo@example.com", "Subject: Re: Quote", ...THREADING),
  }, SENT_MESSAGE]],
  expectedResult: SENT_MESSAGE,
  invalidInput: [{ text: "" }, /text is required/],
}, {
  tool: "mail.list_drafts",
  as,
  args: {},
  expectedRequests: [[`GET ${MAILBOX_PATH}/drafts?page_size=20`, { items: [{ id: "d1" }] }], [
    `GET ${MAILBOX_PATH}/drafts/d1?format=metadata`,
    DRAFT,
  ]],
  expectedResult: {
    items: [{ draft_id: "d1", subject: "Quote", to: ["bo@example.com"], time: TIME }],
    has_more: false,
  },
  invalidInput: INVALID_MAILBOX,
}, {
  tool: "mail.read_draft",
  as,
  args: { draft: "d1" },
  expectedRequests: [GET_DRAFT],
  expectedResult: { subject: "Quote", to: ["bo@example.com"], time: TIME, text: "Hi" },
  invalidInput: [{ draft: "" }, /draft is required/],
}, {
  tool: "mail.create_draft",
  as,
  args: { in_reply_to: "m1", text: "Hi" },
  expectedRequests: [SENDER, ORIGINAL, [`POST ${MAILBOX_PATH}/drafts`, {
    raw: createRawMail(FROM, 'To: "Ann" <ann@example.com>', "Subject: Re: Quote", ...THREADING),
  }, { draft: { id: "d1" } }], GET_RAW_DRAFT],
  expectedResult: { draft_id: "d1" },
  invalidInput: [{ to: ["a@example.com\nBcc: x@example.net"] }, /not a single e-mail address/],
}, {
  tool: "mail.update_draft",
  as,
  args: { draft: "d1", subject: "New", text: "Hi" },
  expectedRequests: [
    GET_RAW_DRAFT,
    GET_RAW_DRAFT,
    [`PUT ${MAILBOX_PATH}/drafts/d1`, { raw: createRawMail(FROM, "In-Reply-To: <2@x>", "Subject: New") }, {
      draft: { id: "d1" },
    }],
    GET_RAW_DRAFT,
  ],
  expectedResult: { draft_id: "d1" },
  invalidInput: [{ subject: null, text: null }, /at least one of/],
}, {
  tool: "mail.send_draft",
  as,
  args: { draft: "d1" },
  expectedRequests: [GET_DRAFT, GET_DRAFT, [
    `POST ${MAILBOX_PATH}/drafts/d1/send`,
    SENT_MESSAGE,
  ]],
  expectedResult: SENT_MESSAGE,
  invalidInput: INVALID_MAILBOX,
}, {
  tool: "mail.delete_draft",
  as,
  args: { draft: "d1" },
  expectedRequests: [GET_DRAFT, GET_DRAFT, [`DELETE ${MAILBOX_PATH}/drafts/d1`, {}]],
  expectedResult: { done: true },
  invalidInput: [{ draft: "" }, /draft is required/],
}, {
  tool: "mail.list_rules",
  as,
  args: {},
  expectedRequests: [[`GET ${MAILBOX_PATH}/rules`, {
    items: [{ ...NEWS_RULE, id: "1", action: { items: [{ type: 12, input: "x@example.net" }] } }],
  }]],
  expectedResult: {
    items: [{
      rule_id: "1",
      name: "News",
      enabled: true,
      match: "all",
      conditions: [{ field: "from", operator: "contains", value: "news@" }],
      actions: [{ action: "forward", target: "x@example.net" }],
      stop: false,
    }],
    has_more: false,
  },
  invalidInput: INVALID_MAILBOX,
}, {
  tool: "mail.create_rule",
  as,
  args: { name: "News", conditions: [{ field: "from", value: "news@" }], actions: ["mark_read"], folder: "Work/Bills" },
  expectedRequests: [FOLDERS, [`POST ${MAILBOX_PATH}/rules`, NEWS_RULE, { rule: { id: "1" } }]],
  expectedResult: { rule_id: "1" },
  invalidInput: [{ conditions: [{ field: "subject" }] }, /conditions\[0\] requires a value/],
}, {
  tool: "mail.update_rule",
  as,
  args: { rule: "News", enabled: false },
  expectedRequests: [RULES, RULES, [`PUT ${MAILBOX_PATH}/rules/1`, { ...NEWS_RULE, is_enable: false }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ conditions: [{ field: "external", operator: "is" }] }, /takes no operator/],
}, {
  tool: "mail.reorder_rules",
  as,
  args: { rules: ["Ads"] },
  expectedRequests: [RULES, RULES, [`POST ${MAILBOX_PATH}/rules/reorder`, { rule_ids: ["2", "1"] }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ rules: ["Adz"] }, /no rule "Adz"/],
}, {
  tool: "mail.delete_rule",
  as,
  args: { rule: "Ads" },
  expectedRequests: [RULES, FOLDERS, RULES, [`DELETE ${MAILBOX_PATH}/rules/2`, {}]],
  expectedResult: { done: true },
  invalidInput: [{ rule: "3" }, /no rule "3"/],
}, {
  tool: "mail.list_templates",
  as,
  args: {},
  expectedRequests: [TEMPLATES],
  expectedResult: { items: [{ template_id: "91", name: "Thanks" }], has_more: false },
  invalidInput: INVALID_MAILBOX,
}, {
  tool: "mail.read_template",
  as,
  args: { template: "Thanks" },
  expectedRequests: [TEMPLATES, TEMPLATE],
  expectedResult: {
    name: "Thanks",
    subject: "Order",
    to: ["Ann <ann@example.com>"],
    attachments: ["a.pdf"],
    text: "Thank\u00a0you & bye",
  },
  invalidInput: [{ template: "Sorry" }, /no template "Sorry"/],
}, {
  tool: "mail.create_template",
  as,
  args: { name: "Thanks", text: "**Thanks**", cc: ["bo@example.com"] },
  expectedRequests: [[`POST ${MAILBOX_PATH}/templates`, {
    template: { name: "Thanks", template_content: "<p><strong>Thanks</strong></p>\n", ccs: [BO] },
  }, { template: { template_id: "91" } }]],
  expectedResult: { template_id: "91" },
  invalidInput: [{ cc: ["Bo, Cy"] }, /not a single e-mail address/],
}, {
  tool: "mail.update_template",
  as,
  args: { template: "Thanks", subject: "Your order" },
  expectedRequests: [TEMPLATES, TEMPLATE, TEMPLATE, [
    `PUT ${MAILBOX_PATH}/templates/91`,
    { template: { ...THANKS_TEMPLATE, subject: "Your order" } },
    {},
  ]],
  expectedResult: { done: true },
  invalidInput: [{ subject: null }, /at least one of/],
}, {
  tool: "mail.delete_template",
  as,
  args: { template: "Thanks" },
  expectedRequests: [TEMPLATES, TEMPLATE, TEMPLATE, [`DELETE ${MAILBOX_PATH}/templates/91`, {}]],
  expectedResult: { done: true },
  invalidInput: [{ template: "Thank" }, /no template "Thank"/],
}, {
  tool: "mail.list_signatures",
  as,
  args: {},
  expectedRequests: [[`GET ${MAILBOX_PATH}/settings/signatures`, {
    signatures: [{ id: "s1", name: "Work", content: "Mei<br>Sales" }],
    usages: [{ send_mail_signature_id: "s1", reply_signature_id: "0" }],
  }]],
  expectedResult: { items: [{ name: "Work", text: "Mei\nSales", default_for: ["new mail"] }], has_more: false },
  invalidInput: INVALID_MAILBOX,
}];
