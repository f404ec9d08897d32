/**
 * Finds the indentation and column alignment in an edit's Markdown that the comparison of blocks does not see.
 * @module
 */
import { type Block, getInlineText, type ListItem, parseMarkdown } from "../../../src/markdown/parse.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { getPlainText, type Node, walkNodes } from "./blocks.ts";
import { listRows } from "./table_diff.ts";

/** A difference that an edit does not apply. */
export interface LayoutChange {
  cause: string;
  remedy: string;
}

/** The indent and quote markers before a list marker, and the list marker with its spaces. */
const ITEM_PREFIX = /^([\s>]*)((?:[-+*]|\d+[.)])\s*)/;
const ALIGN_CODES = { left: 1, center: 2, right: 3 };

/** Yields `blocks`, and the children of each list item, quote and footnote in them. */
function* walkSiblingLists(blocks: readonly Block[]): Generator<readonly Block[]> {
  yield blocks;
  for (const block of blocks) {
    if (block.type === "list") { for (const item of block.children) yield* walkSiblingLists(item.children); }
    if (block.type === "blockquote" || block.type === "footnoteDefinition") yield* walkSiblingLists(block.children);
  }
}

/** An item nests only if its marker is under the text of the previous item. With less indent, it is a sibling. */
function findShallowItem(siblings: readonly Block[], lines: readonly string[]): LayoutChange | undefined {
  let previous: RegExpExecArray | null = null;
  for (
    const item of siblings.flatMap((block): (ListItem | null)[] => block.type === "list" ? block.children : [null])
  ) {
    const line = item ? lines[item.lines[0]] : "";
    const prefix = ITEM_PREFIX.exec(line);
    if (prefix && previous && prefix[1].length > previous[1].length) {
      return {
        cause: `The list item "${
          truncateText(line.trim(), 40)
        }" is indented too little to nest under the previous one.`,
        remedy: `Indent it by ${previous[0].length - prefix[1].length} more to nest it, or align the two markers.`,
      };
    }
    previous = prefix;
  }
}

/** A read omits the ideographic spaces at the start of a paragraph, so blocks are compared without them. */
function findParagraphIndent(blocks: readonly Block[], stored: readonly Node[]): LayoutChange | undefined {
  const storedTexts = new Set(stored.map(getPlainText));
  const text = blocks.map((block) => block.type === "paragraph" ? getInlineText(block.children) : "")
    .find((text) => /^[\u3000\u2003\u00a0]+\S/.test(text) && !storedTexts.has(text) && storedTexts.has(text.trim()));
  if (text === undefined) return;
  return {
    cause: `A rewrite cannot change the first-line indent of "${truncateText(text.trim(), 40)}".`,
    remedy: "Insert the spaces with docx.replace_text.",
  };
}

function findColumnAlignment(blocks: readonly Block[], stored: readonly Node[]): LayoutChange | undefined {
  const getCellText = ({ children }: Node): string => children.map(getPlainText).join("\n").trim();
  const storedTables = stored.filter(({ type }) => type === "table").map(listRows);
  const tables = blocks.filter((block) => block.type === "table");
  if (tables.length !== storedTables.length) return;
  for (const [tableIndex, { align }] of tables.entries()) {
    const rows = storedTables[tableIndex];
    const columnIndex = align.findIndex((side, index) =>
      side && rows.some((row) => (row[index]?.children[0]?.data.style?.align ?? ALIGN_CODES.left) !== ALIGN_CODES[side])
    );
    if (columnIndex < 0) continue;
    const header = rows[0][columnIndex] ? truncateText(getCellText(rows[0][columnIndex]), 40) : "";
    return {
      cause: `A rewrite cannot change the alignment of table column ${columnIndex + 1} ("${header}").`,
      remedy: "Ask the user to align it in Feishu.",
    };
  }
}

/** Returns the first such difference between `markdown` and the stored `nodes` that it replaces. */
export function findLayoutChange(markdown: string, nodes: readonly Node[]): LayoutChange | undefined {
  const lines = markdown.split(/\r\n?|\n/);
  const siblingLists = [...walkSiblingLists(parseMarkdown(markdown).children)];
  const blocks = siblingLists.flat().sort((a, b) => a.lines[0] - b.lines[0]);
  const stored = [...walkNodes(nodes)];
  return siblingLists.map((siblings) => findShallowItem(siblings, lines)).find(Boolean) ??
    findParagraphIndent(blocks, stored) ?? findColumnAlignment(blocks, stored);
}
