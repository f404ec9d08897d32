import { type Api, throwApiError } from "../api.ts";
import type { FileStore } from "../files.ts";
import type { People } from "../people.ts";
import { ensureCell, getSheet, type Sheet, storeValues, toDateSerial, type Value } from "./grid.ts";
import { serveValues, type SpreadsheetOpener } from "./values.ts";

/** Each spreadsheet's sheets, in order, by its token. */
export type Spreadsheets = Map<string, Sheet[]>;

interface SheetRequest {
  addSheet?: { properties: { title: string; index?: number } };
  copySheet?: { source: { sheetId: string }; destination: { title: string } };
  deleteSheet?: { sheetId: string };
  updateSheet?: {
    properties:
      & { sheetId: string; index?: number }
      & Partial<Pick<Sheet, "title" | "hidden" | "frozenRowCount" | "frozenColCount">>;
  };
}

const DAY_MS = 86_400_000;

export function createSheet(id: string, title: string, values: Value[][] = []): Sheet {
  const columnCount = values.reduce((width, row) => Math.max(width, row.length), 20);
  const sheet = { id, title, rowCount: Math.max(values.length, 200), columnCount, cells: [] };
  storeValues({ sheet, top: 0, left: 0 }, values);
  return sheet;
}

function seedSheets(now: number): Sheet[] {
  const getDateSerial = (daysAgo: number): number =>
    toDateSerial(new Date(now - daysAgo * DAY_MS).toISOString().slice(0, 10));
  const createAmountFormula = (row: number): Value => ({ type: "formula", text: `=D${row}*E${row}` });
  const orders = createSheet("a1b2c3", "采购明细", [
    ["编号", "日期", "物品", "数量", "单价", "金额", "订单号", "经办人"],
    ["001", getDateSerial(14), "显示器", 2, 1299, createAmountFormula(2), "202702160000000017", "张三"],
    ["002", getDateSerial(6), "打印纸", 20, 23.5, createAmountFormula(3), "202702240000000342", "李四"],
    ["003", getDateSerial(1), "白板笔", 30, 4, createAmountFormula(4), "202703010000000108", "王五"],
  ]);
  for (const row of [1, 2, 3]) ensureCell(orders, row, 1).formatter = "yyyy-MM-dd";
  const suppliers = createSheet("d4e5f6", "供应商", [
    ["名称", "网站"],
    ["青松办公", [{ type: "url", text: "官网", link: "https://qingsong.example.com" }]],
  ]);
  return [orders, suppliers];
}

function applySheetRequest(sheets: Sheet[], request: SheetRequest, api: Api): object {
  const { addSheet, copySheet, deleteSheet, updateSheet } = request;
  function insertSheet(sheet: Sheet, index = 0): object {
    if (sheets.some(({ title }) => title === sheet.title)) throwApiError(90210, "sheetTitle already exist", 200);
    if (sheets.length >= 300) throwApiError(90226, "excess limit", 200);
    sheets.splice(index, 0, sheet);
    return { properties: { sheetId: sheet.id, title: sheet.title, index } };
  }
  if (addSheet) {
    const { title, index } = addSheet.properties;
    return { addSheet: insertSheet(createSheet(api.generateId("s"), title), index) };
  }
  const { sheetId = "" } = copySheet?.source ?? deleteSheet ?? updateSheet?.properties ?? {};
  const sheet = getSheet(sheets, sheetId);
  const sheetIndex = sheets.indexOf(sheet);
  if (copySheet) {
    return {
      copySheet: insertSheet(
        { ...structuredClone(sheet), id: api.generateId("s"), ...copySheet.destination },
        sheetIndex + 1,
      ),
    };
  }
  if (deleteSheet) {
    return { deleteSheet: { sheetId, result: sheets.length > 1 && sheets.splice(sheetIndex, 1).length > 0 } };
  }
  const { title: requestedTitle = "", index = sheetIndex, hidden = false } = updateSheet!.properties;
  // An invalid title is ignored, and the request still succeeds.
  const title = /^[^/\\?*:[\]]{1,100}$/u.test(requestedTitle) ? requestedTitle : sheet.title;
  if (title !== sheet.title && sheets.some((other) => other.title === title)) {
    throwApiError(90210, "sheetTitle already exist", 200);
  }
  const { frozenRowCount = sheet.frozenRowCount, frozenColCount = sheet.frozenColCount } = updateSheet!.properties;
  sheets.splice(sheetIndex, 1);
  return { updateSheet: insertSheet(Object.assign(sheet, { title, hidden, frozenRowCount, frozenColCount }), index) };
}

export function serveSpreadsheets(api: Api, files: FileStore, people: People): Spreadsheets {
  const demo = files.add({ type: "sheet", token: "shtcnPurchases", wiki: "wikcnPurchases", title: "办公用品采购" });
  const spreadsheets: Spreadsheets = new Map([[demo.token, seedSheets(api.now())]]);
  const openSpreadsheet: SpreadsheetOpener = (call, role) => {
    const { token } = files.openFile(call.path.token, call, { type: "sheet", role });
    // A file that another domain created, such as an import, starts with one empty sheet.
    if (!spreadsheets.has(token)) spreadsheets.set(token, [createSheet(api.generateId("s"), "Sheet1")]);
    return spreadsheets.get(token)!;
  };

  api.addRoute<{ title?: string; folder_token?: string }>("POST /sheets/v3/spreadsheets", (call) => {
    const { title = "未命名表格", folder_token: folder } = call.body;
    if (folder) files.openFile(folder, call, { type: "folder", role: "edit" });
    const { token, url } = files.add({ type: "sheet", title, folder, owner: call.actor });
    spreadsheets.set(token, [createSheet(api.generateId("s"), "Sheet1")]);
    return { spreadsheet: { title, folder_token: folder, url, spreadsheet_token: token } };
  });
  api.addRoute("GET /sheets/v3/spreadsheets/:token/sheets/query", (call) => ({
    sheets: openSpreadsheet(call, "view").map((
      { id, title, hidden = false, rowCount, columnCount, ...sheet },
      index,
    ) => ({
      sheet_id: id,
      title,
      index,
      hidden,
      resource_type: "sheet",
      merges: sheet.merges,
      grid_properties: {
        row_count: rowCount,
        column_count: columnCount,
        frozen_row_count: sheet.frozenRowCount ?? 0,
        frozen_column_count: sheet.frozenColCount ?? 0,
      },
    })),
  }));
  api.addRoute<{ requests: SheetRequest[] }>("POST /sheets/v2/spreadsheets/:token/sheets_batch_update", (call) => ({
    replies: call.body.requests.map((request) => applySheetRequest(openSpreadsheet(call, "edit"), request, api)),
  }));
  serveValues(api, openSpreadsheet, people);
  return spreadsheets;
}
