import type { Store, StoreKey } from "../core/store.ts";
import { createStore, type StoredRecord } from "./records.ts";
import { type RetryPolicy, retryWithBackoff } from "./retry.ts";

/** The subset of the Durable Object storage API that {@link StoreShard} uses. */
interface ShardStorage {
  get(name: string): Promise<StoredRecord | undefined>;
  put(name: string, record: StoredRecord): Promise<void>;
  delete(name: string): Promise<unknown>;
  list(options: { startAfter?: string; limit: number }): Promise<Map<string, StoredRecord>>;
  getAlarm(): Promise<number | null>;
  setAlarm(time: number): Promise<void>;
}

/** The subset of a Durable Object namespace binding that the store uses. */
export interface ShardNamespace {
  idFromName(name: string): unknown;
  get(id: unknown): { fetch(url: string, init: RequestInit): Promise<Response> };
}

/** A shard's response. During a deployment the Worker and the shard can run different releases, so the key is fixed. */
interface ShardResponse<T> {
  answer: T;
}

/** Expired records are deleted after this delay, so that a busy shard does not set an alarm for each record. */
const CLEANUP_DELAY_MS = 3_600_000;
/** A journal can exceed the object's 128 MB of memory, so the cleanup reads it in pages. */
const CLEANUP_PAGE_SIZE = 128;
/** The runtime marks a reset or a dropped connection as `retryable`. Retrying an overloaded object would add load. */
const SHARD_RETRY_POLICY: RetryPolicy = {
  isRetryable: (error) => Object(error).retryable === true && !Object(error).overloaded,
  maxAttempts: 4,
  initialDelayMs: 50,
  maxDelayMs: 1000,
};

/**
 * The Durable Object that holds one owner's records. Each operation is atomic, because the runtime's input gate blocks
 * other requests while the object awaits its own storage.
 */
export class StoreShard {
  readonly #storage: ShardStorage;
  readonly #store: Store;

  constructor({ storage }: { storage: ShardStorage }) {
    this.#storage = storage;
    this.#store = createStore({
      readRecord: ([, name]) => storage.get(name),
      updateRecord: async ([, name], applyUpdate) => {
        const { result, next } = applyUpdate(await storage.get(name));
        if (next === null) await storage.delete(name);
        if (next) await storage.put(name, next).then(() => this.#scheduleCleanup(next.until));
        return result;
      },
    });
  }

  async fetch(request: Request): Promise<Response> {
    const [operation, key, argument] = await request.json() as [keyof Store, StoreKey, never];
    return Response.json({ answer: await this.#store[operation](key, argument) } satisfies ShardResponse<unknown>);
  }

  /** Deletes expired records, and schedules the next cleanup if any record remains. */
  async alarm(): Promise<void> {
    let earliestExpiry = Infinity;
    let page = new Map<string, StoredRecord>();
    do {
      page = await this.#storage.list({ startAfter: [...page.keys()].at(-1), limit: CLEANUP_PAGE_SIZE });
      for (const [name, { until }] of page) {
        if (until <= Date.now()) await this.#storage.delete(name);
        else earliestExpiry = Math.min(earliestExpiry, until);
      }
    } while (page.size === CLEANUP_PAGE_SIZE);
    if (earliestExpiry < Infinity) await this.#storage.setAlarm(earliestExpiry + CLEANUP_DELAY_MS);
  }

  async #scheduleCleanup(expiresAt: number): Promise<void> {
    const alarmTime = expiresAt + CLEANUP_DELAY_MS;
    if (alarmTime < (await this.#storage.getAlarm() ?? Infinity)) await this.#storage.setAlarm(alarmTime);
  }
}

/** Creates a store with one Durable Object for each owner. */
export function createDurableObjectStore(namespace: ShardNamespace): Store {
  async function callShard<T>(operation: keyof Store, key: StoreKey, argument?: unknown): Promise<T> {
    // A stub is valid only in the request that created it and until its first error, so it is not cached.
    const stub = namespace.get(namespace.idFromName(key[0]));
    const response = await stub.fetch("https://shard/", {
      method: "POST",
      body: JSON.stringify([operation, key, argument]),
    });
    return (await response.json() as ShardResponse<T>).answer;
  }

  const getWithRetry: Store["get"] = (key) => retryWithBackoff(() => callShard("get", key), SHARD_RETRY_POLICY);

  /** An attempt that failed may have been applied, so a mismatch in a retry does not prove that the swap failed. */
  async function swapWithRetry(...[key, change]: Parameters<Store["swap"]>): Promise<boolean> {
    const { isSwapped, isRetry } = await retryWithBackoff(
      async (attempt) => ({ isSwapped: await callShard<boolean>("swap", key, change), isRetry: attempt > 1 }),
      SHARD_RETRY_POLICY,
    );
    if (isSwapped || !isRetry) return isSwapped;
    // Hosts encrypt each value with a random IV, so an equal value is this call's. A deletion cannot be attributed.
    if (change.to !== undefined && await getWithRetry(key) === change.to) return true;
    throw new Error(`The swap of the record "${key[1]}" was interrupted, and its outcome is unknown.`);
  }

  return {
    get: getWithRetry,
    swap: swapWithRetry,
    // A retry may count twice, which only makes a rate limit stricter.
    increment: (key, ttlMs) => retryWithBackoff(() => callShard("increment", key, ttlMs), SHARD_RETRY_POLICY),
  };
}
