/**
 * Plans the calls of a batch. Every call is validated and planned before any is approved.
 * @module
 */
import { hasSharedKeyConflict, isSharedKey } from "../../core/content_keys.ts";
import { invalid, ToolError } from "../../core/errors.ts";
import type { PlannedCall } from "../../core/plan.ts";
import { tryEach } from "../../handler/concurrency.ts";
import { type CallContext, ExecutionState, type Outcome } from "../context.ts";
import { requiresApproval } from "./approval_rules.ts";
import { planCall } from "./planning.ts";

async function admitItem(call: CallContext, item: unknown): Promise<CallContext> {
  const { tool: name, arguments: input } = item as { tool: string; arguments?: unknown };
  const nested = await call.toolkit.admitNestedCall(call, { name, input });
  if (nested.tool.spec.risk === "read" || nested.metadata.role) {
    throw invalid(`${nested.name} cannot be part of a batch.`, "A batch takes write tools only.");
  }
  const control = ["dry_run", "idempotency_key"].find((key) => nested.args[key] && !nested.tool.spec.remote);
  if (control || nested.args.dry_run) {
    throw invalid(`${control ?? "dry_run"} applies to the whole batch.`, "Pass it beside calls, and not in a call.");
  }
  return nested;
}

export const hasBatchScript = ({ metadata, args }: CallContext): boolean =>
  metadata.role === "batch" && args.script !== undefined;

/** Returns the outcome of a batch whose script returned no calls. */
export function describeEmptyBatch(scriptTips: readonly string[]): Outcome {
  const execution = new ExecutionState();
  for (const tip of ["The script returned no calls, so nothing was written.", ...scriptTips]) execution.tips.add(tip);
  return { execution, data: { done: 0, items: [] } };
}

/** Returns the context of each call in the batch, or its error. */
export const admitBatch = (call: CallContext): Promise<(CallContext | ToolError)[]> =>
  tryEach(call.args.calls as unknown[], (item) => admitItem(call, item));

/** Whether `later` relies on content that `earlier` changes, so that its preview would not hold when it runs. */
function hasOverlap(earlier: PlannedCall, later: PlannedCall): boolean {
  return Object.entries(later.plan.locks).some(([resourceId, keys]) => {
    const earlierKeys = earlier.plan.locks[resourceId];
    if (earlierKeys === undefined) return false;
    if (keys && earlierKeys && hasSharedKeyConflict(keys, earlierKeys)) return true;
    if (later.plan.preconditions.length === 0) return false;
    if (!keys || !earlierKeys) return true;
    return !new Set(keys.filter((key) => !isSharedKey(key))).isDisjointFrom(new Set(earlierKeys));
  });
}

function checkOverlap(
  planned: PlannedCall,
  earlierCalls: readonly (PlannedCall | ToolError)[],
): PlannedCall | ToolError {
  const index = earlierCalls.findIndex((earlier) => !(earlier instanceof ToolError) && hasOverlap(earlier, planned));
  if (index < 0) return planned;
  return invalid(`It touches the same content as calls[${index}].`, "Merge the two calls, or run it in a later batch.");
}

/** Returns the plan of each call. Throws one error that lists every problem with its index. */
export async function planBatch(call: CallContext): Promise<{ calls: PlannedCall[]; needsApproval: boolean }> {
  const admitted = await admitBatch(call);
  const needsApproval = admitted.some((nested) => !(nested instanceof ToolError) && requiresApproval(nested));
  const isPreviewed = needsApproval || call.args.dry_run === true;
  const planned = await tryEach(
    admitted,
    async (nested) => nested instanceof ToolError ? nested : await planCall({ ...nested, isPreviewed }),
  );
  const results = planned.map((one, index) =>
    one instanceof ToolError ? one : checkOverlap(one, planned.slice(0, index))
  );
  const problems = results.flatMap((result, index) => result instanceof ToolError ? { index, ...result.info } : []);
  if (problems.length === 0) return { calls: results as PlannedCall[], needsApproval };
  const indexes = problems.map(({ index }) => index).join(", ");
  throw new ToolError({
    category: problems[0].category,
    subtype: problems[0].subtype,
    message: `These calls cannot run: ${indexes}. calls[${problems[0].index}]: ${problems[0].message}`,
    retryable: problems.every(({ retryable }) => retryable),
    hint: "Nothing was written. Correct or remove each call in problems, and repeat the batch.",
    problems: problems.map(({ category: _category, retryable: _retryable, ...problem }) => problem),
  });
}
