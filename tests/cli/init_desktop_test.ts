import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { readDesktopEnv } from "../../src/cli/setup/desktop_env.ts";
import { CLI, UNSANITIZED } from "../support/hosts.ts";
import { createInitFixture, submitPage, USER_ID } from "../support/init.ts";
import { HAS_TERMINAL } from "./terminal.ts";

const LINUX_TEST = { ...UNSANITIZED, ignore: !HAS_TERMINAL };
const QR_CODE = /[▀▄█]{4}/;

Deno.test("a client entry has the variables of the latest desktop session", LINUX_TEST, async () => {
  await using fixture = await createInitFixture();
  async function configureCursor(variables) {
    await fixture.runInit(["--no-login", "--clients", "cursor"], { variables });
    const { env } = JSON.parse(readFileSync(`${fixture.home}/.cursor/mcp.json`, "utf8")).mcpServers.feishu;
    return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("FEISHU_")));
  }
  const wayland = { DISPLAY: ":0", WAYLAND_DISPLAY: "wayland-0", XDG_RUNTIME_DIR: "/run/user/1000" };
  const transient = { XAUTHORITY: "/tmp/xauth_aBcDeF", DBUS_SESSION_BUS_ADDRESS: "unix:path=/tmp/dbus-a,guid=1" };
  assert.deepEqual(await configureCursor({ ...wayland, ...transient }), wayland);
  assert.deepEqual(await configureCursor({ DISPLAY: "localhost:10.0", SSH_CONNECTION: "a 1 b 22" }), wayland);
  const x11 = { DISPLAY: ":1", XAUTHORITY: "/home/a/.Xauthority" };
  assert.deepEqual(await configureCursor(x11), { ...wayland, ...x11 });
});

Deno.test("XQuartz's display is not written to a client entry", () => {
  assert.deepEqual(readDesktopEnv({ env: { DISPLAY: "/tmp/launchd/org.xquartz:0" }, platform: "darwin" }), {});
});

Deno.test("at 80 columns, the QR code is shown in the browser, and after a resize", LINUX_TEST, async () => {
  await using fixture = await createInitFixture();
  const { home, tenant } = fixture;
  const { promise: pageUrl, resolve: resolvePageUrl } = Promise.withResolvers();
  await using recorder = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    resolvePageUrl(await request.text());
    return new Response();
  });
  const browserScript =
    `await fetch("http://127.0.0.1:${recorder.addr.port}", { method: "POST", body: Deno.args[0] });`;
  writeFileSync(`${home}/browser.js`, browserScript);
  const BROWSER = `'${Deno.execPath()}' run -N --no-config '${home}/browser.js'`;
  const args = [Deno.execPath(), "run", "--allow-run", ...CLI.slice(1), "init", "--yes", "--no-login"];
  const child = new Deno.Command("script", {
    args: ["-qec", `stty cols 80 rows 24; tty; exec '${args.join("' '")}'`, "/dev/null"],
    clearEnv: true,
    env: { ...fixture.env, PATH: Deno.env.get("PATH"), BROWSER, FEISHU_BASE_URL: tenant.origin },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const reader = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  let output = "";
  async function readUntil(pattern) {
    while (!pattern.test(output)) output += (await reader.read()).value ?? assert.fail(output);
    return pattern.exec(output);
  }

  const [, link] = await readUntil(/^ {2}(http\S+)\r[^]*二维码将在浏览器中打开/m);
  assert.doesNotMatch(output, QR_CODE);
  const page = await (await fetch(await pageUrl)).text();
  assert.match(page, /请用飞书扫码[^]*<svg/);
  assert.ok(page.includes(`href="${link.replaceAll("&", "&amp;")}"`));
  assert.equal((await fetch(new URL("/", await pageUrl))).status, 404);
  const [device] = await readUntil(/\/dev\/pts\/\d+/);
  await new Deno.Command("stty", { args: ["-F", device, "cols", "120", "rows", "60"] }).output();
  await readUntil(QR_CODE);
  await submitPage(link);
  await readUntil(/设置完成/);
  assert.equal((await child.status).code, 0);
  await child.stdin.close();
});

Deno.test("on a terminal, login with a profile opens its link", LINUX_TEST, async () => {
  await using fixture = await createInitFixture();
  await fixture.runInit(["--no-login"]);
  const scriptPath = `${fixture.home}/browser.js`;
  writeFileSync(
    scriptPath,
    `await fetch(Deno.args[0], { method: "POST", body: new URLSearchParams("user=${USER_ID}") });`,
  );
  const args = [Deno.execPath(), "run", "--allow-run", ...CLI.slice(1), "login"];
  const { code, stdout } = await new Deno.Command("script", {
    args: ["-qec", `exec '${args.join("' '")}'`, "/dev/null"],
    clearEnv: true,
    env: {
      ...fixture.env,
      PATH: Deno.env.get("PATH"),
      BROWSER: `'${Deno.execPath()}' run -N --no-config '${scriptPath}'`,
    },
    stdin: "null",
  }).output();
  assert.equal(code, 0);
  assert.match(new TextDecoder().decode(stdout), /Signed in to/);
});
