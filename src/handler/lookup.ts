import { ToolError } from "../core/errors.ts";
import { splitIntoBatches } from "./batching.ts";
import type { BaseHandlerContext } from "./context.ts";
import { tryCall } from "./error_capture.ts";

/** A missing scope is not retried on every call, yet granting it takes effect within a minute. */
const ERROR_CACHE_SECONDS = 60;

/** How to load one kind of entity by id. */
export interface BatchLookup<T> {
  /** The kind of entity, plural and capitalized, such as `People`. It prefixes the cache keys and starts the tip. */
  label: string;
  /** The most ids that one request accepts. */
  batchSize: number;
  /** Loads one batch. An id with no entry is cached as missing. */
  fetchBatch(ids: string[]): Promise<[id: string | undefined, value: T | undefined][]>;
}

/** Loads display data for `ids`, deduplicated, batched and cached. A failure omits the remaining ids and adds a tip. */
export async function lookUpInBatches<T>(
  ids: readonly string[],
  { label, batchSize, fetchBatch }: BatchLookup<T>,
  { cache, tip }: Pick<BaseHandlerContext, "cache" | "tip">,
): Promise<Map<string, T>> {
  const values = new Map<string, T>();
  const uncachedIds: string[] = [];
  for (const id of new Set(ids)) {
    const value = cache.get<T | null>(`${label}:${id}`);
    if (value === undefined) uncachedIds.push(id);
    else if (value !== null) values.set(id, value);
  }
  for (const batch of splitIntoBatches(uncachedIds, batchSize)) {
    const cachedError = cache.get<ToolError>(`${label} error`);
    const entries = cachedError ?? await tryCall(fetchBatch(batch));
    if (entries instanceof ToolError) {
      if (!cachedError && !entries.info.retryable) cache.set(`${label} error`, entries, ERROR_CACHE_SECONDS);
      tip(`${label} are shown by id only. ${entries.info.hint}`);
      break;
    }
    for (const [id, value] of entries) if (id && value) values.set(id, value);
    for (const id of batch) cache.set(`${label}:${id}`, values.get(id) ?? null);
  }
  return values;
}
