import { isRecord } from "./json.ts";

function canonicalizeValue(_: string, value: unknown): unknown {
  if (value instanceof Blob) return `${value.size} bytes`;
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1)) : value;
}

/** Returns the SHA-256 of `value` in hex, independent of the order of object keys. */
export async function computeDigest(value: unknown): Promise<string> {
  const hash = await crypto.subtle.digest(
    "SHA-256",
    new TextEncoder().encode(JSON.stringify(value, canonicalizeValue)),
  );
  return new Uint8Array(hash).toHex();
}

/** Returns a digest of `value` formatted as a UUID v4, which every endpoint accepts as an idempotency key. */
export async function deriveUuid(value: unknown): Promise<string> {
  return (await computeDigest(value)).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

/** Returns a short FNV-1a hash of `text`. It detects accidental changes only, and is not collision-resistant. */
export function computeFingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Compares two strings in a time that depends only on the length of `input`. */
export function isTimingSafeEqual(input: string, expected: string): boolean {
  let difference = input.length ^ expected.length;
  for (let index = 0; index < input.length; index++) {
    difference |= input.charCodeAt(index) ^ expected.charCodeAt(index % expected.length);
  }
  return difference === 0;
}
