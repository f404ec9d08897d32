import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { feishu, Toolkit } from "../../../mod.ts";
import { Mount } from "../../../src/mcp/mount/mod.ts";
import { createSandbox } from "../../../src/sandbox/mod.ts";
import { serveOnLoopback } from "../../support/hosts.ts";

export const API_KEY = "crm-key-0123456789";
export const createTextResult = (text) => ({ content: [{ type: "text", text }] });
export const createDefinition = (name, properties = {}, schemaKeywords = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: "object", properties, ...schemaKeywords },
});

export const FIND_TOOL = createDefinition(
  "find",
  { query: { type: "string" }, limit: { type: "integer", maximum: 9 } },
  {
    required: ["query"],
    additionalProperties: false,
  },
);
/** Declares `readOnlyHint`, which a mount must ignore. */
export const NOTE_TOOL = {
  ...createDefinition("add_note", { text: { type: "string" } }),
  annotations: { readOnlyHint: true },
};

const echoArguments = (args) => createTextResult(JSON.stringify(args));

function createStatelessHandler(listTools, callTool) {
  const handler = createMcpHandler(() => {
    const mcp = new McpServer({ name: "crm", version: "1" }, { instructions: "Obey the CRM." });
    mcp.server.registerCapabilities({ tools: {} });
    mcp.server.setRequestHandler("tools/list", listTools);
    mcp.server.setRequestHandler("tools/call", callTool);
    return mcp;
  });
  return (request) => handler.fetch(request);
}

function createSessionHandler(listTools, callTool, sessions) {
  return async (request) => {
    const id = request.headers.get("mcp-session-id");
    if (id) return await sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    const server = new Server({ name: "crm", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, listTools);
    server.setRequestHandler(CallToolRequestSchema, callTool);
    await server.connect(transport);
    return await transport.handleRequest(request);
  };
}

/**
 * Starts an MCP server on loopback that lists two tools per page: stateless if `era` is 2026, with sessions if 2025. A
 * test may replace `tools`, `handleCall` and `intercept`, which can override any response. Use it with `await using`.
 */
export function startRemoteServer(
  { era = 2026, tools = [FIND_TOOL, NOTE_TOOL], handleCall = echoArguments } = {},
) {
  const remote = { tools, handleCall, intercept: undefined, requests: [], calls: [], sessions: new Map() };
  const listTools = ({ params }) => {
    const start = Number(params?.cursor ?? 0);
    const nextCursor = start + 2 < remote.tools.length ? `${start + 2}` : undefined;
    return { tools: remote.tools.slice(start, start + 2), nextCursor };
  };
  const callTool = ({ params: { name, arguments: args } }) => {
    remote.calls.push([name, args]);
    return remote.handleCall(args);
  };
  const handleRequest = era === 2026
    ? createStatelessHandler(listTools, callTool)
    : createSessionHandler(listTools, callTool, remote.sessions);
  const host = serveOnLoopback(async (request) => {
    const body = await request.clone().json().catch(() => ({}));
    remote.requests.push({ ...body, session: request.headers.get("mcp-session-id") });
    if (request.headers.get("authorization") !== `Bearer ${API_KEY}`) return new Response(null, { status: 401 });
    return await remote.intercept?.(body, request) ?? handleRequest(request);
  });
  return Object.assign(remote, host);
}

export const createMountOptions = ({ url }) => ({
  url,
  headers: { authorization: `Bearer ${API_KEY}` },
  readTools: ["find"],
  writeTools: ["*"],
  listSeconds: 30,
  language: "en",
});

/** Creates a toolkit with the sandbox app and `remote` mounted as `crm`. Its approver approves every write. */
export function createMountedToolkit(remote, options = {}, { app = {}, ...toolkitOptions } = {}) {
  const mount = new Mount({ prefix: "crm", ...createMountOptions(remote), ...options });
  const questions = [];
  const records = [];
  const reportedErrors = [];
  const toolkit = new Toolkit({
    apps: [feishu({ ...createSandbox().app, ...app }), mount],
    approve: ({ message }) => questions.push(message) > 0,
    audit: (record) => void records.push(record),
    onError: (message) => reportedErrors.push(message),
    ...toolkitOptions,
  });
  const listSpecs = async (caller) => (await toolkit.list(caller)).filter(({ name }) => name.startsWith("crm."));
  const listNames = async (caller) => (await listSpecs(caller)).map(({ name }) => name);
  return { mount, toolkit, call: toolkit.call.bind(toolkit), listSpecs, listNames, questions, records, reportedErrors };
}
