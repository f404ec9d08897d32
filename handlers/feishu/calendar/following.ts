/**
 * Edits or deletes an occurrence and all later ones. The API has no such operation, so the series' rule is ended before
 * that occurrence, and an edit creates a second series.
 * @module
 */
import { conflict, invalid } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { DAY_MS } from "../shared/spans.ts";
import { type EventContent, getOriginalStart, getSeriesId, listOccurrences, type WireEvent } from "./agenda.ts";
import {
  type EventContext,
  findActiveEvent,
  isOccurrenceEdited,
  lockEvent,
  planEventPatch,
  serializeFields,
  showEventChanges,
} from "./content.ts";
import { type CreatedEvent, planCreatedEventDeletion, planEventDeletion, watchSnapshot } from "./deletion.ts";
import { type EventPath, fetchEvent, type ResolvedEvent } from "./find.ts";
import { type Attendee, fetchAttendees, getAttendeeId, type InviteEndpoint, toNamedAttendee } from "./invitations.ts";
import { type Range, splitIntoWindows } from "./ranges.ts";
import { expandRecurrence, getRemainingRule, MAX_HORIZON_MS, type Recurrence, truncateRule } from "./recurrence.ts";
import { getRecurrence, moveSeriesStart } from "./series.ts";
import { describeTiming, formatEventDate, parseWireTimes, toLocalRange, toPreviewTime } from "./timing.ts";

type SplitContext = EventContext<
  | InviteEndpoint
  | "calendar.v4.calendarEvent.create"
  | "calendar.v4.calendarEvent.patch"
  | "calendar.v4.calendarEvent.delete"
>;

/** A series, and the original start of the first occurrence that a write affects. */
export interface SeriesSplit {
  path: EventPath;
  series: WireEvent;
  start: number;
}

/** How the occurrences from a split on differ from their series. */
interface Exceptions {
  /** The occurrences that Feishu stores as separate events. */
  stored: { id: string; isEdited: boolean }[];
  /** The indexes of the cancelled occurrences, where 0 is the occurrence at the split. */
  cancelledIndexes: number[];
}

const EXCEPTION_SEARCH_MS = 366 * DAY_MS;
const MIN_SEARCHED_OCCURRENCES = 5;
/** How far from its original start a moved occurrence is looked for. */
const MOVE_MARGIN_MS = 14 * DAY_MS;
/** The longest range of one `instanceView` request. */
const WINDOW_DAYS = 39;

/**
 * Returns where `following` splits the series of `event`, or undefined if the write needs no split: `event` does not
 * repeat, or is the first occurrence.
 */
export async function findSplit(
  { event, series: isSeries, following }: { event: ResolvedEvent; series?: boolean; following?: boolean },
  context: EventContext,
): Promise<SeriesSplit | undefined> {
  if (!following || !event.repeats) return;
  if (isSeries) throw invalid("series and following are both set.", "Set series for all occurrences, or following.");
  if (event.isSeries) {
    throw invalid(`event ${event.id} is a whole series.`, "Pass the day of the first occurrence to change as `on`.");
  }
  const path = { calendar_id: event.calendarId, event_id: getSeriesId(event.id) };
  const series = await fetchEvent(path.calendar_id, path.event_id, context);
  const start = getOriginalStart(event.id);
  if (start <= parseWireTimes(series).start) return;
  context.plan.hide("on", "series", "following");
  context.plan.note("applies_to_following");
  return { path, series, start };
}

/** Returns the starts that are checked for exceptions: those of the year from `splitStart`, and more for a sparse rule. */
function listSearchedStarts(recurrence: Recurrence, splitStart: number): number[] {
  const starts: number[] = [];
  for (const start of expandRecurrence(recurrence, splitStart + MAX_HORIZON_MS)) {
    if (start >= splitStart + EXCEPTION_SEARCH_MS && starts.length >= MIN_SEARCHED_OCCURRENCES) break;
    if (start >= splitStart) starts.push(start);
  }
  return starts;
}

const readExceptions = defineOperation(
  "calendar.read_exceptions",
  async ({ path, series, start }: SeriesSplit, context: EventContext): Promise<Exceptions> => {
    const starts = listSearchedStarts(getRecurrence(series, context.timeZone), start);
    const lastStart = starts.at(-1) ?? start;
    const end = Math.max(start + EXCEPTION_SEARCH_MS, lastStart);
    const windows = splitIntoWindows({ start: start - MOVE_MARGIN_MS, end: lastStart + MOVE_MARGIN_MS }, WINDOW_DAYS)
      .filter((window) =>
        [start, ...starts].some((ms) => window.start < ms + MOVE_MARGIN_MS && ms - MOVE_MARGIN_MS < window.end)
      );
    const eventsById = new Map<string | undefined, WireEvent>();
    for (const window of windows) {
      for (const event of await listOccurrences(path.calendar_id, window, context)) {
        eventsById.set(event.event_id, event);
      }
    }
    const occurrences = [...eventsById.values()]
      .filter(({ event_id }) => getSeriesId(event_id) === path.event_id && getOriginalStart(event_id) >= start);
    const activeStarts = new Set(occurrences.map(({ event_id }) => getOriginalStart(event_id)));
    // If Feishu expands the rule differently, an occurrence that it lists would be mistaken for a cancelled one.
    if ([...activeStarts].some((ms) => ms < end && !starts.includes(ms))) {
      throw conflict(
        `The occurrences of series ${path.event_id} do not match its rule ${series.recurrence}.`,
        "Nothing was written. Edit this series in Feishu.",
      );
    }
    return {
      stored: occurrences.flatMap((event: WireEvent & { is_exception?: boolean }) => {
        const isEdited = isOccurrenceEdited(event, series, path);
        return isEdited || event.is_exception ? { id: event.event_id!, isEdited } : [];
      }),
      cancelledIndexes: starts.flatMap((ms, index) => activeStarts.has(ms) ? [] : index),
    };
  },
);

function buildTruncationPatch({ series, start }: SeriesSplit, timeZone: string): EventContent {
  return { recurrence: truncateRule(getRecurrence(series, timeZone), start) };
}

/** The reference does not say that ending a rule removes its later exceptions, so each is deleted explicitly. */
async function planExceptionDeletion({ path }: SeriesSplit, ids: string[], context: SplitContext): Promise<void> {
  for (const event_id of ids) await planEventDeletion({ ...path, event_id }, context);
}

export async function planFollowingDeletion(split: SeriesSplit, context: SplitContext): Promise<void> {
  const { plan, timeZone } = context;
  const { stored } = await plan.watch(readExceptions, split);
  await planExceptionDeletion(split, stored.map(({ id }) => id), context);
  plan.show("cancelled_for", (await fetchAttendees(split.path, context)).map(toNamedAttendee));
  planEventPatch(split.path, split.series, buildTruncationPatch(split, timeZone), context);
}

/** Returns the series that the occurrences from `split` on form before any edit. `repeat` replaces its rule. */
export function getRemainingSeries({ series, start }: SeriesSplit, timeZone: string, repeat?: string): WireEvent {
  const recurrence = repeat ? series.recurrence : getRemainingRule(getRecurrence(series, timeZone), start);
  return { ...series, ...moveSeriesStart(series, start, timeZone), recurrence };
}

/** Throws if an occurrence in `stored` has its own content or attendees, which the new series would discard. */
async function checkNoEdits(
  { path, series }: SeriesSplit,
  { stored, invitees }: Pick<Exceptions, "stored"> & { invitees: Attendee[] },
  context: SplitContext,
): Promise<void> {
  const serializeUsers = (attendees: Attendee[]): string =>
    attendees.filter(({ type }) => type !== "resource").map(getAttendeeId).sort().join();
  const { allDay } = parseWireTimes(series);
  const dates: string[] = [];
  for (const { id, isEdited } of stored) {
    const hasOwnContent = isEdited ||
      serializeUsers(await fetchAttendees({ ...path, event_id: id }, context)) !== serializeUsers(invitees);
    if (hasOwnContent) dates.push(formatEventDate({ ms: getOriginalStart(id), allDay }, context.timeZone));
  }
  if (dates.length === 0) return;
  throw conflict(
    `following would discard the individual changes to the occurrences of ${dates.join(", ")}.`,
    "Nothing was written. Start from a later occurrence, or set series.",
  );
}

/** Returns the last occurrence that the old series keeps in `range`, as text. */
const findKeptOccurrence = defineOperation(
  "calendar.find_kept_occurrence",
  async ({ path, splitStart, range }: { path: EventPath; splitStart: number; range: Range }, context: EventContext) => {
    for (const window of splitIntoWindows(range, WINDOW_DAYS).toReversed()) {
      const occurrence = (await listOccurrences(path.calendar_id, window, context))
        .findLast(({ event_id }) => getSeriesId(event_id) === path.event_id && getOriginalStart(event_id) < splitStart);
      if (occurrence) return describeTiming(parseWireTimes(occurrence), context.timeZone);
    }
  },
);

/** Throws if the series `content` starts before the old series has ended, so that both would run at the same time. */
async function checkNoOverlap(split: SeriesSplit, content: EventContent, context: SplitContext): Promise<void> {
  const { path, series, start: splitStart } = split;
  const [start, end] = [parseWireTimes(content), { ...parseWireTimes(series), start: splitStart }]
    .map((timing) => toLocalRange(timing, context.timeZone).start);
  const kept = start < end && await context.plan.watch(findKeptOccurrence, { path, splitStart, range: { start, end } });
  if (!kept) return;
  throw conflict(
    `start would overlap the earlier occurrences, which last until that of ${kept}.`,
    "Nothing was written. Pass a later start, apply following to an earlier occurrence, or set series.",
  );
}

const buildOccurrenceId = defineOperation(
  "calendar.build_occurrence_id",
  ({ seriesId, start }: { seriesId: string; start: number }) => seriesId.replace(/_0$/, `_${start / 1000}`),
);

/**
 * Plans a new series that has the content of `remaining` with `body` applied, and ends the old one. The caller must
 * then invite `invitees`: a room is free for the new series only after the old one has ended.
 */
export async function planSeriesSplit(
  split: SeriesSplit,
  edit: { remaining: WireEvent; body: EventContent; hasNewRule: boolean; addedInvitees: Attendee[] },
  context: SplitContext,
): Promise<{ path: EventPath; event: WireEvent; content: EventContent; invitees: Attendee[] }> {
  const { plan, timeZone } = context;
  const { remaining, body, hasNewRule, addedInvitees } = edit;
  const { calendar_id } = split.path;
  lockEvent(split.path, undefined, context);
  const snapshot = await watchSnapshot(split.path, context);
  const { stored, cancelledIndexes } = await plan.watch(readExceptions, split);
  await checkNoEdits(split, { stored, invitees: snapshot.invitees }, context);
  const invitees = [
    ...new Map([...addedInvitees, ...snapshot.invitees].map((invitee) => [getAttendeeId(invitee), invitee])).values(),
  ];
  const { start_time = {}, end_time = {}, recurrence } = remaining;
  const changes = Object.fromEntries(Object.entries(body).filter(([, value]) => value !== undefined));
  const attachments = snapshot.attachmentTokens.map((file_token) => ({ file_token }));
  const content = { ...snapshot.body, start_time, end_time, recurrence, ...changes };
  await checkNoOverlap(split, content, context);
  showEventChanges(remaining, body, context, [{ label: "new_series" }]);
  plan.show("notified_attendees", snapshot.invitees.map(toNamedAttendee));
  plan.note("series_split");

  const { event } = plan.add("calendar.v4.calendarEvent.create", {
    path: { calendar_id },
    body: { ...content, attachments: attachments.length > 0 ? attachments : undefined },
  });
  const event_id = plan.requireField(event.event_id, "Check calendar.list_events before retrying.");
  plan.reportProgress({ event_id });
  const listStarts = (series: EventContent, maxCount = Infinity): number[] => {
    const recurrence = getRecurrence(series, timeZone);
    return expandRecurrence(recurrence, recurrence.start + MAX_HORIZON_MS).take(maxCount).toArray();
  };
  if (!hasNewRule && recurrence?.includes("UNTIL=") && listStarts(content).length < listStarts(remaining).length) {
    throw invalid(
      `start moves the last occurrence past the end of the rule ${recurrence}.`,
      "Also pass repeat: with a later UNTIL to keep that occurrence, or with the same UNTIL to drop it.",
    );
  }
  if (hasNewRule && cancelledIndexes.length > 0) {
    plan.note("cancellations_not_kept");
    context.tip(`${cancelledIndexes.length} cancelled occurrences do not carry over to the new rule.`);
  }
  const timing = parseWireTimes(content);
  const newStarts = listStarts(content, (cancelledIndexes.at(-1) ?? -1) + 1);
  for (const start of hasNewRule ? [] : cancelledIndexes.flatMap((index) => newStarts[index] ?? [])) {
    const time = toPreviewTime({ ...timing, start, end: start + timing.end - timing.start }, timeZone);
    plan.note("stays_cancelled", { time });
    const occurrenceId = plan.compute(buildOccurrenceId, { seriesId: event_id, start });
    plan.add("calendar.v4.calendarEvent.delete", { path: { calendar_id, event_id: occurrenceId } });
  }
  await planExceptionDeletion(split, stored.map(({ id }) => id), context);
  const truncation = buildTruncationPatch(split, timeZone);
  const truncated = planEventPatch(split.path, split.series, truncation, context, { hasUndo: false });
  const path = { calendar_id, event_id };
  const inviteeIds = invitees.map(getAttendeeId);
  const newSeries = { path, created: event, inviteeIds, attachmentCount: attachments.length };
  plan.undoAll(mergeSeries, { path: split.path, recurrence: split.series.recurrence!, truncated, newSeries });
  return { path, event, content, invitees };
}

/** Reverses both halves of a split or neither, because one alone would duplicate or lose the later occurrences. */
const mergeSeries = defineOperation(
  "calendar.merge_series",
  async (
    input: { path: EventPath; recurrence: string; truncated?: WireEvent; newSeries: CreatedEvent },
    context: SplitContext,
  ): Promise<void> => {
    const { path, recurrence, truncated, newSeries } = input;
    const series = await findActiveEvent(path, context);
    const selection = { path, fields: ["time"] as const };
    if (!series || (truncated && serializeFields(series, selection) !== serializeFields(truncated, selection))) {
      return context.plan.skipUndo({ id: path.event_id, name: series?.summary });
    }
    const isDeleted = await planCreatedEventDeletion(newSeries, context);
    if (isDeleted && series.recurrence !== recurrence) planEventPatch(path, series, { recurrence }, context);
  },
);
