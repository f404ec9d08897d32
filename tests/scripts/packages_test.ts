import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createDesktopManifest } from "../../scripts/packages/desktop_manifest.ts";
import { renderPlugin } from "../../scripts/packages/plugin.ts";
import { createTempDirectory } from "../support/oauth.ts";

const manifest = createDesktopManifest();

/** Runs the bundle's entry point as if on Node `version`, with a command that prints its arguments and settings. */
async function runEntryPoint(version, env = {}) {
  await using bundle = await createTempDirectory();
  const packageDirectory = `${bundle.path}/node_modules/@mud/feishu-tools`;
  mkdirSync(packageDirectory, { recursive: true });
  mkdirSync(`${bundle.path}/server`);
  copyFileSync("deploy/desktop.cjs", `${bundle.path}/${manifest.server.entry_point}`);
  writeFileSync(`${bundle.path}/manifest.json`, JSON.stringify(manifest));
  writeFileSync(
    `${bundle.path}/version.cjs`,
    `Object.defineProperty(process.versions, "node", { value: "${version}" })`,
  );
  writeFileSync(`${packageDirectory}/package.json`, JSON.stringify({ exports: { "./cli": "./cli.mjs" } }));
  writeFileSync(`${packageDirectory}/cli.mjs`, "console.log(JSON.stringify([process.argv.slice(1), process.env]))");
  const { code, stdout, stderr } = await new Deno.Command("node", {
    args: ["--require", "./version.cjs", manifest.server.entry_point],
    cwd: bundle.path,
    clearEnv: true,
    env: { PATH: Deno.env.get("PATH"), ...env },
  }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

Deno.test("the committed plugin is the generated one", () => {
  for (const [path, text] of renderPlugin()) assert.equal(readFileSync(path, "utf8"), text, "Run `deno task gen`.");
});

Deno.test("the bundle's secrets are sensitive settings", () => {
  const secrets = Object.entries(manifest.user_config).filter(([name]) => /secret|token/.test(name));
  assert.deepEqual(secrets.map(([, { sensitive }]) => sensitive), [true, true]);
});

Deno.test("the bundle starts stdio without the settings that the user left unset", async () => {
  const hostEnv = { ...manifest.server.mcp_config.env, FEISHU_TOOLS: "", FEISHU_APP_SECRET: "${literal}" };
  const [[scriptPath, ...args], env] = JSON.parse((await runEntryPoint("26.0.0", hostEnv)).stdout);
  const settings = Object.entries(env).filter(([name]) => name in hostEnv);
  assert.deepEqual([args, settings], [["stdio"], [["FEISHU_APP_SECRET", "${literal}"]]]);
  assert.match(scriptPath, /cli\.mjs$/);
});

Deno.test("on an older Node, the bundle names both versions and exits", async () => {
  const { code, stdout, stderr } = await runEntryPoint("24.11.0");
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /需要 Node.js 26[^]*requires Node.js 26 or later, but was started with 24.11.0/);
});
