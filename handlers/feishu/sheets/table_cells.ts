/**
 * Reads an area of a sheet as typed cells, for use as a table.
 * @module
 */
import { tooLarge } from "../../../src/core/errors.ts";
import { MAX_DATE_SERIAL } from "../../../src/files/table_model.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { roundFloatError } from "../../../src/handler/tables/decimals.ts";
import type { GridCell, GridRow } from "../../../src/handler/tables/grid_layout.ts";
import { tryParseNumber } from "../bitable/numbers.ts";
import { ARRAY_FORMULA } from "./array_formulas.ts";
import { decodeCell, encodeDate, formatSerial } from "./cells.ts";
import { getWindowHeight, Grid, type GridContext } from "./grid.ts";
import { type Area, countCells, formatArea, formatColumn, getWidth, splitIntoTiles } from "./ranges.ts";
import type { Sheet } from "./sheet.ts";

const MAX_CELLS = 3_000_000;
const TIME_OF_DAY = /^\D{0,3}\d+[:时]/;
/** Captures the columns of the first range of a formula that summarizes cells. */
const SUMMARY_FORMULA = /^=\s*(?:ROUND\(\s*)?(?:SUM\(|AVERAGE\(|SUBTOTAL\(\d+,)\s*\$?([A-Z]+)\$?\d+:\$?([A-Z]+)\$?\d/i;

/** Whether `formula` summarizes cells of its own column. A running total or a share refers to another column. */
function isColumnSummary(formula: string, column: number): boolean {
  const [, left, right] = SUMMARY_FORMULA.exec(formula.toUpperCase()) ?? [];
  return left === right && left === formatColumn(column);
}

/** `displayed` is the cell's value with a date as text. `stored` is its formula, or its value with a date as a serial. */
function parseGridCell(displayed: unknown, stored: unknown, column: number): GridCell | undefined {
  const value = decodeCell(displayed);
  const source = decodeCell(stored);
  const text = `${value}`.trim();
  const formula = typeof source === "string" && source !== value && source.startsWith("=") ? source : "";
  if (text === "" && !ARRAY_FORMULA.test(formula)) return;
  if (text === "") return { text: formula, isUnreadable: true };
  if (typeof value === "number") {
    const number = roundFloatError(value);
    return formula && isColumnSummary(formula, column)
      ? { text: `${number}`, number, isSummary: true }
      : { text: `${number}`, number };
  }
  const isSerial = typeof source === "number" && source >= 1 && source <= MAX_DATE_SERIAL && !TIME_OF_DAY.test(text);
  const serial = isSerial ? source : encodeDate(text)?.value as number | undefined;
  if (serial !== undefined) return { text, dateTime: formatSerial(serial) };
  // Most text has no digit, and a failed parse is slow.
  const number = /^[-+−－¥￥$€£.\s]*[\d０-９]/.test(text) ? tryParseNumber(text) : NaN;
  return Number.isNaN(number) ? { text } : { text, number, isText: true };
}

/** Copies the value of each merged area of `sheet` to its other cells in `rows`. */
function fillMerges(rows: readonly GridRow[], { merges = [] }: Sheet, area: Area): void {
  const rowsByNumber = new Map(rows.map((row) => [row.number, row]));
  for (const { top, left, bottom, right } of merges) {
    const cell = rowsByNumber.get(top)?.cells[left - area.left];
    if (!cell) continue;
    const repeatedCell = { ...cell, isRepeated: true };
    for (let row = top; row <= Math.min(bottom, area.bottom); row++) {
      const cells = rowsByNumber.get(row)?.cells ?? [];
      for (let column = left + Number(row === top); column <= Math.min(right, area.right); column++) {
        cells[column - area.left] = repeatedCell;
      }
    }
  }
}

/** Returns the non-blank rows of `area`. Throws `too_large` if it exceeds the cell limit. */
export async function readGridRows(sheet: Sheet, area: Area, context: GridContext): Promise<GridRow[]> {
  if (countCells(area) > MAX_CELLS) {
    throw tooLarge(
      `${formatArea(area)} has ${countCells(area)} cells, and at most ${MAX_CELLS} can be aggregated.`,
      "Pass a `range` with only the columns that are needed.",
    );
  }
  const windows = splitIntoTiles(area, getWindowHeight(area), getWidth(area));
  const rows = (await mapConcurrently(windows, async (window) => {
    const [displayed, stored] = await Promise.all([
      new Grid(sheet, context, "UnformattedValue").readValues(window),
      new Grid(sheet, context, "Formula").readValues(window, { keepsSerials: true }),
    ]);
    return displayed.flatMap((values, index): GridRow[] => {
      const length = Math.max(values.length, stored[index].length);
      const cells = Array.from(
        { length },
        (_, offset) => parseGridCell(values[offset], stored[index][offset], area.left + offset),
      );
      cells.length = cells.findLastIndex(Boolean) + 1;
      return cells.length > 0 ? [{ number: window.top + index, cells }] : [];
    });
  })).flat();
  fillMerges(rows, sheet, area);
  return rows;
}
