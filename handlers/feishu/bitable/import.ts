import { ToolError } from "../../../src/core/errors.ts";
import { type RowError, throwRowErrors } from "../../../src/files/row_errors.ts";
import { convertColumn, type DateOrder, type ValueType } from "../../../src/files/table_values.ts";
import {
  type ImportedTable,
  importTable,
  MAX_IMPORT_MEGABYTES,
  reportImport,
} from "../../../src/handler/tables/file_import.ts";
import type { UnknownRecord } from "../../../src/utils/json.ts";
import { fetchFile } from "../shared/files.ts";
import type { Handler } from "../types.ts";
import type { RowProblem, RowSource } from "./row_problems.ts";
import { type Field, type FieldKind, getTablePath, isAutomatic, loadTable } from "./schema.ts";
import { planUpsert } from "./upsert.ts";
import { planNewRecords } from "./write.ts";

const VALUE_TYPES: Partial<Record<FieldKind, ValueType>> = { number: "number", date: "date", url: "link" };

/** Returns the rows of a file as records without blank cells. Their errors include those of the conversion. */
function createRowSource({ rowNumbers, columns }: ImportedTable<Field>, dateOrder?: DateOrder): RowSource {
  const records = rowNumbers.map((): UnknownRecord => ({}));
  const cellErrors: RowError[] = [];
  for (const { cells, label, target } of columns) {
    convertColumn(cells, VALUE_TYPES[target!.kind] ?? "text", dateOrder).forEach((value, index) => {
      if (value instanceof ToolError) cellErrors.push({ rows: [rowNumbers[index]], column: label, error: value });
      else if (value !== undefined) records[index][target!.id] = value;
    });
  }
  const labels = new Map(columns.map(({ target, label }) => [target, label]));
  const invalidRows = new Set(cellErrors.flatMap(({ rows }) => rows));
  function throwProblems(problems: readonly RowProblem[]): void {
    const rowErrors = problems.map(({ index, duplicateIndex = index, field, error }) => (
      { rows: [rowNumbers[index], rowNumbers[duplicateIndex]], column: labels.get(field), error }
    ));
    // A row may lack its key only because that cell is invalid.
    throwRowErrors([...cellErrors, ...rowErrors.filter(({ rows, column }) => column || !invalidRows.has(rows[0]))]);
  }
  return { records, parameter: "file", formatRow: (index) => `row ${rowNumbers[index]}`, throwProblems };
}

export const importRecords: Handler<"bitable.import_records"> = async (args, context) => {
  const table = await loadTable(getTablePath(args), context);
  const file = await fetchFile(args.file, MAX_IMPORT_MEGABYTES, context);
  const imported = await importTable(file, { ...args, targets: table.fields }, context);
  const { columns = [], automaticColumns = [] } = Object.groupBy(
    imported.columns,
    ({ target }) => isAutomatic(target!) ? "automaticColumns" : "columns",
  );
  for (const { label } of automaticColumns) {
    imported.skippedColumns.push(label);
    context.tip(`Column "${label}" was skipped, because the Base generates that field's values.`);
  }
  for (const { label, target, cells } of columns) {
    const hasLinks = cells.some(({ text, link }) => link && !link.includes(text.trim()));
    if (hasLinks && target!.kind !== "url") {
      context.tip(`The hyperlinks in "${label}" were omitted; a url field keeps them.`);
    }
  }
  const source = createRowSource({ ...imported, columns }, args.date_order);
  const omissions = reportImport(imported, context.plan);
  if (args.key?.length) return { ...await planUpsert(source, { table, key: args.key }, context), ...omissions };
  return { ...await planNewRecords(source, table, context), ...omissions };
};
