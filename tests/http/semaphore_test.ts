import assert from "node:assert/strict";
import { Deadline, sleep } from "../../src/core/deadline.ts";
import { KeyedSemaphore } from "../../src/core/semaphore.ts";
import { installFakeClock } from "./fake_clock.ts";

/** `run` records `name` in `started` when it gets the only permit, and holds that for `durationMs`. */
function createTestSemaphore() {
  const semaphore = new KeyedSemaphore(1);
  const started = [];
  const run = (name, durationMs, deadline = new Deadline(50)) =>
    semaphore.run("key", deadline, () => (started.push(name), sleep(durationMs)));
  return { ...installFakeClock(), started, run };
}

Deno.test("permits are granted in order of arrival, even if a later task polls first", async () => {
  using semaphore = createTestSemaphore();
  semaphore.run("a", 5).then(() => semaphore.run("e", 5));
  for (const name of "bcd") {
    semaphore.run(name, 5);
    await semaphore.advance(1);
  }
  await semaphore.advance(100);
  assert.deepEqual(semaphore.started, [..."abcde"]);
});

Deno.test("a cancelled waiter leaves the queue", async () => {
  using semaphore = createTestSemaphore();
  const controller = new AbortController();
  semaphore.run("a", 10);
  const cancelled = semaphore.run("b", 10, new Deadline(50, controller.signal));
  semaphore.run("c", 10);
  controller.abort();
  await assert.rejects(cancelled, /cancelled/);
  await semaphore.advance(20);
  assert.deepEqual(semaphore.started, ["a", "c"]);
});

Deno.test("a holder or a waiter whose request has ended, as on Workers, does not block the queue", async () => {
  using semaphore = createTestSemaphore();
  semaphore.run("abandoned holder", Infinity, new Deadline(0.1));
  semaphore.run("abandoned waiter", 0, Object.assign(new Deadline(50), { sleep: () => new Promise(() => {}) }));
  semaphore.run("live waiter", 0);
  await semaphore.advance(1100);
  assert.deepEqual(semaphore.started, ["abandoned holder", "live waiter"]);
});
