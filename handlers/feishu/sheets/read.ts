import { invalid } from "../../../src/core/errors.ts";
import type { Handler } from "../types.ts";
import { reportArrayFormulas } from "./array_formulas.ts";
import { getWindowHeight, Grid } from "./grid.ts";
import { clampRange, formatApiRange, formatArea, formatColumn, isOverlapping } from "./ranges.ts";
import { parseSegments } from "./rich_text.ts";

/** The row count of a new sheet, so one request usually reaches the end of a small table. */
const MIN_WINDOW_ROWS = 200;
/** No result contains more rows than this, and each later page fetches its window again. */
const MAX_WINDOW_ROWS = 1000;

export const readRange: Handler<"sheets.read_range"> = ({ sheet, range, show = "UnformattedValue" }, context) => {
  const area = clampRange(sheet, range);
  const grid = new Grid(sheet, context, show);
  const header = { sheet: sheet.title, first_column: area.left > 1 ? formatColumn(area.left) : undefined };
  return async (position, size) => {
    const top = Number(position ?? area.top);
    if (!Number.isInteger(top) || top < area.top) {
      throw invalid("page_token is damaged: its row number is invalid.", "Omit `page_token`.");
    }
    if (top > area.bottom) return { items: [], header };
    const height = Math.min(Math.max(size, MIN_WINDOW_ROWS), MAX_WINDOW_ROWS, getWindowHeight(area));
    const bottom = Math.min(top + height - 1, area.bottom);
    const window = { ...area, top, bottom };
    const merges = sheet.merges?.filter((merge) => isOverlapping(merge, window)) ?? [];
    const items = (await grid.readWindow(window)).map((item) => {
      const merged = merges.filter((merge) => merge.top <= item.row && item.row <= merge.bottom).map(formatArea);
      return merged.length > 0 ? { ...item, merged } : item;
    });
    if (position === undefined) await reportArrayFormulas(sheet, window, items, context);
    // Trailing blank rows can be a gap or the end of the data, so scan ahead for the next non-blank row.
    const endsWithData = bottom < area.bottom && items.at(-1)?.row === bottom;
    const next = endsWithData ? bottom + 1 : (await grid.iterateRows({ ...area, top: bottom + 1 }).next()).value?.row;
    return { items, header, next: next?.toString() };
  };
};

export const findCells: Handler<"sheets.find_cells"> = async ({ sheet, range, text, whole_cell, regex }, context) => {
  const { find_result: result } = await context.call("sheets.v3.spreadsheetSheet.find", {
    path: sheet,
    body: {
      // A read prints a link as `[text](url)`, but the API searches only its text.
      find: regex ? text : parseSegments(text).map((segment) => segment.text).join(""),
      find_condition: {
        range: formatApiRange(sheet, clampRange(sheet, range)),
        match_entire_cell: whole_cell,
        search_by_regex: regex,
      },
    },
  });
  const cells = [...result?.matched_cells ?? [], ...result?.matched_formula_cells ?? []];
  return { items: cells.map((cell) => ({ cell })), header: { sheet: sheet.title } };
};
