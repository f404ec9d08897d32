/**
 * A group announcement is a small document whose root block id is the chat id.
 * @module
 */
import { splitIntoBatches } from "../../../src/handler/batching.ts";
import { conflict, invalid, tooLarge } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import type { Context, Handler } from "../types.ts";
import { type Block, convertToBlock, hasEmbed, type Node, walkNodes } from "./blocks.ts";
import { parseMarkdown } from "./markdown/parse.ts";
import { renderMarkdown } from "./markdown/render.ts";
import { resolveMentions } from "./mentions.ts";
import { preserveNumbering } from "./numbering.ts";
import { computeTreeFingerprint } from "./fingerprint.ts";
import { showMentions, showReplacements } from "./preview.ts";
import { fetchNodes, loadLabelContext } from "./tree.ts";

type ListContext = Context<"docx.v1.chatAnnouncementBlock.list">;

const BATCH_SIZE = 50;
const MAX_BLOCKS = 500;
/** The block types that can be created without children. The announcement API cannot create nested blocks at once. */
const SUPPORTED_TYPE = /^(text|heading\d|bullet|ordered|todo|code|divider)$/;

const fetchAnnouncementNodes = (chat_id: string, context: ListContext): Promise<Node[]> =>
  fetchNodes(context.pages("docx.v1.chatAnnouncementBlock.list", { path: { chat_id } }));

async function fetchAnnouncementMetadata(
  chat_id: string,
  context: Context<"docx.v1.chatAnnouncement.get">,
): Promise<{ updated?: string; editor?: string }> {
  const reply = await context.call("docx.v1.chatAnnouncement.get", { path: { chat_id } });
  if (reply.announcement_type === "doc") {
    throw conflict('The announcement is in the legacy format (type "doc").', "Ask the user to open it in Feishu.");
  }
  // The reference marks `update_time_v2` as not in use yet.
  return { updated: reply.update_time ? String(reply.update_time) : reply.update_time_v2, editor: reply.modifier_id };
}

export const readAnnouncement: Handler<"docx.read_announcement"> = async ({ chat }, context) => {
  const metadata = await fetchAnnouncementMetadata(chat, context);
  const nodes = await fetchAnnouncementNodes(chat, context);
  const markdown = renderMarkdown(nodes, await loadLabelContext(nodes, context));
  if (!markdown) context.tip("The group has no announcement.");
  return { ...metadata, markdown };
};

const readAnnouncementNodes = defineOperation("docx.read_announcement_nodes", fetchAnnouncementNodes);

const getCreatedId = defineOperation(
  "docx.get_created_id",
  ({ children, index }: { children?: Block[]; index: number }) =>
    requireField(children?.[index]?.block_id, `children[${index}].block_id`, "Read the announcement."),
);

/** Throws unless the announcement still starts with the blocks that have `fingerprints`. */
const checkOldContent = defineOperation(
  "docx.check_old_announcement",
  async ({ chat, fingerprints }: { chat: string; fingerprints: string[] }, context: ListContext) => {
    const currentFingerprints = (await fetchAnnouncementNodes(chat, context)).map(computeTreeFingerprint);
    if (fingerprints.every((fingerprint, index) => currentFingerprints[index] === fingerprint)) return;
    throw conflict(
      "The announcement was edited concurrently, so its old content was not removed.",
      "Read the announcement.",
    );
  },
);

const confirmOldContentRemoval = defineOperation(
  "docx.confirm_announcement_removal",
  async ({ chat, ids }: { chat: string; ids: string[] }, context: ListContext) =>
    (await fetchAnnouncementNodes(chat, context)).some(({ id }) => ids.includes(id!)) ? false : {},
);

function planAppend(
  path: { chat_id: string; block_id: string },
  nodes: readonly Node[],
  context: Context<"docx.v1.chatAnnouncementBlockChildren.create">,
): void {
  const { plan } = context;
  for (const batch of splitIntoBatches(nodes, BATCH_SIZE)) {
    const request = { path, body: { children: batch.map(convertToBlock), index: -1 } };
    const count = { blocks_added: batch.length };
    const response = plan.add("docx.v1.chatAnnouncementBlockChildren.create", request, { count });
    for (const [index, { children }] of batch.entries()) {
      if (children.length === 0) continue;
      const block_id = plan.compute(getCreatedId, { children: response.children, index });
      planAppend({ ...path, block_id }, children, context);
    }
  }
}

export const setAnnouncement: Handler<"docx.set_announcement"> = async ({ chat, markdown }, context) => {
  const nodes = parseMarkdown(markdown, context.tip);
  const allNodes = [...walkNodes(nodes)];
  const path = { chat_id: chat, block_id: chat };
  if (allNodes.some((node) => !SUPPORTED_TYPE.test(node.type) || hasEmbed(node))) {
    throw invalid(
      "markdown for an announcement cannot contain tables, quotes, images or placeholders.",
      "Link to a document instead.",
    );
  }
  if (allNodes.length > MAX_BLOCKS) {
    throw tooLarge(`markdown has ${allNodes.length} blocks, more than ${MAX_BLOCKS}.`, "Link to a document instead.");
  }
  await fetchAnnouncementMetadata(chat, context);
  await resolveMentions(allNodes, context);
  const { plan } = context;
  plan.lock(chat);
  const oldNodes = await plan.watch(readAnnouncementNodes, chat);
  plan.hide("markdown");
  await showMentions(nodes, context);
  await showReplacements([{ removed: oldNodes, added: nodes }], context);
  planAppend(path, preserveNumbering(nodes), context);
  if (oldNodes.length > 0) {
    plan.compute(checkOldContent, { chat, fingerprints: oldNodes.map(computeTreeFingerprint) });
    const request = { path, body: { start_index: 0, end_index: oldNodes.length } };
    plan.add("docx.v1.chatAnnouncementBlockChildren.batchDelete", request, {
      confirm: { operation: confirmOldContentRemoval, input: { chat, ids: oldNodes.map(({ id }) => id) } },
    });
  }
  return { blocks_added: allNodes.length };
};
