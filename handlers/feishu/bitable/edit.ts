/**
 * Updates and deletes existing rows, by record id or by filter.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { isEmpty, type UnknownRecord } from "../../../src/utils/json.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Handler } from "../types.ts";
import type { Row } from "./cells.ts";
import { applyDateOffsets, type EncodedRow, encodeRows } from "./encode.ts";
import { findMatchedRows, type MatchedRows, type RowFilter } from "./matched_rows.ts";
import { createOptionDecoder } from "./option_ids.ts";
import { diffRow, partitionUpdates } from "./row_diff.ts";
import { getRowName, showRows, showUpdates } from "./row_preview.ts";
import { throwRowProblems } from "./row_problems.ts";
import { expectUnchangedRows, planDeletions, planUpdates, requireRows } from "./row_writes.ts";
import { getTablePath, isWritable, loadTable, type Table } from "./schema.ts";

type UpdateContext = Parameters<Handler<"bitable.update_records">>[1];

/** The stored rows of an update, and the new values of each in the same order. */
interface RowEdits extends Partial<MatchedRows> {
  rows: Map<string, Row>;
  encodedRows: EncodedRow[];
  /** Names the row at `index` in an error. */
  formatRowName?: (index: number) => string;
}

async function loadEditsById(
  records: readonly { record_id: string; fields: UnknownRecord }[],
  table: Table,
  context: UpdateContext,
): Promise<RowEdits> {
  const encoded = await encodeRows(records.map(({ fields }) => fields), table, context);
  const ids = records.map(({ record_id }) => record_id);
  const rowsById = await requireRows(ids, table, context);
  await createOptionDecoder(table, context, encoded.fields)([...rowsById.values()]);
  context.plan.hide("records", "view", "match");
  return { rows: new Map(ids.map((id) => [id, rowsById.get(id)!])), encodedRows: encoded.rows };
}

async function loadEditsByFilter(
  { set, ...filter }: RowFilter & { set?: UnknownRecord },
  table: Table,
  context: UpdateContext,
): Promise<RowEdits> {
  const { rows: [values], fields } = await encodeRows([set!], table, context);
  // The problem of a date offset depends on the row, and any other is reported even if no row matches.
  throwRowProblems(values.problems.filter(({ field }) => !field || !values.offsets.has(field)), () => "set");
  context.plan.show(
    "set",
    [...values.inputs].map(([{ name: field }, input]) => ({
      label: "cell",
      values: {
        field,
        value: isEmpty(input) ? { label: "cleared" } : typeof input === "string" ? input : JSON.stringify(input),
      },
    })),
  );
  const newValueLength = JSON.stringify(Object.values(values.fields)).length;
  const matched = await findMatchedRows(filter, { table, fields, newValueLength }, context);
  const rows = [...matched.rows.values()];
  return {
    ...matched,
    encodedRows: rows.map(() => ({ ...values, fields: { ...values.fields } })),
    formatRowName: (index) =>
      `"${truncateText(getRowName(rows[index], table, context), 30)}" (${rows[index].record_id})`,
  };
}

function checkUpdateArguments({ records, set }: Parameters<Handler<"bitable.update_records">>[0]): void {
  if (!records) {
    if (Object.keys(set ?? {}).length > 0) return;
    throw invalid("where requires `set`, with at least one field.", 'Pass the new values, such as {"Owner": "me"}.');
  }
  if (set) throw invalid("set applies only to the rows of `where`.", "Put each record's values in its `fields`.");
  const seen = new Set<string>();
  const duplicateId = records.map(({ record_id }) => record_id).find((id) => seen.size === seen.add(id).size);
  if (duplicateId) {
    throw invalid(
      `records contains record_id ${truncateText(duplicateId)} twice.`,
      "Pass each record once, with all of its changes.",
    );
  }
}

export const updateRecords: Handler<"bitable.update_records"> = async (args, context) => {
  checkUpdateArguments(args);
  const table = await loadTable(getTablePath(args), context);
  const { rows, encodedRows, filterCells, summary, formatRowName } = args.records
    ? await loadEditsById(args.records, table, context)
    : await loadEditsByFilter(args, table, context);
  const storedRows = [...rows.values()];
  for (const [index, row] of encodedRows.entries()) await applyDateOffsets(row, index, storedRows[index], context);
  const options = { timeZone: context.timeZone, isOrdered: true };
  const diffs = encodedRows.map((row, index) => diffRow(row, index, storedRows[index], options));
  throwRowProblems(diffs.flatMap(({ problems }) => problems), formatRowName);
  const { updates, unchangedRows } = partitionUpdates(
    diffs.map(({ update }) => ({ ...update, filterCells: filterCells?.get(update.id) })),
  );
  if (summary?.matched && updates.length === 0) {
    context.tip("Every matching row already has these values, so nothing was changed.");
  }
  context.plan.show("updated_count", updates.length);
  if (unchangedRows.length > 0) context.plan.show("unchanged_count", unchangedRows.length);
  await showUpdates(updates, rows, table, context);
  expectUnchangedRows(unchangedRows, table, context);
  return { ...summary, ...planUpdates(updates, rows, table, context), unchanged: unchangedRows.length || undefined };
};

export const deleteRecords: Handler<"bitable.delete_records"> = async (args, context) => {
  const ids = args.record_ids && [...new Set(args.record_ids)];
  const table = await loadTable(getTablePath(args), context);
  const { rows: rowsById, filterCells, summary }: Partial<MatchedRows> & Pick<MatchedRows, "rows"> = ids
    ? { rows: await requireRows(ids, table, context) }
    : await findMatchedRows(args, { table, fields: table.fields.filter(isWritable) }, context);
  const rows = (ids ?? [...rowsById.keys()]).map((id) => rowsById.get(id)!);
  if (ids) context.plan.hide("record_ids", "view", "match");
  context.plan.show("deleted_count", rows.length);
  await showRows("delete", rows, table, context);
  return { ...summary, ...planDeletions(rows, table, context, filterCells) };
};
