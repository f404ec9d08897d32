import { type Api, getPage, throwApiError } from "../api.ts";
import type { People } from "../people.ts";
import { type CalendarEvent, DAY_MS, isAttending, listInstances, type Room, ZONE_OFFSET_MS } from "./model.ts";

const MAX_SERIES_DAYS = 731;
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)$/;

const formatRfc3339 = (ms: number): string => `${new Date(ms + ZONE_OFFSET_MS).toISOString().slice(0, 19)}+08:00`;

/** Whether `room` accepts `event`: it is enabled and free for each occurrence, and a series ends within two years. */
export function acceptsEvent(room: Room, event: CalendarEvent, events: CalendarEvent[]): boolean {
  const limit = event.start + MAX_SERIES_DAYS * DAY_MS;
  const occurrences = listInstances([event], event.start, limit + MAX_SERIES_DAYS * DAY_MS);
  if (occurrences.some(({ start }) => start > limit)) return false;
  const getUid = ({ event_id }: CalendarEvent): string => event_id.split("_")[0];
  const unavailable: { start: number; end: number }[] = listInstances(
    events,
    event.start,
    (occurrences.at(-1) ?? event).end,
  )
    .filter((other) => getUid(other) !== getUid(event) && isAttending(other, room.room_id));
  const { status = true, disable_start_time: from = 0, disable_end_time: to = 0 } = room.room_status ?? {};
  if (!status || +from) unavailable.push({ start: +from * 1000, end: +to * 1000 || Infinity });
  return !occurrences.some(({ start, end }) => unavailable.some((other) => other.start < end && start < other.end));
}

/** Registers the free/busy and room routes. */
export function serveAvailability(api: Api, people: People, events: CalendarEvent[], rooms: Room[]): void {
  function listBusyIntervals(id: string, bounds: (string | null)[], maxDays = Infinity): object[] {
    const [from, to] = bounds.map((time) => RFC_3339.test(time ?? "") ? Date.parse(time!) : NaN);
    if (!(from < to && to - from <= maxDays * DAY_MS)) throwApiError(190002, "invalid time_min or time_max");
    return listInstances(events, from, to)
      .filter((event) => !event.allDay && (event.organizer === id || isAttending(event, id)))
      .map(({ start, end }) => ({ start_time: formatRfc3339(start), end_time: formatRfc3339(end) }));
  }

  api.addRoute<{ user_ids: string[]; time_min: string; time_max: string }>(
    "POST /calendar/v4/freebusy/batch",
    ({ body }) => {
      if (body.user_ids.length < 1 || body.user_ids.length > 10) {
        throwApiError(198001, "the number of user IDs exceeds the limit");
      }
      return {
        freebusy_lists: body.user_ids.map((id) => ({
          user_id: people.get(id).open_id,
          freebusy_items: listBusyIntervals(id, [body.time_min, body.time_max], 14),
        })),
      };
    },
  );
  api.addRoute<{ user_id: string; time_min: string; time_max: string }>(
    "POST /calendar/v4/freebusy/list",
    ({ body }) => ({
      freebusy_list: listBusyIntervals(people.get(body.user_id).open_id, [body.time_min, body.time_max], 90),
    }),
  );
  api.addRoute("GET /meeting_room/freebusy/batch_get", ({ query }) => {
    const ids = query.getAll("room_ids");
    const bounds = [query.get("time_min"), query.get("time_max")];
    if (ids.length > 20) throwApiError(99992402, "field validation failed");
    const entries = ids.map((id) => [id, listBusyIntervals(id, bounds)] as const);
    return {
      free_busy: Object.fromEntries(entries.filter(([, intervals]) => intervals.length > 0)),
      error_room_ids: ids.filter((id) => !rooms.some(({ room_id }) => room_id === id)),
    };
  });
  api.addRoute("GET /vc/v1/rooms", (call) => {
    const { items, ...paging } = getPage(rooms, call, 100);
    return { rooms: items, ...paging };
  }, "tenant");
  api.addRoute<Record<string, string>>("POST /vc/v1/rooms/search", ({ body }) => {
    const hits = rooms.filter(({ name }) => name.includes(body.keyword ?? ""));
    const { items, ...paging } = getPage(hits, { query: new URLSearchParams(body) }, 100);
    return { rooms: items, ...paging };
  }, "user");
}
