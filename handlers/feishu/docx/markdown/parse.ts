/**
 * Converts Markdown to nodes. The conversion is local, not by the platform's API, so that the same text always produces
 * the same requests, in source order.
 * @module
 */
import { tooLarge } from "../../../../src/core/errors.ts";
import * as dialect from "../../../../src/markdown/parse.ts";
import type { Block, Blockquote, Inline, List, Table } from "../../../../src/markdown/tree.ts";
import { createNode, type Element, isInlineEmbed, type Node, type Payload, walkNodes } from "../blocks.ts";
import { addCosts, computeCost, isWithinLimits, REQUEST_LIMITS } from "../limits.ts";
import { ALERT_COLORS } from "./alerts.ts";
import { Conversions, type ImageResolver } from "./conversions.ts";
import { findLanguageCode, PLAIN_TEXT } from "./languages.ts";
import { convertInlineNodes, createBlankText, createTextRun } from "./parse_text.ts";

const MAX_BLOCK_CHARACTERS = 100_000;
const MAX_COLUMNS = 100;
const MAX_CELLS = 50_000;
/** A table is created in one request, together with its ancestors. */
const TABLE_LIMITS = { ...REQUEST_LIMITS, blocks: REQUEST_LIMITS.blocks - dialect.MAX_DEPTH };
const CALLOUT_CHILD = /^(text|heading\d|bullet|ordered|todo|quote_container)$/;
/** The HTML whose effect a document does not reproduce. */
const LOSSY_TAG = /^(!--|!doctype|meta|details|center|font|mark|small|big|abbr|picture|blockquote|dl)$/;
/** A comment other than the marker that a read puts in a merged cell. */
const AUTHORED_COMMENT = /<!--(?! merged with (?:left|above) -->)/;

interface ParseContext {
  conversions: Conversions;
  tip(text: string): void;
}

const ensureNonEmpty = (nodes: Node[]): Node[] => nodes.length > 0 ? nodes : [createBlankText()];

/** Returns one block, or several if the text exceeds `MAX_BLOCK_CHARACTERS`. */
function createTextBlocks(type: string, elements: Element[], { tip }: ParseContext, style?: Payload["style"]): Node[] {
  const groups: Element[][] = [[]];
  let remainingLength = MAX_BLOCK_CHARACTERS;
  for (const element of elements) {
    let rest = element.text_run?.content ?? " ";
    while (rest.length > remainingLength) {
      const prefix = rest.slice(0, rest.lastIndexOf("\n", remainingLength - 1) + 1 || remainingLength).slice(
        0,
        remainingLength,
      )
        .replace(/[\ud800-\udbff]$/, "");
      if (prefix) groups.at(-1)!.push({ text_run: { ...element.text_run, content: prefix } });
      [rest, remainingLength] = [rest.slice(prefix.length), MAX_BLOCK_CHARACTERS];
      groups.push([]);
      tip(`Text longer than ${MAX_BLOCK_CHARACTERS} characters was split into several blocks.`);
    }
    groups.at(-1)!.push(element.text_run ? { text_run: { ...element.text_run, content: rest } } : element);
    remainingLength -= rest.length;
  }
  return groups.map((elements) => createNode(type, style ? { elements, style } : { elements }));
}

/** Removes unstyled leading and trailing whitespace, except the ideographic spaces that indent a Chinese paragraph. */
function trimElements(elements: Element[]): Element[] {
  const first = elements[0]?.text_run;
  const last = elements.at(-1)?.text_run;
  if (first && !first.text_element_style) first.content = first.content.replace(/^[^\S\u3000]+/, "");
  if (last && !last.text_element_style) last.content = last.content.trimEnd();
  return elements.filter(({ text_run }) => text_run?.content !== "");
}

function convertParagraph(children: readonly Inline[], context: ParseContext, type = "text"): Node[] {
  const nodes: Node[] = [];
  let pendingElements: Element[] = [];
  const flushElements = (): void => {
    const elements = trimElements(pendingElements);
    if (elements.length > 0) nodes.push(...createTextBlocks(type, elements, context));
    pendingElements = [];
  };
  for (const inlineItem of convertInlineNodes(children, context.conversions)) {
    if ("type" in inlineItem) {
      flushElements();
      nodes.push(inlineItem);
    } else pendingElements.push(inlineItem);
  }
  flushElements();
  return nodes;
}

function convertList({ children: items, ordered, start }: List, context: ParseContext): Node[] {
  return items.map(({ children: [first, ...rest], checked }, index) => {
    const leadingNodes = first ? convertBlock(first, context) : [];
    const hasText = leadingNodes[0]?.type === "text";
    const { elements } = (hasText ? leadingNodes.shift()! : createBlankText()).data;
    const children = [...leadingNodes, ...convertBlocks(rest, context)];
    if (checked !== undefined) return createNode("todo", { elements, style: { done: checked } }, children);
    if (!ordered) return createNode("bullet", { elements }, children);
    return { ...createNode("ordered", { elements }, children), number: start + index };
  });
}

function convertQuote({ alert, children: blocks }: Blockquote, context: ParseContext): Node {
  const children = ensureNonEmpty(convertBlocks(blocks, context));
  if (alert) {
    const isValidCallout = children.every(({ type }) => CALLOUT_CHILD.test(type));
    if (isValidCallout) return createNode("callout", { background_color: ALERT_COLORS[alert] }, children);
    context.tip("A callout with content other than text and lists was converted to a quote.");
    const label = createNode("text", { elements: [createTextRun(alert.toUpperCase(), { bold: true })] });
    return createNode("quote_container", {}, [label, ...children]);
  }
  // An embed with children, such as columns, is rendered as a quote that starts with its placeholder.
  if (children[0].type === "placeholder" && children.length > 1) return { ...children[0], children: children.slice(1) };
  return createNode("quote_container", {}, children);
}

/** Returns one table, or several with the same header if it exceeds `TABLE_LIMITS`. */
function convertTable({ align, rows: [header, ...rows] }: Table, context: ParseContext): Node[] {
  const column_size = align.length;
  if (column_size > MAX_COLUMNS) {
    throw tooLarge(`A table in markdown has ${column_size} columns, more than ${MAX_COLUMNS}.`, "Split the table.");
  }
  const cellCount = column_size * (rows.length + 1);
  if (cellCount > MAX_CELLS) {
    throw tooLarge(`A table in markdown has ${cellCount} cells, more than ${MAX_CELLS}.`, "Put it in a spreadsheet.");
  }
  align.forEach((side, columnIndex) => {
    if (side !== "center" && side !== "right") return;
    context.conversions.add("alignment", dialect.getInlineText(header[columnIndex] ?? []) || `${columnIndex + 1}`);
  });
  const createCells = (row: Inline[][]): Node[] =>
    Array.from(
      { length: column_size },
      (_, columnIndex) =>
        createNode("table_cell", {}, ensureNonEmpty(convertParagraph(row[columnIndex] ?? [], context))),
    );
  const headerCells = createCells(header);
  const headerCost = computeCost(walkNodes([createNode("table", {}, headerCells)]));
  const parts = [[...headerCells]];
  let cost = headerCost;
  for (const row of rows.map(createCells)) {
    const rowCost = computeCost(walkNodes(row));
    if (!isWithinLimits(addCosts(cost, rowCost), TABLE_LIMITS) && cost !== headerCost) {
      parts.push(structuredClone(headerCells));
      cost = headerCost;
      context.tip(
        "A table of more than about 480 cells or 20 images was split into several tables with the same header.",
      );
    }
    parts.at(-1)!.push(...row);
    cost = addCosts(cost, rowCost);
  }
  return parts.map((cells) =>
    createNode("table", { property: { row_size: cells.length / column_size, column_size, header_row: true } }, cells)
  );
}

function convertCode(code: string, languageName: string, context: ParseContext): Node[] {
  const language = findLanguageCode(languageName);
  if (!language) {
    context.conversions.add(/^(mermaid|plantuml)$/i.test(languageName) ? "diagram" : "language", languageName);
  }
  return createTextBlocks("code", [createTextRun(code)], context, { language: language ?? PLAIN_TEXT });
}

function convertFootnote(label: string, blocks: readonly Block[], context: ParseContext): Node[] {
  context.conversions.add("footnote", `[${label}]`);
  const [first, ...rest] = blocks;
  const prefix: Inline = { type: "text", value: `[${label}] ` };
  return first?.type === "paragraph"
    ? [...convertParagraph([prefix, ...first.children], context), ...convertBlocks(rest, context)]
    : [...convertParagraph([prefix], context), ...convertBlocks(blocks, context)];
}

function convertBlock(block: Block, context: ParseContext): Node[] {
  switch (block.type) {
    case "heading":
      return convertParagraph(block.children, context, `heading${block.depth}`);
    case "paragraph":
      return convertParagraph(block.children, context);
    case "code":
      return convertCode(block.value, block.lang, context);
    case "math":
      return block.value ? convertParagraph([{ type: "inlineMath", value: block.value }], context) : [];
    case "list":
      return convertList(block, context);
    case "blockquote":
      return [convertQuote(block, context)];
    case "table":
      return convertTable(block, context);
    case "footnoteDefinition":
      return convertFootnote(block.label, block.children, context);
    case "thematicBreak":
      return [createNode("divider")];
  }
}

function convertBlocks(blocks: readonly Block[], context: ParseContext): Node[] {
  return blocks.flatMap((block) => convertBlock(block, context));
}

/** Parses `markdown` into nodes. `tip` is called when content has to be split or converted. */
export function parseMarkdown(markdown: string, tip: (text: string) => void, resolveImage?: ImageResolver): Node[] {
  const { children, htmlTags, unusedUrls, products } = dialect.parseMarkdown(markdown);
  const conversions = new Conversions(resolveImage, markdown);
  const nodes = convertBlocks(children, { conversions, tip });
  for (const url of unusedUrls) conversions.add("definition", url);
  for (const product of products) conversions.add("product", product);
  for (const name of htmlTags) {
    if (name === "!--" && !AUTHORED_COMMENT.test(markdown)) continue;
    if (LOSSY_TAG.test(name)) conversions.add("html", name === "!--" ? "<!-- -->" : `<${name}>`);
  }
  for (const text of conversions.formatTips()) tip(text);
  return nodes;
}

/** Parses inline `markdown` into the elements of one block. Returns undefined if it has an image or a placeholder. */
export function parseInlineMarkdown(markdown: string, tip?: (text: string) => void): Element[] | undefined {
  const conversions = new Conversions();
  const inlineItems = convertInlineNodes(dialect.parseInline(markdown), conversions);
  if (inlineItems.some((inlineItem) => "type" in inlineItem || isInlineEmbed(inlineItem))) return;
  for (const text of conversions.formatTips()) tip?.(text);
  return inlineItems.length > 0 ? inlineItems as Element[] : [createTextRun("")];
}
