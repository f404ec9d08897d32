import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decodeCell } from "../../../handlers/feishu/sheets/cells.ts";
import { formatArea, tryParseRange } from "../../../handlers/feishu/sheets/ranges.ts";
import { editSegments, parseSegments } from "../../../handlers/feishu/sheets/rich_text.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const spreadsheet = "https://example.feishu.cn/sheets/shtcnPurchases";
const ORDERS = { spreadsheet, sheet: "采购明细" };
const BOLD = { bold: true };
const LINK = { type: "url", text: "官网", link: "https://a.test/x_(1)" };
const MENTION = { type: "mention", mentionType: 0, text: "@张三", token: "ou_zhangsan" };
const DATE = { value: 46448, formatter: "yyyy-MM-dd" };

const createFormula = (text) => ({ type: "formula", text });
const createText = (text, segmentStyle) => ({ type: "text", text, ...segmentStyle && { segmentStyle } });
const getOrders = ({ sandbox }) => sandbox.spreadsheets.get("shtcnPurchases")[0];
const listWrites = ({ sandbox }) =>
  sandbox.requests.filter(({ method, path }) => method !== "GET" && path.startsWith("/sheets"));
const writeRange = (client, range, rows, args) =>
  client.call("sheets.write_range", { ...ORDERS, range, rows, ...args });
const readRange = async (client, range, show) =>
  (await client.ok("sheets.read_range", { ...ORDERS, range, show })).items;

const RESTORABLE_CELLS = [
  ...[null, "text", " padded ", "007", "12", "202702160000000017", "=1+1", "2027-03-02", "2027-02-30", "TRUE"],
  ...["[a](https://a.test)", 0, 23.5, 13800138000, 0.1 + 0.2, 1e-7, createFormula("=A9*B9"), createFormula("=NOW()")],
  ...[[LINK], [createText("a", BOLD), createText(" b "), LINK], { type: "multipleValue", values: [1, "b"] }],
].map((value) => ({ value })).concat(DATE, { value: 46448.375, formatter: "yyyy/MM/dd HH:mm:ss" });
const UNWRITABLE_CELLS = [true, [MENTION, createText(" 跟进")], { type: "embed-image", fileToken: "box1", text: "" }]
  .map((value) => ({ value }));

Deno.test("an edit of a read range changes only the edited cell, and undo restores it", async () => {
  const generateRow = fc.array(fc.constantFrom(...RESTORABLE_CELLS, ...UNWRITABLE_CELLS), {
    minLength: 4,
    maxLength: 4,
  });
  const scenario = fc.record({
    cells: fc.array(generateRow, { minLength: 3, maxLength: 3 }),
    target: fc.constantFrom(...RESTORABLE_CELLS),
    row: fc.nat(2),
    column: fc.nat(3),
    input: fc.constantFrom("edited", "0042", "41", "", "2027-04-01", "[b](https://b.test)"),
    show: fc.constantFrom("values", "formatted", "formulas"),
    options: fc.record({ formulas: fc.boolean(), dates: fc.boolean(), keep_text: fc.boolean() }),
    sendsStrings: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(scenario, async ({ cells, target, row, column, input, show, options, sendsStrings }) => {
      await using client = await connectTestClient();
      const orders = getOrders(client);
      const initial = JSON.parse(JSON.stringify(cells.with(row, cells[row].with(column, target))));
      orders.cells = structuredClone(initial);
      orders.cells[8] = [{ value: 2 }, { value: 3 }];
      const readRows = async () => {
        const items = await readRange(client, "A1:D3", show);
        return [1, 2, 3].map((number) => {
          const printed = items.find((item) => item.row === number)?.cells ?? [];
          return [0, 1, 2, 3].map((index) => printed[index] ?? "").map((cell) => sendsStrings ? String(cell) : cell);
        });
      };
      const rows = await readRows();
      assert.equal((await writeRange(client, "A1", rows, options)).error, undefined);
      assert.deepEqual(listWrites(client), []);

      fc.pre(rows[row][column] !== input);
      const { data, error } = await writeRange(client, "A1", rows.with(row, rows[row].with(column, input)), options);
      assert.equal(error, undefined);
      assert.deepEqual(client.questions.at(-1).match(/[A-D]\d(?=: )/g), [`${"ABCD"[column]}${row + 1}`]);
      assert.deepEqual(
        orders.cells.slice(0, 3),
        initial.with(row, initial[row].with(column, orders.cells[row][column])),
      );
      assert.notDeepEqual(orders.cells[row][column], target);
      await client.ok("feishu.undo_write", { write_id: data.write_id });
      assert.deepEqual(orders.cells.slice(0, 3), initial);
    }),
    { seed: 13, numRuns: 80 },
  );
});

Deno.test("writing a row back with one change sends one cell, and keeps its formula and date", async () => {
  await using client = await connectTestClient();
  const [{ cells }] = await readRange(client, "2:2");
  const { data, tips } = await writeRange(client, "A2", [cells.with(3, 3)]);
  assert.deepEqual(listWrites(client).map(({ body }) => body), [{
    valueRanges: [{ range: "a1b2c3!D2:D2", values: [[3]] }],
  }]);
  assert.deepEqual([data.replaced_cells, await readRange(client, "2:2")], [1, [{
    row: 2,
    cells: cells.with(3, 3).with(5, 3897),
  }]]);
  assert.match(tips, /F2.*`overwrite`/);
});

Deno.test("a stale or recomputed result in an edited row does not replace its formula", async () => {
  await using client = await connectTestClient();
  const [{ cells }] = await readRange(client, "2:2");
  const recomputed = await writeRange(client, "A2", [cells.with(3, 3).with(5, 3897)]);
  assert.match(recomputed.error.message, /^F2 holds a formula/);
  await writeRange(client, "D2", [[3]]);
  const stale = await writeRange(client, "A2", [cells.with(2, "屏幕")]);
  assert.deepEqual([stale.error.subtype, listWrites(client).length], ["ambiguous", 1]);
  assert.match((await writeRange(client, "F2", [[100]])).tips, /removes the formulas in F2/);
});

/** Writes `input` over `cell`, which displays `displayed` if that is defined. Returns the new cell, or the error. */
async function editCell(cell, input, { displayed, ...args } = {}) {
  await using client = await connectTestClient({
    intercept(url) {
      const isFormatted = url.searchParams.get("valueRenderOption") === "FormattedValue" ||
        (cell.formatter && url.searchParams.has("dateTimeRenderOption"));
      if (displayed && isFormatted) return Response.json({ code: 0, data: { valueRange: { values: [[displayed]] } } });
    },
  });
  getOrders(client).cells[0][0] = structuredClone(cell);
  return (await writeRange(client, "A1", [[input]], args)).error?.message ?? getOrders(client).cells[0][0];
}

Deno.test("an edited date keeps its type and format", async () => {
  assert.deepEqual(await editCell(DATE, "2027/3/5"), { ...DATE, value: 46451 });
  assert.deepEqual(await editCell(DATE, "2027-03-05 12:00"), { value: 46451.5, formatter: "yyyy/MM/dd HH:mm:ss" });
  assert.deepEqual(await editCell(DATE, "2027-03-05", { displayed: "3月2日" }), { ...DATE, value: 46451 });
  assert.deepEqual(await editCell(DATE, "12:00", { displayed: "00:00" }), { ...DATE, value: 46448.5 });
  assert.deepEqual(await editCell(DATE, "2027-03-05", { keep_text: true }), { ...DATE, value: "2027-03-05" });
  assert.match(await editCell(DATE, "3月5日", { displayed: "3月2日" }), /not a valid date with a year/);
  assert.match(await editCell(DATE, "2027-02-30"), /not a valid date/);
});

Deno.test("an edited cell keeps its type, unless an option converts it", async () => {
  const cases = [
    [0.1, "12.5%", 0.125, { displayed: "10%" }],
    [1299, "¥1,300.50", 1300.5, { displayed: "¥1,299.00" }],
    [1299, "$5", "$5", { displayed: "¥1,299.00" }],
    [23.5, "24.50", 24.5],
    [13800138000, "13800138001", 13800138001],
    [2, "13800138001", "13800138001"],
    [2, "007", "007"],
    ["099", "100", "100"],
    ["12.50", "12.5", 12.5],
    ["12", 12, 12],
    [12, "12", "12", { keep_text: true }],
    ["=D2*E2", "=D2*E2", createFormula("=D2*E2"), { formulas: true }],
    [createFormula("=D2*E2"), 2598, createFormula("=D2*E2")],
    [createFormula("=D2*E2"), 2598, 2598, { overwrite: true }],
    [23.5, "24", 24, { displayed: "24", overwrite: true }],
    [{ type: "multipleValue", values: [1, "b"] }, "1, c", { type: "multipleValue", values: [1, "c"] }],
    [[LINK], "[首页](https://a.test/x_(1))", { ...LINK, text: "首页" }],
    ["[a](https://a.test)", "[b](https://a.test)", "[b](https://a.test)"],
    [[MENTION], "无", "无"],
    [
      [createText("due "), createText("100", BOLD), createText(" by Friday")],
      "Due 100 by Monday",
      [createText("Due "), createText("100", BOLD), createText(" by Monday")],
    ],
  ];
  for (const [value, input, expected, args] of cases) {
    assert.deepEqual(await editCell({ value }, input, args), { value: expected }, String(input));
  }
});

Deno.test("an edit that is ambiguous, or would lose content, is rejected", async () => {
  const cases = [
    [23.5, "24", /holds 23.5 and displays 24/, { displayed: "24" }],
    [createFormula("=D2*E2"), "=D2*E3", /a new formula or text/],
    [
      [{ type: "mention", mentionType: 22, text: "周报" }, createText(" 跟进")],
      "周报 完成",
      /turn "周报" into plain text/,
    ],
    [[MENTION, createText(" 跟进")], "@张三丰 跟进", /followed by text, or another name/],
    ["电话 13800138000", "电话 138****8000", /as a read masks it, or new text/],
    [createFormula("=RAND()"), 0.25, /an earlier result of =RAND\(\) in A1/, { displayed: "0.5" }],
    ["x", "[image](media:box1)", /cannot be written as a value/],
  ];
  for (const [value, input, message, args] of cases) assert.match(await editCell({ value }, input, args), message);
});

Deno.test("a printed link is a link in appended rows and in a new spreadsheet, and undo removes it", async () => {
  await using client = await connectTestClient();
  const rows = [[decodeCell(LINK), `见${decodeCell(LINK)}`]];
  const expected = [{ value: LINK }, { value: [createText("见"), LINK] }];
  const { spreadsheet_id } = await client.ok("sheets.create_spreadsheet", { title: "链接", rows });
  assert.deepEqual(client.sandbox.spreadsheets.get(spreadsheet_id)[0].cells[0], expected);
  const { write_id } = await client.ok("sheets.append_rows", { ...ORDERS, rows });
  assert.deepEqual(getOrders(client).cells[4], expected);
  await client.ok("sheets.find_cells", { ...ORDERS, text: rows[0][0] });
  assert.equal(listWrites(client).at(-1).body.find, "官网");
  await client.ok("feishu.undo_write", { write_id });
  assert.deepEqual(await readRange(client, "5:5"), []);
});

Deno.test("a read shows merged areas, and a write to a cell that one hides is rejected", async () => {
  await using client = await connectTestClient();
  const orders = getOrders(client);
  orders.merges = [{ start_row_index: 1, end_row_index: 2, start_column_index: 7, end_column_index: 7 }];
  orders.cells[2][7].value = null;
  assert.deepEqual((await readRange(client, "G:H")).map(({ merged }) => merged), [
    undefined,
    ["H2:H3"],
    ["H2:H3"],
    undefined,
  ]);
  assert.match((await writeRange(client, "H3", [["x"]])).error.message, /H3 is hidden by the merged area H2:H3/);
  assert.equal((await writeRange(client, "H2", [["x"], [""]])).error, undefined);
});

Deno.test("range variants read the same cells, and an ambiguous range is rejected", async () => {
  await using client = await connectTestClient();
  getOrders(client).title = "Sheet 1";
  const callRead = (range, sheet) => client.call("sheets.read_range", { spreadsheet, range, sheet });
  const { data: expected } = await callRead("'Sheet 1'!A1:C200");
  for (const range of ["Sheet 1!A:C", "ｓｈｅｅｔ　１！ａ：ｃ", "sheet1! a 到 c ", "“Sheet 1”!$C:$A", "A1—C"]) {
    assert.deepEqual((await callRead(range)).data, expected, range);
  }
  for (const range of ["1 2", "A C", "A:3", "第3行", "A1、B2"]) {
    assert.match((await callRead(range)).error.hint, /A1:C9, A2:C/, range);
  }
  getOrders(client).title = "Q1";
  assert.match((await callRead("q1")).error.message, /the sheet "Q1", or cells/);
  assert.deepEqual([(await callRead("Q1!")).data.items.length, (await callRead("Q1", "Q1")).data.items], [4, []]);
});

Deno.test("the link and range parsers round-trip arbitrary input", () => {
  const generateText = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });
  const text = generateText("[", "]", "(", ")", "](https://a", "[b](https://b)", "a", " ", "\n", "😀", "😁");
  fc.assert(
    fc.property(fc.array(text, { maxLength: 4 }), text, text, (parts, prefix, suffix) => {
      const segments = parts.flatMap((part, index) => parseSegments(part, { fontSize: 9 + index }));
      const originals = segments.map(decodeCell);
      assert.equal(originals.join(""), parts.join(""));
      const edited = prefix + originals.slice(1).join("") + suffix;
      const editedSegments = editSegments(segments, originals, edited);
      assert.equal(decodeCell(editedSegments), edited);
      assert.ok(editedSegments.every(({ text }) => text.isWellFormed()));
    }),
    { seed: 13, numRuns: 2000 },
  );
  fc.assert(
    fc.property(generateText("A1", "ｂ", "2", "0", ":", "：", "$", " ", "!", "'", "到"), (input) => {
      const { sheet: _sheet, ...area } = tryParseRange(input) ?? {};
      if (!(area.top && area.left && area.bottom && area.right)) return;
      assert.deepEqual(tryParseRange(formatArea(area)), { sheet: undefined, ...area });
    }),
    { seed: 13, numRuns: 2000 },
  );
});

Deno.test("an informal date does not replace a date cell with text", async () => {
  await using client = await connectTestClient();
  getOrders(client).cells[20] = [{ ...DATE }];
  for (const input of ["3月8日", "3/8", "明天", "下周一", "20270308", "2027-03", "2027-3-8 下午3点"]) {
    assert.match((await writeRange(client, "A21", [[input]])).error.message, /holds a date/, input);
  }
  assert.equal((await writeRange(client, "A21", [["待定"]])).error, undefined);
});

Deno.test("a number cell parses padded and full-width digits, and a tip reports an amount stored as text", async () => {
  await using client = await connectTestClient();
  const { cells } = getOrders(client);
  cells[20] = [{ value: 1 }, { value: 2 }, { value: 3 }];
  const { tips } = await writeRange(client, "A21", [["１３００", "13 ", "1.3万"]]);
  assert.deepEqual(getOrders(client).cells[20].map(({ value }) => value), [1300, 13, "1.3万"]);
  assert.match(tips, /stay text, which sums ignore/);
});
