/**
 * The journal: each write's plan, and an append-only log of what happened to its steps. All records belong to the caller.
 *
 * | Record               | Holds                                                        |
 * | -------------------- | ------------------------------------------------------------ |
 * | `write:ID`           | The `JournalEntry`                                           |
 * | `log:LOG_ID:N`       | The Nth batch of `StepEvent`s                                |
 * | `state:ID`           | The `WriteState`, once the write has stopped                 |
 * | `unfinished:DIGEST`  | The key of the write that a repeat of this call must resume  |
 * | `history`, `history:N` | The number of writes, and the `WriteSummary` of the Nth    |
 * @module
 */
import type { PlannedWrite } from "../../core/plan.ts";
import type { ResultState } from "../../core/result.ts";
import type { Store } from "../../core/store.ts";
import type { ErrorInfo } from "../../declaration/errors.ts";
import { deleteRecord, getJson, putJson, updateRecord } from "../../storage/json_records.ts";
import type { ReferenceValues } from "./references.ts";

export const JOURNAL_TTL_MS = 7 * 24 * 60 * 60_000;

export interface JournalEntry extends PlannedWrite {
  id: string;
  /** The `idempotency_key` that resumes it. */
  key: string;
  /** Random, so that a write which is planned again under the same id starts an empty log. */
  logId: string;
}

/** What happened to one step. `sent` is logged before a request, so without a later event its outcome is unknown. */
export interface StepEvent {
  callIndex: number;
  stepIndex: number;
  status: "sent" | "applied" | "skipped" | "rejected" | "aborted";
  time?: number;
  /** The parts of the step's output that the plan refers to. */
  values?: ReferenceValues;
  tips?: string[];
  /** For `aborted`, the last one is the error that ended the call for good. */
  failures?: ErrorInfo[];
  isPending?: boolean;
}

/** A write as the history lists it. */
export interface WriteSummary {
  id: string;
  time: number;
  tool: string;
  app: string;
  loginId?: string;
  action: string;
  target?: string;
  isUndoable: boolean;
}

/** `partly_undone` is final. After `undo_stopped`, repeating the undo continues it. */
const UNDO_STATES = ["undone", "partly_undone", "undo_stopped"] as const;
export type UndoState = typeof UNDO_STATES[number];

/** `discarded` means that nothing was written. */
export type WriteState = Exclude<ResultState, "waiting"> | "unknown" | "discarded" | UndoState;

export const isUndoState = (state?: WriteState): boolean => UNDO_STATES.some((undoState) => undoState === state);

/** One caller's part of the journal. */
export class Journal {
  readonly #store: Store;
  readonly #owner: string;

  constructor(store: Store, callerId: string) {
    this.#store = store;
    this.#owner = callerId;
  }

  #get<T>(name: string): Promise<T | undefined> {
    return getJson(this.#store, [this.#owner, name]);
  }

  #put(name: string, value: unknown): Promise<void> {
    return putJson(this.#store, [this.#owner, name], value, JOURNAL_TTL_MS);
  }

  getEntry(id: string): Promise<JournalEntry | undefined> {
    return this.#get(`write:${id}`);
  }

  getState(id: string): Promise<WriteState | undefined> {
    return this.#get(`state:${id}`);
  }

  setState(id: string, state: WriteState): Promise<void> {
    return this.#put(`state:${id}`, state);
  }

  getUnfinishedKey(callDigest: string): Promise<string | undefined> {
    return this.#store.get([this.#owner, `unfinished:${callDigest}`]);
  }

  /** Does nothing if the call's unfinished write has another key. */
  async clearUnfinishedKey(callDigest: string, key: string): Promise<void> {
    await this.#store.swap([this.#owner, `unfinished:${callDigest}`], { from: key, ttlMs: 0 });
  }

  /** Makes the call's unfinished key expire after `ttlMs`. Does nothing if its unfinished write has another key. */
  async expireUnfinishedKey(callDigest: string, key: string, ttlMs: number): Promise<void> {
    await this.#store.swap([this.#owner, `unfinished:${callDigest}`], { from: key, to: key, ttlMs });
  }

  /** Stores a write, before its first request. Without a `summary`, the history omits it. */
  async addEntry(entry: JournalEntry, callDigest: string, summary?: WriteSummary): Promise<void> {
    let count = 0;
    const incrementCount = (current = "0"): string => String(count = Number(current) + 1);
    await Promise.all([
      this.#put(`write:${entry.id}`, entry),
      updateRecord(this.#store, [this.#owner, `unfinished:${callDigest}`], {
        update: () => entry.key,
        ttlMs: JOURNAL_TTL_MS,
      }),
      summary && updateRecord(this.#store, [this.#owner, "history"], { update: incrementCount, ttlMs: JOURNAL_TTL_MS })
        .then(() => this.#put(`history:${count}`, summary)),
    ]);
  }

  deleteEntry(id: string): Promise<void> {
    return deleteRecord(this.#store, [this.#owner, `write:${id}`]);
  }

  appendLog({ logId }: JournalEntry, index: number, events: readonly StepEvent[]): Promise<void> {
    return this.#put(`log:${logId}:${index}`, events);
  }

  /** Returns the batches of events, in order. */
  async readLog({ logId }: JournalEntry): Promise<StepEvent[][]> {
    const batches: StepEvent[][] = [];
    while (true) {
      const events = await this.#get<StepEvent[]>(`log:${logId}:${batches.length}`);
      if (!events) return batches;
      batches.push(events);
    }
  }

  /** Yields the unexpired writes, newest first. */
  async *iterateHistory(): AsyncGenerator<WriteSummary> {
    for (let index = Number(await this.#store.get([this.#owner, "history"]) ?? 0); index > 0; index--) {
      const summary = await this.#get<WriteSummary>(`history:${index}`);
      if (!summary) return;
      yield summary;
    }
  }
}
