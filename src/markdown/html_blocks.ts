/**
 * Converts the block-level HTML tags of one paragraph to blocks.
 * @module
 */
import { getAttribute, joinLines, type Segment, type Tag, trimInline } from "./inline.ts";
import type { Block, Inline, LineRange, List, Table } from "./tree.ts";

const MAX_LIST_DEPTH = 8;
const MAX_SPAN = 100;
/** Spans are ignored after this many cells, so that a short source cannot expand to a huge table. */
const MAX_SPANNED_CELLS = 5000;

const getSpan = (tag: Tag, name: string): number =>
  Math.min(Math.max(Number(getAttribute(tag, name)) || 1, 1), MAX_SPAN);

/** Converts the segments of a table. A merged cell is followed by empty cells, so that the columns stay aligned. */
function convertTable(segments: readonly Segment[], lines: LineRange): Block[] {
  const rows: Inline[][][][] = [];
  const caption: Inline[][] = [];
  /** For each column, the number of rows up to the end of its last cell. */
  const rowEnds: number[] = [];
  let cell = caption;
  let cellCount = 0;
  for (const { tag, children } of segments) {
    const name = tag!.isClosing ? "" : tag!.name;
    const isCell = name === "td" || name === "th";
    if (name === "tr" || (isCell && rows.length === 0)) rows.push([]);
    if (isCell) {
      const row = rows.at(-1)!;
      const initialLength = row.length;
      const [columnSpan, rowSpan] = ["colspan", "rowspan"].map((name) =>
        cellCount < MAX_SPANNED_CELLS ? getSpan(tag!, name) : 1
      );
      while (rowEnds[row.length] >= rows.length) row.push([]);
      cell = [];
      for (let offset = 0; offset < columnSpan; offset++) {
        rowEnds[row.length] = rows.length - 1 + rowSpan;
        row.push(offset === 0 ? cell : []);
      }
      cellCount += row.length - initialLength;
    }
    cell.push(trimInline(children));
  }
  const columnCount = rows.reduce((count, { length }) => Math.max(count, length), 0);
  const align: Table["align"] = Array.from({ length: columnCount });
  const table: Table = { type: "table", align, rows: rows.map((row) => row.map(joinLines)), lines };
  return [...createParagraph(joinLines(caption), lines), ...columnCount > 0 ? [table] : []];
}

const createParagraph = (children: Inline[], lines: LineRange): Block[] =>
  children.length > 0 ? [{ type: "paragraph", children, lines }] : [];

export function convertSegments(segments: readonly Segment[], lines: LineRange): Block[] {
  const blocks: Block[] = [];
  const openLists: List[] = [];
  const getSiblings = (): Block[] => openLists.at(-1)?.children.at(-1)?.children ?? blocks;
  for (let index = 0; index < segments.length; index++) {
    const { tag } = segments[index];
    const name = tag ? `${tag.isClosing ? "/" : ""}${tag.name}` : "";
    const children = trimInline(segments[index].children);
    if (name === "table" || name === "tr") {
      const start = index;
      while (index + 1 < segments.length && segments[index + 1].tag!.name !== "table") index++;
      getSiblings().push(...convertTable(segments.slice(start, index + 1), lines));
      continue;
    }
    if (name === "/ul" || name === "/ol") openLists.pop();
    else if (name === "hr") getSiblings().push({ type: "thematicBreak", lines });
    else if (/^[ou]l$/.test(name) ? openLists.length < MAX_LIST_DEPTH : name === "li" && openLists.length === 0) {
      const start = Number(getAttribute(tag!, "start")) || 1;
      const list: List = { type: "list", ordered: name === "ol", start, children: [], lines };
      getSiblings().push(list);
      openLists.push(list);
    }
    if (name === "li") openLists.at(-1)!.children.push({ type: "listItem", children: [], lines });
    if (children.length === 0) continue;
    if (/^h\d$/.test(name)) getSiblings().push({ type: "heading", depth: Number(name[1]), children, lines });
    else getSiblings().push(...createParagraph(name === "summary" ? [{ type: "strong", children }] : children, lines));
  }
  return blocks;
}
