import type { Store, StoreKey } from "../core/store.ts";

/**
 * The stored format of a value. Its keys must not change. Expiry is checked on read, because no backend deletes a record
 * exactly when it expires.
 */
export interface StoredRecord {
  version: 1;
  value: string;
  /** The expiry time, in Unix milliseconds. */
  until: number;
}

/** Computes an operation's `result` and the `next` record. Null deletes the record; undefined leaves it unchanged. */
export type RecordUpdate<T> = (current: StoredRecord | undefined) => { result: T; next?: StoredRecord | null };

/** Storage that can read and atomically update one record. `applyUpdate` may be called more than once. */
export interface RecordBackend {
  readRecord(key: StoreKey): Promise<StoredRecord | undefined>;
  updateRecord<T>(key: StoreKey, applyUpdate: RecordUpdate<T>): Promise<T>;
}

/** Implements {@link Store} on `backend`. */
export function createStore(backend: RecordBackend, now: () => number = Date.now): Store {
  const discardExpired = (record?: StoredRecord): StoredRecord | undefined =>
    record && record.until > now() ? record : undefined;
  return {
    get: async (key) => discardExpired(await backend.readRecord(key))?.value,
    swap: (key, { from, to, ttlMs }) =>
      backend.updateRecord(key, (current) => {
        if (discardExpired(current)?.value !== from) return { result: false };
        return { result: true, next: to === undefined ? null : { version: 1, value: to, until: now() + ttlMs } };
      }),
    increment: (key, ttlMs) =>
      backend.updateRecord(key, (current) => {
        const { value = "0", until = now() + ttlMs } = discardExpired(current) ?? {};
        const count = Number(value) + 1;
        return { result: count, next: { version: 1, value: String(count), until } };
      }),
  };
}
