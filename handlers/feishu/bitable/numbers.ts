import { ambiguous, invalid, ToolError } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { convertChineseNumeral } from "./chinese_numerals.ts";

const UNIT_EXPONENTS: Record<string, number> = { "%": -2, k: 3, 千: 3, w: 4, 万: 4, 亿: 8 };
/** The currency codes that each symbol can denote. */
const CURRENCIES: Record<string, RegExp> = {
  "¥": /CNY|JPY/,
  元: /CNY|JPY|TWD|HKD|MOP/,
  $: /USD|AUD|CAD|HKD|MXN|SGD|TWD|MOP|BRL/,
  "€": /EUR/,
  "£": /GBP/,
};
const NUMBER_PATTERN =
  /^([+-]?) ?([¥$€£]?) ?(-?)((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)(?:e([+-]?\d{1,3}))? ?([%k千w万亿]?)(元?)$/;

/**
 * Parses a formatted number such as "1,200.50", "¥300", "15%", "1.2万" or "五万". Throws if `input` is ambiguous, would lose
 * precision, or has a symbol that does not match `currency`.
 */
export function parseNumber(input: string, currency?: string): number {
  const text = input.normalize("NFKC").trim().toLowerCase().replace("−", "-");
  const match = NUMBER_PATTERN.exec(text) ?? NUMBER_PATTERN.exec(convertChineseNumeral(text) ?? "");
  const [, sign, symbol, signAfterSymbol, groupedDigits = "", exponent = 0, unit, yuan] = match ?? [];
  const digits = groupedDigits.replaceAll(",", "");
  const value = Number(`${sign}${signAfterSymbol}${digits}e${Number(exponent) + (UNIT_EXPONENTS[unit] ?? 0)}`);
  if (!Number.isFinite(value)) {
    throw invalid(`"${truncateText(input)}" is not a number.`, "Write it like 1200.5, 1,200.50, 15% or 1.2万.");
  }
  const getSignificantDigits = (text: string): string =>
    text.replace(/\D/g, "").replace(/^0+/, "").replace(/(?<!0)0+$/, "");
  if (getSignificantDigits(digits) !== getSignificantDigits(value.toExponential().split("e")[0])) {
    throw invalid(
      `"${truncateText(input)}" has more digits than a number field can store.`,
      "Round it, or store it in a text field.",
    );
  }
  if (currency && CURRENCIES[symbol || yuan]?.test(currency) === false) {
    throw invalid(`"${truncateText(input)}" is not in ${currency}.`, `Pass the amount in ${currency}.`);
  }
  return value;
}

/** Like {@link parseNumber}, but returns NaN for invalid input. */
export function tryParseNumber(input: string): number {
  try {
    return parseNumber(input);
  } catch (error) {
    if (error instanceof ToolError) return NaN;
    throw error;
  }
}

/** Throws if `input` has a plus sign, for a write that replaces a number. A rate such as "+15%" is a value. */
export function rejectIncrement(input: string): void {
  if (!/^\+.*[^%]$/.test(input.normalize("NFKC").trim())) return;
  throw ambiguous(
    `"${truncateText(input)}" can be the new value, or an increment of the current value.`,
    "Pass the resulting number without a plus sign. To compute it for each row, use feishu.run_batch's `script`.",
  );
}
