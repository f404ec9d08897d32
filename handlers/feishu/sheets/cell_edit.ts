/**
 * Encodes an edit of a filled cell, so that the cell keeps its type and format.
 * @module
 */
import { ambiguous, invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { isRecord, type Scalar } from "../../../src/utils/json.ts";
import { DAY_MS } from "../shared/spans.ts";
import {
  decodeCell,
  encodeCell,
  encodeDate,
  type EncodedCell,
  isDateLike,
  isNumeral,
  type ParseOptions,
} from "./cells.ts";
import { getMentionedId, insertMentions } from "./mentions.ts";
import { isDateValue } from "./preview.ts";
import { editSegments, isTextSegment, listSegments, packSegments, type Segment } from "./rich_text.ts";
import { getFormula } from "./snapshot.ts";

/** A cell's stored value, and what `read_range` prints for it with `show` "values" and "formatted". */
export interface CurrentCell {
  address: string;
  stored: unknown;
  evaluated: Scalar;
  displayed: string;
}

const TIME = /^(\d\d?):([0-5]\d)(?::([0-5]\d))?$/;
/** A date that `encodeDate` does not parse: relative, without a year or a day, without separators, or with a spoken time. */
const INFORMAL_DATE = new RegExp(
  "^(?:(?:\\d{2,4}[-/.年])?\\d\\d?[-/月]\\d\\d?[日号]?|\\d{4}[-/年]\\d\\d?月?|(?:19|20)\\d{6}|\\d\\d?[日号]|" +
    "[今明后昨前]天|[本这上下]?(?:周|星期)[一二三四五六日天]|today|tomorrow|yesterday)" +
    "(?: ?(?:[上中下]午|[早晚]上)?\\d\\d?[:点]\\d{0,2}[分半]?)?$",
  "i",
);
const FORMATTED_NUMBER = /^(-?)([¥$€£]?)((?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.(\d+))?)(%?)$/;
const MAX_DIGITS = 15;
/** The smallest number that `isNumeral` rejects for its length. */
const MIN_LONG_NUMBER = 1e10;

const maskDigits = (text: string): string => text.replace(/\d+/g, "0");

/** Returns a serial number if the cell has a date or a time, and `text` is one. Throws if `text` only resembles one. */
function encodeDateEdit(text: string, { address, stored, evaluated, displayed }: CurrentCell): EncodedCell | undefined {
  const isDate = typeof stored === "number" && typeof evaluated === "string" || isDateValue(stored, displayed);
  if (!isDate) return;
  const date = encodeDate(text);
  // The format changes only if it would hide the time, or the date.
  if (date) {
    const isVisible = !TIME.test(displayed) && (Number.isInteger(date.value) || displayed.includes(":"));
    return isVisible ? { value: date.value } : date;
  }
  const [, hours, minutes, seconds = 0] = TIME.exec(text.normalize("NFKC").trim()) ?? [];
  if (hours && TIME.test(displayed)) {
    const timeMs = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
    // A time format hides the date, which the cell keeps.
    return { value: (typeof stored === "number" && Number(hours) < 24 ? Math.floor(stored) : 0) + timeMs / DAY_MS };
  }
  if (
    isDateLike(text) || INFORMAL_DATE.test(text.normalize("NFKC").trim()) ||
    (!isNumeral(text) && maskDigits(text) === maskDigits(displayed))
  ) {
    throw invalid(
      `${address} holds a date, but "${truncateText(text)}" is not a valid date with a year.`,
      'Write it as "2027-03-02 [09:00]"; the cell keeps its format. For text, pass `keep_text`.',
    );
  }
}

/** Returns a number if `text` is written the way that the cell displays its number, such as "¥1,300.00" or "12%". */
function encodeNumberEdit(text: string, { evaluated, displayed }: CurrentCell): EncodedCell | undefined {
  const normalized = text.normalize("NFKC").trim();
  if (typeof evaluated === "number" && isNumeral(normalized)) return { value: Number(normalized) };
  const [match, sign, currency, digits, decimals = "", percent] = FORMATTED_NUMBER.exec(normalized) ?? [];
  if (typeof evaluated !== "number" || !match || digits.replace(/\D/g, "").length > MAX_DIGITS) return;
  const [, , currentCurrency, , currentDecimals = "", currentPercent] =
    FORMATTED_NUMBER.exec(displayed.normalize("NFKC")) ?? [];
  const hasSameFormat = currency || percent
    ? currency === currentCurrency && percent === currentPercent
    : digits.includes(",") || (decimals ? currentDecimals !== "" : Math.abs(evaluated) >= MIN_LONG_NUMBER);
  if (hasSameFormat) return { value: Number(`${sign}${digits.replaceAll(",", "")}${percent && "e-2"}`) };
}

/** Returns the options of a multiple-choice cell. An option cannot contain an ASCII comma. */
function encodeOptionsEdit(text: string, { stored }: CurrentCell): EncodedCell | undefined {
  if (!isRecord(stored) || !Array.isArray(stored.values)) return;
  const currentValues = new Map(stored.values.map((value) => [String(value), value]));
  const names = text.split(",").map((name) => name.trim()).filter((name) => name !== "");
  return { value: { type: "multipleValue", values: names.map((name) => currentValues.get(name) ?? name) } };
}

/** Returns the people that `segments` mention, by their text. A name that two of them share is omitted. */
function listRetainableMentions(segments: Segment[]): Map<string, Segment> {
  const groups = Map.groupBy(
    segments.filter((segment) => segment.text && getMentionedId(segment)),
    ({ text }) => text!,
  );
  return new Map(
    [...groups].flatMap(([text, group]) => new Set(group.map(getMentionedId)).size === 1 ? [[text, group[0]]] : []),
  );
}

/** Keeps the cell's mentions of people. Throws if `text` retains other content that the API cannot write. */
function encodeRichTextEdit(text: string, { address, stored }: CurrentCell): EncodedCell | undefined {
  const segments = listSegments(stored);
  if (segments.length === 0 || getFormula(stored)) return;
  const originals = segments.map((segment) => String(decodeCell(segment)));
  const mentions = listRetainableMentions(segments);
  const lostText = originals.find((original, index) =>
    !isTextSegment(segments[index]) && !mentions.has(original) && text.includes(original)
  );
  if (lostText) {
    throw invalid(
      `Editing ${address} would turn "${truncateText(lostText)}" into plain text.`,
      "Edit that cell in Feishu, or pass `overwrite` to accept the loss.",
    );
  }
  if (mentions.size === 0) return { value: packSegments(editSegments(segments, originals, text)) };
  const names = [...mentions.keys()].sort((left, right) => right.length - left.length);
  const pattern = new RegExp(`(${names.map(RegExp.escape).join("|")})`, "g");
  for (const { 0: name, index } of text.matchAll(pattern)) {
    const extendedName = text.slice(index, index + name.length + 1);
    if (extendedName === name || !/\p{L}$/u.test(extendedName) || originals.join("").includes(extendedName)) continue;
    throw ambiguous(
      `"${extendedName}" could be the mention ${name} in ${address} followed by text, or another name.`,
      "Put a space after the mention to keep it, or pass `overwrite` and `mentions` to mention someone else.",
    );
  }
  return { value: packSegments(insertMentions(editSegments(segments, originals, text, pattern), pattern, mentions)) };
}

/** Throws if `text` has a masked form of a phone number in the cell, as a read prints it with `maskPhones`. */
function checkMaskedPhones(text: string, { address, evaluated }: CurrentCell): void {
  const masked = new Set(text.match(/\d{3}\*{4}\d{4}/g));
  if (masked.size === 0) return;
  for (const [, prefix, suffix] of String(evaluated).matchAll(/(\d{3})[ -]?\d{4}[ -]?(\d{4})(?!\d)/g)) {
    if (!masked.has(`${prefix}****${suffix}`)) continue;
    throw ambiguous(
      `"${prefix}****${suffix}" could be the phone number in ${address} as a read masks it, or new text.`,
      "Leave that cell out of the call to keep the number, or pass `overwrite` to store the asterisks.",
    );
  }
}

/** Throws if `input` may be an earlier result of a formula whose result changes without any edit. */
function checkVolatileFormula(input: unknown, { address, stored, evaluated, displayed }: CurrentCell): void {
  const formula = getFormula(stored) ?? "";
  if (!/\b(NOW|TODAY|RAND|RANDBETWEEN) ?\(/i.test(formula)) return;
  if (![String(evaluated), displayed].map(maskDigits).includes(maskDigits(String(input)))) return;
  throw ambiguous(
    `"${truncateText(String(input))}" could be an earlier result of ${
      truncateText(formula)
    } in ${address}, or a new value.`,
    "Write the formula itself to keep it, or pass `overwrite` to replace it.",
  );
}

/** Encodes `input`, which differs from what a read prints for the cell `current`. */
export function encodeEdit(input: unknown, current: CurrentCell, options: ParseOptions): EncodedCell {
  const cell = encodeCell(input, options);
  const { address, stored } = current;
  if (input !== "") checkVolatileFormula(input, current);
  if (typeof input !== "string" || input === "" || stored === "" || getFormula(cell.value)) return cell;
  checkMaskedPhones(input, current);
  if (getFormula(stored) && /^=[^=]/.test(input) && !options.keep_text) {
    throw ambiguous(
      `${address} holds a formula, and "${truncateText(input)}" could be a new formula or text.`,
      "Pass `formulas` for a formula, or `keep_text` for text.",
    );
  }
  if (typeof stored === "string") {
    // A code stays text, and so does text that only resembles a link.
    const isCode = typeof cell.value === "number" && !cell.format && (/^\d+$/.test(stored) || isNumeral(stored));
    const isLinkSource = typeof cell.value === "object" && typeof encodeCell(stored, {}).value === "object";
    return isCode || isLinkSource ? { value: input } : cell;
  }
  const typed = options.keep_text ? undefined : encodeDateEdit(input, current) ?? encodeNumberEdit(input, current);
  return typed ?? encodeOptionsEdit(input, current) ??
    (typeof cell.value === "number" ? cell : encodeRichTextEdit(input, current) ?? cell);
}
