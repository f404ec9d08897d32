import type { Identity } from "../../../declaration/tools.ts";
import { CheckError } from "../../outcomes.ts";
import type { Assumption, CheckContext } from "../../suite.ts";
import { catchRejection, listRecords, listValues } from "../fixtures.ts";
import { isReplayed } from "./replay.ts";
import { isSameJson } from "../../../utils/json.ts";

type EventPath = Record<"calendar_id" | "event_id", unknown>;

const HOUR_SECONDS = 3600;
const DAY_SECONDS = 24 * HOUR_SECONDS;
const UNKNOWN_ROOM_ID = `omm_${"0".repeat(32)}`;

/** Returns a full hour of tomorrow, in epoch seconds. */
const getStartSeconds = (): number => Math.ceil(Date.now() / 1000 / HOUR_SECONDS) * HOUR_SECONDS + DAY_SECONDS;

const formatTime = (seconds: number): string => new Date(seconds * 1000).toISOString().replace(".000", "");

const buildTimes = (start: number): Record<string, unknown> => ({
  start_time: { timestamp: String(start), timezone: "UTC" },
  end_time: { timestamp: String(start + HOUR_SECONDS), timezone: "UTC" },
  need_notification: false,
});

async function getPrimaryCalendar({ sendRequest }: CheckContext, identity?: Identity): Promise<unknown> {
  return listValues(
    await sendRequest("calendar.v4.calendar.primary", {}, identity),
    "calendars.calendar.calendar_id",
  )[0];
}

/** Creates an event in the primary calendar, and returns its path parameters. */
async function createEvent(
  context: CheckContext,
  fields: Record<string, unknown>,
  identity?: Identity,
): Promise<EventPath> {
  const calendar_id = await getPrimaryCalendar(context, identity);
  const request = { path: { calendar_id }, body: { summary: context.title, ...fields } };
  const reply = await context.sendRequest("calendar.v4.calendarEvent.create", request, identity);
  return { calendar_id, event_id: listValues(reply, "event.event_id")[0] };
}

const getOccurrencePath = (series: EventPath, start: number): EventPath => (
  { ...series, event_id: String(series.event_id).replace(/_0$/, `_${start}`) }
);

/** Returns the ids of the occurrences of `series` from `start` to `end`, in epoch seconds. */
async function listOccurrenceIds(
  { sendRequest }: CheckContext,
  { calendar_id, event_id }: EventPath,
  start: number,
  end: number,
): Promise<unknown[]> {
  const request = { path: { calendar_id }, query: { start_time: String(start), end_time: String(end) } };
  return listRecords(await sendRequest("calendar.v4.calendarEvent.instanceView", request), "items")
    .filter(({ status }) => status !== "cancelled").map((occurrence) => occurrence.event_id)
    .filter((id) => String(id).startsWith(String(event_id).replace(/0$/, "")));
}

export const CALENDAR_ASSUMPTIONS: readonly Assumption[] = [{
  name: "room_booking_as_app",
  statement: "The app can book a room on behalf of the user in `operate_id`.",
  method: "A booking occupies a shared room, and can notify its approvers.",
}, {
  name: "room_operate_id_as_user",
  statement: "`operate_id` has no effect when a user adds a room to another user's event.",
  method: "It needs a second person's event, and occupies a shared room.",
}, {
  name: "room_needs_finite_series",
  statement: "A room is refused for a series with no end.",
  method: "If it is not refused, the booking occupies a shared room.",
}, {
  name: "room_disabled_period",
  statement: "A room cannot be booked from `disable_start_time` to `disable_end_time`.",
  method: "An administrator must disable a room in the console.",
}, {
  name: "unknown_room_is_not_free",
  statement: "A room whose schedule cannot be read is rejected, or is listed in `error_room_ids`.",
  method: "Requests the schedule of a room id that does not exist.",
  async run({ sendRequest }) {
    const start = getStartSeconds();
    const query = {
      room_ids: [UNKNOWN_ROOM_ID],
      time_min: formatTime(start),
      time_max: formatTime(start + HOUR_SECONDS),
    };
    const reply = await catchRejection(sendRequest("meeting_room.v1.freebusy.batchGet", { query }));
    return !reply || listValues(reply, "error_room_ids").includes(UNKNOWN_ROOM_ID);
  },
}, {
  name: "attendee_patch_is_visible",
  statement: "If an attendee may not move an event, the patch is rejected or its reply has the old time.",
  method: "The app invites the user, who patches the time. Compares the reply with the organizer's event.",
  creates: ["event"],
  async run(context) {
    const { sendRequest, identities, userId } = context;
    if (!identities.includes("user")) throw new CheckError("no_user");
    if (!identities.includes("tenant")) throw new CheckError("no_access");
    const start = getStartSeconds();
    const path = await createEvent(context, { ...buildTimes(start), attendee_ability: "can_see_others" }, "tenant");
    const body = { attendees: [{ type: "user", user_id: userId }], need_notification: false };
    await sendRequest("calendar.v4.calendarEventAttendee.create", { path, body }, "tenant");
    const patch = {
      path: { ...path, calendar_id: await getPrimaryCalendar(context, "user") },
      body: buildTimes(start + HOUR_SECONDS),
    };
    const reply = await catchRejection(sendRequest("calendar.v4.calendarEvent.patch", patch, "user"));
    const stored = await sendRequest("calendar.v4.calendarEvent.get", { path }, "tenant");
    const getStart = (source: unknown): unknown => listValues(source, "event.start_time.timestamp")[0];
    return !reply || getStart(reply) === getStart(stored);
  },
}, {
  name: "until_removes_exceptions",
  statement: "Ending a series with `UNTIL` also removes its edited occurrences after that time.",
  method: "Edits the third occurrence of a daily series, ends the series after the first, and lists the occurrences.",
  isInformational: true,
  creates: ["event"],
  async run(context) {
    const { sendRequest, title } = context;
    const start = getStartSeconds();
    const path = await createEvent(context, { ...buildTimes(start), recurrence: "FREQ=DAILY;COUNT=3" });
    const exception = getOccurrencePath(path, start + 2 * DAY_SECONDS);
    const hasException = async (): Promise<boolean> =>
      (await listOccurrenceIds(context, path, start, start + 3 * DAY_SECONDS)).includes(exception.event_id);
    await sendRequest("calendar.v4.calendarEvent.patch", { path: exception, body: { summary: `${title} edited` } });
    if (!await hasException()) return;
    const recurrence = `FREQ=DAILY;UNTIL=${formatTime(start + HOUR_SECONDS).replace(/[-:]/g, "")}`;
    await sendRequest("calendar.v4.calendarEvent.patch", { path, body: { recurrence } });
    if (!await hasException()) return true;
    // The exception is now outside its series, so the removal of the series might not include it.
    await sendRequest("calendar.v4.calendarEvent.delete", { path: exception });
    return false;
  },
}, {
  name: "count_includes_cancelled",
  statement: "An occurrence that is not stored can be deleted by its id, and `COUNT` still includes it.",
  method: "Deletes the second of three daily occurrences, and lists the rest.",
  creates: ["event"],
  async run(context) {
    const start = getStartSeconds();
    const series = await createEvent(context, { ...buildTimes(start), recurrence: "FREQ=DAILY;COUNT=3" });
    const [first, second, third] = [0, 1, 2].map((day) => getOccurrencePath(series, start + day * DAY_SECONDS));
    await catchRejection(context.sendRequest("calendar.v4.calendarEvent.delete", { path: second }));
    const ids = await listOccurrenceIds(context, series, start, start + 5 * DAY_SECONDS);
    return isSameJson(ids.sort(), [first.event_id, third.event_id]);
  },
}, {
  name: "monthly_series_skips_short_months",
  statement: "A monthly series on day 31 skips the months that have no such day.",
  method: "Creates one on next 31 January, and lists the occurrences until mid-March.",
  creates: ["event"],
  async run(context) {
    const start = Date.UTC(new Date().getUTCFullYear() + 1, 0, 31, 4) / 1000;
    const series = await createEvent(context, { ...buildTimes(start), recurrence: "FREQ=MONTHLY;COUNT=3" });
    const { length } = await listOccurrenceIds(context, series, start, start + 39 * DAY_SECONDS);
    return length > 0 ? length === 1 : undefined;
  },
}, {
  name: "all_day_end_is_exclusive",
  statement: "The `end_time.date` of an all-day event is exclusive.",
  method: "Creates an event from one day to the next, and lists the occurrences of each day's noon.",
  creates: ["event"],
  async run(context) {
    const noon = (Math.ceil(getStartSeconds() / DAY_SECONDS) + 0.5) * DAY_SECONDS;
    const [start_time, end_time] = [noon, noon + DAY_SECONDS].map((time) => ({ date: formatTime(time).slice(0, 10) }));
    const event = await createEvent(context, { start_time, end_time });
    const isListedAt = async (time: number): Promise<boolean> =>
      (await listOccurrenceIds(context, event, time, time + HOUR_SECONDS)).length > 0;
    return await isListedAt(noon) ? !await isListedAt(noon + DAY_SECONDS) : undefined;
  },
}, {
  name: "empty_description_clears",
  statement: "A patch with an empty `description` clears an event's description.",
  method: "Sends one, and reads the event.",
  creates: ["event"],
  async run(context) {
    const path = await createEvent(context, { ...buildTimes(getStartSeconds()), description: "Agenda" });
    await context.sendRequest("calendar.v4.calendarEvent.patch", { path, body: { description: "" } });
    const reply = await context.sendRequest("calendar.v4.calendarEvent.get", { path });
    return !listValues(reply, "event.description")[0];
  },
}, {
  name: "meeting_settings_can_be_copied",
  statement: "A new event accepts the `vchat` settings that another event returns.",
  method: "Creates an event with a video meeting, and a second with its settings.",
  creates: ["event", "event"],
  async run(context) {
    const times = buildTimes(getStartSeconds());
    const path = await createEvent(context, { ...times, vchat: { vc_type: "vc" } });
    const reply = await context.sendRequest("calendar.v4.calendarEvent.get", {
      path,
      query: { need_meeting_settings: true },
    });
    const [meeting_settings] = listValues(reply, "event.vchat.meeting_settings");
    if (!meeting_settings) return;
    return await catchRejection(createEvent(context, { ...times, vchat: { vc_type: "vc", meeting_settings } })) !==
      undefined;
  },
}, {
  name: "event_key_replays",
  statement: "A repeated `idempotency_key` returns the first event.",
  method: "Creates one event twice.",
  creates: ["event", "event"],
  async run(context) {
    const request = {
      path: { calendar_id: await getPrimaryCalendar(context) },
      query: { idempotency_key: crypto.randomUUID() },
      body: { summary: context.title, ...buildTimes(getStartSeconds()) },
    };
    return await isReplayed(context, {
      endpoint: "calendar.v4.calendarEvent.create",
      request,
      idPath: "event.event_id",
    });
  },
}];
