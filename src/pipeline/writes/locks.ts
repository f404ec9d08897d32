/**
 * Fair, leased locks in a `Store`, so that they also exclude other processes and other users.
 * @module
 */
import type { Deadline } from "../../core/deadline.ts";
import { createErrorFactory } from "../../core/errors.ts";
import type { Store, StoreKey } from "../../core/store.ts";
import { updateRecord } from "../../storage/json_records.ts";
import { APPROVAL_TTL_MS } from "./approval_rules.ts";

/** A crashed holder blocks others for at most this long. A live one renews its lease. */
export const LEASE_MS = 10_000;
const RENEWAL_INTERVAL_MS = 3000;
const POLL_INTERVAL_MS = { first: 1, perPosition: 20, max: 250 };

interface LockRecord {
  version: 1;
  /** The holder, then the waiters in order of arrival. */
  queue: { id: string; expiresAt: number }[];
  /** The caller that last wrote under this lock, and when, on the high-resolution clock. */
  lastWrite?: { caller: string; time: number };
}

/** Returns the epoch time with sub-millisecond resolution, so that consecutive calls get different values. */
export const getPreciseTime = (): number => performance.timeOrigin + performance.now();

const parseLockRecord = (json?: string): LockRecord => json ? JSON.parse(json) : { version: 1, queue: [] };

/** The locks of one holder. */
export class LockSet {
  /** The `lastWrite` of each lock when it was acquired. */
  readonly lastWrites: NonNullable<LockRecord["lastWrite"]>[] = [];
  readonly #id = crypto.randomUUID();
  readonly #store: Store;
  readonly #now: () => number;
  readonly #keys: StoreKey[] = [];
  #timer?: ReturnType<typeof setInterval>;
  #expiresAt = Infinity;
  #isLost = false;

  constructor({ store, now = Date.now }: { store: Store; now?: () => number }) {
    this.#store = store;
    this.#now = now;
  }

  /** Waits for each lock. All holders acquire in sorted order, which prevents deadlock. */
  async acquire(keys: readonly StoreKey[], deadline: Deadline): Promise<void> {
    for (const key of keys.toSorted()) {
      this.#expiresAt = Math.min(this.#expiresAt, this.#now() + LEASE_MS);
      // A failed renewal needs no handling here, because `assertHeld` detects the expired lease.
      this.#timer ??= setInterval(() => this.#renew().catch(() => {}), RENEWAL_INTERVAL_MS);
      this.#keys.push(key);
      let record = await this.#update(key, (queue) => [...queue, { id: this.#id, expiresAt: this.#now() + LEASE_MS }]);
      for (let delayMs = POLL_INTERVAL_MS.first;; delayMs *= 2) {
        const position = this.#getLiveEntries(record).findIndex(({ id }) => id === this.#id);
        if (position === 0) break;
        if (position < 0) throw createLockLostError();
        await deadline.sleep(Math.min(delayMs, position * POLL_INTERVAL_MS.perPosition, POLL_INTERVAL_MS.max));
        record = parseLockRecord(await this.#store.get(key));
      }
      if (record.lastWrite) this.lastWrites.push(record.lastWrite);
    }
  }

  /** Throws if a lease has expired, as after a long pause of this process, since another holder may have taken over. */
  async assertHeld(): Promise<void> {
    if (this.#expiresAt - this.#now() < LEASE_MS / 2) await this.#renew();
    if (this.#isLost) throw createLockLostError();
  }

  /** Releases every lock. `writer` is the caller's id if it may have changed the locked resources. */
  async release(writer?: string): Promise<void> {
    clearInterval(this.#timer);
    const lastWrite = writer === undefined ? undefined : { caller: writer, time: getPreciseTime() };
    const leaveQueue = (queue: LockRecord["queue"]): LockRecord["queue"] => queue.filter(({ id }) => id !== this.#id);
    // If the store fails, the leases expire by themselves.
    await Promise.allSettled(this.#keys.splice(0).map((key) => this.#update(key, leaveQueue, lastWrite)));
  }

  #getLiveEntries({ queue }: LockRecord): LockRecord["queue"] {
    return queue.filter(({ expiresAt }) => expiresAt > this.#now());
  }

  async #renew(): Promise<void> {
    const expiresAt = this.#now() + LEASE_MS;
    const extendLease = (queue: LockRecord["queue"]): LockRecord["queue"] =>
      queue.map((entry) => entry.id === this.#id ? { ...entry, expiresAt } : entry);
    const records = await Promise.all(this.#keys.map((key) => this.#update(key, extendLease)));
    this.#isLost ||= records.some(({ queue }) => !queue.some(({ id }) => id === this.#id));
    this.#expiresAt = expiresAt;
  }

  async #update(
    key: StoreKey,
    changeQueue: (queue: LockRecord["queue"]) => LockRecord["queue"],
    lastWrite?: LockRecord["lastWrite"],
  ): Promise<LockRecord> {
    let record!: LockRecord;
    const update = (json?: string): string | undefined => {
      const current = parseLockRecord(json);
      record = {
        version: 1,
        queue: changeQueue(this.#getLiveEntries(current)),
        lastWrite: lastWrite ?? current.lastWrite,
      };
      return record.queue.length > 0 || record.lastWrite ? JSON.stringify(record) : undefined;
    };
    // `lastWrite` matters only to plans whose approval is still open.
    await updateRecord(this.#store, key, { update, ttlMs: APPROVAL_TTL_MS });
    return record;
  }
}

function createLockLostError(): Error {
  return createErrorFactory("retryable", "busy")(
    "The write lost its lock, because its lease expired.",
    "Repeat the call.",
  );
}
