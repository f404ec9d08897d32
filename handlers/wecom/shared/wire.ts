/**
 * Wire format helpers that several WeCom domains share.
 * @module
 */
import { tooLarge } from "../../../src/core/errors.ts";

/** Throws if `text` exceeds `maxBytes` in UTF-8. WeCom would truncate it silently. */
export function checkByteLength(parameterName: string, text: string, maxBytes: number): void {
  const byteLength = new TextEncoder().encode(text).length;
  if (byteLength <= maxBytes) return;
  throw tooLarge(
    `${parameterName} has ${byteLength} bytes; the maximum is ${maxBytes}.`,
    "Shorten it. A Chinese character takes 3 bytes.",
  );
}

/** Builds the `filters` field for listing approval requests or reports. Undefined values are omitted. */
export function buildFilters(
  values: Record<string, string | number | undefined>,
): { key: string; value: string }[] | undefined {
  const filters = Object.entries(values).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: `${value}` }
  );
  return filters.length > 0 ? filters : undefined;
}

/** Returns the first non-empty variant of a localized label. */
export const getLocalizedText = (texts: readonly { text?: string }[] = []): string =>
  texts.find(({ text }) => text)?.text ?? "";

/** Returns the label for `code`, or `code` as a string if `labels` has none. */
export const getCodeLabel = (code: number | undefined, labels: Readonly<Record<number, string>>): string | undefined =>
  code === undefined ? undefined : labels[code] ?? String(code);
