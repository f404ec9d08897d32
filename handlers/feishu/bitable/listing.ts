/**
 * Pages through rows that may change between calls. Feishu's page token does not account for rows that have left, joined
 * or moved within the result, so a listing records the ids that it has returned. After a change, it searches again from
 * the first row and omits those ids.
 * @module
 */
import type { BaseHandlerContext, Page, PageSource } from "../../../src/handler/context.ts";

/** A page of the search. `total` is the number of rows that the API reports for the whole search. */
export type SearchPage<Item, Header> = Page<Item, Header> & { total?: number };

/** Fetches the page at the API's `pageToken`, without the rows in `excludedIds`. */
export type PageFetcher<Item, Header> = (
  request: { pageToken?: string; size: number; excludedIds: ReadonlySet<string> },
) => Promise<SearchPage<Item, Header>>;

interface Position {
  /** Identifies the recorded ids. It is empty if there are none. */
  listingId: string;
  /** The number of rows before this page. */
  offset: number;
  /** Whether the search was restarted, so that its pages contain rows that were already returned. */
  isRescan: boolean;
  /** The search's total when the position was issued. */
  total?: number;
  pageToken?: string;
}

const POSITION_PATTERN = /^(\w*)~(\d+)~(r?)~(\d*)~(.*)$/s;
const LISTING_TTL_SECONDS = 3600;
/** Short, because a cached page does not reflect other users' edits. */
const PAGE_TTL_SECONDS = 60;
const ROWS_CHANGED_TIP =
  "The rows have changed since the last call, so some may be missed or repeated. To restart, omit page_token.";

const formatPosition = ({ listingId, offset, isRescan, total, pageToken }: Position): string =>
  [listingId, offset, isRescan ? "r" : "", total, pageToken].join("~");

function parsePosition(text = ""): Position {
  const [, listingId = "", offset = 0, rescanFlag, total, pageToken = text] = POSITION_PATTERN.exec(text) ?? [];
  return {
    listingId,
    offset: Number(offset),
    isRescan: Boolean(rescanFlag),
    total: total ? Number(total) : undefined,
    pageToken: pageToken || undefined,
  };
}

/** Returns a source that yields each current row once, even if the Base `appToken` is written between its pages. */
export function createRowListing<Item extends { record_id: string }, Header>(
  fetchPage: PageFetcher<Item, Header>,
  appToken: string,
  { cache, budget, tip }: BaseHandlerContext,
): PageSource<Item, Header> {
  const getIdsKey = (listingId: string): string => `listing-ids:${listingId}`;
  // A write deletes the cache entries whose keys contain `appToken`. The recorded ids must outlive it, and these must not.
  const getValidityKey = (listingId: string): string => `listing-valid:${appToken}:${listingId}`;
  const getPageKey = (listingId: string): string => `listing-page:${appToken}:${listingId}`;

  /** One API page can span several results, so the latest page is cached for the calls that resume within it. */
  async function loadPage(position: Position, ids: string[], size: number): Promise<SearchPage<Item, Header>> {
    const { listingId, offset, isRescan, pageToken } = position;
    const cached = cache.get<Position & { page: SearchPage<Item, Header> }>(getPageKey(listingId));
    if (cached?.offset === offset && cached.pageToken === pageToken) return cached.page;
    const page = await fetchPage({
      pageToken,
      size: isRescan ? Infinity : size,
      excludedIds: new Set(ids.slice(0, offset)),
    });
    const exceedsOneResult = page.items.length > size || JSON.stringify(page.items).length > budget;
    if (listingId && exceedsOneResult) cache.set(getPageKey(listingId), { ...position, page }, PAGE_TTL_SECONDS);
    return page;
  }

  function recordPage(position: Position, ids: string[], page: SearchPage<Item, Header>): Page<Item, Header> {
    const { items, header, total, next: pageToken } = page;
    const { listingId, offset } = position;
    const recordedIds = ids.toSpliced(offset, items.length, ...items.map(({ record_id }) => record_id));
    if (listingId) cache.set(getIdsKey(listingId), recordedIds, LISTING_TTL_SECONDS);
    const next = pageToken && formatPosition({ ...position, offset: offset + items.length, total, pageToken });
    return { items, header, next };
  }

  async function startListing(returnedIds: string[], size: number): Promise<Page<Item, Header>> {
    const listingId = crypto.randomUUID().slice(0, 8);
    const position = { listingId, offset: returnedIds.length, isRescan: returnedIds.length > 0 };
    cache.set(getValidityKey(listingId), true, LISTING_TTL_SECONDS);
    const page = await loadPage(position, returnedIds, size);
    return { ...recordPage(position, returnedIds, page), position: formatPosition({ ...position, total: page.total }) };
  }

  return async (positionText, size, skip = 0) => {
    if (positionText === undefined && skip === 0) return await startListing([], size);
    const position = parsePosition(positionText);
    const { listingId, offset, isRescan, total } = position;
    const ids = cache.get<string[]>(getIdsKey(listingId));
    if (!ids) {
      // Another process started the listing, or its ids have expired. A change can be reported but not corrected.
      const unrecordedPosition = { ...position, listingId: "" };
      const page = await loadPage(unrecordedPosition, [], size);
      if (isRescan || (total ?? page.total) !== page.total) tip(ROWS_CHANGED_TIP);
      return recordPage(unrecordedPosition, [], page);
    }
    const returnedIds = ids.slice(0, offset + skip);
    if (!cache.get(getValidityKey(listingId))) return await startListing(returnedIds, size);
    const page = await loadPage(position, ids, size);
    const isUnchanged = page.total === total &&
      returnedIds.slice(offset).every((id, index) => page.items[index]?.record_id === id);
    return isUnchanged ? recordPage(position, ids, page) : await startListing(returnedIds, size);
  };
}
