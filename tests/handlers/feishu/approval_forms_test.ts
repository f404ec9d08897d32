import assert from "node:assert/strict";
import * as fc from "fast-check";
import { connectTestClient } from "../../support/sandbox.ts";

const definition = "5A4D0B0C-0000-4000-8000-00000000A001";
const OPTIONS = [{ value: "k-0", text: "甲" }, { value: "k-1", text: "乙" }];
const NOTE = { id: "w", name: "f", type: "input" };
const createStep = (name, overrides = {}) => ({ name, node_id: `n-${name}`, need_approver: true, ...overrides });

/** Dry-runs `approval.create_instance` on a definition with `fields`. Returns the request body or the error message. */
async function dryRunCreate(fields, form, { steps = [], approvers = undefined } = {}) {
  const data = { approval_name: "申请", form: JSON.stringify(fields), node_list: steps };
  const intercept = ({ pathname }) => pathname.endsWith("/detail") ? Response.json({ code: 0, data }) : undefined;
  await using session = await connectTestClient({ intercept });
  const result = await session.call("approval.create_instance", { definition, form, approvers, dry_run: true });
  const body = result.data.writes?.[0].body;
  return { body, form: body && JSON.parse(body.form), message: result.error?.message };
}

Deno.test("a leave request resolves names and plain values, is idempotent, and shows its dates in the prompt", async () => {
  await using session = await connectTestClient({ as: "ou_lisi" });
  const form = { 假期类型: "病假", 请假时间: { start: "明天", end: "Friday" } };
  const args = { definition: "请假", form, idempotency_key: "leave-1" };
  const { instance_id } = await session.ok("approval.create_instance", args);
  assert.match(
    session.questions[0],
    /Approval: 请假.*Wed, March 3, 2027 – Fri, March 5, 2027, 3 day.*In the name of: 李四/s,
  );
  assert.equal((await session.ok("approval.create_instance", args)).instance_id, instance_id);
  const { items } = await session.ok("approval.list_tasks", { box: "submitted" });
  assert.deepEqual(items.map((item) => [item.instance_id, item.form.假期类型]), [[instance_id, "病假"]]);
});

Deno.test("each field type accepts a plain value", async () => {
  const rows = [
    [{ type: "input" }, "001", { value: "001" }],
    [{ type: "number" }, "1,200.5", { value: 1200.5 }],
    [{ type: "amount", value: "CNY" }, 80, { value: 80, currency: "CNY" }],
    [{ type: "amount", value: "CNY" }, "80 USD", { value: 80, currency: "USD" }],
    [{ type: "amount", value: "CNY" }, "１，２００ usd", { value: 1200, currency: "USD" }],
    [{ type: "date" }, "Friday 14:00", { value: "2027-03-05T14:00:00+08:00" }],
    [{ type: "dateInterval" }, { start: "明天 09:00", end: "明天 12:00", days: 0.5 }, {
      value: { start: "2027-03-03T09:00:00+08:00", end: "2027-03-03T12:00:00+08:00", interval: 0.5 },
    }],
    [{ type: "checkboxV2", option: OPTIONS }, ["乙", "甲"], { value: ["k-1", "k-0"] }],
    [{ type: "contact" }, "张三", { value: [], open_ids: ["ou_zhangsan"] }],
    [{ type: "department" }, "od-sales", { value: [{ open_id: "od-sales" }] }],
    [{ type: "connect" }, "I1", { value: ["I1"] }],
    [{ type: "document" }, "https://example.feishu.cn/docx/dox1", { value: { token: "dox1", type: "docx" } }],
    [{ type: "telephone" }, "+852 5123 4567", { value: { countryCode: "+852", nationalNumber: "51234567" } }],
    [{ type: "fieldList", children: [NOTE] }, [{ f: "x" }], { value: [[{ id: "w", type: "input", value: "x" }]] }],
  ];
  for (const [field, input, expected] of rows) {
    const { form } = await dryRunCreate([{ ...NOTE, ...field }], { f: input });
    assert.deepEqual(form, [{ id: "w", type: field.type, ...expected }]);
  }
});

Deno.test("an invalid value is rejected with the field's name", async () => {
  const rows = [
    [{ type: "input" }, { a: 1 }, /not a single value/],
    [{ type: "number" }, "1,5", /not a number/],
    [{ type: "amount" }, "USD", /not a number/],
    [{ type: "date" }, "2027-02-30", /2027-02-30/],
    [{ type: "dateInterval" }, "Friday", /not a range/],
    [{ type: "dateInterval" }, { start: "Friday", end: "today" }, /end \(today\) is before start \(Friday\)/],
    [{ type: "dateInterval" }, { start: "明天 09:00", end: "明天 12:00" }, /needs `days`/],
    [{ type: "contact" }, "王芳", /More than one person/],
    [{ type: "telephone" }, "call me", /not a phone number/],
    [{ type: "fieldList", children: [NOTE] }, ["x"], /not a row/],
    [{ type: "account" }, "6222", /field type account is not supported/],
  ];
  for (const [field, input, expected] of rows) {
    const { message } = await dryRunCreate([{ ...NOTE, ...field }], { f: input });
    assert.match(message, /^f: /);
    assert.match(message, expected);
  }
});

Deno.test("any amount is sent unchanged", async () => {
  const cents = fc.integer({ min: 0, max: 2 ** 31 - 1 });
  const property = fc.asyncProperty(cents, async (n) => {
    const { form } = await dryRunCreate([{ ...NOTE, type: "amount" }], {
      f: `${(n / 100).toLocaleString("en-US")} EUR`,
    });
    assert.deepEqual([form[0].value, form[0].currency], [n / 100, "EUR"]);
  });
  await fc.assert(property, { seed: 19, numRuns: 20 });
});

Deno.test("an unknown, duplicate or missing field is rejected, and a conditional field is optional", async () => {
  const fields = [NOTE, { id: "w2", name: "g", type: "input", required: true }];
  assert.match((await dryRunCreate(fields, { h: "x" })).message, /no field "h"/);
  assert.match((await dryRunCreate(fields, { f: "x", w: "y" })).message, /sets the field "f" twice/);
  assert.match((await dryRunCreate(fields, { f: "x", g: "" })).message, /missing required fields: g/);
  assert.equal((await dryRunCreate([NOTE, { ...fields[1], display_condition: {} }], { f: "x" })).form.length, 1);
});

Deno.test("leave group fields are passed at the top level, and a date-only end time covers the whole day", async () => {
  const value = [
    { id: "widgetLeaveGroupType", name: "假期类型", type: "radioV2", option: [], required: true },
    { id: "widgetLeaveGroupEndTime", name: "结束时间", type: "date", value: "YYYY-MM-DD hh:mm", required: true },
    { id: "widgetLeaveGroupInterval", name: "时长", type: "radioV2", option: [], required: true },
  ];
  const group = { id: "widgetLeaveGroupV2", type: "leaveGroupV2" };
  const { form } = await dryRunCreate([{ ...group, name: "", required: true, value }], {
    假期类型: "748",
    结束时间: "Friday",
  });
  assert.deepEqual(form, [{
    ...group,
    value: [
      { id: "widgetLeaveGroupType", type: "radioV2", value: "748" },
      { id: "widgetLeaveGroupEndTime", type: "date", value: "2027-03-05T23:59:59+08:00" },
    ],
  }]);
});

Deno.test("approvers are assigned to the steps that require one", async () => {
  const dryRunWithSteps = (steps, approvers) => dryRunCreate([NOTE], { f: "x" }, { steps, approvers });
  const twoApprovers = [{ user: "张三" }, { user: "李四" }];
  assert.match((await dryRunWithSteps([], twoApprovers)).message, /fixed approvers/);
  assert.match((await dryRunWithSteps([createStep("a")])).message, /"a" needs an approver/);
  assert.match((await dryRunWithSteps([createStep("a")], twoApprovers)).message, /takes one approver/);
  assert.match((await dryRunWithSteps([createStep("a"), createStep("b")], twoApprovers)).message, /Several steps/);
  const { body } = await dryRunWithSteps([createStep("a"), createStep("b")], [{ ...twoApprovers[0], step: "b" }, {
    ...twoApprovers[1],
    step: "a",
  }]);
  assert.deepEqual(body.node_approver_list, [{ key: "n-a", value: ["ou_lisi"] }, {
    key: "n-b",
    value: ["ou_zhangsan"],
  }]);
});

Deno.test("an inexact name, an external approval and an empty response submit nothing", async () => {
  const form = { 假期类型: "病假", 请假时间: { start: "明天", end: "明天" } };
  const replies = [
    [
      "/search_launchable",
      { approvals: [{ approval_code: "X", approval_name: "请假（海外）" }] },
      /No approval is named exactly/,
    ],
    [
      "/search_launchable",
      { approvals: [{ approval_code: "X", approval_name: "请假", is_external: true }] },
      /external approval/,
    ],
    ["/detail", {}, /response has no approval_name/],
    ["/initiate", {}, /response has no instance_code/],
  ];
  for (const [route, data, message] of replies) {
    const intercept = ({ pathname }) => pathname.endsWith(route) ? Response.json({ code: 0, data }) : undefined;
    await using session = await connectTestClient({ intercept });
    assert.match((await session.call("approval.create_instance", { definition: "请假", form })).error.message, message);
    assert.equal(session.sandbox.approvals.all.length, 1);
  }
});
