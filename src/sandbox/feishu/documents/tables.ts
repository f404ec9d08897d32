/**
 * The row and column operations of a table block, from the reference page of `batch_update`.
 * @module
 */
import { throwApiError } from "../api.ts";
import { createTextBlock } from "./drafts.ts";
import { type Block, BLOCK_TYPE, type BlockUpdate, type Draft, getPayload } from "./model.ts";

/** The table fields of one update request. */
export interface TableRequest {
  insert_table_row?: { row_index: number };
  insert_table_column?: { column_index: number };
  delete_table_rows?: { row_start_index: number; row_end_index: number };
  delete_table_columns?: { column_start_index: number; column_end_index: number };
  update_table_property?: {
    column_index?: number;
    column_width?: number;
    header_row?: boolean;
    header_column?: boolean;
  };
}

const MIN_COLUMN_WIDTH = 50;
/** The page does not state the width of a new column. */
const DEFAULT_COLUMN_WIDTH = 100;
const LIMITS = { columns: 100, cells: 2000 };

/** The page does not state what a new cell contains. A cell cannot be empty, and a new grid column gets a blank text. */
const createCell = (): Draft => ({ block_type: 32, table_cell: {}, childDrafts: [createTextBlock("")] });

/** Returns the update that `request` makes to `table`, or undefined if it is not a table operation. */
export function convertTableRequest(table: Block, request: TableRequest): BlockUpdate | undefined {
  const { insert_table_row, insert_table_column, delete_table_rows, delete_table_columns } = request;
  const isRow = Boolean(insert_table_row ?? delete_table_rows);
  if (!isRow && !(insert_table_column ?? delete_table_columns ?? request.update_table_property)) return;
  if (table.block_type !== BLOCK_TYPE.table) throwApiError(1770025, "operation and block not match");
  const property = structuredClone(getPayload(table).property!);
  const { row_size, column_size } = property;
  if (request.update_table_property) {
    const { column_index = 0, column_width, ...headers } = request.update_table_property;
    if (column_index >= column_size) throwApiError(1770027, "column operation over range");
    if (column_width !== undefined) {
      if (column_width < MIN_COLUMN_WIDTH) throwApiError(1770001, "invalid param");
      (property.column_width ??= Array(column_size).fill(DEFAULT_COLUMN_WIDTH))[column_index] = column_width;
    }
    return { id: table.block_id, change: { property: { ...property, ...headers } } };
  }

  const size = isRow ? row_size : column_size;
  const insertIndex = insert_table_row?.row_index ?? insert_table_column?.column_index;
  const isInsert = insertIndex !== undefined;
  const start = insertIndex === -1
    ? size
    : insertIndex ?? delete_table_rows?.row_start_index ?? delete_table_columns!.column_start_index;
  const end = delete_table_rows?.row_end_index ?? delete_table_columns?.column_end_index ?? start;
  if (!(start >= 0 && end <= size && (isInsert || start < end))) {
    throwApiError(isRow ? 1770026 : 1770027, `${isRow ? "row" : "column"} operation over range`);
  }
  if (end - start === size) throwApiError(1770024, "invalid operation");
  const spliceLines = <T>(lines: T[], createLine: () => T): T[] =>
    lines.toSpliced(start, end - start, ...isInsert ? [createLine()] : []);
  function spliceCells<T>(cells: T[], createItem: () => T): T[] {
    const rows = Array.from({ length: row_size }, (_, row) => cells.slice(row * column_size, (row + 1) * column_size));
    return isRow
      ? spliceLines(rows, () => Array.from({ length: column_size }, createItem)).flat()
      : rows.flatMap((row) => spliceLines(row, createItem));
  }
  const children = spliceCells<string | Draft>(table.children!, createCell);
  property[isRow ? "row_size" : "column_size"] += isInsert ? 1 : start - end;
  if (property.column_size > LIMITS.columns) throwApiError(1770010, "too many table column");
  if (children.length > LIMITS.cells) throwApiError(1770011, "too many table cell");
  // The page does not state how an operation within a merged cell changes its span, so spans are only shifted.
  property.merge_info &&= spliceCells(property.merge_info, () => ({ row_span: 1, col_span: 1 }));
  if (!isRow) property.column_width &&= spliceLines(property.column_width, () => DEFAULT_COLUMN_WIDTH);
  return { id: table.block_id, change: { property }, children };
}
