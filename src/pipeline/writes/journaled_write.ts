/**
 * Executes each write once. A repeat of a call resumes the write in the journal, and is never planned anew.
 * @module
 */
import { Deadline } from "../../core/deadline.ts";
import { conflict, ToolError } from "../../core/errors.ts";
import type { PlannedCall, PlannedWrite } from "../../core/plan.ts";
import { computeDigest } from "../../utils/digest.ts";
import type { CallContext, Outcome } from "../context.ts";
import { type CallRun, type ExecutionOptions, Executor } from "./executor.ts";
import { isUndoState, Journal, type JournalEntry, type UndoState } from "./journal.ts";
import { LockSet } from "./locks.ts";
import { describeWrite, getOutcomeState, hasUnknownStep, isResumable } from "./outcome.ts";

/** The outcome of a write, and whether planning it again could succeed. */
export interface WriteOutcome extends Outcome {
  isStaleByOwnWrite?: boolean;
}

/** Hashes what a write sends and checks. Display text is left out. */
export const computePlanDigest = ({ calls }: PlannedWrite): Promise<string> =>
  computeDigest(calls.map(({ tool, identity, plan }) => [tool, identity, plan.steps, plan.preconditions, plan.files]));

/** How long a repeat without a key resumes a batch that the platform partly rejected. A later one is a new batch. */
const REJECTED_BATCH_TTL_MS = 10 * 60_000;

/** Whether `run` has no remaining step, or stopped at a request that the platform is known to have rejected. */
const isSettled = (run: CallRun): boolean =>
  !isResumable(run) || (run.progress.hasRejectedStep && !hasUnknownStep(run));

function getUndoState(runs: CallRun[], { execution }: Outcome): UndoState {
  if (runs.some(isResumable)) return "undo_stopped";
  return execution.failures.length > 0 ? "partly_undone" : "undone";
}

/** One call's access to the journal. */
export class JournaledWrite {
  /** Identifies the call apart from its `idempotency_key`. */
  readonly callDigest: string;
  /** The key that the call gave. */
  readonly key?: string;
  readonly #call: CallContext;
  readonly #journal: Journal;

  private constructor(call: CallContext, callDigest: string, key?: string) {
    this.callDigest = callDigest;
    this.key = key;
    this.#call = call;
    this.#journal = new Journal(call.toolkit.store, call.caller.id);
  }

  static async create(call: CallContext): Promise<JournaledWrite> {
    const { app, tool: { spec }, metadata, identity, login } = call;
    const { idempotency_key: key, ...keylessArgs } = call.args;
    const callDigest = await computeDigest([
      app.id,
      spec.name,
      identity,
      login?.id,
      spec.remote ? call.args : keylessArgs,
    ]);
    // With a fixed key, a write is undone at most once.
    return new JournaledWrite(
      call,
      callDigest,
      metadata.role === "undo" ? "undo" : spec.remote ? undefined : key as string,
    );
  }

  /** Resumes or replays the write that the journal has for this call. Returns undefined if there is none. */
  async resumeWrite(): Promise<WriteOutcome | undefined> {
    if (!await this.#findEntry()) return;
    return await this.#runExclusively(undefined);
  }

  /** Executes `write`, unless the journal has received another write for this call since it was planned. */
  async execute(write: PlannedWrite, replan?: () => Promise<PlannedCall>): Promise<WriteOutcome> {
    return (await this.#runExclusively(write, replan))!;
  }

  async #getId(key: string): Promise<string> {
    return `w_${(await computeDigest([this.#call.caller.id, this.callDigest, key])).slice(0, 20)}`;
  }

  async #findEntry(): Promise<JournalEntry | undefined> {
    const key = this.key ?? await this.#journal.getUnfinishedKey(this.callDigest);
    const entry = key === undefined ? undefined : await this.#journal.getEntry(await this.#getId(key));
    if (!entry || !isUndoState(await this.#journal.getState(entry.id))) return entry;
    if (this.key === undefined) return;
    throw conflict("The write with this idempotency_key has been undone.", "Pass a new key to write it again.");
  }

  async #runExclusively(write?: PlannedWrite, replan?: ExecutionOptions["replan"]): Promise<WriteOutcome | undefined> {
    const { toolkit, caller, usage } = this.#call;
    // The time that a person took to decide does not count toward the timeout.
    const call = { ...this.#call, deadline: new Deadline(this.#call.deadline.seconds, this.#call.signal) };
    const callLock = new LockSet(toolkit);
    try {
      await callLock.acquire([[caller.id, `call:${this.callDigest}`]], call.deadline);
      const storedEntry = await this.#findEntry();
      const key = this.key ?? crypto.randomUUID();
      const entry = storedEntry ?? (write && { ...write, id: await this.#getId(key), key, logId: crypto.randomUUID() });
      if (!entry) return;
      const log = storedEntry && await this.#journal.readLog(storedEntry);
      const executor = new Executor(call, entry, {
        journal: this.#journal,
        callDigest: this.callDigest,
        callLock,
        log,
        replan,
      });
      const runs = await toolkit.semaphore.run(caller.id, call.deadline, () => executor.run());
      Object.assign(usage, { writeId: entry.id, planDigest: await computePlanDigest(entry) });
      const outcome = await describeWrite({ ...call, deadline: new Deadline(call.deadline.seconds) }, entry, runs);
      if (storedEntry && this.key === undefined && call.tool.spec.params.idempotency_key) {
        outcome.execution.tips.add(
          "This call resumed an earlier call with the same arguments, and repeated none of its completed steps. " +
            "Only if the user wants a second write, pass a new idempotency_key.",
        );
      }
      if (executor.isStored) await this.#close(entry, runs, outcome).catch(call.reportError);
      return { ...outcome, isStaleByOwnWrite: entry.kind === "single" && runs[0].isStaleByOwnWrite };
    } finally {
      await callLock.release();
    }
  }

  /** Records how the write stands, and whether the next identical call resumes it. */
  async #close(entry: JournalEntry, runs: CallRun[], outcome: Outcome): Promise<void> {
    const journal = this.#journal;
    const { args, signal, disconnectSignal, tool: { spec } } = this.#call;
    const isResultUndelivered = signal?.aborted || disconnectSignal?.aborted;
    const isUnknown = runs.some(hasUnknownStep);
    const state = getOutcomeState(outcome);
    const isDiscarded = state === "error" && !isUnknown;
    // A tool without `idempotency_key` has no other way to start a new write after an outcome that stays unknown.
    const isDeadEnd = spec.remote && runs.some(({ error }) => error instanceof ToolError && error.info.isFinal);
    // A cancelled call's result never reaches the client, so its repeat must get that result and not write again.
    const isFinished = isDiscarded || isDeadEnd || (!runs.some(isResumable) && !isResultUndelivered);
    // Otherwise one unreachable recipient would turn a daily batch into a replay of the first day's result.
    const isRejectedBatch = !isFinished && entry.kind === "batch" && !isResultUndelivered && runs.every(isSettled);
    await Promise.all([
      isRejectedBatch && journal.expireUnfinishedKey(this.callDigest, entry.key, REJECTED_BATCH_TTL_MS),
      journal.setState(entry.id, isDiscarded ? "discarded" : isUnknown ? "unknown" : state),
      isDiscarded && journal.deleteEntry(entry.id),
      isFinished && journal.clearUnfinishedKey(this.callDigest, entry.key),
      entry.kind === "undo" && !isDiscarded && journal.setState(String(args.write_id), getUndoState(runs, outcome)),
    ]);
  }
}
