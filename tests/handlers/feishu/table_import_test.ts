import assert from "node:assert/strict";
import { createMemoryStore } from "../../../src/storage/memory.ts";
import { createConnectionFault, CUSTOMERS, ORDERS } from "../../support/bases.ts";
import { createImportFixture, createWorkbook } from "../../support/table_files.ts";

const createCsv = (header, rowCount, formatRow) =>
  [header, ...Array.from({ length: rowCount }, (_, index) => formatRow(index))].join("\n");

Deno.test("an import with a key upserts, keeps the cells that are blank in the file, and can be undone", async () => {
  using fixture = createImportFixture();
  const before = structuredClone([...fixture.records]);
  const content = "客户名称,阶段,预计金额\n星河科技,已签约,\n青禾食品,已签约,\n白鹭设计,线索,5\n合计,,5";
  const result = await fixture.importFile(content, { key: ["客户名称"] });
  assert.deepEqual([result.added, result.updated, result.unchanged], [1, 1, 1]);
  assert.deepEqual(fixture.records.get("recCustomers2"), { ...before[1][1], 阶段: "已签约" });
  assert.match(fixture.questions[0], /Rows not imported: 5\n[^]*洽谈中 → 已签约/);
  await fixture.undo(result);
  assert.deepEqual([...fixture.records], before);
});

Deno.test("a cell that is edited before the import runs is a conflict", async () => {
  using fixture = createImportFixture();
  const editRow = () => fixture.editRow("recCustomers2", { 阶段: "线索" });
  const { error } = await fixture.importFile("编号,阶段\n002,已签约\n009,线索", { key: ["编号"] }, editRow);
  assert.deepEqual([error.subtype, fixture.listNewRows()], ["conflict", []]);
});

Deno.test("one error gives the file's number of every invalid row, by cause", async () => {
  using fixture = createImportFixture();
  const content = "名单\n\n编号,阶段,预计金额\n1,线索,x\n2,未知,1\n\n1,线索,2\n,线索,3\n1.23457E+17,线索,4";
  const { error } = await fixture.importFile(content, { key: ["编号"] });
  assert.deepEqual(error.message.split("\n"), [
    "Nothing was written: the file has 5 invalid rows.",
    "row 4 and row 7 have the same key.",
    'row 4: 预计金额: "x" is not a number.',
    'row 5: 阶段: There is no option "未知".',
    "row 8 has no 编号.",
    'row 9: 编号: "1.23457E+17" is a long number whose last digits the spreadsheet has discarded.',
  ]);
  assert.deepEqual(error.choices, [{ column: "阶段", valid: ["线索", "洽谈中", "已签约"] }]);
  const { added, skipped_rows } = await fixture.importFile(content, { key: ["编号"], skip_rows: [4, 5, 8, 9] });
  assert.deepEqual([added, skipped_rows], [1, "1, 4-5, 8-9"]);
});

Deno.test("a column with 2,000 invalid values gives a short error, and scattered rows are all listed", async () => {
  using fixture = createImportFixture();
  const { error } = await fixture.importFile(createCsv("预计金额", 2000, (index) => `x${index}`));
  assert.match(error.message, /2000 rows have this problem: rows 2-2001\.$/);
  assert.ok(JSON.stringify(error).length < 600);

  const scattered = await fixture.importFile(createCsv("预计金额", 2000, (index) => index % 2 || `x${index}`));
  const lines = [...scattered.error.message.split("\n"), ...scattered.error.more_problems];
  const numbers = lines.flatMap((line) => /: rows (.*)/.exec(line)?.[1].match(/\d+/g).map(Number) ?? []);
  assert.deepEqual(numbers, Array.from({ length: 1000 }, (_, index) => 2 + index * 2));
});

Deno.test("each column needs its own field, or an entry in columns", async () => {
  using fixture = createImportFixture();
  const content = "Cust.,备注,编号,编号,空列\n甲,x,1,2,";
  const { error } = await fixture.importFile(content);
  assert.match(error.message, /^Column A, "Cust.".*\nColumn B, "备注".*\nColumn D and column C both set "编号".$/);
  assert.match((await fixture.importFile(content, { columns: { 无: null } })).error.message, /not a column/);
  assert.match((await fixture.importFile(content, { columns: { A: 1 } })).error.message, /not a name or null/);
  const result = await fixture.importFile(content, { columns: { "ＣＵＳＴ.": "客户名称", 备注: null, C: null } });
  assert.deepEqual(result.skipped_columns, ["备注", "编号"]);
  assert.match(fixture.questions[0], /: Cust\. → 客户名称\nColumns not imported \(2\): 备注, 编号\n/);
  assert.deepEqual(fixture.listNewRows(), [{ 客户名称: "甲", 编号: "2" }]);
});

Deno.test("a formula field's column is skipped and reported, and another currency is rejected", async () => {
  using fixture = createImportFixture();
  const result = await fixture.importFile("订单号,客户,负责人,提成\n9,星河科技,王五,1", { base: ORDERS });
  assert.deepEqual([result.added, result.skipped_columns], [1, ["提成"]]);
  const dollars = createWorkbook([{ rows: [["金额"], [{ value: 5, format: '"$"0.00' }]] }]);
  assert.match((await fixture.importFile(dollars, { base: ORDERS })).error.message, /is not in CNY/);
});

Deno.test("parameters override the detected worksheet, header, totals and date order", async () => {
  using fixture = createImportFixture();
  const rows = [["Total", 5, "01/02/2027"]];
  const content = createWorkbook([{ rows: [["编号"], ["1"]] }, {
    name: "旧",
    state: "hidden",
    rows: [...rows, ["合计", 5]],
  }]);
  const columns = { A: "客户名称", B: "预计金额", C: "下次跟进" };
  await fixture.importFile(content, { worksheet: "旧", header_row: 0, columns, keep_rows: [2], date_order: "dmy" });
  assert.deepEqual(fixture.listNewRows(), [
    { 客户名称: "Total", 预计金额: 5, 下次跟进: Date.parse("2027-02-01T00:00+08:00") },
    { 客户名称: "合计", 预计金额: 5 },
  ]);
  assert.match((await fixture.importFile(content, { header_row: 9 })).error.message, /header_row 9 is blank/);
  assert.match((await fixture.importFile("编号\n1", { worksheet: "旧" })).error.message, /not a workbook/);
});

Deno.test("merged cells, hidden rows and omitted hyperlinks are reported", async () => {
  using fixture = createImportFixture();
  const file = fixture.saveFile(createWorkbook([{
    rows: [["客户名称", "编号"], ["甲", "1"], [null, "2"], ["乙"]],
    merges: ["A2:A3", "A4:B4"],
    links: { B2: "https://example.com/a" },
    hiddenRows: [3],
  }]));
  const result = await fixture.toolkit.call("bitable.import_records", { base: CUSTOMERS, file }, {
    approve: () => true,
  });
  assert.deepEqual(fixture.listNewRows(), [{ 客户名称: "甲", 编号: "1" }, { 客户名称: "甲", 编号: "2" }, {
    客户名称: "乙",
  }]);
  assert.match(JSON.stringify(result), /rows are included: 3\..*merged cell.*客户名称.*hyperlinks in .*编号/);
});

Deno.test("a repeated import resumes after a lost response, and each stored value is under 64 KiB", async () => {
  const fault = { isActive: true, isApplied: true, skipCount: 1 };
  const store = createMemoryStore();
  const sizes = [];
  function recordSwap(key, change) {
    sizes.push(Buffer.byteLength(change.to ?? ""));
    return store.swap(key, change);
  }
  using fixture = createImportFixture({
    store: { ...store, swap: recordSwap },
    intercept: createConnectionFault("/batch_create", fault),
  });
  const content = createCsv("客户名称", 3000, (index) => `客户${index}`);
  const args = { key: ["客户名称"], idempotency_key: "import" };
  await fixture.importFile(content, args);
  assert.equal(fixture.listNewRows().length, 2000);
  fault.isActive = false;
  assert.equal((await fixture.importFile(content, args)).added, 3000);
  assert.deepEqual(fixture.listNewRows().map(({ 客户名称 }) => 客户名称), content.split("\n").slice(1));
  assert.ok(Math.max(...sizes) < 48 * 1024);
});

Deno.test("the batches of an upsert check their keys with one scan, which finds a key added since planning", async () => {
  let scanCount = 0;
  using fixture = createImportFixture({
    intercept: ({ pathname }) => void (scanCount += pathname.endsWith("/search")),
  });
  const content = createCsv("客户名称", 3000, (index) => `客户${index}`);
  const addLastKey = () => fixture.editRow("recCustomers1", { 客户名称: "客户2999" });
  const { error } = await fixture.importFile(content, { key: ["客户名称"] }, addLastKey);
  assert.deepEqual([error.subtype, fixture.listNewRows()], ["conflict", []]);
  scanCount = 0;
  assert.equal((await fixture.importFile(content, { key: ["客户名称"] })).added, 2999);
  assert.equal(scanCount, 2);
});

Deno.test("a row that may be a total is imported with a tip", async () => {
  using fixture = createImportFixture();
  const file = fixture.saveFile("客户名称,预计金额,阶段\nTotal Energies,7,线索\n会计小计,1,线索");
  const result = await fixture.toolkit.call("bitable.import_records", { base: CUSTOMERS, file }, {
    approve: () => true,
  });
  assert.equal(fixture.listNewRows().length, 2);
  assert.match(JSON.stringify(result), /possibly a total or a note: row 2-3/);
});

/** Returns functions that import into a new spreadsheet with `rows`, and read its cells. */
async function createSheetFixture(fixture, rows = undefined) {
  const callTool = async (name, args) =>
    JSON.parse((await fixture.toolkit.call(`sheets.${name}`, args, { approve: () => true })).summary);
  const { url: spreadsheet } = await callTool("create_spreadsheet", { title: "导入", rows });
  return {
    importRows: (content, args = {}) =>
      callTool("import_rows", { spreadsheet, file: fixture.saveFile(content), ...args }),
    readCells: async (show = "formulas") =>
      (await callTool("read_range", { spreadsheet, show })).items.map(({ cells }) => cells),
  };
}

Deno.test("import_rows matches columns by header, keeps text as text, and can be undone", async () => {
  const formatters = [];
  function recordFormatters({ pathname }, { body }) {
    if (!pathname.endsWith("/styles_batch_update")) return;
    formatters.push(...JSON.parse(body).data.map(({ style }) => style.formatter));
  }
  using fixture = createImportFixture({ intercept: recordFormatters });
  const header = ["ID", "备注", "空", "金额", "日期"];
  const { importRows, readCells } = await createSheetFixture(fixture, [header]);
  const result = await importRows(
    '标题\n日期,金额,id,备注\n2027/3/2,"¥1,200.00",001,=1+1\n01/02/2027,5%,12,@张三\n,12.50,13,="7"\n合计,1',
  );
  assert.deepEqual([result.range, result.skipped_rows], ["A2:E4", "1, 6"]);
  assert.deepEqual((await readCells("values")).slice(1), [
    ["001", "=1+1", "", 1200, "2027/03/02"],
    ["12", "@张三", "", 0.05, "01/02/2027"],
    ["13", "7", "", 12.5],
  ]);
  assert.deepEqual(formatters, ["¥#,##0.00", "yyyy/MM/dd", "0%", "#,##0.00"]);
  await fixture.undo(result);
  assert.deepEqual(await readCells(), [header]);
});

Deno.test("import_rows gives a blank sheet the header, and keeps a workbook's types and links", async () => {
  using fixture = createImportFixture();
  const { importRows, readCells } = await createSheetFixture(fixture);
  await importRows(createWorkbook([{
    rows: [["a", "b", "c", "d", "e"], [
      "12",
      12.345,
      { value: 7, format: "000" },
      { value: 46448, format: 31 },
      "官网",
    ]],
    links: { E2: "https://example.com/" },
  }]));
  assert.deepEqual(await readCells("values"), [
    ["a", "b", "c", "d", "e"],
    ["12", 12.345, "007", "2027-03-02", "[官网](https://example.com/)"],
  ]);
});

Deno.test("import_rows rejects an unknown column, invalid cells and wide rows, and writes nothing", async () => {
  using fixture = createImportFixture();
  const { importRows, readCells } = await createSheetFixture(fixture, [["a", "b"]]);
  assert.match((await importRows("a,c\n1,2")).error.message, /Column B, "c", matches no/);
  const { error } = await importRows(`a,b\n1.23457E+17,1\n2,${"x".repeat(45_001)}`);
  assert.match(error.message, /row 2: a: .*long number.*\nrow 3: b: .*45001 characters/);
  assert.match((await importRows(`${"x,".repeat(100)}x`, { header_row: 0 })).error.message, /101 columns/);
  assert.deepEqual(await readCells(), [["a", "b"]]);
});

Deno.test("import_rows keeps a CSV column with several currencies as text", async () => {
  using fixture = createImportFixture();
  const { importRows, readCells } = await createSheetFixture(fixture);
  await importRows("a,b\n$30,$1\n￥40,$2");
  assert.deepEqual((await readCells("values")).slice(1), [["$30", 1], ["￥40", 2]]);
});

Deno.test("import_rows keeps the positions of columns without a header", async () => {
  using fixture = createImportFixture();
  const { importRows, readCells } = await createSheetFixture(fixture, [["a", "b", "c"]]);
  await importRows("x,,1", { header_row: 0 });
  assert.deepEqual(await readCells(), [["a", "b", "c"], ["x", "", 1]]);
});
