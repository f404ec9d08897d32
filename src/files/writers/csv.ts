/**
 * Writes CSV, with RFC 4180 quoting, so that a spreadsheet never evaluates text.
 * @module
 */
import { formatDateCell, type OutputCell } from "./cell.ts";

/**
 * Text that a spreadsheet evaluates as a formula. East Asian versions also accept the full-width operators. Text that
 * looks escaped, such as `'001`, matches too, so that the escape is reversible.
 */
const FORMULA_PATTERN = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])|^'+\d+[xX]?$/;
/** Text that a spreadsheet converts to an error value. */
export const ERROR_VALUE = /^#(N\/A|NAME\?|(DIV\/0|NULL|NUM|REF|SPILL|VALUE)!)$/;
/** Text that a spreadsheet converts to a number with a loss: leading zeros, 12 or more digits, or an exponent. */
const LOSSY_NUMBER_PATTERN = /^(0\d+|\d{12,}|\d+e\d+)$/i;
/** Some locales split at semicolons or tabs. Quotes also distinguish digits that are text from a number. */
const QUOTED_PATTERN = /[",;\t\r\n]|^[\d.]+$|^\s|\s$/;

const needsEscape = (text: string): boolean => FORMULA_PATTERN.test(text) || ERROR_VALUE.test(text.replace(/^'+/, ""));

/** Returns `field` without the `'` that marks it as text, or undefined if it has none. */
export function removeEscape(field: string): string | undefined {
  return field.startsWith("'") && needsEscape(field) ? field.slice(1) : undefined;
}

export class CsvEncoder {
  #formulaCount = 0;
  #lossyNumberCount = 0;

  /** Returns one line, without its terminator. */
  encodeRow(cells: readonly OutputCell[]): string {
    // Readers skip an empty line, so a row with one empty cell is quoted.
    return cells.map((cell) => this.#encodeCell(cell)).join(",") || '""';
  }

  /** Describes the encoded cells that were altered, or that a spreadsheet would alter, and recommends `exactFormat`. */
  listWarnings(exactFormat: string): string[] {
    return [
      this.#formulaCount > 0 &&
      `Text cells that start with =, +, - or @, or that spell an error value, have a leading ' added, so that a spreadsheet does not evaluate them ` +
        `(${this.#formulaCount}). For the exact values, use ${exactFormat}.`,
      this.#lossyNumberCount > 0 &&
      `Text cells with leading zeros or long digit strings are exact in this CSV (${this.#lossyNumberCount}), but a ` +
        `spreadsheet converts them to numbers. Import their columns as text, or use ${exactFormat}.`,
    ].filter((warning) => warning !== false);
  }

  #encodeCell(cell: OutputCell = ""): string {
    if (typeof cell === "object") return formatDateCell(cell);
    if (typeof cell !== "string") return String(cell);
    const isFormula = needsEscape(cell);
    const isLossyNumber = LOSSY_NUMBER_PATTERN.test(cell);
    if (isFormula) this.#formulaCount++;
    if (isLossyNumber) this.#lossyNumberCount++;
    const needsQuotes = isFormula || isLossyNumber || QUOTED_PATTERN.test(cell);
    return needsQuotes ? `"${isFormula ? "'" : ""}${cell.replaceAll('"', '""')}"` : cell;
  }
}

/** Returns a UTF-8 CSV file. Without its byte order mark, Excel would decode it with the system's code page. */
export function createCsv(rows: readonly (readonly OutputCell[])[], encoder: CsvEncoder = new CsvEncoder()): Blob {
  return new Blob([`\ufeff${rows.map((row) => `${encoder.encodeRow(row)}\r\n`).join("")}`]);
}
