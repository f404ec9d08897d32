/**
 * A plan states positions as block ids, because concurrent edits shift indexes. They become indexes under the lock.
 * @module
 */
import { conflict } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { createBlockSource, fetchChildIds, fetchNodes, type TreeContext } from "./tree.ts";
import { findSectionEnd } from "./sections.ts";

/** The most siblings on each side that a position records. */
const MAX_ANCHOR_DISTANCE = 5;

/** The content key of an append to the document, and of an edit that relies on where the last section ends. */
export const DOCUMENT_END_KEY = "$end";

/** A sibling, and the side of it on which to insert. */
export interface Anchor {
  id: string;
  side: "before" | "after";
}

/** An insertion point. Without `heading` and `anchors`, it is the end of `parent`. */
export interface Position {
  /** Undefined at the top level. */
  parent?: string;
  /** The id of a heading, to insert at the end of its section. */
  heading?: string;
  /** The first of them that still exists determines the index. */
  anchors?: Anchor[];
  /** The index to use if none of `anchors` exists. Without it, that is a conflict. */
  fallbackIndex?: number;
}

/** Returns the position between `siblingIds[start - 1]` and `siblingIds[end]`, with the nearest siblings as anchors. */
export function createGapPosition(siblingIds: readonly string[], start: number, end = start): Position {
  const anchors = Array.from({ length: MAX_ANCHOR_DISTANCE }, (_, distance): Anchor[] => [
    { id: siblingIds[start - 1 - distance], side: "after" },
    { id: siblingIds[end + distance], side: "before" },
  ]).flat().filter(({ id }) => id !== undefined);
  return { anchors, fallbackIndex: start };
}

/** Returns the current index of `position`, or undefined if the blocks that define it no longer exist. */
export async function findIndex(
  document: string,
  { parent, heading, anchors, fallbackIndex }: Position,
  context: TreeContext,
): Promise<number | undefined> {
  if (heading) {
    const nodes = await fetchNodes(createBlockSource(document, context));
    const start = nodes.findIndex(({ id }) => id === heading);
    return start < 0 ? undefined : findSectionEnd(nodes, start);
  }
  const siblingIds = await fetchChildIds({ document, parent }, context);
  if (!siblingIds) return;
  if (!anchors) return siblingIds.length;
  const anchor = anchors.find(({ id }) => siblingIds.includes(id));
  if (anchor) return siblingIds.indexOf(anchor.id) + (anchor.side === "after" ? 1 : 0);
  return fallbackIndex === undefined ? undefined : Math.min(fallbackIndex, siblingIds.length);
}

const locatePosition = defineOperation(
  "docx.locate_position",
  async ({ document, position }: { document: string; position: Position }, context: TreeContext) => {
    const index = await findIndex(document, position, context);
    if (index !== undefined) return index;
    throw conflict(
      "The block at the insertion point has been deleted.",
      "Read the document, and choose the position again.",
    );
  },
);

/** Returns the `index` field of a request that inserts at `position`: -1 for the end, and otherwise a reference. */
export const planIndex = (document: string, position: Position, { plan }: TreeContext): number =>
  position.heading || position.anchors ? plan.compute(locatePosition, { document, position }) : -1;
