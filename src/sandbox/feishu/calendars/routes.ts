import { type Api, type ApiCall, APP_ID, createDeduplicator, getPage, throwApiError } from "../api.ts";
import { acceptsEvent, serveAvailability } from "./availability.ts";
import { type Attendee, type CalendarEvent, DAY_MS, listInstances, type Room, SEARCH_DELAY_MS } from "./model.ts";
import { checkRule } from "./recurrence.ts";
import { seedEvents, seedRooms } from "./seed.ts";
import type { Chats } from "../chats/routes.ts";
import type { People } from "../people.ts";

/** The events of all users, and the meeting rooms. */
export interface Calendars {
  /** Single events, recurring series, and modified occurrences. */
  events: CalendarEvent[];
  /** The meeting rooms. A booking is an attendee of type `resource` on an event. */
  rooms: Room[];
  /** Returns the instances that overlap the range `from` to `to`, in ms, with each series expanded. */
  listEventInstances(from: number, to: number): CalendarEvent[];
}

type WireTime = { date?: string; timestamp?: string };
type EventBody =
  & Pick<
    CalendarEvent,
    "summary" | "description" | "location" | "recurrence" | "attendee_ability" | "reminders" | "vchat"
  >
  & { start_time?: WireTime; end_time?: WireTime };
type Invitee = { type: Attendee["type"]; user_id?: string; chat_id?: string; room_id?: string; operate_id?: string };
type InvitationBody = { attendees: Invitee[]; add_operator_to_attendee?: boolean };

const EVENTS_PATH = "/calendar/v4/calendars/:calendar_id/events";
const ID_FIELDS = { user: "user_id", chat: "chat_id", resource: "room_id" } as const;
/** The permissions on an event, in ascending order. */
const ABILITIES = ["none", "can_see_others", "can_invite_others", "can_modify_event", "organizer"];

const hasAbility = (
  { organizer, attendee_ability = "none" }: CalendarEvent,
  { actor }: ApiCall,
  ability: string,
): boolean => organizer === actor || ABILITIES.indexOf(attendee_ability) >= ABILITIES.indexOf(ability);

const getCalendarId = (actor: string): string => `feishu.cn_${actor}@group.calendar.feishu.cn`;

function readTimes({ start_time = {}, end_time = {} }: EventBody): Pick<CalendarEvent, "start" | "end" | "allDay"> {
  const allDay = start_time.date !== undefined;
  const [start, end] = [start_time, end_time].map(({ date, timestamp }) =>
    allDay ? (timestamp ? NaN : Date.parse(date!)) : /^\d{1,10}$/.test(timestamp!) ? Number(timestamp) * 1000 : NaN
  );
  return start <= end ? { start, end, allDay } : throwApiError(190002, "invalid start_time or end_time");
}

export function serveCalendars(api: Api, people: People, chats: Chats): Calendars {
  const events = seedEvents(api.now());
  const rooms = seedRooms();
  const searchableTimes = new WeakMap<CalendarEvent, number>();
  const runOnce = createDeduplicator();
  const listEventInstances = (from: number, to: number): CalendarEvent[] => listInstances(events, from, to);
  const findName = (id: string): string | undefined =>
    (people.all.find(({ open_id }) => open_id === id) ?? rooms.find(({ room_id }) => room_id === id) ??
      chats.all.find(({ chat_id }) => chat_id === id))?.name;

  const serializeAttendees = ({ attendees, organizer }: CalendarEvent): object[] =>
    attendees.map(({ type, id, rsvp_status, operate_id }) => ({
      type,
      operate_id,
      attendee_id: `${type}_${id}`,
      [ID_FIELDS[type]]: id,
      display_name: findName(id),
      rsvp_status,
      is_organizer: id === organizer,
    }));

  function serializeEvent(event: CalendarEvent, { actor }: ApiCall): object {
    const { start, end, allDay, organizer, cancelled, attendees, vchat, ...fields } = event;
    const [uid, originalStart] = fields.event_id.split("_");
    const serializeTime = (ms: number): object =>
      allDay
        ? { date: new Date(ms).toISOString().slice(0, 10) }
        : { timestamp: `${ms / 1000}`, timezone: "Asia/Shanghai" };
    return {
      ...fields,
      start_time: serializeTime(start),
      end_time: serializeTime(end),
      is_exception: originalStart !== "0" && events.includes(event),
      status: cancelled ? "cancelled" : "confirmed",
      organizer_calendar_id: getCalendarId(organizer),
      event_organizer: { user_id: organizer, display_name: findName(organizer) },
      self_rsvp_status: attendees.find(({ id }) => id === actor)?.rsvp_status,
      vchat: vchat && { ...vchat, meeting_settings: undefined },
      app_link: `https://applink.feishu.cn/client/calendar/event/detail?key=${uid}&originalTime=${originalStart}`,
    };
  }

  /** Returns a predicate for the events on the calendar `calendar_id`. Throws unless it is the caller's own. */
  function createCalendarFilter({ actor, path }: ApiCall): (event: CalendarEvent) => boolean {
    if (path.calendar_id !== getCalendarId(actor)) throwApiError(191002, "no calendar access_role", 403);
    return ({ organizer, attendees }) => organizer === actor || attendees.some(({ id }) => id === actor);
  }

  function getEvent(call: ApiCall): CalendarEvent {
    const { event_id } = call.path;
    const originalStart = Number(event_id.split("_")[1]) * 1000;
    const event =
      [...events, ...listEventInstances(originalStart, originalStart + 1)].filter(createCalendarFilter(call))
        .find((event) => event.event_id === event_id) ?? throwApiError(193001, "event not found", 404);
    return event.cancelled ? throwApiError(193003, "event is deleted", 403) : event;
  }

  function checkAbility(call: ApiCall, ability: string, errorCode: number): void {
    if (!hasAbility(getEvent(call), call, ability)) throwApiError(errorCode, "no permission to operate event", 403);
  }

  /** Returns the event for a write. An occurrence is first stored as a separate event. */
  function getStoredEvent(call: ApiCall): CalendarEvent {
    const event = getEvent(call);
    return events.includes(event) ? event : events[events.push(structuredClone(event)) - 1];
  }

  /** Sets each room's RSVP. Rooms respond after the request that invites them or reschedules their event. */
  function updateRoomRsvps(event: CalendarEvent): void {
    for (const attendee of event.attendees.filter(({ type }) => type === "resource")) {
      const room = rooms.find(({ room_id }) => room_id === attendee.id);
      const hasContact = event.organizer !== APP_ID || attendee.operate_id;
      attendee.rsvp_status = room && hasContact && acceptsEvent(room, event, events) ? "accept" : "decline";
    }
  }

  const serializeCalendar = ({ actor }: ApiCall): object => ({
    calendar_id: getCalendarId(actor),
    summary: findName(actor) ?? "Sandbox",
    type: "primary",
    role: "owner",
  });
  api.addRoute(
    "POST /calendar/v4/calendars/primary",
    (call) => ({ calendars: [{ calendar: serializeCalendar(call) }] }),
  );
  api.addRoute("GET /calendar/v4/calendars", (call) => {
    if (Number(call.query.get("page_size") ?? 500) < 50) throwApiError(99992402, "field validation failed");
    return { calendar_list: [serializeCalendar(call)], has_more: false };
  });

  api.addRoute(`GET ${EVENTS_PATH}/instance_view`, (call) => {
    const [from, to] = ["start_time", "end_time"].map((name) => Number(call.query.get(name)) * 1000);
    if (!(to - from < 40 * DAY_MS)) throwApiError(193103, "requested time exceeds the allowed range");
    const instances = listEventInstances(from, to).filter(createCalendarFilter(call));
    if (instances.length >= 1000) throwApiError(193104, "exceeded the maximum instance number");
    const serializeRooms = (event: CalendarEvent): object[] =>
      serializeAttendees({ ...event, attendees: event.attendees.filter(({ type }) => type === "resource") });
    return { items: instances.map((event) => ({ ...serializeEvent(event, call), attendees: serializeRooms(event) })) };
  });
  api.addRoute<{ query: string; filter?: EventBody }>(`POST ${EVENTS_PATH}/search`, (call) => {
    const { query, filter } = call.body;
    const now = api.now();
    const { start, end } = filter ? readTimes(filter) : { start: now - 31 * DAY_MS, end: now + 31 * DAY_MS };
    const hits = events.filter(createCalendarFilter(call)).filter((event) =>
      (event.summary.includes("_") ? event.summary === query : event.summary.includes(query)) &&
      (searchableTimes.get(event) ?? 0) <= now && listInstances([{ ...event, cancelled: false }], start, end).length > 0
    );
    const { items, page_token } = getPage(hits, call, 100);
    return { items: items.map((event) => serializeEvent(event, call)), page_token };
  });
  api.addRoute(`GET ${EVENTS_PATH}/:event_id`, (call) => {
    const event = getEvent(call);
    const attendees = serializeAttendees(event);
    const maxCount = Number(call.query.get("max_attendee_num") ?? 10);
    const attendeeFields = call.query.get("need_attendee") === "true" && hasAbility(event, call, "can_see_others") &&
      { attendees: attendees.slice(0, maxCount), has_more_attendee: attendees.length > maxCount };
    const hasSettings = call.query.get("need_meeting_settings") === "true" &&
      hasAbility(event, call, "can_modify_event");
    return { event: { ...serializeEvent(event, call), ...attendeeFields, ...(hasSettings && { vchat: event.vchat }) } };
  });

  api.addRoute<EventBody>(`POST ${EVENTS_PATH}`, (call) => {
    const { summary, description, location, recurrence, attendee_ability, reminders, vchat } = call.body;
    const key = call.query.get("idempotency_key");
    const times = readTimes(call.body);
    createCalendarFilter(call);
    checkRule(recurrence);
    if (key !== null && (key.length < 32 || key.length > 128)) throwApiError(99992402, "field validation failed");
    return runOnce(key && call.actor + key, () => {
      const fields = { summary, description, location, recurrence, attendee_ability, reminders, vchat, ...times };
      const event = { event_id: `${api.generateId("event")}_0`, organizer: call.actor, attendees: [], ...fields };
      events.push(event);
      searchableTimes.set(event, api.now() + SEARCH_DELAY_MS);
      return { event: serializeEvent(event, call) };
    });
  });
  api.addRoute<EventBody>(`PATCH ${EVENTS_PATH}/:event_id`, (call) => {
    const { start_time, end_time, ...fields } = call.body;
    checkRule(fields.recurrence);
    if (!fields.recurrence) delete fields.recurrence;
    // Like Feishu, ignore `start_time` or `end_time` unless both are present.
    const times = start_time && end_time && readTimes(call.body);
    // Other attendees can change only their personal settings, which the sandbox does not store.
    if (!hasAbility(getEvent(call), call, "can_modify_event")) return { event: serializeEvent(getEvent(call), call) };
    const event = Object.assign(getStoredEvent(call), fields, times);
    updateRoomRsvps(event);
    return { event: serializeEvent(event, call) };
  });
  api.addRoute(`DELETE ${EVENTS_PATH}/:event_id`, (call) => {
    checkAbility(call, "organizer", 193002);
    getStoredEvent(call).cancelled = true;
  });
  api.addRoute<{ rsvp_status: string }>(`POST ${EVENTS_PATH}/:event_id/reply`, (call) => {
    const attendee = getStoredEvent(call).attendees.find(({ id }) => id === call.actor);
    (attendee ?? throwApiError(193002, "no permission to operate event", 403)).rsvp_status = call.body.rsvp_status;
  });

  api.addRoute(`GET ${EVENTS_PATH}/:event_id/attendees`, (call) => {
    checkAbility(call, "can_see_others", 194001);
    return getPage(serializeAttendees(getEvent(call)), call, 100);
  });
  api.addRoute<InvitationBody>(`POST ${EVENTS_PATH}/:event_id/attendees`, (call) => {
    const { attendees: requested, add_operator_to_attendee: invitesContact = true } = call.body;
    const invitees = requested.flatMap(({ type, operate_id, ...ids }) => [
      { type, id: ids[ID_FIELDS[type]]!, ...(operate_id && { operate_id }) },
      ...(operate_id && invitesContact ? [{ type: "user" as const, id: operate_id }] : []),
    ]);
    if (requested.length > 1000) throwApiError(99992402, "field validation failed");
    for (const { type, id } of invitees) if (type === "user") people.get(id);
    checkAbility(call, "can_invite_others", 194002);
    const event = getStoredEvent(call);
    for (const invitee of invitees) {
      if (event.attendees.some(({ id }) => id === invitee.id)) continue;
      event.attendees.push({ ...invitee, rsvp_status: invitee.id === event.organizer ? "accept" : "needs_action" });
    }
    const attendees = serializeAttendees(event);
    updateRoomRsvps(event);
    return { attendees };
  });
  api.addRoute<{ attendee_ids: string[] }>(`POST ${EVENTS_PATH}/:event_id/attendees/batch_delete`, (call) => {
    if (call.body.attendee_ids.length > 500) throwApiError(190002, "invalid parameters in request");
    checkAbility(call, "organizer", 194003);
    const event = getStoredEvent(call);
    event.attendees = event.attendees.filter(({ type, id }) => !call.body.attendee_ids.includes(`${type}_${id}`));
  });

  serveAvailability(api, people, events, rooms);
  return { events, rooms, listEventInstances };
}
