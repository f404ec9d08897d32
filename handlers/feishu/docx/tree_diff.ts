/**
 * Compares stored blocks with their edited Markdown as trees, and computes the smallest edits that make them read as it.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import {
  type Alignable,
  alignSequences,
  collectWords,
  fillGaps,
  listGaps,
  type Pair,
} from "../../../src/utils/sequence_diff.ts";
import { getPlainText, hasEmbed, isEmbed, isHeading, isListItem, type Node, walkNodes } from "./blocks.ts";
import { type CellNode, convertCellLines, isShownInCell } from "./cell_lines.ts";
import type { TextState, TextUpdate } from "./confirm.ts";
import { groupNodes, type NodeGroup, parseKey } from "./diff.ts";
import { describeEmbed, renderNode } from "./markdown/render.ts";
import { renderText } from "./markdown/render_text.ts";
import { preserveMovedCell, preserveMovedContent } from "./moved_content.ts";
import { createGapPosition, type Position } from "./position.ts";
import { groupIntoRanges, type SiblingRange } from "./remove.ts";
import { createBlankText } from "./markdown/parse_text.ts";
import { isEmptiedContainer } from "./restore.ts";
import { diffTable, joinSplitTables, type TableEdit } from "./table_diff.ts";
import { listCommentIds, mergeMarkdownText, mergePlainText } from "./text_diff.ts";
import { createTextUpdate } from "./text_updates.ts";
import { type BlockLocation, mapBlockLocations } from "./tree.ts";

/** Replaces the siblings `nodes` with `added`, which are inserted at `position`. */
export interface Replacement extends SiblingRange {
  added: Node[];
  position: Position;
}

export interface Edits {
  updates: TextUpdate[];
  replacements: Replacement[];
  tables: TableEdit[];
}

/** A stored block that Markdown shows as one of a list of siblings, although its parent may be another of them. */
interface StoredEntry extends Alignable {
  node: Node;
  /** `node`, without its children if they are entries of their own. */
  view: Node;
  /** The ancestors whose children are shown in the same list, outermost first. */
  ancestors: Node[];
  /** What the Markdown of `view` parses to. It is not set if that Markdown is unchanged. */
  nodeAsRead?: Node;
}

type EditedEntry = NodeGroup & Alignable;

/** The embeds whose children are ordinary blocks of this document. */
const EDITABLE_EMBED = /^(grid|source_synced)$/;

const hasDescendant = (nodes: readonly Node[], predicate: (node: Node) => unknown): boolean =>
  walkNodes(nodes).some(predicate);

/** Whether Markdown shows the children of `node` after it, as if they were its siblings. */
const isFlattened = (node: Node): boolean => node.type === "text" || node.type === "grid_column" || isHeading(node);

function listEntries(nodes: readonly Node[], isCell: boolean, ancestors: Node[] = []): StoredEntry[] {
  return nodes.flatMap((node) => {
    const isFlat = isCell || isFlattened(node);
    const view = isFlat ? { ...node, children: [] } : node;
    const key = !isCell || isShownInCell(node) ? renderNode(view) : "";
    const isPreferred = hasDescendant([view], ({ source, data }) => source || listCommentIds(data.elements).length);
    const descendants = isFlat ? listEntries(node.children, isCell, [...ancestors, node]) : [];
    return key ? [{ node, view, ancestors, key, isPreferred }, ...descendants] : descendants;
  });
}

/** Returns what two parsed nodes must have in common for one to be an in-place edit of the other. */
function getKind(node: Node): string {
  const { elements: _elements, style: _style, property: _property, ...fixedData } = node.data;
  return isEmbed(node) && node.id ? node.id : JSON.stringify([node.type, node.source, fixedData]);
}

const createFeatureGetter = (nodes: readonly Node[]): Alignable["getFeatures"] => () => [
  collectWords(getPlainText(nodes[0])),
  collectWords([...walkNodes(nodes)].map(getPlainText).join(" ")),
];

/** Aligns the entries that contain embeds first, since the API cannot move or recreate those. */
function alignEntries(stored: StoredEntry[], edited: EditedEntry[]): Pair<StoredEntry, EditedEntry>[] {
  const anchors = alignSequences(
    stored.filter(({ view }) => hasDescendant([view], hasEmbed)),
    edited.filter(({ nodes }) => hasDescendant(nodes, hasEmbed)),
  );
  const pairs = fillGaps(anchors, [stored, edited], alignSequences);
  // Deleting a block deletes its children, so those that remain in the Markdown are recreated.
  const deletedNodes = new Set(stored.map(({ node }) => node)).difference(new Set(pairs.map(([{ node }]) => node)));
  return pairs.filter(([{ ancestors }]) => !ancestors.some((ancestor) => deletedNodes.has(ancestor)));
}

/** A callout that Markdown cannot create parses as a quote, which may start with a label that the callout does not have. */
function startsWithAddedLabel(stored: Node, nodeAsRead: Node | undefined, edited: Node): boolean {
  if (stored.type !== "callout" || nodeAsRead?.type !== "quote_container") return false;
  const [storedText, label, editedText] = [stored, nodeAsRead, edited].map(({ children }) =>
    children.map(getPlainText).find(Boolean)
  );
  return label === editedText && label !== storedText;
}

class TreeDiffer {
  readonly edits: Edits = { updates: [], replacements: [], tables: [] };
  readonly #roots: readonly Node[];
  readonly #locations: Map<string | undefined, BlockLocation>;
  readonly #tip: (text: string) => void;

  constructor(roots: readonly Node[], tip: (text: string) => void) {
    this.#roots = roots;
    this.#locations = mapBlockLocations(roots);
    this.#tip = tip;
  }

  /** Compares `nodes`, which are children of `parent` or else top-level blocks, with the parsed `editedNodes`. */
  diffChildren(nodes: readonly Node[], editedNodes: readonly Node[], parent?: Node): void {
    const isCell = parent?.type === "table_cell";
    const stored = listEntries(nodes, isCell);
    const groups = joinSplitTables(groupNodes(editedNodes, stored.map(({ key }) => key)), nodes);
    const edited = groups.filter(({ key }) => key).map((group): EditedEntry => ({
      ...group,
      kind: getKind(group.nodes[0]),
      getFeatures: createFeatureGetter(group.nodes),
    }));
    const kindsByKey = new Map(edited.map(({ key, kind }) => [key, kind]));
    for (const entry of stored) {
      if (!kindsByKey.has(entry.key)) entry.nodeAsRead = isCell ? entry.view : parseKey(entry.key)[0];
      entry.kind = entry.nodeAsRead ? getKind(entry.nodeAsRead) : kindsByKey.get(entry.key);
      entry.getFeatures = createFeatureGetter([entry.view]);
    }
    const pairs = alignEntries(stored, edited).filter(([before, after]) => this.#diffBlock(before, after, isCell));
    listGaps(pairs, stored, edited).forEach(([removed, added], index) => {
      const addedNodes = added.flatMap(({ nodes }) => nodes);
      const [previous] = pairs[index - 1] ?? [];
      const [next, nextEdited] = pairs[index] ?? [];
      this.#checkListStart(removed, addedNodes[0] ?? nextEdited?.nodes[0]);
      if (removed.length > 0) this.#replaceEntries(removed, addedNodes);
      else if (added.length > 0) this.#insertNodes(addedNodes, { previous, next, parent });
    });
  }

  /** Adds the edits within one block. Returns false, without adding any, if it has to be recreated instead. */
  #diffBlock({ node, view, key, nodeAsRead }: StoredEntry, after: EditedEntry, isCell: boolean): boolean {
    const [edited] = after.nodes;
    const number = Number(node.data.style?.sequence);
    if (number && edited.number && edited.number !== number) {
      this.#tip(`The API cannot renumber a list, so the item with the fixed number ${number} keeps it.`);
    }
    this.#checkCellDepth(after.nodes, this.#locations.get(node.id)!.parent);
    if (key === after.key) return true;
    if (node.type === "table") return this.#diffTable(node, after.nodes);
    if (isEmbed(node) && !(EDITABLE_EMBED.test(node.type) && edited.children.length > 0)) {
      throw invalid(
        `markdown changes or omits the content of block:${node.id} (${describeEmbed(node)}).`,
        "Nothing was written. Keep it exactly as read, or remove it with docx.delete_blocks.",
      );
    }
    // Markdown shows a legacy quote block, which has text of its own, as a container of that text.
    const isLegacyQuote = !isCell && node.type === "quote";
    const [textNode, ...editedChildren] = isLegacyQuote ? edited.children : [edited, ...edited.children];
    if (after.nodes.length > 1 || (isLegacyQuote && (textNode.type !== "text" || editedChildren.length > 0))) {
      return false;
    }
    if (node.data.elements && !isEmbed(node)) {
      const styleAsRead = (nodeAsRead ?? view).data.style;
      this.#diffText(node, textNode, { styleAsRead, isPlain: node.type === "code" && !isCell });
    }
    if (startsWithAddedLabel(node, nodeAsRead, edited)) editedChildren.shift();
    if (view === node) this.diffChildren(node.children, editedChildren, node);
    else if (editedChildren.length > 0) this.#insertNodes(editedChildren, { parent: node });
    return true;
  }

  #diffText(
    node: Node,
    edited: Node,
    { styleAsRead, isPlain }: { styleAsRead?: Node["data"]["style"]; isPlain?: boolean },
  ): void {
    const { elements: stored = [] } = node.data;
    const { elements = [], style } = edited.data;
    const state: TextState = {};
    if (isPlain && getPlainText(node) !== getPlainText(edited)) {
      state.elements = mergePlainText(stored, getPlainText(edited));
    }
    if (!isPlain && renderText(stored) !== renderText(elements)) state.elements = mergeMarkdownText(stored, elements);
    if (node.type === "todo" && Boolean(style?.done) !== Boolean(styleAsRead?.done)) state.done = Boolean(style?.done);
    if (node.type === "code" && style?.language !== styleAsRead?.language) state.language = style?.language;
    this.edits.updates.push(...createTextUpdate(node, state));
  }

  #diffTable(table: Node, parts: readonly Node[]): boolean {
    const diff = diffTable(table, parts);
    if (!diff) return false;
    if (diff.edit) this.edits.tables.push(diff.edit);
    for (const [stored, edited] of diff.movedCells) preserveMovedCell(stored, edited);
    for (const [stored, edited] of diff.editedCells) {
      const nodes = convertCellLines(stored, edited);
      // A cell cannot be empty, so its only paragraph is kept when the cell is filled or cleared.
      const isSingleText = [[...walkNodes(stored.children)], nodes].every(([first, second]) =>
        first?.type === "text" && !second
      );
      if (isSingleText) this.#diffText(stored.children[0], nodes[0], {});
      else this.diffChildren(stored.children, nodes, stored);
    }
    return true;
  }

  /** Throws if a removed item holds the start number of a list that continues with `following`. */
  #checkListStart(removed: readonly StoredEntry[], following?: Node): void {
    const start = removed.map(({ node }) => Number(node.data.style?.sequence)).find((number) => number > 1);
    if (!start || (following?.number ?? 1) === 1) return;
    throw invalid(
      `markdown removes the list item that holds the start number ${start}, which the API cannot set on another item.`,
      "Nothing was written. Edit that item's text instead, or number the list from 1.",
    );
  }

  /** Returns the list items within a cell that a child of `parent` is under, outermost first. */
  #listEnclosingItems(parent?: Node): Node[] {
    if (!parent || parent.type === "table_cell") return [];
    return [...this.#listEnclosingItems(this.#locations.get(parent.id)!.parent), ...[parent].filter(isListItem)];
  }

  /** Throws if a line of a cell is indented otherwise than a child of `parent`. */
  #checkCellDepth(nodes: readonly CellNode[], parent?: Node): void {
    const node = nodes.find(({ depth }) => depth !== undefined && depth !== this.#listEnclosingItems(parent).length);
    if (!node) return;
    throw invalid(
      `markdown changes the list nesting in a table cell at "${truncateText(getPlainText(node), 40)}".`,
      "Nothing was written. Keep the indents as read, and add nested items with docx.insert_content.",
    );
  }

  #createPosition(parent: Node | undefined, index: number): Position {
    const siblingIds = (parent?.children ?? this.#roots).map(({ id }) => id!);
    return { parent: parent?.id, ...createGapPosition(siblingIds, index) };
  }

  #insertNodes(
    added: CellNode[],
    { previous, next, parent }: { previous?: StoredEntry; next?: StoredEntry; parent?: Node },
  ): void {
    let location: Omit<BlockLocation, "node"> = {
      parent: parent?.type === "grid" ? parent.children[0] : parent,
      index: 0,
    };
    if (next && (!previous || next.ancestors.includes(previous.node))) location = this.#locations.get(next.node.id)!;
    else if (previous) {
      // A list continues at its own depth. Other content follows the outermost block that ends here, within its column.
      const continuesList = isListItem(previous.node) && previous.node.type === added[0].type;
      const endedAncestors = previous.ancestors.filter((node) =>
        node.type !== "grid_column" && !next?.ancestors.includes(node)
      );
      const sibling = this.#locations.get((continuesList ? previous.node : endedAncestors[0] ?? previous.node).id)!;
      location = { parent: sibling.parent, index: sibling.index + 1 };
    }
    const { depth } = added[0];
    if (previous && depth !== undefined && !next?.ancestors.includes(previous.node)) {
      const items = this.#listEnclosingItems(previous.node);
      const sibling = this.#locations.get(items[depth]?.id);
      if (sibling && !next?.ancestors.includes(sibling.node)) {
        location = { parent: sibling.parent, index: sibling.index + 1 };
      } else if (depth === items.length && isListItem(previous.node)) location = { parent: previous.node, index: 0 };
    }
    this.#checkCellDepth(added, location.parent);
    const position = this.#createPosition(location.parent, location.index);
    this.edits.replacements.push({ parent: position.parent, nodes: [], added, position });
  }

  #replaceEntries(entries: readonly StoredEntry[], addedNodes: Node[]): void {
    const removedNodes = new Set(entries.map(({ node }) => node));
    const outermost = entries.filter(({ ancestors }) => !ancestors.some((ancestor) => removedNodes.has(ancestor)))
      .map(({ node }) => this.#locations.get(node.id)!);
    // Markdown does not show blank paragraphs. Those between two removed blocks are removed too.
    const locations = outermost.flatMap((location, index) => {
      const previous = outermost[index - 1];
      if (!previous || previous.parent !== location.parent) return location;
      const skipped = (location.parent?.children ?? this.#roots).slice(previous.index + 1, location.index);
      const blanks = skipped.filter(({ type, children }) => type === "text" && children.length === 0);
      return [...blanks.map(({ id }) => this.#locations.get(id)!), location];
    });
    groupIntoRanges(locations).forEach((range, rangeIndex) => {
      const { parent, index } = this.#locations.get(range.nodes.at(-1)!.id)!;
      const added = rangeIndex === 0 ? [...addedNodes] : [];
      this.#checkCellDepth(added, parent);
      if (added.length === 0 && isEmptiedContainer(parent, range.nodes.length)) added.push(createBlankText());
      this.edits.replacements.push({ ...range, added, position: this.#createPosition(parent, index + 1) });
    });
  }
}

/** Returns the edits that make `section`, a range of the top-level blocks `roots`, read as the parsed `edited`. */
export function diffTrees(
  { roots, section = roots }: { roots: readonly Node[]; section?: readonly Node[] },
  edited: readonly Node[],
  tip: (text: string) => void,
): Edits {
  const differ = new TreeDiffer(roots, tip);
  differ.diffChildren(section, edited);
  preserveMovedContent(differ.edits);
  return differ.edits;
}
