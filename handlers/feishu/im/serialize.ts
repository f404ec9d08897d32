/**
 * Serializes lines of runs in the markup of a card, a post and a text message. Literal text is never parsed as markup.
 * @module
 */
import { walkBlocks } from "./tree_walk.ts";
import type { Block } from "../../../src/markdown/tree.ts";
import type { UnknownRecord } from "../../../src/utils/json.ts";
import { getSeparator, layOutBlock, type LayoutOptions, type Line, type Run } from "./layout.ts";
import { escapeMentionMarkup, formatMention } from "./mentions.ts";

/** The nodes of one paragraph of a post. */
export type Paragraph = UnknownRecord[];

const MARKDOWN_DELIMITERS = { bold: "**", italic: "*", lineThrough: "~~", underline: "" };
const TEXT_TAGS = { bold: "b", italic: "i", lineThrough: "s", underline: "u" };
/** A character that can be inline syntax in CommonMark or in Feishu's extensions. */
const INLINE_SYNTAX = /[*`\\]|<(?=[a-z/!?])|&(?=#?\w+;)|\](?=[(:])|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/giu;
/** The character that makes the start of a line block syntax. */
const BLOCK_SYNTAX = /^(?:[ \t>]|[-+=](?=[\s=-]|$)|#(?=#*(?:\s|$))|[|:](?=[-|: ]*$))|(?<=^\d{1,9})[.)](?=\s|$)/;
const PUNCTUATION = /[\s\p{P}\p{S}]/u;
/** Separates two delimiter runs, which would otherwise merge. */
const ZERO_WIDTH_SPACE = "&#8203;";

const toEntity = (character: string): string => `&#${character.charCodeAt(0)};`;
const encodeUrl = (url: string): string =>
  url.replace(
    /[\s()<>"\\|`]/g,
    (character) =>
      character === "(" || character === ")"
        ? `%${character.charCodeAt(0).toString(16)}`
        : encodeURIComponent(character),
  );
const formatLink = (label: string, url: string | undefined): string => url ? `[${label}](${encodeUrl(url)})` : label;

/** Splits `text` around the part that delimiters can enclose. Next to a letter, that excludes outer punctuation. */
function splitEnclosable(text: string, before = " ", after = " "): [leading: string, inner: string, trailing: string] {
  const characters = [...text];
  const [leadingPattern, trailingPattern] = [before, after].map((next) => PUNCTUATION.test(next) ? /\s/ : PUNCTUATION);
  const start = characters.findIndex((character) => !leadingPattern.test(character));
  const end = characters.findLastIndex((character) => !trailingPattern.test(character)) + 1;
  if (start < 0 || end <= start) return [text, "", ""];
  return [characters.slice(0, start).join(""), characters.slice(start, end).join(""), characters.slice(end).join("")];
}

function serializeMarkdownLine({ prefix, runs }: Line, markup: "card" | "message"): string {
  const parts = runs.map((run, index) => {
    const { kind, url, styles } = run;
    if (kind === "mention") return formatMention(run.text, markup);
    const escapeText = (text: string): string => markup === "card" ? escapeCardText(text, run) : text;
    const text = escapeMentionMarkup(run.text);
    if (kind === "code") return text;
    if (kind === "image") return `![${escapeText(text.replaceAll("\n", " "))}](${url})`;
    const delimiters = styles.map((style) => MARKDOWN_DELIMITERS[style]);
    if (delimiters.length === 0) return formatLink(escapeText(text), url);
    const enclose = (inner: string): string => inner && delimiters.toReversed().join("") + inner + delimiters.join("");
    const neighbors = [runs[index - 1]?.text.at(-1), runs[index + 1]?.text[0]];
    const [leading, inner, trailing] = splitEnclosable(text, ...url ? [] : neighbors).map(escapeText);
    return formatLink(leading + enclose(inner) + trailing, url);
  });
  const content = parts.map((part, index) => {
    const boundary = (parts[index - 1]?.at(-1) ?? "") + part[0];
    return /^(?:[*~]{2}|``|!\[|\]\()$/.test(boundary) ? ZERO_WIDTH_SPACE + part : part;
  }).join("");
  return escapeMentionMarkup(prefix) + (markup === "card" ? content.replace(BLOCK_SYNTAX, toEntity) : content);
}

function escapeCardText(text: string, { url }: Run): string {
  const pattern = new RegExp(`${INLINE_SYNTAX.source}|[~|${url ? "[\\]" : ""}]|[<\\]]$`, INLINE_SYNTAX.flags);
  return text.replace(pattern, toEntity);
}

/** A card's Markdown is CommonMark, in which an entity is literal text. */
export const serializeCardMarkdown = (lines: readonly Line[]): string =>
  lines.map((line) => serializeMarkdownLine(line, "card")).join("\n");

export function serializePlainText(lines: readonly Line[]): string {
  const escapeText = (text: string): string => escapeMentionMarkup(text).replace(/<(?=\/?[bius]>)/gi, "＜");
  function serializeRun({ kind, text, styles, url }: Run): string {
    if (kind === "mention") return formatMention(text, "message");
    if (url) return formatLink(escapeText(text).replaceAll("[", "［").replaceAll("]", "］"), url);
    return styles.reduce((inner, style) => `<${TEXT_TAGS[style]}>${inner}</${TEXT_TAGS[style]}>`, escapeText(text));
  }
  return lines.map(({ prefix, runs }) => escapeText(prefix) + runs.map(serializeRun).join("")).join("\n");
}

/** Whether an `md` node shows `lines` exactly. It has no documented escapes, and does not parse inside emphasis. */
function canUseMarkdownNode(block: Block, lines: readonly Line[]): boolean {
  const isExpressible = ({ kind, styles, url, text }: Run): boolean =>
    !styles.includes("underline") && !(styles.includes("lineThrough") && styles.length > 1) &&
    !(styles.length > 0 && (url || kind === "mention")) && !(url && /[[\]]/.test(text));
  const texts = lines.map(({ runs }) => runs.map(({ kind, text }) => kind === "text" ? text : "x").join(""));
  const markdown = lines.map((line) => serializeMarkdownLine(line, "message")).join("\n");
  const hasAmbiguousTilde = texts.some((text) => text.includes("~")) && markdown.split("~").length > 2;
  // A list is always numbered from 1, and a fence always has three backticks.
  const hasUnsupportedBlock = walkBlocks([block]).some((node) =>
    (node.type === "list" && node.ordered && node.start !== 1) || (node.type === "code" && node.value.includes("```"))
  );
  return !hasAmbiguousTilde && !hasUnsupportedBlock && !markdown.includes(ZERO_WIDTH_SPACE) &&
    lines.every(({ runs }) => runs.every(isExpressible)) &&
    texts.every((text) => escapeMentionMarkup(text).search(INLINE_SYNTAX) < 0 && !BLOCK_SYNTAX.test(text));
}

function toPostNode({ kind, text, styles, url }: Run): UnknownRecord {
  const style = styles.length > 0 ? styles : undefined;
  if (kind === "image") return { tag: "img", image_key: url };
  if (kind === "mention") return { tag: "at", user_id: text, style };
  return { tag: url ? "a" : "text", text: escapeMentionMarkup(text), href: url && encodeUrl(url), style };
}

/** Converts a line to nodes whose text is literal. An image must be a paragraph of its own. */
function toLiteralParagraphs({ prefix, runs }: Line): Paragraph[] {
  const nodes = [
    ...prefix || runs.length === 0 ? [{ tag: "text", text: escapeMentionMarkup(prefix) }] : [],
    ...runs.map(toPostNode),
  ];
  const paragraphs: Paragraph[] = [];
  for (const [index, node] of nodes.entries()) {
    if (index === 0 || node.tag === "img" || nodes[index - 1].tag === "img") paragraphs.push([]);
    paragraphs.at(-1)!.push(node);
  }
  return paragraphs;
}

/** Returns the paragraphs of a post: an `md` node where that is exact, and otherwise nodes with literal text. */
export function serializePost(blocks: readonly Block[], options: LayoutOptions): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  for (const [index, block] of blocks.entries()) {
    const separator = getSeparator(blocks[index - 1], block);
    const lines = layOutBlock(block, options);
    const hasImage = lines.some(({ runs }) => runs.some(({ kind }) => kind === "image"));
    const isMarkdown = !hasImage && canUseMarkdownNode(block, lines);
    const text = isMarkdown ? lines.map((line) => serializeMarkdownLine(line, "message")).join("\n") : "";
    const previous = paragraphs.at(-1)?.[0];
    if (isMarkdown && previous?.tag === "md") {
      previous.text += "\n".repeat(separator.length + 1) + text;
      continue;
    }
    for (const line of separator) paragraphs.push(...toLiteralParagraphs(line));
    if (isMarkdown) paragraphs.push([{ tag: "md", text }]);
    else if (block.type === "code") {
      paragraphs.push([{
        tag: "code_block",
        language: block.lang || undefined,
        text: escapeMentionMarkup(block.value),
      }]);
    } else {
      if (/^(list|blockquote)$/.test(block.type)) options.conversions.add("a list or a quote became text lines");
      for (const line of lines) paragraphs.push(...toLiteralParagraphs(line));
    }
  }
  return paragraphs;
}
