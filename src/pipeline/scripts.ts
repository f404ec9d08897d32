/**
 * Connects scripts to the pipeline: `run_script`, and the `script` parameter of `run_batch`.
 * @module
 */
import { createErrorFactory, ToolError } from "../core/errors.ts";
import { isExcluded } from "../core/selection.ts";
import { createScriptError } from "../script/errors.ts";
import type { ScriptRuntime } from "../script/protocol.ts";
import { runScript, type ScriptResult } from "../script/run.ts";
import { truncateText } from "../utils/text.ts";
import { type CallContext, ExecutionState, type Outcome } from "./context.ts";

const RETURN_HINT = "script is the body of an async function: end it with a top-level `return`.";

async function loadRuntime({ toolkit: { loadQuickJs } }: CallContext): Promise<ScriptRuntime> {
  if (loadQuickJs) return (await import("../script/inline.ts")).createInlineRuntime(await loadQuickJs());
  return (await import("../script/thread.ts")).threadRuntime;
}

/** Runs the call's `script`. It holds none of the caller's `concurrency` permits, because its reads need them. */
async function evaluateScript(call: CallContext): Promise<ScriptResult> {
  const { toolkit, caller, deadline, args, now, availableTools, app: { settings: { timeZone, language } } } = call;
  const toolNames = [...availableTools.callable]
    .filter(([name, { tools }]) => tools[name].risk === "read" && !tools[name].role).map(([name]) => name);
  const runtime = await loadRuntime(call);
  return await toolkit.scriptSemaphore.run(
    caller.id,
    deadline,
    () =>
      runScript({ source: args.script as string, toolNames, now, timeZone, locale: language }, {
        runtime,
        deadline,
        callTool: (name, input, { signal, maxResultChars }) =>
          toolkit.callFromScript(name, input, { caller, signal, script: { maxResultChars } }),
      }),
  );
}

export async function runScriptTool(call: CallContext): Promise<Outcome> {
  const { value, logs, tips } = await evaluateScript(call);
  if (value === undefined && logs.length === 0) throw createScriptError("The script returned no value.", RETURN_HINT);
  const execution = new ExecutionState();
  for (const tip of tips) execution.tips.add(tip);
  if (value === undefined) execution.tips.add(`The script returned no value. ${RETURN_HINT}`);
  return { execution, data: { result: value ?? null, ...logs.length > 0 && { logs } } };
}

/** A batch needs no setting to take a script, but excluding the script tool disables scripts here too. */
function checkScriptsAllowed({ app: { tools, settings }, caller }: CallContext): void {
  const patterns = [...settings.tools, ...caller.tools ?? []];
  const name = Object.keys(tools).find((name) => tools[name].role === "script")!;
  if (!isExcluded(patterns, name, tools[name])) return;
  throw createErrorFactory("policy", "tool_not_allowed")(`${name} is excluded, so script is too.`, "Pass calls.");
}

/** Runs a batch's `script`, and returns its validated list of calls with the tips for the batch's result. */
export async function runBatchScript(call: CallContext): Promise<{ calls: unknown[]; tips: string[] }> {
  checkScriptsAllowed(call);
  const { value, logs, tips } = await evaluateScript(call);
  const hint =
    "Nothing was written. End the script with `return [{ tool, arguments }, …]`, of at most 200 writes. Put all rows of a table in one write.";
  if (!Array.isArray(value)) {
    throw createScriptError(`The script returned ${truncateText(`${JSON.stringify(value)}`)}, not an array.`, hint);
  }
  if (logs.length > 0) tips.push(`The script's log: ${logs.join("\n")}`);
  try {
    return { calls: value.length > 0 ? call.tool.parseArguments({ calls: value }).calls as unknown[] : [], tips };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    throw createScriptError(`The script returned an invalid list of ${value.length} calls: ${error.message}`, hint);
  }
}
