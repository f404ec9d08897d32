/**
 * Resolves a title, id or link to a single event.
 * @module
 */
import { ambiguous, forbidden, invalid, notFound, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { normalizeName, selectSearchResult } from "../../../src/handler/matching.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { Codec, CodecContext, Handler } from "../types.ts";
import {
  type EventContent,
  formatEvent,
  getOriginalStart,
  getRoomNames,
  getSeriesId,
  isActive,
  isRecurring,
  listOccurrences,
  type WireEvent,
} from "./agenda.ts";
import { getPrimaryCalendarId, getUserCalendarId } from "./calendars.ts";
import { type Period, type Range, resolveRange, toZonedDateTime } from "./ranges.ts";
import { describeTiming, parseWireTimes, type Timing, toLocalRange, toPreviewTime } from "./timing.ts";

type EventContext = CodecContext<"event">;

interface SearchScope {
  calendar?: string;
  on?: Period;
  series?: boolean;
}

export type EventPath = { calendar_id: string; event_id: string };

/** The resolved value of the `event` parameter. */
export interface ResolvedEvent {
  calendarId: string;
  id: string;
  summary: string;
  timing: Timing;
  content: EventContent;
  organizerCalendarId?: string;
  mayEdit: boolean;
  isSeries: boolean;
  repeats: boolean;
  hasRoom: boolean;
}

const SEARCH_DAYS = 35;
const MAX_TITLES = 30;

function parseEventId(input: string): string | undefined {
  if (/^[\w-]+_(0|\d{9,10})$/.test(input)) return input;
  if (!/^https?:\/\//.test(input)) return;
  const query = URL.parse(input)?.searchParams;
  const key = query?.get("key");
  if (key) return `${key}_${query?.get("originalTime") || 0}`;
  throw invalid("event is a link that contains no event id.", "Pass the event's title, and its day as `on`.");
}

export async function fetchEvent(
  calendar_id: string,
  event_id: string,
  context: EventContext,
): Promise<WireEvent> {
  // Feishu stores an occurrence only after it is modified. Until then, only `instanceView` returns its times.
  const originalStart = getOriginalStart(event_id);
  const nearbyEvents = originalStart
    ? await listOccurrences(calendar_id, { start: originalStart - DAY_MS, end: originalStart + DAY_MS }, context)
    : [];
  const query = { need_attendee: true, max_attendee_num: 100, need_meeting_settings: true };
  const request = { path: { calendar_id, event_id }, query };
  const event = nearbyEvents.find((event) => event.event_id === event_id) ??
    (await context.call("calendar.v4.calendarEvent.get", request)).event;
  if (event && isActive(event)) return event;
  throw notFound(`Event ${event_id} was cancelled.`, "List the remaining events with calendar.list_events.");
}

function getSearchRange(on: Period | undefined, { now, timeZone }: EventContext): Range {
  if (on) return resolveRange({ since: on }, { defaultEnd: on.start + 1000, maxDays: SEARCH_DAYS });
  const start = toZonedDateTime(now, timeZone).startOfDay().epochMilliseconds;
  return { start, end: start + SEARCH_DAYS * DAY_MS };
}

/** Returns one occurrence per series: the first that has not ended, or else the last. */
function selectNextOccurrences(events: WireEvent[], { now, timeZone }: EventContext): WireEvent[] {
  return [...Map.groupBy(events, ({ event_id }) => getSeriesId(event_id)).values()].map((occurrences) =>
    occurrences.find((event) => toLocalRange(parseWireTimes(event), timeZone).end > now) ?? occurrences.at(-1)!
  );
}

async function searchOccurrences(
  input: string,
  calendarId: string,
  scope: SearchScope,
  context: EventContext,
): Promise<WireEvent> {
  const events = await listOccurrences(calendarId, getSearchRange(scope.on, context), context);
  const id = parseEventId(input);
  const matches = events.filter(({ event_id, summary = "" }) =>
    id ? getSeriesId(event_id) === id : normalizeName(summary).includes(normalizeName(input))
  );
  if (matches.length === 0) {
    const titles = [...new Set(events.map(({ summary }) => summary))].slice(0, MAX_TITLES);
    const rangeText = scope.on ? "at that time" : `in the next ${SEARCH_DAYS} days`;
    throw notFound(
      `There is no event "${truncateText(input)}" ${rangeText}.`,
      "Check the title, or pass its day as `on`.",
      {
        titles,
      },
    );
  }
  const candidates = scope.on && !scope.series ? matches : selectNextOccurrences(matches, context);
  const hits = candidates.map((event) => ({
    id: event.event_id!,
    name: event.summary,
    when: describeTiming(parseWireTimes(event), context.timeZone),
  }));
  if (id && hits.length > 1) {
    throw ambiguous(`Series ${id} has several occurrences in the range of \`on\`.`, "Pass the id of one occurrence.", {
      candidates: hits,
    });
  }
  return candidates[id ? 0 : hits.indexOf(selectSearchResult(input, hits, { entityType: "event", context }))];
}

async function findEvent(input: string, scope: SearchScope, context: EventContext): Promise<[string, WireEvent]> {
  const id = parseEventId(input);
  // The bot's calendar contains events booked for all users, so titles are searched there only if `calendar` names it.
  const calendarId = scope.calendar ?? await (id ? getPrimaryCalendarId : getUserCalendarId)(context);
  const event = id ? await fetchEvent(calendarId, id, context) : undefined;
  const needsSearch = !event || (event.recurrence && scope.on);
  return [calendarId, needsSearch ? await searchOccurrences(input, calendarId, scope, context) : event];
}

export const eventCodec: Codec<"event"> = async (input, context, { resolvedArgs }) => {
  const [calendarId, event] = await findEvent(input, resolvedArgs, context);
  const timing = parseWireTimes(event);
  const { event_id: id = input, summary = "", organizer_calendar_id: organizerCalendarId } = event;
  const { description, location, recurrence, start_time, end_time } = event;
  const value: ResolvedEvent = {
    calendarId,
    id,
    summary,
    timing,
    content: { summary, description, location, recurrence, start_time, end_time },
    organizerCalendarId,
    mayEdit: event.attendee_ability === "can_modify_event",
    isSeries: Boolean(recurrence) && !getOriginalStart(id),
    repeats: isRecurring(event),
    hasRoom: getRoomNames(event).length > 0,
  };
  const time = toPreviewTime(timing, context.timeZone);
  return { value, shown: { label: "event_with_time", values: { summary, time } } };
};

/** Returns the path parameters for a write to `event`. Throws if `event` is a whole series and `series` is not set. */
export function resolveWritePath(
  { event, series }: { event: ResolvedEvent; series?: boolean },
  context: Pick<EventContext, "plan">,
): EventPath {
  if (event.isSeries && !series) {
    throw invalid(
      `event ${event.id} is a whole series.`,
      "Pass the day of one occurrence as `on`, or set `series` to change all occurrences.",
    );
  }
  context.plan.hide("on", "series");
  if (event.repeats && series) context.plan.note("applies_to_series");
  else if (event.repeats) context.plan.note("applies_to_occurrence");
  return { calendar_id: event.calendarId, event_id: series ? getSeriesId(event.id) : event.id };
}

export const isOnOrganizerCalendar = ({ calendarId, organizerCalendarId = calendarId }: ResolvedEvent): boolean =>
  organizerCalendarId === calendarId;

/** Throws unless the event was found on its organizer's calendar. This runs before approval is requested. */
export function checkOrganizer(event: ResolvedEvent): void {
  const { organizerCalendarId, summary } = event;
  if (isOnOrganizerCalendar(event)) return;
  throw forbidden(
    `"${truncateText(summary)}" is organized from another calendar.`,
    `Ask its organizer, or decline it. With write access to ${organizerCalendarId}, pass that as calendar.`,
  );
}

export const getEvent: Handler<"calendar.get_event"> = async ({ event: input, ...scope }, context) => {
  const [calendarId, event] = await findEvent(input, scope, context);
  const isOccurrence = getOriginalStart(event.event_id) > 0;
  const { recurrence } = isOccurrence ? await fetchSeries(calendarId, event, context) : event;
  return {
    ...formatEvent(event, context.timeZone),
    description: event.description,
    repeat: recurrence,
    url: event.app_link,
  };
};

/**
 * Returns the series of an occurrence, or `{}` on failure. An attendee of a single occurrence cannot read its series.
 */
async function fetchSeries(calendarId: string, { event_id }: WireEvent, context: EventContext): Promise<WireEvent> {
  const series = await tryCall(fetchEvent(calendarId, getSeriesId(event_id), context));
  if (!(series instanceof ToolError)) return series;
  context.tip(`The repeat rule could not be read: ${series.message}`);
  return {};
}
