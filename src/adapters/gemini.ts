/**
 * Adapts a toolkit to Gemini's tool format, with no dependency on Google's SDK.
 *
 * ```ts ignore
 * const { tools, dispatch } = await geminiTools(toolkit);
 * const response = await client.models.generateContent({ model, contents, config: { tools } });
 * const parts = (await dispatch(response)).map(({ reply }) => reply);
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

/** The `generateContent` format. */
export interface GeminiContent {
  /** The single entry of `tools`, which declares every function. */
  tool: { functionDeclarations: { name: string; description: string; parametersJsonSchema: ObjectSchema }[] };
  /** A response. Only its first candidate is run. */
  turn: { candidates?: readonly { content?: { parts?: readonly { functionCall?: GeminiContent["call"] }[] } }[] };
  /** The `functionCall` of a part. */
  call: { id?: string; name?: string; args?: unknown };
  /** A part of the next user turn. */
  reply: {
    functionResponse: {
      id?: string;
      name?: string;
      response: { output: string } | { error: string };
      parts?: { inlineData: { mimeType: string; data: string } }[];
    };
  };
}

const CONTENT_FORMAT: Format<GeminiContent> = {
  maxTools: 512,
  formatTools(tools) {
    const functionDeclarations = tools.map(({ schema, ...tool }) => ({ ...tool, parametersJsonSchema: schema }));
    return tools.length > 0 ? [{ functionDeclarations }] : [];
  },
  extractCalls: ({ candidates }) =>
    candidates?.[0]?.content?.parts?.flatMap(({ functionCall }) => functionCall ?? []) ?? [],
  parseCall: ({ name = "", args }) => ({ name, args }),
  formatReply({ id, name }, result) {
    const inlineData = result.image?.mimeType === "image/gif" ? undefined : result.image;
    const text = inlineData ? formatResultText(result) : formatTextWithoutImage(result, "Gemini does not accept GIF");
    const response = result.error ? { error: text } : { output: text };
    return { functionResponse: { id, name, response, ...(inlineData && { parts: [{ inlineData }] }) } };
  },
};

/** Creates a dispatcher for `generateContent`. Rejects with a `ConfigError` if more than 512 tools are listed. */
export function geminiTools<Apps extends readonly ToolProvider[]>(
  toolkit: Toolkit<Apps>,
  options: AdapterOptions = {},
): Promise<Dispatcher<Apps, GeminiContent>> {
  return createDispatcher(toolkit, CONTENT_FORMAT, options);
}
