import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decodeCell, encodeCell } from "../../../handlers/feishu/sheets/cells.ts";
import { formatArea, parseRange } from "../../../handlers/feishu/sheets/ranges.ts";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const spreadsheet = "https://example.feishu.cn/sheets/shtcnPurchases";
const ordersArgs = { spreadsheet, sheet: "采购明细" };
const PROPERTY_OPTIONS = { seed: 18, numRuns: 300 };

const getSheets = ({ sandbox }) => sandbox.spreadsheets.get("shtcnPurchases");
const getCellValues = (sheet) => Array.from(sheet.cells, (row = []) => Array.from(row, (cell) => cell?.value ?? null));
const getWriteRequests = ({ sandbox }) =>
  sandbox.requests.filter((request) => request.method !== "GET" && request.path.startsWith("/sheets"));
const countReads = ({ sandbox }) => sandbox.requests.filter(({ path }) => path.includes("/values/")).length;
const interceptPath = (pattern, data) => (url) =>
  pattern.test(url.pathname) ? Response.json({ code: 0, data }) : undefined;

/** Replaces the first sheet's content. */
function fillSheet(client, rows, size = {}) {
  const cells = rows.map((row) => row.map((value) => ({ value })));
  return Object.assign(getSheets(client)[0], { cells, rowCount: Math.max(rows.length, 200), ...size });
}

async function readAllRows(client, args) {
  const items = [];
  let page_token;
  do {
    const page = await client.ok("sheets.read_range", { ...ordersArgs, ...args, page_token });
    items.push(...page.items);
    page_token = page.page_token;
  } while (page_token);
  return items;
}

Deno.test("parseRange accepts A1 notation variants and rejects malformed ranges", () => {
  const ranges = {
    "Sheet 1!a1:c": { sheet: "Sheet 1", top: 1, left: 1, right: 3 },
    "'It''s!'!$B$2": { sheet: "It's!", top: 2, left: 2, bottom: 2, right: 2 },
    "销售（华东）！Ａ１：ａａ１０": { sheet: "销售（华东）", top: 1, left: 1, bottom: 10, right: 27 },
    "C9 - A1": { top: 1, left: 1, bottom: 9, right: 3 },
    "3:5": { top: 3, bottom: 5 },
    "b": { left: 2, right: 2 },
    "Sales!": { sheet: "Sales" },
  };
  for (const [text, range] of Object.entries(ranges)) {
    assert.deepEqual(JSON.parse(JSON.stringify(parseRange(text))), range, text);
  }
  for (const text of ["Sheet1", "A0", "A1:", "A1:B2:C3", "A1,B2", "1A", "!", "../A1"]) {
    assert.throws(() => parseRange(text), /is not a range/, text);
  }
});

Deno.test("any area round-trips through formatArea and parseRange, case-insensitively", async () => {
  const generateBounds = (max) =>
    fc.tuple(fc.integer({ min: 1, max }), fc.integer({ min: 1, max })).map((bounds) => bounds.sort((a, b) => a - b));
  await fc.assert(
    fc.property(generateBounds(5_000_000), generateBounds(13_000), ([top, bottom], [left, right]) => {
      const area = { top, left, bottom, right };
      assert.deepEqual(parseRange(formatArea(area).toLowerCase()), { sheet: undefined, ...area });
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("any string round-trips through encodeCell and decodeCell", async () => {
  const text = fc.oneof(fc.string(), fc.stringMatching(/^[-+=]?[0-9]{0,20}[.e]?[0-9]{0,18}$/));
  await fc.assert(
    fc.property(text, (input) => String(decodeCell(encodeCell(input, {}).value)) === input),
    PROPERTY_OPTIONS,
  );
});

Deno.test("decodeCell converts rich cells to text, and labels cells without text", () => {
  const cells = [
    [[{ type: "text", text: "See " }, { type: "url", text: "it", link: "https://a.test" }], "See [it](https://a.test)"],
    [[{ type: "url", text: "a@b.test", link: "mailto:a@b.test" }], "a@b.test"],
    [{ type: "mention", mentionType: 0, text: "@Ann", link: "https://a.test/avatar" }, "@Ann"],
    [{ type: "embed-image", fileToken: "box1", text: "", link: "https://a.test/inner" }, "[image](media:box1)"],
    [{ type: "multipleValue", values: [1, "b"] }, "1, b"],
    [{ type: "sparkline" }, "[sparkline]"],
  ];
  for (const [cell, text] of cells) assert.equal(decodeCell(cell), text);
});

Deno.test("a wiki link resolves to its sheet, and a wrong link type names the correct tool", async () => {
  await using client = await connectTestClient({ as: null });
  const wiki = "https://elsewhere.feishu.cn/wiki/wikcnPurchases";
  const { sheet, items } = await client.ok("sheets.read_range", { spreadsheet: `${wiki}?sheet=d4e5f6` });
  assert.deepEqual([sheet, items[1].cells], ["供应商", ["青松办公", "[官网](https://qingsong.example.com)"]]);
  assert.equal((await client.ok("sheets.read_range", { spreadsheet: "shtcnPurchases_d4e5f6" })).sheet, "供应商");
  assert.match((await client.call("slides.get_presentation", { presentation: wiki })).error.hint, /sheets.read_range/);

  client.sandbox.files.add({ type: "bitable", title: "Base", wiki: "Qx7Lm2" });
  const { error } = await client.call("sheets.read_range", { spreadsheet: "https://example.feishu.cn/wiki/Qx7Lm2" });
  assert.deepEqual([error.subtype, error.hint], ["wrong_link_type", "Use bitable.query_records to read it."]);
});

Deno.test("codes, long ids and formulas stay text, and numbers are numbers", async () => {
  await using client = await connectTestClient();
  const text = ["001", "13800138000", "110101199003070011", "=1+1", "+86", "1.10", "1e3", "-0", " 7", "2027-03-02"];
  const { tips } = await client.call("sheets.append_rows", {
    ...ordersArgs,
    rows: [text, ["12.5", "-3", "0", 12.5, null]],
  });
  assert.deepEqual(getCellValues(getSheets(client)[0]).slice(4), [text, [12.5, -3, 0, 12.5, null]]);
  assert.match(tips, /without `formulas`.*sums ignore.*without `dates`/s);
});

Deno.test("date strings round-trip as dates when `dates` is true", async () => {
  await using client = await connectTestClient();
  const rows = [["2027-03-02", "x"], ["2028-02-29", "2027/03/02 09:30:15"], ["2027/12/31"]];
  await client.ok("sheets.append_rows", { ...ordersArgs, rows, dates: true });
  assert.deepEqual((await readAllRows(client, { range: "5:7" })).map(({ cells }) => cells), rows);
  assert.deepEqual(getWriteRequests(client).at(-1).body.data.flatMap(({ ranges }) => ranges), [
    "a1b2c3!A5:A6",
    "a1b2c3!B6:B6",
    "a1b2c3!A7:A7",
  ]);
  assert.deepEqual(await readAllRows(client, { range: "F2", show: "formulas" }), [{ row: 2, cells: ["=D2*E2"] }]);
});

Deno.test("every date format encodes to the same value, and a time with an offset is rejected", async () => {
  for (const text of ["2027年3月2日", "2027.3.2", " 2027-03-02", "２０２７－０３－０２"]) {
    assert.deepEqual(encodeCell(text, { dates: true }), { value: 46448, format: "yyyy-MM-dd" }, text);
  }
  await using client = await connectTestClient();
  const args = { ...ordersArgs, dates: true, rows: [["2027-03-02T01:00:00Z"]] };
  assert.match((await client.call("sheets.append_rows", args)).error.hint, /without an offset/);
});

Deno.test("a read defaults to the first visible sheet, and a write requires an unambiguous sheet", async () => {
  await using client = await connectTestClient();
  const { data, tips } = await client.call("sheets.read_range", { spreadsheet });
  assert.equal(data.sheet, "采购明细");
  assert.match(tips, /first of 2 sheets.*供应商/);
  const appendRow = (args) => client.call("sheets.append_rows", { spreadsheet, rows: [["x"]], ...args });
  assert.deepEqual((await appendRow()).error.candidates.map(({ name }) => name), ["采购明细", "供应商"]);
  assert.deepEqual((await appendRow({ sheet: "采购" })).error.valid, ["采购明细", "供应商"]);
  const conflicting = await client.call("sheets.write_range", { ...ordersArgs, range: "供应商!A1", rows: [["x"]] });
  assert.match(conflicting.error.message, /but range is in "供应商"/);
  assert.deepEqual(getWriteRequests(client), []);

  getSheets(client)[0].hidden = true;
  assert.equal((await appendRow()).data.sheet, "供应商");
  getSheets(client)[1].hidden = true;
  assert.match((await appendRow()).error.message, /No visible sheet/);
});

Deno.test("an append starts below the last non-blank row, despite gaps, blank first cells or a full grid", async () => {
  await using client = await connectTestClient();
  const before = [["a"], [], [null, "b"], ["c"], [null, null, { type: "formula", text: "=SUM(B1:B2)" }]];
  const sheet = fillSheet(client, before, { rowCount: 5, columnCount: 3 });
  const { range } = await client.ok("sheets.append_rows", { ...ordersArgs, rows: [["d"], ["", "e", "f", "g"]] });
  assert.equal(range, "A6:D7");
  assert.deepEqual(getCellValues(sheet), [...before, ["d"], [null, "e", "f", "g"]]);

  fillSheet(client, [["a"]], { rowCount: 30_000 });
  assert.equal((await client.ok("sheets.append_rows", { ...ordersArgs, rows: [["b"]] })).range, "A2:A2");
});

Deno.test("an append does not overwrite a concurrently added row", async () => {
  await using client = await connectTestClient({
    intercept(url) {
      if (url.pathname.endsWith("/values_append")) getSheets(client)[0].cells[4] = [{ value: "theirs" }];
    },
  });
  assert.equal((await client.ok("sheets.append_rows", { ...ordersArgs, rows: [["ours"]] })).range, "A6:A6");
  assert.deepEqual(getCellValues(getSheets(client)[0]).slice(4), [["theirs"], ["ours"]]);
});

Deno.test("rows are appended in batches, and a failed batch reports the range and count already written", async () => {
  let appendCount = 0;
  await using client = await connectTestClient({
    intercept: (url) =>
      url.pathname.endsWith("/values_append") && ++appendCount === 3 ? createErrorResponse(90218, 200) : undefined,
  });
  const rows = Array.from({ length: 11_000 }, (_, index) => [index]);
  const { data } = await client.call("sheets.append_rows", { ...ordersArgs, rows });
  assert.deepEqual([data.range, data.rows, data.error.api_code], ["A5:A10004", 10_000, 90218]);
  assert.deepEqual(getCellValues(getSheets(client)[0]).slice(4), rows.slice(0, 10_000));
});

Deno.test("an overwrite previews the replaced cells, and writes nothing if they change during approval", async () => {
  let editsDuringApproval = false;
  await using client = await connectTestClient({
    approve() {
      if (editsDuringApproval) getSheets(client)[0].cells[1][2].value += "!";
      return true;
    },
  });
  const args = { ...ordersArgs, range: "c2", rows: [["鼠标", ""], ["纸"]] };
  assert.equal((await client.ok("sheets.write_range", args)).replaced_cells, 3);
  assert.match(client.questions[0], /C2: 显示器 → 鼠标.*D2: 2 → \(empty\).*C3: 打印纸 → 纸.*High risk/s);
  assert.deepEqual(getCellValues(getSheets(client)[0]).slice(1, 3).map((row) => row.slice(2, 4)), [["鼠标", null], [
    "纸",
    20,
  ]]);

  editsDuringApproval = true;
  assert.ok((await client.call("sheets.write_range", { ...args, rows: [["键盘"]] })).isError);
  assert.equal(getWriteRequests(client).length, 1);
});

Deno.test("pagination returns each row of a large sheet once, with linear upstream calls", async () => {
  const readCounts = [];
  for (const count of [1000, 10_000]) {
    await using client = await connectTestClient();
    fillSheet(client, Array.from({ length: count }, (_, index) => [index]), { rowCount: count + 500, columnCount: 2 });
    const items = await readAllRows(client, { fetch_all: true });
    assert.deepEqual(items, Array.from({ length: count }, (_, index) => ({ row: index + 1, cells: [index] })));
    readCounts.push(countReads(client));
  }
  assert.ok(readCounts[1] <= 10 * readCounts[0] && readCounts[1] <= 40, `${readCounts} reads`);
});

Deno.test("a read continues past a long gap, and trailing blank rows do not set has_more", async () => {
  await using client = await connectTestClient();
  fillSheet(client, [["top"]], { rowCount: 20_000, columnCount: 120 }).cells[9000] = Object.assign([], {
    119: { value: 1 },
  });
  const { items, has_more } = await client.ok("sheets.read_range", { ...ordersArgs, fetch_all: true });
  assert.deepEqual([items.map(({ row, cells }) => [row, cells.length]), has_more], [[[1, 1], [9001, 120]], false]);
});

Deno.test("a window past the API's response limit is read in halves, down to one row", async () => {
  let maxRows = 2;
  await using client = await connectTestClient({
    intercept(url) {
      const [, top, bottom] = /!A(\d+):T(\d+)$/.exec(decodeURIComponent(url.pathname)) ?? [];
      if (bottom - top >= maxRows) return createErrorResponse(90221, 200);
    },
  });
  assert.deepEqual((await readAllRows(client, { range: "1:7" })).map(({ row }) => row), [1, 2, 3, 4]);
  maxRows = 0;
  assert.equal((await client.call("sheets.read_range", ordersArgs)).error.api_code, 90221);
});

Deno.test("a corrupted page token is rejected, and one beyond the sheet's last row ends the list", async () => {
  await using client = await connectTestClient();
  const sheet = fillSheet(client, Array.from({ length: 300 }, (_, index) => [index]));
  const { page_token } = await client.ok("sheets.read_range", { ...ordersArgs, max_items: 200 });
  const corrupted = await client.call("sheets.read_range", { ...ordersArgs, page_token: `${page_token}x` });
  assert.match(corrupted.error.message, /damaged/);
  sheet.rowCount = 100;
  assert.deepEqual((await client.ok("sheets.read_range", { ...ordersArgs, page_token })).items, []);
});

Deno.test("a spreadsheet that the app creates contains its rows and is shared with the requester", async () => {
  await using client = await connectTestClient({ as: null, app: { requester: "ou_zhangsan" } });
  const created = await client.ok("sheets.create_spreadsheet", { title: "预算", rows: [["项目"], ["差旅", "800"]] });
  const { files, spreadsheets } = client.sandbox;
  const spreadsheet = created.url;
  assert.equal(files.all.get(created.spreadsheet_id).members.get("ou_zhangsan"), "full_access");

  await client.ok("sheets.add_sheet", { spreadsheet, title: "四月", copy_of: "sheet1" });
  await client.ok("sheets.delete_sheet", { spreadsheet, sheet: "Sheet1" });
  await client.ok("sheets.update_sheet", { spreadsheet, title: "五月" });
  await client.ok("sheets.insert_dimension", { spreadsheet, range: "B" });
  await client.ok("sheets.delete_dimension", { spreadsheet, range: "1" });
  assert.deepEqual((await client.ok("sheets.find_cells", { spreadsheet, text: "800" })).items, [{ cell: "C1" }]);
  assert.deepEqual(spreadsheets.get(created.spreadsheet_id).map((sheet) => [sheet.title, getCellValues(sheet)]), [
    ["五月", [["差旅", null, 800]]],
  ]);
  assert.match((await client.call("sheets.delete_sheet", { spreadsheet, sheet: "五月" })).error.message, /did not/);
});

Deno.test("invalid arguments are rejected before any write", async () => {
  await using client = await connectTestClient();
  const invalidCalls = [
    ["append_rows", { rows: [Array(101).fill("x")] }, /rows\[0\] has 101 cells; the maximum is 100/],
    [
      "append_rows",
      { rows: [["ok"], ["x".repeat(45_001)]] },
      /rows\[1\]\[0\] has 45001 characters; the maximum is 45000/,
    ],
    ["write_range", { range: "A9999999", rows: [["x"]] }, /at most 5,000,000 cells/],
    ["insert_dimension", { range: "300:301" }, /outside/],
    ["set_dropdown", { range: "A:A", options: ["a", "b"], colors: ["#fff"] }, /1 colors for 2 options/],
    ["set_filter", { column: "A", when: ">", values: ["many"] }, /requires numeric values, but received "many"/],
    ["set_filter", { column: "A", when: "one_of" }, /at least one value/],
  ];
  for (const [tool, args, message] of invalidCalls) {
    assert.match((await client.call(`sheets.${tool}`, { ...ordersArgs, ...args })).error.message, message);
  }
  assert.deepEqual([getWriteRequests(client), client.questions], [[], []]);
});

Deno.test("a failure inside a successful response is reported as an error", async () => {
  const protection = { spreadsheet, protection: "71" };
  const failures = [
    ["delete_conditional_format", { ...ordersArgs, format: "cf1" }, /condition_formats/, {
      sheet_condition_formats: [{ condition_format: { cf_id: "cf1", ranges: [], rule_type: "containsBlanks" } }],
      responses: [{ cf_id: "cf1", res_code: 5, res_msg: "no such rule" }],
    }, /no such rule/],
    ["delete_dropdown", { ...ordersArgs, range: "A1:A2" }, /dataValidation/, {
      rangeResults: [{ range: "a1b2c3!A1:A2", success: false, msg: "locked" }],
    }, /Failed to delete the dropdown in A1:A2: locked/],
    ["delete_protection", protection, /protected/, { delProtectIds: [] }, /did not delete/],
    ["update_protection", { ...protection, note: "x" }, /protected/, {}, /did not change/],
    [
      "update_protection",
      { ...protection, range: "1:1" },
      /protected/,
      {},
      /sheet of protection 71 could not be determined/,
    ],
    [
      "create_protection",
      { ...ordersArgs, range: "1:1" },
      /protected/,
      {},
      /has no addProtectedDimension\.0\.protectId/,
    ],
    [
      "add_sheet",
      { spreadsheet, title: "四月" },
      /batch_update/,
      {},
      /has no replies\.0\.addSheet\.properties\.sheetId/,
    ],
    ["create_spreadsheet", { title: "预算" }, /spreadsheets$/, {}, /has no spreadsheet\.spreadsheet_token/],
    ["add_image", { ...ordersArgs, range: "A1", file: "media:box1" }, /upload_all/, {}, /has no file_token/],
  ];
  for (const [tool, args, route, data, message] of failures) {
    const intercept = (url) => /download$/.test(url.pathname) ? new Response("PNG") : interceptPath(route, data)(url);
    await using client = await connectTestClient({ intercept });
    assert.match((await client.call(`sheets.${tool}`, args)).error?.message ?? "success", message, tool);
  }
});

Deno.test("protections are still listed when their editors cannot be read", async () => {
  const sheets = [{ title: "采购明细", protectedRange: [{ protectId: "71" }] }];
  await using client = await connectTestClient({
    intercept: (url) =>
      /batch_get/.test(url.pathname) ? createErrorResponse(90204) : interceptPath(/metainfo/, { sheets })(url),
  });
  const { data, tips } = await client.call("sheets.list_protections", { spreadsheet });
  assert.deepEqual(data.items, [{ protection_id: "71", sheet: "采购明细", range: "the whole sheet" }]);
  assert.match(tips, /editors of 71 could not be read/);
});
