import { invalid, notFound } from "../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { computeDigest } from "../../../src/utils/digest.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { parseMoment } from "../../../src/handler/time/codec.ts";
import { formatDate } from "../../../src/handler/time/format.ts";
import { lookUpMemberNames } from "../shared/names.ts";
import type { Api, Context, Handler } from "../types.ts";

type StoredEvent = NonNullable<Api["schedule.event.get"]["reply"]["schedule_list"]>[number];

/** The editable content of an event. `start` and `end` are in epoch seconds. */
interface EventContent {
  title: string;
  location: string;
  description: string;
  isAllDay: boolean;
  isRecurring: boolean;
  start: number;
  end: number;
  attendees: string[];
}

const HOUR_MS = 3_600_000;
const WHOLE_SERIES = 0;
const STATUS_CANCELLED = 1;

/** Returns what an organizer can edit, in a form that is the same for a request and for the stored event. */
function selectContent(event: Omit<StoredEvent, "schedule_id">, context: BaseHandlerContext): EventContent {
  const { start_time: start = 0, end_time: end = 0, attendees = [] } = event;
  const isAllDay = event.is_whole_day === 1;
  const toMidnight = (seconds: number): number =>
    parseMoment(formatDate(seconds * 1000, context.timeZone), context).ms / 1000;
  return {
    title: event.summary ?? "",
    location: event.location ?? "",
    description: event.description ?? "",
    isAllDay,
    isRecurring: Boolean(event.reminders?.is_repeat),
    // An all-day event may end at 23:59:59 or at the next midnight.
    start: isAllDay ? toMidnight(start) : start,
    end: isAllDay ? toMidnight(end - 1) : end,
    // Userids are case-insensitive.
    attendees: [...new Set(attendees.flatMap(({ userid }) => userid?.toLowerCase() ?? []))].sort(),
  };
}

/** Returns undefined if the event has been cancelled. */
const readContent = defineOperation(
  "wecom_schedule.read_content",
  async (id: string, context: Context<"schedule.event.get">) => {
    const [event] = (await context.call("schedule.event.get", { body: { schedule_id_list: [id] } })).schedule_list ??
      [];
    return event && event.status !== STATUS_CANCELLED ? selectContent(event, context) : undefined;
  },
);

const cancelCreatedEvent = defineOperation("wecom_schedule.cancel_created_event", async (
  { id, content }: { id: string; content: EventContent },
  { plan }: Context<"schedule.event.get" | "schedule.event.cancel">,
) => {
  const current = await plan.watch(readContent, id);
  if (await computeDigest([current]) !== await computeDigest([content])) {
    return plan.skipUndo({ id, name: content.title });
  }
  plan.lock(id);
  plan.note("notifies_attendees");
  plan.add("schedule.event.cancel", { body: { schedule_id: id, op_mode: WHOLE_SERIES } });
});

export const createEvent: Handler<"wecom_schedule.create_event"> = (args, context) => {
  const { title, start, end, attendees, admins, location, description, remind, calendar_id } = args;
  const endMs = end?.ms ??
    (start.allDay ? parseMoment(start.date, context, { boundary: "end" }).ms : start.ms + HOUR_MS);
  if (endMs <= start.ms) throw invalid("end is not after start.", "Include the date in end.");
  const [start_time, end_time] = [start.ms, endMs].map((ms) => Math.floor(ms / 1000));
  if (calendar_id) context.target(calendar_id);
  // WeCom requires every admin to be an attendee.
  const attendeeIds = [...new Set([...attendees, ...admins ?? []])];
  for (const userid of attendeeIds) context.target(userid);
  const isAllDay = start.allDay && (end?.allDay ?? true);
  const schedule = {
    summary: title,
    start_time,
    end_time,
    is_whole_day: isAllDay ? 1 as const : undefined,
    attendees: attendeeIds.map((userid) => ({ userid })),
    admins,
    location,
    description,
    reminders: remind === undefined ? undefined : { is_remind: 1 as const, remind_before_event_secs: remind },
    cal_id: calendar_id,
  };
  const { plan } = context;
  plan.show("end", { time: endMs, isDateOnly: isAllDay });
  const { schedule_id } = plan.add("schedule.event.create", { body: { schedule } });
  plan.requireField(schedule_id, "Ask an attendee to check their calendar before retrying.");
  const content = selectContent({ ...schedule, reminders: undefined }, context);
  plan.undo(cancelCreatedEvent, { id: schedule_id, content });
  return { event_id: schedule_id, start: start_time, end: end_time };
};

export const getEvents: Handler<"wecom_schedule.get_events"> = async ({ event_ids }, context) => {
  const { schedule_list: events = [] } = await context.call("schedule.event.get", {
    body: { schedule_id_list: event_ids },
  });
  const foundIds = new Set(events.map(({ schedule_id }) => schedule_id));
  const missingIds = event_ids.filter((id) => !foundIds.has(id));
  if (missingIds.length === 0) return events;
  const error = notFound(
    `WeCom has no event ${truncateText(missingIds.join(", "), 400)}.`,
    "The app can read only events that it created.",
  );
  if (events.length === 0) throw error;
  context.partial(error);
  return events;
};

export const cancelEvent: Handler<"wecom_schedule.cancel_event"> = async ({ event_id, scope, occurrence }, context) => {
  // With the `all` scope, WeCom ignores `occurrence` and cancels the whole series.
  if ((scope === WHOLE_SERIES) !== (occurrence === undefined)) {
    throw invalid(
      'scope "this" and "this_and_later" require occurrence, and "all" does not accept it.',
      "Pass both, or neither to cancel the series.",
    );
  }
  const { plan } = context;
  plan.lock(event_id);
  const event = await tryOptional(plan.watch(readContent, event_id));
  if (event && context.isPreviewed) {
    const names = await lookUpMemberNames(event.attendees, context);
    plan.show("event_id", { id: event_id, name: event.title });
    plan.show("time", { time: event.start * 1000, end: event.end * 1000, isDateOnly: event.isAllDay });
    plan.show("attendees", event.attendees.map((id) => ({ id, name: names.get(id) })));
  }
  plan.note("notifies_attendees");
  return plan.add("schedule.event.cancel", {
    body: { schedule_id: event_id, op_mode: scope, op_start_time: occurrence },
  });
};
