import { generateText, type LanguageModel, stepCountIs } from "ai";
import { feishu, Toolkit } from "@mud/feishu-tools";
import { aiSdkTools } from "@mud/feishu-tools/ai-sdk";

/** Anyone in a chat can prompt the model, so it gets only tools whose results every employee may see. */
const MODEL_TOOLS = ["contact.search_users", "calendar.find_free_slots"];

/** Answers each message that mentions the bot, and each direct message to it, until `signal` aborts. */
export async function runBot(
  appOptions: Parameters<typeof feishu>[0],
  model: LanguageModel,
  signal?: AbortSignal,
): Promise<void> {
  const app = feishu({
    events: "websocket",
    ...appOptions,
    tools: ["feishu.wait_for_events", "im.list_messages", ...MODEL_TOOLS],
    writeTools: ["im.reply_message"],
    approval: "host",
  });
  const toolkit = new Toolkit({ apps: [app] });
  try {
    for await (const event of toolkit.events({ types: ["im.message.receive_v1"] }, { signal, onTip: console.warn })) {
      const { message_id, sender, text, mentions_bot, direct } = event;
      if (!message_id || !sender || !text || !(mentions_bot || direct)) continue;
      const caller = { id: sender.id, requester: sender.id, tools: MODEL_TOOLS };
      const { tools } = await aiSdkTools(toolkit, { caller });
      const system = `You are a bot in a Feishu chat. Answer briefly.\n${toolkit.instructions(caller)}`;
      const answer = await generateText({ model, system, prompt: text, tools, stopWhen: stepCountIs(5) })
        .catch((error) => console.error(`No answer to ${message_id}: ${error}`));
      if (!answer?.text) continue;
      const { error } = await toolkit.call("im.reply_message", { message: message_id, text: answer.text });
      if (error) console.error(`The reply to ${message_id} failed: ${error.message}`);
    }
  } finally {
    await toolkit.close();
  }
}
