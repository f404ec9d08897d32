/**
 * The steps that decide whether a call may run, and as whom.
 * @module
 */
import { createErrorFactory, signInRequired } from "../core/errors.ts";
import { getUsableIdentities, isAllowedForCaller } from "../core/selection.ts";
import { getSettingName } from "../core/settings.ts";
import { requireFileSystem } from "../handler/local_files.ts";
import { checkDispatch } from "./admission.ts";
import type { CallContext, ToolRequest } from "./context.ts";

const MINUTE_MS = 60_000;
const TURN_TTL_MS = 60 * MINUTE_MS;

type FoundCall = ToolRequest & Pick<CallContext, "availableTools" | "app" | "metadata">;
type AdmittedCall = FoundCall & Pick<CallContext, "tool" | "args">;

/** Throws if the app's settings or the caller's own restrictions disable the tool. */
export function enforceToolPolicy({ availableTools, app, name, metadata, caller }: FoundCall): void {
  if (availableTools.callable.has(name)) return;
  const disabledError = app.getDisabledError(name);
  if (disabledError) throw disabledError;
  if (app.dynamicDomain && isAllowedForCaller(caller, name, metadata)) return;
  const hint = "Use one of the listed tools.";
  throw createErrorFactory("policy", "tool_not_allowed")(`This caller may not use ${name}.`, hint);
}

/** Resolving a remote tool takes a request, and a denied call must send none, so its policy is checked first. */
export function enforceRemoteToolPolicy(call: FoundCall): void {
  if (!call.app.dynamicDomain) return;
  enforceToolPolicy(call);
  checkDispatch(call);
}

/** A script runs without approval, so it may call only reads, and no other script. */
export function enforceScriptPolicy({ script, name, metadata, tool }: FoundCall & Pick<CallContext, "tool">): void {
  if (!script) return;
  if (metadata.role === "script") {
    throw createErrorFactory("policy", "tool_not_allowed")("A script cannot run another script.", "Use a function.");
  }
  if (tool.spec.risk === "read") return;
  throw createErrorFactory("policy", "write_not_allowed")(
    `${name} is a write, and a script can call only reads. Nothing was written.`,
    "Pass the script to the run_batch tool, and return the writes: `return [{ tool, arguments }, …]`.",
  );
}

/** Throws if the tool saves local files and the host has none. Resolving its arguments would send requests first. */
export function enforceFilePolicy({ tool, app, toolkit: { fileSystem } }: AdmittedCall): void {
  if (tool.spec.savesFiles) requireFileSystem({ fileSystem, app });
}

/** Selects the first preferred identity that the tool accepts and the caller has. It never changes after a failure. */
export function selectIdentity(call: AdmittedCall): Pick<CallContext, "identity" | "login"> {
  const { app, tool: { spec }, caller, requiredIdentity } = call;
  const login = caller.logins?.[app.profile.name] ?? app.settings.login;
  const candidates = getUsableIdentities(spec, app.settings.identities)
    .filter((one) => (one === "tenant" || login) && one === (requiredIdentity ?? one));
  const identity = candidates.find((one) => caller.identities?.[app.profile.name]?.includes(one) ?? true);
  if (identity) return { identity, login };
  if (candidates.length > 0) {
    throw createErrorFactory("policy", "identity_mismatch")(
      `This call of ${spec.name} must act as ${candidates[0]}, which is not granted to this caller.`,
      "Nothing was written. The user can ask the operator for access.",
    );
  }
  if (requiredIdentity && !(requiredIdentity === "user" && !login)) {
    throw createErrorFactory("policy", "identity_mismatch")(
      `This call of ${spec.name} must act as ${requiredIdentity}, which is not allowed.`,
      `Nothing was written. The operator sets ${getSettingName(app.profile, "identities")}.`,
    );
  }
  throw signInRequired(`${spec.name} acts as a user, and no user is signed in.`, "Ask the user to sign in.");
}

/** Counts the call against the caller's limits per minute and per turn. */
export async function enforceRateLimit({ caller: { id, turn }, toolkit, isNested }: ToolRequest): Promise<void> {
  if (isNested) return;
  const { store, rateLimit, callsPerTurn } = toolkit;
  if (rateLimit > 0 && await store.increment([id, "rate"], MINUTE_MS) > rateLimit) {
    const hint = "Wait up to a minute. The operator sets MCP_RATE_LIMIT.";
    throw createErrorFactory("retryable", "caller_rate_limited")(`More than ${rateLimit} calls in a minute.`, hint);
  }
  if (turn === undefined || callsPerTurn === 0) return;
  if (await store.increment([id, `turn:${turn}`], TURN_TTL_MS) <= callsPerTurn) return;
  const hint = "Answer with what you have, and say what is missing.";
  throw createErrorFactory("policy", "turn_budget_spent")(`This turn has used its ${callsPerTurn} tool calls.`, hint);
}

/** Runs the host's `authorize` hook, if there is one. */
export async function authorizeCall(
  { toolkit: { authorize }, app, tool: { spec }, caller, identity, args }: AdmittedCall & Pick<CallContext, "identity">,
): Promise<Pick<CallContext, "info">> {
  const info = { tool: spec.name, risk: spec.risk, app: app.id, caller, identity, args };
  const decision = authorize ? await authorize(info) : true;
  if (decision === true) return { info };
  throw createErrorFactory("policy", "authorization_denied")(
    decision || `The host does not allow this call of ${spec.name}.`,
    "Do not retry. The user can ask the operator for access.",
  );
}
