import { choice, labels, text, type Tools, type Views } from "../../../src/declaration/mod.ts";
import { person } from "../shared/people.ts";

const TYPES = ["docx", "sheet", "bitable", "slides", "file", "folder"];
const HIT_TYPES = [...TYPES, "doc", "mindnote", "wiki", "catalog", "shortcut"];

export const views: Views = {
  Unhighlighted: { takes: "string", gives: "string" },
};

export const tools: Tools = {
  "search.find_documents": {
    description: "Search the titles and text of documents, wiki pages and files.",
    keywords: ["搜文档", "找文件", "查知识库", "搜索云文档", "查资料", "查制度", "look up", "knowledge base"],
    effect: "read",
    calls: ["search.v2.docWiki.search"],
    handler: true,
    params: {
      query: text().max(50),
      only: choice(["wiki", "drive"]).optional(),
      type: choice(TYPES).optional(),
      owner: person().optional(),
    },
    list: true,
    returns: [
      {
        title: "title_highlighted as Unhighlighted",
        type: labels("result_meta.doc_types", Object.fromEntries(HIT_TYPES.map((type) => [type.toUpperCase(), type]))),
      },
      "result_meta.url",
      {
        snippet: "summary_highlighted as Unhighlighted",
        owner: "result_meta.owner_name",
        edited_at: "result_meta.update_time as Seconds",
      },
    ],
    header: ["total", "notice"],
    presets: ["default", "docs", "drive"],
    example: { query: "报销标准" },
  },
};
