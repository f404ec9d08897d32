import { ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { isRecord, type UnknownRecord } from "../../../src/utils/json.ts";
import { getFileKind, tipFileReader } from "../shared/file_tips.ts";
import type { Context } from "../types.ts";
import { type Cell, formatCell, parseCell, type Row } from "./cells.ts";
import { createTitleLoader, type TitleLoader } from "./linked_records.ts";
import type { Field, FieldKind, Table } from "./schema.ts";

type FormatContext = Context<"bitable.v1.appTableField.list" | "bitable.v1.appTableRecord.batchGet">;

async function addLinkLabels(
  cells: Cell[],
  field: Field,
  { path }: Table,
  loadTitles: TitleLoader,
  context: FormatContext,
): Promise<void> {
  const entries = cells.flatMap(({ entries }) => entries);
  const table_id = field.property?.table_id;
  if (entries.length === 0 || !table_id) return;
  const ids = [...new Set(entries.map(({ key }) => `${key}`))];
  const titles = await tryCall(loadTitles(ids, { ...path, table_id }));
  if (titles instanceof ToolError) return context.tip(`${field.name} is shown by record id only. ${titles.info.hint}`);
  for (const entry of entries) entry.label = titles.get(`${entry.key}`) || undefined;
}

/** The property that identifies the kind of an object in a cell. */
const KIND_DISCRIMINATORS: [string, FieldKind][] = [["file_token", "attachment"], ["id", "person"], ["text", "text"]];

/** Returns `table` plus any field that occurs in `rows` but not in its schema, such as a newly added field. */
export function addUnlistedFields(rows: readonly Row[], table: Table): Table {
  const fields = new Map(table.fields.map((field) => [field.name, field]));
  for (const [name, value] of rows.flatMap((row) => Object.entries(row.fields))) {
    if (fields.has(name)) continue;
    const [item] = [value].flat();
    const [, kind = "other"] = KIND_DISCRIMINATORS.find(([key]) => isRecord(item) && key in item) ?? [];
    fields.set(name, { id: name, name, field_name: name, type: 0, kind });
  }
  return { ...table, fields: [...fields.values()] };
}

/** Returns each row's plain values for `table.fields`. Empty cells are omitted. Pages share `loadTitles`. */
export async function formatRows(
  rows: readonly Row[],
  table: Table,
  context: FormatContext,
  loadTitles: TitleLoader = createTitleLoader(context),
): Promise<UnknownRecord[]> {
  const rowEntries = rows.map((): [string, unknown][] => []);
  for (const field of table.fields) {
    const cells = rows.map((row) => parseCell(row, field));
    if (field.kind === "link") await addLinkLabels(cells, field, table, loadTitles, context);
    if (field.kind === "attachment") {
      for (const { label } of cells.flatMap(({ entries }) => entries)) tipFileReader(getFileKind(label), context);
    }
    cells.forEach((cell, index) => {
      if (cell.entries.length > 0) rowEntries[index].push([field.name, formatCell(cell, field, context.timeZone)]);
    });
  }
  return rowEntries.map((entries) => Object.fromEntries(entries));
}
