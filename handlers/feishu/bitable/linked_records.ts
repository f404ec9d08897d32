/**
 * Converts between the record ids that a link cell stores and the linked rows' titles (their primary field values).
 * @module
 */
import { ambiguous, notFound, type ToolError } from "../../../src/core/errors.ts";
import { normalizeText } from "../../../src/handler/matching.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context } from "../types.ts";
import { formatCell, parseCell, type Row } from "./cells.ts";
import { fetchRows, scanRows } from "./scan.ts";
import { type Field, getPrimaryField, loadTable, type Table, type TablePath } from "./schema.ts";

const RECORD_ID = /^rec(?=.*[A-Z\d])[A-Za-z\d]+$/;

export const isRecordId = (input: string): boolean => RECORD_ID.test(input);

export function getRowTitle(row: Row, primaryField: Field, timeZone: string): string {
  const value = formatCell(parseCell(row, primaryField), primaryField, timeZone) ?? "";
  return typeof value === "object" ? JSON.stringify(value) : String(value).trim();
}

type TitleContext = Context<"bitable.v1.appTableField.list" | "bitable.v1.appTableRecord.batchGet">;

/** Returns the titles of the rows with `ids` in the table at `path`, keyed by record id. */
export type TitleLoader = (ids: readonly string[], path: TablePath) => Promise<Map<string, string>>;

/** Returns a loader for one Base that requests each table's schema and each row once. Do not keep it after the call. */
export function createTitleLoader(context: TitleContext): TitleLoader {
  const tables = new Map<string, { schema: Promise<Table>; titles: Map<string, string | undefined> }>();
  return async (ids, path) => {
    const table = tables.get(path.table_id) ?? { schema: loadTable(path, context), titles: new Map() };
    tables.set(path.table_id, table);
    const primaryField = getPrimaryField(await table.schema);
    const newIds = ids.filter((id) => !table.titles.has(id));
    const rows = await fetchRows(newIds, path, context);
    for (const id of newIds) {
      table.titles.set(id, rows.has(id) ? getRowTitle(rows.get(id)!, primaryField, context.timeZone) : undefined);
    }
    return new Map(
      ids.map((id): [string, string] => [id, table.titles.get(id)]).filter(([, title]) => title !== undefined),
    );
  };
}

/** Like a {@link TitleLoader}, for a single lookup. */
export const fetchRowTitles = (
  ids: readonly string[],
  path: TablePath,
  context: TitleContext,
): Promise<Map<string, string>> => createTitleLoader(context)(ids, path);

/** Resolves each of `inputs`, a record id or a title, to a record id or an error. An exact title takes precedence. */
export async function resolveRecordIds(
  inputs: readonly string[],
  path: TablePath,
  context: Context<"bitable.v1.appTableField.list" | "bitable.v1.appTableRecord.search">,
): Promise<(string | ToolError)[]> {
  if (inputs.every(isRecordId)) return [...inputs];
  const primaryField = getPrimaryField(await loadTable(path, context));
  const rowsByTitle = new Map(inputs.map((input) => [normalizeText(input), [] as { id: string; title: string }[]]));
  for await (const rows of scanRows({ path, body: { field_names: [primaryField.name] } }, context)) {
    for (const row of rows) {
      const title = getRowTitle(row, primaryField, context.timeZone);
      rowsByTitle.get(normalizeText(title))?.push({ id: row.record_id!, title });
    }
  }
  return inputs.map((input) => {
    const matches = rowsByTitle.get(normalizeText(input))!;
    const exactMatches = matches.filter(({ title }) => title === input);
    const ids = (exactMatches.length > 0 ? exactMatches : matches).map(({ id }) => id);
    if (ids.length === 1 || isRecordId(input)) return ids[0] ?? input;
    const hint = `Query table ${path.table_id} with bitable.query_records, and pass the record id.`;
    if (ids.length === 0) return notFound(`The linked table has no row "${truncateText(input)}".`, hint);
    return ambiguous(`Several linked rows are named "${truncateText(input)}".`, hint, { candidates: ids.slice(0, 10) });
  });
}
