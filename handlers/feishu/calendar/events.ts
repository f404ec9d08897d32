import { invalid } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { findOptionalRequester } from "../shared/me.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context, Handler } from "../types.ts";
import { type EventContent, getOriginalStart, type WireEvent } from "./agenda.ts";
import { getPrimaryCalendarId } from "./calendars.ts";
import { checkWrittenEvent, planEventPatch } from "./content.ts";
import { deleteCreatedEvent, planEventDeletion } from "./deletion.ts";
import { checkOrganizer, fetchEvent, resolveWritePath } from "./find.ts";
import { findSplit, getRemainingSeries, planFollowingDeletion, planSeriesSplit } from "./following.ts";
import {
  createInvitees,
  fetchAttendees,
  getAttendeeId,
  planAttendeeAddition,
  planInvitation,
  toNamedAttendee,
} from "./invitations.ts";
import { selectRoom, selectRoomContact } from "./rooms.ts";
import {
  alignTiming,
  applyRule,
  checkRemainingCount,
  checkRoomSeries,
  describeRecurrence,
  describeSkippedPeriods,
  moveSeries,
  parseRecurrenceRule,
} from "./series.ts";
import {
  createTiming,
  formatTiming,
  getStartTime,
  parseWireTimes,
  toLocalRange,
  toPreviewTime,
  toWireTimes,
} from "./timing.ts";

interface EventText {
  summary?: string;
  description?: string;
  location?: string;
}

type EventSummary = Partial<Record<"summary" | "start" | "end" | "url", string>>;

const HTML_ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const SERIES_EXCEPTIONS_TIP = "Individually modified occurrences are separate events, and may be unchanged.";

/** Escapes `text` if it contains a tag, because Feishu parses tags in a description as HTML. */
const escapeDescription = (text: string): string =>
  /<[a-z/!]/i.test(text) ? text.replace(/[&<>]/g, (character) => HTML_ESCAPES[character]) : text;

const toWireText = ({ summary, description, location }: EventText): EventContent => ({
  summary: summary || undefined,
  description: description ? escapeDescription(description) : undefined,
  location: location ? { name: location } : undefined,
});

const formatWrittenEvent = defineOperation(
  "calendar.format_written_event",
  ({ event = {} }: { event?: WireEvent }, { timeZone }: Context<never>): EventSummary => ({
    summary: event.summary,
    ...(event.start_time && formatTiming(parseWireTimes(event), timeZone)),
    url: event.app_link,
  }),
);

/** Returns references to the result fields of `event`, which are also reported if a later step fails. */
function reportWrittenEvent(event_id: string, event: WireEvent, { plan }: Context<never>): EventSummary {
  const { summary, start, end, url } = plan.compute(formatWrittenEvent, { event });
  plan.reportProgress({ event_id, summary, start, end, url });
  return { summary, start, end, url };
}

function addSkippedPeriodsTip(series: EventContent, { tip, timeZone }: Context<never>): void {
  const text = describeSkippedPeriods(series, timeZone);
  if (text) tip(text);
}

export const createEvent: Handler<"calendar.create_event"> = async (args, context) => {
  const { attendees = [], chats = [], remind_minutes: minutes } = args;
  const { identity, timeZone, plan } = context;
  const recurrence = args.repeat && parseRecurrenceRule(args.repeat);
  const timing = alignTiming(createTiming(args.start, args.end), recurrence, timeZone);
  if (timing.start !== args.start.ms) context.tip("start is not a day of repeat, so it moved to the first such day.");
  const content = { ...toWireText(args), ...toWireTimes(timing, timeZone), recurrence };
  if (args.room) checkRoomSeries(content, timeZone);
  addSkippedPeriodsTip(content, context);
  const calendar_id = args.calendar ?? await getPrimaryCalendarId(context);
  // The organizer is not an attendee by default, and an event that the app organizes is on no user's calendar.
  const isMeeting = attendees.length + chats.length > 0 || args.room !== undefined;
  const isOnAppCalendar = identity === "tenant" && !args.calendar;
  const requester = isMeeting || isOnAppCalendar ? await findOptionalRequester(context) : undefined;
  const people = [...new Set([requester ?? [], attendees].flat())];
  const range = toLocalRange(timing, timeZone);
  const room = args.room ? await selectRoom(args.room, { range, people, chats }, context) : undefined;
  const contact = room && identity === "tenant" ? await selectRoomContact(people, context) : undefined;
  const invitees = createInvitees({ people, chats, room, contact });
  if (minutes !== undefined && identity === "tenant") {
    context.tip("remind_minutes applies only to the app, which creates the event. It reminds no attendee.");
  }
  if (isOnAppCalendar && !requester) {
    context.tip("This is on the app's calendar. The user sees it only if they are among the attendees.");
  }

  const names = await loadForPreview(() => lookUpUserNames(people, context), context);
  plan.show("start", toPreviewTime(timing, timeZone));
  plan.hide("end");
  plan.show("attendees", people.map((id) => ({ id, name: names?.get(id) })));
  if (recurrence) plan.show("repeat", describeRecurrence(recurrence));
  if (identity === "tenant" && invitees.length > 0) plan.note("attendees_can_edit");

  // See `lockEvent` for why the calendar is locked.
  plan.lock(calendar_id, []);
  const { event } = plan.add("calendar.v4.calendarEvent.create", {
    path: { calendar_id },
    body: {
      ...content,
      reminders: minutes === undefined ? undefined : [{ minutes }],
      // Without `can_modify_event`, no user could edit an event that the app organizes.
      attendee_ability: identity === "tenant" ? "can_modify_event" : "can_see_others",
    },
  });
  const event_id = plan.requireField(event.event_id, "Check calendar.list_events before retrying.");
  const path = { calendar_id, event_id };
  plan.undo(deleteCreatedEvent, { path, created: event, inviteeIds: invitees.map(getAttendeeId) });
  plan.compute(checkWrittenEvent, { body: content, event });
  return {
    event_id,
    ...reportWrittenEvent(event_id, event, context),
    ...planInvitation(path, invitees, { isOptional: true }, context),
  };
};

type UpdateArguments = Parameters<Handler<"calendar.update_event">>[0];

/** Returns the patch for the event or series whose content is `before`. */
function buildPatch(args: UpdateArguments, before: EventContent, context: Context<never>): EventContent {
  const { event, start, end } = args;
  const { timeZone } = context;
  const rule = args.repeat && parseRecurrenceRule(args.repeat);
  const newTiming = (start ?? end) && createTiming(start ?? getStartTime(event.timing), end, event.timing);
  const body = toWireText(args);
  if (newTiming) {
    const times = event.repeats && (args.series || args.following)
      ? moveSeries(before, { originalStart: getOriginalStart(event.id), newTiming, timeZone, rule })
      : toWireTimes(newTiming, timeZone);
    Object.assign(body, times);
    if (args.series && event.repeats) context.plan.note("series_time", { time: toPreviewTime(newTiming, timeZone) });
  }
  if ((newTiming || rule) && event.hasRoom) {
    context.tip("The booked room may decline the new time. Check it with calendar.list_attendees.");
  }
  const rulePatch = rule ? applyRule({ ...before, ...body }, rule, timeZone) : {};
  if (rule || newTiming) addSkippedPeriodsTip({ ...body, recurrence: before.recurrence, ...rulePatch }, context);
  if (!rule) return body;
  const countTip = args.series && event.repeats && checkRemainingCount(rulePatch, context.now, timeZone);
  if (countTip) context.tip(countTip);
  return { ...body, ...rulePatch };
}

export const updateEvent: Handler<"calendar.update_event"> = async (args, context) => {
  const { event, start, end, repeat } = args;
  const { timeZone, plan } = context;
  const isSeries = (args.series || args.following) && event.repeats;
  if (repeat && event.repeats && !isSeries) {
    throw invalid(
      "repeat could apply to all occurrences, or to this and later ones.",
      "Set series for all occurrences, or following for this and later ones.",
    );
  }
  const addedInvitees = createInvitees({ people: args.add_attendees });
  const hasPatch = [start, end, repeat, ...Object.values(toWireText(args))].some(Boolean);
  plan.hide("start", "end", "summary", "description", "location", "repeat", "following");
  const split = await findSplit(args, context);
  if (split) {
    checkOrganizer(event);
    const remaining = getRemainingSeries(split, timeZone, repeat);
    const edit = { remaining, body: buildPatch(args, remaining, context), hasNewRule: Boolean(repeat), addedInvitees };
    const { path, event: created, content, invitees } = await planSeriesSplit(split, edit, context);
    plan.compute(checkWrittenEvent, { body: content, event: created });
    context.tip("This and later occurrences are a new series, with this event_id. Attendees must reply again.");
    return {
      event_id: path.event_id,
      ...reportWrittenEvent(path.event_id, created, context),
      ...planInvitation(path, invitees, {}, context),
    };
  }

  const path = resolveWritePath({ event, series: isSeries }, context);
  let eventFields: EventSummary = {};
  if (hasPatch) {
    const before = path.event_id === event.id
      ? event.content
      : await fetchEvent(path.calendar_id, path.event_id, context);
    const body = buildPatch(args, before, context);
    if (!event.mayEdit) checkOrganizer(event);
    const attendees = await loadForPreview(() => fetchAttendees(path, context), context);
    plan.show("notified_attendees", attendees?.map(toNamedAttendee) ?? []);
    eventFields = reportWrittenEvent(path.event_id, planEventPatch(path, before, body, context), context);
  }
  if (isSeries) {
    context.tip(
      `The result describes the series, so start and end are those of its first occurrence. ${SERIES_EXCEPTIONS_TIP}`,
    );
  }
  return {
    event_id: path.event_id,
    ...eventFields,
    ...planAttendeeAddition(path, addedInvitees, { isOptional: hasPatch }, context),
  };
};

export const deleteEvent: Handler<"calendar.delete_event"> = async (args, context) => {
  const { event } = args;
  const split = await findSplit(args, context);
  const isSeries = (args.series || args.following) && event.repeats;
  const path = split?.path ?? resolveWritePath({ event, series: isSeries }, context);
  checkOrganizer(event);
  context.plan.hide("following");
  await (split ? planFollowingDeletion(split, context) : planEventDeletion(path, context));
  if (isSeries && !split) context.tip(`${SERIES_EXCEPTIONS_TIP} Check the agenda for them.`);
  return { event_id: split ? event.id : path.event_id, deleted: true };
};
