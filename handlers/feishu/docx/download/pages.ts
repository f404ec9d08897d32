/**
 * Plans to save documents as Markdown files. One call takes the pages that fit its limits, and a repeat takes the rest.
 * The plan stores each page's text, and only the references of its assets, which are streamed when it runs.
 * @module
 */
import { invalid, partiallyRejected, ToolError } from "../../../../src/core/errors.ts";
import { mapConcurrently } from "../../../../src/handler/concurrency.ts";
import { readWholeFile, requireFileSystem } from "../../../../src/handler/local_files.ts";
import { truncateText } from "../../../../src/utils/text.ts";
import { AssetDownloader } from "./assets.ts";
import { captureError, createDeferralError, isDeferral } from "./deferral.ts";
import {
  countDataEmbeds,
  type DownloadContext,
  listLinkedTokens,
  loadPageContent,
  type PageContent,
  renderPage,
} from "./page_content.ts";
import { formatStamp, getFileState } from "./stamp.ts";

export interface Page {
  /** The document's token. */
  token: string;
  /** The token of its wiki page, which links may use in place of `token`. */
  nodeToken?: string;
  title: string;
  url: string;
  /** Changes when the document is edited. */
  version?: string;
  /** Relative to the output directory. */
  path: string;
}

export interface PageFailure {
  title: string;
  url: string;
  error: ToolError;
}

export interface DownloadResult {
  directory: string;
  pages: number;
  assets: number;
  unchanged?: number;
  remaining?: number;
  failed?: { title: string; url: string; error: string }[];
}

/** The JSON length of the blocks that one call holds in memory. It also bounds the Markdown that the plan stores. */
const MAX_CONTENT_LENGTH = 20_000_000;
/** A larger local file is not read. */
const MAX_COMPARED_BYTES = 20 * 2 ** 20;
export const MAX_LISTED_PAGES = 20;

/** Returns the absolute path of the output directory, which need not exist. */
export async function resolveDirectory(directory: string, context: DownloadContext): Promise<string> {
  const { path, version, isDirectory } = await requireFileSystem(context).getStatus(directory);
  if (isDirectory || !version) return path;
  throw invalid(`directory "${truncateText(directory)}" is a file.`, "Pass a new or existing directory.");
}

/** Returns the text of the file at `path`, or an empty string if there is none. */
async function readLocalText(path: string, context: DownloadContext): Promise<string> {
  const fileSystem = requireFileSystem(context);
  const { size } = await fileSystem.getStatus(path);
  return size && size <= MAX_COMPARED_BYTES ? await (await readWholeFile(await fileSystem.openFile(path))).text() : "";
}

/** A document may be in several pages, through shortcuts. A link to the document itself leads to the first. */
const mapPagePaths = (pages: readonly Page[]): Map<string, string> =>
  new Map(pages.toReversed().flatMap(({ token, nodeToken = token, path }) => [[token, path], [nodeToken, path]]));

function reportFailures(failures: readonly PageFailure[], context: DownloadContext): DownloadResult["failed"] {
  if (failures.length === 0) return;
  const [{ title, error }] = failures;
  context.partial(partiallyRejected(
    `${failures.length} of the pages could not be downloaded in full, such as "${
      truncateText(title)
    }": ${error.message}`,
    error.info.hint,
  ));
  context.plan.note("unreadable_pages", { count: failures.length });
  return failures.slice(0, MAX_LISTED_PAGES).map(({ title, url, error }) => ({ title, url, error: error.message }));
}

/** Reads as many of `pages` as fit in the call. The result has an error for each other page. */
async function loadContents(
  pages: readonly Page[],
  downloader: AssetDownloader,
  context: DownloadContext,
): Promise<Map<Page, PageContent | ToolError>> {
  let contentLength = 0;
  async function loadContent({ token }: Page): Promise<PageContent> {
    if (contentLength > MAX_CONTENT_LENGTH || downloader.isFull) throw createDeferralError();
    const content = await loadPageContent(token, downloader, context);
    contentLength += JSON.stringify(content.nodes).length;
    return content;
  }
  return new Map(await mapConcurrently(pages, async (page) => [page, await captureError(loadContent(page))] as const));
}

/** Plans to save `text` at `path`, and returns true, unless the file already contains it. */
export async function planTextFile(path: string, text: string, context: DownloadContext): Promise<boolean> {
  if (text === await readLocalText(path, context)) return false;
  await context.plan.saveFile(path, text);
  return true;
}

/** Plans to save `pages` in the absolute `directory`. `listingFailures` are reported with its own. */
export async function planPages(
  { pages, directory, listingFailures = [] }: {
    pages: readonly Page[];
    directory: string;
    listingFailures?: readonly PageFailure[];
  },
  context: DownloadContext,
): Promise<DownloadResult> {
  const allPaths = mapPagePaths(pages);
  const states = await mapConcurrently(
    pages,
    async (page) => getFileState(await readLocalText(`${directory}/${page.path}`, context), page, allPaths),
  );
  const { stale = [], incomplete = [], complete = [] } = Object.groupBy(pages, (_, index) => states[index]);
  const downloader = new AssetDownloader(directory, context);
  // Incomplete pages come last, so that assets that always fail cannot keep a repeat from making progress.
  const contents = await loadContents([...stale, ...incomplete], downloader, context);
  const deferredPages = stale.filter((page) => isDeferral(contents.get(page)));
  const failures = [
    ...listingFailures,
    ...incomplete.filter((page) => isDeferral(contents.get(page))).map((page) => (
      { ...page, error: partiallyRejected("An earlier call could not download all of its assets.", "Repeat the call.") }
    )),
  ];

  // A link to an unreadable page keeps its URL.
  const pagePaths = mapPagePaths(
    pages.filter((page) => !(contents.get(page) instanceof ToolError) || isDeferral(contents.get(page))),
  );
  const counts = { saved: 0, unchanged: complete.length, dataEmbeds: 0 };
  for (const [page, content] of contents) {
    if (isDeferral(content)) continue;
    const error = content instanceof ToolError ? content : content.errors.at(0);
    if (error) failures.push({ ...page, error });
    if (content instanceof ToolError) continue;
    const stamp = formatStamp(page, { linkedTokens: listLinkedTokens(content), isComplete: !error }, pagePaths);
    const text = `${renderPage(page, content, pagePaths)}\n\n${stamp}\n`;
    counts[await planTextFile(`${directory}/${page.path}`, text, context) ? "saved" : "unchanged"]++;
    counts.dataEmbeds += countDataEmbeds(content);
  }

  if (counts.dataEmbeds > 0) {
    context.tip(`Embedded sheets, Bases and diagrams are left out (${counts.dataEmbeds}). Each links to its page.`);
  }
  if (deferredPages.length > 0) {
    // A pending result without progress would invite an endless loop.
    if (counts.saved + downloader.plannedCount === 0) throw contents.get(deferredPages[0]);
    context.pending();
    context.plan.note("remaining_pages", { count: deferredPages.length });
    context.tip("Pages remain. Repeat the call, without an idempotency_key: it skips the saved pages.");
  }
  return {
    directory,
    pages: counts.saved,
    assets: downloader.plannedCount,
    unchanged: counts.unchanged || undefined,
    remaining: deferredPages.length || undefined,
    failed: reportFailures(failures, context),
  };
}
