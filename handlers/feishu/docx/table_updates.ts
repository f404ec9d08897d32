/**
 * Plans the insertion and deletion of table rows and columns, and computes their inverse. The API addresses them by
 * index and accepts one operation per table in a request, so the table is checked just before each request.
 * @module
 */
import { conflict, createUnknownOutcomeError, type ToolError } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { computeFingerprint } from "../../../src/utils/digest.ts";
import type { Context } from "../types.ts";
import { type Node, walkNodes } from "./blocks.ts";
import { confirmUpdate, type TextUpdate } from "./confirm.ts";
import { computeContentFingerprint, computeTreeFingerprint } from "./fingerprint.ts";
import type { BlockInserter, InsertEndpoint } from "./insert.ts";
import { confirmRemoval, fetchBlockTrees } from "./remove.ts";
import { createBlankText } from "./markdown/parse_text.ts";
import {
  AXES,
  type Axis,
  findAffectedMerges,
  getTableSize,
  listDeletedCells,
  listNewCells,
  listRows,
  type TableEdit,
} from "./table_diff.ts";
import { convertToRequest, splitUpdates } from "./text_updates.ts";
import { fetchChildIds, type TreeContext } from "./tree.ts";

type TableContext = Context<InsertEndpoint | "docx.v1.documentBlockChildren.batchDelete">;

/** The number of cells in a table, and the index and id of the stored cells in one row and one column. */
interface Shape {
  cellCount: number;
  cells: [index: number, id: string][];
}

interface TableQuery {
  document: string;
  table: string;
  shape: Shape;
}

/** What an undo needs. In a plan, the items of the lists are references, which are undefined if a step was not applied. */
export interface TableRecord {
  /** The table before the edit. Only the deleted cells have their content. */
  table: Node;
  insertedAxes: (Axis | undefined)[];
  deletedCellIds: (string[] | undefined)[];
  /** The `computeCellFingerprint` of each new cell that has content, by row. */
  fingerprints: (string | undefined)[];
}

/** References to the outcome of a table edit. */
export interface TableOutcome {
  record: TableRecord;
  /** The blocks that were created, excluding those that the `BlockInserter` counts. */
  addedCount: number;
  removedCount: number;
  revision?: number;
}

const computeCellFingerprint = ({ children }: Node): string =>
  computeFingerprint(String([...walkNodes(children)].map(computeContentFingerprint)));

const isBlankText = (node: Node): boolean =>
  node.children.length === 0 && computeContentFingerprint(node) === computeContentFingerprint(createBlankText());
const isBlankCell = ({ children }: Node): boolean => children.length <= 1 && children.every(isBlankText);

/** Whether setting the text of a new cell's blank paragraph produces `cell`. */
const isPlainCell = ({ children: [first, second] }: Node): boolean =>
  !second && isBlankText({ ...first, data: { ...first.data, elements: [] } });

const hasShape = (ids: readonly (string | undefined)[] | undefined, { cellCount, cells }: Shape): boolean =>
  ids?.length === cellCount && cells.every(([index, id]) => ids[index] === id);

const createTableConflict = (table: string): ToolError =>
  conflict(`Table ${table} was edited concurrently.`, "Read the document, and redo the rest of the edit.");

async function fetchCells({ document, table, shape }: TableQuery, context: TreeContext): Promise<Node[]> {
  const [node] = await fetchBlockTrees({ document, ids: [table] }, context);
  if (!hasShape(node?.children.map(({ id }) => id), shape)) throw createTableConflict(table);
  return node!.children;
}

/** Throws a conflict unless the table has `shape`, and the cells to delete have their `fingerprints`. */
const checkTable = defineOperation(
  "docx.check_table",
  async ({ fingerprints, ...query }: TableQuery & { fingerprints: [number, string?][] }, context: TreeContext) => {
    const { document, table, shape } = query;
    const cells = fingerprints.length > 0 ? await fetchCells(query, context) : [];
    const isUnchanged = fingerprints.every(([index, fingerprint]) =>
      fingerprint ? computeTreeFingerprint(cells[index]) === fingerprint : isBlankCell(cells[index])
    );
    // A listing can take many requests, so the shape comes from one last read.
    if (!isUnchanged || !hasShape(await fetchChildIds({ document, parent: table }, context), shape)) {
      throw createTableConflict(table);
    }
  },
);

const confirmShape = defineOperation(
  "docx.confirm_table_shape",
  async ({ document, table, shape, previousShape }: TableQuery & { previousShape: Shape }, context: TreeContext) => {
    const ids = await fetchChildIds({ document, parent: table }, context);
    if (hasShape(ids, shape)) return {};
    if (hasShape(ids, previousShape)) return false;
    throw createUnknownOutcomeError(`table ${table} has been edited since the request.`, { isFinal: true });
  },
);

/** Returns the ids of the new cells at `indexes`, and of their blank paragraphs. Throws a conflict if one has content. */
const locateBlankCells = defineOperation(
  "docx.locate_blank_cells",
  async ({ indexes, ...query }: TableQuery & { indexes: number[] }, context: TreeContext) => {
    const cells = await fetchCells(query, context);
    return indexes.map((index) => {
      if (!isBlankCell(cells[index])) throw createTableConflict(query.table);
      const hint = "The new table cells are empty. Fill them with docx.insert_content.";
      return { cell: cells[index].id!, paragraph: requireField(cells[index].children[0]?.id, "children[0]", hint) };
    });
  },
);

const startsWithBlankParagraph = defineOperation(
  "docx.starts_with_blank_paragraph",
  async ({ document, cell, paragraph }: Record<"document" | "cell" | "paragraph", string>, context: TreeContext) => {
    const [first] = (await fetchBlockTrees({ document, ids: [cell] }, context))[0]?.children ?? [];
    return first?.id === paragraph && isBlankText(first);
  },
);

/** Plans one `TableEdit`. Rows and columns are inserted before any is deleted, and the new cells are filled last. */
class TablePlanner {
  readonly outcome: TableOutcome;
  readonly #document: string;
  readonly #edit: TableEdit;
  readonly #context: TableContext;
  /** The cells after the steps so far, by row. A new cell is undefined. */
  #grid: (Node | undefined)[][];

  constructor(document: string, edit: TableEdit, context: TableContext) {
    this.#document = document;
    this.#edit = edit;
    this.#context = context;
    this.#grid = listRows(edit.table);
    const deletedCells = new Set(listDeletedCells(edit));
    const children = edit.table.children.map((cell) => deletedCells.has(cell) ? cell : { ...cell, children: [] });
    const record = { table: { ...edit.table, children }, insertedAxes: [], deletedCellIds: [], fingerprints: [] };
    this.outcome = { record, addedCount: 0, removedCount: 0 };
  }

  #createQuery(): TableQuery {
    const cells = this.#grid.flat();
    const width = this.#grid[0].length;
    const first = cells.findIndex(Boolean);
    const isSampled = (index: number): boolean =>
      index % width === first % width || Math.floor(index / width) === Math.floor(first / width);
    const sample = cells.flatMap((cell, index): Shape["cells"] => cell && isSampled(index) ? [[index, cell.id!]] : []);
    return { document: this.#document, table: this.#edit.table.id!, shape: { cellCount: cells.length, cells: sample } };
  }

  #addUpdate(requests: { block_id: string }[], options?: Parameters<TableContext["plan"]["add"]>[2]): unknown {
    const request = { path: { document_id: this.#document }, body: { requests } };
    const response = this.#context.plan.add("docx.v1.documentBlock.batchUpdate", request, options as undefined);
    this.outcome.revision = response.document_revision_id;
    return response;
  }

  /** Deletes `deleteCount` rows or columns from `start`, or inserts one there if `deleteCount` is 0. */
  #splice(axis: Axis, start: number, deleteCount: number): void {
    const { plan } = this.#context;
    const query = this.#createQuery();
    const width = this.#grid[0].length;
    const deleted = [...this.#grid.flat().entries()].filter(([index]) => {
      const line = axis === "row" ? Math.floor(index / width) : index % width;
      return line >= start && line < start + deleteCount;
    });
    const fingerprints = deleted.map(([index, cell]): [number, string?] =>
      cell ? [index, computeTreeFingerprint(cell)] : [index]
    );
    plan.compute(checkTable, { ...query, fingerprints });

    const isEnd = start === (axis === "row" ? this.#grid.length : width);
    const spliceLines = <T>(lines: T[], line: T): T[] =>
      lines.toSpliced(start, deleteCount, ...deleteCount ? [] : [line]);
    this.#grid = axis === "row"
      ? spliceLines(this.#grid, Array(width).fill(undefined))
      : this.#grid.map((row) => spliceLines(row, undefined));
    const operation = deleteCount > 0
      ? { [`delete_table_${axis}s`]: { [`${axis}_start_index`]: start, [`${axis}_end_index`]: start + deleteCount } }
      : { [`insert_table_${axis}`]: { [`${axis}_index`]: isEnd ? -1 : start } };
    const deletedCells = deleted.flatMap(([, cell]) => cell ?? []);
    const response = this.#addUpdate([{ block_id: query.table, ...operation }], {
      count: { [`${axis}s_${deleteCount > 0 ? "removed" : "added"}`]: deleteCount || 1 },
      confirm: { operation: confirmShape, input: { ...this.#createQuery(), previousShape: query.shape } },
    });
    const { record } = this.outcome;
    if (deleteCount === 0) record.insertedAxes.push(plan.ifApplied(response, axis));
    else record.deletedCellIds.push(plan.ifApplied(response, deletedCells.map(({ id }) => id!)));
    this.outcome.removedCount += [...walkNodes(deletedCells)].length;
  }

  planShape(): void {
    const { table, layout, columnWidths } = this.#edit;
    const size = getTableSize(table);
    const deletions: [Axis, number, number][] = [];
    for (const axis of AXES) {
      let index = 0;
      let nextSource = 0;
      for (const source of [...layout[axis], size[axis]]) {
        if (source === undefined) this.#splice(axis, index++, 0);
        else {
          if (source > nextSource) deletions.unshift([axis, index, source - nextSource]);
          index += source - nextSource + 1;
          nextSource = source + 1;
        }
      }
    }
    for (const deletion of deletions) this.#splice(...deletion);
    layout.column.forEach((source, column_index) => {
      const column_width = columnWidths?.[column_index];
      if (source !== undefined || !column_width) return;
      this.#context.plan.compute(checkTable, { ...this.#createQuery(), fingerprints: [] });
      const request = { block_id: table.id!, update_table_property: { column_index, column_width } };
      this.#addUpdate([request]);
    });
  }

  /** Fills the new cells. A cell or a paragraph that has an id is being restored, and the new block replaces that id. */
  planContent(inserter: BlockInserter): void {
    const { plan } = this.#context;
    const document = this.#document;
    const newCells = listNewCells(this.#edit);
    const responses = new Map<Node, unknown>();
    const query = this.#createQuery();
    const plainCells = newCells.filter(({ cell }) => isPlainCell(cell) && (cell.id || !isBlankCell(cell)));
    const getElements = ({ cell }: { cell: Node }): TextUpdate["after"] => ({
      elements: cell.children[0].data.elements,
    });
    for (const batch of splitUpdates(plainCells, getElements)) {
      const ids = plan.compute(locateBlankCells, { ...query, indexes: batch.map(({ index }) => index) });
      const updates = batch.map((item, index) => ({
        id: ids[index].paragraph,
        before: { elements: [] },
        after: getElements(item),
      }));
      const update = updates[Math.max(batch.findIndex(({ cell }) => !isBlankCell(cell)), 0)];
      const response = this.#addUpdate(updates.map(convertToRequest), {
        count: { cells_filled: batch.length },
        confirm: { operation: confirmUpdate, input: { document, update } },
      });
      batch.forEach(({ cell }, index) => {
        responses.set(cell, response);
        if (cell.id) plan.replaceId(cell.id, ids[index].cell);
        if (cell.id && cell.children[0].id) plan.replaceId(cell.children[0].id, ids[index].paragraph);
      });
    }
    for (const { cell, index } of newCells.filter(({ cell }) => !isPlainCell(cell))) {
      const ids = plan.compute(locateBlankCells, { ...query, indexes: [index] })[0];
      inserter.insert({ parent: ids.cell }, cell.children);
      if (cell.id) plan.replaceId(cell.id, ids.cell);
      const isBlank = plan.compute(startsWithBlankParagraph, { document, cell: ids.cell, paragraph: ids.paragraph });
      const response = plan.add("docx.v1.documentBlockChildren.batchDelete", {
        path: { document_id: document, block_id: ids.cell },
        body: { start_index: 0, end_index: 1 },
      }, { when: isBlank, confirm: { operation: confirmRemoval, input: { document, ids: [ids.paragraph] } } });
      responses.set(cell, response);
      this.outcome.revision = response.document_revision_id;
    }
    this.outcome.addedCount = newCells.length + newCells.filter(({ cell }) => isPlainCell(cell)).length;
    this.outcome.record.fingerprints = newCells.filter(({ cell }) => !isBlankCell(cell))
      .map(({ cell }) => plan.ifApplied(responses.get(cell), computeCellFingerprint(cell)));
  }
}

export function planTableEdit(
  { document, edit, inserter }: { document: string; edit: TableEdit; inserter: BlockInserter },
  context: TableContext,
): TableOutcome {
  const planner = new TablePlanner(document, edit, context);
  planner.planShape();
  planner.planContent(inserter);
  return planner.outcome;
}

export const isTableEditApplied = ({ insertedAxes, deletedCellIds }: TableRecord): boolean =>
  [...insertedAxes, ...deletedCellIds].some(Boolean);

/**
 * Returns the edit that gives the `current` table the rows and columns of `record.table`. Returns undefined if anyone has
 * since edited a new cell, or inserted or deleted a row or column. The new `cells` of the result are as they were fetched.
 */
export function invertTableEdit(record: TableRecord, current: Node): TableEdit | undefined {
  const cells = listRows(record.table);
  const size = getTableSize(current);
  const currentIndexes = new Map(current.children.map(({ id }, index) => [id, index]));
  const findCurrentIndex = (line: Node[]): number | undefined =>
    line.map(({ id }) => currentIndexes.get(id)).find((index) => index !== undefined);
  const layout = {
    row: cells.map(findCurrentIndex).map((index) => index && Math.floor(index / size.column)),
    column: cells[0].map((_, column) => findCurrentIndex(cells.map((row) => row[column])))
      .map((index) => index && index % size.column),
  };
  const edit = { table: current, layout, cells, columnWidths: record.table.data.property?.column_width };
  const hasOwnLinesOnly = AXES.every((axis) => {
    const kept = layout[axis].filter((index) => index !== undefined);
    const insertedCount = record.insertedAxes.filter((inserted) => inserted === axis).length;
    return kept.length > 0 && size[axis] - kept.length === insertedCount &&
      kept.every((index, position) => position === 0 || index > kept[position - 1]);
  });
  if (!hasOwnLinesOnly || findAffectedMerges(current, layout).divided) return;
  const deletedIds = new Set(record.deletedCellIds.flat());
  const fingerprints = listDeletedCells(edit).filter((cell) => !isBlankCell(cell)).map(computeCellFingerprint);
  const isUnedited = String(fingerprints) === String(record.fingerprints.filter(Boolean)) &&
    listNewCells(edit).every(({ cell }) => deletedIds.has(cell.id));
  return isUnedited ? edit : undefined;
}
