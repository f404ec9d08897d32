import assert from "node:assert/strict";
import { connectTestClient, NOW } from "../../support/sandbox.ts";

const listInstances = ({ sandbox }) =>
  sandbox.calendars.listEventInstances(NOW, NOW + 20 * 366 * 86_400_000)
    .filter(({ event_id }) => event_id.startsWith("event")).sort((a, b) => a.start - b.start);
const listDates = (client) => listInstances(client).map(({ start }) => new Date(start).toISOString().slice(2, 10));
const updateEvent = (client, on, fields) => client.call("calendar.update_event", { event: "复盘", on, ...fields });

async function connectWithSeries(date, repeat) {
  const client = await connectTestClient();
  client.sandbox.calendars.events.length = 0;
  await client.ok("calendar.create_event", { summary: "复盘", start: `${date} 10:00`, repeat });
  return client;
}

for (
  const [rule, expected] of [
    ["FREQ=MONTHLY", ["27-03-31", "27-05-31", "27-07-31", "27-08-31"]],
    ["FREQ=MONTHLY;INTERVAL=5", ["27-09-30", "28-07-30", "28-12-30", "29-05-30"]],
    ["FREQ=MONTHLY;BYDAY=-1FR", ["27-03-26", "27-04-30", "27-05-28", "27-06-25"]],
    ["FREQ=MONTHLY;BYDAY=2TU", ["27-03-09", "27-04-13", "27-05-11", "27-06-08"]],
    ["FREQ=MONTHLY;BYMONTHDAY=15,-1", ["27-03-15", "27-03-31", "27-04-15", "27-04-30"]],
    ["FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", ["27-05-31", "27-06-30", "27-07-30", "27-08-31"]],
    ["FREQ=YEARLY", ["28-02-29", "32-02-29", "36-02-29", "40-02-29"]],
    ["FREQ=YEARLY;BYMONTH=11;BYDAY=4TH", ["27-11-25", "28-11-23", "29-11-22", "30-11-28"]],
    ["FREQ=YEARLY;BYDAY=1MO", ["28-01-03", "29-01-01", "30-01-07", "31-01-06"]],
    ["FREQ=YEARLY;BYMONTH=3,9", ["27-03-10", "27-09-10", "28-03-10", "28-09-10"]],
  ]
) {
  Deno.test(`following keeps the dates and a cancellation of ${rule}, and is undone`, async () => {
    await using client = await connectWithSeries(`20${expected[0]}`, `${rule};COUNT=4`);
    assert.deepEqual(listDates(client), expected);
    await client.ok("calendar.delete_event", { event: "复盘", on: `20${expected[3]}` });
    const { data } = await updateEvent(client, `20${expected[1]}`, { following: true, summary: "新" });
    assert.deepEqual(listDates(client), expected.slice(0, 3));
    assert.deepEqual(listInstances(client).map(({ summary }) => summary), ["复盘", "新", "新"]);
    await client.ok("feishu.undo_write", { write_id: data.write_id });
    assert.deepEqual(listDates(client), expected.slice(0, 3));
    assert.deepEqual(listInstances(client).map(({ summary }) => summary), ["复盘", "复盘", "复盘"]);
  });
}

Deno.test("repeat changes later occurrences to a monthly or yearly rule", async () => {
  await using client = await connectWithSeries("2027-03-08", "FREQ=WEEKLY");
  await updateEvent(client, "2027-03-15", { following: true, repeat: "FREQ=MONTHLY;BYDAY=1WE;COUNT=3" });
  assert.deepEqual(listDates(client), ["27-03-08", "27-04-07", "27-05-05", "27-06-02"]);
  await updateEvent(client, "2027-05-05", { following: true, repeat: "FREQ=YEARLY;COUNT=2" });
  assert.deepEqual(listDates(client), ["27-03-08", "27-04-07", "27-05-05", "28-05-05"]);
});

Deno.test("a monthly series moves to the target's day of the month, across months of different lengths", async () => {
  await using client = await connectWithSeries("2027-03-30", "FREQ=MONTHLY;COUNT=3");
  await updateEvent(client, "2027-04-30", { series: true, start: "2027-05-01" });
  assert.deepEqual(listDates(client), ["27-04-01", "27-05-01", "27-06-01"]);
  const { error } = await updateEvent(client, "2027-05-01", { series: true, start: "2027-05-31" });
  assert.match(error.message, /2027-04, which has no day 31/);
  assert.match(
    (await updateEvent(client, "2027-05-01", { following: true, start: "2027-05-31" })).tips,
    /without day 31/,
  );
});

Deno.test("following refuses to move the last occurrence of a yearly series past UNTIL", async () => {
  await using client = await connectWithSeries("2027-03-08", "FREQ=YEARLY;UNTIL=20320308T155959Z");
  const { error } = await updateEvent(client, "2028-03-08", { following: true, start: "+1d" });
  assert.match(error.message, /past the end of the rule/);
});

for (
  const [start, isRefused] of [["-2d", true], ["-1d", true], ["2027-03-09 10:29", true], ["2027-03-09 10:30", false]]
) {
  Deno.test(`following with start ${start} ${isRefused ? "overlaps" : "follows"} the earlier occurrences`, async () => {
    await using client = await connectWithSeries("2027-03-08", "FREQ=DAILY;COUNT=4");
    const { error } = await updateEvent(client, "2027-03-10", { following: true, start });
    assert.equal(/overlap .* 2027-03-09T10:00/.test(error?.message), isRefused);
    assert.equal(client.sandbox.calendars.events.length, isRefused ? 1 : 2);
  });
}

Deno.test("following may move into the time of a cancelled occurrence", async () => {
  await using client = await connectWithSeries("2027-03-08", "FREQ=DAILY;COUNT=4");
  await client.ok("calendar.delete_event", { event: "复盘", on: "2027-03-09" });
  await updateEvent(client, "2027-03-10", { following: true, start: "-1d" });
  assert.deepEqual(listDates(client), ["27-03-08", "27-03-09", "27-03-10"]);
});

Deno.test("a signed offset with a time of day counts from the event, and an unsigned one from now", async () => {
  await using client = await connectWithSeries("2027-03-20");
  assert.equal(
    (await updateEvent(client, undefined, { start: "推迟两天下午3点" })).data.start,
    "2027-03-22T15:00:00+08:00",
  );
  assert.equal(
    (await updateEvent(client, undefined, { start: "两天后下午3点" })).data.start,
    "2027-03-04T15:00:00+08:00",
  );
});

Deno.test("following keeps the video meeting's access settings", async () => {
  await using client = await connectWithSeries("2027-03-08", "FREQ=DAILY;COUNT=4");
  const { events } = client.sandbox.calendars;
  const settings = { join_meeting_permission: "only_event_attendees", open_lobby: true };
  events[0].vchat = { vc_type: "vc", meeting_settings: { ...settings, owner_id: "ou_chenjing", assign_hosts: [] } };
  await updateEvent(client, "2027-03-10", { following: true, summary: "新" });
  assert.deepEqual(events[1].vchat, { vc_type: "vc", meeting_settings: settings });
});
