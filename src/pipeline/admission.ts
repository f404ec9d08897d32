/**
 * The steps that identify a call's tool and validate its arguments.
 * @module
 */
import { createErrorFactory, invalid } from "../core/errors.ts";
import { toWireName } from "../declaration/compiled.ts";
import { suggestName } from "../utils/suggestions.ts";
import { truncateText } from "../utils/text.ts";
import type { CallContext, ToolRequest } from "./context.ts";

type FoundTool = Pick<CallContext, "availableTools" | "app" | "name" | "metadata">;

export function findTool({ toolkit, caller, name, dispatcher, script }: ToolRequest): FoundTool {
  const availableTools = toolkit.getAvailableTools(caller);
  const matches = availableTools.providers.flatMap((app) => {
    const match = app.findTool(name);
    return match ? { availableTools, app, ...match } : [];
  });
  // Two platforms may declare the same name, as long as at most one enables it.
  const match = matches.find(({ app, name }) => availableTools.callable.get(name) === app) ?? matches[0];
  if (match) return match;
  const names = [...availableTools.callable.keys()].map(toWireName);
  const hint = suggestName(name, names) || (names.length > 0 ? "Use a listed tool." : "No tools are enabled.");
  // MCP reports `unknown_tool` as a protocol error, which is only for the name in the request itself.
  const createError = dispatcher || script ? invalid : createErrorFactory("validation", "unknown_tool");
  throw createError(`There is no tool "${truncateText(name)}".`, hint);
}

export async function resolveTool(call: ToolRequest & FoundTool): Promise<Pick<CallContext, "tool">> {
  return { tool: await call.app.resolveTool(call.name, call) };
}

/** A client may run the read dispatcher without asking its user, so a write must never pass through it. */
export function checkDispatch({ dispatcher, name, metadata: { role, risk } }: ToolRequest & FoundTool): void {
  if (!dispatcher || (role !== "dispatcher" && (dispatcher.risk === "read") === (risk === "read"))) return;
  throw invalid(`${dispatcher.name} does not run ${name}.`, "Use the dispatcher that the search returned as `via`.");
}

export function validateArguments({ tool, input }: Pick<CallContext, "tool" | "input">): Pick<CallContext, "args"> {
  return { args: tool.parseArguments(input) };
}
