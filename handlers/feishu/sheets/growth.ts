/**
 * Adds rows and columns at the end of a sheet, because the API rejects a write outside it.
 * @module
 */
import { tooLarge } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context } from "../types.ts";
import { type Area, MAX_ROWS } from "./ranges.ts";
import { refreshSheet, type Sheet } from "./sheet.ts";

export type GrowthContext = Context<"sheets.v2.dimension.add" | "sheets.v3.spreadsheetSheet.query">;

/** One request that adds `count` rows or columns, after which the sheet has `total`. */
export interface Growth {
  majorDimension: string;
  count: number;
  total: number;
}

const SHEET_LIMITS = { cells: 5_000_000, columns: 13_000 };

/** Returns the requests that make `sheet` contain `area`, with up to `spareRows` more rows if it needs any. */
export function listGrowth(sheet: Sheet, { bottom, right }: Pick<Area, "bottom" | "right">, spareRows = 0): Growth[] {
  const rows = Math.max(bottom, sheet.rows);
  const columns = Math.max(right, sheet.columns);
  if (rows * columns > SHEET_LIMITS.cells || columns > SHEET_LIMITS.columns) {
    throw tooLarge(
      `The write needs ${rows} rows by ${columns} columns; a sheet has at most 5,000,000 cells and 13,000 columns.`,
      "Check the range, or add a sheet.",
    );
  }
  const maxRows = Math.min(Math.max(rows, sheet.rows + MAX_ROWS), Math.floor(SHEET_LIMITS.cells / columns));
  const sizes = {
    ROWS: [sheet.rows, rows > sheet.rows ? Math.min(rows + spareRows, maxRows) : rows],
    COLUMNS: [sheet.columns, columns],
  };
  return Object.entries(sizes).flatMap(([majorDimension, [currentSize, targetSize]]) =>
    Array.from({ length: Math.ceil((targetSize - currentSize) / MAX_ROWS) }, (_, index) => {
      const size = currentSize + index * MAX_ROWS;
      const count = Math.min(targetSize - size, MAX_ROWS);
      return { majorDimension, count, total: size + count };
    })
  );
}

const confirmGrowth = defineOperation(
  "sheets.confirm_growth",
  async ({ sheet, growth }: { sheet: Sheet; growth: Growth }, context: GrowthContext) => {
    const { rows, columns } = await refreshSheet(sheet, context);
    return (growth.majorDimension === "ROWS" ? rows : columns) >= growth.total && {};
  },
);

/** Plans one request. `growth` may be a reference, and the step is skipped if that resolves to undefined. */
export function planGrowth(sheet: Sheet, growth: Growth, { plan }: GrowthContext): void {
  const dimension = { sheetId: sheet.sheet_id, majorDimension: growth.majorDimension, length: growth.count };
  plan.add("sheets.v2.dimension.add", { path: { spreadsheet_token: sheet.spreadsheet_token }, body: { dimension } }, {
    when: growth.count,
    confirm: { operation: confirmGrowth, input: { sheet, growth } },
  });
}
