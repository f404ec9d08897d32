import type { UnknownRecord } from "../../utils/json.ts";
import { computeFingerprint } from "../../utils/digest.ts";
import { invalid, ToolError } from "../../core/errors.ts";
import type { ListResult, Page, PageSource } from "../../handler/context.ts";
import { type Cursor, decodeCursor, encodeCursor } from "./cursor.ts";
import { type CallContext, type ExecutionState, getResultBudget, type Outcome } from "../context.ts";

const ITEM_LIMITS = { default: 50, fetchAll: 1000, max: 10_000 };
/** Limits the requests of one call, even if every page is empty. */
const MAX_PAGES = { default: 50, script: 2000 };
const LIST_CHANGED_TIP =
  "The list has changed since the last call, so an item may be missed or repeated. To restart, omit page_token.";

/** A fetched page, and the range of its items that the result includes. */
interface FetchedPage {
  position?: string;
  page: Page<unknown>;
  startIndex: number;
  count: number;
}

const hashItem = (item: unknown): string => computeFingerprint(JSON.stringify(item));

function toPageSource(listing: ListResult<unknown, unknown>): PageSource<unknown> {
  if (typeof listing === "function") return listing;
  return () => Promise.resolve("items" in listing ? listing : { items: listing });
}

/** Hashes the items on both sides of `skip`, because the last returned item is the most likely to be modified. */
const computeAnchor = ({ items }: Page<unknown>, skip: number): string =>
  skip === 0 ? "" : `${hashItem(items[skip - 1])}_${hashItem(items[skip])}`;

/** Returns the index in the refetched `page` at which the cursor resumes, or undefined if its anchor is gone. */
function findResumeIndex(page: Page<unknown>, { skip, anchor }: Cursor): number | undefined {
  if (skip === 0 || (skip < page.items.length && computeAnchor(page, skip) === anchor)) return skip;
  const [previousHash, nextHash] = anchor.split("_");
  const hashes = page.items.map(hashItem);
  const findNearestIndex = (hash: string, expectedIndex: number): number | undefined =>
    [...hashes.keys()].filter((index) => hashes[index] === hash)
      .sort((a, b) => Math.abs(a - expectedIndex) - Math.abs(b - expectedIndex))[0];
  const previousIndex = findNearestIndex(previousHash, skip - 1);
  return previousIndex === undefined ? findNearestIndex(nextHash, skip) : previousIndex + 1;
}

function getStartIndex(page: Page<unknown>, cursor: Cursor, execution: ExecutionState): number {
  const index = findResumeIndex(page, cursor);
  if (index === undefined) execution.tips.add(LIST_CHANGED_TIP);
  return index ?? cursor.skip;
}

function getCursorAfter(count: number, fetchedPages: FetchedPage[], start: Cursor): Cursor | undefined {
  let remainingCount = count;
  for (const [index, { position, page, startIndex, count }] of fetchedPages.entries()) {
    if (remainingCount >= count && index < fetchedPages.length - 1) {
      remainingCount -= count;
      continue;
    }
    const skip = startIndex + remainingCount;
    if (skip < page.items.length) {
      return { ...start, position, skip, anchor: computeAnchor(page, skip) };
    }
    return page.next === undefined ? undefined : { ...start, position: page.next, skip: 0, anchor: "" };
  }
}

/** Fetches pages up to the item limit or `maxResultChars`. The outcome's `getPageToken` can resume after any item. */
export async function collectList(
  listing: ListResult<unknown, unknown>,
  { call, execution }: { call: CallContext; execution: ExecutionState },
  project: Record<"items" | "header", (sources: readonly unknown[]) => Promise<UnknownRecord[]>>,
): Promise<Outcome> {
  const { fetch_all: fetchAll, max_items: maxItems } = call.args as { fetch_all?: boolean; max_items?: number };
  if (maxItems !== undefined && maxItems < 1) {
    throw invalid(`max_items must be at least 1, but is ${maxItems}.`, "Raise or omit it.");
  }
  const spansPages = fetchAll || maxItems !== undefined || call.script !== undefined;
  const size = Math.min(maxItems ?? (spansPages ? ITEM_LIMITS.fetchAll : ITEM_LIMITS.default), ITEM_LIMITS.max);
  const itemLimit = call.script ? maxItems ?? Infinity : size;
  const maxPages = call.script ? MAX_PAGES.script : MAX_PAGES.default;
  const start = decodeCursor(call) ?? { skip: 0, anchor: "", size, now: call.now };

  const source = toPageSource(listing);
  const fetchedPages: FetchedPage[] = [];
  const items: UnknownRecord[] = [];
  let position = start.position;
  let jsonLength = 0;
  let failure: ToolError | undefined;
  while (true) {
    try {
      const isFirstPage = fetchedPages.length === 0;
      const page = await source(position, start.size, isFirstPage ? start.skip : 0);
      const startIndex = isFirstPage && page.position === undefined ? getStartIndex(page, start, execution) : 0;
      const pageItems = await project.items(page.items.slice(startIndex, startIndex + itemLimit - items.length));
      fetchedPages.push({ position: page.position ?? position, page, startIndex, count: pageItems.length });
      for (const item of pageItems) items.push(item);
      position = page.next;
      if (position === undefined || items.length >= itemLimit || (items.length > 0 && !spansPages)) break;
      jsonLength += JSON.stringify(pageItems).length;
    } catch (error) {
      if (!(error instanceof ToolError) || items.length === 0) throw error;
      failure = error;
      break;
    }
    if (fetchedPages.length === maxPages || jsonLength > getResultBudget(call)) break;
    call.onProgress?.(items.length);
  }

  const [header] = await project.header([fetchedPages[0].page.header]);
  const getPageToken = (count: number): string | undefined => {
    const cursor = getCursorAfter(count, fetchedPages, start);
    return cursor && encodeCursor(cursor, call);
  };
  const token = getPageToken(items.length);
  if (failure) execution.failures.push(failure);
  return { execution, getPageToken, data: { ...header, items, has_more: token !== undefined, page_token: token } };
}
