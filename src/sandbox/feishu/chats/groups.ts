import { type Api, APP_ID, getPage, throwApiError } from "../api.ts";
import type { People } from "../people.ts";
import { type Chat, type ChatStore, getSettings } from "./store.ts";

const MAX_QUERY_LENGTH = 64;

const toListItem = ({ chat_id, name, description, owner_id }: Chat): object => ({
  chat_id,
  name,
  description,
  owner_id,
  chat_status: "normal",
});

export function serveGroups(api: Api, store: ChatStore, people: People): void {
  const getUserName = (id: string): string | undefined => people.all.find(({ open_id }) => open_id === id)?.name;

  function toDirectListItem({ chat_id, members }: Chat, actor: string): object {
    const peerId = members.find((id) => id !== actor) ?? actor;
    const peer = { p2p_target_type: peerId === APP_ID ? "bot" : "user", p2p_target_id: peerId };
    return { chat_id, name: getUserName(peerId), chat_status: "normal", chat_mode: "p2p", ...peer };
  }

  // The reference page lacks `types` and `chat_mode`, which follow the SDK's types and larksuite/cli.
  api.addRoute("GET /im/v1/chats", (call) => {
    const { query, actor } = call;
    const types = (query.get("types") ?? "group").split(",");
    if (actor === APP_ID && types.includes("p2p")) {
      throwApiError(232001, "Your request contains an invalid request parameter.");
    }
    const chats = store.listJoinedChats(actor).filter(({ name }) => types.includes(name ? "group" : "p2p"));
    if (query.get("sort_type") === "ByActiveTimeDesc") {
      const activeTimes = new Map<string, number>();
      for (const { chat_id, createdAt } of store.messagesById.values()) {
        activeTimes.set(chat_id, Math.max(createdAt, activeTimes.get(chat_id) ?? 0));
      }
      chats.sort((a, b) => (activeTimes.get(b.chat_id) ?? 0) - (activeTimes.get(a.chat_id) ?? 0));
    }
    const page = getPage(chats, call, 100);
    const items = page.items.map((chat) =>
      chat.name ? { ...toListItem(chat), chat_mode: "group" } : toDirectListItem(chat, actor)
    );
    return { ...page, items };
  });
  api.addRoute("GET /im/v1/chats/search", (call) => {
    const rawQuery = call.query.get("query") ?? "";
    const query = rawQuery.length > MAX_QUERY_LENGTH ? "" : rawQuery.replaceAll('"', "").toLowerCase();
    const hits = store.groups.filter((chat) =>
      query && (chat.searchableAt ?? 0) <= api.now() &&
      (chat.members.includes(call.actor) || getSettings(chat).chat_type === "public") &&
      [chat.name, ...chat.members.map(getUserName)].some((name) => name?.toLowerCase().includes(query))
    );
    return getPage(hits.map(toListItem), call, 100);
  });
  api.addRoute("GET /im/v1/chats/:id", ({ path, actor }) => {
    const chat = store.findJoinedChat(path.id, actor) ?? store.groups.find(({ chat_id }) => chat_id === path.id) ??
      throwApiError(232006, "Your request specifies a chat_id which is invalid.");
    const { name, description, owner_id, members, managers = [] } = chat;
    const botCount = Number(members.includes(APP_ID));
    const counts = { user_count: String(members.length - botCount), bot_count: String(botCount) };
    const summary = { name, ...counts, chat_status: "normal" };
    if (!members.includes(actor)) return summary;
    if (!name) return { ...summary, chat_mode: "p2p" };
    const managerLists = Object.groupBy(
      managers,
      (id) => id === APP_ID ? "bot_manager_id_list" : "user_manager_id_list",
    );
    return { ...summary, description, owner_id, chat_mode: "group", ...getSettings(chat), ...managerLists };
  });
  api.addRoute("GET /im/v1/chats/:id/members/is_in_chat", ({ path, actor }) => ({
    is_in_chat: store.findJoinedChat(path.id, actor) !== undefined,
  }));
  api.addRoute("GET /im/v1/chats/:id/members", (call) => {
    const { members } = store.getJoinedChat(call.path.id, call.actor, 232011);
    // Bots are removed after pagination, so a page can be short or empty.
    const page = getPage(members, call, 100);
    const items = page.items.filter((id) => id !== APP_ID)
      .map((id) => ({ member_id: id, member_id_type: "open_id", name: getUserName(id) }));
    return { ...page, items, member_total: members.filter((id) => id !== APP_ID).length };
  });
  api.addRoute<{ chatter_ids: string[] }>("POST /im/v1/chat_p2p/batch_query", ({ body, actor }) => ({
    p2p_chats: body.chatter_ids.flatMap((id) => store.findDirectChat(actor, id) ?? []).map(({ chat_id }) => ({
      chat_id,
    })),
  }), "user");
}
