/**
 * The baseline: the MCP SDK with one tool that relays one upstream response, with no authentication or pipeline.
 * @module
 */
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

const upstream = Deno.env.get("FEISHU_BASE_URL")!;

const handler = createMcpHandler(() => {
  const mcp = new McpServer({ name: "baseline", version: "1" });
  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler("tools/list", () => ({ tools: [] }));
  mcp.server.setRequestHandler("tools/call", async () => ({
    content: [{ type: "text", text: await (await fetch(upstream)).text() }],
  }));
  return mcp;
});

Deno.serve(
  { hostname: "127.0.0.1", port: Number(Deno.env.get("PORT")) },
  async (request) => await handler.fetch(request, { parsedBody: await request.json() }),
);
