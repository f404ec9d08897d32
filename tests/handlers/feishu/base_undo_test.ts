import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createMemoryStore } from "../../../mod.ts";
import { createBaseFixture, createUpdate, ORDERS, SALES } from "../../support/bases.ts";

const TEXT_FIELDS = [{ name: "事项", type: "text" }];
const sortRows = (records) => [...records.values()].sort((a, b) => a.客户名称.localeCompare(b.客户名称));

async function undoAll({ undo }, results) {
  for (const result of results.toReversed()) assert.equal((await undo(result)).error, undefined);
}

Deno.test("undoing random row writes in reverse order restores the table", async () => {
  const write = fc.record({
    tool: fc.constantFrom("add_records", "update_records", "upsert_records", "delete_records"),
    rowIndex: fc.nat(),
    cells: fc.record({
      编号: fc.constantFrom(null, "7", "recCustomers1"),
      负责人: fc.constantFrom(null, "ou_lisi"),
      预计金额: fc.constantFrom(null, 0, 5),
    }, { requiredKeys: ["编号"] }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(write, { minLength: 3, maxLength: 10 }), async (writes) => {
      const fixture = createBaseFixture();
      const { ok, records } = fixture;
      const initialRows = sortRows(records);
      const results = [];
      for (const [index, { tool, rowIndex, cells }] of writes.entries()) {
        const [id, row] = [...records][rowIndex % records.size] ?? [];
        const newRow = { 客户名称: `C${index}`, ...cells };
        const argsByTool = {
          add_records: { records: [newRow] },
          update_records: createUpdate(id, { ...cells }),
          upsert_records: { records: [newRow, { 客户名称: row?.客户名称, ...cells }] },
          delete_records: { record_ids: [id] },
        };
        const result = row && await ok(tool, argsByTool[tool]);
        // An update to the stored values writes nothing, so it has no undo.
        if (result && !(tool === "update_records" && result.unchanged)) results.push(result);
      }
      await undoAll(fixture, results);
      assert.deepEqual(sortRows(records), initialRows);
    }),
    { seed: 7, numRuns: 30 },
  );
});

Deno.test("undo restores a value of every field type, after an update and after a deletion", async () => {
  const fixture = createBaseFixture();
  const cells = {
    text: "recCustomers1",
    number: 0,
    date: "2027-03-02T09:00:00+08:00",
    checkbox: false,
    person: "张三, 李四",
    chat: "销售群",
    phone: "13800000000",
    url: "[Home](https://example.com)",
    attachment: "media:box1",
    location: "116.39,39.9",
    select: "a",
    multi_select: ["b", "a"],
    link: "远山物流",
  };
  const fields = [...Object.keys(cells), "created_time"].map((type) => ({
    name: type,
    type,
    ...type.endsWith("select") && { options: ["a", "b"] },
    ...type === "link" && { link_to: "客户" },
  }));
  const { table_id: table } = await fixture.ok("create_table", { name: "All", fields });
  const { record_ids } = await fixture.ok("add_records", { table, records: [cells] });
  const { records } = fixture.sandbox.bases.getTable(table);
  const expectedRows = [...records.values()];
  const emptyCells = Object.fromEntries(Object.keys(cells).map((name) => [name, null]));
  await undoAll(fixture, [await fixture.ok("update_records", { table, ...createUpdate(record_ids[0], emptyCells) })]);
  // An unchecked checkbox is equivalent to an empty one, so clearing it needs no undo.
  records.get(record_ids[0]).checkbox ??= false;
  assert.deepEqual([...records.values()], expectedRows);
  await undoAll(fixture, [await fixture.ok("delete_records", { table, record_ids })]);
  assert.deepEqual([...records.values()], expectedRows);
});

Deno.test("undo covers every batch of a large write", async () => {
  const fixture = createBaseFixture();
  const initialRows = new Map(fixture.records);
  const records = Array.from({ length: 1100 }, (_, index) => ({ 客户名称: `C${index}` }));
  const addition = await fixture.ok("add_records", { records });
  const deletion = await fixture.ok("delete_records", { record_ids: [...fixture.records.keys()].slice(3) });
  await undoAll(fixture, [deletion]);
  assert.equal(fixture.records.size, 1103);
  await undoAll(fixture, [addition]);
  assert.deepEqual(fixture.records, initialRows);
});

Deno.test("undo keeps each cell and added row that a colleague has edited, and restores the rest", async () => {
  const { ok, undo, records, editRow } = createBaseFixture();
  const result = await ok("upsert_records", {
    records: [{ 客户名称: "星河科技", 编号: "9", 预计金额: 12 }, { 客户名称: "甲" }, { 客户名称: "乙" }],
  });
  editRow("recCustomers1", { 预计金额: 13 });
  editRow(result.record_ids[0], { 编号: "5" });
  const { error, items } = await undo(result);
  assert.equal(error.category, "conflict");
  assert.match(items[0].error.message, /甲.*星河科技 · 预计金额/);
  const { 编号, 预计金额 } = records.get("recCustomers1");
  assert.deepEqual([编号, 预计金额], ["001", 13]);
  assert.deepEqual(result.record_ids.map((id) => records.has(id)), [true, false]);
});

Deno.test("an edit during the approval of an undo is a conflict", async () => {
  for (
    const [tool, args] of [["add_records", { records: [{ 编号: "9" }] }], [
      "update_records",
      createUpdate("recCustomers3", { 编号: "9" }),
    ]]
  ) {
    const { ok, undo, records, editRow } = createBaseFixture();
    const result = await ok(tool, args);
    const id = [...records.keys()].at(-1);
    assert.equal((await undo(result, () => editRow(id, { 编号: "5" }))).error.category, "conflict");
    assert.equal(records.get(id).编号, "5");
  }
});

Deno.test("repeating an undo saves the replaced ids that its first run did not", async () => {
  const memoryStore = createMemoryStore();
  let isFailing = true;
  const swap = (key, change) =>
    isFailing && key[1].startsWith("replaced_ids") ? Promise.reject(new Error("crash")) : memoryStore.swap(key, change);
  const fixture = createBaseFixture({ store: { ...memoryStore, swap }, onError: () => {} });
  const update = await fixture.ok("update_records", createUpdate("recCustomers1", { 编号: "9" }));
  const deletion = await fixture.ok("delete_records", { record_ids: ["recCustomers1"] });
  await undoAll(fixture, [deletion]);
  isFailing = false;
  await undoAll(fixture, [update, deletion]);
  assert.deepEqual([...fixture.records.values()].map(({ 编号 }) => 编号), ["002", "003", "001"]);
});

Deno.test("undo follows a renamed field", async () => {
  const fixture = createBaseFixture();
  const result = await fixture.ok("update_records", createUpdate("recCustomers1", { 编号: "9" }));
  await fixture.ok("update_field", { field: "编号", name: "代码" });
  await undoAll(fixture, [result]);
  assert.equal(fixture.records.get("recCustomers1").代码, "001");
});

Deno.test("recreated rows link to each other's new ids, and a link to a missing row is reported", async () => {
  const fixture = createBaseFixture();
  const { ok, undo, records, editRow } = fixture;
  await ok("create_field", { name: "上级", type: "link", link_to: "客户" });
  editRow("recCustomers2", { 上级: ["recCustomers1", "recCustomers3"] });
  await undoAll(fixture, [await ok("delete_records", { record_ids: ["recCustomers1", "recCustomers2"] })]);
  const [, parentId, childId] = records.keys();
  assert.deepEqual(records.get(childId).上级, [parentId, "recCustomers3"]);

  const deletion = await ok("delete_records", { base: ORDERS, record_ids: ["recOrders6"] });
  records.delete("recCustomers3");
  assert.match((await undo(deletion)).error.message, /0006 · 客户/);
  const { 订单号, 客户 } = [...fixture.sandbox.bases.getTable("tblOrders").records.values()].at(-1);
  assert.deepEqual([订单号, 客户], ["0006", undefined]);
});

Deno.test("undo removes an added attachment, and keeps the earlier ones", async () => {
  const fixture = createBaseFixture({
    intercept: ({ pathname }) => pathname.endsWith("/download") ? new Response("bytes") : undefined,
  });
  await fixture.ok("create_field", { name: "附件", type: "attachment" });
  fixture.editRow("recCustomers1", { 附件: [{ file_token: "box1" }] });
  const result = await fixture.ok("add_attachment", { record_id: "recCustomers1", field: "附件", file: "media:a" });
  await undoAll(fixture, [result]);
  assert.deepEqual(fixture.records.get("recCustomers1").附件, [{ file_token: "box1" }]);
});

Deno.test("undoing schema changes and their rows in reverse order restores the Base", async () => {
  const fixture = createBaseFixture();
  const { ok, sandbox } = fixture;
  const describeBase = () =>
    JSON.stringify([
      sandbox.files.all.get("bascnSales").title,
      sandbox.bases.all.get("bascnSales").tables.map(({ name, fields, views, records }) => [
        name,
        views,
        fields.map(({ field_name, description, property }) => [field_name, description, property]),
        [...records],
      ]),
    ], (_, value) => value?.constructor === Object ? Object.entries(value).sort() : value);
  const expected = describeBase();
  await undoAll(fixture, [
    await ok("create_table", { name: "计划", fields: [...TEXT_FIELDS, { name: "预算", type: "currency" }] }),
    await ok("add_records", { table: "计划", records: [{ 事项: "A" }] }),
    await ok("create_field", { name: "级别", type: "select", options: ["高"] }),
    await ok("update_field", { field: "级别", name: "等级", description: "D", add_options: ["低"] }),
    await ok("update_records", createUpdate("recCustomers1", { 等级: "低" })),
    await ok("rename_view", { view: "表格", name: "全部" }),
    await ok("rename_table", { name: "名单" }),
    await ok("rename_base", { name: "销售" }),
  ]);
  assert.equal(describeBase(), expected);
});

Deno.test("undo keeps a field, table, option or name that a colleague has used or changed", async () => {
  const field = { name: "备注", type: "text" };
  const table = { base: SALES, name: "计划", fields: TEXT_FIELDS };
  const getNewTable = ({ sandbox }) => sandbox.bases.all.get("bascnSales").tables[2];
  const addField = ({ table }, property) =>
    table.fields.push({ field_id: "fldX", field_name: "X", type: 20, property });
  for (
    const [tool, args, applyEdit] of [
      ["create_field", field, ({ editRow }) => editRow("recCustomers2", { 备注: "x" })],
      ["create_field", field, ({ table }) => table.fields.at(-1).field_name = "说明"],
      [
        "create_field",
        field,
        (fixture, { field_id }) => addField(fixture, { formula_expression: `$field[${field_id}]` }),
      ],
      ["create_table", table, (fixture) => getNewTable(fixture).records.set("rec1", { 事项: "x" })],
      ["create_table", table, (fixture) => getNewTable(fixture).name = "排期"],
      ["create_table", table, (fixture, { table_id }) => addField(fixture, { table_id })],
      [
        "update_field",
        { field: "阶段", add_options: ["流失"] },
        ({ editRow }) => editRow("recCustomers1", { 阶段: "流失" }),
      ],
      ["update_field", { field: "阶段", description: "A" }, ({ table }) => table.fields[3].description = "B"],
      ["rename_table", { name: "名单" }, ({ table }) => table.name = "名录"],
    ]
  ) {
    const fixture = createBaseFixture();
    const result = await fixture.ok(tool, args);
    applyEdit(fixture, result);
    const requestCount = fixture.sandbox.requests.length;
    assert.match((await fixture.undo(result)).error.message, /Not restored/, `${applyEdit}`);
    const requests = fixture.sandbox.requests.slice(requestCount);
    assert.deepEqual(requests.filter(({ method, path }) => method !== "GET" && !path.endsWith("/search")), []);
  }
});

Deno.test("undo moves a new Base to the trash only while it is empty", async () => {
  for (const isFilled of [false, true]) {
    const deletedPaths = [];
    const { ok, undo, sandbox } = createBaseFixture({
      intercept({ pathname, search }, { method }) {
        if (method !== "DELETE" || !pathname.includes("/drive/")) return;
        deletedPaths.push(pathname + search);
        return Response.json({ code: 0, data: {} });
      },
    });
    const result = await ok("create_base", { name: "计划", fields: TEXT_FIELDS });
    if (isFilled) sandbox.bases.getTable(result.table_id).records.set("rec1", { 事项: "x" });
    assert.equal((await undo(result)).error?.category, isFilled ? "conflict" : undefined);
    assert.deepEqual(deletedPaths, isFilled ? [] : [`/open-apis/drive/v1/files/${result.base_id}?type=bitable`]);
  }
});

Deno.test("the undo of add_records keeps a row that a one-way link refers to", async () => {
  const { ok, undo, records } = createBaseFixture();
  const added = await ok("add_records", { records: [{ 客户名称: "甲" }, { 客户名称: "乙" }] });
  await ok("add_records", { base: ORDERS, records: [{ 订单号: "9", 客户: "甲" }] });
  assert.match((await undo(added)).error?.message, /Not restored.*甲/);
  assert.deepEqual(added.record_ids.map((id) => records.has(id)), [true, false]);
});

Deno.test("the undo of add_records is a conflict if a one-way link is added during approval", async () => {
  const { ok, undo, records, sandbox } = createBaseFixture();
  const added = await ok("add_records", { records: [{ 客户名称: "甲" }] });
  const addLink = () => sandbox.bases.getTable("tblOrders").records.set("recOrders9", { 客户: added.record_ids });
  assert.equal((await undo(added, addLink)).error?.subtype, "conflict");
  assert.ok(records.has(added.record_ids[0]));
});
