import assert from "node:assert/strict";
import { createMemoryStore } from "../../mod.ts";
import { APPROVAL_TTL_MS } from "../../src/pipeline/writes/approval_rules.ts";
import { recordDecision } from "../../src/pipeline/writes/approval_page.ts";
import { waitUntil } from "../support/hosts.ts";
import { createTestToolkit, NOW } from "../support/sandbox.ts";

/** Creates a toolkit that requests approval on the page, with the ticket as its approval URL. */
function createPageFixture(sharedStore = undefined, waitMs = undefined) {
  const clock = { now: NOW };
  const now = () => clock.now;
  const store = sharedStore ?? createMemoryStore(now);
  const { sandbox, toolkit } = createTestToolkit({ store, now, approvalPage: { url: (ticket) => ticket, waitMs } });
  return {
    clock,
    store,
    sandbox,
    sendMessage: (args, id = "ann") =>
      toolkit.call("im.send_message", { to: "oc_project", text: "Hi", ...args }, { caller: { id } }),
    submitDecision: ({ data }, approved, caller = "ann") =>
      recordDecision(store, { caller, ticket: data.approval_url, approved, now: now() }),
    countSentMessages: () =>
      sandbox.requests.filter(({ method, path }) => method === "POST" && path === "/im/v1/messages").length,
  };
}

Deno.test("concurrent identical calls get one link, and the first decision is final", async () => {
  const { sendMessage, submitDecision, countSentMessages } = createPageFixture();
  const results = await Promise.all([sendMessage(), sendMessage(), sendMessage()]);
  assert.equal(new Set(results.map(({ data }) => data.approval_url)).size, 1);
  await submitDecision(results[0], false);
  assert.equal((await submitDecision(results[0], true)).approved, false);
  assert.deepEqual([(await sendMessage()).error.subtype, countSentMessages()], ["declined", 0]);
});

Deno.test("an approval on the page authorizes one call by one caller, once", async () => {
  const { sendMessage, submitDecision, countSentMessages } = createPageFixture();
  const pendingResult = await sendMessage();
  assert.equal(await submitDecision(pendingResult, true, "bo"), undefined);
  await submitDecision(pendingResult, true);
  const states = [
    await sendMessage({ text: "Other" }),
    await sendMessage({}, "bo"),
    await sendMessage(),
    await sendMessage(),
  ].map(({ state }) => state);
  assert.deepEqual([states, countSentMessages()], [["waiting", "waiting", "done", "waiting"], 1]);
  assert.equal(await submitDecision(pendingResult, true), undefined);
});

Deno.test("an approval on the page expires with its question", async () => {
  const { sendMessage, submitDecision, countSentMessages, clock } = createPageFixture();
  const pendingResult = await sendMessage();
  clock.now += APPROVAL_TTL_MS - 1;
  assert.equal((await submitDecision(pendingResult, true)).approved, true);
  clock.now += 1;
  assert.deepEqual([(await sendMessage()).state, countSentMessages()], ["waiting", 0]);
});

Deno.test("an approval on the page applies to the recipient that it showed, even if the name now resolves to another user", async () => {
  const firstInstance = createPageFixture();
  const { sendMessage, sandbox } = createPageFixture(firstInstance.store);
  await firstInstance.submitDecision(await firstInstance.sendMessage({ to: "张三" }), true);
  sandbox.people.get("ou_zhangsan").open_id = "ou_successor";
  await sendMessage({ to: "张三" });
  assert.deepEqual(sandbox.requests.flatMap(({ body }) => body?.receive_id ?? []), ["ou_zhangsan"]);
});

Deno.test("the first call returns the link at once, and of two waiting repeats only one writes", async () => {
  const { sendMessage, submitDecision, countSentMessages, store } = createPageFixture(undefined, 45_000);
  const pendingResult = await sendMessage();
  const { get } = store;
  let pollCount = 0;
  // Each repeat reads the record once to find it, and once in its first poll.
  store.get = (key) => (pollCount += Number(key[1].startsWith("page:")), get(key));
  const repeats = Promise.all([sendMessage(), sendMessage()]);
  await waitUntil(() => pollCount >= 4);
  await submitDecision(pendingResult, true);
  const outcomes = (await repeats).map(({ state, error }) => error?.subtype ?? state).sort();
  assert.deepEqual([outcomes, countSentMessages()], [["approval_invalid", "done"], 1]);
});
