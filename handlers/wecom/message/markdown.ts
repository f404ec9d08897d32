/**
 * Converts Markdown to WeCom's subset: headings, bold, links, single-line code, quotes and three font colours. WeCom has
 * no escape syntax, so literal text that it would parse is sent in full-width characters.
 * @module
 */
import { parseMarkdown } from "../../../src/markdown/parse.ts";
import { type Block, getInlineText, type Inline, type List } from "../../../src/markdown/tree.ts";

/** Receives a description of each construct that was converted. */
type Conversions = Set<string>;

/** The opening bracket of a tag that WeCom interprets, or of a mention. */
const MARKUP_TAG = /<(?=\/?(?:a|font|div|br)[\s/>]|@)/gi;
const LITERAL_SYNTAX = new RegExp(
  `${MARKUP_TAG.source}|\`|(?<=\\])\\(|(?<=[*\ufdd0])\\*|\\*(?=[*\ufdd0])|^>|^#(?=#* )`,
  "gim",
);
/** Until literal text has been escaped, the syntax character at index `i` is written as the noncharacter U+FDD0 + `i`. */
const SYNTAX_CHARACTERS = "*`(";
const FIRST_PLACEHOLDER = 0xfdd0;
/** Follows the `<` of a colour tag, so that the parser keeps the tag as text and escaping skips it. */
const COLOR_MARK = "\ufdd3";
const RESERVED_CHARACTER = /[\ufdd0-\ufdd3]/g;
const STYLE_NAMES = { emphasis: "italics", delete: "strikethrough", underline: "underlining" };

const toFullWidth = (character: string): string => String.fromCharCode(character.charCodeAt(0) + 0xfee0);
const protectSyntax = (text: string): string =>
  text.replace(/[*`(]/g, (character) => String.fromCharCode(FIRST_PLACEHOLDER + SYNTAX_CHARACTERS.indexOf(character)));

/** Makes WeCom's tags literal in `text`, so that a link cannot hide its URL. */
export const escapeTags = (text: string): string => text.replace(MARKUP_TAG, toFullWidth);

/** Adds `COLOR_MARK` to each `<font>` tag with one of WeCom's colours, and to its closing tag. */
function markColorTags(markdown: string): string {
  const openTagSupport: boolean[] = [];
  return markdown.replace(/(?<!\\)<(\/?)font\b([^<>]*)>/gi, (tag, slash, attributes) => {
    if (!slash) openTagSupport.push(/^ color=(["']?)(?:info|comment|warning)\1$/i.test(attributes));
    const isSupported = slash ? openTagSupport.pop() : openTagSupport.at(-1);
    return isSupported ? `<${COLOR_MARK}${tag.slice(1)}` : tag;
  });
}

const formatCode = (code: string): string =>
  code.split("\n").map((line) => line.trim() && `\ufdd1${line.split("`").map(protectSyntax).join("`")}\ufdd1`)
    .join("\n").replaceAll(COLOR_MARK, "");

function formatLink(url: string, label: string, conversions: Conversions): string {
  const target = url.replaceAll(COLOR_MARK, "");
  if (!label.trim() || label === target) return target;
  if (/^https?:\/\//i.test(target)) {
    const encodedUrl = target.replace(/[()*]/g, (character) => `%${character.charCodeAt(0).toString(16)}`)
      .replace(/[\s<>`]/g, encodeURIComponent);
    return `[${label.replace(/[[\]]/g, toFullWidth).replaceAll("\n", " ")}]${protectSyntax("(")}${encodedUrl})`;
  }
  if (!target || target.replace(/^(?:mailto|tel):/i, "") === label) return label;
  conversions.add("a link that is not HTTP(S) became text");
  return `${label} (${target})`;
}

function formatInline(nodes: readonly Inline[], conversions: Conversions, isInLink = false): string {
  return nodes.map((node) => {
    switch (node.type) {
      case "text":
        return node.value;
      case "break":
        return "\n";
      case "inlineCode":
        return formatCode(node.value);
      case "inlineMath":
        conversions.add("an equation became its TeX source");
        return `$${node.value}$`;
      case "footnoteReference":
        return getInlineText([node]);
      case "link":
        return formatLink(node.url, formatInline(node.children, conversions, true), conversions);
      case "image":
        conversions.add("an image became a link");
        return isInLink ? node.alt : formatLink(node.url, node.alt, conversions);
    }
    const text = formatInline(node.children, conversions, isInLink);
    if (node.type === "strong") return text.replace(/\S(?:.*\S)?/g, protectSyntax("**$&**"));
    if (node.type === "superscript" || node.type === "subscript") conversions.add(`a ${node.type} became plain text`);
    else conversions.add(`${STYLE_NAMES[node.type]} became plain text`);
    return node.type === "superscript" ? `^${text}` : text;
  }).join("");
}

/** Escapes the literal text in `text`, and restores its protected syntax. */
function escapeText(text: string, conversions: Conversions): string {
  const escaped = text.replace(LITERAL_SYNTAX, toFullWidth);
  if (escaped !== text) conversions.add("literal markup characters became full-width");
  return escaped.replace(RESERVED_CHARACTER, (mark) => SYNTAX_CHARACTERS[mark.charCodeAt(0) - FIRST_PLACEHOLDER] ?? "");
}

function formatList({ ordered, start, children }: List, conversions: Conversions): string {
  conversions.add("a list became text lines");
  return children.map(({ checked, children: blocks }, index) => {
    const checkbox = checked === undefined ? "" : checked ? "[x] " : "[ ] ";
    const content = formatBlocks(blocks, conversions).replace(/\n(?=.)/g, "\n  ");
    return `${ordered ? `${start + index}.` : "-"} ${checkbox}${content}`;
  }).join("\n");
}

function formatBlock(block: Block, conversions: Conversions): string {
  const formatText = (nodes: readonly Inline[]): string => escapeText(formatInline(nodes, conversions), conversions);
  switch (block.type) {
    case "paragraph":
      return formatText(block.children);
    case "heading":
      return `${"#".repeat(block.depth)} ${formatText(block.children).replaceAll("\n", " ")}`;
    case "code":
    case "math":
      conversions.add(block.type === "code" ? "a code block became inline code" : "an equation became its TeX source");
      return escapeText(formatCode(block.value), conversions);
    case "thematicBreak":
      conversions.add("a rule became text");
      return "---";
    case "blockquote": {
      if (block.alert) conversions.add("an alert became a quote");
      const label = block.alert ? `**${block.alert.toUpperCase()}**\n` : "";
      return (label + formatBlocks(block.children, conversions)).replace(/^/gm, "> ");
    }
    case "footnoteDefinition":
      conversions.add("a footnote became text");
      return `${escapeText(`[${block.label}]`, conversions)} ${formatBlocks(block.children, conversions)}`;
    case "list":
      return formatList(block, conversions);
    case "table":
      conversions.add("a table became text lines");
      return block.rows.map((row) => row.map((cell) => formatText(cell).replaceAll("\n", " ")).join(" | ")).join("\n");
  }
}

/** Blocks are separated by a blank line, unless the source has none. A quote needs one to end it. */
function formatBlocks(blocks: readonly Block[], conversions: Conversions): string {
  return blocks.map((block, index) => {
    const previous = blocks[index - 1];
    const isAdjacent = previous?.lines[1] === block.lines[0] && !/^(?:blockquote|list|table)$/.test(previous.type);
    return (previous ? isAdjacent ? "\n" : "\n\n" : "") + formatBlock(block, conversions);
  }).join("");
}

/** Returns `markdown` in WeCom's subset, with a tip that names what was converted. */
export function convertMarkdown(markdown: string): { content: string; tip?: string } {
  const { children, htmlTags } = parseMarkdown(markColorTags(markdown.replace(RESERVED_CHARACTER, "")));
  const conversions = new Set(htmlTags.length > 0 ? [`HTML was converted or dropped (${htmlTags.join(", ")})`] : []);
  const content = formatBlocks(children, conversions);
  return { content, tip: conversions.size > 0 ? `In the message, ${[...conversions].join("; ")}.` : undefined };
}
