/**
 * Selects the rows of an edit by filter. They are all read before the first write, and the plan holds their ids. An edit
 * of a filtered field therefore skips no row, and a row that matches only later is not written.
 * @module
 */
import { invalid, tooLarge, type ToolError } from "../../../src/core/errors.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { readRowCount } from "./batches.ts";
import type { Row } from "./cells.ts";
import { listConditions } from "./condition_values.ts";
import { parseCondition } from "./conditions.ts";
import { createOptionDecoder } from "./option_ids.ts";
import { scanRows } from "./scan.ts";
import { type Field, getPrimaryField, type Table } from "./schema.ts";
import { buildSelection, type SelectionContext, type SelectionOptions } from "./selection.ts";
import { captureCells, type CellSnapshots } from "./snapshots.ts";

/** The arguments that select the rows. */
export type RowFilter = Pick<SelectionOptions, "view" | "where" | "match">;

export interface MatchedRows {
  /** The rows in table order, by record id. */
  rows: Map<string, Row>;
  /** The cells that the match depends on, by record id. Computed cells have option ids, as a precondition reads them. */
  filterCells: Map<string, CellSnapshots>;
  /** The fields that the tool's result reports. */
  summary: { matched: number; view_id?: string };
}

const MAX_ROWS = 50_000;
/** The plan is held in memory, and has each value up to three times: to send, to confirm and to undo. */
const MAX_VALUE_CHARACTERS = 20_000_000;

const createLimitError = (problem: string): ToolError =>
  tooLarge(`${problem} Nothing was changed.`, "Narrow `where`, for example to a date range, and repeat for the rest.");

function checkRowCount(rowCount: number): void {
  if (rowCount > MAX_ROWS) {
    throw createLimitError(`where matches more than the ${MAX_ROWS} rows that one call can edit.`);
  }
}

/** Returns the fields that the view's filter reads, as far as the caller can see them. */
async function listViewFields(view_id: string, { path, fields }: Table, context: SelectionContext): Promise<Field[]> {
  if (view_id === "") return [];
  const response = await tryOptional(context.call("bitable.v1.appTableView.get", { path: { ...path, view_id } }));
  const filter = response?.view?.property?.filter_info;
  if (!response?.view || filter?.condition_omitted) return fields;
  return fields.filter(({ id }) => filter?.conditions?.some(({ field_id }) => field_id === id));
}

/** Tells the user and the model if `where` selects no row, or every row. */
async function reportExtent(
  { matched, view_id }: MatchedRows["summary"],
  { path }: Table,
  context: SelectionContext,
): Promise<void> {
  if (matched === 0) {
    context.plan.note("no_row_matches");
    return context.tip(`No row${view_id ? ` of view ${view_id}` : ""} matches \`where\`, so nothing was changed.`);
  }
  if (matched !== await readRowCount.run(path, context)) return;
  context.plan.note("every_row_matches", { count: matched });
  context.tip(`\`where\` matches every row of the table (${matched}).`);
}

/**
 * Returns the rows that `filter` selects, with the cells of `fields`. `newValueLength` is the size of the values that the
 * edit writes to each row. Throws `too_large` as soon as the rows exceed a limit.
 */
export async function findMatchedRows(
  filter: RowFilter,
  { table, fields, newValueLength = 0 }: { table: Table; fields: readonly Field[]; newValueLength?: number },
  context: SelectionContext,
): Promise<MatchedRows> {
  const { where = [] } = filter;
  // A read ignores a blank condition, which would here select rows that the caller did not intend.
  if (where.length === 0 || where.some((text) => text.trim() === "")) {
    throw invalid(
      "where has a blank condition. Nothing was changed.",
      'State which rows to edit, such as "Owner = me".',
    );
  }
  const conditions = where.flatMap((text) => listConditions(parseCondition(text, table)));
  const viewFields = await listViewFields(filter.view, table, context);
  const filterFields = [...new Set([...conditions.map(({ field }) => field), ...viewFields])];
  const readFields = [...new Set([getPrimaryField(table), ...fields, ...filterFields])];
  const { search, filterRows, view } = await buildSelection({ ...filter, fields: readFields }, table, context);
  const decodeOptions = createOptionDecoder(table, context, filterFields);
  const rows = new Map<string, Row>();
  const filterCells = new Map<string, CellSnapshots>();
  let characterCount = 0;
  for await (const page of scanRows(search, context, filterRows ? undefined : checkRowCount)) {
    const cellsByRow = new Map(page.map((row) => [row, captureCells(row, filterFields)]));
    await decodeOptions(page);
    for (const row of await filterRows?.(page) ?? page) {
      rows.set(row.record_id!, row);
      filterCells.set(row.record_id!, cellsByRow.get(row)!);
      characterCount += Object.values(captureCells(row, readFields)).join("").length + newValueLength;
    }
    checkRowCount(rows.size);
    if (characterCount > MAX_VALUE_CHARACTERS) {
      throw createLimitError(
        `The old and new values of the first ${rows.size} matching rows exceed ${MAX_VALUE_CHARACTERS} characters.`,
      );
    }
  }
  const summary = { matched: rows.size, view_id: view };
  if (view) context.plan.note("only_view_rows");
  await reportExtent(summary, table, context);
  return { rows, filterCells, summary };
}
