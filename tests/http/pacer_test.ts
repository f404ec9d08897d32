import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Deadline } from "../../src/core/deadline.ts";
import { Pacer } from "../../src/http/pacer.ts";
import { installFakeClock } from "./fake_clock.ts";

const createLimit = (name, count, options) => ({ name, windows: [{ count, seconds: 1 }], ...options });
const CHAT_LIMIT = createLimit("chat", 2, { shared: true, keyField: ["body", "chat"] });
const SEND = { id: "send", rates: [CHAT_LIMIT, createLimit("app", 4)] };
const FORWARD = { ...SEND, id: "forward" };

/** `send` resolves to the time at which its request may be sent, or to its error. */
function createTestPacer() {
  const clock = installFakeClock();
  const pacer = new Pacer();
  const send = (endpoint, chat, deadline = new Deadline(3600)) =>
    pacer.waitForSlot(endpoint, { body: { chat } }, deadline).then(clock.getElapsedMs, ({ info }) => info);
  async function drain(requests) {
    await clock.advance(3_600_000);
    return await Promise.all(requests);
  }
  return { ...clock, send, drain };
}

Deno.test("a burst within the limit is not delayed, and the rest is sent in order as the window frees", async () => {
  using pacer = createTestPacer();
  const requests = [..."abcdefghi"].map((chat) => pacer.send(SEND, chat));
  assert.equal(pacer.countTimers(Infinity), 5);
  assert.deepEqual(await pacer.drain(requests), [0, 0, 0, 0, 1100, 1100, 1100, 1100, 2200]);
});

Deno.test("every window of a limit applies", async () => {
  using pacer = createTestPacer();
  const endpoint = {
    id: "get",
    rates: [{ name: "get", windows: [{ count: 2, seconds: 1 }, { count: 3, seconds: 60 }] }],
  };
  const requests = Array.from({ length: 6 }, () => pacer.send(endpoint));
  assert.deepEqual(await pacer.drain(requests), [0, 0, 1100, 60_100, 60_100, 61_200]);
});

Deno.test("a shared limit counts its endpoints together, and any other limit counts each separately", async () => {
  using pacer = createTestPacer();
  assert.deepEqual(await pacer.drain([SEND, FORWARD, FORWARD].map((endpoint) => pacer.send(endpoint, "a"))), [
    0,
    0,
    1100,
  ]);
  const requests = [..."abcdefgh"].map((chat, index) => pacer.send(index % 2 ? SEND : FORWARD, chat));
  assert.equal(new Set(await pacer.drain(requests)).size, 1);
});

Deno.test("the queue for one resource does not delay another resource", async () => {
  using pacer = createTestPacer();
  const times = await pacer.drain([..."aaaaaabbc"].map((chat) => pacer.send(SEND, chat)));
  assert.deepEqual(times, [0, 0, 1100, 1100, 2200, 2200, 0, 0, 1100]);
});

Deno.test("a key field with a separator counts each resource, and an unset key field counts none", async () => {
  using pacer = createTestPacer();
  const endpoint = { id: "send", rates: [{ ...CHAT_LIMIT, separator: "|" }] };
  const requests = ["a|b|a", "a", "b", "c|a", "c", undefined, undefined, undefined].map((to) =>
    pacer.send(endpoint, to)
  );
  assert.deepEqual(await pacer.drain(requests), [0, 0, 0, 1100, 1100, 0, 0, 0]);
});

Deno.test("a wait that would pass the deadline fails at once, and uses no slot", async () => {
  using pacer = createTestPacer();
  const requests = [pacer.send(SEND, "a"), pacer.send(SEND, "a")];
  // The second deadline is after the wait, but leaves too little time for the request.
  for (const seconds of [1, 1.2]) {
    const { subtype, retryable, retry_after_seconds } = await pacer.send(SEND, "a", new Deadline(seconds));
    assert.deepEqual([subtype, retryable, retry_after_seconds], ["rate_limited", true, 2]);
  }
  requests.push(pacer.send(SEND, "a"), pacer.send(SEND, "a"));
  assert.deepEqual(await pacer.drain(requests), [0, 0, 1100, 1100]);
});

Deno.test("a cancelled waiter frees its slot, and a later request does not overtake the remaining waiters", async () => {
  using pacer = createTestPacer();
  const endpoint = { id: "get", rates: [createLimit("get", 1)] };
  const controller = new AbortController();
  const requests = [false, true, false, true].map((isCancelled) =>
    pacer.send(endpoint, "a", new Deadline(50, isCancelled ? controller.signal : undefined))
  );
  controller.abort();
  await pacer.advance(0);
  const results = await pacer.drain([...requests, pacer.send(endpoint)]);
  assert.deepEqual(results.map((result) => result.subtype ?? result), [0, "cancelled", 2200, "cancelled", 3300]);
});

Deno.test("only the 10,000 most recently used resources are remembered", async () => {
  using pacer = createTestPacer();
  const endpoint = { id: "send", rates: [{ ...CHAT_LIMIT, windows: [{ count: 1, seconds: 1 }] }] };
  for (let index = 0; index <= 10_000; index++) await pacer.send(endpoint, `chat${index}`);
  assert.deepEqual(await pacer.drain(["chat1", "chat0"].map((chat) => pacer.send(endpoint, chat))), [1100, 0]);
});

Deno.test("random arrivals never exceed a limit, and each resource's requests keep their order", async () => {
  const arrival = fc.tuple(fc.constantFrom(0, 0, 0, 50, 400, 1500), fc.constantFrom(..."abcd"));
  const isWithinLimit = (times, count) =>
    times.toSorted((a, b) => a - b).every((time, index, sorted) =>
      index < count || time - sorted[index - count] > 1000
    );
  await fc.assert(
    fc.asyncProperty(fc.array(arrival, { minLength: 20, maxLength: 60 }), async (arrivals) => {
      using pacer = createTestPacer();
      const requests = [];
      for (const [delayMs, chat] of arrivals) {
        await pacer.advance(delayMs);
        requests.push(pacer.send(SEND, chat));
      }
      const times = await pacer.drain(requests);
      assert.ok(isWithinLimit(times, 4));
      for (const chatTimes of Map.groupBy(times, (_, index) => arrivals[index][1]).values()) {
        assert.ok(isWithinLimit(chatTimes, 2));
        assert.deepEqual(chatTimes, chatTimes.toSorted((a, b) => a - b));
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});
