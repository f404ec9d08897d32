/**
 * Conditional formats and filters have similar conditions under different API names. The tools use one set of names for
 * both.
 * @module
 */
import { invalid, type ToolError } from "../../../src/core/errors.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { isDateLike } from "./cells.ts";

/** A condition's API type and operator, and the number of values that it takes. */
export type ConditionSpec = readonly [type: string, operator: string | undefined, valueCount: 0 | 1 | 2 | "some"];

/** Returns `values`. Throws if their number differs from the number that the condition takes. */
export function validateValues(when: string, [, , expectedCount]: ConditionSpec, values: string[] = []): string[] {
  if (expectedCount === "some" ? values.length > 0 : values.length === expectedCount) return values;
  const expectedText = expectedCount === "some"
    ? "at least one value"
    : ["no values", "one value", "two values"][expectedCount];
  throw invalid(`when "${when}" takes ${expectedText}, but values has ${values.length}.`, "Correct `values`.");
}

/** Whether `value` is a number or a percentage, unlike a code such as 001 or a long id. */
export const isNumericOperand = (value: string): boolean => /^-?(0|[1-9]\d{0,14})(\.\d+)?%?$/.test(value);

function normalizeOperand(value: string): string {
  const text = value.normalize("NFKC").trim().replace(/^−/, "-");
  const ungrouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? text.replaceAll(",", "") : text;
  return /^-?[\d.]+%?$/.test(ungrouped) ? ungrouped : value;
}

/**
 * Returns the operands of a comparison, with numbers in ASCII and in ascending order. Throws if an ordering has an
 * operand such as "1万" or "¥5", which would be compared as text.
 */
export function parseOperands(when: string, input: string[]): string[] {
  const values = input.map(normalizeOperand);
  if (when === "=" || when === "!=") return values;
  const texts = values.filter((value) => !isNumericOperand(value));
  if (texts.some((text) => /^[\s+\-¥$€£.]*\d/.test(text.normalize("NFKC")) && !isDateLike(text))) {
    throw createOperandError(when, values);
  }
  if (texts.length > 0) return values;
  const parseNumber = (value: string): number => Number(value.replace("%", "e-2"));
  return values.sort((a, b) => parseNumber(a) - parseNumber(b));
}

export const createOperandError = (when: string, values: string[]): ToolError =>
  invalid(
    `when "${when}" requires numeric values, but received "${truncateText(values.join(", "))}".`,
    "Write a number as 1200, -0.5 or 5%. For text use =, contains or not_contains.",
  );

export const describeCondition = ({ when, values = [] }: { when: string; values?: string[] }): PreviewValue => ({
  label: values.length > 0 ? "condition" : `when=${when}`,
  values: { when: { label: `when=${when}` }, operands: values.join(", ") },
});

/** Returns the `when` name for an API `type` and `operator`, or the API's own names if there is none. */
export function getConditionName(
  specs: Readonly<Record<string, ConditionSpec>>,
  type: string,
  operator?: string,
): string {
  const name = Object.keys(specs).find((key) => specs[key][0] === type && (specs[key][1] ?? operator) === operator);
  return name ?? `${type} ${operator ?? ""}`.trim();
}
