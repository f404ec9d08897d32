/** A record's owner and name. A store may shard by owner, because no operation spans two owners. */
export type StoreKey = readonly [owner: string, name: string];

/** State shared between server instances. Each operation is atomic, and every record expires. */
export interface Store {
  /** Returns the record's value, or undefined if it is missing or expired. */
  get(key: StoreKey): Promise<string | undefined>;
  /** Compare-and-swap: sets the value to `to` and returns true only if it equals `from`. Undefined means no record. */
  swap(key: StoreKey, change: { from?: string; to?: string; ttlMs: number }): Promise<boolean>;
  /** Adds one to a counter and returns the new value. `ttlMs` runs from the first increment. */
  increment(key: StoreKey, ttlMs: number): Promise<number>;
}
