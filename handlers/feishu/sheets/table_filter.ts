/**
 * Applies the `where` grammar of a Base to the rows of a sheet.
 * @module
 */
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import type { GridCell, GridRow } from "../../../src/handler/tables/grid_layout.ts";
import type { Row } from "../bitable/cells.ts";
import { type Condition, listConditions } from "../bitable/condition_values.ts";
import { parseCondition } from "../bitable/conditions.ts";
import { compileFilter, type FilterSource } from "../bitable/filter.ts";
import { parseNumber, tryParseNumber } from "../bitable/numbers.ts";
import { captureInputError } from "../bitable/row_problems.ts";
import type { Field } from "../bitable/schema.ts";
import type { SheetColumn } from "./table_columns.ts";

interface SheetField extends Field {
  column: SheetColumn;
}

export interface FilterOptions {
  where?: string[];
  match?: "all" | "any";
  columns: readonly SheetColumn[];
  /** Called for each cell that a condition cannot compare, because it is not a number or not a date. */
  rejectCell(row: GridRow, column: SheetColumn): void;
}

function toField(column: SheetColumn): SheetField {
  const { id, name, valueType } = column;
  const kind = valueType === "other" ? "text" : valueType === "unknown" ? "number" : valueType;
  return { id, name, field_name: name, type: 0, kind, column };
}

const isUndatedText = (cell: GridCell | undefined, text: string): boolean => cell?.text === text && !cell.dateTime;

/** Whether `conditions` compare `field` as text. A column can mix numbers or dates with words such as "pending". */
function isComparedAsText(
  { kind, column }: SheetField,
  conditions: readonly Condition[],
  rows: readonly GridRow[],
): boolean {
  if (conditions.some(({ comparison }) => /^[<>]/.test(comparison))) return false;
  const isLabel = (value: string): boolean =>
    kind === "number"
      ? Number.isNaN(tryParseNumber(value))
      : rows.some(({ cells }) => isUndatedText(cells[column.index], value));
  return column.isMostlyText ||
    conditions.some(({ comparison, values, listReading }) =>
      comparison === "contains" || (listReading ? listConditions(listReading)[0].values : values).some(isLabel)
    );
}

/** Returns the rows that satisfy `where`. */
export async function filterGridRows(
  rows: readonly GridRow[],
  { where = [], match = "all", columns, rejectCell }: FilterOptions,
  context: BaseHandlerContext,
): Promise<readonly GridRow[]> {
  const table = { fields: columns.map(toField) };
  const operands = where.filter(Boolean).map((text) => parseCondition(text, table));
  if (operands.length === 0) return rows;
  const conditionsByField = Map.groupBy(operands.flatMap(listConditions), ({ field }) => field as SheetField);
  for (const [field, conditions] of conditionsByField) {
    const isEmptinessTest = conditions.every(({ comparison }) => comparison === "empty");
    if (isEmptinessTest || isComparedAsText(field, conditions, rows)) field.kind = "text";
  }

  const timestamps = new Map<string, number>();
  function toTimestamp(dateTime: string): number {
    const ms = timestamps.get(dateTime) ??
      Temporal.PlainDateTime.from(dateTime).toZonedDateTime(context.timeZone).epochMilliseconds;
    timestamps.set(dateTime, ms);
    return ms;
  }
  function toValue({ text, number, dateTime }: GridCell, { kind }: Field): string | number | undefined {
    return kind === "text" ? text : kind === "number" ? number : dateTime && toTimestamp(dateTime);
  }
  const fields = [...conditionsByField.keys()];
  const records = rows.map((row): Row => ({
    fields: Object.fromEntries(fields.map((field) => {
      const cell = row.cells[field.column.index];
      const value = cell && toValue(cell, field);
      if (cell && value === undefined) rejectCell(row, field.column);
      // NaN is not empty, and satisfies no comparison.
      return [field.name, cell && (value ?? NaN)];
    })),
  }));
  const source: FilterSource = {
    resolveKeys: (inputs, { kind }) =>
      Array.fromAsync(inputs, (input) => captureInputError(() => kind === "number" ? parseNumber(input) : input)),
    scanField: () => [records],
  };
  const filter = await compileFilter({ match, operands }, source, context);
  const matches = await Array.fromAsync(records, filter.matchesRow);
  return rows.filter((_, index) => matches[index]);
}
