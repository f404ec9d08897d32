/**
 * Compiled by the gate and never run. Each `@ts-expect-error` fails the check if its line starts to compile.
 * @module
 */
import { generateText, type LanguageModel } from "ai";
import { aiSdkTools } from "../../src/adapters/ai_sdk.ts";
import { anthropicTools } from "../../src/adapters/anthropic.ts";
import { geminiTools } from "../../src/adapters/gemini.ts";
import { openAiChatTools, openAiResponsesTools } from "../../src/adapters/openai.ts";
import { App, createHttpApp, feishu, type FeishuOptions, type Platform, Toolkit } from "../../mod.ts";
import type { Mount } from "../../src/mcp/mount/mod.ts";
import { wecom, type WecomOptions } from "../../profiles/wecom/app.ts";

declare const options: FeishuOptions;
declare const model: LanguageModel;
declare const modelInput: string;
declare const wecomOptions: WecomOptions;
declare const untyped: Mount;
declare const acme: App<{ "acme.ping": { input: { host: string }; output: { ms: number } } }>;
declare function expectType<Type>(value: Type): void;

const toolkit = new Toolkit({ apps: [feishu(options)] });

export async function checkCallTypes(): Promise<void> {
  const chats = await toolkit.call("im.list_chats");
  expectType<string | undefined>(chats.data?.items[0].name);
  const sent = await toolkit.call("im.send_message", { to: "张三", text: "Hi", dry_run: true }, { approve: "later" });
  expectType<string | undefined>(sent.data?.message_id ?? sent.data?.writes?.[0].path);
  await toolkit.callUntyped(modelInput, modelInput);

  // @ts-expect-error: no such tool
  await toolkit.call("im.list_chat");
  // @ts-expect-error: an arbitrary string requires callUntyped
  await toolkit.call(modelInput, {});
  // @ts-expect-error: it has required arguments
  await toolkit.call("im.send_message");
  // @ts-expect-error: text is required
  await toolkit.call("im.send_message", { to: "张三" });
  // @ts-expect-error: no such argument
  await toolkit.call("im.send_message", { to: "张三", text: "Hi", confirm: true });
  // @ts-expect-error: text is a string
  await toolkit.call("im.send_message", { to: "张三", text: 1 });
  // @ts-expect-error: no such field
  expectType(chats.data?.items[0].title);
  // @ts-expect-error: a read has no dry run
  expectType(chats.data?.writes);
}

export async function checkMultipleAppTypes(): Promise<void> {
  const combined = new Toolkit({ apps: [feishu(options), wecom(wecomOptions), untyped, acme] });
  await combined.call("wecom_contact.get_user", { user: "zhangsan" });
  expectType<number | undefined>((await combined.call("acme.ping", { host: "a" })).data?.ms);
  expectType<boolean | undefined>((await combined.call("im.list_chats")).data?.has_more);
  // @ts-expect-error: an app without types does not weaken the types of the others
  await combined.call("im.list_chat");
  // @ts-expect-error: another toolkit's tool
  await toolkit.call("acme.ping", { host: "a" });

  const tenants = new Toolkit({ apps: [options, options].map((tenant) => feishu(tenant)) });
  await tenants.call("im.list_chats");
  // @ts-expect-error: a list of apps is typed too
  await tenants.call("im.list_chat");

  await new Toolkit({ apps: [untyped] }).call(modelInput);
  expectType<Toolkit>(combined);
  createHttpApp(toolkit, { token: "t" });
}

export async function checkAiSdkTypes(): Promise<void> {
  const { tools, toolApproval, question } = await aiSdkTools(toolkit);
  const { staticToolResults: [result], content: [part] } = await generateText({
    model,
    prompt: "",
    tools,
    toolApproval,
  });
  if (part.type === "tool-approval-request") expectType<string | undefined>((await question(part.toolCall))?.message);
  if (result.toolName === "im_send_message") {
    expectType<string>(result.input.to);
    expectType<string | undefined>(result.output.data?.message_id);
    // @ts-expect-error: no such argument
    expectType(result.input.chat);
    // @ts-expect-error: no such field
    expectType(result.output.data?.items);
  }
  // @ts-expect-error: no such tool
  expectType(tools.im_list_chat);
}

export async function checkAdapterTypes(): Promise<void> {
  for (const { tool, result } of await (await anthropicTools(toolkit)).dispatch({ content: [] })) {
    if (tool === "im.list_chats") expectType<boolean | undefined>(result.data?.has_more);
    // @ts-expect-error: no such field
    if (tool === "im.send_message") expectType(result.data?.items);
    // @ts-expect-error: no such tool
    expectType(tool === "im.list_chat");
  }
  const [chat] = await (await openAiChatTools(toolkit)).dispatch({});
  const [response] = await (await openAiResponsesTools(toolkit)).dispatch({ output: [] });
  const [gemini] = await (await geminiTools(toolkit)).dispatch({});
  // @ts-expect-error: no such field
  if (chat.tool === "im.send_message") expectType(chat.result.data?.items);
  // @ts-expect-error: no such field
  if (response.tool === "im.send_message") expectType(response.result.data?.items);
  // @ts-expect-error: no such field
  if (gemini.tool === "im.send_message") expectType(gemini.result.data?.items);
}

export async function checkEventTypes(): Promise<void> {
  for await (const event of toolkit.events({ types: ["im.message.receive_v1"], chat: "项目群" })) {
    expectType<string | undefined>(event.sender?.name ?? event.cursor);
    // @ts-expect-error: The field is not declared.
    event.user_agent;
  }
  // @ts-expect-error: The type is not declared.
  toolkit.events({ types: ["message"] });
}

/** A platform of the user's own has credentials that `App` does not know. */
export const createOwnApp = (platform: Platform): App => new App(platform, { clientId: "id", tools: ["*"] });
