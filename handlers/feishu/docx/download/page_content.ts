/**
 * Reads a document, and renders it as Markdown whose images, attachments and links point to local files.
 * @module
 */
import type { Handlers } from "../../../../generated/feishu/api.ts";
import { ToolError } from "../../../../src/core/errors.ts";
import { mapConcurrently } from "../../../../src/handler/concurrency.ts";
import { prefixError, tryCall } from "../../../../src/handler/error_capture.ts";
import type { Context } from "../../types.ts";
import { createNode, type Element, type Node, walkNodes } from "../blocks.ts";
import { fetchSyncedNodes, loadEmbedContent } from "../embed_content.ts";
import { type BlockLabels, renderMarkdown } from "../markdown/render.ts";
import { decodeUrl } from "../markdown/render_text.ts";
import { createBlockSource, fetchNodes, loadLabelContext } from "../tree.ts";
import type { Asset, AssetDownloader } from "./assets.ts";
import { isDeferral, requireTime } from "./deferral.ts";
import { getRelativeUrl } from "./layout.ts";

export type DownloadContext = Context<
  Handlers["docx.download_document"]["calls"] & Handlers["wiki.download_pages"]["calls"]
>;

export interface PageContent {
  nodes: Node[];
  labels: BlockLabels;
  /** The relative path of each asset that could be downloaded, by token. */
  assetPaths: Map<string, string>;
  /** The reasons that parts of the page are missing. */
  errors: ToolError[];
}

/** Blocks that only arrange or wrap their children. */
const CONTAINER_TYPE = /^(grid|grid_column|view|source_synced|reference_synced)$/;
/** Blocks whose data is not in the document. */
const DATA_EMBED_TYPE = /^(sheet|bitable|board|mindnote|diagram)$/;
const PAGE_URL = /^https?:\/\/[^/]+\/(?:wiki|docx)\/(\w+)/;

const unwrapContainers = (nodes: readonly Node[]): Node[] =>
  nodes.flatMap((node) => {
    const children = unwrapContainers(node.children);
    return CONTAINER_TYPE.test(node.type) && children.length > 0 ? children : { ...node, children };
  });

function listAssets({ type, data: { token, name, elements = [] } }: Node): Asset[] {
  if (token && (type === "image" || type === "file")) return [{ token, name, isImage: type === "image" }];
  return elements.flatMap(({ file }) => file?.file_token ? { token: file.file_token } : []);
}

/** Reads the document `token`, and plans the downloads of its assets. A deferral throws. */
export async function loadPageContent(
  token: string,
  downloader: AssetDownloader,
  context: DownloadContext,
): Promise<PageContent> {
  const errors: ToolError[] = [];
  function recordError(subject: string, error: ToolError): void {
    if (isDeferral(error)) throw error;
    errors.push(prefixError(subject, error));
  }
  const fetchBlocks = createBlockSource(token, context);
  const roots = await fetchNodes((position, size) => requireTime(context).then(() => fetchBlocks(position, size)));
  for (const node of [...walkNodes(roots)].filter(({ children }) => children.length === 0)) {
    const children = await tryCall(fetchSyncedNodes(node, context));
    if (children instanceof ToolError) recordError(`Block synced from ${node.data.source_document_id}`, children);
    else node.children = children;
  }
  const nodes = unwrapContainers(roots);
  const assets = [...walkNodes(nodes)].flatMap(listAssets);
  const paths = await mapConcurrently(assets, (asset) => downloader.resolvePath(asset));
  const assetPaths = new Map<string, string>();
  for (const [index, path] of paths.entries()) {
    if (path instanceof ToolError) recordError(`media:${assets[index].token}`, path);
    else assetPaths.set(assets[index].token, path);
  }
  const embeds = [...walkNodes(nodes)].filter(({ type }) => type === "task" || type === "add_ons");
  const embedContent = await loadEmbedContent(embeds, context);
  const labels = { ...await loadLabelContext(nodes, context), embedContent, isPreview: true };
  return { nodes, labels, assetPaths, errors };
}

export const countDataEmbeds = ({ nodes }: PageContent): number =>
  [...walkNodes(nodes)].filter(({ type }) => DATA_EMBED_TYPE.test(type)).length;

/** Returns the token of the wiki page or document that `element` links to. */
function getLinkedToken({ text_run, mention_doc, link_preview }: Element): string | undefined {
  const url = (text_run?.text_element_style?.link ?? mention_doc ?? link_preview)?.url;
  return (url && PAGE_URL.exec(decodeUrl(url))?.[1]) || mention_doc?.token;
}

export function listLinkedTokens({ nodes }: PageContent): string[] {
  const elements = [...walkNodes(nodes)].flatMap(({ data }) => data.elements ?? []);
  return [...new Set(elements.flatMap((element) => getLinkedToken(element) ?? []))];
}

/** Renders the page that is saved at `page.path`. `pagePaths` has the paths of the pages to link to, by token. */
export function renderPage(
  page: { title: string; path: string; url: string },
  { nodes, labels, assetPaths }: PageContent,
  pagePaths: ReadonlyMap<string, string>,
): string {
  function createLink(content: string, path: string, style = {}): Element {
    const link = { url: encodeURIComponent(getRelativeUrl(page.path, path)) };
    return { text_run: { content, text_element_style: { ...style, link } } };
  }
  function relinkElement(element: Element): Element {
    const { text_run, mention_doc, link_preview, file } = element;
    const path = file ? assetPaths.get(file.file_token ?? "") : pagePaths.get(getLinkedToken(element) ?? "");
    if (!path) return element;
    const label = text_run?.content ?? ((mention_doc ?? link_preview)?.title || path.split("/").at(-1)!);
    return createLink(label, path, text_run?.text_element_style);
  }
  function relinkNode(node: Node): Node {
    const { type, data } = node;
    const path = assetPaths.get(data.token ?? "");
    if (path && type === "image") return { ...node, source: getRelativeUrl(page.path, path) };
    if (path) return createNode("text", { elements: [createLink(data.name || path, path)] });
    const elements = type === "code" ? data.elements : data.elements?.map(relinkElement);
    return { ...node, data: { ...data, elements }, children: node.children.map(relinkNode) };
  }
  const heading = createNode("heading1", { elements: [{ text_run: { content: page.title } }] });
  return renderMarkdown([heading, ...nodes.map(relinkNode)], { ...labels, documentUrl: page.url });
}
