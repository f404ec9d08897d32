/**
 * Exports the values of a range. Its top left cell becomes A1, and blank rows and columns at its end are omitted.
 * @module
 */
import { isPortableDate, type OutputCell } from "../../../src/files/writers/cell.ts";
import { TableExport } from "../shared/table_export.ts";
import type { Handler } from "../types.ts";
import { reportArrayFormulas } from "./array_formulas.ts";
import { decodeCell } from "./cells.ts";
import { getWindowHeight, Grid, type Row } from "./grid.ts";
import { type Area, clampRange, getWidth, splitIntoTiles } from "./ranges.ts";

/** `displayed` is the same cell, read with dates as text. */
function convertCell(value: unknown, displayed: unknown): OutputCell {
  if (typeof value !== "number" || typeof displayed !== "string") return decodeCell(value) ?? "";
  // A duration such as 36:00 is not a date.
  const isDate = /^-?\d+:/.test(displayed) ? value >= 0 && value < 1 : isPortableDate(value);
  return isDate ? { serial: value } : displayed;
}

/** Returns each row of `window`, without its trailing blank cells. */
async function readTypedRows(grid: Grid, window: Area): Promise<OutputCell[][]> {
  const values = await grid.readValues(window, { keepsSerials: true });
  // The API does not return a cell's format, so a date is a number that a second read returns as text.
  const hasNumbers = values.some((row) => row.some((value) => typeof value === "number"));
  const displayed = hasNumbers ? await grid.readValues(window) : [];
  return values.map((row, rowIndex) => {
    const cells = row.map((value, index) => convertCell(value, displayed[rowIndex]?.[index]));
    return cells.slice(0, cells.findLastIndex((cell) => cell !== "") + 1);
  });
}

export const exportRange: Handler<"sheets.export_range"> = async ({ sheet, range, path }, context) => {
  const output = await TableExport.create(path, context);
  const area = clampRange(sheet, range);
  const grid = new Grid(sheet, context, "UnformattedValue");
  const rows: OutputCell[][] = [];
  let rowCount = 0;
  let columnCount = 0;
  for (const window of splitIntoTiles(area, getWindowHeight(area), getWidth(area))) {
    for (const cells of await readTypedRows(grid, window)) {
      rows.push(cells);
      if (cells.length > 0) rowCount = rows.length;
      columnCount = Math.max(columnCount, cells.length);
    }
    await output.checkProgress(rowCount, columnCount);
  }
  rows.length = rowCount;
  const numberedRows = rows.map((cells, index) => ({ row: area.top + index, cells }) as Row);
  await reportArrayFormulas(sheet, area, numberedRows, context);

  const paddedRows = rows.map((cells) => Array.from({ length: columnCount }, (_, index) => cells[index]));
  context.plan.show("exported_rows", rowCount);
  return { ...await output.planSave(sheet.title, paddedRows), sheet: sheet.title, rows: rowCount };
};
