import { throwApiError } from "../api.ts";

/** A cell value: a scalar, a formula, or rich text in wire format. A date is a number with a formatter. */
export type Value = string | number | null | { type: string; text?: string } | object[];

/** A worksheet's cell. */
export interface Cell {
  /** The stored value, or null if the cell is empty. A formula is stored unevaluated. */
  value: Value;
  /** The number format, such as `yyyy-MM-dd`. */
  formatter?: string;
}

/** A worksheet. */
export interface Sheet {
  /** The sheet id, which precedes `!` in a range. */
  id: string;
  /** The label of the sheet's tab. */
  title: string;
  /** The number of rows in the grid, including empty rows. */
  rowCount: number;
  /** The number of columns in the grid, including empty columns. */
  columnCount: number;
  /** A sparse array, indexed as `cells[row][column]` from 0. */
  cells: (Cell | undefined)[][];
  /** Whether the sheet's tab is hidden. */
  hidden?: boolean;
  /** The number of frozen rows at the top. */
  frozenRowCount?: number;
  /** The number of frozen columns at the left. */
  frozenColCount?: number;
  /** The merged areas, with inclusive indexes from 0. */
  merges?: { start_row_index: number; end_row_index: number; start_column_index: number; end_column_index: number }[];
}

/** A rectangular range with inclusive bounds. */
export interface GridRange {
  sheet: Sheet;
  top: number;
  left: number;
  bottom: number;
  right: number;
}

const RANGE_PATTERN = /^(\w+)(?:!([A-Z]+)(\d*):([A-Z]+)(\d*))?$/;
const MAX_DEFAULT_COLUMNS = 100;
const DAY_MS = 86_400_000;
/** The date serial number of 1970-01-01. */
const EPOCH_DAY = 25_569;

export const toDateSerial = (date: string): number => Date.parse(date) / DAY_MS + EPOCH_DAY;

const parseColumn = (letters: string): number =>
  [...letters].reduce((total, letter) => total * 26 + parseInt(letter, 36) - 9, 0) - 1;
const formatColumn = (index: number): string =>
  (index < 26 ? "" : formatColumn(Math.floor(index / 26) - 1)) + (index % 26 + 10).toString(36).toUpperCase();

export const formatCell = (row: number, column: number): string => `${formatColumn(column)}${row + 1}`;
export const formatRange = ({ sheet, top, left, bottom, right }: GridRange): string =>
  `${sheet.id}!${formatCell(top, left)}:${formatCell(bottom, right)}`;

export const getSheet = (sheets: Sheet[], id: string): Sheet =>
  sheets.find((sheet) => sheet.id === id) ?? throwApiError(90215, "sheetId not found", 200);

/** Parses the API's four range forms. `range` must use a sheet id, not a title, and lie within the grid. */
export function parseRange(sheets: Sheet[], range: string): GridRange {
  const [, id, firstColumn, firstRow, lastColumn, lastRow] = RANGE_PATTERN.exec(range) ??
    throwApiError(90202, "validate RangeVal fail", 200);
  const sheet = getSheet(sheets, id);
  const top = Number(firstRow || 1) - 1;
  const bottom = Number(lastRow || sheet.rowCount) - 1;
  const [left, right] = firstColumn
    ? [firstColumn, lastColumn].map(parseColumn)
    : [0, Math.min(sheet.columnCount, MAX_DEFAULT_COLUMNS) - 1];
  const isInBounds = top >= 0 && top <= bottom && bottom < sheet.rowCount && left <= right && right < sheet.columnCount;
  return isInBounds ? { sheet, top, left, bottom, right } : throwApiError(90202, "validate RangeVal fail", 200);
}

export const mapRange = <T>(
  { top, left, bottom, right }: GridRange,
  mapCell: (row: number, column: number) => T,
): T[][] =>
  Array.from(
    { length: bottom - top + 1 },
    (_, row) => Array.from({ length: right - left + 1 }, (_, column) => mapCell(top + row, left + column)),
  );

export const ensureCell = (sheet: Sheet, row: number, column: number): Cell =>
  (sheet.cells[row] ??= [])[column] ??= { value: null };

const getFormula = (value: Value): string | undefined =>
  typeof value === "object" && value && "type" in value && value.type === "formula" ? value.text : undefined;

/** Evaluates a formula. Only `SUM` or `PRODUCT` of a range, and the product of two cells, are supported. */
function evaluateValue(sheet: Sheet, value: Value, depth = 0): Value {
  const formula = getFormula(value);
  if (formula === undefined) return value;
  // The API returns no result for an array formula or a reference to another spreadsheet.
  if (/^=(ARRAYFORMULA|FILTER|UNIQUE|IMPORTRANGE)\(/i.test(formula)) return null;
  const [, name, range] = /^=(SUM|PRODUCT)\(([A-Z]+\d+:[A-Z]+\d+)\)$/.exec(formula) ?? [];
  const ranges = range
    ? [range]
    : /^=([A-Z]+\d+)\*([A-Z]+\d+)$/.exec(formula)?.slice(1).map((cell) => `${cell}:${cell}`);
  if (!ranges || depth > 3) return "#NAME?";
  const evaluateCell = (row: number, column: number): Value =>
    evaluateValue(sheet, sheet.cells[row]?.[column]?.value ?? null, depth + 1);
  const numbers = ranges.flatMap((part) => mapRange(parseRange([sheet], `${sheet.id}!${part}`), evaluateCell).flat())
    .filter((operand) => typeof operand === "number");
  return name === "SUM" ? numbers.reduce((a, b) => a + b, 0) : numbers.reduce((a, b) => a * b, 1);
}

/** Applies the API's render options. By default a formula is returned as text, and a date as a number. */
export function renderCell(sheet: Sheet, cell: Cell | undefined, options: URLSearchParams): Value {
  if (!cell) return null;
  const mode = options.get("valueRenderOption") ?? "";
  const { formatter = "" } = cell;
  const value = /ormattedValue$/.test(mode) ? evaluateValue(sheet, cell.value) : getFormula(cell.value) ?? cell.value;
  if (typeof value !== "number") return value;
  const showsDates = mode === "FormattedValue" || options.get("dateTimeRenderOption") === "FormattedString";
  if (!formatter.startsWith("yyyy") || !showsDates) return mode === "FormattedValue" ? String(value) : value;
  const iso = new Date(Math.round((value - EPOCH_DAY) * DAY_MS)).toISOString();
  return iso.slice(0, formatter.length).replace("T", " ").replaceAll("-", formatter[4]);
}

/** Checks a write against the documented limits. */
export function validateWrite({ top, left, bottom, right }: GridRange, values: Value[][]): void {
  if (bottom - top >= 5000 || right - left >= 100) throwApiError(90226, "excess limit", 200);
  if (values.length > bottom - top + 1 || values.some((row) => row.length > right - left + 1)) {
    throwApiError(90202, "the values exceed the range", 200);
  }
  for (const value of values.flat()) {
    if (typeof value === "boolean" || /^=IMPORTRANGE\(/i.test(getFormula(value) ?? "")) {
      throwApiError(90204, "invalid cell type", 200);
    }
    if (typeof value === "string" && value.length > 50_000) throwApiError(90222, "cell too large", 200);
  }
}

export function storeValues({ sheet, top, left }: Pick<GridRange, "sheet" | "top" | "left">, values: Value[][]): void {
  values.forEach((row, rowOffset) =>
    row.forEach((value, columnOffset) =>
      ensureCell(sheet, top + rowOffset, left + columnOffset).value = value === "" ? null : value
    )
  );
}

/** Inserts `count` rows or columns at `index`. A negative `count` deletes them. */
export function resizeSheet(sheet: Sheet, dimension: string, index: number, count: number): void {
  const countKey = dimension === "ROWS" ? "rowCount" : "columnCount";
  if (Math.abs(count) > 5000) throwApiError(90226, "excess limit", 200);
  if (index < 0 || index - Math.min(count, 0) > sheet[countKey] || sheet[countKey] + count < 1) {
    throwApiError(90212, "wrong row or column", 200);
  }
  const lines: unknown[][] = dimension === "ROWS" ? [sheet.cells] : sheet.cells;
  for (const line of lines) {
    if (index < line?.length) line.splice(index, Math.max(-count, 0), ...Array(Math.max(count, 0)));
  }
  sheet[countKey] += count;
}
