/** Tests the installed command with a real MCP client. The arguments are the command line that starts it. */
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { serve } from "@hono/node-server";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createSandbox } from "@mud/feishu-tools/sandbox";

const TIMEOUT_MS = 60_000;
const TOKEN = "a-long-bearer-token";
const [command, ...commandArgs] = process.argv.slice(2);
using stateDirectory = mkdtempDisposableSync(join(tmpdir(), "feishu-tools-"));
const baseEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(FEISHU|WECOM|MCP)_/.test(name))),
  BROWSER: "none",
  FEISHU_LOGIN_FILE: join(stateDirectory.path, "login.json"),
  FEISHU_STATE_DIRECTORY: stateDirectory.path,
};

async function callTool(client, name, args = {}) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  assert.ok(!isError, content[0].text);
  return JSON.parse(content[0].text);
}

/** Over stdio, as the app, against the sandbox on loopback: finds a person by name, and sends an approved message. */
async function testStdio() {
  const sandbox = createSandbox();
  const server = serve({ hostname: "127.0.0.1", port: 0, fetch: (request) => sandbox.fetch(request.url, request) });
  await once(server, "listening");
  const env = {
    ...baseEnv,
    FEISHU_APP_ID: sandbox.app.appId,
    FEISHU_APP_SECRET: sandbox.app.appSecret,
    FEISHU_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    FEISHU_IDENTITIES: "tenant",
    FEISHU_WRITE_TOOLS: "im.send_message",
  };
  const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: { form: {} } } });
  const questions = [];
  client.setRequestHandler("elicitation/create", ({ params }) => {
    questions.push({ message: params.message, sentCount: sandbox.chats.messages.length });
    return { action: "accept", content: { approve: true } };
  });
  try {
    await client.connect(new StdioClientTransport({ command, args: [...commandArgs, "stdio"], env }));
    const { items: [person] } = await callTool(client, "contact_search_users", { query: "李四" });
    assert.deepEqual([person.id, person.name], ["ou_lisi", "李四"]);
    const { acted_as } = await callTool(client, "im_send_message", { to: "李四", text: "The build passed." });
    assert.equal(acted_as, "tenant");
    assert.deepEqual(questions.map(({ sentCount }) => sentCount), [0]);
    assert.match(questions[0].message, /李四[^]*The build passed\./);
    assert.equal(sandbox.chats.messages.length, 1);
    assert.match(JSON.stringify(sandbox.chats.messages[0]), /The build passed\./);
  } finally {
    await client.close();
    server.close();
  }
}

async function testDemoOverHttp() {
  const env = { ...baseEnv, PORT: "0", MCP_AUTH_TOKEN: TOKEN };
  // A separate process group, because killing npx alone leaves its child running.
  const child = spawn(command, [...commandArgs, "demo"], { env, detached: true, stdio: ["pipe", "pipe", "inherit"] });
  const client = new Client({ name: "test", version: "1" });
  try {
    let url;
    for await (const line of createInterface({ input: child.stdout, signal: AbortSignal.timeout(TIMEOUT_MS) })) {
      url = /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(line)?.[0];
      if (url) break;
    }
    assert.ok(url, "demo printed no URL");
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
    assert.match(JSON.stringify(await callTool(client, "im_list_chats")), /项目群/);
  } finally {
    await client.close();
    if (child.exitCode === null) process.kill(-child.pid);
  }
}

/** With a mount and no credentials, the mount is the only app. */
async function testMount() {
  const inner = { command, args: [...commandArgs, "stdio", "--demo"], readTools: ["im_list_chats"] };
  const options = { env: { ...baseEnv, MCP_MOUNTS: JSON.stringify({ inner }) }, timeout: TIMEOUT_MS };
  const { stdout } = await promisify(execFile)(command, [...commandArgs, "call", "inner_im_list_chats"], options);
  assert.match(stdout, /项目群/);
}

await testStdio();
await testDemoOverHttp();
await testMount();
console.log("  the command sent an approved message over stdio, served HTTP, and called a mounted server");
