import { invalid, partiallyRejected } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { findRequester } from "../shared/me.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context, Handler } from "../types.ts";
import { formatTask, getMemberIdsByRole, type Member } from "./shape.ts";

type TasklistContext = Context<"task.v2.tasklist.get">;

interface WireTasklist {
  guid?: string;
  name?: string;
  owner?: Member;
  members?: Member[];
  url?: string;
}

type TasklistResult =
  & Partial<Record<"tasklist_id" | "name" | "owner" | "url", string>>
  & Record<"editors" | "viewers", string[]>;

function formatTasklist({ tasklist = {} }: { tasklist?: WireTasklist }): TasklistResult {
  const { guid, name, owner, members, url } = tasklist;
  const [editors, viewers] = ["editor", "viewer"].map((role) => getMemberIdsByRole(members, role));
  return { tasklist_id: guid, name, owner: owner?.id, editors, viewers, url };
}

const toMembers = (
  { members = [], chats = [] }: { members?: string[]; chats?: string[] },
): { id: string; type: string }[] => [
  ...members.map((id) => ({ id, type: "user" })),
  ...chats.map((id) => ({ id, type: "chat" })),
];

export const getTasklist: Handler<"task.get_tasklist"> = async ({ tasklist }, context) =>
  formatTasklist(await context.call("task.v2.tasklist.get", { path: { tasklist_guid: tasklist } }));

export const listTasklistTasks: Handler<"task.list_tasklist_tasks"> = ({ tasklist, done }, context) =>
  context.pages(
    "task.v2.tasklist.tasks",
    { path: { tasklist_guid: tasklist }, query: { completed: done } },
    (tasks) => tasks.map((task) => formatTask(task, context)),
  );

const readTasklistField = defineOperation(
  "task.read_tasklist_field",
  async ({ tasklist_guid, field }: { tasklist_guid: string; field: "name" | "owner" }, context: TasklistContext) =>
    formatTasklist(await context.call("task.v2.tasklist.get", { path: { tasklist_guid } }))[field],
);

/** Formats `tasklist`, and reports each of `expectedMembers` with another role. No `role` means no membership. */
const checkTasklist = defineOperation(
  "task.check_tasklist",
  ({ tasklist, expectedMembers }: { tasklist?: WireTasklist; expectedMembers: Member[] }, context: Context<never>) => {
    const getRole = (memberId?: string): string | undefined =>
      tasklist?.members?.find(({ id }) => id === memberId)?.role;
    // The owner has every permission, and is not listed as a member.
    const refused = expectedMembers.filter(({ id, role }) => id !== tasklist?.owner?.id && getRole(id) !== role)
      .map(({ id }) => id);
    if (refused.length > 0) {
      const message = `Feishu did not change the access of ${refused.join(", ")}.`;
      context.partial(partiallyRejected(message, "Check that the caller may edit the task list.", { refused }));
    }
    return formatTasklist({ tasklist });
  },
);

export const createTasklist: Handler<"task.create_tasklist"> = async ({ name }, context) => {
  const { plan } = context;
  const isAppOwned = context.identity === "tenant";
  const requester = isAppOwned ? await findRequester(context) : undefined;
  if (isAppOwned && !requester) context.tip("Only the app can see this list. Share it with task.add_tasklist_members.");
  if (requester) {
    const names = await loadForPreview(() => lookUpUserNames([requester], context), context);
    plan.show("role=editor", { id: requester, name: names?.get(requester) });
  }
  const members = requester ? [{ id: requester, type: "user", role: "editor" }] : undefined;
  const { tasklist } = plan.add("task.v2.tasklist.create", { body: { name, members } });
  plan.requireField(tasklist.guid, "Check task.list_tasklists before retrying.");
  return plan.compute(checkTasklist, { tasklist, expectedMembers: members ?? [] });
};

/** With `expectedName`, skips a list that has another name. Returns a reference to the renamed list. */
async function planRename(
  { tasklist_guid, name, expectedName }: { tasklist_guid: string; name: string; expectedName?: string },
  context: Context<"task.v2.tasklist.get" | "task.v2.tasklist.patch">,
): Promise<WireTasklist | undefined> {
  const { plan } = context;
  const before = await plan.watch(readTasklistField, { tasklist_guid, field: "name" });
  if (before !== (expectedName ?? before)) return void plan.skipUndo({ id: tasklist_guid, name: before });
  plan.lock(tasklist_guid, ["name"]);
  plan.hide("name");
  plan.change([{ label: "name" }], before, name);
  const body = { tasklist: { name }, update_fields: ["name"] };
  const { tasklist } = plan.add("task.v2.tasklist.patch", { path: { tasklist_guid }, body }, { verifyEcho: true });
  if (before) plan.undo(restoreTasklistName, { tasklist_guid, name: before, expectedName: name });
  return tasklist;
}

const restoreTasklistName = defineOperation(
  "task.restore_tasklist_name",
  async (...args: Parameters<typeof planRename>): Promise<void> => void await planRename(...args),
);

export const renameTasklist: Handler<"task.rename_tasklist"> = async ({ tasklist: tasklist_guid, name }, context) => ({
  tasklist: await planRename({ tasklist_guid, name }, context),
});

export const transferTasklist: Handler<"task.transfer_tasklist"> = async (
  { tasklist: tasklist_guid, owner },
  context,
) => {
  const { plan } = context;
  plan.lock(tasklist_guid, ["owner"]);
  const before = await plan.watch(readTasklistField, { tasklist_guid, field: "owner" }) ?? "";
  const names = await loadForPreview(() => lookUpUserNames([before, owner], context), context);
  plan.change([{ label: "owner" }], { id: before, name: names?.get(before) }, { id: owner, name: names?.get(owner) });
  plan.note("former_owner_edits");
  return plan.add("task.v2.tasklist.patch", {
    path: { tasklist_guid },
    body: {
      tasklist: { owner: { id: owner, role: "owner" } },
      update_fields: ["owner"],
      origin_owner_to_role: "editor",
    },
  }, { verifyEcho: true });
};

export const addTasklistMembers: Handler<"task.add_tasklist_members"> = (args, { plan }) => {
  const members = toMembers(args).map((member) => ({ ...member, role: args.role }));
  const path = { tasklist_guid: args.tasklist };
  plan.lock(args.tasklist, members.map(({ id }) => id));
  const { tasklist } = plan.add("task.v2.tasklist.addMembers", { path, body: { members } });
  return plan.compute(checkTasklist, { tasklist, expectedMembers: members });
};

export const removeTasklistMembers: Handler<"task.remove_tasklist_members"> = async (args, { plan }) => {
  const path = { tasklist_guid: args.tasklist };
  const members = toMembers(args);
  plan.lock(args.tasklist, members.map(({ id }) => id));
  const owner = await plan.watch(readTasklistField, { ...path, field: "owner" });
  // Feishu reports success without removing the owner.
  if (members.some(({ id }) => id === owner)) {
    throw invalid(
      `The task list's owner (${owner}) cannot be removed.`,
      "Transfer ownership first with task.transfer_tasklist.",
    );
  }
  const { tasklist } = plan.add("task.v2.tasklist.removeMembers", { path, body: { members } });
  return plan.compute(checkTasklist, { tasklist, expectedMembers: members });
};

export const deleteTasklist: Handler<"task.delete_tasklist"> = async ({ tasklist: tasklist_guid }, { plan }) => {
  plan.lock(tasklist_guid);
  const name = await plan.watch(readTasklistField, { tasklist_guid, field: "name" });
  plan.change([{ label: "tasklist" }], name, { label: "deleted" });
  plan.add("task.v2.tasklist.delete", { path: { tasklist_guid } });
  return { done: true };
};
