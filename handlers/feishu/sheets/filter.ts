import { conflict, invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";
import {
  type ConditionSpec,
  createOperandError,
  describeCondition,
  getConditionName,
  isNumericOperand,
  parseOperands,
  validateValues,
} from "./conditions.ts";
import { type Area, clampRange, formatApiRange, formatArea, formatColumn, parseRange, stripSheetId } from "./ranges.ts";
import type { Sheet } from "./sheet.ts";
import { parseHexColor } from "./style.ts";

type FilterContext = Context<"sheets.v3.spreadsheetSheetFilter.get">;

interface Filter {
  /** The API range. Undefined if the sheet has no filter. */
  range?: string;
  conditions: { column?: string; when: string; values?: string[] }[];
}

const CONDITIONS: Record<string, ConditionSpec> = {
  one_of: ["multiValue", undefined, "some"],
  "=": ["number", "equal", 1],
  "!=": ["number", "notEqual", 1],
  ">": ["number", "greater", 1],
  ">=": ["number", "greaterOrEqual", 1],
  "<": ["number", "less", 1],
  "<=": ["number", "lessOrEqual", 1],
  between: ["number", "between", 2],
  not_between: ["number", "notBetween", 2],
  contains: ["text", "contains", 1],
  not_contains: ["text", "notContains", 1],
  begins_with: ["text", "beginsWith", 1],
  not_begins_with: ["text", "notBeginsWith", 1],
  ends_with: ["text", "endsWith", 1],
  not_ends_with: ["text", "notEndsWith", 1],
  background: ["color", "backColor", 1],
  color: ["color", "foreColor", 1],
  any: ["clear", undefined, 0],
};

/** Formats row numbers as ranges, such as "4:6,9", because a filter can hide thousands of rows. */
function formatRowRanges(rows: number[]): string {
  const hidden = new Set(rows);
  return [...hidden].sort((a, b) => a - b).filter((row) => !hidden.has(row - 1)).map((first) => {
    let last = first;
    while (hidden.has(last + 1)) last++;
    return last > first ? `${first}:${last}` : first;
  }).join();
}

function buildCondition(
  when: string,
  input?: string[],
): { filter_type: string; compare_type?: string; expected: string[] } {
  const [filter_type, compare_type] = CONDITIONS[when];
  const inputValues = validateValues(when, CONDITIONS[when], input);
  const values = filter_type === "number" ? parseOperands(when, inputValues) : inputValues;
  if (filter_type === "number" && !values.every(isNumericOperand)) {
    if (when === "=") return buildCondition("one_of", values);
    throw createOperandError(when, values);
  }
  return { filter_type, compare_type, expected: filter_type === "color" ? values.map(parseHexColor) : values };
}

function parseColumn(area: Area, input: string): string {
  const { left = 0 } = /^[a-z]{1,3}$/i.test(input) ? parseRange(input) : {};
  if (left >= area.left && left <= area.right) return formatColumn(left);
  throw invalid(
    `column "${truncateText(input)}" is not a column of ${formatArea(area)}.`,
    "Pass the column letter, not its header text.",
  );
}

async function fetchFilter(sheet: Sheet, context: FilterContext): Promise<Filter & { hiddenRows: number[] }> {
  const filter = (await context.call("sheets.v3.spreadsheetSheetFilter.get", { path: sheet })).sheet_filter_info;
  return {
    range: filter?.range,
    conditions: (filter?.filter_infos ?? []).flatMap(({ col, conditions = [] }) =>
      conditions.map(({ filter_type, compare_type, expected }) => ({
        column: col,
        when: getConditionName(CONDITIONS, filter_type, compare_type),
        values: expected,
      }))
    ),
    hiddenRows: filter?.filtered_out_rows ?? [],
  };
}

/** Returns the filter's range, with the conditions of `column`, or of every column. */
const readFilter = defineOperation(
  "sheets.read_filter",
  async ({ sheet, column }: { sheet: Sheet; column?: string }, context: FilterContext): Promise<Filter> => {
    const { range, conditions } = await fetchFilter(sheet, context);
    return { range, conditions: conditions.filter((condition) => !column || condition.column === column) };
  },
);

export const getFilter: Handler<"sheets.get_filter"> = async ({ sheet }, context) => {
  const { range, conditions, hiddenRows } = await fetchFilter(sheet, context);
  return {
    sheet: sheet.title,
    range: range && stripSheetId(range),
    conditions,
    hidden_rows: formatRowRanges(hiddenRows),
  };
};

export const setFilter: Handler<"sheets.set_filter"> = async ({ sheet, range, when, values, ...args }, { plan }) => {
  const column = args.column.normalize("NFKC").trim();
  const condition = buildCondition(when, values);
  const path = sheet;
  plan.lock(sheet.spreadsheet_token, [`${sheet.sheet_id}:filter`]);
  const { range: currentRange, conditions } = await plan.watch(readFilter, { sheet, column: column.toUpperCase() });
  const existingArea = currentRange && clampRange(sheet, currentRange.includes("!") ? parseRange(currentRange) : {});
  const area = existingArea || clampRange(sheet, range);
  if (range && formatArea(clampRange(sheet, range)) !== formatArea(area)) {
    const hint = "Omit `range` to add a condition to it, or call sheets.delete_filter first.";
    throw conflict(
      `range differs from the sheet's existing filter, which covers ${formatArea(area)}. A sheet has only one filter.`,
      hint,
    );
  }
  const body = { col: parseColumn(area, column), condition };
  plan.show("range", formatArea(area));
  for (const previous of conditions) {
    plan.change([{ label: "column" }, body.col], describeCondition(previous), describeCondition({ when, values }));
  }
  if (existingArea) plan.add("sheets.v3.spreadsheetSheetFilter.update", { path, body });
  else {
    const createBody = { ...body, range: formatApiRange(sheet, area) };
    plan.add("sheets.v3.spreadsheetSheetFilter.create", { path, body: createBody });
  }
  return { sheet: sheet.title, range: formatArea(area) };
};

export const deleteFilter: Handler<"sheets.delete_filter"> = async ({ sheet }, { plan }) => {
  plan.lock(sheet.spreadsheet_token, [`${sheet.sheet_id}:filter`]);
  for (const condition of (await plan.watch(readFilter, { sheet })).conditions) {
    plan.change([{ label: "column" }, condition.column ?? ""], describeCondition(condition));
  }
  plan.add("sheets.v3.spreadsheetSheetFilter.delete", { path: sheet });
  return { sheet: sheet.title };
};
