/**
 * Reads cells as they are stored, and not as they are displayed, so that they can be compared and written back.
 * @module
 */
import { ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { computeDigest } from "../../../src/utils/digest.ts";
import { isRecord, type Scalar } from "../../../src/utils/json.ts";
import type { Context } from "../types.ts";
import { decodeCell } from "./cells.ts";
import { getWindowHeight, Grid } from "./grid.ts";
import { getMentionedId } from "./mentions.ts";
import { type Area, clampRange, formatCellAddress, getWidth, splitIntoTiles } from "./ranges.ts";
import { isTextSegment, listSegments } from "./rich_text.ts";
import { refreshSheet, type Sheet } from "./sheet.ts";

export type SnapshotEndpoint = "sheets.v2.values.get" | "sheets.v3.spreadsheetSheet.query";
export type SnapshotContext = Context<SnapshotEndpoint>;

/** Rows of cell values in the API's write format. A blank cell is "", and null is a cell that is not included. */
export type Matrix<T = unknown> = (T | null)[][];

/** The location of a matrix's first cell. */
export interface Origin {
  sheet: Sheet;
  top: number;
  left: number;
}

/** The cells for which `mask` has a 1. */
export interface Selection extends Origin {
  mask: Matrix<1>;
}

const INVALID_RANGE_CODE = 90202;
const MAX_CONTENT_KEYS = 10_000;
const SIGNIFICANT_DIGITS = 15;

/** Maps each included cell of `matrix`. The indexes are 0-based. */
export const mapCells = <T, Result>(
  matrix: Matrix<T>,
  mapCell: (value: T, rowIndex: number, columnIndex: number) => Result | null,
): Matrix<Result> =>
  matrix.map((row, rowIndex) =>
    row.map((value, columnIndex) => value === null ? null : mapCell(value, rowIndex, columnIndex))
  );

export const listCells = <T>(matrix: Matrix<T>): T[] => matrix.flat().filter((value) => value !== null);

export function getBoundingArea(rows: unknown[][], { top, left }: Pick<Area, "top" | "left">): Area {
  const width = rows.reduce((maxWidth, row) => Math.max(maxWidth, row.length), 1);
  return { top, left, bottom: top + rows.length - 1, right: left + width - 1 };
}

export const getFormula = (value: unknown): string | undefined =>
  isRecord(value) && value.type === "formula" ? String(value.text) : undefined;

/** Whether `value` is a formula that refers to another spreadsheet, which the API cannot write. */
export const isImportFormula = (value: unknown): boolean =>
  /\bIMPORTRANGE\s*\(/i.test(getFormula(value)?.replace(/"[^"]*"/g, "") ?? "");

/**
 * Returns a string that is equal for a written value and for the value that is read back. Feishu may round a number,
 * change the case and spacing of a formula, and convert a URL or an e-mail address in a string to a link segment.
 */
function getValueKey(value: unknown): string {
  if (typeof value === "number") return String(Number(value.toPrecision(SIGNIFICANT_DIGITS)));
  const formula = getFormula(value);
  if (formula) {
    return formula.replace(/("[^"]*")|[^"]+/g, (code, text) => text ?? code.replace(/\s/g, "").toUpperCase());
  }
  const segments = listSegments(value);
  // A mention is identified by its person, whose name may be read back in another language.
  if (segments.some(getMentionedId)) {
    return getValueKey(segments.map((segment) => {
      const id = getMentionedId(segment);
      return id ? { type: "url", text: "@", link: id } : segment;
    }));
  }
  if (!segments.every(isTextSegment)) return JSON.stringify(value);
  // A single segment may be read back in an array, and with properties that were not written.
  const richSegments = segments.filter((segment) => segment.segmentStyle || decodeCell(segment) !== segment.text)
    .map(({ text, link, segmentStyle }) => [text, link, segmentStyle]);
  return JSON.stringify(richSegments.length > 0 ? [decodeCell(value), richSegments] : decodeCell(value));
}

export const isSameValue = (a: unknown, b: unknown): boolean => a === b || getValueKey(a) === getValueKey(b);

/** Returns a string that identifies a row's content, regardless of its trailing blank cells. */
export const getRowKey = (row: unknown[] = []): string =>
  row.slice(0, row.findLastIndex((value) => value !== "") + 1).map(getValueKey).join("\n");

/** Returns the stored values of `area`, which must be inside the sheet. */
async function fetchWindow(sheet: Sheet, area: Area, context: SnapshotContext): Promise<unknown[][]> {
  const values = await new Grid(sheet, context).readValues(area, { keepsSerials: true });
  const startsWithEquals = (value: unknown): boolean => typeof value === "string" && value.startsWith("=");
  // The API returns a formula as a string. Only its evaluation distinguishes it from text that starts with "=".
  const results = values.some((row) => row.some(startsWithEquals))
    ? await new Grid(sheet, context, "UnformattedValue").readValues(area)
    : [];
  return values.map((row, rowIndex) =>
    row.map((value, columnIndex) =>
      startsWithEquals(value) && results[rowIndex]?.[columnIndex] !== value
        ? { type: "formula", text: value }
        : value ?? ""
    )
  );
}

/** Returns one row for each row of `area` inside the sheet. A row may lack trailing blank cells. */
async function collectWindows(
  sheet: Sheet,
  area: Area,
  fetchRows: (window: Area) => Promise<unknown[][]>,
): Promise<unknown[][]> {
  if (area.top > sheet.rows || area.left > sheet.columns) return [];
  const clamped = clampRange(sheet, area);
  const rows: unknown[][] = [];
  for (const window of splitIntoTiles(clamped, getWindowHeight(clamped), getWidth(clamped))) {
    rows.push(...await fetchRows(window));
  }
  return rows;
}

/** Returns the stored values of the rows of `area`. The size of `sheet` must be current. */
export const fetchStoredRows = (sheet: Sheet, area: Area, context: SnapshotContext): Promise<unknown[][]> =>
  collectWindows(sheet, area, (window) => fetchWindow(sheet, window, context));

/** Returns the stored value of each cell that `mask` includes. The size of the sheet must be current. */
export async function fetchCells(origin: Origin, mask: Matrix, context: SnapshotContext): Promise<Matrix> {
  const rows = await fetchStoredRows(origin.sheet, getBoundingArea(mask, origin), context);
  return mapCells(mask, (_, row, column) => rows[row]?.[column] ?? "");
}

/** Like {@link fetchCells}, but returns what a read with `renderOption` prints for each cell. */
export async function fetchRenderedCells(
  { renderOption, ...origin }: Origin & { renderOption: string },
  mask: Matrix,
  context: SnapshotContext,
): Promise<Matrix<Scalar>> {
  const grid = new Grid(origin.sheet, context, renderOption);
  const rows = await collectWindows(origin.sheet, getBoundingArea(mask, origin), (window) => grid.readValues(window));
  return mapCells(mask, (_, row, column) => decodeCell(rows[row]?.[column]));
}

/** Like {@link fetchCells}, but returns the text that each cell displays. */
export const fetchDisplayedCells = async (
  origin: Origin,
  mask: Matrix,
  context: SnapshotContext,
): Promise<Matrix<string>> =>
  mapCells(
    await fetchRenderedCells({ ...origin, renderOption: "FormattedValue" }, mask, context),
    (value) => String(value),
  );

/** Like {@link fetchCells}, for a sheet whose size may have changed. */
export async function refetchCells(origin: Origin, mask: Matrix, context: SnapshotContext): Promise<Matrix> {
  const { bottom, right } = getBoundingArea(mask, origin);
  if (bottom <= origin.sheet.rows && right <= origin.sheet.columns) {
    const cells = await tryCall(fetchCells(origin, mask, context));
    if (!(cells instanceof ToolError)) return cells;
    if (cells.info.api_code !== INVALID_RANGE_CODE) throw cells;
  }
  return await fetchCells({ ...origin, sheet: await refreshSheet(origin.sheet, context) }, mask, context);
}

const readCells = defineOperation(
  "sheets.read_cells",
  ({ mask, ...origin }: Selection, context: SnapshotContext) => refetchCells(origin, mask, context),
);

/** Locks the spreadsheet, with one content key for each cell of `matrix`, or as a whole if there are too many. */
export function lockCells({ sheet, top, left }: Origin, matrix: Matrix, { plan }: SnapshotContext): void {
  const keys = listCells(matrix).length > MAX_CONTENT_KEYS ? undefined : listCells(
    mapCells(matrix, (_, row, column) => `${sheet.sheet_id}!${formatCellAddress(top + row, left + column)}`),
  );
  plan.lock(sheet.spreadsheet_token, keys);
}

/** Makes the next step depend on the cells still having the values in `current`. */
export function expectCells(origin: Origin, current: Matrix, context: SnapshotContext): void {
  lockCells(origin, current, context);
  context.plan.expect(readCells, { ...origin, mask: mapCells(current, () => 1 as const) }, current);
}

/**
 * Confirms a write of `after` over `before`. A request is atomic, so the cells that a third party has edited since are
 * ignored, and the other changed cells must agree.
 */
export const confirmCells = defineOperation(
  "sheets.confirm_cells",
  async ({ before, after, ...origin }: Origin & { before: Matrix; after: Matrix }, context: SnapshotContext) => {
    const changed = mapCells(after, (value, row, column) => isSameValue(value, before[row][column]) ? null : value);
    if (listCells(changed).length === 0) return {};
    const current = await refetchCells(origin, changed, context);
    const [hasBefore, hasAfter] = [before, after].map((expected) =>
      listCells(mapCells(current, (value, row, column) => isSameValue(value, expected[row][column]))).includes(true)
    );
    return hasBefore === hasAfter ? undefined : hasAfter && {};
  },
);

/** Returns the digest of a sheet that contains `rows` from A1. It does not depend on the size of the sheet. */
export const computeContentDigest = (rows: unknown[][]): Promise<string> =>
  computeDigest(rows.map((row, index) => [index, getRowKey(row)]).filter(([, key]) => key));

/** Returns the digest of every cell value of `sheet`, whose size must be current. */
export const fetchContentDigest = async (sheet: Sheet, context: SnapshotContext): Promise<string> =>
  await computeContentDigest(await fetchStoredRows(sheet, clampRange(sheet), context));
