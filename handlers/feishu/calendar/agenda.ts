import { ToolError } from "../../../src/core/errors.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { Context, Handler } from "../types.ts";
import { getUserCalendarId } from "./calendars.ts";
import { formatUnixSeconds, MINUTE_MS, type Range, resolveRange, splitIntoWindows, toZonedDateTime } from "./ranges.ts";
import { formatTiming, parseWireTimes, toLocalRange, type WireTimes } from "./timing.ts";

/** The event fields that `update_event` can change. */
export interface EventContent extends WireTimes {
  summary?: string;
  description?: string;
  location?: { name?: string };
  recurrence?: string;
}

/** The event fields common to the event endpoints. */
export interface WireEvent extends EventContent {
  event_id?: string;
  status?: string;
  organizer_calendar_id?: string;
  attendee_ability?: string;
  free_busy_status?: string;
  self_rsvp_status?: string;
  app_link?: string;
  vchat?: { meeting_url?: string };
  event_organizer?: { display_name?: string };
  attendees?: { type?: string; display_name?: string; rsvp_status?: string }[];
}

export interface FormattedEvent {
  event_id?: string;
  summary?: string;
  start: string;
  end: string;
  repeats?: boolean;
  location?: string;
  rooms?: string[];
  organizer?: string;
  my_reply?: string;
  meeting_url?: string;
}

type ViewContext = Context<"calendar.v4.calendarEvent.instanceView">;

/** `instanceView` requires a range shorter than 40 days. */
const WINDOW_DAYS = 39;
const MAX_DAYS = 731;
const TOO_MANY_INSTANCES = 193104;
const MIN_WINDOW_MS = 60 * MINUTE_MS;

/**
 * Returns the original start in ms. An event id is `<uid>_<original start in seconds>`, with 0 for a single event or a
 * whole series.
 */
export const getOriginalStart = (id = ""): number => Number(id.slice(id.lastIndexOf("_") + 1)) * 1000 || 0;
export const getSeriesId = (id = ""): string => id.replace(/_\d+$/, "_0");

export const isActive = ({ status }: WireEvent): boolean => status !== "cancelled";
export const isRecurring = (event: WireEvent): boolean => Boolean(event.recurrence || getOriginalStart(event.event_id));

export const getRoomNames = ({ attendees = [] }: WireEvent): string[] =>
  attendees.filter(({ type, rsvp_status }) => type === "resource" && !["decline", "removed"].includes(rsvp_status!))
    .map(({ display_name }) => display_name ?? "");

export function formatEvent(event: WireEvent, timeZone: string): FormattedEvent {
  return {
    event_id: event.event_id,
    summary: event.summary,
    ...formatTiming(parseWireTimes(event), timeZone),
    repeats: isRecurring(event) || undefined,
    location: event.location?.name,
    rooms: getRoomNames(event),
    organizer: event.event_organizer?.display_name,
    my_reply: event.self_rsvp_status,
    meeting_url: event.vchat?.meeting_url,
  };
}

async function fetchInstances(calendar_id: string, { start, end }: Range, context: ViewContext): Promise<WireEvent[]> {
  try {
    const query = { start_time: formatUnixSeconds(start), end_time: formatUnixSeconds(end) };
    return (await context.call("calendar.v4.calendarEvent.instanceView", { path: { calendar_id }, query })).items ?? [];
  } catch (error) {
    const hasTooManyInstances = error instanceof ToolError && error.info.api_code === TOO_MANY_INSTANCES;
    if (!hasTooManyInstances || end - start <= MIN_WINDOW_MS) throw error;
    const middle = (start + end) / 2;
    const firstHalf = await fetchInstances(calendar_id, { start, end: middle }, context);
    return [...firstHalf, ...await fetchInstances(calendar_id, { start: middle, end }, context)];
  }
}

/** Returns the occurrences that overlap `range`, in chronological order. `range` must be shorter than 40 days. */
export async function listOccurrences(calendarId: string, range: Range, context: ViewContext): Promise<WireEvent[]> {
  const eventsById = new Map(
    (await fetchInstances(calendarId, range, context)).map((event) => [event.event_id, event]),
  );
  // Feishu stores all-day events in UTC, so the response can include those of the previous or next day.
  return [...eventsById.values()].filter(isActive)
    .map((event) => ({ event, ...toLocalRange(parseWireTimes(event), context.timeZone) }))
    .filter(({ start, end }) => start < range.end && (end > range.start || start === range.start))
    .sort((a, b) => a.start - b.start || a.end - b.end || a.event.event_id!.localeCompare(b.event.event_id!))
    .map(({ event }) => event);
}

export const listEvents: Handler<"calendar.list_events"> = async ({ calendar, ...times }, context) => {
  const { now, timeZone } = context;
  const midnight = toZonedDateTime(times.since.start, timeZone).add({ days: 1 }).startOfDay().epochMilliseconds;
  const range = resolveRange(times, { defaultEnd: Math.max(midnight, now), maxDays: MAX_DAYS });
  const calendarId = calendar ?? await getUserCalendarId(context);
  const windows = splitIntoWindows(range, WINDOW_DAYS);
  return async (position, size) => {
    const events: WireEvent[] = [];
    let index = Number(position ?? 0);
    for (; index < windows.length && events.length < size; index++) {
      const window = windows[index];
      const startsInWindow = (event: WireEvent): boolean =>
        toLocalRange(parseWireTimes(event), timeZone).start >= window.start;
      events.push(
        ...(await listOccurrences(calendarId, window, context)).filter((event) => index === 0 || startsInWindow(event)),
      );
    }
    if (events.length === 0 && !position) {
      context.tip(`No events from ${formatTime(range.start, timeZone)} to ${formatTime(range.end, timeZone)}.`);
    }
    const items = events.map((event) => formatEvent(event, timeZone));
    return { items, next: index < windows.length ? String(index) : undefined };
  };
};

export const searchEvents: Handler<"calendar.search_events"> = async ({ query, since, until, calendar }, context) => {
  const { now, timeZone } = context;
  const yearMs = 365 * DAY_MS;
  const range = (since ?? until) && resolveRange(
    { since: since ?? { start: until!.start - yearMs }, until },
    { defaultEnd: Math.max(now, since?.start ?? now) + yearMs },
  );
  const filter = range &&
    {
      start_time: { timestamp: formatUnixSeconds(range.start) },
      end_time: { timestamp: formatUnixSeconds(range.end) },
    };
  return context.pages(
    "calendar.v4.calendarEvent.search",
    { path: { calendar_id: calendar ?? await getUserCalendarId(context) }, body: { query, filter } },
    (events) => events.filter(isActive).map((event) => formatEvent(event, timeZone)),
  );
};
