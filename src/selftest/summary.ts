/**
 * The text for the terminal. Unlike the report, it may contain error messages and ids.
 * @module
 */
import type { ErrorInfo } from "../declaration/errors.ts";
import type { Identity } from "../declaration/tools.ts";
import { truncateText } from "../utils/text.ts";
import type { CreatedResource } from "./ledger.ts";
import { type CheckResult, isBlockedJob } from "./outcomes.ts";
import { ASSUMPTION_OUTCOMES } from "./report.ts";
import type { SelftestOptions, SelftestRun, WriteProposal } from "./runner.ts";
import type { ScopesByIdentity } from "./scopes.ts";

type Target = Pick<SelftestOptions, "app" | "suite">;

const MAX_MESSAGE_LENGTH = 200;

function formatMissingScopes(missingScopes: ScopesByIdentity, { app, suite }: Target): string[] {
  return (Object.entries(missingScopes) as [Identity, string[]][]).filter(([, scopes]) => scopes.length > 0)
    .flatMap(([identity, scopes]) => [
      `Missing ${identity} scopes: ${scopes.join(" ")}`,
      `  Enable them, and publish a version: ${suite.getScopeUrl(app, identity, scopes)}`,
    ]);
}

export function formatProposal({ title, identity, resources, missingScopes }: WriteProposal, target: Target): string {
  return [
    ...formatMissingScopes(missingScopes, target),
    `As the ${identity === "user" ? "signed-in user" : "app"}, the self-test will create at most:`,
    ...resources.map(({ description, count }) => `  ${count} × ${description}`),
    `Each is titled "${title}", and is removed at the end. Nothing else is changed, and nobody else is notified.`,
  ].join("\n");
}

const formatError = ({ subtype, api_code, message }: ErrorInfo): string =>
  `${subtype}${api_code === undefined ? "" : ` ${api_code}`}: ${truncateText(message, MAX_MESSAGE_LENGTH)}`;

/** Whether the summary has a line for the check. An assumption with the reason `error` is skipped, and not failed. */
const isListed = (result: CheckResult): boolean =>
  result.outcome === "failed" || result.verdict?.reason === "error" || isBlockedJob(result);

function formatResult({ kind, name, identity, outcome, verdict, isInformational }: CheckResult): string {
  if (isInformational) return `note  ${kind} ${name} does not hold. The tools write no wrong data either way.`;
  const { reason, detail, error, issues = [] } = verdict!;
  const causes = new Set([
    ...detail ? [`${reason === "unexpected_result" ? "expected that" : reason} ${detail}`] : [],
    ...issues.map(({ endpoint, path, expected, actual }) => `${endpoint} ${path} is ${actual}, expected ${expected}`),
    ...error ? [formatError(error)] : [],
  ]);
  const [label, defaultCause] = outcome === "failed" ? ["FAIL", "does not hold"] : ["SKIP", reason];
  return `${label}  ${kind} ${name}${identity ? ` as ${identity}` : ""}: ${[...causes].join("; ") || defaultCause}`;
}

function formatLeftover({ kind, id, identity, removalError }: CreatedResource, title: string): string {
  if (!id) return `NOT REMOVED  ${kind} titled "${title}", if it was created as ${identity}: no reply had its id`;
  const cause = removalError ? `: ${formatError(removalError)}` : "";
  return `NOT REMOVED  ${kind} ${id}, titled "${title}" and created as ${identity}${cause}`;
}

function formatCounts(kind: CheckResult["kind"], results: readonly CheckResult[]): string {
  const counts = (["passed", "failed", "skipped"] as const).map((outcome) => {
    const label = kind === "assumption" ? ASSUMPTION_OUTCOMES[outcome].replace(/s$/, "") : outcome;
    return `${results.filter((result) => result.outcome === outcome).length} ${label}`;
  });
  const reasons = Map.groupBy(results.filter(({ outcome }) => outcome === "skipped"), ({ verdict }) => verdict!.reason);
  const reasonCounts = [...reasons].map(([reason, { length }]) => `${length} ${reason}`).join(", ");
  return `${`${kind}s`.padEnd(13)}${counts.join(", ")}${reasonCounts && ` (${reasonCounts})`}`;
}

export function formatSummary(run: SelftestRun, target: Target): string {
  return [
    ...run.results.filter(isListed).map(formatResult),
    ...run.leftovers.map((resource) => formatLeftover(resource, run.title)),
    ...formatMissingScopes(run.missingScopes, target),
    ...[...Map.groupBy(run.results, ({ kind }) => kind)].map(([kind, results]) => formatCounts(kind, results)),
    `${"requests".padEnd(13)}${run.requestCount} of at most ${run.requestLimit}`,
    ...run.isInterrupted ? ["The run was interrupted."] : [],
  ].join("\n");
}
