/**
 * Flattens a Markdown tree to lines of styled runs, the form from which every message format is serialized.
 * @module
 */
import { type Block, getInlineText, type Inline, type List, type Table } from "../../../src/markdown/tree.ts";
import { MENTION_DELIMITER } from "./mentions.ts";
import { formatCodeBlock, formatCodeSpan } from "./rich_text.ts";

export type Style = "bold" | "italic" | "lineThrough" | "underline";

/** `text` is a user id in a mention, alternative text in an image, and Markdown source in code. */
export interface Run {
  kind: "text" | "code" | "mention" | "image";
  text: string;
  styles: readonly Style[];
  /** A link's URL, or an image's key. */
  url?: string;
}

export interface Line {
  /** Markdown block syntax, such as a list marker or a line of a code block. */
  prefix: string;
  runs: Run[];
}

export interface LayoutOptions {
  /** Only a card has headings and tables. */
  isCard: boolean;
  /** The key of each uploaded image, by its file reference. */
  imageKeys: ReadonlyMap<string, string>;
  /** Receives a description of each construct that was converted. */
  conversions: Set<string>;
}

type RunFormat = Pick<Run, "styles" | "url">;

const STYLES = { strong: "bold", emphasis: "italic", delete: "lineThrough", underline: "underline" } as const;
const DELIMITER_CELLS = { left: ":--", center: ":-:", right: "--:" };
const BLANK_LINE: Line = { prefix: "", runs: [] };
/** Feishu requires four spaces for each level of a list. */
const LIST_INDENT = 4;

const createRun = (text: string, format: RunFormat = { styles: [] }): Run => ({ ...format, kind: "text", text });
const createSyntaxRun = (text: string): Run => ({ kind: "code", text, styles: [] });
const isWebUrl = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

function flattenLink(url: string, label: readonly Inline[], format: RunFormat, options: LayoutOptions): Run[] {
  const text = getInlineText(label);
  const children: readonly Inline[] = text.trim() ? label : [...label, { type: "text", value: url }];
  if (isWebUrl(url)) return flattenInline(children, { ...format, url }, options);
  const runs = flattenInline(children, format, options);
  if (/^(?:user|block):/.test(url)) {
    options.conversions.add("a document's mention or placeholder became its label, and notifies nobody");
    return text.trim() ? runs : [];
  }
  const target = url.replace(/^(?:mailto|tel):/i, "");
  if (!text.trim() || !target || text === target || text === url) return runs;
  options.conversions.add("a link that is not HTTP(S) became text");
  return [...runs, createRun(` (${target})`, format)];
}

function flattenNode(node: Inline, format: RunFormat, options: LayoutOptions): Run[] {
  const { conversions } = options;
  switch (node.type) {
    case "text":
      return node.value.split(MENTION_DELIMITER)
        .map((text, index) => ({ ...format, kind: index % 2 ? "mention" : "text", text }));
    case "break":
      return [createRun("\n")];
    case "inlineCode":
      return [format.url ? createRun(node.value, format) : createSyntaxRun(formatCodeSpan(node.value))];
    case "inlineMath":
      conversions.add("an equation became its TeX source");
      return [createRun(`$${node.value}$`, format)];
    case "footnoteReference":
      return [createRun(`[${node.label}]`, format)];
    case "link":
      return flattenLink(node.url, node.children, format, options);
    case "image": {
      const key = options.imageKeys.get(node.url);
      const label = node.alt ? [createRun(node.alt, format)] : [];
      if (key) return [{ kind: "image", text: node.alt, styles: [], url: key }, ...format.url ? label : []];
      conversions.add("an image became a link (only a file reference is embedded)");
      return format.url ? label : flattenLink(node.url, [{ type: "text", value: node.alt }], format, options);
    }
    case "superscript":
    case "subscript":
      conversions.add(`a ${node.type} became plain text`);
      return [
        createRun(node.type === "superscript" ? "^" : "", format),
        ...flattenInline(node.children, format, options),
      ];
  }
  const isUnsupported = options.isCard && node.type === "underline";
  if (isUnsupported) conversions.add("underlining was dropped");
  const styles = isUnsupported ? format.styles : [...new Set([...format.styles, STYLES[node.type]])].sort();
  return flattenInline(node.children, { ...format, styles }, options);
}

/** Adjacent text with the same format becomes one run, so that markup split across nodes is still escaped. */
function flattenInline(nodes: readonly Inline[], format: RunFormat, options: LayoutOptions): Run[] {
  const runs: Run[] = [];
  for (const run of nodes.flatMap((node) => flattenNode(node, format, options))) {
    const last = runs.at(-1);
    const isContinuation = last?.kind === "text" && run.kind === "text" && last.url === run.url &&
      last.styles.join() === run.styles.join();
    if (isContinuation) last.text += run.text;
    else if (run.text || run.kind === "image") runs.push(run);
  }
  return runs;
}

function splitLines(runs: readonly Run[]): Line[] {
  const lines: Line[] = [{ prefix: "", runs: [] }];
  for (const run of runs) {
    for (const [index, text] of (run.kind === "text" ? run.text.split("\n") : [run.text]).entries()) {
      if (index > 0) lines.push({ prefix: "", runs: [] });
      if (text || run.kind === "image") lines.at(-1)!.runs.push({ ...run, text });
    }
  }
  return lines;
}

const joinRuns = (groups: readonly Run[][], separator: Run): Run[] =>
  groups.flatMap((runs, index) => index > 0 ? [separator, ...runs] : runs);

function addPrefix(lines: readonly Line[], first: string, rest = first): Line[] {
  return (lines.length > 0 ? lines : [BLANK_LINE]).map(({ prefix, runs }, index) => {
    const combined = (index === 0 ? first : rest) + prefix;
    return { prefix: prefix || runs.length > 0 ? combined : combined.trimEnd(), runs };
  });
}

function layOutTable({ rows, align }: Table, options: LayoutOptions): Line[] {
  const { isCard } = options;
  if (!isCard) options.conversions.add("a table became text lines, because a card could not be used");
  function flattenCell(cell: readonly Inline[] = []): Run[] {
    const runs = flattenInline(cell, { styles: [] }, options)
      .map((run) => isCard && run.kind === "code" ? { ...run, text: run.text.replaceAll("|", "\\|") } : run);
    return joinRuns(splitLines(runs).map((line) => line.runs), isCard ? createSyntaxRun("<br>") : createRun(" "));
  }
  const lines = rows.map((row) => joinRuns(align.map((_, index) => flattenCell(row[index])), createSyntaxRun(" | ")));
  if (!isCard) return lines.map((runs) => ({ prefix: "", runs }));
  const delimiterRow = `| ${align.map((side) => side ? DELIMITER_CELLS[side] : "---").join(" | ")} |`;
  return lines.map((runs) => ({ prefix: "| ", runs: [...runs, createSyntaxRun(" |")] }))
    .toSpliced(1, 0, { prefix: delimiterRow, runs: [] });
}

function layOutList({ ordered, start, children }: List, options: LayoutOptions): Line[] {
  return children.flatMap(({ checked, children: blocks }, index) => {
    const marker = ordered ? `${start + index}. ` : "- ";
    const checkbox = checked === undefined ? "" : checked ? "[x] " : "[ ] ";
    // A block that starts on the marker's line must be continued in the same column.
    const indent = blocks[0]?.type === "paragraph" ? Math.max(LIST_INDENT, marker.length) : marker.length;
    return addPrefix(layOutBlocks(blocks, options), marker + checkbox, " ".repeat(indent));
  });
}

export function layOutBlock(block: Block, options: LayoutOptions): Line[] {
  const layOutInline = (nodes: readonly Inline[], styles: Style[] = []): Line[] =>
    splitLines(flattenInline(nodes, { styles }, options));
  const layOutCode = (code: string, language: string): Line[] =>
    formatCodeBlock(code, language).split("\n").map((prefix) => ({ prefix, runs: [] }));
  switch (block.type) {
    case "paragraph":
      return layOutInline(block.children);
    case "heading":
      if (options.isCard) return addPrefix(layOutInline(block.children), `${"#".repeat(block.depth)} `);
      options.conversions.add("a heading became bold text");
      return layOutInline(block.children, ["bold"]);
    case "code":
      return layOutCode(block.value, block.lang);
    case "math":
      options.conversions.add("an equation became its TeX source");
      return layOutCode(block.value, "latex");
    case "thematicBreak":
      return [{ prefix: "---", runs: [] }];
    case "blockquote": {
      if (block.alert) options.conversions.add("an alert became a quote");
      const label = block.alert ? layOutInline([{ type: "text", value: block.alert.toUpperCase() }], ["bold"]) : [];
      return addPrefix([...label, ...layOutBlocks(block.children, options)], "> ");
    }
    case "footnoteDefinition":
      options.conversions.add("a footnote became text");
      return addPrefix(layOutBlocks(block.children, options), `[${block.label.replace(/[^\p{L}\p{N}-]/gu, "")}] `, "");
    case "list":
      return layOutList(block, options);
    case "table":
      return layOutTable(block, options);
  }
}

/** Returns the lines between `previous` and `block`: a blank line, unless the source has none and none is required. */
export function getSeparator(previous: Block | undefined, block: Block): Line[] {
  if (!previous) return [];
  const canInterrupt = previous.type === "heading"
    ? /^(paragraph|heading|list|code|blockquote)$/.test(block.type)
    : previous.type === "paragraph"
    ? /^(list|code|blockquote)$/.test(block.type)
    : previous.type === "code" || block.type === "code";
  return canInterrupt && previous.lines[1] === block.lines[0] ? [] : [BLANK_LINE];
}

export function layOutBlocks(blocks: readonly Block[], options: LayoutOptions): Line[] {
  return blocks.flatMap((block, index) => [...getSeparator(blocks[index - 1], block), ...layOutBlock(block, options)]);
}
