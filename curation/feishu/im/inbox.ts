import { type Endpoints, time, type Tools } from "../../../src/declaration/mod.ts";

const MESSAGE =
  "{ message_id?: string; time?: Millis; sender?: Sender; text?: string; reply_to?: string; edited?: boolean; " +
  'thread_id?: string; mentions?: "me" | "all"; unread?: boolean }';

export const endpoints: Endpoints = {
  "im.v1.message.mget": {
    manual: "GET /open-apis/im/v1/messages/mget",
    as: "user",
    scopes: ["im:message:readonly"],
    extraScopes: { user: ["im:message.group_msg:get_as_user", "im:message.p2p_msg:get_as_user"] },
    query: "{ message_ids: string[]; card_msg_content_type?: string }",
    reply: `{
      items?: {
        message_id?: string; chat_id?: string; thread_id?: string; parent_id?: string; msg_type?: string;
        create_time?: string; deleted?: boolean; updated?: boolean; body?: { content: string };
        sender?: { id: string; id_type: string; sender_type: string };
        mentions?: { key: string; id: string; id_type: string; name: string }[];
      }[];
    }`,
    unconfirmed: "larksuite/cli, shortcuts/im/im_messages_mget.go",
  },
  "im.v1.message.readStatus": {
    manual: "POST /open-apis/im/v1/messages/read_status",
    as: "user",
    scopes: ["im:message:readonly", "im:message"],
    reads: true,
    body: "{ message_ids: string[] }",
    reply: "{ items?: { message_id?: string; is_read?: boolean }[]; invalid_message_ids?: string[] }",
    unconfirmed: "larksuite/cli, the command im +messages-read-status; the reply's fields are from community clients",
  },
  "im.v1.message.search": {
    as: "user",
    scopes: ["search:message"],
    reads: true,
    pageSize: 50,
    unconfirmed: "the SDK's types, and larksuite/cli, shortcuts/im/im_messages_search.go",
  },
};

export const tools: Tools = {
  "im.list_inbox": {
    description: "What the user missed in all chats: mentions, then direct messages, then groups.",
    keywords: ["未读消息", "我错过了什么", "谁@我", "新消息", "有人找我吗", "unread", "missed", "mentions"],
    effect: "read",
    calls: [
      "im.v1.chat.list",
      "im.v1.message.list",
      "im.v1.message.search",
      "im.v1.message.mget",
      "im.v1.message.readStatus",
      "authen.v1.userInfo.get",
    ],
    handler: true,
    params: { since: time("s", undefined, { direction: "past" }).default("-24h") },
    list: true,
    returns: `{
      chat: { id: string; name?: string }; reason: "mention" | "mention_all" | "direct" | "group";
      message_count: number; mention_count?: number; incomplete?: boolean; messages: ${MESSAGE}[];
    }`,
    presets: ["chat"],
    example: { since: "today" },
  },
};
