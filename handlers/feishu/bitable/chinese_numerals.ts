/**
 * Converts a number in Chinese numerals, such as 五万, 一万五 or 百分之十五, to digits.
 * @module
 */

const DIGITS = "零一二三四五六七八九";
const VARIANTS = "〇两兩壹贰叁肆伍陆柒捌玖拾佰仟萬億點負";
const STANDARD_FORMS = "零二二一二三四五六七八九十百千万亿点负";
const UNITS = Object.entries({ 亿: 1e8, 万: 1e4, 千: 1000, 百: 100, 十: 10 });
/** Longer input is not converted, which bounds the recursion. */
const MAX_LENGTH = 50;
const NUMERAL =
  /^([负-]?)(百分之)?([\d零一二三四五六七八九十百千万亿]+)(?:点([\d零一二三四五六七八九]+)([万亿]?))?(元整?|块钱?)?$/;

/** Returns NaN unless `text` is one integer. Adjacent digits, as in 两三万, are an estimate. */
function parseInteger(text: string): number {
  const [unit, scale] = UNITS.find(([unit]) => text.includes(unit)) ?? [];
  if (!unit || !scale) return /^\d+$/.test(text) ? Number(text) : text.length === 1 ? DIGITS.indexOf(text) : NaN;
  const [head, tail, ...rest] = text.split(unit);
  const multiplier = head === "" && unit === "十" ? 1 : parseInteger(head);
  if (rest.length > 0 || !(multiplier >= 1 && multiplier < (scale < 1e4 ? 10 : scale))) return NaN;
  if (tail === "") return multiplier * scale;
  const nextScale = scale / 10;
  const hasGap = tail.startsWith("零");
  // A final digit has the next lower unit: 一万五 is 15,000.
  const isAbbreviated = tail.length === 1 && tail !== "十";
  const remainder = parseInteger(hasGap ? tail.slice(1) : tail) * (isAbbreviated ? nextScale : 1);
  // Skipped units require 零. Without it, 一亿五千 can mean 150,000,000.
  return remainder < scale && (hasGap || remainder >= nextScale) ? multiplier * scale + remainder : NaN;
}

/** Returns `input` with digits in place of Chinese numerals, or undefined if it is not one number. */
export function convertChineseNumeral(input: string): string | undefined {
  if (input.length > MAX_LENGTH) return;
  const text = input.replace(/./g, (character) => STANDARD_FORMS[VARIANTS.indexOf(character)] ?? character);
  const [, sign, percent, integerText = "", fraction, unit = "", currency] = NUMERAL.exec(text) ?? [];
  const integer = percent && integerText === "百" ? 100 : parseInteger(integerText);
  if (!Number.isSafeInteger(integer)) return;
  const decimals = fraction ? `.${[...fraction].map(parseInteger).join("")}` : "";
  return `${sign && "-"}${integer}${decimals}${unit}${percent ? "%" : ""}${currency ? "元" : ""}`;
}
