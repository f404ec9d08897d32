/**
 * Reverses insertions and deletions by inverse block edits. The platform's own revert covers the whole document, and
 * would discard everyone's later edits.
 * @module
 */
import { partiallyRejected, ToolError } from "../../../src/core/errors.ts";
import { isAccessDenied, tryCall } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { checkComments } from "../drive/comment_check.ts";
import { fetchFile, type FileContext } from "../shared/files.ts";
import type { PeopleContext } from "../shared/people.ts";
import type { Context } from "../types.ts";
import { getPlainText, type Node, walkNodes } from "./blocks.ts";
import type { TextUpdate } from "./confirm.ts";
import { computeContentFingerprint } from "./fingerprint.ts";
import { BlockInserter, type InsertedBlock, type InsertEndpoint, type InsertResponse } from "./insert.ts";
import { describeEmbed } from "./markdown/render.ts";
import type { Position } from "./position.ts";
import { type ImageFiles, MAX_FILE_MEGABYTES } from "./prepare.ts";
import { describeLoss, showReplacements, showTableEdits, skipBlocks } from "./preview.ts";
import { expectUnchanged, groupIntoRanges, planRemoval } from "./remove.ts";
import { convertToRestorableNodes, type Loss } from "./restore.ts";
import { type Axis, findAffectedMerges, listNewCells } from "./table_diff.ts";
import { invertTableEdit, isTableEditApplied, planTableEdit, type TableRecord } from "./table_updates.ts";
import { revertTextUpdates } from "./text_updates.ts";
import { fetchNodesForEdit, mapBlockLocations, readRevision, type TreeEndpoint } from "./tree.ts";

type RevertEndpoint = TreeEndpoint | "docx.v1.documentBlockChildren.batchDelete" | "contact.v3.user.batch";
type RevertContext = Context<RevertEndpoint>;
export type EditContext = Context<
  RevertEndpoint | InsertEndpoint | Parameters<(FileContext | PeopleContext)["can"]>[0]
>;

/** One replacement of adjacent siblings, either side of which may be empty. */
export interface ChangeRecord {
  parent?: string;
  inserted: InsertedBlock[];
  /** The deleted blocks as they were fetched. `position` is undefined if their deletion was not applied. */
  removed?: { nodes: Node[]; position?: Position };
}

interface EditRecord {
  document: string;
  responses: InsertResponse[];
  changes: ChangeRecord[];
  /** The batches of text updates. One that was not applied is undefined. */
  batches?: (TextUpdate[] | undefined)[];
  tables?: TableRecord[];
}

/** An inserted block, as it is if nobody has edited it. */
interface ExpectedBlock extends Pick<InsertedBlock, "fingerprint" | "image"> {
  id?: string;
  children: ExpectedBlock[];
}

/** Returns a function that adds the real ids to inserted blocks, and omits those whose request was not applied. */
function createBlockResolver(responses: readonly InsertResponse[]): (blocks: InsertedBlock[]) => ExpectedBlock[] {
  const idMaps = responses.map(({ relations = [] }) =>
    new Map(relations.map(({ temporary_block_id, block_id }) => [temporary_block_id, block_id]))
  );
  const resolveBlocks = (blocks: InsertedBlock[]): ExpectedBlock[] =>
    blocks.filter(({ requestIndex }) => responses[requestIndex].isApplied).map((block) => ({
      ...block,
      id: idMaps[block.requestIndex].get(block.temporaryId),
      children: resolveBlocks(block.children),
    }));
  return resolveBlocks;
}

/** With `allowsNewIds`, a block that an undo has recreated counts as unchanged, although its id and image token are new. */
function isUnchanged(nodes: readonly Node[], expectedBlocks: readonly ExpectedBlock[], allowsNewIds = false): boolean {
  return nodes.length === expectedBlocks.length && nodes.every((node, index) => {
    const { id, fingerprint, image, children } = expectedBlocks[index];
    const hasSameIds = node.id === id ? (node.data.token || undefined) === image?.token : allowsNewIds;
    // An image gets its caption together with its file.
    const isEmptyImage = node.type === "image" && !node.source && image !== undefined && !image.token;
    return hasSameIds && (isEmptyImage || computeContentFingerprint(node) === fingerprint) &&
      isUnchanged(node.children, children, allowsNewIds);
  });
}

/** Downloads the images of deleted `nodes`. One that the platform no longer serves is omitted. */
async function fetchDeletedImages(nodes: readonly Node[], context: FileContext): Promise<ImageFiles> {
  const images = new Map<string, File>();
  for (const source of new Set([...walkNodes(nodes)].flatMap(({ source }) => source ?? []))) {
    const file = await tryCall(fetchFile(source, MAX_FILE_MEGABYTES, context));
    if (!(file instanceof ToolError)) images.set(source, file);
    else if (!isAccessDenied(file) && file.info.category !== "validation") throw file;
  }
  return images;
}

function reportLosses(losses: readonly Loss[], context: RevertContext): void {
  if (losses.length === 0) return;
  context.plan.show("not_restorable", losses.map(describeLoss));
  const names = losses.map(({ node, part }) => {
    if (part === "inline") return `an inline item in "${truncateText(getPlainText(node), 40)}"`;
    return part === "merge" ? "the merging of table cells" : node.source ? `image ${node.source}` : describeEmbed(node);
  });
  context.partial(partiallyRejected(
    `The API cannot recreate: ${truncateText(names.join("; "), 1000)}.`,
    "A person can restore them from the document's history.",
  ));
}

export const undoEdit = defineOperation(
  "docx.undo_edit",
  async (
    { document, responses, changes, batches = [], tables = [] }: EditRecord,
    context: EditContext,
  ): Promise<void> => {
    // Text updates are checked only before the first request, so they come first.
    await revertTextUpdates({ document, batches }, context);
    const { nodes, revision } = await fetchNodesForEdit({ document }, context);
    const locations = mapBlockLocations(nodes);
    const resolveBlocks = createBlockResolver(responses);
    const editedNodes: (Node | undefined)[] = [];
    const inverses = changes.flatMap(({ parent, inserted, removed }) => {
      const expectedBlocks = resolveBlocks(inserted);
      const unchanged = expectedBlocks.flatMap((block) => {
        const location = locations.get(block.id);
        if (location && location.parent?.id === parent && isUnchanged([location.node], [block])) return location;
        editedNodes.push(location?.node);
        return [];
      });
      if (!removed?.position) return { unchanged, deletedNodes: [], position: {} };
      // Restoring the old blocks next to edited new ones would leave both versions in the document.
      if (unchanged.length < expectedBlocks.length) return [];
      if (!parent || locations.has(parent)) {
        // A deletion of unknown outcome is confirmed by the blocks' absence, so another write may have deleted them,
        // and its undo may have recreated them.
        const deletedNodes = removed.nodes.filter(({ id }) => !locations.has(id));
        return { unchanged, deletedNodes, position: removed.position };
      }
      editedNodes.push(...removed.nodes);
      return [];
    });
    const tableEdits = tables.filter(isTableEditApplied).flatMap((record) => {
      const current = locations.get(record.table.id)?.node;
      const edit = current && invertTableEdit(record, current);
      if (!edit) editedNodes.push(current);
      return edit ? { ...edit, original: record.table } : [];
    });
    const deletedCells = tableEdits.flatMap(listNewCells).map(({ cell }) => cell);
    skipBlocks(editedNodes, context);
    context.plan.hide("removed_embeds", "not_restorable");

    const images = await fetchDeletedImages(
      [...inverses.flatMap(({ deletedNodes }) => deletedNodes), ...deletedCells],
      context,
    );
    const losses: Loss[] = [];
    const replacements = inverses.map(({ unchanged, deletedNodes, position }) => ({
      removed: unchanged.map(({ node }) => node),
      added: convertToRestorableNodes(deletedNodes, losses, (source) => images.has(source)),
      position,
    })).filter(({ removed, added }) => removed.length + added.length > 0);
    const restoredCells = convertToRestorableNodes(deletedCells, losses, (source) => images.has(source));
    deletedCells.forEach((cell, index) => cell.children = restoredCells[index].children);
    for (const { original, layout } of tableEdits) {
      const keptLines = (axis: Axis): number[] =>
        [...layout[axis].keys()].filter((index) => layout[axis][index] !== undefined);
      const { deleted } = findAffectedMerges(original, { row: keptLines("row"), column: keptLines("column") });
      if (deleted) losses.push({ node: original, part: "merge" });
    }
    reportLosses(losses, context);
    await showReplacements(replacements, context);
    await showTableEdits(tableEdits, context);

    const removedLocations = inverses.flatMap(({ unchanged }) => unchanged);
    context.plan.lock(document);
    if (removedLocations.length > 0) expectUnchanged(document, removedLocations.map(({ node }) => node), context);
    const inserter = new BlockInserter({ document, revision, images, isRestore: true }, context);
    for (const edit of tableEdits) planTableEdit({ document, edit, inserter }, context);
    for (const { position, added } of replacements.toReversed()) inserter.insert(position, added);
    for (const range of groupIntoRanges(removedLocations)) planRemoval(document, range, context);
  },
);

/** Removes the image or attachment `id`, unless its file is no longer `token`. */
export const undoAddMedia = defineOperation(
  "docx.undo_add_media",
  async ({ document, id, token }: { document: string; id: string; token?: string }, context: RevertContext) => {
    const location = mapBlockLocations((await fetchNodesForEdit({ document }, context)).nodes).get(id);
    const { data } = location?.node.children[0] ?? location?.node ?? {};
    if (!location || (data?.token || undefined) !== token || data?.caption?.content) {
      return skipBlocks([location?.node], context);
    }
    await showReplacements([{ removed: [location.node], added: [] }], context);
    context.plan.lock(document);
    expectUnchanged(document, [location.node], context);
    planRemoval(document, { parent: location.parent?.id, nodes: [location.node] }, context);
  },
);

interface CreationRecord {
  document: string;
  title: string;
  responses: InsertResponse[];
  inserted: InsertedBlock[];
}

export const undoCreation = defineOperation(
  "docx.undo_creation",
  async (
    { document, title, responses, inserted }: CreationRecord,
    context: Context<TreeEndpoint | "drive.v1.fileComment.list" | "drive.v1.file.delete">,
  ): Promise<void> => {
    const { plan } = context;
    const current = await tryCall(fetchNodesForEdit({ document }, context));
    if (current instanceof ToolError && current.info.category !== "not_found") throw current;
    const isUnedited = !(current instanceof ToolError) && current.title?.trim() === title.trim() &&
      isUnchanged(current.nodes, createBlockResolver(responses)(inserted), true);
    if (!isUnedited || await plan.watch(checkComments, { token: document, type: "docx" })) {
      return plan.skipUndo({ id: document, name: title });
    }
    plan.lock(document);
    // The whole document is deleted, so any edit is a conflict.
    plan.expect(readRevision, document, current.revision);
    plan.change([{ label: "document" }], title, { label: "in_trash" });
    plan.add("drive.v1.file.delete", { path: { file_token: document }, query: { type: "docx" } });
  },
);
