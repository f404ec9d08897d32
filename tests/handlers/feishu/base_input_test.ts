import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createBaseFixture, createUpdate, ORDERS } from "../../support/bases.ts";

/** Returns the last character of each matching record id, concatenated. */
async function queryIdSuffixes({ ok }, condition, extraArgs = {}) {
  const { items } = await ok("query_records", { where: [condition], ...extraArgs });
  return items.map(({ record_id }) => record_id.at(-1)).join("");
}

const getQueryError = async ({ call }, condition) => (await call("query_records", { where: [condition] })).error;
const toTimestamp = (localTime) => Date.parse(`${localTime}+08:00`);

Deno.test("a date offset moves each row's own date, is previewed, and can be undone", async () => {
  const { ok, undo, records, questions } = createBaseFixture();
  const before = structuredClone(records);
  const result = await ok("update_records", {
    records: [["recCustomers1", "+2d"], ["recCustomers2", "提前一天"]]
      .map(([record_id, 下次跟进]) => ({ record_id, fields: { 下次跟进 } })),
  });
  assert.equal(records.get("recCustomers1").下次跟进, toTimestamp("2027-03-18T00:00"));
  assert.equal(records.get("recCustomers2").下次跟进, toTimestamp("2027-03-03T00:00"));
  assert.match(questions.at(-1), /16.*→.*18/);
  await undo(result);
  assert.deepEqual(records, before);
});

Deno.test("a date offset keeps the time of day, and an upsert applies it too", async () => {
  const { ok, editRow, records } = createBaseFixture();
  editRow("recCustomers1", { 下次跟进: toTimestamp("2027-01-31T09:30") });
  await ok("upsert_records", { records: [{ 客户名称: "星河科技", 下次跟进: ["+1mo"] }] });
  assert.equal(records.get("recCustomers1").下次跟进, toTimestamp("2027-02-28T09:30"));
});

Deno.test("a date offset is rejected for an empty cell, a new row, a key or part of a day", async () => {
  const { call, records } = createBaseFixture();
  const before = structuredClone(records);
  for (
    const [tool, args, message] of [
      ["update_records", createUpdate("recCustomers3", { 下次跟进: "+2d" }), /cell is empty/],
      ["upsert_records", { records: [{ 客户名称: "新", 下次跟进: "+2d" }] }, /cell is empty/],
      ["upsert_records", { records: [{ 下次跟进: "+2d" }], key: ["下次跟进"] }, /current value/],
      ["update_records", createUpdate("recCustomers1", { 下次跟进: "+3h" }), /whole days/],
    ]
  ) assert.match((await call(tool, args)).error.message, message);
  assert.deepEqual(records, before);
});

Deno.test("a date offset is not written over a date that changed after the preview", async () => {
  const { call, editRow, records } = createBaseFixture();
  const 下次跟进 = toTimestamp("2027-06-01T00:00");
  const update = createUpdate("recCustomers1", { 下次跟进: "+2d" });
  const { error } = await call("update_records", update, () => editRow("recCustomers1", { 下次跟进 }));
  assert.equal(error.category, "conflict");
  assert.equal(records.get("recCustomers1").下次跟进, 下次跟进);
});

Deno.test("conditions accept alternatives, Chinese numerals and ranges", async () => {
  const fixture = createBaseFixture();
  fixture.records.set("recExtra4", { 客户名称: "Trick or Treat", 阶段: "线索" });
  for (
    const [condition, expected] of [
      ["阶段是线索或洽谈中", "24"],
      ["阶段不是线索或者洽谈中", "13"],
      ["not 阶段 = 线索 or 洽谈中", "13"],
      ["阶段为线索、洽谈中或已签约", "1234"],
      ["阶段 = (线索 or 洽谈中)", "24"],
      ["阶段是洽谈中或已签约且预计金额小于十万", "23"],
      ["负责人是我或王五", "13"],
      ["编号是001或空", "14"],
      ["预计金额 = 45,000 or 六万", "23"],
      ["客户名称 = 星河科技 or 青禾食品", "12"],
      ['客户名称 = "星河科技" or "明月科技"', "1"],
      ["客户名称不包含科技或物流", "24"],
      ["客户名称 = Trick or Treat", "4"],
      ["预计金额大于五万", "13"],
      ["预计金额 between 45000 and 60000", "23"],
      ["预计金额 between 45000 and 60000 and 阶段 = 已签约", "3"],
      ["预计金额在四万五和6万之间或阶段是线索", "234"],
      ["预计金额介于5000到五万", "2"],
      ["预计金额不在4万到6万之间", "14"],
      ["下次跟进在3月4日和15日之间", "2"],
      ["下次跟进 is between today and 2027-03-16", "12"],
    ]
  ) assert.equal(await queryIdSuffixes(fixture, condition), expected, condition);
  for (
    const [condition, expected] of [["客户是星河科技或青禾食品", "1235"], ["提成 = 990 or 480", "26"], [
      "提成介于400和1000",
      "256",
    ]]
  ) assert.equal(await queryIdSuffixes(fixture, condition, { base: ORDERS }), expected, condition);
});

Deno.test("a list or a range with two readings, or with none, is rejected", async () => {
  const fixture = createBaseFixture();
  fixture.table.fields[3].property.options.push({ id: "opt4", name: "线索或洽谈中" }, {
    id: "opt5",
    name: "流失或暂停",
  });
  assert.equal(await queryIdSuffixes(fixture, "阶段是流失或暂停"), "");
  for (
    const [condition, message] of [
      ["阶段是线索或洽谈中", /one option and a list/],
      ["预计金额在3到5万之间", /can be 3 or 30000/],
      ["预计金额介于三和五百", /can be 3 or 300/],
      ["预计金额 between 9 and 1", /ends before it starts/],
      ["下次跟进 between 2027-04-01 and 2027-03-01", /ends before it starts/],
      ["下次跟进 not between 2027-04-01 and 2027-03-01", /ends before it starts/],
      ["客户名称 between A and B", /Only numbers and dates/],
      ...["两三万", "五万多", "十几万", "一亿五千", "万", "二〇二七", "一百百"].map((
        value,
      ) => [`预计金额大于${value}`, /not a number/]),
    ]
  ) assert.match((await getQueryError(fixture, condition))?.message ?? "", message, condition);
});

/** Formats `value`, a positive integer below 10^12, in standard Chinese numerals. */
function formatChineseNumeral(value) {
  const [unit, scale] =
    Object.entries({ 亿: 1e8, 万: 1e4, 千: 1000, 百: 100, 十: 10 }).find(([, scale]) => value >= scale) ?? [];
  if (!unit) return "零一二三四五六七八九"[value];
  const remainder = value % scale;
  const tail = remainder === 0 ? "" : (remainder < scale / 10 ? "零" : "") + formatChineseNumeral(remainder);
  return formatChineseNumeral(Math.floor(value / scale)) + unit + tail;
}

Deno.test("a Chinese numeral is written as its number", async () => {
  const { ok, records } = createBaseFixture();
  const samples =
    (await fc.sample(fc.array(fc.constantFrom(0, 0, 1, 2, 9), { maxLength: 11 }), { seed: 3, numRuns: 300 }))
      .map((digits) => Number(`3${digits.join("")}`)).map((value) => [formatChineseNumeral(value), value]);
  const cases = Object.entries({
    ...{ 一万五: 15000, 一万零五: 10005, 两千: 2000, 十二万: 120000, "3万5": 35000, "1万5000": 15000, 一点五万: 15000 },
    ...{ 负三点一四: -3.14, 百分之十五: 0.15, 百分之百: 1, 壹仟贰佰元整: 1200, 零: 0, 一亿两千万: 1.2e8 },
  }).concat(samples);
  const { added } = await ok("add_records", { records: cases.map(([text]) => ({ 客户名称: text, 预计金额: text })) });
  assert.deepEqual([...records.values()].slice(-added).map(({ 客户名称, 预计金额 }) => [客户名称, 预计金额]), cases);
});
