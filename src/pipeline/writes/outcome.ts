/**
 * Converts the runs of a write's plans to the data and failures of its result.
 * @module
 */
import { createUnknownOutcomeError, partiallyRejected, ToolError } from "../../core/errors.ts";
import type { ResultState } from "../../core/result.ts";
import { isEmpty, type UnknownRecord } from "../../utils/json.ts";
import { type CallContext, ExecutionState, type Outcome } from "../context.ts";
import { createHandlerContext } from "../handler_context.ts";
import { toErrorInfo } from "../output/failures.ts";
import { projectResult } from "../run_handler.ts";
import type { CallRun } from "./executor.ts";
import type { JournalEntry } from "./journal.ts";
import { isOutcomeUnknown } from "./send_step.ts";

export const listAppliedEndpoints = ({ call, progress }: CallRun): string[] =>
  progress.listAppliedEndpoints((id) => call.tool.endpoints[id]?.staging ?? false);

export const hasUnknownStep = ({ progress }: CallRun): boolean => progress.unknownIndex >= 0;

/** Whether repeating the call can make further progress. */
export const isResumable = ({ error, progress }: CallRun): boolean => error !== undefined && !progress.abortError;

/** Returns the error that stopped `run`. While a step's outcome is unknown, no other error may imply that it failed. */
function getStopError(run: CallRun): ToolError {
  const error = run.error instanceof ToolError ? run.error : new ToolError(toErrorInfo(run.error, run.call));
  return hasUnknownStep(run) && !isOutcomeUnknown(error) ? createUnknownOutcomeError(error.message) : error;
}

/** Adds the way to continue a write that has been started. */
function addResumeHint(error: ToolError, { key, kind }: JournalEntry, { tool: { spec } }: CallContext): ToolError {
  const { isFinal, ...info } = error.info;
  if (kind === "undo") {
    const resumeHint = "Repeat the call: it continues the same undo, and repeats no step.";
    const hint = isOutcomeUnknown(error) ? resumeHint : `${info.hint} ${resumeHint}`;
    return new ToolError({ ...info, hint: isFinal ? "Check whether it was restored." : hint });
  }
  if (!spec.params.idempotency_key) {
    const hint = "Check whether it was written. If the call is repeated once more, it is sent as a new write.";
    return new ToolError({ ...info, hint: isFinal ? hint : info.hint });
  }
  const resumeHint = "Repeat the call with this idempotency_key: it continues the same write, and repeats no step.";
  const hint = isFinal
    ? "Check whether it was written. If it was not, repeat the call with a new idempotency_key."
    : isOutcomeUnknown(error)
    ? resumeHint
    : `${info.hint} ${resumeHint}`;
  return new ToolError({ ...info, hint, retryable: false, idempotency_key: key });
}

async function describeRun(run: CallRun, { kind }: JournalEntry): Promise<Outcome> {
  const { call, progress } = run;
  const execution = progress.collectExecutionState();
  const completed = [...new Set(listAppliedEndpoints(run))];
  const hasWritten = completed.length > 0;
  if (run.error !== undefined) {
    // The error that stopped the plan comes first, so that its hint is the one shown.
    execution.failures.unshift(getStopError(run));
    const data = hasWritten || hasUnknownStep(run) ? progress.describePartialResult() : {};
    return { execution, hasWritten, data: hasWritten ? { ...data, completed } : data };
  }
  if (kind === "undo") return { execution, hasWritten, data: {} };
  const scope = { tool: call.tool, context: createHandlerContext(call, execution), execution };
  return { execution, hasWritten, data: await projectResult(progress.resolve(progress.plan.result), scope) };
}

export function getOutcomeState({ execution, hasWritten }: Outcome): Exclude<ResultState, "waiting"> {
  if (execution.failures.length > 0) return hasWritten ? "partial" : "error";
  return execution.isPending ? "pending" : "done";
}

async function describeItem(run: CallRun, outcome: Outcome, index: number): Promise<UnknownRecord> {
  const { call, planned } = run;
  const { failures, tips } = outcome.execution;
  const { shape } = call.toolkit;
  const result = shape ? await shape(outcome.data, call.info) : outcome.data;
  const { isFinal: _, ...error } = failures[0] ? toErrorInfo(failures[0], call) : { isFinal: false };
  return {
    index,
    tool: planned.tool,
    state: hasUnknownStep(run) ? "unknown" : getOutcomeState(outcome),
    result: isEmpty(result) ? undefined : result,
    error: failures[0] &&
      { ...error, message: [...new Set(failures.map((one) => toErrorInfo(one, call).message))].join(" ") },
    tips: tips.size > 0 ? [...tips] : undefined,
  };
}

/** Combines several outcomes. Details give way before the list does, so that every call's state is always reported. */
async function combineOutcomes(call: CallContext, runs: CallRun[], outcomes: Outcome[]): Promise<Outcome> {
  const execution = new ExecutionState();
  let items = await Promise.all(runs.map((run, index) => describeItem(run, outcomes[index], index)));
  for (const omittedKeys of [["tips", "result"], ["tool", "error"]]) {
    if (JSON.stringify(items).length <= call.app.settings.maxResultChars / 2) break;
    items = items.map((item) => Object.fromEntries(Object.entries(item).filter(([key]) => !omittedKeys.includes(key))));
    execution.tips.add(`To fit the result, these fields of the items are omitted: ${omittedKeys.join(", ")}.`);
  }
  const failures = outcomes.flatMap(({ execution }) => execution.failures.slice(0, 1));
  const primary = failures.find(isOutcomeUnknown) ?? failures[0];
  if (primary) {
    const prefix = runs.length > 1 ? `${failures.length} of ${runs.length} calls did not complete. ` : "";
    const message = prefix + primary.message;
    const keepsSubtype = failures.length === runs.length || isOutcomeUnknown(primary);
    execution.failures.push(
      keepsSubtype ? new ToolError({ ...primary.info, message }) : partiallyRejected(message, primary.info.hint),
    );
  }
  execution.isPending = outcomes.some((outcome) => outcome.execution.isPending);
  const done = items.filter(({ state }) => state === "done").length;
  return { execution, hasWritten: outcomes.some(({ hasWritten }) => hasWritten), data: { done, items } };
}

/** Returns the outcome of a whole write. */
export async function describeWrite(call: CallContext, entry: JournalEntry, runs: CallRun[]): Promise<Outcome> {
  const outcomes = await Promise.all(runs.map((run) => describeRun(run, entry)));
  const outcome = entry.kind === "single" ? outcomes[0] : await combineOutcomes(call, runs, outcomes);
  const { failures, tips } = outcome.execution;
  for (const tip of entry.tips ?? []) tips.add(tip);
  const isStarted = outcome.hasWritten || runs.some(hasUnknownStep);
  if (isStarted && runs.some(isResumable)) failures[0] = addResumeHint(failures[0], entry, call);
  if (entry.kind === "single" && (isStarted || runs[0].error === undefined)) {
    outcome.data.acted_as = runs[0].planned.identity;
  }
  if (isStarted || failures.length === 0) outcome.data.write_id = entry.id;
  return outcome;
}
