import { conflict, forbidden, invalid } from "../../../src/core/errors.ts";
import { parseNewDeadline } from "../../../src/handler/time/codec.ts";
import { toLocalRange } from "../calendar/timing.ts";
import { findRequester } from "../shared/me.ts";
import type { Context, Handler } from "../types.ts";
import { planTaskPatch } from "./fields.ts";
import { type FullTask, readTask } from "./find.ts";
import { formatTask, formatTaskTime, getMemberIdsByRole, isDone, toTaskTime } from "./shape.ts";

/** The `mode` of a task that each assignee must complete. */
const MODE_ALL_ASSIGNEES = 1;

/** Parses a new due time. Feishu requires it to be of the same kind as the task's start, and not before it. */
function parseDue(input: string, { due, start }: FullTask, context: Context<never>): FullTask["due"] {
  const ms = Number(due?.timestamp);
  const allDay = Boolean(due?.is_all_day);
  const current = ms ? { ms: toLocalRange({ start: ms, end: ms, allDay }, context.timeZone).start, allDay } : undefined;
  const newDue = toTaskTime(parseNewDeadline(input, { name: "due", current }, context));
  const startText = formatTaskTime(start, context.timeZone);
  if (!startText) return newDue;
  if (newDue.is_all_day !== Boolean(start?.is_all_day)) {
    throw invalid(
      `The task starts at ${startText}, and its start and due must both have a time of day, or neither.`,
      newDue.is_all_day ? "Include a time of day in due." : "Pass due without a time of day.",
    );
  }
  if (Number(newDue.timestamp) >= Number(start?.timestamp)) return newDue;
  throw conflict(`due is before the task's start, ${startText}.`, "Pass a later due, or change the start in Feishu.");
}

/** Throws unless the caller created `task`. Feishu rejects anyone else with a server error, which looks transient. */
async function checkCreator({ creator }: FullTask, context: Context<"authen.v1.userInfo.get">): Promise<void> {
  const isCreator = context.identity === "user"
    ? creator?.id === await findRequester(context)
    : creator?.type !== "user";
  if (isCreator || !creator) return;
  throw forbidden(
    "Each assignee must complete this task, and the API lets only its creator complete it.",
    "The user can complete their own part in Feishu.",
  );
}

export const updateTask: Handler<"task.update_task"> = async (args, context) => {
  const { task: task_guid, summary, description, due, clear = [] } = args;
  const conflictingField = clear.find((field) => args[field]);
  if (conflictingField) {
    throw invalid(`${conflictingField} is both set and cleared.`, `Omit ${conflictingField}, or remove it from clear.`);
  }
  const before = await readTask(task_guid, context);
  const dueTime = due ? parseDue(due, before, context) : undefined;
  const values = { summary, description, due: dueTime };
  const setFields = (["summary", "description", "due"] as const).filter((field) => values[field]);
  const selection = { task_guid, fields: [...setFields, ...new Set(clear)] };
  context.plan.hide("summary", "description", "due", "clear");
  return planTaskPatch(selection, { before, values }, context).result;
};

export const completeTask: Handler<"task.complete_task"> = async ({ task: task_guid }, context) => {
  const before = await readTask(task_guid, context);
  // Feishu rejects completing a completed task, which would make a retry fail.
  if (isDone(before)) {
    context.tip("The task is already done, so nothing was changed.");
    return formatTask(before, context);
  }
  if (getMemberIdsByRole(before.members, "assignee").length > 1) {
    if (before.mode === MODE_ALL_ASSIGNEES) await checkCreator(before, context);
    context.plan.note("completes_for_all");
  }
  if (before.repeat_rule) {
    context.plan.note("creates_next_task");
    context.tip("The task repeats, so Feishu moves its rule to a new task. Reopening this one keeps that task.");
  }
  const values = { completed_at: String(context.now) };
  return planTaskPatch({ task_guid, fields: ["completed_at"] }, { before, values }, context).result;
};

export const reopenTask: Handler<"task.reopen_task"> = async ({ task: task_guid }, context) => {
  const before = await readTask(task_guid, context);
  if (!isDone(before)) {
    context.tip("The task is already open, so nothing was changed.");
    return { task: before };
  }
  return { task: planTaskPatch({ task_guid, fields: ["completed_at"] }, { before, values: {} }, context).task };
};
