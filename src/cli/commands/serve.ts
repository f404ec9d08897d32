import { createHttpApp, httpOptionsFromEnv } from "../../mcp/http.ts";
import { type Env, readSetting } from "../../core/settings.ts";
import { readListenAddress } from "../../host/listen.ts";
import { serveUntilTerminated } from "../../host/shutdown.ts";
import { createLocalToolkit } from "../environment.ts";
import type { Command } from "../invocation.ts";

/** Returns the URL of the MCP endpoint. */
async function startServer(env: Env, isDemo: boolean): Promise<string> {
  if (!isDemo && readSetting("MCP_PUBLIC_URL", env.MCP_PUBLIC_URL, String)) {
    const hostedApp = await (await import("../hosted.ts")).createSqliteHostedApp(env);
    return `${(await serveUntilTerminated(hostedApp, readListenAddress(env))).origin}/mcp`;
  }
  const canOpenPage = /^(localhost|127(\.\d+){3}|::1)$/i.test(readListenAddress(env).hostname);
  const toolkit = await createLocalToolkit(env, isDemo, { canOpenPage });
  const app = Object.assign(createHttpApp(toolkit, httpOptionsFromEnv(env)), { toolkit });
  const { origin } = await serveUntilTerminated(app, readListenAddress(env));
  return `${origin}/mcp`;
}

export const runServe: Command = async ({ env, demo }) => console.log(`Serving MCP at ${await startServer(env, demo)}`);

export const runDemo: Command = async ({ env }) => {
  const token = readSetting("MCP_AUTH_TOKEN", env.MCP_AUTH_TOKEN, String) ?? crypto.randomUUID();
  const url = await startServer({ ...env, MCP_AUTH_TOKEN: token }, true);
  const clientConfig = { mcpServers: { feishu: { type: "http", url, headers: { Authorization: `Bearer ${token}` } } } };
  const sampleRequest = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "im_list_chats", arguments: {} },
  };
  console.log(`A sandbox Feishu tenant with sample data is served at ${url}. You are signed in as 陈静.

Paste this into your MCP client's configuration:

${JSON.stringify(clientConfig, null, 2)}

Then ask: "What did 项目群 discuss today?" or "Tell 张三 I'm ten minutes late."
Writes require your approval. If your client cannot prompt for it, an approval page opens in your browser.

Or try it without a client:

curl ${url} -H 'Authorization: Bearer ${token}' \\
  -H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream' \\
  -d '${JSON.stringify(sampleRequest)}'`);
};
