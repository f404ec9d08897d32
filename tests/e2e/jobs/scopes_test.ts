/**
 * Runs each job under exactly the scopes that `export scopes` prints for the job's own tools, with rate limits enforced.
 * The result must equal that of a run with every scope, whose end state the other files in this directory check.
 */
import assert from "node:assert/strict";
import { feishuPlatform } from "../../../profiles/feishu/app.ts";
import { runExport } from "../../../src/cli/commands/export.ts";
import { installFakeClock } from "../../http/fake_clock.ts";
import { createTempDirectory } from "../../support/oauth.ts";
import { connectTestClient, NOW } from "../../support/sandbox.ts";
import { getRecipeCalls, recipes, runRecipeCalls } from "../recipes/mod.ts";

const APP = { as: null, app: { identities: ["tenant"], requester: "ou_chenjing" } };
const USER = { app: { identities: ["user", "tenant"] } };
const HOSTED_USER = { app: { identities: ["user"] } };
const CALLERS = { "the app": APP, "a user": USER, "a user without the app's identity": HOSTED_USER };
/** The jobs that need the identity which a caller lacks, and the next step that the error must give. */
const REFUSALS = new Map([
  [APP, { jobs: [4, 8, 9, 11, 12], hint: /"hint":"[^"]*sign in/ }],
  [HOSTED_USER, { jobs: [20], hint: /allow tenant in FEISHU_IDENTITIES/ }],
]);
/** A missing app scope, a missing user grant and a rate limit. A handler or a retry could hide any of them. */
const GATEWAY_CODES = [99991672, 99991679, 99991400];
/** Pacing and polling wait for less than this. Timeouts and lease renewals are longer, and must not advance the clock. */
const MAX_WAIT_MS = 2000;

/** Returns the scopes that `export scopes` prints if only the tools of `job` are enabled. */
async function exportScopes(job, { app: { identities } }) {
  const { contracts } = feishuPlatform.registry;
  const { reads = ["feishu.tool_search"], writes = [] } = Object.groupBy(
    getRecipeCalls(job).map(([name]) => name)
      .filter((name) => contracts[name].identities.some((identity) => identities.includes(identity))),
    (name) => contracts[name].risk === "read" ? "reads" : "writes",
  );
  const env = {
    FEISHU_TOOLS: reads.join(),
    FEISHU_WRITE_TOOLS: writes.join(),
    FEISHU_MAX_RISK: "high-risk-write",
    FEISHU_IDENTITIES: identities.join(),
  };
  await using directory = await createTempDirectory();
  await runExport({ operands: ["scopes", directory.path], env });
  return JSON.parse(await Deno.readTextFile(`${directory.path}/feishu-scopes.json`)).scopes;
}

/** Runs `job` with pacing on a simulated clock. Returns its results and approval questions, without volatile values. */
async function runJob(job, caller, scopes) {
  using clock = installFakeClock();
  const rejections = [];
  await using session = await connectTestClient({
    ...caller,
    app: { ...caller.app, pacing: "on" },
    tenant: { scopes, rateLimits: true, now: () => NOW + clock.getElapsedMs() },
    async intercept({ pathname }, _init, forward) {
      const response = await forward();
      const { code, msg } = response.ok ? {} : await response.clone().json();
      if (GATEWAY_CODES.includes(code)) rejections.push(`${pathname}: ${msg}`);
      return response;
    },
  });
  let isSettled = false;
  const run = runRecipeCalls(getRecipeCalls(job), session);
  Promise.allSettled([run]).then(() => isSettled = true);
  while (!isSettled) {
    await clock.flushUntil(() => isSettled || clock.countTimers(MAX_WAIT_MS) > 0);
    await clock.advance(50);
  }
  assert.deepEqual(rejections, []);
  const text = JSON.stringify({ results: await run, questions: session.questions });
  return JSON.parse(text.replace(/"write_id":"[^"]+"/g, '"write_id":""').replace(/T10:00:\d\d/g, "T10:00"));
}

async function assertJobSucceeds(job, caller, scopes) {
  assert.deepEqual(await runJob(job, caller, scopes), await runJob(job, caller, undefined));
}

for (const { job } of recipes) {
  for (const [description, caller] of Object.entries(CALLERS)) {
    const isRefused = REFUSALS.get(caller)?.jobs.includes(job);
    Deno.test(`job ${job} ${isRefused ? "names the missing identity" : "runs under the exported scopes"}, as ${description}`, async () => {
      const scopes = await exportScopes(job, caller);
      if (isRefused) await assert.rejects(runJob(job, caller, scopes), REFUSALS.get(caller).hint);
      else await assertJobSucceeds(job, caller, scopes);
    });
  }
}

for (
  const [job, caller, identity, scope, expectedMessage] of [
    [6, APP, "tenant", "im:message:send_as_bot", /One of the following scopes is required/],
    [6, USER, "user", "im:message.send_as_user", /One of the following scopes is required/],
    // A field-level scope rejects no request: the directory returns no names.
    [10, APP, "tenant", "directory:employee.base.name.name:read", /may not read the directory field/],
  ]
) {
  Deno.test(`job ${job} fails without the ${identity} scope ${scope}`, async () => {
    const scopes = await exportScopes(job, caller);
    assert.ok(scopes[identity].includes(scope));
    scopes[identity] = scopes[identity].filter((name) => name !== scope);
    await assert.rejects(assertJobSucceeds(job, caller, scopes), expectedMessage);
  });
}
