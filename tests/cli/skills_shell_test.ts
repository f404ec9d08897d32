import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import { wecomPlatform } from "../../profiles/wecom/app.ts";
import { parseCallLine, readArguments } from "../../src/cli/call/arguments.ts";
import { renderSkills } from "../../src/codegen/reports/skills.ts";
import { loadManifest } from "../../src/core/manifest.ts";
import { createIsolatedEnv, UNSANITIZED } from "../support/hosts.ts";
import { createLocalFixture, submitDecision } from "../support/local_approval.ts";
import { HAS_TERMINAL, runOnTerminal } from "./terminal.ts";

const SHELL_TEST = { ...UNSANITIZED, ignore: Deno.build.os === "windows" };

const listCommands = (markdown) =>
  [...markdown.matchAll(/^```sh\n([^]*?)\n```$/gm)].flatMap(([, block]) => block.split(/\n(?=feishu-tools )/));

/** Replaces the example values, as an agent does. */
const fillPlaceholders = (command) =>
  command.replaceAll("oc_1a2b", "项目群").replace("--query contract", "--query 上线");

async function runShell(script, env) {
  const { code, stdout, stderr } = await new Deno.Command("sh", { args: ["-c", script], ...createIsolatedEnv(env) })
    .output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** Puts `feishu-tools` on the shell's `PATH`, and returns a function that runs a script with `env`. */
function createShell({ directory, cliPath }, env) {
  mkdirSync(`${directory}/bin`);
  writeFileSync(`${directory}/bin/feishu-tools`, `#!/bin/sh\nexec node '${cliPath}' "$@"\n`, { mode: 0o755 });
  return (script) =>
    runShell(`cd '${directory}' && ${script}`, { ...env, PATH: `${directory}/bin:${Deno.env.get("PATH")}` });
}

Deno.test("the shell and the command parse every tool's command back to its example", SHELL_TEST, async () => {
  for (const platform of [feishuPlatform, wecomPlatform]) {
    const manifest = await loadManifest(platform);
    const commands = [...renderSkills(manifest)].filter(([path]) => path.endsWith("/tools.md"))
      .flatMap(([, text]) => listCommands(text));
    const script = commands.map((command) => `${command.replace("feishu-tools call", "printf '%s\\0'")}; printf '\\1'`);
    const lines = (await runShell(script.join("\n"))).stdout.split("\0\x01").slice(0, -1);
    assert.equal(lines.length, manifest.tools.length);
    for (const [name, ...tokens] of lines.map((line) => line.split("\0"))) {
      const spec = manifest.tools.find((tool) => tool.name === name);
      const { example } = manifest.documentation.tools[name];
      const args = await readArguments(parseCallLine(tokens, spec), spec);
      // The pipeline accepts a string for a list of one string.
      const wrapped = Object.entries(args).map((
        [key, value],
      ) => [key, Array.isArray(example[key]) ? [value].flat() : value]);
      assert.deepEqual(Object.fromEntries(wrapped), example, name);
    }
  }
});

Deno.test("the commands of an exported skill run in a shell, against the demo", SHELL_TEST, async () => {
  await using fixture = await createLocalFixture();
  const runScript = createShell(fixture, {
    HOME: fixture.directory,
    BROWSER: fixture.env.BROWSER,
    FEISHU_TOOLS: "im.list_chats im.list_members im.list_messages im.search_messages",
    FEISHU_WRITE_TOOLS: "im.send_message",
  });
  await runScript("feishu-tools export skills . --demo");
  const skill = readFileSync(`${fixture.directory}/skills/feishu-im/SKILL.md`, "utf8");
  const commands = listCommands(skill).map(fillPlaceholders);
  assert.equal(commands.length, 5);
  for (const command of commands) {
    const running = runScript(command);
    if (command.includes("im.send_message")) await submitDecision(await fixture.waitForUrl(), "allow");
    const { code, stdout, stderr } = await running;
    assert.equal(code, 0, `${command}\n${stdout}${stderr}`);
    assert.match(stdout, /^\{.*"o[cmu]_/, command);
  }
  const helpCommand = /`(feishu-tools call NAME.*?)`/.exec(skill)[1].replace("NAME", "im.send_message");
  assert.match((await runScript(helpCommand)).stdout, /--text TEXT/);
});

Deno.test("with a profile and no browser, approval goes as the installed skill says", {
  ...UNSANITIZED,
  ignore: !HAS_TERMINAL,
}, async () => {
  await using fixture = await createLocalFixture();
  const { directory, tenant } = fixture;
  const settings = { ...tenant.env, FEISHU_WRITE_TOOLS: "im.send_message", FEISHU_LANGUAGE: "en" };
  writeFileSync(`${directory}/work.json`, JSON.stringify({ version: 1, settings }));
  const env = { FEISHU_PROFILE_DIRECTORY: directory, FEISHU_STATE_DIRECTORY: `${directory}/state` };
  const runScript = createShell(fixture, { ...env, HOME: directory });
  await runScript("feishu-tools skills install codex --profile work");
  const skill = readFileSync(`${directory}/.agents/skills/feishu-im/SKILL.md`, "utf8");
  const command = fillPlaceholders(listCommands(skill).find((command) => command.includes("im.send_message")));
  const approveCommand = /`(feishu-tools approve.*?)`/.exec(skill)[1];
  assert.equal(approveCommand, "feishu-tools approve --profile work");

  const { code, stdout } = await runScript(command);
  assert.deepEqual([code, stdout.includes(/has `(.*?)`/.exec(skill.split("## Approval")[1])[1])], [4, true]);
  assert.equal(tenant.listSentMessages().length, 0);
  await runOnTerminal(approveCommand.split(" ").slice(1), "y\n", env);
  assert.deepEqual([(await runScript(command)).code, tenant.listSentMessages().length], [0, 1]);
});
