/**
 * Reads a document in chunks. A chunk resumes on the page of blocks where the previous one ended, so the total request
 * count is linear in the document's length.
 * @module
 */
import { takeTextPrefix } from "../../../src/utils/text.ts";
import { computeFingerprint } from "../../../src/utils/digest.ts";
import { conflict, invalid } from "../../../src/core/errors.ts";
import type { PageSource } from "../../../src/handler/context.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context, Handler } from "../types.ts";
import { type Block, convertToNode, getHeadingLevel, getMentionedUserIds, isHeading, type Node } from "./blocks.ts";
import { loadEmbedContent } from "./embed_content.ts";
import { type ListState, renderOutlineLine, renderSibling } from "./markdown/render.ts";
import {
  type Branch,
  createBlockSource,
  fetchDocumentMetadata,
  iterateBranches,
  type ListingStart,
  loadLabelContext,
} from "./tree.ts";
import { findSection } from "./sections.ts";

/** A chunk ends at the first top-level block after this many pages, even if it has little text. */
const MAX_PAGES_PER_CHUNK = 40;
const MIN_CHUNK_LENGTH = 200;
const CURSOR_PATTERN = /^(\w+)\.(\d+)\.(\d)\.(\d+)\.(\d+)\.(\w*)\.([\w-]+)(?:\.(.+))?$/s;

interface Cursor extends ListingStart {
  /** The revision of the first chunk, so that an edit based on several chunks is rejected if any of them is stale. */
  revision: number;
  /** The heading level that ends the section, or 0 when reading the whole document. */
  level: number;
  /** The number of the last ordered item. */
  number: number;
  /** The length of the block's text that was already returned. `fingerprint` is the hash of that text. */
  offset: number;
  fingerprint: string;
}

function encodeCursor(
  argumentsHash: string,
  { revision, level, number, offset, fingerprint, block, position }: Cursor,
): string {
  return [argumentsHash, revision, level, number, offset, fingerprint, block, ...position ? [position] : []].join(".");
}

function decodeCursor(argumentsHash: string, token: string): Cursor {
  const [, tokenHash, revision, level, number, offset, fingerprint, block, position] = CURSOR_PATTERN.exec(token) ?? [];
  if (tokenHash !== argumentsHash) {
    const hint = "Repeat the earlier call's arguments with its page_token, or omit page_token.";
    throw invalid("page_token was not issued by this tool for these arguments.", hint);
  }
  return { revision: +revision, level: +level, number: +number, offset: +offset, fingerprint, block, position };
}

/** Looks up each page's mentioned users in one batch, so that rendering finds their names in the cache. */
function prefetchUserNames(source: PageSource<Block>, context: Context<"contact.v3.user.batch">): PageSource<Block> {
  return async (position, size) => {
    const page = await source(position, size);
    await lookUpUserNames(getMentionedUserIds(page.items.map(convertToNode)), context);
    return page;
  };
}

const getJsonLength = (text: string): number => JSON.stringify(text).length - 2;

/**
 * Renders as many `branches` as fit, and returns the cursor of the next chunk. `getMaxLength` returns the length
 * available for text after reserving space for a cursor.
 */
async function renderChunk(
  branches: AsyncIterable<Branch> | Iterable<Branch>,
  start: Cursor,
  renderNode: (node: Node, listState: ListState) => Promise<{ text: string; listState: ListState }>,
  getMaxLength: (cursor: Cursor) => number,
): Promise<{ markdown: string; next?: Cursor }> {
  const visitedPages = new Set<string | undefined>();
  let markdown = "";
  let usedLength = 0;
  let { offset } = start;
  let previous: { length: number; cursor: Cursor } | undefined;
  let listState: ListState = { number: start.number, list: start.number > 0 ? "ordered" : undefined };
  for await (const { node, position } of branches) {
    if (previous && getHeadingLevel(node) <= start.level) break;
    const number = listState.list === "ordered" || node.data.style?.sequence === "auto" ? listState.number : 0;
    const cursor: Cursor = { ...start, position, block: node.id, number, offset: 0, fingerprint: "" };
    const maxLength = getMaxLength(cursor);
    // If this cursor is longer than the previous one, the previous block may no longer fit.
    if (previous?.length && usedLength > maxLength) {
      return { markdown: markdown.slice(0, previous.length), next: previous.cursor };
    }
    if (visitedPages.add(position).size > MAX_PAGES_PER_CHUNK) return { markdown, next: cursor };

    const rendered = await renderNode(node, listState);
    const blockText = markdown ? rendered.text : rendered.text.trimStart();
    if (offset > 0 && computeFingerprint(blockText.slice(0, offset)) !== start.fingerprint) {
      throw conflict("The document has changed at the position of page_token.", "Read it without page_token.");
    }
    const text = blockText.slice(offset);
    if (usedLength + getJsonLength(text) > maxLength) {
      if (markdown) return { markdown, next: cursor };
      const prefix = takeTextPrefix(text, maxLength);
      const end = offset + prefix.length;
      return {
        markdown: prefix,
        next: { ...cursor, offset: end, fingerprint: computeFingerprint(blockText.slice(0, end)) },
      };
    }
    previous = { length: markdown.length, cursor };
    markdown += text;
    usedLength += getJsonLength(text);
    listState = rendered.listState;
    offset = 0;
  }
  return { markdown };
}

export const readDocument: Handler<"docx.read_document"> = async (args, context) => {
  const { document, section, outline = false, page_token } = args;
  const argumentsHash = computeFingerprint(JSON.stringify([document, section, outline]));
  const resumeCursor = page_token === undefined ? undefined : decodeCursor(argumentsHash, page_token);
  const { title, revision } = await fetchDocumentMetadata(document, context);
  const start = resumeCursor ?? { revision, level: 0, number: 0, offset: 0, fingerprint: "" };
  if (start.revision !== revision) context.tip("The document was edited after the first chunk was read.");

  const blockSource = createBlockSource(document, context);
  const needsSectionLookup = section !== undefined && !resumeCursor;
  let branches: AsyncIterable<Branch> | Branch[] = iterateBranches(
    outline || needsSectionLookup ? blockSource : prefetchUserNames(blockSource, context),
    start,
  );
  if (needsSectionLookup) {
    // Detecting an ambiguous heading requires the whole document.
    const allBranches = await Array.fromAsync(branches);
    const range = findSection(allBranches.map(({ node }) => node), section);
    branches = allBranches.slice(range.start, range.end);
    start.level = getHeadingLevel(branches[0].node);
  }

  const renderNode = async (node: Node, listState: ListState): Promise<{ text: string; listState: ListState }> =>
    outline
      ? { text: isHeading(node) ? `\n${renderOutlineLine(node)}` : "", listState }
      : renderSibling(node, listState, {
        ...await loadLabelContext([node], context),
        embedContent: await loadEmbedContent([node], context),
      });
  const header = { title: resumeCursor ? undefined : title, revision: start.revision };
  const envelopeLength = JSON.stringify({ ...header, markdown: "", has_more: true, page_token: "x".repeat(20) }).length;
  const getMaxLength = (cursor: Cursor): number =>
    Math.max(context.budget - envelopeLength - getJsonLength(encodeCursor(argumentsHash, cursor)), MIN_CHUNK_LENGTH);

  const { markdown, next } = await renderChunk(branches, start, renderNode, getMaxLength);
  if (!next && !markdown && !resumeCursor) {
    context.tip(outline ? "The document has no headings." : "The document is empty.");
  }
  if (!next) return { ...header, markdown };
  context.tip("There is more content. Repeat the call with this page_token.");
  return { ...header, markdown, has_more: true, page_token: encodeCursor(argumentsHash, next) };
};
