import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createWecomTestToolkit } from "../../support/wecom.ts";

const SEND = "wecom_message.send_message";
const BROADCAST = "wecom_customer.create_broadcast";

Deno.test("a WeCom message resolves a name, an e-mail, a phone and me, and the prompt lists the recipients", async () => {
  const { call, sandbox, questions } = createWecomTestToolkit();
  const { data } = await call(SEND, { to: ["李娜", "zhangsan@example.com", "138 0000 0000", "me"], text: "hi" });
  assert.deepEqual(sandbox.messages[0].recipients, ["lina", "zhangsan", "liuyang", "chenjing"]);
  assert.match(questions[0], /To \(4\): 李娜, 张三, 刘洋, 陈静/);
  await call("wecom_message.recall_message", { message_id: data.message_id });
  assert.equal(sandbox.messages[0].recalled, true);
});

Deno.test("a WeCom write rejects a duplicate or partial name as ambiguous", async () => {
  const { call, sandbox } = createWecomTestToolkit();
  const { error } = await call(SEND, { to: ["王伟"], text: "hi" });
  assert.deepEqual(error.candidates.map(({ id }) => id), ["wangwei", "wangwei2"]);
  assert.equal((await call(SEND, { to: ["娜"], text: "hi" })).error.subtype, "ambiguous");
  assert.deepEqual(sandbox.messages, []);
});

Deno.test("@all, | and blank targets are rejected before a WeCom send", async () => {
  const { call, getSentInputs } = createWecomTestToolkit({ app: { requester: "@all" } });
  const text = "hi";
  const invalidTargets = ["@all", " @ALL ", "＠all", "lina|zhangsan", "lina｜zhangsan", "lina|@all", "1|2", " "];
  for (const id of invalidTargets) {
    for (const key of ["to", "departments", "tags"]) assert.ok((await call(SEND, { [key]: [id], text })).error, id);
    for (const key of ["customer_ids", "group_ids"]) {
      assert.ok((await call(BROADCAST, { [key]: [id], sender: "chenjing", text })).error, id);
    }
    assert.ok((await call("wecom_kf.send_message", { account: "wk0123456789", customer_id: id, text })).error, id);
  }
  assert.match((await call(SEND, { to: ["me"], text })).error.message, /not one member/);
  assert.match((await call(BROADCAST, { sender: "chenjing", text })).error.message, /exactly one of/);
  assert.deepEqual(["message/send", "externalcontact/add_msg_template", "kf/send_msg"].flatMap(getSentInputs), []);
});

Deno.test("any single WeCom recipient string reaches at most one member", async () => {
  const { call, sandbox, getSentInputs } = createWecomTestToolkit();
  const parts = fc.constantFrom("lina", "zhangsan", "李娜", "all", "@", "|", "｜", " ", ".", "%7C", "\t");
  await fc.assert(
    fc.asyncProperty(fc.array(parts, { minLength: 1, maxLength: 3 }), async (fragments) => {
      assert.notEqual((await call(SEND, { to: [fragments.join("")], text: "hi" })).error?.category, "internal");
    }),
    { seed: 7, numRuns: 200 },
  );
  assert.deepEqual([...new Set(sandbox.messages.map(({ recipients }) => recipients.length))], [1]);
  assert.deepEqual(getSentInputs("message/send").filter(({ touser }) => /^@|\|/.test(touser)), []);
});

Deno.test("recipients that WeCom rejects with errcode 0 make the result partial", async () => {
  const { call } = createWecomTestToolkit();
  const message = await call(SEND, { to: ["lina", "nobody"], departments: ["9"], tags: ["9"], text: "hi" });
  assert.deepEqual([message.state, message.error.refused], ["partial", {
    users: ["nobody"],
    departments: ["9"],
    tags: ["9"],
  }]);
  assert.ok(message.data.message_id);
  const broadcast = await call(BROADCAST, { customer_ids: ["wmzhaomin", "wmnobody"], text: "hi" });
  assert.deepEqual([broadcast.state, broadcast.error.refused], ["partial", ["wmnobody"]]);
  assert.equal((await call(SEND, { to: ["nobody"], text: "hi" })).error.subtype, "no_valid_recipient");

  const intercept = (route) => route === "message/send" && { msgid: "m1", unlicenseduser: "lina|liuyang" };
  const { error } = await createWecomTestToolkit({ intercept }).call(SEND, { departments: ["1"], text: "hi" });
  assert.deepEqual(error.refused, { unlicensed_users: ["lina", "liuyang"] });
});

Deno.test("a WeCom card is validated before it is sent", async () => {
  const { call } = createWecomTestToolkit();
  const card = { title: "t", url: "https://example.com" };
  const getErrorMessage = async (args) => (await call(SEND, { to: ["lina"], text: "hi", card, ...args })).error.message;
  assert.match(await getErrorMessage({ format: "markdown" }), /cannot show Markdown/);
  assert.match(await getErrorMessage({ text: "x".repeat(513) }), /512 characters/);
  assert.match(
    await getErrorMessage({ card: { ...card, url: card.url + "/x".repeat(1024) } }),
    /card\.url has \d+ bytes/,
  );
});

Deno.test("writeTargets applies to WeCom members, departments, tags and customers", async () => {
  const { call } = createWecomTestToolkit({ app: { writeTargets: ["lina", "department/2", "wmzhaomin"] } });
  const text = "hi";
  assert.equal((await call(SEND, { to: ["李娜"], departments: ["销售部"], text })).state, "done");
  assert.equal((await call(BROADCAST, { customer_ids: ["wmzhaomin"], text })).state, "done");
  const disallowedCalls = [
    [SEND, { to: ["lina", "liuyang"], text }],
    [SEND, { to: ["lina"], departments: ["1"], text }],
    [SEND, { to: ["lina"], tags: ["值班"], text }],
    [BROADCAST, { customer_ids: ["wmzhaomin", "wosunli"], text }],
    ["wecom_schedule.create_event", { title: "t", start: "明天", attendees: ["lina"], admins: ["liuyang"] }],
  ];
  for (const [tool, args] of disallowedCalls) {
    assert.equal((await call(tool, args)).error.subtype, "target_not_allowed");
  }
});

Deno.test("a WeCom event is created, read and cancelled, and an unknown one is reported", async () => {
  const { call, sandbox } = createWecomTestToolkit();
  const created = await call("wecom_schedule.create_event", {
    title: "评审",
    start: "明天下午3点",
    attendees: ["me", "李娜"],
  });
  const { event_id } = created.data;
  const getEvents = (...event_ids) => call("wecom_schedule.get_events", { event_ids });
  assert.deepEqual(sandbox.events[0].attendees.map(({ userid }) => userid), ["chenjing", "lina"]);
  assert.match(
    (await call("wecom_schedule.cancel_event", { event_id, scope: "this" })).error.message,
    /require occurrence/,
  );
  await call("wecom_schedule.cancel_event", { event_id });
  const { state, data } = await getEvents(event_id, "other");
  assert.deepEqual([state, data.items.map(({ status }) => status)], ["partial", ["cancelled"]]);
  assert.equal((await getEvents("other")).error.subtype, "not_found");
});

Deno.test("HTML tags in a WeCom message are sent as text, and converted in Markdown", async () => {
  const { call, sandbox } = createWecomTestToolkit();
  const text = '<a href="https://example.com">a</a> <font color="info">b</font> List<String>';
  const { tips } = await call(SEND, { to: ["zhangsan"], text });
  await call(SEND, { to: ["zhangsan"], text, format: "markdown" });
  await call(SEND, { to: ["zhangsan"], text, card: { title: "T", url: "https://example.com" } });
  const escaped = '＜a href="https://example.com">a＜/a> ＜font color="info">b＜/font> List<String>';
  assert.deepEqual(sandbox.messages.map(({ content }) => content), [
    escaped,
    '[a](https://example.com) <font color="info">b</font> List<String>',
    escaped,
  ]);
  assert.match(String(tips), /sent as text/);
});
