import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  type InputRequiredResult,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import ENGINE_TRANSLATIONS from "../../assets/engine/translations.json" with { type: "json" };
import { getDomain, type ToolSpec, toWireName } from "../declaration/compiled.ts";
import { toModelSchema } from "../declaration/model_schema.ts";
import { getByPath, type UnknownRecord } from "../utils/json.ts";
import type { Caller } from "../core/caller.ts";
import { APPROVAL_TTL_MS } from "../pipeline/writes/approval_rules.ts";
import type { CallOptions } from "../core/options.ts";
import type { ToolResult } from "../core/result.ts";
import type { Toolkit } from "../core/toolkit.ts";
import { VERSION } from "../utils/version.ts";
import type { CancellationWatcher } from "./cancellation.ts";

/** Options for serving a toolkit over MCP. */
export interface McpOptions {
  /** Also sends output schemas and `structuredContent`. Defaults to false: many clients pass the model both forms. */
  structuredContent?: boolean;
}

/** Extends the lifetime of a request on hosts that cancel its work when the client disconnects. */
export interface ExecutionContext {
  /** Keeps the host running until `promise` settles. */
  waitUntil?(promise: Promise<unknown>): void;
}

/** What a server knows about its client and its transport. */
export interface ServerScope {
  caller?: Caller;
  executionContext?: ExecutionContext;
  /** Set if the server handles one HTTP request, and so cannot notify its client later. */
  isStateless?: boolean;
  /** Replaces the transport's signal, for a protocol in which a disconnect is not a cancellation. */
  watchCancellation?(requestId: string | number): CancellationWatcher;
}

const APPROVAL_REQUEST_KEY = "approval";
const LIST_TTL_MS = 5 * 60_000;

function toMcpTool(spec: ToolSpec, { structuredContent }: McpOptions): Tool {
  const isRead = spec.risk === "read";
  return {
    name: toWireName(spec.name),
    title: spec.title,
    description: spec.description,
    inputSchema: toModelSchema(spec.inputSchema) as Tool["inputSchema"],
    ...(structuredContent && { outputSchema: spec.outputSchema as Tool["outputSchema"] }),
    annotations: {
      readOnlyHint: isRead,
      destructiveHint: spec.destructive === true,
      idempotentHint: isRead,
      openWorldHint: !spec.local,
    },
  };
}

function supportsFormElicitation(capabilities: ClientCapabilities | undefined): boolean {
  const modes = capabilities?.elicitation;
  // An elicitation capability that declares no mode implies form mode.
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

function readApprovalAnswer({ mcpReq }: ServerContext): CallOptions["answer"] {
  const response = mcpReq.inputResponses?.[APPROVAL_REQUEST_KEY];
  if (response === undefined) return;
  const action = getByPath(response, ["action"]);
  const approved = action === "accept" && getByPath(response, ["content", "approve"]) === true;
  return { ticket: String(mcpReq.requestState() ?? ""), approved, dismissed: action === "cancel" };
}

function createProgressReporter({ mcpReq }: ServerContext): CallOptions["onProgress"] {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return;
  // `progress` must increase, and an empty page adds no items, so it counts pages.
  let progress = 0;
  return (itemCount) => {
    const params = { progressToken, progress: ++progress, message: `${itemCount} items so far` };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

function toMcpResult(result: ToolResult, { structuredContent }: McpOptions): CallToolResult | InputRequiredResult {
  const { summary, tips, error, data, detail, approval } = result;
  // A batch reports its calls in `problems`. An unknown tool there is a bad argument, which the model must see.
  if (error?.subtype === "unknown_tool" && !("problems" in error)) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${error.message} ${error.hint}`);
  }
  if (approval) {
    const { language } = approval.question;
    const { $approve: title, $approve_description: description } = ENGINE_TRANSLATIONS;
    const elicitation = inputRequired.elicit({
      message: approval.question.message,
      requestedSchema: {
        type: "object",
        properties: { approve: { type: "boolean", title: title[language], description: description[language] } },
        // Some clients accept a form that has no required field without showing it.
        required: ["approve"],
      },
    });
    return inputRequired({ inputRequests: { [APPROVAL_REQUEST_KEY]: elicitation }, requestState: approval.ticket });
  }
  return {
    content: [
      ...[summary, ...tips.length > 0 ? [tips.join("\n")] : []].map((text) => ({ type: "text" as const, text })),
      ...result.image ? [{ type: "image" as const, ...result.image }] : [],
    ],
    ...(error && { isError: true }),
    ...(structuredContent && !error && data && { structuredContent: JSON.parse(summary) as UnknownRecord }),
    ...(detail !== undefined && { _meta: { detail } }),
  };
}

/**
 * `McpServer` from `@modelcontextprotocol/server`.
 * `deno doc --lint` rejects npm types in public signatures, even re-exported ones, unless aliased.
 * @ignore
 */
type SdkMcpServer = McpServer;

/**
 * Creates an `McpServer` of `@modelcontextprotocol/server` for one caller. It is stateless, so a host can create one
 * per request. Each tool call is passed to `executionContext`, so that the host does not stop between the steps of a
 * write when the client disconnects.
 */
export function createMcpServer(
  toolkit: Toolkit,
  options: McpOptions & { caller?: Caller; executionContext?: ExecutionContext } = {},
): SdkMcpServer {
  return createScopedServer(toolkit, options);
}

/** A list that lacks a mount's tools is not cacheable, and a connected client is notified when they arrive. */
function registerListHandler({ server }: McpServer, toolkit: Toolkit, options: McpOptions & ServerScope): void {
  const { caller, executionContext, isStateless } = options;
  const mounts = toolkit.apps.filter(({ id, dynamicDomain }) => dynamicDomain && (caller?.apps?.includes(id) ?? true));
  const listChanged = mounts.length > 0 && !isStateless;
  server.registerCapabilities({ tools: listChanged ? { listChanged } : {} });
  server.setRequestHandler("tools/list", async () => {
    const specs = await toolkit.list(caller);
    const lateListings = mounts.flatMap((mount) => mount.waitForLateListing?.() ?? []);
    for (const listing of lateListings) {
      // Workers would otherwise cancel the mount's request when this response is sent.
      if (isStateless) executionContext?.waitUntil?.(listing);
      else listing.then((hasChanged) => hasChanged ? server.sendToolListChanged() : undefined).catch(() => {});
    }
    const isComplete = lateListings.length === 0 &&
      mounts.every(({ dynamicDomain }) => specs.some(({ name }) => getDomain(name) === dynamicDomain));
    return { tools: specs.map((spec) => toMcpTool(spec, options)), ...!isComplete && { ttlMs: 0 } };
  });
}

/** Like {@link createMcpServer}, with the options that only the HTTP endpoint sets. */
export function createScopedServer(toolkit: Toolkit, options: McpOptions & ServerScope): McpServer {
  const { caller, executionContext, watchCancellation } = options;
  const mcp = new McpServer({ name: toolkit.apps.map(({ profile }) => profile.name).join("+"), version: VERSION }, {
    instructions: toolkit.instructions(caller),
    cacheHints: { "tools/list": { ttlMs: LIST_TTL_MS, cacheScope: "private" } },
    inputRequired: { roundTimeoutMs: APPROVAL_TTL_MS },
  });
  const { server } = mcp;
  registerListHandler(mcp, toolkit, options);
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const requestCapabilities = getByPath(context.mcpReq.envelope, [CLIENT_CAPABILITIES_META_KEY]) as
      | ClientCapabilities
      | undefined;
    const watcher = watchCancellation?.(context.mcpReq.id);
    const call = toolkit.callUntyped(params.name, params.arguments, {
      caller,
      signal: (watcher ?? context.mcpReq).signal,
      disconnectSignal: context.mcpReq.signal,
      pollCancellation: watcher?.poll,
      onProgress: createProgressReporter(context),
      approve: supportsFormElicitation(requestCapabilities ?? server.getClientCapabilities()) ? "later" : undefined,
      answer: readApprovalAnswer(context),
    }).finally(watcher?.stop);
    executionContext?.waitUntil?.(call);
    return toMcpResult(await call, options);
  });
  return mcp;
}
