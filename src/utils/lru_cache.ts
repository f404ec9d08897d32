/** A node of a circular list. A new node is a list of its own. */
class Entry<Value> {
  older: Entry<Value> = this;
  newer: Entry<Value> = this;
  key = "";
  value?: Value;
  size = 0;

  /** Removes this node from its list, and inserts it before `newer`. */
  moveBefore(newer: Entry<Value>): void {
    this.unlink();
    this.older = newer.older;
    this.newer = newer;
    newer.older.newer = this;
    newer.older = this;
  }

  unlink(): void {
    this.older.newer = this.newer;
    this.newer.older = this.older;
  }
}

/** A map whose entries have a bounded total size. The `lru-cache` package would add 2.6 MB to an installation. */
export class LruCache<Value> {
  readonly #entries = new Map<string, Entry<Value>>();
  /** Stands between the most recently used entry and the least recently used. */
  readonly #sentinel = new Entry<Value>();
  readonly #maxSize: number;
  #totalSize = 0;

  constructor(maxSize: number) {
    this.#maxSize = maxSize;
  }

  keys(): Iterable<string> {
    return this.#entries.keys();
  }

  /** Returns the value of `key`, and marks it as the most recently used. */
  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    entry?.moveBefore(this.#sentinel);
    return entry?.value;
  }

  /** Stores `value` unless `size` exceeds the maximum, and evicts the least recently used entries to make room. */
  set(key: string, value: Value, size = 1): void {
    this.delete(key);
    if (size > this.#maxSize) return;
    const entry = Object.assign(new Entry<Value>(), { key, value, size });
    entry.moveBefore(this.#sentinel);
    this.#entries.set(key, entry);
    this.#totalSize += size;
    while (this.#totalSize > this.#maxSize) this.delete(this.#sentinel.newer.key);
  }

  delete(key: string): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    entry.unlink();
    this.#entries.delete(key);
    this.#totalSize -= entry.size;
  }
}
