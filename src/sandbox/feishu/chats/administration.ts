import { type Api, APP_ID, throwApiError } from "../api.ts";
import type { People } from "../people.ts";
import { createReplayCache } from "./idempotency.ts";
import { canAdminister, type Chat, type ChatStore, getSettings, SEARCH_DELAY_MS } from "./store.ts";

type ChatDetails = Pick<Chat, "name" | "description" | "owner_id">;

const NO_PERMISSION =
  "No Permission: If the operator is NOT owner or creator with the scope, the operator can NOT complete the request.";

/** Serves the routes that create, change and disband groups. The app has the scope `im:chat:operate_as_owner`. */
export function serveAdministration(api: Api, store: ChatStore, people: People): void {
  const runOnce = createReplayCache(api, 10 * 3_600_000);
  const isUser = (id: string): boolean => people.all.some(({ open_id }) => open_id === id);

  function getGroup({ path, actor }: { path: Record<string, string>; actor: string }): Chat {
    const chat = store.groups.find(({ chat_id }) => chat_id === path.id) ??
      throwApiError(232006, "Your request specifies a chat_id which is invalid.");
    return chat.members.includes(actor) ? chat : throwApiError(232011, "Operator can NOT be out of the chat.");
  }

  function checkOwner(chat: Chat, actor: string): void {
    const isCreator = actor === APP_ID && chat.isCreatedByBot;
    if (actor !== (chat.owner_id ?? APP_ID) && !isCreator) throwApiError(232017, NO_PERMISSION);
  }

  api.addRoute<ChatDetails & { user_id_list?: string[] }>(
    "POST /im/v1/chats",
    ({ body, query }) =>
      runOnce(query.get("uuid") && `${query.get("uuid")} ${body.owner_id}`, () => {
        const { name = "(无主题)", description, owner_id, user_id_list = [] } = body;
        if (!user_id_list.every(isUser)) throwApiError(232043, "Your request contains unavailable ids.");
        const details = { chat_id: api.generateId("oc_"), name, description, owner_id };
        const members = [...new Set([APP_ID, owner_id ?? APP_ID, ...user_id_list])];
        const managers = query.get("set_bot_manager") === "true" ? [APP_ID] : [];
        const searchableAt = api.now() + SEARCH_DELAY_MS;
        store.groups.push({ ...details, members, managers, isCreatedByBot: true, searchableAt });
        return { ...details, chat_mode: "group", chat_type: "private" };
      }),
    "tenant",
  );
  api.addRoute<ChatDetails>("PUT /im/v1/chats/:id", (call) => {
    const chat = getGroup(call);
    const { name = chat.name, description = chat.description, owner_id = chat.owner_id, ...settings } = call.body;
    const isTransfer = owner_id !== chat.owner_id;
    if (!canAdminister(chat, call.actor)) {
      if (getSettings(chat).edit_permission === "only_owner") {
        throwApiError(232002, "No Permission: Only chat owner or admin can edit chat information.");
      }
      if (isTransfer || Object.keys(settings).length > 0) {
        throwApiError(232016, "Non-chat-owner or Non-chat-admin can only edit certain parts.");
      }
    }
    if (isTransfer && !chat.members.includes(owner_id!)) {
      throwApiError(232012, "New chat owner can NOT be out of the chat.");
    }
    const updated = { ...getSettings(chat), ...settings };
    if ((updated.add_member_permission === "all_members") !== (updated.share_card_permission === "allowed")) {
      throwApiError(232001, "add_member_permission and share_card_permission must be consistent.");
    }
    Object.assign(chat, { name, description, owner_id, settings: updated });
  });
  api.addRoute("DELETE /im/v1/chats/:id", (call) => {
    const chat = getGroup(call);
    checkOwner(chat, call.actor);
    store.groups.splice(store.groups.indexOf(chat), 1);
  });
  api.addRoute<{ id_list: string[] }>("POST /im/v1/chats/:id/members", (call) => {
    const chat = getGroup(call);
    const { add_member_permission, membership_approval } = getSettings(chat);
    const isAdmin = canAdminister(chat, call.actor);
    if (add_member_permission === "only_owner" && !isAdmin) throwApiError(232017, NO_PERMISSION);
    if (call.body.id_list.length > 50) throwApiError(232001, "id_list has more than 50 ids.");
    const isKnownMember = (id: string): boolean =>
      call.query.get("member_id_type") === "app_id" ? id === APP_ID : isUser(id);
    const { valid = [], invalid = [] } = Object.groupBy(
      call.body.id_list,
      (id) => isKnownMember(id) ? "valid" : "invalid",
    );
    if (valid.length === 0) {
      throwApiError(232027, "There are no valid members in the ID list specified in your request.");
    }
    if (invalid.length > 0 && call.query.get("succeed_type") !== "1") {
      throwApiError(232043, "Your request contains unavailable ids.");
    }
    const newIds = [...new Set(valid)].filter((id) => !chat.members.includes(id));
    const needsApproval = membership_approval === "approval_required" && !isAdmin;
    if (!needsApproval) chat.members = [...chat.members, ...newIds];
    return { invalid_id_list: [], not_existed_id_list: invalid, pending_approval_id_list: needsApproval ? newIds : [] };
  });
  api.addRoute<{ id_list: string[] }>("DELETE /im/v1/chats/:id/members", (call) => {
    const chat = getGroup(call);
    const { actor, body: { id_list: ids } } = call;
    const otherIds = ids.filter((id) => id !== actor);
    if (otherIds.length > 0 && !canAdminister(chat, actor)) throwApiError(232017, NO_PERMISSION);
    if (otherIds.includes(chat.owner_id ?? APP_ID)) throwApiError(232076, "Can't kick chat owner.");
    const invalid_id_list = ids.filter((id) => !chat.members.includes(id));
    chat.members = chat.members.filter((id) => !ids.includes(id));
    chat.managers = chat.managers?.filter((id) => !ids.includes(id));
    return { invalid_id_list };
  });
}
