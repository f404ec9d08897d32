/**
 * Parses and computes measures such as `sum(Amount)`.
 * @module
 */
import { invalid } from "../../core/errors.ts";
import type { Scalar } from "../../utils/json.ts";
import { truncateText } from "../../utils/text.ts";
import { selectByName } from "../matching.ts";
import { mayHoldType, type TableColumn } from "./columns.ts";
import { ExactSum, roundFloatError } from "./decimals.ts";

const FUNCTION_NAMES = {
  sum: ["sum", "total", "求和", "合计", "总和"],
  average: ["average", "avg", "mean", "平均", "平均值"],
  median: ["median", "中位数"],
  min: ["min", "minimum", "最小", "最小值"],
  max: ["max", "maximum", "最大", "最大值"],
  count: ["count", "计数"],
  distinct: ["distinct", "count_distinct", "去重计数"],
};
const MEASURE_PATTERN = /^([^\s(（]+)\s*(?:[(（](.*)[)）]|\s(?:of\s)?(.+))?$/s;

type MeasureFunction = keyof typeof FUNCTION_NAMES;

/** The value of a measure. It is null if no row has a value. */
export type MeasureValue = number | string | null;

export interface Measure<Row> {
  functionName: MeasureFunction;
  /** Unset for the number of rows. */
  column?: TableColumn<Row>;
  /** The type of value that it needs. Unset if it counts any value, or until a first value determines it. */
  valueType?: "number" | "date";
}

/** Returns the measure `functionName` of the column `name`. Throws if the column has no values of a suitable type. */
export function createMeasure<Row>(
  functionName: MeasureFunction,
  name: string,
  columns: readonly TableColumn<Row>[],
): Measure<Row> {
  const column = selectByName(name, columns, "field");
  if (functionName === "count" || functionName === "distinct") return { functionName, column };
  const types = functionName === "min" || functionName === "max" ? ["number", "date"] as const : ["number"] as const;
  const possibleTypes = types.filter((type) => mayHoldType(column, type));
  if (possibleTypes.length > 0) {
    return { functionName, column, valueType: possibleTypes.length === 1 ? possibleTypes[0] : undefined };
  }
  const valid = columns.filter((other) => types.some((type) => mayHoldType(other, type))).map(({ name }) => name);
  throw invalid(
    `${functionName}: ${column.name} is not a ${types.join(" or ")} field.`,
    "Use one of the valid names.",
    {
      valid,
    },
  );
}

/** Splits `sum(Amount)` or `sum Amount` into its function and column name. Throws if the function is unknown. */
export function splitMeasure(input: string): { functionName: MeasureFunction; name?: string } {
  const [, spelling = "", enclosedName, trailingName] = MEASURE_PATTERN.exec(input.trim()) ?? [];
  const functionNames = Object.keys(FUNCTION_NAMES) as MeasureFunction[];
  const functionName = functionNames.find((key) => FUNCTION_NAMES[key].includes(spelling.toLowerCase()));
  const name = (enclosedName ?? trailingName)?.trim();
  if (functionName === "count" && (!name || name === "*")) return { functionName };
  if (functionName && name) return { functionName, name };
  throw invalid(
    `measures: "${truncateText(input)}" is not a function of a field.`,
    `Write it like sum(Amount), with one of: ${functionNames.join(", ")}.`,
  );
}

/** Returns the inputs of `measure` in `row`, and rejects each value of the wrong type. */
export function readMeasureInputs<Row>(measure: Measure<Row>, row: Row): Scalar[] {
  const { column, functionName } = measure;
  if (!column) return [true];
  const values = column.readValues(row);
  if (functionName === "distinct") return values.map(({ key }) => key);
  // An unchecked checkbox counts as empty.
  if (functionName === "count") return values.some(({ key }) => key !== false) ? [true] : [];
  return values.filter(({ isRepeated }) => !isRepeated).flatMap((value) => {
    measure.valueType ??= value.date === undefined ? "number" : "date";
    const input = value[measure.valueType];
    if (input === undefined) column.rejectValue(row, value, measure.valueType);
    return input ?? [];
  });
}

function computeSum(numbers: readonly number[]): number {
  const sum = new ExactSum();
  for (const number of numbers) sum.add(number);
  return sum.value;
}

const computeAverage = (numbers: readonly number[]): number => roundFloatError(computeSum(numbers) / numbers.length);

/** Applies `functionName` to the `inputs` from {@link readMeasureInputs}. */
export function computeMeasure(functionName: MeasureFunction, inputs: readonly Scalar[]): MeasureValue {
  const numbers = inputs as number[];
  if (functionName === "count") return inputs.length;
  if (functionName === "distinct") return new Set(inputs).size;
  if (functionName === "sum") return computeSum(numbers);
  if (inputs.length === 0) return null;
  if (functionName === "average") return computeAverage(numbers);
  // Dates are in a format that orders as text.
  if (functionName === "min") return numbers.reduce((min, value) => value < min ? value : min);
  if (functionName === "max") return numbers.reduce((max, value) => value > max ? value : max);
  const middle = (numbers.length - 1) / 2;
  return computeAverage(numbers.toSorted((a, b) => a - b).slice(Math.floor(middle), Math.ceil(middle) + 1));
}
