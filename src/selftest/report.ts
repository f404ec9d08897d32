/**
 * The report that users attach to a bug report. It is built from an allow-list: every string in it is a literal of
 * this package. The only values from the platform are integer error codes and the JSON types of declared fields.
 * @module
 */
import type { ErrorInfo } from "../declaration/errors.ts";
import type { Identity } from "../declaration/tools.ts";
import { VERSION } from "../utils/version.ts";
import { type CheckResult, isBlockedJob, isRunFailure, type Reason } from "./outcomes.ts";
import type { ReplyIssue } from "./reply_check.ts";
import type { SelftestRun } from "./runner.ts";
import type { ScopesByIdentity } from "./scopes.ts";
import type { Exchange } from "./suite.ts";

export const ASSUMPTION_OUTCOMES = { passed: "holds", failed: "fails", skipped: "undecided" } as const;

interface ReportedError {
  category: string;
  subtype: string;
  code?: number;
}

interface ReportedCheck {
  name: string;
  identity?: Identity;
  outcome: string;
  isInformational?: true;
  reason?: Reason;
  detail?: string;
  error?: ReportedError;
  issues?: (ReplyIssue & { endpoint: string })[];
}

interface ReportedEndpoint {
  replyCount: number;
  errors: ReportedError[];
  issues: ReplyIssue[];
  /** The JSON types at each path, joined with `|`. */
  shape: Record<string, string>;
}

export interface Report
  extends Pick<SelftestRun, "platform" | "mode" | "identities" | "requestLimit" | "requestCount"> {
  /** Incremented when the meaning of a field changes. */
  version: 1;
  packageVersion: string;
  /** `incomplete`: nothing failed, but the run was interrupted, lacked a scope, could not run a job or passed no tool. */
  status: "passed" | "failed" | "incomplete";
  missingScopes: ScopesByIdentity;
  leftoverCount: number;
  tools: ReportedCheck[];
  jobs: ReportedCheck[];
  assumptions: ReportedCheck[];
  endpoints: Record<string, ReportedEndpoint>;
}

const removeDuplicates = <T>(
  items: readonly T[],
): T[] => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];

const toReportedError = ({ category, subtype, api_code }: ErrorInfo): ReportedError => (
  { category, subtype, code: Number.isInteger(api_code) ? api_code as number : undefined }
);

const toReportedCheck = ({ kind, name, identity, outcome, verdict, isInformational }: CheckResult): ReportedCheck => ({
  name,
  identity,
  outcome: kind === "assumption" ? ASSUMPTION_OUTCOMES[outcome] : outcome,
  isInformational,
  reason: verdict?.reason,
  detail: verdict?.detail,
  error: verdict?.error && toReportedError(verdict.error),
  issues: verdict?.issues && removeDuplicates(verdict.issues),
});

function toReportedEndpoint(id: string, exchanges: Exchange[], { shapes }: SelftestRun): ReportedEndpoint {
  return {
    replyCount: exchanges.filter(({ error }) => !error).length,
    errors: removeDuplicates(exchanges.flatMap(({ error }) => error ? toReportedError(error) : [])),
    issues: removeDuplicates(exchanges.flatMap(({ issues }) => issues)),
    shape: Object.fromEntries([...shapes.get(id) ?? []].map(([path, types]) => [path, [...types].sort().join("|")])),
  };
}

function getStatus({ results, leftovers, isInterrupted }: SelftestRun): Report["status"] {
  if (leftovers.length > 0 || results.some(isRunFailure)) return "failed";
  const passedTools = new Set(
    results.flatMap(({ kind, name, outcome }) => kind === "tool" && outcome === "passed" ? name : []),
  );
  // A tool that passed as one identity does not need the scopes of the other.
  const lacksScopes = results.some(({ kind, name, verdict }) =>
    kind !== "assumption" && verdict?.reason === "missing_scope" && !passedTools.has(name)
  );
  return isInterrupted || lacksScopes || results.some(isBlockedJob) || passedTools.size === 0 ? "incomplete" : "passed";
}

export function buildReport(run: SelftestRun): Report {
  const listChecks = (kind: CheckResult["kind"]): ReportedCheck[] =>
    run.results.filter((result) => result.kind === kind).map(toReportedCheck);
  const exchangesByEndpoint = Map.groupBy(run.exchanges, ({ endpoint }) => endpoint);
  return {
    version: 1,
    packageVersion: VERSION,
    platform: run.platform,
    mode: run.mode,
    status: getStatus(run),
    identities: run.identities,
    requestLimit: run.requestLimit,
    requestCount: run.requestCount,
    missingScopes: run.missingScopes,
    leftoverCount: run.leftovers.length,
    tools: listChecks("tool"),
    jobs: listChecks("job"),
    assumptions: listChecks("assumption"),
    endpoints: Object.fromEntries(
      [...exchangesByEndpoint.keys()].sort().map((
        id,
      ) => [id, toReportedEndpoint(id, exchangesByEndpoint.get(id)!, run)]),
    ),
  };
}
