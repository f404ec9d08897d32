import { invalid, notFound, signInRequired, ToolError } from "../../../src/core/errors.ts";
import { isAccessDenied, tryCall } from "../../../src/handler/error_capture.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { findRequester } from "../shared/me.ts";
import type { Context, Handler } from "../types.ts";
import { lockEvent } from "./content.ts";
import { checkOrganizer, type EventPath, isOnOrganizerCalendar, resolveWritePath } from "./find.ts";
import {
  createInvitees,
  fetchAttendees,
  getAttendeeId,
  isAttending,
  planAttendeeAddition,
  planAttendeeRemoval,
  toNamedAttendee,
} from "./invitations.ts";
import { selectRoom, selectRoomContact } from "./rooms.ts";
import { toLocalRange } from "./timing.ts";

type Reply = "accept" | "decline" | "tentative";
type ReplyContext = Context<
  "calendar.v4.calendarEventAttendee.list" | "calendar.v4.calendarEvent.reply" | "authen.v1.userInfo.get"
>;

export const listAttendees: Handler<"calendar.list_attendees"> = ({ event }, context) =>
  context.pages(
    "calendar.v4.calendarEventAttendee.list",
    { path: { calendar_id: event.calendarId, event_id: event.id } },
    (attendees) =>
      attendees.filter(isAttending).map((attendee) => ({
        ...toNamedAttendee(attendee),
        type: attendee.is_organizer ? "organizer" : attendee.type === "resource" ? "room" : attendee.type,
        reply: attendee.rsvp_status,
        optional: attendee.is_optional || undefined,
      })),
  );

export const addAttendees: Handler<"calendar.add_attendees"> = async (args, context) => {
  const { event, series, attendees: people = [], chats, room_reason: reason } = args;
  if (reason && !args.room) throw invalid("room_reason requires room.", "Pass the room to request.");
  if (reason && context.identity !== "user") {
    throw signInRequired("Only a signed-in user can request a room that needs approval.", "Ask the user to sign in.");
  }
  const path = resolveWritePath(args, context);
  let room: NamedEntity | undefined;
  let contact: string | undefined;
  if (args.room) {
    const invitees = [...await fetchAttendees(path, context), ...createInvitees({ people, chats })];
    const listIds = (type: string): string[] => invitees.filter((invitee) => invitee.type === type).map(getAttendeeId);
    const range = series && event.repeats ? undefined : toLocalRange(event.timing, context.timeZone);
    room = await selectRoom(args.room, { range, people: listIds("user"), chats: listIds("chat") }, context);
    const mayBeAppEvent = context.identity === "tenant" || !isOnOrganizerCalendar(event);
    if (mayBeAppEvent) contact = await selectRoomContact(listIds("user"), context);
  }
  context.plan.reportProgress({ event_id: path.event_id });
  return {
    event_id: path.event_id,
    ...planAttendeeAddition(path, createInvitees({ people, chats, room, contact, reason }), {}, context),
  };
};

export const removeAttendees: Handler<"calendar.remove_attendees"> = async (args, context) => {
  const { event, attendees = [], chats = [], room } = args;
  const path = resolveWritePath(args, context);
  checkOrganizer(event);
  const currentAttendees = await fetchAttendees(path, context);
  const rooms = currentAttendees.filter(({ type }) => type === "resource").map(toNamedAttendee);
  const ids = new Set([...attendees, ...chats, ...(room ? [selectByName(room, rooms, "booked room").id] : [])]);
  const byId = new Map(currentAttendees.map((attendee) => [getAttendeeId(attendee), attendee]));
  const missingIds = [...ids].filter((id) => !byId.has(id));
  if (missingIds.length > 0) {
    const hint = "A user invited through a group chat can only be removed with that chat. See calendar.list_attendees.";
    throw notFound(`Not attendees of this event: ${missingIds.join(", ")}.`, hint);
  }
  const removedAttendees = [...ids].map((id) => byId.get(id)!);
  context.plan.hide("attendees", "chats", "room");
  planAttendeeRemoval(path, removedAttendees, context);
  return {
    event_id: path.event_id,
    removed: removedAttendees.map((attendee) => attendee.display_name ?? getAttendeeId(attendee)),
  };
};

/** Returns undefined if the attendee list is hidden from the user, or if the user is invited through a group chat. */
const readOwnReply = defineOperation("calendar.read_own_reply", async (path: EventPath, context: ReplyContext) => {
  const attendees = await tryCall(fetchAttendees(path, context));
  if (attendees instanceof ToolError) {
    if (isAccessDenied(attendees)) return;
    throw attendees;
  }
  const user = await findRequester(context);
  return attendees.find((attendee) => getAttendeeId(attendee) === user)?.rsvp_status;
});

const confirmReply = defineOperation(
  "calendar.confirm_reply",
  async ({ path, reply }: { path: EventPath; reply: Reply }, context: ReplyContext) => {
    const currentReply = await readOwnReply.run(path, context);
    return currentReply && currentReply === reply && {};
  },
);

function planReply(path: EventPath, before: string | undefined, reply: Reply, context: ReplyContext): void {
  const { plan } = context;
  lockEvent(path, [`${path.event_id} reply`], context);
  plan.expect(readOwnReply, path, before as Reply);
  if (before) {
    plan.hide("reply");
    plan.change([{ label: "reply" }], { label: `reply=${before}` }, { label: `reply=${reply}` });
  }
  plan.add("calendar.v4.calendarEvent.reply", { path, body: { rsvp_status: reply } }, {
    confirm: { operation: confirmReply, input: { path, reply } },
  });
  // The API cannot set `needs_action`, so a first reply has no inverse.
  if (before && before !== "needs_action") plan.undo(restoreReply, { path, before: before as Reply, after: reply });
}

const restoreReply = defineOperation(
  "calendar.restore_reply",
  async (
    { path, before, after }: { path: EventPath; before: Reply; after: Reply },
    context: ReplyContext,
  ): Promise<void> => {
    if (await readOwnReply.run(path, context) === after) planReply(path, after, before, context);
    else context.plan.skipUndo({ label: "reply" });
  },
);

export const replyToEvent: Handler<"calendar.reply_to_event"> = async (args, context) => {
  const path = resolveWritePath(args, context);
  planReply(path, await readOwnReply.run(path, context), args.reply, context);
  return { event_id: path.event_id, my_reply: args.reply };
};
