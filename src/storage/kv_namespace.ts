/**
 * The part of the Workers KV interface that the OAuth provider uses, on top of other storage.
 * @module
 */
import type { Store } from "../core/store.ts";
import { updateRecord } from "./json_records.ts";

/** The stored format of a Workers KV entry. Its keys must not change. */
export interface KvEntry {
  version: 1;
  value: string;
  /** Unix seconds, as in Workers KV. */
  expiration?: number;
  metadata?: unknown;
}

/** Selects a page of names. `cursor` comes from the previous page. */
export interface ListOptions {
  prefix: string;
  limit: number;
  cursor?: string;
}

/** Storage for entries. It may return an entry that has expired. */
export interface KvBackend {
  readEntry(name: string): Promise<KvEntry | undefined>;
  /** Without `ttlMs`, the entry never expires. */
  writeEntry(name: string, entry: KvEntry, ttlMs?: number): Promise<unknown>;
  deleteEntry(name: string): Promise<unknown>;
  listEntries(options: ListOptions): Promise<{ entries: [name: string, entry: KvEntry][]; cursor: string }>;
}

/** A store that can list one owner's records. */
export interface ListableStore extends Store {
  /** May include expired records. `options.cursor` is the last name of the previous page. */
  listRecords(owner: string, options: ListOptions): Promise<[name: string, value: string][]>;
}

type PutOptions = Pick<KvEntry, "expiration" | "metadata"> & { expirationTtl?: number };

/** The first part of every entry's key in the underlying storage. */
export const KV_OWNER = "oauth";

const isUnexpired = ({ expiration = Infinity }: KvEntry): boolean => expiration * 1000 > Date.now();

/** Implements a Workers KV namespace on `backend`. */
export function createKvNamespace(backend: KvBackend): object {
  return {
    async get(name: string, options?: { type?: string }): Promise<unknown> {
      const entry = await backend.readEntry(name);
      if (!entry || !isUnexpired(entry)) return null;
      return options?.type === "json" ? JSON.parse(entry.value) : entry.value;
    },
    async put(name: string, value: string, { expirationTtl, metadata, ...options }: PutOptions = {}): Promise<void> {
      const expiration = expirationTtl ? Math.ceil(Date.now() / 1000) + expirationTtl : options.expiration;
      const ttlMs = expiration && Math.max(expiration * 1000 - Date.now(), 1);
      await backend.writeEntry(name, { version: 1, value, expiration, metadata }, ttlMs);
    },
    delete: (name: string) => backend.deleteEntry(name),
    async list({ prefix = "", limit = 1000, cursor }: Partial<ListOptions>) {
      const page = await backend.listEntries({ prefix, limit, cursor });
      const keys = page.entries.filter(([, entry]) => isUnexpired(entry))
        .map(([name, { expiration, metadata }]) => ({ name, expiration, metadata }));
      return page.entries.length < limit
        ? { keys, list_complete: true }
        : { keys, list_complete: false, cursor: page.cursor };
    },
  };
}

/** Keeps each entry in one record of `store`. */
export function createStoreKvBackend(store: ListableStore): KvBackend {
  const setRecord = (name: string, json: string | undefined, ttlMs: number): Promise<void> =>
    updateRecord(store, [KV_OWNER, name], { update: () => json, ttlMs });
  return {
    readEntry: async (name) => JSON.parse(await store.get([KV_OWNER, name]) ?? "null") ?? undefined,
    writeEntry: (name, entry, ttlMs = Infinity) => setRecord(name, JSON.stringify(entry), ttlMs),
    deleteEntry: (name) => setRecord(name, undefined, 0),
    async listEntries(options) {
      const records = await store.listRecords(KV_OWNER, options);
      return { entries: records.map(([name, json]) => [name, JSON.parse(json)]), cursor: records.at(-1)?.[0] ?? "" };
    },
  };
}
