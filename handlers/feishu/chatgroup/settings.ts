import { invalid } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { CHAT_NAMES_RESOURCE } from "../shared/chats.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context, Handler } from "../types.ts";
import { filterMembers } from "./members.ts";

type ReadContext = Context<"im.v1.chat.get">;
type UpdateContext = Context<"im.v1.chat.get" | "im.v1.chat.update">;
type Field = keyof typeof PARAMETER_NAMES;
type Settings = Partial<Record<Field, string>>;

/** The tool parameter for each field of a chat. It is also the key of the field's label. */
const PARAMETER_NAMES = {
  name: "name",
  description: "description",
  owner_id: "owner",
  chat_type: "visibility",
  membership_approval: "joining",
  add_member_permission: "who_can_invite",
  at_all_permission: "who_can_mention_all",
  edit_permission: "who_can_edit",
  moderation_permission: "who_can_post",
};
/** The parameter's choice for each value of an enumerated field, where the two differ. */
const CHOICES: Record<string, string> = {
  no_approval_required: "open",
  approval_required: "approval",
  all_members: "everyone",
  only_owner: "managers",
  moderator_list: "listed",
};

const listFields = (settings: Settings): Field[] =>
  (Object.keys(settings) as Field[]).filter((field) => settings[field] !== undefined);

/** Returns the values of `fields`. A field that the response omits is empty. */
const readSettings = defineOperation(
  "chatgroup.read_settings",
  async ({ chat, fields }: { chat: string; fields: Field[] }, { call }: ReadContext): Promise<Settings> => {
    const response = await call("im.v1.chat.get", { path: { chat_id: chat } });
    return Object.fromEntries(fields.map((field) => [field, response[field] ?? ""]));
  },
);

/** Locks `fields` of `chat`, and returns their values. Returns undefined if the caller may not read the chat. */
function watchSettings(chat: string, fields: Field[], { plan }: ReadContext): Promise<Settings | undefined> {
  plan.lock(chat, fields);
  return readIfPermitted(plan.watch(readSettings, { chat, fields }));
}

function showChanges(before: Settings, after: Settings, { plan }: ReadContext): void {
  for (const field of listFields(after)) {
    const label = PARAMETER_NAMES[field];
    const formatValue = (value = ""): PreviewValue =>
      !value || field === "name" || field === "description" ? value : { label: `${label}=${CHOICES[value] ?? value}` };
    plan.hide(label);
    plan.change([{ label }], formatValue(before[field]), formatValue(after[field]));
  }
}

function addUpdateStep(chat: string, settings: Settings, { plan }: UpdateContext): void {
  const { add_member_permission: invitePermission } = settings;
  // Feishu rejects the request unless `share_card_permission` is consistent with `add_member_permission`.
  const share_card_permission = invitePermission && (invitePermission === "only_owner" ? "not_allowed" : "allowed");
  if (settings.name) plan.lock(CHAT_NAMES_RESOURCE, []);
  plan.add("im.v1.chat.update", { path: { chat_id: chat }, body: { ...settings, share_card_permission } });
}

const undoUpdate = defineOperation("chatgroup.undo_update", async (
  { chat, before, after }: { chat: string; before: Settings; after: Settings },
  context: UpdateContext,
) => {
  const { plan } = context;
  const fields = listFields(after);
  plan.lock(chat, fields);
  const current = await plan.watch(readSettings, { chat, fields });
  const restored: Settings = {};
  for (const field of fields.filter((field) => current[field] !== before[field])) {
    // Only a description can be empty.
    if (current[field] === after[field] && (before[field] || field === "description")) restored[field] = before[field];
    else plan.skipUndo({ label: PARAMETER_NAMES[field] });
  }
  showChanges(current, restored, context);
  if (listFields(restored).length > 0) addUpdateStep(chat, restored, context);
});

async function planUpdate(chat: string, after: Settings, context: UpdateContext): Promise<void> {
  const before = await watchSettings(chat, listFields(after), context);
  addUpdateStep(chat, after, context);
  if (!before) return;
  showChanges(before, after, context);
  context.plan.undo(undoUpdate, { chat, before, after });
}

export const updateChat: Handler<"chatgroup.update_chat"> = ({ chat, name, description }, context) =>
  planUpdate(chat, { name, description }, context);

export const setPermissions: Handler<"chatgroup.set_permissions"> = (args, context) =>
  planUpdate(args.chat, {
    chat_type: args.visibility,
    membership_approval: args.joining,
    add_member_permission: args.who_can_invite,
    at_all_permission: args.who_can_mention_all,
    edit_permission: args.who_can_edit,
  }, context);

export const transferChat: Handler<"chatgroup.transfer_chat"> = async ({ chat, owner }, context) => {
  const { owner_id: previousId } = await watchSettings(chat, ["owner_id"], context) ?? {};
  if (previousId && context.isPreviewed) {
    const names = await lookUpUserNames([previousId, owner], context);
    const [before, after] = [previousId, owner].map((id) => ({ id, name: names.get(id) }));
    context.plan.change([{ label: "owner" }], before, after);
  }
  addUpdateStep(chat, { owner_id: owner }, context);
};

export const setSpeakers: Handler<"chatgroup.set_speakers"> = async ({ chat, who_can_post, add, remove }, context) => {
  if ((add || remove) && who_can_post !== "moderator_list") {
    throw invalid('add and remove require who_can_post "listed".', "Change who_can_post, or omit add and remove.");
  }
  const conflictingId = add?.find((id) => remove?.includes(id));
  if (conflictingId) throw invalid(`${conflictingId} is in both add and remove.`, "Pass each user in only one list.");
  if (add) {
    // Feishu silently ignores ids that are not chat members.
    const memberIds = await filterMembers({ chat, ids: add }, context);
    const nonMembers = add.filter((id) => !memberIds.includes(id));
    if (nonMembers.length > 0) {
      throw invalid(`add contains non-members: ${nonMembers.join(", ")}.`, "Add them to the chat first.");
    }
  }
  const before = await watchSettings(chat, ["moderation_permission"], context);
  if (before) showChanges(before, { moderation_permission: who_can_post }, context);
  const body = { moderation_setting: who_can_post, moderator_added_list: add, moderator_removed_list: remove };
  context.plan.add("im.v1.chatModeration.update", { path: { chat_id: chat }, body });
};

export const setTopNotice: Handler<"chatgroup.set_top_notice"> = ({ chat, message }, { plan }) => {
  if (!message) plan.show("message", { label: "announcement" });
  plan.note("replaces_top_notice");
  plan.add("im.v1.chatTopNotice.putTopNotice", {
    path: { chat_id: chat },
    body: { chat_top_notice: [message ? { action_type: "1", message_id: message } : { action_type: "2" }] },
  });
};
