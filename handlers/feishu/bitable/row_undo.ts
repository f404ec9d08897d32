/**
 * The inverse of each batch of row writes. A row or cell that is already in its earlier state needs no step, and is not
 * reported as skipped.
 * @module
 */
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Api, Context } from "../types.ts";
import {
  countDeletedRows,
  countWrittenRows,
  DELETE_BATCH_SIZE,
  planCreateBatch,
  planDeleteBatch,
  planUpdateBatch,
  type ReadContext,
  type SnapshotSchema,
} from "./batches.ts";
import { splitIntoBatches } from "../../../src/handler/batching.ts";
import type { Row } from "./cells.ts";
import { findLinkedIds, listInboundColumns } from "./inbound_links.ts";
import { getRowName, type PreviewEndpoint, showRows, showUpdates } from "./row_preview.ts";
import { fetchRows, lookUpRows } from "./scan.ts";
import { type Column, type Field, isWritable, loadTable, type Table } from "./schema.ts";
import {
  captureCells,
  captureValues,
  type CellSnapshot,
  type CellSnapshots,
  isSameCell,
  listChangedColumns,
  type RowSnapshot,
  type RowUpdate,
  selectColumns,
  toRequestRow,
} from "./snapshots.ts";

type UndoContext<Endpoint extends keyof Api> = Context<Endpoint | PreviewEndpoint>;

/** Returns the current definition of `column`, unless it has been deleted or its type has changed. */
const findCurrentField = ({ id, type }: Column, { fields }: Table): Field | undefined =>
  fields.find((field) => field.id === id && field.type === type);

const listLinkedIds = (cell?: CellSnapshot): string[] => Array.isArray(cell) ? cell : [];

/** Omits the counts and new values of the original write from the preview, where they would read as the effect of the undo. */
function hideRowCounts({ plan }: ReadContext): void {
  plan.hide("added_count", "updated_count", "unchanged_count", "deleted_count", "set");
}

function skipCell(id: string, rowName: string, column: Column, { plan }: ReadContext): void {
  plan.skipUndo({ id, name: `${rowName || id} · ${column.name}` });
}

/** Returns the record ids in the link cells of `snapshots` whose rows no longer exist. */
async function findDanglingIds(
  snapshots: readonly CellSnapshots[],
  { path, fields }: Table,
  context: ReadContext,
): Promise<Set<string>> {
  const danglingIds = new Set<string>();
  for (const field of fields.filter(({ kind }) => kind === "link")) {
    const ids = [...new Set(snapshots.flatMap((cells) => listLinkedIds(cells[field.id])))];
    const { rows, hiddenIds } = await lookUpRows(
      ids,
      { ...path, table_id: field.property?.table_id ?? path.table_id },
      context,
    );
    for (const id of ids) if (!rows.has(id) && !hiddenIds.has(id)) danglingIds.add(id);
  }
  return danglingIds;
}

/** Deletes each added row that is unedited, and that no other row links to. `ids` and `rows` are in the same order. */
export const undoAddition = defineOperation("bitable.undo_addition", async (
  { path, ids = [], rows }: { path: Table["path"]; ids?: string[]; rows: CellSnapshots[] },
  context: UndoContext<
    "bitable.v1.appTable.list" | "bitable.v1.appTableRecord.search" | "bitable.v1.appTableRecord.batchDelete"
  >,
) => {
  hideRowCounts(context);
  const table = await loadTable(path, context);
  const fields = table.fields.filter(isWritable);
  const { rows: currentRows, hiddenIds } = await lookUpRows(ids.filter(Boolean), path, context);
  const columns = await listInboundColumns(table, context);
  const linkedIds = new Set(await context.plan.watch(findLinkedIds, { ids: [...currentRows.keys()], columns }));
  const unchangedRows: Row[] = [];
  for (const [index, cells] of rows.entries()) {
    const id = ids[index];
    const row = currentRows.get(id);
    if (!id || hiddenIds.has(id)) context.plan.skipUndo(getRowName(toRequestRow(cells, fields), table, context));
    if (!row) continue;
    const current = captureCells(row, fields);
    if (!linkedIds.has(id) && fields.every((field) => isSameCell(current, cells, field))) unchangedRows.push(row);
    else context.plan.skipUndo({ id, name: getRowName(row, table, context) || undefined });
  }
  await showRows("delete", unchangedRows, table, context);
  for (const batch of splitIntoBatches(unchangedRows, DELETE_BATCH_SIZE)) {
    const snapshots = batch.map((row) => ({ id: row.record_id!, cells: captureValues(row, fields) }));
    const { records } = planDeleteBatch(snapshots, table, context);
    context.plan.compute(countDeletedRows, { sentCount: batch.length, records });
  }
});

/** Restores each cell that still has the value that the update wrote. `names` has each row's name at that time. */
export const undoUpdate = defineOperation("bitable.undo_update", async (
  { path, columns, updates, names }: SnapshotSchema & { updates: RowUpdate[]; names: string[] },
  context: UndoContext<"bitable.v1.appTableRecord.batchUpdate">,
) => {
  hideRowCounts(context);
  const table = await loadTable(path, context);
  const currentRows = await fetchRows(updates.map(({ id }) => id), path, context);
  const danglingIds = await findDanglingIds(updates.map(({ before }) => before), table, context);
  const inverses = updates.flatMap((update, index): RowUpdate[] => {
    const { id, before, after } = update;
    const row = currentRows.get(id);
    const inverse: RowUpdate = { id, before: {}, after: {} };
    for (const column of listChangedColumns(update, columns)) {
      const field = findCurrentField(column, table);
      const current = row && field && captureCells(row, [field]);
      if (current && isSameCell(current, before, column)) continue;
      const isDangling = listLinkedIds(before[column.id]).some((linkedId) => danglingIds.has(linkedId));
      if (current && isSameCell(current, after, column) && !isDangling) {
        inverse.before[column.id] = current[column.id];
        inverse.after[column.id] = before[column.id];
      } else skipCell(id, names[index], field ?? column, context);
    }
    return Object.keys(inverse.after).length > 0 ? [inverse] : [];
  });
  if (inverses.length === 0) return;
  await showUpdates(inverses, currentRows, table, context);
  const { records } = planUpdateBatch(inverses, table, context);
  context.plan.compute(countWrittenRows, { sentCount: inverses.length, echoedCount: records.length });
});

/** Returns `cells` with each linked record id mapped by `mapId`. An id that maps to undefined is removed. */
function mapLinkedIds(cells: CellSnapshots, mapId: (id: string) => string | undefined): CellSnapshots {
  const entries = Object.entries(cells).map(([fieldId, cell]) =>
    [fieldId, Array.isArray(cell) ? cell.flatMap((id) => mapId(id) ?? []) : cell] as const
  );
  return Object.fromEntries(entries.filter(([, cell]) => cell.length > 0));
}

/** Recreates deleted rows under new ids. */
export const undoDeletion = defineOperation("bitable.undo_deletion", async (
  { path, columns, rows: deletedRows }: SnapshotSchema & { rows: RowSnapshot[] },
  context: UndoContext<
    | "bitable.v1.appTableRecord.batchCreate"
    | "bitable.v1.appTableRecord.batchUpdate"
    | "bitable.v1.appTableRecord.search"
  >,
) => {
  const { plan } = context;
  hideRowCounts(context);
  const table = await loadTable(path, context);
  // A row exists if Feishu refused to delete it, or if another undo has recreated it.
  const { rows: existingRows, hiddenIds } = await lookUpRows(deletedRows.map(({ id }) => id), path, context);
  // A hidden row may still exist, and recreating it would duplicate it.
  for (const id of hiddenIds) plan.skipUndo({ id });
  const rows = deletedRows.filter(({ id }) => !existingRows.has(id) && !hiddenIds.has(id));
  if (rows.length === 0) return;
  const fields = columns.flatMap((column) => findCurrentField(column, table) ?? []);
  const indexById = new Map(rows.map(({ id }, index) => [id, index]));
  const danglingIds = await findDanglingIds(rows.map(({ cells }) => cells), { path, fields }, context);
  const isLost = (id: string): boolean => danglingIds.has(id) && !indexById.has(id);
  for (const { id, cells } of rows) {
    for (const column of selectColumns(cells, columns)) {
      if (findCurrentField(column, table) && !listLinkedIds(cells[column.id]).some(isLost)) continue;
      skipCell(id, getRowName(toRequestRow(cells, fields), table, context), column, context);
    }
  }

  const getExistingId = (id: string): string | undefined => danglingIds.has(id) ? undefined : id;
  const snapshots = rows.map(({ cells }) => mapLinkedIds(cells, getExistingId));
  await showRows("add", snapshots.map((cells) => toRequestRow(cells, fields)), table, context);
  const { records } = planCreateBatch(snapshots, { path, fields }, context);
  for (const [id, index] of indexById) plan.replaceId(id, records[index].record_id);
  plan.compute(countWrittenRows, { sentCount: rows.length, echoedCount: records.length });

  // Links among the recreated rows need the new ids, so a second request sets them.
  const getNewId = (id: string): string | undefined =>
    indexById.has(id) ? `${records[indexById.get(id)!].record_id}` : getExistingId(id);
  const linkUpdates = rows.flatMap(({ id, cells }) => {
    const linkFields = fields.filter((field) => listLinkedIds(cells[field.id]).some((linked) => indexById.has(linked)));
    if (linkFields.length === 0) return [];
    return { record_id: getNewId(id), ...toRequestRow(mapLinkedIds(cells, getNewId), linkFields) };
  });
  if (linkUpdates.length === 0) return;
  const response = plan.add("bitable.v1.appTableRecord.batchUpdate", { path, body: { records: linkUpdates } });
  plan.compute(countWrittenRows, { sentCount: linkUpdates.length, echoedCount: response.records.length });
});
