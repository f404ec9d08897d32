/**
 * Finds a document by its title, and text within a document.
 * @module
 */
import { invalid, notFound } from "../../../src/core/errors.ts";
import {
  collectSearchResults,
  normalizeName,
  normalizeText,
  selectSearchResult,
} from "../../../src/handler/matching.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { loadPreviewName, resolveLink } from "../shared/links.ts";
import type { Codec, CodecContext, Handler } from "../types.ts";
import { getPlainText, isEmbed, type Node, walkNodes } from "./blocks.ts";
import { loadEmbedContent } from "./embed_content.ts";
import { describeEmbed } from "./markdown/render.ts";
import { findSection, formatHeadingPath, listHeadings } from "./sections.ts";
import { createBlockSource, fetchNodes, loadLabelContext } from "./tree.ts";

/** A URL, with or without a scheme. */
const LINK = /https?:\/\/|\w\.[a-z]{2,20}(:\d{1,5})?\/\w{1,20}\//;
/** An alphanumeric word that is as long as a token, or that mixes lowercase letters and digits. */
const TOKEN = /^(?=.{20}|(?=.*[a-z]).*\d)[A-Za-z\d_]+$/;
const MAX_QUERY_LENGTH = 50;
const SNIPPET_MARGIN = 80;

/** Returns the link of the document titled `input`. A single word that matches no title is returned as a token. */
async function findDocumentLink(input: string, context: CodecContext<"document">): Promise<string> {
  const mayBeToken = /^[\w-]+$/.test(input);
  if (!context.can("search.v2.docWiki.search")) {
    if (mayBeToken) return input;
    throw invalid(
      `document "${truncateText(input)}" is not a link or token, and only a signed-in user can search by title.`,
      "Pass the document's link.",
    );
  }
  const filter = { doc_types: ["DOCX" as const], only_title: true };
  const bareTitle = input.replace(/^《([^《》]+)》$/, "$1");
  const query = [...bareTitle].slice(0, MAX_QUERY_LENGTH).join("");
  const results = await collectSearchResults(
    context.pages("search.v2.docWiki.search", { body: { query, doc_filter: filter, wiki_filter: filter } }),
  );
  const hits = results.hits.map(({ title_highlighted: title = "", result_meta: meta }) => ({
    id: meta?.url ?? meta?.token ?? "",
    name: title.replace(/<\/?hb?>/g, ""),
    owner: meta?.owner_name,
  }));
  if (hits.length === 0 && mayBeToken) return input;
  if (hits.length === 0) {
    throw notFound(
      `No document matches "${truncateText(bareTitle)}".`,
      "Check the spelling, or pass the link. A new document is not searchable at once.",
    );
  }
  // The title marks may be part of the title.
  const title = hits.some(({ name }) => normalizeName(name) === normalizeName(input)) ? input : bareTitle;
  return selectSearchResult(title, { ...results, hits }, { entityType: "document", context }).id;
}

export const documentCodec: Codec<"document"> = async (input, context) => {
  const link = LINK.test(input) || TOKEN.test(input) ? input : await findDocumentLink(input, context);
  const file = await resolveLink(link, ["docx"], context);
  return { value: file.token, shown: await loadPreviewName(file, context) };
};

/** Returns the part of `text` around the first match of the normalized `query`, or undefined if there is none. */
function findSnippet(text: string, query: string): string | undefined {
  const normalizedIndex = normalizeText(text).indexOf(query);
  if (normalizedIndex < 0) return;
  // Normalization changes lengths, so the index in `text` is found by binary search over its prefixes.
  let low = 0;
  for (let high = text.length; low < high;) {
    const middle = (low + high) >> 1;
    if (normalizeText(text.slice(0, middle + 1)).length <= normalizedIndex) low = middle + 1;
    else high = middle;
  }
  const start = Math.max(low - SNIPPET_MARGIN, 0);
  const end = low + query.length + SNIPPET_MARGIN;
  return `${start > 0 ? "…" : ""}${text.slice(start, end).toWellFormed()}${end < text.length ? "…" : ""}`;
}

export const findText: Handler<"docx.find_text"> = async ({ document, query, section }, context) => {
  const nodes = await fetchNodes(createBlockSource(document, context));
  const { start, end } = section === undefined ? { start: 0, end: nodes.length } : findSection(nodes, section);
  const searchedNodes = nodes.slice(start, end);
  const { names } = await loadLabelContext(searchedNodes, context);
  const embedContent = await loadEmbedContent(searchedNodes, context);
  function getVisibleText(node: Node): string {
    if (node.type === "view") return "";
    if (isEmbed(node)) return [describeEmbed(node), embedContent.get(node.id!) ?? []].flat().join("\n");
    const elements = node.data.elements?.map((element) =>
      element.mention_user ? { text_run: { content: `@${names.get(element.mention_user.user_id) ?? ""}` } } : element
    );
    return node.data.caption?.content ?? getPlainText({ ...node, data: { elements } });
  }

  const pathsById = new Map(listHeadings(nodes).map((heading) => [heading.id, formatHeadingPath(heading)]));
  const normalizedQuery = normalizeText(query);
  let path: string | undefined;
  return [...walkNodes(searchedNodes)].flatMap((node) => {
    path = pathsById.get(node.id!) ?? path;
    const text = findSnippet(getVisibleText(node), normalizedQuery);
    return text === undefined ? [] : { block_id: node.id!, type: node.type, section: path, text };
  });
};
