import assert from "node:assert/strict";
import { createBaseFixture, createConnectionFault, createUpdate, CUSTOMERS, ORDERS } from "../../support/bases.ts";
import { feishu, Toolkit } from "../../../mod.ts";
import { ALL_TOOLS_ENABLED, NOW } from "../../support/sandbox.ts";

const createCustomers = (count) => Array.from({ length: count }, (_, index) => ({ 客户名称: `C${index}` }));
const listRowsNamed = (records, name) => [...records.values()].filter(({ 客户名称 }) => 客户名称 === name);

function createFaultFixture(pathSuffix, options) {
  const fault = { isActive: true, ...options };
  return { fault, ...createBaseFixture({ intercept: createConnectionFault(pathSuffix, fault) }) };
}

Deno.test("two concurrent upserts of one new key give one row", async () => {
  const { ok, records } = createBaseFixture();
  const results = await Promise.all(
    [{ 编号: "9" }, { 预计金额: 5 }].map((cells) => ok("upsert_records", { records: [{ 客户名称: "新", ...cells }] })),
  );
  assert.deepEqual(results.map(({ added, updated }) => [added, updated]).sort(), [[0, 1], [1, 0]]);
  assert.deepEqual(listRowsNamed(records, "新"), [{ 客户名称: "新", 编号: "9", 预计金额: 5 }]);
});

Deno.test("two concurrent attachments to one cell are both kept", async () => {
  const { ok, sandbox, records } = createBaseFixture({
    intercept: ({ pathname }) => pathname.endsWith("/download") ? new Response("bytes") : undefined,
  });
  await ok("create_field", { name: "附件", type: "attachment" });
  const attachFile = (file) => ok("add_attachment", { record_id: "recCustomers1", field: "附件", file });
  await Promise.all(["media:a", "media:b"].map(attachFile));
  assert.equal(records.get("recCustomers1").附件.length, 2);
  assert.equal(sandbox.requests.filter(({ path }) => path.endsWith("upload_all")).length, 2);
});

for (const isApplied of [true, false]) {
  const cause = isApplied ? "response" : "request";

  Deno.test(`a lost ${cause} of the third batch is reported as unknown, and the repeat resumes`, async () => {
    const { fault, call, ok, records, questions } = createFaultFixture("batch_create", { isApplied, skipCount: 2 });
    const args = { records: createCustomers(2500) };
    const { added, possibly_added, not_added, error } = await call("add_records", args);
    assert.deepEqual([added, possibly_added, not_added, error.subtype], [2000, 500, undefined, "outcome_unknown"]);
    fault.isActive = false;
    assert.equal((await ok("add_records", args)).added, 2500);
    assert.deepEqual([records.size, questions.length], [2503, 1]);
  });

  Deno.test(`a write with a lost ${cause} is applied once by its repeat, and can be undone`, async () => {
    for (
      const [tool, args, pathSuffix, expected] of [
        ["update_records", createUpdate("recCustomers1", { 编号: "9" }), "batch_update", { updated: 1 }],
        ["delete_records", { record_ids: ["recCustomers3"] }, "batch_delete", { deleted: 1 }],
        ["upsert_records", { records: [{ 客户名称: "新" }] }, "batch_create", { added: 1 }],
        ["update_field", { field: "编号", name: "代码" }, "fldCustomers2", { done: true }],
        ["create_table", { name: "T", fields: [{ name: "A", type: "text" }] }, "/tables", {}],
      ]
    ) {
      const { fault, call, ok, undo, records, sandbox } = createFaultFixture(pathSuffix, { isApplied });
      const initialRows = [...records.values()];
      assert.equal((await call(tool, args)).error.subtype, "outcome_unknown", tool);
      fault.isActive = false;
      const result = await ok(tool, args);
      assert.deepEqual(result, { ...result, ...expected });
      const writes = sandbox.requests.filter(({ method, path }) => method !== "GET" && path.endsWith(pathSuffix));
      assert.equal(writes.length, 1, tool);
      assert.equal((await undo(result)).error, undefined, tool);
      assert.deepEqual([...records.values()], initialRows);
    }
  });
}

Deno.test("a resumed upsert does not duplicate a key that another writer has added", async () => {
  const { fault, call, records } = createFaultFixture("batch_create", { isApplied: false });
  const args = { records: [{ 客户名称: "新", 编号: "1" }] };
  await call("upsert_records", args);
  fault.isActive = false;
  records.set("recOther1", { 客户名称: "新", 编号: "2" });
  assert.equal((await call("upsert_records", args)).error.subtype, "outcome_unknown");
  assert.deepEqual(listRowsNamed(records, "新"), [{ 客户名称: "新", 编号: "2" }]);
});

Deno.test("a resumed update does not overwrite an edit made since its lost response", async () => {
  const { fault, call, records, editRow } = createFaultFixture("batch_update", { isApplied: true });
  const args = createUpdate("recCustomers1", { 预计金额: 1 });
  await call("update_records", args);
  fault.isActive = false;
  editRow("recCustomers1", { 预计金额: 2 });
  assert.equal((await call("update_records", args)).error.subtype, "outcome_unknown");
  assert.equal(records.get("recCustomers1").预计金额, 2);
});

Deno.test("an edit during approval is a conflict only if the write relies on that cell", async () => {
  const upsertArgs = {
    records: [{ 客户名称: "星河科技", 预计金额: 12 }, { 客户名称: "新" }, { 客户名称: "远山物流", 编号: "003" }],
  };
  for (
    const [tool, args, id, cells, isConflict] of [
      ["update_records", createUpdate("recCustomers1", { 预计金额: 12 }), "recCustomers1", { 预计金额: 7 }, true],
      ["update_records", createUpdate("recCustomers1", { 预计金额: 12 }), "recCustomers1", { 编号: "7" }, false],
      ["upsert_records", upsertArgs, "recCustomers1", { 预计金额: 7 }, true],
      ["upsert_records", upsertArgs, "recCustomers1", { 客户名称: "改名" }, true],
      ["upsert_records", upsertArgs, "recCustomers2", { 客户名称: "新" }, true],
      ["upsert_records", upsertArgs, "recCustomers3", { 编号: "7" }, true],
      ["upsert_records", upsertArgs, "recCustomers1", { 编号: "7" }, false],
      ["delete_records", { record_ids: ["recCustomers3"] }, "recCustomers3", { 下次跟进: NOW }, true],
      ["delete_records", { record_ids: ["recCustomers3"] }, "recCustomers1", { 编号: "7" }, false],
      ["delete_table", { table: "客户" }, "recNew1", { 编号: "7" }, true],
    ]
  ) {
    const { call, records, editRow } = createBaseFixture();
    let editedRows;
    const { error } = await call(tool, args, () => editedRows = new Map(editRow(id, cells)));
    assert.equal(error?.category, isConflict ? "conflict" : undefined, `${tool} ${JSON.stringify(cells)}`);
    assert.deepEqual(records.get(id), { ...records.get(id), ...cells });
    if (isConflict) assert.deepEqual(records, editedRows);
  }
});

Deno.test("an option added during approval is a conflict for a write to that field", async () => {
  for (const [tool, args] of [["update_field", { add_options: ["流失"] }], ["delete_field", {}]]) {
    const { call, table } = createBaseFixture();
    const addOption = () => table.fields[3].property.options.push({ id: "opt9", name: "暂停" });
    assert.equal((await call(tool, { field: "阶段", ...args }, addOption)).error.category, "conflict");
    assert.equal(table.fields[3].property.options.at(-1).name, "暂停");
  }
});

Deno.test("a batch composes writes to different cells, and rejects overlapping ones before approval", async () => {
  const { runBatch, undo, records, questions } = createBaseFixture();
  const initialRows = new Map(records);
  const update = ["update_records", createUpdate("recCustomers1", { 编号: "9" })];
  const addition = ["add_records", { records: [{ 客户名称: "新" }] }];
  for (
    const calls of [
      [update, ["delete_records", { record_ids: ["recCustomers1"] }]],
      [update, ["upsert_records", { records: [{ 客户名称: "星河科技", 编号: "8" }] }]],
      [addition, ["upsert_records", addition[1]]],
    ]
  ) assert.match((await runBatch(calls)).error.message, /same content as calls\[0\]/);
  assert.equal(questions.length, 0);
  const result = await runBatch([
    update,
    ["update_records", createUpdate("recCustomers1", { 预计金额: 1 })],
    addition,
    ["upsert_records", { records: [{ 客户名称: "另" }] }],
  ]);
  assert.deepEqual([result.done, records.size], [4, 5]);
  assert.equal((await undo(result)).error, undefined);
  assert.deepEqual(records, initialRows);
});

Deno.test("a preview names rows, people and linked rows, and shows old and new values", async () => {
  const { ok, questions } = createBaseFixture();
  await ok("update_records", createUpdate("recCustomers1", { 预计金额: 12 }));
  await ok("update_records", {
    base: ORDERS,
    ...createUpdate("recOrders1", { 客户: "recCustomers3", 负责人: "ou_lisi" }),
  });
  await ok("delete_records", { record_ids: ["recCustomers2"] });
  assert.match(questions[0], /Base: 销售管理\nTable: 客户\n.*• 星河科技 · 预计金额: 120000 → 12\n/s);
  assert.match(questions[1], /• 0001 · 客户: 星河科技 → 远山物流\n• 0001 · 负责人: 王五 → 李四\n/);
  assert.match(questions[2], /• 青禾食品: .*负责人: 王芳; .*45000; 下次跟进: Thu, March 4, 2027 → \(deleted\)\n/);
  assert.doesNotMatch(questions.join(), /rec[A-Z]|ou_|tbl/);
});

Deno.test("the Chinese preview of an upsert has no English and no ids", async () => {
  const { ok, questions } = createBaseFixture({ app: { language: "zh" } });
  await ok("upsert_records", {
    records: [{ 客户名称: "星河科技", 预计金额: 12 }, { 客户名称: "白鹭设计", 负责人: "王五", 下次跟进: "2027-03-05" }],
  });
  assert.deepEqual(questions[0].split("\n").slice(1, 10), [
    "新增或更新记录",
    "多维表格：销售管理",
    "数据表：客户",
    "用于匹配记录的字段：客户名称",
    "新增记录数：1",
    "更新记录数：1",
    "不变记录数：0",
    "• 星河科技 · 预计金额：120000 → 12",
    "• 白鹭设计：（新记录） → 客户名称：白鹭设计；负责人：王五；下次跟进：2027年3月5日周五",
  ]);
  assert.doesNotMatch(questions[0], /[a-z]/i);
});

/** Lists the orders, and calls `onPage` with each page's ids before it requests the next page. */
async function listOrders({ ok }, args, onPage) {
  const rows = [];
  let page_token;
  do {
    const page = await ok("query_records", { base: ORDERS, fields: ["金额"], ...args, page_token });
    rows.push(...page.items);
    page_token = page.page_token;
    if (page_token) await onPage(page.items.map(({ record_id }) => record_id));
  } while (page_token);
  return rows;
}

Deno.test("a listing returns each row once when the caller changes the rows of each page", async () => {
  const createChanges = (ids) => ({ records: ids.map((record_id) => ({ record_id, fields: { 金额: 99 } })) });
  for (
    const [query, tool, createArgs] of [
      [{ where: ["金额 = 19.9"] }, "update_records", createChanges],
      [{ where: ["提成 < 2"] }, "update_records", createChanges],
      [{ where: ["金额 < 100"], sort: ["金额"] }, "update_records", createChanges],
      [{ where: ["金额 < 100"], max_items: 30 }, "delete_records", (record_ids) => ({ record_ids })],
    ]
  ) {
    const fixture = createBaseFixture();
    fixture.sandbox.bases.addOrders(200);
    const expectedIds = [...fixture.sandbox.bases.getTable("tblOrders").records.keys()].slice(6);
    const rows = await listOrders(fixture, query, (ids) => fixture.ok(tool, { base: ORDERS, ...createArgs(ids) }));
    assert.deepEqual(rows.map(({ record_id }) => record_id), expectedIds);
  }
});

Deno.test("the next page reflects the caller's update and deletion of rows that are not yet returned", async () => {
  const fixture = createBaseFixture();
  fixture.sandbox.bases.addOrders(200);
  const ids = [...fixture.sandbox.bases.getTable("tblOrders").records.keys()].slice(6);
  let pageCount = 0;
  // A local filter fetches all rows at once, so the second page is served from the cache unless a write drops it.
  const rows = await listOrders(fixture, { where: ["提成 < 2"] }, async () => {
    if (++pageCount !== 2) return;
    await fixture.ok("update_records", { base: ORDERS, ...createUpdate(ids[101], { 金额: 1 }) });
    await fixture.ok("delete_records", { base: ORDERS, record_ids: [ids[100]] });
  });
  assert.deepEqual(rows.map(({ record_id }) => record_id), ids.toSpliced(100, 1));
  assert.deepEqual(rows[100].fields, { 金额: 1 });
});

Deno.test("a listing that another process resumes has a tip if the row count has changed", async () => {
  const { sandbox, ok, records } = createBaseFixture();
  await ok("add_records", { records: createCustomers(100) });
  const { page_token } = await ok("query_records", {});
  const app = feishu({ ...sandbox.app, ...ALL_TOOLS_ENABLED, fetch: sandbox.fetch });
  const otherToolkit = new Toolkit({ apps: [app], now: () => NOW });
  const getTips = async () =>
    (await otherToolkit.call("bitable.query_records", { base: CUSTOMERS, page_token })).tips.join();
  assert.doesNotMatch(await getTips(), /rows have changed/);
  records.delete("recCustomers1");
  assert.match(await getTips(), /rows have changed/);
});

Deno.test("a batch rejects an upsert by a non-primary key that an earlier add_records writes", async () => {
  const { runBatch, questions, records } = createBaseFixture();
  const createCalls = (key) => [
    ["add_records", { records: [{ 客户名称: "甲", 编号: "010", 预计金额: 1 }] }],
    ["upsert_records", { key: ["编号"], records: [{ 客户名称: "乙", 编号: key, 预计金额: 1 }] }],
  ];
  assert.match((await runBatch(createCalls("010"))).error.message, /calls\[1\]: It touches the same content/);
  assert.deepEqual([questions.length, records.size], [0, 3]);
  assert.equal((await runBatch(createCalls("011"))).done, 2);
});

Deno.test("a batch rejects the deletion of a row together with a write to a link to that row", async () => {
  const deletion = ["delete_records", { record_ids: ["recCustomers1"] }];
  const linkWrites = [
    ["delete_records", { base: ORDERS, record_ids: ["recOrders1"] }],
    ["update_records", { base: ORDERS, ...createUpdate("recOrders1", { 客户: "远山物流" }) }],
    ["update_records", { base: ORDERS, ...createUpdate("recOrders2", { 客户: "星河科技" }) }],
    ["add_records", { base: ORDERS, records: [{ 订单号: "9", 客户: "星河科技" }] }],
  ];
  for (const calls of linkWrites.flatMap((write) => [[write, deletion], [deletion, write]])) {
    const { runBatch, questions } = createBaseFixture();
    assert.match((await runBatch(calls)).error?.message, /calls\[1\]: It touches the same content/);
    assert.deepEqual(questions, []);
  }
});

Deno.test("a batch rejects the renaming or deletion of a field together with a write to its cells", async () => {
  const fieldWrites = [["update_field", { field: "阶段", name: "状态" }], ["delete_field", { field: "阶段" }]];
  const cellWrites = [
    ["update_records", createUpdate("recCustomers1", { 阶段: "线索" })],
    ["add_records", { records: [{ 客户名称: "甲", 阶段: "线索" }] }],
  ];
  for (const calls of fieldWrites.flatMap((first) => cellWrites.map((second) => [first, second]))) {
    const { runBatch, questions } = createBaseFixture();
    assert.match((await runBatch(calls)).error?.message, /calls\[1\]: It touches the same content/);
    assert.deepEqual(questions, []);
  }
});

Deno.test("a batch accepts calls that only refer to the same field and the same linked row", async () => {
  const { runBatch, undo } = createBaseFixture();
  const result = await runBatch([
    ["update_field", { base: ORDERS, field: "成交日期", description: "以合同为准" }],
    ...["recOrders1", "recOrders3"].map((id) => [
      "update_records",
      { base: ORDERS, ...createUpdate(id, { 客户: "远山物流", 成交日期: "2027-03-01" }) },
    ]),
    ["update_records", createUpdate("recCustomers3", { 预计金额: 1 })],
  ]);
  assert.deepEqual([result.done, (await undo(result)).done], [4, 4]);
});
