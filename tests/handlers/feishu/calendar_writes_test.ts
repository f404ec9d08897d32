import assert from "node:assert/strict";
import { connectTestClient, createTestToolkit, NOW } from "../../support/sandbox.ts";

const MEETING = { summary: "对齐", start: "周五 10:00", attendees: ["张三"] };
const HOUR_MS = 3_600_000;
const listMeetings = ({ sandbox }) =>
  sandbox.calendars.events.filter(({ event_id, cancelled }) => event_id.startsWith("event") && !cancelled);
const listAttendeeIds = ({ attendees }) => attendees.map(({ id }) => id);
const findEvent = ({ sandbox }, id) => sandbox.calendars.events.find(({ event_id }) => event_id === id);
const undoWrite = (client, { write_id }) => client.call("feishu.undo_write", { write_id });

/** Connects a client whose matching requests are applied but lose their response, until `restoreConnection`. */
async function connectWithResets(method, suffix) {
  let now = NOW;
  const client = await connectTestClient({
    now: () => now,
    async intercept({ pathname }, init, forward) {
      if (now > NOW || init.method !== method || !pathname.endsWith(suffix)) return;
      await forward();
      throw new TypeError("connection reset");
    },
  });
  return { ...client, restoreConnection: () => now += 20_000 };
}

for (const suffix of ["/events", "/attendees"]) {
  Deno.test(`create_event repeated after a reset of POST ${suffix} creates one event with one room`, async () => {
    await using client = await connectWithResets("POST", suffix);
    const args = { ...MEETING, start: "+1h", room: "any" };
    const { data, error } = await client.call("calendar.create_event", args);
    assert.deepEqual([error.subtype, data.not_invited], ["outcome_unknown", undefined]);
    client.restoreConnection();
    const { room } = await client.ok("calendar.create_event", { ...args, idempotency_key: error.idempotency_key });
    assert.deepEqual(listMeetings(client).map((event) => [event.start, listAttendeeIds(event)]), [
      [NOW + HOUR_MS, ["ou_chenjing", "ou_zhangsan", "omm_booth"]],
    ]);
    assert.deepEqual([room.state, client.questions.length], ["booked", 1]);
  });
}

Deno.test("a relative move repeated after a reset moves the event once", async () => {
  await using client = await connectWithResets("PATCH", "_0");
  const { event_id: event } = await client.ok("calendar.create_event", MEETING);
  const { error } = await client.call("calendar.update_event", { event, start: "+1h" });
  client.restoreConnection();
  const args = { event, start: "+1h", idempotency_key: error.idempotency_key };
  assert.equal((await client.ok("calendar.update_event", args)).start, "2027-03-05T11:00:00+08:00");
});

Deno.test("concurrent relative moves both apply", async () => {
  const client = createTestToolkit({ app: { approval: "host" } });
  await client.toolkit.call("calendar.create_event", MEETING);
  const [{ event_id: event, start }] = listMeetings(client);
  await Promise.all(["+1h", "+2h"].map((start) => client.toolkit.call("calendar.update_event", { event, start })));
  assert.equal(listMeetings(client)[0].start, start + 3 * HOUR_MS);
});

Deno.test("a room that is booked during approval is a conflict, and no event is created", async () => {
  await using client = await connectTestClient({
    approve: () => findEvent(client, "review_0").attendees.push({ type: "resource", id: "omm_taishan" }),
  });
  const { error } = await client.call("calendar.create_event", { ...MEETING, start: "今天 15:00", room: "泰山" });
  assert.deepEqual([error.subtype, listMeetings(client)], ["conflict", []]);
});

Deno.test("a batch books one room at different times, but not twice at the same time", async () => {
  await using client = await connectTestClient();
  const runBatch = (...starts) =>
    client.call("feishu.run_batch", {
      calls: starts.map((start) => ({ tool: "calendar.create_event", arguments: { ...MEETING, start, room: "泰山" } })),
    });
  assert.match((await runBatch("周五 10:00", "周五 10:15")).error.message, /same content/);
  await runBatch("周五 10:00", "周五 10:30");
  assert.deepEqual(listMeetings(client).map(({ attendees }) => attendees.at(-1).rsvp_status), ["accept", "accept"]);
});

Deno.test("an edit during approval is a conflict only for a write that overwrites it", async () => {
  await using client = await connectTestClient({ approve: () => findEvent(client, "release_0").description += "!" });
  const event = "release_0";
  await client.ok("calendar.update_event", { event, summary: "发布" });
  assert.equal((await client.call("calendar.update_event", { event, description: "x" })).error.subtype, "conflict");
  assert.equal((await client.call("calendar.delete_event", { event })).error.subtype, "conflict");
});

Deno.test("an update whose response shows the previous title is partial", async () => {
  const data = { event: { summary: "版本发布日" } };
  await using client = await connectTestClient({
    intercept: (_url, { method }) => method === "PATCH" ? Response.json({ code: 0, data }) : undefined,
  });
  const result = await client.call("calendar.update_event", { event: "release_0", summary: "发布" });
  assert.deepEqual([result.data.state, result.error.refused], ["partial", ["summary"]]);
});

Deno.test("undoing in reverse order restores each state of an event, across its recreation", async () => {
  await using client = await connectTestClient();
  const readState = () =>
    listMeetings(client).map((event) => [event.summary, event.description, event.start, listAttendeeIds(event).sort()]);
  const history = [];
  async function recordWrite(tool, args) {
    const state = readState();
    const result = await client.ok(tool, args);
    history.unshift([result, state]);
    return result;
  }
  const { event_id: event } = await recordWrite("calendar.create_event", { ...MEETING, description: "议程" });
  const changes = { summary: "复盘", description: "新议程", start: "+1h", add_attendees: ["张三", "李四"] };
  await recordWrite("calendar.update_event", { event, ...changes });
  await recordWrite("calendar.add_attendees", { event, attendees: ["王五"], room: "泰山" });
  await recordWrite("calendar.remove_attendees", { event, attendees: ["张三"] });
  await recordWrite("calendar.delete_event", { event });
  for (const [{ write_id }, state] of history) {
    await client.ok("feishu.undo_write", { write_id });
    assert.deepEqual(readState(), state);
  }
});

Deno.test("undo restores a moved series and a deleted occurrence", async () => {
  await using client = await connectTestClient();
  const listStarts = () =>
    client.sandbox.calendars.listEventInstances(NOW, NOW + 400 * HOUR_MS).filter(({ summary }) => summary === "例会")
      .map(({ start }) => start).sort();
  const initialStarts = listStarts();
  await undoWrite(
    client,
    await client.ok("calendar.update_event", { event: "例会", series: true, start: "周四 16:00" }),
  );
  const deletion = await client.ok("calendar.delete_event", { event: "例会" });
  await undoWrite(client, deletion);
  await undoWrite(client, deletion);
  assert.deepEqual(listStarts(), initialStarts);
});

Deno.test("undo keeps a created event that was edited since, and ignores replies", async () => {
  const edits = [
    [(event) => event.description = "议程", 1],
    [(event) => event.attendees.push({ type: "user", id: "ou_lisi" }), 1],
    [(event) => event.attendees[1].rsvp_status = "accept", 0],
  ];
  for (const [applyEdit, expectedCount] of edits) {
    await using client = await connectTestClient();
    const created = await client.ok("calendar.create_event", MEETING);
    applyEdit(listMeetings(client)[0]);
    assert.equal((await undoWrite(client, created)).isError, expectedCount === 1);
    assert.equal(listMeetings(client).length, expectedCount);
  }
});

Deno.test("undo deletes a created series only if no occurrence was edited", async () => {
  await using client = await connectTestClient();
  const createSeries = () => client.ok("calendar.create_event", { ...MEETING, repeat: "FREQ=DAILY;COUNT=3" });
  await undoWrite(client, await createSeries());
  assert.deepEqual(listMeetings(client), []);
  const series = await createSeries();
  await client.ok("calendar.update_event", { event: "对齐", summary: "复盘" });
  await undoWrite(client, series);
  assert.equal(findEvent(client, series.event_id).cancelled, undefined);
});

Deno.test("undo of an update keeps a field that was edited since, and reports a location that it cannot remove", async () => {
  await using client = await connectTestClient();
  const { event_id } = await client.ok("calendar.create_event", MEETING);
  const [event] = listMeetings(client);
  const { start } = event;
  const update = await client.ok("calendar.update_event", { event: event_id, summary: "复盘", start: "+1h" });
  event.summary = "同事的标题";
  assert.match((await undoWrite(client, update)).text, /Not restored.*: Title\./);
  assert.deepEqual([event.summary, event.start], ["同事的标题", start]);
  const relocation = await client.ok("calendar.update_event", { event: event_id, location: "大厅", start: "+1h" });
  assert.match((await undoWrite(client, relocation)).text, /cannot remove an event's location/);
  assert.equal(event.start, start);
});

Deno.test("undo restores a reply unless it changed since, and a first reply has no undo", async () => {
  await using client = await connectTestClient();
  const attendee = findEvent(client, "review_0").attendees[1];
  const declineEvent = () => client.ok("calendar.reply_to_event", { event: "需求评审", reply: "decline" });
  await undoWrite(client, await declineEvent());
  assert.equal(attendee.rsvp_status, "accept");
  const reply = await declineEvent();
  attendee.rsvp_status = "tentative";
  await undoWrite(client, reply);
  assert.equal(attendee.rsvp_status, "tentative");
  attendee.rsvp_status = "needs_action";
  await declineEvent();
  assert.match(client.questions.at(-1), /No reply → Decline.*No automatic undo/s);
});

Deno.test("a Chinese preview has the local time, the implied requester, the chosen room and each change", async () => {
  await using client = await connectTestClient({ as: null, app: { language: "zh", requester: "ou_chenjing" } });
  const args = { ...MEETING, room: "any", repeat: "FREQ=WEEKLY;BYDAY=FR;COUNT=3" };
  const { event_id: event } = await client.ok("calendar.create_event", args);
  assert.match(
    client.questions[0],
    /创建日程.*2027年3月5日周五.*10:00.*10:30.*陈静、张三.*电话间.*每 1 周，周五，共 3 次/s,
  );
  await client.ok("calendar.update_event", { event, series: true, summary: "复盘" });
  assert.match(client.questions[1], /主题：对齐 → 复盘.*应用于所有重复日程/s);
  assert.doesNotMatch(client.questions.join(), /ou_|omm_/);
});
