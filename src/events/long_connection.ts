/**
 * Keeps one long connection open among the processes that share a store. The platform sends each event to one random
 * connection, so they elect a holder with a lease. Two holders at once, as after a pause, lose nothing: both append to
 * the same log.
 * @module
 */
import type { EventSocket } from "../core/event_hub.ts";
import type { Store, StoreKey } from "../core/store.ts";
import type { ConnectionEndpoint } from "../declaration/event_protocol.ts";
import { runSocketSession, type SessionOptions } from "./socket_session.ts";

/** A killed holder blocks the others for at most this long. One that exits normally releases its lease. */
const LEASE_MS = 6000;
const RENEWAL_INTERVAL_MS = 2000;
const STANDBY_INTERVAL_MS = 500;
const RECONNECT_BACKOFF = { initialDelayMs: 250, maxDelayMs: 60_000 };
/** A connection that lasted this long, or delivered an event, resets the backoff. */
const STABLE_CONNECTION_MS = 10_000;

interface Lease {
  version: 1;
  holderId: string;
  /** Why the holder's last attempt to connect failed. */
  error?: string;
}

export interface ConnectionOptions extends Pick<SessionOptions, "receiveBody" | "reportError"> {
  store: Store;
  appId: string;
  requestEndpoint(signal: AbortSignal): Promise<ConnectionEndpoint>;
  createSocket(url: string): EventSocket;
  /** Returns the message of `error`, without secrets. */
  describeError(error: unknown): string;
}

const getLeaseKey = (appId: string): StoreKey => [`events:${appId}`, "connection"];

/** Returns why the current holder, in any process, failed to connect. */
export async function readConnectionError(store: Store, appId: string): Promise<string | undefined> {
  return (JSON.parse(await store.get(getLeaseKey(appId)) ?? "{}") as Partial<Lease>).error;
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleepUnlessAborted(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finishSleep, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", finishSleep);
    function finishSleep(): void {
      clearTimeout(timer);
      signal.removeEventListener("abort", finishSleep);
      resolve();
    }
  });
}

/** Competes for the lease from construction until `close`, and connects while it holds it. */
export class LongConnection {
  readonly #options: ConnectionOptions;
  readonly #holderId = crypto.randomUUID();
  readonly #closing = new AbortController();
  readonly #firstAttempt = new AbortController();
  readonly #stopped: Promise<void>;
  /** Why this process's last attempt to connect failed. */
  error?: string;

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.#stopped = this.#runElection();
  }

  /** Resolves when the first attempt has succeeded or failed, another process holds the lease, or `timeoutMs` passes. */
  waitForFirstAttempt(timeoutMs: number): Promise<void> {
    return sleepUnlessAborted(timeoutMs, this.#firstAttempt.signal);
  }

  /** Closes the socket and releases the lease. */
  async close(): Promise<void> {
    this.#closing.abort();
    this.#firstAttempt.abort();
    await this.#stopped;
  }

  /** Acquires or renews the lease, or releases it if `isRelease` is set. Returns false if another process holds it. */
  async #updateLease({ isRelease = false } = {}): Promise<boolean> {
    const { store, appId } = this.#options;
    const from = await store.get(getLeaseKey(appId));
    if (from && (JSON.parse(from) as Lease).holderId !== this.#holderId) return false;
    const lease: Lease = { version: 1, holderId: this.#holderId, error: this.error };
    const to = isRelease ? undefined : JSON.stringify(lease);
    return await store.swap(getLeaseKey(appId), { from, to, ttlMs: LEASE_MS });
  }

  async #runElection(): Promise<void> {
    const { signal } = this.#closing;
    let term: { controller: AbortController; stopped: Promise<void> } | undefined;
    async function endTerm(): Promise<void> {
      term?.controller.abort();
      await term?.stopped;
      term = undefined;
    }
    while (!signal.aborted) {
      // If the store fails, a holder stays connected: it cannot acknowledge an event, so the platform redelivers it.
      const isHolder = await this.#updateLease().catch((error) => void this.#recordError(error));
      if (isHolder && !term && !signal.aborted) {
        const controller = new AbortController();
        term = { controller, stopped: this.#maintainConnection(controller.signal) };
      } else if (isHolder === false) {
        await endTerm();
        this.error = undefined;
        this.#firstAttempt.abort();
      }
      await sleepUnlessAborted(term ? RENEWAL_INTERVAL_MS : STANDBY_INTERVAL_MS, signal);
    }
    await endTerm();
    // If the store fails, the lease expires by itself.
    await this.#updateLease({ isRelease: true }).catch(() => {});
  }

  /** Reports a failure once, however often it repeats. */
  #recordError(error: unknown): void {
    const message = this.#options.describeError(error);
    if (message !== this.error) this.#options.reportError(`Cannot open the long connection: ${message}`);
    this.error = message;
    this.#firstAttempt.abort();
  }

  async #maintainConnection(signal: AbortSignal): Promise<void> {
    const { initialDelayMs, maxDelayMs } = RECONNECT_BACKOFF;
    let failureCount = 0;
    while (!signal.aborted) {
      const isStable = await this.#connectOnce(signal).catch((error) => {
        if (!signal.aborted) this.#recordError(error);
      });
      failureCount = isStable ? 0 : failureCount + 1;
      const delayMs = Math.min(initialDelayMs * 2 ** failureCount, maxDelayMs);
      await sleepUnlessAborted(delayMs * (1 - Math.random() / 2), signal);
    }
  }

  /** Serves one connection until it ends, and returns whether it was stable. Throws if it never opened. */
  async #connectOnce(signal: AbortSignal): Promise<boolean> {
    const { requestEndpoint, createSocket, receiveBody, reportError } = this.#options;
    const endpoint = await requestEndpoint(signal);
    signal.throwIfAborted();
    let openedAt: number | undefined;
    let hasDelivered = false;
    const reason = await runSocketSession(createSocket(endpoint.url), {
      endpoint,
      signal,
      reportError,
      receiveBody(body) {
        hasDelivered = true;
        return receiveBody(body);
      },
      onOpen: () => {
        openedAt = Date.now();
        this.error = undefined;
        this.#firstAttempt.abort();
      },
    });
    if (openedAt === undefined) throw new Error(reason);
    return hasDelivered || Date.now() - openedAt >= STABLE_CONNECTION_MS;
  }
}
