import { partiallyRejected } from "../../../src/core/errors.ts";
import { splitIntoBatches } from "../../../src/handler/batching.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context, Handler } from "../types.ts";
import { findTask, type TaskContext } from "./fields.ts";
import { readTask } from "./find.ts";
import { getMemberIdsByRole, type WireTask } from "./shape.ts";

type MemberContext = Context<
  "task.v2.task.get" | "task.v2.task.addMembers" | "task.v2.task.removeMembers" | "contact.v3.user.batch"
>;
type MembersResult = Record<"assignees" | "followers", string[]>;

/** Adds or removes `members`. A user with both roles is two members. */
interface MemberChange {
  task_guid: string;
  members: { id: string; type: string; role: string }[];
  isAddition: boolean;
}

const MAX_ADDED_MEMBERS = 50;

/** Returns the members for which `change` has an effect on `task`. */
const selectAffected = (task: WireTask, { members, isAddition }: MemberChange): MemberChange["members"] =>
  members.filter(({ id, role }) => getMemberIdsByRole(task.members, role).includes(id) !== isAddition);

const listAffectedMembers = defineOperation(
  "task.list_affected_members",
  async (change: MemberChange, context: TaskContext) =>
    selectAffected(await readTask(change.task_guid, context), change),
);

const checkMembers = defineOperation(
  "task.check_members",
  ({ task = {}, change }: { task?: WireTask; change: MemberChange }, context: Context<never>): MembersResult => {
    const refused = [...new Set(selectAffected(task, change).map(({ id }) => id))];
    if (refused.length > 0) {
      const message = `Feishu did not ${change.isAddition ? "add" : "remove"} ${refused.join(", ")}.`;
      context.partial(partiallyRejected(message, "Check that the caller may edit the task.", { refused }));
    }
    return {
      assignees: getMemberIdsByRole(task.members, "assignee"),
      followers: getMemberIdsByRole(task.members, "follower"),
    };
  },
);

const confirmMembers = defineOperation("task.confirm_members", async (change: MemberChange, context: TaskContext) => {
  const task = await readTask(change.task_guid, context);
  const { length: remainingCount } = selectAffected(task, change);
  return remainingCount === 0 ? { task } : remainingCount === change.members.length ? false : undefined;
});

async function planMemberChange(change: MemberChange, context: MemberContext): Promise<MembersResult> {
  const { plan } = context;
  const { task_guid, members, isAddition } = change;
  plan.lock(task_guid, members.map(({ id }) => id));
  const affected = await plan.watch(listAffectedMembers, change);
  const names = await loadForPreview(() => lookUpUserNames(affected.map(({ id }) => id), context), context);
  for (const { id, role } of affected) {
    // The subject is the person, because other people may have the same role.
    const [roleLabel, noRoleLabel] = [{ label: `role=${role}` }, { label: "no_role" }];
    const [before, after] = isAddition ? [noRoleLabel, roleLabel] : [roleLabel, noRoleLabel];
    plan.change([{ id, name: names?.get(id) }], before, after);
  }
  const endpoint = isAddition ? "task.v2.task.addMembers" : "task.v2.task.removeMembers";
  const { task } = plan.add(endpoint, { path: { task_guid }, body: { members } }, {
    confirm: { operation: confirmMembers, input: { ...change, members: affected } },
  });
  plan.undo(restoreMembers, { task_guid, members: affected, isAddition: !isAddition });
  return plan.compute(checkMembers, { task, change });
}

const restoreMembers = defineOperation(
  "task.restore_members",
  async (change: MemberChange, context: MemberContext): Promise<void> => {
    const task = await findTask(change.task_guid, context);
    if (!task) return context.plan.skipUndo({ id: change.task_guid });
    for (const members of splitIntoBatches(selectAffected(task, change), MAX_ADDED_MEMBERS)) {
      await planMemberChange({ ...change, members }, context);
    }
  },
);

export const addMembers: Handler<"task.add_members"> = ({ task: task_guid, members: ids, role }, context) => {
  const members = [...new Set(ids)].map((id) => ({ id, type: "user", role }));
  return planMemberChange({ task_guid, members, isAddition: true }, context);
};

export const removeMembers: Handler<"task.remove_members"> = ({ task: task_guid, members: ids }, context) => {
  const members = [...new Set(ids)].flatMap((id) =>
    ["assignee", "follower"].map((role) => ({ id, type: "user", role }))
  );
  return planMemberChange({ task_guid, members, isAddition: false }, context);
};
