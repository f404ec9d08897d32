/**
 * Plans the addition and the removal of attendees. Each is the other's undo.
 * @module
 */
import { conflict, upstream } from "../../../src/core/errors.ts";
import { formatLabel, type NamedEntity } from "../../../src/handler/matching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { pollUntil } from "../../../src/handler/polling.ts";
import type { Api, Context } from "../types.ts";
import { type EventContext, findActiveEvent, lockEvent } from "./content.ts";
import type { EventPath } from "./find.ts";

export type Attendee =
  & Pick<
    Api["calendar.v4.calendarEventAttendee.list"]["item"],
    | "type"
    | "attendee_id"
    | "user_id"
    | "chat_id"
    | "room_id"
    | "operate_id"
    | "third_party_email"
    | "is_optional"
    | "display_name"
    | "rsvp_status"
  >
  & { approval_reason?: string };
export type InviteEndpoint = "calendar.v4.calendarEventAttendee.list" | "calendar.v4.calendarEventAttendee.create";
type AttendeeContext = Context<"calendar.v4.calendarEventAttendee.list">;
type UndoContext = EventContext<InviteEndpoint | "calendar.v4.calendarEventAttendee.batchDelete">;

interface InvitationResult {
  invited?: string[];
  not_invited?: string[];
  room?: NamedEntity & { state: string };
}

interface AttendeeSelection {
  path: EventPath;
  ids: string[];
}

const ROOM_POLL_DELAYS_MS = [700, 700, 700];

export const isAttending = ({ rsvp_status }: Attendee): boolean => rsvp_status !== "removed";

export const getAttendeeId = ({ type, user_id, chat_id, room_id, third_party_email }: Attendee): string =>
  ({ user: user_id, chat: chat_id, resource: room_id, third_party: third_party_email })[type ?? "user"] ?? "";

export const toNamedAttendee = (attendee: Attendee): NamedEntity => ({
  id: getAttendeeId(attendee),
  name: attendee.display_name,
});

/** Returns the fields with which `attendee` can be invited again, and its name. */
export function toInvitee(attendee: Attendee): Attendee {
  const { type, user_id, chat_id, room_id, operate_id, third_party_email, is_optional, display_name } = attendee;
  return {
    type,
    user_id,
    chat_id,
    room_id,
    operate_id: operate_id || undefined,
    third_party_email,
    is_optional,
    display_name,
  };
}

export function createInvitees(
  input: { people?: string[]; chats?: string[]; room?: NamedEntity; contact?: string; reason?: string },
): Attendee[] {
  const { people, chats, room, contact: operate_id, reason: approval_reason } = input;
  return [
    ...[...new Set(people)].map((user_id) => ({ type: "user" as const, user_id })),
    ...[...new Set(chats)].map((chat_id) => ({ type: "chat" as const, chat_id })),
    ...(room
      ? [{ type: "resource" as const, room_id: room.id, operate_id, approval_reason, display_name: room.name }]
      : []),
  ];
}

export async function fetchAttendees(path: EventPath, context: AttendeeContext): Promise<Attendee[]> {
  return (await context.all("calendar.v4.calendarEventAttendee.list", { path })).filter(isAttending);
}

function selectAbsentIds(ids: string[], attendees: Attendee[]): string[] {
  const attendingIds = new Set(attendees.filter(isAttending).map(getAttendeeId));
  return ids.filter((id) => !attendingIds.has(id));
}

const listAbsentIds = defineOperation(
  "calendar.list_absent_ids",
  async ({ path, ids }: AttendeeSelection, context: AttendeeContext) =>
    selectAbsentIds(ids, await fetchAttendees(path, context)),
);

/** `ids` are the invitees that were not attendees before the request. */
const confirmInvitation = defineOperation(
  "calendar.confirm_invitation",
  async ({ path, ids }: AttendeeSelection, context: AttendeeContext) => {
    const attendees = await fetchAttendees(path, context);
    return selectAbsentIds(ids, attendees).length < ids.length && { attendees };
  },
);

const confirmRemoval = defineOperation(
  "calendar.confirm_removal",
  async (selection: AttendeeSelection, context: AttendeeContext) => {
    const { length: absentCount } = await listAbsentIds.run(selection, context);
    return absentCount === selection.ids.length ? {} : absentCount === 0 ? false : undefined;
  },
);

/** Returns the booking state of `room`. A room responds asynchronously, and is not booked until it accepts. */
async function resolveRoomState(
  room: NamedEntity,
  added: Attendee[],
  path: EventPath,
  context: AttendeeContext,
): Promise<string> {
  /** Returns undefined while the room has not responded. */
  function isRoomAccepted(attendees: Attendee[]): boolean | undefined {
    const status = attendees.findLast((attendee) => getAttendeeId(attendee) === room.id)?.rsvp_status;
    return status === "needs_action" ? undefined : status === "accept";
  }
  const isAccepted = isRoomAccepted(added) ??
    await pollUntil(async () => isRoomAccepted(await fetchAttendees(path, context)), ROOM_POLL_DELAYS_MS, context);
  if (isAccepted) return "booked";
  if (isAccepted === undefined) {
    context.pending();
    context.tip("The room has not responded yet. Check it with calendar.list_attendees and this event_id.");
    return "requested";
  }
  context.partial(
    conflict(
      `The room ${formatLabel(room)} was not booked.`,
      "It may be taken, restricted or need approval. Book another with calendar.add_attendees, or pass it room_reason.",
    ),
  );
  return "refused";
}

const checkInvited = defineOperation(
  "calendar.check_invited",
  (
    input: { invitees: Attendee[]; added?: Attendee[]; isApplied?: boolean },
    context: Context<never>,
  ): InvitationResult => {
    const { invitees, added = [], isApplied } = input;
    if (!isApplied) return { not_invited: invitees.map(getAttendeeId) };
    const ids = invitees.filter(({ type }) => type !== "resource").map(getAttendeeId);
    const absentIds = new Set(selectAbsentIds(ids, added));
    if (absentIds.size > 0) {
      const hint = "They must be in the organizer's company, and visible to the app.";
      context.partial(upstream(`Feishu did not invite ${[...absentIds].join(", ")}.`, hint));
    }
    return Object.groupBy(ids, (id) => absentIds.has(id) ? "not_invited" : "invited");
  },
);

const checkRoom = defineOperation(
  "calendar.check_room",
  async (
    input: { path: EventPath; room: NamedEntity; added?: Attendee[]; isApplied?: boolean },
    context: AttendeeContext,
  ) => {
    const { path, room, added = [], isApplied } = input;
    return isApplied ? { ...room, state: await resolveRoomState(room, added, path, context) } : undefined;
  },
);

/**
 * Plans one request that invites all `invitees`, and reports those that Feishu did not add. With `isOptional`, a
 * rejection makes the result partial. `declareUndo` is called directly after that step.
 */
export function planInvitation(
  path: EventPath,
  invitees: Attendee[],
  options: { newIds?: string[]; isOptional?: boolean; declareUndo?: () => void },
  context: Context<InviteEndpoint>,
): InvitationResult {
  if (invitees.length === 0) return {};
  const { plan } = context;
  const { newIds: ids = invitees.map(getAttendeeId), isOptional, declareUndo } = options;
  const attendees = invitees.map(({ display_name: _name, ...invitee }) => invitee);
  // By default, Feishu also invites a room's contact.
  const body = {
    attendees,
    add_operator_to_attendee: attendees.some(({ operate_id }) => operate_id) ? false : undefined,
  };
  const response = plan.add("calendar.v4.calendarEventAttendee.create", { path, body }, {
    optional: isOptional ? "The invitations were not sent" : undefined,
    confirm: { operation: confirmInvitation, input: { path, ids } },
  });
  declareUndo?.();
  const outcome = { added: response.attendees, isApplied: plan.ifApplied(response, true) };
  const { invited, not_invited } = plan.compute(checkInvited, { invitees, ...outcome });
  plan.reportProgress({ invited, not_invited });
  const [room] = invitees.filter(({ type }) => type === "resource")
    .map((invitee) => plan.compute(checkRoom, { path, room: toNamedAttendee(invitee), ...outcome }));
  return { invited, not_invited, room };
}

/** Like {@link planInvitation}, for an existing event. The undo removes only those who were not attendees before. */
export function planAttendeeAddition(
  path: EventPath,
  invitees: Attendee[],
  { isOptional }: { isOptional?: boolean },
  context: UndoContext,
): InvitationResult {
  if (invitees.length === 0) return {};
  const ids = invitees.map(getAttendeeId);
  lockEvent(path, ids, context);
  const newIds = context.plan.compute(listAbsentIds, { path, ids });
  const declareUndo = (): void => context.plan.undo(removeAddedAttendees, { path, ids: newIds });
  return planInvitation(path, invitees, { newIds, isOptional, declareUndo }, context);
}

/** Plans the removal of `attendees`, which come from {@link fetchAttendees}. */
export function planAttendeeRemoval(path: EventPath, attendees: Attendee[], context: UndoContext): void {
  const { plan } = context;
  const selection = { path, ids: attendees.map(getAttendeeId) };
  lockEvent(path, selection.ids, context);
  plan.expect(listAbsentIds, selection, []);
  plan.show("removed_attendees", attendees.map(toNamedAttendee));
  const body = { attendee_ids: attendees.map(({ attendee_id }) => attendee_id!) };
  plan.add("calendar.v4.calendarEventAttendee.batchDelete", { path, body }, {
    confirm: { operation: confirmRemoval, input: selection },
  });
  plan.undo(inviteRemovedAttendees, { path, invitees: attendees.map(toInvitee) });
}

const removeAddedAttendees = defineOperation(
  "calendar.remove_added_attendees",
  async ({ path, ids }: AttendeeSelection, context: UndoContext): Promise<void> => {
    if (!await findActiveEvent(path, context)) return context.plan.skipUndo({ id: path.event_id });
    const attendees = (await fetchAttendees(path, context)).filter((attendee) => ids.includes(getAttendeeId(attendee)));
    context.plan.hide("add_attendees");
    if (attendees.length > 0) planAttendeeRemoval(path, attendees, context);
  },
);

const inviteRemovedAttendees = defineOperation(
  "calendar.invite_removed_attendees",
  async ({ path, invitees }: { path: EventPath; invitees: Attendee[] }, context: UndoContext): Promise<void> => {
    if (!await findActiveEvent(path, context)) return context.plan.skipUndo({ id: path.event_id });
    const absentIds = await listAbsentIds.run({ path, ids: invitees.map(getAttendeeId) }, context);
    const absentInvitees = invitees.filter((invitee) => absentIds.includes(getAttendeeId(invitee)));
    lockEvent(path, absentIds, context);
    context.plan.hide("removed_attendees");
    context.plan.show("add_attendees", absentInvitees.map(toNamedAttendee));
    planInvitation(path, absentInvitees, {}, context);
  },
);
