/**
 * Cell values in the form that plans store, to compare them later and to write them back.
 * @module
 */
import type { UnknownRecord } from "../../../src/utils/json.ts";
import { getComparisonKey, parseCell, type Row } from "./cells.ts";
import { type Column, FIELD_TYPE } from "./schema.ts";

/**
 * The record ids of a link cell, or the JSON of any other cell's request value. An undo replaces each string that equals
 * a recreated row's id, and the JSON encoding exempts text from that.
 */
export type CellSnapshot = string | string[];

/** Cells by field id, which a rename does not change. */
export type CellSnapshots = Record<string, CellSnapshot>;

export interface RowSnapshot {
  id: string;
  cells: CellSnapshots;
  /** The cells that selected the row. Unlike `cells`, other calls of a batch may rely on them too. */
  filterCells?: CellSnapshots;
}

/** An update of one row. `before` has every cell of `after`, and any other cell that the update relies on. */
export interface RowUpdate {
  id: string;
  before: CellSnapshots;
  after: CellSnapshots;
  /** The cells that selected the row. They must not change before the update. */
  filterCells?: CellSnapshots;
}

export const EMPTY_CELL: CellSnapshot = "null";

function toRequestValue(row: Row, column: Column): unknown {
  const raw = Object.hasOwn(row.fields, column.name) ? row.fields[column.name] : undefined;
  const keys = parseCell(row, column).entries.map(({ key }) => key);
  if (raw === undefined || raw === null || keys.length === 0) return null;
  switch (column.kind) {
    case "text":
      return keys[0];
    case "person":
    case "chat":
      return keys.map((id) => ({ id }));
    case "attachment":
      return keys.map((file_token) => ({ file_token }));
    case "other":
      return keys.length > 1 ? keys : keys[0];
    case "url": {
      const { text, link } = [raw].flat()[0] as UnknownRecord;
      return { text, link };
    }
    default:
      return column.kind === "link" || column.type === FIELD_TYPE.multiSelect ? keys : keys[0];
  }
}

/** Returns the snapshot of a cell. `row` may be in request or response format. */
export function captureCell(row: Row, column: Column): CellSnapshot {
  const value = toRequestValue(row, column);
  return column.kind === "link" && value ? value as string[] : JSON.stringify(value);
}

export const captureCells = (row: Row, columns: readonly Column[]): CellSnapshots =>
  Object.fromEntries(columns.map((column) => [column.id, captureCell(row, column)]));

/** Like `captureCells`, without the empty cells. */
export const captureValues = (row: Row, columns: readonly Column[]): CellSnapshots =>
  Object.fromEntries(Object.entries(captureCells(row, columns)).filter(([, cell]) => cell !== EMPTY_CELL));

/** Returns the columns that `cells` has a snapshot for. */
export const selectColumns = <T extends Column>(cells: CellSnapshots, columns: readonly T[]): T[] =>
  columns.filter(({ id }) => id in cells);

/** Converts `cells` to a row in request format. */
export function toRequestRow(cells: CellSnapshots, columns: readonly Column[]): Row {
  const decodeCell = (cell: CellSnapshot): unknown => typeof cell === "string" ? JSON.parse(cell) : cell;
  return {
    fields: Object.fromEntries(selectColumns(cells, columns).map(({ id, name }) => [name, decodeCell(cells[id])])),
  };
}

/** Returns a string that is equal for equivalent cells. A cell that `cells` omits is empty. */
export const getCellKey = (cells: CellSnapshots, column: Column): string =>
  getComparisonKey(parseCell(toRequestRow(cells, [column]), column));

export const isSameCell = (left: CellSnapshots, right: CellSnapshots, column: Column): boolean =>
  left[column.id] === right[column.id] || getCellKey(left, column) === getCellKey(right, column);

/** Returns the columns whose values `update` changes. */
export const listChangedColumns = <T extends Column>({ before, after }: RowUpdate, columns: readonly T[]): T[] =>
  selectColumns(after, columns).filter((column) => !isSameCell(before, after, column));
