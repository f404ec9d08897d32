import { CLI, createIsolatedEnv } from "../support/hosts.ts";
import { findProgram } from "../support/oauth.ts";

/** Whether util-linux's `script` is available to provide a pseudoterminal. */
export const HAS_TERMINAL = Deno.build.os === "linux" && Boolean(findProgram("script"));

const spawnWithPipes = (program, args, env) =>
  new Deno.Command(program, { args, ...createIsolatedEnv(env), stdin: "piped", stdout: "piped", stderr: "null" })
    .spawn();

const buildScriptArgs = (
  args,
) => ["-qec", `exec ${[Deno.execPath(), ...CLI, ...args].map((argument) => `'${argument}'`).join(" ")}`, "/dev/null"];

export async function runWithStdin(program, args, input, env = {}) {
  const child = spawnWithPipes(program, args, env);
  const stdin = child.stdin.getWriter();
  await stdin.write(new TextEncoder().encode(input)).then(() => stdin.close());
  const { code, stdout } = await child.output();
  return { code, stdout: new TextDecoder().decode(stdout) };
}

/** Runs the CLI on a pseudoterminal, and types `input` at each prompt, or its items in turn. `stdout` includes standard error. */
export async function runOnTerminal(args, input, env = {}) {
  const child = spawnWithPipes("script", buildScriptArgs(args), env);
  const stdin = child.stdin.getWriter();
  const inputs = [input].flat();
  let stdout = "";
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
    stdout += chunk;
    if (/\[y\/n\] $/i.test(stdout)) {
      await stdin.write(new TextEncoder().encode(inputs.length > 1 ? inputs.shift() : inputs[0]));
    }
  }
  const { code } = await child.status;
  await stdin.close();
  return { code, stdout };
}
