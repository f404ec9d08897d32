import { analyse } from "chardet";

/**
 * The encodings that editors and spreadsheets write on Chinese and English systems. In a short file the detector cannot
 * tell GB18030 from other legacy encodings, so those are not candidates: see `isOtherEncoding`.
 */
const ENCODINGS = ["UTF-8", "UTF-16LE", "UTF-16BE", "GB18030"];
const SAMPLE_BYTES = 16_384;
/** Binary data and other encodings have far more invalid sequences for each valid non-ASCII character. */
const MAX_INVALID_RATIO = 0.2;

/** The first and last two-byte code of a block, and its first trail byte. */
type CodeRange = [first: number, last: number, minTrailByte: number];

/** The frequently used characters of each encoding: punctuation, kana, and first-level ideographs or all of GB 2312. */
const FREQUENT_CODES: Record<string, CodeRange[]> = {
  gb18030: [[0xa1a1, 0xa9fe, 0xa1], [0xb0a1, 0xf7fe, 0xa1]],
  big5: [[0xa140, 0xa3bf, 0x40], [0xa440, 0xc67e, 0x40]],
  shift_jis: [[0x8140, 0x8396, 0x40], [0x889f, 0x9872, 0x40]],
};
const FOUR_BYTE_CODE = /(?:\P{ASCII}\d){2}/gu;
let frequentCharacters: Record<string, Set<string>> | undefined;

function listFrequentCharacters(encoding: string): Set<string> {
  const bytes: number[] = [];
  for (const [first, last, minTrailByte] of FREQUENT_CODES[encoding]) {
    // The line feed ends an invalid sequence.
    for (let code = first; code <= last; code++) {
      if ((code & 0xff) >= minTrailByte) bytes.push(code >> 8, code & 0xff, 10);
    }
  }
  return new Set(new TextDecoder(encoding).decode(Uint8Array.from(bytes)).replace(/[\p{Co}\uFFFD]/gu, ""));
}

/** Whether most runs of non-ASCII bytes are one byte, or two inside a Latin word. A Chinese word is a longer run. */
function isWindows1252(sample: Uint8Array): boolean {
  const text = new TextDecoder("windows-1252").decode(sample).replace(FOUR_BYTE_CODE, "").replaceAll("€", "");
  const runs = text.match(/\P{ASCII}+/gu) ?? [];
  const latinRuns = text.match(/(?<!\P{ASCII})\P{ASCII}(?!\P{ASCII})|(?<=[a-zA-Z])\P{ASCII}{2}(?=[a-z])/gu) ?? [];
  return runs.every(({ length }) => length <= 3) && latinRuns.length * 2 > runs.length;
}

/** Whether `sample` is more plausible in Big5, Shift_JIS or Windows-1252, whose text is often also valid GB18030. */
function isOtherEncoding(sample: Uint8Array): boolean {
  if (isWindows1252(sample)) return true;
  const { gb18030, big5, shift_jis } = frequentCharacters ??= Object.fromEntries(
    Object.keys(FREQUENT_CODES).map((encoding) => [encoding, listFrequentCharacters(encoding)]),
  );
  const countRareCharacters = (encoding: string, frequent: Set<string>): number =>
    [...new TextDecoder(encoding).decode(sample, { stream: true })].filter((character) =>
      character > "\x7f" && !frequent.has(character)
    ).length;
  // GB18030 also encodes traditional characters.
  const rareCount = countRareCharacters("gb18030", gb18030.union(big5));
  return countRareCharacters("big5", big5) < rareCount || countRareCharacters("shift_jis", shift_jis) < rareCount;
}

/** Decodes `bytes` without their byte order mark. Returns undefined if they are not text in one of `ENCODINGS`. */
export function decodeText(bytes: Uint8Array): string | undefined {
  // ASCII does not distinguish encodings, so the sample starts at the first other byte.
  const start = Math.max(bytes.findIndex((byte) => byte >= 0x80), 0);
  const sample = bytes.subarray(start, start + SAMPLE_BYTES);
  const match = analyse(sample).find(({ name }) => ENCODINGS.includes(name));
  if (match?.name === "GB18030" && isOtherEncoding(sample)) return undefined;
  try {
    const text = new TextDecoder(match?.name, { fatal: true }).decode(bytes).replace(/^\uFEFF/, "");
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/**
 * Decodes UTF-8 that has a few invalid sequences, as a truncated log does, with U+FFFD for each. Returns undefined if
 * `bytes` are anything else.
 */
export function decodeMalformedUtf8(bytes: Uint8Array): { text: string; invalidCount: number } | undefined {
  if (bytes.includes(0)) return;
  const text = new TextDecoder().decode(bytes);
  const invalidCount = text.length - text.replaceAll("\ufffd", "").length;
  const nonAsciiCount = text.replace(/\p{ASCII}+/gu, "").length;
  return invalidCount <= Math.max(nonAsciiCount * MAX_INVALID_RATIO, 1) ? { text, invalidCount } : undefined;
}
