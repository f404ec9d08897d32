import assert from "node:assert/strict";
import { findFreePort } from "../../scripts/loopback.ts";
import { startWorker } from "../../scripts/workerd.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { approveCard, APPROVER, clickButton, countMessages, listCards } from "../support/approval_cards.ts";
import {
  CLIENTS,
  connectOverHttp,
  createIsolatedEnv,
  serveOnLoopback,
  TOKEN,
  UNSANITIZED,
  waitUntil,
} from "../support/hosts.ts";
import { createLocalFixture, isListening, submitDecision } from "../support/local_approval.ts";

const MESSAGE = { to: "ou_zhangsan", text: "The report is due." };
const CALL_ARGS = ["call", "im.send_message", JSON.stringify(MESSAGE)];
const LOCAL_VARIABLES = { FEISHU_EVENTS: "websocket", FEISHU_APPROVER: APPROVER, BROWSER: "none" };

/** Creates a local fixture whose tenant accepts long connections. */
async function createCardFixture() {
  const fixture = await createLocalFixture(LOCAL_VARIABLES);
  fixture.tenant.intercept = (request) => {
    if (!request.headers.has("upgrade")) return;
    const { socket, response } = Deno.upgradeWebSocket(request);
    socket.onopen = () => fixture.tenant.sandbox.events.acceptSocket(socket);
    return response;
  };
  return fixture;
}

Deno.test("on workerd, a card approves one write, through another instance's webhook", UNSANITIZED, async () => {
  const sandbox = createSandbox();
  const keys = { verificationToken: "test-verification-token", encryptKey: "test-encrypt-key" };
  await using tenant = serveOnLoopback(sandbox.fetch);
  await using worker = await startWorker({
    FEISHU_APP_ID: sandbox.app.appId,
    FEISHU_APP_SECRET: sandbox.app.appSecret,
    FEISHU_BASE_URL: tenant.origin,
    FEISHU_WRITE_TOOLS: "im.send_message",
    FEISHU_EVENTS: "webhook",
    FEISHU_VERIFICATION_TOKEN: keys.verificationToken,
    FEISHU_ENCRYPT_KEY: keys.encryptKey,
    FEISHU_APPROVER: APPROVER,
    MCP_AUTH_TOKEN: TOKEN,
  }, { hasStorage: true, instanceCount: 2 });
  sandbox.events.webhook = { url: `http://127.0.0.1:${worker.ports[1]}/events/feishu`, ...keys };
  await using client = await connectOverHttp("client 2", `${worker.origin}/mcp`);
  const pendingResult = client.callTool({ name: "im_send_message", arguments: MESSAGE });
  await waitUntil(() => listCards(sandbox).length > 0);
  const [card] = listCards(sandbox);
  assert.equal((await clickButton(sandbox, card, card.approveValue, "ou_zhangsan")).card, undefined);
  await approveCard(sandbox);
  assert.match((await pendingResult).content[0].text, /write_id/);
  await clickButton(sandbox, card, card.approveValue);
  assert.deepEqual(listCards(sandbox).map(({ status }) => status), ["已完成。"]);
  assert.equal(countMessages(sandbox, MESSAGE.text), 1);
});

Deno.test("the CLI on Node waits for a click over the long connection", UNSANITIZED, async () => {
  await using fixture = await createCardFixture();
  const { sandbox } = fixture.tenant;
  const output = fixture.startCli(CALL_ARGS);
  await approveCard(sandbox);
  assert.equal((await output).code, 0);
  assert.equal(listCards(sandbox)[0].status, "Done.");
  assert.equal(countMessages(sandbox, MESSAGE.text), 1);
});

Deno.test("a command that exits before the click says to repeat it before clicking", UNSANITIZED, async () => {
  await using fixture = await createCardFixture();
  const { stderr } = await fixture.startCli(CALL_ARGS, { MCP_APPROVAL_WAIT_SECONDS: "0" });
  assert.match(stderr, /Repeat it now .* while it waits/);
  assert.doesNotMatch(stderr, /Then repeat this call/);
});

Deno.test("the local page precedes the card", UNSANITIZED, async () => {
  await using fixture = await createLocalFixture({ FEISHU_EVENTS: "websocket", FEISHU_APPROVER: APPROVER });
  const output = fixture.startCli(CALL_ARGS);
  await submitDecision(await fixture.waitForUrl(), "deny");
  assert.match(Object.values(await output).join(), /declined/);
  assert.deepEqual(listCards(fixture.tenant.sandbox), []);
});

Deno.test(
  "the terminal follows a card that is unsent or too large, and the tip has the cause",
  UNSANITIZED,
  async () => {
    await using fixture = await createCardFixture();
    const unsent = await fixture.startCli(CALL_ARGS, { FEISHU_APPROVER: "ou_nobody" });
    assert.match(unsent.stdout + unsent.stderr, /card could not be sent.*feishu-tools approve/);
    const oversized = await fixture.startCli([
      ...CALL_ARGS.slice(0, 2),
      JSON.stringify({ ...MESSAGE, text: "长".repeat(10_000) }),
    ]);
    assert.match(oversized.stdout + oversized.stderr, /too large for an approval card.*feishu-tools approve/);
    assert.match(listCards(fixture.tenant.sandbox)[0].body, /approval page, or with the approve command/);
  },
);

Deno.test("no card is sent while the long connection is down", UNSANITIZED, async () => {
  await using fixture = await createLocalFixture(LOCAL_VARIABLES);
  assert.match((await fixture.startCli(CALL_ARGS)).stderr, /card cannot be received.*feishu-tools approve/);
  assert.deepEqual(listCards(fixture.tenant.sandbox), []);
});

Deno.test("serve ends its waits for a click and for events on SIGTERM", UNSANITIZED, async () => {
  await using fixture = await createCardFixture();
  const port = findFreePort();
  const url = `http://127.0.0.1:${port}/mcp`;
  const server = fixture.startCli(["serve"], {
    PORT: String(port),
    MCP_AUTH_TOKEN: TOKEN,
    MCP_APPROVAL_WAIT_SECONDS: "600",
  });
  try {
    await waitUntil(() => isListening(url));
    await using client = await connectOverHttp("client 2", url);
    // The client's timeout is below `timeout_seconds`, so the request fails unless the shutdown ends the wait.
    const eventsCall = { name: "feishu_wait_for_events", arguments: { timeout_seconds: 45 } };
    const pendingEvents = client.callTool(eventsCall, { timeout: 20_000 });
    const pendingResult = client.callTool({ name: "im_send_message", arguments: MESSAGE });
    await waitUntil(() => listCards(fixture.tenant.sandbox).length > 0);
    server.kill("SIGTERM");
    assert.match((await pendingEvents).content[0].text, /"items":\[\],"cursor":/);
    assert.match((await pendingResult).content[0].text, /approves the card/);
  } catch (error) {
    server.kill("SIGKILL");
    throw error;
  }
  assert.equal((await server).code, 0);
});

Deno.test("a stdio server uses the card of a process that has exited", UNSANITIZED, async () => {
  await using fixture = await createCardFixture();
  const { sandbox } = fixture.tenant;
  assert.match((await fixture.startCli(CALL_ARGS, { MCP_APPROVAL_WAIT_SECONDS: "0" })).stdout, /approves the card/);
  const { create: createClient, Stdio } = CLIENTS["client 2"];
  const client = createClient();
  await using _cleanup = { [Symbol.asyncDispose]: () => client.close() };
  const { env } = createIsolatedEnv(fixture.env);
  await client.connect(new Stdio({ command: "node", args: [fixture.cliPath, "stdio"], env }));
  const pendingResult = client.callTool({ name: "im_send_message", arguments: MESSAGE });
  await approveCard(sandbox);
  assert.match((await pendingResult).content[0].text, /write_id/);
  assert.deepEqual(listCards(sandbox).map(({ status }) => status), ["Done."]);
});
