/** The cases of `stores_test.ts` for locks and the journal. Each receives two handles on one store. */
import assert from "node:assert/strict";
import { Deadline } from "../../src/core/deadline.ts";
import { LEASE_MS, LockSet } from "../../src/pipeline/writes/locks.ts";
import { getJson, putJson } from "../../src/storage/json_records.ts";
import { waitUntil } from "../support/hosts.ts";
import { createTestToolkit, NOW } from "../support/sandbox.ts";

const TTL_MS = 600_000;
const BASE_ID = "bascnSales";
const createDeadline = () => new Deadline(60);
const getFrozenTime = () => NOW;

const waitForQueueLength = (store, key, length) =>
  waitUntil(async () => JSON.parse(await store.get(key) ?? "{}").queue?.length === length);

/** Creates one toolkit for each of `stores`, on one sandbox. `intercept` is as for `createTestToolkit`. */
function createInstances(stores, intercept = undefined) {
  const { sandbox, toolkit: first } = createTestToolkit({ store: stores[0], intercept, approve: () => true });
  const [{ fetch, settings: { login } }] = first.apps;
  const { toolkit: second } = createTestToolkit({ store: stores[1], app: { fetch, login }, approve: () => true });
  return { sandbox, first, second };
}

export const WRITE_CASES = {
  async "JSON values around and above the chunk size are stored intact"([first, second]) {
    const values = [
      "飞".repeat(13_976),
      "飞".repeat(13_977),
      `${"飞".repeat(13_998)}😀`.repeat(3),
      '😀\0"'.repeat(50_000),
      // Random text barely compresses, so it fills several chunks.
      Array.from({ length: 10_000 }, () => crypto.randomUUID()).join(""),
    ];
    for (const value of values) {
      await putJson(first, ["ann", "large"], value, TTL_MS);
      assert.ok(await getJson(second, ["ann", "large"]) === value, `a value of length ${value.length} differs`);
    }
  },

  async "locks on long resource ids are distinct"([first, second]) {
    const [key, otherKey] = ["a", "b"].map((suffix) => [`lock:feishu:${"飞".repeat(2000)}${suffix}`, "queue"]);
    assert.equal(await first.swap(key, { to: "1", ttlMs: TTL_MS }), true);
    assert.deepEqual([await second.get(key), await second.get(otherKey)], ["1", undefined]);
  },

  async "a plan larger than one stored value is approved, executed and undone on different instances"(stores) {
    const { sandbox, first, second } = createInstances(stores);
    const caller = { id: "large plan" };
    const texts = ["甲", "乙", "丙"].map((character) => character.repeat(9000));
    const args = { calls: texts.map((text) => ({ tool: "im.send_message", arguments: { to: "oc_project", text } })) };
    const { approval: { ticket } } = await first.call("feishu.run_batch", args, { caller, approve: "later" });
    const { data } = await second.call("feishu.run_batch", args, { caller, answer: { ticket, approved: true } });
    const { messages } = sandbox.chats;
    assert.deepEqual(messages.map((message, index) => JSON.stringify(message).includes(texts[index])), [
      true,
      true,
      true,
    ]);
    assert.equal((await first.call("feishu.undo_write", { write_id: data.write_id }, { caller })).state, "done");
    assert.deepEqual(messages.map(({ deleted }) => deleted), [true, true, true]);
  },

  async "the journal replays a write on another instance, and is private to its caller"(stores) {
    const { sandbox, first, second } = createInstances(stores);
    const caller = { id: "journal owner" };
    const args = { to: "oc_project", text: "Hi", idempotency_key: "once" };
    const results = await Promise.all(
      [first, second].map((toolkit) => toolkit.call("im.send_message", args, { caller })),
    );
    const { write_id } = results[0].data;
    assert.deepEqual([results[1].data, sandbox.requests.filter(({ body }) => body?.receive_id).length], [
      results[0].data,
      1,
    ]);
    const { items } = (await second.call("feishu.list_writes", {}, { caller })).data;
    assert.deepEqual(items.map(({ write_id, state }) => [write_id, state]), [[write_id, "done"]]);
    const otherCaller = { caller: { id: "other user" } };
    assert.deepEqual((await second.call("feishu.list_writes", {}, otherCaller)).data.items, []);
    assert.equal((await second.call("feishu.undo_write", { write_id }, otherCaller)).error.subtype, "not_found");
  },

  async "another instance resumes a write whose response was lost"(stores) {
    let isResponseLost = true;
    const { sandbox, first, second } = createInstances(stores, async ({ pathname }, _init, forward) => {
      if (!isResponseLost || !pathname.endsWith("/im/v1/messages")) return;
      await forward();
      throw new TypeError("connection reset");
    });
    const sendMessage = (toolkit) =>
      toolkit.call("im.send_message", { to: "oc_project", text: "Hi" }, { caller: { id: "resumed" } });
    assert.equal((await sendMessage(first)).error.subtype, "outcome_unknown");
    isResponseLost = false;
    assert.deepEqual([(await sendMessage(second)).state, sandbox.chats.messages.length], ["done", 1]);
  },

  async "a user's write waits for another user's write to the same resource"(stores) {
    const received = Promise.withResolvers();
    const released = Promise.withResolvers();
    const viewNames = [];
    const { first, second } = createInstances(stores, async (_url, { body }) => {
      if (!String(body).includes("View of")) return;
      viewNames.push(JSON.parse(body).view_name);
      received.resolve();
      await released.promise;
      return Response.json({ code: 0, data: { view: { view_id: "vewNew", ...JSON.parse(body) } } });
    });
    const createView = (toolkit, id) =>
      toolkit.call("bitable.create_view", { base: BASE_ID, table: "tblOrders", name: `View of ${id}` }, {
        caller: { id },
      });
    const results = [createView(first, "ann")];
    await Promise.race([received.promise, results[0].then(({ summary }) => assert.fail(summary))]);
    results.push(createView(second, "bo"));
    await waitForQueueLength(stores[1], [`lock:feishu:${BASE_ID}`, "queue"], 2);
    assert.deepEqual(viewNames, ["View of ann"]);
    released.resolve();
    assert.deepEqual((await Promise.all(results)).map(({ state }) => state), ["done", "done"]);
    assert.deepEqual(viewNames, ["View of ann", "View of bo"]);
  },

  async "waiters acquire a lock one at a time, in order of arrival"(stores) {
    const key = ["lock:order", "queue"];
    const holder = new LockSet({ store: stores[0], now: getFrozenTime });
    await holder.acquire([key], createDeadline());
    const events = [];
    async function useLock(index) {
      const locks = new LockSet({ store: stores[index % 2], now: getFrozenTime });
      await locks.acquire([key], createDeadline());
      events.push(index);
      await stores[0].get(key);
      events.push(index);
      await locks.release();
    }
    const waiters = [];
    for (let index = 0; index < 5; index++) {
      waiters.push(useLock(index));
      await waitForQueueLength(stores[0], key, index + 2);
    }
    assert.deepEqual(events, []);
    await Promise.all([holder.release(), ...waiters]);
    assert.deepEqual(events, [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]);
  },

  async "a crashed holder's lease expires, and it cannot continue afterwards"([first, second]) {
    const key = ["lock:crash", "queue"];
    let time = NOW;
    let isCrashed = false;
    const swap = (...args) => isCrashed ? Promise.reject(new Error("crashed")) : first.swap(...args);
    const holder = new LockSet({ store: { ...first, swap }, now: () => time });
    const waiter = new LockSet({ store: second, now: () => time });
    await holder.acquire([key], createDeadline());
    isCrashed = true;
    time += LEASE_MS - 1;
    let isAcquired = false;
    const acquisition = waiter.acquire([key], createDeadline()).then(() => isAcquired = true);
    await waitForQueueLength(second, key, 2);
    assert.equal(isAcquired, false);
    time += 1;
    await acquisition;
    isCrashed = false;
    await assert.rejects(holder.assertHeld(), /lease expired/);
    await Promise.all([holder.release(), waiter.release()]);
  },
};
