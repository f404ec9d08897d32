import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseNumber } from "../../../handlers/feishu/bitable/numbers.ts";
import { connectTestClient, createErrorResponse, NOW } from "../../support/sandbox.ts";

const SALES = "https://example.feishu.cn/base/bascnSales";
const CUSTOMERS = `${SALES}?table=tblCustomers`;
const TYPES = "text number progress rating date checkbox person chat phone url attachment location created_time";

const getWriteRequests = ({ sandbox }) =>
  sandbox.requests.filter(({ path }) => /batch_(create|update|delete)$/.test(path));
const createCustomers = (count, extraFields = {}) =>
  Array.from({ length: count }, (_, index) => ({ 客户名称: `C${index}`, ...extraFields }));
const createSuccessResponse = (data) => Response.json({ code: 0, data });
/** Returns an interceptor that responds with `response` to the nth request whose path ends with `pathSuffix`. */
const interceptNthRequest = (pathSuffix, nth, response) => ({ pathname }) =>
  pathname.endsWith(pathSuffix) && --nth === 0 ? response : undefined;

/** Creates a table with one field of each type, named after the type. */
async function createAllTypesTable({ ok }) {
  const fields = [
    ...TYPES.split(" ").map((type) => ({ name: type, type })),
    ...["select", "multi_select"].map((type) => ({ name: type, type, options: ["已完成", "a, b", "c"] })),
    { name: "link", type: "link", link_to: "客户" },
  ];
  const { table_id } = await ok("bitable.create_table", { base: SALES, name: "All", fields });
  return { base: SALES, table: table_id };
}

Deno.test("plain values round-trip through every field type", async () => {
  await using client = await connectTestClient();
  const table = await createAllTypesTable(client);
  const extra = encodeURIComponent(JSON.stringify({ bitablePerm: { tableId: table.table, rev: 1 } }));
  const cells = {
    text: ["001", "001", "001"],
    number: ["１,２００.５０", 1200.5, 1200.5],
    progress: ["7%", 0.07, 0.07],
    rating: [4, 4, 4],
    date: ["2026-03-02T09:00:00+08:00", 1772413200000, "2026-03-02T09:00:00+08:00"],
    checkbox: ["是", true, true],
    person: ["me、张三, 张三", [{ id: "ou_chenjing" }, { id: "ou_zhangsan" }], [
      { id: "ou_chenjing", name: "陈静" },
      { id: "ou_zhangsan", name: "张三" },
    ]],
    chat: ["销售群", [{ id: "oc_sales" }], [{ id: "oc_sales" }]],
    phone: ["+86 138-0000-0000", "+8613800000000", "+8613800000000"],
    url: ["[Home](https://example.com)", { text: "Home", link: "https://example.com" }, "[Home](https://example.com)"],
    attachment: ["media:box1", [{ file_token: "box1" }], [{ file: `media:box1?extra=${extra}` }]],
    location: ["116.39, 39.9", "116.39,39.9", { location: "116.39,39.9" }],
    select: ["a, b", "a, b", "a, b"],
    multi_select: ["c，已完成", ["c", "已完成"], ["c", "已完成"]],
    link: ["远山物流", ["recCustomers3"], [{ id: "recCustomers3", name: "远山物流" }]],
  };
  const [input, stored, returned] = [0, 1, 2].map((stage) =>
    Object.fromEntries(Object.entries(cells).map(([name, stages]) => [name, stages[stage]]))
  );
  await client.ok("bitable.add_records", { ...table, records: [input] });
  stored.created_time = NOW;
  const { fields } = (await client.ok("bitable.query_records", table)).items[0];
  assert.deepEqual(fields, { ...returned, created_time: "2027-03-02T10:00:00+08:00" });
  const repeatResult = await client.ok("bitable.upsert_records", { ...table, records: [returned] });
  assert.deepEqual([repeatResult.added, repeatResult.updated, repeatResult.unchanged], [0, 0, 1]);
  await client.ok("bitable.add_records", { ...table, records: [returned] });
  assert.deepEqual([...client.sandbox.bases.getTable(table.table).records.values()], [stored, stored]);
});

Deno.test("a text field stores strings unchanged", async () => {
  await using client = await connectTestClient();
  const texts = ["=1+1", '{"a":1}', " padded ", "a, b", "me", "12345678901234567890", "👩‍💻\r\n"];
  await client.ok("bitable.add_records", { base: CUSTOMERS, records: [...texts, 7].map((编号) => ({ 编号 })) });
  const rows = [...client.sandbox.bases.getTable("tblCustomers").records.values()].slice(3);
  assert.deepEqual(rows.map(({ 编号 }) => 编号), [...texts, "7"]);
});

Deno.test("one invalid value rejects the whole write before the approval prompt", async () => {
  await using client = await connectTestClient();
  const table = await createAllTypesTable(client);
  client.sandbox.bases.getTable("tblCustomers").records.set("recTwin1", { 客户名称: "星河科技" });
  for (
    const [row, message, valid] of [
      [{ select: "已完城" }, /select: There is no option "已完城"/, ["已完成", "a, b", "c"]],
      [{ select: ["c", "已完成"] }, /accepts one value, but received 2/],
      [{ txet: "a" }, /no field "txet"/, [...TYPES.split(" "), "select", "multi_select", "link"]],
      [{ text: "a", Text: "b" }, /records\[1\] sets text twice/],
      [{ text: { a: 1 } }, /not a plain value/],
      [{ text: "x".repeat(100_001) }, /at most 100000/],
      [{ number: "1,5" }, /not a number/],
      [{ number: "12345678901234567891" }, /more digits/],
      [{ progress: 50 }, /not between 0 and 1/],
      [{ rating: 6 }, /not between 1 and 5/],
      [{ date: "3/4/2027" }, /day\/month or month\/day/],
      [{ date: "next week" }, /spans several days/],
      [{ checkbox: "maybe" }, /neither true nor false/],
      [{ person: "王芳" }, /More than one person/],
      [{ person: "张" }, /No person is named exactly/],
      [{ phone: "call me" }, /not a phone number/],
      [{ url: "our site" }, /not a link/],
      [{ attachment: "plan.pdf" }, /not a file in this Base/],
      [{ location: "39.9,116.39" }, /not a valid location/],
      [{ link: "星河" }, /no row "星河"/],
      [{ link: "星河科技" }, /Several linked rows/],
      [{ created_time: "today" }, /created_time: The field is read-only/],
    ]
  ) {
    const { error } = await client.call("bitable.add_records", { ...table, records: [{ text: "fine" }, row] });
    assert.match(error?.message, message);
    if (valid) assert.deepEqual(error.valid, valid);
  }
  assert.deepEqual([getWriteRequests(client), client.questions.length], [[], 1]);
});

Deno.test("parseNumber accepts formatted numbers and rejects ambiguous input", async () => {
  const expectedByText = {
    "¥1,234,567.89": 1234567.89,
    "-$5": -5,
    "1.1万元": 11000,
    "2.3亿": 23e7,
    "4.1K": 4100,
    ".5": 0.5,
  };
  for (const [text, value] of Object.entries(expectedByText)) assert.equal(parseNumber(text), value);
  for (const text of ["", "1.200,50", "0,123", "1 2", "12个", "--1", "1e999", "0x10", "约100"]) {
    assert.throws(() => parseNumber(text), /not a number/, text);
  }
  await fc.assert(
    fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer(), (value, cents) => {
      assert.ok(parseNumber(String(value)) === value);
      assert.equal(parseNumber((cents / 100).toLocaleString("en-US")), cents / 100);
    }),
    { seed: 7, numRuns: 200 },
  );
});

Deno.test("an upsert rejects a duplicate key in its records or in the table", async () => {
  await using client = await connectTestClient();
  const upsertRecords = (records, key) => client.call("bitable.upsert_records", { base: CUSTOMERS, records, key });
  const duplicateResult = await upsertRecords([{ 客户名称: "A" }, { 客户名称: "B" }, { 客户名称: " A" }]);
  assert.match(duplicateResult.error.message, /records\[0\] and records\[2\] have the same key/);
  const { error } = await upsertRecords([{ 阶段: "已签约", 预计金额: 1 }], ["阶段"]);
  assert.deepEqual([error.subtype, error.candidates], ["ambiguous", ["recCustomers1", "recCustomers3"]]);
  assert.deepEqual(getWriteRequests(client), []);
  const { data } = await upsertRecords([{ 阶段: "已签约", 负责人: "me", 预计金额: null }], ["阶段", "负责人"]);
  assert.equal(data.updated, 1);
  assert.equal(client.sandbox.bases.getTable("tblCustomers").records.get("recCustomers3").预计金额, undefined);
});

Deno.test("empty rows are skipped, and a generated field is rejected as the key", async () => {
  await using client = await connectTestClient();
  const blank = { 客户名称: " ", 阶段: "" };
  const writeRecords = (tool, records) => client.call(tool, { base: CUSTOMERS, records });
  for (const tool of ["bitable.add_records", "bitable.upsert_records"]) {
    const { data } = await writeRecords(tool, [{ 客户名称: tool }, blank, blank]);
    assert.deepEqual([data.added, data.unchanged ?? 0], [1, 0]);
    assert.match((await writeRecords(tool, [blank])).error.message, /no values/);
  }
  const args = { base: SALES, table: "订单", records: [{ 金额: 1 }], key: ["提成"] };
  assert.match((await client.call("bitable.upsert_records", args)).error.message, /提成 cannot be the key/);
});

Deno.test("a failed later batch returns a partial result with counts, and a repeat resumes the upsert", async () => {
  await using client = await connectTestClient({
    intercept: interceptNthRequest("batch_create", 2, createErrorResponse(1254103, 200)),
  });
  const args = { base: CUSTOMERS, records: [...createCustomers(1200), { 客户名称: "星河科技", 编号: "9" }] };
  const { data, isError } = await client.call("bitable.upsert_records", args);
  assert.match(client.questions[0], /to add: 1200\nRecords to update: 1\n.*• 星河科技 · 编号: 001 → 9\n/s);
  assert.deepEqual([isError, data.state, data.updated, data.added, data.not_added], [true, "partial", 1, 1000, 200]);
  const repeatResult = await client.ok("bitable.upsert_records", args);
  const { added, updated, unchanged, record_ids } = repeatResult;
  assert.deepEqual([added, updated, unchanged, record_ids], [1200, 1, 0, undefined]);
  assert.deepEqual(getWriteRequests(client).map(({ body }) => body.records.length), [1, 1000, 200]);
  assert.equal(client.sandbox.bases.getTable("tblCustomers").records.size, 1203);
});

Deno.test("large updates and deletes respect the batch limits, and the approval prompt has the row count", async () => {
  await using client = await connectTestClient();
  const base = client.sandbox.bases.addOrders(1100);
  const { records } = client.sandbox.bases.getTable("tblOrders");
  const record_ids = [...records.keys()].slice(6);
  const changes = record_ids.map((record_id) => ({ record_id, fields: { 金额: 1, 负责人: "张三" } }));
  assert.equal((await client.ok("bitable.update_records", { base, records: changes })).updated, 1100);
  assert.equal(records.get(record_ids.at(-1)).金额, 1);
  assert.equal((await client.ok("bitable.delete_records", { base, record_ids })).deleted, 1100);
  assert.deepEqual(getWriteRequests(client).map(({ body }) => body.records.length), [1000, 100, 500, 500, 100]);
  assert.match(client.questions.join(), /to update: 1100\n.*overwritten: 负责人, 金额\n.*to delete: 1100\n/s);
  assert.equal(records.size, 6);
});

Deno.test("a dry run lists every batch and writes none", async () => {
  await using client = await connectTestClient({ app: { maxResultChars: 100_000 } });
  const { plan, writes } = await client.ok("bitable.add_records", {
    ...{ base: CUSTOMERS, records: createCustomers(1001), dry_run: true },
  });
  assert.deepEqual([plan.at(-1), writes.length, getWriteRequests(client)], [
    "1001 changes in all. Only the first 20 are shown.",
    2,
    [],
  ]);
});

Deno.test("a successful response that does not confirm the write makes the result partial", async () => {
  const record_ids = ["recCustomers1", "recCustomers2"];
  const partialDeletion = {
    records: [{ record_id: record_ids[0], deleted: true }, { record_id: record_ids[1], deleted: false }],
  };
  for (
    const [tool, args, pathSuffix, responseData, expected] of [
      ["delete_records", { record_ids }, "batch_delete", partialDeletion, { deleted: 1 }],
      ["add_records", { records: createCustomers(2) }, "batch_create", { records: [{}] }, { added: 1, not_added: 1 }],
      ["delete_field", { field: "编号" }, "fldCustomers2", { deleted: false }, { done: false }],
      ["create_field", { name: "A", type: "text" }, "/fields", {}, { completed: ["bitable.v1.appTableField.create"] }],
      ["create_table", { name: "A", fields: [{ name: "A", type: "text" }] }, "/tables", {}, {
        completed: ["bitable.v1.appTable.create"],
      }],
    ]
  ) {
    await using client = await connectTestClient({
      intercept: interceptNthRequest(pathSuffix, tool === "create_field" ? 2 : 1, createSuccessResponse(responseData)),
    });
    const { data, isError } = await client.call(`bitable.${tool}`, { base: CUSTOMERS, ...args });
    assert.deepEqual([isError, data], [true, { ...data, state: "partial", ...expected }], tool);
  }
});

Deno.test("a newly added option is accepted, and existing options keep their ids", async () => {
  await using client = await connectTestClient();
  await client.ok("bitable.update_field", { base: CUSTOMERS, field: "阶段", name: "进展", add_options: ["流失"] });
  await client.ok("bitable.add_records", { base: CUSTOMERS, records: [{ 进展: "流失" }] });
  const { fields, records } = client.sandbox.bases.getTable("tblCustomers");
  assert.deepEqual(fields[3].property.options.slice(0, 3).map(({ id }) => id), ["opt1", "opt2", "opt3"]);
  assert.deepEqual([...records.values()].map(({ 进展 }) => 进展), ["已签约", "洽谈中", "已签约", "流失"]);
});

Deno.test("an invalid schema change is rejected before any write", async () => {
  await using client = await connectTestClient();
  const text = { name: "A", type: "text" };
  const attachment = { record_id: "recGone", field: "attachment", file: "media:a" };
  for (
    const [tool, args, message] of [
      ["create_base", { name: "B", fields: [text, text] }, /Two fields are named "A"/],
      ["create_base", { name: "B", fields: [{ ...text, options: ["x"] }] }, /does not accept `options`/],
      ["create_field", { base: CUSTOMERS, name: "A", type: "link" }, /requires `link_to`/],
      ["create_field", { base: CUSTOMERS, name: "A", type: "formula", formula: "[金额]" }, /no field "金额"/],
      [
        "update_field",
        { base: SALES, table: "订单", field: "提成", name: "A" },
        /has type formula, which the API cannot update/,
      ],
      ["add_attachment", { ...await createAllTypesTable(client), ...attachment }, /no record recGone/],
    ]
  ) assert.match((await client.call(`bitable.${tool}`, args)).error.message, message);
  assert.equal(client.questions.length, 1);
});

Deno.test("a new Base has only the requested table, even after a name conflict or a transient not_found", async () => {
  const fields = [{ name: "事项", type: "text" }];
  for (
    const [name, intercept] of [["数据表"], [
      "计划",
      interceptNthRequest("/tables", 1, createErrorResponse(1254040, 200)),
    ]]
  ) {
    await using client = await connectTestClient({ intercept });
    const { base_id } = await client.ok("bitable.create_base", { name, fields });
    const { tables } = client.sandbox.bases.all.get(base_id);
    assert.deepEqual(tables.map((table) => [table.name, table.fields[0].field_name]), [[name, "事项"]]);
  }
});

Deno.test("create_base returns a partial result with the URL if creating the table fails", async () => {
  await using client = await connectTestClient({
    intercept: interceptNthRequest("/tables", 1, createErrorResponse(1254029)),
  });
  const { data, isError } = await client.call("bitable.create_base", {
    name: "A",
    fields: [{ name: "?", type: "text" }],
  });
  assert.deepEqual([isError, data.state], [true, "partial"]);
  assert.match(data.url, /^https:\/\/example\.feishu\.cn\/base\/bascn/);
});
