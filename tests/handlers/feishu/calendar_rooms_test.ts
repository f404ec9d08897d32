import assert from "node:assert/strict";
import { connectTestClient, NOW } from "../../support/sandbox.ts";

const MEETING = { summary: "对齐", start: "2027-03-05 10:00" };
const AS_APP = { as: null, app: { requester: "ou_lisi" } };
const toSeconds = (time) => String(Date.parse(`2027-${time}+08:00`) / 1000);
const listFreeRooms = async (client, start) =>
  (await client.ok("calendar.find_free_rooms", { start })).items.map(({ name }) => name);
const listInvitees = ({ sandbox }) =>
  sandbox.calendars.events.at(-1).attendees.map(({ id, operate_id }) => [id, operate_id]);

Deno.test("a room that the app books has the requester as its contact, or else an attendee", async () => {
  for (const [options, expectedContact] of [[AS_APP, "ou_lisi"], [{ as: null }, "ou_zhangsan"]]) {
    await using client = await connectTestClient(options);
    const { room } = await client.ok("calendar.create_event", { ...MEETING, attendees: ["张三"], room: "泰山" });
    assert.deepEqual([room.state, listInvitees(client).at(-1)], ["booked", ["omm_taishan", expectedContact]]);
    assert.match(client.questions[0], /Room contact: (李四|张三)/);
  }
});

Deno.test("add_attendees as the app does not invite the room's contact, and an undone removal keeps it", async () => {
  await using client = await connectTestClient(AS_APP);
  await client.ok("calendar.add_attendees", { event: "patrol_0", room: "泰山" });
  const { write_id } = await client.ok("calendar.remove_attendees", { event: "patrol_0", room: "泰山" });
  await client.ok("feishu.undo_write", { write_id });
  assert.deepEqual(listInvitees(client), [["omm_taishan", "ou_lisi"]]);
});

Deno.test("an attendee books a room for an event of the app", async () => {
  await using client = await connectTestClient();
  const event = client.sandbox.calendars.events.at(-1);
  Object.assign(event, { attendee_ability: "can_modify_event", attendees: [{ type: "user", id: "ou_chenjing" }] });
  assert.equal((await client.ok("calendar.add_attendees", { event: "patrol_0", room: "泰山" })).room.state, "booked");
});

Deno.test("the app is told that a room without a contact may be refused, and that its reminder reaches nobody", async () => {
  await using client = await connectTestClient({ as: null });
  const { data, tips } = await client.call("calendar.create_event", { ...MEETING, room: "泰山", remind_minutes: 5 });
  assert.equal(data.room.state, "refused");
  assert.match(tips, /has no contact.*reminds no attendee/s);
});

Deno.test("a room that is disabled on a schedule is not free then, by name or by id", async () => {
  await using client = await connectTestClient();
  const [disable_start_time, disable_end_time] = ["03-05T09:00", "03-05T12:00"].map(toSeconds);
  client.sandbox.calendars.rooms[0].room_status = { status: true, disable_start_time, disable_end_time };
  assert.deepEqual(await listFreeRooms(client, MEETING.start), ["电话间", "黄山"]);
  assert.deepEqual(await listFreeRooms(client, "2027-03-05 12:00"), ["电话间", "黄山", "泰山"]);
  for (const room of ["泰山", "omm_taishan"]) {
    assert.match((await client.call("calendar.create_event", { ...MEETING, room })).error.message, /is disabled/);
    const { items } = await client.ok("calendar.find_free_slots", { since: "2027-03-05", room });
    assert.deepEqual(items.map(({ start }) => start), ["2027-03-05T12:00:00+08:00"]);
  }
});

Deno.test("a disabled room is free after its period ends, and after it is enabled again", async () => {
  await using client = await connectTestClient();
  const [large, medium, small] = client.sandbox.calendars.rooms;
  const disable_start_time = String(NOW / 1000 - 60);
  large.room_status = { status: false, disable_start_time, disable_end_time: toSeconds("03-05T12:00") };
  medium.room_status = { status: false, disable_start_time, disable_end_time: "0" };
  small.room_status = { status: true, schedule_status: true, disable_start_time, disable_end_time: "0" };
  assert.deepEqual(await listFreeRooms(client, MEETING.start), ["电话间"]);
  assert.deepEqual(await listFreeRooms(client, "2027-03-05 12:00"), ["电话间", "泰山"]);
});

for (const entry of ["omm_booth", { room_id: "omm_booth" }]) {
  Deno.test(`a room in error_room_ids as ${typeof entry} is not free`, async () => {
    await using client = await connectTestClient({
      intercept: ({ pathname }) =>
        pathname.endsWith("batch_get") ? Response.json({ code: 0, data: { error_room_ids: [entry] } }) : undefined,
    });
    const { data, tips } = await client.call("calendar.create_event", { ...MEETING, room: "any" });
    assert.equal(data.room.name, "黄山");
    assert.match(tips, /no bookings for 电话间/);
  });
}

Deno.test("an unknown room id and a series of over two years are refused before approval", async () => {
  await using client = await connectTestClient();
  const createEvent = async (fields) => (await client.call("calendar.create_event", { ...MEETING, ...fields })).error;
  assert.match((await createEvent({ room: "omm_missing" })).message, /no bookings for omm_missing/);
  for (const repeat of ["FREQ=WEEKLY", "FREQ=MONTHLY;COUNT=26"]) {
    assert.match((await createEvent({ room: "电话间", repeat })).message, /over 2 years/);
  }
  assert.deepEqual(client.questions, []);
  assert.equal(await createEvent({ room: "电话间", repeat: "FREQ=MONTHLY;COUNT=25" }), undefined);
});
