import { writeFile } from "node:fs/promises";
import process from "node:process";
import { feishuFromEnv } from "../../../profiles/feishu/app.ts";
import { profile } from "../../../profiles/feishu/profile.ts";
import type { App } from "../../core/app.ts";
import { ConfigError, ToolError } from "../../core/errors.ts";
import { loadManifest } from "../../core/manifest.ts";
import type { Env } from "../../core/settings.ts";
import { createTerminationSignal } from "../../host/shutdown.ts";
import { getScopeRequirements } from "../../host/sign_in.ts";
import { redactLikelySecrets } from "../../pipeline/output/redact.ts";
import { feishuSuite as suite } from "../../selftest/feishu/mod.ts";
import { buildReport, type Report } from "../../selftest/report.ts";
import { runSelftest, type SelftestOptions, type SelftestRun, type WriteProposal } from "../../selftest/runner.ts";
import { findToolsForScopes } from "../../selftest/scopes.ts";
import { formatProposal, formatSummary } from "../../selftest/summary.ts";
import { createLocalToolkit } from "../environment.ts";
import { type Command, EXIT_CODES, sanitizeForTerminal } from "../invocation.ts";
import { createLocalLoginContext, formatLoginCommand } from "../local_login.ts";
import { applyLoginDefaults, readVariable } from "../variables.ts";
import { promptForApproval } from "./call.ts";
import { formatJsonFile } from "../../utils/json.ts";

const DEFAULT_REPORT_PATH = "feishu-tools-selftest.json";
/** The code of the sandbox's reply for a route that it lacks. */
const UNSUPPORTED_ROUTE_CODE = 404;

const EXIT_CODE_BY_STATUS: Record<Report["status"], number> = {
  passed: EXIT_CODES.done,
  failed: EXIT_CODES.failed,
  incomplete: EXIT_CODES.partial,
};

/** Returns the scopes of the stored login. Those of a fixed token are unknown, so the app's user scopes apply. */
async function readLoginScopes({ settings }: App, env: Env): Promise<SelftestOptions["grantedScopes"]> {
  if (!settings.login || readVariable(env, "FEISHU_USER_ACCESS_TOKEN")) return;
  const { logins, owner } = createLocalLoginContext(env);
  return { user: (await logins.readLogin(owner))?.scopes };
}

/** `login` requests the scopes of the enabled tools only, so the command enables the tools that need the others. */
async function formatLoginHint(app: App, { mode, missingScopes }: SelftestRun, env: Env): Promise<string> {
  const { settings, tools, enabled } = app;
  const jobTools = mode === "write" ? Object.values(suite.resourceKinds).flatMap((kind) => kind.tools) : [];
  const otherTools = findToolsForScopes(await loadManifest(app), [...enabled, ...jobTools], missingScopes.user);
  const { read, write } = Object.groupBy(
    new Set([...jobTools, ...otherTools]),
    (name) => tools[name].risk === "read" ? "read" : "write",
  );
  const variables = {
    ...read && { FEISHU_TOOLS: [...settings.tools, ...read].join(",") },
    ...write &&
      { FEISHU_WRITE_TOOLS: [...settings.writeTools, ...write].join(","), FEISHU_MAX_RISK: "high-risk-write" },
  };
  const command = formatLoginCommand({ FEISHU_PROFILE: env.FEISHU_PROFILE, ...variables });
  // Feishu rejects a login that requests a scope which the app lacks, also one that no check needs.
  const { scopes } = await getScopeRequirements(feishuFromEnv(applyLoginDefaults({ ...env, ...variables })));
  const scopeUrl = suite.getScopeUrl(app, "user", [...scopes.user, "offline_access"]);
  return [
    `Before the login, enable and publish every scope that it requests: ${scopeUrl}`,
    readVariable(env, "FEISHU_USER_ACCESS_TOKEN")
      ? `Then unset FEISHU_USER_ACCESS_TOKEN, which overrides a login, and grant the user scopes: ${command}`
      : `Then grant the user scopes: ${command}`,
  ].join("\n");
}

export const runSelftestCommand: Command = async ({ operands, env, demo, write = false }) => {
  const [reportPath = DEFAULT_REPORT_PATH] = operands;
  if (write && !(process.stdin.isTTY && process.stderr.isTTY)) {
    console.error("selftest --write requires confirmation. Run it in an interactive terminal.");
    return EXIT_CODES.unapproved;
  }
  const { apps } = await createLocalToolkit({ ...env, MCP_MOUNTS: undefined }, demo);
  const app = apps.find((app): app is App => app.profile === profile);
  if (!app) throw new ConfigError("selftest supports only Feishu. Set FEISHU_APP_ID and FEISHU_APP_SECRET.");
  if (!app.settings.login && !app.settings.identities.includes("tenant")) {
    throw new ConfigError("FEISHU_IDENTITIES is user, but no user is signed in. Run `feishu-tools login`.");
  }
  const printText = (text: string): void =>
    console.log(sanitizeForTerminal(redactLikelySecrets(text, app.secrets, profile.tokenPatterns!)));
  // A closed terminal sends SIGHUP, which would otherwise end the process before the removals.
  const hangup = new AbortController();
  process.on("SIGHUP", () => hangup.abort());
  const signal = AbortSignal.any([createTerminationSignal(), hangup.signal]);
  const confirmWrites = (proposal: WriteProposal): Promise<boolean> =>
    promptForApproval({ message: formatProposal(proposal, { app, suite }), language: "en" }, signal);

  const run = await runSelftest({
    app,
    suite,
    signal,
    confirmWrites: write ? confirmWrites : undefined,
    // The sandbox's app has every scope, and the stored login does not apply to it.
    grantedScopes: demo ? { tenant: undefined, user: undefined } : await readLoginScopes(app, env),
    isUnsupported: ({ api_code }) => demo && api_code === UNSUPPORTED_ROUTE_CODE,
    announceRequestLimit: (limit) =>
      printText(`The self-test sends at most ${limit} requests${write ? "" : ", none of which is a write"}.`),
  }).catch((error) => {
    if (error instanceof ToolError) return error;
    throw error;
  });
  if (run instanceof ToolError) {
    printText(
      `FAIL  ${run.message}\n${run.info.hint}\nRun \`feishu-tools doctor\` to check the credentials and the login.`,
    );
    return EXIT_CODES.failed;
  }
  if (!run) {
    printText("The writes were not confirmed, so no check ran.");
    return EXIT_CODES.unapproved;
  }

  printText(formatSummary(run, { app, suite }));
  if (run.missingScopes.user.length > 0) printText(await formatLoginHint(app, run, env));
  const report = buildReport(run);
  await writeFile(reportPath, formatJsonFile(report)).catch(({ message }) => {
    throw new ConfigError(`Cannot write the report to ${reportPath}: ${message}`);
  });
  printText(`Status: ${report.status}. The report, ${reportPath}, has no content, name, id or secret.`);
  return EXIT_CODE_BY_STATUS[report.status];
};
