import { APP_ID, throwApiError } from "../api.ts";

/** A group chat or a direct chat. */
export interface Chat {
  /** The id, which starts with `oc_`. */
  chat_id: string;
  /** The group's name. A direct chat has none. */
  name?: string;
  /** The group's description, as plain text. */
  description?: string;
  /** The open_id of the group's owner, who may recall any of its messages. */
  owner_id?: string;
  /** The open_ids of the group's managers, and the app's id if its bot is one. They may recall any message too. */
  managers?: string[];
  /** The settings that differ from a new group's, by their field names in the API. */
  settings?: Record<string, string>;
  /** Whether the bot created the group. It then has the owner's rights. */
  isCreatedByBot?: boolean;
  /** The time in Unix ms from which a search finds the group. */
  searchableAt?: number;
  /** open_ids, and the app's id for its bot. */
  members: string[];
}

/** A stored message. */
export interface Message {
  /** The id, which starts with `om_`. */
  message_id: string;
  /** The id of the group or direct chat that contains the message. */
  chat_id: string;
  /** The sender's open_id, or the app's id for its bot. */
  sender: string;
  /** The message type, such as `text`, `post` or `interactive`. */
  msg_type: string;
  /** A JSON string in the request format of `msg_type`, such as `{"text":"Hello"}`. */
  content: string;
  /** Whether the message was recalled. */
  deleted: boolean;
  /** The send time in Unix ms. */
  createdAt: number;
  /** The time in Unix ms from which a search finds the message. */
  searchableAt?: number;
  /** The open_ids of the recipients who have read the message. */
  readBy?: string[];
  /** Whether the message was edited. */
  updated?: boolean;
  /** The id of the message that this one replies to. In a thread, it is the thread's root message. */
  parent_id?: string;
  /** The id of the thread that the message starts or belongs to. */
  thread_id?: string;
  /** The messages inside a `merge_forward` message. */
  forwardedMessages?: Message[];
}

/** An uploaded file or image. */
export interface Upload {
  /** The file name. An image uploaded through the API is named `image`. */
  name: string;
  /** The content, as uploaded. */
  bytes: Uint8Array<ArrayBuffer>;
}

/** How long new content is missing from search results. Feishu documents no figure. */
export const SEARCH_DELAY_MS = 10_000;

const DEFAULT_SETTINGS = {
  chat_type: "private",
  add_member_permission: "all_members",
  share_card_permission: "allowed",
  at_all_permission: "all_members",
  edit_permission: "all_members",
  membership_approval: "no_approval_required",
  moderation_permission: "all_members",
};

export const getSettings = ({ settings }: Chat): typeof DEFAULT_SETTINGS => ({ ...DEFAULT_SETTINGS, ...settings });

/** Whether `actor` is the owner or a manager of `chat`. The bot owns a group that has no `owner_id`. */
const isChatAdmin = ({ name, owner_id = APP_ID, managers = [] }: Chat, actor: string): boolean =>
  name !== undefined && (actor === owner_id || managers.includes(actor));

/** Whether `actor` is the owner or a manager of `chat`, or is the bot that created it. */
export const canAdminister = (chat: Chat, actor: string): boolean =>
  isChatAdmin(chat, actor) || (actor === APP_ID && chat.isCreatedByBot === true);

/** Chats and their messages, indexed by container for pagination. */
export class ChatStore {
  readonly groups: Chat[] = [];
  readonly directChats: Chat[] = [];
  readonly sentMessages: Message[] = [];
  readonly uploads = new Map<string, Upload>();
  readonly messagesById = new Map<string, Message>();
  /** The messages of each chat and thread, oldest first. A chat contains only the root message of a thread. */
  readonly #containers = new Map<string, Message[]>();

  listMessages(containerId: string): Message[] {
    if (!this.#containers.has(containerId)) this.#containers.set(containerId, []);
    return this.#containers.get(containerId)!;
  }

  addMessage(message: Message): Message {
    this.messagesById.set(message.message_id, message);
    this.listMessages(message.thread_id ?? message.chat_id).push(message);
    return message;
  }

  /** Returns the thread id of `message`, and creates the thread if there is none. */
  ensureThread(message: Message): string {
    if (!message.thread_id) {
      this.listMessages(message.thread_id = message.message_id.replace("om_", "omt_")).push(message);
    }
    return message.thread_id;
  }

  /** Returns the groups and then the direct chats of `actor`, each in order of creation. */
  listJoinedChats(actor: string): Chat[] {
    return [...this.groups, ...this.directChats].filter(({ members }) => members.includes(actor));
  }

  findJoinedChat(id: string, actor: string): Chat | undefined {
    return this.listJoinedChats(actor).find(({ chat_id }) => chat_id === id);
  }

  /** Returns the message `id`, if `actor` is a member of its chat. */
  findVisibleMessage(id: string, actor: string): Message | undefined {
    const message = this.messagesById.get(id);
    return message && this.findJoinedChat(message.chat_id, actor) && message;
  }

  /** Returns the chat `id`. Throws the error `code`, which differs by route, unless `actor` is a member. */
  getJoinedChat(id: string, actor: string, code = 230002): Chat {
    return this.findJoinedChat(id, actor) ?? throwApiError(code, "The operator is not in the chat.");
  }

  /** Returns the message `id`. Throws unless `actor` is a member of its chat. */
  getVisibleMessage(id: string, actor: string, notInChatCode?: number): Message {
    const message = this.messagesById.get(id) ?? throwApiError(230001, "no such message");
    this.getJoinedChat(message.chat_id, actor, notInChatCode);
    return message;
  }

  findDirectChat(firstMember: string, secondMember: string): Chat | undefined {
    return this.directChats.find(({ members }) =>
      String(members.toSorted()) === String([firstMember, secondMember].sort())
    );
  }
}
