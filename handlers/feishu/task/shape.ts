/**
 * Converts tasks between Feishu's wire format and the result format.
 * @module
 */
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import type { Moment } from "../../../src/handler/time/codec.ts";
import { formatDate, formatTime } from "../../../src/handler/time/format.ts";
import { toLocalRange } from "../calendar/timing.ts";
import { DAY_MS } from "../shared/spans.ts";

/** An all-day timestamp is midnight UTC, regardless of the time zone. */
interface TaskTime {
  timestamp?: string;
  is_all_day?: boolean;
}

export interface Member {
  id?: string;
  role?: string;
}

/** The fields that all task endpoints return. */
export interface WireTask {
  guid?: string;
  summary?: string;
  due?: TaskTime;
  completed_at?: string;
  members?: Member[];
  subtask_count?: number;
  url?: string;
}

export interface TaskResult {
  task_id?: string;
  summary?: string;
  due?: string;
  overdue?: boolean;
  completed_at?: string;
  assignees: string[];
  subtasks?: number;
  url?: string;
}

export const isDone = ({ completed_at }: WireTask): boolean => Number(completed_at) > 0;

export const getMemberIdsByRole = (members: Member[] | undefined, targetRole: string): string[] =>
  (members ?? []).flatMap(({ id, role }) => id && role === targetRole ? [id] : []);

export const toTaskTime = ({ ms, date, allDay }: Moment): Required<TaskTime> => ({
  timestamp: String(allDay ? Date.parse(date) : ms),
  is_all_day: allDay,
});

export function formatTaskTime(time: TaskTime | undefined, timeZone: string): string | undefined {
  const ms = Number(time?.timestamp);
  return !ms ? undefined : time?.is_all_day ? formatDate(ms, "UTC") : formatTime(ms, timeZone);
}

/**
 * Returns the deadline in epoch milliseconds, or Infinity if there is none. An all-day task is due at the end of its
 * day in `timeZone`.
 */
export function getDeadline({ due }: WireTask, timeZone: string): number {
  const ms = Number(due?.timestamp) || Infinity;
  if (!due?.is_all_day || ms === Infinity) return ms;
  return toLocalRange({ start: ms, end: ms + DAY_MS, allDay: true }, timeZone).end - 1;
}

export function formatTask(task: WireTask, { now, timeZone }: BaseHandlerContext): TaskResult {
  return {
    task_id: task.guid,
    summary: task.summary,
    due: formatTaskTime(task.due, timeZone),
    overdue: (!isDone(task) && getDeadline(task, timeZone) < now) || undefined,
    completed_at: task.completed_at,
    assignees: getMemberIdsByRole(task.members, "assignee"),
    subtasks: task.subtask_count || undefined,
    url: task.url,
  };
}
