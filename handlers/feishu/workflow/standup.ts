import { ToolError } from "../../../src/core/errors.ts";
import { prefixError, tryCall } from "../../../src/handler/error_capture.ts";
import { formatEvent, listOccurrences, type WireEvent } from "../calendar/agenda.ts";
import { getUserCalendarId } from "../calendar/calendars.ts";
import { resolveRange, toZonedDateTime } from "../calendar/ranges.ts";
import { parseWireTimes } from "../calendar/timing.ts";
import { listAssignedTasks } from "../task/find.ts";
import { listOpenTasks } from "../task/read.ts";
import { formatTask, getDeadline } from "../task/shape.ts";
import type { Handler } from "../types.ts";

const MAX_DAYS = 8;
/** The number of days since the previous weekday, indexed from Monday to Sunday. */
const DAYS_SINCE_PREVIOUS_WEEKDAY = [3, 1, 1, 1, 1, 1, 2];

/** Returns the titles in each group of overlapping events. `events` must be sorted by start time. */
function findOverlaps(events: WireEvent[]): string[][] {
  const groups: string[][] = [];
  let busyUntil = -Infinity;
  for (const event of events) {
    const { start, end, allDay } = parseWireTimes(event);
    if (allDay || event.free_busy_status === "free" || event.self_rsvp_status === "decline") continue;
    if (start >= busyUntil) groups.push([]);
    groups.at(-1)!.push(event.summary ?? "");
    busyUntil = Math.max(busyUntil, end);
  }
  return groups.filter((group) => group.length > 1);
}

export const getStandupReport: Handler<"workflow.get_standup_report"> = async ({ day }, context) => {
  const { timeZone } = context;
  const firstDay = toZonedDateTime(day.start, timeZone).startOfDay();
  const range = resolveRange({ since: { ...day, start: firstDay.epochMilliseconds } }, {
    defaultEnd: firstDay.add({ days: 1 }).epochMilliseconds,
    maxDays: MAX_DAYS,
  });
  const doneSince = firstDay.subtract({ days: DAYS_SINCE_PREVIOUS_WEEKDAY[firstDay.dayOfWeek - 1] }).epochMilliseconds;

  const results = [
    await tryCall(getUserCalendarId(context).then((id) => listOccurrences(id, range, context))),
    await tryCall(listOpenTasks(context)),
    await tryCall(listAssignedTasks(true, context)),
  ] as const;
  if (results.every((result) => result instanceof ToolError)) throw results[0];
  function unwrapResult<T>(result: T | ToolError, name: string): T | undefined {
    if (!(result instanceof ToolError)) return result;
    context.partial(prefixError(`Failed to load the ${name}`, result));
  }
  const events = unwrapResult(results[0], "events");
  const incompleteTasks = unwrapResult(results[1], "open tasks");
  const dueTasks = incompleteTasks?.filter((task) => getDeadline(task, timeZone) < range.end);
  const completedTasks = unwrapResult(results[2], "completed tasks")
    ?.filter(({ completed_at }) => Number(completed_at) >= doneSince && Number(completed_at) < range.end);
  return {
    events: events?.map((event) => formatEvent(event, timeZone)),
    clashes: events && findOverlaps(events),
    due: dueTasks?.map((task) => formatTask(task, context)),
    other_open_tasks: incompleteTasks && incompleteTasks.length - dueTasks!.length,
    done: completedTasks?.map((task) => formatTask(task, context)),
  };
};
