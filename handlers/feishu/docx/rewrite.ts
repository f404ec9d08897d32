/**
 * Handlers that rewrite or remove blocks. New blocks are always inserted before old ones are deleted.
 * @module
 */
import { invalid, tooLarge } from "../../../src/core/errors.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { normalizeName } from "../../../src/handler/matching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Handler } from "../types.ts";
import {
  createNode,
  getHeadingLevel,
  getPlainText,
  hasEmbed,
  isEmbed,
  isHeading,
  isInlineEmbed,
  type Node,
  walkNodes,
} from "./blocks.ts";
import type { TextState } from "./confirm.ts";
import { BlockInserter } from "./insert.ts";
import { removeEmbedContent } from "./embed_content.ts";
import { findLayoutChange } from "./layout.ts";
import { loadContent } from "./source.ts";
import { createBlankText } from "./markdown/parse_text.ts";
import { describeEmbed } from "./markdown/render.ts";
import { resolveMentions } from "./mentions.ts";
import { preserveNumbering } from "./numbering.ts";
import { DOCUMENT_END_KEY } from "./position.ts";
import { fetchContentImages } from "./prepare.ts";
import { describeLoss, reportDetachedComments, showMentions, showReplacements, showTableEdits } from "./preview.ts";
import { expectUnchanged, groupIntoRanges, planRemoval, type Removal } from "./remove.ts";
import { convertToRestorableNodes, isEmptiedContainer, type Loss } from "./restore.ts";
import { findAffectedMerges, listChangedLines, listDeletedCells, listNewCells } from "./table_diff.ts";
import { planTableEdit } from "./table_updates.ts";
import { addUpdateSteps, UNCHANGED_TIP } from "./text_updates.ts";
import {
  createBlockLocator,
  createBlockSource,
  createStaleRevisionError,
  expectRevision,
  fetchNodes,
  fetchNodesForEdit,
  type TreeContext,
} from "./tree.ts";
import { diffTrees, type Edits } from "./tree_diff.ts";
import { findSection, findSectionEnd } from "./sections.ts";
import { type EditContext, undoEdit } from "./undo.ts";

interface EditResult {
  blocks_added: number;
  blocks_removed: number;
  blocks_updated?: number;
  revision?: number;
}

/** Each range of blocks, row and column needs one or two write requests, and a document accepts three per second. */
const MAX_STRUCTURAL_CHANGES = 200;
const MAX_LISTED = 20;

/** Describes the images and embeds in `removed` that `added` does not recreate. */
function listLostEmbeds(removed: readonly Node[], added: readonly Node[] = []): string[] {
  const keptSources = new Set([...walkNodes(added)].map(({ source }) => source));
  return [...walkNodes(removed)].flatMap((node) => {
    if (node.source) return keptSources.has(node.source) ? [] : `image ${node.source}`;
    if (node.type === "file" || !hasEmbed(node)) return [];
    return isEmbed(node)
      ? describeEmbed(node)
      : `a reminder or other inline item in "${truncateText(getPlainText(node), 40)}"`;
  });
}

const formatList = (items: readonly string[]): string =>
  items.slice(0, MAX_LISTED).join("; ") + (items.length > MAX_LISTED ? `; and ${items.length - MAX_LISTED} more` : "");

async function fetchSection(
  { document, heading, revision }: { document: string; heading: string; revision?: number },
  context: TreeContext,
): Promise<Node[]> {
  const nodes = await fetchNodes(createBlockSource(document, context, revision));
  const start = nodes.findIndex(({ id }) => id === heading);
  return start < 0 ? [] : nodes.slice(start, findSectionEnd(nodes, start));
}

const readSection = defineOperation("docx.read_section", fetchSection);

/** Throws a conflict unless `section`, fetched at `latestRevision`, is as it was at the `revision` argument. */
async function checkSectionRevision(
  { document, revision }: { document: string; revision: number },
  { section, latestRevision }: { section: readonly Node[]; latestRevision: number },
  context: TreeContext,
): Promise<void> {
  if (revision === latestRevision) return;
  const sectionAsRead = revision > 0 && revision < latestRevision &&
    await tryOptional(fetchSection({ document, heading: section[0].id!, revision }, context));
  if (JSON.stringify(sectionAsRead) !== JSON.stringify(section)) {
    throw createStaleRevisionError(latestRevision, revision);
  }
  context.tip(`Other sections have been edited since revision ${revision}. Read them again before rewriting them.`);
}

/** Locks a section, and makes it a precondition that it is unchanged. Edits in other sections do not conflict. */
function expectSection(
  { document, nodes }: { document: string; nodes: readonly Node[] },
  { start, end }: { start: number; end: number },
  { plan }: TreeContext,
): void {
  const section = nodes.slice(start, end);
  plan.show("section", getPlainText(section[0]));
  plan.lock(document, [...walkNodes(section)].map(({ id }) => id!));
  if (end === nodes.length) plan.lock(document, [DOCUMENT_END_KEY]);
  plan.expect(readSection, { document, heading: section[0].id! }, section);
}

const isEmptyEdit = ({ updates, replacements, tables }: Edits): boolean =>
  updates.length + replacements.length + tables.length === 0;

/** Reports indentation or alignment in `markdown` that `edits` do not apply: as an error if nothing else changes. */
function checkLayout(
  { markdown, nodes }: { markdown: string; nodes: readonly Node[] },
  edits: Edits,
  { tip }: EditContext,
): void {
  const change = findLayoutChange(markdown, nodes);
  if (!change) return;
  if (isEmptyEdit(edits)) throw invalid(change.cause, `Nothing was written. ${change.remedy}`);
  tip(`${change.cause} ${change.remedy}`);
}

const listRemovedNodes = ({ replacements, tables }: Edits): Node[] => [
  ...replacements.flatMap(({ nodes }) => nodes),
  ...tables.flatMap(listDeletedCells),
];

const listAddedNodes = ({ replacements, tables }: Edits): Node[] => [
  ...replacements.flatMap(({ added }) => added),
  ...tables.flatMap(listNewCells).map(({ cell }) => cell),
];

/** Describes the images and embeds that `edits` remove. `keptNodes` are parsed nodes whose images remain. */
function listEmbedsLostByEdits(edits: Edits, keptNodes: readonly Node[]): string[] {
  const countEmbeds = ({ elements = [] }: TextState): number => elements.filter(isInlineEmbed).length;
  const updatedNodes = edits.updates.filter(({ before, after }) => countEmbeds(after) < countEmbeds(before))
    .map(({ before: { elements } }) => createNode("text", { elements }));
  return listLostEmbeds([...listRemovedNodes(edits), ...updatedNodes], keptNodes);
}

/** Adds a tip for the comments whose text `edits` delete, and shows everything that an undo cannot restore. */
function reportLosses(edits: Edits, context: EditContext): void {
  const removedNodes = listRemovedNodes(edits);
  const losses: Loss[] = [];
  convertToRestorableNodes(removedNodes, losses);
  for (const { table, layout } of edits.tables) {
    if (findAffectedMerges(table, layout).deleted) losses.push({ node: table, part: "merge" });
  }
  const comments = reportDetachedComments(
    [...edits.updates, ...[...walkNodes(removedNodes)].map(({ data }) => ({ before: data, after: { elements: [] } }))],
    context,
  );
  context.plan.show("not_restorable", [...losses.map(describeLoss), ...comments]);
}

/** An item is undefined if its request was not applied. */
const summarizeEdit = defineOperation(
  "docx.summarize_edit",
  ({ removedCounts, revisions }: Record<"removedCounts" | "revisions", (number | undefined)[]>) => ({
    blocks_removed: removedCounts.reduce((sum: number, count) => sum + (count ?? 0), 0),
    revision: Math.max(...revisions.map((revision) => revision ?? 0)),
  }),
);

/** The caller must have added a precondition that covers every block that `edits` change. */
async function planEdits(
  { document, revision }: { document: string; revision: number },
  edits: Edits,
  context: EditContext,
): Promise<EditResult> {
  const { plan } = context;
  const { updates, replacements, tables } = edits;
  plan.hide("revision");
  const changeCount = replacements.length + tables.flatMap(listChangedLines).filter(({ isNew }) => isNew).length;
  if (changeCount > MAX_STRUCTURAL_CHANGES) {
    throw tooLarge(
      `markdown inserts or deletes content at ${changeCount} positions, more than ${MAX_STRUCTURAL_CHANGES}.`,
      "Nothing was written. Make the edit in several calls, or remove the old content with docx.delete_blocks first.",
    );
  }
  if (isEmptyEdit(edits)) {
    context.tip(UNCHANGED_TIP);
    return { blocks_added: 0, blocks_removed: 0, revision };
  }
  const addedNodes = listAddedNodes(edits);
  const images = await fetchContentImages(addedNodes, context);
  const inserter = new BlockInserter({ document, revision, images }, context);
  await showMentions([...addedNodes, ...updates.map(({ after }) => createNode("text", after))], context);
  // Text updates are checked only before the first request, so they come first.
  const updated = await addUpdateSteps({ document, updates, isFirstBatchWatched: true }, context);
  await showReplacements(replacements.map(({ nodes, added }) => ({ removed: nodes, added })), context);
  await showTableEdits(tables, context);
  reportLosses(edits, context);

  const insertions = replacements.toReversed()
    .map(({ position, added }) => inserter.insert(position, preserveNumbering(added, true, context.tip))).reverse();
  const outcomes = tables.map((edit) => planTableEdit({ document, edit, inserter }, context));
  const removals = replacements.map((range): Removal =>
    range.nodes.length > 0 ? planRemoval(document, range, context) : {}
  );
  const changes = replacements.map(({ parent, nodes }, index) => ({
    parent,
    inserted: insertions[index],
    removed: { nodes, position: removals[index].position },
  }));
  const summary = plan.compute(summarizeEdit, {
    removedCounts: [
      ...removals.map(({ blockCount }) => blockCount),
      ...outcomes.map(({ removedCount }) => removedCount),
    ],
    revisions: [{ revision }, updated, inserter, ...outcomes, ...removals].map(({ revision }) => revision),
  });
  const { responses } = inserter;
  plan.undoAll(undoEdit, {
    document,
    responses,
    changes,
    batches: updated.batches,
    tables: outcomes.map(({ record }) => record),
  });
  return {
    blocks_added: outcomes.reduce((sum, { addedCount }) => sum + addedCount, inserter.blockCount),
    blocks_removed: summary.blocks_removed,
    blocks_updated: updates.length || undefined,
    revision: summary.revision,
  };
}

/** Prepends the section's `heading`, unless the new content starts with a heading of the same level. */
function prependHeading(heading: Node, [first, ...rest]: Node[]): Node[] {
  const headingOnly = { ...heading, children: [] };
  if (!first) return [headingOnly];
  if (getHeadingLevel(first) === getHeadingLevel(heading)) return [first, ...rest];
  const isRepeated = isHeading(first) && normalizeName(getPlainText(first)) === normalizeName(getPlainText(heading));
  return isRepeated ? [headingOnly, ...rest] : [headingOnly, first, ...rest];
}

export const replaceSection: Handler<"docx.replace_section"> = async (args, context) => {
  const { markdown, nodes: content } = await loadContent(args, context);
  const { document } = args;
  const { nodes, revision } = await fetchNodesForEdit({ document }, context);
  await removeEmbedContent(content, nodes, context);
  await resolveMentions([...walkNodes(content)], context);
  const { start, end } = findSection(nodes, args.section);
  const section = nodes.slice(start, end);
  await checkSectionRevision(args, { section, latestRevision: revision }, context);
  const edits = diffTrees({ roots: nodes, section }, prependHeading(nodes[start], content), context.tip);
  checkLayout({ markdown, nodes: section }, edits, context);
  const added = listAddedNodes(edits);
  // A placeholder in `added` was moved or changed. `fetchContentImages` rejects that with a more specific error.
  const lostEmbeds = [...walkNodes(added)].some(hasEmbed) ? [] : listEmbedsLostByEdits(edits, added);
  if (lostEmbeds.length > 0) {
    const hint = "Nothing was written. Keep these as docx.read_document shows them, or use docx.delete_blocks first.";
    throw invalid(`markdown omits these images or embeds: ${formatList(lostEmbeds)}.`, hint);
  }
  expectSection({ document, nodes }, { start, end }, context);
  return await planEdits({ document, revision }, edits, context);
};

export const overwriteDocument: Handler<"docx.overwrite_document"> = async (args, context) => {
  const { markdown, nodes: content } = await loadContent(args, context);
  const { nodes } = await fetchNodesForEdit(args, context);
  await removeEmbedContent(content, nodes, context);
  await resolveMentions([...walkNodes(content)], context);
  const edits = diffTrees({ roots: nodes }, content, context.tip);
  checkLayout({ markdown, nodes }, edits, context);
  const lostEmbeds = listEmbedsLostByEdits(edits, content);
  expectRevision(args, context);
  return { ...await planEdits(args, edits, context), removed: lostEmbeds };
};

export const deleteBlocks: Handler<"docx.delete_blocks"> = async (args, context) => {
  const { document, blocks = [], section } = args;
  // With `section`, `revision` applies to that section only, so edits in other sections do not conflict.
  const { nodes, revision } = await fetchNodesForEdit(section === undefined ? args : { document }, context);
  const { start, end } = section === undefined ? { start: 0, end: 0 } : findSection(nodes, section);
  if (section !== undefined && args.revision !== undefined) {
    const current = { section: nodes.slice(start, end), latestRevision: revision };
    await checkSectionRevision({ document, revision: args.revision }, current, context);
  }
  const selected = new Set([...blocks, ...nodes.slice(start, end).map(({ id }) => id!)].map(createBlockLocator(nodes)));
  const descendants = new Set(walkNodes([...selected].flatMap(({ node }) => node.children)));
  const locations = [...selected].filter(({ node }) => !descendants.has(node));
  const removed = locations.map(({ node }) => node);
  const structuralChild = locations.find(({ parent }) => /^(table|grid|view)$/.test(parent?.type ?? ""));
  if (structuralChild) {
    throw invalid(
      `A ${structuralChild.node.type} cannot be deleted by itself.`,
      `Delete its content, or its parent block ${structuralChild.parent!.id}.`,
    );
  }
  // An undo restores blocks next to their neighbours, so a batch must not delete a neighbour in another call.
  const previousSiblings = locations.flatMap(({ parent, index }) => (parent?.children ?? nodes)[index - 1] ?? []);
  context.plan.lock(document, [...previousSiblings, ...walkNodes(removed)].map(({ id }) => id!));
  context.plan.hide("blocks");
  if (section === undefined) {
    expectRevision(args, context);
    expectUnchanged(document, removed, context);
  } else expectSection({ document, nodes }, { start, end }, context);
  const parentsById = new Map(locations.map(({ parent }) => [parent?.id, parent]));
  const replacements = groupIntoRanges(locations).map((range) => ({
    ...range,
    added: isEmptiedContainer(parentsById.get(range.parent), range.nodes.length) ? [createBlankText()] : [],
    position: { parent: range.parent },
  }));
  const result = await planEdits({ document, revision }, { updates: [], replacements, tables: [] }, context);
  return { blocks_removed: result.blocks_removed, revision: result.revision, removed: listLostEmbeds(removed) };
};
