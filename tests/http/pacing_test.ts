import assert from "node:assert/strict";
import { feishuFromEnv } from "../../profiles/feishu/app.ts";
import { Deadline } from "../../src/core/deadline.ts";
import { createErrorResponse, createTestToolkit } from "../support/sandbox.ts";
import { createWecomTestToolkit } from "../support/wecom.ts";
import { installFakeClock } from "./fake_clock.ts";

/** Shorter than a lock's lease and a request's timeout, so that only waits for a rate limit are counted. */
const MAX_WAIT_MS = 2500;

/** Creates a toolkit with the default pacing and a fake clock. `sendTimes` has the time of each message's request. */
function createPacedToolkit({ app, respond } = {}) {
  const clock = installFakeClock();
  const sendTimes = [];
  function intercept({ pathname }) {
    if (pathname.endsWith("/messages")) return (sendTimes.push(clock.getElapsedMs()), respond?.(sendTimes.length));
  }
  const { toolkit } = createTestToolkit({ intercept, app: { approval: "host", pacing: undefined, ...app } });
  const sendMessage = (text, options) => toolkit.call("im.send_message", { to: "oc_project", text }, options);
  async function fillChatWindow() {
    for (const text of "abcde") assert.equal((await sendMessage(text)).error, undefined);
  }
  const flushUntilWaiting = (count) => clock.flushUntil(() => clock.countTimers(MAX_WAIT_MS) === count);
  return { ...clock, sendTimes, sendMessage, fillChatWindow, flushUntilWaiting };
}

Deno.test("by default, a burst of messages to one chat is sent at 5 a second", async () => {
  using agent = createPacedToolkit();
  await agent.fillChatWindow();
  const calls = [..."fghijkl"].map((text) => agent.sendMessage(text));
  await agent.flushUntilWaiting(7);
  await agent.advance(MAX_WAIT_MS);
  assert.ok((await Promise.all(calls)).every(({ data }) => data.message_id));
  assert.deepEqual(agent.sendTimes, [...Array(5).fill(0), ...Array(5).fill(1100), 2200, 2200]);
});

Deno.test('with pacing "off", no request is delayed', async () => {
  using agent = createPacedToolkit({ app: { pacing: "off" } });
  for (const text of "abcdefg") await agent.sendMessage(text);
  assert.deepEqual(agent.sendTimes, Array(7).fill(0));
});

Deno.test("FEISHU_PACING accepts on and off", () => {
  const createApp = (FEISHU_PACING) => feishuFromEnv({ FEISHU_APP_ID: "cli_a", FEISHU_APP_SECRET: "b", FEISHU_PACING });
  assert.deepEqual([undefined, "OFF"].map((value) => createApp(value).settings.pacing), ["on", "off"]);
  assert.throws(() => createApp("no"), /FEISHU_PACING must be one of on, off/);
});

Deno.test("a retry is paced", async () => {
  using agent = createPacedToolkit({ respond: (count) => count === 5 ? createErrorResponse(230020) : undefined });
  for (const text of "abcd") await agent.sendMessage(text);
  const call = agent.sendMessage("e");
  await agent.flushUntilWaiting(1);
  await agent.advance(MAX_WAIT_MS);
  assert.equal((await call).error, undefined);
  assert.deepEqual(agent.sendTimes, [0, 0, 0, 0, 0, 1100]);
});

Deno.test("a write that cannot be sent before its deadline is rate_limited, and can be retried", async () => {
  using agent = createPacedToolkit({ app: { timeoutSeconds: 1 } });
  await agent.fillChatWindow();
  const { subtype, retryable, retry_after_seconds } = (await agent.sendMessage("f")).error;
  assert.deepEqual([subtype, retryable, retry_after_seconds, agent.sendTimes.length], ["rate_limited", true, 2, 5]);
  await agent.advance(retry_after_seconds * 1000);
  assert.ok((await agent.sendMessage("f")).data.message_id);
});

Deno.test("a write that is cancelled while it waits is never sent", async () => {
  using agent = createPacedToolkit();
  await agent.fillChatWindow();
  const controller = new AbortController();
  const call = agent.sendMessage("f", { signal: controller.signal });
  await agent.flushUntilWaiting(1);
  controller.abort();
  await agent.advance(MAX_WAIT_MS);
  assert.deepEqual([(await call).error?.subtype, agent.sendTimes.length], ["cancelled", 5]);
});

Deno.test("WeCom's limit of 30 messages a minute applies to each member", async () => {
  using _clock = installFakeClock();
  const { toolkit } = createWecomTestToolkit({
    app: { pacing: "on" },
    intercept: (route) => route === "message/send" && {},
  });
  const [app] = toolkit.apps;
  const endpoint = (await app.registry.domains.wecom_message()).default.endpoints["message.message.send"];
  const options = { identity: "tenant", deadline: new Deadline(50), secrets: new Set(), usage: {} };
  const sendMessage = (touser) => app.send(endpoint, { body: { touser } }, options);
  for (let index = 0; index < 30; index++) await sendMessage("ann|bo");
  await assert.rejects(sendMessage("bo"), ({ info }) => info.retry_after_seconds === 61);
  await sendMessage("cy");
});
