import type { Api } from "../api.ts";
import { serveAdministration } from "./administration.ts";
import { serveAttachments } from "./attachments.ts";
import { serveGroups } from "./groups.ts";
import { serveMarking } from "./marking.ts";
import { serveMessageSearch } from "./message_search.ts";
import { serveReading } from "./reading.ts";
import { seedBusyChat, seedChats } from "./seed.ts";
import { serveSending } from "./sending.ts";
import { type Chat, ChatStore, type Message, type Upload } from "./store.ts";
import type { People } from "../people.ts";

/** The tenant's conversations. */
export interface Chats {
  /** The group chats. */
  all: Chat[];
  /** The direct chats. */
  directChats: Chat[];
  /** The messages sent through the API, excluding the seed data. */
  messages: Message[];
  /** The uploaded files and images, by key. */
  uploads: Map<string, Upload>;
  /** Adds a group with `count` messages, one per second up to now. One in every 25 starts a thread with a reply. */
  addBusyChat(count: number): Chat;
  /** Stores `message` as its chat's newest, with no request or event. With `threadRoot`, it is a reply in that thread. */
  seedMessage(message: Message, threadRoot?: Message): Message;
}

export function serveChats(api: Api, people: People): Chats {
  const store = new ChatStore();
  seedChats(store, api.now());
  serveGroups(api, store, people);
  serveAdministration(api, store, people);
  serveMarking(api, store);
  serveReading(api, store, people);
  serveMessageSearch(api, store);
  serveSending(api, store, people);
  serveAttachments(api, store);
  const { groups: all, sentMessages: messages, uploads } = store;
  return {
    all,
    directChats: store.directChats,
    messages,
    uploads,
    addBusyChat: (count) => seedBusyChat(store, count, api),
    seedMessage: (message, root) =>
      store.addMessage({ ...message, ...root && { parent_id: root.message_id, thread_id: store.ensureThread(root) } }),
  };
}
