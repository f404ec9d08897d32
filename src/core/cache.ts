import { LruCache } from "../utils/lru_cache.ts";

const MAX_CACHE_CHARACTERS = 4_000_000;

/** An app's lookup cache. It stores values and never promises, which on Workers are bound to one request. */
export class LookupCache {
  readonly #entries = new LruCache<{ value: unknown; expiresAt: number }>(MAX_CACHE_CHARACTERS);

  /** Returns the value of `key`, or undefined if it is missing or expired. */
  get(key: string): unknown {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > Date.now() ? entry.value : undefined;
  }

  /** Deletes the entries whose keys contain any of `parts`. */
  deleteMatching(parts: readonly string[]): void {
    const keys = [...this.#entries.keys()].filter((key) => parts.some((part) => key.includes(part)));
    for (const key of keys) this.#entries.delete(key);
  }

  set(key: string, value: unknown, ttlSeconds: number): void {
    const entry = { value, expiresAt: Date.now() + ttlSeconds * 1000 };
    this.#entries.set(key, entry, key.length + JSON.stringify(entry).length);
  }
}
