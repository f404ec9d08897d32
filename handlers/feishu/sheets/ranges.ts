/**
 * Parses and formats A1 notation. Row and column numbers are 1-based, and ranges are inclusive.
 * @module
 */
import { invalid, tooLarge } from "../../../src/core/errors.ts";
import { formatColumnLetters } from "../../../src/files/table_model.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Sheet } from "./sheet.ts";

/** A rectangle of cells. */
export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** A parsed range. A missing bound defaults to the sheet's boundary. */
export interface Range extends Partial<Area> {
  sheet?: string;
}

/** Whole rows or columns, in the API's format. */
export interface Dimension {
  sheetId: string;
  majorDimension: string;
  startIndex: number;
  endIndex: number;
}

/** The maximum size of one write request. */
export const MAX_ROWS = 5000;
export const MAX_COLUMNS = 100;

const CORNER = /^\$?([A-Z]{1,3})? ?\$?([1-9]\d{0,6})?$/;

export const formatColumn = (column: number): string => column === 0 ? "" : formatColumnLetters(column - 1);

const parseColumnName = (name: string): number =>
  [...name].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);

function parseCorner(text: string): { column?: number; row?: number } | undefined {
  const [, letters, digits] = CORNER.exec(text.trim()) ?? [];
  if (!letters && !digits) return;
  return { column: letters ? parseColumnName(letters) : undefined, row: digits ? Number(digits) : undefined };
}

const sortBounds = (a?: number, b?: number): (number | undefined)[] => a && b && a > b ? [b, a] : [a, b];

/** Returns undefined if `input` is not in A1 notation. */
export function tryParseRange(input: string): Range | undefined {
  const separatorIndex = Math.max(input.lastIndexOf("!"), input.lastIndexOf("！"));
  const title = input.slice(0, Math.max(separatorIndex, 0)).trim();
  const sheet = (/^['"‘“](.*)['"’”]$/s.exec(title)?.[1].replaceAll("''", "'") ?? title) || undefined;
  const cells = input.slice(separatorIndex + 1).normalize("NFKC").toUpperCase().trim();
  if (sheet && !cells) return { sheet };
  const corners = cells.split(/[:~\-–—〜到至]/).map(parseCorner);
  const first = corners[0];
  const last = corners.at(-1);
  // "A:3" pairs a column with a row, so it bounds neither.
  const isMismatched = first && last && !(first.row && last.row) && !(first.column && last.column);
  if (!first || !last || corners.length > 2 || isMismatched) return;
  const [top, bottom] = sortBounds(first.row, last.row);
  const [left, right] = sortBounds(first.column, last.column);
  return { sheet, top, left, bottom, right };
}

export function parseRange(input: string): Range {
  const range = tryParseRange(input);
  if (range) return range;
  throw invalid(
    `"${truncateText(input)}" is not a range.`,
    "Write it as A1:C9, A2:C, B:D or 3:5. Pass a sheet title as `sheet`.",
  );
}

export const formatCellAddress = (row: number, column: number): string => `${formatColumn(column)}${row}`;

export const formatArea = ({ top, left, bottom, right }: Area): string =>
  `${formatCellAddress(top, left)}:${formatCellAddress(bottom, right)}`;

/** Formats `area` as an API range, such as `s1!A1:C9`. */
export const formatApiRange = ({ sheet_id }: Sheet, area: Area): string => `${sheet_id}!${formatArea(area)}`;

/** Removes the sheet id from an API range. */
export const stripSheetId = (apiRange: string): string => apiRange.split("!")[1] ?? "the whole sheet";

export const getHeight = ({ top, bottom }: Area): number => bottom - top + 1;
export const getWidth = ({ left, right }: Area): number => right - left + 1;
export const isOverlapping = (a: Area, b: Area): boolean =>
  a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;
export const countCells = (area: Area): number => getHeight(area) * getWidth(area);

/**
 * Clamps `range` to the sheet, because the API rejects an out-of-bounds range. Throws if it starts outside the sheet.
 */
export function clampRange({ title, rows, columns }: Sheet, range: Range = {}): Area {
  const { top = 1, left = 1, bottom = rows, right = columns } = range;
  if (top <= rows && left <= columns) {
    return { top, left, bottom: Math.min(bottom, rows), right: Math.min(right, columns) };
  }
  const message = `${formatCellAddress(top, left)} is outside "${title}", which ends at ${
    formatCellAddress(rows, columns)
  }.`;
  throw invalid(message, "Pass a `range` inside the sheet.");
}

/** Splits `area` into tiles of at most `maxRows` by `maxColumns`, in row-major order. */
export function* splitIntoTiles(area: Area, maxRows = MAX_ROWS, maxColumns = MAX_COLUMNS): Generator<Area> {
  for (let top = area.top; top <= area.bottom; top += maxRows) {
    const bottom = Math.min(top + maxRows - 1, area.bottom);
    for (let left = area.left; left <= area.right; left += maxColumns) {
      yield { top, left, bottom, right: Math.min(left + maxColumns - 1, area.right) };
    }
  }
}

/** Returns disjoint rectangles that cover exactly the cells for which `mask` is true. `mask` starts at `top`, `left`. */
export function listRectangles(mask: (boolean | null)[][], { top, left }: Pick<Area, "top" | "left">): Area[] {
  const rectangles: Area[] = [];
  const latestByLeft = new Map<number, Area>();
  for (const [rowIndex, cells] of mask.entries()) {
    const row = top + rowIndex;
    for (let start = 0; start < cells.length; start++) {
      if (!cells[start] || cells[start - 1]) continue;
      let end = start;
      while (cells[end + 1]) end++;
      const above = latestByLeft.get(start);
      if (above?.bottom === row - 1 && above.right === left + end) above.bottom = row;
      else {
        const rectangle = { top: row, left: left + start, bottom: row, right: left + end };
        rectangles.push(rectangle);
        latestByLeft.set(start, rectangle);
      }
    }
  }
  return rectangles;
}

/** Converts a range of whole rows or columns, such as 3:5 or B:C, to a `Dimension`. */
export function toDimension(sheet: Sheet, range: Range): Dimension {
  const { top, left, bottom, right } = range;
  const isRows = !left && !right;
  const [startIndex, endIndex] = isRows ? [top, bottom] : [left, right];
  if (!startIndex || !endIndex || (!isRows && (top || bottom))) {
    throw invalid("range must be whole rows or whole columns.", 'Write it as "3:5" or "B:C".');
  }
  if (endIndex - startIndex >= MAX_ROWS) {
    throw tooLarge(
      `range may span at most ${MAX_ROWS} rows or columns, but spans ${endIndex - startIndex + 1}.`,
      "Split it across several calls.",
    );
  }
  clampRange(sheet, range);
  return { sheetId: sheet.sheet_id, majorDimension: isRows ? "ROWS" : "COLUMNS", startIndex, endIndex };
}

/** Like {@link toDimension}, with `endIndex` clamped to the sheet's size. */
export function toClampedDimension(sheet: Sheet, range: Range): Dimension {
  const dimension = toDimension(sheet, range);
  const size = dimension.majorDimension === "ROWS" ? sheet.rows : sheet.columns;
  return { ...dimension, endIndex: Math.min(dimension.endIndex, size) };
}

export const formatDimension = ({ majorDimension, startIndex, endIndex }: Dimension): string =>
  [startIndex, endIndex].map(majorDimension === "COLUMNS" ? formatColumn : String).join(":");
