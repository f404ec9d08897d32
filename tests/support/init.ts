import { readFileSync } from "node:fs";
import { CLI } from "./hosts.ts";
import { createTempDirectory, serveTenant } from "./oauth.ts";

export const USER_ID = "ou_chenjing";

/** Submits the sandbox's confirmation page as `user`. With `user` null, it declines. */
export async function submitPage(link, user = USER_ID, send = fetch) {
  const response = await send(link, { method: "POST", body: new URLSearchParams(user ? { user } : {}) });
  return { status: response.status, text: await response.text() };
}

/** Creates a sandbox tenant and an empty home directory. Commands inherit no variable but Deno's cache directory. */
export async function createInitFixture() {
  const home = await createTempDirectory();
  const tenant = serveTenant();
  const DENO_DIR = Deno.env.get("DENO_DIR") ?? `${Deno.env.get("HOME")}/.cache/deno`;
  const env = { HOME: home.path, NO_COLOR: "1", DENO_DIR };
  const getProfilePath = (name = "default") => `${home.path}/.config/feishu-tools/profiles/${name}.json`;

  /** Runs the CLI, and calls `onLink(link, child)` for each link that it prints. */
  async function runCommand(args, { onLink = (link, _child) => submitPage(link), variables = {}, input = "" } = {}) {
    const child = new Deno.Command(Deno.execPath(), {
      args: [...CLI, ...args],
      clearEnv: true,
      env: { ...env, ...variables },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    await new Blob([input]).stream().pipeTo(child.stdin);
    const stdout = new Response(child.stdout).text();
    const links = [];
    let stderr = "";
    for await (const chunk of child.stderr.pipeThrough(new TextDecoderStream())) {
      stderr += chunk;
      for (const [, link] of [...stderr.matchAll(/^ {2}(http\S+)\n/gm)].slice(links.length)) {
        links.push(link);
        await onLink(link, child);
      }
    }
    return { stdout: await stdout, stderr, links, code: (await child.status).code };
  }

  return {
    home: home.path,
    env,
    tenant,
    sandbox: tenant.sandbox,
    getProfilePath,
    readProfile: (name) => JSON.parse(readFileSync(getProfilePath(name), "utf8")),
    runCommand,
    runInit: (flags = [], options) =>
      runCommand(["init", "--base-url", tenant.origin, "--language", "en", ...flags], options),
    [Symbol.asyncDispose]: () => Promise.all([home, tenant].map((resource) => resource[Symbol.asyncDispose]())),
  };
}
