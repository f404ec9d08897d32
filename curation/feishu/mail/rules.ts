import { at, boolean, choice, id, labels, list, object, text, type Tools } from "../../../src/declaration/mod.ts";
import { folder, mailbox } from "./params.ts";

const FIELDS = {
  from: 1,
  to: 2,
  cc: 3,
  to_or_cc: 4,
  subject: 6,
  body: 7,
  attachment_name: 8,
  attachment_type: 9,
  any_address: 10,
  all_mail: 12,
  external: 13,
  spam: 14,
  not_spam: 15,
  has_attachment: 16,
};
const OPERATORS = { contains: 1, lacks: 2, starts: 3, ends: 4, is: 5, is_not: 6, has_me: 7, empty: 10 };
const ACTIONS = { archive: 1, delete: 2, mark_read: 3, spam: 4, never_spam: 5, flag: 9, mute: 10 };
/** The API returns these actions, but `move` is the only one that it can set. */
const OTHER_ACTIONS = { label: 8, move: 11, forward: 12, share_to_chat: 13 };
const MATCH = { all: 1, any: 2 };

const toLabelsByCode = (codes: Record<string, number>): Record<string, string> =>
  Object.fromEntries(Object.entries(codes).map(([label, code]) => [code, label]));

const rule = id("Name or id.");
const name = id().max(255);
const conditions = list(
  object({ field: choice(FIELDS), operator: choice(OPERATORS).optional(), value: text().optional() }),
).max(32);
const SETTINGS = {
  match: choice(MATCH).optional(),
  actions: list(choice(ACTIONS)).max(31).optional(),
  folder: folder("Moves the mail there.").optional(),
  stop: boolean("Skip later rules.").optional(),
};
const LIST_ENDPOINT = "mail.v1.userMailboxRule.list";
const EXAMPLE_MAILBOX = "ann@example.com";

export const tools: Tools = {
  "mail.list_rules": {
    description: "List the rules that sort a mailbox's incoming e-mail, forwarding rules included.",
    keywords: ["收信规则", "邮件规则", "自动转发", "邮件过滤器", "inbox filters"],
    effect: "read",
    calls: [LIST_ENDPOINT],
    params: { mailbox: mailbox.to("user_mailbox_id") },
    list: "items",
    returns: [{ rule_id: "id" }, "name", {
      enabled: "is_enable",
      match: labels("condition.match_type", toLabelsByCode(MATCH)),
      conditions: at("condition.items", [{
        field: labels("type", toLabelsByCode(FIELDS)),
        operator: labels("operator", toLabelsByCode(OPERATORS)),
        value: "input",
      }]),
      actions: at("action.items", [{
        action: labels("type", toLabelsByCode({ ...ACTIONS, ...OTHER_ACTIONS })),
        target: "input",
      }]),
      stop: "ignore_the_rest_of_rules",
    }],
    example: { mailbox: EXAMPLE_MAILBOX },
  },
  "mail.create_rule": {
    description: "Create a rule for incoming e-mail. The operator defaults to contains.",
    keywords: ["新建收信规则", "邮件自动归类", "自动归档", "屏蔽发件人", "add inbox filter"],
    effect: "high-risk-write",
    undo: "The rule can be deleted, but mail that it handled stays as it is.",
    calls: ["mail.v1.userMailboxRule.create"],
    handler: true,
    params: { mailbox, name, conditions, ...SETTINGS },
    someOf: [["actions", "folder"]],
    returns: [{ rule_id: "rule.id" }],
    example: {
      mailbox: EXAMPLE_MAILBOX,
      name: "News",
      conditions: [{ field: "from", value: "news@" }],
      actions: ["archive"],
    },
  },
  "mail.update_rule": {
    description: "Change a rule for incoming e-mail, or turn it on or off.",
    keywords: ["修改收信规则", "停用邮件规则", "启用规则", "edit inbox filter"],
    effect: "high-risk-write",
    undo: "It can be changed back, but mail that it handled or forwarded stays so.",
    calls: ["mail.v1.userMailboxRule.update", LIST_ENDPOINT],
    handler: true,
    params: {
      mailbox,
      rule,
      enabled: boolean().optional(),
      name: name.optional(),
      conditions: conditions.optional(),
      ...SETTINGS,
    },
    someOf: [["enabled", "name", "conditions", ...Object.keys(SETTINGS)]],
    example: { mailbox: EXAMPLE_MAILBOX, rule: "123124123123", enabled: false },
  },
  "mail.reorder_rules": {
    description: "Put some rules for incoming e-mail first. The rest keep their order.",
    keywords: ["收信规则排序", "规则优先级", "调整规则顺序", "filter priority"],
    effect: "high-risk-write",
    undo: "The order can be changed back, but mail that was forwarded meanwhile stays so.",
    calls: ["mail.v1.userMailboxRule.reorder", LIST_ENDPOINT],
    handler: true,
    params: { mailbox, rules: list(id(), "Names or ids.").max(500) },
    example: { mailbox: EXAMPLE_MAILBOX, rules: ["123124123123"] },
  },
  "mail.delete_rule": {
    description: "Delete a rule for incoming e-mail.",
    keywords: ["删除收信规则", "取消自动转发", "去掉邮件规则", "remove inbox filter"],
    effect: "high-risk-write",
    undo: false,
    calls: ["mail.v1.userMailboxRule.delete", LIST_ENDPOINT],
    lookups: ["mail.v1.userMailboxFolder.list"],
    handler: true,
    params: { mailbox, rule },
    example: { mailbox: EXAMPLE_MAILBOX, rule: "123124123123" },
  },
};
