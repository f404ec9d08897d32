/**
 * Runs the steps of one plan, from the start or from where the journal says that it stopped.
 * @module
 */
import { Deadline } from "../../core/deadline.ts";
import { conflict, createErrorFactory, createUnknownOutcomeError, ToolError, upstream } from "../../core/errors.ts";
import {
  hasSideEffects,
  isSaveStep,
  isWriteStep,
  type OperationCall,
  type SaveStep,
  type Step,
  type WriteStep,
} from "../../core/plan.ts";
import { prefixError } from "../../handler/error_capture.ts";
import { mapConcurrently } from "../../handler/concurrency.ts";
import type { FileSource } from "../../handler/local_files.ts";
import { runOperation } from "../../handler/operations.ts";
import { requireField } from "../../handler/required_field.ts";
import { computeDigest } from "../../utils/digest.ts";
import { type CallContext, ExecutionState } from "../context.ts";
import { createHandlerContext } from "../handler_context.ts";
import { loadContent, loadFiles } from "./files.ts";
import type { StepEvent } from "./journal.ts";
import type { PlanProgress } from "./progress.ts";
import { findReferences, type ReferenceValues, resolveReferences, selectOutput } from "./references.ts";
import { saveFile } from "./saves.ts";
import { isOutcomeUnknown, sendStep } from "./send_step.ts";

/** The shortest window that a platform documents for an idempotency key. It applies if the endpoint states none. */
const DEFAULT_KEY_SECONDS = 300;

/** A precondition does not hold. */
export class StalePlanError extends ToolError {
  constructor() {
    const hint = "Read it again, and repeat the call if the change is still wanted.";
    super(conflict("The content that this write changes or relies on has changed since it was planned.", hint).info);
  }
}

/** What the executor provides to a runner. */
export interface RunnerHost {
  /** Identifies the plan within the caller's journal. Idempotency keys are derived from it. */
  planId: unknown;
  /** Records an event, which is stored by the next `flush`. */
  log(event: Omit<StepEvent, "callIndex">): void;
  flush(): Promise<void>;
  assertLocksHeld(): Promise<void>;
}

export class PlanRunner {
  readonly #call: CallContext;
  readonly #progress: PlanProgress;
  readonly #host: RunnerHost;
  /** The paths that the plan refers to, by step index. */
  readonly #referencedPaths: Map<string, string[]>;
  #files: readonly FileSource[] = [];

  constructor(call: CallContext, progress: PlanProgress, host: RunnerHost) {
    const { nonce, steps, result, tips } = progress.plan;
    this.#call = call;
    this.#progress = progress;
    this.#host = host;
    const paths = new Set(findReferences(nonce, JSON.stringify([steps, result, tips])));
    this.#referencedPaths = Map.groupBy(paths, (path) => path.split(".")[0]);
  }

  /** Throws a `StalePlanError` if a value that the remaining steps rely on has changed. */
  async checkPreconditions(): Promise<void> {
    const { plan, resumeIndex, unknownIndex } = this.#progress;
    // A write of unknown outcome may have changed its own preconditions.
    const firstIndex = unknownIndex < 0 ? resumeIndex : unknownIndex + 1;
    const sharedReads = new Map<string, Promise<unknown>>();
    const shareRead = <T>(key: string, load: () => Promise<T>): Promise<T> =>
      sharedReads.getOrInsertComputed(key, load) as Promise<T>;
    await mapConcurrently(
      plan.preconditions.filter(({ stepIndex }) => stepIndex >= firstIndex),
      async ({ operation, input, digest }) => {
        const context = { ...createHandlerContext(this.#call, new ExecutionState()), shareRead };
        const output = await runOperation(operation, this.#progress.resolve(input), context);
        if (await computeDigest([output]) !== digest) throw new StalePlanError();
      },
    );
  }

  /** Asks the step's `confirm` operation whether a write of unknown outcome was applied, and logs the answer. */
  async reconcileSteps(): Promise<void> {
    const { plan, unknownIndex: stepIndex } = this.#progress;
    if (stepIndex < 0) return;
    const step = plan.steps[stepIndex] as WriteStep;
    const response = step.confirm && await this.#runOperation(step.confirm, this.#call);
    if (response) return this.#logOutput(stepIndex, response, new ExecutionState());
    if (response === false) return this.#host.log({ stepIndex, status: "rejected" });
    const { key, keySeconds = DEFAULT_KEY_SECONDS } = this.#call.tool.endpoints[step.endpoint] ?? {};
    if (key && this.#getTime() - this.#progress.getEvent(stepIndex)!.time! < keySeconds * 1000) return;
    throw createUnknownOutcomeError(`the earlier request to ${step.endpoint} cannot be repeated safely.`, {
      isFinal: true,
    });
  }

  async run(): Promise<void> {
    const { plan, resumeIndex } = this.#progress;
    if (resumeIndex === plan.steps.length) return;
    // A stored plan can outlive its endpoints. A mounted tool's endpoint id changes with its definition.
    if (
      plan.steps.slice(resumeIndex).filter(isWriteStep).some(({ endpoint }) => !this.#call.tool.endpoints[endpoint])
    ) {
      const message = `The definition of ${this.#call.tool.spec.name} has changed since this write was planned.`;
      throw createErrorFactory("conflict", "approval_invalid")(message, "Repeat the call to plan it again.");
    }
    this.#files = await loadFiles(plan, this.#call);
    let hasSent = false;
    for (let stepIndex = resumeIndex; stepIndex < plan.steps.length; stepIndex++) {
      const step = plan.steps[stepIndex];
      // Once a write has been sent, stopping could leave the resource inconsistent, so only some steps allow it.
      const isInterruptible = !hasSent || isSaveStep(step) || (isWriteStep(step) && step.interruptible);
      if (isInterruptible && hasSideEffects(step)) await this.#call.pollCancellation?.();
      if (isInterruptible) this.#call.deadline.throwIfAborted();
      const call = { ...this.#call, deadline: new Deadline(this.#call.deadline.seconds) };
      if (isWriteStep(step)) {
        // The failure of an optional step would not stop the plan.
        const pacingDeadline = isInterruptible && step.optional === undefined ? this.#call.deadline : undefined;
        await this.#runWrite(stepIndex, step, Object.assign(call, { pacingDeadline }));
        hasSent = true;
      } else if (isSaveStep(step)) {
        // An interrupted save leaves nothing behind, so cancellation may stop it.
        await this.#runSave(stepIndex, step, { ...call, deadline: new Deadline(call.deadline.seconds, call.signal) });
      } else {
        const execution = new ExecutionState();
        this.#logOutput(stepIndex, await this.#runOperation(step, call, execution), execution);
      }
    }
  }

  #getTime(): number {
    return (this.#call.toolkit.now ?? Date.now)();
  }

  #runOperation(
    { operation, input }: OperationCall,
    call: CallContext,
    execution = new ExecutionState(),
  ): Promise<unknown> {
    return runOperation(operation, this.#progress.resolve(input), createHandlerContext(call, execution));
  }

  #logOutput(stepIndex: number, output: unknown, { tips, failures, isPending }: ExecutionState): void {
    const { constants } = this.#progress.plan.steps[stepIndex] as WriteStep;
    const values: ReferenceValues = {};
    for (const path of this.#referencedPaths.get(String(stepIndex)) ?? []) {
      const [, ...keys] = path.split(".");
      values[path] = selectOutput(
        keys[0] === "$constants" ? { $constants: this.#progress.resolve(constants) } : output,
        keys,
      );
    }
    this.#host.log({
      stepIndex,
      status: "applied",
      // The JSON copy makes a resumed plan see the same values as the first run.
      values: JSON.parse(JSON.stringify(values)),
      tips: [...tips],
      failures: failures.map(({ info }) => info),
      isPending,
    });
  }

  /** Reads the files and file parts that `step` refers to, by reference path. */
  async #loadContents(step: Step): Promise<Map<string, Blob>> {
    const { nonce, files } = this.#progress.plan;
    const contents = new Map<string, Blob>();
    for (const path of files.length > 0 ? findReferences(nonce, JSON.stringify(step)) : []) {
      if (!path.startsWith("file.")) continue;
      const [, index, partIndex] = path.split(".").map(Number);
      contents.set(path, await loadContent(this.#files[index], files[index], partIndex));
    }
    return contents;
  }

  async #runSave(stepIndex: number, step: SaveStep, call: CallContext): Promise<void> {
    const [content = this.#progress.resolve(step.content)] = (await this.#loadContents(step)).values();
    await this.#host.assertLocksHeld();
    await this.#host.flush();
    const output = await saveFile(step, content, call);
    call.usage.writes++;
    this.#logOutput(stepIndex, output, new ExecutionState());
    await this.#host.flush();
  }

  /** Resolves the references in a step's requests. A missing field of an earlier response stops the plan. */
  #resolveRequests(
    { request, fallback }: WriteStep,
    contents: Map<string, Blob>,
  ): Pick<WriteStep, "request" | "fallback"> {
    const { plan, values } = this.#progress;
    return resolveReferences(plan.nonce, { request, fallback }, (path) => {
      const [source, ...keys] = path.split(".");
      if (source === "file") return contents.get(path);
      const isResponse = isWriteStep(plan.steps[Number(source)]) &&
        this.#progress.getEvent(Number(source))?.status === "applied";
      if (values[path] !== undefined || !isResponse) return values[path];
      throw upstream(`The API response has no ${keys.join(".")}.`, "Check what was written before retrying.");
    });
  }

  async #runWrite(stepIndex: number, step: WriteStep, call: CallContext): Promise<void> {
    const host = this.#host;
    if ("when" in step && !this.#progress.resolve(step.when)) return host.log({ stepIndex, status: "skipped" });
    const resolvedStep = { ...step, ...this.#resolveRequests(step, await this.#loadContents(step)) };
    const isRepeat = this.#progress.unknownIndex === stepIndex;
    await host.assertLocksHeld();
    if (!isRepeat) host.log({ stepIndex, status: "sent", time: this.#getTime() });
    await host.flush().catch((error) => {
      if (!isRepeat) host.log({ stepIndex, status: "rejected" });
      throw error;
    });

    const { staging } = call.tool.endpoints[step.endpoint];
    const execution = new ExecutionState();
    let response: unknown;
    try {
      response = await sendStep(call, resolvedStep, { stepId: [host.planId, stepIndex], execution });
    } catch (error) {
      // The rejection of a repeat does not show that the first attempt had no effect. An unused upload has none anyway.
      if (!(error instanceof ToolError) || (!staging && (isRepeat || isOutcomeUnknown(error)))) throw error;
      const isTolerated = step.optional !== undefined;
      const failures = isTolerated ? [prefixError(step.optional!, error).info] : undefined;
      host.log({ stepIndex, status: isTolerated ? "skipped" : "rejected", failures });
      if (isTolerated) return;
      throw error;
    }
    if (!staging) call.usage.writes++;
    this.#logOutput(stepIndex, response, execution);
    await host.flush();
    for (const { path, hint } of step.required ?? []) requireField(selectOutput(response, path.split(".")), path, hint);
  }
}
