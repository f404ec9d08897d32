/** Checks each adapter against its provider's types. It is compiled and never run. */
import type Anthropic from "@anthropic-ai/sdk";
import type { GoogleGenAI } from "@google/genai";
import type OpenAI from "openai";
import type { Toolkit } from "@mud/feishu-tools";
import { anthropicTools } from "@mud/feishu-tools/anthropic";
import { geminiTools } from "@mud/feishu-tools/gemini";
import { openAiChatTools, openAiResponsesTools } from "@mud/feishu-tools/openai";

declare const toolkit: Toolkit;
declare const model: string;

export async function checkOpenAiChat({ chat }: OpenAI): Promise<void> {
  const { tools, dispatch, run } = await openAiChatTools(toolkit);
  const { choices: [{ message }] } = await chat.completions.create({ model, messages: [], tools });
  await chat.completions.create({ model, messages: (await dispatch(message)).map(({ reply }) => reply) });
  for (const call of message.tool_calls ?? []) if (call.type === "function") await run(call);
}

export async function checkOpenAiResponses({ responses }: OpenAI): Promise<void> {
  const { tools, dispatch, run } = await openAiResponsesTools(toolkit);
  const response = await responses.create({ model, input: [], tools });
  await responses.create({ model, input: (await dispatch(response)).map(({ reply }) => reply) });
  for (const item of response.output) if (item.type === "function_call") await run(item);
}

export async function checkAnthropic({ messages }: Anthropic): Promise<void> {
  const { tools, dispatch, run } = await anthropicTools(toolkit);
  const message = await messages.create({ model, max_tokens: 1, messages: [], tools });
  const content = (await dispatch(message)).map(({ reply }) => reply);
  await messages.create({ model, max_tokens: 1, messages: [{ role: "user", content }] });
  for (const block of message.content) if (block.type === "tool_use") await run(block);
}

export async function checkGemini({ models }: GoogleGenAI): Promise<void> {
  const { tools, dispatch, run } = await geminiTools(toolkit);
  const response = await models.generateContent({ model, contents: [], config: { tools } });
  const parts = (await dispatch(response)).map(({ reply }) => reply);
  await models.generateContent({ model, contents: [{ role: "user", parts }] });
  for (const call of response.functionCalls ?? []) await run(call);
}
