/**
 * Encodes rows within the API's limits, and plans the requests that overwrite cells with them.
 * @module
 */
import { invalid, tooLarge } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import type { PeopleContext } from "../shared/people.ts";
import type { Context } from "../types.ts";
import { decodeCell, encodeCell, type EncodedCell, isDateLike, type ParseOptions } from "./cells.ts";
import { resolveMentions } from "./mention_input.ts";
import { toWriteFormat } from "./mentions.ts";
import { buildStyleData, planNumberFormats } from "./number_formats.ts";
import { formatApiRange, MAX_COLUMNS } from "./ranges.ts";
import {
  confirmCells,
  getBoundingArea,
  isImportFormula,
  mapCells,
  type Matrix,
  type Origin,
  type SnapshotEndpoint,
} from "./snapshot.ts";

type TipContext = Pick<BaseHandlerContext, "tip">;

export const MAX_CHARACTERS = 45_000;

/** Returns a tip if `text` looks like a formula, date or number but is stored as text. */
function getTextCellTip(text: string, { formulas, dates, keep_text }: ParseOptions): string | undefined {
  if (!formulas && /^=[^=]/.test(text)) return 'Cells that start with "=" stay text without `formulas`.';
  if (!keep_text && /^@\S/.test(text)) {
    return 'Cells such as "@name" stay text, and mention nobody, without `mentions`.';
  }
  if (!dates && isDateLike(text)) return "Dates stay text without `dates`.";
  if (!keep_text && /^-?([1-9]\d*\.\d*0|0\.\d*0|\d{1,3}(,\d{3})+(\.\d+)?|\d+(\.\d+)?%)$/.test(text)) {
    return 'Numerals such as "12.50", "1,200" or "5%" stay text, which sums ignore. Numbers are 12.5, 1200 and 0.05.';
  }
  if (!keep_text && /^-?([¥$€£]-?\d[\d,.]*|\d[\d,.]*([万亿]元?|[元%]))$/.test(text.normalize("NFKC").trim())) {
    return 'Amounts such as "¥300" or "1.2万" stay text, which sums ignore. Numbers are 300 and 12000.';
  }
}

/** Throws if `rows` has no cells, or a row is too wide for one request. */
export function validateRowSizes(rows: unknown[][]): void {
  if (rows.every((row) => row.length === 0)) throw invalid("rows has no cells.", "Pass each row as a list of cells.");
  const rowIndex = rows.findIndex((row) => row.length > MAX_COLUMNS);
  if (rowIndex < 0) return;
  throw tooLarge(
    `rows[${rowIndex}] has ${rows[rowIndex].length} cells; the maximum is ${MAX_COLUMNS}.`,
    "Split the columns across several calls.",
  );
}

/** Validates every included cell, so that invalid input fails before the first write. */
export function validateCells(cells: Matrix<EncodedCell>, options: ParseOptions, context: TipContext): void {
  mapCells(cells, ({ value }, rowIndex, columnIndex) => {
    const cellPath = `rows[${rowIndex}][${columnIndex}]`;
    const text = String(decodeCell(value));
    if (text.length > MAX_CHARACTERS) {
      throw tooLarge(
        `${cellPath} has ${text.length} characters; the maximum is ${MAX_CHARACTERS}.`,
        "Split it across several cells.",
      );
    }
    if (!options.keep_text && /\]\(media:\w+\)/.test(text)) {
      throw invalid(
        `${cellPath} "${truncateText(text)}" is an image or a file, which cannot be written as a value.`,
        'Write "" and call sheets.add_image, or pass `keep_text` for text.',
      );
    }
    if (isImportFormula(value)) {
      throw invalid(`${cellPath} uses IMPORTRANGE, which the API cannot write.`, "Enter that formula in Feishu.");
    }
    if (typeof value !== "string") return;
    if (options.dates && isDateLike(value)) {
      throw invalid(
        `${cellPath} "${truncateText(value)}" is not a valid date.`,
        'Pass a calendar date without an offset: "2027-03-02 09:00".',
      );
    }
    const tip = getTextCellTip(value, options);
    if (tip) context.tip(tip);
  });
}

/** Encodes and validates rows for blank cells. */
export async function encodeRows(
  rows: unknown[][],
  options: ParseOptions,
  context: PeopleContext,
): Promise<Matrix<EncodedCell>> {
  validateRowSizes(rows);
  const cells = await resolveMentions(
    rows.map((row) => row.map((input) => encodeCell(input, options))),
    options,
    context,
  );
  validateCells(cells, options, context);
  return cells;
}

export const getValues = (rows: Matrix<EncodedCell>): Matrix => mapCells(rows, ({ value }) => value);

/** Returns the date format of each cell that needs one, or undefined if none does. */
export const getFormats = (rows: Matrix<EncodedCell>): Matrix<string> | undefined =>
  rows.some((row) => row.some((cell) => cell?.format)) ? mapCells(rows, ({ format }) => format ?? null) : undefined;

/** Plans one request that replaces `before` with `after`. */
export function planOverwrite(
  { interruptible, ...overwrite }: Origin & { before: Matrix; after: Matrix; interruptible: boolean },
  { plan }: Context<SnapshotEndpoint | "sheets.v2.values.update">,
): void {
  const { sheet, after: values } = overwrite;
  plan.add("sheets.v2.values.update", {
    path: { spreadsheet_token: sheet.spreadsheet_token },
    body: {
      valueRange: { range: formatApiRange(sheet, getBoundingArea(values, overwrite)), values: toWriteFormat(values) },
    },
  }, { count: { written: values.length }, interruptible, confirm: { operation: confirmCells, input: overwrite } });
}

export function planDateFormats(
  origin: Origin,
  formats: Matrix<string> | undefined,
  context: Context<"sheets.v2.style.batchUpdate">,
): void {
  if (formats) planNumberFormats(origin.sheet, buildStyleData(origin, formats), context);
}
