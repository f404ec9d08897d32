/**
 * The `history` and `undo` commands. They call each platform's `list_writes` and `undo_write`, so policy applies.
 * @module
 */
import { ConfigError } from "../../core/errors.ts";
import type { ToolResult } from "../../core/result.ts";
import type { Toolkit } from "../../core/toolkit.ts";
import { createLocalToolkit } from "../environment.ts";
import { type Command, EXIT_CODES, sanitizeForTerminal } from "../invocation.ts";
import { printResult } from "../output/result.ts";
import { formatTable } from "../table.ts";
import { callOnTerminal } from "./call.ts";

const HISTORY_LIMIT = 20;
/** The maximum `limit` of `list_writes`. */
const UNDO_SEARCH_LIMIT = 100;
const HEADER = ["WRITE_ID", "TIME", "STATE", "UNDOABLE", "ACTION", "TARGET"];

/** An item of `list_writes`, with the name of its platform. */
interface ListedWrite {
  platform: string;
  write_id: string;
  time: string;
  action: string;
  target?: string;
  state: string;
  undoable: boolean;
}

/** Returns the platforms that enable `tool`. If none does, returns one whose error will name the required setting. */
function selectPlatforms({ apps }: Toolkit, tool: "list_writes" | "undo_write"): string[] {
  const candidates = apps.filter(({ profile, tools }) => `${profile.name}.${tool}` in tools);
  if (candidates.length === 0) {
    throw new ConfigError(`${tool} requires a Feishu or WeCom app. See \`feishu-tools help settings\`.`);
  }
  const enabled = candidates.filter(({ profile, enabled }) => enabled.has(`${profile.name}.${tool}`));
  return (enabled.length > 0 ? enabled : [candidates[0]]).map(({ profile }) => profile.name);
}

/** Returns the latest `limit` writes of all platforms, newest first, or the result of the listing that failed. */
async function listWrites(toolkit: Toolkit, limit: number): Promise<ListedWrite[] | ToolResult> {
  const writes: ListedWrite[] = [];
  for (const platform of selectPlatforms(toolkit, "list_writes")) {
    const result = await toolkit.callUntyped(`${platform}.list_writes`, { limit });
    if (result.error) return result;
    writes.push(...(result.data!.items as ListedWrite[]).map((write) => ({ ...write, platform })));
  }
  return writes.sort((left, right) => Date.parse(right.time) - Date.parse(left.time)).slice(0, limit);
}

function formatRow({ write_id, time, state, undoable, action, target = "" }: ListedWrite): string[] {
  return [write_id, time.slice(0, 19).replace("T", " "), state, undoable ? "yes" : "no", action, target];
}

export const runHistory: Command = async ({ env, demo }) => {
  const writes = await listWrites(await createLocalToolkit(env, demo), HISTORY_LIMIT);
  if (!Array.isArray(writes)) return printResult(writes);
  console.log(writes.length > 0 ? formatTable([HEADER, ...writes.map(formatRow)]) : "No writes in the last 7 days.");
};

export const runUndo: Command = async ({ operands: [writeId], env, demo }) => {
  const toolkit = await createLocalToolkit(env, demo);
  const listing = await listWrites(toolkit, UNDO_SEARCH_LIMIT);
  // An explicit id is usable even if `list_writes` is excluded, or if the write is too old to be listed.
  if (!Array.isArray(listing) && writeId === undefined) return printResult(listing);
  const writes = Array.isArray(listing) ? listing : [];
  const write = writes.find(({ write_id, undoable }) => writeId === undefined ? undoable : write_id === writeId);
  if (!write && writeId === undefined) {
    console.error("No recent write can be undone. See `feishu-tools history`.");
    return EXIT_CODES.failed;
  }
  if (write) {
    const subject = [write.action, write.target].filter(Boolean).join(" · ").replace(/\s+/g, " ");
    console.error(sanitizeForTerminal(`Undoing ${write.write_id} of ${write.time}: ${subject}`));
  }
  const platform = write?.platform ?? selectPlatforms(toolkit, "undo_write")[0];
  const result = await callOnTerminal(toolkit, `${platform}.undo_write`, { write_id: write?.write_id ?? writeId });
  if (writeId === undefined && result.state === "error" && result.error?.category === "conflict") {
    console.error("To undo an earlier write, pass its WRITE_ID from `feishu-tools history`.");
  }
  return printResult(result);
};
