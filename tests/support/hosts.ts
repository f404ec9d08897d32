import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import { Client as V1Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as V1Stdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as V1Http } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export { serveOnLoopback } from "../../scripts/loopback.ts";

export const TOKEN = "a-long-bearer-token";
export const ACCEPT_ELICITATION = { action: "accept", content: { approve: true } };
/** Disables Deno's leak checks, because child processes and keep-alive sockets briefly outlive a test. */
export const UNSANITIZED = { sanitizeOps: false, sanitizeResources: false };
const CLIENT_INFO = { name: "test", version: "1" };

/** Both official client packages. If `answer` is set, the client supports elicitation and responds with it. */
export const CLIENTS = {
  "sdk 1": {
    Http: V1Http,
    Stdio: V1Stdio,
    create(answer) {
      const client = new V1Client(CLIENT_INFO, { capabilities: answer ? { elicitation: { form: {} } } : {} });
      if (answer) client.setRequestHandler(ElicitRequestSchema, ({ params }) => answer(params));
      return client;
    },
  },
  "client 2": {
    Http: v2.StreamableHTTPClientTransport,
    Stdio: v2Stdio.StdioClientTransport,
    create(answer) {
      const capabilities = answer ? { elicitation: { form: {} } } : {};
      const client = new v2.Client(CLIENT_INFO, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
      if (answer) client.setRequestHandler("elicitation/create", ({ params }) => answer(params));
      return client;
    },
  },
};

async function connectClient(kind, transport, answer) {
  const client = CLIENTS[kind].create(answer);
  await client.connect(transport);
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

export function connectOverHttp(kind, url, { answer = undefined, token = TOKEN, headers = {} } = {}) {
  const requestInit = { headers: { authorization: `Bearer ${token}`, ...headers } };
  return connectClient(kind, new CLIENTS[kind].Http(new URL(url), { requestInit }), answer);
}

export function connectOverStdio(kind, { answer = undefined, env = {} } = {}) {
  const args = ["run", "-ERS", "deploy/cli.ts", "stdio", "--demo"];
  return connectClient(
    kind,
    new CLIENTS[kind].Stdio({ command: Deno.execPath(), args, env: { BROWSER: "none", ...env } }),
    answer,
  );
}

/** Creates a raw 2026-07-28 request, for input that a conforming client would never send. */
export function createModernRequest(url, method, params, headers = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
  };
  return new Request(url, {
    method: "POST",
    headers: {
      host: new URL(url).host,
      authorization: `Bearer ${TOKEN}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
      ...(params.name && { "mcp-name": params.name }),
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }),
  });
}

let stateRoot;

/** Returns the path of a new state directory, which does not exist yet and is deleted when the test module ends. */
function createStatePath() {
  if (!stateRoot) {
    stateRoot = Deno.makeTempDirSync();
    addEventListener("unload", () => Deno.removeSync(stateRoot, { recursive: true }));
  }
  return `${stateRoot}/${crypto.randomUUID()}`;
}

/** Returns command options whose only package settings are `env`, and that exclude the developer's login and state. */
export function createIsolatedEnv(env = {}) {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !/^(FEISHU|WECOM|MCP)_/.test(name));
  const defaults = {
    NO_COLOR: "1",
    BROWSER: "none",
    FEISHU_LOGIN_FILE: "tests/no-login.json",
    FEISHU_PROFILE_DIRECTORY: "tests/no-profiles",
    FEISHU_STATE_DIRECTORY: createStatePath(),
  };
  return { clearEnv: true, env: { ...Object.fromEntries(inherited), ...defaults, ...env } };
}

export const CLI = ["run", "-ERWS", "--allow-net=127.0.0.1", "deploy/cli.ts"];

/** Runs the CLI until it exits, with only the settings in `env`. */
export async function runCli(args, env = {}) {
  const command = new Deno.Command(Deno.execPath(), { args: [...CLI, ...args], ...createIsolatedEnv(env) });
  const { code, stdout, stderr } = await command.output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

const WAIT_TIMEOUT_MS = 30_000;

/** Polls `condition` until it returns a truthy value. */
export async function waitUntil(condition) {
  const expiresAt = performance.now() + WAIT_TIMEOUT_MS;
  while (!await condition()) {
    if (performance.now() > expiresAt) throw new Error(`Still false after ${WAIT_TIMEOUT_MS} ms: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
