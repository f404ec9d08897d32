/**
 * Identifies rows by the values of key fields.
 * @module
 */
import { normalizeText } from "../../../src/handler/matching.ts";
import { computeFingerprint } from "../../../src/utils/digest.ts";
import type { Context } from "../types.ts";
import { type Entry, parseCell, type Row, truncateToSecond } from "./cells.ts";
import { type ApiFilter, buildTextClauses, toApiFilter } from "./clauses.ts";
import { scanRows, toFieldNames } from "./scan.ts";
import type { Column, TablePath } from "./schema.ts";

export type SearchContext = Context<"bitable.v1.appTableRecord.search">;

/** A search for the rows whose `keyColumns` match one of `rows`, which are in request format. */
export interface KeySearch {
  path: TablePath;
  keyColumns: Column[];
  rows: Row[];
}

type EntryFormatter = (entry: Entry) => string;

const formatExact: EntryFormatter = ({ key }) => `${key}`.trim();
const formatTimestamp: EntryFormatter = ({ key }) => `${truncateToSecond(Number(key))}`;
const formatNormalized: EntryFormatter = ({ key }) => normalizeText(`${key}`);
const formatVisible: EntryFormatter = ({ key, visibleText }) => normalizeText(visibleText ?? `${key}`);

/** Returns the values of a key field. Only text is normalized: ids, options and URLs are case-sensitive. */
export function getKeyValues(row: Row, column: Column, formatText = formatNormalized): string[] {
  const formatEntry = column.kind === "text" ? formatText : column.kind === "date" ? formatTimestamp : formatExact;
  return parseCell(row, column).entries.map(formatEntry).filter(Boolean).sort();
}

export const getRowKey = (row: Row, keyColumns: readonly Column[], formatText = formatNormalized): string =>
  JSON.stringify(keyColumns.map((column) => getKeyValues(row, column, formatText)));

/** Whether two rows have the same key without normalization. */
export const hasExactKey = (left: Row, right: Row, keyColumns: readonly Column[]): boolean =>
  getRowKey(left, keyColumns, formatExact) === getRowKey(right, keyColumns, formatExact);

/** Locks the Base with a content key for each row's key, so that a batch rejects an upsert of a key that it also writes. */
export function lockRowKeys(
  { path, keyColumns, rows }: KeySearch,
  { plan }: Context<"bitable.v1.appTableField.list">,
): void {
  const prefix = [path.table_id, ...keyColumns.map(({ id }) => id)].join("/");
  const keyedRows = rows.filter((row) => keyColumns.every((column) => getKeyValues(row, column).length > 0));
  plan.lock(path.app_token, keyedRows.map((row) => `${prefix}=${computeFingerprint(getRowKey(row, keyColumns))}`));
}

/** Returns a filter on a text key field, which avoids a full table scan, or undefined if no filter is possible. */
function buildKeyFilter({ rows, keyColumns }: KeySearch): ApiFilter | undefined {
  const column = keyColumns.find(({ kind }) => kind === "text");
  return column &&
    toApiFilter(buildTextClauses(column.name, [...new Set(rows.flatMap((row) => getKeyValues(row, column)))]));
}

/** Yields pages of the rows that may match `search`, with the cells of `columns`. A row has one entry for each key. */
async function* scanKeys(
  search: KeySearch,
  columns: readonly Column[],
  context: SearchContext,
): AsyncGenerator<[key: string, row: Row][]> {
  const { path, keyColumns } = search;
  const body = { field_names: toFieldNames([...keyColumns, ...columns]), filter: buildKeyFilter(search) };
  for await (const page of scanRows({ path, body }, context)) {
    yield page.flatMap((row) =>
      Array.from(
        new Set([getRowKey(row, keyColumns), getRowKey(row, keyColumns, formatVisible)]),
        (key): [string, Row] => [key, row],
      )
    );
  }
}

/** Whether the table has a key of `search.rows`. The batches of one plan share a scan that has the same filter. */
export async function hasStoredKey(search: KeySearch, context: SearchContext): Promise<boolean> {
  const { path, keyColumns, rows } = search;
  const storedKeys = await context.shareRead(JSON.stringify([path, keyColumns, buildKeyFilter(search)]), async () => {
    const pages = await Array.fromAsync(scanKeys(search, [], context), (entries) => entries.map(([key]) => key));
    return new Set(pages.flat());
  });
  return rows.some((row) => storedKeys.has(getRowKey(row, keyColumns)));
}

/**
 * Returns, for each of `search.rows`, the table's rows with exactly its key, or else those with its normalized key. They
 * include the cells of `columns`.
 */
export async function findRowsByKey(
  search: KeySearch,
  columns: readonly Column[],
  context: SearchContext,
): Promise<Row[][]> {
  const { keyColumns, rows } = search;
  const keys = rows.map((row) => getRowKey(row, keyColumns));
  const matchesByKey = new Map(keys.map((key) => [key, [] as Row[]]));
  for await (const entries of scanKeys(search, columns, context)) {
    for (const [key, row] of entries) matchesByKey.get(key)?.push(row);
  }
  return keys.map((key, index) => {
    const matches = matchesByKey.get(key)!;
    const exactMatches = matches.filter((row) => hasExactKey(row, rows[index], keyColumns));
    return exactMatches.length > 0 ? exactMatches : matches;
  });
}
