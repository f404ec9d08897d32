/**
 * The editable content of an event: how writes read, compare, lock and patch it.
 * @module
 */
import { invalid, partiallyRejected, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { normalizeName } from "../../../src/handler/matching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import type { Api, Context } from "../types.ts";
import { type EventContent, getOriginalStart, getSeriesId, type WireEvent } from "./agenda.ts";
import { type EventPath, fetchEvent } from "./find.ts";
import { describeRecurrence } from "./series.ts";
import { parseWireTimes, toPreviewTime } from "./timing.ts";

/** A context that can read an event, and can also use `Endpoint`. */
export type EventContext<Endpoint extends keyof Api = never> = Context<
  "calendar.v4.calendar.primary" | "calendar.v4.calendarEvent.get" | "calendar.v4.calendarEvent.instanceView" | Endpoint
>;
type PatchContext = EventContext<"calendar.v4.calendarEvent.patch">;

/** `time` covers the start, the end and the recurrence rule, which only make sense together. */
export const EVENT_FIELDS = ["summary", "time", "location", "description"] as const;
type EventField = typeof EVENT_FIELDS[number];

/** An empty `recurrence` leaves the rule unchanged, so the undo of a first rule sets this one. */
const SINGLE_OCCURRENCE_RULE = "FREQ=DAILY;COUNT=1";

interface FieldSelection {
  path: EventPath;
  fields: readonly EventField[];
}

/** Returns undefined if the event was deleted, or is no longer on the calendar. */
export async function findActiveEvent(path: EventPath, context: EventContext): Promise<WireEvent | undefined> {
  const event = await tryCall(fetchEvent(path.calendar_id, path.event_id, context));
  if (!(event instanceof ToolError)) return event;
  if (event.info.category !== "not_found") throw event;
}

/**
 * Locks the event, with its whole series. It also locks the calendar, because that is the only resource known to both
 * the write that creates an event and the undo that recreates it, and `replaceId` is scoped to a locked resource.
 */
export function lockEvent(path: EventPath, contentKeys: readonly string[] | undefined, context: Context<never>): void {
  context.plan.lock(path.calendar_id, []);
  context.plan.lock(getSeriesId(path.event_id), contentKeys);
}

/** Returns the values of `fields` as text that is the same whichever endpoint returned `content`. */
export function serializeFields(content: EventContent, { path, fields }: FieldSelection): string {
  const recurrence = getOriginalStart(path.event_id) ? "" : content.recurrence ?? "";
  const values = { ...content, time: [parseWireTimes(content), recurrence], location: content.location?.name };
  return JSON.stringify(fields.map((field) => values[field] ?? ""));
}

/** Whether `occurrence` was moved, or has other content than `series`, whose path is `path`. */
export function isOccurrenceEdited(occurrence: WireEvent, series: EventContent, path: EventPath): boolean {
  const selection = { path, fields: EVENT_FIELDS.filter((field) => field !== "time") };
  const [timing, seriesTiming] = [occurrence, series].map(parseWireTimes);
  return timing.start !== getOriginalStart(occurrence.event_id) ||
    timing.end - timing.start !== seriesTiming.end - seriesTiming.start ||
    serializeFields(occurrence, selection) !== serializeFields(series, selection);
}

const readEventFields = defineOperation(
  "calendar.read_event_fields",
  async (selection: FieldSelection, context: EventContext) => {
    const event = await findActiveEvent(selection.path, context);
    return event && serializeFields(event, selection);
  },
);

const confirmPatch = defineOperation(
  "calendar.confirm_patch",
  async (input: FieldSelection & { before: string; after: string }, context: EventContext) => {
    const event = await findActiveEvent(input.path, context);
    const current = event && serializeFields(event, input);
    return current === input.after ? { event } as object : current === input.before ? false : undefined;
  },
);

/**
 * Returns the fields that `body` changes, and that `after` still has as in `before`. Feishu lets an attendee patch only
 * personal fields, and documents no error for the others.
 */
function listIgnoredFields(body: EventContent, before: EventContent, after: EventContent): string[] {
  const [requested, previous, stored] = [body, before, after].map((content): Record<string, string | undefined> => ({
    description: content.description,
    location: content.location?.name,
    repeat: content.recurrence?.split(";").filter((part) => part !== "INTERVAL=1").sort().join(),
  }));
  return Object.keys(requested).filter((field) =>
    requested[field] !== undefined && requested[field] !== (previous[field] ?? "") &&
    (stored[field] ?? "") === (previous[field] ?? "")
  );
}

/**
 * Reports each field of `body` for which the response shows another value. `verifyEcho` does not fit, because another
 * name for the time zone, or other HTML for the description, is not a contradiction.
 */
export const checkWrittenEvent = defineOperation(
  "calendar.check_written_event",
  (input: { body: EventContent; event?: EventContent; before?: EventContent }, context: Context<never>) => {
    const { body, event = {}, before } = input;
    const [expected, actual] = [body, event].map((content) => ({
      summary: content.summary && normalizeName(content.summary),
      time: content.start_time && JSON.stringify(parseWireTimes(content)),
      location: content.location?.name && normalizeName(content.location.name),
      description: content.description && "not empty",
    }));
    const ignoredFields = before && event.start_time ? listIgnoredFields(body, before, event) : [];
    const refused: string[] = EVENT_FIELDS.filter((field) =>
      (expected[field] !== undefined && actual[field] !== undefined && expected[field] !== actual[field]) ||
      ignoredFields.includes(field)
    );
    // Feishu may reorder a rule's parts and add defaults, so only its frequency and end are compared.
    const storedParts = event.recurrence?.split(";");
    const hasOtherRule = storedParts &&
      body.recurrence?.split(";").some((part) => /^(FREQ=|COUNT=|UNTIL=.*Z)/.test(part) && !storedParts.includes(part));
    if (hasOtherRule || ignoredFields.includes("repeat")) refused.push("repeat");
    if (refused.length === 0) return;
    const message = `The response shows other values than the request set for: ${refused.join(", ")}.`;
    context.partial(partiallyRejected(message, "Only the organizer may be able to make this change.", { refused }));
  },
);

function describeField(content: EventContent, field: EventField, timeZone: string): PreviewValue | undefined {
  if (field === "time") return toPreviewTime(parseWireTimes(content), timeZone);
  return field === "location" ? content.location?.name : content[field];
}

function selectFields(content: EventContent, fields: readonly EventField[]): EventContent {
  const { start_time, end_time, recurrence } = content;
  const times = { start_time, end_time, recurrence: recurrence || undefined };
  return Object.assign({}, ...fields.map((field) => field === "time" ? times : { [field]: content[field] ?? "" }));
}

const listPatchedFields = (body: EventContent): EventField[] =>
  EVENT_FIELDS.filter((field) => (field === "time" ? body.start_time ?? body.recurrence : body[field]) !== undefined);

export function showEventChanges(
  before: EventContent,
  body: EventContent,
  { plan, timeZone }: Context<never>,
  subject: PreviewValue[] = [],
): void {
  for (const field of listPatchedFields(body).filter((field) => field !== "time" || body.start_time)) {
    plan.change(
      [...subject, { label: field }],
      describeField(before, field, timeZone),
      describeField(body, field, timeZone),
    );
  }
  if (body.recurrence && body.recurrence !== before.recurrence) {
    const previousRule = before.recurrence ? describeRecurrence(before.recurrence) : undefined;
    plan.change([...subject, { label: "repeat" }], previousRule, describeRecurrence(body.recurrence));
  }
}

/** Plans a patch that applies `body` to the event whose content is `before`. Returns a reference to the new event. */
export function planEventPatch(
  path: EventPath,
  before: EventContent,
  body: EventContent,
  context: PatchContext,
  { hasUndo = true }: { hasUndo?: boolean } = {},
): WireEvent {
  const { plan } = context;
  const fields = listPatchedFields(body);
  const selection = { path, fields };
  const after = { ...selectFields(before, ["time"]), ...body, recurrence: body.recurrence ?? before.recurrence };
  showEventChanges(before, body, context);

  const values = { before: serializeFields(before, selection), after: serializeFields(after, selection) };
  // Each occurrence inherits from its series, so a change to a series overlaps every other write to it.
  lockEvent(path, before.recurrence ? undefined : fields.map((field) => `${path.event_id} ${field}`), context);
  plan.expect(readEventFields, selection, values.before);
  const { event } = plan.add("calendar.v4.calendarEvent.patch", { path, body }, {
    confirm: { operation: confirmPatch, input: { ...selection, ...values } },
  });
  if (fields.includes("location") && !before.location?.name) plan.note("location_not_removable");
  if (hasUndo && (fields.some((field) => field !== "location") || before.location?.name)) {
    const recurrence = before.recurrence || (body.recurrence && SINGLE_OCCURRENCE_RULE);
    const previousContent = selectFields({ ...before, recurrence }, fields);
    plan.undo(restoreEventFields, { ...selection, before: previousContent, after: event });
  }
  plan.compute(checkWrittenEvent, { body, event, before: selectFields(before, fields) });
  return event;
}

const restoreEventFields = defineOperation(
  "calendar.restore_event_fields",
  async (
    input: FieldSelection & { before: EventContent; after: EventContent },
    context: PatchContext,
  ): Promise<void> => {
    const { path, before, after } = input;
    const event = await findActiveEvent(path, context);
    if (!event) return context.plan.skipUndo({ id: path.event_id, name: after.summary });
    const restorableFields: EventField[] = [];
    for (const field of input.fields) {
      const selection = { path, fields: [field] };
      if (serializeFields(event, selection) !== serializeFields(after, selection)) {
        context.plan.skipUndo({ label: field });
      } else if (field === "location" && !before.location?.name) {
        // `location.name` must have at least one character, and an omitted `location` is left unchanged.
        context.plan.note("location_not_removable");
        context.partial(invalid("The API cannot remove an event's location.", "The user can remove it in Feishu."));
      } else restorableFields.push(field);
    }
    if (restorableFields.length > 0) planEventPatch(path, event, selectFields(before, restorableFields), context);
  },
);
