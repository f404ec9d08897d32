import { ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { quoteChatQuery } from "../shared/chats.ts";
import type { Context, Handler, View } from "../types.ts";
import { getAppId } from "./actors.ts";
import { readIfPermitted } from "../shared/optional_read.ts";

/** Returns the name of chat `id`, or undefined for a direct chat or a failed lookup. */
export async function getChatName(id: string, context: Context<"im.v1.chat.get">): Promise<string | undefined> {
  const loadName = async (): Promise<string> =>
    (await context.call("im.v1.chat.get", { path: { chat_id: id } })).name ?? "";
  const name = await tryCall(context.cached(`chat name:${id}`, loadName));
  if (!(name instanceof ToolError)) return name || undefined;
  if (!context.isWrite) context.tip(`Some chats are shown by id only. ${name.info.hint}`);
}

/**
 * Whether `actorId`, an open_id or the app's id, is the owner or a manager of chat `chatId`. Returns undefined if the
 * caller may not read the chat, or if it is the bot, which has the same rights in a group that it created. No response
 * names a group's creator.
 */
export async function isChatAdmin(
  chatId: string,
  actorId: string,
  context: Context<"im.v1.chat.get">,
): Promise<boolean | undefined> {
  const chat = await readIfPermitted(context.call("im.v1.chat.get", { path: { chat_id: chatId } }));
  if (!chat || (actorId === getAppId(context) && chat.chat_mode !== "p2p")) return;
  return [chat.owner_id, ...chat.user_manager_id_list ?? []].includes(actorId);
}

export const namedChatView: View<"NamedChat"> = async (ids, context) => {
  const names = new Map<string, string | undefined>();
  for (const id of new Set(ids)) names.set(id, await getChatName(id, context));
  return ids.map((id) => ({ id, name: names.get(id) }));
};

export const getChat: Handler<"im.get_chat"> = async ({ chat: chat_id }, { call, tip }) => {
  const chat = await call("im.v1.chat.get", { path: { chat_id } });
  // Feishu answers a non-member successfully, with only the name, the size and the status.
  if (!chat.chat_mode && !chat.moderation_permission) {
    tip("The owner, managers and settings are omitted: Feishu returns them only to members of the chat.");
  }
  return chat;
};

export const searchChats: Handler<"im.search_chats"> = ({ query }, { pages }) =>
  pages(
    "im.v1.chat.search",
    { query: { query: quoteChatQuery(query) } },
    (chats) => chats.map((chat) => chat.chat_status === "normal" ? { ...chat, chat_status: undefined } : chat),
  );
