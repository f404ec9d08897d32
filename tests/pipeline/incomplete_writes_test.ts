import assert from "node:assert/strict";
import { createBadGateway } from "../support/plans.ts";
import { createErrorResponse, createTestToolkit, NOW } from "../support/sandbox.ts";

const REMINDERS = ["张三", "李四"].map((to) => ({ tool: "im.send_message", arguments: { to, text: "Report due" } }));
const DAY_MS = 24 * 60 * 60_000;

const isMessageToLisi = ({ pathname }, { method, body }) =>
  method === "POST" && pathname.endsWith("/messages") && body.includes("ou_lisi");

/** Creates a toolkit that approves every prompt. Tests can change `state.now` and `state.intercept`. */
function createFixture(intercept) {
  const state = { now: NOW, intercept };
  const questions = [];
  const { toolkit, sandbox } = createTestToolkit({
    now: () => state.now,
    intercept: (...args) => state.intercept?.(...args),
    approve: (question) => questions.push(question) > 0,
  });
  return {
    state,
    questions,
    toolkit,
    messages: sandbox.chats.messages,
    runBatch: (calls, args) => toolkit.call("feishu.run_batch", { calls, ...args }),
    undoWrite: ({ data: { write_id } }) => toolkit.call("feishu.undo_write", { write_id }),
    async getHistoryState({ data }) {
      const { items } = (await toolkit.call("feishu.list_writes")).data;
      const { state, undoable } = items.find(({ write_id }) => write_id === data.write_id);
      return [state, undoable];
    },
  };
}

Deno.test("a batch with a rejected call resumes on an immediate repeat, and is a new write the next day", async () => {
  const { state, runBatch, messages } = createFixture((url, init) =>
    isMessageToLisi(url, init) ? createErrorResponse(230013) : undefined
  );
  const first = await runBatch(REMINDERS);
  assert.match((await runBatch(REMINDERS)).tips.join(), /resumed an earlier call/);
  assert.equal(messages.length, 1);

  state.now += DAY_MS;
  assert.notEqual((await runBatch(REMINDERS)).data.write_id, first.data.write_id);
  assert.equal(messages.length, 2);

  state.intercept = undefined;
  const resumed = await runBatch(REMINDERS, { idempotency_key: first.error.idempotency_key });
  assert.deepEqual([resumed.state, resumed.data.write_id, messages.length], ["done", first.data.write_id, 3]);
});

async function loseResponseToLisi(url, init, forward) {
  if (!isMessageToLisi(url, init)) return;
  await forward();
  return createBadGateway();
}

Deno.test("a batch with a lost response still resumes the next day", async () => {
  const { state, runBatch, messages } = createFixture(loseResponseToLisi);
  const first = await runBatch(REMINDERS);
  Object.assign(state, { now: NOW + DAY_MS, intercept: undefined });
  assert.deepEqual([(await runBatch(REMINDERS)).data.write_id, messages.length], [first.data.write_id, 2]);
});

Deno.test("an undo that reversed other calls does not advise repeating a call of unknown outcome", async () => {
  const { runBatch, undoWrite, questions } = createFixture(loseResponseToLisi);
  const { error } = await undoWrite(await runBatch(REMINDERS));
  assert.match(error.hint, /Do not repeat the original call/);
  assert.match(questions[1].previews[0].notes.join(), /will not be undone/);
});

Deno.test("an undo names a call that it cannot reverse, in its preview and in the history", async () => {
  const { runBatch, undoWrite, questions, getHistoryState } = createFixture();
  const batch = await runBatch([REMINDERS[0], { tool: "task.delete_task", arguments: { task: "修复支付回调" } }]);
  await undoWrite(batch);
  assert.deepEqual(questions[1].previews.map(({ notes }) => notes), [
    ["This action has no automatic undo, and stays in effect."],
    [],
  ]);
  assert.deepEqual(await getHistoryState(batch), ["partly_undone", false]);
});

Deno.test("a stopped undo stays undoable, and its error advises the repeat that completes it", async () => {
  const { state, runBatch, undoWrite, messages, getHistoryState } = createFixture();
  const batch = await runBatch(REMINDERS);
  state.intercept = ({ pathname }, { method }) =>
    method === "DELETE" && pathname.endsWith(messages[0].message_id) ? createErrorResponse(230027) : undefined;
  const { error } = await undoWrite(batch);
  assert.match(error.hint, /continues the same undo/);
  assert.doesNotMatch(error.hint, /do not repeat/);
  assert.deepEqual(await getHistoryState(batch), ["undo_stopped", true]);

  state.intercept = undefined;
  await undoWrite(batch);
  assert.deepEqual(messages.map(({ deleted }) => deleted), [true, true]);
  assert.deepEqual(await getHistoryState(batch), ["undone", false]);
});

Deno.test("the error of a single write's undo has no call count", async () => {
  const { toolkit, undoWrite, messages } = createFixture();
  const sent = await toolkit.call("im.send_message", REMINDERS[0].arguments);
  messages[0].deleted = true;
  assert.equal((await undoWrite(sent)).error.message, `Message ${sent.data.message_id} is already recalled.`);
});
