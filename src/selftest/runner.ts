/**
 * The self-test's phases: read the account, confirm the writes, run the read tools, run the scenarios, and clean up.
 * @module
 */
import { getScopeChoices } from "../codegen/reports/scopes.ts";
import { loadManifest } from "../core/manifest.ts";
import type { Identity } from "../declaration/tools.ts";
import { type CreatedResource, Ledger } from "./ledger.ts";
import { CheckError, type CheckResult, type Reason } from "./outcomes.ts";
import { type Limiter, ReadToolRunner } from "./read_tools.ts";
import { checkAssumption, createCheckContext, runJob, type ScenarioEnvironment } from "./scenarios.ts";
import {
  findMissingScopes,
  hasScopes,
  listRefusedScopes,
  type Manifest,
  mergeScopes,
  type ScopesByIdentity,
} from "./scopes.ts";
import { Session, type SessionOptions, Trace } from "./session.ts";
import type { Assumption, Scenario } from "./suite.ts";

const MAX_CONCURRENT_CHECKS = 8;
const MAX_REMOVAL_ATTEMPTS = 3;
/** The request limit of each phase is the sum of these allowances. A check may use another's surplus. */
const REQUEST_ALLOWANCES = { account: 10, readTool: 5, readScenario: 4, writeScenario: 25, removal: 4 };

/** What write mode will do, for the user to confirm. */
export interface WriteProposal {
  title: string;
  identity: Identity;
  resources: { description: string; count: number }[];
  /** The scenarios that need these scopes are omitted. */
  missingScopes: ScopesByIdentity;
}

export interface SelftestOptions extends SessionOptions {
  /** Called before the first request, with the limit that the run enforces. */
  announceRequestLimit(requestLimit: number): void;
  /** Enables write mode. It is called once, and nothing is written unless it returns true. */
  confirmWrites?(proposal: WriteProposal): Promise<boolean>;
  /** Overrides the app's scopes, such as with those that the user has granted. Undefined scopes are not checked. */
  grantedScopes?: Partial<Record<Identity, readonly string[]>>;
}

/** The result of a run. It contains tenant content; `buildReport` selects what may be shared. */
export interface SelftestRun extends Pick<Session, "exchanges" | "shapes" | "identities" | "requestCount"> {
  platform: string;
  mode: "read" | "write";
  title: string;
  requestLimit: number;
  results: CheckResult[];
  missingScopes: ScopesByIdentity;
  /** The created resources that could not be removed. */
  leftovers: CreatedResource[];
  isInterrupted: boolean;
}

/** Unlike `KeyedSemaphore`, its waiters do not poll, which matters with hundreds of them. */
function createLimiter(maxConcurrency: number): Limiter {
  const waiters: (() => void)[] = [];
  let runningCount = 0;
  return async (task) => {
    if (runningCount++ >= maxConcurrency) await new Promise<void>((resolve) => waiters.push(resolve));
    try {
      return await task();
    } finally {
      runningCount--;
      waiters.shift()?.();
    }
  };
}

const listCreatedKinds = (scenarios: readonly Pick<Scenario, "creates">[]): string[] =>
  scenarios.flatMap(({ creates = [] }) => creates);

/**
 * Sends one removal at a time, because a burst can exhaust its retries. A failed one stays in the ledger. The transport
 * does not retry a write whose outcome is unknown, but a removal is idempotent, so it is repeated after all others.
 */
async function removeResources(ledger: Ledger, { session, manifest }: ScenarioEnvironment): Promise<void> {
  for (let attempt = 0; attempt < MAX_REMOVAL_ATTEMPTS; attempt++) {
    for (const { removal, identity, removalError } of [...ledger.remaining]) {
      if (!removal || (attempt > 0 && removalError?.subtype !== "outcome_unknown")) continue;
      const [endpoint, request] = removal;
      await session.sendRequest(manifest.endpoints[endpoint], request, identity, new Trace()).catch(() => {});
    }
  }
}

/** Returns undefined if the user declines the writes. Throws a `ToolError` if the credentials are rejected. */
export async function runSelftest(options: SelftestOptions): Promise<SelftestRun | undefined> {
  const { app, suite, signal, confirmWrites } = options;
  const manifest = await loadManifest(app);
  const session = new Session(options);
  const { identities } = session;
  const readTools = manifest.tools.filter(({ name, risk, local }) =>
    app.enabled.has(name) && risk === "read" && !local && !app.tools[name].role && !app.tools[name].needs
  );
  const listReadTools = (identity: Identity): Manifest["tools"] =>
    readTools.filter((tool) => tool.identities.includes(identity));
  const scenarios: readonly (Scenario | Assumption)[] = [...suite.jobs, ...suite.assumptions];
  const writeScenarios = confirmWrites ? scenarios.filter(({ creates }) => creates) : [];
  const limits = {
    account: REQUEST_ALLOWANCES.account,
    readTools: identities.flatMap(listReadTools).length * REQUEST_ALLOWANCES.readTool,
    scenarios: scenarios.filter(({ creates, run }) => run && !creates).length * REQUEST_ALLOWANCES.readScenario +
      writeScenarios.length * REQUEST_ALLOWANCES.writeScenario,
    removals: listCreatedKinds(writeScenarios).length * REQUEST_ALLOWANCES.removal,
  };
  const requestLimit = Object.values(limits).reduce((sum, limit) => sum + limit);
  options.announceRequestLimit(requestLimit);

  const title = `selftest ${crypto.randomUUID().slice(0, 8)}`;
  const getValue = (name: string): Promise<string> => runners[0].getValue(name);
  const environment: ScenarioEnvironment = { session, manifest, title, signal, getValue };
  session.allowRequests(limits.account);
  const { userId, grantedScopes } = await suite.readAccount(createCheckContext(environment, new Trace()), app);
  environment.userId = userId;

  const granted = { ...grantedScopes, ...options.grantedScopes };
  const missingScopesByScenario = new Map(writeScenarios.map((scenario) => {
    const names = scenario.creates!.flatMap((kind) => suite.resourceKinds[kind].tools);
    const tools = manifest.tools.filter(({ name }) => names.includes(name));
    return [scenario, findMissingScopes({ ...manifest, tools }, identities, granted)];
  }));
  const missingWriteScopes = mergeScopes([...missingScopesByScenario.values()]);
  const confirmedScenarios = writeScenarios.filter((scenario) => !hasScopes(missingScopesByScenario.get(scenario)!));
  const confirmedKinds = listCreatedKinds(confirmedScenarios);
  const resources = [...Map.groupBy(confirmedKinds, (kind) => suite.resourceKinds[kind].description)]
    .map(([description, { length }]) => ({ description, count: length }));
  const proposal = { title, identity: identities[0], resources, missingScopes: missingWriteScopes };
  if (resources.length > 0 && !await confirmWrites!(proposal)) return;

  session.allowRequests(limits.readTools);
  const runLimited = createLimiter(MAX_CONCURRENT_CHECKS);
  const runners = identities.map((identity) =>
    new ReadToolRunner({
      session,
      identity,
      runLimited,
      discovery: suite.discovery,
      tools: listReadTools(identity),
      knownValues: { user: userId },
    })
  );
  const results = (await Promise.all(runners.map((runner) => runner.runTools()))).flat();

  function runScenario(scenario: Scenario | Assumption): CheckResult | Promise<CheckResult> {
    const kind = "statement" in scenario ? "assumption" : "job";
    const skipScenario = (reason: Reason): CheckResult => (
      { kind, name: scenario.name, outcome: "skipped", verdict: { reason } }
    );
    if (scenario.creates && !confirmedScenarios.includes(scenario)) {
      return skipScenario(confirmWrites ? "missing_scope" : "needs_write_mode");
    }
    return runLimited(() =>
      "statement" in scenario ? checkAssumption(scenario, environment) : runJob(scenario, environment)
    );
  }

  const missingRemovalScopes: ScopesByIdentity = { tenant: [], user: [] };
  function requireRemovalScope(endpoint: string, identity: Identity): void {
    const choices = getScopeChoices(manifest.endpoints[endpoint], identity);
    if (choices.length === 0 || choices.some((scope) => granted[identity]?.includes(scope) ?? true)) return;
    missingRemovalScopes[identity].push(choices[0]);
    throw new CheckError("missing_scope", endpoint);
  }

  const ledger = new Ledger(suite.writeRules, confirmedKinds, {
    userId,
    listExchanges: (endpoint) => session.listExchanges(endpoint),
  }, requireRemovalScope);
  if (confirmedKinds.length > 0) session.ledger = ledger;
  try {
    session.allowRequests(limits.scenarios);
    results.push(...await Promise.all(scenarios.map(runScenario)));
  } finally {
    session.allowRequests(limits.removals);
    await removeResources(ledger, environment);
  }
  return {
    platform: app.profile.name,
    mode: confirmWrites ? "write" : "read",
    title,
    identities,
    requestLimit,
    requestCount: session.requestCount,
    results,
    exchanges: session.exchanges,
    shapes: session.shapes,
    missingScopes: mergeScopes([missingWriteScopes, missingRemovalScopes, listRefusedScopes(session.scopeErrors)]),
    leftovers: [...ledger.remaining],
    isInterrupted: signal?.aborted ?? false,
  };
}
