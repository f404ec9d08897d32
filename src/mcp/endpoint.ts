import {
  createMcpHandler,
  isLegacyRequest,
  type McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { getByPath, isRecord, parseJson } from "../utils/json.ts";
import type { Caller } from "../core/caller.ts";
import type { Toolkit } from "../core/toolkit.ts";
import { recordCancellation, watchCancellation } from "./cancellation.ts";
import { createScopedServer, type ExecutionContext, type McpOptions, type ServerScope } from "./server.ts";

/** Fits a document of one million Chinese characters, even if the client escapes each as `\uXXXX`. */
const MAX_BODY_BYTES = 8 * 1024 * 1024;
const HTTP_CLIENT_CLOSED_REQUEST = 499;
/** Bounds the store writes that one request can cause. */
const MAX_BATCH_SIZE = 100;
const SESSION_HEADER = "mcp-session-id";

interface RequestScope {
  /** Must already be authenticated. */
  caller: Caller;
  executionContext?: ExecutionContext;
  /** Returns the response that rejects a call of the tool `name` at the HTTP level, if there is one. */
  checkToolCall?(name: string): Response | undefined;
}

/** Handles one MCP request of either protocol era. */
export type Endpoint = (request: Request, scope: RequestScope) => Promise<Response>;

/** Returns undefined if the body exceeds `MAX_BODY_BYTES`. */
async function readBodyText(request: Request): Promise<string | undefined> {
  const contentLength = Number(request.headers.get("content-length"));
  if (contentLength > 0) return contentLength <= MAX_BODY_BYTES ? await request.text() : undefined;
  const decoder = new TextDecoder();
  let text = "";
  let byteCount = 0;
  for await (const chunk of request.body ?? []) {
    byteCount += chunk.length;
    if (byteCount > MAX_BODY_BYTES) return;
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}

/** Returns the values of the parameter `name` in the messages of `body` that have `method`. `body` may be a batch. */
function readParameters(body: unknown, method: string, name: string): unknown[] {
  return [body].flat().slice(0, MAX_BATCH_SIZE).filter((message) => getByPath(message, ["method"]) === method)
    .map((message) => getByPath(message, ["params", name])).filter((value) => value !== undefined);
}

/** Responds to a 2025 client with plain JSON. The SDK's fallback opens an event stream, a third of a call's cost. */
async function respondWithJson(server: McpServer, request: Request, parsedBody: unknown): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await new Promise((resolve, reject) => {
      request.signal.addEventListener(
        "abort",
        () => resolve(new Response(null, { status: HTTP_CLIENT_CLOSED_REQUEST })),
      );
      transport.handleRequest(request, { parsedBody }).then(resolve, reject);
    });
  } finally {
    await server.close();
  }
}

export function createEndpoint(toolkit: Toolkit, options: McpOptions): Endpoint {
  const createServer = (context: ServerScope): McpServer =>
    createScopedServer(toolkit, { ...options, ...context, isStateless: true });
  const handler = createMcpHandler(({ authInfo }) => createServer(authInfo!.extra!.scope as ServerScope));
  function forwardToHandler(request: Request, parsedBody: unknown, scope: ServerScope): Promise<Response> {
    const authInfo = { token: "", clientId: "", scopes: [], extra: { scope } };
    return handler.fetch(request, { authInfo, parsedBody });
  }

  async function serveLegacyRequest(request: Request, body: unknown, scope: RequestScope): Promise<Response> {
    const session = { callerId: scope.caller.id, sessionId: request.headers.get(SESSION_HEADER) };
    for (const requestId of readParameters(body, "notifications/cancelled", "requestId")) {
      await recordCancellation(toolkit.store, { ...session, requestId });
    }
    const serverScope: ServerScope = {
      ...scope,
      watchCancellation: (requestId) => watchCancellation(toolkit.store, { ...session, requestId }),
    };
    // Progress notifications need the event stream.
    const response = isRecord(body) && getByPath(body, ["params", "_meta", "progressToken"]) === undefined
      ? await respondWithJson(createServer(serverScope), request, body)
      : await forwardToHandler(request, body, serverScope);
    // The session holds no state. It only distinguishes the request ids of one caller's clients.
    if (getByPath(body, ["method"]) === "initialize") response.headers.set(SESSION_HEADER, crypto.randomUUID());
    return response;
  }

  return async (request, { checkToolCall, ...scope }) => {
    if (request.method !== "POST") return await forwardToHandler(request, undefined, scope);
    const text = await readBodyText(request);
    if (text === undefined) {
      const error = { code: -32000, message: `The request body exceeds ${MAX_BODY_BYTES} bytes.` };
      return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 413 });
    }
    const body = parseJson(text) ?? null;
    for (const name of readParameters(body, "tools/call", "name")) {
      const rejection = typeof name === "string" && checkToolCall?.(name);
      if (rejection) return rejection;
    }
    // Only 2026 clients send `Mcp-Method`.
    const isLegacy = body !== null && !request.headers.has("mcp-method") && await isLegacyRequest(request, body);
    return await (isLegacy ? serveLegacyRequest : forwardToHandler)(request, body, scope);
  };
}
