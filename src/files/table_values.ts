/**
 * Converts a column's cells to the plain values that tools accept. The whole column decides the order of day and
 * month, and the decimal separator.
 * @module
 */
import { ambiguous, invalid, type ToolError } from "../core/errors.ts";
import { truncateText } from "../utils/text.ts";
import { type Cell, formatSerialDate, isBlankCell } from "./table_model.ts";

/** The type of a column's destination. */
export type ValueType = "text" | "number" | "date" | "link";
export type DateOrder = "dmy" | "mdy";
/** Undefined is a blank cell. */
export type ColumnValue = string | ToolError | undefined;
type CellConverter = (text: string, cell: Cell) => string | ToolError;

/** A spreadsheet displays a number of 12 or more digits like this, and saves only that in a CSV file. */
const ROUNDED_NUMBER = /^\d(?:[.,]\d{1,5})?E\+(?:1[1-9]|[2-9]\d)$/i;
/** A spreadsheet replaces the digits after the 15th with zeros. */
const MIN_TRUNCATED_NUMBER = 1e15;
const YEAR_LAST_DATE = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d),?/;
/** From 1927 to 2173. */
const SERIAL_DATE = /^[1-9]\d{4}(\.\d+)?$/;
const DECIMAL_COMMA_NUMBER = /^\D*(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?\D*$/;
const DECIMAL_POINT_NUMBER = /^\D*(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?\D*$/;

const quoteText = (text: string): string => `"${truncateText(text)}"`;

/** Returns an error if `cell` has no usable value. */
export function checkCell({ text, problem, isUntyped }: Cell): ToolError | undefined {
  if (problem) return invalid(`${quoteText(text)} ${problem}.`, "Correct or recalculate the cell in Excel or WPS.");
  if (isUntyped && ROUNDED_NUMBER.test(text.trim())) return createLostDigitsError(text);
}

function createLostDigitsError(text: string): ToolError {
  return invalid(
    `${quoteText(text)} is a long number whose last digits the spreadsheet has discarded.`,
    "Export it again from its source, with the column formatted as text.",
  );
}

/** Returns the displayed text, unless that omits part of a date or of a number in scientific notation. */
function convertText(text: string, { value, date }: Cell): string | ToolError {
  if (date) return text.includes(date.slice(0, 4)) && text.includes(":") === date.includes(":") ? text : date;
  if (typeof value !== "number") return text;
  if (Math.abs(value) >= MIN_TRUNCATED_NUMBER) return createLostDigitsError(`${value}`);
  return /\dE[+-]\d/.test(text) ? `${value}` : text;
}

const convertLink: CellConverter = (text, { link }) => link && link !== text ? `[${text}](${link})` : text;

/** Removes spaces and apostrophes between digit groups, and moves an accounting sign to the front. */
const normalizeNumber = (text: string): string =>
  text.normalize("NFKC").replace(/(?<=\d)[ '’](?=\d{3}(?!\d))/g, "")
    .replace(/^([¥$€£]?) ?\(([^-+]*)\)$/, "-$1$2").replace(/^([\d.,]+)-$/, "-$1")
    .replace(/^(-?[\d.,]+) ?([¥$€£])$/, "$2$1");

/** Returns the symbol of the currency that an amount's `text` names, if any. */
export const findCurrencySymbol = (text: string): string | undefined =>
  /[¥$€£]/.exec(text.normalize("NFKC").replace(/(?<![美欧港日韩澳加])元/, "¥"))?.[0];

/** Wraps `convert` to reject the amounts that are not in the most frequent currency of `cells`. */
function rejectMixedCurrencies(cells: readonly Cell[], convert: CellConverter): CellConverter {
  const groups = Map.groupBy(cells.flatMap(({ text }) => findCurrencySymbol(text) ?? []), (symbol) => symbol);
  if (groups.size < 2) return convert;
  const [[mainSymbol]] = [...groups.values()].sort((left, right) => right.length - left.length);
  return (text, cell) =>
    (findCurrencySymbol(text) ?? mainSymbol) === mainSymbol ? convert(text, cell) : ambiguous(
      `${quoteText(text)} is not in ${mainSymbol}, as other amounts of its column are, and a number keeps no currency.`,
      "Convert the amounts to one currency, or move the currency to its own column.",
    );
}

function createNumberConverter(cells: readonly Cell[]): CellConverter {
  const texts = cells.filter(({ value }) => value === undefined).map(({ text }) => normalizeNumber(text.trim()))
    .filter((text) => /[.,]/.test(text));
  // "12,0000" is grouped by ten thousands.
  const commaCount =
    texts.filter((text) =>
      DECIMAL_COMMA_NUMBER.test(text) && !DECIMAL_POINT_NUMBER.test(text) && !/,\d{4}(?!\d)/.test(text)
    ).length;
  // One mistyped "1,20" must not become 1.2, nor turn every "1,200" into that.
  const hasDecimalCommas = commaCount > Math.max(texts.length / 2, 1) &&
    texts.every((text) => DECIMAL_COMMA_NUMBER.test(text));
  return (text, { value, date }) => {
    // A time of day is stored as a fraction of a day, which is not what its cell shows.
    if (typeof value === "number" && !/\d[:时]\d/.test(text)) return `${/[¥$€£]/.exec(text)?.[0] ?? ""}${value}`;
    const number = date ?? normalizeNumber(text);
    if (hasDecimalCommas) return number.replaceAll(".", "").replace(",", ".");
    if (commaCount === 0 || !/[.,]/.test(number) || !DECIMAL_COMMA_NUMBER.test(number)) return number;
    return ambiguous(
      `${quoteText(text)} can have a decimal separator or a thousands separator, and its column does not decide which.`,
      "Write each number like 1200.5.",
    );
  };
}

/** Returns the order that the dates with a day above 12 have, unless they disagree. */
function detectDateOrder(cells: readonly Cell[]): DateOrder | undefined {
  const orders = new Set(cells.flatMap(({ text, date }): DateOrder[] => {
    const [, first, , second] = !date && YEAR_LAST_DATE.exec(text.normalize("NFKC").trim()) || [];
    return Number(first) > 12 ? ["dmy"] : Number(second) > 12 ? ["mdy"] : [];
  }));
  return orders.size === 1 ? [...orders][0] : undefined;
}

function createDateConverter(cells: readonly Cell[], order = detectDateOrder(cells)): CellConverter {
  return (source, { date, value, date1904 = false }) => {
    if (date) return date;
    const text = source.normalize("NFKC");
    if (SERIAL_DATE.test(text)) return formatSerialDate(Number(value ?? text), date1904)!;
    const [match, first, , second, year] = YEAR_LAST_DATE.exec(text) ?? [];
    if (!match) {
      // "Friday" and "3月2日" depend on the day when the file was written.
      if (/\d{4}|[〇零一二三四五六七八九]{4}/.test(text)) return text;
      return invalid(`${quoteText(source)} is not a date with a four-digit year.`, "Write dates like 2027-03-02.");
    }
    const [dayFirst, monthFirst] = [[second, first], [first, second]]
      .map((parts) => [year, ...parts.map((part) => part.padStart(2, "0"))].join("-"));
    if (!order && dayFirst !== monthFirst && Number(first) <= 12 && Number(second) <= 12) {
      return ambiguous(
        `${quoteText(source)} can be ${dayFirst} or ${monthFirst}.`,
        "Ask the user, and pass `date_order`.",
      );
    }
    const isDayFirst = order ? order === "dmy" : Number(first) > 12;
    return (isDayFirst ? dayFirst : monthFirst) + text.slice(match.length);
  };
}

/** Returns the value of each of `cells` for a destination of `type`, without surrounding whitespace. */
export function convertColumn(cells: readonly Cell[], type: ValueType, dateOrder?: DateOrder): ColumnValue[] {
  const convertCell = {
    text: () => convertText,
    link: () => convertLink,
    number: () => rejectMixedCurrencies(cells, createNumberConverter(cells)),
    date: () => createDateConverter(cells, dateOrder),
  }[type]();
  return cells.map((cell) => isBlankCell(cell) ? undefined : checkCell(cell) ?? convertCell(cell.text.trim(), cell));
}
