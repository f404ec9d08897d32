import assert from "node:assert/strict";
import { getRecipeCalls, runRecipeCalls } from "../recipes/mod.ts";
import { connectTestClient, NOW } from "../../support/sandbox.ts";

const parseLocalTime = (time) => Date.parse(`2027-${time}:00+08:00`);

Deno.test("job 9: today's agenda has the day's recurring events, single events and all-day events, in order", async () => {
  await using client = await connectTestClient();
  const [{ items }] = await runRecipeCalls(getRecipeCalls(9), client);
  assert.deepEqual(items.map(({ summary, start, end }) => [summary, start, end]), [
    ["版本发布日", "2027-03-02", "2027-03-02"],
    ["站会", "2027-03-02T09:30:00+08:00", "2027-03-02T09:45:00+08:00"],
    ["需求评审", "2027-03-02T15:00:00+08:00", "2027-03-02T16:00:00+08:00"],
  ]);
  assert.deepEqual([items[1].repeats, items[2].rooms, items[2].organizer], [true, ["黄山"], "张三"]);
  assert.equal(client.calls.length, 1);
});

Deno.test("job 10: half an hour is booked next week, when three people and a big enough room are free", async () => {
  await using client = await connectTestClient();
  const [, created] = await runRecipeCalls(getRecipeCalls(10), client);
  const event = client.sandbox.calendars.events.find(({ event_id }) => event_id === created.event_id);
  // The people are free from 14:00, but both rooms that seat four are booked until 15:00.
  assert.deepEqual([event.start, event.end], [parseLocalTime("03-08T15:00"), parseLocalTime("03-08T15:30")]);
  assert.deepEqual(event.attendees.map(({ id }) => id), [
    "ou_chenjing",
    "ou_zhangsan",
    "ou_lisi",
    "ou_wangwu",
    "omm_huangshan",
  ]);
  assert.deepEqual(created.room, { id: "omm_huangshan", name: "黄山", state: "booked" });
  assert.match(client.questions[0], /陈静, 张三, 李四, 王五\nRoom: 黄山/);
  assert.equal(client.calls.length, 2);
});

Deno.test("job 11: this week's meeting moves to Thursday with 王五, and next week's is unchanged", async () => {
  await using client = await connectTestClient();
  await runRecipeCalls(getRecipeCalls(11), client);
  const meetings = client.sandbox.calendars.listEventInstances(
    parseLocalTime("03-01T00:00"),
    parseLocalTime("03-15T00:00"),
  )
    .filter(({ summary }) => summary === "例会").sort((a, b) => a.start - b.start);
  assert.deepEqual(meetings.map(({ start, end, attendees }) => [start, end, attendees.at(-1).id]), [
    [parseLocalTime("03-04T14:00"), parseLocalTime("03-04T15:00"), "ou_wangwu"],
    [parseLocalTime("03-10T14:00"), parseLocalTime("03-10T15:00"), "ou_lisi"],
  ]);
  assert.match(
    client.questions[0],
    /例会, Wed, March 3, 2027 at 14:00.*→ Thu, March 4, 2027 at 14:00.*this occurrence only/s,
  );
  assert.equal(client.calls.length, 1);
});

Deno.test("job 12: overdue tasks are listed, oldest first, and the first is completed", async () => {
  await using client = await connectTestClient();
  const [{ items }] = await runRecipeCalls(getRecipeCalls(12), client);
  assert.deepEqual(items.map(({ summary, due }) => [summary, due]), [
    ["提交季度预算", "2027-02-27"],
    ["更新产品路线图", "2027-03-01T18:00:00+08:00"],
  ]);
  const completed = client.sandbox.tasks.all.filter(({ completed_at }) => completed_at === String(NOW));
  assert.deepEqual(completed.map(({ summary }) => summary), ["提交季度预算"]);
  assert.equal(client.calls.length, 2);
});

Deno.test("job 13: action items are read, then assigned by name and day in one call", async () => {
  await using client = await connectTestClient();
  const { all } = client.sandbox.tasks;
  const initialCount = all.length;
  const [{ text }, first] = await runRecipeCalls(getRecipeCalls(13), client);
  assert.match(text, /张三\n.*周五之前完成登录接口[^]*李四\n.*下周一之前交付设计稿/);
  assert.equal(client.calls.length, 2);
  assert.match(
    client.questions[0],
    /完成登录接口; Due: Fri, March 5, 2027; Assignees: 张三\n.*交付设计稿; Due: Mon, March 8, 2027; Assignees: 李四/,
  );
  assert.deepEqual(first.tasks.map(({ task_id }) => task_id), all.slice(initialCount).map(({ guid }) => guid));
  assert.deepEqual(
    all.slice(initialCount).map(({ summary, members, due }) => [summary, members.map(({ id }) => id), due]),
    [
      ["完成登录接口", ["ou_zhangsan"], { timestamp: String(Date.UTC(2027, 2, 5)), is_all_day: true }],
      ["交付设计稿", ["ou_lisi"], { timestamp: String(Date.UTC(2027, 2, 8)), is_all_day: true }],
    ],
  );
});
