import assert from "node:assert/strict";
import { connectTestClient } from "../../support/sandbox.ts";

// The sandbox's time is Tuesday 2 March 2027, 10:00.
const CUSTOMERS = { base: "https://example.feishu.cn/base/bascnSales", table: "客户" };
const formatTimes = ({ start, end }) => [start, end].map((time) => time.slice(5, 16)).join(" ");

Deno.test("a range without a year or a week lists the same items as its full dates", async () => {
  await using client = await connectTestClient();
  const { items: [{ chat_id: chat }] } = await client.ok("im.list_chats", {});
  for (
    const [tool, args, expectedArgs] of [
      ["calendar.list_events", { since: "3月1日" }, { since: "2027-03-01" }],
      ["calendar.list_events", { since: "周一", until: "周五" }, { since: "2027-03-01", until: "2027-03-05" }],
      ["calendar.list_events", { since: "明天下午" }, { since: "2027-03-03 12:00", until: "2027-03-03 18:00" }],
      ["im.list_messages", { chat, until: "3月5日" }, { chat, until: "2027-03-05" }],
      ["im.list_messages", { chat, since: "周一", until: "周五" }, { chat, since: "2027-03-01", until: "2027-03-05" }],
      ["im.list_messages", { chat, since: "1月1日", until: "12月31日" }, { chat, since: "2027-01-01" }],
    ]
  ) {
    const { items } = await client.ok(tool, args);
    assert.ok(items.length > 0, JSON.stringify(args));
    assert.deepEqual(items, (await client.ok(tool, expectedArgs)).items);
  }
});

Deno.test("a tip states a date that was inferred in another year, and an error names the invalid bound", async () => {
  await using client = await connectTestClient();
  assert.match((await client.call("calendar.list_events", { since: "12月" })).tips, /2026-12-01/);
  for (
    const [args, expectedMessage] of [
      [{ since: "春节", until: "周五" }, /^since: /],
      [{ since: "周一", until: "春节" }, /^until: /],
      [{ since: "3月10日", until: "3月5日" }, /since is after until.*2027-03-10.*2027-03-05/],
    ]
  ) assert.match((await client.call("calendar.list_events", args)).error.message, expectedMessage);
});

for (
  const [change, expected] of [
    [{ start: "周四" }, "03-11T10:00 03-11T11:00"],
    [{ start: "周一 16:00" }, "03-08T16:00 03-08T17:00"],
    [{ start: "本周四" }, "03-04T10:00 03-04T11:00"],
    [{ start: "推迟两天" }, "03-11T10:00 03-11T11:00"],
    [{ start: "＋1h" }, "03-09T11:00 03-09T12:00"],
    [{ end: "+30min" }, "03-09T10:00 03-09T11:30"],
    [{ end: "3点" }, "03-09T10:00 03-09T15:00"],
    [{ start: "+1h", end: "+2h" }, "03-09T11:00 03-09T13:00"],
    [{ start: "14:00", end: "+2h" }, "03-09T14:00 03-09T16:00"],
  ]
) {
  Deno.test(`update_event with ${JSON.stringify(change)} is relative to the event`, async () => {
    await using client = await connectTestClient();
    await client.ok("calendar.create_event", { summary: "对齐", start: "下周二 10:00", end: "11:00" });
    await client.ok("calendar.update_event", { event: "对齐", on: "下周", ...change });
    assert.equal(formatTimes(await client.ok("calendar.get_event", { event: "对齐" })), expected);
  });
}

Deno.test("create_event takes the week of end from start, and rejects a start that is not one time", async () => {
  await using client = await connectTestClient();
  await client.ok("calendar.create_event", { summary: "出差", start: "下周一", end: "周三" });
  assert.equal(formatTimes(await client.ok("calendar.get_event", { event: "出差" })), "03-08 03-10");
  for (
    const [start, expectedMessage] of [["明天3:30", /03:30 or 15:30/], ["明天下午", /range of time/], [
      "Q2",
      /several days/,
    ]]
  ) {
    assert.match(
      (await client.call("calendar.create_event", { summary: "对齐", start })).error.message,
      expectedMessage,
    );
  }
});

Deno.test("update_task counts a signed offset from the due date, and keeps its day for a time of day", async () => {
  await using client = await connectTestClient();
  for (
    const [due, expected] of [
      ["+2d", "2027-03-07"],
      ["18:00", "2027-03-07T18:00:00+08:00"],
      ["提前一天", "2027-03-06T18:00:00+08:00"],
      ["两天后", "2027-03-04T10:00:00+08:00"],
      ["月底", "2027-03-31"],
    ]
  ) assert.equal((await client.ok("task.update_task", { task: "写发布公告", due })).due, expected);
  assert.match((await client.call("task.update_task", { task: "写发布公告", due: "+3h" })).error.message, /whole days/);
});

Deno.test("a Base condition's weekday is the same for every operator, and two bounds resolve together", async () => {
  await using client = await connectTestClient();
  for (
    const [where, expectedNames] of [
      [["下次跟进 > Friday"], ["星河科技"]],
      [["下次跟进 <= Friday"], ["青禾食品"]],
      [["下次跟进 >= 周一"], ["星河科技", "青禾食品"]],
      [["下次跟进 >= 周一", "下次跟进 <= 周五"], ["青禾食品"]],
      [["下次跟进 >= 1月1日", "下次跟进 <= 12月31日"], ["星河科技", "青禾食品"]],
      [["下次跟进 > 3月4日", "下次跟进 < 12月"], ["星河科技"]],
      [["下次跟进 = 未来三天"], ["青禾食品"]],
    ]
  ) {
    const { items } = await client.ok("bitable.query_records", { ...CUSTOMERS, where });
    assert.deepEqual(items.map(({ fields }) => fields.客户名称), expectedNames, where.join());
  }
});

Deno.test("a write that does not read the stored date rejects a signed offset", async () => {
  await using client = await connectTestClient();
  const { error } = await client.call("okr.update_key_result", { key_result: "7342342398472398471", deadline: "+2d" });
  assert.match(error.message, /from now or from the current value/);
});

Deno.test("a signed offset in a new row counts from now", async () => {
  await using client = await connectTestClient();
  await client.ok("bitable.add_records", { ...CUSTOMERS, records: [{ 客户名称: "新客户", 下次跟进: "+2d" }] });
  const { items } = await client.ok("bitable.query_records", { ...CUSTOMERS, where: ["客户名称 = 新客户"] });
  assert.match(JSON.stringify(items), /2027-03-04/);
});
