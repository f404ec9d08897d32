/**
 * Adapts a toolkit to Anthropic's tool format, with no dependency on Anthropic's SDK.
 *
 * ```ts ignore
 * const { tools, dispatch } = await anthropicTools(toolkit);
 * const message = await client.messages.create({ model, max_tokens, messages, tools });
 * const content = (await dispatch(message)).map(({ reply }) => reply);
 * ```
 * @module
 */
import type { ToolProvider } from "../core/provider.ts";
import type { ResultImage } from "../core/result.ts";
import type { Toolkit } from "../core/toolkit.ts";
import {
  type AdapterOptions,
  createDispatcher,
  type Dispatcher,
  type Format,
  formatResultText,
  type ObjectSchema,
} from "./dispatcher.ts";

export type { ResultImage };
export type { AdapterOptions, Dispatched, Dispatcher, FormatTypes, ObjectSchema } from "./dispatcher.ts";

/** The Messages format. */
export interface AnthropicMessages {
  /** An entry of `tools`. */
  tool: { name: string; description: string; input_schema: ObjectSchema };
  /** An assistant message. */
  turn: { content: readonly { type: string }[] };
  /** A block of its `content`. */
  call: { type: "tool_use"; id: string; name: string; input: unknown };
  /** A block of the next user message. */
  reply: {
    type: "tool_result";
    tool_use_id: string;
    content: string | [
      { type: "text"; text: string },
      { type: "image"; source: { type: "base64"; media_type: ResultImage["mimeType"]; data: string } },
    ];
    is_error: boolean;
  };
}

const MESSAGES_FORMAT: Format<AnthropicMessages> = {
  formatTools: (tools) => tools.map(({ schema, ...tool }) => ({ ...tool, input_schema: schema })),
  extractCalls: ({ content }) =>
    content.filter((block): block is AnthropicMessages["call"] => block.type === "tool_use"),
  parseCall: ({ name, input }) => ({ name, args: input }),
  formatReply: ({ id }, result) => ({
    type: "tool_result",
    tool_use_id: id,
    content: !result.image ? formatResultText(result) : [
      { type: "text", text: formatResultText(result) },
      { type: "image", source: { type: "base64", media_type: result.image.mimeType, data: result.image.data } },
    ],
    is_error: result.error !== undefined,
  }),
};

/** Creates a dispatcher for the Messages API. */
export function anthropicTools<Apps extends readonly ToolProvider[]>(
  toolkit: Toolkit<Apps>,
  options: AdapterOptions = {},
): Promise<Dispatcher<Apps, AnthropicMessages>> {
  return createDispatcher(toolkit, MESSAGES_FORMAT, options);
}
