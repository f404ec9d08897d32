import { id, integer, list, type Param, record } from "../../../src/declaration/mod.ts";

/** The parameters that select the rows and columns of a CSV or xlsx file. */
export const IMPORT_PARAMS: Record<string, Param> = {
  worksheet: id("In the file.").optional(),
  header_row: integer("Detected by default; 0 for none.").range(0, 1_048_576).optional(),
  columns: record('Renames or omits columns of the file: {"Cust.": "Customer", "F": null}.').optional(),
  skip_rows: list(integer()).optional(),
  keep_rows: list(integer(), "Rows that only look like totals or notes.").optional(),
};

export const IMPORT_RESULT = "skipped_rows?: string; skipped_columns?: string[]";
