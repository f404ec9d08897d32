import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createBaseFixture, CUSTOMERS, SALES } from "../../support/bases.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 200 };

/** Returns the last character of each matching record id, concatenated. */
async function queryIdSuffixes({ ok }, condition, extraArgs = {}) {
  const { items } = await ok("query_records", { where: [condition], ...extraArgs });
  return items.map(({ record_id }) => record_id.at(-1)).join("");
}

function createFixture() {
  const fixture = createBaseFixture();
  fixture.records.set("recExtra4", { 客户名称: "Research and Development", 阶段: "线索" });
  fixture.records.set("recExtra5", { 客户名称: "「Cafe\u0301」（北京）", 编号: "ＡＢ\u200b-１" });
  return fixture;
}

Deno.test("conditions accept connectives, parentheses, Chinese operators and every quote style", async () => {
  const fixture = createFixture();
  for (
    const [condition, expected] of [
      ["编号 is blank", "4"],
      ["编号 != 空", "1235"],
      ["编号不为空", "1235"],
      ["编号 in 001, null", "14"],
      ["编号 not in 001, null", "235"],
      ["编号 = ００１", "1"],
      ["编号 = ab-1", "5"],
      ["编号 in 001；002", "12"],
      ['编号 IN ["001","003"]', "13"],
      ["编号 is one of (001、002)", "12"],
      ...['""', "''", "``", "“”", "‘’", "「」", "『』", "＂＂"].map((
        [open, close],
      ) => [`客户名称 = ${open}星河科技${close}`, "1"]),
      ["客户名称 = research AND development", "4"],
      ["客户名称 = Research and Development or 编号 = 001", "14"],
      ['客户名称 = "A or 编号 = 001"', ""],
      ["客户名称 = 「CAFÉ」 (北京)", "5"],
      ["(客户名称 contains (北京))", "5"],
      ["客户名称 = 明月科技", ""],
      ["编号 = 001 or 编号 = 002 and 阶段 = 线索", "1"],
      ["(编号 = 001 or 编号 = 002) and 阶段 = 洽谈中", "2"],
      ["预计金额大于或等于6万且（【阶段】为已签约或客户名称包含食品）", "13"],
      ["not (预计金额 > 50000 || 阶段 = 线索)", "25"],
    ]
  ) assert.equal(await queryIdSuffixes(fixture, condition), expected, condition);
});

Deno.test("a condition outside the grammar is an error that shows the syntax", async () => {
  const { call } = createFixture();
  for (
    const condition of [
      "客户名称 = 星河科技 or 明月科技",
      "客户名称 != 星河科技或明月科技",
      "客户名称 = 星河科技和青禾食品",
      "客户名称 = 星河科技, 青禾食品",
      '客户名称 = "星河科技" or',
      "客户名称 = 「星河科技",
      "客户名称 = 星河*",
      "客户名称 like %星河%",
      "客户名称 is like 星河",
      "客户名称 starts with 星河",
      "客户名称 =~ 星河",
      "客户名称 = 星河科技 and 阶断 = 已签约",
      "客户名称 = 星河科技 and",
      "客户名称 contains ''",
      "客户名称 contains 星河 青禾",
      "客户名称 != 编号",
      "编号 is not set",
      "编号 in 001 002",
      "编号 in ()",
      "编号 = 001)",
      "(编号 = 001",
      "编号 = 001; 阶段 = 线索",
      "阶段 = 线索 or 阶断 = 已签约",
      "预计金额 between 1 and 5 and 9",
      "预计金额 > 1 and < 5",
      `${"(".repeat(1000)}编号 = 001`,
    ]
  ) {
    const { error } = await call("aggregate_records", { where: [condition] });
    assert.match(error?.hint ?? "", /The operators are/, condition);
  }
});

Deno.test("a value with two readings is rejected", async () => {
  const { call, table } = createFixture();
  table.fields[3].property.options.push({ id: "opt4", name: "空" });
  assert.deepEqual((await call("query_records", { where: ["阶段 = 空"] })).error.candidates, [
    "阶段 is empty",
    '阶段 = "空"',
  ]);
  assert.match(
    (await call("query_records", { where: ["预计金额 in 45,000, 60,000"] })).error.message,
    /thousands or values/,
  );
  assert.match((await call("query_records", { where: ["预计金额 contains 45"] })).error.message, /cannot be compared/);
});

Deno.test("a link keeps its table and view after any other parameter, and a record link says what to give", async () => {
  const fixture = createFixture();
  const conditions = [{ field_name: "阶段", operator: "is", value: ["已签约"] }];
  fixture.table.views.push({ view_id: "vewSigned", view_name: "S", view_type: "grid", conditions });
  for (const value of ["a,b", "a;b", "(a)", "a|b*!@$", "分享页a", "https://example.com/a", "[1]", "%zz"]) {
    const base = `见 ${SALES}?from=${value}&table=tblCustomers&view=vewSigned，${SALES}?view=vewOrders`;
    assert.equal(await queryIdSuffixes(fixture, "编号 != 0", { base }), "13", value);
  }
  const { error } = await fixture.call("query_records", { base: "https://example.feishu.cn/record/Xy12" });
  assert.match(`${error.message} ${error.hint}`, /one record.*the table's link/);
  const result = await fixture.toolkit.call("bitable.query_records", { base: `${CUSTOMERS}&record=recCustomers1` });
  assert.match(JSON.stringify(result), /record=recCustomers1 selects no row/);
});

/** Each group holds spellings that are equal after normalization. */
const NAME_GROUPS = [["星河(北京)", "星河 （北京）", "星\u200b河(北京)"], ["Café 1", "CAFE\u0301\u00a0１"], [
  "ab",
  "ＡＢ",
], ["ba"]];
const STAGES = ["线索", "洽谈中", "已签约"];
const QUOTES = [["", ""], ['"', '"'], ["「", "」"], ["‘", "’"]];

/** Generates `{ text, evaluate }`: a comparison, and its reference predicate on a model row. */
const comparisonArbitrary = fc.oneof(
  fc.tuple(fc.nat(3), fc.nat(), fc.constantFrom(" = ", "等于", "＝", " != ", "不等于"), fc.constantFrom(...QUOTES))
    .map(([group, variant, operator, [open, close]]) => ({
      text: `客户名称${operator}${open}${NAME_GROUPS[group][variant % NAME_GROUPS[group].length]}${close}`,
      evaluate: (row) => (row.group === group) !== /!|不/.test(operator),
    })),
  fc.tuple(fc.nat(4), fc.constantFrom([">", 1], ["大于", 1], ["<", -1], ["小于", -1], ["==", 0]))
    .map(([amount, [operator, sign]]) => ({
      text: `预计金额 ${operator} ${amount}`,
      evaluate: (row) => Math.sign(row.amount - amount) === sign,
    })),
  fc.tuple(fc.subarray(STAGES, { minLength: 1 }), fc.constantFrom(", ", "；", "、"), fc.boolean())
    .map(([stages, separator, isNegated]) => ({
      text: `阶段 ${isNegated ? "not in" : "in"} ${stages.join(separator)}`,
      evaluate: (row) => stages.includes(row.stage) !== isNegated,
    })),
  fc.constantFrom(" is empty", "为空", " = null")
    .map((operator) => ({ text: `阶段${operator}`, evaluate: (row) => row.stage === undefined })),
);

const { expression: expressionArbitrary } = fc.letrec((tie) => {
  const joinOperands = (operand, connectives, method) =>
    fc.tuple(fc.array(operand, { minLength: 1, maxLength: 3 }), fc.constantFrom(...connectives))
      .map(([operands, connective]) => ({
        text: operands.map(({ text }) => text).join(connective),
        evaluate: (row) => operands[method](({ evaluate }) => evaluate(row)),
      }));
  const group = fc.tuple(tie("expression"), fc.constantFrom("(", "（", "not (", "非（")).map(([inner, opening]) => ({
    text: `${opening}${inner.text})`,
    evaluate: (row) => inner.evaluate(row) !== opening.length > 1,
  }));
  const factor = fc.oneof({ maxDepth: 2 }, { arbitrary: comparisonArbitrary, weight: 4 }, {
    arbitrary: group,
    weight: 1,
  });
  const term = joinOperands(factor, [" and ", "且", " && ", " 并且 "], "every");
  return { expression: joinOperands(term, [" OR ", "或", "||", "或者"], "some") };
});

Deno.test("a random expression selects the same rows as a reference evaluator", async () => {
  const { ok, records } = createBaseFixture();
  const names = [...NAME_GROUPS.flatMap((spellings, group) => spellings.map((name) => ({ name, group }))), {}];
  const rows = Array.from({ length: 45 }, (_, index) => ({
    ...names[index % names.length],
    id: `recRow${index}`,
    amount: [0, 1, 2, 3, undefined][index % 5],
    stage: STAGES[index % 4],
  }));
  records.clear();
  for (const { id, name, amount, stage } of rows) records.set(id, { 客户名称: name, 预计金额: amount, 阶段: stage });
  await fc.assert(
    fc.asyncProperty(expressionArbitrary, async ({ text, evaluate }) => {
      fc.pre(text.length <= 4000);
      const expected = rows.filter(evaluate).map(({ id }) => id);
      const { items } = await ok("query_records", { where: [text], fields: ["编号"] });
      assert.deepEqual(items.map(({ record_id }) => record_id), expected);
      assert.equal((await ok("aggregate_records", { where: [text] })).count, expected.length);
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("fuzzed conditions and links give a count or an input error", async () => {
  const { call } = createFixture();
  const createText = (tokens) =>
    fc.array(
      fc.oneof({ arbitrary: fc.constantFrom(...tokens), weight: 9 }, {
        arbitrary: fc.string({ unit: "binary", maxLength: 2 }),
        weight: 1,
      }),
    )
      .map((parts) => parts.join(""));
  const condition = createText([
    ..."()（）[]「」\"',；=!<> \n空或且非",
    "编号",
    "阶段",
    "预计金额",
    " and ",
    " in ",
    " is ",
    "001",
  ]);
  const query = createText([..."?&=#%/.,\\() ", "table=", "view=", "https://", "tblCustomers"]);
  const args = fc.oneof(
    fc.tuple(fc.constantFrom("", "编号 = ", "(编号 in "), condition).map((parts) => ({ where: [parts.join("")] })),
    query.map((suffix) => ({ base: SALES + suffix })),
  );
  await fc.assert(
    fc.asyncProperty(args, async (input) => {
      const { count, error } = await call("aggregate_records", input);
      assert.ok(count >= 0 || ["validation", "not_found"].includes(error.category), JSON.stringify(error));
    }),
    { ...PROPERTY_OPTIONS, numRuns: 600 },
  );
});

Deno.test("a day offset in a date condition covers its whole day", async () => {
  const fixture = createFixture();
  fixture.editRow("recCustomers3", { 下次跟进: Date.parse("2027-03-02T00:00+08:00") });
  fixture.editRow("recExtra4", { 下次跟进: Date.parse("2027-02-20T00:00+08:00") });
  fixture.editRow("recExtra5", { 下次跟进: Date.parse("2027-03-05T15:00+08:00") });
  for (
    const [condition, expected] of [
      ["下次跟进 = 2天后", "2"],
      ["下次跟进 = -10d", "4"],
      ["下次跟进 = 3天内", "235"],
      ["下次跟进 >= 10天前 且 下次跟进 <= 3天后", "2345"],
      ["下次跟进 > -1h", "125"],
    ]
  ) assert.equal(await queryIdSuffixes(fixture, condition), expected, condition);
});

Deno.test("the bounds of an excluded date range resolve together, and a reversed range is refused", async () => {
  const fixture = createFixture();
  assert.equal(await queryIdSuffixes(fixture, "下次跟进 < 周一 或 下次跟进 > 周五"), "1");
  assert.equal(await queryIdSuffixes(fixture, "not (下次跟进 >= 周一 and 下次跟进 <= 周五)"), "1345");
  const { error } = await fixture.call("query_records", { where: ["下次跟进 >= 3月10日", "下次跟进 <= 3月1日"] });
  assert.match(error.message, /ends before it starts/);
});

Deno.test("unsupported phrasing in a text condition is an error, not zero rows", async () => {
  const fixture = createFixture();
  for (
    const condition of [
      ...["客户名称包含有星河", "客户名称包含了星河", "客户名称包含星河的", "客户名称 contains any research"],
      ...[
        "客户名称 包含 ABC 星河",
        "客户名称 包含 青禾+星河",
        "编号 in 001到003",
        "编号 in 001..003",
        "编号 in 001-003",
        "编号 = 没填",
      ],
    ]
  ) assert.match((await fixture.call("query_records", { where: [condition] })).error.message, /syntax/, condition);
  assert.equal(await queryIdSuffixes(fixture, "客户名称 equals to 星河科技"), "1");
});

Deno.test("an update refuses an increment, and a time without a date", async () => {
  const { call, records } = createFixture();
  const before = structuredClone(records.get("recCustomers1"));
  for (const fields of [{ 预计金额: "+5000" }, { 下次跟进: "15:00" }]) {
    const { error } = await call("update_records", { records: [{ record_id: "recCustomers1", fields }] });
    assert.match(error.message, /current value/);
  }
  assert.deepEqual(records.get("recCustomers1"), before);
});
