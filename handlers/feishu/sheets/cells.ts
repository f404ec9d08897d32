/**
 * Converts cell values between the tools' plain format and the API's format.
 * @module
 */
import { isRecord, type Scalar } from "../../../src/utils/json.ts";
import { DAY_MS } from "../shared/spans.ts";
import { packSegments, parseSegments, type Segment } from "./rich_text.ts";

/** How to parse string values. Numeric strings become numbers, and `[text](url)` a link, unless `keep_text` is set. */
export interface ParseOptions {
  formulas?: boolean;
  dates?: boolean;
  keep_text?: boolean;
  mentions?: boolean;
}

/** A value to write, and the number format that makes it display like the input. */
export interface EncodedCell {
  value: string | number | Segment | Segment[] | { type: "multipleValue"; values: unknown[] };
  format?: string;
}

/** At most 10 integer digits, because 11 digits can be a phone number. A sheet stores only 15 significant digits. */
const NUMERAL = /^(?=-?[\d.]{1,16}$)-?\d{1,10}(\.\d+)?$/;
const DATE =
  /^(\d{4})([-/.年])(\d\d?)(?:\2|月)(\d\d?)[日号]?(?:(?: +|T|(?<=日))(\d\d?):(\d\d)(?::(\d\d))?(Z|[+-]\d\d:?\d\d)?)?$/;
/** Date serial numbers count days from this epoch, and have no time zone. */
const SERIAL_EPOCH_MS = Date.UTC(1899, 11, 30);

/** Whether `text` is a number that round-trips exactly, unlike 001 or 1.10. */
export const isNumeral = (text: string): boolean => NUMERAL.test(text) && String(Number(text)) === text;

const matchDate = (text: string): string[] => DATE.exec(text.normalize("NFKC").trim()) ?? [];

export const isDateLike = (text: string): boolean => matchDate(text).length > 0;

/**
 * Encodes `text` as a date serial number. Returns undefined if the date is invalid, or if it has a UTC offset, which
 * makes the displayed time ambiguous.
 */
export function encodeDate(text: string): EncodedCell | undefined {
  const [, year, separator, month, day, hour, minute = "0", second = "0", offset] = matchDate(text);
  if (!year || offset) return;
  const [MM, dd, HH, mm, ss] = [month, day, hour ?? "0", minute, second].map((part) => part.padStart(2, "0"));
  const iso = `${year}-${MM}-${dd}T${HH}:${mm}:${ss}.000Z`;
  const ms = Date.parse(iso);
  if (!(ms >= SERIAL_EPOCH_MS) || new Date(ms).toISOString() !== iso) return;
  const format = hour ? "yyyy/MM/dd HH:mm:ss" : separator === "/" ? "yyyy/MM/dd" : "yyyy-MM-dd";
  return { value: (ms - SERIAL_EPOCH_MS) / DAY_MS, format };
}

/** Returns the `YYYY-MM-DDTHH:mm:ss` that a date serial number displays. */
export const formatSerial = (serial: number): string =>
  new Date(SERIAL_EPOCH_MS + Math.round(serial * DAY_MS / 1000) * 1000).toISOString().slice(0, 19);

/** Encodes `input` for the API, which stores every string as text and does not accept booleans. */
export function encodeCell(input: unknown, { formulas, dates, keep_text }: ParseOptions): EncodedCell {
  if (typeof input === "number") return { value: input };
  if (typeof input === "boolean") return { value: input ? "TRUE" : "FALSE" };
  const text = String(input ?? "");
  if (formulas && /^=./s.test(text)) return { value: { type: "formula", text } };
  if (!keep_text && isNumeral(text)) return { value: Number(text) };
  return (dates && encodeDate(text)) || { value: keep_text ? text : packSegments(parseSegments(text)) };
}

/** Decodes a cell to a plain value. The API returns rich text as an array of segments, and a blank cell as null. */
export function decodeCell(cell: unknown): Scalar {
  if (Array.isArray(cell)) return cell.map(decodeCell).join("");
  if (!isRecord(cell)) return (cell ?? "") as Scalar;
  const { type, link, fileToken, values, mentionType } = cell;
  const text = decodeCell(cell.text);
  if (fileToken) return `[${type === "embed-image" ? "image" : text || "file"}](media:${fileToken})`;
  if (Array.isArray(values)) return values.map(decodeCell).join(", ");
  // A user mention links only to the avatar, and an e-mail address links to itself.
  const hasTarget = link && mentionType !== 0 && link !== text && link !== `mailto:${text}`;
  if (hasTarget) return `[${text}](${link})`;
  return text === "" && type !== "text" ? `[${type ?? "unknown content"}]` : text;
}
