/**
 * A Markdown table cell shows its blocks as lines of one paragraph. This converts the edited lines back to blocks.
 * @module
 */
import { type Alignable, alignSequences, collectWords } from "../../../src/utils/sequence_diff.ts";
import { createNode, type Element, getPlainText, isEmbed, isListItem, type Node, walkNodes } from "./blocks.ts";
import { renderNode } from "./markdown/render.ts";
import { createTextRun } from "./markdown/parse_text.ts";
import { renderText } from "./markdown/render_text.ts";
import { dropCharacters, getSearchText, splitLines } from "./text_diff.ts";

/** One line of `node`. An image or an embed has no `elements`. */
interface Line extends Alignable {
  node: Node;
  elements?: Element[];
  /** Whether it follows a line break within its block. */
  isContinuation: boolean;
}

/** A block of a cell. `depth` is the number of list items that its indent puts it under. */
export type CellNode = Node & { depth?: number };

/** One level of indent: an em space as a read prints it, or other spaces before a list marker. */
const INDENT = /\u2003|(?:[ \u00a0]{1,4}|[\t\u3000])(?=\s{0,99}(?:[•☐☑]|\d+\.) )/gy;
const LIST_MARKER = /^\s*(?:(?<bullet>•)|(?<todo>[☐☑])|(?<ordered>\d+\.))(?: |$)/;

/** Whether a cell shows `node` itself, and not only its descendants. */
export const isShownInCell = (node: Node): boolean =>
  isEmbed(node) || Boolean(node.source) || isListItem(node) || renderText(node.data.elements) !== "";

function findListMarker(elements: readonly Element[]): { type: string; text: string } | undefined {
  const match = LIST_MARKER.exec(getSearchText(elements));
  return match ? { type: Object.keys(match.groups!).find((type) => match.groups![type])!, text: match[0] } : undefined;
}

function listLines(node: Node): Line[] {
  if (isEmbed(node) || node.source) {
    return [{ node, key: renderNode({ ...node, children: [] }), isContinuation: false }];
  }
  const lines = splitLines(node.data.elements ?? []).map((elements) => ({ elements, text: renderText(elements) }));
  const start = Math.max(lines.findIndex(({ text }) => text), 0);
  const end = lines.findLastIndex(({ text }) => text) + 1 || 1;
  return lines.slice(start, end).map(({ elements }, index) => {
    const key = renderText(dropCharacters(elements, findListMarker(elements)?.text.length ?? 0));
    return { node, elements, key, kind: "text", getFeatures: () => [collectWords(key)], isContinuation: index > 0 };
  });
}

/** Converts a line that starts a block. A marker makes it a list item only if `listTypes` has that type. */
function convertLine(elements: Element[], listTypes: ReadonlySet<string>, stored?: Node): Node {
  const marker = findListMarker(elements);
  const isLiteral = stored && !isListItem(stored) && LIST_MARKER.test(getPlainText(stored));
  if (marker && listTypes.has(marker.type) && !isLiteral) {
    const style = marker.type === "todo" ? { style: { done: marker.text.includes("☑") } } : {};
    return createNode(marker.type, { elements: dropCharacters(elements, marker.text.length), ...style });
  }
  if (!stored || isListItem(stored)) return createNode("text", { elements });
  return createNode(stored.type, { ...stored.data, elements });
}

/** Returns the blocks, without nesting, that the parsed cell `edited` means for the cell `stored`. */
export function convertCellLines(stored: Node, edited: Node): CellNode[] {
  const storedNodes = [...walkNodes(stored.children)].filter(isShownInCell);
  const storedLines = storedNodes.flatMap(listLines);
  const editedLines = edited.children.flatMap(listLines);
  const listTypes = new Set(storedNodes.filter(isListItem).map(({ type }) => type));
  const sources = new Map(alignSequences(storedLines, editedLines).map(([before, after]) => [after, before.node]));
  const lastLines = new Map([...sources].map(([line, node]) => [node, line]));
  const nodes: CellNode[] = [];
  let openNode: Node | undefined;
  for (const [index, line] of editedLines.entries()) {
    const source = sources.get(line);
    const previousElements = nodes.at(-1)?.data.elements;
    // A blank block would not be shown, so a blank line and the line after it are line breaks too.
    const isLineBreak = openNode ||
      (line.isContinuation && [line, editedLines[index - 1]].some(({ elements }) => !renderText(elements)));
    if (!line.elements) nodes.push(line.node);
    else if (isLineBreak && previousElements) previousElements.push(createTextRun("\n"), ...line.elements);
    else {
      const indents = getSearchText(line.elements).match(INDENT) ?? [];
      const elements = dropCharacters(line.elements, indents.join("").length);
      nodes.push({ ...convertLine(elements, listTypes, source), depth: indents.length });
    }
    if (source) openNode = lastLines.get(source) === line ? undefined : source;
  }
  return nodes;
}
