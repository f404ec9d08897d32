import assert from "node:assert/strict";
import { anthropicTools } from "../../src/adapters/anthropic.ts";
import { geminiTools } from "../../src/adapters/gemini.ts";
import { openAiChatTools, openAiResponsesTools } from "../../src/adapters/openai.ts";
import { createTestToolkit } from "../support/sandbox.ts";

const SEND_CALL = ["im_send_message", { to: "张三", text: "我晚到十分钟。" }];
const AUTO_EXPOSE_OPTIONS = { app: { expose: "auto" } };

/** The expected shapes of each format: a tool, a call, a turn that also has other content, and a reply. */
const FORMATS = {
  "OpenAI chat": {
    createDispatcher: openAiChatTools,
    createTools: (name, description, parameters) => [{ type: "function", function: { name, description, parameters } }],
    createCall: (name, args, id) => ({
      type: "function",
      id,
      function: { name, arguments: JSON.stringify(args) ?? "" },
    }),
    createTurn: (calls) => ({ role: "assistant", tool_calls: [{ type: "custom", id: "x" }, ...calls] }),
    createReply: (content, id) => ({ role: "tool", tool_call_id: id, content }),
  },
  "OpenAI responses": {
    createDispatcher: openAiResponsesTools,
    createTools: (
      name,
      description,
      parameters,
    ) => [{ type: "function", name, description, parameters, strict: false }],
    createCall: (name, args, call_id) => ({
      type: "function_call",
      call_id,
      name,
      arguments: JSON.stringify(args) ?? "",
    }),
    createTurn: (calls) => ({ output: [{ type: "reasoning" }, ...calls] }),
    createReply: (output, call_id) => ({ type: "function_call_output", call_id, output }),
  },
  Anthropic: {
    createDispatcher: anthropicTools,
    createTools: (name, description, input_schema) => [{ name, description, input_schema }],
    createCall: (name, input, id) => ({ type: "tool_use", id, name, input }),
    createTurn: (calls) => ({ content: [{ type: "text", text: "Let me see." }, ...calls] }),
    createReply: (content, tool_use_id, is_error) => ({ type: "tool_result", tool_use_id, content, is_error }),
  },
  Gemini: {
    createDispatcher: geminiTools,
    createTools: (name, description, parametersJsonSchema) => [{
      functionDeclarations: [{ name, description, parametersJsonSchema }],
    }],
    createCall: (name, args, id) => ({ id, name, args }),
    createTurn: (calls) => ({
      candidates: [{
        content: { parts: [{ text: "Let me see." }, ...calls.map((functionCall) => ({ functionCall }))] },
      }],
    }),
    createReply: (text, id, isError, name) => ({
      functionResponse: { id, name, response: isError ? { error: text } : { output: text } },
    }),
  },
};

for (const [title, format] of Object.entries(FORMATS)) {
  const createTurn = (...calls) =>
    format.createTurn(calls.map(([name, args], index) => format.createCall(name, args, `c${index}`)));

  Deno.test(`${title}: a caller can list and run only its own tools`, async () => {
    const { toolkit } = createTestToolkit({ approve: () => true });
    const caller = { id: "a", tools: ["im.list_chats"] };
    const [{ description, inputSchema }] = await toolkit.list(caller);
    const dispatcher = await format.createDispatcher(toolkit, { caller });
    assert.deepEqual(dispatcher.tools, format.createTools("im_list_chats", description, inputSchema));
    assert.equal((await dispatcher.dispatch(createTurn(SEND_CALL)))[0].result.error.subtype, "tool_not_allowed");
    assert.deepEqual((await format.createDispatcher(toolkit, { caller: { id: "b", tools: [] } })).tools, []);
  });

  Deno.test(`${title}: each call has a reply that includes its tips, even if it fails`, async () => {
    const { dispatch } = await format.createDispatcher(createTestToolkit(AUTO_EXPOSE_OPTIONS).toolkit);
    const [list, preview, unknown] = await dispatch(
      createTurn(["im_list_chats"], [SEND_CALL[0], { ...SEND_CALL[1], dry_run: true }], ["constructor", {}]),
    );
    assert.deepEqual([list.tool, preview.tool, unknown.tool], ["im.list_chats", "im.send_message", undefined]);
    assert.match(list.result.summary, /项目群/);
    assert.deepEqual(
      preview.reply,
      format.createReply(`${preview.result.summary}\nNothing was written.`, "c1", false, SEND_CALL[0]),
    );
    assert.deepEqual(unknown.reply, format.createReply(unknown.result.summary, "c2", true, "constructor"));
    assert.equal(unknown.result.error.subtype, "unknown_tool");
    assert.deepEqual(await dispatch(createTurn()), []);
  });

  Deno.test(`${title}: a write requires one approval, directly or through feishu_call_write`, async () => {
    const { toolkit, sandbox } = createTestToolkit(AUTO_EXPOSE_OPTIONS);
    const { dispatch } = await format.createDispatcher(toolkit);
    const turn = createTurn(SEND_CALL, ["feishu_call_write", { tool: SEND_CALL[0], arguments: SEND_CALL[1] }]);
    const sentCountsAtApproval = [];
    const getErrorSubtypes = async (approve) =>
      (await dispatch(turn, { approve })).map(({ result }) => result.error?.subtype);
    assert.deepEqual(await getErrorSubtypes(), ["approval_unavailable", "approval_unavailable"]);
    assert.deepEqual(await getErrorSubtypes(() => false), ["declined", "declined"]);
    await getErrorSubtypes(() => sentCountsAtApproval.push(sandbox.chats.messages.length) > 0);
    assert.deepEqual(sentCountsAtApproval, [0, 1]);
    assert.equal(sandbox.chats.messages.length, 2);
  });

  Deno.test(`${title}: run supports deferred approval`, async () => {
    const { toolkit, sandbox } = createTestToolkit(AUTO_EXPOSE_OPTIONS);
    const { run } = await format.createDispatcher(toolkit);
    const call = format.createCall(...SEND_CALL, "c");
    const { result: { approval: { ticket } }, reply } = await run(call, { approve: "later" });
    assert.ok(!JSON.stringify(reply).includes(ticket));
    assert.equal((await run(call, { answer: { ticket, approved: true } })).result.state, "done");
    assert.equal(sandbox.chats.messages.length, 1);
  });
}

Deno.test("exceeding an API's tool limit throws a ConfigError", async () => {
  await assert.rejects(openAiChatTools(createTestToolkit().toolkit), {
    name: "ConfigError",
    message: /at most 128 tools/,
  });
});

Deno.test("arguments that are not valid JSON return invalid_args", async () => {
  const { run } = await openAiResponsesTools(createTestToolkit(AUTO_EXPOSE_OPTIONS).toolkit);
  const { result } = await run({ type: "function_call", call_id: "c", name: SEND_CALL[0], arguments: '{"to": "张' });
  assert.equal(result.error.subtype, "invalid_args");
});

Deno.test("dispatch asks once for a batch and once for its undo", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const { dispatch } = await anthropicTools(toolkit);
  const previewCounts = [];
  const approve = ({ previews }) => previewCounts.push(previews.length) > 0;
  const dispatchCall = async (name, input) =>
    (await dispatch({ content: [{ type: "tool_use", id: "1", name, input }] }, { approve }))[0];
  const calls = ["张三", "李四"].map((to) => ({ tool: "im_send_message", arguments: { to, text: "Hi" } }));
  const { tool, result } = await dispatchCall("feishu_run_batch", { calls });
  await dispatchCall("feishu_undo_write", { write_id: result.data.write_id });
  assert.deepEqual([tool, previewCounts], ["feishu.run_batch", [2, 2]]);
  assert.deepEqual(sandbox.chats.messages.map(({ deleted }) => deleted), [true, true]);
});
