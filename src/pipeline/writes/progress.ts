import { ToolError } from "../../core/errors.ts";
import {
  hasSideEffects,
  isSaveStep,
  isWriteStep,
  type OperationCall,
  type Step,
  type WritePlan,
} from "../../core/plan.ts";
import type { ErrorInfo } from "../../declaration/errors.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { ExecutionState } from "../context.ts";
import type { StepEvent } from "./journal.ts";
import { type ReferenceValues, resolveReferences } from "./references.ts";

/** How far one plan has run, derived from its events. */
export class PlanProgress {
  readonly plan: WritePlan;
  readonly values: ReferenceValues = {};
  /** The error that ended the plan for good, if one did. */
  abortError?: ErrorInfo;
  /** The latest event of each step. */
  readonly #events = new Map<number, StepEvent>();

  constructor(plan: WritePlan, events: readonly StepEvent[] = []) {
    this.plan = plan;
    for (const event of events) this.record(event);
  }

  record(event: StepEvent): void {
    if (event.status === "aborted") return void (this.abortError = event.failures!.at(-1));
    // An operation runs again on resumption, and its new output may lack fields that the earlier one had.
    for (const path of Object.keys(this.#events.get(event.stepIndex)?.values ?? {})) delete this.values[path];
    Object.assign(this.values, event.values);
    this.#events.set(event.stepIndex, event);
  }

  getEvent(stepIndex: number): StepEvent | undefined {
    return this.#events.get(stepIndex);
  }

  #listSteps(status: StepEvent["status"]): Step[] {
    return this.plan.steps.filter((_, index) => this.getEvent(index)?.status === status);
  }

  /** The endpoints of the applied writes, except uploads that nobody sees until a later write uses them. */
  listAppliedEndpoints(isStaging: (endpoint: string) => boolean): string[] {
    return this.#listSteps("applied").filter(hasSideEffects)
      .map((step) => isSaveStep(step) ? "local.save" : step.endpoint).filter((endpoint) => !isStaging(endpoint));
  }

  get hasRejectedStep(): boolean {
    return this.#listSteps("rejected").length > 0;
  }

  /** The index of the write whose outcome is unknown, or -1. */
  get unknownIndex(): number {
    return this.plan.steps.findIndex((_, index) => this.getEvent(index)?.status === "sent");
  }

  /** The index at which to continue. Operations after the last finished write run again, since their reads are stale. */
  get resumeIndex(): number {
    const isFinished = (index: number): boolean => ["applied", "skipped"].includes(this.getEvent(index)?.status ?? "");
    if (this.plan.steps.every((_, index) => isFinished(index))) return this.plan.steps.length;
    return this.plan.steps.findLastIndex((step, index) => hasSideEffects(step) && isFinished(index)) + 1;
  }

  resolve<T>(value: T): T {
    return resolveReferences(this.plan.nonce, value, (path) => this.values[path]);
  }

  /** Returns the tips, partial failures and pending flag of planning and of every step so far. */
  collectExecutionState(): ExecutionState {
    const execution = new ExecutionState();
    const sources: Pick<StepEvent, "tips" | "failures" | "isPending">[] = [this.plan, ...this.#events.values()];
    for (const { tips = [], failures = [], isPending = false } of sources) {
      for (const tip of tips) execution.tips.add(this.resolve(tip) ?? "");
      execution.failures.push(...failures.map((info) => new ToolError(info)));
      execution.isPending ||= isPending;
    }
    execution.tips.delete("");
    return execution;
  }

  /** Returns the result fields of a plan that stopped early. A step of unknown outcome is never counted as not done. */
  describePartialResult(): UnknownRecord {
    const counts: Record<string, number> = {};
    const itemIds: Record<string, string[]> = {};
    for (const [index, step] of this.plan.steps.entries()) {
      const status = this.getEvent(index)?.status;
      const prefix = status === "applied" ? "" : status === "sent" ? "possibly_" : "not_";
      if (prefix && isWriteStep(step) && step.itemIds) (itemIds[`${prefix}done`] ??= []).push(...step.itemIds);
      const count = isSaveStep(step) ? { saved: 1 } : isWriteStep(step) && step.count;
      for (const [name, amount] of Object.entries(count || {})) {
        counts[name] ??= 0;
        counts[prefix + name] = (counts[prefix + name] ?? 0) + amount;
      }
    }
    const fields = [this.plan, ...this.#listSteps("applied")].map(({ progress }) => this.resolve(progress));
    return Object.assign(counts, itemIds, ...fields);
  }

  /** Returns the inverse operations of the applied steps, last first. */
  listUndoOperations(): OperationCall[] {
    return this.resolve(this.#listSteps("applied").flatMap(({ undo = [] }) => undo)).toReversed();
  }

  listReplacedIds(): [oldId: string, newId: string][] {
    const pairs = this.resolve(this.#listSteps("applied").flatMap(({ replacedIds = [] }) => replacedIds));
    return pairs.filter(([, newId]) => newId);
  }
}
