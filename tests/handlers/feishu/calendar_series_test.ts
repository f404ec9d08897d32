import assert from "node:assert/strict";
import * as fc from "fast-check";
import { expandRecurrence, getRemainingRule } from "../../../handlers/feishu/calendar/recurrence.ts";
import { connectTestClient, NOW } from "../../support/sandbox.ts";

const SERIES = { summary: "同步", start: "2027-03-08 10:00", attendees: ["张三"], repeat: "FREQ=WEEKLY;COUNT=5" };
const THIRD = { event: "同步", on: "2027-03-22" };
const ORIGINAL_STARTS = ["03-08T10", "03-15T10", "03-22T10", "03-29T10", "04-05T10"];
const listInstances = ({ sandbox }) =>
  sandbox.calendars.listEventInstances(NOW, NOW + 400 * 86_400_000)
    .filter(({ event_id }) => event_id.startsWith("event")).sort((a, b) => a.start - b.start);
const listStarts = (client) =>
  listInstances(client).map(({ start }) => new Date(start + 8 * 3_600_000).toISOString().slice(5, 13));
const undoWrite = (client, { write_id }) => client.call("feishu.undo_write", { write_id });

async function connectWithSeries(fields = {}, options = {}) {
  const client = await connectTestClient(options);
  await client.ok("calendar.create_event", { ...SERIES, ...fields });
  return client;
}

Deno.test("following splits COUNT, keeps attendees, room and reminders, and is undone", async () => {
  await using client = await connectWithSeries({ room: "泰山", remind_minutes: 20, description: "议程" });
  const result = await client.ok("calendar.update_event", { ...THIRD, following: true, start: "2027-03-23 10:00" });
  assert.deepEqual(listStarts(client), ["03-08T10", "03-15T10", "03-23T10", "03-30T10", "04-06T10"]);
  const { attendees, reminders, description } = listInstances(client).at(-1);
  assert.deepEqual(attendees.map(({ id }) => id), ["ou_chenjing", "ou_zhangsan", "omm_taishan"]);
  assert.deepEqual([reminders, description, result.room.state], [[{ minutes: 20 }], "议程", "booked"]);
  assert.equal((await undoWrite(client, result)).error, undefined);
  assert.deepEqual(listStarts(client), ORIGINAL_STARTS);
});

Deno.test("following counts earlier cancellations, and keeps later ones cancelled", async () => {
  await using client = await connectWithSeries();
  for (const on of ["2027-03-15", "2027-03-29"]) await client.ok("calendar.delete_event", { event: "同步", on });
  await client.ok("calendar.update_event", { ...THIRD, following: true, start: "16:00" });
  assert.deepEqual(listStarts(client), ["03-08T10", "03-22T16", "04-05T16"]);
});

Deno.test("following refuses to discard an individual edit, and a deletion removes it", async () => {
  await using client = await connectWithSeries();
  await client.ok("calendar.update_event", { event: "同步", on: "2027-03-29", start: "15:00" });
  const { error } = await client.call("calendar.update_event", { ...THIRD, following: true, summary: "新" });
  assert.match(error.message, /individual changes to the occurrences of 2027-03-29/);
  const result = await client.ok("calendar.delete_event", { ...THIRD, following: true });
  assert.deepEqual(listStarts(client), ["03-08T10", "03-15T10"]);
  await undoWrite(client, result);
  assert.deepEqual(listStarts(client), ORIGINAL_STARTS.with(3, "03-29T15"));
});

Deno.test("following replaces an occurrence that differs only in a reply", async () => {
  await using client = await connectWithSeries();
  await client.ok("calendar.reply_to_event", { event: "同步", on: "2027-03-29", reply: "tentative" });
  const result = await client.ok("calendar.update_event", { ...THIRD, following: true, summary: "新" });
  assert.deepEqual(listInstances(client).map(({ summary }) => summary), ["同步", "同步", "新", "新", "新"]);
  await undoWrite(client, result);
  assert.deepEqual(listStarts(client), ORIGINAL_STARTS);
});

Deno.test("the undo of a split changes neither series if the new one was edited", async () => {
  await using client = await connectWithSeries();
  const result = await client.ok("calendar.update_event", { ...THIRD, following: true, start: "16:00" });
  client.sandbox.calendars.events.at(-1).summary = "同事改的";
  await undoWrite(client, result);
  assert.deepEqual(listStarts(client), ["03-08T10", "03-15T10", "03-22T16", "03-29T16", "04-05T16"]);
});

Deno.test("following refuses to move an occurrence past UNTIL", async () => {
  await using client = await connectWithSeries({ repeat: "FREQ=WEEKLY;UNTIL=20270405T155959Z" });
  const { error } = await client.call("calendar.update_event", { ...THIRD, following: true, start: "+1d" });
  assert.match(error.message, /past the end of the rule/);
  assert.deepEqual(listStarts(client), ORIGINAL_STARTS);
});

Deno.test("a split is a conflict if the series gains an attendee during approval", async () => {
  let onRequest = () => {};
  await using client = await connectWithSeries({}, { intercept: (url) => void onRequest(url) });
  const series = client.sandbox.calendars.events.at(-1);
  const questionCount = client.questions.length;
  onRequest = () => {
    if (client.questions.length === questionCount) return;
    series.attendees.push({ type: "user", id: "ou_lisi", rsvp_status: "accept" });
    onRequest = () => {};
  };
  const { error } = await client.call("calendar.update_event", { ...THIRD, following: true, start: "16:00" });
  assert.equal(error.category, "conflict");
  assert.deepEqual(listStarts(client), ORIGINAL_STARTS);
});

Deno.test("following from the first occurrence changes the series in place", async () => {
  await using client = await connectWithSeries();
  const { event_id } = client.sandbox.calendars.events.at(-1);
  const args = { event: "同步", on: "2027-03-08", following: true };
  assert.equal((await client.ok("calendar.update_event", { ...args, start: "11:00" })).event_id, event_id);
  await client.ok("calendar.delete_event", args);
  assert.deepEqual(listStarts(client), []);
});

Deno.test("repeat needs a scope, starts on its first matching day, and is undone", async () => {
  await using client = await connectWithSeries();
  const args = { ...THIRD, repeat: "FREQ=WEEKLY;INTERVAL=2;BYDAY=TH;COUNT=2" };
  assert.match((await client.call("calendar.update_event", args)).error.hint, /series .* following/);
  for (
    const [scope, expected] of [
      ["series", ["03-11T10", "03-25T10"]],
      ["following", ["03-08T10", "03-15T10", "03-25T10", "04-08T10"]],
    ]
  ) {
    const result = await client.ok("calendar.update_event", { ...args, [scope]: true });
    assert.deepEqual(listStarts(client), expected);
    await undoWrite(client, result);
    assert.deepEqual(listStarts(client), ORIGINAL_STARTS);
  }
});

Deno.test("repeat makes a single event a series, and its undo leaves one occurrence", async () => {
  await using client = await connectWithSeries({ repeat: undefined });
  const result = await client.ok("calendar.update_event", { event: "同步", repeat: SERIES.repeat });
  assert.deepEqual(listStarts(client), ORIGINAL_STARTS);
  await undoWrite(client, result);
  assert.deepEqual(listStarts(client), ["03-08T10"]);
});

Deno.test("a split that changes only the title keeps every start", async () => {
  const rules = fc.tuple(
    fc.constantFrom("DAILY", "WEEKLY"),
    fc.integer({ min: 1, max: 3 }),
    fc.constantFrom("", ";BYDAY=MO,TH", ";BYDAY=MO,TU,SU"),
    fc.constantFrom("COUNT=4", "COUNT=9", "UNTIL=20270601T155959Z"),
  ).map(([frequency, interval, days, end]) => `FREQ=${frequency};INTERVAL=${interval}${days};${end}`);
  const starts = fc.constantFrom("2027-03-08", "2027-03-08 07:00");
  const property = fc.asyncProperty(rules, starts, fc.nat(), async (repeat, start, seed) => {
    await using client = await connectWithSeries({ repeat, start });
    const instances = listInstances(client);
    const splitIndex = seed % instances.length;
    await client.ok("calendar.update_event", { event: instances[splitIndex].event_id, following: true, summary: "新" });
    assert.deepEqual(
      listInstances(client).map(({ start, summary }) => [start, summary]),
      instances.map(({ start }, index) => [start, index < splitIndex ? "同步" : "新"]),
    );
  });
  await fc.assert(property, { seed: 13, numRuns: 20 });
});

Deno.test("the remaining COUNT of a monthly or yearly rule follows RFC 5545", () => {
  for (
    const [rule, start, splitStart, expectedCount] of [
      ["FREQ=MONTHLY", "2027-01-31", "2027-05-31", 8],
      ["FREQ=MONTHLY;BYDAY=-1FR", "2027-01-29", "2027-04-30", 7],
      ["FREQ=MONTHLY;BYMONTHDAY=1,-1", "2027-01-01", "2027-02-28", 7],
      ["FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "2027-01-29", "2027-03-31", 8],
      ["FREQ=YEARLY", "2028-02-29", "2036-02-29", 8],
      ["FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU", "1997-08-05", "1997-08-31", 7],
    ]
  ) {
    const recurrence = { rule: `${rule};COUNT=10`, start: Date.parse(start), timeZone: "UTC" };
    assert.equal(getRemainingRule(recurrence, Date.parse(splitStart)), `${rule};COUNT=${expectedCount}`);
  }
});

Deno.test("an arbitrary rule yields increasing starts or a validation error", () => {
  const part = fc.tuple(
    fc.constantFrom("INTERVAL", "COUNT", "UNTIL", "BYDAY", "BYMONTH", "BYMONTHDAY", "BYSETPOS", "WKST", "BYHOUR"),
    fc.constantFrom("0", "2", "-1", "9999", "MO", "2TU,FR", "X", "20270231", "20271301T250000Z", "20270601"),
  ).map((pair) => pair.join("="));
  const frequency = fc.constantFrom("DAILY", "WEEKLY", "MONTHLY", "YEARLY", "HOURLY");
  const property = fc.property(frequency, fc.array(part, { maxLength: 2 }), (name, parts) => {
    const recurrence = { rule: [`FREQ=${name}`, ...parts].join(";"), start: NOW, timeZone: "America/New_York" };
    try {
      const starts = [...expandRecurrence(recurrence, NOW + 100 * 86_400_000)];
      return starts.every((start, index) => start > (starts[index - 1] ?? NOW - 1));
    } catch (error) {
      return error.info?.category === "validation";
    }
  });
  fc.assert(property, { seed: 13, numRuns: 500 });
});

Deno.test('room "any" has a seat for each member of an invited chat', async () => {
  await using client = await connectTestClient();
  const { chat_id } = client.sandbox.chats.all.find(({ members }) => members.length > 3);
  const args = { summary: "对齐", start: "周五 10:00", chats: [chat_id] };
  assert.equal((await client.ok("calendar.create_event", { ...args, room: "any" })).room.name, "黄山");
  const { event_id: event } = await client.ok("calendar.create_event", { ...args, start: "周五 11:00" });
  assert.equal((await client.ok("calendar.add_attendees", { event, room: "any" })).room.name, "黄山");
});

Deno.test("repeat refuses an invalid list item or a duplicate part, and accepts spaces", async () => {
  await using client = await connectWithSeries();
  const setRule = (repeat) => client.call("calendar.update_event", { ...THIRD, following: true, repeat });
  assert.match((await setRule("FREQ=WEEKLY;BYDAY=MON,FR")).error.message, /"MON" in BYDAY/);
  assert.match((await setRule("FREQ=WEEKLY;BYDAY=TH;BYDAY=FR")).error.message, /BYDAY more than once/);
  await setRule("FREQ=WEEKLY; BYDAY=TU, TH；COUNT=2;");
  assert.deepEqual(listStarts(client), ["03-08T10", "03-15T10", "03-23T10", "03-25T10"]);
});

Deno.test("a new series starts on its first occurrence, and needs one", async () => {
  await using client = await connectTestClient();
  const createSeries = (repeat) => client.call("calendar.create_event", { ...SERIES, repeat });
  assert.match((await createSeries("FREQ=WEEKLY;UNTIL=20260101")).error.message, /no occurrence/);
  const { data, tips } = await createSeries("FREQ=WEEKLY;BYDAY=WE;COUNT=3");
  assert.equal(data.start, "2027-03-10T10:00:00+08:00");
  assert.match(tips, /start is not a day of repeat/);
});

Deno.test("a COUNT that past occurrences use up is refused, and a partly used one is reported", async () => {
  await using client = await connectTestClient();
  const setCount = (count) =>
    client.call("calendar.update_event", { event: "例会", series: true, repeat: `FREQ=WEEKLY;COUNT=${count}` });
  assert.match((await setCount(3)).error.message, /0 remain/);
  assert.match((await setCount(6)).tips, /2 remain/);
});

Deno.test("a spoken hour does not move an evening event to the morning, and 凌晨 ends it on the next day", async () => {
  await using client = await connectTestClient();
  const { end } = await client.ok("calendar.create_event", { summary: "上线", start: "明晚7点", end: "凌晨2点" });
  assert.equal(end, "2027-03-04T02:00:00+08:00");
  const { error } = await client.call("calendar.update_event", { event: "上线", start: "7点半" });
  assert.match(error.message, /07:30 or 19:30/);
});
