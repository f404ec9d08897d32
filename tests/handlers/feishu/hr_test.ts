import assert from "node:assert/strict";
import * as fc from "fast-check";
import { okrTextCodec, toPlainTexts } from "../../../handlers/feishu/okr/text.ts";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

/** Returns an interceptor for `routes`, which maps a path suffix to response data or a `Response`. */
const mockRoutes = (routes) => ({ pathname }) => {
  const reply = Object.entries(routes).find(([suffix]) => pathname.endsWith(suffix))?.[1];
  return reply instanceof Response ? reply.clone() : reply && Response.json({ code: 0, data: reply });
};
const getItemNames = ({ items }) => items.map(({ name }) => name);

for (const [callerLabel, as] of [["a user", "ou_chenjing"], ["the app", null]]) {
  Deno.test(`${callerLabel} finds people and traverses departments by name`, async () => {
    await using mcp = await connectTestClient({ as });
    const { items: sameNameUsers } = await mcp.ok("contact.search_users", { query: "王芳" });
    assert.deepEqual(sameNameUsers.map(({ departments }) => departments), [["研发部"], ["销售部"]]);
    assert.deepEqual(getItemNames(await mcp.ok("contact.search_users", { query: "lisi@example.com" })), ["李四"]);
    const { departments } = await mcp.ok("contact.get_user", { user: "张三" });
    assert.deepEqual(departments, [{ id: "od-engineering", name: "研发部" }]);

    assert.deepEqual(getItemNames(await mcp.ok("contact.list_departments")), ["产品部", "研发部", "销售部"]);
    assert.deepEqual(getItemNames(await mcp.ok("contact.search_departments", { query: "研发" })), ["研发部"]);
    assert.deepEqual(getItemNames(await mcp.ok("contact.list_department_members", { department: "销售部" })), [
      "王五",
      "王芳",
    ]);
    assert.equal((await mcp.ok("contact.get_department", { department: "产品部" })).headcount, 3);
    assert.deepEqual((await mcp.ok("contact.list_parent_departments", { department: "产品部" })).items, []);
    assert.equal((await mcp.call("contact.get_department", { department: "部" })).error.candidates.length, 3);
  });
}

Deno.test("a denied department lookup returns ids and a tip", async () => {
  await using mcp = await connectTestClient({
    intercept: mockRoutes({ "/departments/batch": createErrorResponse(99991672) }),
  });
  const { data, tips } = await mcp.call("contact.get_user", { user: "me" });
  assert.deepEqual(data.departments, [{ id: "od-product" }]);
  assert.match(tips, /Departments are shown by id only/);
});

Deno.test("a search with a repeating page token reports truncation", async () => {
  const users = Array.from({ length: 100 }, (_, n) => ({ open_id: `ou_${n}`, name: `王${n}` }));
  const items = Array.from({ length: 50 }, (_, n) => ({ open_department_id: `od-${n}`, name: `${n}部` }));
  const nextPageFields = { has_more: true, page_token: "stuck" };
  await using mcp = await connectTestClient({
    intercept: mockRoutes({
      "/search/v1/user": { users, ...nextPageFields },
      "/departments/search": { items, ...nextPageFields },
    }),
  });
  assert.match((await mcp.call("contact.search_users", { query: "王" })).tips, /first 100 matches/);
  assert.match((await mcp.call("contact.search_departments", { query: "部" })).tips, /first 50 matches/);
});

Deno.test("users missing from the directory make the result partial, or an error if all are missing", async () => {
  await using mcp = await connectTestClient();
  const partialResult = await mcp.toolkit.call("contact.get_users", { users: ["ou_lisi", "ou_gone"] });
  assert.equal(partialResult.state, "partial");
  assert.match(partialResult.summary, /李四/);
  assert.deepEqual((await mcp.call("contact.get_users", { users: ["ou_gone"] })).error.missing, ["ou_gone"]);
});

const CHEN = { open_id: "ou_chenjing", user_id: "e1", name: "陈静" };
const LI = { open_id: "ou_lisi", user_id: "e2", name: "李四" };
const EMPLOYEES = { "/users/ou_chenjing": { user: CHEN }, "/users/batch": { items: [CHEN, LI] } };
const CORRECTION = { time: "yesterday 09:00", punch: "in", reason: "忘记打卡" };

Deno.test("attendance names the scope that employee ids need", async () => {
  await using mcp = await connectTestClient({
    intercept: mockRoutes({ "/users/ou_chenjing": { user: { name: "陈静" } } }),
  });
  const { error } = await mcp.call("attendance.list_results", { since: "today" });
  assert.match(error.hint, /contact:user\.employee_id:readonly/);
});

Deno.test("attendance reports the directory's error for a user omitted from the batch response", async () => {
  await using mcp = await connectTestClient({
    intercept: mockRoutes({ ...EMPLOYEES, "/users/ou_far": createErrorResponse(41050) }),
  });
  const { error } = await mcp.call("attendance.list_results", { users: ["me", "ou_far"], since: "today" });
  assert.equal(error.subtype, "outside_app_range");
});

Deno.test("rejected attendance users are reported, not treated as having no records", async () => {
  const intercept = mockRoutes({
    ...EMPLOYEES,
    "/user_tasks/query": { user_task_results: [{ user_id: "e1", day: 20270302 }], unauthorized_user_ids: ["e2"] },
    "/user_stats_datas/query": { invalid_user_list: ["e1"] },
  });
  await using mcp = await connectTestClient({ intercept });
  const partialResult = await mcp.toolkit.call("attendance.list_results", { users: ["me", "李四"], since: "today" });
  assert.equal(partialResult.state, "partial");
  assert.deepEqual(JSON.parse(partialResult.summary).partial_error.refused, [{ id: "ou_lisi", name: "李四" }]);
  const { error } = await mcp.call("attendance.list_totals", { since: "today" });
  assert.deepEqual(error.refused, [{ id: "ou_chenjing", name: "陈静" }]);
});

Deno.test("a punch correction is rejected for another user and for an uncorrectable punch", async () => {
  const allowedCorrections = { user_allowed_remedys: [{ punch_no: 0, work_type: 2 }] };
  await using mcp = await connectTestClient({
    intercept: mockRoutes({ ...EMPLOYEES, "/query_user_allowed_remedys": allowedCorrections }),
  });
  const otherUser = await mcp.call("attendance.create_correction", { ...CORRECTION, user: "李四" });
  assert.equal(otherUser.error.subtype, "forbidden");
  const uncorrectable = await mcp.call("attendance.create_correction", CORRECTION);
  assert.deepEqual(uncorrectable.error.correctable, [{ punch: "out", period: 1 }]);
  assert.deepEqual(mcp.questions, []);
});

Deno.test("a correction has a Chinese preview", async () => {
  await using mcp = await connectTestClient({
    app: { language: "zh" },
    approve: () => false,
    intercept: mockRoutes({
      ...EMPLOYEES,
      "/query_user_allowed_remedys": { user_allowed_remedys: [{ is_free_punch: true }] },
    }),
  });
  await mcp.call("attendance.create_correction", CORRECTION);
  assert.match(mcp.questions[0], /提交补卡申请.*补卡时间：2027年3月1日周一.*打卡类型：上班卡.*不会通知审批人/s);
});

const createCycle = (id, start, end, cycle_status = 1) => ({
  id,
  cycle_status,
  start_time: `${Date.parse(`${start}T00:00:00+08:00`)}`,
  end_time: `${Date.parse(`${end}T00:00:00+08:00`)}`,
});

Deno.test("with overlapping OKR cycles, a read uses the shortest active one and a write is ambiguous", async () => {
  const items = [
    createCycle("1", "2027-01-01", "2027-12-31"),
    createCycle("2", "2027-01-01", "2027-03-31"),
    createCycle("3", "2027-03-01", "2027-03-31", 2),
    createCycle("4", "2027-03-01", "2027-03-31", 3),
  ];
  await using mcp = await connectTestClient({
    intercept: mockRoutes({ "/v2/cycles": { items }, "/cycles/2/objectives": {} }),
  });
  const { isError, tips } = await mcp.call("okr.list_objectives", { cycle: "2027-03-31" });
  assert.equal(isError, false);
  assert.match(tips, /2027-01-01 to 2027-03-31 \(2\).*2027-01-01 to 2027-12-31 \(1\)/);
  const { error } = await mcp.call("okr.create_objective", { text: "Grow" });
  assert.deepEqual(error.candidates.map(({ id }) => id), ["2", "1"]);
});

Deno.test("an OKR approval prompt shows the owner, the text and any switch to manual calculation", async () => {
  const entry = {
    owner: { user_id: "ou_lisi" },
    content: { blocks: [{ paragraph: { elements: [{ text_run: { text: "Grow" } }] } }] },
  };
  const intercept = mockRoutes({
    "/objectives/11": { objective: entry },
    "/key_results/21": { key_result: entry },
    "/21/indicators": { indicator: { id: "31", status_calculate_type: 1 } },
  });
  await using mcp = await connectTestClient({ intercept, approve: () => false });
  await mcp.call("okr.delete_objective", { objective: "11" });
  await mcp.call("okr.update_indicator", { key_result: "21", status: "delayed" });
  assert.match(mcp.questions[0], /Objective: Grow \(owner: 李四\)/);
  assert.match(mcp.questions[1], /Key result: Grow \(owner: 李四\)/);
  assert.match(mcp.questions[1], /Status switches from automatic to manual calculation/);
});

Deno.test("an OKR entry without an indicator is an error", async () => {
  await using mcp = await connectTestClient({ intercept: mockRoutes({ "/11/indicators": {} }) });
  assert.match((await mcp.call("okr.get_indicator", { objective: "11" })).error.message, /no indicator/);
});

Deno.test("plain text round-trips through OKR rich text", async () => {
  const texts = fc.array(fc.string({ unit: "grapheme" }), { minLength: 1 }).map((lines) => lines.join("\n"));
  const assertRoundTrip = async (text) => assert.deepEqual(await toPlainTexts([okrTextCodec(text).value], {}), [text]);
  await fc.assert(fc.asyncProperty(texts, assertRoundTrip), { seed: 1 });
});
