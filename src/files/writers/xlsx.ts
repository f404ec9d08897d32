/**
 * Writes an xlsx workbook of typed values. It never contains a formula.
 * @module
 */
import { tooLarge } from "../../core/errors.ts";
import { formatColumnLetters } from "../table_model.ts";
import { formatDateCell, getDateKind, type OutputCell } from "./cell.ts";
import { createOfficePackage, escapeXml, NON_XML_CHARACTERS, RELATIONSHIPS, SCHEMAS } from "./office_package.ts";

export interface Worksheet {
  title: string;
  rows: readonly (readonly OutputCell[])[];
}

const NAMESPACE = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const MAX_TITLE_LENGTH = 31;
const MAX_CELL_LENGTH = 32_767;
const ROWS_PER_CHUNK = 1000;
const COLUMN_WIDTH = { min: 10, max: 50 };
/** Indexes into `cellXfs`. The text format keeps a cell from becoming a number or a formula when a user edits it. */
const STYLE_INDEX = { text: 1, date: 2, dateTime: 3, time: 4 };
const STYLES = `<styleSheet ${NAMESPACE}><numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>` +
  '<numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>' +
  '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">' +
  '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
  '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="5">' +
  [0, 49, 164, 165, 21].map((id) => `<xf numFmtId="${id}" xfId="0" applyNumberFormat="1"/>`).join("") +
  '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>';

/** SpreadsheetML writes a character as `_xHHHH_`, so literal text of that form has its underscore escaped. */
function escapeText(text: string): string {
  const escapeCharacter = (character: string): string =>
    `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  return escapeXml(text.replace(/_(?=x[\da-f]{4})/gi, escapeCharacter).replace(NON_XML_CHARACTERS, escapeCharacter));
}

function formatCell(cell: OutputCell, reference: string): string {
  if (cell === undefined || cell === "") return "";
  if (typeof cell === "number") return `<c r="${reference}"><v>${cell}</v></c>`;
  if (typeof cell === "boolean") return `<c r="${reference}" t="b"><v>${Number(cell)}</v></c>`;
  if (typeof cell === "object") {
    return `<c r="${reference}" s="${STYLE_INDEX[getDateKind(cell)]}"><v>${cell.serial}</v></c>`;
  }
  if (cell.length > MAX_CELL_LENGTH) {
    throw tooLarge(
      `Cell ${reference} has ${cell.length} characters, and an xlsx cell holds at most ${MAX_CELL_LENGTH}.`,
      "Export as CSV, or omit that column.",
    );
  }
  const text = `<t xml:space="preserve">${escapeText(cell)}</t>`;
  return `<c r="${reference}" s="${STYLE_INDEX.text}" t="inlineStr"><is>${text}</is></c>`;
}

/** Sizes each column for its first rows. Excel displays `####` for a date that is wider than its column. */
function formatColumnWidths(rows: Worksheet["rows"]): string {
  const widths: number[] = [];
  for (const row of rows.slice(0, ROWS_PER_CHUNK)) {
    row.forEach((cell = "", index) => {
      const text = (typeof cell === "object" ? formatDateCell(cell) : String(cell)).slice(0, COLUMN_WIDTH.max);
      const width = text.replace(/\p{sc=Han}/gu, "  ").length + 2;
      widths[index] = Math.min(Math.max(widths[index] ?? COLUMN_WIDTH.min, width), COLUMN_WIDTH.max);
    });
  }
  const columns = widths.map((width, index) =>
    `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`
  );
  return columns.length > 0 ? `<cols>${columns.join("")}</cols>` : "";
}

function* formatWorksheet(rows: Worksheet["rows"]): Generator<string> {
  yield `<worksheet ${NAMESPACE}>${formatColumnWidths(rows)}<sheetData>`;
  for (let start = 0; start < rows.length; start += ROWS_PER_CHUNK) {
    yield rows.slice(start, start + ROWS_PER_CHUNK).map((row, offset) => {
      const rowNumber = start + offset + 1;
      const cells = row.map((cell, index) => formatCell(cell, formatColumnLetters(index) + rowNumber));
      return `<row r="${rowNumber}">${cells.join("")}</row>`;
    }).join("");
  }
  yield "</sheetData></worksheet>";
}

/** Returns a title that Excel accepts. It reserves "History". */
function sanitizeTitle(title: string): string {
  const name = title.slice(0, MAX_TITLE_LENGTH).replace(/[\\/?*:[\]\p{Cc}\p{Cs}]|^'|'$/gu, "_");
  return name.replace(/^(history)?$/i, "$&_");
}

/** Returns a workbook. The titles of `worksheets` must differ within their first 31 characters. */
export function createXlsx(worksheets: readonly Worksheet[]): Blob {
  const sheets = worksheets.map(({ title }, index) =>
    `<sheet name="${escapeText(sanitizeTitle(title))}" sheetId="${index + 1}" r:id="r${index}"/>`
  );
  return createOfficePackage({
    path: "xl/workbook.xml",
    contentType: "spreadsheetml.sheet.main",
    chunks: [`<workbook ${NAMESPACE} xmlns:r="${RELATIONSHIPS}"><sheets>${sheets.join("")}</sheets></workbook>`],
  }, [
    ...worksheets.map(({ rows }, index) => ({
      path: `xl/worksheets/sheet${index + 1}.xml`,
      contentType: "spreadsheetml.worksheet",
      relationshipType: "worksheet",
      chunks: formatWorksheet(rows),
    })),
    { path: "xl/styles.xml", contentType: "spreadsheetml.styles", relationshipType: "styles", chunks: [STYLES] },
  ]);
}
