/**
 * Appends rows. Their position is computed under the lock, so concurrent appends run in turn and never conflict.
 * @module
 */
import { conflict } from "../../../src/core/errors.ts";
import { splitIntoBatches } from "../../../src/handler/batching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { computeDigest } from "../../../src/utils/digest.ts";
import type { Context, Handler } from "../types.ts";
import { checkArrayResults } from "./array_formulas.ts";
import type { EncodedCell } from "./cells.ts";
import { refersToOwnRows, type RowSpan, shiftFormulas } from "./formulas.ts";
import { Grid, type Row } from "./grid.ts";
import { listGrowth, planGrowth } from "./growth.ts";
import { countMentions, toWriteFormat } from "./mentions.ts";
import { allowResend, buildStyleData, planNumberFormats } from "./number_formats.ts";
import { formatApiRange, formatArea, MAX_ROWS, parseRange } from "./ranges.ts";
import { buildValueRanges, formatCellList, planRestore, type RestoreContext } from "./restore.ts";
import { encodeRows, getFormats, getValues } from "./rows.ts";
import { findCurrentSheet, refreshSheet, type Sheet } from "./sheet.ts";
import {
  fetchCells,
  fetchStoredRows,
  getBoundingArea,
  getFormula,
  getRowKey,
  isSameValue,
  listCells,
  lockCells,
  mapCells,
  type Matrix,
  refetchCells,
  type SnapshotContext,
  type SnapshotEndpoint,
} from "./snapshot.ts";

type WriteEndpoint = `sheets.v2.${"values.append" | "values.batchUpdate" | "style.batchUpdate" | "dimension.add"}`;

/** One request's rows, at the position that was computed for them. */
interface Placement {
  sheet: Sheet;
  top: number;
  values: Matrix;
  /** The rows of the whole call that the formulas in `values` refer to. Undefined if they refer to none. */
  span?: RowSpan;
}

/** A placement with the response's range, which is lower if a colleague filled those rows just before the request. */
interface SentPlacement extends Placement {
  updatedRange?: string;
}

/** Extra rows for a sheet that has to grow, so that the following appends need no request for it. */
const SPARE_ROWS = 100;
/** How far above its position `confirmAppend` looks for a batch, in case rows above it have been deleted. */
const SEARCH_MARGIN_ROWS = 200;

const getActualTop = ({ top, updatedRange }: Pick<SentPlacement, "top" | "updatedRange">): number =>
  updatedRange && parseRange(updatedRange).top || top;

const createBlankRows = (rowCount: number, { columns }: Sheet): Matrix =>
  Array.from({ length: rowCount }, () => Array(columns).fill(""));

/** `minTop` keeps a batch below the trailing blank rows of the previous one. */
async function findFreeRow(
  input: { sheet: Sheet; minTop?: number },
  context: SnapshotContext,
): Promise<{ sheet: Sheet; top: number; lastRow?: Row }> {
  const sheet = await refreshSheet(input.sheet, context);
  // By default the API appends at the first blank cell of column A, which can be in the middle of the table.
  const lastRow = await new Grid(sheet, context).findLastRow();
  return { sheet, top: Math.max((lastRow?.row ?? 0) + 1, input.minTop ?? 1), lastRow };
}

const measureGrowth = defineOperation(
  "sheets.measure_append_growth",
  async (input: { sheet: Sheet; minTop?: number; rowCount: number; right: number }, context: SnapshotContext) => {
    const { sheet, top } = await findFreeRow(input, context);
    return listGrowth(sheet, { bottom: top + input.rowCount - 1, right: input.right }, SPARE_ROWS);
  },
);

/** It directly precedes the request, so that a resumed plan computes the position again. */
const placeRows = defineOperation(
  "sheets.place_rows",
  async (input: Placement & { minTop?: number }, context: SnapshotContext) => {
    const { sheet, top, lastRow } = await findFreeRow(input, context);
    const area = getBoundingArea(input.values, { top, left: 1 });
    if (area.bottom > sheet.rows || area.right > sheet.columns) {
      throw conflict(
        `${formatArea(area)} is outside "${sheet.title}", because another write has used its free rows.`,
        "Append the rows that are not yet added in a new call, with a new idempotency_key or none.",
      );
    }
    const offset = top - input.top;
    const { span } = input;
    const values = shiftFormulas(input.values, span, offset);
    return {
      top,
      range: formatApiRange(sheet, area),
      values,
      requestValues: toWriteFormat(values),
      span: span && { top: span.top + offset, bottom: span.bottom + offset },
      lastRowDigest: await computeDigest([lastRow]),
    };
  },
);

/** Replaces each formula of `row` with a constant, because Feishu changes references when rows move. */
const maskFormulas = (row: unknown[]): unknown[] => row.map((value) => getFormula(value) ? "=" : value);

/** Confirms an append by its content. It cannot tell the batch from another writer's identical rows. */
const confirmAppend = defineOperation(
  "sheets.confirm_append",
  async (input: Placement & { lastRowDigest: string }, context: SnapshotContext) => {
    const { top, values } = input;
    const sheet = await refreshSheet(input.sheet, context);
    const lastRow = await new Grid(sheet, context).findLastRow();
    if (await computeDigest([lastRow]) === input.lastRowDigest) return false;

    const { right } = getBoundingArea(values, { top, left: 1 });
    const firstRow = Math.max(top - SEARCH_MARGIN_ROWS, 1);
    const bottom = Math.max(lastRow?.row ?? 0, firstRow);
    const rows = await fetchStoredRows(sheet, { top: firstRow, left: 1, bottom, right }, context);
    const findMatches = (getKey: (row: unknown[]) => string): number[] => {
      const [actualKeys, expectedKeys] = [rows.map(getKey), values.map(getKey)];
      return [...rows.keys()].filter((start) =>
        expectedKeys.every((key, row) => key === (actualKeys[start + row] ?? ""))
      )
        .map((start) => firstRow + start);
    };
    const actualTop = findMatches(getRowKey).find((row) => row >= top);
    if (actualTop) {
      return { updates: { updatedRange: formatApiRange(sheet, getBoundingArea(values, { top: actualTop, left: 1 })) } };
    }
    // The batch may have been applied and then moved, or edited in part.
    const mayHaveMoved = findMatches((row) => getRowKey(maskFormulas(row))).length > 0;
    const mayBeEdited = values.some((cells, row) =>
      cells.some((value, column) => value !== "" && isSameValue(value, rows[top - firstRow + row]?.[column] ?? ""))
    );
    return mayHaveMoved || mayBeEdited ? undefined : false;
  },
);

/** Returns what depends on the rows that the API used: the range so far, formula corrections and date formats. */
const completeAppend = defineOperation(
  "sheets.complete_append",
  async (
    input: SentPlacement & { formats?: Matrix<string>; firstTop?: number; right: number; plannedTop: number },
    context: SnapshotContext,
  ) => {
    const { sheet, values, span, formats = [] } = input;
    const top = getActualTop(input);
    const origin = { sheet, top, left: 1 };
    const shifted = mapCells(
      shiftFormulas(values, span, top - input.top),
      (value, row, column) => isSameValue(value, values[row][column]) ? null : value,
    );
    const current = span && top !== input.top ? await refetchCells(origin, shifted, context) : [];
    const corrections = buildValueRanges(
      origin,
      mapCells(current, (value, row, column) => isSameValue(value, values[row][column]) ? shifted[row][column] : null),
    );
    if (span && top !== input.plannedTop) {
      context.tip("Another write took the planned rows. References to the new rows moved with them; others did not.");
    }
    const firstTop = input.firstTop ?? top;
    return {
      firstTop,
      nextTop: top + values.length,
      range: formatArea({ top: firstTop, left: 1, bottom: top + values.length - 1, right: input.right }),
      corrections: corrections.length > 0 ? corrections : undefined,
      styleData: buildStyleData(origin, formats),
    };
  },
);

/** Clears each appended row, unless any of its cells has been edited or filled since. */
const clearRows = defineOperation(
  "sheets.clear_appended_rows",
  async (input: SentPlacement & { formats?: Matrix<string> }, context: RestoreContext) => {
    const { values, span, formats } = input;
    const sheet = await findCurrentSheet(input.sheet, context);
    if (!sheet) return context.plan.skipUndo(input.sheet.title);
    const origin = { sheet, top: getActualTop(input), left: 1 };
    const corrected = shiftFormulas(values, span, origin.top - input.top);
    const blankRows = createBlankRows(values.length, sheet);
    const current = await fetchCells(origin, blankRows, context);
    const isUnchanged = current.map((cells, row) =>
      [values[row], corrected[row]].map(getRowKey).includes(getRowKey(cells))
    );
    // A blank row may have been cleared or moved, so it is reported too. A row that was written blank needs no undo.
    const edited = formatCellList(
      origin,
      mapCells(values, (_, row) => !isUnchanged[row] && getRowKey(values[row]) !== ""),
    );
    if (edited) context.plan.skipUndo(`${sheet.title}!${edited}`);
    const before = blankRows.map((cells, row) => isUnchanged[row] ? cells : []);
    await planRestore({ ...origin, before, after: current, formats }, context);
  },
);

export async function planAppend(
  { merges: _merges, ...sheet }: Sheet,
  rows: Matrix<EncodedCell>,
  context: Context<SnapshotEndpoint | WriteEndpoint>,
): Promise<{ sheet: string; range: string; rows: number }> {
  const { plan } = context;
  const origin = { sheet, top: ((await new Grid(sheet, context).findLastRow())?.row ?? 0) + 1, left: 1 };
  const { top, bottom, right } = getBoundingArea(rows, origin);
  // Throws if the rows would exceed the size limits of a sheet.
  listGrowth(sheet, { bottom, right });
  await checkArrayResults(origin, getValues(rows), context);
  const span = refersToOwnRows(getValues(rows), { top, bottom }) ? { top, bottom } : undefined;
  // The keys make a batch reject a later overwrite of these rows. An append has no precondition, so appends compose.
  lockCells(origin, createBlankRows(rows.length, { ...sheet, columns: Math.max(sheet.columns, right) }), context);
  plan.note("append_position", { count: rows.length, row: top });
  if (span) plan.note("formulas_follow_rows");

  let previous: { firstTop: number; nextTop: number; range: string } | undefined;
  for (const [index, batch] of splitIntoBatches(rows, MAX_ROWS).entries()) {
    const plannedTop = top + index * MAX_ROWS;
    const minTop = previous?.nextTop;
    const formats = getFormats(batch);
    // The journal stores each referenced output, so a batch without mentions refers to one copy of its values.
    const hasMentions = listCells(batch).some(({ value }) => countMentions(value) > 0);
    const growth = plan.compute(measureGrowth, { sheet, minTop, rowCount: batch.length, right });
    planGrowth(sheet, growth[0], context);
    if (right > sheet.columns) planGrowth(sheet, growth[1], context);

    const placed = plan.compute(placeRows, { sheet, minTop, top: plannedTop, values: getValues(batch), span });
    const placement = { sheet, top: placed.top, values: placed.values, span: placed.span };
    const { updates } = plan.add("sheets.v2.values.append", {
      path: sheet,
      // If a colleague has just filled those rows, the API appends below them and inserts rows as needed.
      query: { insertDataOption: "INSERT_ROWS" },
      body: { valueRange: { range: placed.range, values: hasMentions ? placed.requestValues : placed.values } },
    }, {
      count: { added: batch.length },
      interruptible: index > 0,
      confirm: { operation: confirmAppend, input: { ...placement, lastRowDigest: placed.lastRowDigest } },
    });
    const sent = { ...placement, updatedRange: updates.updatedRange, formats };
    plan.undo(clearRows, sent);
    plan.reportProgress({ sheet: sheet.title, rows: index * MAX_ROWS + batch.length });

    const completed = plan.compute(completeAppend, { ...sent, firstTop: previous?.firstTop, right, plannedTop });
    plan.reportProgress({ range: completed.range });
    if (span) {
      plan.add("sheets.v2.values.batchUpdate", { path: sheet, body: { valueRanges: completed.corrections } }, {
        when: completed.corrections,
        confirm: { operation: allowResend, input: null },
      });
    }
    if (formats) planNumberFormats(sheet, completed.styleData, context);
    previous = completed;
  }
  return { sheet: sheet.title, range: previous!.range, rows: rows.length };
}

export const appendRows: Handler<"sheets.append_rows"> = async ({ sheet, rows, ...options }, context) =>
  planAppend(sheet, await encodeRows(rows, options, context), context);
