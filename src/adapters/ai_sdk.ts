/**
 * Adapts a toolkit to the Vercel AI SDK, version 6 or 7. Writes are approved through the SDK's approval flow.
 *
 * ```ts ignore
 * const { tools, toolApproval, prepareStep } = await aiSdkTools(toolkit);
 * const { content } = await generateText({ model, messages, tools, toolApproval, prepareStep });
 * ```
 * @module
 */
import { jsonSchema, type JSONSchema7, type Tool } from "ai";
import { type ToolSpec, toWireName } from "../declaration/compiled.ts";
import type { ToolProvider } from "../core/provider.ts";
import type { ApprovalQuestion, ToolResult } from "../core/result.ts";
import type { ToolInput, ToolName, ToolOutput, WireName } from "../core/tool_types.ts";
import { LOCAL_CALLER, type Toolkit } from "../core/toolkit.ts";
import { AiSdkCallRunner, type AiSdkToolCall, type StepContext } from "./ai_sdk_calls.ts";
import { parseModelArguments } from "../declaration/model_schema.ts";
import { type AdapterOptions, cloneInputSchema, formatResultText } from "./dispatcher.ts";

export type { AdapterOptions, AiSdkToolCall };

/**
 * `Tool` from `ai`.
 * `deno doc --lint` rejects npm types in public signatures, even re-exported ones, unless aliased.
 * @ignore
 */
type SdkTool<Input, Output> = Tool<Input, Output>;

/** The AI SDK's `Tool` objects by wire name. The type has every tool of `Apps`; the object has the listed ones. */
export type AiSdkToolSet<Apps extends readonly ToolProvider[]> = {
  [Name in ToolName<Apps> as WireName<Name>]: SdkTool<ToolInput<Apps, Name>, ToolResult<ToolOutput<Apps, Name>>>;
};

/** Returns an approval request with the question as its `reason`, or undefined if the call needs no approval. */
export type AiSdkApproval = (
  input: unknown,
  step: { toolCallId: string; messages: readonly unknown[] },
) => Promise<{ type: "user-approval"; reason?: string } | undefined>;

/** The options to pass to `generateText`, `streamText` or an agent. */
export interface AiSdkTools<Apps extends readonly ToolProvider[]> {
  /** The `tools` option. Each tool requests approval through `needsApproval`. */
  tools: AiSdkToolSet<Apps>;
  /** The `toolApproval` option of version 7. It sets each approval request's `reason` to the question. */
  toolApproval: { [Name in ToolName<Apps> as WireName<Name>]: AiSdkApproval };
  /**
   * The `prepareStep` option. The SDK does not tell a tool that its call was declined, so this finds each decline in the
   * history, audits it and makes it final. It changes no setting of the step. If you have your own, call this from it.
   */
  prepareStep(step: { messages: readonly unknown[] }): Promise<undefined>;
  /** Returns the question for an approval request's `toolCall`, or undefined once it is answered or has expired. */
  question(toolCall: AiSdkToolCall): Promise<ApprovalQuestion | undefined>;
}

function createSdkTool(spec: ToolSpec, runner: AiSdkCallRunner): Tool<unknown, ToolResult> {
  const toolName = toWireName(spec.name);
  return {
    title: spec.title,
    description: spec.description,
    // The pipeline validates. This only makes the `input` that the host sees match its declared type.
    inputSchema: jsonSchema(cloneInputSchema(spec) as JSONSchema7, {
      validate: (input) => ({ success: true, value: parseModelArguments(input, spec.inputSchema) }),
    }),
    // Some providers default to strict mode, in which the model fills in every optional parameter.
    strict: false,
    needsApproval: (input, step) => runner.prepareApproval({ toolName, toolCallId: step.toolCallId, input }, step),
    execute: (input, step) => runner.runCall({ toolName, toolCallId: step.toolCallId, input }, step),
    toModelOutput({ output }) {
      const text = formatResultText(output);
      if (!output.image) return { type: output.error ? "error-text" : "text", value: text };
      // Version 7 deprecates `image-data` for `file`, which version 6 lacks.
      const { data, mimeType: mediaType } = output.image;
      return { type: "content", value: [{ type: "text", text }, { type: "image-data", data, mediaType }] };
    },
  };
}

function createApprovalCheck(toolName: string, runner: AiSdkCallRunner): AiSdkApproval {
  return async (input, step) => {
    const call = { toolName, toolCallId: step.toolCallId, input };
    if (!await runner.prepareApproval(call, step as StepContext)) return;
    return { type: "user-approval", reason: (await runner.getQuestion(call))?.message };
  };
}

/**
 * Creates the listed tools for one caller. Pending approvals are in the toolkit's store, so a host can call this per
 * request.
 */
export async function aiSdkTools<Apps extends readonly ToolProvider[]>(
  toolkit: Toolkit<Apps>,
  { caller = LOCAL_CALLER }: AdapterOptions = {},
): Promise<AiSdkTools<Apps>> {
  const runner = new AiSdkCallRunner(toolkit, caller);
  const specs = await toolkit.list(caller);
  const mapSpecsByWireName = (createValue: (spec: ToolSpec) => unknown): unknown =>
    Object.fromEntries(specs.map((spec) => [toWireName(spec.name), createValue(spec)]));
  return {
    tools: mapSpecsByWireName((spec) => createSdkTool(spec, runner)) as AiSdkToolSet<Apps>,
    toolApproval: mapSpecsByWireName(({ name }) => createApprovalCheck(toWireName(name), runner)) as AiSdkTools<
      Apps
    >["toolApproval"],
    prepareStep: async (step) => void await runner.recordDeclines(step as StepContext),
    question: (call) => runner.getQuestion(call),
  };
}
