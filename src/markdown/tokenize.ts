/**
 * Configures the CommonMark tokenizer for the dialect, and restores the text that CommonMark and GFM discard.
 * @module
 */
import { createMarkdownExit, type MarkdownExit, type StateCore, Token } from "markdown-exit/core";
import {
  startsNestedList,
  tokenizeComment,
  tokenizeFootnote,
  tokenizeMathBlock,
  tokenizePreformatted,
} from "./block_rules.ts";
import {
  DialectInlineState,
  tokenizeBareUrl,
  tokenizeFootnoteReference,
  tokenizeMath,
  tokenizePathSeparator,
  tokenizeProduct,
} from "./inline_rules.ts";

const ALERT_MARKER = /^\[!(note|tip|important|warning|caution)\](?:\s+|$)/i;
const TASK_MARKER = /^\[([ x])\](?:\s+|$)/i;
/** A table cell and its closing pipe. A pipe in a code span does not close the cell. */
const CELL = /((?:\\\||`[^`]*`|[^|])*)(?:\||$)/gy;
/** Distinguishes the destination of a link definition from prose, as in `[备注]: 明天交付`. */
const DESTINATION = /^(?:[a-z][a-z\d+.-]*:|[./#]|[ -~]*$|[^，。；：、]*\.[a-z]+$)/i;

const createInlineToken = (content: string, map: Token["map"] = null): Token =>
  Object.assign(new Token("inline", "", 0), { content, map, children: [] });

const stripContainerMarkers = (line: string): string => line.replace(/^[\s>]+/, "");

/** Moves the marker of an alert or a task from the first paragraph to the `info` of its container. */
function extractMarkers({ tokens }: StateCore): void {
  tokens.forEach((token, index) => {
    const pattern = token.type === "blockquote_open" ? ALERT_MARKER : token.type === "list_item_open" && TASK_MARKER;
    if (!pattern) return;
    const inline = tokens[index + 2];
    const match = tokens[index + 1].type === "paragraph_open" ? pattern.exec(inline.content) : null;
    token.info = match?.[1].toLowerCase() ?? "";
    if (match) inline.content = inline.content.slice(match[0].length);
  });
}

/** GFM truncates a row to the width of the header. This splits such a row again, and keeps every cell. */
function restoreTableCells(state: StateCore): void {
  const lines = state.src.split("\n");
  const tokens: Token[] = [];
  let rowIndex = 0;
  for (const token of state.tokens) {
    if (token.type === "tr_open") rowIndex = tokens.length;
    if (token.type === "tr_close" && tokens[rowIndex + 1].type === "td_open") {
      const line = stripContainerMarkers(lines[tokens[rowIndex].map![0]]).replace(/^\|/, "");
      const columnCount = (tokens.length - rowIndex - 1) / 3;
      if (line.split(/(?<!\\)\|/).slice(columnCount).some((cell) => cell.trim())) {
        const cells = [...line.matchAll(CELL)].map(([, cell]) => cell.trim().replaceAll("\\|", "|"));
        tokens.length = rowIndex + 1;
        for (const cell of cells.slice(0, cells.findLastIndex(Boolean) + 1)) tokens.push(createInlineToken(cell));
      }
    }
    tokens.push(token);
  }
  state.tokens = tokens;
}

function removeProseDefinitions({ env: { references = {} } }: StateCore): void {
  for (const [label, { href }] of Object.entries(references)) if (!DESTINATION.test(href)) delete references[label];
}

/**
 * A link definition renders as nothing, so one that no link uses becomes text, as in `[官网]: https://example.com`. The
 * exceptions are a comment, `[//]: #`, and a leftover in a source that is written with reference links.
 */
function restoreUnusedDefinitions(state: StateCore): void {
  const getLabels = ({ children }: Token): unknown[] =>
    (children ?? []).flatMap((child) => [child.meta?.label ?? [], getLabels(child)].flat());
  const usedLabels = new Set(state.tokens.flatMap(getLabels));
  const hasReferenceLinks = usedLabels.size > 0;
  const lines = state.src.split("\n");
  state.tokens = state.tokens.flatMap((token) => {
    if (token.type !== "reference_definition") return token;
    if (usedLabels.delete(token.info) || /^#?$/.test(token.meta.href)) return [];
    if (hasReferenceLinks && /^[!-~]+$/.test(token.info) && token.meta.href.includes("/")) return token;
    const source = lines.slice(...token.map!).map(stripContainerMarkers).join("\n");
    const inline = createInlineToken(source.slice(source.indexOf("[")), token.map);
    state.md.inline.parse(inline.content, state.md, {}, inline.children!);
    return inline;
  });
}

function createTokenizer(): MarkdownExit {
  const tokenizer = createMarkdownExit({ html: true });
  const { block, core, inline } = tokenizer;
  // Each target decides which URLs it accepts and how to encode them.
  tokenizer.validateLink = () => true;
  tokenizer.normalizeLink = tokenizer.normalizeLinkText = (url) => url;
  tokenizer.disable(["html_block", "strip_references", "text_join"]);
  const interruptions = { alt: ["paragraph", "reference", "blockquote", "list"] };
  block.ruler.before("table", "math", tokenizeMathBlock, interruptions);
  block.ruler.before("table", "comment", tokenizeComment, interruptions);
  block.ruler.before("table", "preformatted", tokenizePreformatted, interruptions);
  block.ruler.before("reference", "footnote", tokenizeFootnote, { alt: ["paragraph", "reference"] });
  block.ruler.before("list", "nested_list", startsNestedList, { alt: ["paragraph"] });
  Object.assign(inline, { State: DialectInlineState });
  inline.ruler.at("linkify", tokenizeBareUrl);
  inline.ruler.before("escape", "math", tokenizeMath);
  inline.ruler.before("escape", "path_separator", tokenizePathSeparator);
  inline.ruler.before("emphasis", "product", tokenizeProduct);
  inline.ruler.before("link", "footnote", tokenizeFootnoteReference);
  core.ruler.before("inline", "markers", extractMarkers);
  core.ruler.before("inline", "table_cells", restoreTableCells);
  core.ruler.before("inline", "prose_definitions", removeProseDefinitions);
  core.ruler.after("inline", "unused_definitions", restoreUnusedDefinitions);
  return tokenizer;
}

let tokenizer: MarkdownExit | undefined;

/** Returns the block tokens of `source`. An `inline` token outside a heading or a table is a paragraph. */
export function tokenizeBlocks(source: string): Token[] {
  const references = source.matchAll(/(?<=\S[ \t]{0,9})\[\^([^\s[\]]+)\]|\[\^([^\s[\]]+)\](?!:)/g);
  const footnoteReferences = new Set(references.map((match) => (match[1] ?? match[2]).toLowerCase()));
  return (tokenizer ??= createTokenizer()).parse(source, { footnoteReferences, footnotes: new Set() });
}

export function tokenizeInline(source: string): Token[] {
  return (tokenizer ??= createTokenizer()).parseInline(source)[0].children!;
}

export function decodeEntities(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => tokenizeInline(entity).map(({ content }) => content).join(""));
}
