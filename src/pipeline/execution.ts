/**
 * The steps that run an authorized call.
 * @module
 */
import { Deadline } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { ToolResult } from "../core/result.ts";
import { parseTargets } from "../core/settings.ts";
import type { Identity } from "../declaration/tools.ts";
import { isEmpty } from "../utils/json.ts";
import type { CallContext, Outcome } from "./context.ts";
import { decodeCursor } from "./pagination/cursor.ts";
import { runRead } from "./run_handler.ts";
import { requiresApproval } from "./writes/approval_rules.ts";

type ExecutionKey = "now" | "targetAllowlists" | "isPreviewed" | "deadline";

const SCOPE_ERROR_IDENTITIES: Record<string, Identity> = { missing_app_scope: "tenant", missing_user_grant: "user" };

export function prepareExecution(call: Omit<CallContext, ExecutionKey>): Pick<CallContext, ExecutionKey> {
  const { app: { settings }, caller, args } = call;
  const callerTargets = caller.writeTargets && parseTargets(caller.writeTargets);
  return {
    now: decodeCursor(call)?.now ?? call.startedAt,
    targetAllowlists: [settings.writeTargets, callerTargets].filter((allowlist) => allowlist !== undefined),
    isPreviewed: args.dry_run === true || requiresApproval(call),
    deadline: new Deadline(settings.timeoutSeconds, call.signal),
  };
}

/**
 * A handler detects a missing scope from a withheld field, but knows no link or command that grants it. Returns such an
 * error with the profile's hint, and any other `error` unchanged.
 */
function addScopeHint(error: unknown, { app: { profile, credentials, settings }, login }: CallContext): unknown {
  if (!(error instanceof ToolError) || !profile.getScopeHint) return error;
  const { subtype, required_scopes: scopes, api_code: apiCode } = error.info;
  const identity = SCOPE_ERROR_IDENTITIES[subtype];
  if (!identity || !Array.isArray(scopes) || apiCode !== undefined) return error;
  const context = { identity, credentials, baseUrl: settings.baseUrl, signInHint: login?.signInHint };
  return new ToolError({ ...error.info, hint: profile.getScopeHint(context, scopes) });
}

/** Runs the tool. A write that awaits approval ends the pipeline with `result`. */
export const runTool = (call: CallContext): Promise<Outcome | { result: ToolResult }> =>
  runReadOrWrite(call).catch((error) => Promise.reject(addScopeHint(error, call)));

async function runReadOrWrite(call: CallContext): Promise<Outcome | { result: ToolResult }> {
  const { toolkit, caller, deadline, metadata: { role }, tool: { spec } } = call;
  if (role === "history") return await (await import("./writes/history.ts")).listWrites(call);
  if (role === "script") return await (await import("./scripts.ts")).runScriptTool(call);
  if (role === "events") return await (await import("./events/wait.ts")).waitForEvents(call);
  if (spec.risk === "read") return await toolkit.semaphore.run(caller.id, deadline, () => runRead(call));
  const outcome = await (await import("./writes/run_write.ts")).runWrite(call);
  if ("state" in outcome) return { result: outcome };
  if (isEmpty(outcome.data) && outcome.execution.failures.length > 0) throw outcome.execution.failures[0];
  return outcome;
}
