/**
 * Plans the deletion of blocks. The API deletes by index, so each range is located and checked just before its request.
 * @module
 */
import { conflict } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context } from "../types.ts";
import { type Node, walkNodes } from "./blocks.ts";
import { computeTreeFingerprint } from "./fingerprint.ts";
import { createGapPosition, type Position } from "./position.ts";
import {
  type BlockLocation,
  createBlockSource,
  fetchChildIds,
  iterateBranches,
  mapBlockLocations,
  type TreeContext,
  type TreeEndpoint,
} from "./tree.ts";

type RemoveContext = Context<TreeEndpoint | "docx.v1.documentBlockChildren.batchDelete">;

const MAX_LISTED_IDS = 10;

/** Adjacent siblings. `parent` is undefined at the top level. */
export interface SiblingRange {
  parent?: string;
  nodes: Node[];
}

/** References to the outcome of a deletion. They resolve to undefined if it was not applied. */
export interface Removal {
  /** Where the blocks were when they were deleted. */
  position?: Position;
  blockCount?: number;
  revision?: number;
}

/** Groups `locations` into ranges of adjacent siblings, each of which one request can delete. */
export function groupIntoRanges(locations: readonly BlockLocation[]): SiblingRange[] {
  const ranges: SiblingRange[] = [];
  for (const [parent, siblings] of Map.groupBy(locations, ({ parent }) => parent?.id)) {
    siblings.sort((a, b) => a.index - b.index).forEach(({ node, index }, position) => {
      if (siblings[position - 1]?.index === index - 1) ranges.at(-1)!.nodes.push(node);
      else ranges.push({ parent, nodes: [node] });
    });
  }
  return ranges;
}

/** Fetches the blocks `ids` with their descendants, and reads no further than the last of them. */
export async function fetchBlockTrees(
  { document, ids }: { document: string; ids: readonly string[] },
  context: TreeContext,
): Promise<(Node | undefined)[]> {
  const missingIds = new Set(ids);
  const nodes: Node[] = [];
  for await (const { node } of iterateBranches(createBlockSource(document, context))) {
    nodes.push(node);
    for (const { id } of walkNodes([node])) missingIds.delete(id!);
    if (missingIds.size === 0) break;
  }
  const locations = mapBlockLocations(nodes);
  return ids.map((id) => locations.get(id)?.node);
}

const readBlockTrees = defineOperation("docx.read_block_trees", fetchBlockTrees);

/** Makes it a precondition of the next step that the fetched `nodes` and their descendants are unchanged. */
export function expectUnchanged(document: string, nodes: readonly Node[], { plan }: TreeContext): void {
  plan.expect(readBlockTrees, { document, ids: nodes.map(({ id }) => id!) }, [...nodes]);
}

interface RangeQuery {
  document: string;
  parent?: string;
  blocks: { id: string; fingerprint: string }[];
}

const formatIds = (ids: readonly string[]): string =>
  ids.slice(0, MAX_LISTED_IDS).join(", ") + (ids.length > MAX_LISTED_IDS ? ", …" : "");

/** If a block was edited, moved or deleted, reports a partial failure and returns no indexes. */
const locateRange = defineOperation(
  "docx.locate_range",
  async (
    { document, parent, blocks }: RangeQuery,
    context: TreeContext,
  ): Promise<{ start?: number; end?: number; position?: Position }> => {
    const ids = blocks.map(({ id }) => id);
    const nodes = await fetchBlockTrees({ document, ids }, context);
    const editedIds = ids.filter((_, index) =>
      !nodes[index] || computeTreeFingerprint(nodes[index]) !== blocks[index].fingerprint
    );
    // A listing can take many requests, so the indexes come from one last read.
    const siblingIds = await fetchChildIds({ document, parent }, context) ?? [];
    const start = siblingIds.indexOf(ids[0]);
    const end = start + ids.length;
    if (editedIds.length === 0 && ids.every((id, index) => siblingIds[start + index] === id)) {
      return { start, end, position: { parent, ...createGapPosition(siblingIds, start, end) } };
    }
    const cause = editedIds.length > 0
      ? `These blocks were edited or deleted concurrently: ${formatIds(editedIds)}.`
      : "Blocks were inserted or moved concurrently.";
    const keptIds = ids.filter((_, index) => nodes[index]);
    context.partial(conflict(
      keptIds.length > 0 ? `${cause} This old content was kept: ${formatIds(keptIds)}.` : cause,
      "Read the document, and remove what is no longer needed with docx.delete_blocks.",
    ));
    return {};
  },
);

/** Plans the deletion of one range. The whole range is kept if any block in it changes before the request. */
export function planRemoval(document: string, { parent, nodes }: SiblingRange, context: RemoveContext): Removal {
  const { plan } = context;
  const blocks = nodes.map((node) => ({ id: node.id!, fingerprint: computeTreeFingerprint(node) }));
  const blockCount = [...walkNodes(nodes)].length;
  const { start, end, position } = plan.compute(locateRange, { document, parent, blocks });
  const response = plan.add("docx.v1.documentBlockChildren.batchDelete", {
    path: { document_id: document, block_id: parent ?? document },
    body: { start_index: start, end_index: end },
  }, {
    when: end,
    count: { blocks_removed: blockCount },
    confirm: { operation: confirmRemoval, input: { document, ids: blocks.map(({ id }) => id) } },
  });
  return {
    position: plan.ifApplied(response, position),
    blockCount: plan.ifApplied(response, blockCount),
    revision: response.document_revision_id,
  };
}

/** A deletion is atomic, so it was not applied if any of its blocks remains. */
export const confirmRemoval = defineOperation(
  "docx.confirm_removal",
  async (query: { document: string; ids: string[] }, context: TreeContext) =>
    (await fetchBlockTrees(query, context)).some(Boolean) ? false : {},
);
