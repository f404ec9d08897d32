import { invalid } from "../../../src/core/errors.ts";
import type { Handler } from "../types.ts";
import { checkArrayResults } from "./array_formulas.ts";
import { checkMergedCells, diffCells, fetchCurrentCells } from "./diff.ts";
import { listGrowth, planGrowth } from "./growth.ts";
import { resolveMentions } from "./mention_input.ts";
import { inferNumberFormat, isApiDate } from "./number_formats.ts";
import { isDateValue, showCellChanges } from "./preview.ts";
import { formatArea, MAX_ROWS } from "./ranges.ts";
import { buildValueRanges, formatCellList, isRestorable, restoreCells } from "./restore.ts";
import { getFormats, getValues, planDateFormats, planOverwrite, validateCells, validateRowSizes } from "./rows.ts";
import { confirmCells, expectCells, getBoundingArea, isSameValue, listCells, mapCells } from "./snapshot.ts";

export const writeRange: Handler<"sheets.write_range"> = async (
  { sheet: { merges = [], ...sheet }, range, rows: inputRows, ...options },
  context,
) => {
  const { plan } = context;
  validateRowSizes(inputRows);
  // In a matrix, null is a cell that is not included.
  const rows = inputRows.map((row) => row.map((input) => input ?? ""));
  const { top = 1, left = 1, bottom, right } = range;
  const area = getBoundingArea(rows, { top, left });
  const isOneCell = bottom === top && right === left;
  if (!isOneCell && (area.bottom > (bottom ?? Infinity) || area.right > (right ?? Infinity))) {
    const hint = "Enlarge `range`, or pass only its top left cell.";
    throw invalid(`rows occupies ${formatArea(area)}, which exceeds range.`, hint);
  }
  plan.show("range", formatArea(area));
  plan.hide("rows");
  for (const growth of listGrowth(sheet, area)) planGrowth(sheet, growth, context);

  const current = await fetchCurrentCells({ sheet, top, left }, rows, context);
  const edits = await resolveMentions(
    diffCells({ sheet, top, left, rows, current }, options, context),
    options,
    context,
  );
  validateCells(edits, options, context);
  checkMergedCells({ sheet, top, left }, getValues(edits), merges);
  const fillsBlankCell = edits.some((cells, row) =>
    cells.some((edit, column) => edit && current[row][column]!.stored === "")
  );
  if (fillsBlankCell && !options.overwrite) await checkArrayResults({ sheet, top, left }, getValues(edits), context);

  let replaced_cells = 0;
  let changedCount = 0;
  for (let start = 0; start < rows.length; start += MAX_ROWS) {
    const origin = { sheet, top: top + start, left };
    const cells = current.slice(start, start + MAX_ROWS);
    const before = mapCells(cells, ({ stored }) => stored);
    const displayed = mapCells(cells, ({ displayed }) => displayed);
    const batch = mapCells(edits.slice(start, start + MAX_ROWS), (edit, row, column) => {
      const hasSameFormat = !edit.format ||
        edit.format === inferNumberFormat(before[row][column], displayed[row][column]!);
      return hasSameFormat && isSameValue(edit.value, before[row][column]) ? null : edit;
    });
    const after = getValues(batch);
    const batchCount = listCells(after).length;
    expectCells(origin, before, context);
    if (batchCount === 0) continue;

    const formats = getFormats(batch);
    const previousFormats = mapCells(batch, ({ value, format }, row, column) => {
      const text = displayed[row][column]!;
      // Under a blank or text, a date format is invisible, so undoing a later write to the cell may reset it.
      const hidesDateFormat = typeof value !== "number" && typeof before[row][column] !== "string" && isApiDate(text);
      return format || hidesDateFormat ? inferNumberFormat(before[row][column], text) : null;
    });
    // A date or a formatted number is previewed as it was given.
    const previewValues = mapCells(
      after,
      (value, row, column) => typeof value === "number" ? rows[start + row][column] : value,
    );
    showCellChanges({ ...origin, before, after: previewValues, displayed }, context);
    const replaced = mapCells(after, (_, row, column) => before[row][column]);
    const unrestorable = formatCellList(origin, mapCells(replaced, (value) => !isRestorable(value)));
    if (unrestorable) plan.note("unrestorable_cells", { cells: unrestorable });
    replaced_cells += listCells(replaced).filter((value) => value !== "").length;

    const overwrite = { ...origin, before: replaced, after };
    const interruptible = changedCount > 0;
    changedCount += batchCount;
    if (batchCount === listCells(before).length) planOverwrite({ ...overwrite, interruptible }, context);
    else {
      plan.add(
        "sheets.v2.values.batchUpdate",
        { path: sheet, body: { valueRanges: buildValueRanges(origin, after) } },
        {
          count: { written: after.length },
          interruptible,
          confirm: { operation: confirmCells, input: overwrite },
        },
      );
    }
    const previousDates = mapCells(replaced, (value, row, column) => {
      const text = displayed[row][column]!;
      return typeof value === "number" && isDateValue(value, text) ? text : null;
    });
    plan.undo(restoreCells, { ...overwrite, formats, previousFormats, previousDates });
    const writtenRange = formatArea({ ...area, bottom: origin.top + batch.length - 1 });
    plan.reportProgress({ sheet: sheet.title, range: writtenRange, rows: start + batch.length });
    planDateFormats(origin, formats, context);
  }
  if (changedCount === 0) {
    plan.note("no_changed_cells");
    context.tip("The cells already have these values, so none is written.");
  }
  return { sheet: sheet.title, range: formatArea(area), replaced_cells };
};
