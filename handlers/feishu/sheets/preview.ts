/**
 * Shows the cells that a write overwrites or deletes.
 * @module
 */
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { decodeCell } from "./cells.ts";
import { Grid, type Row } from "./grid.ts";
import { inferNumberFormat } from "./number_formats.ts";
import { clampRange, formatCellAddress, type Range } from "./ranges.ts";
import { refreshSheet, type Sheet } from "./sheet.ts";
import { getFormula, mapCells, type Matrix, type Origin, type SnapshotContext } from "./snapshot.ts";

/** Whether `value` is a date's serial number, given the text that its cell displays. */
export const isDateValue = (value: unknown, displayedText: string): boolean =>
  /yyyy|HH/.test(inferNumberFormat(value, displayedText));

function describeValue(value: unknown, displayedText = ""): PreviewValue {
  const text = getFormula(value);
  if (text) return { label: "formula_value", values: { text } };
  // Other numbers are shown unrounded.
  return isDateValue(value, displayedText) ? displayedText : String(decodeCell(value));
}

/** Shows one change for each cell of `after`. `displayed` has the text that the cells of `before` display. */
export function showCellChanges(
  { top, left, before, after, displayed }: Origin & { before: Matrix; after: Matrix; displayed: Matrix<string> },
  { plan }: SnapshotContext,
): void {
  mapCells(after, (value, row, column) =>
    plan.change(
      [formatCellAddress(top + row, left + column)],
      describeValue(before[row][column], displayed[row]?.[column] ?? ""),
      describeValue(value),
    ));
}

const fetchRows = (sheet: Sheet, range: Range, context: SnapshotContext): Promise<Row[]> =>
  Array.fromAsync(new Grid(sheet, context).iterateRows(clampRange(sheet, range)));

const readRows = defineOperation(
  "sheets.read_rows",
  async ({ sheet, range }: { sheet: Sheet; range: Range }, context: SnapshotContext) =>
    await fetchRows(await refreshSheet(sheet, context), range, context),
);

/** Shows and watches the content of `range`, which the next step deletes. Returns the number of non-blank cells. */
export async function planContentDeletion(sheet: Sheet, range: Range, context: SnapshotContext): Promise<number> {
  const { plan } = context;
  const rows = await fetchRows(sheet, range, context);
  plan.lock(sheet.spreadsheet_token);
  plan.expect(readRows, { sheet, range }, rows);
  for (const { row, cells } of rows) plan.change([{ label: "row_number", values: { row } }], cells.join(" | "));
  const count = rows.flatMap(({ cells }) => cells).filter((cell) => cell !== "").length;
  plan.note("deleted_cells", { count });
  return count;
}
