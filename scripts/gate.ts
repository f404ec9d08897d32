/**
 * Runs every check that a change must pass, and names the failed ones at the end. Arguments select checks by name.
 * @module
 */
import { globSync } from "node:fs";
import denoManifest from "../deno.json" with { type: "json" };
import npmManifest from "../package.json" with { type: "json" };
import npmBuild from "../tsconfig.npm.json" with { type: "json" };
import { VERSION } from "../src/utils/version.ts";
import { findStalePages } from "./doc_counts.ts";
import { checkImports } from "./layers.ts";
import { checkManifests } from "./manifests.ts";
import { summarizeTestReport } from "./test_count.ts";

const MODULES = globSync("**/*.ts", { exclude: ["**/node_modules", "dist", "**/*.d.ts"] })
  .map((file) => file.replaceAll("\\", "/"));
/** Tests have no type annotations, except the one that tests the types. */
const TYPED_MODULES = [...MODULES.filter((file) => !file.startsWith("tests/")), "tests/core/tool_types.ts"];

async function runDeno(...args: string[]): Promise<boolean> {
  return (await new Deno.Command(Deno.execPath(), { args }).spawn().status).success;
}

function reportViolations(violations: string[]): boolean {
  violations.forEach((violation) => console.error(violation));
  return violations.length === 0;
}

async function runTests(): Promise<boolean> {
  const report = await Deno.makeTempFile();
  const passed = await runDeno("test", "-A", "--no-check", "--parallel", "--reporter=dot", `--junit-path=${report}`);
  console.log(summarizeTestReport(await Deno.readTextFile(report)));
  await Deno.remove(report);
  return passed;
}

const CHECKS: Record<string, () => boolean | Promise<boolean>> = {
  generated: () => runDeno("run", "-A", "gen.ts", "--check"),
  counts: () => reportViolations(findStalePages().map(([path]) => `${path} has a stale count. Run \`deno task gen\`.`)),
  imports: () => reportViolations(checkImports(new Map(MODULES.map((file) => [file, Deno.readTextFileSync(file)])))),
  manifests: () =>
    reportViolations(checkManifests({ deno: denoManifest, npm: npmManifest, build: npmBuild, version: VERSION })),
  format: () => runDeno("fmt", "--check", "--quiet"),
  lint: () => runDeno("lint", "--quiet"),
  types: () => runDeno("check", "--quiet", ...TYPED_MODULES),
  build: () => runDeno("run", "-A", "node_modules/typescript/bin/tsc", "-p", "tsconfig.npm.json", "--noEmit"),
  documentation: () => runDeno("doc", "--lint", "--quiet", ...Object.values(denoManifest.exports)),
  publish: () => runDeno("publish", "--dry-run", "--allow-dirty", "--quiet"),
  tests: runTests,
};

const failed: string[] = [];
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(CHECKS)) {
  console.log(`gate: ${name}`);
  if (!Object.hasOwn(CHECKS, name)) console.error(`Unknown check. Use any of: ${Object.keys(CHECKS).join(", ")}.`);
  if (!await CHECKS[name]?.()) failed.push(name);
}
if (failed.length > 0) console.error(`The gate failed: ${failed.join(", ")}.`);
Deno.exit(failed.length > 0 ? 1 : 0);
