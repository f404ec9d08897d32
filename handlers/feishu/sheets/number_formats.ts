/**
 * Plans number formats. The API cannot read a cell's format, so an undo infers it from the displayed text.
 * @module
 */
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context } from "../types.ts";
import { formatApiRange, listRectangles } from "./ranges.ts";
import type { Sheet } from "./sheet.ts";
import type { Matrix, Origin } from "./snapshot.ts";

export type StyleData = { ranges: string[]; style: { formatter: string } }[];

export const GENERAL_FORMAT = "";

/** The API's formats, by the text that they produce. Text that the general format can produce matches none. */
const FORMAT_PATTERNS: [RegExp, string][] = [
  [/^\d{4}\/\d\d?\/\d\d? \d\d?:\d\d/, "yyyy/MM/dd HH:mm:ss"],
  [/^\d{4}\/\d\d?\/\d\d?$/, "yyyy/MM/dd"],
  [/^\d{4}[-.年]\d\d?[-.月]\d/, "yyyy-MM-dd"],
  [/^\d\d?:\d\d/, "HH:mm:ss"],
  [/^-?\d+%$/, "0%"],
  [/^-?\d+\.\d+%$/, "0.00%"],
  [/^-?\d\.\d\dE[+-]\d+$/, "0.00E+00"],
  [/^-?¥[\d,]+$/, "¥#,##0"],
  [/^-?¥[\d,]+\.\d+$/, "¥#,##0.00"],
  [/^-?\$[\d,]+$/, "$#,##0"],
  [/^-?\$[\d,]+\.\d+$/, "$#,##0.00"],
  [/^-?\d+(,\d{3})+$/, "#,##0"],
  [/^-?\d+((,\d{3})+\.\d\d|\.\d0)$/, "#,##0.00"],
];

/** Returns the number format with which a cell that stores `value` displays `text`. */
export const inferNumberFormat = (value: unknown, text: string): string =>
  typeof value !== "string" && FORMAT_PATTERNS.find(([pattern]) => pattern.test(text))?.[1] || GENERAL_FORMAT;

/** Whether `text` is displayed by exactly one of the API's date formats, so that setting that format changes nothing. */
export const isApiDate = (text: string): boolean => /^\d{4}(-\d\d-\d\d|\/\d\d\/\d\d( \d\d:\d\d:\d\d)?)$/.test(text);

export function buildStyleData(origin: Origin, formats: Matrix<string>): StyleData {
  return [...new Set(formats.flat())].filter((formatter) => formatter !== null).map((formatter) => ({
    ranges: listRectangles(formats.map((row) => row.map((format) => format === formatter)), origin)
      .map((area) => formatApiRange(origin.sheet, area)),
    style: { formatter },
  }));
}

/** A `confirm` for a request that may be sent twice, or whose content is computed again before it is resent. */
export const allowResend = defineOperation("sheets.allow_resend", (_: null) => false as const);

export function planNumberFormats(
  { spreadsheet_token }: Sheet,
  data: StyleData,
  { plan }: Context<"sheets.v2.style.batchUpdate">,
): void {
  plan.add("sheets.v2.style.batchUpdate", { path: { spreadsheet_token }, body: { data } }, {
    confirm: { operation: allowResend, input: null },
  });
}
