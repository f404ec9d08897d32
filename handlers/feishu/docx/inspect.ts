/**
 * Read handlers other than `docx.read_document`: metadata, blocks, history, diffs and Markdown previews.
 * @module
 */
import { notFound } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { buildFileUrl } from "../shared/urls.ts";
import type { Context, Handler } from "../types.ts";
import { diffNodes } from "./diff.ts";
import { type Block, convertToNode, getPlainText, isEmbed, type Node, walkNodes } from "./blocks.ts";
import { removeEmbedContent } from "./embed_content.ts";
import { parseMarkdown } from "./markdown/parse.ts";
import { describeEmbed, renderMarkdown } from "./markdown/render.ts";
import { renderText } from "./markdown/render_text.ts";
import { createBlockSource, fetchDocumentMetadata, fetchNodes, loadLabelContext } from "./tree.ts";

interface BlockSummary {
  block_id: string;
  type: string;
  text?: string;
  done?: boolean;
  parent_id?: string;
  child_count?: number;
}

/** Omits `parent_id` where it equals `impliedParentId`. */
async function summarizeBlocks(
  blocks: readonly Block[],
  impliedParentId: string,
  context: Context<"contact.v3.user.batch">,
): Promise<BlockSummary[]> {
  const nodes = blocks.map(convertToNode);
  const labels = await loadLabelContext(nodes, context);
  const getText = (node: Node): string | undefined =>
    node.type === "code" || node.type === "page"
      ? getPlainText(node)
      : node.source ?? (isEmbed(node) ? describeEmbed(node) : renderText(node.data.elements, labels));
  return blocks.map(({ block_id, parent_id, children }, index) => ({
    block_id,
    type: nodes[index].type,
    text: getText(nodes[index]),
    done: nodes[index].type === "todo" ? nodes[index].data.style?.done === true : undefined,
    parent_id: parent_id === impliedParentId ? undefined : parent_id,
    child_count: children?.length || undefined,
  }));
}

export const getDocument: Handler<"docx.get_document"> = async ({ document }, context) => ({
  document_id: document,
  ...await fetchDocumentMetadata(document, context),
  url: await buildFileUrl({ type: "docx", token: document }, context),
});

export const listBlocks: Handler<"docx.list_blocks"> = ({ document }, context) =>
  context.pages(
    "docx.v1.documentBlock.list",
    { path: { document_id: document } },
    (blocks) => summarizeBlocks(blocks, document, context),
  );

export const listChildBlocks: Handler<"docx.list_child_blocks"> = ({ document, block = document }, context) =>
  context.pages(
    "docx.v1.documentBlockChildren.get",
    { path: { document_id: document, block_id: block } },
    (blocks) => summarizeBlocks(blocks, block, context),
  );

export async function fetchBlock(
  { document, block: id }: { document: string; block: string },
  context: Context<"docx.v1.documentBlock.get">,
): Promise<Block> {
  const { block } = await context.call("docx.v1.documentBlock.get", { path: { document_id: document, block_id: id } });
  if (!block) {
    throw notFound(`The document has no block ${truncateText(id)}.`, "Get the block id from docx.list_blocks.");
  }
  return block;
}

export const getBlock: Handler<"docx.get_block"> = async (args, context) =>
  (await summarizeBlocks([await fetchBlock(args, context)], args.document, context))[0];

export const listHistory: Handler<"docx.list_history"> = ({ document }, context) =>
  context.pages(
    "docs_ai.v1.history.list",
    { path: { document_id: document } },
    (entries) =>
      entries.map(({ revision_id, edit_time = "", name, description, editor_ids }) => ({
        revision: revision_id,
        // The official CLI shows `edit_time` both in Unix seconds and in RFC 3339.
        edited: Number(edit_time) * 1000 || Date.parse(edit_time) || undefined,
        editors: editor_ids,
        name,
        description,
      })),
  );

export const diffDocument: Handler<"docx.diff_document"> = async (
  { document, markdown, revision: baseRevision },
  context,
) => {
  const { revision } = await fetchDocumentMetadata(document, context);
  const currentNodes = await fetchNodes(createBlockSource(document, context));
  const [before, after] = markdown === undefined
    ? [await fetchNodes(createBlockSource(document, context, baseRevision)), currentNodes]
    : [currentNodes, parseMarkdown(markdown, context.tip)];
  await removeEmbedContent(after, before, context);
  const changes = diffNodes(before, after);
  const labels = await loadLabelContext(changes.flatMap(({ removed, added }) => [...removed, ...added]), context);
  const formatLines = (sign: string, nodes: Node[]): string[] =>
    renderMarkdown(nodes, labels).split("\n").filter(Boolean).map((line) => `${sign} ${line}`);
  const hunks = changes.map(({ index, removed, added }) =>
    [`@@ block ${index + 1}`, ...formatLines("-", removed), ...formatLines("+", added)].join("\n")
  );
  return { revision, changes: changes.length, diff: hunks.join("\n") };
};

export const previewMarkdown: Handler<"docx.preview_markdown"> = ({ markdown }, context) => {
  const nodes = parseMarkdown(markdown, context.tip);
  const nodesByType = Map.groupBy(walkNodes(nodes), ({ type }) => type);
  return {
    blocks: [...nodesByType].map(([type, { length: count }]) => ({ type, count })),
    markdown: renderMarkdown(nodes),
  };
};
