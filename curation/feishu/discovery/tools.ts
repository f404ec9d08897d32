import {
  createScriptTools,
  discoveryTools,
  id,
  integer,
  journalTools,
  type Tools,
} from "../../../src/declaration/mod.ts";

export const tools: Tools = {
  ...discoveryTools("feishu"),
  ...journalTools("feishu"),
  ...createScriptTools("feishu", "const { items } = await tools.im.list_chats({ max_items: 1 }); return items.length;"),
  "knowledge.search": {
    description: "Search the knowledge base that this server's operator connected, for passages to quote.",
    keywords: ["知识检索", "知识问答", "查资料", "rag", "retrieve"],
    effect: "read",
    calls: [],
    handler: true,
    needs: "retriever",
    params: { query: id("A question or keywords.").max(1000), limit: integer().range(1, 20).default(5) },
    returns: "{ passages: { text: string; title?: string; url?: string }[] }",
    presets: ["default"],
    example: { query: "报销标准" },
  },
};
