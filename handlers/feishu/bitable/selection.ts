/**
 * Selects rows by view, conditions and sort order together. The API ignores `view_id` if a search has a filter or a
 * sort, and would then return the rows that the view hides.
 * @module
 */
import type { Codecs } from "../../../generated/feishu/api.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { findByName } from "../../../src/handler/matching.ts";
import type { Context } from "../types.ts";
import type { Row } from "./cells.ts";
import { toApiFilter } from "./clauses.ts";
import { listConditions } from "./condition_values.ts";
import { parseCondition } from "./conditions.ts";
import { compileFilter, type FilterSource } from "./filter.ts";
import { createOptionDecoder } from "./option_ids.ts";
import { scanRows, type SearchRequest, toFieldNames } from "./scan.ts";
import { type Field, findField, getPrimaryField, type Table } from "./schema.ts";
import { resolveKeys } from "./value_resolution.ts";

export type SelectionContext = Context<
  | Codecs["recipient"]["calls"]
  | "bitable.v1.appTable.list"
  | "bitable.v1.appTableField.list"
  | "bitable.v1.appTableRecord.search"
  | "bitable.v1.appTableView.get"
>;

/** The rows and fields to select. */
export interface SelectionOptions {
  view: string;
  where?: string[];
  match?: "all" | "any";
  sort?: string[];
  fields?: Field[];
  /** Whether the call continues a listing from a page token. */
  isResumed?: boolean;
}

export interface Selection {
  search: SearchRequest;
  /** Filters a page locally. Set only if `search` returns a superset of the selected rows. */
  filterRows?(rows: readonly Row[]): Promise<Row[]>;
  /** The id of the applied view. Unset if the view is known to hide no rows. */
  view?: string;
}

function parseSort(input: string, table: Table): { field_name: string; desc: boolean } {
  const match = findByName(input, table.fields).length > 0
    ? null
    : /^(-)?(.*?)(?: (asc|desc)(?:ending)?)?$/is.exec(input);
  const [, minus, name = input, direction] = match ?? [];
  return { field_name: findField(name, table).name, desc: Boolean(minus) || direction?.toLowerCase() === "desc" };
}

/** Whether the view may filter rows. The check is only an optimization, so an unreadable view counts as true. */
async function mayHideRows(view_id: string, { path }: Table, context: SelectionContext): Promise<boolean> {
  const response = await tryOptional(context.call("bitable.v1.appTableView.get", { path: { ...path, view_id } }));
  if (!response?.view) return true;
  const filter = response.view.property?.filter_info;
  return Boolean(filter?.conditions?.length || filter?.condition_omitted);
}

/** Returns the view's record ids. This scans the whole view, so later pages reuse the first page's cached result. */
async function fetchViewRecordIds(
  { view, isResumed }: SelectionOptions,
  table: Table,
  context: SelectionContext,
): Promise<unknown[]> {
  const cacheKey = `view:${JSON.stringify([table.path, view, context.now])}`;
  const cachedIds = isResumed && context.cache.get<unknown[]>(cacheKey);
  if (cachedIds) return cachedIds;
  const ids = [];
  const body = { view_id: view, field_names: [getPrimaryField(table).name] };
  for await (const rows of scanRows({ path: table.path, body }, context)) ids.push(...rows.map((row) => row.record_id));
  context.cache.set(cacheKey, ids);
  return ids;
}

const createRowFilter =
  (matchesRow: (row: Row) => boolean | Promise<boolean>): Selection["filterRows"] => async (rows) => {
    const matches = [];
    for (const row of rows) if (await matchesRow(row)) matches.push(row);
    return matches;
  };

const createFilterSource = (table: Table, context: SelectionContext): FilterSource => ({
  resolveKeys: (inputs, field) => resolveKeys(inputs, field, table, context),
  async *scanField({ name }, clauses) {
    const body = { field_names: [name], filter: toApiFilter(clauses) };
    const decodeOptions = createOptionDecoder(table, context);
    for await (const rows of scanRows({ path: table.path, body }, context)) {
      await decodeOptions(rows);
      yield rows;
    }
  },
});

export async function buildSelection(
  options: SelectionOptions,
  table: Table,
  context: SelectionContext,
): Promise<Selection> {
  const operands = (options.where ?? []).filter(Boolean).map((text) => parseCondition(text, table));
  const conditions = operands.flatMap(listConditions);
  const sort = options.sort?.map((input) => parseSort(input, table));
  const filter = await compileFilter(
    { match: options.match ?? "all", operands },
    createFilterSource(table, context),
    context,
  );
  const apiFilter = toApiFilter(filter.clauses);

  const appliesView = options.view !== "" && (!(apiFilter || sort) || await mayHideRows(options.view, table, context));
  const view = appliesView ? options.view : undefined;
  const needsLocalFilter = !filter.isExact || Boolean(view && apiFilter && !sort);
  const field_names = options.fields &&
    toFieldNames([...options.fields, ...needsLocalFilter ? conditions.map((condition) => condition.field) : []]);
  const body = view && !sort ? { view_id: view, field_names } : { filter: apiFilter, sort, field_names };
  const viewRecordIds = view && sort ? new Set(await fetchViewRecordIds(options, table, context)) : undefined;
  const matchesRow = (row: Row): boolean | Promise<boolean> =>
    (viewRecordIds?.has(row.record_id) ?? true) && (!needsLocalFilter || filter.matchesRow(row));
  return {
    search: { path: table.path, body },
    view,
    filterRows: needsLocalFilter || viewRecordIds ? createRowFilter(matchesRow) : undefined,
  };
}
