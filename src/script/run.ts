/**
 * Drives a script: runs its steps, makes its tool calls, and enforces the limits that the virtual machine cannot.
 * @module
 */
import { type Deadline, waitForAbort } from "../core/deadline.ts";
import { tooLarge, ToolError, upstream } from "../core/errors.ts";
import type { ToolResult } from "../core/result.ts";
import type { ErrorInfo } from "../declaration/errors.ts";
import { isRecord, parseJson } from "../utils/json.ts";
import { createScriptError, describeFailure } from "./errors.ts";
import { FieldCheck } from "./field_check.ts";
import {
  type CallReply,
  type CallRequest,
  SCRIPT_LIMITS,
  type ScriptInstance,
  type ScriptRuntime,
  type ScriptSetup,
  type StepOutput,
} from "./protocol.ts";

const MAX_TIPS = 10;

export interface ScriptHost {
  runtime: ScriptRuntime;
  deadline: Deadline;
  /** Runs one read for the script, with a result of up to `maxResultChars`. It never throws. */
  callTool(name: string, input: unknown, options: { signal: AbortSignal; maxResultChars: number }): Promise<ToolResult>;
}

export interface ScriptResult {
  /** The return value, as JSON data. */
  value: unknown;
  logs: string[];
  /** The tips of its calls, and the errors that it caught. */
  tips: string[];
}

/** Returns the error that a call throws in the script. An incomplete result is one, unless `max_items` requested it. */
function getCallError({ state, error, summary, data, tips }: ToolResult, input: unknown): ErrorInfo | undefined {
  if (error) return error;
  if (state === "partial") {
    const cause: ErrorInfo = JSON.parse(summary).partial_error;
    return { ...cause, message: `The result is incomplete. ${cause.message}` };
  }
  if (state === "pending") return upstream("The result is not ready.", tips.join(" ") || "Call it again later.").info;
  const isLimitedByScript = isRecord(input) && Number(input.max_items) <= (data?.items as unknown[])?.length;
  if (data?.truncated !== true && (data?.has_more !== true || isLimitedByScript)) return;
  return tooLarge(
    "The result is incomplete, because it exceeds the size that a script may read.",
    "Filter the read, select fewer fields, or pass max_items.",
  ).info;
}

class ScriptRun {
  readonly logs: string[] = [];
  readonly #host: ScriptHost;
  /** Aborts when the script ends for any reason. */
  readonly #signal: AbortSignal;
  readonly #fieldCheck: FieldCheck;
  readonly #tips = new Set<string>();
  readonly #callErrors = new Map<number, ErrorInfo>();
  readonly #queuedCalls: CallRequest[] = [];
  readonly #runningCalls = new Set<Promise<unknown>>();
  readonly #replies: CallReply[] = [];
  #remainingInputChars: number;
  #remainingComputeMs: number = SCRIPT_LIMITS.computeMs;

  constructor(source: string, host: ScriptHost, signal: AbortSignal) {
    this.#fieldCheck = new FieldCheck(source);
    this.#host = host;
    this.#signal = signal;
    this.#remainingInputChars = host.runtime.inputChars;
  }

  async run(instance: ScriptInstance): Promise<ScriptResult> {
    while (true) {
      const { calls, logs, returned, failure } = await this.#runStep(instance);
      this.logs.push(...logs);
      if (failure) {
        const callError = this.#callErrors.get(failure.callId!);
        throw describeFailure(failure, this.#host.runtime, { callError, fieldWarning: this.#fieldCheck.getWarning() });
      }
      this.#queuedCalls.push(...calls);
      const hasPendingCalls = this.#queuedCalls.length + this.#runningCalls.size + this.#replies.length > 0;
      if (returned) return this.#createResult(returned.json, hasPendingCalls);
      if (!hasPendingCalls) {
        throw createScriptError("The script awaits a Promise that never settles.", "Await only tool calls.");
      }
      this.#signal.throwIfAborted();
      this.#startQueuedCalls();
      if (this.#replies.length === 0) await Promise.race(this.#runningCalls);
    }
  }

  /** Waits until every started call has ended and has been audited. */
  async waitForCalls(): Promise<void> {
    await Promise.allSettled(this.#runningCalls);
  }

  async #runStep(instance: ScriptInstance): Promise<StepOutput> {
    const { deadline } = this.#host;
    const startedAt = Date.now();
    const timeoutMs = Math.max(Math.min(this.#remainingComputeMs, deadline.remainingMs), 0);
    const output = await deadline.runWithTimeout(
      timeoutMs + SCRIPT_LIMITS.terminationGraceMs,
      (signal) =>
        Promise.race([
          instance.runStep({ replies: this.#replies.splice(0), timeoutMs }),
          waitForAbort(signal).then(() => undefined),
        ]),
    );
    this.#remainingComputeMs -= Date.now() - startedAt;
    deadline.throwIfAborted();
    return output ?? { calls: [], logs: [], failure: { message: "", limit: "time" } };
  }

  #startQueuedCalls(): void {
    for (const request of this.#queuedCalls.splice(0, SCRIPT_LIMITS.concurrentCallCount - this.#runningCalls.size)) {
      const running: Promise<unknown> = this.#callTool(request).then((reply) => {
        this.#replies.push(reply);
        this.#runningCalls.delete(running);
      });
      this.#runningCalls.add(running);
    }
  }

  async #callTool({ id, name, argumentsJson }: CallRequest): Promise<CallReply> {
    const input = parseJson(argumentsJson);
    const { runtime: { inputChars }, callTool } = this.#host;
    const result = await callTool(name, input, { signal: this.#signal, maxResultChars: inputChars });
    const dataJson = result.state === "done" ? result.summary : result.data && JSON.stringify(result.data);
    this.#remainingInputChars -= dataJson?.length ?? 0;
    this.#fieldCheck.addResult(dataJson ?? "");
    const isOverLimit = dataJson !== undefined && this.#remainingInputChars < 0;
    const cause = isOverLimit
      ? tooLarge(`The script has read more than ${inputChars} characters.`, "Read fewer rows or fields.").info
      : getCallError(result, input);
    for (const tip of result.tips) this.#tips.add(`${name}: ${tip}`);
    if (!cause) return { id, dataJson };
    const error = { ...cause, message: `tools.${name}: ${cause.message}` };
    this.#callErrors.set(id, error);
    return { id, dataJson: isOverLimit ? undefined : dataJson, errorJson: JSON.stringify(error) };
  }

  #createResult(json: string | undefined, hasPendingCalls: boolean): ScriptResult {
    const [firstError] = this.#callErrors.values();
    // After a rejection, `Promise.all` correctly leaves its other calls pending.
    if (hasPendingCalls && !firstError) {
      throw createScriptError(
        "The script returned before its tool calls had finished.",
        "Await each call, and `return await` your own async function. forEach does not await: use for…of or Promise.all.",
      );
    }
    const tips = [...this.#tips];
    if (tips.length > MAX_TIPS) tips.splice(MAX_TIPS, Infinity, `${tips.length - MAX_TIPS} more tips are omitted.`);
    const fieldWarning = this.#fieldCheck.getWarning();
    if (fieldWarning) tips.unshift(fieldWarning);
    if (firstError) {
      const summary = `The script continued after ${this.#callErrors.size} failed call(s), so data may be missing.`;
      tips.unshift(`${summary} The first: ${firstError.message}`);
    }
    return { value: json === undefined ? undefined : parseJson(json), logs: this.logs, tips };
  }
}

/** Runs a script to its end. Throws a `ToolError`, with the script's `logs`, if it fails or is cancelled. */
export async function runScript(setup: ScriptSetup, host: ScriptHost): Promise<ScriptResult> {
  const { runtime, deadline } = host;
  const controller = new AbortController();
  return await deadline.runWithTimeout(Infinity, async (deadlineSignal) => {
    const signal = AbortSignal.any([deadlineSignal, controller.signal]);
    const scriptRun = new ScriptRun(setup.source, host, signal);
    let instance: ScriptInstance | undefined;
    try {
      instance = await runtime.startScript(setup, signal);
      return await scriptRun.run(instance);
    } catch (thrown) {
      const error = deadlineSignal.aborted ? deadline.getAbortError(Infinity) : thrown;
      const { logs } = scriptRun;
      throw error instanceof ToolError && logs.length > 0 ? new ToolError({ ...error.info, logs }) : error;
    } finally {
      controller.abort();
      instance?.dispose();
      await scriptRun.waitForCalls();
    }
  });
}
