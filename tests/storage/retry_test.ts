import assert from "node:assert/strict";
import { createDenoKvStore } from "../../src/storage/deno_kv.ts";
import { createDurableObjectStore, StoreShard } from "../../src/storage/durable_object.ts";
import { installFakeClock } from "../http/fake_clock.ts";
import { UNSANITIZED } from "../support/hosts.ts";
import { serveTenant, signInClient, startDeployment } from "../support/oauth.ts";

const KEY = ["ann", "record"];
const TTL_MS = 3_600_000;

/** Creates a store on one shard. Each request takes the next of `faults`, and throws it before or after it is applied. */
function createFaultyStore() {
  const records = new Map();
  const storage = {
    get: (name) => Promise.resolve(records.get(name)),
    put: (name, record) => Promise.resolve(records.set(name, record)),
    delete: (name) => records.delete(name),
    getAlarm: () => 0,
  };
  const shard = new StoreShard({ storage });
  const faults = [];
  async function fetchShard(url, init) {
    const { isApplied, ...properties } = faults.shift() ?? { isApplied: true };
    const response = isApplied && await shard.fetch(new Request(url, init));
    if (Object.keys(properties).length > 0) throw Object.assign(new Error("The object was reset."), properties);
    return response;
  }
  return { faults, store: createDurableObjectStore({ idFromName: String, get: () => ({ fetch: fetchShard }) }) };
}

/** Runs `operation` with a fake clock, which advances until it settles. */
async function runWithFakeClock(operation) {
  using clock = installFakeClock();
  let isSettled = false;
  const result = operation().finally(() => isSettled = true);
  result.catch(() => {});
  while (!isSettled) await clock.advance(1000);
  return await result;
}

Deno.test("a Durable Object request is retried after a retryable error, and not after any other", () =>
  runWithFakeClock(async () => {
    const { store, faults } = createFaultyStore();
    faults.push({ retryable: true }, { retryable: true });
    assert.equal(await store.increment(KEY, TTL_MS), 1);
    faults.push({ retryable: true });
    assert.equal(await store.get(KEY), "1");
    for (
      const errors of [[{ retryable: true, overloaded: true }], [{ remote: true }], Array(4).fill({ retryable: true })]
    ) {
      faults.push(...errors);
      await assert.rejects(store.get(KEY), /reset/);
    }
  }));

Deno.test("a swap whose response is lost is never reported as a mismatch", () =>
  runWithFakeClock(async () => {
    const { store, faults } = createFaultyStore();
    faults.push({ retryable: true, isApplied: true });
    assert.equal(await store.swap(KEY, { to: "a", ttlMs: TTL_MS }), true);
    assert.equal(await store.swap(KEY, { to: "a", ttlMs: TTL_MS }), false);
    faults.push({ retryable: true, isApplied: true });
    await assert.rejects(store.swap(KEY, { from: "a", ttlMs: 0 }), /outcome is unknown/);
  }));

Deno.test("a Deno KV conflict is retried only after a delay", async () => {
  using clock = installFakeClock();
  let commitCount = 0;
  const transaction = { check: () => transaction, set: () => transaction, commit: () => ({ ok: ++commitCount > 1 }) };
  const count = createDenoKvStore({ get: () => ({ value: null }), atomic: () => transaction }).increment(KEY, TTL_MS);
  await clock.advance(0);
  assert.equal(commitCount, 1);
  await clock.advance(1000);
  assert.deepEqual([await count, commitCount], [1, 2]);
});

Deno.test("on workerd, a sign-in succeeds although KV rejects the second write to its grant", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using server = await startDeployment("workerd", tenant);
  let grantWriteCount = 0;
  server.interceptKv(({ method, url }) => {
    const isRejected = method === "PUT" && url.includes("/grant") && ++grantWriteCount === 2;
    return isRejected ? new Response(null, { status: 429 }) : undefined;
  });
  assert.ok((await signInClient(server.url, "ou_chenjing")).saved.tokens.access_token);
  assert.equal(grantWriteCount, 3);
});
