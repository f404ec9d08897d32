/**
 * Appends the rows of a file below a sheet's header, or with their own header to a blank sheet.
 * @module
 */
import { tooLarge, ToolError } from "../../../src/core/errors.ts";
import { type RowError, throwRowErrors } from "../../../src/files/row_errors.ts";
import { findHeaderRow, type GridRow, MAX_HEADER_SEARCH_ROWS } from "../../../src/handler/tables/grid_layout.ts";
import { type Cell, formatColumnLetters, isBlankCell } from "../../../src/files/table_model.ts";
import { checkCell, findCurrencySymbol } from "../../../src/files/table_values.ts";
import {
  type ImportedTable,
  importTable,
  MAX_IMPORT_MEGABYTES,
  reportImport,
} from "../../../src/handler/tables/file_import.ts";
import { tryParseNumber } from "../bitable/numbers.ts";
import { fetchFile } from "../shared/files.ts";
import type { Handler } from "../types.ts";
import { planAppend } from "./append.ts";
import { encodeDate, type EncodedCell, isNumeral } from "./cells.ts";
import { Grid } from "./grid.ts";
import { inferNumberFormat } from "./number_formats.ts";
import { clampRange, MAX_COLUMNS } from "./ranges.ts";
import { MAX_CHARACTERS } from "./rows.ts";
import type { Sheet } from "./sheet.ts";
import type { SnapshotContext } from "./snapshot.ts";

interface SheetColumn {
  /** Such as "column C". */
  id: string;
  name: string;
  index: number;
}

const PREVIEW_ROW_COUNT = 20;
/** A leading zero or 11 digits mark an identifier, such as a phone number. */
const IDENTIFIER = /^(0\d+|\d{11,})$/;
const AMOUNT = /^-?[¥$]?(0|[1-9]\d{0,2}(,\d{3})+|[1-9]\d*)(\.\d+)?%?$/;

const encodeNumber = (value: number, text: string): EncodedCell => (
  { value, format: inferNumberFormat(value, text) || undefined }
);

/** Only an untyped cell is parsed, so that a workbook's text stays text. No cell becomes a formula or a mention. */
function encodeFileCell(cell: Cell, keepsText: boolean): EncodedCell {
  const { text, value, date, link, isUntyped, isUnformatted } = cell;
  if (isBlankCell(cell)) return { value: "" };
  if (link && /^https?:/i.test(link)) return { value: { type: "url", text, link } };
  if (date) return encodeDate(date) ?? { value: date };
  // The API has no format that pads with zeros.
  if (typeof value === "number") {
    return /^0\d+$/.test(text) ? { value: text } : isUnformatted ? { value } : encodeNumber(value, text);
  }
  if (!isUntyped || keepsText) return { value: text };
  const trimmed = text.normalize("NFKC").trim();
  if (isNumeral(trimmed)) return { value: Number(trimmed) };
  const amount = AMOUNT.test(trimmed) ? tryParseNumber(trimmed) : NaN;
  return Number.isNaN(amount) ? encodeDate(trimmed) ?? { value: text } : encodeNumber(amount, trimmed);
}

function checkLength({ text }: Cell): ToolError | undefined {
  if (text.length <= MAX_CHARACTERS) return;
  return tooLarge(`The cell has ${text.length} characters; the maximum is ${MAX_CHARACTERS}.`, "Shorten it.");
}

/** Returns the rows to append. Without a header, each column keeps its position. Throws if any cell is invalid. */
function encodeTable({ rowNumbers, columns }: ImportedTable<SheetColumn>, hasHeader: boolean): EncodedCell[][] {
  const positions = columns.map(({ target, index }, order) => target?.index ?? (hasHeader ? order : index));
  const width = Math.max(...positions) + 1;
  if (width > MAX_COLUMNS) {
    throw tooLarge(`The rows have ${width} columns; the maximum is ${MAX_COLUMNS}.`, "Omit some with `columns`.");
  }
  const rows = rowNumbers.map(() => Array<EncodedCell>(width).fill({ value: "" }));
  const rowErrors: RowError[] = [];
  for (const [columnIndex, { cells, label }] of columns.entries()) {
    // As numbers, amounts in several currencies would be summed together.
    const keepsText = cells.some(({ text }) => IDENTIFIER.test(text.trim())) ||
      new Set(cells.flatMap(({ text }) => findCurrencySymbol(text) ?? [])).size > 1;
    for (const [index, cell] of cells.entries()) {
      const error = checkCell(cell) ?? checkLength(cell);
      if (error) rowErrors.push({ rows: [rowNumbers[index]], column: label, error });
      else rows[index][positions[columnIndex]] = encodeFileCell(cell, keepsText);
    }
  }
  throwRowErrors(rowErrors);
  return rows;
}

/** Returns the columns that the header of `sheet` names. A blank sheet has none. */
async function readSheetColumns(sheet: Sheet, context: SnapshotContext): Promise<SheetColumn[]> {
  const rows: GridRow[] = [];
  for await (const { row, cells } of new Grid(sheet, context, "FormattedValue").iterateRows(clampRange(sheet))) {
    rows.push({ number: row, cells: cells.map((cell) => cell === "" ? undefined : { text: `${cell}` }) });
    if (rows.length === MAX_HEADER_SEARCH_ROWS) break;
  }
  if (rows.length === 0) return [];
  const { cells } = findHeaderRow(rows, []);
  return Array.from({ length: sheet.columns }, (_, index) => (
    { id: `column ${formatColumnLetters(index)}`, name: cells[index]?.text ?? "", index }
  ));
}

export const importRows: Handler<"sheets.import_rows"> = async ({ sheet, ...args }, context) => {
  const file = await fetchFile(args.file, MAX_IMPORT_MEGABYTES, context);
  const hasHeader = args.header_row !== 0;
  const targets = hasHeader ? await readSheetColumns(sheet, context) : [];
  const imported = await importTable(file, { ...args, targets }, context);
  const rows = encodeTable(imported, hasHeader);
  for (const [index, row] of imported.rowNumbers.slice(0, PREVIEW_ROW_COUNT).entries()) {
    const text = imported.columns.map(({ cells }) => cells[index].text).join(" | ");
    context.plan.change([{ label: "file_row", values: { row } }], undefined, text);
  }
  if (hasHeader && targets.length === 0) rows.unshift(imported.columns.map(({ name }) => ({ value: name })));
  return { ...await planAppend(sheet, rows, context), ...reportImport(imported, context.plan) };
};
