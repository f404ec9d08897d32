import assert from "node:assert/strict";
import { setImmediate as flushMicrotasks } from "node:timers/promises";
import {
  createErrorFactory,
  forbidden,
  invalid,
  isAccessDenied,
  loadForPreview,
  lookUpInBatches,
  mapBatches,
  mapConcurrently,
  notFound,
  pollJob,
  pollUntil,
  prefixError,
  readEach,
  requireField,
  splitIntoBatches,
  tryCall,
  tryEach,
  tryOptional,
} from "../../src/handler/mod.ts";

const NOT_FOUND = notFound("No such user.", "Check the id.", { api_code: 404 });
const FORBIDDEN = forbidden("Missing scope.", "Enable the scope.");
const TRANSIENT = createErrorFactory("retryable", "transient")("HTTP 503.", "Retry.");
const FATAL_ERRORS = {
  "cancellation": createErrorFactory("retryable", "cancelled")("Cancelled.", "Retry."),
  "an exceeded deadline": createErrorFactory("retryable", "deadline")("Timed out.", "Retry."),
  "an unexpected exception": new TypeError("bug"),
};

const assertRejectsWith = (promise, expected) => assert.rejects(promise, (error) => error === expected);

/** Returns a handler context that records its calls. `wait` does not sleep, and returns false after `maxWaits` calls. */
function createContext({ maxWaits = Infinity } = {}) {
  const recorded = { tips: [], failures: [], delaysMs: [], isPending: false };
  const cacheEntries = new Map();
  const context = {
    cache: {
      get: (key) => cacheEntries.get(key)?.value,
      set: (key, value, ttlSeconds) => cacheEntries.set(key, { value, ttlSeconds }),
    },
    tip: (text) => recorded.tips.push(text),
    partial: (error) => recorded.failures.push(error),
    pending: () => recorded.isPending = true,
    wait: (delayMs) => Promise.resolve(recorded.delaysMs.push(delayMs) <= maxWaits),
  };
  return { context, recorded, cacheEntries };
}

/** Returns a `startTask` function whose promises the test settles through `tasks`, which is in start order. */
function createDeferredTasks() {
  const tasks = [];
  function startTask() {
    tasks.push(Promise.withResolvers());
    return tasks.at(-1).promise;
  }
  return { tasks, startTask };
}

/** Returns a `BatchLookup` that records its batches. The id `missing` has no entry, and `errors` maps ids to errors. */
function createLookup(errors = {}) {
  const batches = [];
  function fetchBatch(ids) {
    batches.push(ids);
    const error = ids.map((id) => errors[id]).find(Boolean);
    if (error) return Promise.reject(error);
    return Promise.resolve(ids.filter((id) => id !== "missing").map((id) => [id, id.toUpperCase()]));
  }
  return { batches, lookup: { label: "People", batchSize: 2, fetchBatch } };
}

Deno.test("tryCall returns the value or the ToolError", async () => {
  assert.equal(await tryCall(Promise.resolve(0)), 0);
  assert.equal(await tryCall(Promise.reject(NOT_FOUND)), NOT_FOUND);
  assert.equal(await tryCall(Promise.reject(TRANSIENT)), TRANSIENT);
});

Deno.test("tryOptional returns the value, or undefined for a ToolError", async () => {
  assert.equal(await tryOptional(Promise.resolve(0)), 0);
  assert.equal(await tryOptional(Promise.reject(NOT_FOUND)), undefined);
});

for (const [description, error] of Object.entries(FATAL_ERRORS)) {
  Deno.test(`the helpers that capture errors rethrow ${description}`, async () => {
    const fail = () => Promise.reject(error);
    const { context, recorded } = createContext();
    await assertRejectsWith(tryCall(fail()), error);
    await assertRejectsWith(tryOptional(fail()), error);
    await assertRejectsWith(loadForPreview(fail, { isPreviewed: true }), error);
    await assertRejectsWith(tryEach([1], fail), error);
    await assertRejectsWith(readEach([1], fail, context), error);
    await assertRejectsWith(lookUpInBatches(["a"], createLookup({ a: error }).lookup, context), error);
    assert.deepEqual([recorded.failures, recorded.tips], [[], []]);
  });
}

Deno.test("loadForPreview calls load only for a previewed call, and ignores a ToolError", async () => {
  assert.equal(await loadForPreview(() => assert.fail("load was called"), { isPreviewed: false }), undefined);
  assert.equal(await loadForPreview(() => Promise.resolve("Ann"), { isPreviewed: true }), "Ann");
  assert.equal(await loadForPreview(() => Promise.reject(FORBIDDEN), { isPreviewed: true }), undefined);
});

Deno.test("prefixError prefixes the message of a copy, and keeps the other fields", () => {
  assert.deepEqual(prefixError("to[1]", NOT_FOUND).info, { ...NOT_FOUND.info, message: "to[1]: No such user." });
  assert.equal(NOT_FOUND.info.message, "No such user.");
});

Deno.test("isAccessDenied is true only for authorization and not_found errors", () => {
  const errors = [FORBIDDEN, NOT_FOUND, TRANSIENT, invalid("Invalid id.", "Correct it.")];
  assert.deepEqual(errors.map(isAccessDenied), [true, true, false, false]);
});

Deno.test("splitIntoBatches keeps the order, and returns no empty batch", () => {
  assert.deepEqual(splitIntoBatches([1, 2, 3], 2), [[1, 2], [3]]);
  assert.deepEqual(splitIntoBatches([1, 2], 2), [[1, 2]]);
  assert.deepEqual(splitIntoBatches([], 2), []);
});

Deno.test("mapBatches runs one batch at a time, and concatenates the results in order", async () => {
  const { tasks, startTask } = createDeferredTasks();
  const results = mapBatches([1, 2, 3, 4, 5], 2, startTask);
  for (const [index, batchResult] of [[["a"], "b"], undefined, ["c"]].entries()) {
    await flushMicrotasks();
    assert.equal(tasks.length, index + 1);
    tasks[index].resolve(batchResult);
  }
  assert.deepEqual(await results, [["a"], "b", "c"]);
});

Deno.test("mapBatches starts no batch after an error", async () => {
  const batches = [];
  const processBatch = (batch) => batches.push(batch) === 2 ? Promise.reject(FORBIDDEN) : Promise.resolve(batch);
  await assertRejectsWith(mapBatches([1, 2, 3, 4, 5], 2, processBatch), FORBIDDEN);
  assert.deepEqual(batches, [[1, 2], [3, 4]]);
});

for (const [concurrency, expectedLimit] of [[undefined, 5], [2, 2]]) {
  Deno.test(`mapConcurrently with concurrency ${concurrency} keeps ${expectedLimit} calls in flight`, async () => {
    const { tasks, startTask } = createDeferredTasks();
    const items = [...Array(8).keys()];
    const results = mapConcurrently(items, startTask, concurrency);
    for (const index of items) {
      await flushMicrotasks();
      assert.equal(tasks.length, Math.min(index + expectedLimit, items.length));
      tasks[index].resolve(index);
    }
    assert.deepEqual(await results, items);
  });
}

Deno.test("mapConcurrently returns results in input order, not completion order", async () => {
  const { tasks, startTask } = createDeferredTasks();
  const results = mapConcurrently(["a", "b", "c"], (item) => startTask().then(() => item));
  for (const index of [2, 0, 1]) {
    await flushMicrotasks();
    tasks[index].resolve();
  }
  assert.deepEqual(await results, ["a", "b", "c"]);
});

Deno.test("mapConcurrently starts no call after an error", async () => {
  const { tasks, startTask } = createDeferredTasks();
  const results = mapConcurrently([1, 2, 3, 4], startTask, 2);
  await flushMicrotasks();
  tasks[0].reject(FORBIDDEN);
  await assertRejectsWith(results, FORBIDDEN);
  tasks[1].resolve();
  await flushMicrotasks();
  assert.equal(tasks.length, 2);
});

Deno.test("tryEach returns each item's value or ToolError, and continues after a failure", async () => {
  const results = await tryEach(
    Array(7).keys(),
    (item) => item === 0 ? Promise.reject(NOT_FOUND) : Promise.resolve(item),
  );
  assert.deepEqual(results, [NOT_FOUND, 1, 2, 3, 4, 5, 6]);
});

Deno.test("readEach reports one partial failure, with the failure count and the first error", async () => {
  const { context, recorded } = createContext();
  const readItem = (item) => item instanceof Error ? Promise.reject(item) : Promise.resolve(item);
  assert.deepEqual(await readEach(["a", "b"], readItem, context), ["a", "b"]);
  assert.deepEqual(recorded.failures, []);

  const items = ["a", NOT_FOUND, "b", FORBIDDEN];
  assert.deepEqual(await readEach(items, readItem, context), items);
  assert.deepEqual(recorded.failures.map(({ info }) => info), [
    { ...NOT_FOUND.info, message: "2 of the items could not be read in full: No such user." },
  ]);
});

for (
  const { description, results, maxWaits, expected } of [
    { description: "an immediate result", results: ["done"], expected: ["done", 1, []] },
    { description: "a falsy result", results: [undefined, 0], expected: [0, 2, [10]] },
    { description: "a result after the last delay", results: [undefined, undefined, 1], expected: [1, 3, [10, 20]] },
    { description: "the end of the delays", results: [], expected: [undefined, 3, [10, 20]] },
    { description: "the deadline", results: [], maxWaits: 1, expected: [undefined, 2, [10, 20]] },
  ]
) {
  Deno.test(`pollUntil stops at ${description}`, async () => {
    const { context, recorded } = createContext({ maxWaits });
    let checkCount = 0;
    const result = await pollUntil(() => Promise.resolve(results[checkCount++]), [10, 20], context);
    assert.deepEqual([result, checkCount, recorded.delaysMs], expected);
  });
}

Deno.test("pollJob returns the result of a finished job, and does not mark it as pending", async () => {
  const { context, recorded } = createContext();
  const results = [undefined, "done"];
  assert.equal(await pollJob(() => Promise.resolve(results.shift()), "Pass the ticket.", context), "done");
  assert.deepEqual([recorded.isPending, recorded.tips], [false, []]);
});

for (const [description, maxWaits, expectedTotalMs] of [["20 seconds", Infinity, 20_000], ["the deadline", 0, 300]]) {
  Deno.test(`pollJob marks the result as pending after ${description}`, async () => {
    const { context, recorded } = createContext({ maxWaits });
    assert.equal(await pollJob(() => Promise.resolve(), "Pass the ticket.", context), undefined);
    assert.deepEqual([recorded.isPending, recorded.tips], [true, ["The job is still running. Pass the ticket."]]);
    assert.equal(recorded.delaysMs.reduce((total, delayMs) => total + delayMs), expectedTotalMs);
  });
}

Deno.test("lookUpInBatches deduplicates and batches the ids, and omits missing ones", async () => {
  const { batches, lookup } = createLookup();
  const values = await lookUpInBatches(["a", "b", "a", "missing", "c", "d"], lookup, createContext().context);
  assert.deepEqual(Object.fromEntries(values), { a: "A", b: "B", c: "C", d: "D" });
  assert.deepEqual(batches, [["a", "b"], ["missing", "c"], ["d"]]);
});

Deno.test("lookUpInBatches caches found and missing ids, separately for each label", async () => {
  const { context } = createContext();
  const { batches, lookup } = createLookup();
  await lookUpInBatches(["a", "missing"], lookup, context);
  const values = await lookUpInBatches(["a", "missing", "b"], lookup, context);
  await lookUpInBatches(["a"], { ...lookup, label: "Chats" }, context);
  assert.deepEqual(Object.fromEntries(values), { a: "A", b: "B" });
  assert.deepEqual(batches, [["a", "missing"], ["b"], ["a"]]);
});

Deno.test("lookUpInBatches stops at a failed batch, returns the earlier values, and adds a tip", async () => {
  const { context, recorded } = createContext();
  const { batches, lookup } = createLookup({ c: FORBIDDEN });
  const values = await lookUpInBatches([..."abcde"], lookup, context);
  assert.deepEqual(Object.fromEntries(values), { a: "A", b: "B" });
  assert.deepEqual(batches, [["a", "b"], ["c", "d"]]);
  assert.deepEqual(recorded.tips, ["People are shown by id only. Enable the scope."]);
});

Deno.test("lookUpInBatches caches a permanent error for 60 seconds, and repeats its tip", async () => {
  const { context, recorded, cacheEntries } = createContext();
  const { batches, lookup } = createLookup({ a: FORBIDDEN });
  await lookUpInBatches(["a"], lookup, context);
  await lookUpInBatches(["b"], lookup, context);
  assert.deepEqual([batches, recorded.tips.length], [[["a"]], 2]);
  assert.deepEqual([...cacheEntries.values()], [{ value: FORBIDDEN, ttlSeconds: 60 }]);
});

Deno.test("lookUpInBatches does not cache a retryable error", async () => {
  const { context } = createContext();
  await lookUpInBatches(["a"], createLookup({ a: TRANSIENT }).lookup, context);
  assert.deepEqual(Object.fromEntries(await lookUpInBatches(["a"], createLookup().lookup, context)), { a: "A" });
});

Deno.test("requireField returns a present value, including 0 and false", () => {
  const values = ["id", 0, false, []];
  assert.deepEqual(values.map((value) => requireField(value, "order.id", "List the orders.")), values);
});

for (const value of [undefined, null, ""]) {
  Deno.test(`requireField throws an upstream_error for ${JSON.stringify(value)}`, () => {
    assert.throws(() => requireField(value, "order.id", "List the orders."), {
      info: {
        category: "api",
        subtype: "upstream_error",
        message: "The API response has no order.id.",
        retryable: false,
        hint: "List the orders.",
      },
    });
  });
}
