/**
 * Plans in-place updates of text blocks, and their undo.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context } from "../types.ts";
import { getPlainText, type Node } from "./blocks.ts";
import { confirmUpdate, hasTextState, PLAIN_TEXT_LANGUAGE, type TextState, type TextUpdate } from "./confirm.ts";
import { ELEMENT_LIMITS, UPDATE_BATCH_SIZE } from "./limits.ts";
import { reportDetachedComments, showTextUpdates, skipBlocks } from "./preview.ts";
import { fetchBlockTrees } from "./remove.ts";
import { convertToWritableElements } from "./restore.ts";
import { findNode, type TreeContext, type TreeEndpoint } from "./tree.ts";

type UpdateContext = Context<TreeEndpoint | "docx.v1.documentBlock.batchUpdate" | "contact.v3.user.batch">;
type DocumentUpdates = { document: string; updates: readonly TextUpdate[]; isFirstBatchWatched?: boolean };

export const UNCHANGED_TIP = "The document already has this content, so nothing was written.";
/** The codes by which a request names the style fields that it sets. */
const STYLE_FIELDS = { done: 2, language: 4 };
/** The element types that the API accepts unchanged in an update. */
const WRITABLE_ELEMENTS = [
  "text_run",
  "mention_user",
  "mention_doc",
  "reminder",
  "file",
  "inline_block",
  "equation",
] as const;

export function convertToRequest({ id: block_id, after: { elements, ...style } }: TextUpdate): { block_id: string } {
  const fields = Object.entries(STYLE_FIELDS).filter(([name]) => style[name as keyof typeof style] !== undefined)
    .map(([, code]) => code);
  const change = fields.length === 0
    ? { update_text_elements: { elements } }
    : elements
    ? { update_text: { elements, style, fields } }
    : { update_text_style: { style, fields } };
  return { block_id, ...change };
}

/** Returns the current values of the fields that `state` sets. */
export const getTextState = ({ data }: Node, state: TextState): TextState => ({
  elements: state.elements && (data.elements ?? []),
  done: state.done === undefined ? undefined : data.style?.done === true,
  language: state.language && (data.style?.language ?? PLAIN_TEXT_LANGUAGE),
});

/** Returns the update that gives `node` the state `after`, unless it has it. Throws if the API cannot write its elements. */
export function createTextUpdate(node: Node, after: TextState): TextUpdate[] {
  if (hasTextState(node, after)) return [];
  if (after.elements && !after.elements.every((element) => WRITABLE_ELEMENTS.some((kind) => element[kind]))) {
    throw invalid(
      `Block ${node.id} ("${
        truncateText(getPlainText(node), 40)
      }") has a link preview or other inline item that the API cannot write, which an edit would lose.`,
      "Nothing was written. Keep that block as it was read, and ask the user to edit it in Feishu.",
    );
  }
  return [{ id: node.id!, before: getTextState(node, after), after, subject: truncateText(getPlainText(node), 40) }];
}

/** Splits `items` into batches that one request can update, given the new state of each. */
export function splitUpdates<T>(items: readonly T[], getState: (item: T) => TextState): T[][] {
  const batches: T[][] = [];
  let counts: number[] = [];
  for (const item of items) {
    const { elements = [] } = getState(item);
    const itemCounts = ELEMENT_LIMITS.map(([kind]) => elements.filter((element) => element[kind]).length);
    counts = itemCounts.map((count, index) => count + (counts[index] ?? Infinity));
    if (
      ELEMENT_LIMITS.some(([, limit], index) => counts[index] > limit) || batches.at(-1)!.length === UPDATE_BATCH_SIZE
    ) {
      batches.push([]);
      counts = itemCounts;
    }
    batches.at(-1)!.push(item);
  }
  return batches;
}

async function fetchUpdatedNodes(document: string, ids: string[], context: TreeContext): Promise<(Node | undefined)[]> {
  if (ids.length > 1) return await fetchBlockTrees({ document, ids }, context);
  return [await findNode({ document, block: ids[0] }, context)];
}

const checkTextStates = defineOperation(
  "docx.check_text_states",
  async (
    { document, blocks }: { document: string; blocks: { id: string; state: TextState }[] },
    context: TreeContext,
  ) =>
    (await fetchUpdatedNodes(document, blocks.map(({ id }) => id), context))
      .every((node, index) => node && hasTextState(node, blocks[index].state)),
);

/** References to the outcome of the update requests. A batch resolves to undefined if its request was not applied. */
interface UpdateOutcome {
  batches: (TextUpdate[] | undefined)[];
  revision?: number;
}

/**
 * Adds the requests for `updates`, each on the precondition that its block still has the `before` state. Set
 * `isFirstBatchWatched` if the caller has added a precondition that implies this for the first request.
 */
export async function addUpdateSteps(
  { document, updates, isFirstBatchWatched }: DocumentUpdates,
  context: UpdateContext,
): Promise<UpdateOutcome> {
  const { plan } = context;
  const outcome: UpdateOutcome = { batches: [] };
  plan.lock(document, updates.map(({ id }) => id));
  await showTextUpdates(document, updates, context);
  splitUpdates(updates, ({ after }) => after).forEach((batch, index) => {
    if (index > 0 || !isFirstBatchWatched) {
      plan.expect(checkTextStates, { document, blocks: batch.map(({ id, before }) => ({ id, state: before })) }, true);
    }
    const request = { path: { document_id: document }, body: { requests: batch.map(convertToRequest) } };
    const response = plan.add("docx.v1.documentBlock.batchUpdate", request, {
      count: { blocks_updated: batch.length },
      interruptible: true,
      confirm: { operation: confirmUpdate, input: { document, update: batch[0] } },
    });
    outcome.batches.push(plan.ifApplied(response, batch));
    outcome.revision = response.document_revision_id;
  });
  return outcome;
}

/** Plans a write that consists of `updates`, and its undo. Returns a reference to the new revision. */
export async function planTextUpdates(options: DocumentUpdates, context: UpdateContext): Promise<number | undefined> {
  const { batches, revision } = await addUpdateSteps(options, context);
  context.plan.show("not_restorable", reportDetachedComments(options.updates, context));
  if (batches.length > 0) context.plan.undoAll(undoTextUpdates, { document: options.document, batches });
  return revision;
}

/** Plans the inverse of the applied `batches`, and reports the blocks that have been edited since. */
export async function revertTextUpdates(
  { document, batches }: { document: string; batches: UpdateOutcome["batches"] },
  context: UpdateContext,
): Promise<void> {
  const updates = batches.flatMap((batch) => batch ?? []);
  if (updates.length === 0) return;
  const nodes = await fetchUpdatedNodes(document, updates.map(({ id }) => id), context);
  const editedNodes: (Node | undefined)[] = [];
  const inverses = updates.flatMap(({ id, before, after, subject }, index): TextUpdate[] => {
    const node = nodes[index];
    if (node && hasTextState(node, before)) return [];
    if (!node || !hasTextState(node, after)) {
      editedNodes.push(node);
      return [];
    }
    const elements = before.elements && convertToWritableElements(before.elements, node);
    return [{ id, before: getTextState(node, after), after: { ...before, elements }, subject }];
  });
  skipBlocks(editedNodes, context);
  await addUpdateSteps({ document, updates: inverses }, context);
}

const undoTextUpdates = defineOperation("docx.undo_text_updates", revertTextUpdates);
