/**
 * Undoes writes to cells. It never deletes a row, so the addresses of all other cells stay valid.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { isRecord } from "../../../src/utils/json.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context } from "../types.ts";
import { countMentions, getMentionedId, MAX_MENTIONS, toWriteFormat } from "./mentions.ts";
import { buildStyleData, GENERAL_FORMAT, inferNumberFormat, planNumberFormats } from "./number_formats.ts";
import { showCellChanges } from "./preview.ts";
import { formatApiRange, formatArea, formatCellAddress, listRectangles } from "./ranges.ts";
import { findCurrentSheet } from "./sheet.ts";
import {
  confirmCells,
  expectCells,
  fetchCells,
  fetchDisplayedCells,
  isImportFormula,
  isSameValue,
  listCells,
  mapCells,
  type Matrix,
  type Origin,
  type SnapshotEndpoint,
} from "./snapshot.ts";

export type RestoreContext = Context<SnapshotEndpoint | "sheets.v2.values.batchUpdate" | "sheets.v2.style.batchUpdate">;

/** The cells that one request overwrote. */
export interface Overwrite extends Origin {
  before: Matrix;
  after: Matrix;
  /** The date formats that the write set. */
  formats?: Matrix<string>;
  /** The formats to restore. For a cell in `formats`, the default is the general format. */
  previousFormats?: Matrix<string>;
  /** The text that each date in `before` displayed. */
  previousDates?: Matrix<string>;
}

const WRITABLE_TYPES = ["text", "url", "formula", "multipleValue"];
const MAX_SUBJECT_LENGTH = 200;

/** Whether the API can write `value`. It cannot write images, attachments, mentions of files, checkboxes or IMPORTRANGE. */
export const isRestorable = (value: unknown): boolean =>
  !isImportFormula(value) && countMentions(value) <= MAX_MENTIONS &&
  [value].flat().every((part) =>
    isRecord(part) ? WRITABLE_TYPES.includes(String(part.type)) || getMentionedId(part) : typeof part !== "boolean"
  );

/** Formats the cells for which `mask` is true, such as "C2, A4:B9". */
export function formatCellList(origin: Origin, mask: Matrix<boolean>): string {
  const ranges = listRectangles(mask, origin).map((area) =>
    area.top === area.bottom && area.left === area.right ? formatCellAddress(area.top, area.left) : formatArea(area)
  );
  return truncateText(ranges.join(", "), MAX_SUBJECT_LENGTH);
}

/** Returns ranges that cover exactly the included cells of `values`. */
export function buildValueRanges(origin: Origin, values: Matrix): { range: string; values: Matrix }[] {
  const { sheet, top, left } = origin;
  return listRectangles(mapCells(values, () => true), origin).map((area) => ({
    range: formatApiRange(sheet, area),
    values: values.slice(area.top - top, area.bottom - top + 1)
      .map((row) => toWriteFormat(row.slice(area.left - left, area.right - left + 1))),
  }));
}

/** Splits the included cells of `values` into matrices that each fit the mention limit of one request. */
function splitByMentionLimit(values: Matrix): Matrix[] {
  const counts: number[] = [];
  const partIndexes = mapCells(values, (value) => {
    const count = countMentions(value);
    if (counts.length === 0 || counts.at(-1)! + count > MAX_MENTIONS) counts.push(0);
    counts[counts.length - 1] += count;
    return counts.length - 1;
  });
  return counts.map((_, index) =>
    mapCells(values, (value, row, column) => partIndexes[row][column] === index ? value : null)
  );
}

/** Plans to write `before` to each cell that it includes, provided that the cell still has its value in `current`. */
export async function planRestore(
  { before, after: current, formats, previousFormats, previousDates, ...origin }: Overwrite,
  context: RestoreContext,
): Promise<void> {
  const watched = mapCells(before, (_, row, column) => current[row][column]);
  if (listCells(watched).length === 0) return;
  const restored = mapCells(before, (value, row, column) => isSameValue(value, current[row][column]) ? null : value);
  const displayed = formats || context.isPreviewed ? await fetchDisplayedCells(origin, before, context) : [];
  expectCells(origin, watched, context);
  const previewValues = mapCells(restored, (value, row, column) => previousDates?.[row]?.[column] ?? value);
  showCellChanges({ ...origin, before: current, after: previewValues, displayed }, context);
  for (const after of splitByMentionLimit(restored)) {
    const valueRanges = buildValueRanges(origin, after);
    context.plan.add("sheets.v2.values.batchUpdate", { path: origin.sheet, body: { valueRanges } }, {
      confirm: { operation: confirmCells, input: { ...origin, before: watched, after } },
    });
  }
  const restoredFormats = mapCells(watched, (value, row, column) => {
    const format = formats?.[row][column];
    if (!format) return previousFormats?.[row][column] ?? null;
    const previousFormat = previousFormats?.[row][column] ?? GENERAL_FORMAT;
    // A cell that does not display the format that was set has been formatted since.
    const isUnchanged = inferNumberFormat(value, displayed[row][column]!) === format;
    return isUnchanged && format !== previousFormat ? previousFormat : null;
  });
  const data = buildStyleData(origin, restoredFormats);
  if (data.length > 0) planNumberFormats(origin.sheet, data, context);
}

/** Restores each cell that still has the written value. */
export const restoreCells = defineOperation(
  "sheets.restore_cells",
  async (overwrite: Overwrite, context: RestoreContext) => {
    const { before, after, formats } = overwrite;
    const sheet = await findCurrentSheet(overwrite.sheet, context);
    if (!sheet) return context.plan.skipUndo(overwrite.sheet.title);
    const origin = { sheet, top: overwrite.top, left: overwrite.left };
    const written = mapCells(
      after,
      (value, row, column) => isSameValue(value, before[row][column]) && !formats?.[row][column] ? null : value,
    );
    const current = await fetchCells(origin, written, context);
    const states = mapCells(current, (value, row, column) => {
      if (!isSameValue(value, after[row][column])) return isSameValue(value, before[row][column]) ? null : "edited";
      // A cleared cell also reads as blank if its row or column has been deleted from the end of the sheet.
      if (origin.top + row > sheet.rows || origin.left + column > sheet.columns) return "edited";
      return isRestorable(before[row][column]) ? "restorable" : "unrestorable";
    });
    const [edited, unrestorable] = ["edited", "unrestorable"]
      .map((state) => formatCellList(origin, mapCells(states, (value) => value === state)));
    if (edited) context.plan.skipUndo(`${sheet.title}!${edited}`);
    if (unrestorable) {
      context.plan.note("unrestorable_cells", { cells: unrestorable });
      const message = `Not restored, because the API cannot write their previous content: ${unrestorable}.`;
      context.partial(invalid(message, "The spreadsheet's version history has it."));
    }
    const restorable = mapCells(states, (state, row, column) => state === "restorable" ? before[row][column] : null);
    await planRestore({ ...overwrite, sheet, before: restorable, after: current }, context);
  },
);
