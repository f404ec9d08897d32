import { isRecord } from "../../../utils/json.ts";
import { type Api, type ApiCall, throwApiError } from "../api.ts";
import type { Role } from "../files.ts";
import type { People } from "../people.ts";
import {
  ensureCell,
  formatCell,
  formatRange,
  getSheet,
  mapRange,
  parseRange,
  renderCell,
  resizeSheet,
  type Sheet,
  storeValues,
  validateWrite,
  type Value,
} from "./grid.ts";
import { checkMentionCount, decodeMentions } from "./mentions.ts";

/** Returns the sheets of the spreadsheet in the request's path. Throws unless the caller has `role`. */
export type SpreadsheetOpener = (call: ApiCall, role: Role) => Sheet[];

type ValuesBody = { valueRange: { range: string; values: Value[][] } };
type DimensionBody = {
  dimension: { sheetId: string; majorDimension: string; startIndex: number; endIndex: number; length: number };
};
type FindBody = {
  find: string;
  find_condition: { range: string; match_entire_cell?: boolean; search_by_regex?: boolean };
};

const V2_PATH = "/sheets/v2/spreadsheets/:token";
const MAX_REPLY_CHARACTERS = 10 * 2 ** 20;

export function serveValues(api: Api, openSpreadsheet: SpreadsheetOpener, people: People): void {
  api.addRoute(`GET ${V2_PATH}/values/:range`, (call) => {
    const gridRange = parseRange(openSpreadsheet(call, "view"), call.path.range);
    const { sheet } = gridRange;
    const values = mapRange(gridRange, (row, column) => renderCell(sheet, sheet.cells[row]?.[column], call.query));
    if (JSON.stringify(values).length > MAX_REPLY_CHARACTERS) throwApiError(90221, "data exceeded 10485760 bytes", 200);
    // An empty `range` means that the cells have no data.
    const hasData = values.some((row) => row.some((value) => value !== null));
    const content = hasData ? { range: formatRange(gridRange), values } : { range: "" };
    return { spreadsheetToken: call.path.token, valueRange: { majorDimension: "ROWS", ...content } };
  });
  api.addRoute<ValuesBody>(`PUT ${V2_PATH}/values`, (call) => {
    const { range, values } = call.body.valueRange;
    const gridRange = parseRange(openSpreadsheet(call, "edit"), range);
    validateWrite(gridRange, values);
    checkMentionCount(values);
    storeValues(gridRange, decodeMentions(values, people));
    return { spreadsheetToken: call.path.token, updatedRange: range, updatedRows: values.length };
  });
  api.addRoute<{ valueRanges: ValuesBody["valueRange"][] }>(`POST ${V2_PATH}/values_batch_update`, (call) => {
    const sheets = openSpreadsheet(call, "edit");
    const writes = call.body.valueRanges.map(({ range, values }) => ({
      gridRange: parseRange(sheets, range),
      values: decodeMentions(values, people),
    }));
    checkMentionCount(writes.map(({ values }) => values));
    for (const { gridRange, values } of writes) validateWrite(gridRange, values);
    for (const { gridRange, values } of writes) storeValues(gridRange, values);
    return {
      spreadsheetToken: call.path.token,
      responses: writes.map(({ gridRange, values }) => ({
        updatedRange: formatRange(gridRange),
        updatedRows: values.length,
      })),
    };
  });
  // As documented, only the range's first column is checked for empty cells, and by default later rows are overwritten.
  api.addRoute<ValuesBody>(`POST ${V2_PATH}/values_append`, (call) => {
    const gridRange = parseRange(openSpreadsheet(call, "edit"), call.body.valueRange.range);
    const values = decodeMentions(call.body.valueRange.values, people);
    const { sheet, left } = gridRange;
    checkMentionCount(values);
    validateWrite(gridRange, values);
    const hasValue = (row: number): boolean => (sheet.cells[row]?.[left]?.value ?? null) !== null;
    const insertsRows = call.query.get("insertDataOption") === "INSERT_ROWS";
    let top = gridRange.top;
    let availableRows = 0;
    while (hasValue(top)) top++;
    while (
      availableRows < values.length && top + availableRows < sheet.rowCount &&
      !(insertsRows && hasValue(top + availableRows))
    ) availableRows++;
    resizeSheet(sheet, "ROWS", top + availableRows, values.length - availableRows);
    storeValues({ sheet, top, left }, values);
    const updatedRange = formatRange({ ...gridRange, top, bottom: top + values.length - 1 });
    return { tableRange: updatedRange, updates: { updatedRange, updatedRows: values.length } };
  });
  api.addRoute<{ data: { ranges: string[]; style: { formatter?: string } }[] }>(
    `PUT ${V2_PATH}/styles_batch_update`,
    (call) => {
      const sheets = openSpreadsheet(call, "edit");
      for (const { ranges, style: { formatter } } of call.body.data) {
        for (const gridRange of ranges.map((range) => parseRange(sheets, range))) {
          validateWrite(gridRange, []);
          if (formatter === undefined) continue;
          for (const cell of mapRange(gridRange, (row, column) => ensureCell(gridRange.sheet, row, column)).flat()) {
            // The empty string is the general format.
            if (formatter) cell.formatter = formatter;
            else delete cell.formatter;
          }
        }
      }
    },
  );
  api.addRoute<FindBody>("POST /sheets/v3/spreadsheets/:token/sheets/:sheet_id/find", (call) => {
    const { find, find_condition: { range, match_entire_cell, search_by_regex } } = call.body;
    if (search_by_regex) throwApiError(1310251, "The sandbox does not search by regular expression");
    const gridRange = parseRange(openSpreadsheet(call, "view"), range);
    const { sheet } = gridRange;
    const options = new URLSearchParams({ valueRenderOption: "FormattedValue" });
    const matches = mapRange(gridRange, (row, column) => {
      const text = [renderCell(sheet, sheet.cells[row]?.[column], options)].flat()
        .map((segment) => isRecord(segment) ? segment.text : segment).join("");
      const isMatch = match_entire_cell ? text === find : text.includes(find);
      return isMatch ? [formatCell(row, column)] : [];
    });
    return { find_result: { matched_cells: matches.flat(2), matched_formula_cells: [] } };
  });

  function addDimensionRoute(
    route: string,
    getSplice: (dimension: DimensionBody["dimension"], sheet: Sheet) => [number, number],
  ): void {
    api.addRoute<DimensionBody>(route, (call) => {
      const { dimension } = call.body;
      const sheet = getSheet(openSpreadsheet(call, "edit"), dimension.sheetId);
      resizeSheet(sheet, dimension.majorDimension, ...getSplice(dimension, sheet));
    });
  }
  addDimensionRoute(
    `POST ${V2_PATH}/dimension_range`,
    ({ majorDimension, length }, sheet) => [majorDimension === "ROWS" ? sheet.rowCount : sheet.columnCount, length],
  );
  addDimensionRoute(
    `POST ${V2_PATH}/insert_dimension_range`,
    ({ startIndex, endIndex }) => [startIndex, endIndex - startIndex],
  );
  addDimensionRoute(
    `DELETE ${V2_PATH}/dimension_range`,
    ({ startIndex, endIndex }) => [startIndex - 1, startIndex - endIndex - 1],
  );
}
