import assert from "node:assert/strict";
import { toDateSerial } from "../../../src/sandbox/feishu/spreadsheets/grid.ts";
import { createBaseFixture, ORDERS } from "../../support/bases.ts";
import { createTestToolkit } from "../../support/sandbox.ts";

const createDate = (date) => ({ value: toDateSerial(date), formatter: "yyyy-MM-dd" });
const createFormula = (text) => ({ value: { type: "formula", text } });
const HEADER = ["编号", "地区", "日期", "金额"];
const SALES = [
  ["001", "华东", createDate("2027-01-31"), 0.1],
  ["002", "华北", createDate("2027-02-01"), "1,200"],
  ["01", " 华东", "2027/4/2", 0.2],
];

/** Returns a function that aggregates a sheet with `rows`, and returns the result's data with its `tips`. */
function createSheet(rows, overrides = {}) {
  const { sandbox, toolkit } = createTestToolkit();
  const cells = rows.map((row) => row.map((value) => typeof value === "object" && value ? value : { value }));
  sandbox.spreadsheets.set("shtcnPurchases", [
    { id: "s1", title: "Sales", rowCount: rows.length + 5, columnCount: 8, cells, ...overrides },
  ]);
  return async (args) => {
    const { summary, tips } = await toolkit.call("sheets.aggregate_rows", { spreadsheet: "shtcnPurchases", ...args });
    return { ...JSON.parse(summary), tips: tips.join("\n") };
  };
}

const listSums = ({ groups }) => groups.map(({ group, sum }) => [...Object.values(group), sum]);

Deno.test("a Base aggregation returns several measures beside `sum`", async () => {
  const { ok } = createBaseFixture();
  const expected = {
    "sum(金额)": 76000.3,
    "avg 提成": 2533.34333333333,
    "median of 金额": 12000.1,
    "MAX（成交日期）": "2027-03-02",
    "distinct(客户)": 2,
    count: 3,
  };
  const result = await ok("aggregate_records", {
    base: ORDERS,
    group_by: ["负责人"],
    sum: "金额",
    measures: Object.keys(expected),
  });
  assert.deepEqual([result.groups[0].measures, result.groups[0].min], [expected, 8000.2]);
  assert.equal(result.measures["median of 金额"], 10950.05);
  const { measures } = await ok("aggregate_records", { measures: ["count(下次跟进)", "count(*)"] });
  const checked = await ok("aggregate_records", { base: "bascnBacklog", measures: ["count(本期)"] });
  assert.deepEqual(checked.measures, { "count(本期)": 3 });
  assert.deepEqual(measures, { "count(下次跟进)": 2, "count(*)": 3 });
});

Deno.test("an invalid measure is rejected", async () => {
  const { call } = createBaseFixture();
  for (
    const [measure, message] of [
      ["预计金额", /not a function of a field/],
      ["stddev(预计金额)", /not a function of a field/],
      ["sum", /not a function of a field/],
      ["sum(下次跟进)", /not a number field/],
      ["max(阶段)", /not a number or date field/],
      ["sum(Cost)", /no field "Cost"/],
    ]
  ) assert.match((await call("aggregate_records", { measures: [measure] })).error.message, message);
});

Deno.test("a sheet's header is found below a title, and text numbers are counted exactly", async () => {
  const aggregate = createSheet([["销售明细"], ["单位：元", null, null, "2027"], [], HEADER, ...SALES]);
  const result = await aggregate({ group_by: ["地区"], sum: "金额" });
  assert.deepEqual([result.header_row, result.count, listSums(result)], [4, 3, [["华北", 1200], ["华东", 0.3]]]);
  assert.match(result.tips, /stored as text, such as "1,200"/);
  assert.deepEqual([(await aggregate({})).count, (await aggregate({ sum: "D" })).sum], [3, 1200.3]);
  assert.equal((await aggregate({ header_row: 5 })).count, 2);
  assert.match((await aggregate({ header_row: 3 })).error.message, /header_row 3 is blank/);
});

Deno.test("a first row with numbers is not taken as the header unless header_row says so", async () => {
  const aggregate = createSheet([HEADER, ...SALES]);
  const args = { range: "D2:D", sum: "D" };
  assert.match((await aggregate(args)).error.message, /Row 2 .* the header or the first row of data/);
  assert.equal((await aggregate({ ...args, header_row: 0 })).sum, 1200.3);
  assert.equal((await createSheet([["Region", 2027], ["East", 5]])({ sum: "2027", group_by: ["Region"] })).sum, 5);
});

Deno.test("a sheet's dates group by each period", async () => {
  const aggregate = createSheet([HEADER, ...SALES]);
  for (
    const [period, expected] of Object.entries({
      day: ["2027-02-01", "2027-04-02", "2027-01-31"],
      week: ["2027-02-01", "2027-03-29", "2027-01-25"],
      month: ["2027-02", "2027-04", "2027-01"],
      quarter: ["2027-Q1", "2027-Q2"],
      year: ["2027"],
    })
  ) {
    const { groups } = await aggregate({ group_by: [`日期 by ${period}`], measures: ["sum(金额)"] });
    assert.deepEqual(groups.map(({ group }) => group.日期), expected);
  }
});

Deno.test("a total row is excluded and named, unless keep_totals is set", async () => {
  for (
    const totalRow of [
      ["合 计", null, null, 999],
      ["Grand Total:", null, null, "1,200.30"],
      ["全年合计", "壹仟贰佰元叁角", null, 1200.3],
      [null, null, null, 1200.3],
      ["合计", "全部地区", null, 999],
      ["Total", "-", "-", 999],
      ["全部", null, null, createFormula("=SUM(D2:D4)")],
      ["制表人：张三"],
      HEADER,
    ]
  ) {
    const aggregate = createSheet([HEADER, ...SALES, totalRow]);
    const { count, sum, excluded_rows } = await aggregate({ sum: "金额" });
    assert.deepEqual([count, sum, excluded_rows?.[0]], [3, 1200.3, "5"], JSON.stringify(totalRow));
    assert.equal((await aggregate({ keep_totals: true })).count, 4);
  }
});

Deno.test("subtotals are excluded, and a row that only resembles a total is counted and named", async () => {
  const rows = [["A", "x", 1], ["A", "y", 2], ["A", "小计", 3], ["Total", "oil", 7], ["B", "数据汇总", 9], [
    "总计",
    null,
    19,
  ]];
  const { sum, excluded_rows, tips } = await createSheet([["Name", "Item", "Cost"], ...rows])({ sum: "Cost" });
  assert.deepEqual([sum, excluded_rows], [19, '4 ("A 小计"), 7 ("总计")']);
  assert.match(tips, /may be totals or notes: 5 \("Total oil"\), 6/);
  const aggregate = createSheet([HEADER, ...SALES, ["全部", null, null, 1200.3]]);
  assert.match((await aggregate({ sum: "金额" })).tips, /may be totals or notes: 5/);
});

Deno.test("a full last row with one number that equals its column's sum is plain data", async () => {
  const aggregate = createSheet([["Item", "Count", "Cost"], ["a", 2, 5], ["b", 10, 6], ["c", 12, 7]]);
  const { sum, tips } = await aggregate({ sum: "Cost" });
  assert.deepEqual([sum, tips], [18, ""]);
});

Deno.test("a running total in another column does not make its row a total", async () => {
  const rows = [1, 5, 9].map((cost, index) => ["x", cost, createFormula(`=SUM(B2:B${index + 2})`)]);
  assert.equal((await createSheet([["Item", "Cost", "Running"], ...rows])({ sum: "Cost" })).sum, 15);
});

Deno.test("cells that cannot be counted or compared are named", async () => {
  const aggregate = createSheet([HEADER, ...SALES, ["004", "华南", "待定", "约500"], ["005", "华南", null, "#DIV/0!"]]);
  const result = await aggregate({ measures: ["average(金额)", "min(日期)"] });
  assert.deepEqual(result.measures, { "average(金额)": 400.1, "min(日期)": "2027-01-31" });
  assert.equal(result.uncounted_cells, 'D5 ("约500"), C5 ("待定"), D6 ("#DIV/0!")');
  const filtered = await aggregate({ where: ["金额 > 0"] });
  assert.deepEqual([filtered.count, filtered.uncounted_cells], [3, 'D5 ("约500"), D6 ("#DIV/0!")']);
});

Deno.test("a sheet takes the condition grammar of a Base", async () => {
  const aggregate = createSheet([HEADER, ...SALES, ["004", "华南", "待定", "待定"]]);
  for (
    const [where, expected] of [
      ["地区是华东或华北", 3],
      ["编号 = 001", 1],
      ["金额 = 1200", 1],
      ["金额 = 待定", 1],
      ["日期 = 待定", 1],
      ["金额 between 0.2 and 1200", 2],
      ["日期 = 上个月", 1],
      ["日期 >= 2027-02-01 and 地区 != 华北", 1],
      ["日期 is not empty", 4],
      ["B contains 南", 1],
    ]
  ) assert.equal((await aggregate({ where: [where] })).count, expected, where);
  for (const where of ["地区 = 华*", "地区 > 3", "金额 > many", "金额 = 1 to 5", "Region = East"]) {
    assert.ok((await aggregate({ where: [where] })).error, where);
  }
});

Deno.test("a merged cell groups each of its rows, and is summed once", async () => {
  const merge = (top, bottom, left, right) => (
    { start_row_index: top, end_row_index: bottom, start_column_index: left, end_column_index: right }
  );
  const aggregate = createSheet(
    [["Report"], ["Region", "Cost"], [null, "Goods", "Freight"], ["East", 1, 10], [null, 2], ["West", 4, 20]],
    { merges: [merge(0, 0, 0, 2), merge(1, 2, 0, 0), merge(1, 1, 1, 2), merge(3, 4, 0, 0), merge(3, 4, 2, 2)] },
  );
  assert.deepEqual(listSums(await aggregate({ group_by: ["Region"], sum: "Goods" })), [["West", 4], ["East", 3]]);
  assert.equal((await aggregate({ sum: "Freight" })).sum, 30);
  assert.equal((await aggregate({})).count, 3);
});

Deno.test("a header takes precedence over a column letter, and a repeated header needs its letter", async () => {
  const aggregate = createSheet([["B", "Cost", "Cost"], [1, 20, 300]]);
  assert.deepEqual([(await aggregate({ sum: "B" })).sum, (await aggregate({ sum: "C" })).sum], [1, 300]);
  assert.deepEqual((await aggregate({ sum: "Cost" })).error.valid, ["B", "Cost (B)", "Cost (C)"]);
});

Deno.test("mixed currencies, an array formula, a blank sheet and an oversized sheet are reported", async () => {
  const aggregate = createSheet([["Item", "Cost"], ["a", "¥5"], ["b", "$7"]]);
  assert.match((await aggregate({ sum: "Cost" })).error.message, /several currencies/);
  assert.equal((await aggregate({ sum: "Cost", where: ["Cost contains ¥"] })).sum, 5);
  const withFormula = createSheet([["Item", "Cost"], ["a", createFormula("=ARRAYFORMULA(C2:C3*2)")], ["b"]]);
  assert.match(JSON.stringify(await withFormula({ sum: "Cost" })), /partial.*IMPORTRANGE formulas in B2/);
  assert.match((await createSheet([])({})).error.message, /no values/);
  assert.equal((await createSheet([HEADER], { rowCount: 400_000 })({})).error.subtype, "too_large");
});

Deno.test("a sheet aggregation reports a unit above the header", async () => {
  const aggregate = createSheet([["单位：万元"], HEADER, ...SALES]);
  assert.match((await aggregate({ sum: "金额" })).tips, /Row 1 says "单位:万元"/);
  assert.doesNotMatch((await aggregate({ group_by: ["地区"] })).tips, /万元/);
});
