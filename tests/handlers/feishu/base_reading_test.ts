import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseCondition } from "../../../handlers/feishu/bitable/conditions.ts";
import { ExactSum } from "../../../src/handler/tables/decimals.ts";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const BACKLOG = "https://example.feishu.cn/base/bascnBacklog";
const SALES = "https://example.feishu.cn/base/bascnSales";
const ORDERS = `${SALES}?table=tblOrders`;
const PROPERTY_OPTIONS = { seed: 7, numRuns: 200 };

/** Runs a query, and returns the last digit of each record id, concatenated. */
async function queryIdSuffixes({ ok }, base, where, extraArgs = {}) {
  const { items } = await ok("bitable.query_records", { base, where, ...extraArgs });
  return items.map(({ record_id }) => record_id.at(-1)).join("");
}
const getSearchRequests = ({ sandbox }) => sandbox.requests.filter(({ path }) => path.endsWith("/records/search"));

Deno.test("where conditions select the matching rows", async () => {
  await using client = await connectTestClient();
  for (
    const [base, where, expected, extraArgs] of [
      [BACKLOG, ["负责人 in 张三, lisi@example.com"], "25"],
      [BACKLOG, ["负责人 != me"], "25"],
      [BACKLOG, ["状态 not in (已完成、进行中)"], "45"],
      [BACKLOG, ["标签 = 体验", "标签 not contains 移动端"], "4"],
      [BACKLOG, ['[需求] contains "登录"'], "2"],
      [BACKLOG, ["状态！＝已完成", "需求 in（导出报表，新手引导）"], "1"],
      [BACKLOG, ["需求 === ‘导出报表’"], "1"],
      [BACKLOG, ["需求 !== 导出报表"], "2345"],
      [ORDERS, ["金额＞＝30,500"], "14"],
      [BACKLOG, ["需求 = 导出报表 and 状态 = 进行中"], "1"],
      [BACKLOG, ["需求 contains 导出且状态=进行中"], "1"],
      [BACKLOG, ["需求=导出报表&&状态=进行中"], "1"],
      [BACKLOG, ["本期 != true"], "45"],
      [BACKLOG, ["本期 is empty"], "45"],
      [BACKLOG, ["截止日期 < today"], "34"],
      [BACKLOG, ["截止日期 <= Friday", "截止日期 >= Monday"], "124"],
      [BACKLOG, ["截止日期 > 明天"], "15"],
      [BACKLOG, ["截止日期 = 3月1日"], "4"],
      [BACKLOG, ["截止日期 != this week"], "35"],
      [BACKLOG, ["负责人 = 李四", "状态 = 已完成"], "35", { match: "any" }],
      [BACKLOG, ["负责人 = 李四", "截止日期 = tomorrow"], "25", { match: "any" }],
      [ORDERS, ["订单号 = 0003"], "3"],
      [ORDERS, ["金额 >= 3.05万"], "14"],
      [ORDERS, ["客户 = 青禾食品"], "25"],
      [ORDERS, ["成交日期 = 上月"], "12"],
      [ORDERS, ["成交日期 > 2027-02-28 22:00", "成交日期 < 2027-02-28 23:30"], "2"],
      [ORDERS, ["提成 > 1000"], "143", { sort: ["-金额"], fields: ["订单号"] }],
      [ORDERS, ["提成 = 800.02"], "5"],
      [ORDERS, [`订单号 in ${Array.from({ length: 60 }, (_, index) => `000${index + 5}`)}`], "56"],
      [`${SALES}?table=tblCustomers`, ["下次跟进 is empty"], "3"],
      [`${SALES}?table=tblCustomers`, ["下次跟进 != null"], "12"],
    ]
  ) assert.equal(await queryIdSuffixes(client, base, where, extraArgs), expected, where.join("; "));
});

Deno.test("dates use the configured time zone, not the Base's", async () => {
  await using client = await connectTestClient({ app: { timeZone: "America/New_York" } });
  assert.equal(await queryIdSuffixes(client, ORDERS, ["成交日期 = 2027-02-28"]), "234");
  const { items } = await client.ok("bitable.query_records", { base: ORDERS, where: ["订单号 = 0003"] });
  assert.equal(items[0].fields.成交日期, "2027-02-28T11:00:00-05:00");
});

Deno.test("the view applies together with a filter or a sort", async () => {
  await using client = await connectTestClient();
  const sprint = `${BACKLOG}?table=tblBacklog&view=vewSprint`;
  assert.equal(await queryIdSuffixes(client, sprint), "123");
  assert.equal(await queryIdSuffixes(client, sprint, ["负责人 = me"]), "13");
  assert.equal(await queryIdSuffixes(client, sprint, ["负责人 = me"], { sort: ["截止日期"] }), "31");
  assert.equal(await queryIdSuffixes(client, BACKLOG, undefined, { view: "本期", sort: ["截止日期 desc"] }), "123");
  const totals = await client.ok("bitable.aggregate_records", { base: sprint, where: ["负责人 = me"] });
  assert.deepEqual(totals, { count: 2, view_id: "vewSprint" });
});

Deno.test("the view applies when its conditions cannot be read", async () => {
  await using client = await connectTestClient({
    intercept: ({ pathname }) => pathname.includes("/views/") ? createErrorResponse(99991672) : undefined,
  });
  assert.equal(await queryIdSuffixes(client, `${BACKLOG}?table=tblBacklog&view=vewSprint`, ["负责人 = me"]), "13");
});

Deno.test("the view is parsed from a link with escapes, Chinese parameters or a path in its title", async () => {
  await using client = await connectTestClient();
  for (
    const link of [
      `${BACKLOG}?table=tblBacklog&amp;view=vewSprint`,
      `${BACKLOG}?table=tblBacklog\\&view=vewSprint`,
      `${BACKLOG}?from=分享&table=tblBacklog&view=vewSprint看看`,
      `[v1.2/backlog](${BACKLOG}?view=vewSprint)`,
    ]
  ) assert.equal(await queryIdSuffixes(client, link), "123", link);
});

Deno.test("a link's view is not applied to another table, and a link to a dashboard names no table", async () => {
  await using client = await connectTestClient();
  assert.equal(await queryIdSuffixes(client, `${ORDERS}&view=vewOrders`, undefined, { table: "客户" }), "123");
  assert.equal(await queryIdSuffixes(client, `${BACKLOG}?table=blk1a2b`), "12345");
});

Deno.test("a linked row includes its title, or only its id when its table cannot be read", async () => {
  const args = { base: ORDERS, where: ["订单号 = 0001"], fields: ["客户"] };
  await using client = await connectTestClient();
  assert.deepEqual((await client.ok("bitable.query_records", args)).items[0].fields, {
    客户: [{ id: "recCustomers1", name: "星河科技" }],
  });
  await using deniedClient = await connectTestClient({
    intercept: ({ pathname }) => pathname.includes("tblCustomers") ? createErrorResponse(1254302, 403) : undefined,
  });
  const { data, tips } = await deniedClient.call("bitable.query_records", args);
  assert.deepEqual(data.items[0].fields, { 客户: [{ id: "recCustomers1" }] });
  assert.match(tips, /by record id only/);
});

Deno.test("input that could silently match the wrong rows is rejected before any search", async () => {
  await using client = await connectTestClient();
  for (
    const [tool, args, message, valid] of [
      ["query_records", { base: SALES }, /table is required, because there are 2 tables/, ["订单", "客户"]],
      ["query_records", { where: ["状态 = 已完城"] }, /状态: There is no option "已完城"/, [
        "未开始",
        "进行中",
        "已完成",
      ]],
      ["query_records", { sort: ["截至日期 desc"] }, /no field "截至日期"/],
      ["query_records", { where: ["未完成"] }, /not a condition/],
      ["query_records", { where: ["状态 ="] }, /not a condition/],
      ["query_records", { where: ["需求 = 导出报表, 状态 = 进行中"] }, /more than one condition/],
      ["query_records", { base: "https://example.feishu.cn/share/base/view/shrcn1a2b" }, /not a link/],
      ["query_records", { where: ["状态 > 进行中"] }, /Only numbers and dates/],
      ["query_records", { where: ["负责人 = 王芳"] }, /More than one person/],
      ["aggregate_records", { group_by: ["状态 by month"] }, /not a date field with a valid period/],
      ["aggregate_records", { group_by: ["截止日期 by decade"] }, /not a date field with a valid period/],
      ["aggregate_records", { group_by: ["截止日期", "截止日期 by year"] }, /group_by contains 截止日期 twice/],
      ["get_records", { record_ids: ["recGone"] }, /not in the table/],
    ]
  ) {
    const { error } = await client.call(`bitable.${tool}`, { base: BACKLOG, ...args });
    assert.match(error.message, message);
    if (valid) assert.deepEqual(error.valid, valid);
  }
  assert.deepEqual(getSearchRequests(client), []);
});

Deno.test("get_records returns a partial result if some record ids are missing", async () => {
  await using client = await connectTestClient();
  const data = await client.ok("bitable.get_records", { base: BACKLOG, record_ids: ["recBacklog1", "recGone"] });
  assert.deepEqual([data.state, data.items.length], ["partial", 1]);
  assert.match(data.partial_error.message, /recGone/);
});

Deno.test("an empty table adds a tip about advanced permissions", async () => {
  await using client = await connectTestClient();
  client.sandbox.bases.getTable("tblBacklog").records.clear();
  for (const tool of ["bitable.query_records", "bitable.aggregate_records"]) {
    assert.match((await client.call(tool, { base: BACKLOG })).tips, /advanced permissions/);
  }
});

Deno.test("pagination with a local filter returns each row once", async () => {
  await using client = await connectTestClient();
  const base = client.sandbox.bases.addOrders(705);
  const ids = [];
  let page_token;
  do {
    const args = { base, where: ["提成 < 2"], fields: ["订单号"], max_items: 200, page_token };
    const page = await client.ok("bitable.query_records", args);
    ids.push(...page.items.map(({ record_id }) => record_id));
    page_token = page.page_token;
  } while (page_token);
  assert.deepEqual([ids.length, new Set(ids).size], [705, 705]);
});

async function listAllRows({ ok }, args) {
  const rows = [];
  let page_token;
  do {
    const page = await ok("bitable.query_records", { ...args, fetch_all: true, page_token });
    rows.push(...page.items);
    page_token = page.page_token;
  } while (page_token);
  return rows;
}

Deno.test("a long listing fetches each later page once, and a new listing reads the current data", async () => {
  await using client = await connectTestClient();
  const base = client.sandbox.bases.addOrders(4994);
  const rows = await listAllRows(client, { base });
  assert.deepEqual([rows.length, new Set(rows.map(({ record_id }) => record_id)).size], [5000, 5000]);
  assert.ok(getSearchRequests(client).length <= 14, `${getSearchRequests(client).length} searches`);
  const records = [0, 4999].map((index) => ({ record_id: rows[index].record_id, fields: { 金额: 7.77 } }));
  await client.ok("bitable.update_records", { base, records });
  assert.equal((await listAllRows(client, { base })).filter(({ fields }) => fields.金额 === 7.77).length, 2);
});

Deno.test("a sorted listing of a view reads the view once", async () => {
  await using client = await connectTestClient();
  const base = client.sandbox.bases.addOrders(2994);
  const view = "vewNumbered";
  const conditions = [{ field_name: "订单号", operator: "isNotEmpty", value: [] }];
  client.sandbox.bases.getTable("tblOrders").views.push({
    view_id: view,
    view_name: "V",
    view_type: "grid",
    conditions,
  });
  assert.equal((await listAllRows(client, { base, view, sort: ["金额"], fields: ["订单号"] })).length, 3000);
  assert.ok(getSearchRequests(client).length <= 20, `${getSearchRequests(client).length} searches`);
});

Deno.test("dates group by period, and links by row", async () => {
  await using client = await connectTestClient();
  const countGroups = async (groupBy) =>
    (await client.ok("bitable.aggregate_records", { base: ORDERS, group_by: [groupBy] })).groups
      .map(({ group, count }) => [Object.values(group)[0], count]);
  assert.deepEqual(await countGroups("成交日期 by month"), [["2027-03", 4], ["2027-02", 2]]);
  assert.deepEqual(await countGroups("成交日期 by week"), [["2027-03-01", 4], ["2027-02-15", 1], ["2027-02-22", 1]]);
  assert.deepEqual(await countGroups("成交日期 by quarter"), [["2027-Q1", 6]]);
  assert.deepEqual((await countGroups("客户"))[0], [[{ id: "recCustomers1", name: "星河科技" }], 2]);
});

Deno.test("a total covers every page, exactly, with one request for each 500 rows", async () => {
  await using client = await connectTestClient();
  const base = client.sandbox.bases.addOrders(5000);
  const where = ["订单号 contains B"];
  const { count, sum, groups } = await client.ok("bitable.aggregate_records", {
    ...{ base, where, group_by: ["负责人"], sum: "金额" },
  });
  assert.deepEqual([count, sum, groups.map(({ sum }) => sum)], [5000, 99500, [33173.3, 33173.3, 33153.4]]);
  assert.equal(getSearchRequests(client).length, 10);
  assert.deepEqual(await client.ok("bitable.aggregate_records", { base, where: ["金额 = 19.9"] }), { count: 5000 });
  assert.equal(getSearchRequests(client).length, 11);
});

Deno.test("truncated groups add a tip, and the totals include all groups", async () => {
  await using client = await connectTestClient();
  const base = client.sandbox.bases.addOrders(600);
  const { data, tips } = await client.call("bitable.aggregate_records", { base, group_by: ["订单号"] });
  assert.equal(data.count, 606);
  assert.match(tips, /largest of 606 groups/);
});

Deno.test("aggregation fails on a failed later page, a concurrent insert or a non-numeric value", async () => {
  const text = { items: [{ record_id: "rec9", fields: { 提成: { type: 1, value: [{ text: "n/a" }] } } }] };
  for (
    const [injectFault, message] of [
      [() => createErrorResponse(1254002, 200), /1254002/],
      [({ bases }) => void bases.addOrders(1), /added or removed/],
      [() => Response.json({ code: 0, data: text }), /提成 is "n\/a" in rec9/],
    ]
  ) {
    await using client = await connectTestClient({
      intercept: ({ searchParams }) => searchParams.has("page_token") ? injectFault(client.sandbox) : undefined,
    });
    const base = client.sandbox.bases.addOrders(600);
    const { data, isError } = await client.call("bitable.aggregate_records", { base, sum: "提成" });
    assert.deepEqual([isError, data.sum], [true, undefined]);
    assert.match(data.error.message, message);
  }
});

Deno.test("ExactSum of two-decimal amounts equals the integer sum of their cents", async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: -1e12, max: 1e12 })), (cents) => {
      const sum = new ExactSum();
      for (const amount of cents) sum.add(amount / 100);
      assert.equal(sum.value, cents.reduce((a, b) => a + b, 0) / 100);
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("parseCondition preserves a field name and a value that contain operators", async () => {
  const phrase = fc.array(fc.constantFrom("a", "价", "in", "is", ">", "=", "(x)", "1,2"), {
    minLength: 1,
    maxLength: 4,
  })
    .map((words) => `z ${words.join(" ")}`);
  await fc.assert(
    fc.property(phrase, phrase, (name, value) => {
      const fields = [{ id: "fld1", name: "z" }, { id: "fld2", name }];
      const { field, comparison, isNegated, values } = parseCondition(`${name} != ${value}`, { fields });
      assert.deepEqual([field.id, comparison, isNegated, values], ["fld2", "=", true, [value]]);
    }),
    PROPERTY_OPTIONS,
  );
});
