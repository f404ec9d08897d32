/**
 * Deletes events, and recreates them for an undo.
 * @module
 */
import { notFound } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { Api } from "../types.ts";
import { getOriginalStart, getSeriesId, listOccurrences, type WireEvent } from "./agenda.ts";
import {
  EVENT_FIELDS,
  type EventContext,
  findActiveEvent,
  isOccurrenceEdited,
  lockEvent,
  serializeFields,
} from "./content.ts";
import type { EventPath } from "./find.ts";
import {
  type Attendee,
  fetchAttendees,
  getAttendeeId,
  type InviteEndpoint,
  planInvitation,
  toInvitee,
  toNamedAttendee,
} from "./invitations.ts";
import { parseWireTimes, toPreviewTime } from "./timing.ts";

type EventBody = Api["calendar.v4.calendarEvent.create"]["request"]["body"];
type SnapshotContext = EventContext<"calendar.v4.calendarEventAttendee.list">;
type DeletionContext = EventContext<"calendar.v4.calendarEventAttendee.list" | "calendar.v4.calendarEvent.delete">;
type RecreationContext = EventContext<InviteEndpoint | "calendar.v4.calendarEvent.create">;

/** What is needed to recreate an event. It has no replies, so that a reply is not a conflict. */
interface EventSnapshot {
  body: EventBody;
  invitees: Attendee[];
  attachmentTokens: string[];
}

/** The longest range of one `instanceView` request. */
const EXCEPTION_SEARCH_DAYS = 39;

/** Returns undefined for the default, with which the first invitation creates a new Feishu video meeting. */
function toVideoMeeting(vchat: EventBody["vchat"] = {}): EventBody["vchat"] {
  const { vc_type, meeting_url, icon_type, description, meeting_settings } = vchat;
  if (vc_type === "third_party") return { vc_type, meeting_url, icon_type, description };
  if (vc_type === "no_meeting") return { vc_type };
  if (vc_type !== "vc" || !meeting_settings) return;
  // `create` has no `password`, and `owner_id` applies only to an app's calendar.
  const { join_meeting_permission, auto_record, open_lobby, allow_attendees_start, assign_hosts } = meeting_settings;
  const settings = { join_meeting_permission, auto_record, open_lobby, allow_attendees_start };
  return { vc_type, meeting_settings: { ...settings, assign_hosts: assign_hosts?.length ? assign_hosts : undefined } };
}

/** Returns the writable fields of `event`, without the empty values that `create` rejects. */
function toEventBody(event: EventBody, { event_id }: EventPath): EventBody {
  const { summary, description, start_time, end_time, location, vchat, reminders, color } = event;
  const { visibility, attendee_ability, free_busy_status } = event;
  return {
    ...{ summary, description, start_time, end_time, visibility, attendee_ability, free_busy_status, reminders, color },
    location: location?.name ? { ...location, address: location.address || undefined } : undefined,
    recurrence: getOriginalStart(event_id) ? undefined : event.recurrence || undefined,
    vchat: toVideoMeeting(vchat),
    event_check_in: event.event_check_in?.enable_check_in ? event.event_check_in : undefined,
  };
}

const readSnapshot = defineOperation(
  "calendar.read_snapshot",
  async (
    path: EventPath,
    context: SnapshotContext,
  ): Promise<EventSnapshot | undefined> => {
    const event = await findActiveEvent(path, context) as EventBody | undefined;
    if (!event) return;
    const attendees = (await fetchAttendees(path, context))
      .filter(({ type, rsvp_status }) => type !== "resource" || rsvp_status !== "decline");
    const attachmentTokens = event.attachments?.flatMap(({ file_token }) => file_token ?? []) ?? [];
    return { body: toEventBody(event, path), invitees: attendees.map(toInvitee), attachmentTokens };
  },
);

async function fetchSnapshot(path: EventPath, context: SnapshotContext): Promise<EventSnapshot> {
  const snapshot = await readSnapshot.run(path, context);
  if (snapshot) return snapshot;
  throw notFound(`Event ${path.event_id} was cancelled.`, "List the events with calendar.list_events.");
}

/** Returns the event's snapshot, and makes it a precondition of the next step. */
export async function watchSnapshot(path: EventPath, context: SnapshotContext): Promise<EventSnapshot> {
  const snapshot = await fetchSnapshot(path, context);
  context.plan.expect(readSnapshot, path, snapshot);
  return snapshot;
}

const isEventActive = defineOperation(
  "calendar.is_event_active",
  async (path: EventPath, context: EventContext) => await findActiveEvent(path, context) !== undefined,
);

const confirmDeletion = defineOperation(
  "calendar.confirm_deletion",
  async (path: EventPath, context: EventContext) => !await isEventActive.run(path, context) && {},
);

function planDeletion(path: EventPath, snapshot: EventSnapshot, context: DeletionContext): void {
  const { plan } = context;
  lockEvent(path, undefined, context);
  plan.expect(readSnapshot, path, snapshot);
  plan.show("cancelled_for", snapshot.invitees.map(toNamedAttendee));
  plan.change([{ label: "event" }], snapshot.body.summary, { label: "event_deleted" });
  plan.add("calendar.v4.calendarEvent.delete", { path }, { confirm: { operation: confirmDeletion, input: path } });
}

export async function planEventDeletion(
  path: EventPath,
  context: EventContext<InviteEndpoint | "calendar.v4.calendarEvent.create" | "calendar.v4.calendarEvent.delete">,
): Promise<void> {
  const snapshot = await fetchSnapshot(path, context);
  planDeletion(path, snapshot, context);
  context.plan.undo(recreateEvent, { path, ...snapshot });
}

const recreateEvent = defineOperation(
  "calendar.recreate_event",
  async ({ path, body, invitees }: EventSnapshot & { path: EventPath }, context: RecreationContext): Promise<void> => {
    const { plan } = context;
    const { calendar_id } = path;
    // After an earlier undo, `path` identifies the recreated event.
    if (await plan.watch(isEventActive, path)) return plan.skipUndo({ id: path.event_id, name: body.summary });
    lockEvent(path, undefined, context);
    const time = toPreviewTime(parseWireTimes(body), context.timeZone);
    const values = { summary: body.summary ?? "", time };
    plan.change([{ label: "event" }], { label: "event_deleted" }, { label: "event_with_time", values });
    plan.hide("cancelled_for");
    plan.show("add_attendees", invitees.map(toNamedAttendee));
    const { event } = plan.add("calendar.v4.calendarEvent.create", { path: { calendar_id }, body });
    const event_id = plan.requireField(event.event_id, "Check calendar.list_events before retrying.");
    plan.replaceId(path.event_id, event_id);
    context.tip(`The event was recreated with the id ${event_id}.`);
    planInvitation({ calendar_id, event_id }, invitees, { isOptional: true }, context);
  },
);

/** Whether an occurrence of `series` was edited or moved. Only the next `EXCEPTION_SEARCH_DAYS` days are searched. */
const hasEditedOccurrence = defineOperation(
  "calendar.has_edited_occurrence",
  async ({ path, series, start }: { path: EventPath; series: WireEvent; start: number }, context: EventContext) => {
    const range = { start, end: start + EXCEPTION_SEARCH_DAYS * DAY_MS };
    return (await listOccurrences(path.calendar_id, range, context))
      .some((event) => getSeriesId(event.event_id) === path.event_id && isOccurrenceEdited(event, series, path));
  },
);

/** An event as a write created it. */
export interface CreatedEvent {
  path: EventPath;
  /** The response to the creation. */
  created: WireEvent;
  /** The attendees that the same call invited. */
  inviteeIds: string[];
  attachmentCount?: number;
}

/** Plans the deletion of an event unless it was edited after its creation. Returns whether it is deleted. */
export async function planCreatedEventDeletion(input: CreatedEvent, context: DeletionContext): Promise<boolean> {
  const { path, created, inviteeIds, attachmentCount = 0 } = input;
  const selection = { path, fields: EVENT_FIELDS };
  const snapshot = await readSnapshot.run(path, context);
  const start = Math.max(context.now, parseWireTimes(created).start);
  const isUnchanged = snapshot?.attachmentTokens.length === attachmentCount &&
    serializeFields(snapshot.body, selection) === serializeFields(created, selection) &&
    snapshot.invitees.every((invitee) => inviteeIds.includes(getAttendeeId(invitee))) &&
    !(created.recurrence && await context.plan.watch(hasEditedOccurrence, { path, series: created, start }));
  if (isUnchanged) planDeletion(path, snapshot, context);
  else context.plan.skipUndo({ id: path.event_id, name: created.summary });
  return isUnchanged;
}

export const deleteCreatedEvent = defineOperation(
  "calendar.delete_created_event",
  async (input: CreatedEvent, context: DeletionContext) => void await planCreatedEventDeletion(input, context),
);
