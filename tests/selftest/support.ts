import { feishu } from "../../mod.ts";
import { loadManifest } from "../../src/core/manifest.ts";
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { feishuSuite } from "../../src/selftest/feishu/mod.ts";
import { buildReport } from "../../src/selftest/report.ts";
import { runSelftest } from "../../src/selftest/runner.ts";
import { formatSummary } from "../../src/selftest/summary.ts";

export const USER_ID = "ou_chenjing";
export const manifest = await loadManifest(feishuPlatform);

const ALL_SCOPES = new Set(
  Object.values(manifest.endpoints).flatMap(({ scopes, userScopes = [], extraScopes = {} }) =>
    [scopes, userScopes, ...Object.values(extraScopes)].flat()
  ),
);

export const createErrorResponse = (code, msg = "rejected", extras = {}) =>
  Response.json({ code, msg, ...extras }, { status: 400 });

const createScopesResponse = (deniedScopes) =>
  Response.json({
    code: 0,
    data: {
      scopes: [...ALL_SCOPES].filter((scope) => !deniedScopes?.test(scope))
        .map((scope_name) => ({ scope_name, grant_status: 1 })),
    },
  });

/** Returns an `intercept` function that passes the data of each successful reply that matches `route` to `edit`. */
export const editReplies = (route, edit) => async (request, forward) => {
  if (!route.test(request.route)) return;
  const response = await forward();
  const body = await response.clone().json();
  if (body.code !== 0) return response;
  edit(body.data, request);
  return Response.json(body);
};

/** Returns the suite with only the named jobs and assumptions. */
export const selectScenarios = (...names) => ({
  jobs: feishuSuite.jobs.filter(({ name }) => names.includes(name)),
  assumptions: feishuSuite.assumptions.filter(({ name }) => names.includes(name)),
});

/** Returns the requests that were sent to an endpoint with side effects. */
export const listWrites = (requests) =>
  requests.filter(({ route }) => {
    const endpoints = Object.values(manifest.endpoints).filter((endpoint) =>
      new RegExp(`^${endpoint.http} ${endpoint.route.replace("/open-apis", "").replace(/\/:\w+/g, "/[^/]+")}$`)
        .test(route)
    );
    const isRead = route.startsWith("GET ") || route.startsWith("POST /auth/");
    return !isRead && endpoints.every(({ writes }) => writes);
  });

/**
 * Runs the self-test on a sandbox. `intercept({ route, url, body }, forward)` can return a response to override it,
 * and `forward(changes)` sends the request, with another `url` or `body` if `changes` has one.
 */
export async function runOnSandbox({
  write = false,
  sandbox = createSandbox(),
  app: appOptions = {},
  suite: suiteOverrides = {},
  intercept = undefined,
  deniedScopes = undefined,
  ...options
} = {}) {
  const requests = [];
  const proposals = [];
  const announcements = [];
  async function fetch(href, init) {
    const url = new URL(href);
    const body = typeof init.body === "string" ? JSON.parse(init.body) : undefined;
    const request = { route: `${init.method} ${url.pathname.replace("/open-apis", "")}`, url, body };
    requests.push(request);
    const forward = (changes = {}) =>
      sandbox.fetch(changes.url ?? href, changes.body ? { ...init, body: JSON.stringify(changes.body) } : init);
    return await intercept?.(request, forward) ??
      (request.route === "GET /application/v6/scopes" ? createScopesResponse(deniedScopes) : forward());
  }
  const app = feishu({ ...sandbox.app, fetch, login: sandbox.login(), pacing: "off", ...appOptions });
  const suite = { ...feishuSuite, ...suiteOverrides };
  const run = await runSelftest({
    app,
    suite,
    announceRequestLimit: (limit) => announcements.push({ limit, sentCount: requests.length }),
    confirmWrites: write ? (proposal) => Promise.resolve(proposals.push(proposal) > 0) : undefined,
    isUnsupported: ({ api_code }) => api_code === 404,
    ...options,
  });
  const report = run && JSON.parse(JSON.stringify(buildReport(run)));
  const checks = report ? [...report.tools, ...report.jobs, ...report.assumptions] : [];
  return {
    sandbox,
    requests,
    proposals,
    announcements,
    run,
    report,
    summary: run && formatSummary(run, { app, suite }),
    findCheck: (name, identity) =>
      checks.find((check) => check.name === name && (!identity || check.identity === identity)),
    failedNames: [
      ...new Set(
        checks.filter(({ outcome, isInformational }) => /^fail/.test(outcome) && !isInformational).map(({ name }) =>
          name
        ),
      ),
    ],
  };
}
