import { id, list, type ToolDeclaration, type Tools } from "../../../src/declaration/mod.ts";
import { person } from "../shared/people.ts";
import { emoji, message } from "./params.ts";

/** Each buzz channel has its own scope and cost, so each is a separate tool that an operator can enable. */
const createBuzzTool = (endpoint: string, description: string, keywords: readonly string[]): ToolDeclaration => ({
  description,
  keywords,
  effect: "write",
  destructive: false,
  undo: false,
  calls: [endpoint],
  handler: true,
  params: {
    message: message(),
    users: list(person(), "Members of its chat: names, e-mails or ids.").max(200),
  },
  partialIf: ["invalid_user_id_list"],
  example: { message: "om_1a2b", users: ["ou_1a2b"] },
});

export const tools: Tools = {
  "im.add_reaction": {
    description: "React to a message with an emoji.",
    keywords: ["点赞", "回个表情", "表情回复", "贴表情", "like", "thumbs up"],
    effect: "write",
    undo: "The reaction can be removed.",
    calls: ["im.v1.messageReaction.create"],
    undoCalls: ["im.v1.messageReaction.delete"],
    lookups: ["im.v1.messageReaction.list"],
    handler: true,
    params: { message: message(), emoji: emoji() },
    returns: ["reaction_id"],
    presets: ["chat"],
    example: { message: "om_1a2b", emoji: "SMILE" },
  },
  "im.remove_reaction": {
    description: "Take back the caller's own reaction, by an id from im.add_reaction or im.list_reactions.",
    keywords: ["取消点赞", "删除表情回复", "撤回表情", "取消表情", "unlike"],
    effect: "write",
    lowerRisk: "Feishu removes only the caller's own reaction, which can be added again.",
    undo: "The reaction can be added again.",
    calls: ["im.v1.messageReaction.delete"],
    undoCalls: ["im.v1.messageReaction.create"],
    lookups: ["im.v1.messageReaction.list", "authen.v1.userInfo.get"],
    handler: true,
    params: { message: message(), reaction_id: id() },
    example: { message: "om_1a2b", reaction_id: "Zr1a2b" },
  },
  "im.pin_message": {
    description: "Add a message to its chat's pins.",
    keywords: ["Pin 一下", "钉住消息", "标记重要消息", "加入 Pin 列表", "bookmark"],
    effect: "write",
    undo: "It can be unpinned.",
    calls: ["im.v1.pin.create"],
    undoCalls: ["im.v1.pin.delete"],
    lookups: ["im.v1.pin.list"],
    handler: true,
    params: { message: message() },
    example: { message: "om_1a2b" },
  },
  "im.unpin_message": {
    description: "Take a message off its chat's pins, by an id from im.list_pins.",
    keywords: ["取消 Pin", "移除 Pin", "取消钉住", "取消标记消息", "remove pin"],
    effect: "write",
    lowerRisk: "The message stays, and can be pinned again.",
    undo: "It can be pinned again.",
    calls: ["im.v1.pin.delete"],
    undoCalls: ["im.v1.pin.create"],
    lookups: ["im.v1.pin.list"],
    handler: true,
    params: { message: message() },
    example: { message: "om_1a2b" },
  },
  "im.buzz_in_app": createBuzzTool(
    "im.v1.message.urgentApp",
    "Mark a message that the bot sent as urgent for some people, with an alert in Feishu.",
    ["加急", "应用内加急", "催一下", "紧急提醒", "nudge"],
  ),
  "im.buzz_by_sms": createBuzzTool(
    "im.v1.message.urgentSms",
    "Alert people by SMS to an urgent message that the bot sent.",
    ["短信加急", "短信提醒", "发短信催", "短信通知", "text alert"],
  ),
  "im.buzz_by_phone": createBuzzTool(
    "im.v1.message.urgentPhone",
    "Alert people by an automated phone call to an urgent message that the bot sent.",
    ["电话加急", "电话提醒", "打电话催", "电话告警", "ring", "page on-call"],
  ),
};
