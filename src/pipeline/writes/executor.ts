/**
 * The one executor of writes: lock, check the preconditions, run the steps, and keep the journal.
 * @module
 */
import { ToolError } from "../../core/errors.ts";
import { isWriteStep, type PlannedCall } from "../../core/plan.ts";
import type { StoreKey } from "../../core/store.ts";
import { truncateText } from "../../utils/text.ts";
import type { CallContext } from "../context.ts";
import { invalidateCache } from "../handler_context.ts";
import type { Journal, JournalEntry, StepEvent, WriteSummary } from "./journal.ts";
import { LockSet } from "./locks.ts";
import { PlanRunner, StalePlanError } from "./plan_runner.ts";
import { PlanProgress } from "./progress.ts";
import { saveReplacedIds } from "./replaced_ids.ts";
import { checkTargets, listTargets } from "./targets.ts";

/** How one planned call ended. */
export interface CallRun {
  /** The context of the planned tool, or of the outer call if that tool is no longer allowed. */
  call: CallContext;
  planned: PlannedCall;
  progress: PlanProgress;
  /** Set if the plan stopped before its end. */
  error?: unknown;
  /** Whether a precondition failed after another write of the same caller to the same resource. */
  isStaleByOwnWrite?: boolean;
}

export interface ExecutionOptions {
  journal: Journal;
  callDigest: string;
  /** The lock that makes this the only execution of the call. */
  callLock: LockSet;
  /** The stored events, if the entry is already in the journal. */
  log?: StepEvent[][];
  /** Plans a single call again. It is given if no person has seen the plan. */
  replan?: () => Promise<PlannedCall>;
}

/** Returns undefined for a single call with no steps, which changes nothing. */
function summarizeEntry({ id, kind, calls }: JournalEntry, call: CallContext): WriteSummary | undefined {
  if (kind === "single" && calls[0].plan.steps.length === 0) return;
  const [{ preview }] = calls.map(({ plan }) => plan);
  const target = preview.details[0]?.values.join(", ");
  return {
    id,
    time: call.startedAt,
    tool: call.tool.spec.name,
    app: call.app.id,
    loginId: calls.find(({ loginId }) => loginId)?.loginId,
    action: calls.length > 1 ? `${preview.action} (+${calls.length - 1})` : preview.action,
    target: target && truncateText(target),
    isUndoable: calls.some(({ plan }) => plan.preview.isUndoable),
  };
}

/** Whether resuming cannot help: after a conflict or a failed check, unlike after a rejected request or a transient error. */
function isFinalError({ info: { category } }: ToolError, progress: PlanProgress): boolean {
  if (progress.unknownIndex >= 0) return false;
  return category === "conflict" ||
    !(progress.hasRejectedStep || ["retryable", "authorization", "policy"].includes(category));
}

export class Executor {
  readonly #call: CallContext;
  readonly #entry: JournalEntry;
  readonly #options: ExecutionOptions;
  #unflushedEvents: StepEvent[] = [];
  #logLength: number;
  #isStored: boolean;

  constructor(call: CallContext, entry: JournalEntry, options: ExecutionOptions) {
    this.#call = call;
    this.#entry = entry;
    this.#options = options;
    this.#logLength = options.log?.length ?? 0;
    this.#isStored = options.log !== undefined;
  }

  /** Whether the journal has the entry. It is stored just before the first request. */
  get isStored(): boolean {
    return this.#isStored;
  }

  /** Runs the planned calls in order. A failed call does not stop the others. */
  async run(): Promise<CallRun[]> {
    const eventsByCall = Map.groupBy(this.#options.log?.flat() ?? [], ({ callIndex }) => callIndex);
    const runs: CallRun[] = [];
    for (const [callIndex, planned] of this.#entry.calls.entries()) {
      const run: CallRun = {
        call: this.#call,
        planned,
        progress: new PlanProgress(planned.plan, eventsByCall.get(callIndex)),
      };
      runs.push(run);
      try {
        await this.#runCall(run, callIndex);
      } catch (error) {
        run.error = error;
      }
    }
    return runs;
  }

  async #flush(): Promise<void> {
    const { journal, callDigest } = this.#options;
    if (!this.#isStored) await journal.addEntry(this.#entry, callDigest, summarizeEntry(this.#entry, this.#call));
    this.#isStored = true;
    if (this.#unflushedEvents.length === 0) return;
    await journal.appendLog(this.#entry, this.#logLength, this.#unflushedEvents);
    this.#logLength++;
    this.#unflushedEvents = [];
  }

  #log(run: CallRun, event: StepEvent): void {
    run.progress.record(event);
    this.#unflushedEvents.push(event);
  }

  async #runCall(run: CallRun, callIndex: number): Promise<void> {
    const { toolkit, caller, usage } = this.#call;
    const { tool, args, identity, plan } = run.planned;
    // The policy may have changed since the plan was approved.
    const call = run.call = this.#entry.kind === "single"
      ? await toolkit.switchIdentity(this.#call, identity)
      : await toolkit.admitNestedCall(this.#call, { name: tool, input: args, requiredIdentity: identity });
    if (run.progress.abortError) throw new ToolError(run.progress.abortError);
    const isComplete = plan.steps.length > 0 && run.progress.resumeIndex === plan.steps.length;
    // A process that crashed after the last step has not saved its replaced ids, which needs the locks.
    if (isComplete && run.progress.listReplacedIds().length === 0) return;

    if (plan.steps.some(isWriteStep)) checkTargets(plan.targets, call);
    const locks = new LockSet(toolkit);
    const createRunner = (): PlanRunner =>
      new PlanRunner(call, run.progress, {
        planId: [this.#entry.id, callIndex],
        log: (event) => this.#log(run, { ...event, callIndex }),
        flush: () => this.#flush(),
        assertLocksHeld: async () => void await Promise.all([this.#options.callLock.assertHeld(), locks.assertHeld()]),
      });
    const initialWriteCount = usage.writes;
    try {
      call.deadline.throwIfAborted();
      const lockKeys = Object.keys(plan.locks).map((id): StoreKey => [`lock:${call.app.profile.name}:${id}`, "queue"]);
      await locks.acquire(lockKeys, call.deadline);
      const runner = createRunner();
      await runner.reconcileSteps();
      const isReplanned = await runner.checkPreconditions().then(() => false, (error) => this.#replan(run, error));
      await (isReplanned ? createRunner() : runner).run();
      await this.#flush();
    } catch (error) {
      run.isStaleByOwnWrite = error instanceof StalePlanError &&
        locks.lastWrites.some((write) => write.caller === caller.id && write.time > this.#entry.plannedAt);
      if (error instanceof ToolError && isFinalError(error, run.progress)) {
        this.#log(run, { callIndex, stepIndex: -1, status: "aborted", failures: [error.info] });
      }
      if (this.#isStored) await this.#flush().catch(call.reportError);
      throw error;
    } finally {
      const resourceIds = [...Object.keys(plan.locks), ...listTargets(plan.steps, call.app.profile)];
      invalidateCache(call.app, resourceIds);
      await saveReplacedIds(call, run.planned, run.progress.listReplacedIds()).catch(call.reportError);
      await locks.release(usage.writes > initialWriteCount ? caller.id : undefined);
    }
  }

  /** Replaces a stale plan that nobody approved with one made under the locks. Otherwise rethrows `error`. */
  async #replan(run: CallRun, error: unknown): Promise<true> {
    if (!(error instanceof StalePlanError) || !this.#options.replan || this.#isStored) throw error;
    invalidateCache(run.call.app, Object.keys(run.planned.plan.locks));
    const planned = await this.#options.replan();
    const hasSameLocks = Object.keys(planned.plan.locks).every((id) => id in run.planned.plan.locks);
    if (!hasSameLocks || planned.identity !== run.planned.identity || planned.risk !== run.planned.risk) throw error;
    this.#entry.calls[0] = run.planned = planned;
    run.progress = new PlanProgress(planned.plan);
    return true;
  }
}
