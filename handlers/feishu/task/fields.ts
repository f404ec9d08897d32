/**
 * The editable fields of a task: how writes compare, patch and restore them.
 * @module
 */
import { partiallyRejected, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { toLocalRange } from "../calendar/timing.ts";
import type { Context } from "../types.ts";
import { type FullTask, readTask } from "./find.ts";
import { formatTask, isDone, type TaskResult, type WireTask } from "./shape.ts";

export type TaskContext = Context<"task.v2.task.get">;
type PatchContext = Context<"task.v2.task.get" | "task.v2.task.patch">;

export const TASK_FIELDS = ["summary", "description", "due", "completed_at"] as const;
type TaskField = typeof TASK_FIELDS[number];
type TaskValues = Pick<FullTask, TaskField>;

interface FieldSelection {
  task_guid: string;
  fields: readonly TaskField[];
}

/** Returns undefined if the task was deleted. */
export async function findTask(task_guid: string, context: TaskContext): Promise<FullTask | undefined> {
  const task = await tryCall(readTask(task_guid, context));
  if (!(task instanceof ToolError)) return task;
  if (task.info.category !== "not_found") throw task;
}

/** Feishu truncates a task's times to whole seconds. */
const toSeconds = (timestamp = "0"): number => Math.floor(Number(timestamp) / 1000);

/** Returns the values of `fields` as text that is the same for a request and for the task that results from it. */
export function serializeFields(task: TaskValues, fields: readonly TaskField[]): string {
  const dueSeconds = toSeconds(task.due?.timestamp);
  const due = dueSeconds && [dueSeconds, Boolean(task.due?.is_all_day)];
  const values = { ...task, due, completed_at: toSeconds(task.completed_at) };
  return JSON.stringify(fields.map((field) => values[field] ?? ""));
}

const hasSameValue = (first: TaskValues, second: TaskValues, field: TaskField): boolean =>
  serializeFields(first, [field]) === serializeFields(second, [field]);

const readTaskFields = defineOperation(
  "task.read_task_fields",
  async ({ task_guid, fields }: FieldSelection, context: TaskContext) => {
    const task = await findTask(task_guid, context);
    return task && serializeFields(task, fields);
  },
);

const confirmPatch = defineOperation(
  "task.confirm_patch",
  async (input: FieldSelection & { before: string; after: string }, context: TaskContext) => {
    const task = await findTask(input.task_guid, context);
    const current = task && serializeFields(task, input.fields);
    return current === input.after ? { task } : current === input.before ? false : undefined;
  },
);

const checkPatchedTask = defineOperation(
  "task.check_patched_task",
  (input: { task?: WireTask; values: TaskValues; fields: readonly TaskField[] }, context: Context<never>) => {
    const { task = {}, values, fields } = input;
    const refused = fields.filter((field) =>
      field === "completed_at" ? isDone(task) !== isDone(values) : !hasSameValue(task, values, field)
    );
    if (refused.length > 0) {
      const message = `The response shows other values than the request set for: ${refused.join(", ")}.`;
      context.partial(partiallyRejected(message, "Check the task with task.get_task.", { refused }));
    }
    return formatTask(task, context);
  },
);

function describeField(task: TaskValues, field: TaskField, timeZone: string): PreviewValue | undefined {
  if (field === "completed_at") return isDone(task) ? { label: "status_done" } : { label: "status_open" };
  if (field !== "due") return task[field];
  const ms = Number(task.due?.timestamp);
  const allDay = Boolean(task.due?.is_all_day);
  return ms ? { time: toLocalRange({ start: ms, end: ms, allDay }, timeZone).start, isDateOnly: allDay } : undefined;
}

/** Returns the non-empty values of `fields`. Feishu clears a field that is in `update_fields` but has no value. */
function selectValues(task: TaskValues, fields: readonly TaskField[]): TaskValues {
  const due = Number(task.due?.timestamp) ? task.due : undefined;
  const values = { ...task, due, completed_at: task.completed_at || "0" };
  return Object.fromEntries(fields.map((field) => [field, values[field] || undefined]));
}

/** Plans a patch that changes `fields` from `before` to `values`. Returns references to the new task and its result. */
export function planTaskPatch(
  selection: FieldSelection,
  { before, values }: { before: TaskValues; values: TaskValues },
  context: PatchContext,
): { task: FullTask; result: TaskResult } {
  const { plan, timeZone } = context;
  const { task_guid, fields } = selection;
  for (const field of fields) {
    plan.change([{ label: field }], describeField(before, field, timeZone), describeField(values, field, timeZone));
  }
  const serialized = { before: serializeFields(before, fields), after: serializeFields(values, fields) };
  plan.lock(task_guid, fields);
  plan.expect(readTaskFields, selection, serialized.before);
  const body = { task: selectValues(values, fields), update_fields: [...fields] };
  const { task } = plan.add("task.v2.task.patch", { path: { task_guid }, body }, {
    confirm: { operation: confirmPatch, input: { ...selection, ...serialized } },
  });
  plan.undo(restoreTaskFields, { ...selection, before: selectValues(before, fields), after: task });
  return { task, result: plan.compute(checkPatchedTask, { task, values, fields }) };
}

const restoreTaskFields = defineOperation(
  "task.restore_task_fields",
  async (input: FieldSelection & { before: TaskValues; after?: TaskValues }, context: PatchContext): Promise<void> => {
    const { task_guid, before, after = {} } = input;
    const task = await findTask(task_guid, context);
    if (!task) return context.plan.skipUndo({ id: task_guid, name: after.summary });
    const fields = input.fields.filter((field) => hasSameValue(task, after, field));
    for (const field of input.fields) if (!fields.includes(field)) context.plan.skipUndo({ label: field });
    if (fields.length > 0) planTaskPatch({ task_guid, fields }, { before: task, values: before }, context);
  },
);
