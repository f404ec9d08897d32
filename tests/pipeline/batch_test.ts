import assert from "node:assert/strict";
import { addRename, callOnce, createPlanFixture, readName, TOOL } from "../support/plans.ts";
import { connectTestClient, createErrorResponse, createTestToolkit } from "../support/sandbox.ts";

const JOURNAL_TOOLS = ["feishu.list_writes", "feishu.run_batch", "feishu.undo_write"];
const createSend = (to, text = "Reminder") => ({ tool: "im_send_message", arguments: { to, text } });
const createRename = (chat, name = "x") => ({ tool: TOOL, arguments: { chat, name } });

Deno.test("the journal tools come with any write tool, and can be excluded", async () => {
  async function listJournalTools(app, caller) {
    const specs = await createTestToolkit({ app: { tools: ["@default"], ...app } }).toolkit.list(caller);
    return specs.map(({ name }) => name).filter((name) => JOURNAL_TOOLS.includes(name)).sort();
  }
  const writeTools = ["im.send_message"];
  assert.deepEqual(await listJournalTools({ writeTools: [], tools: ["*"] }), []);
  assert.deepEqual(await listJournalTools({ writeTools }), JOURNAL_TOOLS);
  assert.deepEqual(await listJournalTools({ tools: ["*"], expose: "auto" }), JOURNAL_TOOLS.slice(1));
  assert.deepEqual(
    await listJournalTools({ writeTools: [...writeTools, "-feishu.undo_write"] }),
    JOURNAL_TOOLS.slice(0, 2),
  );
  assert.deepEqual(await listJournalTools({ writeTools }, { id: "a", maxRisk: "read" }), []);
  assert.deepEqual(await listJournalTools({ writeTools }, { id: "a", tools: ["im.*"] }), JOURNAL_TOOLS);
});

Deno.test("30 messages take one approval, which shows each of them", async () => {
  await using agent = await connectTestClient();
  const initialCount = agent.sandbox.chats.messages.length;
  const calls = Array.from({ length: 30 }, (_, index) => createSend(index % 2 ? "张三" : "李四", `Reminder ${index}.`));
  const { done, items } = await agent.ok("feishu.run_batch", { calls });
  assert.deepEqual([done, agent.questions.length, agent.sandbox.chats.messages.length - initialCount], [30, 1, 30]);
  assert.equal(new Set(items.map(({ result }) => result.message_id)).size, 30);
  assert.deepEqual(agent.questions[0].match(/Reminder \d+\./g), calls.map((call) => call.arguments.text));
});

Deno.test("every problem is reported with its index, before approval", async () => {
  const authorize = ({ args }) => args.text !== "secret" || "Not that.";
  const app = { writeTools: ["im.send_message"] };
  const { toolkit, sandbox } = createTestToolkit({ app, authorize, approve: assert.fail });
  const { error } = await toolkit.call("feishu.run_batch", {
    calls: [
      createSend("张三"),
      createSend("nobody"),
      { tool: "im_send_message", arguments: { to: "张三" } },
      { tool: "im.list_chats" },
      createRename("oc_project"),
      createSend("张三", "secret"),
      { tool: "feishu.run_batch", arguments: { calls: [createSend("张三")] } },
      { tool: "im_send_message", arguments: { to: "张三", text: "x", dry_run: true } },
    ],
  });
  assert.deepEqual(error.problems.map(({ index, subtype }) => `${index} ${subtype}`), [
    "1 not_found",
    "2 invalid_args",
    "3 invalid_args",
    "4 write_not_allowed",
    "5 authorization_denied",
    "6 invalid_args",
    "7 invalid_args",
  ]);
  assert.ok(sandbox.requests.every(({ path }) => path !== "/im/v1/messages"));
});

Deno.test("a batch is approved at the highest risk among its calls", async () => {
  const risks = [];
  const { toolkit } = createTestToolkit({ app: { approval: "host" }, approve: ({ risk }) => risks.push(risk) > 0 });
  const ordinary = { calls: [createSend("张三")] };
  assert.equal(await toolkit.needsApproval("feishu.run_batch", ordinary), false);
  const { data: { items: [{ result }] } } = await toolkit.call("feishu.run_batch", ordinary);
  const mixed = {
    calls: [createSend("李四"), { tool: "im.recall_message", arguments: { message: result.message_id } }],
  };
  assert.equal(await toolkit.needsApproval("feishu.run_batch", mixed), true);
  assert.equal((await toolkit.call("feishu.run_batch", mixed)).state, "done");
  assert.deepEqual(risks, ["high-risk-write"]);
});

async function overwriteName(context, { chat, name }) {
  context.plan.lock("oc_project", [chat]);
  await context.plan.watch(readName, chat);
  addRename(context, chat, name);
}

Deno.test("calls that rely on the same content are rejected, and others on the same resource compose", async () => {
  const { toolkit, mock } = await createPlanFixture(overwriteName);
  const calls = [createRename("oc_a"), createRename("oc_b"), createRename("oc_a", "y")];
  const { error } = await toolkit.call("feishu.run_batch", { calls });
  assert.deepEqual([error.problems.map(({ index }) => index), mock.writes], [[2], []]);
  assert.match(error.message, /same content as calls\[0\]/);
  assert.equal((await toolkit.call("feishu.run_batch", { calls: calls.slice(0, 2) })).data.done, 2);
});

Deno.test("a failed call does not stop the others, and a repeat runs only what is left", async () => {
  const rejectOnce = callOnce(() => createErrorResponse(4242));
  const { toolkit, mock } = await createPlanFixture(overwriteName, {
    onWrite: ({ chat }) => chat === "oc_b" ? rejectOnce() : undefined,
  });
  const args = { calls: ["oc_a", "oc_b", "oc_c"].map((chat) => createRename(chat)) };
  const { state, data } = await toolkit.call("feishu.run_batch", args);
  assert.deepEqual([state, data.items.map((item) => item.state)], ["partial", ["done", "error", "done"]]);
  assert.equal((await toolkit.call("feishu.run_batch", args)).data.done, 3);
  assert.deepEqual(mock.writes, ["oc_a=x", "oc_c=x", "oc_b=x"]);
});

Deno.test("a batch of 200 counts as one call, and reports the state of each", async () => {
  const { toolkit } = createTestToolkit({ app: { approval: "host" }, rateLimit: 2 });
  const calls = Array.from({ length: 200 }, (_, index) => createSend("oc_project", `${index}`));
  const { state, data } = await toolkit.call("feishu.run_batch", { calls });
  assert.deepEqual([state, data.done, data.items.length, data.truncated], ["done", 200, 200, undefined]);
  assert.equal((await toolkit.call("feishu.run_batch", { calls: [...calls, calls[0]] })).error.subtype, "invalid_args");
});
