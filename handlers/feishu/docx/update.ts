/**
 * Handlers that update a block's text in place, so that every block keeps its id.
 * @module
 */
import { ambiguous, invalid, notFound } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { PeopleContext } from "../shared/people.ts";
import type { Handler } from "../types.ts";
import {
  convertToNode,
  createNode,
  type Element,
  getPlainText,
  hasEmbed,
  isEmbed,
  type Node,
  walkNodes,
} from "./blocks.ts";
import { fetchBlock } from "./inspect.ts";
import { parseInlineMarkdown } from "./markdown/parse.ts";
import { createTextRun } from "./markdown/parse_text.ts";
import { resolveMentions } from "./mentions.ts";
import { describeBlock, showMentions } from "./preview.ts";
import { getSearchText, mergeMarkdownText, mergePlainText, NON_TEXT_SENTINEL, replaceInElements } from "./text_diff.ts";
import { createTextUpdate, getTextState, planTextUpdates, UNCHANGED_TIP } from "./text_updates.ts";
import { createBlockSource, expectRevision, fetchNodes, fetchNodesForEdit, type TreeContext } from "./tree.ts";
import { findSection, findSectionEnd } from "./sections.ts";

const EXCERPT_PADDING = 30;

function findOccurrences(phrase: string, text: string): number[] {
  const starts = [];
  for (let index = text.indexOf(phrase); index >= 0; index = text.indexOf(phrase, index + phrase.length)) {
    starts.push(index);
  }
  return starts;
}

/** Returns the blocks among `nodes` and their descendants whose text contains `phrase`. */
function findMatches(nodes: readonly Node[], phrase: string): { node: Node; text: string; starts: number[] }[] {
  return [...walkNodes(nodes)].filter((node) => !isEmbed(node)).flatMap((node) => {
    const text = getSearchText(node.data.elements);
    const starts = findOccurrences(phrase, text);
    return starts.length > 0 ? { node, text, starts } : [];
  });
}

const getMatchContent = ({ node }: { node: Node }): unknown[] => [node.id, node.data.elements];

/** Covers new occurrences too, since they change the meaning of `all` and of a unique match. */
const readMatches = defineOperation(
  "docx.read_matches",
  async ({ document, heading, find }: { document: string; heading?: string; find: string }, context: TreeContext) => {
    const nodes = await fetchNodes(createBlockSource(document, context));
    const start = heading ? nodes.findIndex(({ id }) => id === heading) : 0;
    if (start < 0) return [];
    return findMatches(heading ? nodes.slice(start, findSectionEnd(nodes, start)) : nodes, find).map(getMatchContent);
  },
);

export const replaceText: Handler<"docx.replace_text"> = async (args, context) => {
  const { document, find, replace = "", section, all } = args;
  const { nodes } = await fetchNodesForEdit(args, context);
  const { start, end } = section === undefined ? { start: 0, end: nodes.length } : findSection(nodes, section);
  const matches = findMatches(nodes.slice(start, end), find);
  const matchCount = matches.reduce((sum, { starts }) => sum + starts.length, 0);
  if (matchCount === 0) {
    throw notFound(
      `find "${truncateText(find)}" does not occur in the text.`,
      "Pass the exact text from one paragraph, without Markdown.",
    );
  }
  if (matchCount > 1 && !all) {
    const candidates = matches.slice(0, 10).flatMap(({ node, text, starts }) =>
      starts.slice(0, 3).map((index) => ({
        block_id: node.id,
        text: truncateText(text.slice(Math.max(index - EXCERPT_PADDING, 0), index + find.length + EXCERPT_PADDING), 120)
          .replaceAll(
            NON_TEXT_SENTINEL,
            "…",
          )
          .toWellFormed(),
      }))
    ).slice(0, 10);
    const hint = "Nothing was written. Add surrounding text to find, pass section, or set all.";
    throw ambiguous(`find "${truncateText(find)}" occurs ${matchCount} times.`, hint, { candidates });
  }
  const updates = matches.flatMap(({ node }) =>
    createTextUpdate(node, { elements: replaceInElements(node.data.elements!, find, replace) })
  );
  if (updates.length === 0) context.tip(UNCHANGED_TIP);
  const { plan } = context;
  const heading = section === undefined ? undefined : nodes[start];
  if (heading) plan.show("section", getPlainText(heading));
  plan.note("match_totals", { matches: matchCount, blocks: matches.length });
  expectRevision(args, context);
  plan.expect(readMatches, { document, heading: heading?.id, find }, matches.map(getMatchContent));
  const revision = await planTextUpdates({ document, updates, isFirstBatchWatched: true }, context);
  return { replaced: matchCount, revision };
};

async function parseBlockText(node: Node, text: string, context: PeopleContext): Promise<Element[]> {
  if (hasEmbed(node)) {
    throw invalid(
      `Block ${node.id} contains an inline element that setting text would lose.`,
      "Use docx.replace_text.",
    );
  }
  if (node.type === "code") return mergePlainText(node.data.elements!, text);
  const edited = createNode("text", { elements: parseInlineMarkdown(text, context.tip) });
  if (!edited.data.elements) {
    throw invalid("text cannot contain an image or a placeholder.", "Add blocks with docx.insert_content.");
  }
  await resolveMentions([edited], context);
  return mergeMarkdownText(node.data.elements!, edited.data.elements);
}

export const updateBlock: Handler<"docx.update_block"> = async (args, context) => {
  const { document, text, done } = args;
  const node = convertToNode(await fetchBlock(args, context));
  if (!node.data.elements || isEmbed(node)) {
    throw invalid(
      `A ${node.type} block has no text to set.`,
      "Find the child block that has the text with docx.list_child_blocks.",
    );
  }
  if (done !== undefined && node.type !== "todo") {
    throw invalid(`done requires a todo block, but the block type is ${node.type}.`, "Omit done.");
  }
  const after = { elements: text === undefined ? undefined : await parseBlockText(node, text, context), done };
  context.plan.show("block", describeBlock(node));
  context.plan.hide("text", "done");
  await showMentions([createNode("text", { elements: after.elements })], context);
  const updates = createTextUpdate(node, after);
  if (updates.length === 0) context.tip(UNCHANGED_TIP);
  return { revision: await planTextUpdates({ document, updates }, context) };
};

export const renameDocument: Handler<"docx.rename_document"> = async ({ document, title }, context) => {
  // The title is the text of the root block.
  const root = convertToNode(await fetchBlock({ document, block: document }, context));
  const after = { elements: [createTextRun(title)] };
  context.plan.hide("title");
  const updates = [{ id: document, before: getTextState(root, after), after }];
  return { revision: await planTextUpdates({ document, updates }, context) };
};
