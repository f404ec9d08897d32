import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Moment } from "../../../src/handler/time/codec.ts";
import { findOptionalRequester } from "../shared/me.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Api, Context, Handler } from "../types.ts";
import { deleteCreatedTask } from "./deletion.ts";
import { formatTask, getMemberIdsByRole, toTaskTime, type WireTask } from "./shape.ts";

type NewTask = Pick<Api["task.v2.task.create"]["request"]["body"], "summary" | "description" | "due" | "tasklists"> & {
  members: { id: string; type: string; role: string }[];
};

interface Draft {
  summary: string;
  due?: Moment;
  assignees?: string[];
  description?: string;
  tasklist?: string;
}

const MISSING_ID_HINT = "Search for the task before retrying.";

/** Only its creator and members can see a task, so the requester follows any task that the app assigns to others. */
function toNewTask(draft: Draft, requester: string | undefined, context: BaseHandlerContext): NewTask {
  const { summary, description, due, tasklist } = draft;
  const assignees = [...new Set(draft.assignees ?? (requester ? [requester] : []))];
  const shouldFollow = context.identity === "tenant" && requester && !assignees.includes(requester);
  if (tasklist) context.target(tasklist);
  else if (!requester) context.tip("The requester is unknown, so only a task's assignees can see it.");
  return {
    summary,
    description,
    due: due && toTaskTime(due),
    members: [
      ...assignees.map((id) => ({ id, type: "user", role: "assignee" })),
      ...(shouldFollow ? [{ id: requester, type: "user", role: "follower" }] : []),
    ],
    tasklists: tasklist ? [{ tasklist_guid: tasklist }] : undefined,
  };
}

/** Shows the roles that the requester gets without being named. */
async function showImpliedMembers(
  drafts: readonly Draft[],
  bodies: readonly NewTask[],
  requester: string | undefined,
  context: Context<"contact.v3.user.batch">,
): Promise<void> {
  if (!requester) return;
  const names = await loadForPreview(() => lookUpUserNames([requester], context), context);
  const person = { id: requester, name: names?.get(requester) };
  if (drafts.some(({ assignees }) => !assignees)) context.plan.show("default_assignee", person);
  if (bodies.some(({ members }) => getMemberIdsByRole(members, "follower").length > 0)) {
    context.plan.show("default_follower", person);
  }
}

const formatCreatedTasks = defineOperation(
  "task.format_created_tasks",
  (tasks: WireTask[], context: BaseHandlerContext) => tasks.map((task) => formatTask(task, context)),
);

export const createTask: Handler<"task.create_task"> = async ({ parent, ...draft }, context) => {
  const { plan } = context;
  const requester = await findOptionalRequester(context);
  const body = toNewTask(draft, requester, context);
  await showImpliedMembers([draft], [body], requester, context);
  const task = parent
    ? plan.add("task.v2.taskSubtask.create", { path: { task_guid: parent }, body }).subtask
    : plan.add("task.v2.task.create", { body }).task;
  plan.requireField(task.guid, MISSING_ID_HINT);
  plan.undo(deleteCreatedTask, { created: task });
  return plan.compute(formatCreatedTasks, [task])[0];
};

export const createTasks: Handler<"task.create_tasks"> = async ({ tasks: drafts, tasklist }, context) => {
  const { plan } = context;
  const requester = await findOptionalRequester(context);
  const bodies = drafts.map((draft) => toNewTask({ ...draft, tasklist }, requester, context));
  const serializedBodies = bodies.map((body) => JSON.stringify(body));
  const duplicate = bodies.find((_, index) => serializedBodies.indexOf(serializedBodies[index]) < index);
  if (duplicate) {
    throw invalid(`tasks contains a duplicate: "${truncateText(duplicate.summary)}".`, "Remove the duplicate.");
  }
  await showImpliedMembers(drafts, bodies, requester, context);

  const tasks: WireTask[] = [];
  for (const body of bodies) {
    const { task } = plan.add("task.v2.task.create", { body }, { count: { created: 1 }, interruptible: true });
    plan.requireField(task.guid, MISSING_ID_HINT);
    plan.undo(deleteCreatedTask, { created: task });
    tasks.push(task);
    plan.reportProgress({ tasks: tasks.map(({ guid, summary }) => ({ task_id: guid, summary })) });
  }
  return { tasks: plan.compute(formatCreatedTasks, tasks) };
};
