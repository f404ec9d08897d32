import pMap from "p-map";
import { ToolError } from "../core/errors.ts";
import type { BaseHandlerContext } from "./context.ts";
import { prefixError, tryCall } from "./error_capture.ts";

/** Requests in flight for one fan-out. Five stays below the rate and concurrency limits of the supported platforms. */
export const MAX_CONCURRENCY = 5;

/** Maps `items` with at most `concurrency` calls in flight, and keeps their order. No call starts after an error. */
export function mapConcurrently<Item, Result>(
  items: Iterable<Item>,
  mapItem: (item: Item) => Promise<Result>,
  concurrency: number = MAX_CONCURRENCY,
): Promise<Result[]> {
  return pMap(items, (item) => mapItem(item), { concurrency }) as Promise<Result[]>;
}

/** Like {@link mapConcurrently}, but a failed item yields its `ToolError` and the others continue. */
export function tryEach<Item, Result>(
  items: Iterable<Item>,
  mapItem: (item: Item) => Promise<Result>,
): Promise<(Result | ToolError)[]> {
  return mapConcurrently(items, (item) => tryCall(mapItem(item)));
}

/** Like {@link tryEach}, and marks the call's result as partial if any item failed. */
export async function readEach<Item, Result>(
  items: Iterable<Item>,
  readItem: (item: Item) => Promise<Result>,
  context: Pick<BaseHandlerContext, "partial">,
): Promise<(Result | ToolError)[]> {
  const results = await tryEach(items, readItem);
  const errors = results.filter((result) => result instanceof ToolError);
  if (errors.length > 0) {
    context.partial(prefixError(`${errors.length} of the items could not be read in full`, errors[0]));
  }
  return results;
}
