/**
 * Shows added, updated and deleted rows in a preview, with names in place of ids.
 * @module
 */
import { tryOptional } from "../../../src/handler/error_capture.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context } from "../types.ts";
import { type Entry, isDate, parseCell, type Row } from "./cells.ts";
import { fetchRowTitles, getRowTitle } from "./linked_records.ts";
import { type Field, getPrimaryField, isWritable, type Table } from "./schema.ts";
import { listChangedColumns, type RowUpdate, toRequestRow } from "./snapshots.ts";
import { joinWithLabel } from "../shared/preview_values.ts";

export type PreviewEndpoint =
  | "bitable.v1.appTableField.list"
  | "bitable.v1.appTableRecord.batchGet"
  | "contact.v3.user.batch"
  | "im.v1.chat.get";
type PreviewContext = Context<PreviewEndpoint>;
type CellFormatter = (row: Row, field: Field) => PreviewValue | undefined;

/** The number of changes that a preview shows. Names are looked up only for that many rows. */
const SAMPLE_SIZE = 20;

export const getRowName = (row: Row, table: Table, { timeZone }: Pick<PreviewContext, "timeZone">): string =>
  getRowTitle(row, getPrimaryField(table), timeZone);

function getRowSubject(row: Row, table: Table, context: PreviewContext): PreviewValue {
  return getRowName(row, table, context) || { label: "untitled_row" };
}

export const joinValues = (values: readonly PreviewValue[]): PreviewValue | undefined =>
  joinWithLabel("joined_values", values);

async function fetchNames(
  ids: string[],
  { kind, property }: Field,
  { path }: Table,
  context: PreviewContext,
): Promise<Map<string, string | undefined> | undefined> {
  if (kind === "person") return await lookUpUserNames(ids, context);
  if (kind === "link") {
    return await tryOptional(fetchRowTitles(ids, { ...path, table_id: property?.table_id ?? path.table_id }, context));
  }
  if (kind !== "chat") return;
  const names = new Map<string, string | undefined>();
  for (const id of ids) {
    names.set(id, (await tryOptional(context.call("im.v1.chat.get", { path: { chat_id: id } })))?.name);
  }
  return names;
}

/** Returns a formatter that has the names for the ids in the `fields` of `sample`. */
async function createCellFormatter(
  sample: readonly Row[],
  fields: readonly Field[],
  table: Table,
  context: PreviewContext,
): Promise<CellFormatter> {
  const names = new Map<string, string | undefined>();
  for (const field of context.isPreviewed ? fields : []) {
    const entries = sample.flatMap((row) => parseCell(row, field).entries);
    for (const { key, label } of entries) if (label) names.set(`${key}`, label);
    const ids = [...new Set(entries.map(({ key }) => `${key}`))].filter((id) => !names.has(id));
    if (ids.length === 0) continue;
    for (const [id, name] of await fetchNames(ids, field, table, context) ?? []) names.set(id, name);
  }
  function formatEntry({ key, label }: Entry, { kind }: Field): PreviewValue {
    if (isDate(kind, key)) return { time: key, isDateOnly: formatTime(key, context.timeZone).includes("T00:00:00") };
    if (kind === "attachment") return label ?? names.get(`${key}`) ?? { label: "unnamed_file" };
    const isEntity = ["person", "chat", "link", "location"].includes(kind);
    return isEntity ? { id: `${key}`, name: label ?? names.get(`${key}`) } : key;
  }
  return (row, field) => joinValues(parseCell(row, field).entries.map((entry) => formatEntry(entry, field)));
}

/** Shows each of `rows` as one change, with all of its values. */
export async function showRows(
  action: "add" | "delete",
  rows: readonly Row[],
  table: Table,
  context: PreviewContext,
): Promise<void> {
  const fields = table.fields.filter(isWritable);
  const formatCell = await createCellFormatter(rows.slice(0, SAMPLE_SIZE), fields, table, context);
  for (const [index, row] of rows.entries()) {
    const cells = (index < SAMPLE_SIZE ? fields : []).flatMap((field): PreviewValue[] => {
      const value = Object.hasOwn(row.fields, field.name) ? formatCell(row, field) : undefined;
      return value === undefined ? [] : [{ label: "cell", values: { field: field.name, value } }];
    });
    const content = cells.length > 0
      ? cells.reduce((first, second) => ({ label: "joined_cells", values: { first, second } }))
      : undefined;
    const subject = [getRowSubject(row, table, context)];
    if (action === "add") context.plan.change(subject, { label: "new_row" }, content);
    else context.plan.change(subject, content, { label: "deleted" });
  }
}

/** Shows each changed cell with its old and new value. `currentRows` has the row of each update, by record id. */
export async function showUpdates(
  updates: readonly RowUpdate[],
  currentRows: ReadonlyMap<string, Row>,
  table: Table,
  context: PreviewContext,
): Promise<void> {
  const changes = updates.flatMap((update) => {
    const rows = [currentRows.get(update.id)!, toRequestRow(update.after, table.fields)];
    return listChangedColumns(update, table.fields).map((field) => ({ field, rows }));
  });
  if (changes.length === 0) return;
  const sample = changes.slice(0, SAMPLE_SIZE);
  const sampledFields = [...new Set(sample.map(({ field }) => field))];
  const formatCell = await createCellFormatter(sample.flatMap(({ rows }) => rows), sampledFields, table, context);
  for (const { field, rows: [before, after] } of changes) {
    const subject = [getRowSubject(before, table, context), field.name];
    context.plan.change(subject, formatCell(before, field), formatCell(after, field));
  }
  if (changes.length <= SAMPLE_SIZE) return;
  context.plan.note("overwritten_fields", {
    fields: joinValues([...new Set(changes.map(({ field }) => field.name))])!,
  });
}
