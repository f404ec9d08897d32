/**
 * Applies an edit of a plain-text definition to its rich text, which is HTML of `p`, `span`, `b`, `i` and `a` elements.
 * @module
 */
import { decodeEntities } from "../../../src/markdown/tokenize.ts";
import { escapeHtml } from "../mail/markdown.ts";

const TAG = /(<[^<>]*>)/;
const FORMATTING_TAGS = { links: /<a[\s>]/i, "bold text": /<b[\s>]/i, "italic text": /<i[\s>]/i };

/** Returns the kinds of formatting in `html` that plain text cannot express. */
export const listFormatting = (html = ""): string[] =>
  Object.entries(FORMATTING_TAGS).filter(([, pattern]) => pattern.test(html)).map(([name]) => name);

/** Returns the smallest range of `before` that differs from `after`, and the text that replaces it. */
function findEdit(before: string, after: string): { start: number; end: number; replacement: string } {
  const maxCommonLength = Math.min(before.length, after.length);
  let start = 0;
  while (start < maxCommonLength && before[start] === after[start]) start++;
  let suffixLength = 0;
  while (start + suffixLength < maxCommonLength && before.at(-1 - suffixLength) === after.at(-1 - suffixLength)) {
    suffixLength++;
  }
  return { start, end: before.length - suffixLength, replacement: after.slice(start, after.length - suffixLength) };
}

/**
 * Returns `html` with its text changed from `before` to `after`. Returns undefined unless the text of `html` is
 * `before`, apart from whitespace between elements, and the edit is within one text node and adds no line.
 */
export function editRichText(html: string, before: string, after: string): string | undefined {
  const { start, end, replacement } = findEdit(before, after);
  if (replacement.includes("\n")) return;
  // Text nodes have even indexes, and tags have odd ones.
  const parts = html.split(TAG);
  const candidates: { index: number; text: string; isFormatted: boolean }[] = [];
  let offset = 0;
  let formattingDepth = 0;
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 1) {
      if (/^<\/?[abi][\s>]/i.test(part)) formattingDepth += part[1] === "/" ? -1 : 1;
      continue;
    }
    const text = decodeEntities(part);
    const nodeStart = before.indexOf(text, offset);
    const isAligned = nodeStart >= 0 && before.slice(offset, nodeStart).trim() === "";
    if (!isAligned && text.trim() !== "") return;
    if (!isAligned || text === "") continue;
    offset = nodeStart + text.length;
    if (nodeStart > start || end > offset) continue;
    const editedText = before.slice(nodeStart, start) + replacement + before.slice(end, offset);
    candidates.push({ index, text: editedText, isFormatted: formattingDepth > 0 });
  }
  // An insertion between two nodes goes into the unformatted one, so that it does not extend a link.
  const node = candidates.find(({ isFormatted }) => !isFormatted) ?? candidates[0];
  // If the whole definition is replaced, its link or style would apply to unrelated text.
  const isWholeDefinition = start === 0 && end === before.length;
  if (!node || isWholeDefinition || before.slice(offset).trim() !== "") return;
  return parts.with(node.index, escapeHtml(node.text)).join("");
}
