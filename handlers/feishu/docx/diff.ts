/**
 * Compares sibling blocks by their Markdown.
 * @module
 */
import { isLocalPath } from "../shared/paths.ts";
import { alignSequences, listGaps } from "../../../src/utils/sequence_diff.ts";
import type { Node } from "./blocks.ts";
import { parseMarkdown } from "./markdown/parse.ts";
import { renderNode } from "./markdown/render.ts";

/** Replaces the `removed` nodes with `added`. `index` is that of the first removed node, or the insertion point. */
export interface Change {
  index: number;
  removed: Node[];
  added: Node[];
}

/** The parsed nodes that represent one block, and that block's Markdown. */
export interface NodeGroup {
  nodes: Node[];
  key: string;
}

/** Returns what the Markdown `key` of a block parses to. An edit is a difference from this, not from the block. */
export const parseKey = (key: string): Node[] =>
  parseMarkdown(key, () => {}, (url) => isLocalPath(url) ? url : undefined);

/**
 * Some blocks parse back from Markdown as several blocks or as another type, such as a very large table. Each such
 * sequence in `nodes` becomes one group with the old block's key, and every other node a group of its own.
 */
export function groupNodes(nodes: readonly Node[], oldKeys: readonly string[]): NodeGroup[] {
  const keys = nodes.map((node) => renderNode(node));
  const splits = [...new Set(oldKeys).difference(new Set(keys))].map((key) => ({
    key,
    parts: parseKey(key).map((node) => renderNode(node)),
  }));
  const splitsByFirstPart = Map.groupBy(splits, ({ parts }) => parts[0]);
  const groups: NodeGroup[] = [];
  for (let index = 0; index < nodes.length;) {
    const split = splitsByFirstPart.get(keys[index])?.find(({ parts }) =>
      parts.every((key, partIndex) => keys[index + partIndex] === key)
    );
    groups.push({ key: split?.key ?? keys[index], nodes: nodes.slice(index, index += split?.parts.length ?? 1) });
  }
  return groups;
}

/** Returns the changed ranges of blocks, in document order. */
export function diffNodes(before: readonly Node[], after: readonly Node[]): Change[] {
  const oldEntries = before.map((node, index) => ({ node, index, key: renderNode(node) }));
  const newEntries = groupNodes(after, oldEntries.map(({ key }) => key));
  const pairs = alignSequences(oldEntries.filter(({ key }) => key), newEntries.filter(({ key }) => key));
  return listGaps(pairs, oldEntries, newEntries).flatMap(([removed, added], gapIndex) => {
    // Markdown omits blank blocks, so a gap that has only blank blocks is not a change.
    if (![...removed, ...added].some(({ key }) => key)) return [];
    return {
      index: (pairs[gapIndex - 1]?.[0].index ?? -1) + 1,
      removed: removed.map(({ node }) => node),
      added: added.flatMap(({ nodes }) => nodes),
    };
  });
}
