/**
 * Applies `grid_layout.ts` to the rows of a file.
 * @module
 */
import { type Cell, EMPTY_CELL, isBlankCell, type TableRow } from "../../files/table_model.ts";
import { normalizeName } from "../matching.ts";
import { classifyRows, findHeaderRow, type GridCell, type GridRow, MAX_HEADER_SEARCH_ROWS } from "./grid_layout.ts";

const SUBTOTAL_LABEL = /(合计|总计|小计)$/;

/** Returns the cell at `column`. A vertically merged range has its value in each row, in its first column. */
export function getCell({ cells }: TableRow, column: number): Cell {
  const { mergeOrigin } = cells[column] ?? EMPTY_CELL;
  return mergeOrigin?.column === column ? mergeOrigin.cell : cells[column] ?? EMPTY_CELL;
}

export const listHeaderNames = (row: TableRow): string[] =>
  row.cells.map((_, column) => getCell(row, column).text.trim());

function toGridCell(cell: Cell): GridCell | undefined {
  if (cell.mergeOrigin) {
    return isBlankCell(cell.mergeOrigin.cell) ? undefined : { ...toGridCell(cell.mergeOrigin.cell)!, isRepeated: true };
  }
  if (isBlankCell(cell)) return;
  const text = cell.text.trim();
  const number = typeof cell.value === "number" ? cell.value : Number(text.replace(/[,¥￥$](?=-?\d)/g, ""));
  return { text, number: Number.isFinite(number) ? number : undefined, dateTime: cell.date };
}

const toGridRow = ({ number, cells }: TableRow): GridRow => ({ number, cells: cells.map(toGridCell) });

/** Returns the first row with the most names that `isKnownName` accepts, or undefined if no row has one. */
export function findKnownHeader(
  rows: readonly TableRow[],
  isKnownName: (name: string) => boolean,
): TableRow | undefined {
  const candidates = rows.slice(0, MAX_HEADER_SEARCH_ROWS);
  const counts = candidates.map((row) =>
    new Set(listHeaderNames(row).filter((name) => name && isKnownName(name))).size
  );
  return candidates[counts.indexOf(Math.max(...counts, 1))];
}

/** Returns the row `headerRow`, or else the first wide row. Row 0 stands for a header without names. */
export function selectHeader(rows: readonly TableRow[], headerRow?: number): TableRow {
  const candidates = rows.filter(({ number }, index) => index < MAX_HEADER_SEARCH_ROWS || number === headerRow);
  const { number } = findHeaderRow(candidates.map(toGridRow), [], headerRow);
  return candidates.find((row) => row.number === number) ?? { number, cells: [] };
}

/** Whether the only text of `row` is a label such as "华东 小计". Its numbers need not be sums of several rows. */
function isSubtotal({ cells }: GridRow): boolean {
  const labels = cells.flatMap((cell) => cell && !cell.isRepeated && cell.number === undefined ? cell.text : []);
  return labels.length === 1 && SUBTOTAL_LABEL.test(normalizeName(labels[0]));
}

/** Returns the numbers of the `rows` below `header` that are not data, and of the others that may not be. */
export function findNonDataRows(
  rows: readonly TableRow[],
  header: TableRow,
): { excluded: number[]; doubtful: number[] } {
  const { excludedRows, doubtfulRows } = classifyRows(rows.map(toGridRow), toGridRow(header));
  const { subtotals = [], others = [] } = Object.groupBy(
    doubtfulRows,
    (row) => isSubtotal(row) ? "subtotals" : "others",
  );
  return {
    excluded: [...excludedRows, ...subtotals].map(({ number }) => number),
    doubtful: others.map(({ number }) => number),
  };
}
