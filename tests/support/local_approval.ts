import { bundleCli } from "../../scripts/bundle.ts";
import { createIsolatedEnv, waitUntil } from "./hosts.ts";
import { createTempDirectory, serveTenant } from "./oauth.ts";

let bundling;

/** Returns the path of the CLI, bundled once for Node. */
export function getCliPath() {
  return bundling ??= Deno.makeTempDir().then(async (directory) => {
    addEventListener("unload", () => Deno.removeSync(directory, { recursive: true }));
    await bundleCli(directory);
    return `${directory}/cli.js`;
  });
}

/** Submits the page's form at `url`, as a browser does. */
export function submitDecision(url, decision, headers = {}) {
  const { origin, pathname } = new URL(url);
  const body = new URLSearchParams({ proof: pathname.slice(1), decision });
  return fetch(url, { method: "POST", body, headers: { origin, ...headers } });
}

export const isListening = (url) =>
  Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(url).port) })
    .then((connection) => (connection.close(), true), () => false);

/**
 * Creates a sandbox tenant, a state directory, and a `BROWSER` that records its URL and also prints it. The approval
 * settings are the defaults. Use it with `await using`.
 */
export async function createLocalFixture(variables = {}) {
  const stack = new AsyncDisposableStack();
  const { path: directory } = stack.use(await createTempDirectory());
  const tenant = stack.use(serveTenant());
  const cliPath = await getCliPath();
  const browserPath = `${directory}/test browser`;
  const urlsPath = `${directory}/urls`;
  await Deno.writeTextFile(urlsPath, "");
  const script = `#!/bin/sh\necho "$1"; echo "$1" >&2; env >'${directory}/env'; echo "$1" >>'${urlsPath}'\n`;
  await Deno.writeTextFile(browserPath, script, { mode: 0o755 });
  const env = {
    ...tenant.env,
    HOME: directory,
    BROWSER: browserPath,
    FEISHU_STATE_DIRECTORY: `${directory}/state`,
    FEISHU_WRITE_TOOLS: "im.send_message",
    FEISHU_LANGUAGE: "en",
    ...variables,
  };
  const listUrls = () => Deno.readTextFileSync(urlsPath).split("\n").filter(Boolean);
  // A decision ends any detached page process that a failed test leaves.
  stack.defer(() => Promise.allSettled(listUrls().map((url) => submitDecision(url, "deny"))));

  function startCli(args, overrides = {}, command = ["node", cliPath]) {
    const options = { ...createIsolatedEnv({ ...env, ...overrides }), stdin: "null", stdout: "piped", stderr: "piped" };
    const child = new Deno.Command(command[0], { args: [...command.slice(1), ...args], ...options }).spawn();
    const decodeText = (bytes) => new TextDecoder().decode(bytes);
    const output = child.output()
      .then(({ code, stdout, stderr }) => ({ code, stdout: decodeText(stdout), stderr: decodeText(stderr) }));
    return Object.assign(output, { kill: (signal) => child.kill(signal) });
  }

  async function waitForUrl(index = 0) {
    await waitUntil(() => listUrls().length > index);
    return listUrls()[index];
  }

  return Object.assign(stack, { directory, tenant, env, cliPath, listUrls, waitForUrl, startCli });
}

/** Approves the page at `url` in Chromium, once it shows `expectedText`. */
export async function approveInChromium(browser, url, expectedText) {
  await using page = await browser.newPage();
  await page.goto(url);
  await page.getByText(expectedText).first().waitFor();
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await page.getByRole("heading", { name: "Approved" }).waitFor();
}
