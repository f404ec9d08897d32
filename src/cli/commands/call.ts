import process from "node:process";
import { createInterface } from "node:readline";
import { ConfigError } from "../../core/errors.ts";
import type { Approver } from "../../core/options.ts";
import type { ApprovalQuestion, ToolResult } from "../../core/result.ts";
import { getSettingName } from "../../core/settings.ts";
import type { Toolkit } from "../../core/toolkit.ts";
import type { Language } from "../../declaration/tools.ts";
import { createTerminationSignal } from "../../host/shutdown.ts";
import { detectPlatforms } from "../../host/platforms.ts";
import { CARD_TIP } from "../../pipeline/writes/approval_rules.ts";
import { isRecord } from "../../utils/json.ts";
import { suggestName } from "../../utils/suggestions.ts";
import { parseCallLine, readArguments } from "../call/arguments.ts";
import { streamAllPages } from "../call/fetch_all.ts";
import { findMountedTool, findPlatformTool, type FoundTool, listPlatforms, listToolNames } from "../call/lookup.ts";
import { formatToolHelp } from "../call/tool_help.ts";
import { createLocalToolkit } from "../environment.ts";
import { type Command, EXIT_CODES, type Invocation, sanitizeForTerminal } from "../invocation.ts";
import { startProgress } from "../output/progress.ts";
import { printDiagnostic, printResult } from "../output/result.ts";
import { handleOutputErrors } from "../output/stdout.ts";

/** The upper bound of the `maxResultChars` setting. */
const MAX_RESULT_CHARS = 10_000_000;
const APPROVAL_PROMPTS: Record<Language, string> = { en: "Approve?", zh: "是否批准？" };
/** Replaces `CARD_TIP`, because the long connection closes with the command, and a click is never redelivered. */
const CLOSED_CONNECTION_TIP = "A click on the card is lost unless this command or a server is running. Repeat it now " +
  "with the same arguments, and ask the approver to click while it waits (MCP_APPROVAL_WAIT_SECONDS). A reply or a " +
  "reaction does not approve.";

/** Returns false if `signal` aborts before the user answers. */
export async function promptForApproval(
  { message, language }: Pick<ApprovalQuestion, "message" | "language">,
  signal: AbortSignal,
): Promise<boolean> {
  process.stderr.write(`${sanitizeForTerminal(message)}\n${APPROVAL_PROMPTS[language]} [y/N] `);
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^(y|yes|是|批准)$/i.test(value.trim());
}

/**
 * Calls a tool with approval on the terminal, then closes `toolkit`. SIGINT and SIGTERM cancel the call, so a write that
 * has started continues until its resource is consistent, and still has a result.
 */
export async function callOnTerminal(toolkit: Toolkit, name: string, args: unknown): Promise<ToolResult> {
  const signal = createTerminationSignal();
  // Approval requires a TTY, so `yes | feishu-tools call` cannot approve a write.
  const isInteractive = process.stdin.isTTY && process.stderr.isTTY;
  let progress = startProgress(name);
  const promptUser: Approver = (question) => {
    progress.stop();
    return promptForApproval(question, signal).finally(() => progress = startProgress(name));
  };
  const approve = isInteractive ? promptUser : undefined;
  const result = await toolkit.callUntyped(name, args, { approve, signal, onProgress: progress.update });
  progress.stop();
  await toolkit.close();
  if (!toolkit.apps.some(({ settings }) => settings.events === "websocket")) return result;
  return { ...result, tips: result.tips.map((tip) => tip === CARD_TIP ? CLOSED_CONNECTION_TIP : tip) };
}

/** Runs or describes `tool`. `mountToolkit` is the toolkit in which a mounted tool was found. */
async function runTool(tool: FoundTool, invocation: Invocation, mountToolkit?: Toolkit): Promise<number | void> {
  const { spec, platform } = tool;
  const { operands, env, demo } = invocation;
  const line = parseCallLine(operands.slice(1), spec);
  if (line.help) return console.log(await formatToolHelp(tool));
  const { format = invocation.format ?? "json", fetchAll = invocation["fetch-all"] } = line;
  if (fetchAll && (!platform || spec.risk !== "read")) {
    throw new ConfigError(
      `--fetch-all does not apply to ${spec.name}, which is a ${platform ? "write" : "mounted tool"}.`,
    );
  }
  const args = await readArguments(line, spec);
  const overrides = fetchAll && { [getSettingName(platform!.profile, "maxResultChars")]: String(MAX_RESULT_CHARS) };
  const toolkit = mountToolkit ??
    await createLocalToolkit({ FEISHU_FILE_DIRECTORIES: ".", ...env, ...overrides }, demo);
  if (fetchAll && spec.list && isRecord(args)) {
    return await handleOutputErrors(() => streamAllPages(toolkit, { name: spec.name, args, format }));
  }
  const result = await callOnTerminal(toolkit, spec.name, args);
  const exitCode = await printResult(result, format);
  if (!fetchAll || exitCode !== EXIT_CODES.done || !(result.data?.has_more || result.data?.truncated)) return exitCode;
  printDiagnostic(`The output is incomplete, because ${spec.name} did not return everything in one call.`);
  return EXIT_CODES.partial;
}

export const runCall: Command = async (invocation) => {
  const { operands: [name, ...tokens], env, demo, format } = invocation;
  if (!name) {
    throw new ConfigError("The tool name is missing. See `feishu-tools tools` and `feishu-tools call --help`.");
  }
  const platformEnv = demo ? { ...env, MCP_MOUNTS: undefined } : env;
  const platforms = listPlatforms(platformEnv);
  const platformTool = await findPlatformTool(name, platforms);
  if (platformTool) return await runTool(platformTool, invocation);
  if (tokens.includes("--help") && !detectPlatforms(platformEnv).mounts) {
    throw new ConfigError(`There is no tool "${name}". ${suggestName(name, listToolNames(platforms))}`.trim());
  }
  const toolkit = await createLocalToolkit(env, demo);
  try {
    const mountedTool = await findMountedTool(name, toolkit);
    if (mountedTool) return await runTool(mountedTool, invocation, toolkit);
    // The pipeline reports and audits the cause. An array is never valid as arguments, so the tool cannot run.
    return await printResult(await toolkit.callUntyped(name, tokens), format);
  } finally {
    await toolkit.close();
  }
};
