import { mapBatches } from "../../../src/handler/batching.ts";
import { conflict, invalid, notFound } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { formatLabel, type NamedEntity, normalizeName, selectSearchResult } from "../../../src/handler/matching.ts";
import { loadForPreview, tryOptional } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { findOptionalRequester } from "../shared/me.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Api, Context, Handler } from "../types.ts";
import { MINUTE_MS, type Range, splitIntoWindows, subtractRanges, toFreeBusyBounds } from "./ranges.ts";
import { createTiming, toLocalRange } from "./timing.ts";

export type RoomContext = Context<"vc.v1.room.list" | "vc.v1.room.search" | "meeting_room.v1.freebusy.batchGet">;

type MemberContext = Context<"im.v1.chatMembers.get">;

export interface Room extends NamedEntity {
  seats?: number;
  disabled?: Range;
}

type WireRoom = Api["vc.v1.room.list"]["item"];

const ANY_ROOM = /^(any|any (free )?room|任意|随便|任意会议室)$/i;
const MAX_ROOMS_PER_REQUEST = 20;
const MAX_DAYS_PER_REQUEST = 30;
const MAX_CHECKED_ROOMS = 100;
const MAX_ROOMS = 2000;
const MAX_CHAT_MEMBERS = 2000;
const FOREVER = Number.MAX_SAFE_INTEGER;
const SLOT_MS = 15 * MINUTE_MS;

/** Returns the period in which a room cannot be booked. Its free/busy data does not include that period. */
function getDisabledRange({ room_status: status = { status: true } }: WireRoom, now: number): Range | undefined {
  const [start, end] = [status.disable_start_time, status.disable_end_time].map((time) => Number(time ?? 0) * 1000);
  if (status.status === false) return { start: 0, end: end > now ? end : FOREVER };
  // A room that is enabled now and in the future was enabled again after a permanent disabling.
  const isObsolete = status.schedule_status && start <= now && !end;
  return start && !isObsolete ? { start, end: end || FOREVER } : undefined;
}

const toRoom = (room: WireRoom, now: number): Room => ({
  id: room.room_id!,
  name: room.name,
  seats: room.capacity,
  disabled: getDisabledRange(room, now),
});

const isInService = ({ disabled }: Room): boolean => disabled?.start !== 0 || disabled.end !== FOREVER;

const listRooms = (context: RoomContext): Promise<Room[]> =>
  context.cached(
    "rooms",
    async () => (await context.all("vc.v1.room.list", {}, MAX_ROOMS)).map((room) => toRoom(room, context.now)),
  );

/** Returns the rooms whose name contains `keyword`. A search as the user excludes rooms that the user cannot book. */
async function searchRooms(keyword: string, context: RoomContext): Promise<Room[]> {
  const rooms = keyword && context.can("vc.v1.room.search")
    ? (await context.all("vc.v1.room.search", { body: { keyword } }, MAX_ROOMS)).map((room) =>
      toRoom(room, context.now)
    )
    : (await listRooms(context)).filter(({ name = "" }) => normalizeName(name).includes(normalizeName(keyword)));
  return rooms.filter(isInService);
}

async function findRoomsByCapacity(seats: number, keyword: string, context: RoomContext): Promise<Room[]> {
  const rooms = (await searchRooms(keyword, context)).filter((room) => (room.seats ?? seats) >= seats)
    .sort((a, b) => (a.seats ?? Number.MAX_VALUE) - (b.seats ?? Number.MAX_VALUE));
  if (rooms.length === 0) {
    const keywordText = keyword && ` matching "${truncateText(keyword)}"`;
    throw notFound(`There is no meeting room${keywordText} for ${seats} people.`, "List the rooms with vc.list_rooms.");
  }
  if (rooms.length > MAX_CHECKED_ROOMS) {
    context.reportTruncation(
      `Only the smallest ${MAX_CHECKED_ROOMS} of ${rooms.length} rooms were checked. Filter by room name.`,
    );
  }
  return rooms.slice(0, MAX_CHECKED_ROOMS);
}

/** Resolves a room name or id to one room, or "any" to all rooms with at least `seats` seats, smallest first. */
export async function resolveRooms(input: string, seats: number, context: RoomContext): Promise<Room[]> {
  if (ANY_ROOM.test(input)) return await findRoomsByCapacity(seats, "", context);
  if (input.startsWith("omm_")) {
    return [(await tryOptional(listRooms(context)))?.find(({ id }) => id === input) ?? { id: input }];
  }
  return [selectSearchResult(input, await searchRooms(input, context), { entityType: "room", context })];
}

export const toRange = (busy: { start_time: string; end_time: string }): Range => ({
  start: Date.parse(busy.start_time),
  end: Date.parse(busy.end_time),
});

/**
 * Returns the periods in which each of `rooms` is booked or disabled, keyed by room id. A room whose bookings cannot be
 * read is unavailable for all of `range`. Throws if that applies to every room.
 */
export async function fetchBookings(rooms: Room[], range: Range, context: RoomContext): Promise<Map<string, Range[]>> {
  const bookings = new Map(rooms.map(({ id, disabled }): [string, Range[]] => [id, disabled ? [disabled] : []]));
  const failedIds = new Set<string>();
  for (const window of splitIntoWindows(range, MAX_DAYS_PER_REQUEST)) {
    const entries = await mapBatches([...bookings.keys()], MAX_ROOMS_PER_REQUEST, async (room_ids) => {
      const query = { room_ids, ...toFreeBusyBounds(window, context.timeZone) };
      const reply = await context.call("meeting_room.v1.freebusy.batchGet", { query });
      for (const room of reply.error_room_ids ?? []) {
        failedIds.add(typeof room === "string" ? room : (room as { room_id: string }).room_id);
      }
      // Feishu omits a room that has no bookings.
      return room_ids.map((id) => ({ id, ranges: failedIds.has(id) ? [range] : reply.free_busy?.[id]?.map(toRange) }));
    });
    for (const { id, ranges = [] } of entries) bookings.get(id)!.push(...ranges);
  }
  const failedRooms = rooms.filter(({ id }) => failedIds.has(id));
  if (failedRooms.length === 0) return bookings;
  const message = `Feishu returned no bookings for ${truncateText(failedRooms.map(formatLabel).join(", "))}`;
  if (failedRooms.length === rooms.length) throw notFound(`${message}.`, "Check the room with vc.list_rooms.");
  context.tip(`${message}, so they are left out.`);
  return bookings;
}

async function filterFreeRooms(rooms: Room[], range: Range, context: RoomContext): Promise<Room[]> {
  if (splitIntoWindows(range, MAX_DAYS_PER_REQUEST).length > 1) {
    throw invalid(
      `A room can be checked for at most ${MAX_DAYS_PER_REQUEST} days from start to end.`,
      "Pass an earlier end.",
    );
  }
  const bookings = await fetchBookings(rooms, range, context);
  return rooms.filter(({ id }) => {
    const [free] = subtractRanges([range], bookings.get(id)!);
    return free?.start === range.start && free.end === range.end;
  });
}

const isRoomFree = defineOperation(
  "calendar.is_room_free",
  async ({ id, range }: { id: string; range: Range }, context: RoomContext) =>
    (await filterFreeRooms([{ id }], range, context)).length > 0,
);

/** Returns the lock keys of the slots that `range` overlaps, so that a batch can book one room at different times. */
function listSlotKeys({ start, end }: Range): string[] {
  const firstSlot = Math.floor(start / SLOT_MS);
  return Array.from({ length: Math.ceil(end / SLOT_MS) - firstSlot }, (_, index) => String(firstSlot + index));
}

/** Returns the number of distinct users among `people` and the members of `chats`. Feishu lists no bots as members. */
async function countSeats(people: string[], chats: string[], context: MemberContext): Promise<number> {
  const userIds = new Set(people);
  for (const chat_id of new Set(chats)) {
    const members = await context.all("im.v1.chatMembers.get", { path: { chat_id } }, MAX_CHAT_MEMBERS);
    for (const { member_id } of members) userIds.add(member_id!);
  }
  return userIds.size;
}

/**
 * Selects a room that is free for all of `range`, and makes that a precondition of the next step. Without `range`,
 * Feishu checks availability.
 */
export async function selectRoom(
  input: string,
  { range, people, chats }: { range?: Range; people: string[]; chats: string[] },
  context: RoomContext & MemberContext,
): Promise<Room> {
  if (!range && ANY_ROOM.test(input)) {
    throw invalid('room cannot be "any" for a series.', "Choose a room with calendar.find_free_rooms.");
  }
  // A room that the user named is booked whatever its size, so there the count is only needed for a tip.
  const seatCount = countSeats(people, chats, context);
  const seats = ANY_ROOM.test(input) ? await seatCount : await tryOptional(seatCount) ?? people.length;
  const rooms = await resolveRooms(input, seats, context);
  const [room] = range ? await filterFreeRooms(rooms, range, context) : rooms;
  if (!room) {
    const { disabled } = rooms[0];
    const state = disabled && disabled.start < range!.end && range!.start < disabled.end ? "disabled" : "booked";
    const problem = ANY_ROOM.test(input)
      ? `No room for ${seats} people is free`
      : `${formatLabel(rooms[0])} is ${state}`;
    throw conflict(
      `${problem} at that time.`,
      "Nothing was written. Pass room to calendar.find_free_slots to find another time.",
    );
  }
  const { id } = room;
  if (room.seats && room.seats < seats) context.tip(`${room.name} has ${room.seats} seats for ${seats} people.`);
  context.plan.show("room", { id, name: room.name });
  if (range) {
    context.plan.lock(id, listSlotKeys(range));
    context.plan.expect(isRoomFree, { id, range }, true);
  }
  return room;
}

/**
 * Returns the contact for a room, which Feishu requires on an event that an app organizes: the requester, or else the
 * first of `people`.
 */
export async function selectRoomContact(
  people: string[],
  context: Context<"authen.v1.userInfo.get" | "contact.v3.user.batch">,
): Promise<string | undefined> {
  const id: string | undefined = await findOptionalRequester(context) ?? people[0];
  if (!id) return void context.tip("Feishu may refuse a room that has no contact. Invite a person to be its contact.");
  const names = await loadForPreview(() => lookUpUserNames([id], context), context);
  context.plan.show("room_contact", { id, name: names?.get(id) });
  return id;
}

export const findFreeRooms: Handler<"calendar.find_free_rooms"> = async (
  { start, end, seats, query = "" },
  context,
) => {
  const range = toLocalRange(createTiming(start, end), context.timeZone);
  const free = await filterFreeRooms(await findRoomsByCapacity(seats, query, context), range, context);
  return free.map(({ id, ...room }) => ({ room_id: id, ...room }));
};
