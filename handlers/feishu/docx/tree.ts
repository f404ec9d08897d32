/**
 * Fetches a document as trees of blocks, and locates blocks in it.
 * @module
 */
import { conflict, notFound, tooLarge, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { PageSource } from "../../../src/handler/context.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context } from "../types.ts";
import { type Block, convertToNode, getMentionedUserIds, type Node, walkNodes } from "./blocks.ts";
import type { LabelContext } from "./markdown/render_text.ts";

export type TreeEndpoint = "docx.v1.document.get" | "docx.v1.documentBlock.list" | "docx.v1.documentBlock.get";
export type TreeContext = Context<TreeEndpoint>;

const PAGE_SIZE = 500;
const MAX_PAGES = 100;

/** A top-level block with its descendants. `position` identifies the page on which it starts. */
export interface Branch {
  node: Node;
  position?: string;
}

/** A starting point in a block listing: a page, and the id of a top-level block on that page. */
export interface ListingStart {
  position?: string;
  block?: string;
}

/** The API lists blocks in pre-order, so a branch is complete when the next one starts. */
export async function* iterateBranches(
  source: PageSource<Block>,
  { position, block: firstBlockId }: ListingStart = {},
): AsyncGenerator<Branch> {
  const branchNodesById = new Map<string | undefined, Node>();
  let branch: Branch | undefined;
  for (let pageIndex = 0; pageIndex < MAX_PAGES; pageIndex++) {
    const { items, next } = await source(position, PAGE_SIZE);
    const startIndex = firstBlockId && pageIndex === 0
      ? items.findIndex(({ block_id }) => block_id === firstBlockId)
      : 0;
    if (startIndex < 0) {
      throw conflict("The document has changed at the position of page_token.", "Read it without page_token.");
    }
    for (const block of items.slice(startIndex)) {
      const node = convertToNode(block);
      const parent = branchNodesById.get(block.parent_id);
      if (node.type === "page") continue;
      if (parent) parent.children.push(node);
      else {
        if (branch) yield branch;
        branch = { node, position };
        branchNodesById.clear();
      }
      branchNodesById.set(node.id, node);
    }
    if (next === undefined) return branch && (yield branch);
    position = next;
  }
  throw tooLarge(`The document has more than ${MAX_PAGES * PAGE_SIZE} blocks.`, "Use the tools that take a block id.");
}

export const createBlockSource = (
  document: string,
  context: Context<"docx.v1.documentBlock.list">,
  revision?: number,
): PageSource<Block> =>
  context.pages("docx.v1.documentBlock.list", {
    path: { document_id: document },
    query: { document_revision_id: revision },
  });

export async function fetchNodes(source: PageSource<Block>): Promise<Node[]> {
  return (await Array.fromAsync(iterateBranches(source))).map(({ node }) => node);
}

export async function fetchDocumentMetadata(
  document: string,
  context: Context<"docx.v1.document.get">,
): Promise<{ title?: string; revision: number }> {
  const reply = await context.call("docx.v1.document.get", { path: { document_id: document } });
  const { title, revision_id } = reply.document ?? {};
  return { title, revision: requireField(revision_id, "document.revision_id", "Check the link.") };
}

export const readRevision = defineOperation(
  "docx.read_revision",
  async (document: string, context: TreeContext) => (await fetchDocumentMetadata(document, context)).revision,
);

/** If the call has a `revision` argument, makes it a precondition that the document is still at that revision. */
export function expectRevision(
  { document, revision }: { document: string; revision?: number },
  { plan }: TreeContext,
): void {
  if (revision === undefined) return;
  plan.hide("revision");
  plan.lock(document);
  plan.expect(readRevision, document, revision);
}

/** Returns the block as it is at `revision`, by default the latest, or undefined if it does not exist there. */
async function findBlock(
  { document, block, revision }: { document: string; block: string; revision?: number },
  context: TreeContext,
): Promise<Block | undefined> {
  const request = { path: { document_id: document, block_id: block }, query: { document_revision_id: revision } };
  const reply = await tryCall(context.call("docx.v1.documentBlock.get", request));
  if (!(reply instanceof ToolError)) return reply.block;
  if (reply.info.category !== "not_found") throw reply;
}

/** Like `findBlock`, as a node without children. */
export async function findNode(
  query: Parameters<typeof findBlock>[0],
  context: TreeContext,
): Promise<Node | undefined> {
  const block = await findBlock(query, context);
  return block && convertToNode(block);
}

/** Returns the ids of the children of `parent`, by default the root, or undefined if `parent` does not exist. */
export async function fetchChildIds(
  { document, parent, revision }: { document: string; parent?: string; revision?: number },
  context: TreeContext,
): Promise<string[] | undefined> {
  if (parent) {
    const block = await findBlock({ document, block: parent, revision }, context);
    return block && (block.children ?? []);
  }
  const request = { path: { document_id: document }, query: { page_size: 1, document_revision_id: revision } };
  return (await context.call("docx.v1.documentBlock.list", request)).items?.[0]?.children ?? [];
}

export const createStaleRevisionError = (revision: number, expectedRevision: number): ToolError =>
  conflict(
    `The document has changed since it was read: it is at revision ${revision}, not ${expectedRevision}.`,
    "Nothing was written. Read it again, and redo the edit on the current content.",
  );

/** Fetches the top-level nodes to compute an edit from. Throws a conflict if the `revision` argument is stale. */
export async function fetchNodesForEdit(
  { document, revision: expectedRevision }: { document: string; revision?: number },
  context: TreeContext,
): Promise<{ nodes: Node[]; title?: string; revision: number }> {
  const { title, revision } = await fetchDocumentMetadata(document, context);
  if (expectedRevision !== undefined && expectedRevision !== revision) {
    throw createStaleRevisionError(revision, expectedRevision);
  }
  return { nodes: await fetchNodes(createBlockSource(document, context, revision)), title, revision };
}

/** A node and its index among its siblings. `parent` is undefined at the top level. */
export interface BlockLocation {
  node: Node;
  parent?: Node;
  index: number;
}

/** Returns the location of each of `nodes` and their descendants, by id. */
export function mapBlockLocations(nodes: readonly Node[]): Map<string | undefined, BlockLocation> {
  const locations = new Map<string | undefined, BlockLocation>(nodes.map((node, index) => [node.id, { node, index }]));
  for (const parent of walkNodes(nodes)) {
    parent.children.forEach((node, index) => locations.set(node.id, { node, parent, index }));
  }
  return locations;
}

/** Returns a function that locates a block by id, and throws if it does not exist. */
export function createBlockLocator(nodes: readonly Node[]): (id: string) => BlockLocation {
  const locations = mapBlockLocations(nodes);
  return (id) => {
    const location = locations.get(id.replace(/^block:/, ""));
    if (location) return location;
    throw notFound(`The document has no block ${truncateText(id)}.`, "Get the block id from docx.list_blocks.");
  };
}

export async function loadLabelContext(
  nodes: readonly Node[],
  context: Context<"contact.v3.user.batch">,
): Promise<LabelContext> {
  return { names: await lookUpUserNames(getMentionedUserIds(walkNodes(nodes)), context), timeZone: context.timeZone };
}
