import { conflict } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";
import { findTask, type TaskContext } from "./fields.ts";
import { type FullTask, readTask } from "./find.ts";

type ReminderContext = Context<"task.v2.task.get" | "task.v2.task.addReminders" | "task.v2.task.removeReminders">;

const getReminderMinutes = ({ reminders }: FullTask): number | undefined => reminders?.[0]?.relative_fire_minute;

const readReminders = defineOperation(
  "task.read_reminders",
  async (task_guid: string, context: TaskContext) => (await readTask(task_guid, context)).reminders ?? [],
);

/** Plans the replacement of the reminder of `task`, or without `minutes` its removal. */
function planReminder(task_guid: string, task: FullTask, minutes: number | undefined, { plan }: ReminderContext): void {
  const { reminders = [] } = task;
  const before = getReminderMinutes(task);
  if (before === minutes) return;
  const path = { task_guid };
  plan.lock(task_guid, ["reminders"]);
  plan.expect(readReminders, task_guid, reminders);
  plan.hide("minutes");
  plan.change([{ label: "minutes" }], before, minutes);
  // A task has at most one reminder, so the existing one must be removed first.
  if (reminders.length > 0) {
    plan.add("task.v2.task.removeReminders", { path, body: { reminder_ids: reminders.map(({ id }) => id!) } });
    plan.reportProgress({ removed_remind_minutes: before });
  }
  if (minutes !== undefined) {
    plan.add("task.v2.task.addReminders", { path, body: { reminders: [{ relative_fire_minute: minutes }] } });
  }
  // The client can set a reminder after the due time, but the API rejects a negative offset.
  if (before !== undefined && before < 0) plan.note("reminder_not_restorable");
  else plan.undo(restoreReminder, { task_guid, before, after: minutes });
}

const restoreReminder = defineOperation(
  "task.restore_reminder",
  async (input: { task_guid: string; before?: number; after?: number }, context: ReminderContext): Promise<void> => {
    const task = await findTask(input.task_guid, context);
    if (task && getReminderMinutes(task) === input.after) planReminder(input.task_guid, task, input.before, context);
    else context.plan.skipUndo({ label: "reminder" });
  },
);

export const setReminder: Handler<"task.set_reminder"> = async ({ task: task_guid, minutes }, context) => {
  const task = await readTask(task_guid, context);
  if (!Number(task.due?.timestamp)) {
    throw conflict("A reminder needs a due date.", "Set one first, with task.update_task.");
  }
  planReminder(task_guid, task, minutes, context);
  return { task_id: task_guid, remind_minutes: minutes };
};

export const removeReminder: Handler<"task.remove_reminder"> = async ({ task: task_guid }, context) => {
  const task = await readTask(task_guid, context);
  const hasReminder = getReminderMinutes(task) !== undefined;
  if (!hasReminder) context.tip("The task has no reminder.");
  planReminder(task_guid, task, undefined, context);
  return { task_id: task_guid, removed: hasReminder };
};
