/**
 * Sends the request of one write step, and checks the response against it.
 * @module
 */
import { partiallyRejected, ToolError } from "../../core/errors.ts";
import type { WriteStep } from "../../core/plan.ts";
import type { ApiRequest } from "../../declaration/profile.ts";
import { normalizeName } from "../../handler/matching.ts";
import { deriveUuid } from "../../utils/digest.ts";
import { getByPath, isRecord, setByPath, type UnknownRecord } from "../../utils/json.ts";
import type { CallContext, ExecutionState } from "../context.ts";

const NOT_FOUND_DELAYS_MS = [500, 1000, 1500, 2000];

export const isOutcomeUnknown = (error: unknown): boolean =>
  error instanceof ToolError && error.info.subtype === "outcome_unknown";

/** Returns the names of the scalar fields of `sent` that `echoed` contains with another value. */
function findMismatches(sent: UnknownRecord, echoed: UnknownRecord): string[] {
  return Object.entries(sent).flatMap(([name, value]) => {
    const actual = echoed[name];
    if (isRecord(value)) return isRecord(actual) ? findMismatches(value, actual) : [];
    const isComparable = typeof value !== "object" && typeof actual === typeof value;
    return isComparable && normalizeName(String(actual)) !== normalizeName(String(value)) ? [name] : [];
  });
}

/** A response repeats the body either at its top level, or inside its only object. */
function verifyEcho({ body }: ApiRequest, response: unknown, execution: ExecutionState): void {
  if (!isRecord(body) || !isRecord(response)) return;
  const objects = Object.values(response).filter(isRecord);
  const refused = [
    ...new Set([response, ...objects.length === 1 ? objects : []].flatMap((echo) => findMismatches(body, echo))),
  ];
  if (refused.length === 0) return;
  const message = `The response shows other values than the request set for: ${refused.join(", ")}.`;
  execution.failures.push(partiallyRejected(message, "Check that the caller may change them.", { refused }));
}

async function sendRequest(call: CallContext, step: WriteStep, request: ApiRequest): Promise<unknown> {
  const delaysMs = step.retryNotFound ? [...NOT_FOUND_DELAYS_MS] : [];
  const sendAttempt = (): Promise<unknown> => call.tool.send(call.tool.endpoints[step.endpoint], request, call);
  while (true) {
    try {
      if (call.identity !== "user" || call.app.settings.events === "off") return await sendAttempt();
      return await (await import("../events/echoes.ts")).recordEcho(call, step.endpoint, sendAttempt);
    } catch (error) {
      if (!(error instanceof ToolError) || error.info.category !== "not_found" || delaysMs.length === 0) throw error;
      await call.deadline.sleep(delaysMs.shift()!);
    }
  }
}

/**
 * Sends `step`, whose references are resolved, and returns the response. The idempotency key depends only on `stepId`,
 * so that a resumed step repeats the same key.
 */
export async function sendStep(
  call: CallContext,
  step: WriteStep,
  { stepId, execution }: { stepId: unknown; execution: ExecutionState },
): Promise<unknown> {
  const keyPath = call.tool.endpoints[step.endpoint].key;
  const attempts = [{ request: step.request, tip: undefined }, ...step.fallback?.attempts ?? []];
  for (const [index, { request, tip }] of attempts.entries()) {
    const needsKey = keyPath && !getByPath(request, keyPath);
    try {
      const keyedRequest = needsKey ? setByPath(request, keyPath, await deriveUuid([stepId, index])) : request;
      const response = await sendRequest(call, step, keyedRequest);
      if (tip) execution.tips.add(tip);
      if (step.verifyEcho) verifyEcho(request, response, execution);
      return response;
    } catch (error) {
      const isRejected = error instanceof ToolError && !isOutcomeUnknown(error) &&
        step.fallback?.codes.includes(error.info.api_code);
      if (!isRejected || index === attempts.length - 1) throw error;
    }
  }
}
