import { forbidden, type ToolError, upstream } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { getActorId, getAppId } from "../im/actors.ts";
import { isChatAdmin } from "../im/chats.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Api, Context, Handler } from "../types.ts";

type MembersContext = Context<"im.v1.chatMembers.get">;
type UndoContext = Context<
  | "im.v1.chat.get"
  | "im.v1.chatMembers.get"
  | "im.v1.chatMembers.create"
  | "im.v1.chatMembers.delete"
  | "contact.v3.user.batch"
  | "authen.v1.userInfo.get"
>;
type AddResponse = Api["im.v1.chatMembers.create"]["reply"];

/** Some users or bots, in relation to one chat. */
interface MemberSelection {
  chat: string;
  ids: string[];
}

/** A change of membership. `previousIds` are those of `ids` that were members before it, if they could be read. */
interface MemberChange extends MemberSelection {
  previousIds?: string[];
}

/** The `succeed_type` that adds the valid ids and returns the invalid ones. */
const SKIP_INVALID_IDS = 1;

const createRejectedIdsError = (action: string, refused: string[], hint: string): ToolError =>
  upstream(`Feishu did not ${action} ${refused.join(", ")}.`, hint, { refused });

const listRefusedIds = ({ invalid_id_list = [], not_existed_id_list = [] }: AddResponse = {}): string[] => [
  ...invalid_id_list,
  ...not_existed_id_list,
];

/** Returns those of `ids` that are members of `chat`. */
export async function filterMembers({ chat, ids }: MemberSelection, context: MembersContext): Promise<string[]> {
  const members = await context.all("im.v1.chatMembers.get", { path: { chat_id: chat } });
  const memberIds = new Set(members.map(({ member_id }) => member_id));
  return ids.filter((id) => memberIds.has(id));
}

const selectMembers = defineOperation("chatgroup.select_members", filterMembers);

/** A response does not say who was a member before the request, which an undo needs to know. */
const findPreviousMembers = defineOperation(
  "chatgroup.find_previous_members",
  (selection: MemberSelection, context: MembersContext) => readIfPermitted(filterMembers(selection, context)),
);

const confirmAdded = defineOperation(
  "chatgroup.confirm_added",
  async (selection: MemberSelection, context: MembersContext) =>
    (await readIfPermitted(filterMembers(selection, context)))?.length === selection.ids.length ? {} : undefined,
);

/** Returns those of `ids` that are members of `chat`, and are not its owner or managers. */
const selectOrdinaryMembers = defineOperation(
  "chatgroup.select_ordinary_members",
  async (selection: MemberSelection, context: UndoContext) => {
    const chat = await context.call("im.v1.chat.get", { path: { chat_id: selection.chat } });
    const adminIds = [chat.owner_id, ...chat.user_manager_id_list ?? []];
    return (await filterMembers(selection, context)).filter((id) => !adminIds.includes(id));
  },
);

const reportAdded = defineOperation(
  "chatgroup.report_added",
  (
    { ids, previousIds = [], response = {} }: Omit<MemberChange, "chat"> & { response?: AddResponse },
    context: Context<never>,
  ) => {
    const refused = ids.filter((id) => listRefusedIds(response).includes(id));
    const pendingIds = ids.filter((id) => response.pending_approval_id_list?.includes(id));
    if (refused.length > 0) {
      const hint = "They may have left the company, or be outside the app's availability scope.";
      context.partial(createRejectedIdsError("add", refused, hint));
    }
    if (pendingIds.length > 0) {
      context.pending();
      context.tip("Ids in awaiting_approval join after the chat's owner or a manager approves.");
    }
    if (previousIds.length > 0) context.tip(`Already members: ${previousIds.join(", ")}.`);
    const added = ids.filter((id) => ![...refused, ...pendingIds, ...previousIds].includes(id));
    return { added, awaiting_approval: pendingIds };
  },
);

const reportRemoved = defineOperation(
  "chatgroup.report_removed",
  ({ refused = [] }: { refused?: string[] }, context: Context<never>) => {
    if (refused.length > 0) context.partial(createRejectedIdsError("remove", refused, "Remove them in Feishu."));
  },
);

const buildAddRequest = (
  { chat, ids }: MemberSelection,
  type: "open_id" | "app_id" = "open_id",
): Api["im.v1.chatMembers.create"]["request"] => ({
  path: { chat_id: chat },
  query: { member_id_type: type, succeed_type: SKIP_INVALID_IDS },
  body: { id_list: ids },
});

/** Shows that each of `restoredIds` gets the membership `isMember`, and reports the rest of `ids` as skipped. */
async function showRestoredMembers(
  { ids, restoredIds, isMember }: { ids: string[]; restoredIds: string[]; isMember: boolean },
  context: UndoContext,
): Promise<void> {
  const names = await lookUpUserNames(ids, context);
  for (const id of ids) {
    if (!restoredIds.includes(id)) context.plan.skipUndo({ id, name: names.get(id) });
  }
  const people = restoredIds.map((id) => ({ id, name: names.get(id) }));
  if (isMember) context.plan.show("added_members", people);
  else context.plan.show("removed_members", people);
}

const undoAdd = defineOperation("chatgroup.undo_add_members", async (
  { chat, ids: requestedIds, previousIds, response }: MemberChange & { response?: AddResponse },
  context: UndoContext,
) => {
  const { plan } = context;
  if (!previousIds) return plan.skipUndo({ label: "members" });
  const ids = requestedIds.filter((id) => !previousIds.includes(id) && !listRefusedIds(response).includes(id));
  if (ids.length === 0) return context.tip("The call added no new member, so there is nothing to undo.");
  plan.lock(chat, ids);
  const restoredIds = await plan.watch(selectOrdinaryMembers, { chat, ids });
  await showRestoredMembers({ ids, restoredIds, isMember: false }, context);
  if (restoredIds.length === 0) return;
  if (await isChatAdmin(chat, await getActorId(context), context) === false) {
    throw forbidden(`The caller is not the owner or a manager of ${chat}.`, "Ask one of them to remove the members.");
  }
  const request = { path: { chat_id: chat }, body: { id_list: restoredIds } };
  plan.compute(reportRemoved, { refused: plan.add("im.v1.chatMembers.delete", request).invalid_id_list });
});

const undoRemove = defineOperation("chatgroup.undo_remove_members", async (
  { chat, previousIds, refusedIds = [] }: Omit<MemberChange, "ids"> & { refusedIds?: string[] },
  context: UndoContext,
) => {
  const { plan } = context;
  if (!previousIds) return plan.skipUndo({ label: "members" });
  const ids = previousIds.filter((id) => !refusedIds.includes(id));
  if (ids.length === 0) return context.tip("The call removed no member, so there is nothing to undo.");
  plan.lock(chat, ids);
  const memberIds = await plan.watch(selectMembers, { chat, ids });
  const restoredIds = ids.filter((id) => !memberIds.includes(id));
  await showRestoredMembers({ ids, restoredIds, isMember: true }, context);
  if (restoredIds.length === 0) return;
  const response = plan.add("im.v1.chatMembers.create", buildAddRequest({ chat, ids: restoredIds }));
  plan.compute(reportAdded, { ids: restoredIds, response });
});

export const addMembers: Handler<"chatgroup.add_members"> = ({ chat, users }, { plan }) => {
  const selection = { chat, ids: [...new Set(users)] };
  plan.lock(chat, selection.ids);
  const previousIds = plan.compute(findPreviousMembers, selection);
  const response = plan.add("im.v1.chatMembers.create", buildAddRequest(selection), {
    confirm: { operation: confirmAdded, input: selection },
  });
  plan.undo(undoAdd, { ...selection, previousIds, response });
  return plan.compute(reportAdded, { ids: selection.ids, previousIds, response });
};

export const addBot: Handler<"chatgroup.add_bot"> = ({ chat }, context) => {
  const { plan } = context;
  const ids = [getAppId(context)];
  plan.lock(chat, ids);
  plan.show("added_members", { label: "bot_name", values: { id: ids[0] } });
  const response = plan.add("im.v1.chatMembers.create", buildAddRequest({ chat, ids }, "app_id"));
  return plan.compute(reportAdded, { ids, response });
};

export const removeMembers: Handler<"chatgroup.remove_members"> = async ({ chat, users }, context) => {
  const { plan } = context;
  const ids = [...new Set(users)];
  // A caller that leaves the chat cannot add anyone back.
  const isUndoable = !ids.includes(await getActorId(context));
  plan.lock(chat, ids);
  const previousIds = isUndoable ? plan.compute(findPreviousMembers, { chat, ids }) : undefined;
  const response = plan.add("im.v1.chatMembers.delete", { path: { chat_id: chat }, body: { id_list: ids } });
  if (isUndoable) plan.undo(undoRemove, { chat, previousIds, refusedIds: response.invalid_id_list });
  return response;
};

export const checkMembership: Handler<"chatgroup.check_membership"> = async ({ chat }, { call, identity }) => {
  const { is_in_chat } = await call("im.v1.chatMembers.isInChat", { path: { chat_id: chat } });
  return { is_member: is_in_chat === true, checked: identity === "user" ? "user" : "bot" };
};

const reportManagers = defineOperation("chatgroup.report_managers", async (
  input: { chat: string; users: string[]; managers?: string[]; isPromotion: boolean },
  context: Context<"im.v1.chat.get">,
) => {
  const { chat, users, isPromotion } = input;
  // The response omits the list if it is empty, or if Feishu failed to read it after the change.
  const managers = input.managers ??
    (await context.call("im.v1.chat.get", { path: { chat_id: chat } })).user_manager_id_list ?? [];
  const refused = users.filter((id) => managers.includes(id) !== isPromotion);
  if (refused.length === 0) return { managers };
  context.partial(
    isPromotion
      ? createRejectedIdsError("promote", refused, "Only a member can be a manager.")
      : createRejectedIdsError("demote", refused, "The owner can do it in Feishu."),
  );
  return { managers };
});

export const addManagers: Handler<"chatgroup.add_managers"> = ({ chat, users }, { plan }) => {
  const request = { path: { chat_id: chat }, body: { manager_ids: users } };
  const { chat_managers: managers } = plan.add("im.v1.chatManagers.addManagers", request);
  return plan.compute(reportManagers, { chat, users, managers, isPromotion: true });
};

export const removeManagers: Handler<"chatgroup.remove_managers"> = ({ chat, users }, { plan }) => {
  const request = { path: { chat_id: chat }, body: { manager_ids: users } };
  const { chat_managers: managers } = plan.add("im.v1.chatManagers.deleteManagers", request);
  return plan.compute(reportManagers, { chat, users, managers, isPromotion: false });
};
