/**
 * Plans one batch request on rows, with its lock, its precondition and its `confirm` operation. Each batch is atomic, so
 * the counts are exact when a later batch fails.
 * @module
 */
import { toSharedKey } from "../../../src/core/content_keys.ts";
import { upstream } from "../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Deferred, StepOptions } from "../../../src/handler/plan.ts";
import type { Api, Context } from "../types.ts";
import type { Row } from "./cells.ts";
import { getFieldNameKey } from "./field_definitions.ts";
import { fetchRows, lookUpRows, scanRows, toFieldNames } from "./scan.ts";
import { type Column, isWritable, loadTable, type Table, type TablePath, toColumn } from "./schema.ts";
import {
  captureCells,
  captureValues,
  type CellSnapshots,
  getCellKey,
  isSameCell,
  listChangedColumns,
  type RowSnapshot,
  type RowUpdate,
  selectColumns,
  toRequestRow,
} from "./snapshots.ts";

export type ReadContext = Context<"bitable.v1.appTableField.list" | "bitable.v1.appTableRecord.batchGet">;
export type WriteContext<Endpoint extends keyof Api> = Context<
  Endpoint | "bitable.v1.appTableField.list" | "bitable.v1.appTableRecord.batchGet"
>;
type CreateEndpoint = "bitable.v1.appTableRecord.batchCreate";
type UpdateEndpoint = "bitable.v1.appTableRecord.batchUpdate";
type DeleteEndpoint = "bitable.v1.appTableRecord.batchDelete";
type SearchContext = Context<"bitable.v1.appTableRecord.search">;
type DeleteResponse = Api[DeleteEndpoint]["reply"];
export type CreateConfirmation = StepOptions<
  Api[CreateEndpoint]["request"],
  Api[CreateEndpoint]["reply"],
  SearchContext
>["confirm"];

/** The table and the columns that the snapshots in an operation's input refer to. */
export interface SnapshotSchema {
  path: TablePath;
  columns: Column[];
}

export const BATCH_SIZE = 1000;
export const DELETE_BATCH_SIZE = 500;
/** The executor already checks the preconditions of several batches concurrently. */
const PRECONDITION_CONCURRENCY = 1;

const formatRowCount = (count: number): string => `${count} ${count === 1 ? "row" : "rows"}`;

/** Returns the schema for `snapshots`, with only the columns that they use. */
export function getSnapshotSchema(snapshots: readonly CellSnapshots[], { path, fields }: Table): SnapshotSchema {
  const fieldIds = new Set(snapshots.flatMap((cells) => Object.keys(cells)));
  return { path, columns: fields.filter(({ id }) => fieldIds.has(id)).map(toColumn) };
}

const listCellLockKeys = (id: string, fieldIds: readonly string[], { path }: Table): string[] =>
  fieldIds.map((fieldId) => `${path.table_id}/${id}/${fieldId}`);

/** Locks the Base with one content key per cell, so that a batch can change different cells of one row. */
function lockCells(id: string, fieldIds: readonly string[], table: Table, { plan }: ReadContext): void {
  plan.lock(table.path.app_token, listCellLockKeys(id, fieldIds, table));
}

const getRowIdKey = (tableId: string, recordId: string): string => `${tableId}/${recordId}`;

/**
 * Adds shared keys for the fields and linked rows of `snapshots`, so that no other call of a batch renames or deletes them.
 * A batch's undo is planned at once, so it could not restore a link to a row that it also recreates under a new id.
 */
function lockReferences(
  snapshots: readonly CellSnapshots[],
  { path, fields }: Table,
  plan: Pick<ReadContext["plan"], "lock">,
): void {
  const keys = snapshots.flatMap((cells) =>
    selectColumns(cells, fields).flatMap(({ id, property }) => {
      const linkedIds = Array.isArray(cells[id]) ? cells[id] : [];
      const linkedKeys = linkedIds.map((recordId) => getRowIdKey(property?.table_id ?? path.table_id, recordId));
      return [getFieldNameKey(path, id), ...linkedKeys];
    })
  );
  plan.lock(path.app_token, [...new Set(keys)].map(toSharedKey));
}

const listCellKeys = (cells: CellSnapshots, columns: readonly Column[]): string[] =>
  selectColumns(cells, columns).map((column) => getCellKey(cells, column));

const readCells = defineOperation(
  "bitable.read_cells",
  async (input: SnapshotSchema & { rows: { id: string; fieldIds: string[] }[] }, context: ReadContext) => {
    const currentRows = await fetchRows(input.rows.map(({ id }) => id), input.path, context, PRECONDITION_CONCURRENCY);
    return input.rows.map(({ id, fieldIds }) => {
      const row = currentRows.get(id);
      const columns = input.columns.filter((column) => fieldIds.includes(column.id));
      return row ? listCellKeys(captureCells(row, columns), columns) : null;
    });
  },
);

/** Requires that `rows` exist with these cells when the next step runs. Their other cells may change. */
export function expectCells(rows: readonly RowSnapshot[], table: Table, context: ReadContext): void {
  const snapshots = rows.map(({ cells, filterCells }) => ({ ...filterCells, ...cells }));
  const schema = getSnapshotSchema(snapshots, table);
  const watchedRows = rows.map(({ id }, index) => ({ id, fieldIds: Object.keys(snapshots[index]) }));
  for (const { id, cells, filterCells = {} } of rows) {
    lockCells(id, Object.keys(cells), table, context);
    const filterFieldIds = Object.keys(filterCells).filter((fieldId) => !(fieldId in cells));
    context.plan.lock(table.path.app_token, listCellLockKeys(id, filterFieldIds, table).map(toSharedKey));
  }
  const expected = snapshots.map((cells) => listCellKeys(cells, schema.columns));
  context.plan.expect(readCells, { ...schema, rows: watchedRows }, expected);
}

/** Requires that the cells that `updates` rely on are unchanged when the next step runs. */
export function expectUpdatedCells(updates: readonly RowUpdate[], table: Table, context: ReadContext): void {
  expectCells(updates.map(({ id, before, filterCells }) => ({ id, cells: before, filterCells })), table, context);
}

/** Returns `updates` without the parts that only their precondition needs. */
export const toStoredUpdates = (updates: readonly RowUpdate[]): RowUpdate[] =>
  updates.map(({ id, before, after }) => ({ id, before, after }));

/** Loads the schema again, so that a value in a newly added field counts as a change. */
const readRows = defineOperation(
  "bitable.read_rows",
  async ({ path, ids }: { path: TablePath; ids: string[] }, context: ReadContext) => {
    const columns = (await loadTable(path, context)).fields.filter(isWritable);
    const rows = await fetchRows(ids, path, context, PRECONDITION_CONCURRENCY);
    return ids.map((id) => rows.has(id) ? captureValues(rows.get(id)!, columns) : null);
  },
);

const confirmUpdate = defineOperation(
  "bitable.confirm_update",
  async ({ path, columns, updates }: SnapshotSchema & { updates: RowUpdate[] }, context: ReadContext) => {
    const rows = await fetchRows(updates.map(({ id }) => id), path, context);
    const states = new Set(updates.flatMap((update) => {
      const row = rows.get(update.id);
      const current = row && captureCells(row, columns);
      return listChangedColumns(update, columns).map((column) =>
        (["before", "after"] as const).find((state) => current && isSameCell(current, update[state], column))
      );
    }));
    // The batch is atomic, so a new value shows that it was applied, unless another cell still has its old value.
    if (states.has("after")) return states.has("before") ? undefined : {};
    return states.has(undefined) ? undefined : false;
  },
);

/** Returns undefined if the caller may add rows but not search them. */
export const readRowCount = defineOperation(
  "bitable.read_row_count",
  async (path: TablePath, context: SearchContext) => {
    const request = { path, query: { page_size: 1 }, body: {} };
    const response = await tryOptional(context.call("bitable.v1.appTableRecord.search", request));
    return response && (response.total ?? 0);
  },
);

/**
 * Finds `rows` among those after the first `previousCount`. Feishu rejects a repeated `client_token` and does not replay
 * its response, so only a read can tell. It never answers false, because applied rows may have been edited since.
 */
const confirmAddition = defineOperation("bitable.confirm_addition", async (
  { path, columns, rows, previousCount }: SnapshotSchema & { rows: CellSnapshots[]; previousCount?: number },
  context: SearchContext,
) => {
  if (previousCount === undefined) return;
  const pages = await Array.fromAsync(scanRows({ path, body: { field_names: toFieldNames(columns) } }, context));
  const newRows = pages.flat().slice(previousCount);
  // A cell that the request omitted may have a default value.
  const hasCells = (row: Row | undefined, cells: CellSnapshots): boolean =>
    row !== undefined &&
    selectColumns(cells, columns).every((column) => isSameCell(captureCells(row, [column]), cells, column));
  const start = newRows.findIndex((_, start) => rows.every((cells, index) => hasCells(newRows[start + index], cells)));
  if (start >= 0) return { records: newRows.slice(start, start + rows.length) };
});

const confirmDeletion = defineOperation(
  "bitable.confirm_deletion",
  async ({ path, ids }: { path: TablePath; ids: string[] }, context: ReadContext) => {
    const { rows, hiddenIds } = await lookUpRows(ids, path, context);
    // A hidden row may still exist.
    return rows.size + hiddenIds.size === 0 ? {} : rows.size === ids.length ? false : undefined;
  },
);

/** Returns the number of rows written. A response without `records` confirms the whole batch. */
export const countWrittenRows = defineOperation(
  "bitable.count_written_rows",
  (
    { sentCount, echoedCount = sentCount }: { sentCount: number; echoedCount?: number },
    context: BaseHandlerContext,
  ) => {
    if (echoedCount >= sentCount) return sentCount;
    const message = `Feishu confirmed only ${echoedCount} of a batch of ${formatRowCount(sentCount)}.`;
    context.partial(upstream(message, "Check which rows were written with bitable.query_records."));
    return echoedCount;
  },
);

/** Returns the number of rows deleted. A response without `records` confirms the whole batch. */
export const countDeletedRows = defineOperation(
  "bitable.count_deleted_rows",
  ({ sentCount, records }: DeleteResponse & { sentCount: number }, context: BaseHandlerContext) => {
    if (!records) return sentCount;
    const refused = records.filter(({ deleted }) => !deleted).map(({ record_id }) => record_id);
    const deletedCount = records.length - refused.length;
    if (deletedCount >= sentCount) return sentCount;
    const message = `Feishu did not delete ${formatRowCount(sentCount - deletedCount)}.`;
    context.partial(upstream(message, "Check that the caller may delete them.", { refused }));
    return deletedCount;
  },
);

export function planCreateBatch(
  rows: readonly CellSnapshots[],
  { path, fields }: Table,
  { plan }: Context<CreateEndpoint | "bitable.v1.appTableRecord.search">,
  confirm?: CreateConfirmation,
): Deferred<Api[CreateEndpoint]["reply"]> {
  lockReferences(rows, { path, fields }, plan);
  const records = rows.map((cells) => toRequestRow(cells, fields));
  confirm ??= {
    operation: confirmAddition,
    input: { ...getSnapshotSchema(rows, { path, fields }), rows, previousCount: plan.compute(readRowCount, path) },
  };
  return plan.add("bitable.v1.appTableRecord.batchCreate", { path, body: { records } }, {
    count: { added: rows.length },
    interruptible: true,
    confirm,
  });
}

export function planUpdateBatch(
  updates: readonly RowUpdate[],
  table: Table,
  context: WriteContext<UpdateEndpoint>,
): Deferred<Api[UpdateEndpoint]["reply"]> {
  expectUpdatedCells(updates, table, context);
  lockReferences(updates.flatMap(({ before, after }) => [before, after]), table, context.plan);
  const schema = getSnapshotSchema(updates.map(({ after }) => after), table);
  const records = updates.map(({ id, after }) => ({ record_id: id, ...toRequestRow(after, schema.columns) }));
  return context.plan.add("bitable.v1.appTableRecord.batchUpdate", { path: table.path, body: { records } }, {
    count: { updated: updates.length },
    interruptible: true,
    confirm: { operation: confirmUpdate, input: { ...schema, updates: toStoredUpdates(updates) } },
  });
}

/** `rows` must have the `captureValues` snapshot of every writable field. */
export function planDeleteBatch(
  rows: readonly RowSnapshot[],
  table: Table,
  context: WriteContext<DeleteEndpoint>,
): Deferred<DeleteResponse> {
  const { path } = table;
  const ids = rows.map(({ id }) => id);
  const fieldIds = table.fields.filter(isWritable).map(({ id }) => id);
  for (const id of ids) lockCells(id, fieldIds, table, context);
  context.plan.lock(path.app_token, ids.map((id) => getRowIdKey(path.table_id, id)));
  lockReferences(rows.map(({ cells }) => cells), table, context.plan);
  context.plan.expect(readRows, { path, ids }, rows.map(({ cells }) => cells));
  return context.plan.add("bitable.v1.appTableRecord.batchDelete", { path, body: { records: ids } }, {
    count: { deleted: ids.length },
    interruptible: true,
    confirm: { operation: confirmDeletion, input: { path, ids } },
  });
}
