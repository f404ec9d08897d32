/**
 * Plans the reversal of a write in the caller's journal.
 * @module
 */
import { conflict, invalid, notFound } from "../../core/errors.ts";
import { isWriteStep, type PlannedCall } from "../../core/plan.ts";
import { truncateText } from "../../utils/text.ts";
import type { CallContext } from "../context.ts";
import { requiresApproval } from "./approval_rules.ts";
import { Journal } from "./journal.ts";
import { planCall } from "./planning.ts";
import { PlanProgress } from "./progress.ts";
import { applyReplacedIds } from "./replaced_ids.ts";
import { Translator } from "./translator.ts";

/** A call of the original write that took effect, with the context in which its inverse runs. */
interface ReversibleCall {
  nested: CallContext;
  planned: PlannedCall;
  progress: PlanProgress;
}

/** Returns the calls to reverse, last first. Each passes the same policy and `authorize` hook as the original did. */
export async function admitUndo(call: CallContext): Promise<ReversibleCall[]> {
  const id = String(call.args.write_id);
  const journal = new Journal(call.toolkit.store, call.caller.id);
  const entry = /^w_[\da-f]{20}$/.test(id) ? await journal.getEntry(id) : undefined;
  const createNotFoundError = (): Error =>
    notFound(`The caller has no write "${truncateText(id)}" from the last 7 days.`, "Get the id from list_writes.");
  if (!entry) throw createNotFoundError();
  if (entry.kind === "undo") throw invalid(`${id} is an undo, which cannot be undone.`, "Repeat the original call.");

  const eventsByCall = Map.groupBy((await journal.readLog(entry)).flat(), ({ callIndex }) => callIndex);
  const reversible: ReversibleCall[] = [];
  for (const [index, planned] of entry.calls.entries()) {
    const { tool: name, args: input, identity: requiredIdentity, plan } = planned;
    const progress = new PlanProgress(plan, eventsByCall.get(index));
    if (progress.unknownIndex < 0 && progress.listAppliedEndpoints(() => false).length === 0) continue;
    const nested = await call.toolkit.admitNestedCall(call, { name, input, requiredIdentity });
    // One local caller id can be shared by several apps and logins.
    if (nested.app.id !== planned.app || (planned.loginId && planned.loginId !== nested.login?.id)) {
      throw createNotFoundError();
    }
    reversible.unshift({ nested, planned, progress });
  }
  return reversible;
}

async function planInverse({ nested, planned, progress }: ReversibleCall, isPreviewed: boolean): Promise<PlannedCall> {
  const operations = await applyReplacedIds(nested, planned, progress.listUndoOperations());
  const inverse = await planCall({ ...nested, isPreviewed }, { ...planned.plan, operations });
  const { failures, preview } = inverse.plan;
  const translator = await Translator.create(nested);
  if (progress.unknownIndex >= 0) {
    preview.notes.push(translator.translate("$undo_outcome_unknown"));
  } else if (operations.length === 0) {
    const { undo } = nested.tool.spec;
    preview.notes.push(translator.translate("$undo_unavailable"));
    failures.push(invalid(`${planned.tool} has no automatic undo.`, undo || "The platform cannot reverse it.").info);
  }
  return inverse;
}

export async function planUndo(call: CallContext): Promise<{ calls: PlannedCall[]; needsApproval: boolean }> {
  const reversible = await admitUndo(call);
  if (reversible.length === 0) throw invalid(`${call.args.write_id} changed nothing.`, "There is nothing to undo.");
  const needsApproval = reversible.some(({ nested }) => requiresApproval(nested));
  const calls: PlannedCall[] = [];
  for (const one of reversible) calls.push(await planInverse(one, needsApproval || call.args.dry_run === true));
  // Once any step is reversed, the original call cannot be resumed, and repeating it would write everything again.
  const hint = calls.some(({ plan }) => plan.steps.some(isWriteStep))
    ? "Check whether it was written, and reverse it with the other tools. Do not repeat the original call."
    : "Check it, or repeat the original call first to settle its outcome.";
  for (const [index, { planned, progress }] of reversible.entries()) {
    if (progress.unknownIndex < 0) continue;
    const message = `One step of ${planned.tool} has an unknown outcome, and is not undone.`;
    calls[index].plan.failures.push(conflict(message, hint).info);
  }
  return { calls, needsApproval };
}
