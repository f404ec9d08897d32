/**
 * Downloads a wiki space, or a page with its descendants, as Markdown files.
 * @module
 */
import { tooLarge, ToolError } from "../../../src/core/errors.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { prefixError } from "../../../src/handler/error_capture.ts";
import { computeDigest } from "../../../src/utils/digest.ts";
import { captureError, isDeferral, requireTime, reserveSaveTime } from "../docx/download/deferral.ts";
import { ASSET_DIRECTORY, PathAllocator } from "../docx/download/layout.ts";
import {
  MAX_LISTED_PAGES,
  type Page,
  type PageFailure,
  planPages,
  planTextFile,
  resolveDirectory,
} from "../docx/download/pages.ts";
import { buildFileUrl } from "../shared/urls.ts";
import type { Api, Handler } from "../types.ts";
import { findNode } from "./resolve.ts";

type WikiContext = Parameters<Handler<"wiki.download_pages">>[1];
type ListedNode = Api["wiki.v2.spaceNode.list"]["item"];
type WikiNode = Pick<ListedNode, "node_token" | "obj_token" | "obj_type" | "title" | "has_child" | "obj_edit_time">;
/** The children of each listed page, by its node token. Those of the space are under the empty string. */
type Listing = Map<string, WikiNode[]>;

interface Tree {
  pages: Page[];
  listingFailures: PageFailure[];
  leftOut: { title: string; type: string; url: string }[];
}

const MAX_PAGE_COUNT = 5000;
const LISTING_TTL_SECONDS = 600;

const selectFields = ({ node_token, obj_token, obj_type, title, has_child, obj_edit_time }: WikiNode): WikiNode => (
  { node_token, obj_token, obj_type, title, has_child, obj_edit_time }
);

/** Lists the tree one level at a time, and adds each page's children to `listing`. A deferral throws. */
async function listTree(
  { space_id, node_token }: { space_id: string; node_token?: string },
  listing: Listing,
  context: WikiContext,
): Promise<Tree> {
  async function listChildren(parent: string): Promise<WikiNode[]> {
    if (!listing.has(parent)) {
      await requireTime(context);
      const request = { path: { space_id }, query: { parent_node_token: parent || undefined } };
      listing.set(parent, (await context.all("wiki.v2.spaceNode.list", request, MAX_PAGE_COUNT)).map(selectFields));
    }
    return listing.get(parent)!;
  }

  const urlPrefix = await buildFileUrl({ type: "wiki", token: "" }, context);
  const allocator = new PathAllocator();
  const visitedTokens = new Set<string>();
  const tree: Tree = { pages: [], listingFailures: [], leftOut: [] };
  let level = [{ nodes: node_token ? [await findNode(node_token, context)] : await listChildren(""), directory: "" }];
  while (level.length > 0) {
    const parents = [];
    for (const { nodes, directory } of level) {
      for (const { node_token: nodeToken = "", obj_token = "", obj_type: type, title = "", ...node } of nodes) {
        if (visitedTokens.has(nodeToken)) continue;
        visitedTokens.add(nodeToken);
        const { path, childDirectory } = allocator.allocatePath(directory, title, nodeToken);
        const url = urlPrefix + nodeToken;
        if (type !== "docx") tree.leftOut.push({ title, type, url });
        else tree.pages.push({ token: obj_token, nodeToken, title, url, path, version: node.obj_edit_time });
        if (node.has_child) parents.push({ nodeToken, title, url, childDirectory });
      }
    }
    if (visitedTokens.size > MAX_PAGE_COUNT) {
      throw tooLarge(`wiki has more than ${MAX_PAGE_COUNT} pages.`, "Download each of its top pages separately.");
    }
    const results = await mapConcurrently(parents, ({ nodeToken }) => captureError(listChildren(nodeToken)));
    level = parents.flatMap(({ title, url, childDirectory }, index) => {
      const nodes = results[index];
      if (!(nodes instanceof ToolError)) return { nodes, directory: childDirectory };
      if (isDeferral(nodes)) throw createUnfinishedListingError(nodes, visitedTokens.size);
      tree.listingFailures.push({ title, url, error: prefixError("Its subpages could not be listed", nodes) });
      return [];
    });
  }
  return tree;
}

function createUnfinishedListingError(cause: ToolError, pageCount: number): ToolError {
  const { info } = prefixError(`Listing the wiki stopped after ${pageCount} pages, and nothing was saved`, cause);
  const hint =
    "Repeat the call in a minute: a running server continues the listing. Or download each top page separately.";
  return new ToolError({ ...info, hint });
}

export const downloadPages: Handler<"wiki.download_pages"> = async (args, callContext) => {
  const context = reserveSaveTime(callContext);
  const directory = await resolveDirectory(args.directory, context);
  // Feishu lists 100 parents a minute, so the listing is kept until the download is complete. A write evicts the keys
  // that contain its targets, and so this key is a digest.
  const cacheKey = `wiki_listing:${await computeDigest([args.wiki, directory])}`;
  const listing: Listing = new Map(context.cache.get<[string, WikiNode[]][]>(cacheKey));
  const { leftOut, ...tree } = await listTree(args.wiki, listing, context)
    .finally(() => context.cache.set(cacheKey, [...listing], LISTING_TTL_SECONDS));
  const result = await planPages({ ...tree, directory }, context);
  if (!result.remaining) context.cache.set(cacheKey, []);

  if (leftOut.length === 0) return result;
  context.plan.note("left_out_pages", { count: leftOut.length });
  context.tip(
    `Pages that are not documents are left out (${leftOut.length}). Save one with drive.download_file, ` +
      "after drive.export_file unless it is an uploaded file.",
  );
  if (leftOut.length > MAX_LISTED_PAGES) {
    const path = `${directory}/${ASSET_DIRECTORY}/left_out.json`;
    await planTextFile(path, JSON.stringify(leftOut, undefined, 2), context);
    context.tip(`left_out has the first ${MAX_LISTED_PAGES}. All are listed in ${path}.`);
  }
  return { ...result, left_out: leftOut.slice(0, MAX_LISTED_PAGES) };
};
