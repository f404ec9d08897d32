/**
 * Inserts block trees in order, in as few requests as the API limits allow.
 * @module
 */
import type { FileSource } from "../../../src/handler/local_files.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { planUpload } from "../shared/uploads.ts";
import type { Api, Context } from "../types.ts";
import { type Block, convertToBlock, isListItem, type Node, walkNodes } from "./blocks.ts";
import { computeTextFingerprint, confirmInsert } from "./confirm.ts";
import { computeContentFingerprint } from "./fingerprint.ts";
import { addCosts, computeCost, isWithinLimits, REQUEST_LIMITS } from "./limits.ts";
import { planIndex, type Position } from "./position.ts";
import type { ImageFiles } from "./prepare.ts";
import type { TreeEndpoint } from "./tree.ts";

export type InsertEndpoint =
  | TreeEndpoint
  | "docx.v1.documentBlockDescendant.create"
  | "docx.v1.documentBlock.batchUpdate"
  | "drive.v1.media.uploadAll";
type InsertContext = Context<InsertEndpoint>;
type IdRelations = Api["docx.v1.documentBlockDescendant.create"]["reply"]["block_id_relations"];

/** The outcome of one insert request, for the undo. */
export interface InsertResponse {
  isApplied?: boolean;
  relations?: IdRelations;
}

/** A planned block, with what an undo needs to find it and to detect a later edit. */
export interface InsertedBlock {
  /** The index of the `InsertResponse` that maps `temporaryId` to the block's id. */
  requestIndex: number;
  temporaryId: string;
  fingerprint: string;
  /** Set for an image. `token` resolves to undefined if its file was not set. */
  image?: { token?: string };
  children: InsertedBlock[];
}

interface Batch {
  /** The temporary ids of its top-level blocks. */
  topLevelIds: string[];
  blocks: Block[];
  /** The node of each of `blocks`, and those of its children that did not fit in the request. */
  entries: { node: Node; remainingChildren: Node[] }[];
}

/**
 * Returns the nodes that must be created in the same request as `node`: a whole table or grid, or a container's first child.
 */
function getAtomicGroup(node: Node): Node[] {
  if (node.type === "table" || node.type === "grid") return [...walkNodes([node])];
  return isListItem(node) || node.children.length === 0 ? [node] : [node, ...getAtomicGroup(node.children[0])];
}

/** Builds the largest batch that fits in one request, starting at `nodes[startIndex]`. */
function buildBatch(nodes: readonly Node[], startIndex: number): Batch {
  const blocks: Block[] = [];
  const entries: Batch["entries"] = [];
  const countedNodes = new Set<Node>();
  let cost = computeCost([]);

  function addSiblings(siblings: readonly Node[], startIndex = 0): string[] {
    const ids: string[] = [];
    for (let index = startIndex; index < siblings.length; index++) {
      const node = siblings[index];
      if (!countedNodes.has(node)) {
        const group = getAtomicGroup(node);
        const totalCost = addCosts(cost, computeCost(group));
        if (blocks.length > 0 && !isWithinLimits(totalCost, REQUEST_LIMITS)) break;
        group.forEach((member) => countedNodes.add(member));
        cost = totalCost;
      }
      const block: Block = { block_id: `b${blocks.length}`, ...convertToBlock(node) };
      const entry: Batch["entries"][number] = { node, remainingChildren: [] };
      blocks.push(block);
      entries.push(entry);
      ids.push(block.block_id);
      const children = addSiblings(node.children);
      entry.remainingChildren = node.children.slice(children.length);
      if (children.length > 0) block.children = children;
    }
    return ids;
  }
  return { topLevelIds: addSiblings(nodes, startIndex), blocks, entries };
}

/** Plans the upload of `file` to the block that displays it, and returns a reference to its token. */
export function planMediaUpload(
  { document, block, kind }: { document: string; block: string; kind: "image" | "file" },
  file: FileSource,
  context: Context<"drive.v1.media.uploadAll">,
): string {
  const extra = JSON.stringify({ drive_route_token: document });
  const parent_type = `docx_${kind}` as const;
  const fields = { file_name: file.name, parent_type, parent_node: block, extra };
  // The block already exists, and stays empty if the upload stops.
  const token = planUpload({ kind: "media", file, fields, isAtomic: true }, context);
  return context.plan.requireField(token, `The document contains an empty ${kind} block.`);
}

/** Returns the ids of the `count` blocks that a request created, in the order of the request. */
const listCreatedIds = defineOperation(
  "docx.list_created_ids",
  ({ relations = [], count }: { relations: IdRelations; count: number }): string[] => {
    const ids = new Map(relations.map(({ temporary_block_id, block_id }) => [temporary_block_id, block_id]));
    return Array.from(
      { length: count },
      (_, index) => requireField(ids.get(`b${index}`), "block_id_relations[].block_id", "Read the document."),
    );
  },
);

interface InserterOptions {
  document: string;
  images: ImageFiles;
  /** The revision that planning read, if it read one. It lets a resumed plan check whether a request was applied. */
  revision?: number;
  /** Whether the plan may stop between two requests. It must not if it deletes old content afterwards. */
  isInterruptible?: boolean;
  /** Whether the nodes are deleted blocks, whose ids the new blocks replace. */
  isRestore?: boolean;
}

/** Plans the insertion of nodes into a document, and records them for the result and the undo. */
export class BlockInserter {
  blockCount = 0;
  /** A reference to the revision after the latest request. */
  revision?: number;
  readonly responses: InsertResponse[] = [];
  readonly #options: InserterOptions;
  readonly #context: InsertContext;
  readonly #records = new Map<Node, Omit<InsertedBlock, "children">>();

  constructor(options: InserterOptions, context: InsertContext) {
    this.#options = options;
    this.#context = context;
  }

  insert(position: Position, nodes: readonly Node[]): InsertedBlock[] {
    this.#planRequests(position, nodes, this.#options.revision);
    const describeNodes = (siblings: readonly Node[]): InsertedBlock[] =>
      siblings.map((node) => ({ ...this.#records.get(node)!, children: describeNodes(node.children) }));
    return describeNodes(nodes);
  }

  #planRequests(position: Position, nodes: readonly Node[], revision?: number): void {
    const { document, isInterruptible, isRestore } = this.#options;
    const { plan } = this.#context;
    for (let insertedCount = 0; insertedCount < nodes.length;) {
      const { topLevelIds, blocks, entries } = buildBatch(nodes, insertedCount);
      const firstBlock = computeTextFingerprint(nodes[insertedCount]);
      const attempt = { document, revision, position, topLevelCount: topLevelIds.length, firstBlock };
      const response = plan.add("docx.v1.documentBlockDescendant.create", {
        path: { document_id: document, block_id: position.parent ?? document },
        body: { children_id: topLevelIds, descendants: blocks, index: planIndex(document, position, this.#context) },
      }, {
        count: { blocks_added: blocks.length },
        interruptible: isInterruptible,
        confirm: revision === undefined ? undefined : { operation: confirmInsert, input: attempt },
      });
      const relations = response.block_id_relations;
      const requestIndex = this.responses.push({ isApplied: plan.ifApplied(response, true), relations }) - 1;
      entries.forEach(({ node }, index) => {
        const fingerprint = computeContentFingerprint(node);
        this.#records.set(node, { requestIndex, temporaryId: blocks[index].block_id, fingerprint });
      });
      insertedCount += topLevelIds.length;
      this.blockCount += blocks.length;
      this.revision = response.document_revision_id;

      const continuesAtAnchor = insertedCount < nodes.length && Boolean(position.anchors ?? position.heading);
      const isIncomplete = entries.some(({ node, remainingChildren }) => node.source || remainingChildren.length > 0);
      if (!continuesAtAnchor && !isIncomplete && !isRestore) continue;
      const ids = plan.compute(listCreatedIds, { relations, count: blocks.length });
      this.#completeBlocks(entries, ids);
      if (!continuesAtAnchor) continue;
      const lastIndex = blocks.findIndex(({ block_id }) => block_id === topLevelIds.at(-1));
      position = { parent: position.parent, anchors: [{ id: ids[lastIndex], side: "after" }] };
    }
  }

  /** Plans the requests that need the created blocks' `ids`: to add the remaining children, and to set the images. */
  #completeBlocks(entries: Batch["entries"], ids: readonly string[]): void {
    const { document, images, isRestore } = this.#options;
    const { plan } = this.#context;
    if (isRestore) entries.forEach(({ node: { id } }, index) => id && plan.replaceId(id, ids[index]));
    const uploads = entries.flatMap(({ node, remainingChildren }, index) => {
      const block = ids[index];
      this.#planRequests({ parent: block }, remainingChildren);
      if (!node.source) return [];
      const token = planMediaUpload({ document, block, kind: "image" }, images.get(node.source)!, this.#context);
      return { node, block, token };
    });
    if (uploads.length === 0) return;
    const requests = uploads.map(({ node: { data: { caption, width, height, align } }, block, token }) => ({
      block_id: block,
      replace_image: { token, caption, width, height, align },
    }));
    const response = plan.add("docx.v1.documentBlock.batchUpdate", {
      path: { document_id: document },
      body: { requests },
    });
    this.revision = response.document_revision_id;
    for (const { node, token } of uploads) {
      this.#records.get(node)!.image = { token: plan.ifApplied(response, token) };
      if (isRestore) plan.replaceId(node.data.token!, token);
    }
  }
}
