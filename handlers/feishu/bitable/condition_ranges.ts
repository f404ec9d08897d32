/**
 * Parses the bounds of `between X and Y`, `在X和Y之间` or `介于X到Y`.
 * @module
 */
import { ambiguous, invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { createSyntaxError, foldWidth } from "./condition_syntax.ts";
import { tryParseNumber } from "./numbers.ts";
import type { Field } from "./schema.ts";

const BOUND_SEPARATOR = /\b(?:and|to)\b|[和与及到至~〜—–]/i;
const TRAILING_UNIT = /[十百千万亿kw%](?=元?$)/i;

/** Throws if the numbers are reversed, or if the unit of `upper` may also apply to `lower`, as in 3到5万. */
function checkNumericBounds(lower: string, upper: string, { name }: Field): void {
  const [low, high] = [lower, upper].map(tryParseNumber);
  const unit = TRAILING_UNIT.exec(upper)?.[0] ?? "";
  const scaledLow = tryParseNumber(lower + unit);
  if (scaledLow !== low && scaledLow <= high) {
    throw ambiguous(
      `where: the lower bound of ${name} can be ${low} or ${scaledLow}.`,
      "Use one of the candidates.",
      { candidates: [scaledLow, low].map((bound) => `${name} between ${bound} and ${high}`) },
    );
  }
  if (low > high) {
    throw invalid(`${name}: the range ends before it starts (${low} to ${high}).`, "Swap the bounds.");
  }
}

/** Returns the inclusive bounds in `valueText`. `source` is the text that errors quote. */
export function parseBounds(valueText: string, field: Field, source: string): [lower: string, upper: string] {
  const bounds = foldWidth(valueText).replace(/之间$/, "").split(BOUND_SEPARATOR).map((bound) => bound.trim());
  if (bounds.length !== 2 || bounds.includes("")) {
    throw createSyntaxError(source, `is not a condition: "${truncateText(valueText)}" is not two bounds`);
  }
  const [lower, upper] = bounds.map((bound) => bound.replace(/^["'“「](.*)["'”」]$/, "$1"));
  if (field.kind !== "date") checkNumericBounds(lower, upper, field);
  return [lower, upper];
}
