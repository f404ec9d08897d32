import { id, labels, type Tools } from "../../../src/declaration/mod.ts";
import { chat } from "../shared/people.ts";

const PERMISSION_LABELS = { all_members: "everyone", only_owner: "managers", moderator_list: "listed" };

export const tools: Tools = {
  "im.list_chats": {
    description: "List the group chats that the caller is in, oldest first.",
    keywords: ["群列表", "我的群", "群聊", "我加了哪些群", "groups", "channels"],
    effect: "read",
    calls: ["im.v1.chat.list"],
    list: true,
    returns: ["chat_id", "name", "description"],
    presets: ["default", "chat"],
    example: {},
  },
  "im.search_chats": {
    description: "Find group chats, public ones too, by part of their name or by a member's name.",
    keywords: ["搜索群", "找群", "有没有这个群", "公开群", "look up channel"],
    effect: "read",
    calls: ["im.v1.chat.search"],
    handler: true,
    params: { query: id().max(62) },
    list: true,
    returns: ["chat_id", "name", "description", { status: "chat_status" }],
    presets: ["chat"],
    example: { query: "Atlas" },
  },
  "im.get_chat": {
    description: "Get a group chat's owner, managers, size and settings.",
    keywords: ["群信息", "群主是谁", "群设置", "群里多少人", "群管理员", "group details"],
    effect: "read",
    calls: ["im.v1.chat.get"],
    params: { chat: chat().to("chat_id") },
    returns: ["name", "description", {
      owner: "owner_id as Person",
      managers: "user_manager_id_list as Person",
      people: "user_count",
      bots: "bot_count",
      visibility: "chat_type",
      mode: "chat_mode",
      external: "external",
      status: "chat_status",
      joining: labels("membership_approval", { no_approval_required: "open", approval_required: "approval" }),
      who_can_post: labels("moderation_permission", PERMISSION_LABELS),
      who_can_invite: labels("add_member_permission", PERMISSION_LABELS),
      who_can_mention_all: labels("at_all_permission", PERMISSION_LABELS),
      who_can_edit: labels("edit_permission", PERMISSION_LABELS),
    }],
    example: { chat: "oc_1a2b" },
  },
  "im.list_members": {
    description: "List the people in a group chat. Bots are left out.",
    keywords: ["群成员", "群里有谁", "群成员名单", "participants", "roster"],
    effect: "read",
    calls: ["im.v1.chatMembers.get"],
    params: { chat: chat().to("chat_id") },
    list: true,
    returns: [{ id: "member_id" }, "name"],
    header: [{ total: "member_total" }],
    presets: ["default", "chat"],
    example: { chat: "oc_1a2b" },
  },
};
