import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { readTables } from "../../../src/files/tables.ts";
import { ZipArchive } from "../../../src/files/zip.ts";
import { readElements } from "../../../src/files/xml.ts";
import { createLocalFiles } from "../../support/local_files.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const ORDERS = { base: "bascnSales", table: "tblOrders" };
const TEXTS = [
  ...["=1+1", "+86 138", "-5", "@SUM(A1)", "＝1", "'=1", "''=1", "'001", '="001"', "001", "202702160000000017", "1e5"],
  ...['a,"b";c', "a\tb|c", "两\n行", "_x0041_", "<a>&amp;", "😀", "bell\x07", "TRUE", "2027/3/2", "1,200", "#N/A"],
];

function testExport(name, run, options = {}) {
  Deno.test(name, async () => {
    using local = createLocalFiles();
    await using agent = await connectTestClient({ fileSystem: local.fileSystem, ...options });
    await run(agent, local);
  });
}

async function readCells(path) {
  const [table] = await readTables(new File([readFileSync(path)], path));
  return table.readRows().map(({ cells }) => cells.map(({ date, value, text }) => date ? { date } : value ?? text));
}

/** Adds a field of each writable type to the orders table, with values that are hard to preserve. */
function addEdgeCases({ bases, people }) {
  const { fields, records } = bases.getTable("tblOrders");
  const options = ["a", "b", "a, b", "c、d", "[1]", "007"].map((name, index) => ({ id: `opt${index}`, name }));
  const addField = (field_name, type, property = {}) =>
    fields.push({ field_id: `fld${field_name}`, field_name, type, property });
  addField("Tags", 4, { options });
  addField("Stage", 3, { options });
  addField("Done", 7);
  addField("Phone", 13);
  addField("Site", 15);
  addField("Team", 11, { multiple: true });
  addField("Related", 18, { table_id: "tblCustomers", multiple: true });
  const customers = bases.getTable("tblCustomers").records;
  customers.set("recTwin1", { 客户名称: "星河科技" }).set("recComma1", { 客户名称: "Acme, Inc." });
  const tags = [["a", "b"], ["a, b"], ["c、d", "a"], ["[1]"], ["007", "b"]];
  const links = [["recTwin1", "recCustomers2"], ["recComma1"], ["recComma1", "recCustomers3"]];
  const dates = ["2027-03-02T09:30:15+08:00", "1899-01-01T00:00:00+08:00", "1988-09-11T01:30:00+08:00"];
  records.clear();
  TEXTS.forEach((text, index) =>
    records.set(`recEdge${index}`, {
      订单号: text,
      金额: [-0.1, 0.123456789012345, 1e-7, 0, 1234567.891, 123456789012345][index % 6],
      成交日期: Date.parse(dates[index % dates.length]),
      Tags: tags[index % tags.length],
      Stage: options[index % options.length].name,
      Done: index % 2 === 0,
      Phone: index % 2 ? "+8613800000000" : "01012345678",
      Site: { text: "官网", link: "https://example.com/a,b" },
      Team: [index, index + 1].map((position) => ({ id: people.all[position % people.all.length].open_id })),
      Related: links[index % links.length],
    })
  );
}

for (const path of ["orders.csv", "orders.xlsx"]) {
  for (const [subject, prepare] of [["the demo's rows", () => {}], ["edge cases", addEdgeCases]]) {
    testExport(`${subject} are the same after an export to ${path} and an import`, async (agent) => {
      const listRows = async () =>
        (await agent.ok("bitable.query_records", { ...ORDERS, fetch_all: true })).items.map(({ fields }) => fields);
      prepare(agent.sandbox);
      const expected = await listRows();
      assert.equal((await agent.ok("bitable.export_records", { ...ORDERS, path })).rows, expected.length);
      agent.sandbox.bases.getTable("tblOrders").records.clear();
      await agent.ok("bitable.import_records", { ...ORDERS, file: path });
      assert.deepEqual(await listRows(), expected);
    }, { app: { maxResultChars: 100_000 } });
  }
}

testExport("a CSV has a BOM, escapes formulas, and warns about long digit strings", async (agent) => {
  addEdgeCases(agent.sandbox);
  const { data, tips } = await agent.call("bitable.export_records", {
    ...ORDERS,
    fields: ["订单号", "金额"],
    path: "a.csv",
  });
  const text = readFileSync(data.path, "utf8");
  assert.ok(text.startsWith(`\ufeff订单号,金额\r\n"'=1+1",-0.1\r\n"'+86 138",`));
  assert.doesNotMatch(text, /^"?[-=+@＝]/m);
  assert.match(text, /^"001",.*\r\n"202702160000000017",/m);
  assert.match(tips, /leading ' added[^]*leading zeros/);
});

testExport("an xlsx file has text cells and no formula", async (agent) => {
  addEdgeCases(agent.sandbox);
  const { path } = await agent.ok("bitable.export_records", { ...ORDERS, fields: ["订单号"], path: "a.xlsx" });
  const cells = [...readElements(new ZipArchive(readFileSync(path), path), "xl/worksheets/sheet1.xml", ["c"])];
  const kinds = cells.map(({ attributes, children }) => `${attributes.t} ${children.map(({ name }) => name)}`);
  assert.deepEqual(kinds, Array(TEXTS.length + 1).fill("inlineStr is"));
});

testExport("the view, conditions, sort order and fields select what is exported", async (agent) => {
  const { path, view_id } = await agent.ok("bitable.export_records", {
    base: "bascnBacklog",
    view: "本期",
    where: ["负责人 = me"],
    sort: ["截止日期"],
    fields: ["标签", "截止日期", "本期", "负责人"],
    path: "a.xlsx",
  });
  assert.equal(view_id, "vewSprint");
  assert.deepEqual(await readCells(path), [
    ["标签", "截止日期", "本期", "负责人"],
    ["移动端, 体验", { date: "2027-02-24" }, true, "陈静"],
    ["后台", { date: "2027-03-05" }, true, "陈静"],
  ]);
});

testExport("a range keeps its types and its inner blank rows", async (agent) => {
  const spreadsheet = "https://example.feishu.cn/sheets/shtcnPurchases?sheet=a1b2c3";
  const { path } = await agent.ok("sheets.export_range", { spreadsheet, path: "a.xlsx" });
  assert.deepEqual((await readCells(path))[1], [
    "001",
    { date: "2027-02-16" },
    "显示器",
    2,
    1299,
    2598,
    "202702160000000017",
    "张三",
  ]);
  await agent.ok("sheets.write_range", { spreadsheet, range: "C6", rows: [["=1+1"]] });
  const csv = await agent.ok("sheets.export_range", { spreadsheet, range: "B4:D", path: "a.csv" });
  assert.equal(readFileSync(csv.path, "utf8"), `\ufeff2027-03-01,白板笔,30\r\n,,\r\n,"'=1+1",\r\n`);
});

testExport("text that an xlsx cell cannot hold is rejected, and not truncated", async (agent, local) => {
  agent.sandbox.bases.getTable("tblOrders").records.get("recOrders2").订单号 = "x".repeat(32_768);
  assert.match((await agent.call("bitable.export_records", { ...ORDERS, path: "a.xlsx" })).error.message, /Cell A3/);
  assert.ok(!existsSync(local.getPath("a.xlsx")));
});

testExport("an export over the size limit is rejected", async (agent) => {
  const { records } = agent.sandbox.bases.getTable("tblOrders");
  for (let index = 0; index < 220; index++) records.set(`recLong${index}`, { 订单号: "x".repeat(100_000) });
  assert.match((await agent.call("bitable.export_records", { ...ORDERS, path: "a.csv" })).error.message, /20 MB/);
});

testExport("an export that runs out of time saves nothing", async (agent, local) => {
  assert.match((await agent.call("bitable.export_records", { ...ORDERS, path: "a.csv" })).error.hint, /in parts/);
  assert.ok(!existsSync(local.getPath("a.csv")));
}, { app: { timeoutSeconds: 4 } });

testExport("a declined overwrite keeps the file, also with approval by the host", async (agent, local) => {
  local.writeFile("a.csv", "mine");
  assert.ok((await agent.call("bitable.export_records", { ...ORDERS, path: "a.csv" })).isError);
  assert.match(agent.questions[0], /Overwrites the local file/);
  assert.equal(readFileSync(local.getPath("a.csv"), "utf8"), "mine");
}, { approve: () => false, app: { approval: "host" } });
