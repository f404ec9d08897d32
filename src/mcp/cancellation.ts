/**
 * Cancellation for 2025 clients over HTTP. They send `notifications/cancelled` in a separate request, which may reach
 * another instance, so it is recorded in the store and the call polls for it.
 * @module
 */
import type { Store, StoreKey } from "../core/store.ts";
import { updateRecord } from "../storage/json_records.ts";
import { computeDigest } from "../utils/digest.ts";

const POLL_INTERVAL_MS = 500;
const RECORD_TTL_MS = 120_000;

/** Identifies a JSON-RPC request. Its id is unique only within its client's session. */
export interface RequestIdentity {
  callerId: string;
  sessionId: string | null;
  requestId: unknown;
}

interface CancellationRecord {
  version: 1;
  /** Unix milliseconds. */
  cancelledAt: number;
}

/** Observes the cancellation of one request. */
export interface CancellationWatcher {
  /** Aborts when a poll finds that the request is cancelled. */
  signal: AbortSignal;
  /** Polls immediately. */
  poll(): Promise<void>;
  /** Stops polling. */
  stop(): void;
}

async function buildKey({ callerId, sessionId, requestId }: RequestIdentity): Promise<StoreKey> {
  return [callerId, `cancel:${await computeDigest([sessionId, requestId])}`];
}

export async function recordCancellation(store: Store, request: RequestIdentity): Promise<void> {
  const record: CancellationRecord = { version: 1, cancelledAt: Date.now() };
  await updateRecord(store, await buildKey(request), { update: () => JSON.stringify(record), ttlMs: RECORD_TTL_MS });
}

export function watchCancellation(store: Store, request: RequestIdentity): CancellationWatcher {
  const controller = new AbortController();
  // Without a session, an earlier record may be for another request with the same id.
  const earliestTime = request.sessionId === null ? Date.now() : -Infinity;
  async function pollCancellation(): Promise<void> {
    const stored = await store.get(await buildKey(request));
    if (stored && (JSON.parse(stored) as CancellationRecord).cancelledAt >= earliestTime) controller.abort();
  }
  // A failed periodic poll is repeated by the next one.
  const timer = setInterval(() => pollCancellation().catch(() => {}), POLL_INTERVAL_MS);
  return { signal: controller.signal, poll: pollCancellation, stop: () => clearInterval(timer) };
}
