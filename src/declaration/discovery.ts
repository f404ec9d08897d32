import type { Tools } from "./tools.ts";
import { id, integer, record } from "./params.ts";

/** Returns the declarations of the discovery tools, in the domain `platform`. */
export function discoveryTools(platform: string): Tools {
  const readDefaults = { effect: "read", calls: [], handler: true } as const;
  const dispatcherDefaults = {
    keywords: [],
    calls: [],
    role: "dispatcher",
    params: { tool: id("Its name."), arguments: record("As its schema says.").optional() },
    example: { tool: "domain_verb_noun" },
  } as const;
  return {
    [`${platform}.tool_search`]: {
      ...readDefaults,
      role: "search",
      description: "Find the enabled tools for a job, with their schemas.",
      keywords: ["找工具", "搜索工具", "有什么工具"],
      params: { query: id("The job, in Chinese or English.").max(300), limit: integer().range(1, 10).default(5) },
      returns: `{ tools: { name: string; description: string; risk: string; parameters: unknown; via?: string }[] }`,
      presets: ["default"],
      example: { query: "send a message" },
    },
    [`${platform}.capability_lookup`]: {
      ...readDefaults,
      description: "Tell whether something is possible: there is a tool for it, only the platform's API has it, " +
        "or neither. Use it before telling the user that it cannot be done.",
      keywords: ["能不能", "是否支持", "有没有接口", "supported"],
      params: { query: id("The capability. English words find the most.").max(300) },
      returns: `{
        status: "curated" | "not_curated" | "unknown" | "absent";
        tools?: { name: string; enabled: boolean }[];
        methods?: string[];
        areas?: { name: string; state: string; reason?: string }[];
      }`,
      example: { query: "payroll" },
    },
    [`${platform}.schema_read`]: {
      ...readDefaults,
      description: "Read the route and request fields of any method of the platform's API. It cannot call one.",
      keywords: ["接口文档", "接口参数", "api schema", "endpoint"],
      params: { method: id("A dotted method name, as the capability look-up gives it.") },
      returns: "{ http: string; route: string; request: string; tools: string[] }",
      example: { method: "domain.resource.get" },
    },
    [`${platform}.guidance_read`]: {
      ...readDefaults,
      description: "Read how a domain's tools fit together, and its pitfalls.",
      keywords: ["使用指南", "怎么用", "注意事项", "guide", "help"],
      params: { topic: id('A domain, or "domain/topic" as its guide lists it.') },
      returns: "{ markdown: string; topics?: string[] }",
      long: "markdown",
      presets: ["default", "data"],
      example: { topic: platform },
    },
    [`${platform}.call_read`]: {
      ...dispatcherDefaults,
      effect: "read",
      description: `Run a read tool that ${platform}.tool_search found and that is not listed.`,
    },
    [`${platform}.call_write`]: {
      ...dispatcherDefaults,
      effect: "high-risk-write",
      undo: false,
      description: `Run a write tool that ${platform}.tool_search found and that is not listed.`,
    },
  };
}
