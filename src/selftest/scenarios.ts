/**
 * Runs jobs and assumption checks.
 * @module
 */
import type { EndpointSpec } from "../declaration/compiled.ts";
import type { Identity } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import { CheckError, type CheckResult, getOutcome, toVerdict, type Verdict } from "./outcomes.ts";
import type { Manifest } from "./scopes.ts";
import { type Session, Trace } from "./session.ts";
import type { Assumption, CheckContext, Scenario } from "./suite.ts";

/** What the scenarios of one run share. */
export interface ScenarioEnvironment extends Pick<CheckContext, "title" | "getValue"> {
  session: Session;
  manifest: Manifest;
  userId?: string;
  signal?: AbortSignal;
}

export function createCheckContext(environment: ScenarioEnvironment, trace: Trace): CheckContext {
  const { session, manifest, title, getValue, signal } = environment;
  function selectIdentity(accepted: readonly Identity[]): Identity {
    const identity = session.identities.find((identity) => accepted.includes(identity));
    if (identity) return identity;
    // As in a handler, a request that only the app can send uses the app's token.
    if (accepted.includes("tenant")) return "tenant";
    throw new CheckError("no_user");
  }
  return {
    title,
    getValue,
    identities: session.identities,
    get userId(): string {
      if (!environment.userId) throw new CheckError("no_user");
      return environment.userId;
    },
    listExchanges: (endpoint) => session.listExchanges(endpoint),
    callTool(name, args = {}, identity) {
      const { identities } = manifest.tools.find((tool) => tool.name === name)!;
      return session.callTool(name, args, selectIdentity(identity ? [identity] : identities), trace);
    },
    async sendRequest(endpoint, request, identity) {
      if (signal?.aborted) throw new CheckError("interrupted");
      const spec: EndpointSpec = typeof endpoint === "string" ? manifest.endpoints[endpoint] : endpoint;
      const sender = selectIdentity(identity ? [identity] : spec.identities);
      return await session.sendRequest(spec, request, sender, trace) as UnknownRecord;
    },
    expect(condition, expectation) {
      if (!condition) throw new CheckError("unexpected_result", expectation);
    },
  };
}

export async function runJob({ name, run }: Scenario, environment: ScenarioEnvironment): Promise<CheckResult> {
  const trace = new Trace();
  const errorVerdict = await Promise.try(run, createCheckContext(environment, trace)).then(() => undefined, toVerdict);
  const verdict = trace.getVerdict(errorVerdict);
  return { kind: "job", name, identity: environment.session.identities[0], outcome: getOutcome(verdict), verdict };
}

/** An error leaves the assumption undecided: only the check's own answer, or a refused write, fails it. */
export async function checkAssumption(
  { name, run, isInformational }: Assumption,
  environment: ScenarioEnvironment,
): Promise<CheckResult> {
  const trace = new Trace();
  const result = { kind: "assumption", name } as const;
  if (!run) return { ...result, outcome: "skipped", verdict: { reason: "no_check" } };
  let verdict: Verdict;
  try {
    const holds = await run(createCheckContext(environment, trace));
    if (!trace.refusal && holds) return { ...result, outcome: "passed" };
    if (!trace.refusal && holds === false) {
      const error = trace.exchanges.findLast(({ error }) => error)?.error;
      return { ...result, outcome: "failed", verdict: { reason: "unexpected_result", error }, isInformational };
    }
    verdict = trace.refusal ?? { reason: "nothing_discovered" };
  } catch (error) {
    verdict = trace.refusal ?? toVerdict(error);
  }
  return { ...result, outcome: verdict.reason === "write_refused" ? "failed" : "skipped", verdict };
}
