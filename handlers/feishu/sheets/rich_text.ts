/**
 * Converts the text that a read prints for a rich text cell back to segments.
 * @module
 */
import { isRecord } from "../../../src/utils/json.ts";

export interface Segment {
  type: string;
  text?: string;
  link?: string;
  segmentStyle?: unknown;
  mentionType?: number;
  token?: string;
}

/** `[label](url)`. Each part allows one level of balanced brackets, which keeps matching linear. */
const LINK = /\[((?:[^[\]]|\[[^[\]]*\])+)\]\(((?:https?:\/\/|mailto:)(?:[^\s()]|\([^\s()]*\))+)\)/g;
/** The longest edit after which an unchanged segment is still recognized. */
const MAX_EDIT_LENGTH = 500;

/** Returns the segments of a stored value, or none if it is not rich text. */
export const listSegments = (value: unknown): Segment[] => [value].flat().filter(isRecord) as unknown as Segment[];

export const isTextSegment = ({ type }: Segment): boolean => type === "text" || type === "url";

/** Splits `text` into text and link segments, each with `segmentStyle`. */
export function parseSegments(text: string, segmentStyle?: unknown): Segment[] {
  const parts = text.split(LINK);
  return parts.flatMap((part, index): Segment | [] => {
    if (part === "" || index % 3 === 2) return [];
    const segment = index % 3 === 0 ? { type: "text" } : { type: "url", link: parts[index + 1] };
    return { ...segment, text: part, ...(segmentStyle ? { segmentStyle } : {}) };
  });
}

/** Returns the API's simplest value for `segments`. */
export function packSegments(segments: Segment[]): string | Segment | Segment[] {
  const isPlain = segments.every(({ type, segmentStyle }) => type === "text" && !segmentStyle);
  if (isPlain) return segments.map(({ text }) => text).join("");
  return segments.length === 1 ? segments[0] : segments;
}

/** Returns, for each character of `text`, the index of the entry of `originals` that it is a copy or an edit of. */
function alignCharacters(originals: string[], text: string): number[] {
  const original = originals.join("");
  const originalIndexes = originals.flatMap((part, index) => Array<number>(part.length).fill(index));
  const maxLength = Math.min(original.length, text.length);
  let prefixLength = 0;
  while (prefixLength < maxLength && original[prefixLength] === text[prefixLength]) prefixLength++;
  let suffixLength = 0;
  while (suffixLength < maxLength - prefixLength && original.at(-suffixLength - 1) === text.at(-suffixLength - 1)) {
    suffixLength++;
  }
  const originalEnd = original.length - suffixLength;
  const end = text.length - suffixLength;
  // Inserted text continues the segment before it.
  let current = originalIndexes[originalEnd > prefixLength ? prefixLength : Math.max(prefixLength - 1, 0)];
  const indexes = originalIndexes.slice(0, prefixLength);
  const appendTextUntil = (length: number, index: number): void => {
    while (indexes.length < length) indexes.push(index);
  };
  // Segments between two edits are found by their text. The search window keeps the total time linear.
  const lastIndex = originalIndexes[originalEnd - 1] ?? 0;
  for (let index = current + 1; index < lastIndex; index++) {
    const { length } = originals[index];
    const offset = text.slice(indexes.length, Math.min(indexes.length + length + MAX_EDIT_LENGTH, end))
      .indexOf(originals[index]);
    if (offset < 0) continue;
    appendTextUntil(indexes.length + offset, current);
    appendTextUntil(indexes.length + length, index);
    current = index + 1;
  }
  appendTextUntil(end, current);
  return indexes.concat(originalIndexes.slice(originalEnd));
}

/** Returns the segments for `text`, an edit of `segments` that print as `originals`. Styles follow their text. */
export function editSegments(
  segments: Segment[],
  originals: string[],
  text: string,
  mentionPattern?: RegExp,
): Segment[] {
  const indexes = alignCharacters(originals, text);
  // A link or a mention stays in one segment.
  for (const { index, 0: match } of [...mentionPattern ? text.matchAll(mentionPattern) : [], ...text.matchAll(LINK)]) {
    indexes.fill(indexes[index], index, index + match.length);
  }
  const edited: Segment[][] = [];
  for (let start = 0, end = 1; end <= text.length; end++) {
    const index = indexes[start];
    // A surrogate pair stays in one segment.
    if (end < text.length && (indexes[end] === index || text.codePointAt(end - 1)! > 0xffff)) continue;
    const part = text.slice(start, end);
    const segment = segments[index];
    // The API forces the color of a link or a mention, so its style must not spread to the text beside it.
    const parts = part === originals[index]
      ? [segment]
      : parseSegments(part, segment?.segmentStyle).map((parsed) =>
        segment?.type !== "text" && parsed.type === "text" ? { type: "text", text: parsed.text } : parsed
      );
    edited.push(parts);
    start = end;
  }
  return edited.flat();
}
