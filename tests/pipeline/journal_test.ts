import assert from "node:assert/strict";
import { defineOperation } from "../../src/handler/mod.ts";
import { addRename, callOnce, createBadGateway, createMock, createPlanFixture, readName } from "../support/plans.ts";
import { createErrorResponse, createTestToolkit, NOW } from "../support/sandbox.ts";

const DAY_MS = 86_400_000;
const CHATS = ["oc_a", "oc_b", "oc_c"];
const ALL_WRITES = CHATS.map((chat) => `${chat}=x`);

const confirmRename = defineOperation(
  "test.confirm_rename",
  async ({ chat, name }, context) => await readName.run(chat, context) === name && {},
);

const createBulkHandler = ({ canConfirm = false, interruptible = true } = {}) => (context) =>
  CHATS.forEach((chat) =>
    addRename(context, chat, "x", {
      count: { renamed: 1 },
      interruptible,
      confirm: canConfirm ? { operation: confirmRename, input: { chat, name: "x" } } : undefined,
    })
  );

/** Calls `respond(apply)` for the first write to `targetChat`. */
function failOnce(targetChat, respond) {
  const respondOnce = callOnce(respond);
  return ({ chat }, apply) => chat === targetChat ? respondOnce(apply) : undefined;
}
const loseResponse = (apply) => (apply(), createBadGateway());

for (
  const [description, createResponse] of Object.entries({
    "a response with no code": () => Response.json({}),
    "an internal timeout with HTTP 200": () => createErrorResponse(1061006, 200),
    "an internal error with HTTP 400": () => createErrorResponse(1255002),
  })
) {
  Deno.test(`after ${description}, a write's outcome is unknown`, async () => {
    const { call } = await createPlanFixture(createBulkHandler(), { onWrite: createResponse });
    const { error } = await call();
    assert.deepEqual([error.subtype, error.retryable], ["outcome_unknown", false]);
  });
}

Deno.test("a step of unknown outcome is counted as unknown, and is not sent again without a way to tell", async () => {
  const { call, mock } = await createPlanFixture(createBulkHandler(), { onWrite: failOnce("oc_b", loseResponse) });
  const { state, data, error } = await call();
  assert.deepEqual([state, data.renamed, data.possibly_renamed, data.not_renamed], ["partial", 1, 1, 1]);
  for (const args of [{}, { idempotency_key: error.idempotency_key }]) {
    assert.match((await call(args)).error.hint, /new idempotency_key/);
  }
  assert.deepEqual([mock.writes, mock.planCount], [ALL_WRITES.slice(0, 2), 1]);
  assert.equal((await call({ idempotency_key: "another" })).state, "done");
});

for (
  const [description, respond] of Object.entries({ "was applied": loseResponse, "was not applied": createBadGateway })
) {
  Deno.test(`a repeat resumes after an unknown step that ${description}, with no new plan or approval`, async () => {
    let approvalCount = 0;
    const { call, mock } = await createPlanFixture(createBulkHandler({ canConfirm: true }), {
      onWrite: failOnce("oc_b", respond),
      app: { approval: "ask" },
      approve: () => ++approvalCount > 0,
    });
    const first = await call();
    const second = await call();
    assert.deepEqual([second.state, second.data.write_id], ["done", first.data.write_id]);
    assert.deepEqual([mock.writes, mock.planCount, approvalCount], [ALL_WRITES, 1, 1]);
    await call();
    assert.equal(mock.writes.length, 6, "a call after the finished write is a new write");
  });
}

Deno.test("a repeat after a rejected step continues from that step", async () => {
  const { call, mock } = await createPlanFixture(createBulkHandler(), {
    onWrite: failOnce("oc_c", () => createErrorResponse(4242)),
  });
  const { data, error } = await call();
  assert.deepEqual([data.renamed, data.not_renamed, data.possibly_renamed], [2, 1, undefined]);
  assert.equal((await call({ idempotency_key: error.idempotency_key })).state, "done");
  assert.deepEqual(mock.writes, ALL_WRITES);
});

Deno.test("a write that changed nothing is planned again under the same key", async () => {
  const { call, mock } = await createPlanFixture(createBulkHandler(), {
    onWrite: failOnce("oc_a", () => createErrorResponse(4242)),
  });
  assert.equal((await call({ idempotency_key: "k" })).state, "error");
  assert.equal((await call({ idempotency_key: "k" })).state, "done");
  assert.deepEqual([mock.writes, mock.planCount], [ALL_WRITES, 2]);
});

Deno.test("a write whose response lacked a required field is not reported as done when it is repeated", async () => {
  const { call, mock } = await createPlanFixture((context) => {
    context.plan.requireField(addRename(context, "oc_a", "x").chat_id, "Check the chat.");
  });
  const results = [await call({ idempotency_key: "k" }), await call({ idempotency_key: "k" })];
  assert.deepEqual([results.map(({ state }) => state), mock.writes.length], [["partial", "partial"], 1]);
});

Deno.test("a key returns the stored result for 7 days, to its own caller and arguments only", async () => {
  const { call, mock } = await createPlanFixture((context, { name }) => addRename(context, "oc_a", name));
  const args = { idempotency_key: "k" };
  const [first, concurrent] = await Promise.all([call(args), call(args)]);
  mock.now += 7 * DAY_MS - 1;
  assert.deepEqual([concurrent.summary, (await call(args)).summary, mock.writes.length], [
    first.summary,
    first.summary,
    1,
  ]);
  await call({ ...args, name: "y" });
  await call(args, { caller: { id: "other" } });
  mock.now += 2;
  await call(args);
  assert.deepEqual(mock.writes, ["oc_a=x", "oc_a=y", "oc_a=x", "oc_a=x"]);
});

Deno.test("another process resumes a plan after a crash, once the lease has expired", async () => {
  const mock = createMock();
  const handler = (context) => (context.plan.lock("oc_a"), createBulkHandler({ canConfirm: true })(context));
  let hasCrashed = false;
  const guardMethod = (method) => (...args) =>
    hasCrashed ? Promise.reject(new Error("crashed")) : mock.store[method](...args);
  const crashed = await createPlanFixture(handler, {
    mock,
    store: Object.fromEntries(["get", "swap", "increment"].map((method) => [method, guardMethod(method)])),
    onWrite: failOnce("oc_b", (apply) => (hasCrashed = true, apply())),
    onError: () => {},
  });
  await crashed.call();
  const { call } = await createPlanFixture(handler, { mock, app: { timeoutSeconds: 0.05 } });
  assert.equal((await call()).error.subtype, "deadline", "the lease still holds");
  mock.now += 10_000;
  assert.equal((await (await createPlanFixture(handler, { mock })).call()).state, "done");
  assert.deepEqual([mock.writes, mock.planCount], [ALL_WRITES, 1]);
});

Deno.test("a holder whose lease has expired sends no further step", async () => {
  const mock = createMock();
  const onWrite = failOnce("oc_a", () => void (mock.now += 10_000));
  const { call } = await createPlanFixture(createBulkHandler(), { mock, onWrite });
  assert.deepEqual([(await call()).error.subtype, mock.writes], ["busy", ["oc_a=x"]]);
});

Deno.test("nothing is sent if the journal cannot be written", async () => {
  const mock = createMock();
  const swap = (key, change) =>
    key[1].startsWith("log:") ? Promise.reject(new Error("disk full")) : mock.store.swap(key, change);
  const { call } = await createPlanFixture(createBulkHandler(), {
    mock,
    store: { ...mock.store, swap },
    onError: () => {},
  });
  const { state, error } = await call();
  assert.deepEqual([state, error.category, mock.writes], ["error", "internal", []]);
});

Deno.test("cancellation stops a plan before its first step, and a bulk plan between batches, but no other", async () => {
  async function runCancelled(options, isCancelledEarly = false) {
    const controller = new AbortController();
    const { call, mock } = await createPlanFixture(createBulkHandler(options), {
      onWrite: () => controller.abort(),
      app: { approval: "ask" },
      approve: () => (isCancelledEarly && controller.abort(), true),
    });
    const { state, data } = await call({}, { signal: controller.signal });
    const writeCount = mock.writes.length;
    await call();
    return [state, data?.not_renamed, writeCount, mock.writes];
  }
  assert.deepEqual(await runCancelled({}, true), ["error", undefined, 0, ALL_WRITES]);
  assert.deepEqual(await runCancelled({}), ["partial", 2, 1, ALL_WRITES]);
  // The client never received this result, so its repeat gets it and writes nothing.
  assert.deepEqual(await runCancelled({ interruptible: false }), ["done", undefined, 3, ALL_WRITES]);
});

Deno.test("a keyed step is resent under the same key, but only while the platform remembers it", async () => {
  async function repeatAfter(delayMs) {
    let now = NOW;
    let isBroken = true;
    const intercept = async ({ pathname }, _, forward) =>
      isBroken && pathname.endsWith("/messages") ? (await forward(), createBadGateway()) : undefined;
    const { toolkit, sandbox } = createTestToolkit({ intercept, now: () => now, app: { approval: "host" } });
    const initialCount = sandbox.chats.messages.length;
    const args = { to: "oc_project", text: "x" };
    const { error: { idempotency_key } } = await toolkit.call("im.send_message", args);
    [isBroken, now] = [false, now + delayMs];
    const { state } = await toolkit.call("im.send_message", { ...args, idempotency_key });
    return [state, sandbox.chats.messages.length - initialCount];
  }
  assert.deepEqual(await Promise.all([20_000, DAY_MS].map(repeatAfter)), [["done", 1], ["error", 1]]);
});

/** Appends `name` to a chat's name: a read, then a write that depends on it. */
async function appendToName(context, { name }) {
  context.plan.lock("oc_a");
  addRename(context, "oc_a", await context.plan.watch(readName, "oc_a") + name);
}

Deno.test("concurrent writes that nobody previewed run in turn, across callers and processes", async () => {
  const mock = createMock();
  const processes = await Promise.all([1, 2].map(() => createPlanFixture(appendToName, { mock })));
  const letters = [..."abcdefghijkl"];
  const results = await Promise.all(
    letters.map((name, index) => processes[index % 2].call({ name }, { caller: { id: name } })),
  );
  assert.deepEqual([new Set(results.map(({ state }) => state)), [...mock.names.oc_a].sort()], [
    new Set(["done"]),
    letters,
  ]);
});

Deno.test("a change by someone else during approval is a conflict, even after the caller's own earlier write", async () => {
  const { call, mock } = await createPlanFixture(appendToName, { app: { approval: "ask" } });
  await call({ name: "a" }, { approve: () => true });
  const { error } = await call({ name: "b" }, { approve: () => (mock.names.oc_a = "colleague", true) });
  assert.deepEqual([error.subtype, mock.names.oc_a], ["conflict", "colleague"]);
});

Deno.test("a plan that the caller's own write made stale is put to the user again", async () => {
  let approvalCount = 0;
  const bothPlanned = Promise.withResolvers();
  const { call, mock } = await createPlanFixture(appendToName, {
    app: { approval: "ask" },
    approve() {
      if (++approvalCount === 2) bothPlanned.resolve(true);
      return bothPlanned.promise;
    },
  });
  const results = await Promise.all(["a", "b"].map((name) => call({ name })));
  assert.deepEqual([results.map(({ state }) => state), mock.names.oc_a.length, approvalCount], [
    ["done", "done"],
    2,
    3,
  ]);
});

Deno.test("an open approval holds neither a lock nor a concurrency slot", async () => {
  const { call, toolkit } = await createPlanFixture(appendToName, { app: { approval: "ask" }, concurrency: 1 });
  const states = [];
  async function runOtherCalls() {
    states.push(
      (await toolkit.call("im.list_chats")).state,
      (await call({ name: "b" }, { approve: () => true })).state,
    );
    return false;
  }
  await call({ name: "a" }, { approve: runOtherCalls });
  assert.deepEqual(states, ["done", "done"]);
});

Deno.test("a write drops the cached lookups of its resource", async () => {
  const { call, mock } = await createPlanFixture(async (context, { name }) => {
    const cachedName = await context.cached("name of oc_a", () => readName.run("oc_a", context));
    addRename(context, "oc_a", cachedName + name);
  });
  for (const name of "ab") await call({ name });
  assert.equal(mock.names.oc_a, "ab");
});
