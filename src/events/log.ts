/**
 * An append-only event log on a `Store`, which has no transaction across records.
 *
 * | Record              | Holds                                                          |
 * | ------------------- | -------------------------------------------------------------- |
 * | `head`              | The log's id, and the sequence number of its last committed entry |
 * | `entry:LOG_ID:N`    | The Nth event                                                  |
 * | `key:LOG_ID:DIGEST` | The sequence number of the event with that de-duplication key  |
 * | `payload:UUID`      | A payload that is too large for its entry                      |
 *
 * An append creates the entry after the head with compare-and-swap, and then commits it: it writes the key record and
 * advances the head. A writer that finds an uncommitted entry commits it first, so neither a crash nor a concurrent
 * writer can cause a gap or a duplicate. Readers see only committed entries.
 * @module
 */
import pMap from "p-map";
import { createErrorFactory, invalid, type ToolError } from "../core/errors.ts";
import type { EventLog, EventPage, LoggedEvent } from "../core/event_hub.ts";
import type { Store, StoreKey } from "../core/store.ts";
import { getJson, MAX_INLINE_LENGTH, putJson } from "../storage/json_records.ts";
import { waitForBackoff } from "../storage/retry.ts";
import { computeDigest } from "../utils/digest.ts";
import { truncateText } from "../utils/text.ts";

/** How long an event and its de-duplication key are kept. */
export const RETENTION_HOURS = 24;
const RETENTION_MS = RETENTION_HOURS * 3_600_000;
/** The head outlives the entries, so that a cursor at the end of an idle log stays valid. */
const HEAD_TTL_MS = 365 * 24 * 3_600_000;
/** How often a waiting reader checks the store for another process's append. An append in this process wakes it at once. */
const POLL_INTERVAL_MS = 200;
const READ_CONCURRENCY = 8;
const CONFLICT_BACKOFF = { initialDelayMs: 2, maxDelayMs: 100 };
const CURSOR_PATTERN = /^([0-9a-f]{8})-(\d{1,15})$/;

interface Position {
  /** Random, so that a cursor into a log that was lost does not match its replacement. */
  logId: string;
  sequence: number;
}

type NewEvent = Omit<LoggedEvent, "cursor">;
type Entry = Omit<NewEvent, "payload"> & { version: 1; payload?: NewEvent["payload"]; payloadId?: string };

const formatCursor = ({ logId, sequence }: Position): string => `${logId}-${sequence}`;
const serializeHead = ({ logId, sequence }: Position): string => JSON.stringify({ version: 1, logId, sequence });

function parseCursor(cursor: string): Position {
  const [, logId, sequence] = CURSOR_PATTERN.exec(cursor) ?? [];
  if (logId) return { logId, sequence: Number(sequence) };
  throw invalid(
    `cursor "${truncateText(cursor)}" is not an event cursor.`,
    "Pass the cursor of the previous result, or omit it to start from now.",
  );
}

function parseRecord<T>(json: string): T {
  const record = JSON.parse(json);
  if (record.version === 1) return record;
  throw createErrorFactory("internal", "state_unavailable")(
    `The event log has format version ${record.version}, but this release supports only version 1.`,
    "The operator must upgrade this server.",
  );
}

/** The log of the app `appId` in `store`. */
export class StoredEventLog implements EventLog {
  readonly #store: Store;
  readonly #owner: string;
  readonly #waiters = new Set<() => void>();
  #appendCount = 0;

  constructor(store: Store, appId: string) {
    this.#store = store;
    this.#owner = `events:${appId}`;
  }

  async append(event: NewEvent): Promise<boolean> {
    let entryJson: string | undefined;
    for (let attempt = 1;; attempt++) {
      const head = await this.#readHead();
      // The head is read first: every entry up to it has its key record, and any later entry makes the swap fail.
      const keyRecord = await this.#getKeyRecord(head, event.key);
      const existingSequence = await this.#store.get(keyRecord);
      if (Number(existingSequence) <= head.sequence) return false;
      entryJson ??= await this.#serializeEntry(event);
      const next = { ...head, sequence: head.sequence + 1 };
      if (await this.#store.swap(this.#getEntryKey(next), { to: entryJson, ttlMs: RETENTION_MS })) {
        await this.#commitEntry(next, keyRecord);
        return true;
      }
      const otherJson = await this.#store.get(this.#getEntryKey(next));
      if (otherJson) await this.#commitEntry(next, await this.#getKeyRecord(head, parseRecord<Entry>(otherJson).key));
      await waitForBackoff(attempt, CONFLICT_BACKOFF);
    }
  }

  async getLatestCursor(): Promise<string> {
    return formatCursor(await this.#readHead());
  }

  async read(
    cursor: string,
    { limit = 100, timeoutMs = 0, signal }: Parameters<EventLog["read"]>[1] = {},
  ): Promise<EventPage> {
    const position = parseCursor(cursor);
    const expiresAt = Date.now() + timeoutMs;
    while (true) {
      const appendCount = this.#appendCount;
      const head = await this.#readHead();
      if (head.logId !== position.logId || head.sequence < position.sequence) {
        throw await this.#createExpiredError(cursor, head, 0);
      }
      if (head.sequence > position.sequence) return await this.#readPage(position, head, limit);
      const remainingMs = expiresAt - Date.now();
      if (remainingMs <= 0 || signal?.aborted) return { events: [], cursor };
      if (appendCount === this.#appendCount) await this.#waitForAppend(Math.min(remainingMs, POLL_INTERVAL_MS), signal);
    }
  }

  #getEntryKey({ logId, sequence }: Position): StoreKey {
    return [this.#owner, `entry:${logId}:${sequence}`];
  }

  async #getKeyRecord({ logId }: Position, eventKey: string): Promise<StoreKey> {
    return [this.#owner, `key:${logId}:${(await computeDigest(eventKey)).slice(0, 32)}`];
  }

  /** Creates the log if it does not exist. */
  async #readHead(): Promise<Position> {
    while (true) {
      const json = await this.#store.get([this.#owner, "head"]);
      if (json) return parseRecord(json);
      const to = serializeHead({ logId: crypto.randomUUID().slice(0, 8), sequence: 0 });
      await this.#store.swap([this.#owner, "head"], { to, ttlMs: HEAD_TTL_MS });
    }
  }

  async #serializeEntry({ key, type, time, payload }: NewEvent): Promise<string> {
    const entry: Entry = { version: 1, key, type, time };
    const json = JSON.stringify({ ...entry, payload });
    if (json.length <= MAX_INLINE_LENGTH) return json;
    const payloadId = crypto.randomUUID();
    await putJson(this.#store, [this.#owner, `payload:${payloadId}`], payload, RETENTION_MS);
    return JSON.stringify({ ...entry, payloadId });
  }

  /** Idempotent. A swap fails only if another writer has already made the same change. */
  async #commitEntry(position: Position, keyRecord: StoreKey): Promise<void> {
    await this.#store.swap(keyRecord, { to: String(position.sequence), ttlMs: RETENTION_MS });
    await this.#store.swap([this.#owner, "head"], {
      from: serializeHead({ ...position, sequence: position.sequence - 1 }),
      to: serializeHead(position),
      ttlMs: HEAD_TTL_MS,
    });
    this.#appendCount++;
    for (const wakeReader of this.#waiters) wakeReader();
  }

  async #readEvent(position: Position): Promise<LoggedEvent | undefined> {
    const json = await this.#store.get(this.#getEntryKey(position));
    if (!json) return;
    const { key, type, time, payloadId, payload: inlinePayload } = parseRecord<Entry>(json);
    const payload = inlinePayload ??
      await getJson<NewEvent["payload"]>(this.#store, [this.#owner, `payload:${payloadId}`]);
    return payload && { key, type, time, payload, cursor: formatCursor(position) };
  }

  /** The page ends before the first expired entry, which the next read then reports. */
  async #readPage(after: Position, head: Position, limit: number): Promise<EventPage> {
    const entries = await pMap(
      Array(Math.min(limit, head.sequence - after.sequence)).keys(),
      (index) => this.#readEvent({ ...after, sequence: after.sequence + index + 1 }),
      { concurrency: READ_CONCURRENCY },
    );
    const expiredIndex = entries.indexOf(undefined);
    if (expiredIndex === 0) throw await this.#createExpiredError(formatCursor(after), head, after.sequence + 1);
    const events = entries.slice(0, expiredIndex < 0 ? undefined : expiredIndex) as LoggedEvent[];
    return { events, cursor: events.at(-1)!.cursor };
  }

  /** Entries expire in order, so a binary search after `expiredSequence` finds the oldest one that remains. */
  async #createExpiredError(cursor: string, head: Position, expiredSequence: number): Promise<ToolError> {
    let low = expiredSequence;
    let high = head.sequence;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (await this.#readEvent({ ...head, sequence: middle })) high = middle - 1;
      else low = middle;
    }
    const oldestCursor = formatCursor({ ...head, sequence: low });
    return createErrorFactory("validation", "cursor_expired")(
      `cursor "${cursor}" has expired or belongs to another log, so events may have been missed. ` +
        `Events are kept for ${RETENTION_HOURS} hours.`,
      `Pass cursor "${oldestCursor}" to continue from the oldest stored event, or omit it to start from now.`,
      { oldest_cursor: oldestCursor },
    );
  }

  /** The timer is the waiter's own, because on Workers one request cannot clear another's. */
  async #waitForAppend(timeoutMs: number, signal?: AbortSignal): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const wakeReader = (): void => resolve();
    const timer = setTimeout(wakeReader, timeoutMs);
    this.#waiters.add(wakeReader);
    signal?.addEventListener("abort", wakeReader);
    await promise;
    clearTimeout(timer);
    this.#waiters.delete(wakeReader);
    signal?.removeEventListener("abort", wakeReader);
  }
}
