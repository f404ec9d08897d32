import type { Store, StoreKey } from "../core/store.ts";
import { computeDigest } from "../utils/digest.ts";
import { KV_OWNER, type KvBackend, type KvEntry } from "./kv_namespace.ts";
import { retryWhileLocked, waitForBackoff } from "./retry.ts";
import { createStore, type StoredRecord } from "./records.ts";

/** Deno KV limits a key to 2048 bytes, including its own encoding. */
const MAX_KEY_BYTES = 2000;
const CONFLICT_BACKOFF = { initialDelayMs: 2, maxDelayMs: 100 };

/** A lock's owner contains a resource id from a call's arguments, so a key that is too long is replaced by its digest. */
async function toKvKey(key: StoreKey): Promise<Deno.KvKey> {
  const isTooLong = new TextEncoder().encode(JSON.stringify(key)).length > MAX_KEY_BYTES;
  return isTooLong ? ["store", await computeDigest(key)] : ["store", ...key];
}

/** Creates a store in Deno KV, shared by every instance that opens the same database. */
export function createDenoKvStore(kv: Deno.Kv): Store {
  return createStore({
    readRecord: async (key) => (await kv.get<StoredRecord>(await toKvKey(key))).value ?? undefined,
    async updateRecord(key, applyUpdate) {
      const kvKey = await toKvKey(key);
      for (let attempt = 1;; attempt++) {
        const entry = await kv.get<StoredRecord>(kvKey);
        const { result, next } = applyUpdate(entry.value ?? undefined);
        if (next === undefined) return result;
        const transaction = kv.atomic().check(entry);
        const operation = next
          ? transaction.set(entry.key, next, { expireIn: Math.max(next.until - Date.now(), 1) })
          : transaction.delete(entry.key);
        if ((await retryWhileLocked(() => operation.commit())).ok) return result;
        await waitForBackoff(attempt, CONFLICT_BACKOFF);
      }
    },
  });
}

/** Keeps the OAuth provider's entries in Deno KV. */
export function createDenoKvBackend(kv: Deno.Kv): KvBackend {
  return {
    readEntry: async (name) => (await kv.get<KvEntry>([KV_OWNER, name])).value ?? undefined,
    writeEntry: (name, entry, expireIn) => retryWhileLocked(() => kv.set([KV_OWNER, name], entry, { expireIn })),
    deleteEntry: (name) => retryWhileLocked(() => kv.delete([KV_OWNER, name])),
    async listEntries({ prefix, limit, cursor }) {
      const range = { start: [KV_OWNER, prefix], end: [KV_OWNER, `${prefix}\u{10ffff}`] };
      const iterator = kv.list<KvEntry>(range, { limit, cursor });
      const entries = await Array.fromAsync(iterator, ({ key, value }): [string, KvEntry] => [String(key[1]), value]);
      return { entries, cursor: iterator.cursor };
    },
  };
}
