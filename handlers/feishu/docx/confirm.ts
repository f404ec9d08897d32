/**
 * Determines from a document's earlier revisions whether a request of unknown outcome was applied. Resending it with
 * its `client_token` is not enough: if it was not applied, it would skip its preconditions and overwrite later edits.
 * @module
 */
import { createUnknownOutcomeError } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { getPlainText, type Node, type Payload, walkNodes } from "./blocks.ts";
import { computePayloadFingerprint } from "./fingerprint.ts";
import { findIndex, type Position } from "./position.ts";
import {
  createBlockLocator,
  createBlockSource,
  fetchChildIds,
  fetchDocumentMetadata,
  fetchNodes,
  findNode,
  type TreeContext,
} from "./tree.ts";

/** Each revision costs one read request. */
const MAX_SCANNED_REVISIONS = 50;

export const PLAIN_TEXT_LANGUAGE = 1;

/** The editable state of a text block. A field is undefined if the update does not set it. */
export interface TextState {
  elements?: Payload["elements"];
  done?: boolean;
  language?: number;
}

/** An in-place update of the block `id`. */
export interface TextUpdate {
  id: string;
  before: TextState;
  after: TextState;
  /** The start of the block's text, which identifies it in the preview of a checkbox change. */
  subject?: string;
}

/** Whether `node` has the value of each field that `state` sets. */
export const hasTextState = ({ data }: Node, { elements, done, language }: TextState): boolean =>
  (language === undefined || language === (data.style?.language ?? PLAIN_TEXT_LANGUAGE)) &&
  (done === undefined || done === (data.style?.done === true)) &&
  (!elements || computePayloadFingerprint({ elements }) === computePayloadFingerprint({ elements: data.elements }));

/** A request is atomic, so one of its updates is enough to check. */
export const confirmUpdate = defineOperation(
  "docx.confirm_update",
  async ({ document, update }: { document: string; update: TextUpdate }, context: TreeContext) => {
    const { revision: latest } = await fetchDocumentMetadata(document, context);
    for (let revision = latest; revision > Math.max(latest - MAX_SCANNED_REVISIONS, 0); revision--) {
      const node = await findNode({ document, block: update.id, revision }, context);
      if (node && hasTextState(node, update.after)) return { document_revision_id: revision };
      if (node && hasTextState(node, update.before)) return false;
    }
    throw createUnknownOutcomeError(`block ${update.id} has been edited since the request.`, { isFinal: true });
  },
);

interface InsertAttempt {
  document: string;
  /** A revision from before the request. */
  revision: number;
  position: Position;
  topLevelCount: number;
  /** The `computeTextFingerprint` of the first block. */
  firstBlock: string;
}

/** Identifies a block by its type and plain text, which the platform does not alter on creation. */
export const computeTextFingerprint = (node: Node): string =>
  `${node.type}.${computePayloadFingerprint({ name: getPlainText(node).replace(/\s/g, "") })}`;

/** Returns the revision that added matching blocks, false if none did, or undefined if there are too many to scan. */
async function findInsertion(
  { document, revision: firstRevision, position: { parent }, topLevelCount, firstBlock }: InsertAttempt,
  context: TreeContext,
): Promise<{ revision: number; ids: string[] } | false | undefined> {
  const { revision: latest } = await fetchDocumentMetadata(document, context);
  let previousIds = new Set(await fetchChildIds({ document, parent, revision: firstRevision }, context));
  for (let revision = firstRevision + 1; revision <= latest; revision++) {
    if (revision > firstRevision + MAX_SCANNED_REVISIONS) return;
    const childIds = new Set(await fetchChildIds({ document, parent, revision }, context));
    const ids = [...childIds.difference(previousIds)];
    const node = ids.length === topLevelCount && await findNode({ document, block: ids[0], revision }, context);
    if (node && computeTextFingerprint(node) === firstBlock) return { revision, ids };
    previousIds = childIds;
  }
  return false;
}

export const confirmInsert = defineOperation(
  "docx.confirm_insert",
  async (attempt: InsertAttempt, context: TreeContext) => {
    const { document, position } = attempt;
    const insertion = await findInsertion(attempt, context);
    if (!insertion) return insertion;
    // The blocks could be another writer's identical ones, so `client_token` decides wherever the request can be resent.
    if (await findIndex(document, position, context) !== undefined) return;
    const locateBlock = createBlockLocator(await fetchNodes(createBlockSource(document, context, insertion.revision)));
    const nodes = [...walkNodes(insertion.ids.map((id) => locateBlock(id).node))];
    return {
      document_revision_id: insertion.revision,
      block_id_relations: nodes.map(({ id }, index) => ({ temporary_block_id: `b${index}`, block_id: id })),
    };
  },
);
