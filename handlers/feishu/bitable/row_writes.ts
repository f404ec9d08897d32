/**
 * Plans a write of any number of rows as sequential batches, each with its undo and a check of its response.
 * @module
 */
import { notFound } from "../../../src/core/errors.ts";
import { splitIntoBatches } from "../../../src/handler/batching.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context } from "../types.ts";
import {
  BATCH_SIZE,
  countDeletedRows,
  countWrittenRows,
  type CreateConfirmation,
  DELETE_BATCH_SIZE,
  expectCells,
  expectUpdatedCells,
  getSnapshotSchema,
  planCreateBatch,
  planDeleteBatch,
  planUpdateBatch,
  type ReadContext,
  toStoredUpdates,
} from "./batches.ts";
import type { Row } from "./cells.ts";
import { lockRowKeys } from "./row_keys.ts";
import { getRowName, type PreviewEndpoint } from "./row_preview.ts";
import { undoAddition, undoDeletion, undoUpdate } from "./row_undo.ts";
import { fetchRows } from "./scan.ts";
import { getPrimaryField, isWritable, type Table } from "./schema.ts";
import { captureValues, type CellSnapshots, type RowUpdate, toRequestRow } from "./snapshots.ts";

type CreateEndpoint = "bitable.v1.appTableRecord.batchCreate" | "bitable.v1.appTableRecord.search";
type UpdateEndpoint = "bitable.v1.appTableRecord.batchUpdate";
type DeleteEndpoint = "bitable.v1.appTableRecord.batchDelete";

const MAX_RETURNED_IDS = 100;

const sumCounts = defineOperation("bitable.sum_counts", ({ counts, total }: { counts: number[]; total: number }) => {
  const written = counts.reduce((sum, count) => sum + count, 0);
  return { written, unwritten: total - written || undefined };
});

const listRecordIds = defineOperation(
  "bitable.list_record_ids",
  (idLists: (string[] | undefined)[], context: BaseHandlerContext) => {
    const ids = idLists.flat().filter((id) => typeof id === "string");
    if (ids.length <= MAX_RETURNED_IDS) return ids;
    context.tip("record_ids is omitted. Get the ids with bitable.query_records.");
  },
);

/** Returns the rows with `ids`, keyed by record id. Throws `not_found` if any is missing. */
export async function requireRows(
  ids: readonly string[],
  table: Table,
  context: ReadContext,
): Promise<Map<string, Row>> {
  const rows = await fetchRows(ids, table.path, context);
  const missingIds = ids.filter((id) => !rows.has(id));
  if (missingIds.length === 0) return rows;
  throw notFound(
    `The table has no record ${truncateText(missingIds.join(", "), 1500)} that is visible to the caller.`,
    "Get each `record_id` from bitable.query_records.",
  );
}

/** Adds `rows` in order. `prepareBatch` runs before each batch is planned, and returns its `confirm` option. */
export function planAdditions(
  rows: Row[],
  table: Table,
  context: Context<PreviewEndpoint | CreateEndpoint | DeleteEndpoint | "bitable.v1.appTable.list">,
  prepareBatch?: (batch: Row[]) => CreateConfirmation,
): { added: number; not_added?: number; record_ids?: string[] } {
  if (rows.length === 0) return { added: 0, record_ids: [] };
  const { plan } = context;
  const { path } = table;
  const fields = table.fields.filter((field) => rows.some((row) => Object.hasOwn(row.fields, field.name)));
  lockRowKeys({ path, keyColumns: [getPrimaryField(table)], rows }, context);
  const idLists: string[][] = [];
  const counts = splitIntoBatches(rows, BATCH_SIZE).map((batch) => {
    const snapshots = batch.map((row) => captureValues(row, fields));
    const { records } = planCreateBatch(snapshots, { path, fields }, context, prepareBatch?.(batch));
    plan.undo(undoAddition, { path, ids: records.record_id, rows: snapshots });
    idLists.push(records.record_id);
    return plan.compute(countWrittenRows, { sentCount: batch.length, echoedCount: records.length });
  });
  const { written, unwritten } = plan.compute(sumCounts, { counts, total: rows.length });
  return { added: written, not_added: unwritten, record_ids: plan.compute(listRecordIds, idLists) };
}

/** `currentRows` has the row of each update, by record id. */
export function planUpdates(
  updates: readonly RowUpdate[],
  currentRows: ReadonlyMap<string, Row>,
  table: Table,
  context: Context<PreviewEndpoint | UpdateEndpoint>,
): { updated: number; not_updated?: number } {
  if (updates.length === 0) return { updated: 0 };
  const { plan } = context;
  const keyColumns = [getPrimaryField(table)];
  const rows = updates.map(({ after }) => toRequestRow(after, keyColumns));
  lockRowKeys({ path: table.path, keyColumns, rows }, context);
  const counts = splitIntoBatches(updates, BATCH_SIZE).map((batch) => {
    const { records } = planUpdateBatch(batch, table, context);
    const names = batch.map(({ id }) => getRowName(currentRows.get(id)!, table, context));
    const schema = getSnapshotSchema(batch.map(({ after }) => after), table);
    plan.undo(undoUpdate, { ...schema, updates: toStoredUpdates(batch), names });
    return plan.compute(countWrittenRows, { sentCount: batch.length, echoedCount: records.length });
  });
  const { written, unwritten } = plan.compute(sumCounts, { counts, total: updates.length });
  return { updated: written, not_updated: unwritten };
}

/** Requires that `rows`, which need no update, still have their cells when the write runs. */
export function expectUnchangedRows(rows: readonly RowUpdate[], table: Table, context: ReadContext): void {
  for (const batch of splitIntoBatches(rows, BATCH_SIZE)) expectUpdatedCells(batch, table, context);
}

/** `filterCells` has the cells that selected each row, by record id. */
export function planDeletions(
  rows: readonly Row[],
  table: Table,
  context: Context<PreviewEndpoint | CreateEndpoint | UpdateEndpoint | DeleteEndpoint>,
  filterCells?: ReadonlyMap<string, CellSnapshots>,
): { deleted: number; not_deleted?: number } {
  if (rows.length === 0) return { deleted: 0 };
  const { plan } = context;
  const fields = table.fields.filter(isWritable);
  // The deletion's own precondition covers every writable field.
  const hasReadOnlyFilter = getSnapshotSchema([...filterCells?.values() ?? []], table).columns
    .some(({ id }) => !fields.some((field) => field.id === id));
  const counts = splitIntoBatches(rows, DELETE_BATCH_SIZE).map((batch) => {
    const snapshots = batch.map((row) => ({ id: row.record_id!, cells: captureValues(row, fields) }));
    if (hasReadOnlyFilter) {
      expectCells(snapshots.map(({ id }) => ({ id, cells: filterCells!.get(id)! })), table, context);
    }
    const { records } = planDeleteBatch(snapshots, table, context);
    plan.undo(undoDeletion, { ...getSnapshotSchema(snapshots.map(({ cells }) => cells), table), rows: snapshots });
    return plan.compute(countDeletedRows, { sentCount: batch.length, records });
  });
  const { written, unwritten } = plan.compute(sumCounts, { counts, total: rows.length });
  return { deleted: written, not_deleted: unwritten };
}
