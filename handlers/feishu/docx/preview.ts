/**
 * Presents block edits in the approval preview.
 * @module
 */
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context } from "../types.ts";
import { createNode, getMentionedUserIds, getPlainText, isEmbed, type Node, walkNodes } from "./blocks.ts";
import type { TextState, TextUpdate } from "./confirm.ts";
import { getLanguageName } from "./markdown/languages.ts";
import { renderMarkdown } from "./markdown/render.ts";
import { type LabelContext, renderText } from "./markdown/render_text.ts";
import type { Loss } from "./restore.ts";
import { listChangedLines, type TableEdit } from "./table_diff.ts";
import { listCommentIds } from "./text_diff.ts";
import { loadLabelContext } from "./tree.ts";

type PreviewContext = Context<"contact.v3.user.batch">;

const MAX_LISTED = 20;

const BLOCK_LABELS: Record<string, PreviewValue> = {
  image: { label: "block_image" },
  table: { label: "block_table" },
  board: { label: "block_whiteboard" },
  sheet: { label: "block_sheet" },
  bitable: { label: "block_base" },
  view: { label: "block_attachment" },
  file: { label: "block_attachment" },
  grid: { label: "block_columns" },
};

/** Returns the start of a block's text, or else its type. */
export function describeBlock(node: Node): PreviewValue {
  const text = [...walkNodes([node])].map(getPlainText).find(Boolean);
  return BLOCK_LABELS[node.type] ??
    (text ? truncateText(text) : isEmbed(node) ? { label: "block_embed" } : { label: "block_without_text" });
}

export function describeLoss({ node, part }: Loss): PreviewValue {
  if (part === "block") return describeBlock(node);
  return part === "merge"
    ? { label: "merged_cells" }
    : { label: "inline_items", values: { text: describeBlock(node) } };
}

/** Adds a tip that names the commented text that `changes` delete, and returns those comments for the preview. */
export function reportDetachedComments(
  changes: readonly Pick<TextUpdate, "before" | "after">[],
  context: PreviewContext,
): PreviewValue[] {
  const texts = changes.flatMap(({ before: { elements = [] }, after }) => {
    const keptIds = new Set(listCommentIds(after.elements ?? elements));
    const anchors = elements.filter((element) => listCommentIds([element]).some((id) => !keptIds.has(id)));
    return anchors.length > 0 ? truncateText(getPlainText(createNode("text", { elements: anchors })), 40) : [];
  }).slice(0, MAX_LISTED);
  if (texts.length > 0) context.tip(`Comments lose their anchor with this deleted text: "${texts.join('", "')}".`);
  return texts.map((text) => ({ label: "comment_anchor", values: { text } }));
}

/** Shows the users that `nodes` mention. The label of a mention in Markdown is arbitrary text, so names are looked up. */
export async function showMentions(nodes: readonly Node[], context: PreviewContext): Promise<void> {
  if (!context.isPreviewed) return;
  const ids = [...new Set(getMentionedUserIds(walkNodes(nodes)))];
  const names = await lookUpUserNames(ids, context);
  context.plan.show("mentioned_users", ids.map((id) => ({ id, name: names.get(id) })));
}

async function loadPreviewLabels(nodes: readonly Node[], context: PreviewContext): Promise<LabelContext> {
  return { ...await loadLabelContext(nodes, context), isPreview: true };
}

/** Shows each replacement as before → after, with the totals and the images and embeds that are removed. */
export async function showReplacements(
  replacements: readonly { removed: readonly Node[]; added: readonly Node[] }[],
  context: PreviewContext,
): Promise<void> {
  if (!context.isPreviewed || replacements.length === 0) return;
  const { plan } = context;
  const removedNodes = replacements.flatMap(({ removed }) => [...walkNodes(removed)]);
  const addedNodes = replacements.flatMap(({ added }) => [...walkNodes(added)]);
  const labels = await loadPreviewLabels(replacements.flatMap(({ removed, added }) => [...removed, ...added]), context);
  const isMedia = (node: Node): boolean => node.type === "image" || isEmbed(node);
  const formatNodes = (nodes: readonly Node[]): PreviewValue =>
    renderMarkdown(nodes.filter((node) => !isMedia(node) || node.children.some((child) => !isMedia(child))), labels) ||
    (nodes.length > 0 ? describeBlock(nodes[0]) : "");
  for (const { removed, added } of replacements) {
    plan.change([{ label: "body" }], formatNodes(removed), formatNodes(added));
  }
  const addedSources = new Set(addedNodes.flatMap(({ source }) => source ?? []));
  const removedMedia = removedNodes.filter((node) =>
    isMedia(node) && node.type !== "file" && !addedSources.has(node.source ?? "")
  );
  plan.show("removed_embeds", removedMedia.map(describeBlock));
  plan.note("block_totals", { added: addedNodes.length, removed: removedNodes.length });
}

export async function showTextUpdates(
  document: string,
  updates: readonly TextUpdate[],
  context: PreviewContext,
): Promise<void> {
  if (!context.isPreviewed) return;
  const { plan } = context;
  const createTextNode = ({ elements }: TextState): Node => createNode("text", { elements });
  const labels = await loadPreviewLabels(
    updates.flatMap(({ before, after }) => [before, after].map(createTextNode)),
    context,
  );
  for (const { id, before, after, subject } of updates) {
    if (id === document) {
      plan.change([{ label: "title" }], getPlainText(createTextNode(before)), getPlainText(createTextNode(after)));
    } else if (after.elements) {
      plan.change([{ label: "body" }], renderText(before.elements, labels), renderText(after.elements, labels));
    }
    if (after.language) {
      plan.change([{ label: "code_language" }], getLanguageName(before.language), getLanguageName(after.language));
    }
    if (after.done !== undefined) {
      plan.change([...subject ? [subject] : [], { label: "done" }], before.done, after.done);
    }
  }
}

/** Shows each deleted and inserted row and column, with its cells. */
export async function showTableEdits(edits: readonly TableEdit[], context: PreviewContext): Promise<void> {
  if (!context.isPreviewed || edits.length === 0) return;
  const lines = edits.flatMap(listChangedLines);
  const labels = await loadPreviewLabels(lines.flatMap(({ cells }) => cells), context);
  for (const { axis, index, isNew, cells } of lines) {
    const values = { number: index + 1 };
    const subject = axis === "row" ? { label: "table_row", values } : { label: "table_column", values };
    const text = `| ${cells.map(({ children }) => renderMarkdown(children, labels)).join(" | ")} |`;
    context.plan.change([subject], isNew ? "" : text, isNew ? text : "");
  }
}

/** In an undo: reports the blocks that were edited since. An undefined item is a block that has been deleted. */
export function skipBlocks(nodes: readonly (Node | undefined)[], { plan }: PreviewContext): void {
  const existingNodes = nodes.filter((node) => node !== undefined);
  for (const node of existingNodes.slice(0, MAX_LISTED)) plan.skipUndo(describeBlock(node));
  if (existingNodes.length > MAX_LISTED) {
    plan.skipUndo({ label: "more_blocks", values: { count: existingNodes.length - MAX_LISTED } });
  }
  if (existingNodes.length < nodes.length) {
    plan.skipUndo({ label: "deleted_blocks", values: { count: nodes.length - existingNodes.length } });
  }
}
