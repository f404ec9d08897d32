/**
 * Adapts a toolkit to OpenAI's two tool formats, with no dependency on OpenAI's SDK.
 *
 * ```ts ignore
 * const { tools, dispatch } = await openAiResponsesTools(toolkit);
 * const response = await client.responses.create({ model, input, tools });
 * const outputs = (await dispatch(response)).map(({ reply }) => reply);
 * ```
 * @module
 */
import type { ToolProvider } from "../core/provider.ts";
import type { Toolkit } from "../core/toolkit.ts";
import {
  type AdapterOptions,
  createDispatcher,
  type Dispatcher,
  type Format,
  formatResultText,
  formatTextWithoutImage,
  type ObjectSchema,
} from "./dispatcher.ts";

export type { AdapterOptions, Dispatched, Dispatcher, FormatTypes, ObjectSchema } from "./dispatcher.ts";

/** The Chat Completions format, which most other providers also accept. */
export interface OpenAiChat {
  /** An entry of `tools`. */
  tool: { type: "function"; function: { name: string; description: string; parameters: ObjectSchema } };
  /** An assistant message. */
  turn: { tool_calls?: readonly { type: string }[] | null };
  /** An entry of its `tool_calls`. */
  call: { type: "function"; id: string; function: { name: string; arguments: string } };
  /** A tool message. */
  reply: { role: "tool"; tool_call_id: string; content: string };
}

/** The Responses format. */
export interface OpenAiResponses {
  /** An entry of `tools`. */
  tool: { type: "function"; name: string; description: string; parameters: ObjectSchema; strict: false };
  /** A response. */
  turn: { output: readonly { type: string }[] };
  /** An item of its `output`. */
  call: { type: "function_call"; call_id: string; name: string; arguments: string };
  /** An item of the next request's `input`. */
  reply: { type: "function_call_output"; call_id: string; output: string };
}

/** The Responses format with `images: true`. */
export interface OpenAiResponsesWithImages extends Omit<OpenAiResponses, "reply"> {
  /** An item of the next request's `input`. Its `output` is an array if the result has an image. */
  reply: {
    type: "function_call_output";
    call_id: string;
    output: string | [{ type: "input_text"; text: string }, { type: "input_image"; image_url: string }];
  };
}

const CHAT_FORMAT: Format<OpenAiChat> = {
  maxTools: 128,
  formatTools: (tools) =>
    tools.map(({ schema, ...tool }) => ({ type: "function", function: { ...tool, parameters: schema } })),
  extractCalls: ({ tool_calls }) =>
    (tool_calls ?? []).filter((call): call is OpenAiChat["call"] => call.type === "function"),
  parseCall: (call) => ({ name: call.function.name, args: call.function.arguments || undefined }),
  formatReply: ({ id }, result) => ({
    role: "tool",
    tool_call_id: id,
    content: formatTextWithoutImage(result, "a Chat Completions tool message can contain only text"),
  }),
};

const RESPONSES_FORMAT: Format<OpenAiResponses> = {
  // This API may default to strict mode, in which the model fills in every optional parameter.
  formatTools: (tools) =>
    tools.map(({ schema, ...tool }) => ({ type: "function", ...tool, parameters: schema, strict: false })),
  extractCalls: ({ output }) => output.filter((item): item is OpenAiResponses["call"] => item.type === "function_call"),
  parseCall: (call) => ({ name: call.name, args: call.arguments || undefined }),
  formatReply: ({ call_id }, result) => ({
    type: "function_call_output",
    call_id,
    output: formatTextWithoutImage(result, "the host has not set the adapter option `images`"),
  }),
};

const RESPONSES_FORMAT_WITH_IMAGES: Format<OpenAiResponsesWithImages> = {
  ...RESPONSES_FORMAT,
  formatReply: ({ call_id }, result) => ({
    type: "function_call_output",
    call_id,
    output: !result.image ? formatResultText(result) : [
      { type: "input_text", text: formatResultText(result) },
      { type: "input_image", image_url: `data:${result.image.mimeType};base64,${result.image.data}` },
    ],
  }),
};

/** Creates a dispatcher for Chat Completions. Rejects with a `ConfigError` if more than 128 tools are listed. */
export function openAiChatTools<Apps extends readonly ToolProvider[]>(
  toolkit: Toolkit<Apps>,
  options: AdapterOptions = {},
): Promise<Dispatcher<Apps, OpenAiChat>> {
  return createDispatcher(toolkit, CHAT_FORMAT, options);
}

/** Creates a dispatcher for the Responses API, whose replies pass a result's image to the model. */
export function openAiResponsesTools<Apps extends readonly ToolProvider[]>(
  toolkit: Toolkit<Apps>,
  options: AdapterOptions & { images: true },
): Promise<Dispatcher<Apps, OpenAiResponsesWithImages>>;
/** Creates a dispatcher for the Responses API, whose replies are text. */
export function openAiResponsesTools<Apps extends readonly ToolProvider[]>(
  toolkit: Toolkit<Apps>,
  options?: AdapterOptions,
): Promise<Dispatcher<Apps, OpenAiResponses>>;
export function openAiResponsesTools<Apps extends readonly ToolProvider[]>(
  toolkit: Toolkit<Apps>,
  options: AdapterOptions & { images?: true } = {},
): Promise<Dispatcher<Apps, OpenAiResponsesWithImages>> {
  return createDispatcher(toolkit, options.images ? RESPONSES_FORMAT_WITH_IMAGES : RESPONSES_FORMAT, options);
}
