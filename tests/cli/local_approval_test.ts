import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { findBrowserCommand } from "../../src/cli/browser.ts";
import { CLI, connectOverHttp, TOKEN, UNSANITIZED, waitUntil } from "../support/hosts.ts";
import { createLocalFixture, isListening, submitDecision } from "../support/local_approval.ts";
import { startServer } from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";
import { HAS_TERMINAL, runOnTerminal } from "./terminal.ts";

const NO_WAIT = { MCP_APPROVAL_WAIT_SECONDS: "0" };
const NO_BROWSER = { BROWSER: "none" };
const SEND_CALL = { name: "im_send_message", arguments: { to: "项目群", text: "Hello" } };

const createSendArgs = (text = "Hello") => ["call", "im.send_message", JSON.stringify({ to: "项目群", text })];
const waitUntilClosed = (url) => waitUntil(async () => !await isListening(url));

function defineTest(name, run, options = {}) {
  Deno.test(name, { ...UNSANITIZED, ignore: Deno.build.os === "windows", ...options }, async () => {
    await using fixture = await createLocalFixture();
    await run({ ...fixture, countMessages: () => fixture.tenant.listSentMessages().length });
  });
}

defineTest("call waits for the page, and its secret is in no output or file", async (fixture) => {
  const call = fixture.startCli(createSendArgs(), { MCP_AUDIT: "on" });
  const url = await fixture.waitForUrl();
  assert.match(await (await fetch(url)).text(), /项目群[^]*Hello/);
  assert.equal(fixture.countMessages(), 0);
  assert.match(await (await submitDecision(url, "allow")).text(), /Approved/);
  const { code, stdout, stderr } = await call;
  assert.deepEqual([code, fixture.countMessages(), await isListening(url)], [0, 1, false]);
  assert.match(stderr, /"approvedBy":"person"/);
  const stateDirectory = fixture.env.FEISHU_STATE_DIRECTORY;
  const files = [...Deno.readDirSync(stateDirectory)].map(({ name }) =>
    Deno.readTextFileSync(`${stateDirectory}/${name}`)
  );
  assert.ok(![stdout, stderr, ...files].join().includes(new URL(url).pathname.slice(1)));
  assert.doesNotMatch(Deno.readTextFileSync(`${fixture.directory}/env`), /FEISHU_APP_SECRET/);
});

defineTest(
  "the page rejects a wrong secret, Host, Origin or form token",
  async ({ startCli, waitForUrl, countMessages }) => {
    const call = startCli(createSendArgs());
    const url = await waitForUrl();
    const [wrongHost] = await once(get(url, { headers: { host: `site.test:${new URL(url).port}` } }), "response");
    const responses = [
      await fetch(new URL("/", url)),
      await submitDecision(`${url}x`, "allow"),
      await submitDecision(url, "allow", { origin: "http://127.0.0.1:1" }),
      await submitDecision(url, "allow", { origin: "null" }),
      await fetch(url, { method: "POST", body: "decision=allow" }),
    ];
    assert.deepEqual([wrongHost.resume().statusCode, ...responses.map(({ status }) => status)], Array(6).fill(403));
    await submitDecision(url, "deny");
    assert.deepEqual([JSON.parse((await call).stdout).error.subtype, countMessages()], ["declined", 0]);
  },
);

for (const [runtime, command] of [["Node"], ["Deno", [Deno.execPath(), CLI[0], "--allow-run", ...CLI.slice(1)]]]) {
  defineTest(`on ${runtime}, a page outlives its call, and a repeat opens no second tab`, async (fixture) => {
    const runCall = () => fixture.startCli(createSendArgs(), NO_WAIT, command);
    const { code, stdout, stderr } = await runCall();
    assert.deepEqual([code, JSON.parse(stdout).state], [4, "waiting"]);
    assert.match(stderr, /opened in their browser, or else to run `feishu-tools approve`/);
    const url = await fixture.waitForUrl();
    assert.equal((await runCall()).code, 4);
    await waitUntil(() => isListening(url));
    await submitDecision(url, "allow");
    await waitUntilClosed(url);
    assert.equal(fixture.countMessages(), 0);
    assert.deepEqual([(await runCall()).code, fixture.countMessages(), fixture.listUrls()], [0, 1, [url]]);
  });
}

defineTest("SIGINT cancels the wait, and nothing is written", async ({ startCli, waitForUrl, countMessages }) => {
  const call = startCli(createSendArgs());
  const url = await waitForUrl();
  call.kill("SIGINT");
  assert.deepEqual([JSON.parse((await call).stdout).error.subtype, countMessages()], ["cancelled", 0]);
  await waitUntil(() => isListening(url));
});

defineTest("if no browser opens, the result names the approve command", async ({ startCli }) => {
  for (const BROWSER of ["none", "/missing/browser", "false"]) {
    const { code, stderr } = await startCli(createSendArgs(BROWSER), { BROWSER });
    assert.equal(code, 4);
    assert.match(stderr, /Ask the user to run `feishu-tools approve`.* with FEISHU_STATE_DIRECTORY set to \//);
  }
});

defineTest("serve opens no page unless it listens on loopback", async ({ cliPath, env, listUrls }) => {
  // The resolver reads "127.1" as 127.0.0.1, but it is not a recognized loopback name, so no interface is exposed.
  await using server = await startServer("node", [cliPath, "serve"], {
    ...env,
    MCP_AUTH_TOKEN: TOKEN,
    MCP_HOST: "127.1",
  });
  await using client = await connectOverHttp("sdk 1", server.url);
  const result = await client.callTool(SEND_CALL);
  assert.deepEqual([readResult(result).data.state, listUrls()], ["waiting", []]);
  assert.match(result.content[1].text, /^Ask the user to run `feishu-tools approve`/);
});

defineTest("a cancelled MCP call leaves the decision to its repeat", async (fixture) => {
  await using server = await startServer("node", [fixture.cliPath, "serve"], { ...fixture.env, MCP_AUTH_TOKEN: TOKEN });
  await using client = await connectOverHttp("client 2", server.url);
  const controller = new AbortController();
  const call = client.callTool(SEND_CALL, { signal: controller.signal });
  const url = await fixture.waitForUrl();
  controller.abort();
  await assert.rejects(call);
  await client.callTool({ name: "im_list_chats" });
  await submitDecision(url, "allow");
  await waitUntilClosed(url);
  assert.equal(fixture.countMessages(), 0);
  assert.ok(readResult(await client.callTool(SEND_CALL)).data.message_id);
  assert.deepEqual([fixture.countMessages(), fixture.listUrls()], [1, [url]]);
});

defineTest("a server opens at most 8 pages at once", async ({ cliPath, env, waitForUrl, listUrls }) => {
  await using server = await startServer("node", [cliPath, "serve"], { ...env, ...NO_WAIT, MCP_AUTH_TOKEN: TOKEN });
  await using client = await connectOverHttp("sdk 1", server.url);
  const tips = await Array.fromAsync(
    { length: 9 },
    async (_, index) =>
      (await client.callTool({ ...SEND_CALL, arguments: { to: "项目群", text: `Message ${index}` } })).content[1].text,
  );
  await waitForUrl(7);
  assert.deepEqual(tips.map((tip) => tip.includes("browser")), [...Array(8).fill(true), false]);
  await Promise.all(listUrls().map((url) => submitDecision(url, "deny")));
});

defineTest("approve requires a terminal, and decides each request", async ({ startCli, env, countMessages }) => {
  const texts = ["First", "Second", "Third"];
  const sendAll = () =>
    Array.fromAsync(texts, async (text) => JSON.parse((await startCli(createSendArgs(text), NO_BROWSER)).stdout));
  assert.match((await runOnTerminal(["approve"], "", env)).stdout, /No approval is pending/);
  await sendAll();
  const { code, stderr } = await startCli(["approve"]);
  assert.deepEqual([code, /requires an interactive terminal/.test(stderr)], [2, true]);
  const { stdout } = await runOnTerminal(["approve"], ["y\n", "n\n", "\n"], env);
  assert.match(stdout, /3\. Send a message · 项目群[^]*First[^]*Approved[^]*Second[^]*Declined[^]*Third[^]*Skipped/);
  const [approved, declined, skipped] = await sendAll();
  assert.ok(approved.message_id);
  assert.deepEqual([declined.error.subtype, skipped.state, countMessages()], ["declined", "waiting", 1]);
}, { ignore: !HAS_TERMINAL });

Deno.test("the browser command depends on BROWSER, the platform and the display", () => {
  const cases = [
    [{ BROWSER: `"/opt/My Browser/run" --new-tab` }, "linux", ["/opt/My Browser/run", "--new-tab"]],
    [{ BROWSER: "none" }, "darwin", undefined],
    [{}, "darwin", ["open"]],
    [{ SSH_CONNECTION: "client" }, "darwin", undefined],
    [{}, "win32", ["rundll32", "url.dll,FileProtocolHandler"]],
    [{}, "linux", undefined],
    [{ WAYLAND_DISPLAY: "wayland-0" }, "linux", ["xdg-open"]],
  ];
  for (const [env, platform, expected] of cases) assert.deepEqual(findBrowserCommand(env, platform), expected);
});
