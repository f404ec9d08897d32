/**
 * Handlers that create documents or add blocks without removing any.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { grantRequesterAccess } from "../shared/requester_access.ts";
import { isImage, openUpload } from "../shared/uploads.ts";
import type { Context, Handler } from "../types.ts";
import { type Block, convertToBlock, convertToNode, createNode, getPlainText } from "./blocks.ts";
import { BlockInserter, planMediaUpload } from "./insert.ts";
import { preserveNumbering } from "./numbering.ts";
import { DOCUMENT_END_KEY, planIndex, type Position } from "./position.ts";
import { prepareContent } from "./prepare.ts";
import { describeBlock, showMentions } from "./preview.ts";
import { createBlockLocator, fetchNodesForEdit, findNode, type TreeContext, type TreeEndpoint } from "./tree.ts";
import { findSection } from "./sections.ts";
import { loadContent, type MarkdownSource } from "./source.ts";
import { type EditContext, undoAddMedia, undoCreation, undoEdit } from "./undo.ts";

/** Where to insert. `revision` is set if finding `position` took a read. */
interface Destination {
  document: string;
  position: Position;
  revision?: number;
}

export const createDocument: Handler<"docx.create_document"> = async ({ title, folder, ...source }, context) => {
  const { plan } = context;
  const { nodes } = await loadContent(source, context);
  const images = await prepareContent(nodes, context);
  await showMentions(nodes, context);
  const created = plan.add("docx.v1.document.create", { body: { title, folder_token: folder } }).document;
  const document = plan.requireField(created.document_id, "Check the drive for the document before retrying.");
  plan.reportProgress({ document_id: document });
  const access = await grantRequesterAccess({ type: "docx", token: document }, context);
  const inserter = new BlockInserter({ document, images, isInterruptible: true }, context);
  const inserted = inserter.insert({}, preserveNumbering(nodes, false, context.tip));
  plan.undoAll(undoCreation, { document, title, responses: inserter.responses, inserted });
  return { document_id: document, ...access, revision: inserter.revision ?? created.revision_id };
};

/**
 * Locks and returns the end of `section`, or of the document if `section` is undefined. It adds no precondition, so
 * appends never conflict with each other. Its content key only keeps a batch from rewriting that section afterwards.
 */
async function resolveEndDestination(
  { document, section }: { document: string; section?: string },
  context: TreeContext,
): Promise<Destination> {
  if (section === undefined) {
    context.plan.lock(document, [DOCUMENT_END_KEY]);
    return { document, position: {} };
  }
  const { nodes, revision } = await fetchNodesForEdit({ document }, context);
  const heading = nodes[findSection(nodes, section).start];
  context.plan.show("section", getPlainText(heading));
  context.plan.lock(document, [heading.id!]);
  return { document, position: { heading: heading.id }, revision };
}

async function planMarkdownInsertion(
  source: MarkdownSource,
  { document, position, revision }: Destination,
  context: EditContext,
): Promise<{ blocks_added: number; revision?: number }> {
  const { nodes } = await loadContent(source, context);
  if (nodes.length === 0) throw invalid("markdown has no content.", "Pass the text to add.");
  const images = await prepareContent(nodes, context);
  if ((nodes[0].number ?? 1) !== 1) {
    context.tip("The first list item continues the numbering of a directly preceding list, or starts at 1.");
  }
  await showMentions(nodes, context);
  const inserter = new BlockInserter({ document, revision, images, isInterruptible: true }, context);
  const inserted = inserter.insert(position, preserveNumbering(nodes, true, context.tip));
  const changes = [{ parent: position.parent, inserted }];
  context.plan.undoAll(undoEdit, { document, responses: inserter.responses, changes });
  return { blocks_added: inserter.blockCount, revision: inserter.revision };
}

export const appendContent: Handler<"docx.append_content"> = async (args, context) =>
  await planMarkdownInsertion(args, await resolveEndDestination(args, context), context);

const checkBlockExists = defineOperation(
  "docx.check_block_exists",
  async (query: { document: string; block: string }, context: TreeContext) => Boolean(await findNode(query, context)),
);

export const insertContent: Handler<"docx.insert_content"> = async (args, context) => {
  const { document, before, after, inside } = args;
  const { plan } = context;
  if (inside) {
    const block = inside.replace(/^block:/, "");
    const node = await loadForPreview(() => findNode({ document, block }, context), context);
    if (node) plan.show("inside", describeBlock(node));
    plan.lock(document, [block === document ? DOCUMENT_END_KEY : block]);
    const position = { parent: block === document ? undefined : block };
    return await planMarkdownInsertion(args, { document, position }, context);
  }
  const { nodes, revision } = await fetchNodesForEdit({ document }, context);
  const { node, parent } = createBlockLocator(nodes)(before ?? after!);
  const side = after ? "after" : "before";
  plan.show(side, describeBlock(node));
  plan.lock(document, [node.id!]);
  plan.expect(checkBlockExists, { document, block: node.id! }, true);
  const position: Position = { parent: parent?.id, anchors: [{ id: node.id!, side }] };
  return await planMarkdownInsertion(args, { document, position, revision }, context);
};

/** `contentId` is the block that holds the content: the platform wraps a file block in a view. */
const describeCreatedBlock = defineOperation("docx.describe_created_block", (children: Block[] | undefined) => {
  const block = requireField(children?.[0], "children[0]", "Read the document before retrying.");
  const { block_id: id } = block;
  return { id, contentId: block.children?.[0] ?? id, token: convertToNode(block).data.token };
});

function planEmptyBlock(
  type: "image" | "file" | "board",
  { document, position }: Destination,
  context: Context<TreeEndpoint | "docx.v1.documentBlockChildren.create">,
): { id: string; contentId: string; token?: string } {
  const { plan } = context;
  const { children } = plan.add("docx.v1.documentBlockChildren.create", {
    path: { document_id: document, block_id: document },
    body: { children: [convertToBlock(createNode(type))], index: planIndex(document, position, context) },
  });
  const block = plan.compute(describeCreatedBlock, children);
  plan.reportProgress({ block_id: block.id });
  return block;
}

export const addMedia: Handler<"docx.add_media"> = async (args, context) => {
  const { document } = args;
  const { plan } = context;
  const file = await openUpload(args.file, context);
  const kind = args.as ?? (isImage(file) || /\.(png|jpe?g|gif|webp|bmp)$/i.test(file.name) ? "image" : "file");
  plan.show("file", { label: "file_with_size", values: { name: file.name, bytes: file.size } });
  plan.show("as", { label: `as=${kind}` });
  const { id, contentId } = planEmptyBlock(kind, await resolveEndDestination(args, context), context);
  const token = planMediaUpload({ document, block: contentId, kind }, file, context);
  const response = plan.add("docx.v1.documentBlock.batchUpdate", {
    path: { document_id: document },
    body: { requests: [{ block_id: contentId, [`replace_${kind}`]: { token } }] },
  });
  plan.undoAll(undoAddMedia, { document, id, token: plan.ifApplied(response, token) });
  return { block_id: id, file: `media:${token}`, revision: response.document_revision_id };
};

const requireBoardId = defineOperation(
  "docx.require_board_id",
  (token: string | undefined) =>
    requireField(token, "children[0].board.token", "Get the whiteboard's id with docx.get_block."),
);

export const addBoard: Handler<"docx.add_board"> = async (args, context) => {
  const { id, token } = planEmptyBlock("board", await resolveEndDestination(args, context), context);
  return { board_id: context.plan.compute(requireBoardId, token), block_id: id };
};
