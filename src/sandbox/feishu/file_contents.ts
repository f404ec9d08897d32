/**
 * Reads and copies the content that other domains store for a drive file.
 * @module
 */
import { type Base, FIELD_TYPE, getCellValue, type Table } from "./bases/model.ts";
import type { Bases } from "./bases/routes.ts";
import { type Block, BLOCK_TYPE, type Draft, getPayload } from "./documents/model.ts";
import type { Documents } from "./documents/routes.ts";
import type { DriveFile, FileStore } from "./files.ts";
import type { Section } from "./formats/office.ts";
import type { People } from "./people.ts";
import { renderCell, type Sheet } from "./spreadsheets/grid.ts";
import type { Spreadsheets } from "./spreadsheets/routes.ts";

/** The stores of file content. */
export interface ContentStores {
  people: People;
  files: FileStore;
  documents: Documents;
  spreadsheets: Spreadsheets;
  bases: Bases;
  /** The bytes of each uploaded file, by token. */
  uploads: Map<string, Blob>;
}

/** A worksheet, or a table of a Base. */
export interface Grid {
  id: string;
  title: string;
  rows: (string | number)[][];
}

/** The metadata of a file's copy. */
export type CopyFields = Pick<DriveFile, "title" | "owner" | "folder" | "wiki">;

const RENDER_OPTIONS = "valueRenderOption=UnformattedValue&dateTimeRenderOption=FormattedString";

const getUserName = (id: string, people: People): string =>
  people.all.find(({ open_id }) => open_id === id)?.name ?? id;

/** Returns a document's title, paragraphs and tables. Images and embeds are omitted. */
export function listSections({ token, title }: DriveFile, { documents, people }: ContentStores): Section[] {
  const listChildren = (id: string): Block[] => documents.all.get(token)?.listChildren(id) ?? [];
  function convertBlock(block: Block): Section[] {
    const { elements, property } = getPayload(block);
    const children = listChildren(block.block_id).map(convertBlock);
    if (block.block_type === BLOCK_TYPE.table) {
      const cells = children.map((sections) => sections.join("\n"));
      const { row_size, column_size } = property!;
      return [Array.from({ length: row_size }, (_, row) => cells.slice(row * column_size, (row + 1) * column_size))];
    }
    const text = elements?.map(({ text_run, mention_user }) =>
      mention_user ? `@${getUserName(mention_user.user_id, people)}` : text_run?.content ?? ""
    ).join("");
    return [...text === undefined ? [] : [text], ...children.flat()];
  }
  return [title, ...listChildren(token).flatMap(convertBlock)];
}

/** Returns the text that a cell shows. A number stays a number. */
function formatValue(value: unknown, people: People): string | number {
  if (typeof value === "number") return value;
  if (Array.isArray(value)) return value.map((item) => formatValue(item, people)).join(value[0]?.text ? "" : ",");
  if (typeof value !== "object" || !value) return String(value ?? "");
  const { text, name, id } = value as Record<string, string | undefined>;
  return text ?? name ?? getUserName(id ?? "", people);
}

function convertSheet(sheet: Sheet, people: People): Grid {
  const options = new URLSearchParams(RENDER_OPTIONS);
  const length = sheet.cells.reduce((maxLength, row) => Math.max(maxLength, row?.length ?? 0), 0);
  const rows = Array.from(
    sheet.cells,
    (row) => Array.from({ length }, (_, column) => formatValue(renderCell(sheet, row?.[column], options), people)),
  );
  return { id: sheet.id, title: sheet.title, rows };
}

function convertTable({ table_id, name, fields, records }: Table, { time_zone, tables }: Base, people: People): Grid {
  const dateFormat = new Intl.DateTimeFormat("sv", { timeZone: time_zone });
  const rows = records.values().map((cells) =>
    fields.map((field) => {
      const value = getCellValue(cells, field);
      const linkedTable = tables.find(({ table_id }) => table_id === field.property?.table_id);
      if (linkedTable && Array.isArray(value) && field.type !== FIELD_TYPE.lookup) {
        const titles = value.map((id) => getCellValue(linkedTable.records.get(id) ?? {}, linkedTable.fields[0]));
        return titles.map((title) => formatValue(title, people)).join();
      }
      return field.type === FIELD_TYPE.date && value ? dateFormat.format(Number(value)) : formatValue(value, people);
    })
  );
  return { id: table_id, title: name, rows: [fields.map(({ field_name }) => field_name), ...rows] };
}

/** Returns the worksheets of a spreadsheet, or the tables of a Base. */
export function listGrids({ token }: DriveFile, { spreadsheets, bases, people }: ContentStores): Grid[] {
  const base = bases.all.get(token);
  return base?.tables.map((table) => convertTable(table, base, people)) ??
    spreadsheets.get(token)?.map((sheet) => convertSheet(sheet, people)) ?? [{ id: "", title: "Sheet1", rows: [] }];
}

/** A field's `compute` function cannot be cloned, so the copy shares it. */
const cloneTable = ({ fields, ...table }: Table): Table => ({
  ...structuredClone(table),
  fields: fields.map(({ compute, ...field }) => ({ ...structuredClone(field), compute })),
});

export function copyFile({ token, type }: DriveFile, fields: CopyFields, stores: ContentStores): DriveFile {
  const { files, documents, spreadsheets, bases, uploads } = stores;
  if (type === "docx") {
    const listDrafts = (parentId: string): Draft[] | undefined =>
      documents.all.get(token)?.listChildren(parentId).map(({ block_id, parent_id: _, children: __, ...block }) => ({
        ...block,
        childDrafts: listDrafts(block_id),
      }));
    return files.all.get(documents.add(fields, listDrafts(token)).token)!;
  }
  const copy = files.add({ ...fields, type });
  const base = bases.all.get(token);
  if (base) bases.all.set(copy.token, { ...base, tables: base.tables.map(cloneTable) });
  if (spreadsheets.has(token)) spreadsheets.set(copy.token, structuredClone(spreadsheets.get(token)!));
  if (uploads.has(token)) uploads.set(copy.token, uploads.get(token)!);
  return copy;
}
