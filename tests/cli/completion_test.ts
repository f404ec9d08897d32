import assert from "node:assert/strict";
import { delimiter } from "node:path";
import { CLI, runCli } from "../support/hosts.ts";
import { createTempDirectory, findProgram } from "../support/oauth.ts";
import { runWithStdin } from "./terminal.ts";

const CASES = [
  ["his", ["history"]],
  ["call im.send_m", ["im.send_message"]],
  ["call --format csv im.send_message --text --x --men", ["--mention-all"]],
  ["call drive.export_file --format p", ["pdf", "pptx"]],
  ["call im.list_chats --format ", ["csv", "json", "ndjson", "table"]],
  ["login --no", ["--no-browser"]],
];

/** Each returns a script that prints the candidates for the command line in `$LINE`, one on each line. */
const SHELL_DRIVERS = {
  bash: `eval "$(feishu-tools completion bash)"
    read -ra COMP_WORDS <<< "$LINE"; [[ $LINE == *" " ]] && COMP_WORDS+=("")
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    $(complete -p feishu-tools | sed 's/.*-F \\([^ ]*\\).*/\\1/'); printf '%s\\n' "\${COMPREPLY[@]}"`,
  // Outside the line editor, compadd is unavailable, so the driver replaces it.
  zsh: `autoload -U compinit; compinit -uD; eval "$(feishu-tools completion zsh)"
    compadd() { print -l -- \${(P)2} }
    words=("\${(@s: :)LINE}"); CURRENT=$#words; $_comps[feishu-tools]`,
  fish: `feishu-tools completion fish | source; complete -C "$LINE"`,
};

for (const [shell, script] of Object.entries(SHELL_DRIVERS)) {
  const ignore = Deno.build.os === "windows" || !findProgram(shell);
  Deno.test(`${shell} completes commands, tool names, flags and choices`, { ignore }, async () => {
    await using directory = await createTempDirectory();
    const launcher = `#!/bin/sh\nHOME='${Deno.env.get("HOME")}' exec '${Deno.execPath()}' ${CLI.join(" ")} "$@"\n`;
    await Deno.writeTextFile(`${directory.path}/feishu-tools`, launcher, { mode: 0o755 });
    const env = { HOME: directory.path, PATH: directory.path + delimiter + Deno.env.get("PATH") };
    for (const [line, expected] of CASES) {
      const { stdout } = await runWithStdin(findProgram(shell), ["-c", script], "", {
        ...env,
        LINE: `feishu-tools ${line}`,
      });
      assert.deepEqual(stdout.trim().split("\n").sort(), expected, line);
    }
  });
}

Deno.test("a choice is completed after =, however the shell splits it", async () => {
  const complete = async (...words) => (await runCli(["__complete", "--", "call", ...words])).stdout;
  assert.equal(await complete("--format", "=", "c"), "csv\n");
  assert.equal(await complete("--format=c"), "--format=csv\n");
});

Deno.test("tools lists only the enabled tools, or the domains if many are enabled", async () => {
  const [byDefault, inDemo, all] = await Promise.all(
    [[], ["--demo"], ["--all"]].map((flags) => runCli(["tools", ...flags])),
  );
  assert.match(byDefault.stdout, /^on +im\.list_chats +read/m);
  assert.doesNotMatch(byDefault.stdout, /^off/m);
  assert.match(inDemo.stdout, /^wecom_message +\d+\/\d+ on/m);
  assert.match(all.stdout, /^off +im\.send_message +write/m);
});
