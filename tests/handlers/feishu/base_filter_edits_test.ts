import assert from "node:assert/strict";
import { createMemoryStore } from "../../../src/storage/memory.ts";
import { createBaseFixture, createConnectionFault, CUSTOMERS, ORDERS } from "../../support/bases.ts";

const DAY_MS = 86_400_000;
const SPRINT = "https://example.feishu.cn/base/bascnBacklog?table=tblBacklog&view=vewSprint";
const SIGNED = ["阶段 = 已签约"];
const EDITS = [["update_records", { set: { 编号: "X" } }], ["delete_records", {}]];

const callForTips = async ({ toolkit }, name, args) =>
  (await toolkit.call(`bitable.${name}`, { base: CUSTOMERS, ...args }, { approve: () => true })).tips.join("\n");

Deno.test("an update by filter writes only the rows that differ, previews them, and can be undone", async () => {
  const { ok, undo, records, questions } = createBaseFixture();
  const before = structuredClone(records);
  const result = await ok("update_records", { where: SIGNED, set: { 负责人: "王五" } });
  assert.deepEqual([result.matched, result.updated, result.unchanged], [2, 1, 1]);
  assert.match(questions[0], /Records to update: 1\nRecords left unchanged: 1\n• 远山物流 · 负责人: 陈静.* → 王五/);
  assert.deepEqual([...records.values()].map((row) => row.负责人[0].id), ["ou_wangwu", "ou_wangfang2", "ou_wangwu"]);
  await undo(result);
  assert.deepEqual(records, before);
});

Deno.test("null clears a cell, and the undo's preview omits the new values", async () => {
  const { ok, undo, questions } = createBaseFixture();
  await undo(await ok("update_records", { where: SIGNED, set: { 编号: null } }));
  assert.deepEqual(questions.map((text) => text.includes("New values: 编号: (cleared)")), [true, false]);
});

Deno.test("a deletion by filter previews its rows, and can be undone", async () => {
  const { ok, undo, records, questions } = createBaseFixture();
  const listNames = () => [...records.values()].map((row) => row.客户名称);
  const result = await ok("delete_records", { where: ["客户名称 contains 星河", "预计金额 < 50000"], match: "any" });
  assert.deepEqual([result.deleted, listNames()], [2, ["远山物流"]]);
  assert.match(questions[0], /Any condition\nRecords to delete: 2\n• 星河科技: .*120000.* → \(deleted\)/);
  await undo(result);
  assert.deepEqual(listNames(), ["远山物流", "星河科技", "青禾食品"]);
});

Deno.test("an offset moves each row's own date, and names a row without one", async () => {
  const { ok, call, records } = createBaseFixture();
  const listDates = () => [...records.values()].map((row) => row.下次跟进);
  const before = listDates();
  const set = { 下次跟进: "+2d" };
  assert.match(
    (await call("update_records", { where: SIGNED, set })).error.message,
    /^"远山物流" \(recCustomers3\): 下次跟进/,
  );
  await ok("update_records", { where: ["下次跟进 is not empty"], set });
  assert.deepEqual(listDates(), before.map((ms) => ms && ms + 2 * DAY_MS));
});

Deno.test("a row that matches only after the approval request is not written", async () => {
  for (const [name, args] of EDITS) {
    const { call, editRow, records } = createBaseFixture();
    const result = await call(name, { where: SIGNED, ...args }, () => editRow("recCustomers2", { 阶段: "已签约" }));
    assert.deepEqual([result.updated ?? result.deleted, records.get("recCustomers2").编号], [2, "002"]);
  }
});

Deno.test("a row that changes or stops matching during approval is a conflict", async () => {
  for (const [name, args] of EDITS) {
    for (
      const [selection, tableId, cells] of [
        [{ where: SIGNED }, "Customers", { 阶段: "线索" }],
        [{ where: SIGNED }, "Customers", { 编号: "edited" }],
        [{ base: SPRINT, where: ["负责人 = me"], ...args.set && { set: { 需求: "X" } } }, "Backlog", { 本期: false }],
      ]
    ) {
      const { call, sandbox } = createBaseFixture();
      const { records } = sandbox.bases.getTable(`tbl${tableId}`);
      let expected;
      const { error } = await call(name, { ...args, ...selection }, () => {
        Object.assign(records.get(`rec${tableId}1`), cells);
        expected = structuredClone(records);
      });
      assert.equal(error?.category, "conflict", JSON.stringify([name, cells]));
      assert.deepEqual(records, expected);
    }
  }
});

Deno.test("a filter on a formula is checked again before the write", async () => {
  for (const [name, args] of [["update_records", { set: { 订单号: "X" } }], ["delete_records", {}]]) {
    const { call, sandbox } = createBaseFixture();
    const input = { base: ORDERS, where: ["提成 > 5000"], ...args };
    const formula = sandbox.bases.getTable("tblOrders").fields.at(-1);
    const { compute } = formula;
    assert.equal((await call(name, input, () => formula.compute = () => 0)).error.category, "conflict");
    formula.compute = compute;
    assert.equal((await call(name, input)).matched, 1);
  }
});

Deno.test("an unrelated edit during approval is kept, and is no conflict", async () => {
  const { call, editRow, records } = createBaseFixture();
  const editAmount = () => editRow("recCustomers1", { 预计金额: 1 });
  assert.equal((await call("update_records", { where: SIGNED, set: { 编号: "X" } }, editAmount)).updated, 2);
  assert.equal(records.get("recCustomers1").预计金额, 1);
});

Deno.test("the link's view limits the rows", async () => {
  const { ok, questions } = createBaseFixture();
  const { deleted, view_id } = await ok("delete_records", { base: SPRINT, where: ["负责人 = me"] });
  assert.deepEqual([deleted, view_id], [2, "vewSprint"]);
  assert.match(questions[0], /Only records that the view shows/);
});

Deno.test("no match, and no difference, are stated and need no approval", async () => {
  const fixture = createBaseFixture();
  for (const [name, args] of EDITS) {
    const input = { where: ["阶段 = 线索"], ...args };
    const result = await fixture.ok(name, input);
    assert.deepEqual([result.matched, result.updated ?? result.deleted], [0, 0]);
    assert.match(await callForTips(fixture, name, input), /No row matches `where`, so nothing was changed/);
  }
  assert.match(await callForTips(fixture, "update_records", { where: SIGNED, set: { 阶段: "已签约" } }), /already has/);
  assert.deepEqual(fixture.questions, []);
  assert.deepEqual(JSON.parse((await fixture.toolkit.call("feishu.list_writes", {})).summary).items, []);
});

Deno.test("a filter that matches every row says so in the preview and in the result", async () => {
  const fixture = createBaseFixture();
  const where = ["编号 is empty or 编号 is not empty"];
  await fixture.ok("update_records", { where: SIGNED, set: { 编号: "X" } });
  await fixture.ok("update_records", { where, set: { 编号: "Y" } });
  assert.deepEqual(fixture.questions.map((text) => /EVERY record in the table \(3\)/.test(text)), [false, true]);
  assert.match(await callForTips(fixture, "delete_records", { where }), /matches every row of the table \(3\)/);
});

Deno.test("an empty filter and conflicting arguments are rejected", async () => {
  const { call, questions } = createBaseFixture();
  const records = [{ record_id: "recCustomers1", fields: { 编号: "X" } }];
  for (
    const where of [undefined, [], [""], [...SIGNED, ""], ["  "], "", ["\u200b"], [null], ["true"], ["1 = 1"], ["()"]]
  ) {
    for (const [name, args] of EDITS) {
      assert.match(
        (await call(name, { where, ...args })).error.category,
        /validation|not_found/,
        JSON.stringify(where),
      );
    }
  }
  for (
    const [name, args, message] of [
      ["update_records", { where: SIGNED }, /requires `set`/],
      ["update_records", { where: SIGNED, set: {} }, /set/],
      ["update_records", { records, set: { 编号: "Y" } }, /set applies only/],
      ["update_records", { records, where: SIGNED }, /exactly one of records, where/],
      ["delete_records", { record_ids: ["recCustomers1"], where: SIGNED }, /exactly one of record_ids, where/],
      ["update_records", { where: ["阶段 = 线索"], set: { 阶段: "Lost" } }, /^set: 阶段: There is no option/],
      ["update_records", { where: SIGNED, set: { 预计金额: "+500" } }, /increment/],
    ]
  ) assert.match((await call(name, args)).error.message, message);
  assert.deepEqual(questions, []);
});

Deno.test("a repeat after a lost connection finishes the approved rows, and moves no date twice", async () => {
  const fault = { isActive: true, isApplied: true, skipCount: 1 };
  const { call, sandbox } = createBaseFixture({ intercept: createConnectionFault("/batch_update", fault) });
  const base = sandbox.bases.addOrders(2100);
  const listDates = () => [...sandbox.bases.getTable("tblOrders").records.values()].map((row) => row.成交日期);
  const expected = listDates().map((ms) => ms + 2 * DAY_MS);
  const args = { base, where: ["成交日期 <= today"], set: { 成交日期: "+2d" } };
  assert.equal((await call("update_records", args)).updated, 1000);
  fault.isActive = false;
  assert.equal((await call("update_records", args)).updated, 2106);
  assert.deepEqual(listDates(), expected);
});

Deno.test("two calls of a batch can share a filter, but not change the field that another filters on", async () => {
  const { runBatch } = createBaseFixture();
  const createCall = (set) => ["update_records", { where: SIGNED, set }];
  assert.equal((await runBatch([createCall({ 编号: "X" }), createCall({ 预计金额: 1 })])).done, 2);
  assert.ok((await runBatch([createCall({ 阶段: "线索" }), createCall({ 预计金额: 2 })])).error);
});

Deno.test("an edit above a limit is rejected at the first page", async () => {
  let searchCount = 0;
  const { call, sandbox } = createBaseFixture({
    intercept: ({ pathname }) => void (searchCount += Number(pathname.endsWith("/search"))),
  });
  const input = { base: sandbox.bases.addOrders(500), where: ["金额 > 0"] };
  const { error } = await call("update_records", { ...input, set: { 订单号: "x".repeat(50_000) } });
  assert.match(error.message, /exceed 20000000 characters/);
  sandbox.bases.addOrders(49_495);
  assert.match((await call("delete_records", input)).error.message, /more than the 50000 rows/);
  assert.equal(searchCount, 2);
});

Deno.test("a large plan is stored compressed, in values below every store's limit", async () => {
  const inner = createMemoryStore();
  const lengths = [];
  const store = { ...inner, swap: (key, change) => (lengths.push(change.to?.length ?? 0), inner.swap(key, change)) };
  const { ok, undo, sandbox } = createBaseFixture({ store });
  const base = sandbox.bases.addOrders(3000);
  const { records } = sandbox.bases.getTable("tblOrders");
  const before = structuredClone(records);
  const result = await ok("update_records", { base, where: ["金额 = 19.9"], set: { 金额: 20 } });
  assert.equal(result.updated, 3000);
  assert.ok(Math.max(...lengths) <= 42_000 && lengths.reduce((sum, length) => sum + length) < 100 * 3000);
  await undo(result);
  assert.deepEqual(records, before);
});
