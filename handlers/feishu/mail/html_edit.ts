/**
 * Applies an edit of a mail's text to its HTML, so that styles, images and quoted mail outside the edit are unchanged.
 * @module
 */
import { matchAt } from "../../../src/utils/text.ts";
import { parseInline } from "../../../src/markdown/parse.ts";
import { diffSequences } from "../../../src/utils/sequence_diff.ts";
import { convertHtmlToText } from "./content.ts";
import { escapeHtml } from "./markdown.ts";

/** One character of the text, and its range in the HTML. `text` is undefined for an unknown entity. */
interface SourceCharacter {
  text?: string;
  /** Set on the opening tag of a list item, which the text shows as a marker. */
  isListItem?: boolean;
  start: number;
  end: number;
}

/** Replaces a range of the old text with `text`. */
interface Replacement {
  start: number;
  end: number;
  text: string;
}

const HTML_TOKEN = /<!--[^]*?(?:-->|$)|<(style|script|head)\b[^]*?(?:<\/\1>|$)|<[^<>]*>|&#?\w+;|\s+|[^]/giu;
const HREF = /(?<=^<a\s[^<>]*?)\bhref\s*=\s*["']?([^\s"'>]+)/di;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " }));
/** A word includes the whitespace before it, so that a diff never matches whitespace alone. */
const WORD = /\s*(?:[a-z\d]+|[^])/giu;
/** Inserted Markdown syntax has no meaning inside existing HTML. */
const MARKDOWN_SYNTAX = /\]\(|```|\n(?:#+|>|\|) /;
const LIST_MARKER = /^(?:\*|\d{1,9}\.)(?: |$)/my;
/** The tags from the end of a link's label to the end of the link. */
const LINK_END = /(?:<\/\w+>){0,4}?<\/a>/iy;
const CELL_BOUNDARY = /<\/t[dh]>\s*<t[dh]\b[^<>]*>(?:<(?:div|p)\b[^<>]*>){0,4}/iy;
const EMPTY_LIST_ITEM = /<li\b[^<>]*>(?:\s|<\/?(?:div|p|span|font|b|i|u|strong|em)\b[^<>]*>)*<\/li>/gi;
const MAX_CHANGED_WORDS = 1000;
const MIN_KEPT_RATIO = 0.2;

function decodeToken(token: string): string | undefined {
  if (/^<br\b/i.test(token)) return "\n";
  if (/^\s/.test(token)) return " ";
  if (token[0] !== "&" || token.length === 1) return token;
  const codePoint = Number(token.slice(2, -1).replace(/^x/i, "0x"));
  const isNumeric = token[1] === "#" && codePoint <= 0x10ffff;
  return isNumeric ? String.fromCodePoint(codePoint) : ENTITIES.get(token.slice(1, -1));
}

/** Lists the visible characters of `html`, and those of each link's URL, which precedes its label in the text. */
function* listCharacters(html: string, offset = 0): Generator<SourceCharacter> {
  for (const { 0: token, index } of html.matchAll(HTML_TOKEN)) {
    const start = offset + index;
    if (!/^<(?!$|br\b)/i.test(token)) yield { text: decodeToken(token), start, end: start + token.length };
    if (/^<li\b/i.test(token)) yield { text: "", isListItem: true, start, end: start + token.length };
    // The separator before a cell has an empty range at the start of its content, so that an empty cell can be filled.
    const cellStart = matchAt(CELL_BOUNDARY, html, index)?.[0].length;
    if (cellStart) yield { text: "|", start: start + cellStart, end: start + cellStart };
    const href = HREF.exec(token);
    if (href) yield* listCharacters(href[1], start + href.indices![1]![0]);
  }
}

/** Maps each index of `text` to its source. A separator that the conversion to text added has none. */
function alignText(text: string, html: string): (SourceCharacter | undefined)[] {
  const characters = [...listCharacters(html)];
  const sources: (SourceCharacter | undefined)[] = [];
  let cursor = 0;
  let markerEnd = 0;
  for (const { 0: character, index } of text.matchAll(/[^]/gu)) {
    while (index >= markerEnd && character.trim() && characters[cursor]?.text?.trim() === "") {
      if (characters[cursor++].isListItem) markerEnd = index + (matchAt(LIST_MARKER, text, index)?.[0].length ?? 0);
    }
    if (index < markerEnd) continue;
    const source = characters[cursor];
    const isMatch = source && (source.text ?? character).replace("\xa0", " ") === character.replace("\xa0", " ");
    if (isMatch) sources[index] = sources[index + character.length - 1] = characters[cursor++];
  }
  return sources;
}

const normalizeLayout = (text: string): string =>
  text.split("\n").map((line) => line.replace(/\s+/g, " ").trim()).filter(Boolean).join("\n");

/** Returns the replacements that turn `oldText` into `newText`, or undefined if there are too many. */
function listReplacements(oldText: string, newText: string): Replacement[] | undefined {
  const [oldWords, newWords] = [oldText, newText].map((text) => [...text.match(WORD) ?? []]);
  const offsets = [0];
  for (const word of oldWords) offsets.push(offsets.at(-1)! + word.length);
  return diffSequences(oldWords, newWords, MAX_CHANGED_WORDS)?.map(({ oldStart, oldEnd, newStart, newEnd }) => {
    const [start, end] = [offsets[oldStart], offsets[oldEnd]];
    const text = newWords.slice(newStart, newEnd).join("");
    let keptLength = 0;
    while (
      start + keptLength < end && text[keptLength]?.trim() === "" && text[keptLength] === oldText[start + keptLength]
    ) {
      keptLength++;
    }
    // Text that is inserted after a list marker belongs after the marker's space.
    const followsMarker = /(?:^|\n)(?:\*|\d+\.)$/.test(oldText.slice(Math.max(start - 12, 0), start));
    if (start === end && followsMarker && text[0] === " " && oldText[start] === " ") {
      return { start: start + 1, end: end + 1, text: `${text.slice(1)} ` };
    }
    return { start: start + keptLength, end, text: text.slice(keptLength) };
  });
}

/** Returns the index in `html` for `text` after `previous`. After a link, only the rest of a word or URL extends it. */
function findInsertionIndex(html: string, previous: SourceCharacter | undefined, text: string): number | undefined {
  if (!previous) return;
  const linkEnd = /^[\w/?#&=-][!-~]*$/.test(text) ? undefined : matchAt(LINK_END, html, previous.end);
  return previous.end + (linkEnd?.[0].length ?? 0);
}

const countMarkdownStyles = (text: string): number =>
  parseInline(text).filter(({ type }) => /^(?:strong|delete|inlineCode)$/.test(type)).length;

function patchHtml(html: string, oldText: string, replacements: readonly Replacement[]): string | undefined {
  const sources = alignText(oldText, html);
  let output = "";
  let cursor = 0;
  for (const { start, end, text } of replacements) {
    const removed = [...new Set(sources.slice(start, end))].filter((source) => source !== undefined);
    // The numbers of a list are not in the HTML.
    if (removed.length === 0 && start < end && /^\d+$/.test(oldText.slice(start, end) + text)) continue;
    const position = removed[0]?.start ?? findInsertionIndex(html, sources[start - 1], text) ?? sources[end]?.start;
    if (position === undefined || position < cursor || MARKDOWN_SYNTAX.test(text)) return;
    const precedingHtml = html.slice(0, position);
    const isInListItem = text.includes("\n") && precedingHtml.lastIndexOf("<li") > precedingHtml.lastIndexOf("</li");
    const inserted = escapeHtml(text).replace(/\n(?:\*|\d+\.) /g, (marker) => isInListItem ? "</li><li>" : marker);
    output += html.slice(cursor, position) + inserted.replaceAll("\n", "<br>");
    cursor = position;
    for (const source of removed) {
      output += html.slice(cursor, source.start);
      cursor = source.end;
    }
  }
  return output + html.slice(cursor);
}

/**
 * Edits `html` so that its text is `newText`. `edited` is undefined if `newText` is a rewrite, contains new Markdown
 * syntax, or changes the structure, such as the rows of a table. `keptRatio` is the share of the old text that remains.
 */
export async function editHtml(html: string, newText: string): Promise<{ edited?: string; keptRatio: number }> {
  const oldText = await convertHtmlToText(html);
  const replacements = listReplacements(oldText, newText.trim());
  if (!replacements || !oldText) return { keptRatio: 0 };
  const keptRatio = 1 - replacements.reduce((length, { start, end }) => length + end - start, 0) / oldText.length;
  if (keptRatio < MIN_KEPT_RATIO || countMarkdownStyles(newText) > countMarkdownStyles(oldText)) return { keptRatio };
  const patched = patchHtml(html, oldText, replacements);
  if (patched === undefined) return { keptRatio };
  for (const edited of new Set([patched, patched.replace(EMPTY_LIST_ITEM, "")])) {
    if (normalizeLayout(await convertHtmlToText(edited)) === normalizeLayout(newText)) return { edited, keptRatio };
  }
  return { keptRatio };
}
