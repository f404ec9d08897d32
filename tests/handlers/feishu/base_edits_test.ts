import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createBaseFixture, createUpdate } from "../../support/bases.ts";

const ROW_ID = "recCustomers1";
const RICH_TEXT = [
  { type: "text", text: "Ask " },
  { type: "mention", mentionType: "User", text: "@张三", token: "ou_zhangsan" },
  { type: "text", text: " about " },
  { type: "url", text: "the plan", link: "https://example.com/plan" },
];

/** Creates a fixture whose customers table also has one field of most other types. */
function createFixture() {
  const fixture = createBaseFixture();
  const options = ["a, b", "c"].map((name, index) => ({ id: `opt${index}`, name }));
  fixture.table.fields.push(...[
    { field_name: "Tags", type: 4, property: { options } },
    { field_name: "Done", type: 7 },
    { field_name: "Site", type: 15 },
    { field_name: "Files", type: 17 },
    { field_name: "Orders", type: 18, property: { table_id: "tblOrders" } },
    { field_name: "Tax", type: 20, compute: (cells) => (cells.预计金额 ?? 0) * 0.1 },
    { field_name: "Created", type: 1001 },
  ].map((field) => ({ field_id: `fld${field.field_name}`, ...field })));
  return fixture;
}

const readRow = async ({ ok }) => (await ok("get_records", { record_ids: [ROW_ID] })).items[0].fields;
const countWrites = ({ sandbox }) => sandbox.requests.filter(({ path }) => /batch_(create|update)$/.test(path)).length;

const timestampArbitrary = fc.integer({ min: 1.5e12, max: 2e12 });
const rowArbitrary = fc.record({
  客户名称: fc.constantFrom("星河科技", " ＡＢ ", RICH_TEXT),
  编号: fc.oneof(fc.string({ minLength: 1, unit: "grapheme" }), fc.constantFrom(" ", "[a](b)", RICH_TEXT)),
  负责人: fc.shuffledSubarray([{ id: "ou_zhangsan" }, { id: "ou_lisi" }], { minLength: 1 }),
  阶段: fc.constantFrom("线索", "a deleted option"),
  预计金额: fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((value) => value + 0),
  下次跟进: timestampArbitrary,
  Tags: fc.shuffledSubarray(["a, b", "c"], { minLength: 1 }),
  Done: fc.boolean(),
  Site: fc.record({ text: fc.constantFrom("a [b]", "Home"), link: fc.constantFrom("https://example.com/(a)", "a b") }),
  Files: fc.shuffledSubarray([{ file_token: "box1", name: "a.pdf", size: 4 }, { file_token: "box2" }], {
    minLength: 1,
  }),
  Orders: fc.shuffledSubarray(["recOrders1", "recOrders2", "recDeleted1"], { minLength: 1 }),
  Created: timestampArbitrary,
}, { requiredKeys: ["客户名称"] });

Deno.test("writing back a random row with at most one edit changes only the edited cell", async () => {
  const editArbitrary = fc.constantFrom({}, { 编号: "new" }, { 预计金额: 7 }, { 阶段: "已签约" }, { Tags: ["c"] });
  await fc.assert(
    fc.asyncProperty(rowArbitrary, editArbitrary, fc.boolean(), async (stored, edit, isUpsert) => {
      const fixture = createFixture();
      fixture.records.set(ROW_ID, structuredClone(stored));
      const expected = structuredClone(fixture.records).set(ROW_ID, { ...structuredClone(stored), ...edit });
      const fields = { ...await readRow(fixture), ...edit };
      if (isUpsert) await fixture.ok("upsert_records", { records: [fields] });
      else await fixture.ok("update_records", createUpdate(ROW_ID, fields));
      assert.deepEqual(fixture.records, expected);
      if (Object.keys(edit).length === 0) assert.equal(countWrites(fixture), 0);
    }),
    { seed: 7, numRuns: 100 },
  );
});

Deno.test("a filter accepts the values that a read prints", async () => {
  const fixture = createFixture();
  const Site = { text: "Home", link: "https://example.com/?a=1&b=2" };
  fixture.editRow(ROW_ID, {
    编号: RICH_TEXT,
    下次跟进: 1772413200123,
    Site,
    Files: [{ file_token: "box1", name: "a.pdf" }],
  });
  const { Files, 负责人, ...scalars } = await readRow(fixture);
  const where = [
    ...Object.entries(scalars).map(([name, value]) => `${name} = ${value}`),
    ...[Files[0].file, Files[0].name].map((value) => `Files = ${value}`),
    `负责人 = ${负责人[0].id}`,
    "编号 contains about the plan",
    "Site = Home",
  ];
  assert.equal((await fixture.ok("aggregate_records", { where })).count, 1);
});

Deno.test("an edit that would break a mention or a link is rejected, and a replacement is written", async () => {
  const fixture = createFixture();
  fixture.editRow(ROW_ID, { 编号: RICH_TEXT });
  const 编号 = (await readRow(fixture)).编号.replace("Ask", "Tell");
  const { error } = await fixture.call("update_records", createUpdate(ROW_ID, { 编号 }));
  assert.match(error.message, /records\[0\]: 编号: .*would be lost: @张三, \[the plan\]/);
  await fixture.ok("update_records", createUpdate(ROW_ID, { 编号: "Closed" }));
  assert.equal(fixture.records.get(ROW_ID).编号, "Closed");
});

Deno.test("an update counts unchanged rows, reorders a list, and rejects a new value for a computed field", async () => {
  const { call, ok, editRow, records } = createFixture();
  editRow(ROW_ID, { Tags: ["a, b", "c"] });
  const { updated, unchanged } = await ok("update_records", {
    records: [{ record_id: ROW_ID, fields: { Tags: ["c", "a, b"] } }, {
      record_id: "recCustomers2",
      fields: { 编号: "002" },
    }],
  });
  assert.deepEqual([updated, unchanged, records.get(ROW_ID).Tags], [1, 1, ["c", "a, b"]]);
  assert.match((await call("update_records", createUpdate(ROW_ID, { Tax: 1 }))).error.message, /Tax: .*read-only/);
});

Deno.test("an upsert key matches the same spellings as a condition, and the stored spelling stays", async () => {
  for (
    const [stored, key] of [
      ["星河（北京）", "星河(北京)"],
      ["ＡＢＣ１", "abc1"],
      ["Cafe\u0301", "CAFÉ"],
      ["Acme\u00a0Ltd", "Acme Ltd"],
      ["星\u200b河", "星河"],
      ["星河", "\ufeff星 河"],
      ["⼀⽅", "一方"],
      ["ｶﾞｽ", "ガス"],
      [[{ type: "url", text: "Acme", link: "https://example.com" }], "Acme"],
    ]
  ) {
    const { ok, editRow, records } = createFixture();
    editRow(ROW_ID, { 客户名称: stored });
    const { added, updated } = await ok("upsert_records", { records: [{ 客户名称: key, 编号: "9" }] });
    const { count } = await ok("aggregate_records", { where: [`客户名称 = ${key}`] });
    assert.deepEqual([added, updated, count, records.get(ROW_ID).客户名称], [0, 1, 1, stored], key);
  }
});

Deno.test("among stored keys that differ only in spelling, an exact key selects its row and any other is ambiguous", async () => {
  const { call, ok, editRow } = createFixture();
  editRow(ROW_ID, { 客户名称: "ab" });
  editRow("recCustomers2", { 客户名称: "AB" });
  const createArgs = (...names) => ({ records: names.map((客户名称) => ({ 客户名称, 编号: "9" })) });
  assert.equal((await ok("upsert_records", createArgs("ab", "AB"))).updated, 2);
  assert.deepEqual((await call("upsert_records", createArgs("Ab"))).error.candidates, [ROW_ID, "recCustomers2"]);
  assert.match((await call("upsert_records", createArgs("x", "Ｘ"))).error.message, /have the same key/);
});

Deno.test("a blank string in an upsert keeps the stored cell, and null clears it", async () => {
  const { ok, records } = createFixture();
  const { 阶段: _, ...expected } = records.get(ROW_ID);
  await ok("upsert_records", {
    records: [{ 客户名称: "星河科技", 编号: "", 预计金额: " ", 负责人: [""], 阶段: null }],
  });
  await ok("upsert_records", { records: [{ 客户名称: "星河科技", 负责人: "、" }] });
  assert.deepEqual(records.get(ROW_ID), expected);
});

Deno.test("one error lists every problem with its row", async () => {
  const fixture = createFixture();
  const records = [
    { 客户名称: "A", 预计金额: "many", 阶段: "流失" },
    { 客户名称: "B", 负责人: "张三" },
    { 客户名称: "C", 负责人: "王芳, 查无此人" },
    { 客户名称: "D", Colour: "red", Orders: "9999" },
    { 客户名称: "E", 预计金额: "many" },
  ];
  for (const tool of ["add_records", "upsert_records"]) {
    const { error } = await fixture.call(tool, { records });
    assert.deepEqual(error.message.split("\n").map((line) => line.split('"')[0].trim()), [
      "records[0], records[4]: 预计金额:",
      "records[0]: 阶段: There is no option",
      "records[2]: 负责人: More than one person is named",
      "records[2]: 负责人: No person matches",
      "records[3]: There is no field",
      "records[3]: Orders: The linked table has no row",
    ]);
    assert.deepEqual(error.choices[0], { index: 0, field: "阶段", valid: ["线索", "洽谈中", "已签约"] });
  }
  assert.equal(countWrites(fixture), 0);
});

Deno.test("problems that do not fit in the message are listed separately and counted", async () => {
  const records = Array.from({ length: 120 }, (_, index) => ({ 预计金额: `x${index}` }));
  const { error } = await createFixture().call("add_records", { records });
  const lines = error.message.split("\n");
  assert.match(lines.pop(), new RegExp(`^There are ${120 - lines.length} more problems`));
  assert.equal(new Set([...lines, ...error.more_problems]).size, 100);
});

Deno.test("an oversized person cell is rejected without a lookup", async () => {
  const { call, sandbox } = createFixture();
  const names = Array.from({ length: 1001 }, (_, index) => `name${index}`).join();
  const { error } = await call("add_records", { records: [{ 负责人: `a@${".".repeat(40_000)}@` }, { 负责人: names }] });
  assert.match(error.message, /longer than 500 characters.\n.*at most 1000 people/);
  assert.deepEqual(sandbox.requests.filter(({ path }) => /contact|directory|search/.test(path)), []);
});
