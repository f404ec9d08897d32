/**
 * Calls one tool through a third-party MCP client, and prints the result's first text part. It runs on Node, in the
 * directory where scripts/test_clients.sh installs the clients.
 *
 * Usage: node call_tool.mjs '{"client", "server": {"command", "args", "env"} | {"url", "headers"}, "name", "args"}'
 */
import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import process from "node:process";
import { promisify } from "node:util";

const { client, server, name, args } = JSON.parse(process.argv[2]);

async function callWithInspector() {
  await writeFile(
    "servers.json",
    JSON.stringify({ mcpServers: { test: { type: server.url ? "http" : "stdio", ...server } } }),
  );
  const { stdout } = await promisify(execFile)(process.execPath, [
    ..."node_modules/.bin/mcp-inspector --cli --config servers.json --server test --method tools/call".split(" "),
    ...["--tool-name", name],
    ...Object.entries(args).flatMap((entry) => ["--tool-arg", entry.join("=")]),
  ]);
  return JSON.parse(stdout).content;
}

async function callWithOpenAiAgents() {
  const { MCPServerStdio, MCPServerStreamableHttp, setTracingDisabled } = await import("@openai/agents");
  setTracingDisabled(true);
  const connection = server.url
    ? new MCPServerStreamableHttp({ url: server.url, requestInit: { headers: server.headers } })
    : new MCPServerStdio(server);
  await connection.connect();
  return await connection.callTool(name, args).finally(() => connection.close());
}

async function callWithAiSdk() {
  const { createMCPClient } = await import("@ai-sdk/mcp");
  const { Experimental_StdioMCPTransport } = await import("@ai-sdk/mcp/mcp-stdio");
  const transport = server.url ? { type: "http", ...server } : new Experimental_StdioMCPTransport(server);
  const connection = await createMCPClient({ transport });
  const tools = await connection.tools();
  return (await tools[name].execute(args, { toolCallId: "1", messages: [] }).finally(() => connection.close())).content;
}

const CLIENTS = {
  "inspector": callWithInspector,
  "@openai/agents": callWithOpenAiAgents,
  "@ai-sdk/mcp": callWithAiSdk,
};
console.log((await CLIENTS[client]())[0].text);
