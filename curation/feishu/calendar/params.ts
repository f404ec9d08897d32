import { boolean, coded, id, type Param, type TimeOptions } from "../../../src/declaration/mod.ts";

type Params = Readonly<Record<string, Param>>;

/** The endpoints that `findEvent` calls. */
export const EVENT_LOOKUPS: readonly string[] = [
  "calendar.v4.calendar.primary",
  "calendar.v4.calendarEvent.get",
  "calendar.v4.calendarEvent.instanceView",
];

/** The endpoints that resolve a room and load its bookings. */
export const ROOM_LOOKUPS: readonly string[] = [
  "meeting_room.v1.freebusy.batchGet",
  "vc.v1.room.list",
  "vc.v1.room.search",
];

/** An event in a list. The times of an all-day event are dates, and `end` is its last day. */
export const EVENT_FIELDS = `event_id?: string; summary?: string; start?: string; end?: string; repeats?: boolean;
  location?: string; rooms?: string[]; organizer?: string; my_reply?: string; meeting_url?: string`;

/** An instant or a range of whole days, so that "next week" alone specifies both a start and an end. */
export const period = (description?: string, { direction }: TimeOptions = {}): Param =>
  coded(
    { name: "period", yields: "{ start: number; end?: number }", options: direction ? { direction } : {} },
    description,
  );

/** An event's start or end. A time of day or an offset is relative to the preceding `start` or `event` parameter. */
export const eventTime = (description?: string): Param =>
  coded({ name: "eventTime", yields: "{ ms: number; allDay: boolean }" }, description);

export const calendar = (): Param =>
  coded(
    { name: "calendar", yields: "string", lookups: ["calendar.v4.calendar.list", "calendar.v4.calendar.primary"] },
    "Name or id of another calendar.",
  ).optional();

export const room = (): Param => id('A meeting room\'s name, or "any".').optional();

const WIRE_TIME = "{ date?: string; timestamp?: string; timezone?: string }";
const EVENT_TYPE = `{
  calendarId: string; id: string; summary: string; timing: { start: number; end: number; allDay: boolean };
  organizerCalendarId?: string; mayEdit: boolean; isSeries: boolean; repeats: boolean; hasRoom: boolean;
  content: {
    summary?: string; description?: string; location?: { name?: string }; recurrence?: string;
    start_time?: ${WIRE_TIME}; end_time?: ${WIRE_TIME};
  };
}`;

/** The search scope for an event. The `event` codec reads these parameters, so they must precede it. */
export const EVENT_SCOPE_PARAMS: { calendar: Param; on: Param } = {
  calendar: calendar(),
  on: period("The day or week of a title. By default its next occurrence.").optional(),
};

const event = coded({ name: "event", yields: EVENT_TYPE, lookups: EVENT_LOOKUPS }, "Title, id or link.");

export const ONE_EVENT: Params = { ...EVENT_SCOPE_PARAMS, event };
export const EVENT_OR_SERIES: Params = {
  ...EVENT_SCOPE_PARAMS,
  series: boolean("Every occurrence, not one.").optional(),
  event,
};

export const EXAMPLE_EVENT = "0a1b2c3d-1111-4222-8333-444455556666_0";
