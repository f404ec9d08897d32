import assert from "node:assert/strict";
import { createMemoryStore } from "../../mod.ts";
import { StoredEventLog } from "../../src/events/log.ts";
import { createDenoKvStore } from "../../src/storage/deno_kv.ts";
import { createCipher, createEncryptedStore } from "../../src/storage/encryption.ts";
import { createSqliteStore } from "../../src/storage/sqlite.ts";
import { readAllEvents } from "../support/event_sources.ts";
import { createTempDirectory } from "../support/oauth.ts";

const HOUR_MS = 3_600_000;
const createEvent = (key, payload = { key }) => ({ key, type: "test", time: 1, payload });
const readKeys = async (log, cursor) => (await readAllEvents(log, cursor)).map(({ key }) => key);

const STORE_FACTORIES = {
  memory: () => createMemoryStore(),
  SQLite: async (stack) => stack.use(createSqliteStore(`${stack.use(await createTempDirectory()).path}/state.sqlite`)),
  "encrypted Deno KV": async (stack) =>
    createEncryptedStore(createDenoKvStore(stack.use(await Deno.openKv(":memory:"))), await createCipher("secret")),
};

for (const [name, createStore] of Object.entries(STORE_FACTORIES)) {
  Deno.test(`${name}: concurrent writers store each event once, including one above the value limit`, async () => {
    await using stack = new AsyncDisposableStack();
    const store = await createStore(stack);
    const logs = Array.from({ length: 3 }, () => new StoredEventLog(store, "app"));
    const cursor = await logs[0].getLatestCursor();
    const keys = Array.from({ length: 15 }, (_, index) => `key${index}`);
    await Promise.all(logs.flatMap((log) => keys.map((key) => log.append(createEvent(key)))));
    assert.deepEqual((await readKeys(logs[1], cursor)).sort(), keys.toSorted());

    const payload = { text: Array.from({ length: 5000 }, () => crypto.randomUUID()).join("字") };
    const latestCursor = await logs[0].getLatestCursor();
    await logs[0].append(createEvent("large", payload));
    assert.deepEqual((await logs[2].read(latestCursor)).events[0].payload, payload);
  });
}

Deno.test("a crash before any write of an append causes no gap and no duplicate", async () => {
  for (const allowedSwapCount of [0, 1, 2]) {
    for (const redeliveryOrder of [["a", "b", "a"], ["b", "a"]]) {
      const store = createMemoryStore();
      const log = new StoredEventLog(store, "app");
      const cursor = await log.getLatestCursor();
      let swapCount = 0;
      const swap = (...args) =>
        swapCount++ < allowedSwapCount ? store.swap(...args) : Promise.reject(new Error("crash"));
      await assert.rejects(new StoredEventLog({ ...store, swap }, "app").append(createEvent("a")), /crash/);
      for (const key of redeliveryOrder) await log.append(createEvent(key));
      assert.deepEqual((await readKeys(log, cursor)).sort(), ["a", "b"]);
    }
  }
});

Deno.test("an expired cursor is an error that gives the oldest cursor, and an idle cursor stays valid", async () => {
  let now = 0;
  const log = new StoredEventLog(createMemoryStore(() => now), "app");
  const cursor = await log.getLatestCursor();
  for (const key of "abcde") {
    await log.append(createEvent(key));
    now += 8 * HOUR_MS;
  }
  const { info } = await log.read(cursor).catch((error) => error);
  assert.equal(info.subtype, "cursor_expired");
  assert.deepEqual(await readKeys(log, info.oldest_cursor), ["d", "e"]);

  const idleCursor = await log.getLatestCursor();
  now += 100 * HOUR_MS;
  await log.append(createEvent("f"));
  assert.deepEqual(await readKeys(log, idleCursor), ["f"]);
});

Deno.test("a malformed cursor, another log's cursor and a newer format are errors", async () => {
  const store = createMemoryStore();
  const log = new StoredEventLog(store, "app");
  await assert.rejects(log.read("nonsense"), /"nonsense" is not an event cursor/);
  await assert.rejects(log.read(await new StoredEventLog(store, "other").getLatestCursor()), /another log/);
  await store.swap(["events:newer", "head"], { to: '{"version":2}', ttlMs: HOUR_MS });
  await assert.rejects(new StoredEventLog(store, "newer").getLatestCursor(), /format version 2/);
});

Deno.test("a wait ends on an append by any instance, on its timeout, or on its signal", async () => {
  const store = createMemoryStore();
  const log = new StoredEventLog(store, "app");
  for (const [key, writer] of [["local", log], ["remote", new StoredEventLog(store, "app")]]) {
    const page = log.read(await log.getLatestCursor(), { timeoutMs: HOUR_MS });
    await writer.append(createEvent(key));
    assert.equal((await page).events[0].key, key);
  }
  const cursor = await log.getLatestCursor();
  assert.deepEqual(await log.read(cursor, { timeoutMs: 5 }), { events: [], cursor });
  assert.deepEqual(await log.read(cursor, { timeoutMs: HOUR_MS, signal: AbortSignal.timeout(5) }), {
    events: [],
    cursor,
  });
});
