import { boolean, cell, coded, list, type Param } from "../../../src/declaration/mod.ts";
import { link } from "../shared/links.ts";

const AREA = "{ sheet?: string; top?: number; left?: number; bottom?: number; right?: number }";
const SHEET =
  "{ spreadsheet_token: string; sheet_id: string; title: string; rows: number; columns: number; merges?: { top: number; left: number; bottom: number; right: number }[] }";

export const spreadsheet: Param = link(["sheet"]);

/** A range in A1 notation. Declare it before `sheet`, because it can contain a sheet title. */
export const range = (description: string): Param => coded({ name: "sheetRange", yields: AREA }, description);

/** A sheet by title or id. An implied one comes from the range or the link, or is the default. */
export const sheet = (description: string, implied?: true): Param =>
  coded({ name: "sheet", yields: SHEET, lookups: ["sheets.v3.spreadsheetSheet.query"], implied }, description);

const IMPLIED_SHEET = sheet("Title or id, unless the link has it.", true);

export const SHEET_PARAMS: Record<string, Param> = { spreadsheet, sheet: IMPLIED_SHEET };

export const createRangeParams = (range: Param): Record<string, Param> => ({
  spreadsheet,
  range,
  sheet: IMPLIED_SHEET,
});

export const DIMENSION_RANGE: Param = range('Rows "3:5" or columns "B:C".');

export const color = (description?: string): Param => coded({ name: "sheetColor", yields: "string" }, description);

export const STYLE: Record<string, Param> = {
  background: color("#rrggbb").optional(),
  color: color("Of the text.").optional(),
  bold: boolean().optional(),
  italic: boolean().optional(),
  underline: boolean().optional(),
  strikethrough: boolean().optional(),
};

export const ROWS: Param = list(list(cell()), '"12.5" becomes a number; "001", long ids and "=…" stay text.');

/** Options for parsing the strings in {@link ROWS}. */
export const PARSE_OPTIONS: Record<string, Param> = {
  formulas: boolean('Write "=…" as formulas.').optional(),
  dates: boolean('Write "2027-03-02 [09:00]" as dates.').optional(),
  keep_text: boolean('Keep "12.5" text.').optional(),
  mentions: boolean('Write "@Name" as mentions.').optional(),
};

export const UNDO_FROM_HISTORY = "The spreadsheet's version history can restore it.";
