import { id, list, time, type Tools } from "../../../src/declaration/mod.ts";
import { chat, NAME_LOOKUPS, person } from "../shared/people.ts";
import { message, thread } from "./params.ts";

const BASE_FIELDS =
  "message_id?: string; time?: Millis; sender?: Sender; text?: string; reply_to?: string; edited?: boolean";
const MESSAGE_FIELDS =
  `${BASE_FIELDS}; thread_id?: string; forwarded?: { time?: Millis; sender?: Sender; text?: string }[]`;
const MESSAGE_WITH_REPLIES =
  `{ ${MESSAGE_FIELDS}; replies?: { ${MESSAGE_FIELDS} }[]; more_replies?: boolean; began_earlier?: boolean }`;
const MESSAGE_WITH_CHAT = `{ ${MESSAGE_FIELDS}; chat?: NamedChat }`;

const HISTORY_LOOKUPS = ["im.v1.message.get", "im.v1.chatMembers.get", ...NAME_LOOKUPS];

const PERIOD = {
  since: time("s", 'Such as "today" or "-7d".', { direction: "past" }).optional(),
  until: time("s", undefined, { direction: "past", boundary: "end" }).optional(),
};

export const tools: Tools = {
  "im.list_messages": {
    description: "Read a chat's history, with thread replies: oldest first with since, else newest first.",
    keywords: ["聊天记录", "群消息", "群里聊了什么", "总结群聊", "历史消息", "conversation", "discussed", "catch up"],
    effect: "read",
    calls: ["im.v1.message.list"],
    lookups: HISTORY_LOOKUPS,
    handler: true,
    params: { chat: chat(), ...PERIOD },
    list: true,
    returns: MESSAGE_WITH_REPLIES,
    presets: ["default", "chat"],
    example: { chat: "oc_1a2b", since: "today" },
  },
  "im.list_direct_messages": {
    description: "Read the user's private conversation with one person: oldest first with since, else newest first.",
    keywords: ["私聊记录", "单聊", "他跟我说了什么", "和某人的聊天", "dm history", "one-to-one"],
    effect: "read",
    calls: ["im.v1.message.list", "im.v1.chatP2p.batchQuery"],
    lookups: HISTORY_LOOKUPS,
    handler: true,
    params: { user: person("The other person: name, e-mail or id."), ...PERIOD },
    list: true,
    returns: MESSAGE_WITH_REPLIES,
    presets: ["chat"],
    example: { user: "ou_1a2b" },
  },
  "im.list_thread_messages": {
    description: "Read one whole thread, oldest first. Use it when im.list_messages says more_replies.",
    keywords: ["话题回复", "话题消息", "帖子回复", "盖楼", "topic replies"],
    effect: "read",
    calls: ["im.v1.message.list"],
    lookups: ["im.v1.message.get"],
    handler: true,
    params: { thread: thread() },
    list: true,
    returns: `{ ${MESSAGE_FIELDS} }`,
    presets: ["chat"],
    example: { thread: "omt_1a2b" },
  },
  "im.get_message": {
    description: "Read one message in full, by an id from im.list_messages or im.search_messages.",
    keywords: ["消息内容", "消息详情", "这条消息", "合并转发内容", "single message"],
    effect: "read",
    calls: ["im.v1.message.get"],
    handler: true,
    params: { message: message() },
    returns: MESSAGE_WITH_CHAT,
    long: "text",
    example: { message: "om_1a2b" },
  },
  "im.search_messages": {
    description: "Search the user's chats for messages by keyword or mention.",
    keywords: ["搜索消息", "搜聊天记录", "谁提过", "谁说过", "找消息", "who mentioned", "who said"],
    effect: "read",
    calls: ["search.v2.message.create", "im.v1.message.get"],
    lookups: ["im.v1.message.search"],
    handler: true,
    params: {
      query: id().optional(),
      chat: chat("Name or id.").optional(),
      sender: person("Name or id.").optional(),
      mentions: person('Name or "me".').optional(),
      ...PERIOD,
    },
    list: true,
    returns: MESSAGE_WITH_CHAT,
    presets: ["default", "chat"],
    example: { query: "contract", since: "-7d" },
  },
  "im.list_pins": {
    description: "Read the messages pinned in a chat, latest pin first.",
    keywords: ["Pin 消息", "钉住的消息", "群里的重要消息", "标记的消息", "pinned"],
    effect: "read",
    calls: ["im.v1.pin.list", "im.v1.message.get"],
    handler: true,
    params: { chat: chat() },
    list: true,
    returns: `{ ${MESSAGE_FIELDS} }`,
    example: { chat: "oc_1a2b" },
  },
  "im.list_readers": {
    description: "List who has read a message that the bot sent in the last 7 days. Compare with im.list_members.",
    keywords: ["已读", "谁看了消息", "未读", "已读回执", "read receipts", "seen"],
    effect: "read",
    calls: ["im.v1.message.readUsers"],
    params: { message: message().to("message_id") },
    fixed: { user_id_type: "open_id" },
    list: true,
    returns: [{ user: "user_id as Sender", time: "timestamp as Millis" }],
    example: { message: "om_1a2b" },
  },
  "im.list_reactions": {
    description: "List who reacted to one message, and with which emoji.",
    keywords: ["表情回复", "谁点赞了", "谁回了表情", "谁回了收到", "who liked"],
    effect: "read",
    calls: ["im.v1.messageReaction.list"],
    params: { message: message().to("message_id") },
    list: true,
    returns: ["reaction_id", {
      emoji: "reaction_type.emoji_type",
      user: "operator.operator_id as Sender",
      time: "action_time as Millis",
    }],
    example: { message: "om_1a2b" },
  },
  "im.count_reactions": {
    description: "Count each emoji on up to 20 messages. For who reacted, use im.list_reactions.",
    keywords: ["表情统计", "点赞数", "批量查表情", "多少人点赞", "likes", "tally"],
    effect: "read",
    calls: ["im.v1.messageReaction.batchQuery"],
    handler: true,
    params: { messages: list(message("An om_ id.")).max(20) },
    list: true,
    returns: "{ message_id?: string; reactions: { emoji?: string; count: number }[] }",
    example: { messages: ["om_1a2b"] },
  },
};
