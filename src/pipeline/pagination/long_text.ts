import type { UnknownRecord } from "../../utils/json.ts";
import { computeFingerprint } from "../../utils/digest.ts";
import { takeTextPrefix } from "../../utils/text.ts";
import { conflict } from "../../core/errors.ts";
import { decodeCursor, encodeCursor } from "./cursor.ts";
import type { CallContext } from "../context.ts";

/** The length reserved for `has_more` and `page_token`. */
const CURSOR_RESERVE_LENGTH = 100;
const MIN_PART_LENGTH = 200;

/**
 * Returns `data` with `field` reduced to the part that the cursor and `maxLength` select. The whole text is redacted
 * first, because a secret that spans two parts would otherwise not match.
 */
export function paginateText(
  data: UnknownRecord,
  field: string,
  { call, maxLength, redact }: { call: CallContext; maxLength: number; redact: (text: string) => string },
): UnknownRecord {
  const text = redact(String(data[field] ?? ""));
  const cursor = decodeCursor(call);
  const skip = cursor?.skip ?? 0;
  const hashPrefix = (end: number): string => computeFingerprint(text.slice(0, end));
  if (cursor && cursor.anchor !== hashPrefix(skip)) {
    throw conflict("The text has changed since its last part was read.", "Read it again without page_token.");
  }
  const overheadLength = JSON.stringify({ ...data, [field]: "" }).length + CURSOR_RESERVE_LENGTH;
  const part = takeTextPrefix(text.slice(skip), Math.max(maxLength - overheadLength, MIN_PART_LENGTH));
  const end = skip + part.length;
  if (end === text.length) return { ...data, [field]: part };
  const token = encodeCursor({ skip: end, anchor: hashPrefix(end), size: 1, now: call.now }, call);
  return { ...data, [field]: part, has_more: true, page_token: token };
}
