/**
 * Searches meetings or Minutes over a range that is longer than the month that one request accepts.
 * @module
 */
import type { BaseHandlerContext, PageSource } from "../../../src/handler/context.ts";
import { DAY_MS, formatDate, formatTime } from "../../../src/handler/time/format.ts";
import { checkTimeRange } from "../../../src/handler/time/range.ts";
import { splitIntoWindows } from "../calendar/ranges.ts";

/** The time filter of a search request. Both bounds are inclusive. */
export interface TimeFilter {
  start_time: string;
  end_time: string;
}

/** The shortest month. */
const WINDOW_DAYS = 28;
const DEFAULT_DAYS = 13 * WINDOW_DAYS;
const MAX_DAYS = 731;

/** Returns the filters that cover `since` to `until`, newest first. */
function listFilters(since: number | undefined, until: number, context: BaseHandlerContext): TimeFilter[] {
  const { now, timeZone } = context;
  const start = since ?? Math.min(until, now) - DEFAULT_DAYS * DAY_MS;
  if (since === undefined) {
    context.tip(`The search starts on ${formatDate(start, timeZone)}. Pass since to change that.`);
  }
  checkTimeRange(start, until);
  // Nothing is recorded in the future, so a long range needs no windows there.
  const end = until - start > WINDOW_DAYS * DAY_MS ? Math.min(until, Math.max(now, start)) : until;
  checkTimeRange(start, end, MAX_DAYS);
  const windows = start < end ? splitIntoWindows({ start, end }, WINDOW_DAYS) : [{ start, end }];
  return windows.toReversed().map((window) => ({
    start_time: formatTime(window.start, timeZone),
    end_time: formatTime(window.end === end ? end : window.end - 1000, timeZone),
  }));
}

/** Concatenates the results of `search` for each window from `since` to `until`, which are in epoch ms. */
export function searchInWindows<Item, Header>(
  { since, until }: { since?: number; until?: number },
  search: (filter?: TimeFilter) => PageSource<Item, Header>,
  context: BaseHandlerContext,
): PageSource<Item, Header> {
  if (since === undefined && until === undefined) return search();
  const filters = listFilters(since, until ?? context.now, context);
  // A position is the index of a window, then the page token within it.
  return async (position, size) => {
    const [, firstIndex = 0, firstToken] = /^(\d+):(.*)$/s.exec(position ?? "") ?? [];
    const items: Item[] = [];
    let header: Header | undefined;
    let token = firstToken || undefined;
    for (let index = Number(firstIndex); index < filters.length; index++, token = undefined) {
      if (items.length >= size) return { items, header, next: `${index}:` };
      const page = await search(filters[index])(token, size);
      items.push(...page.items);
      header ??= page.header;
      if (page.next) return { items, header, next: `${index}:${page.next}` };
    }
    return { items, header };
  };
}
