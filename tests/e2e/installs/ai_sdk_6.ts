/** A complete tool loop on version 6 of the AI SDK, which has no `toolApproval`. */
import assert from "node:assert/strict";
import { generateText, type ModelMessage } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { feishu, Toolkit } from "@mud/feishu-tools";
import { aiSdkTools } from "@mud/feishu-tools/ai-sdk";
import { createSandbox } from "@mud/feishu-tools/sandbox";

type ModelResponse = Awaited<ReturnType<MockLanguageModelV3["doGenerate"]>>;

function createMockModel(part: ModelResponse["content"][number], unified: "stop" | "tool-calls"): MockLanguageModelV3 {
  const usage = { inputTokens: {}, outputTokens: {} } as ModelResponse["usage"];
  return new MockLanguageModelV3({
    doGenerate: { content: [part], finishReason: { unified, raw: "" }, usage, warnings: [] },
  });
}

const sandbox = createSandbox();
const app = feishu({ ...sandbox.app, login: sandbox.login(), writeTools: ["im.send_message"] });
const { tools, question } = await aiSdkTools(new Toolkit({ apps: [app] }));
const messages: ModelMessage[] = [{ role: "user", content: "Tell 张三 I'm late." }];

const input = JSON.stringify({ to: "张三", text: "I'm late." });
const model = createMockModel({ type: "tool-call", toolCallId: "1", toolName: "im_send_message", input }, "tool-calls");
const { content, response } = await generateText({ model, messages, tools });
const { approvalId, toolCall } = content.find((part) => part.type === "tool-approval-request")!;
assert.match((await question(toolCall))!.message, /张三/);
assert.equal(sandbox.chats.messages.length, 0);

messages.push(...response.messages, {
  role: "tool",
  content: [{ type: "tool-approval-response", approvalId, approved: true }],
});
for (const expected of [/message_id/, /approval_invalid/]) {
  const { response } = await generateText({
    model: createMockModel({ type: "text", text: "Done." }, "stop"),
    messages,
    tools,
  });
  assert.match(JSON.stringify(response.messages), expected);
  assert.equal(sandbox.chats.messages.length, 1);
}
console.log("  a loop on the AI SDK 6");
