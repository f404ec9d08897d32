/**
 * The API cannot move a block, change its type, or split or join blocks, so such content is recreated. This copies to
 * it what Markdown does not express, and rejects the edit if something cannot be copied.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { collectWords, computeSimilarity } from "../../../src/utils/sequence_diff.ts";
import { createNode, type Element, getPlainText, hasEmbed, type Node, walkNodes } from "./blocks.ts";
import type { TextUpdate } from "./confirm.ts";
import { renderNode } from "./markdown/render.ts";
import { convertToRestorableNodes, type Loss } from "./restore.ts";
import { listCommentIds, mergeMarkdownText } from "./text_diff.ts";

/** Text that leaves its block, and has attributes that Markdown does not express. */
interface Source {
  elements: Element[];
  text: string;
  words: Set<string>;
  /** Set if the block is kept: its text after the edit. */
  remainingText?: string;
}

const MIN_SIMILARITY = 0.7;
/** Shorter text occurs in another block by coincidence. */
const MIN_FRAGMENT_LENGTH = 4;
/** Limits the search for text that was both moved and edited. */
const MAX_COMPARISONS = 500_000;
const HIDDEN_ATTRIBUTE = /"(text_color|background_color|comment_ids|mention_doc)":/;

const getText = (elements: Element[] = []): string => getPlainText(createNode("text", { elements })).trim();
const containsFragment = (text: string, fragment: string): boolean =>
  fragment.length >= MIN_FRAGMENT_LENGTH && text.includes(fragment);

function throwLoss(subject: string): never {
  throw invalid(
    `markdown moves, splits, joins or changes the type of a block, which would lose ${subject}.`,
    "Nothing was written. Keep the block's position and type, or remove it with docx.delete_blocks first.",
  );
}

/** A comment cannot be anchored in another block than its own, whose elements are `ownElements`. */
function assertNoMovedComments(elements: Element[] = [], ownElements: Element[] = []): void {
  const ownIds = new Set(listCommentIds(ownElements));
  const anchor = elements.find((element) => listCommentIds([element]).some((id) => !ownIds.has(id)));
  if (anchor) throwLoss(`the comment on "${truncateText(getText([anchor]) || getText(elements), 40)}"`);
}

/** Returns copies of the stored `nodes` that can be created. */
function copyNodes(nodes: readonly Node[]): Node[] {
  for (const { data } of walkNodes(nodes)) assertNoMovedComments(data.elements);
  const losses: Loss[] = [];
  const copies = convertToRestorableNodes(nodes, losses);
  if (losses.length > 0) throwLoss(losses[0].part === "merge" ? "merged table cells" : `block:${losses[0].node.id}`);
  return copies;
}

/** Gives the parsed cell `edited` the blocks of the cell `stored`, which has the same Markdown. */
export function preserveMovedCell(stored: Node, edited: Node): void {
  if (!walkNodes([edited]).some(hasEmbed)) edited.children = copyNodes(stored.children);
}

function createSource(elements: Element[] = [], remainingElements?: Element[]): Source[] {
  if (!HIDDEN_ATTRIBUTE.test(JSON.stringify(elements))) return [];
  const text = getText(elements);
  return [{
    elements,
    text,
    words: collectWords(text),
    remainingText: remainingElements && getText(remainingElements),
  }];
}

/** Returns the source from which `text` was split off, or of which it is an edited copy. */
function findSource(text: string, sources: readonly Source[]): Source | undefined {
  const words = collectWords(text);
  return sources.find((source) =>
    (containsFragment(source.text, text) && !source.remainingText?.includes(text)) ||
    (source.remainingText === undefined && computeSimilarity(source.words, words) >= MIN_SIMILARITY)
  );
}

/** Copies the attributes of removed blocks whose text `update` adds to its block. */
function preserveJoinedText({ before, after }: TextUpdate, removedSources: readonly Source[]): void {
  if (!before.elements || !after.elements) return;
  const [oldText, text] = [before.elements, after.elements].map(getText);
  const joined = removedSources.filter((source) =>
    containsFragment(text, source.text) && !oldText.includes(source.text)
  );
  if (joined.length === 0) return;
  const parts = [{ elements: before.elements, text: oldText }, ...joined]
    .sort((a, b) => text.indexOf(a.text) - text.indexOf(b.text));
  after.elements = mergeMarkdownText(parts.flatMap(({ elements }) => elements), after.elements);
  assertNoMovedComments(after.elements, before.elements);
}

/** Modifies the `added` nodes and the `updates` in place. */
export function preserveMovedContent(
  { updates, replacements }: { updates: TextUpdate[]; replacements: { nodes: Node[]; added: Node[] }[] },
): void {
  const addedNodes = replacements.flatMap(({ added }) => added);
  const removedNodes = [...walkNodes(replacements.flatMap(({ nodes }) => nodes))];
  const movableNodes = removedNodes.filter(({ type }) => !/^(table_cell|grid_column)$/.test(type)).reverse();
  const nodesByKey = Map.groupBy(addedNodes.length > 0 ? movableNodes : [], (node) => renderNode(node));
  const nodesByContent = Map.groupBy(movableNodes, (node) => node.source ?? getPlainText(node).trim());
  const removedSources = removedNodes.flatMap(({ data }) => createSource(data.elements));
  const sources = [
    ...removedSources,
    ...updates.flatMap(({ before, after }) => createSource(before.elements, after.elements)),
  ];
  const canSearch = sources.length * ([...walkNodes(addedNodes)].length + updates.length) <= MAX_COMPARISONS;

  function preserveNode(node: Node): void {
    const key = node.type === "table_cell" ? "" : renderNode(node);
    const stored = key && !walkNodes([node]).some(hasEmbed) && nodesByKey.get(key)?.pop();
    if (stored && (stored.children.length === 0 || stored.type === node.type)) {
      return void Object.assign(node, copyNodes([stored])[0]);
    }
    node.children.forEach(preserveNode);
    const { elements } = node.data;
    const content = node.source ?? getText(elements);
    const original = content ? nodesByContent.get(content)?.pop() : undefined;
    if (node.source && original) {
      const { width, height, align } = original.data;
      node.data = { ...node.data, width, height, align };
    }
    if (!elements || !content || node.type === "code" || hasEmbed(node)) return;
    const storedElements = original?.data.elements ?? (canSearch ? findSource(content, sources)?.elements : undefined);
    if (!storedElements) return;
    node.data.elements = mergeMarkdownText(storedElements, elements);
    assertNoMovedComments(node.data.elements);
    if (node.data.elements.some(({ link_preview }) => link_preview)) {
      throwLoss(`a link preview in "${truncateText(content, 40)}"`);
    }
    const { align, background_color } = original?.data.style ?? {};
    if (align || background_color) node.data.style = { ...node.data.style, align, background_color };
  }
  addedNodes.forEach(preserveNode);
  if (canSearch) updates.forEach((update) => preserveJoinedText(update, removedSources));
}
