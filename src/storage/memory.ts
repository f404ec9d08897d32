import type { Store } from "../core/store.ts";
import { LruCache } from "../utils/lru_cache.ts";

const MAX_CHARACTERS = 48_000_000;
/** The approximate memory that a record takes beyond its key and value. */
const RECORD_OVERHEAD = 100;

/** Creates an in-process store. Above 48 million characters, it evicts the least recently used. */
export function createMemoryStore(now: () => number = Date.now): Store {
  const records = new LruCache<{ value: string; expiresAt: number }>(MAX_CHARACTERS);
  const setRecord = (id: string, value: string, expiresAt: number): void =>
    records.set(id, { value, expiresAt }, id.length + value.length + RECORD_OVERHEAD);
  const getUnexpiredRecord = (id: string): { value: string; expiresAt: number } | undefined => {
    const record = records.get(id);
    return record && record.expiresAt > now() ? record : undefined;
  };
  return {
    get: (key) => Promise.resolve(getUnexpiredRecord(JSON.stringify(key))?.value),
    swap(key, { from, to, ttlMs }) {
      const id = JSON.stringify(key);
      if (getUnexpiredRecord(id)?.value !== from) return Promise.resolve(false);
      if (to === undefined) records.delete(id);
      else setRecord(id, to, now() + ttlMs);
      return Promise.resolve(true);
    },
    increment(key, ttlMs) {
      const id = JSON.stringify(key);
      const { value = "0", expiresAt = now() + ttlMs } = getUnexpiredRecord(id) ?? {};
      setRecord(id, String(Number(value) + 1), expiresAt);
      return Promise.resolve(Number(value) + 1);
    },
  };
}
