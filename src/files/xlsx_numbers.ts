/**
 * Converts the numbers of a workbook to cells. Only its number format shows that a number is a date.
 * @module
 */
import SSF from "ssf";
import { type Cell, formatSerialDate } from "./table_model.ts";
import { findChild, findChildren, type XmlElement } from "./xml.ts";

export type NumberConverter = (value: number, styleIndex: number) => Cell;

const GENERAL_FORMAT = "General";
const MAX_FORMAT_LENGTH = 255;

/** The built-in formats that depend on the locale, as in zh-CN (ECMA-376 part 1, 18.8.30). A file has only their ids. */
const LOCALE_FORMATS: [format: string, ...ids: number[]][] = [
  ['"¥"#,##0;"¥"\\-#,##0', 5, 6],
  ['"¥"#,##0.00;"¥"\\-#,##0.00', 7, 8],
  ["yyyy/m/d", 14],
  ["yyyy/m/d h:mm", 22],
  ['yyyy"年"m"月"', 27, 36, 50, 52, 57],
  ['m"月"d"日"', 28, 29, 51, 53, 54, 58],
  ["m-d-yy", 30],
  ['yyyy"年"m"月"d"日"', 31],
  ['h"时"mm"分"', 32, 34, 55],
  ['h"时"mm"分"ss"秒"', 33, 35, 56],
  ["#,##0", 41, 42],
  ["#,##0.00", 43, 44],
];

interface NumberFormat {
  code: string;
  /** A time of day or a duration is not a date. */
  isDate: boolean;
}

/** Matches the quoted, escaped and bracketed parts of a format, and its padding. */
const LITERALS = String.raw`"[^"]*"|\\.|\[[^\]]*\]|[_*].`;

/** Matches a locale or a numeral system, as in `[DBNum2][$-804]`. ssf prints a locale as a dollar sign. */
const LOCALE_MODIFIER = /\[(?:\$-[^\]]*|DBNum\d)\]/gi;

function parseFormat(source: string): NumberFormat {
  // ssf rejects unquoted Chinese literals, which Excel and WPS accept.
  const code = source.slice(0, MAX_FORMAT_LENGTH).replace(LOCALE_MODIFIER, "").replace(/G\/通用格式/g, GENERAL_FORMAT)
    .replaceAll(
      "上午/下午",
      "AM/PM",
    )
    .replace(new RegExp(`(${LITERALS})|[\\u0080-\\uffff]+`, "g"), (text, literal) => literal ?? `"${text}"`);
  const tokens = code.replace(/\[(h+|m+|s+)\]/gi, "h").replace(new RegExp(`${LITERALS}|General|AM/PM`, "gi"), "");
  return { code, isDate: /[yd]|aaa/i.test(tokens) || (/m/i.test(tokens) && !/[hs]/i.test(tokens)) };
}

/** Returns the number format of each cell style. */
function listFormats(styles: XmlElement | undefined): NumberFormat[] {
  const codes = new Map<number, string>([
    ...Object.entries(SSF.get_table()).map(([id, code]) => [Number(id), code] as const),
    ...LOCALE_FORMATS.flatMap(([code, ...ids]) => ids.map((id) => [id, code] as const)),
    ...findChildren(findChild(styles, "numFmts"), "numFmt")
      .map(({ attributes }) => [Number(attributes.numFmtId), attributes.formatCode ?? ""] as const),
  ]);
  return findChildren(findChild(styles, "cellXfs"), "xf")
    .map(({ attributes }) => parseFormat(codes.get(Number(attributes.numFmtId)) || GENERAL_FORMAT));
}

/** `styles` is the root of the workbook's styles part. */
export function createNumberConverter(styles: XmlElement | undefined, date1904: boolean): NumberConverter {
  const formats = listFormats(styles);
  function formatNumber(value: number, code: string): string {
    try {
      return SSF.format(code, value, { date1904 }).trim();
    } catch {
      return "";
    }
  }
  return (storedValue, styleIndex) => {
    // Spreadsheets compute in binary, and show 15 significant digits.
    const value = Number.isInteger(storedValue) ? storedValue : Number(storedValue.toPrecision(15));
    const { code = GENERAL_FORMAT, isDate = false } = formats[styleIndex] ?? {};
    if (/^(General|@)$/i.test(code)) return { text: `${value}`, value, isUnformatted: true, date1904 };
    if (!isDate) return { text: formatNumber(value, code) || `${value}`, value };
    const date = formatSerialDate(value, date1904);
    // ssf has no Chinese weekday token.
    if (date) return { text: !/aaa/i.test(code) && formatNumber(value, code) || date, date };
    return { text: `${value}`, problem: "has a date format, but is not a date" };
  };
}
