import { text } from "./params.ts";
import type { Tools } from "./tools.ts";

/** The maximum length of a script's source, in characters. */
export const MAX_SCRIPT_LENGTH = 100_000;

/** Returns the declaration of the script tool, in the domain `platform`. `exampleScript` calls one of its reads. */
export function createScriptTools(platform: string, exampleScript: string): Tools {
  return {
    [`${platform}.run_script`]: {
      description: "Run JavaScript over the read tools, to join, group or deduplicate data without reading it. " +
        "`await tools.domain.verb_noun({…})` gives the whole result: a list is in `items`, with no paging.",
      keywords: ["脚本", "代码", "关联两张表", "跨表统计", "查重", "透视", "join", "duplicates", "pivot", "javascript"],
      effect: "read",
      role: "script",
      calls: [],
      params: { script: text("The body of an async function. Return a small result.").max(MAX_SCRIPT_LENGTH) },
      returns: "{ result: unknown; logs?: string[] }",
      presets: ["data"],
      example: { script: exampleScript },
    },
  };
}
