/**
 * The path of every write: resume it from the journal, or else plan it, obtain approval, and execute it.
 * @module
 */
import type { ApprovalOutcome } from "../../core/approval_channel.ts";
import { ToolError } from "../../core/errors.ts";
import { hasSideEffects, type PlannedWrite } from "../../core/plan.ts";
import type { ToolResult } from "../../core/result.ts";
import type { CallContext, Outcome } from "../context.ts";
import { runBatchScript } from "../scripts.ts";
import { selectApprovalStrategy } from "./approval_channels.ts";
import { requiresApproval } from "./approval_rules.ts";
import { admitBatch, describeEmptyBatch, hasBatchScript, planBatch } from "./batch.ts";
import { describeDryRun } from "./dry_run.ts";
import { JournaledWrite, type WriteOutcome } from "./journaled_write.ts";
import { getPreciseTime } from "./locks.ts";
import { getOutcomeState } from "./outcome.ts";
import { planCall } from "./planning.ts";
import { hasOverwrite } from "./saves.ts";
import { isOutcomeUnknown } from "./send_step.ts";
import { admitUndo, planUndo } from "./undo.ts";
import { Deadline } from "../../core/deadline.ts";

/** How often a call is planned again and put to the user again, when the caller's other writes keep changing its target. */
const MAX_REPLANS = 4;

/** Whether a batch or an undo contains a call that requires approval. It plans nothing. */
export async function needsNestedApproval(call: CallContext): Promise<boolean> {
  if (hasBatchScript(call)) {
    if (call.args.dry_run || call.app.settings.approval !== "host") return !call.args.dry_run;
    // The answer depends on the risk of the writes, which only the script can tell.
    return await needsNestedApproval({ ...call, args: { calls: (await runBatchScript(call)).calls } });
  }
  const nestedCalls = call.metadata.role === "batch"
    ? await admitBatch(call)
    : (await admitUndo(call)).map(({ nested }) => nested);
  return !call.args.dry_run && nestedCalls.some((nested) => !(nested instanceof ToolError) && requiresApproval(nested));
}

/** Returns the plan, or the final outcome if a batch's script returns no calls. */
async function planWrite(outerCall: CallContext): Promise<{ write: PlannedWrite; needsApproval: boolean } | Outcome> {
  const plannedAt = getPreciseTime();
  const { toolkit, caller, metadata: { role }, signal } = outerCall;
  const scripted = hasBatchScript(outerCall) ? await runBatchScript(outerCall) : undefined;
  if (scripted?.calls.length === 0) return describeEmptyBatch(scripted.tips);
  const args = scripted ? { ...outerCall.args, calls: scripted.calls } : outerCall.args;
  const call = { ...outerCall, args, deadline: new Deadline(outerCall.deadline.seconds, signal) };
  const kind = role === "batch" || role === "undo" ? role : "single";
  const { calls, needsApproval } = await toolkit.semaphore.run(caller.id, call.deadline, async () => {
    if (kind !== "single") return await (kind === "batch" ? planBatch : planUndo)(call);
    return { calls: [await planCall(call)], needsApproval: requiresApproval(call) };
  });
  const hasWrites = calls.some(({ plan }) => plan.steps.some(hasSideEffects));
  const overwritesFile = calls.some(({ plan }) => hasOverwrite(plan.steps));
  return {
    write: { version: 1, kind, calls, plannedAt, tips: scripted?.tips },
    needsApproval: overwritesFile || (needsApproval && hasWrites),
  };
}

function toApprovalOutcome(
  { availableTools }: CallContext,
  { calls }: PlannedWrite,
  outcome: Outcome,
): ApprovalOutcome {
  if (outcome.execution.failures.some(isOutcomeUnknown)) return "unknown";
  const state = getOutcomeState(outcome);
  if (state !== "error") return state;
  // A mounted server's error does not prove that it wrote nothing.
  const mountIds = availableTools.providers.flatMap(({ id, dynamicDomain }) => dynamicDomain ? id : []);
  return calls.some(({ app }) => mountIds.includes(app)) ? "unknown" : "failed";
}

/** Executes `write`, and reports its outcome to the channels of the stored request that approved it, if there is one. */
async function executeApprovedWrite(
  call: CallContext,
  journaled: JournaledWrite,
  write: PlannedWrite,
): Promise<WriteOutcome> {
  await call.reportOutcome?.("running");
  const initialRequestCount = call.usage.requests;
  const outcome = await journaled.execute(write).catch(async (error) => {
    await call.reportOutcome?.(call.usage.requests > initialRequestCount ? "unknown" : "failed");
    throw error;
  });
  await call.reportOutcome?.(toApprovalOutcome(call, write, outcome));
  return outcome;
}

export async function runWrite(call: CallContext): Promise<Outcome | ToolResult> {
  if (call.args.dry_run) {
    const planned = await planWrite(call);
    return "write" in planned ? await describeDryRun(call, planned.write) : planned;
  }
  const journaled = await JournaledWrite.create(call);
  const { findDecision, requestApproval, canPromptAgain } = selectApprovalStrategy(call);
  let decision = await findDecision(call);
  const resumed = decision ? undefined : await journaled.resumeWrite();
  if (resumed) return resumed;

  for (let replanCount = 0;; replanCount++) {
    if (!decision) {
      const planned = await planWrite(call);
      if (!("write" in planned)) return planned;
      const { write, needsApproval } = planned;
      if (!needsApproval) {
        call.usage.approvedBy = "host";
        // A plan with no writes skips approval, so it must not be replaced by one that has some.
        const mayReplan = write.kind === "single" && !requiresApproval(call);
        return await journaled.execute(write, mayReplan ? () => planCall(call) : undefined);
      }
      decision = await requestApproval(call, write);
    }
    if ("state" in decision) return decision;
    call.usage.approvedBy = "person";
    const outcome = await executeApprovedWrite(call, journaled, decision);
    // After a colleague's edit the model must look again. After the caller's own write, the calls just run in turn.
    const canAskAgain = canPromptAgain && replanCount < MAX_REPLANS;
    if (!outcome.isStaleByOwnWrite || !canAskAgain) return outcome;
    decision = call.usage.approvedBy = undefined;
  }
}
