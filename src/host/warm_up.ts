import { InMemoryTransport } from "@modelcontextprotocol/server";
import { feishu } from "../../profiles/feishu/app.ts";
import { createMcpServer } from "../mcp/server.ts";
import { Toolkit } from "../core/toolkit.ts";

const WARM_UP_REQUESTS = [
  { method: "tools/list", params: {} },
  { method: "tools/call", params: { name: "feishu_tool_search", arguments: { query: "发消息 to a chat" } } },
];

/**
 * Loads and compiles the common code paths, using a placeholder app that sends no request. A Worker has 1 s of CPU time
 * at start-up but as little as 10 ms per request, so this runs before the first request. It skips the HTTP layer,
 * because a Worker cannot read a request or response body during start-up.
 */
export async function warmUpServer(): Promise<void> {
  const app = feishu({ appId: "warm-up", appSecret: "warm-up", identities: ["tenant", "user"] });
  await Promise.all([...app.enabled].map((name) => app.resolveTool(name)));
  const [client, server] = InMemoryTransport.createLinkedPair();
  await createMcpServer(new Toolkit({ apps: [app] })).connect(server);
  for (const [id, request] of WARM_UP_REQUESTS.entries()) {
    await new Promise((resolve) => {
      client.onmessage = resolve;
      client.send({ jsonrpc: "2.0", id, ...request });
    });
  }
}
