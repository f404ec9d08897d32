import { isWriteStep, type PlannedCall, type PlannedWrite, type WriteStep } from "../../core/plan.ts";
import { toWireRequest } from "../../http/request.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { type CallContext, ExecutionState, type Outcome } from "../context.ts";
import { formatEffects } from "./question.ts";
import { resolveReferences } from "./references.ts";
import { Translator } from "./translator.ts";

async function describeRequests(call: CallContext, { tool, app, plan }: PlannedCall): Promise<UnknownRecord[]> {
  const { endpoints } = await call.toolkit.apps.find(({ id }) => id === app)!.resolveTool(tool, call);
  const formatPlaceholder = (path: string): string => {
    const keys = path.split(".");
    if (keys[0] === "file") return keys[2] ? `<part ${keys[2]}>` : `<${plan.files[Number(keys[1])].size} bytes>`;
    return `<new ${keys.findLast((key) => !/^\d+$/.test(key)) ?? "value"}>`;
  };
  return plan.steps.filter(isWriteStep).map((step: WriteStep) => {
    const request = resolveReferences(plan.nonce, step.request, formatPlaceholder);
    const { method, path } = toWireRequest(endpoints[step.endpoint], request);
    return { method, path: decodeURIComponent(path), query: request.query, body: request.body };
  });
}

/** Describes every request of `write`, with placeholders for the values that earlier responses would supply. */
export async function describeDryRun(call: CallContext, { calls, tips = [] }: PlannedWrite): Promise<Outcome> {
  const translator = await Translator.create(call);
  const lines = calls.flatMap(({ plan }) => formatEffects(plan.preview, translator));
  const writes = (await Promise.all(calls.map((planned) => describeRequests(call, planned)))).flat();
  const execution = new ExecutionState();
  for (const tip of ["Nothing was written.", ...tips]) execution.tips.add(tip);
  for (const { message } of calls.flatMap(({ plan }) => plan.failures)) execution.tips.add(message);
  return {
    execution,
    data: { dry_run: true, acts_as: calls[0].identity, plan: lines.length > 0 ? lines : undefined, writes },
  };
}
