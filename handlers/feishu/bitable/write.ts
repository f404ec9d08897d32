import { invalid } from "../../../src/core/errors.ts";
import type { Handler } from "../types.ts";
import { encodeRows, hasValues } from "./encode.ts";
import { listNewRowProblems } from "./row_diff.ts";
import { createArgumentSource, type RowSource } from "./row_problems.ts";
import { lockRowKeys } from "./row_keys.ts";
import { showRows } from "./row_preview.ts";
import { planAdditions } from "./row_writes.ts";
import { getTablePath, loadTable, type Table } from "./schema.ts";

export async function planNewRecords(
  source: RowSource,
  table: Table,
  context: Parameters<Handler<"bitable.add_records">>[1],
): Promise<ReturnType<typeof planAdditions>> {
  const encoded = await encodeRows(source.records, table, context, { areNew: true });
  source.throwProblems(encoded.rows.flatMap(listNewRowProblems));
  const rows = encoded.rows.map(({ fields }) => ({ fields })).filter(({ fields }) => hasValues(fields));
  if (rows.length === 0) throw invalid(`${source.parameter} has no values.`, "Pass each row's values by field name.");
  context.plan.hide("records");
  context.plan.show("added_count", rows.length);
  await showRows("add", rows, table, context);
  // A later upsert in the same batch may use any field as its key.
  for (const field of table.fields) lockRowKeys({ path: table.path, keyColumns: [field], rows }, context);
  return planAdditions(rows, table, context);
}

export const addRecords: Handler<"bitable.add_records"> = async (args, context) =>
  planNewRecords(createArgumentSource(args.records), await loadTable(getTablePath(args), context), context);
