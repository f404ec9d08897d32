import assert from "node:assert/strict";
import { defineOperation, invalid } from "../../src/handler/mod.ts";
import { addRename, createPlanFixture } from "../support/plans.ts";
import { connectTestClient, createErrorResponse, createTestToolkit } from "../support/sandbox.ts";

async function runHandler(handler, { args, ...options } = {}) {
  const loggedErrors = [];
  const { call, mock, sandbox } = await createPlanFixture(handler, {
    onError: (line) => loggedErrors.push(line),
    ...options,
  });
  return { ...await call(args), writes: mock.writes, sandbox, log: loggedErrors.join() };
}

Deno.test("a handler cannot send a write itself", async () => {
  const { error, writes, log } = await runHandler(({ call }) =>
    call("im.v1.chat.update", { path: { chat_id: "oc_project" }, body: { name: "x" } })
  );
  assert.deepEqual([error.category, writes], ["internal", []]);
  assert.match(log, /Pass it to context\.plan\.add/);
});

Deno.test("a handler can neither read nor plan an endpoint that its tool does not declare", async () => {
  const readUndeclared = ({ call }) => call("im.v1.chatMembers.get", { path: { chat_id: "oc_project" } });
  const planUndeclared = ({ plan }) => plan.add("im.v1.chat.delete", { path: { chat_id: "oc_project" } });
  for (const handler of [readUndeclared, planUndeclared]) {
    const { error, log, sandbox } = await runHandler(handler);
    assert.equal(error.category, "internal");
    assert.match(log, /does not declare im\.v1\.chat/);
    assert.deepEqual(sandbox.requests.filter(({ path }) => path.includes("oc_project")), []);
  }
});

Deno.test("an endpoint that is declared only for the undo cannot be part of the write", async () => {
  const { toolkit, sandbox } = createTestToolkit({ app: { approval: "host" }, onError: () => {} });
  const { code } = await toolkit.apps[0].resolveTool("im.send_message");
  code["Handler:im.send_message"] = (_, { plan }) => plan.add("im.v1.message.delete", { path: { message_id: "om_1" } });
  assert.equal((await toolkit.call("im.send_message", { to: "oc_project", text: "x" })).error.category, "internal");
  assert.ok(sandbox.requests.every(({ method }) => method !== "DELETE"));
});

Deno.test("a write never uses the other identity", async () => {
  const { toolkit, sandbox } = createTestToolkit({ app: { approval: "host" } });
  const { endpoints } = await toolkit.apps[0].resolveTool("im.send_message");
  const endpoint = endpoints["im.v1.message.create"];
  const { identities } = endpoint;
  try {
    endpoint.identities = ["tenant"];
    const { error } = await toolkit.call("im.send_message", { to: "oc_project", text: "x" });
    assert.match(error.message, /cannot be called as user/);
    assert.deepEqual(sandbox.requests.filter(({ path }) => path === "/im/v1/messages"), []);
  } finally {
    endpoint.identities = identities;
  }
});

Deno.test("actAs is authorized again, and fails before approval if the identity is not allowed", async () => {
  const renameAsApp = (context) => (context.plan.actAs("tenant"), addRename(context, "oc_project", "x"));
  const identities = [];
  const allowed = await runHandler(renameAsApp, { authorize: ({ identity }) => identities.push(identity) > 0 });
  assert.deepEqual([allowed.data.acted_as, [...new Set(identities)]], ["tenant", ["user", "tenant"]]);
  const denied = await runHandler(renameAsApp, {
    app: { approval: "ask", identities: ["user"] },
    approve: assert.fail,
  });
  assert.deepEqual([denied.error.subtype, denied.writes], ["identity_mismatch", []]);
});

Deno.test("a handler that throws after planning a step fails, also in a dry run, and writes nothing", async () => {
  for (const args of [{}, { dry_run: true }]) {
    const { state, writes } = await runHandler((context) => [...addRename(context, "oc_project", "x")], { args });
    assert.deepEqual([state, writes], ["error", []]);
  }
});

Deno.test("user text that looks like a reference stays text", async () => {
  const name = `~${"0".repeat(32)}.0.name~ $& {name}`;
  const { writes } = await runHandler((context, args) => addRename(context, "oc_project", args.name), {
    args: { name },
  });
  assert.deepEqual(writes, [`oc_project=${name}`]);
});

const echoInput = defineOperation("test.echo_input", (input) => input);

Deno.test("references select fields, items and columns of an earlier output, also inside text", async () => {
  const { writes } = await runHandler((context) => {
    const { items } = context.plan.compute(echoInput, { items: [{ id: "a" }, { id: "b" }] });
    addRename(context, "oc_project", `${items[1].id} of ${items.id} (${items.length})`);
  });
  assert.deepEqual(writes, ["oc_project=b of a,b (2)"]);
});

Deno.test("a step is not sent if a response lacks the field that it refers to", async () => {
  const { state, error, writes } = await runHandler((context) => {
    addRename(context, "oc_sales", `Link: ${addRename(context, "oc_project", "x").share_link}`);
  });
  assert.deepEqual([state, error.message, writes], ["partial", "The API response has no share_link.", [
    "oc_project=x",
  ]]);
});

Deno.test("a rejected optional step makes the result partial, and a step whose condition is false is skipped", async () => {
  const { state, error, writes } = await runHandler((context) => {
    const optional = addRename(context, "oc_denied", "x", { optional: "Not renamed" });
    addRename(context, "oc_skipped", "x", { when: context.plan.ifApplied(optional, true) });
    addRename(context, "oc_project", "x");
  }, { onWrite: ({ chat }) => chat === "oc_denied" ? createErrorResponse(4242) : undefined });
  assert.deepEqual([state, error.message, writes], ["partial", "Not renamed: failure 4242", ["oc_project=x"]]);
});

Deno.test("a response that contradicts the request is not a success", async () => {
  const renameWithEcho = (name) =>
    runHandler((context) => addRename(context, "oc_project", "New name", { verifyEcho: true }), {
      onWrite: () => Response.json({ code: 0, data: { chat: { name } } }),
    });
  const { state, error } = await renameWithEcho("Old name");
  assert.deepEqual([state, error.refused], ["partial", ["name"]]);
  assert.equal((await renameWithEcho("New name ")).state, "done");
});

Deno.test("writeTargets applies to every step before any is sent, also in a dry run", async () => {
  const renameBothChats = (context) => ["oc_project", "oc_sales"].forEach((chat) => addRename(context, chat, "x"));
  for (const args of [{}, { dry_run: true }]) {
    const { state, error, writes } = await runHandler(renameBothChats, { args, app: { writeTargets: ["oc_project"] } });
    assert.deepEqual([state, error.subtype, writes], ["error", "target_not_allowed", []]);
  }
});

Deno.test("a folder in writeTargets allows later writes to a document that the call creates in it", async () => {
  await using agent = await connectTestClient({ app: { writeTargets: ["fldcnOurs"] } });
  agent.sandbox.files.add({ type: "folder", title: "Ours", token: "fldcnOurs", owner: "ou_chenjing" });
  const args = { title: "Plan", markdown: "Hello", folder: "fldcnOurs" };
  assert.ok((await agent.ok("docx.create_document", { ...args, dry_run: true })).writes.length > 1);
  assert.ok((await agent.ok("docx.create_document", args)).url);
});

Deno.test("a Base in writeTargets cannot be copied to a folder that is not in writeTargets", async () => {
  const { toolkit } = createTestToolkit({ app: { approval: "host", writeTargets: ["bascnOurs"] } });
  const { error } = await toolkit.call("bitable.copy_base", {
    base: "https://example.feishu.cn/base/bascnOurs",
    name: "x",
  });
  assert.match(error.message, /the root folder is not among them/);
});

Deno.test("a failure with no applied write is an error, not a partial result", async () => {
  const { state, error, writes } = await runHandler(({ partial }) => void partial(invalid("No.", "Fix it.")));
  assert.deepEqual([state, error.hint, writes], ["error", "Fix it.", []]);
});

const rejectRows = defineOperation("test.reject_rows", (rowCount, { partial }) => {
  for (let row = 0; row < rowCount; row++) partial(invalid(`Row ${row} was rejected.`, "Fix it."));
  throw invalid("The remaining rows were rejected.", "Fix it.");
});

Deno.test("many failures are truncated so that the partial result fits in maxResultChars", async () => {
  const { summary, state, data } = await runHandler((context) => {
    addRename(context, "oc_project", "x");
    context.plan.reportProgress({ created_id: "om_new" });
    for (let row = 0; row < 200; row++) context.partial(invalid(`Row ${row} is empty.`, "Fix it."));
    context.plan.compute(rejectRows, 200);
  }, { app: { maxResultChars: 1000 } });
  assert.deepEqual([state, summary.length <= 1000, data.created_id], ["partial", true, "om_new"]);
});
