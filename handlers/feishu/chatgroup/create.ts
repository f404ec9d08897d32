import { defineOperation } from "../../../src/handler/operations.ts";
import { CHAT_NAMES_RESOURCE } from "../shared/chats.ts";
import { findRequester } from "../shared/me.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context, Handler } from "../types.ts";

type ReadContext = Context<"im.v1.chat.get" | "im.v1.chatMembers.get" | "im.v1.message.list">;

/** A chat as it was created. `memberIds` include the owner. */
interface CreatedChat {
  id: string;
  name: string;
  description: string;
  ownerId?: string;
  memberIds: string[];
}

/** Whether the chat has its original name, description and owner, no further member, and no message. */
const isChatUnused = defineOperation("chatgroup.is_chat_unused", async (created: CreatedChat, context: ReadContext) => {
  const path = { chat_id: created.id };
  const chat = await context.call("im.v1.chat.get", { path });
  const isUnchanged = !chat.chat_status?.startsWith("dissolved") && chat.name === created.name &&
    (chat.description ?? "") === created.description && (chat.owner_id || undefined) === created.ownerId;
  if (!isUnchanged || Number(chat.bot_count) > 1) return false;
  const members = await context.all("im.v1.chatMembers.get", { path });
  if (members.some(({ member_id: id = "" }) => !created.memberIds.includes(id))) return false;
  const query = { container_id_type: "chat", container_id: created.id };
  for await (const messages of context.each("im.v1.message.list", { query })) {
    // The history omits replies in threads, which may remain after their root message is recalled.
    if (messages.some(({ msg_type: type, deleted, thread_id }) => type !== "system" && (!deleted || thread_id))) {
      return false;
    }
  }
  return true;
});

const undoCreate = defineOperation("chatgroup.undo_create_chat", async (
  created: CreatedChat,
  { plan }: Context<"im.v1.chat.get" | "im.v1.chatMembers.get" | "im.v1.message.list" | "im.v1.chat.delete">,
) => {
  const subject = { id: created.id, name: created.name };
  plan.lock(created.id);
  if (!await plan.watch(isChatUnused, created)) return plan.skipUndo(subject);
  plan.change([{ label: "chat" }], subject, { label: "disbanded" });
  plan.add("im.v1.chat.delete", { path: { chat_id: created.id } });
});

export const createChat: Handler<"chatgroup.create_chat"> = async ({ name, description, members, owner }, context) => {
  const { plan } = context;
  const requester = await findRequester(context);
  const ownerId = owner ?? requester;
  if (!ownerId) {
    context.tip("The bot owns this chat. Transfer it to a member with chatgroup.transfer_chat.");
    plan.show("owner", { label: "own_bot" });
  } else {
    const names = context.isPreviewed ? await lookUpUserNames([ownerId], context) : undefined;
    if (!owner) plan.show("owner", { id: ownerId, name: names?.get(ownerId) });
    plan.note("bot_is_manager");
  }
  const userIds = members && [...new Set(members)];
  plan.lock(CHAT_NAMES_RESOURCE, []);
  const chat = plan.add("im.v1.chat.create", {
    // The manager role lets the bot administer a chat that a user owns.
    query: { set_bot_manager: ownerId ? true : undefined },
    body: { name, description, owner_id: ownerId, user_id_list: userIds, chat_type: "private" },
  }, { verifyEcho: true });
  const id = plan.requireField(chat.chat_id, "Check with im.search_chats whether the chat was created.");
  const memberIds = [...userIds ?? [], ...ownerId ? [ownerId] : []];
  plan.undo(undoCreate, { id, name, description: description ?? "", ownerId, memberIds });
  return { chat_id: id, name: chat.name, owner_id: chat.owner_id };
};
