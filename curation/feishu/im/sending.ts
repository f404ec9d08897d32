import { boolean, choice, id, list, object, record, text, type Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS, fileReference } from "../shared/files.ts";
import { recipient } from "../shared/people.ts";
import { MENTION_LOOKUPS, message, thread } from "./params.ts";

const RECALL_UNDO = "It can be recalled, for as long as the company allows.";
const MENTION_FIELDS = "mentioned?: { id: string; name?: string }[]; not_mentioned?: string[]";
const SEND_RESULT = `{ message_id?: string; chat_id?: string; thread_id?: string; ${MENTION_FIELDS} }`;
const UPDATE_RESULT = `{ message_id: string; ${MENTION_FIELDS} }`;
const MESSAGE_LOOKUPS = ["im.v1.message.get", ...MENTION_LOOKUPS];

const MARKDOWN = text('Markdown. "@name " mentions a member.');
const MENTION_ALL = boolean("Pings everyone. Only if the user asks.").optional();
const FORWARD_TO = recipient().to({ receive_id: "id", receive_id_type: "type" });

const CARD_PARAMS = {
  title: text().max(200).optional(),
  color: choice(["blue", "green", "orange", "red", "grey"], "Of the title.").optional(),
  text: MARKDOWN.optional(),
  buttons: list(object({ label: text().max(100), url: id() })).max(10).optional(),
  template: id("A published card template's id.").optional(),
  variables: record("The template's.").optional(),
  card: record("Whole card JSON, for other layouts.").optional(),
};

export const tools: Tools = {
  "im.send_message": {
    description: "Send a message to a person or a group chat.",
    keywords: ["发消息", "通知", "告诉", "私信", "发到群里", "tell", "notify", "dm"],
    effect: "write",
    undo: RECALL_UNDO,
    undoCalls: ["im.v1.message.delete"],
    calls: ["im.v1.message.create"],
    lookups: MENTION_LOOKUPS,
    handler: true,
    params: { to: recipient(), text: MARKDOWN, mention_all: MENTION_ALL },
    returns: SEND_RESULT,
    presets: ["everyday", "chat"],
    example: { to: "oc_1a2b", text: "The build is **green**." },
  },
  "im.reply_message": {
    description: "Reply to a message, by an id from im.list_messages or im.search_messages.",
    keywords: ["回复消息", "引用回复", "回他一下", "话题里回复", "answer", "respond"],
    effect: "write",
    undo: RECALL_UNDO,
    calls: ["im.v1.message.reply"],
    lookups: MESSAGE_LOOKUPS,
    handler: true,
    params: {
      message: message(),
      text: MARKDOWN,
      in_thread: boolean("Starts a thread under it.").optional(),
      mention_all: MENTION_ALL,
    },
    returns: SEND_RESULT,
    presets: ["everyday", "chat"],
    example: { message: "om_1a2b", text: "Agreed." },
  },
  "im.send_card": {
    description: "Send a card: a coloured title, text and link buttons; or a template; or card JSON.",
    keywords: ["发卡片", "消息卡片", "带按钮的消息", "卡片模板", "interactive", "announcement"],
    effect: "write",
    undo: RECALL_UNDO,
    calls: ["im.v1.message.create"],
    lookups: MENTION_LOOKUPS,
    handler: true,
    params: { to: recipient(), ...CARD_PARAMS, mention_all: MENTION_ALL },
    oneOf: [["text", "template", "card"]],
    returns: SEND_RESULT,
    example: { to: "oc_1a2b", title: "Release 2.1", text: "It is **out**." },
  },
  "im.send_file": {
    description: "Post a file of up to 30 MB to a person or a group chat, as the bot.",
    keywords: ["发文件", "发附件", "把 PDF 发到群里", "传文件", "attach", "attachment"],
    effect: "write",
    undo: RECALL_UNDO,
    calls: ["im.v1.file.create", "im.v1.message.create"],
    lookups: [...FILE_LOOKUPS, "drive.v1.exportTask.create", "drive.v1.exportTask.get"],
    handler: true,
    params: {
      to: recipient(),
      file: fileReference(),
      export_as: choice(["pdf", "docx", "xlsx", "pptx"], "When file is a document, sheet, Base or slides.").optional(),
      name: id("By default its own.").max(250).optional(),
    },
    returns: "{ message_id?: string; chat_id?: string; name?: string; ticket?: string }",
    presets: ["everyday", "chat"],
    example: { to: "oc_1a2b", file: "export:boxcn1a2b" },
  },
  "im.send_image": {
    description: "Post a picture of up to 10 MB to a person or a group chat, as the bot.",
    keywords: ["发图片", "发截图", "发照片", "把图发到群里", "photo", "screenshot"],
    effect: "write",
    undo: RECALL_UNDO,
    calls: ["im.v1.image.create", "im.v1.message.create"],
    lookups: FILE_LOOKUPS,
    handler: true,
    params: { to: recipient(), file: fileReference() },
    returns: "{ message_id?: string; chat_id?: string }",
    example: { to: "oc_1a2b", file: "message:om_1a2b/img_v3_1a2b" },
  },
  "im.forward_message": {
    description: "Forward one message as it is, as the bot.",
    keywords: ["转发消息", "转给", "转到群里", "转一下", "pass on", "relay"],
    effect: "write",
    undo: RECALL_UNDO,
    calls: ["im.v1.message.forward"],
    params: { message: message(undefined, "source").to("message_id"), to: FORWARD_TO },
    returns: ["message_id", "chat_id"],
    example: { message: "om_1a2b", to: "oc_3c4d" },
  },
  "im.forward_merged": {
    description: "Forward several messages of one chat as a single chat record, as the bot.",
    keywords: ["合并转发", "转发聊天记录", "批量转发", "转发多条消息", "combine and forward"],
    effect: "write",
    undo: RECALL_UNDO,
    calls: ["im.v1.message.mergeForward"],
    params: { messages: list(message("An om_ id.", "source")).max(100).to("message_id_list"), to: FORWARD_TO },
    returns: ["message.message_id", "message.chat_id"],
    partialIf: ["invalid_message_id_list"],
    example: { messages: ["om_1a2b", "om_3c4d"], to: "oc_3c4d" },
  },
  "im.forward_thread": {
    description: "Forward a thread with all of its replies, as the bot.",
    keywords: ["转发话题", "转发帖子", "分享话题", "转发整个讨论", "share topic"],
    effect: "write",
    undo: RECALL_UNDO,
    calls: ["im.v1.thread.forward"],
    params: { thread: thread().to("thread_id"), to: FORWARD_TO },
    returns: ["message_id", "chat_id"],
    example: { thread: "omt_1a2b", to: "oc_3c4d" },
  },
  "im.update_message": {
    description: "Replace the text of a message that the bot sent.",
    keywords: ["编辑消息", "修改消息", "改一下刚发的", "消息写错了", "edit", "fix typo"],
    effect: "high-risk-write",
    undo: "It can be edited again, but the old text is not kept.",
    calls: ["im.v1.message.update"],
    lookups: MESSAGE_LOOKUPS,
    handler: true,
    params: { message: message(), text: MARKDOWN },
    returns: UPDATE_RESULT,
    example: { message: "om_1a2b", text: "The review is at **15:00**." },
  },
  "im.update_card": {
    description: "Replace a card that the caller sent in the last 14 days.",
    keywords: ["更新卡片", "修改卡片", "刷新卡片状态", "卡片进度", "edit card", "patch"],
    effect: "high-risk-write",
    undo: "It can be replaced again, but the old card is not kept.",
    calls: ["im.v1.message.patch"],
    lookups: MESSAGE_LOOKUPS,
    handler: true,
    params: { message: message(), ...CARD_PARAMS },
    oneOf: [["text", "template", "card"]],
    returns: UPDATE_RESULT,
    example: { message: "om_1a2b", title: "Release 2.1", color: "green", text: "Done." },
  },
  "im.recall_message": {
    description: "Recall a message, so that nobody in the chat can read it any more.",
    keywords: ["撤回", "删除消息", "发错了", "unsend", "revoke"],
    effect: "high-risk-write",
    undo: false,
    calls: ["im.v1.message.delete"],
    params: { message: message().to("message_id") },
    presets: ["chat"],
    example: { message: "om_1a2b" },
  },
};
