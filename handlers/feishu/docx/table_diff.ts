/**
 * Compares a stored table with its edited Markdown, by columns, rows and cells.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { splitIntoBatches } from "../../../src/handler/batching.ts";
import { type Alignable, alignSequences, collectWords, type Pair } from "../../../src/utils/sequence_diff.ts";
import { type Node, walkNodes } from "./blocks.ts";
import { type NodeGroup, parseKey } from "./diff.ts";
import { addCosts, computeCost, isWithinLimits, REQUEST_LIMITS } from "./limits.ts";
import { renderMarkdown, renderNode } from "./markdown/render.ts";

export const AXES = ["row", "column"] as const;
export type Axis = typeof AXES[number];

/** For each row and each column of the result, its index in the stored table, or undefined if it is new. */
export type Layout = Record<Axis, (number | undefined)[]>;

/** Inserts and deletes rows and columns of `table`. */
export interface TableEdit {
  table: Node;
  layout: Layout;
  /** The cells of the result, by row. Only those in a new row or column are written. */
  cells: Node[][];
  /** The width of each column of the result. Only those of new columns are written. */
  columnWidths?: number[];
}

type Merge = Record<Axis, { start: number; end: number }>;
type Line = Alignable & { index: number };

/** The parser splits a table when it is within about this many blocks of the request limit. */
const SPLIT_MARGIN = { blocks: 64, images: 0, mentions: 0 };

export const listRows = ({ data, children }: Node): Node[][] =>
  splitIntoBatches(children, data.property?.column_size || 1);

export function getTableSize(table: Node): Record<Axis, number> {
  const column = table.data.property?.column_size || 1;
  return { row: table.children.length / column, column };
}

const renderCell = ({ children }: Node): string => renderMarkdown(children);
const joinParts = (parts: readonly Node[]): Node[][] =>
  parts.flatMap((part, index) => listRows(part).slice(index > 0 ? 1 : 0));

/** Whether the parser would have produced `next` by splitting one table after `previous`. */
function isContinuation(previous: Node | undefined, next: Node): boolean {
  if (previous?.type !== "table" || next.type !== "table") return false;
  const [header, firstRow = []] = listRows(next);
  const cost = addCosts(computeCost(walkNodes([previous, ...firstRow])), SPLIT_MARGIN);
  return !isWithinLimits(cost, REQUEST_LIMITS) &&
    String(header.map(renderCell)) === String(listRows(previous)[0].map(renderCell));
}

/** Joins the parts of each table that the parser split, unless the `stored` siblings are split in that way too. */
export function joinSplitTables(groups: readonly NodeGroup[], stored: readonly Node[]): NodeGroup[] {
  if (stored.some((node, index) => isContinuation(stored[index - 1], node))) return [...groups];
  const joined: NodeGroup[] = [];
  for (const { nodes, key } of groups) {
    const previous = joined.at(-1);
    if (!isContinuation(previous?.nodes.at(-1), nodes[0])) joined.push({ nodes, key });
    else Object.assign(previous!, { nodes: [...previous!.nodes, ...nodes], key: previous!.key + key });
  }
  return joined;
}

function listMerges(table: Node): Merge[] {
  const columnCount = getTableSize(table).column;
  return (table.data.property?.merge_info ?? []).flatMap(({ row_span = 1, col_span = 1 }, index) => {
    const row = Math.floor(index / columnCount);
    const column = index % columnCount;
    if (row_span * col_span <= 1) return [];
    return { row: { start: row, end: row + row_span }, column: { start: column, end: column + col_span } };
  });
}

const describeMerge = ({ row, column }: Merge): string =>
  `the merged cell at row ${row.start + 1}, column ${column.start + 1}`;

/** Returns the merged cells that `layout` deletes, and those that it divides, for which the API documents no result. */
export function findAffectedMerges(table: Node, layout: Layout): Partial<Record<"deleted" | "divided", Merge[]>> {
  return Object.groupBy(listMerges(table), (merge) => {
    const spans = AXES.map((axis) => {
      const { start, end } = merge[axis];
      const indexes = [...layout[axis].keys()].filter((index) =>
        layout[axis][index]! >= start && layout[axis][index]! < end
      );
      return {
        count: indexes.length,
        isIntact: indexes.length === end - start && indexes.at(-1)! - indexes[0] < end - start,
      };
    });
    if (spans.some(({ count }) => count === 0)) return "deleted";
    return spans.every(({ isIntact }) => isIntact) ? "intact" : "divided";
  });
}

/** Returns the layout of one axis, and for each line the stored line with its content, which includes moved lines. */
function alignLines(before: string[][], after: string[][]): Record<"kept" | "sources", (number | undefined)[]> {
  const createLine = (cells: string[], index: number): Line => ({
    index,
    key: JSON.stringify(cells),
    kind: "line",
    getFeatures: () => [new Set(cells.slice(0, 1).filter(Boolean)), collectWords(cells.join(" "))],
  });
  const [oldLines, newLines] = [before, after].map((lines) => lines.map(createLine));
  const pairs = new Map(alignSequences(oldLines, newLines).map(([oldLine, newLine]) => [newLine, oldLine.index]));
  const kept = newLines.map((line) => pairs.get(line));
  const keptIndexes = new Set(kept);
  const deletedLines = Map.groupBy(oldLines.filter(({ index }) => !keptIndexes.has(index)), ({ key }) => key);
  return { kept, sources: newLines.map(({ key }, index) => kept[index] ?? deletedLines.get(key)?.shift()?.index) };
}

export interface TableDiff {
  /** Undefined if the table keeps its rows and columns. */
  edit?: TableEdit;
  /** The stored and the parsed version of each kept cell whose content was edited. */
  editedCells: Pair<Node>[];
  /** Likewise for each cell that moves, with its row or column. */
  movedCells: Pair<Node>[];
}

/** Compares `table` with the parsed `parts`. Returns undefined if they have no row or no column in common. */
export function diffTable(table: Node, parts: readonly Node[]): TableDiff | undefined {
  const storedCells = listRows(table);
  const cells = joinParts(parts);
  const [before, after] = [joinParts(parseKey(renderNode(table))), cells].map((rows) =>
    rows.map((row) => row.map(renderCell))
  );
  if (before.length !== storedCells.length || before[0].length !== storedCells[0].length) return;
  const transposeRows = (rows: string[][]): string[][] => rows[0].map((_, index) => rows.map((row) => row[index]));
  const columns = alignLines(transposeRows(before), transposeRows(after));
  const rows = alignLines(
    before.map((row) => columns.sources.flatMap((index) => index === undefined ? [] : row[index])),
    after.map((row) => row.filter((_, index) => columns.sources[index] !== undefined)),
  );
  const layout = { row: rows.kept, column: columns.kept };
  if (AXES.some((axis) => layout[axis].every((index) => index === undefined))) return;

  const hint = "Nothing was written. Keep merged cells as they were read, or ask the user to unmerge them in Feishu.";
  const [divided] = findAffectedMerges(table, layout).divided ?? [];
  if (divided) throw invalid(`markdown inserts or deletes a row or column within ${describeMerge(divided)}.`, hint);
  const merges = listMerges(table);
  const diff: TableDiff = { editedCells: [], movedCells: [] };
  rows.sources.forEach((row, rowIndex) =>
    columns.sources.forEach((column, columnIndex) => {
      if (row === undefined || column === undefined) return;
      const pair = [storedCells[row][column], cells[rowIndex][columnIndex]] as const;
      const isMoved = layout.row[rowIndex] === undefined || layout.column[columnIndex] === undefined;
      const isEdited = before[row][column] !== after[rowIndex][columnIndex];
      if (!isMoved && !isEdited) return;
      const merge = merges.find((merge) =>
        row >= merge.row.start && row < merge.row.end && column >= merge.column.start && column < merge.column.end
      );
      if (merge && isMoved) throw invalid(`markdown moves ${describeMerge(merge)}, which would unmerge it.`, hint);
      if (merge && (row > merge.row.start || column > merge.column.start)) {
        throw invalid(
          `markdown edits row ${row + 1}, column ${column + 1}, which ${describeMerge(merge)} hides.`,
          hint,
        );
      }
      if (!isMoved) diff.editedCells.push(pair);
      else if (!isEdited) diff.movedCells.push(pair);
    })
  );
  const size = getTableSize(table);
  if (AXES.some((axis) => layout[axis].length !== size[axis] || layout[axis].includes(undefined))) {
    const widths = table.data.property?.column_width;
    diff.edit = { table, layout, cells, columnWidths: columns.sources.map((index) => widths?.[index!] ?? 0) };
  }
  return diff;
}

/** An inserted row or column with its `index` in the result, or a deleted one with its `index` in the stored table. */
interface ChangedLine {
  axis: Axis;
  index: number;
  isNew: boolean;
  cells: Node[];
}

export function listChangedLines({ table, layout, cells }: TableEdit): ChangedLine[] {
  const storedCells = listRows(table);
  const size = getTableSize(table);
  return AXES.flatMap((axis) => {
    const describeLine = (rows: Node[][], index: number, isNew: boolean): ChangedLine => ({
      axis,
      index,
      isNew,
      cells: axis === "row" ? rows[index] : rows.map((row) => row[index]),
    });
    const keptIndexes = new Set(layout[axis]);
    return [
      ...Array(size[axis]).keys().filter((index) => !keptIndexes.has(index))
        .map((index) => describeLine(storedCells, index, false)),
      ...layout[axis].flatMap((source, index) => source === undefined ? describeLine(cells, index, true) : []),
    ];
  });
}

/** Returns the stored cells that `edit` deletes. */
export function listDeletedCells({ table, layout }: TableEdit): Node[] {
  const [rows, columns] = AXES.map((axis) => new Set(layout[axis]));
  return listRows(table).flatMap((cells, row) => cells.filter((_, column) => !rows.has(row) || !columns.has(column)));
}

/** Returns the cells that `edit` creates, each with its index among the children of the resulting table. */
export const listNewCells = ({ layout, cells }: TableEdit): { cell: Node; index: number }[] =>
  cells.flatMap((rowCells, row) =>
    rowCells.flatMap((cell, column) =>
      layout.row[row] === undefined || layout.column[column] === undefined
        ? { cell, index: row * rowCells.length + column }
        : []
    )
  );
