/**
 * Runs the MCP conformance scenarios that need no fixtures, in both protocol eras, against the sandbox. The suite
 * cannot send a token, so the loopback server accepts every request. `conformance` must be on the PATH.
 * @module
 */
import { createLocalToolkit } from "../src/cli/environment.ts";
import { createHttpApp } from "../mod.ts";

const SHARED_SCENARIOS = ["tools-list", "dns-rebinding-protection"];
const SCENARIOS = {
  "2025-11-25": [...SHARED_SCENARIOS, "server-initialize", "ping"],
  "2026-07-28": [
    ...SHARED_SCENARIOS,
    "server-stateless",
    "caching",
    "server-sse-multiple-streams",
    "http-header-validation",
    "input-required-result-unsupported-methods",
  ],
};

const app = createHttpApp(await createLocalToolkit({}, true), { authenticate: () => ({ id: "conformance" }) });
const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => app.fetch(request));
const sharedArgs = [
  "--url",
  `http://127.0.0.1:${server.addr.port}/mcp`,
  "--expected-failures",
  ".ci/conformance-expected.yml",
];

let failureCount = 0;
for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    const args = ["server", ...sharedArgs, "--spec-version", version, "--scenario", scenario];
    const { success, stdout } = await new Deno.Command("conformance", { args, stderr: "inherit" }).output();
    const report = new TextDecoder().decode(stdout);
    console.log(`conformance ${version} ${scenario}: ${success ? /^Passed: .*/m.exec(report) : `FAILED\n${report}`}`);
    if (!success) failureCount++;
  }
}
Deno.exit(failureCount > 0 ? 1 : 0);
