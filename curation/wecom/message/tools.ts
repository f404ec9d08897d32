import { boolean, choice, id, list, object, text, type Tools } from "../../../src/declaration/mod.ts";
import { createDepartmentParam, createMemberParam, createTagParam, MEMBER_DESCRIPTION } from "../shared/directory.ts";

export const tools: Tools = {
  "wecom_message.send_message": {
    description: "Send a WeCom message from the app to colleagues, as text, Markdown or a card with a link.",
    keywords: ["发消息", "发通知", "提醒", "告诉", "企微消息", "notify", "tell", "dm"],
    effect: "write",
    undo: "wecom_message.recall_message takes it back within 24 hours.",
    undoCalls: ["message.message.recall"],
    calls: ["message.message.send"],
    handler: true,
    params: {
      to: list(createMemberParam(), MEMBER_DESCRIPTION).max(1000).optional(),
      departments: list(createDepartmentParam(), "Everyone in them.").max(100).optional(),
      tags: list(createTagParam(), "Everyone who has them.").max(100).optional(),
      text: text("Up to 2,048 bytes; 512 characters on a card."),
      format: choice(["text", "markdown"]).default("text"),
      card: object({ title: text().max(128), url: id(), button: id().max(4).optional() }).optional(),
      confidential: boolean("Watermarks plain text, and bars sharing it.").optional(),
    },
    someOf: [["to", "departments", "tags"]],
    returns: "{ message_id?: string }",
    presets: ["everyday"],
    example: { to: ["zhangsan"], text: "周报今天 18:00 截止。" },
  },
  "wecom_message.recall_message": {
    description: "Take back a WeCom message that this app sent in the last 24 hours, from all of its recipients.",
    keywords: ["撤回消息", "发错了", "撤回通知", "unsend", "retract"],
    effect: "high-risk-write",
    undo: false,
    calls: ["message.message.recall"],
    params: { message_id: id("From wecom_message.send_message.").to("msgid") },
    example: { message_id: "msg1a2b" },
  },
};
