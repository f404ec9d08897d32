import assert from "node:assert/strict";
import { createDenoKvStore } from "../../src/storage/deno_kv.ts";
import { StoreShard } from "../../src/storage/durable_object.ts";
import { createFileStore } from "../../src/storage/file.ts";
import { createSqliteStore } from "../../src/storage/sqlite.ts";
import { createMemoryStore } from "../../mod.ts";
import { signInProfile } from "../../profiles/feishu/sign_in.ts";
import { LoginManager } from "../../src/auth/client/logins.ts";
import { sleep } from "../../src/core/deadline.ts";
import { OAuthClient } from "../../src/auth/client/oauth.ts";
import { createCipher, createEncryptedStore } from "../../src/storage/encryption.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { UNSANITIZED } from "../support/hosts.ts";
import { createTempDirectory } from "../support/oauth.ts";
import { createErrorResponse } from "../support/sandbox.ts";
import { startWorker } from "../../scripts/workerd.ts";
import { WRITE_CASES } from "./write_cases.ts";

const LONG_TTL_MS = 600_000;
const USER_ID = "ou_chenjing";
const runConcurrently = (count, task) => Promise.all(Array.from({ length: count }, (_, index) => task(index)));

/** Each factory returns two handles on one store, as two server instances would have. */
const STORE_FACTORIES = {
  memory: () => Array(2).fill(createMemoryStore()),
  async SQLite(stack) {
    const { path } = stack.use(await createTempDirectory());
    return await runConcurrently(2, () => stack.use(createSqliteStore(`${path}/new/state.sqlite`)));
  },
  async file(stack) {
    const { path } = stack.use(await createTempDirectory());
    return await runConcurrently(2, () => createFileStore(`${path}/new/store.json`));
  },
  async "Deno KV"(stack) {
    const { path } = stack.use(await createTempDirectory());
    const openStore = async () => createDenoKvStore(stack.use(await Deno.openKv(`${path}/kv`)));
    return [await openStore(), await openStore()];
  },
  async "Durable Object"(stack) {
    const options = { instanceCount: 2, hasStorage: true, entry: "tests/support/store_worker.ts" };
    const { ports } = stack.use(await startWorker({}, options));
    const createRemoteMethod = (port, operation) => async (...args) => {
      const init = { method: "POST", body: JSON.stringify([operation, ...args]) };
      return (await (await fetch(`http://127.0.0.1:${port}`, init)).json()).result;
    };
    return ports.map((port) =>
      Object.fromEntries(["get", "swap", "increment"].map((name) => [name, createRemoteMethod(port, name)]))
    );
  },
};

// Encryption enlarges each value, so it is tested on the back ends that limit a value's size.
for (const kind of ["Deno KV", "Durable Object"]) {
  STORE_FACTORIES[`encrypted ${kind}`] = async (stack) =>
    await Array.fromAsync(
      await STORE_FACTORIES[kind](stack),
      async (store) => createEncryptedStore(store, await createCipher("one key")),
    );
}

/**
 * Stores a login whose access token has expired, with one `LoginManager` for each of `stores`. If
 * `fixture.intercept(forwardRequest)` returns a response, it replaces the sandbox's.
 */
async function createExpiredLogin(stores) {
  const sandbox = createSandbox();
  const owner = crypto.randomUUID();
  const { appId, appSecret, baseUrl } = sandbox.app;
  const fixture = { sandbox, owner, leaseKey: [owner, `lease:${appId}`] };
  const oauth = new OAuthClient({
    profile: signInProfile,
    platformTitle: "Feishu",
    clientId: appId,
    clientSecret: appSecret,
    baseUrl,
    fetch: async (url, init) => await fixture.intercept?.(() => sandbox.fetch(url, init)) ?? sandbox.fetch(url, init),
  });
  let verificationUrl;
  const confirmSignIn = () =>
    sandbox.fetch(verificationUrl, { method: "POST", body: new URLSearchParams({ user: USER_ID }) });
  const tokens = await oauth.runDeviceFlow(["offline_access"], ({ url }) => verificationUrl = url, confirmSignIn);
  const managers = stores.map((store) => new LoginManager({ store, oauth, signInHint: "Sign in." }));
  const saveTokens = (overrides) => managers[0].saveLogin(owner, { id: USER_ID }, { ...tokens, ...overrides });
  await saveTokens({ expiresAt: 1 });
  const expiredLogin = await managers[0].readLogin(owner);
  return Object.assign(fixture, {
    managers,
    saveTokens,
    getToken: (index = 0) => managers[index % 2].createUserLogin(owner, expiredLogin).token(),
    assertValidToken: async (index) => assert.equal(sandbox.tokens.get(await fixture.getToken(index)), USER_ID),
    countRefreshes: () => sandbox.requests.filter(({ body }) => body?.grant_type === "refresh_token").length,
  });
}

const hasSubtype = (subtype) => (error) => error.info.subtype === subtype;

const STORE_CASES = {
  async "swap writes only if the value matches, and owners are isolated"([first, second]) {
    const key = ["ann", "swap"];
    const text = `"\n${"飞书".repeat(7500)}`;
    assert.equal(await first.swap(key, { from: "absent", to: "1", ttlMs: LONG_TTL_MS }), false);
    assert.equal(await first.swap(key, { to: text, ttlMs: LONG_TTL_MS }), true);
    assert.equal(await second.swap(key, { to: "2", ttlMs: LONG_TTL_MS }), false);
    assert.deepEqual([await second.get(key), await second.get(["bo", "swap"])], [text, undefined]);
    assert.equal(await second.swap(key, { from: text, ttlMs: 0 }), true);
    assert.equal(await first.get(key), undefined);
  },
  async "exactly one of 20 concurrent swaps creates a record, and one deletes it"(stores) {
    const key = ["ann", "race"];
    const listSuccessfulSwaps = async (createChange) =>
      (await runConcurrently(20, (index) => stores[index % 2].swap(key, createChange(index)))).filter(Boolean);
    assert.deepEqual(await listSuccessfulSwaps((index) => ({ to: `${index}`, ttlMs: LONG_TTL_MS })), [true]);
    const from = await stores[0].get(key);
    assert.deepEqual(await listSuccessfulSwaps(() => ({ from, ttlMs: 0 })), [true]);
  },
  async "concurrent increments are not lost"(stores) {
    const counts = await runConcurrently(30, (index) => stores[index % 2].increment(["ann", "count"], LONG_TTL_MS));
    assert.deepEqual(counts.sort((left, right) => left - right), await runConcurrently(30, (index) => index + 1));
  },
  async "records expire, and a counter keeps its initial TTL"([first, second]) {
    await first.swap(["ann", "short"], { to: "1", ttlMs: 1 });
    await first.increment(["ann", "short count"], 1);
    await first.increment(["ann", "long count"], LONG_TTL_MS).then(() => first.increment(["ann", "long count"], 1));
    await sleep(20);
    assert.equal(await second.get(["ann", "short"]), undefined);
    assert.equal(await second.swap(["ann", "short"], { to: "2", ttlMs: LONG_TTL_MS }), true);
    assert.deepEqual([
      await second.increment(["ann", "short count"], 1),
      await second.increment(["ann", "long count"], 1),
    ], [
      1,
      3,
    ]);
  },
  async "20 concurrent calls with an expired token cause one refresh"(stores) {
    const fixture = await createExpiredLogin(stores);
    const tokens = await runConcurrently(20, fixture.getToken);
    assert.deepEqual([new Set(tokens).size, fixture.sandbox.tokens.get(tokens[0]), fixture.countRefreshes()], [
      1,
      USER_ID,
      1,
    ]);
  },
  async "a 503 is retried, and a wrong secret keeps the login"(stores) {
    const fixture = await createExpiredLogin(stores);
    const errorResponses = [createErrorResponse(20002), createErrorResponse(20072, 503)];
    fixture.intercept = () => errorResponses.shift();
    await assert.rejects(fixture.getToken(), hasSubtype("bad_credentials"));
    await fixture.assertValidToken(1);
  },
  async "a token that is about to expire is used while refreshing fails"(stores) {
    const fixture = await createExpiredLogin(stores);
    await fixture.saveTokens({ expiresAt: Date.now() + 100_000 });
    fixture.intercept = () => createErrorResponse(20050, 500);
    await fixture.assertValidToken();
  },
  async "a refresh waits for a crashed process's lease to expire"(stores) {
    const fixture = await createExpiredLogin(stores);
    await stores[1].swap(fixture.leaseKey, { to: "crashed", ttlMs: 50 });
    await fixture.assertValidToken();
  },
  async "a process whose refresh token was already used reads the other process's result"(stores) {
    const fixture = await createExpiredLogin(stores);
    fixture.intercept = async () => {
      fixture.intercept = undefined;
      await stores[1].swap(fixture.leaseKey, { from: await stores[1].get(fixture.leaseKey), ttlMs: 0 });
      await fixture.assertValidToken(1);
    };
    await fixture.assertValidToken(0);
    assert.equal(fixture.countRefreshes(), 2);
  },
  async "a successful refresh is stored even if its lease has expired"(stores) {
    const fixture = await createExpiredLogin(stores);
    fixture.intercept = async (forwardRequest) => {
      fixture.intercept = undefined;
      const response = await forwardRequest();
      await stores[1].swap(fixture.leaseKey, { from: await stores[1].get(fixture.leaseKey), ttlMs: 0 });
      await assert.rejects(fixture.getToken(1), hasSubtype("user_auth_required"));
      return response;
    };
    await fixture.assertValidToken(0);
    await fixture.assertValidToken(1);
  },
  async "a revoked login requires a sign-in, and causes only one refresh request"(stores) {
    const fixture = await createExpiredLogin(stores);
    fixture.sandbox.oauth.refreshTokens.forEach((token) => token.errorCode = 20064);
    await runConcurrently(4, (index) => assert.rejects(fixture.getToken(index), hasSubtype("user_auth_required")));
    assert.equal(fixture.countRefreshes(), 1);
  },
  async "a logout during a refresh is not overwritten"(stores) {
    const fixture = await createExpiredLogin(stores);
    fixture.intercept = () => fixture.managers[1].deleteLogin(fixture.owner);
    await assert.rejects(fixture.getToken(), hasSubtype("user_auth_required"));
    assert.equal(await fixture.managers[0].readLogin(fixture.owner), undefined);
  },
};

for (const [kind, openStores] of Object.entries(STORE_FACTORIES)) {
  Deno.test(`the ${kind} store`, UNSANITIZED, async (t) => {
    await using stack = new AsyncDisposableStack();
    const stores = await openStores(stack);
    // The file store holds only the login.
    const cases = { ...STORE_CASES, ...kind !== "file" && WRITE_CASES };
    for (const [name, runCase] of Object.entries(cases)) await t.step(name, () => runCase(stores));
  });
}

Deno.test("refreshed tokens are retained until a failed store write succeeds", async () => {
  let isUnavailable = false;
  const store = createMemoryStore();
  const swap = (...args) => isUnavailable ? Promise.reject(new Error("down")) : store.swap(...args);
  const fixture = await createExpiredLogin([{ ...store, swap }, store]);
  fixture.intercept = () => void (isUnavailable = true);
  await assert.rejects(fixture.getToken(), hasSubtype("transient"));
  isUnavailable = false;
  await fixture.assertValidToken(0).then(() => fixture.assertValidToken(1));
  assert.equal(fixture.countRefreshes(), 1);
});

Deno.test("a running process never switches to another user's login", async () => {
  const fixture = await createExpiredLogin(STORE_FACTORIES.memory());
  await fixture.managers[1].saveLogin(fixture.owner, { id: "ou_lisi" }, {
    accessToken: "other token",
    expiresAt: Date.now() + LONG_TTL_MS,
  });
  await assert.rejects(fixture.getToken(), /belongs to a different user/);
});

Deno.test("an encrypted value cannot be read with another encryption key or under another store key", async () => {
  const backingStore = createMemoryStore();
  const [store, otherStore] = await runConcurrently(
    2,
    async (index) => createEncryptedStore(backingStore, await createCipher(`key ${index}`)),
  );
  await store.swap(["ann", "login"], { to: "her token", ttlMs: LONG_TTL_MS });
  await backingStore.swap(["bo", "login"], { to: await backingStore.get(["ann", "login"]), ttlMs: LONG_TTL_MS });
  assert.deepEqual([await store.get(["bo", "login"]), await otherStore.get(["ann", "login"])], [undefined, undefined]);
  assert.equal(await otherStore.swap(["ann", "login"], { to: "new login", ttlMs: LONG_TTL_MS }), true);
});

Deno.test("the file store breaks a crashed process's lock, and leaves no temporary file", async () => {
  await using directory = await createTempDirectory();
  await Deno.mkdir(`${directory.path}/store.json.lock`);
  await Deno.writeTextFile(`${directory.path}/store.json.lock/1000-crashed`, '{"half');
  assert.equal(await createFileStore(`${directory.path}/store.json`).increment(["ann", "count"], LONG_TTL_MS), 1);
  assert.deepEqual([...Deno.readDirSync(directory.path)].map(({ name }) => name), ["store.json"]);
});

Deno.test("a shard's alarm deletes expired records, and is rescheduled for the others", async () => {
  const until = Date.now() + LONG_TTL_MS;
  const records = new Map(Array.from({ length: 300 }, (_, index) => [`old ${1000 + index}`, { until: 1 }]));
  records.set("unexpired", { until });
  const alarms = [];
  const storage = {
    list: ({ startAfter = "", limit }) => new Map([...records].filter(([name]) => name > startAfter).slice(0, limit)),
    delete: (name) => records.delete(name),
    setAlarm: (time) => alarms.push(time),
  };
  await new StoreShard({ storage }).alarm();
  assert.deepEqual([[...records.keys()], alarms.map((time) => time >= until)], [["unexpired"], [true]]);
});
