import { id, integer, list, object, record, text } from "./params.ts";
import { MAX_SCRIPT_LENGTH } from "./script.ts";
import type { Tools } from "./tools.ts";

const ITEMS_TYPE = `{
  done?: number;
  items?: { index: number; tool?: string; state: string; result?: unknown; error?: unknown; tips?: string[] }[];
}`;

/** Returns the declarations of the batch, undo and history tools, in the domain `platform`. They come with any write tool. */
export function journalTools(platform: string): Tools {
  return {
    [`${platform}.run_batch`]: {
      description: "Run up to 200 write calls in order, with one approval. All are checked before any runs.",
      keywords: ["批量", "一次批准", "batch"],
      effect: "write",
      role: "batch",
      undo: `Pass its write_id to ${platform}.undo_write.`,
      calls: [],
      params: {
        calls: list(object({ tool: id(), arguments: record().optional() })).max(200).optional(),
        script: text("Or JavaScript that reads with `await tools.domain.verb_noun({…})` and returns calls.")
          .max(MAX_SCRIPT_LENGTH).optional(),
      },
      oneOf: [["calls", "script"]],
      returns: ITEMS_TYPE,
      example: { calls: [{ tool: "domain_verb_noun", arguments: {} }] },
    },
    [`${platform}.undo_write`]: {
      description: "Undo one of your writes or batches of the last 7 days. What has changed since is left alone.",
      keywords: ["撤销", "恢复", "回退", "undo"],
      effect: "write",
      role: "undo",
      undo: false,
      calls: [],
      params: { write_id: id(`From the write's result or ${platform}.list_writes.`) },
      returns: ITEMS_TYPE,
      example: { write_id: "w_0123456789abcdef0123" },
    },
    [`${platform}.list_writes`]: {
      description: "List your writes of the last 7 days, newest first.",
      keywords: ["操作记录", "写入历史", "history"],
      effect: "read",
      role: "history",
      calls: [],
      params: { limit: integer().range(1, 100).default(20) },
      returns: `{
        items: {
          write_id: string; time: string; tool: string; action: string; target?: string; state: string; undoable: boolean;
        }[];
      }`,
      example: {},
    },
  };
}

/** Whether a tool is one of {@link journalTools}. */
export const isJournalTool = ({ role }: { role?: string }): boolean =>
  role === "batch" || role === "undo" || role === "history";
