import { Deadline, waitForAbort } from "../core/deadline.ts";
import type { AuditRecord } from "../core/options.ts";
import type { ToolResult } from "../core/result.ts";
import { computeDigest } from "../utils/digest.ts";
import { truncateText } from "../utils/text.ts";
import type { IncompleteCall } from "./context.ts";

/** The longest that a slow `audit` hook delays the result. A Worker must finish the hook before it responds. */
const AUDIT_TIMEOUT_SECONDS = 2;

/** A result, with its audit record if auditing or telemetry is on. */
export interface AuditedResult {
  result: ToolResult;
  record?: AuditRecord;
}

function getAuditOutcome({ state, error }: ToolResult): AuditRecord["outcome"] {
  if (state !== "error") return state;
  if (error?.subtype === "declined") return "declined";
  const isDenial = ["policy", "confirmation"].includes(error!.category) || error!.subtype === "caller_rate_limited";
  return isDenial ? "denied" : "error";
}

async function createAuditRecord(call: IncompleteCall, result: ToolResult): Promise<AuditRecord> {
  const { toolkit: { now = Date.now }, caller, app, tool, identity, args, usage, startedAt } = call;
  const durationMs = now() - startedAt;
  return {
    version: 1,
    time: new Date(startedAt).toISOString(),
    tool: tool?.spec.name ?? truncateText(call.name, 40),
    caller: caller.id,
    app: app?.id,
    identity,
    risk: tool?.spec.risk,
    outcome: getAuditOutcome(result),
    error: result.error && `${result.error.category}/${result.error.subtype}`,
    dryRun: args?.dry_run === true,
    // Rejected arguments may be nested too deeply to serialize. The record is then written without their digest.
    digest: await computeDigest(args ?? call.input ?? {}).catch(() => ""),
    ...usage,
    durationMs,
  };
}

/** Passes the call's record to the `audit` hook. A hook that throws or hangs does not fail the call. */
export async function auditCall(call: IncompleteCall, result: ToolResult): Promise<AuditedResult> {
  const { audit, telemetry } = call.toolkit;
  if (!audit && !telemetry) return { result };
  const record = await createAuditRecord(call, result);
  await new Deadline(AUDIT_TIMEOUT_SECONDS).runWithTimeout(
    Infinity,
    (signal) => Promise.race([Promise.try(() => audit?.(record)).catch(call.reportError), waitForAbort(signal)]),
  );
  return { result, record };
}
