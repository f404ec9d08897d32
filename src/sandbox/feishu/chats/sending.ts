import { isRecord, parseJson } from "../../../utils/json.ts";
import { type Api, type ApiCall, APP_ID, throwApiError } from "../api.ts";
import type { People } from "../people.ts";
import { createReplayCache } from "./idempotency.ts";
import { canAdminister, type ChatStore, type Message, SEARCH_DELAY_MS } from "./store.ts";
import { serializeMessage, serializeReceipt } from "./serialization.ts";

interface MessageBody {
  msg_type: string;
  content: string;
  uuid?: string;
}

const MAX_KILOBYTES: Record<string, number> = { text: 150, post: 30, interactive: 30 };
const MERGED_BODY = { msg_type: "merge_forward", content: '{"content":"Merged and Forwarded Message"}' };
const MAX_TABLES = 4;
const MAX_EDITS = 20;
const CARD_UPDATE_WINDOW_MS = 14 * 86_400_000;
const UNFORWARDABLE_TYPES = ["system", "hongbao", "vote", "audio", "general_calendar"];
/** Matches a Markdown table's delimiter row inside a card's JSON. */
const TABLE_DELIMITER_ROW = /\\n\|? ?:?-+:? ?\|/g;

function validateMessage(messageBody: MessageBody, store: ChatStore): void {
  const { msg_type: type, content } = messageBody;
  const parsed = parseJson(content);
  if (!isRecord(parsed)) throwApiError(230001, "content is not a JSON object");
  if (new Blob([JSON.stringify(messageBody)]).size > (MAX_KILOBYTES[type] ?? 30) * 1024) {
    throwApiError(230025, "The length of the message content reaches its limit.");
  }
  if (type === "interactive" && (content.match(TABLE_DELIMITER_ROW)?.length ?? 0) > MAX_TABLES) {
    throwApiError(230099, "Failed to create card content, ext=ErrCode: 11310; ErrMsg: card table number over limit");
  }
  if ((type === "file" || type === "image") && !store.uploads.has(String(parsed[`${type}_key`]))) {
    throwApiError(230001, `invalid ${type}_key`);
  }
}

export function serveSending(api: Api, store: ChatStore, people: People): void {
  const runOnce = createReplayCache(api, 3_600_000);
  const editCounts = new WeakMap<Message, number>();

  function ensureDirectChat(actor: string, recipient: string): string {
    const peer = people.get(people.all.find(({ email }) => email === recipient)?.open_id ?? recipient).open_id;
    const existingChat = store.findDirectChat(actor, peer);
    const defaultId = `oc_with_${peer}`;
    if (existingChat) return existingChat.chat_id;
    const chat_id = store.directChats.some((chat) => chat.chat_id === defaultId) ? `${defaultId}_${actor}` : defaultId;
    store.directChats.push({ chat_id, members: [actor, peer] });
    return chat_id;
  }

  function resolveRecipient(
    { actor, query, body: { receive_id: id } }: ApiCall<{ receive_id: string }>,
  ): { chat_id: string } {
    const isChat = query.get("receive_id_type") === "chat_id";
    return { chat_id: isChat ? store.getJoinedChat(id, actor).chat_id : ensureDirectChat(actor, id) };
  }

  function forwardContent(
    call: ApiCall<{ receive_id: string }>,
    body: MessageBody,
    forwardedMessages?: Message[],
  ): object {
    const uuid = call.query.get("uuid") ?? undefined;
    return postMessage({ ...call, body: { ...body, uuid } }, () => ({ ...resolveRecipient(call), forwardedMessages }));
  }

  /** The bot receives the messages of the chats that it is in, except its own. */
  function emitReceipt(message: Message): void {
    const chat = store.findJoinedChat(message.chat_id, APP_ID);
    if (chat && message.sender !== APP_ID) {
      api.emitEvent("im.message.receive_v1", serializeReceipt(message, chat, people));
    }
  }

  function postMessage(
    call: ApiCall<MessageBody>,
    resolveDestination: () => Pick<Message, "chat_id" | "parent_id" | "thread_id" | "forwardedMessages">,
  ): object {
    const { actor: sender, body: { msg_type, content, uuid } } = call;
    validateMessage(call.body, store);
    return runOnce(uuid, () => {
      const metadata = { ...resolveDestination(), message_id: api.generateId("om_"), createdAt: api.now() };
      const searchableAt = metadata.createdAt + SEARCH_DELAY_MS;
      const message = store.addMessage({ ...metadata, searchableAt, sender, msg_type, content, deleted: false });
      store.sentMessages.push(message);
      emitReceipt(message);
      return serializeMessage(message, people);
    });
  }

  function getUnrecalledMessage({ path, actor }: ApiCall): Message {
    const message = store.getVisibleMessage(path.id, actor);
    return message.deleted ? throwApiError(230011, "The message is recalled.") : message;
  }

  function editMessage(call: ApiCall, messageBody: MessageBody, editableTypes: string[]): object {
    const message = getUnrecalledMessage(call);
    if (message.sender !== call.actor) throwApiError(230071, "The operator is not the sender of the message.");
    if (!editableTypes.includes(message.msg_type)) {
      throwApiError(230054, "This operation is not supported for this message type.");
    }
    const editCount = editCounts.get(message) ?? 0;
    if (message.msg_type === "interactive") {
      if (api.now() - message.createdAt > CARD_UPDATE_WINDOW_MS) {
        throwApiError(230031, "Message can only be modified within 14 days after sending.");
      }
    } else if (editCount >= MAX_EDITS) {
      throwApiError(230072, "The message has reached the number of times it can be edited.");
    }
    validateMessage(messageBody, store);
    editCounts.set(message, editCount + 1);
    return serializeMessage(Object.assign(message, messageBody, { updated: true }), people);
  }

  api.addRoute<MessageBody & { receive_id: string }>(
    "POST /im/v1/messages",
    (call) => postMessage(call, () => resolveRecipient(call)),
  );
  api.addRoute<{ receive_id: string }>("POST /im/v1/messages/:id/forward", (call) => {
    const { msg_type, content, forwardedMessages, deleted } = store.getVisibleMessage(call.path.id, call.actor);
    if (deleted) throwApiError(230065, "The message to be forwarded has been recalled.");
    if (UNFORWARDABLE_TYPES.includes(msg_type)) throwApiError(230061, "The message type does not support forwarding.");
    return forwardContent(call, { msg_type, content }, forwardedMessages);
  }, "tenant");
  api.addRoute<{ receive_id: string; message_id_list: string[] }>("POST /im/v1/messages/merge_forward", (call) => {
    const messages = call.body.message_id_list.map((id) => store.getVisibleMessage(id, call.actor));
    const { valid = [], invalid = [] } = Object.groupBy(messages, ({ deleted }) => deleted ? "invalid" : "valid");
    if (valid.length === 0) throwApiError(230065, "All messages to be forwarded have been recalled.");
    if (new Set(valid.map(({ chat_id }) => chat_id)).size > 1) {
      throwApiError(230069, "Does not support forwarding messages from different groups.");
    }
    const replyThreadIds = new Set(valid.flatMap(({ thread_id, parent_id }) => parent_id && thread_id || []));
    if (replyThreadIds.size > 0 && new Set(valid.map(({ thread_id }) => thread_id)).size > 1) {
      throwApiError(230067, "The source of the messages to be merged and forwarded are not in compliance.");
    }
    const message = forwardContent(call, MERGED_BODY, structuredClone(valid));
    return { message, invalid_message_id_list: invalid.map(({ message_id }) => message_id) };
  }, "tenant");
  api.addRoute<{ receive_id: string }>("POST /im/v1/threads/:id/forward", (call) => {
    const messages = store.listMessages(call.path.id);
    store.getJoinedChat(messages[0]?.chat_id ?? throwApiError(230001, "no such thread"), call.actor);
    return forwardContent(call, MERGED_BODY, structuredClone(messages));
  }, "tenant");
  api.addRoute<MessageBody & { reply_in_thread?: boolean }>(
    "POST /im/v1/messages/:id/reply",
    (call) =>
      postMessage(call, () => {
        const parent = getUnrecalledMessage(call);
        const thread_id = call.body.reply_in_thread ? store.ensureThread(parent) : parent.thread_id;
        return {
          chat_id: parent.chat_id,
          thread_id,
          parent_id: (thread_id ? store.listMessages(thread_id)[0] : parent).message_id,
        };
      }),
  );
  api.addRoute<MessageBody>(
    "PUT /im/v1/messages/:id",
    (call) => editMessage(call, call.body, ["text", "post"]),
    "tenant",
  );
  api.addRoute<MessageBody>("PATCH /im/v1/messages/:id", (call) => {
    editMessage(call, { msg_type: "interactive", content: call.body.content }, ["interactive"]);
  });
  api.addRoute("DELETE /im/v1/messages/:id", ({ path, actor }) => {
    const message = store.getVisibleMessage(path.id, actor);
    if (actor !== message.sender && !canAdminister(store.getJoinedChat(message.chat_id, actor), actor)) {
      throwApiError(230026, "No permission to recall this message.");
    }
    message.deleted = true;
    if (!store.findJoinedChat(message.chat_id, APP_ID)) return;
    api.emitEvent("im.message.recalled_v1", {
      message_id: message.message_id,
      chat_id: message.chat_id,
      recall_time: String(api.now()),
      recall_type: actor === message.sender ? "message_owner" : "group_owner",
    });
  });
}
