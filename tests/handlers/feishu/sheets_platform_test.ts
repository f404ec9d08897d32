import assert from "node:assert/strict";
import { connectTestClient } from "../../support/sandbox.ts";

const spreadsheet = "https://example.feishu.cn/sheets/shtcnPurchases";
const ORDERS = { spreadsheet, sheet: "采购明细" };
const ZHANG = { type: "mention", mentionType: 0, text: "@张三", token: "ou_zhangsan" };
const LI = { type: "mention", mentionType: 0, text: "@李四", token: "ou_lisi" };

const createText = (text) => ({ type: "text", text });
const createFormulaCell = (text) => ({ value: { type: "formula", text } });
const getOrders = ({ sandbox }) => sandbox.spreadsheets.get("shtcnPurchases")[0];
const writeRange = (client, range, rows, args) =>
  client.call("sheets.write_range", { ...ORDERS, range, rows, ...args });
const undoWrite = (client, { write_id }) => client.ok("feishu.undo_write", { write_id });

Deno.test("`mentions` writes @name as a mention that notifies nobody, in each tool that writes rows", async () => {
  await using client = await connectTestClient();
  const rows = [["@张三", "请@ou_lisi 联系 a@b.test https://a.test/@b"]];
  const expected = [{ value: ZHANG }, {
    value: [createText("请"), LI, createText(" 联系 a@b.test https://a.test/@b")],
  }];
  const created = await client.ok("sheets.create_spreadsheet", { title: "值班", rows, mentions: true });
  assert.deepEqual(client.sandbox.spreadsheets.get(created.spreadsheet_id)[0].cells[0], expected);
  const appended = await client.ok("sheets.append_rows", { ...ORDERS, rows, mentions: true });
  assert.deepEqual(client.sandbox.requests.at(-1).body.valueRange.values[0][0], {
    ...{ type: "mention", textType: "openId", text: "ou_zhangsan", notify: false, grantReadPermission: false },
  });
  const { data: written } = await writeRange(client, "A6", rows, { mentions: true });
  assert.match(client.questions.at(-1), /请@李四 联系/);
  assert.deepEqual(getOrders(client).cells.slice(4), [expected, expected]);
  for (const result of [written, appended, created]) await undoWrite(client, result);
  assert.deepEqual((await client.ok("sheets.read_range", { ...ORDERS, range: "5:6" })).items, []);
  assert.equal(client.sandbox.files.all.has(created.spreadsheet_id), false);
});

Deno.test("@name stays text without `mentions`, which then converts it", async () => {
  await using client = await connectTestClient();
  assert.match((await writeRange(client, "H2", [["@张三"]])).tips, /without `mentions`/);
  assert.equal(getOrders(client).cells[1][7].value, "@张三");
  await writeRange(client, "H2", [["@张三"]], { mentions: true });
  assert.deepEqual(getOrders(client).cells[1][7].value, ZHANG);
});

Deno.test("an unknown or shared name, too many mentions and IMPORTRANGE are rejected before any write", async () => {
  await using client = await connectTestClient();
  for (
    const [rows, message] of [
      [[["@查无此人"]], /No person matches/],
      [[["@王芳"]], /More than one person/],
      [Array(51).fill(["@张三"]), /51 mentions/],
      [[['=IMPORTRANGE("a", "b")']], /API cannot write/],
    ]
  ) assert.match((await writeRange(client, "J1", rows, { mentions: true, formulas: true })).error.message, message);
  assert.deepEqual(client.questions, []);
});

Deno.test("an edit keeps the cell's mentions wherever they move", async () => {
  await using client = await connectTestClient();
  const { cells } = getOrders(client);
  for (
    const [value, input, expected] of [
      [[ZHANG], "@张三 已完成", [ZHANG, createText(" 已完成")]],
      [[ZHANG, createText("跟进")], "请@张三跟进", [createText("请"), ZHANG, createText("跟进")]],
      [[ZHANG, createText(" "), LI], "@李四 @张三", [LI, createText(" "), ZHANG]],
      [[{ ...LI, token: undefined, userID: "ou_lisi" }, createText(" 休假")], "@李四", LI],
    ]
  ) {
    cells[1][7] = { value };
    assert.equal((await writeRange(client, "H2", [[input]])).error, undefined);
    assert.deepEqual(cells[1][7].value, expected);
  }
});

Deno.test("undo restores more mentions than one request accepts", async () => {
  await using client = await connectTestClient();
  const orders = getOrders(client);
  const createCells = () => Array.from({ length: 60 }, () => [{ value: ZHANG }]);
  orders.cells = createCells();
  await undoWrite(client, (await writeRange(client, "A1", Array(60).fill([""]))).data);
  assert.deepEqual(orders.cells, createCells());
});

Deno.test("a read names the array formulas whose results are missing", async () => {
  await using client = await connectTestClient();
  assert.doesNotMatch((await client.call("sheets.read_range", ORDERS)).tips, /array/);
  Object.assign(getOrders(client).cells[0], { 8: { value: "税额" } });
  getOrders(client).cells[1][8] = createFormulaCell("=ARRAYFORMULA(F2:F*0.1)");
  assert.match((await client.call("sheets.read_range", ORDERS)).tips, /formulas in I2/);
  getOrders(client).cells = [[createFormulaCell('=IMPORTRANGE("a", "b")')]];
  assert.match((await client.call("sheets.read_range", { ...ORDERS, range: "B5:C9" })).tips, /formulas in A1/);
});

Deno.test("a write into the possible results of an array formula is rejected, and one beside them is not", async () => {
  await using client = await connectTestClient();
  const { cells } = getOrders(client);
  Object.assign(cells[1], { 8: createFormulaCell("=ARRAYFORMULA(F2:F*0.1)"), 10: { value: "备注" } });
  const appendRow = (row) => client.call("sheets.append_rows", { ...ORDERS, rows: [row] });
  assert.match((await writeRange(client, "I4", [[1]])).error.message, /I4 may show a result .* in I2/);
  assert.match((await appendRow([...Array(8).fill("x"), 1])).error.message, /I5 may show a result/);
  assert.equal((await appendRow([...Array(8).fill("x"), "", "", "y"])).error, undefined);
  assert.equal((await writeRange(client, "I1", [["税额"]])).error, undefined);
  assert.equal((await writeRange(client, "J4", [[1]], { overwrite: true })).error, undefined);
  assert.equal((await writeRange(client, "I2", [[1], [2]], {})).error, undefined);
});

Deno.test("renaming a hidden sheet, and undoing that, leave it hidden", async () => {
  await using client = await connectTestClient();
  const orders = Object.assign(getOrders(client), { hidden: true });
  const result = await client.ok("sheets.update_sheet", { ...ORDERS, title: "旧" });
  assert.deepEqual([orders.title, orders.hidden], ["旧", true]);
  await undoWrite(client, result);
  assert.deepEqual([orders.title, orders.hidden], ["采购明细", true]);
});

Deno.test("an editor that a protection did not accept makes the result partial", async () => {
  const data = { protectedRanges: [{ protectId: "71" }], replies: [{ protectId: "71", editors: { addEditors: [] } }] };
  await using client = await connectTestClient({
    intercept: ({ pathname }) => pathname.includes("protected_range") ? Response.json({ code: 0, data }) : undefined,
  });
  const { text } = await client.call("sheets.update_protection", {
    spreadsheet,
    protection: "71",
    add_editors: ["张三"],
  });
  assert.match(text, /added only 0 of 1/);
});

Deno.test("the sandbox serves every spreadsheet tool that is in a preset, and its undo", async () => {
  await using client = await connectTestClient();
  const created = await client.ok("sheets.create_spreadsheet", { title: "库存", rows: [["物品"]] });
  const call = (name, args) => client.ok(`sheets.${name}`, { spreadsheet: created.url, ...args });
  const results = [
    created,
    await call("append_rows", { rows: [["[纸](https://a.test)", "3"]] }),
    await call("write_range", { range: "B1", rows: [["数量"]] }),
    await call("add_sheet", { title: "副本", copy_of: "Sheet1" }),
  ];
  assert.deepEqual((await call("list_sheets")).items.map(({ title }) => title), ["Sheet1", "副本"]);
  assert.deepEqual((await call("find_cells", { sheet: "副本", text: "纸" })).items, [{ cell: "A2" }]);
  assert.deepEqual((await call("read_range", { sheet: "副本" })).items[0].cells, ["物品", "数量"]);
  for (const result of results.toReversed()) await undoWrite(client, result);
  assert.equal(client.sandbox.files.all.has(created.spreadsheet_id), false);
});
