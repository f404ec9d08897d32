/**
 * The API does not return the results of array formulas or of `IMPORTRANGE`, so the cells that they fill read as blank.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { getWindowHeight, Grid, type GridContext, type Row } from "./grid.ts";
import { type Area, clampRange, formatCellAddress } from "./ranges.ts";
import type { Sheet } from "./sheet.ts";
import { getBoundingArea, type Matrix, type Origin } from "./snapshot.ts";

interface Position {
  row: number;
  column: number;
}

/** A formula whose outermost function, apart from `IFERROR`, returns an array. */
export const ARRAY_FORMULA =
  /^=\s*(?:IFERROR\(\s*)?(?:\{|(?:ARRAYFORMULA|IMPORTRANGE|FILTER|UNIQUE|SORT|SORTBY|SEQUENCE|TRANSPOSE|QUERY|SPLIT)\s*\()/i;

const listArrayFormulas = (rows: Row[]): Position[] =>
  rows.flatMap(({ row, cells }) =>
    cells.flatMap((cell, index) => ARRAY_FORMULA.test(`${cell}`) ? { row, column: index + 1 } : [])
  );

/** Returns the non-blank rows of the first window from A1 to `corner`, and the area below that window. */
async function readTopRows(
  sheet: Sheet,
  { bottom, right }: Pick<Area, "bottom" | "right">,
  context: GridContext,
): Promise<{ rows: Row[]; remainder: Area }> {
  const area = clampRange(sheet, { bottom, right });
  const windowBottom = Math.min(area.bottom, getWindowHeight(area));
  const rows = await new Grid(sheet, context).readWindow({ ...area, bottom: windowBottom });
  return { rows, remainder: { ...area, top: windowBottom + 1 } };
}

/** Adds a tip if `rows`, the content of `area`, have a column without data that an array formula may fill. */
export async function reportArrayFormulas(sheet: Sheet, area: Area, rows: Row[], context: GridContext): Promise<void> {
  const width = rows.reduce((maxWidth, { cells }) => Math.max(maxWidth, cells.length), 1);
  const dataRows = rows.filter(({ row }) => row > 1);
  const isBlankColumn = (index: number): boolean => dataRows.every(({ cells }) => (cells[index] ?? "") === "");
  if (!Array.from({ length: width }, (_, index) => index).some(isBlankColumn)) return;
  const addresses = listArrayFormulas((await readTopRows(sheet, area, context)).rows).slice(0, 10)
    .map(({ row, column }) => formatCellAddress(row, column));
  if (addresses.length === 0) return;
  context.tip(
    `Feishu does not return the results of the array or IMPORTRANGE formulas in ${addresses.join(", ")}, ` +
      "so cells that read as blank may show values. Read their source ranges.",
  );
}

/** Returns a cell of `values` that is inside a blank rectangle from `anchor`, which the formula there may fill. */
function findCoveredCell(
  anchor: Position,
  cellsByRow: ReadonlyMap<number, unknown[]>,
  { top, left, values }: Origin & { values: Matrix },
): Position | undefined {
  let { right } = getBoundingArea(values, { top, left });
  for (let row = anchor.row; row < top + values.length && right >= anchor.column; row++) {
    for (let column = anchor.column + Number(row === anchor.row); column <= right; column++) {
      if ((cellsByRow.get(row)?.[column - 1] ?? "") !== "") right = column - 1;
      else if ((values[row - top]?.[column - left] ?? "") !== "") return { row, column };
    }
  }
}

/** Throws if `values` fills a blank cell that may show a result of an array formula, which would then fail. */
export async function checkArrayResults(origin: Origin, values: Matrix, context: GridContext): Promise<void> {
  const { sheet, top, left } = origin;
  if (values.every((row) => row.every((value) => (value ?? "") === ""))) return;
  const { rows, remainder } = await readTopRows(sheet, getBoundingArea(values, origin), context);
  // A formula that this write replaces has no results to protect.
  const anchors = listArrayFormulas(rows).filter(({ row, column }) =>
    (values[row - top]?.[column - left] ?? null) === null
  );
  if (anchors.length === 0) return;
  const allRows = rows.concat(await Array.fromAsync(new Grid(sheet, context).iterateRows(remainder)));
  const cellsByRow = new Map(allRows.map(({ row, cells }) => [row, cells]));
  for (const anchor of anchors) {
    const cell = findCoveredCell(anchor, cellsByRow, { ...origin, values });
    if (!cell) continue;
    const [address, formulaAddress] = [cell, anchor].map(({ row, column }) => formatCellAddress(row, column));
    throw invalid(
      `${address} may show a result of the array formula in ${formulaAddress}. Feishu returns such a cell as blank.`,
      'Write "" to that cell. If it is blank in Feishu, use sheets.write_range with `overwrite`.',
    );
  }
}
