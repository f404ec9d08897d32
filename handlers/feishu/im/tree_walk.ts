import type { Block, Inline } from "../../../src/markdown/tree.ts";

/** Yields `blocks` and their descendant blocks in document order. */
export function* walkBlocks(blocks: readonly Block[]): Generator<Block> {
  for (const block of blocks) {
    yield block;
    if (block.type === "list") yield* walkBlocks(block.children.flatMap(({ children }) => children));
    else if (block.type === "blockquote" || block.type === "footnoteDefinition") yield* walkBlocks(block.children);
  }
}

/** Returns the inline nodes of `blocks` that have no children, and without `includeLinks` only those outside links. */
export function listInlineLeaves(blocks: readonly Block[], { includeLinks }: { includeLinks: boolean }): Inline[] {
  const listLeaves = (node: Inline): Inline[] =>
    !("children" in node) ? [node] : node.type === "link" && !includeLinks ? [] : node.children.flatMap(listLeaves);
  return [...walkBlocks(blocks)].flatMap((block) =>
    block.type === "table"
      ? block.rows.flat(2)
      : block.type === "paragraph" || block.type === "heading"
      ? block.children
      : []
  ).flatMap(listLeaves);
}
