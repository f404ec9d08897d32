import type { Caller } from "../../core/caller.ts";
import type { Deadline } from "../../core/deadline.ts";
import { createErrorFactory } from "../../core/errors.ts";
import type { Connection, RemoteClient } from "./connection.ts";
import { getMountSettingName, type MountSettings } from "./options.ts";

interface PoolEntry {
  connection: Connection;
  /** On Workers a call can be terminated without cleanup, so it counts as active only until its deadline. */
  activeCalls: Set<{ deadline: Deadline }>;
  lastUsedAt: number;
  hasIdleTimer?: boolean;
}

const isBusy = ({ activeCalls }: PoolEntry): boolean =>
  [...activeCalls].some(({ deadline }) => deadline.remainingMs > 0);

/** A bounded pool of connections to one server, keyed by caller and conversation. */
export class ConnectionPool {
  readonly settings: MountSettings;
  readonly createConnection: () => Connection;
  /** Ordered from least to most recently used. */
  readonly #entries = new Map<string, PoolEntry>();

  constructor(settings: MountSettings, createConnection: () => Connection) {
    this.settings = settings;
    this.createConnection = createConnection;
  }

  async #evict(key: string, entry: PoolEntry): Promise<void> {
    if (this.#entries.get(key) !== entry) return;
    this.#entries.delete(key);
    // If the close request fails, the session expires on the server.
    await entry.connection.close().catch(() => {});
  }

  #getOrCreateEntry(key: string): PoolEntry {
    const { prefix, idleSeconds, maxConnections } = this.settings;
    // Timers do not outlive a Worker's request, so each call also evicts idle entries.
    for (const [otherKey, entry] of this.#entries) {
      const needsCapacity = !this.#entries.has(key) && this.#entries.size >= maxConnections;
      if (!needsCapacity && Date.now() - entry.lastUsedAt < idleSeconds * 1000) break;
      if (!isBusy(entry)) void this.#evict(otherKey, entry);
    }
    const existingEntry = this.#entries.get(key);
    if (existingEntry) return existingEntry;
    if (this.#entries.size < maxConnections) {
      return { connection: this.createConnection(), activeCalls: new Set(), lastUsedAt: 0 };
    }
    const hint = `Try again shortly. The operator sets ${getMountSettingName(prefix, "maxConnections")}.`;
    throw createErrorFactory("retryable", "transient")(
      `All connections to ${prefix} are in use. Nothing was sent.`,
      hint,
    );
  }

  #markUsed(key: string, entry: PoolEntry): void {
    this.#entries.delete(key);
    entry.lastUsedAt = Date.now();
    this.#entries.set(key, entry);
  }

  /** Evicts `entry` once idle. The timer is never cleared: on Workers its id is invalid in a later request. */
  #scheduleIdleEviction(key: string, entry: PoolEntry): void {
    if (entry.hasIdleTimer) return;
    entry.hasIdleTimer = true;
    const getRemainingMs = (): number => entry.lastUsedAt + this.settings.idleSeconds * 1000 - Date.now();
    const timer: unknown = setTimeout(() => {
      entry.hasIdleTimer = false;
      if (isBusy(entry)) return;
      if (getRemainingMs() > 0) this.#scheduleIdleEviction(key, entry);
      else void this.#evict(key, entry);
    }, getRemainingMs());
    // An idle connection must not keep the process alive.
    (timer as { unref?(): void }).unref?.();
  }

  async run<T>(
    { id, conversation }: Caller,
    deadline: Deadline,
    operation: (remote: RemoteClient) => Promise<T>,
  ): Promise<T> {
    const key = JSON.stringify([id, conversation]);
    const entry = this.#getOrCreateEntry(key);
    const activeCall = { deadline };
    entry.activeCalls.add(activeCall);
    this.#markUsed(key, entry);
    try {
      return await entry.connection.run(deadline, operation);
    } finally {
      entry.activeCalls.delete(activeCall);
      if (this.#entries.get(key) === entry && !isBusy(entry)) {
        this.#markUsed(key, entry);
        this.#scheduleIdleEviction(key, entry);
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#entries].map(([key, entry]) => this.#evict(key, entry)));
  }
}
