import { defineOperation } from "../../../src/handler/operations.ts";
import { isEmpty } from "../../../src/utils/json.ts";
import type { Context, Handler } from "../types.ts";
import { findTask, serializeFields, TASK_FIELDS, type TaskContext } from "./fields.ts";
import { type FullTask, readTask } from "./find.ts";

type DeletionContext = Context<"task.v2.task.get" | "task.v2.task.delete">;
type CommentContext = Context<"task.v2.comment.list">;

/** Returns everything that a user can add to a task, except comments, as text. */
function serializeContent(task: FullTask): string {
  const lists = [
    task.members?.map(({ id, role }) => `${role} ${id}`),
    task.tasklists?.map(({ tasklist_guid }) => tasklist_guid),
    task.reminders?.map(({ relative_fire_minute }) => relative_fire_minute),
    task.attachments?.map(({ guid }) => guid),
    task.dependencies?.map(({ task_guid }) => task_guid),
    task.custom_fields?.flatMap(Object.entries).filter(([key, value]) => key.endsWith("_value") && !isEmpty(value)),
  ].map((items = []) => items.map((item) => JSON.stringify(item)).sort());
  const scalars = [Number(task.start?.timestamp), task.repeat_rule, task.subtask_count].map((value) => value || "");
  return JSON.stringify([serializeFields(task, TASK_FIELDS), lists, scalars]);
}

const readTaskContent = defineOperation("task.read_task_content", async (task_guid: string, context: TaskContext) => {
  const task = await findTask(task_guid, context);
  return task && serializeContent(task);
});

const hasComments = defineOperation("task.has_comments", async (resource_id: string, context: CommentContext) => {
  const { items = [] } = await context.call("task.v2.comment.list", { query: { resource_id, page_size: 1 } });
  return items.length > 0;
});

const confirmDeletion = defineOperation(
  "task.confirm_deletion",
  async (task_guid: string, context: TaskContext) => !await findTask(task_guid, context) && {},
);

function planDeletion(task_guid: string, task: FullTask, { plan }: DeletionContext): void {
  plan.lock(task_guid);
  plan.expect(readTaskContent, task_guid, serializeContent(task));
  plan.change([{ label: "task" }], task.summary, { label: "deleted" });
  plan.add("task.v2.task.delete", { path: { task_guid } }, {
    confirm: { operation: confirmDeletion, input: task_guid },
  });
}

export const deleteTask: Handler<"task.delete_task"> = async ({ task: task_guid }, context) => {
  planDeletion(task_guid, await readTask(task_guid, context), context);
  return { done: true };
};

/** `created` is the response to the creation. */
export const deleteCreatedTask = defineOperation(
  "task.delete_created_task",
  async (
    { created }: { created: FullTask },
    context: Context<"task.v2.task.get" | "task.v2.task.delete" | "task.v2.comment.list">,
  ) => {
    const task_guid = created.guid!;
    const task = await findTask(task_guid, context);
    const isUnchanged = task && serializeContent(task) === serializeContent(created) &&
      !await hasComments.run(task_guid, context);
    if (!isUnchanged) return context.plan.skipUndo({ id: task_guid, name: created.summary });
    context.plan.expect(hasComments, task_guid, false);
    planDeletion(task_guid, task, context);
  },
);
