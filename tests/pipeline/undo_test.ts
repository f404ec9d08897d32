import assert from "node:assert/strict";
import { defineOperation } from "../../src/handler/mod.ts";
import { addRename, createPlanFixture, readName, TOOL } from "../support/plans.ts";
import { createErrorResponse } from "../support/sandbox.ts";

const restoreName = defineOperation("test.restore_name", async ({ chat, before, after }, context) => {
  context.plan.lock(chat);
  if (await context.plan.watch(readName, chat) === after) addRename(context, chat, before);
  else context.plan.skipUndo(chat);
});

/** Renames each chat that `name` lists, as in "oc_a oc_b", to "new". */
async function renameReversibly(context, { name }) {
  for (const chat of name.split(" ")) {
    context.plan.lock(chat);
    const before = await context.plan.watch(readName, chat);
    addRename(context, chat, "new");
    context.plan.undo(restoreName, { chat, before, after: "new" });
  }
}

async function createFixture(options) {
  const fixture = await createPlanFixture(renameReversibly, options);
  Object.assign(fixture.mock.names, { oc_a: "A", oc_b: "B" });
  return {
    ...fixture,
    write: async (name = "oc_a oc_b", callOptions) => (await fixture.call({ name }, callOptions)).data.write_id,
    undo: (write_id, callOptions) => fixture.toolkit.call("feishu.undo_write", { write_id }, callOptions),
    list: async (callOptions) => (await fixture.toolkit.call("feishu.list_writes", {}, callOptions)).data.items,
  };
}

Deno.test("an undo reverses the steps, last first, and only once", async () => {
  const { write, undo, list, mock } = await createFixture();
  const id = await write();
  assert.deepEqual((await list()).map(({ write_id, state, undoable }) => [write_id, state, undoable]), [[
    id,
    "done",
    true,
  ]]);
  const results = await Promise.all([undo(id), undo(id)]);
  await write("oc_a");
  await undo(id);
  assert.deepEqual(results.map(({ state }) => state), ["done", "done"]);
  assert.deepEqual(mock.writes.slice(2), ["oc_b=B", "oc_a=A", "oc_a=new"]);
  assert.deepEqual((await list()).map(({ state, undoable }) => [state, undoable]), [["done", true], ["done", false], [
    "undone",
    false,
  ]]);
  assert.match((await undo(results[0].data.write_id)).error.message, /cannot be undone/);
});

Deno.test("an undo keeps a later edit, and names it in the preview and the result", async () => {
  const { write, undo, mock } = await createFixture({ app: { approval: "ask" }, approve: () => true });
  const id = await write();
  mock.names.oc_a = "colleague";
  const messages = [];
  const { state, error } = await undo(id, { approve: ({ message }) => messages.push(message) > 0 });
  assert.deepEqual([state, mock.names], ["partial", { oc_a: "colleague", oc_b: "B" }]);
  for (const text of [messages[0], error.message]) assert.match(text, /Not restored.*oc_a/);
});

Deno.test("an edit while the undo awaits approval is a conflict, and the undo can be requested again", async () => {
  const { write, undo, mock } = await createFixture({ app: { approval: "ask" }, approve: () => true });
  const id = await write();
  const { error } = await undo(id, { approve: () => (mock.names.oc_a = "colleague", true) });
  assert.deepEqual([error.subtype, mock.names.oc_b], ["conflict", "new"]);
  await undo(id);
  assert.deepEqual(mock.names, { oc_a: "colleague", oc_b: "B" });
});

Deno.test("an undo of a partial write reverses what was applied, and the write is not resumed afterwards", async () => {
  let isRejecting = true;
  const onWrite = ({ chat }) => isRejecting && chat === "oc_b" ? createErrorResponse(4242) : undefined;
  const { write, undo, mock } = await createFixture({ onWrite });
  await undo(await write());
  isRejecting = false;
  await write();
  assert.deepEqual(mock.writes, ["oc_a=new", "oc_a=A", "oc_a=new", "oc_b=new"]);
});

Deno.test("a batch is undone as a whole", async () => {
  const { toolkit, undo, mock } = await createFixture();
  const calls = ["oc_a", "oc_b"].map((name) => ({ tool: TOOL, arguments: { chat: "oc_project", name } }));
  const { data } = await undo((await toolkit.call("feishu.run_batch", { calls })).data.write_id);
  assert.deepEqual([data.done, mock.names], [2, { oc_a: "A", oc_b: "B" }]);
});

Deno.test("another caller, or another user of the same caller, can neither see nor undo a write", async () => {
  const { write, undo, list, mock, sandbox } = await createFixture();
  const id = await write();
  for (const caller of [{ id: "other" }, { id: "local", logins: { feishu: sandbox.login("ou_lisi") } }]) {
    assert.deepEqual([(await undo(id, { caller })).error.subtype, await list({ caller })], ["not_found", []]);
  }
  assert.equal(mock.writes.length, 2);
});

Deno.test("an undo needs the approval and the permissions of the original write", async () => {
  let isAuthorized = true;
  const authorize = ({ tool }) => tool !== TOOL || isAuthorized;
  const { write, undo, mock, toolkit } = await createFixture({ app: { approval: "ask" }, authorize });
  const id = await write("oc_a", { approve: () => true });
  assert.equal(await toolkit.needsApproval("feishu.undo_write", { write_id: id }), true);
  assert.equal((await undo(id)).error.subtype, "approval_unavailable");
  assert.equal((await undo(id, { approve: () => false })).error.subtype, "declined");
  assert.equal((await undo(id, { caller: { id: "local", tools: ["im.*"] } })).error.subtype, "tool_not_allowed");
  const narrowedCaller = { id: "local", writeTargets: ["oc_other"] };
  assert.equal((await undo(id, { caller: narrowedCaller, approve: () => true })).error.subtype, "target_not_allowed");
  isAuthorized = false;
  assert.equal((await undo(id, { approve: () => true })).error.subtype, "authorization_denied");
  assert.deepEqual(mock.writes, ["oc_a=new"]);
});

Deno.test("a write with no inverse says so", async () => {
  const { call, toolkit } = await createPlanFixture((context) => addRename(context, "oc_a", "x"));
  const { state, error } = await toolkit.call("feishu.undo_write", { write_id: (await call()).data.write_id });
  assert.equal(state, "error");
  assert.match(error.message, /no automatic undo/);
});
