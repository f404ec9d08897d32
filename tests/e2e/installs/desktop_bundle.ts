/**
 * Starts the unpacked Claude Desktop bundle with the command that its maker's library derives from the manifest, and
 * calls it with the official MCP client, on a loopback sandbox. Like Claude Desktop, the client has no elicitation.
 * Usage: node desktop_bundle.ts BUNDLE_DIRECTORY TOOLS_DIRECTORY
 * @module
 */
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { serve } from "@hono/node-server";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createSandbox } from "../../../src/sandbox/mod.ts";

const [extensionPath, toolsDirectory] = process.argv.slice(2);
const mcpb = await import(pathToFileURL(`${toolsDirectory}/node_modules/@anthropic-ai/mcpb/dist/index.js`).href);

const sandbox = createSandbox();
const server = serve({ hostname: "127.0.0.1", port: 0, fetch: (request) => sandbox.fetch(request.url, request) });
await once(server, "listening");

const { args, env } = await mcpb.getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(`${extensionPath}/manifest.json`, "utf8")),
  extensionPath,
  systemDirs: {},
  pathSeparator: "/",
  userConfig: {
    feishu_app_id: sandbox.app.appId,
    feishu_app_secret: sandbox.app.appSecret,
    feishu_base_url: `http://127.0.0.1:${server.address().port}`,
    feishu_write_tools: "im.send_message",
    feishu_tools: "",
  },
});
assert.equal(env.FEISHU_MAX_RISK, "${user_config.feishu_max_risk}", "the host no longer passes placeholders");

const urlPath = `${extensionPath}-url`;
const browserPath = `${extensionPath}-browser`;
writeFileSync(browserPath, `#!/bin/sh\nprintf %s "$1" >'${urlPath}.tmp' && mv '${urlPath}.tmp' '${urlPath}'\n`, {
  mode: 0o755,
});

async function approveOnPage() {
  for (let attempt = 0; attempt < 600 && !existsSync(urlPath); attempt++) await setTimeout(50);
  const url = new URL(readFileSync(urlPath, "utf8"));
  const body = new URLSearchParams({ proof: url.pathname.slice(1), decision: "allow" });
  assert.ok((await fetch(url, { method: "POST", body, headers: { origin: url.origin } })).ok);
}

const client = new Client({ name: "test", version: "1" });
const hostEnv = { ...env, HOME: `${extensionPath}-home`, BROWSER: browserPath };
await client.connect(new StdioClientTransport({ command: process.execPath, args, env: hostEnv }));
try {
  const { tools } = await client.listTools();
  assert.ok(tools.every(({ name }) => !name.startsWith("wecom")));
  const text = "Sent from the bundle";
  const [sent] = await Promise.all([
    client.callTool({ name: "im_send_message", arguments: { to: "项目群", text } }),
    approveOnPage(),
  ]);
  assert.ok(!sent.isError, JSON.stringify(sent));
  const read = await client.callTool({ name: "im_list_messages", arguments: { chat: "项目群" } });
  assert.match(read.content[0].text, new RegExp(text));
  console.log(`The bundle listed ${tools.length} tools, and served an approved write and a read.`);
} finally {
  await client.close();
  server.close();
}
