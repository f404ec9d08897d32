/**
 * The logic that all provider formats share: listing tools and running a model's tool calls.
 * @module
 */
import { type Schema, type ToolSpec, toWireName } from "../declaration/compiled.ts";
import { toModelSchema } from "../declaration/model_schema.ts";
import type { ToolProvider } from "../core/provider.ts";
import type { Caller } from "../core/caller.ts";
import { ConfigError } from "../core/errors.ts";
import type { Approver, CallOptions } from "../core/options.ts";
import type { ToolResult } from "../core/result.ts";
import type { ToolName, ToolOutput } from "../core/tool_types.ts";
import type { Toolkit } from "../core/toolkit.ts";

/** The options that every adapter accepts. */
export interface AdapterOptions {
  /** The caller that lists and runs the tools. Defaults to the local user. */
  caller?: Caller;
}

/** A tool's parameters, as JSON Schema. */
export type ObjectSchema = Schema & { type: "object" };

/** A completed call. Checking `tool` narrows the type of `result`; it is undefined for a mounted or unknown tool. */
export type Dispatched<Apps extends readonly ToolProvider[], Reply> =
  & { reply: Reply }
  & (
    | { [Name in ToolName<Apps>]: { tool: Name; result: ToolResult<ToolOutput<Apps, Name>> } }[ToolName<Apps>]
    | { tool: undefined; result: ToolResult<never> }
  );

/** The types of one provider's format. */
export interface FormatTypes {
  /** An entry of a request's `tools`. */
  tool: unknown;
  /** A model response, which may contain tool calls. */
  turn: unknown;
  /** One tool call. */
  call: unknown;
  /** The tool result to send to the model for one call. */
  reply: unknown;
}

/** A toolkit in one provider's format. */
export interface Dispatcher<Apps extends readonly ToolProvider[], Types extends FormatTypes> {
  /** The value of the request's `tools`. */
  tools: Types["tool"][];
  /** Runs every call in `turn`, and returns the outcomes in the same order. A failed call also has a `reply`. */
  dispatch(
    turn: Types["turn"],
    options?: { approve?: Approver; signal?: AbortSignal },
  ): Promise<Dispatched<Apps, Types["reply"]>[]>;
  /** Runs one call. Use it if the host has its own tools too, or answers approvals asynchronously. */
  run(call: Types["call"], options?: Omit<CallOptions, "caller">): Promise<Dispatched<Apps, Types["reply"]>>;
}

/** Converts tools, calls and results to and from one provider's format. */
export interface Format<Types extends FormatTypes> {
  /** The maximum number of tools in a request. */
  maxTools?: number;
  formatTools(tools: { name: string; description: string; schema: ObjectSchema }[]): Types["tool"][];
  extractCalls(turn: Types["turn"]): Types["call"][];
  parseCall(call: Types["call"]): { name: string; args: unknown };
  formatReply(call: Types["call"], result: ToolResult): Types["reply"];
}

/** Formats a result for the model: the JSON summary, then one tip per line. */
export const formatResultText = ({ summary, tips }: ToolResult<unknown>): string => [summary, ...tips].join("\n");

/** Like {@link formatResultText}, for a format that cannot carry the result's image because of `reason`. */
export const formatTextWithoutImage = (result: ToolResult<unknown>, reason: string): string =>
  formatResultText(result) + (result.image ? `\nThe image is not shown, because ${reason}. Tell the user.` : "");

/** Clones the input schema, because frameworks mutate schemas and all callers share the original. */
export const cloneInputSchema = ({ inputSchema }: ToolSpec): ObjectSchema => ({
  ...structuredClone(toModelSchema(inputSchema)),
  type: "object",
});

export async function createDispatcher<Apps extends readonly ToolProvider[], Types extends FormatTypes>(
  toolkit: Toolkit<Apps>,
  format: Format<Types>,
  { caller }: AdapterOptions,
): Promise<Dispatcher<Apps, Types>> {
  type FormatDispatcher = Dispatcher<Apps, Types>;
  const specs = await toolkit.list(caller);
  const { maxTools = Infinity } = format;
  if (specs.length > maxTools) {
    throw new ConfigError(
      `This API accepts at most ${maxTools} tools, but ${specs.length} are listed. ` +
        "Enable fewer, or set expose to auto.",
    );
  }
  const toolsByName = new Map(
    toolkit.apps.flatMap(({ tools }) =>
      Object.entries(tools).flatMap(([tool, { risk }]) =>
        [tool, toWireName(tool)].map((name) => [name, { tool, risk }] as const)
      )
    ),
  );

  const runCall: FormatDispatcher["run"] = async (call, options) => {
    const { name, args } = format.parseCall(call);
    const result = await toolkit.callUntyped(name, args, { ...options, caller });
    return { tool: toolsByName.get(name)?.tool, result, reply: format.formatReply(call, result) } as Awaited<
      ReturnType<FormatDispatcher["run"]>
    >;
  };
  const dispatchTurn: FormatDispatcher["dispatch"] = async (turn, { approve, signal } = {}) => {
    const calls = format.extractCalls(turn);
    const options = { approve, signal };
    const isReadOnly = calls.every((call) => toolsByName.get(format.parseCall(call).name)?.risk === "read");
    if (isReadOnly) return await Promise.all(calls.map((call) => runCall(call, options)));
    // Run sequentially: a call may depend on an earlier write, and the user answers one question at a time.
    const outcomes = [];
    for (const call of calls) outcomes.push(await runCall(call, options));
    return outcomes;
  };
  const tools = specs.map((spec) => ({
    name: toWireName(spec.name),
    description: spec.description,
    schema: cloneInputSchema(spec),
  }));
  return { tools: format.formatTools(tools), dispatch: dispatchTurn, run: runCall };
}
