import { mapBatches } from "../../../src/handler/batching.ts";
import { invalid, ToolError } from "../../../src/core/errors.ts";
import { findRequester } from "../shared/me.ts";
import { tryEach } from "../../../src/handler/concurrency.ts";
import { prefixError } from "../../../src/handler/error_capture.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { Context, Handler } from "../types.ts";
import {
  MINUTE_MS,
  type Range,
  resolveRange,
  splitIntoWindows,
  subtractRanges,
  toFreeBusyBounds,
  toZonedDateTime,
} from "./ranges.ts";
import { fetchBookings, resolveRooms, toRange } from "./rooms.ts";

type Booking = { start_time: string; end_time: string; rsvp_status?: string };

const MAX_USERS_PER_REQUEST = 10;
const MAX_DAYS_PER_REQUEST = 14;
const DEFAULT_DAYS = 7;
const MAX_DAYS = 62;
const WORKING_HOURS = [9, 18];
const FRIDAY = 5;
const QUARTER_HOUR_MS = 15 * MINUTE_MS;

function getWorkingHours(range: Range, timeZone: string): Range[] {
  const hours: Range[] = [];
  let day = toZonedDateTime(range.start, timeZone).startOfDay();
  for (; day.epochMilliseconds < range.end; day = day.add({ days: 1 }).startOfDay()) {
    const [workStart, workEnd] = WORKING_HOURS.map((hour) => day.with({ hour }).epochMilliseconds);
    if (day.dayOfWeek <= FRIDAY) {
      hours.push({ start: Math.max(workStart, range.start), end: Math.min(workEnd, range.end) });
    }
  }
  return hours.filter(({ start, end }) => start < end);
}

const toBusyRanges = (items: Booking[] | undefined): Range[] =>
  (items ?? []).filter(({ rsvp_status }) => rsvp_status !== "decline" && rsvp_status !== "removed").map(toRange);

async function fetchBusyRanges(
  people: string[],
  range: Range,
  context: Context<"calendar.v4.freebusy.batch" | "calendar.v4.freebusy.list">,
): Promise<Range[]> {
  const busy: Range[] = [];
  const errorsByUser = new Map<string, ToolError>();
  for (const window of splitIntoWindows(range, MAX_DAYS_PER_REQUEST)) {
    const windowFields = { ...toFreeBusyBounds(window, context.timeZone), need_rsvp_status: true };
    const freeBusyLists = await mapBatches(people, MAX_USERS_PER_REQUEST, async (user_ids) => {
      const reply = await context.call("calendar.v4.freebusy.batch", { body: { user_ids, ...windowFields } });
      return reply.freebusy_lists;
    });
    for (const { freebusy_items: items } of freeBusyLists) busy.push(...toBusyRanges(items));
    const returnedIds = new Set(freeBusyLists.map(({ user_id }) => user_id));
    // The batch response does not say why it omits a user. A single-user request distinguishes a free calendar from an
    // inaccessible one.
    const omittedIds = people.filter((id) => !returnedIds.has(id) && !errorsByUser.has(id));
    const replies = await tryEach(
      omittedIds,
      (user_id) => context.call("calendar.v4.freebusy.list", { body: { user_id, ...windowFields } }),
    );
    for (const [index, reply] of replies.entries()) {
      if (reply instanceof ToolError) errorsByUser.set(omittedIds[index], reply);
      else busy.push(...toBusyRanges(reply.freebusy_list));
    }
  }
  const [failure] = errorsByUser.values();
  if (!failure) return busy;
  const userIds = [...errorsByUser.keys()].join(", ");
  const error = prefixError(`No free/busy data for ${userIds}, who may be busy at any time`, failure);
  if (errorsByUser.size === people.length) throw error;
  context.partial(error);
  return busy;
}

export const findFreeSlots: Handler<"calendar.find_free_slots"> = async (args, context) => {
  const { attendees = [], minutes, until, room, any_hour: anyHour } = args;
  const { now, timeZone } = context;
  const earliestStart = Math.ceil(now / QUARTER_HOUR_MS) * QUARTER_HOUR_MS;
  const since = args.since ?? { start: now };
  const requestedRange = resolveRange({ since, until }, {
    defaultEnd: since.start + DEFAULT_DAYS * DAY_MS,
    maxDays: MAX_DAYS,
  });
  const range = { start: Math.max(requestedRange.start, earliestStart), end: requestedRange.end };
  if (range.end <= range.start) {
    throw invalid("The range of since and until is in the past.", "Pass a range in the future.");
  }

  const requester = await findRequester(context);
  const people = [...new Set([requester ?? [], attendees].flat())];
  if (people.length === 0) throw invalid("attendees is required when no user is signed in.", "Pass attendees.");
  if (!requester) context.tip("No user is signed in, so only the attendees' calendars were checked.");

  const isLongEnough = ({ start, end }: Range): boolean => end - start >= minutes * MINUTE_MS;
  const hours = anyHour ? [range] : getWorkingHours(range, timeZone);
  let free = subtractRanges(hours, await fetchBusyRanges(people, range, context)).filter(isLongEnough);
  if (free.length === 0 && !anyHour) context.tip("Only Monday to Friday, 9:00 to 18:00, was searched; see any_hour.");
  if (!room) return free;

  const rooms = await resolveRooms(room, people.length, context);
  const bookings = await fetchBookings(rooms, range, context);
  // Assign each slot to the smallest room that is free during it.
  return rooms.flatMap((room) => {
    const slots = subtractRanges(free, bookings.get(room.id)!).filter(isLongEnough);
    free = subtractRanges(free, slots);
    return slots.map((slot) => ({ ...slot, room }));
  }).sort((a, b) => a.start - b.start);
};
