/**
 * The one Markdown dialect: CommonMark with GFM tables, task lists and `~~strikethrough~~`, bare URLs, math, footnotes,
 * alerts, CJK emphasis and common HTML. Import it only from handlers, so that it loads on demand.
 * @module
 */
import type { Token } from "markdown-exit/core";
import { tooLarge } from "../core/errors.ts";
import { convertSegments } from "./html_blocks.ts";
import { convertToInline, convertToSegments, type HtmlContext } from "./inline.ts";
import { decodeEntities, tokenizeBlocks, tokenizeInline } from "./tokenize.ts";
import type { AlertKind, Block, Inline, LineRange, ListItem, Root, Table } from "./tree.ts";

export * from "./tree.ts";

/** The limit on nested lists, quotes and footnotes. */
export const MAX_DEPTH = 32;
const FRONT_MATTER = /^---\n([\w-]+:.*\n(?:.+\n){0,100}?)---(?=\n|$)/;

interface ParseContext extends HtmlContext {
  /** Shared by all levels of the recursion, each of which consumes tokens up to its closing token. */
  tokens: Iterator<Token, undefined>;
}

function createHtmlContext(source: string): HtmlContext {
  const findNames = (pattern: RegExp): Set<string> =>
    new Set(source.matchAll(pattern).map(([, name]) => name.toLowerCase()));
  const pairedNames = findNames(/(?<![\\`])<(\w+)[\s>]/g).intersection(findNames(/(?<![\\`])<\/(\w+)\s*>/g));
  return { pairedNames, convertedNames: new Set(), products: new Set() };
}

function* readUntil(closingType: string, { tokens }: ParseContext): Generator<Token> {
  for (let token = tokens.next().value; token && token.type !== closingType; token = tokens.next().value) yield token;
}

function readTable(lines: LineRange, context: ParseContext): Table {
  const table: Table = { type: "table", align: [], rows: [], lines };
  for (const token of readUntil("table_close", context)) {
    if (token.type === "tr_open") table.rows.push([]);
    if (token.type === "th_open") table.align.push(token.attrGet("style")?.split(":")[1] as Table["align"][number]);
    if (token.type !== "inline") continue;
    const cellCount = table.rows.at(-1)!.push(convertToInline(token.children!, context));
    if (cellCount > table.align.length) table.align.push(undefined);
  }
  return table;
}

function readListItems(closingType: string, context: ParseContext, depth: number): ListItem[] {
  return Array.from(readUntil(closingType, context), ({ info, map }) => ({
    type: "listItem",
    ...info && { checked: info === "x" },
    children: readBlocks("list_item_close", context, depth),
    lines: map!,
  }));
}

/** A `<pre>` element is a code block, unless that would lose a link or the text after it. */
function convertPreformatted(html: string, lines: LineRange, context: HtmlContext): Block[] {
  if (/<a\s/i.test(html) || !/<\/pre>$/i.test(html)) {
    return convertSegments(convertToSegments(tokenizeInline(html), context), lines);
  }
  context.convertedNames.add("pre");
  const code = html.replace(/<\/?(?:pre|code|span|b|i|em|strong)(?:\s[^<>]*)?>/gi, "").replace(/^\n|\n$/g, "");
  return [{ type: "code", lang: "", value: decodeEntities(code), lines }];
}

function readBlock(token: Token, context: ParseContext, depth: number): Block | Block[] {
  const { type, content, info } = token;
  const lines = token.map!;
  const closingType = type.replace("_open", "_close");
  switch (type) {
    case "inline":
      return convertSegments(convertToSegments(token.children!, context), lines);
    case "heading_open": {
      const [inline] = [...readUntil(closingType, context)];
      const children = convertToInline(inline.children!, context);
      return { type: "heading", depth: Number(token.tag[1]), children, lines };
    }
    case "code_block":
    case "fence": {
      const [lang] = decodeEntities(info).trim().split(/\s/);
      const value = content.replace(/\n$/, "");
      return lang === "math" && value.trim() ? { type: "math", value, lines } : { type: "code", lang, value, lines };
    }
    case "math_block":
      return { type: "math", value: content.slice(2, -2).trim(), lines };
    case "preformatted":
      return convertPreformatted(content, lines, context);
    case "blockquote_open": {
      const children = readBlocks(closingType, context, depth + 1);
      return { type: "blockquote", ...info && { alert: info as AlertKind }, children, lines };
    }
    case "footnote_open":
      return { type: "footnoteDefinition", label: info, children: readBlocks(closingType, context, depth + 1), lines };
    case "bullet_list_open":
    case "ordered_list_open": {
      const children = readListItems(closingType, context, depth + 1);
      return { type: "list", ordered: token.tag === "ol", start: Number(token.attrGet("start") ?? 1), children, lines };
    }
    case "table_open":
      return readTable(lines, context);
    case "hr":
      return { type: "thematicBreak", lines };
    default:
      return [];
  }
}

function readBlocks(closingType: string, context: ParseContext, depth: number): Block[] {
  if (depth > MAX_DEPTH) {
    throw tooLarge(`markdown is nested more than ${MAX_DEPTH} levels deep.`, "Flatten its lists and quotes.");
  }
  return Array.from(readUntil(closingType, context), (token) => readBlock(token, context, depth)).flat();
}

/** Parses `source`. Front matter becomes a YAML code block. Throws if the nesting exceeds `MAX_DEPTH`. */
export function parseMarkdown(source: string): Root {
  const text = source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n").replace(FRONT_MATTER, "```yaml\n$1```");
  const tokens = tokenizeBlocks(text);
  const context = { ...createHtmlContext(text), tokens: tokens.values() };
  const children = readBlocks("", context, 0);
  const unusedUrls = tokens.flatMap(({ type, meta }) => type === "reference_definition" ? meta.href : []);
  return { type: "root", children, htmlTags: [...context.convertedNames], unusedUrls, products: [...context.products] };
}

/** Parses `source` as the content of one block, in which block markers are text and outer whitespace is kept. */
export function parseInline(source: string): Inline[] {
  return convertToInline(tokenizeInline(source), createHtmlContext(source));
}
