import assert from "node:assert/strict";
import { MockLanguageModelV3 } from "ai/test";
import { runBot } from "../../examples/mention-bot/bot.ts";
import { feishu, Toolkit } from "../../mod.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { createMessageEvent, MESSAGE_TYPE } from "../support/event_consumers.ts";
import { waitUntil } from "../support/hosts.ts";

const USAGE = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** Creates a model that searches for the last word of the prompt, and then answers with the first user's id. */
const createScriptedModel = () =>
  new MockLanguageModelV3({
    doGenerate({ prompt }) {
      const { role, content: [{ text, output }] } = prompt.at(-1);
      const input = JSON.stringify({ query: text?.split(" ").at(-1) });
      const part = role === "user"
        ? { type: "tool-call", toolCallId: "call_1", toolName: "contact_search_users", input }
        : { type: "text", text: `Found ${/ou_\w+/.exec(JSON.stringify(output))}` };
      const finishReason = { unified: role === "user" ? "tool-calls" : "stop" };
      return Promise.resolve({ content: [part], finishReason, usage: USAGE, warnings: [] });
    },
  });

Deno.test("the example bot answers each mention once, and ignores other messages", async () => {
  const sandbox = createSandbox();
  const model = createScriptedModel();
  const userToolkit = new Toolkit({
    apps: [feishu({ ...sandbox.app, login: sandbox.login(), writeTools: ["im.send_message"], approval: "host" })],
  });
  const postMessage = async () =>
    (await userToolkit.call("im.send_message", { to: "oc_project", text: "A question" })).data.message_id;
  const messageIds = [await postMessage(), await postMessage()];
  const listReplies = () => sandbox.chats.messages.filter(({ parent_id }) => parent_id);
  const emitMention = (message_id, name) =>
    sandbox.events.emit(
      MESSAGE_TYPE,
      createMessageEvent("ou_chenjing", `@_user_1 who is ${name}`, {
        message_id,
        chat_id: "oc_project",
        chat_type: "group",
        mentions: [{ key: "@_user_1", id: { open_id: "ou_bot" }, name: "Sandbox" }],
      }),
    );

  const controller = new AbortController();
  const running = runBot(sandbox.app, model, controller.signal);
  await sandbox.events.waitForConnection();
  await postMessage();
  await emitMention(messageIds[0], "张三");
  await emitMention(messageIds[0], "张三");
  await emitMention(messageIds[1], "李四");
  await waitUntil(() => listReplies().length >= 2);
  controller.abort();
  await running;

  assert.deepEqual(listReplies().map(({ parent_id }) => parent_id), messageIds);
  assert.match(listReplies().map(({ content }) => content).join(), /Found ou_zhangsan.*Found ou_lisi/);
  assert.equal(model.doGenerateCalls.length, 4);
  assert.ok(!model.doGenerateCalls[0].tools.some(({ name }) => name.startsWith("im_")));
  assert.equal(sandbox.events.connectionCount, 0);
});
