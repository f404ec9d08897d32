import assert from "node:assert/strict";
import { generateText, simulateStreamingMiddleware, stepCountIs, streamText, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { aiSdkTools } from "../../src/adapters/ai_sdk.ts";
import { toModelSchema } from "../../src/declaration/model_schema.ts";
import { createMemoryStore, Toolkit } from "../../mod.ts";
import { createTestToolkit, NOW } from "../support/sandbox.ts";

const MESSAGE_ARGS = { to: "张三", text: "我晚到十分钟。" };
const SEND_CALL = ["im_send_message", MESSAGE_ARGS];
const USAGE = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** Creates a model that makes one of `calls` per step, then responds with the last tool output as text. */
function createScriptedModel(...calls) {
  let step = 0;
  return new MockLanguageModelV3({
    doGenerate({ prompt }) {
      const [toolName, input, toolCallId = `call_${step}`] = calls[step] ?? [];
      const part = step++ < calls.length
        ? { type: "tool-call", toolCallId, toolName, input: JSON.stringify(input) }
        : { type: "text", text: JSON.stringify(prompt.at(-1).content.at(-1).output) };
      const finishReason = { unified: toolName ? "tool-calls" : "stop" };
      return Promise.resolve({ content: [part], finishReason, usage: USAGE, warnings: [] });
    },
  });
}

/** Simulates one request to a stateless host. `appendAnswer` returns the history with the user's approval response. */
async function runTurn(toolkit, model, { messages = [{ role: "user", content: "Go." }], caller, ...options } = {}) {
  const { tools, toolApproval, prepareStep, question } = await aiSdkTools(toolkit, { caller });
  const result = await generateText({
    model,
    messages,
    tools,
    toolApproval,
    prepareStep,
    stopWhen: stepCountIs(9),
    ...options,
  });
  const requests = result.steps.flatMap(({ content }) => content).filter(({ type }) =>
    type === "tool-approval-request"
  );
  const history = [...messages, ...result.responseMessages];
  const appendAnswer = (approved) => {
    const content = requests.map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved }));
    return JSON.parse(JSON.stringify([...history, { role: "tool", content }]));
  };
  return { modelText: result.text, requests, history, appendAnswer, question };
}

for (const [variant, options] of [["with toolApproval", {}], ["with the tools alone", { toolApproval: undefined }]]) {
  Deno.test(`a full loop ${variant} runs a read, then a write after one approval`, async () => {
    const records = [];
    const { toolkit, sandbox } = createTestToolkit({ audit: (record) => records.push(record), approve: assert.fail });
    const model = createScriptedModel(["im_list_chats", {}], SEND_CALL);
    const first = await runTurn(toolkit, model, options);
    assert.equal(first.requests.length, 1);
    assert.match((await first.question(first.requests[0].toolCall)).message, /张三[^]*我晚到十分钟/);
    assert.equal(sandbox.chats.messages.length, 0);

    const second = await runTurn(toolkit, model, { ...options, messages: first.appendAnswer(true) });
    assert.deepEqual(second.requests, []);
    assert.equal(sandbox.chats.messages.length, 1);
    assert.match(second.modelText, /"type":"text".*message_id/);
    assert.equal(await first.question(first.requests[0].toolCall), undefined);
    assert.deepEqual(records.map(({ outcome, approvedBy }) => [outcome, approvedBy]), [
      ["done", undefined],
      ["waiting", undefined],
      ["done", "person"],
    ]);
  });
}

Deno.test("a streamed loop sets the request's reason to the question, and writes after approval", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const { tools, toolApproval } = await aiSdkTools(toolkit);
  const model = wrapLanguageModel({ model: createScriptedModel(SEND_CALL), middleware: simulateStreamingMiddleware() });
  const messages = [{ role: "user", content: "Go." }];
  const first = streamText({ model, messages, tools, toolApproval });
  const { approvalId, reason } = (await first.content).find(({ type }) => type === "tool-approval-request");
  assert.match(reason, /^Allow this in Feishu\?[^]*张三/);
  messages.push(...await first.responseMessages, {
    role: "tool",
    content: [{ type: "tool-approval-response", approvalId, approved: true }],
  });
  assert.match(await streamText({ model, messages, tools, toolApproval }).text, /message_id/);
  assert.equal(sandbox.chats.messages.length, 1);
});

Deno.test("a denied approval writes nothing", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const model = createScriptedModel(SEND_CALL);
  const { appendAnswer } = await runTurn(toolkit, model);
  assert.match((await runTurn(toolkit, model, { messages: appendAnswer(false) })).modelText, /execution-denied/);
  assert.equal(sandbox.chats.messages.length, 0);
});

Deno.test("a decline is audited once, and stays declined if the history later approves", async () => {
  const records = [];
  const { toolkit, sandbox } = createTestToolkit({ audit: (record) => records.push(record) });
  const { appendAnswer, question, requests } = await runTurn(toolkit, createScriptedModel(SEND_CALL));
  await runTurn(toolkit, createScriptedModel(["im_list_chats", {}]), { messages: appendAnswer(false) });
  assert.deepEqual(records.map(({ outcome }) => outcome), ["waiting", "declined", "done"]);
  assert.equal(await question(requests[0].toolCall), undefined);
  const { modelText } = await runTurn(toolkit, createScriptedModel(), { messages: appendAnswer(true) });
  assert.match(modelText, /error-text.*declined/);
  assert.equal(sandbox.chats.messages.length, 0);
});

Deno.test("without prepareStep, a decline in the history overrides a later approval", async () => {
  const records = [];
  const { toolkit, sandbox } = createTestToolkit({ audit: (record) => records.push(record) });
  const { appendAnswer } = await runTurn(toolkit, createScriptedModel(SEND_CALL));
  const messages = [...appendAnswer(false), appendAnswer(true).at(-1)];
  await runTurn(toolkit, createScriptedModel(), { messages, prepareStep: undefined });
  assert.deepEqual([records.at(-1).outcome, sandbox.chats.messages.length], ["declined", 0]);
});

Deno.test("a call that reuses a declined call's id can be approved", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const model = createScriptedModel([...SEND_CALL, "same"], [...SEND_CALL, "same"]);
  const second = await runTurn(toolkit, model, { messages: (await runTurn(toolkit, model)).appendAnswer(false) });
  await runTurn(toolkit, model, { messages: second.appendAnswer(true) });
  assert.equal(sandbox.chats.messages.length, 1);
});

Deno.test("a repeat of an interrupted write resumes it without a new approval, and returns its result", async () => {
  let isResponseLost = true;
  const intercept = async ({ pathname }, _init, forward) => {
    if (!isResponseLost || !pathname.endsWith("/im/v1/messages")) return;
    await forward();
    throw new TypeError("connection reset");
  };
  const { toolkit, sandbox } = createTestToolkit({ intercept });
  const { error } = await toolkit.call("im.send_message", MESSAGE_ARGS, { approve: () => true });
  assert.equal(error.subtype, "outcome_unknown");
  isResponseLost = false;
  const { requests, modelText } = await runTurn(toolkit, createScriptedModel(SEND_CALL));
  assert.match(modelText, /"type":"text".*message_id/);
  assert.deepEqual([requests, sandbox.chats.messages.length], [[], 1]);
});

const BATCH_CALL = ["feishu_run_batch", {
  calls: ["张三", "李四"].map((to) => ({ tool: "im_send_message", arguments: { to, text: "Hi" } })),
}];

Deno.test("a batch and its undo each require one approval, which shows every call", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const listDeletedFlags = () => sandbox.chats.messages.map(({ deleted }) => deleted === true);
  async function runApprovedCall(call, expectedFlagsBefore) {
    const { requests, appendAnswer } = await runTurn(toolkit, createScriptedModel(call));
    assert.deepEqual([requests.length, listDeletedFlags()], [1, expectedFlagsBefore]);
    assert.ok(["张三", "李四"].every((name) => requests[0].reason.includes(name)));
    return (await runTurn(toolkit, createScriptedModel(), { messages: appendAnswer(true) })).modelText;
  }
  const [write_id] = /w_[\da-f]{20}/.exec(await runApprovedCall(BATCH_CALL, []));
  await runApprovedCall(["feishu_undo_write", { write_id }], [false, false]);
  assert.deepEqual(listDeletedFlags(), [true, true]);
});

Deno.test("with host approval, a batch requires approval only if it has a high-risk call", async () => {
  const { toolkit, sandbox } = createTestToolkit({ app: { approval: "host" } });
  assert.deepEqual((await runTurn(toolkit, createScriptedModel(BATCH_CALL))).requests, []);
  const recall = { tool: "im_recall_message", arguments: { message: sandbox.chats.messages[0].message_id } };
  const model = createScriptedModel(["feishu_run_batch", { calls: [...BATCH_CALL[1].calls, recall] }]);
  assert.match((await runTurn(toolkit, model)).requests[0].reason, /Risk: High risk/);
  assert.equal(sandbox.chats.messages.length, 2);
});

Deno.test("a question larger than one stored value is stored", async () => {
  const memory = createMemoryStore();
  const swap = (key, change) => (assert.ok(new Blob([change.to ?? ""]).size < 65_536), memory.swap(key, change));
  const { toolkit } = createTestToolkit({ store: { ...memory, swap } });
  const text = "周报".repeat(4000);
  const calls = ["张三", "李四"].map((to) => ({ tool: "im_send_message", arguments: { to, text } }));
  const { requests } = await runTurn(toolkit, createScriptedModel(["feishu_run_batch", { calls }]));
  assert.equal(requests[0].reason.split(text).length, 3);
});

Deno.test("an approval is consumed once, even by concurrent requests", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const { appendAnswer } = await runTurn(toolkit, createScriptedModel(SEND_CALL));
  const replayApproval = () => runTurn(toolkit, createScriptedModel(), { messages: appendAnswer(true) });
  const turns = [...await Promise.all([replayApproval(), replayApproval()]), await replayApproval()];
  assert.equal(turns.filter(({ modelText }) => /error-text.*approval_invalid/.test(modelText)).length, 2);
  assert.equal(sandbox.chats.messages.length, 1);
});

const HISTORY_EDITS = {
  "other arguments": ["我晚到十分钟。", "我辞职了。"],
  "a call with no approval request": ["call_0", "call_9"],
};
for (const [label, [from, to]] of Object.entries(HISTORY_EDITS)) {
  Deno.test(`a history edited to approve ${label} writes nothing`, async () => {
    const { toolkit, sandbox } = createTestToolkit();
    const { appendAnswer } = await runTurn(toolkit, createScriptedModel(SEND_CALL));
    const messages = JSON.parse(JSON.stringify(appendAnswer(true)).replaceAll(from, to));
    assert.match((await runTurn(toolkit, createScriptedModel(), { messages })).modelText, /approval_invalid/);
    assert.equal(sandbox.chats.messages.length, 0);
  });
}

Deno.test("an approval is valid only for its caller and for ten minutes", async () => {
  let now = NOW;
  const { toolkit, sandbox } = createTestToolkit({ now: () => now });
  const submitApproval = async ({ appendAnswer }, caller) =>
    (await runTurn(toolkit, createScriptedModel(), { messages: appendAnswer(true), caller })).modelText;
  const pendingTurn = await runTurn(toolkit, createScriptedModel(SEND_CALL));
  assert.match(await submitApproval(pendingTurn, { id: "someone else" }), /approval_invalid/);
  now += 601_000;
  assert.match(await submitApproval(pendingTurn), /approval_invalid/);
  assert.equal(sandbox.chats.messages.length, 0);
});

Deno.test("an approval applies to the chat that it showed, even if the name now resolves to another", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const { appendAnswer } = await runTurn(
    toolkit,
    createScriptedModel(["im_send_message", { to: "项目群", text: "Hi" }]),
  );
  const otherToolkit = createTestToolkit({ store: toolkit.store, app: { fetch: sandbox.fetch } }).toolkit;
  const group = sandbox.chats.all.find(({ name }) => name === "项目群");
  const busy = sandbox.chats.addBusyChat(0);
  [group.name, busy.name] = [busy.name, group.name];
  await runTurn(otherToolkit, createScriptedModel(), { messages: appendAnswer(true) });
  assert.deepEqual(sandbox.chats.messages.map(({ chat_id }) => chat_id), [group.chat_id]);
});

Deno.test("instances that share a store share approvals", async () => {
  const store = createMemoryStore();
  const { toolkit, sandbox } = createTestToolkit({ store });
  const { appendAnswer } = await runTurn(toolkit, createScriptedModel(SEND_CALL));
  await runTurn(new Toolkit({ apps: toolkit.apps, store }), createScriptedModel(), { messages: appendAnswer(true) });
  assert.equal(sandbox.chats.messages.length, 1);
});

Deno.test("execute without an approval response writes nothing, with or without a pending approval", async () => {
  const { toolkit, sandbox } = createTestToolkit({ approve: () => true });
  const { im_send_message: tool } = (await aiSdkTools(toolkit)).tools;
  const step = { toolCallId: "call_0", messages: [] };
  const resultWithoutQuestion = await tool.execute(MESSAGE_ARGS, step);
  assert.equal(await tool.needsApproval(MESSAGE_ARGS, step), true);
  for (const result of [resultWithoutQuestion, await tool.execute(MESSAGE_ARGS, step)]) {
    assert.equal(result.error.subtype, "approval_unavailable");
    assert.equal(result.approval, undefined);
  }
  const { appendAnswer } = await runTurn(toolkit, createScriptedModel(SEND_CALL));
  assert.equal(
    (await tool.execute(MESSAGE_ARGS, { ...step, messages: appendAnswer(false) })).error.subtype,
    "declined",
  );
  assert.equal(sandbox.chats.messages.length, 0);
});

for (const status of ["approved", "not-applicable"]) {
  Deno.test(`a host that marks every call ${status} writes nothing`, async () => {
    const { toolkit, sandbox } = createTestToolkit();
    assert.match(
      (await runTurn(toolkit, createScriptedModel(SEND_CALL), { toolApproval: () => status })).modelText,
      /approval_unavailable/,
    );
    assert.equal(sandbox.chats.messages.length, 0);
  });
}

Deno.test("a call that reuses an approved call's id requires a new approval", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const model = createScriptedModel([...SEND_CALL, "same"], [...SEND_CALL, "same"]);
  const second = await runTurn(toolkit, model, { messages: (await runTurn(toolkit, model)).appendAnswer(true) });
  assert.equal(second.requests.length, 1);
  assert.equal(sandbox.chats.messages.length, 1);
});

Deno.test("dry runs and writes that fail planning request no approval", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const cases = [[{ dry_run: "yes" }, /dry_run/], [{ to: "无此人" }, /not_found/], [
    { text: null },
    /text is required/,
  ]];
  for (const [overrides, expected] of cases) {
    const { requests, modelText } = await runTurn(
      toolkit,
      createScriptedModel(["im_send_message", { ...MESSAGE_ARGS, ...overrides }]),
    );
    assert.deepEqual(requests, []);
    assert.match(modelText, expected);
  }
  assert.equal(sandbox.chats.messages.length, 0);
});

Deno.test("with host approval, a write runs only in execute, and a high-risk write requires approval", async () => {
  const { toolkit, sandbox } = createTestToolkit({ app: { approval: "host" } });
  const { tools } = await aiSdkTools(toolkit);
  assert.equal(await tools.im_send_message.needsApproval(MESSAGE_ARGS, { toolCallId: "a", messages: [] }), false);
  assert.deepEqual(sandbox.requests, []);
  const { data } = await tools.im_send_message.execute(MESSAGE_ARGS, { toolCallId: "a", messages: [] });
  const { requests } = await runTurn(toolkit, createScriptedModel(["im_recall_message", { message: data.message_id }]));
  assert.match(requests[0].reason, /Risk: High risk/);
});

Deno.test("the approval question for feishu_call_write names the inner tool", async () => {
  const { toolkit, sandbox } = createTestToolkit({ app: { expose: "auto" } });
  const dispatchArgs = { tool: SEND_CALL[0], arguments: MESSAGE_ARGS };
  assert.match(
    (await runTurn(toolkit, createScriptedModel(["feishu_call_read", dispatchArgs]))).modelText,
    /does not run/,
  );
  const { requests: [{ toolCall }], question, appendAnswer } = await runTurn(
    toolkit,
    createScriptedModel(["feishu_call_write", dispatchArgs]),
  );
  assert.equal((await question(toolCall)).tool, "im.send_message");
  assert.equal(sandbox.chats.messages.length, 0);
  await runTurn(toolkit, createScriptedModel(), { messages: appendAnswer(true) });
  assert.equal(sandbox.chats.messages.length, 1);
});

Deno.test("the model receives the caller's tools, and the SDK does not alter their schemas", async () => {
  const { toolkit } = createTestToolkit();
  const caller = { id: "a", tools: ["bitable.add_records"] };
  const model = createScriptedModel(["bitable_add_records", {}]);
  const [{ inputSchema }, ...journalTools] = await toolkit.list(caller);
  await runTurn(toolkit, model, { caller });
  const listedTools = model.doGenerateCalls[0].tools.map((tool) => [tool.name, tool.inputSchema]);
  assert.deepEqual(listedTools, [
    ["bitable_add_records", toModelSchema(inputSchema)],
    ...["feishu_list_writes", "feishu_run_batch", "feishu_undo_write"].map((
      name,
      index,
    ) => [name, toModelSchema(journalTools[index].inputSchema)]),
  ]);
});

Deno.test("the SDK requests no approval if approvalPage.always is set", async () => {
  const { toolkit, sandbox } = createTestToolkit({
    approvalPage: { always: true, url: () => "https://host.invalid/approve" },
  });
  const { requests, modelText } = await runTurn(toolkit, createScriptedModel(SEND_CALL));
  assert.deepEqual(requests, []);
  assert.match(modelText, /host.invalid/);
  assert.equal(sandbox.chats.messages.length, 0);
});
