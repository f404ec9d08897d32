/**
 * The sandbox's events and rooms, and the expansion of a series into occurrences.
 * @module
 */
import { DAY_MS, generateDays, parseRule } from "./recurrence.ts";

export { DAY_MS };

/** A user, chat or room that is invited to an event. */
export interface Attendee {
  /** The attendee type. `resource` is a meeting room. */
  type: "user" | "chat" | "resource";
  /** An open_id, chat_id or room_id. */
  id: string;
  /** The reply: `needs_action`, `accept`, `tentative` or `decline`. */
  rsvp_status: string;
  /** The open_id of a room's contact. A room declines an event of the app without one. */
  operate_id?: string;
}

/** A single event, a series, or one occurrence of a series. It is on its organizer's and its attendees' calendars. */
export interface CalendarEvent {
  /** `<uid>_0`, or for an occurrence `<uid>_<original start in seconds>`. */
  event_id: string;
  /** An open_id, or the app's id. */
  organizer: string;
  /** The title. */
  summary: string;
  /** The notes below the title. */
  description?: string;
  /** The location, as free text. A booked room is in `attendees`. */
  location?: { name?: string };
  /** The start time in Unix ms. An all-day event starts at midnight UTC. */
  start: number;
  /** The end time in Unix ms. An all-day event ends at midnight UTC. */
  end: number;
  /** Whether the API returns `start` and `end` as dates instead of timestamps. */
  allDay?: boolean;
  /** The RFC 5545 rule of a series, such as `FREQ=WEEKLY;BYDAY=MO`. */
  recurrence?: string;
  /** Whether the event was deleted. A deleted event remains in {@link Calendars.events}. */
  cancelled?: boolean;
  /** The attendees' permission. `can_modify_event` allows them to edit the event. */
  attendee_ability?: string;
  /** The reminders, each in minutes before the start. */
  reminders?: { minutes: number }[];
  /** The video meeting. `meeting_settings` is returned only on request. */
  vchat?: { vc_type?: string; meeting_settings?: object };
  /** The invited users, chats and rooms, with their replies. */
  attendees: Attendee[];
}

/** A meeting room. */
export interface Room {
  /** The id, which starts with `omm_`. */
  room_id: string;
  /** The display name. */
  name: string;
  /** The number of seats. */
  capacity: number;
  /** Whether the room is enabled, and a period in Unix seconds in which it is not. An end of "0" means forever. */
  room_status?: { status: boolean; schedule_status?: boolean; disable_start_time?: string; disable_end_time?: string };
}

/** How long a new event or task is missing from search results. */
export const SEARCH_DELAY_MS = 5000;
export const HOUR_MS = 3_600_000;
/** The tenant's time zone is Asia/Shanghai, which has no daylight saving time. */
export const ZONE_OFFSET_MS = 8 * HOUR_MS;

/** Returns the number of days since 1970-01-01 in Asia/Shanghai. */
export const toEpochDay = (ms: number): number => Math.floor((ms + ZONE_OFFSET_MS) / DAY_MS);

function* generateOccurrences(series: CalendarEvent, until: number): Generator<CalendarEvent> {
  const rule = parseRule(series.recurrence!);
  const firstDay = toEpochDay(series.start);
  const lastStart = Date.parse(
    rule.UNTIL?.replace(
      /^(....)(..)(..)(?:(T..)(..)(..Z))?$/,
      (_, year, month, day, hour, minute, second) =>
        `${year}-${month}-${day}${hour ? `${hour}:${minute}:${second}` : "T15:59:59Z"}`,
    ) ?? "",
  ) || Infinity;
  for (const day of generateDays(rule, firstDay, toEpochDay(Math.min(until, lastStart)))) {
    const start = series.start + (day - firstDay) * DAY_MS;
    if (start > lastStart) return;
    const event_id = series.event_id.replace(/0$/, String(start / 1000));
    yield { ...series, event_id, start, end: start + series.end - series.start, recurrence: undefined };
  }
}

/** Returns the instances that overlap a range, with each series expanded. A stored occurrence overrides its series. */
export function listInstances(events: CalendarEvent[], from: number, to: number): CalendarEvent[] {
  const storedIds = new Set(events.map(({ event_id }) => event_id));
  return events.filter(({ cancelled }) => !cancelled)
    .flatMap((event) =>
      event.recurrence
        ? [...generateOccurrences(event, to)].filter((occurrence) => !storedIds.has(occurrence.event_id))
        : event
    )
    .filter(({ start, end }) => start < to && end > from);
}

/** Whether the user or room `id` is an attendee and has not declined. */
export const isAttending = ({ attendees }: CalendarEvent, id: string): boolean =>
  attendees.some((attendee) => attendee.id === id && attendee.rsvp_status !== "decline");
