/**
 * The content that a person sees in an embed, but that is not among the document's blocks: a widget's source, a task,
 * and the blocks of a synced copy. A read shows it under the embed's placeholder, and an edit cannot change it.
 * @module
 */
import { invalid, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { formatDate, formatTime } from "../../../src/handler/time/format.ts";
import { isRecord } from "../../../src/utils/json.ts";
import type { Context } from "../types.ts";
import { createNode, type Node, walkNodes } from "./blocks.ts";
import { parseMarkdown } from "./markdown/parse.ts";
import { createTextRun } from "./markdown/parse_text.ts";
import { renderFence, renderMarkdown } from "./markdown/render.ts";
import { fetchNodes, loadLabelContext } from "./tree.ts";

type EmbedContext = Context<"docx.v1.documentBlockChildren.get" | "task.v2.task.get" | "contact.v3.user.batch">;

const EMBED_WITH_CONTENT = /^(add_ons|reference_synced|task)$/;

/** The payload fields of `add_ons` and `reference_synced` blocks. */
interface EmbedPayload {
  record?: string;
  source_document_id?: string;
  source_block_id?: string;
}

/** A text diagram has its source in `data`. Any other widget's `record` is JSON in a format of its own. */
function renderWidgetRecord(record: string): string {
  try {
    const value: unknown = JSON.parse(record);
    if (isRecord(value) && typeof value.data === "string") return renderFence(value.data, "mermaid");
    return isRecord(value) && Object.keys(value).length === 0 ? "" : renderFence(record, "json");
  } catch {
    return renderFence(record, "");
  }
}

/** A task block holds only the task's id. This renders the task as a todo, with its assignees and due time. */
async function renderTask(task_guid: string, context: EmbedContext): Promise<string> {
  const response = await tryCall(context.call("task.v2.task.get", { path: { task_guid } }));
  if (response instanceof ToolError) {
    context.tip(`Tasks that could not be read are shown by id only: ${response.message}`);
    return "";
  }
  if (!response.task) return "";
  const { summary = "", completed_at, members = [], due } = response.task;
  const dueMs = Number(due?.timestamp);
  // The timestamp of an all-day task is midnight UTC of its date.
  const dueText = dueMs && (due?.is_all_day ? formatDate(dueMs, "UTC") : formatTime(dueMs, context.timeZone));
  const assignees = members.filter(({ role, type = "user" }) => role === "assignee" && type === "user");
  const elements = [
    createTextRun(summary),
    ...assignees.flatMap(({ id }) => [createTextRun(" "), { mention_user: { user_id: id! } }]),
    createTextRun(dueText ? ` (due ${dueText})` : ""),
  ];
  const nodes = [createNode("todo", { elements, style: { done: Number(completed_at) > 0 } })];
  return renderMarkdown(nodes, await loadLabelContext(nodes, context));
}

/** Returns the content of the source of a synced copy, or no nodes if `node` is not one. */
export async function fetchSyncedNodes(node: Node, context: EmbedContext): Promise<Node[]> {
  const { source_document_id: document_id, source_block_id: block_id } = node.data as EmbedPayload;
  if (node.type !== "reference_synced" || !document_id || !block_id) return [];
  const request = { path: { document_id, block_id }, query: { with_descendants: true } };
  const roots = await fetchNodes(context.pages("docx.v1.documentBlockChildren.get", request));
  return roots.flatMap((root) => root.id === block_id ? root.children : root);
}

async function renderEmbedContent(node: Node, context: EmbedContext): Promise<string> {
  const { record } = node.data as EmbedPayload;
  if (node.type === "task" && node.data.task_id) return await renderTask(node.data.task_id, context);
  if (node.children.length > 0) return "";
  if (node.type === "add_ons" && record) return renderWidgetRecord(record);
  const nodes = await tryCall(fetchSyncedNodes(node, context));
  if (nodes instanceof ToolError) {
    context.tip(
      `The text of a block synced from document ${node.data.source_document_id} could not be read: ${nodes.message}`,
    );
    return "";
  }
  return renderMarkdown(nodes, await loadLabelContext(nodes, context));
}

/** Returns the Markdown of each embed among `nodes` and their descendants that has such content, by block id. */
export async function loadEmbedContent(nodes: readonly Node[], context: EmbedContext): Promise<Map<string, string>> {
  const contentById = new Map<string, string>();
  for (const node of walkNodes(nodes)) {
    if (!EMBED_WITH_CONTENT.test(node.type)) continue;
    const markdown = await renderEmbedContent(node, context);
    if (markdown) contentById.set(node.id!, markdown);
  }
  return contentById;
}

/**
 * Removes embed content from the placeholders in `content`, which is parsed Markdown, so that it can be compared with
 * the document's `nodes`. Throws if that content was edited.
 */
export async function removeEmbedContent(
  content: readonly Node[],
  nodes: readonly Node[],
  context: EmbedContext,
): Promise<void> {
  const placeholders = [...walkNodes(content)].filter(({ type, children }) =>
    type === "placeholder" && children.length
  );
  const ids = new Set(placeholders.map(({ id }) => id));
  const embeds = [...walkNodes(nodes)].filter(({ id, children }) => ids.has(id) && children.length === 0);
  const contentById = await loadEmbedContent(embeds, context);
  for (const placeholder of placeholders) {
    const markdown = contentById.get(placeholder.id!);
    if (markdown === undefined) continue;
    if (renderMarkdown(parseMarkdown(markdown, () => {})) !== renderMarkdown(placeholder.children)) {
      throw invalid(
        `markdown differs from the content of block:${placeholder.id}, which is read-only in this document.`,
        "Nothing was written. Keep only its placeholder line. Edit a synced copy in its source document, and a task with the task tools.",
      );
    }
    placeholder.children = [];
  }
}
