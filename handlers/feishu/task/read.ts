import { ToolError } from "../../../src/core/errors.ts";
import { readEach } from "../../../src/handler/concurrency.ts";
import type { Context, Handler } from "../types.ts";
import { listAssignedTasks, readTask } from "./find.ts";
import {
  formatTask,
  formatTaskTime,
  getDeadline,
  getMemberIdsByRole,
  type TaskResult,
  type WireTask,
} from "./shape.ts";

/** Lists the user's open tasks by ascending deadline. Tasks without a due date come last. */
export async function listOpenTasks(context: Context<"task.v2.task.list">): Promise<WireTask[]> {
  return (await listAssignedTasks(false, context)).map((task) => ({
    task,
    deadline: getDeadline(task, context.timeZone),
  }))
    .sort((a, b) => a.deadline - b.deadline || 0).map(({ task }) => task);
}

export const listTasks: Handler<"task.list_tasks"> = async ({ status, due_by: dueBy = Infinity }, context) => {
  const maxDeadline = status === "overdue" ? Math.min(dueBy, context.now - 1) : dueBy;
  const formatMatchingTasks = (tasks: WireTask[]): TaskResult[] =>
    tasks.filter((task) => getDeadline(task, context.timeZone) <= maxDeadline).map((task) => formatTask(task, context));
  if (status === "done") return context.pages("task.v2.task.list", { query: { completed: true } }, formatMatchingTasks);
  return formatMatchingTasks(await listOpenTasks(context));
};

export const searchTasks: Handler<"task.search_tasks"> = ({ query = "", assignee, creator, done }, context) => {
  const filter = {
    assignee_ids: assignee ? [assignee] : undefined,
    creator_ids: creator ? [creator] : undefined,
    is_completed: done,
  };
  // A hit has only an id and a highlighted snippet, so each task is fetched.
  return context.pages(
    "task.v2.task.search",
    { body: { query, filter } },
    async (hits) =>
      (await readEach(hits, ({ id }) => readTask(id, context), context))
        .map((task, index) => formatTask(task instanceof ToolError ? { guid: hits[index].id } : task, context)),
  );
};

export const getTask: Handler<"task.get_task"> = async (args, context) => {
  const task = await readTask(args.task, context);
  return {
    ...formatTask(task, context),
    description: task.description,
    start: formatTaskTime(task.start, context.timeZone),
    followers: getMemberIdsByRole(task.members, "follower"),
    creator: task.creator?.id,
    remind_minutes: task.reminders?.[0]?.relative_fire_minute,
    repeat: task.repeat_rule,
    parent_task_id: task.parent_task_guid,
    tasklist_ids: task.tasklists?.flatMap(({ tasklist_guid }) => tasklist_guid ?? []),
  };
};

export const listSubtasks: Handler<"task.list_subtasks"> = ({ task }, context) =>
  context.pages(
    "task.v2.taskSubtask.list",
    { path: { task_guid: task } },
    (tasks) => tasks.map((task) => formatTask(task, context)),
  );
