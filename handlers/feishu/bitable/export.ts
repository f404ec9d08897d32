/**
 * Exports the rows of a table, with each cell in a form that an import resolves to the same value.
 * @module
 */
import { isPortableDate, type OutputCell, toDateSerial } from "../../../src/files/writers/cell.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import type { Scalar } from "../../../src/utils/json.ts";
import { TableExport } from "../shared/table_export.ts";
import type { Handler } from "../types.ts";
import { type Cell, type Entry, formatCell, isDate, parseCell, type Row } from "./cells.ts";
import { SEPARATOR } from "./encode.ts";
import { fetchRowTitles } from "./linked_records.ts";
import { createOptionDecoder } from "./option_ids.ts";
import { HIDDEN_ROWS_TIP } from "./query.ts";
import { scanRows } from "./scan.ts";
import { type Field, findField, getOptionNames, getTablePath, isAutomatic, loadTable, type Table } from "./schema.ts";
import { buildSelection } from "./selection.ts";
import { resolveKeys } from "./value_resolution.ts";

type ExportContext = Parameters<Handler<"bitable.export_records">>[1];

/** Checking a name costs a search. With more people or chats than this, each is written with its id. */
const MAX_CHECKED_NAMES = 50;

/** Returns the names in `cells` by id. */
async function loadNames(
  cells: readonly Cell[],
  field: Field,
  { path }: Table,
  context: ExportContext,
): Promise<Map<Scalar, string | undefined>> {
  const names = new Map(cells.flatMap(({ entries }) => entries.map(({ key, label }) => [key, label] as const)));
  const table_id = field.property?.table_id;
  if (field.kind !== "link" || !table_id || names.size === 0) return names;
  const titles = await tryOptional(fetchRowTitles([...names.keys()].map(String), { ...path, table_id }, context));
  if (!titles) context.tip(`${field.name} has record ids, because its linked table could not be read.`);
  return titles ?? names;
}

/** Returns the text for each person, chat or linked row in `cells`, by id: its name only if that identifies it. */
async function labelEntities(
  cells: readonly Cell[],
  field: Field,
  table: Table,
  context: ExportContext,
): Promise<Map<Scalar, string>> {
  const named = [...await loadNames(cells, field, table, context)].filter((entry): entry is [Scalar, string] =>
    !!entry[1]
  );
  // An import cannot write these fields.
  if (isAutomatic(field)) return new Map(named);
  const isCheckable = named.length > 0 && (field.kind === "link" || named.length <= MAX_CHECKED_NAMES);
  const names = named.map(([, name]) => name.trim());
  const resolvedIds = isCheckable ? await tryOptional(resolveKeys(names, field, table, context)) : undefined;
  return new Map(named.map(([id, name], index) => {
    if (resolvedIds?.[index] === id) return [id, name];
    return [id, field.kind === "person" ? `${name} (${id})` : `${id}`];
  }));
}

function convertDate(epochMs: number, timeZone: string): OutputCell {
  const time = Temporal.Instant.fromEpochMilliseconds(Math.floor(epochMs / 1000) * 1000).toZonedDateTimeISO(timeZone);
  const serial = toDateSerial(time);
  // A local time occurs twice when daylight saving time ends.
  const isAmbiguous = !time.toPlainDateTime().toZonedDateTime(timeZone).equals(time);
  return isPortableDate(serial) && !isAmbiguous ? { serial } : formatTime(epochMs, timeZone);
}

/** Joins `values` with commas, or as a JSON array if an import would split that text differently. */
function joinValues(values: readonly string[], field: Field, options: ReadonlySet<string>): string {
  const text = values.join(", ");
  const isSingleValue = values.length === 1 && (options.has(text) || (field.kind === "link" && !text.startsWith("[")));
  const isSplittable = field.kind !== "link" && !options.has(text) && !text.startsWith("[") &&
    !values.some((value) => SEPARATOR.test(value));
  return isSingleValue || isSplittable || isAutomatic(field) ? text : JSON.stringify(values);
}

async function convertColumn(
  rows: readonly Row[],
  field: Field,
  table: Table,
  context: ExportContext,
): Promise<OutputCell[]> {
  const { timeZone } = context;
  const cells = rows.map((row) => parseCell(row, field));
  const isEntity = ["person", "chat", "link"].includes(field.kind);
  const labels = isEntity ? await labelEntities(cells, field, table, context) : undefined;
  const options = new Set(getOptionNames(field));
  const dates = new Map<number, OutputCell>();
  return cells.map((cell) => {
    const { kind, entries } = cell;
    if (entries.length === 0) return undefined;
    if (kind === "attachment") return JSON.stringify(formatCell(cell, field, timeZone));
    const [{ key }] = entries;
    if (entries.length === 1 && isDate(kind, key)) {
      return dates.getOrInsertComputed(key, () => convertDate(key, timeZone));
    }
    if (entries.length === 1 && !["person", "chat", "link", "option"].includes(kind)) return key ?? undefined;
    const formatEntry = ({ key, label }: Entry): string =>
      isDate(kind, key) ? formatTime(key, timeZone) : `${(labels ? labels.get(key) : label) ?? key}`;
    return joinValues(entries.map(formatEntry), field, options);
  });
}

export const exportRecords: Handler<"bitable.export_records"> = async (args, context) => {
  const output = await TableExport.create(args.path, context);
  const table = await loadTable(getTablePath(args), context);
  const selectedFields = args.fields && [...new Set(args.fields.map((name) => findField(name, table)))];
  const fields = selectedFields ?? table.fields;
  const { search, filterRows, view } = await buildSelection({ ...args, fields: selectedFields }, table, context);
  const decodeOptions = createOptionDecoder(table, context);
  const rows: Row[] = [];
  for await (const page of scanRows(search, context)) {
    await decodeOptions(page);
    rows.push(...await filterRows?.(page) ?? page);
    await output.checkProgress(rows.length + 1, fields.length);
  }
  if (rows.length === 0 && !args.where) context.tip(HIDDEN_ROWS_TIP);

  const columns = await Array.fromAsync(fields, (field) => convertColumn(rows, field, table, context));
  const header = fields.map(({ name }) => name);
  const cells = rows.map((_, index) => columns.map((column) => column[index]));
  context.plan.show("exported_rows", rows.length);
  return { ...await output.planSave("Sheet1", [header, ...cells]), rows: rows.length, view_id: view };
};
