import assert from "node:assert/strict";
import { createMockedToolkit } from "../../support/mock_routes.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const LEAVE_FORM = { 假期类型: "年假", 请假时间: { start: "2027-03-08", end: "2027-03-09" } };

/** Connects as the app, acting for 张三, with `extraFields` added to the leave form. */
async function createFixture(...extraFields) {
  const session = await connectTestClient({ as: null });
  const [definition] = session.sandbox.approvals.definitions;
  definition.fields.push(...extraFields);
  const submit = (values) =>
    session.call("approval.create_instance", {
      definition: definition.code,
      form: { ...LEAVE_FORM, ...values },
      user: "ou_zhangsan",
    });
  return { ...session, definition, submit };
}

Deno.test("a disabled approval is reported when it is read, and refused before approval", async () => {
  await using fixture = await createFixture();
  fixture.definition.isDisabled = true;
  assert.match(
    (await fixture.call("approval.get_definition", { definition: fixture.definition.code })).tips,
    /disabled/,
  );
  assert.match((await fixture.submit()).error.message, /"请假" is disabled/);
  assert.deepEqual(fixture.questions, []);
});

Deno.test("an omitted field that is required under a condition is named, because the API does not check it", async () => {
  await using fixture = await createFixture(
    { id: "widget4", name: "病假说明", type: "input", required: true, display_condition: { conditional: "OR" } },
  );
  assert.match((await fixture.submit()).tips, /"病假说明" was omitted/);
  assert.doesNotMatch((await fixture.submit({ 病假说明: "感冒" })).tips, /omitted/);
});

Deno.test("a currency outside the field's range is refused", async () => {
  const option = { currencyRange: ["CNY", "USD"] };
  await using fixture = await createFixture({ id: "widget4", name: "金额", type: "amount", value: "CNY", option });
  assert.deepEqual((await fixture.submit({ 金额: "120 EUR" })).error.valid, option.currencyRange);
});

Deno.test("an option from an external source is given by its listed name, or by any id", async () => {
  const code = "1A2B3C4D-0000-4000-8000-000000000002";
  const field = {
    id: "w1",
    name: "Project",
    type: "radioV2",
    option: [{ value: "p1", text: "Apollo" }],
    externalData: { externalDataLinkage: true },
  };
  const { call, sent } = createMockedToolkit({
    [code]: { approval_name: "Expense", form: JSON.stringify([field]) },
    "/instances": { instance_code: "I1" },
  }, { as: "tenant" });
  for (const [input, expectedValue] of [["Apollo", "p1"], ["p200", "p200"]]) {
    await call("approval.create_instance", { definition: code, form: { Project: input }, user: "ou_a" });
    assert.equal(JSON.parse(sent.at(-1).body.form)[0].value, expectedValue);
  }
});

Deno.test("a user in the open_id_list of a CC event is a participant, and one of another event is not", async () => {
  for (const [type, expectedState] of [["CC", "done"], ["DELETE_APPROVER", "error"]]) {
    const timeline = [{ type, create_time: "1", open_id_list: ["ou_b"] }];
    const instance = { status: "PENDING", open_id: "ou_a", form: "[]", timeline };
    const { call } = createMockedToolkit({ "/instances/I1": instance }, { as: "tenant", requester: "ou_b" });
    assert.equal((await call("approval.get_instance", { instance: "I1" })).state, expectedState);
  }
});

for (const as of ["ou_zhangsan", null]) {
  Deno.test(`withdrawing an approved request reports that it is pending again (as ${as ?? "the app"})`, async () => {
    await using session = await connectTestClient({ as });
    const [request] = session.sandbox.approvals.all;
    request.status = request.tasks[0].status = "APPROVED";
    const data = await session.ok("approval.cancel_instance", { instance: request.code, user: "ou_zhangsan" });
    assert.equal(data.instance_status, "pending");
    assert.match(session.questions[0], /under review again/);
  });
}

Deno.test("the sandbox runs every tool of the approvals preset to its end state", async () => {
  await using session = await connectTestClient({ app: { tools: ["@approvals"] } });
  const { ok, sandbox: { approvals: { all } } } = session;
  const [{ definition_id: definition }] = (await ok("approval.search_definitions", { query: "请假" })).items;
  assert.equal((await ok("approval.get_definition", { definition })).fields.length, 3);
  const { instance_id } = await ok("approval.create_instance", { definition, form: LEAVE_FORM });
  assert.equal((await ok("approval.get_instance", { instance: instance_id })).waiting_for[0].user.name, "赵六");
  await ok("approval.cancel_instance", { instance: instance_id });
  all.push({ ...structuredClone(all[0]), code: "second" });
  const [first, second] = (await ok("approval.list_tasks")).items;
  await ok("approval.approve_task", { instance: first.instance_id });
  await ok("approval.reject_task", { instance: second.instance_id });
  assert.deepEqual(all.map(({ status }) => status), ["APPROVED", "CANCELED", "REJECTED"]);
  assert.deepEqual((await ok("approval.list_tasks")).items, []);
});
