import assert from "node:assert/strict";
import { createBaseFixture, createConnectionFault, createUpdate, ORDERS, SALES } from "../../support/bases.ts";
import { createErrorResponse } from "../../support/sandbox.ts";

/** Adds the customer's stage to the orders table as a lookup field, and gives the options ids in Feishu's format. */
function addStageLookup({ sandbox, table }, property) {
  table.fields[3].property.options.forEach((option, index) => option.id = `optAbcDe0${index}`);
  const lookup = { linkFieldName: "客户", fieldName: "阶段" };
  sandbox.bases.getTable("tblOrders").fields.push({
    field_id: "fldStage",
    field_name: "阶段",
    type: 19,
    property,
    lookup,
  });
}

Deno.test("a lookup of a select field is read, filtered, grouped and written back by option name", async () => {
  for (const property of [{ filter_info: { target_table: "tblCustomers" } }, undefined]) {
    const fixture = createBaseFixture();
    const { ok } = fixture;
    addStageLookup(fixture, property);
    const { items } = await ok("query_records", { base: ORDERS, where: ["阶段是洽谈中"] });
    assert.deepEqual(items.map(({ fields }) => [fields.订单号, fields.阶段]), [["0002", "洽谈中"], ["0005", "洽谈中"]]);
    const { groups } = await ok("aggregate_records", { base: ORDERS, group_by: ["阶段"] });
    assert.deepEqual(groups.map(({ group, count }) => [group.阶段, count]), [["已签约", 4], ["洽谈中", 2]]);
    assert.equal(
      (await ok("get_records", { base: ORDERS, record_ids: ["recOrders1"] })).items[0].fields.阶段,
      "已签约",
    );
    assert.equal((await ok("update_records", { base: ORDERS, records: items })).unchanged, 2);
    assert.equal((await ok("upsert_records", { base: ORDERS, records: [items[0].fields] })).unchanged, 1);
  }
});

Deno.test("a condition on option ids whose names are unreadable fails, and does not count zero", async () => {
  const fixture = createBaseFixture({
    intercept: ({ pathname }) =>
      pathname.endsWith("tblCustomers/fields") ? createErrorResponse(1254302, 403) : undefined,
  });
  addStageLookup(fixture);
  const { error } = await fixture.call("aggregate_records", { base: ORDERS, where: ["阶段 = 洽谈中"] });
  assert.match(error.message, /option ids whose names could not be read/);
});

Deno.test("an attachment's reference carries its extra parameter to the download, and can be written back", async () => {
  const extras = [];
  const { ok, editRow, records } = createBaseFixture({
    intercept({ pathname, searchParams }) {
      if (!pathname.endsWith("/download")) return;
      extras.push(JSON.parse(searchParams.get("extra")));
      return new Response("bytes");
    },
  });
  await ok("create_field", { name: "附件", type: "attachment" });
  editRow("recCustomers1", { 附件: [{ file_token: "box1" }] });
  const [{ file }] = (await ok("get_records", { record_ids: ["recCustomers1"] })).items[0].fields.附件;
  await ok("add_attachment", { record_id: "recCustomers2", field: "附件", file });
  assert.deepEqual(extras[0], { bitablePerm: { tableId: "tblCustomers", rev: 1 } });
  await ok("update_records", createUpdate("recCustomers3", { 附件: [{ file }] }));
  assert.deepEqual(records.get("recCustomers3").附件, [{ file_token: "box1" }]);
  assert.equal((await ok("aggregate_records", { where: [`附件 = "${file}"`] })).count, 2);
});

Deno.test("a formula field states its result type only in a Base that requires it", async () => {
  const { ok, undo, sandbox, table } = createBaseFixture();
  const createFormula = (args) => ok("create_field", { name: `F${table.fields.length}`, type: "formula", ...args });
  await createFormula({ formula: "[预计金额] * 2", result_type: "number" });
  assert.equal(table.fields.at(-1).property.type, undefined);
  sandbox.bases.all.get("bascnSales").formula_type = 2;
  for (
    const [args, type] of [
      [{ formula: "ROUND([预计金额] / 3, 2)" }, { data_type: 2 }],
      [{ formula: '[客户名称] & "-"' }, { data_type: 1 }],
      [{ formula: "[下次跟进] + 1", format: "yyyy-MM-dd" }, {
        data_type: 5,
        ui_property: { date_formatter: "yyyy-MM-dd" },
      }],
      [{ formula: "[预计金额] > 1", result_type: "checkbox" }, { data_type: 7 }],
    ]
  ) {
    const result = await createFormula(args);
    assert.deepEqual(table.fields.at(-1).property.type, type);
    await undo(result);
    assert.equal(table.fields.length, 7);
  }
});

function createFaultFixture(pathSuffix, isApplied) {
  const fault = { isActive: false, isApplied, skipCount: 0 };
  return { fault, ...createBaseFixture({ intercept: createConnectionFault(pathSuffix, fault) }) };
}

Deno.test("an addition whose response was lost is found by a read, and an identical earlier row is not", async () => {
  for (const isApplied of [true, false]) {
    const { ok, call, undo, fault, records } = createFaultFixture("/batch_create", isApplied);
    const args = { records: [{ 客户名称: "新", 预计金额: 5 }] };
    await ok("add_records", args);
    fault.isActive = true;
    await call("add_records", { ...args, idempotency_key: "second" });
    fault.isActive = false;
    const result = await ok("add_records", { ...args, idempotency_key: "second" });
    assert.deepEqual([result.record_ids, records.size], [[[...records.keys()].at(-1)], 5]);
    await undo(result);
    assert.equal(records.size, 4);
  }
});

Deno.test("a field whose response was lost is found by a read, unless it existed before", async () => {
  const { ok, call, fault, table } = createFaultFixture("/fields", true);
  for (const name of ["备注", "编号"]) {
    const args = { name, type: "text", idempotency_key: name };
    Object.assign(fault, { isActive: true, hasReset: false });
    await call("create_field", args);
    fault.isActive = false;
    if (name === "编号") assert.ok((await call("create_field", args)).error);
    else assert.equal((await ok("create_field", args)).field_id, table.fields.at(-1).field_id);
  }
  assert.equal(table.fields.length, 7);
});

Deno.test("a change of a role's table access keeps its row rule, or is rejected if it cannot", async () => {
  const conditions = [{ field_name: "阶段", operator: "is", value: ["opt1"] }];
  const rec_rule = { conditions: [{ ...conditions[0], field_type: 3 }], conjunction: "and", other_perm: 0, perm: 1 };
  const role = {
    role_id: "rolSales01",
    role_name: "销售",
    table_roles: [{ table_id: "tblCustomers", table_perm: 1, rec_rule }],
  };
  const bodies = [];
  const { ok, call } = createBaseFixture({
    intercept({ pathname }, { method, body }) {
      if (!pathname.includes("/roles")) return;
      if (method === "PUT") bodies.push(JSON.parse(body));
      return Response.json({ code: 0, data: method === "GET" ? { items: [role] } : {} });
    },
  });
  const args = { role: "销售", tables: [{ table: "客户", access: "edit" }] };
  await ok("update_role", args);
  assert.deepEqual(bodies[0].table_roles[0].rec_rule, { conditions, conjunction: "and", other_perm: 0 });
  rec_rule.condition_groups = [{ conjunction: "or", conditions }];
  assert.match((await call("update_role", args)).error.message, /would reset row rules/);
  assert.equal((await ok("list_roles", {})).items[0].tables[0].row_rule_groups[0].rules[0].field, "阶段");
});

Deno.test("a name or a cell that exceeds the API's limits is rejected before approval", async () => {
  const { ok, call, questions } = createBaseFixture();
  await ok("create_field", { name: "群", type: "chat" });
  const 群 = Array.from({ length: 11 }, (_, index) => `oc_${index}`);
  questions.length = 0;
  for (
    const [tool, args, message] of [
      ["rename_base", { name: "Q1/Q2" }, /invalid character/],
      ["rename_table", { name: "[旧]" }, /invalid character/],
      ["copy_base", { name: "a".repeat(101) }, /exceeds 100/],
      ["update_records", createUpdate("recCustomers1", { 群 }), /at most 10 values/],
    ]
  ) assert.match((await call(tool, args)).error.message, message);
  assert.deepEqual(questions, []);
});

Deno.test("the sandbox serves every Base tool that is in a preset, and its undo", async () => {
  const { ok, undo, sandbox } = createBaseFixture();
  const fields = [{ name: "任务", type: "text" }, { name: "序号", type: "auto_number" }, {
    name: "录入人",
    type: "created_by",
  }];
  const results = [await ok("create_base", { name: "跟踪", fields })];
  const base = results[0].url;
  const write = async (tool, args) => results.push(await ok(tool, { base, table: "跟踪", ...args }));
  results.push(await ok("create_table", { base, name: "归档", fields }));
  await write("create_field", { name: "状态", type: "select", options: ["待办"] });
  await write("update_field", { field: "状态", add_options: ["完成"] });
  await write("add_records", { records: [{ 任务: "甲" }, { 任务: "乙" }] });
  const [first, second] = results.at(-1).record_ids;
  await write("update_records", createUpdate(first, { 状态: "完成" }));
  await write("upsert_records", { records: [{ 任务: "丙", 状态: "待办" }] });
  await write("delete_records", { record_ids: [second] });

  const read = (tool, args) => ok(tool, { base, table: "跟踪", ...args });
  const { items } = await read("query_records", { where: ["录入人 = me"] });
  assert.deepEqual(items.map(({ fields }) => [fields.任务, fields.序号, fields.状态]), [["甲", "1", "完成"], [
    "丙",
    "3",
    "待办",
  ]]);
  assert.equal((await read("aggregate_records", { where: ["状态 = 完成"] })).count, 1);
  assert.deepEqual((await read("list_fields")).items.at(-1).options, ["待办", "完成"]);
  assert.equal((await read("list_views")).items.length, 1);
  assert.deepEqual((await ok("list_tables", { base })).items.map(({ name }) => name), ["跟踪", "归档"]);
  for (const result of results.toReversed()) assert.equal((await undo(result)).error, undefined);
  assert.equal(sandbox.files.all.has(results[0].base_id), false);
  assert.equal((await ok("list_tables", { base: SALES })).items.length, 2);
});
