/**
 * Tests per-user OAuth behind a TLS proxy, with both official clients and Chromium. The arguments are the command line
 * that starts the installed command.
 */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempDisposableSync, readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { setDefaultCACertificates } from "node:tls";
import { serve } from "@hono/node-server";
import * as v2 from "@modelcontextprotocol/client";
import { Client as V1Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as V1Transport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { createSandbox } from "@mud/feishu-tools/sandbox";
import { chromium } from "playwright-core";
import { createCertificate } from "./certificate.ts";

const CLIENT_INFO = { name: "test", version: "1" };
const MESSAGE = { to: "项目群", text: "The build passed." };
const [command, ...commandArgs] = process.argv.slice(2);
await using stack = new AsyncDisposableStack();
const { path: directory } = stack.use(mkdtempDisposableSync(join(tmpdir(), "feishu-tools-")));
const stateDirectory = join(directory, "state");

/** Waits until `server` listens, and returns its origin. */
async function getOrigin(server, protocol) {
  await once(server, "listening");
  stack.defer(() => (server.close(), server.closeAllConnections()));
  return `${protocol}://127.0.0.1:${server.address().port}`;
}

const serveOnLoopback = (fetch) =>
  getOrigin(serve({ hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false, fetch }), "http");
const sandbox = createSandbox();
const tenantOrigin = await serveOnLoopback((request) => sandbox.fetch(request.url, request));
const redirectUrl = `${await serveOnLoopback(() => new Response("Back at the client"))}/back`;

let server;
const certificate = createCertificate(directory, "IP:127.0.0.1");
setDefaultCACertificates([certificate.cert]);
const proxy = createServer(certificate, (incoming, outgoing) => {
  const { method, headers, url: path } = incoming;
  const options = { host: "127.0.0.1", port: server.port, method, headers, path, agent: false };
  const upstream = request(
    options,
    (response) => response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
  );
  incoming.pipe(upstream.on("error", () => outgoing.destroy()));
});
const origin = await getOrigin(proxy.listen(0, "127.0.0.1"), "https");

async function startServer() {
  const env = {
    PATH: process.env.PATH,
    HOME: directory,
    PORT: "0",
    MCP_PUBLIC_URL: origin,
    MCP_ENCRYPTION_KEY: "a key of thirty-two or more characters",
    MCP_APPROVAL_PAGE: "always",
    FEISHU_APP_ID: sandbox.app.appId,
    FEISHU_APP_SECRET: sandbox.app.appSecret,
    FEISHU_BASE_URL: tenantOrigin,
    FEISHU_TENANT_KEY: "sandbox",
    FEISHU_WRITE_TOOLS: "im.send_message",
    FEISHU_LANGUAGE: "en",
    FEISHU_STATE_DIRECTORY: stateDirectory,
  };
  const child = spawn(command, [...commandArgs, "serve"], { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const { value: line } = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next();
  assert.ok(line, "serve printed no URL");
  server = { port: /:(\d+)\/mcp/.exec(line)[1], stopProcess: () => (child.kill(), exited) };
}

const restartServer = () => server.stopProcess().then(startServer);
await startServer();
stack.defer(() => server.stopProcess());

const executablePath = process.env.CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(delimiter).map((entry) => join(entry, name))).find(existsSync);
assert.ok(executablePath, "Chromium is not on the PATH. Install it, or set CHROMIUM to its path.");
const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
const browser = stack.use(await chromium.launch({ executablePath, args }));

/** Signs in as `userName` in a new browser context, with write access. */
async function connectUser(userName, createClient, Transport) {
  const saved = {};
  const authProvider = {
    redirectUrl,
    clientMetadata: { client_name: "Test client", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    redirectToAuthorization: (url) => void (saved.authorizeUrl = url),
    invalidateCredentials: () => void (saved.tokens = undefined),
  };
  const createTransport = () => new Transport(new URL("/mcp", origin), { authProvider });
  await assert.rejects(createClient().connect(createTransport()));
  const page = await browser.newPage({ locale: "en-US", ignoreHTTPSErrors: true });
  const clickButton = (name) => page.getByRole("button", { name, exact: true }).click();
  await page.goto(String(saved.authorizeUrl));
  assert.equal(await page.locator("[name=write]").isChecked(), false);
  await page.locator("[name=write]").check();
  await clickButton("Allow and sign in");
  await clickButton(userName);
  await page.waitForURL(`${redirectUrl}?*`);
  const { code: authorizationCode, iss } = Object.fromEntries(new URL(page.url()).searchParams);
  await createTransport().finishAuth(authorizationCode, iss);
  const client = stack.adopt(createClient(), (client) => client.close());
  await client.connect(createTransport());

  async function callTool(name, args = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    assert.ok(!isError, content[0].text);
    return JSON.parse(content[0].text);
  }
  return { userName, saved, page, clickButton, callTool };
}

const modernOptions = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
const users = [
  await connectUser("陈静", () => new V1Client(CLIENT_INFO), V1Transport),
  await connectUser("张三", () => new v2.Client(CLIENT_INFO, modernOptions), v2.StreamableHTTPClientTransport),
];

for (const [index, { userName, saved, page, clickButton, callTool }] of users.entries()) {
  const otherUser = users[1 - index];
  assert.equal((await callTool("contact_get_user", { user: "me" })).name, userName);
  const { approval_url } = await callTool("im_send_message", MESSAGE);
  await restartServer();

  await otherUser.page.context().clearCookies();
  await otherUser.page.goto(approval_url);
  const [otherResponse] = await Promise.all([
    otherUser.page.waitForResponse(approval_url),
    otherUser.clickButton(otherUser.userName),
  ]);
  assert.equal(otherResponse.status(), 404);

  await page.goto(approval_url);
  await clickButton(userName);
  await page.getByText(MESSAGE.text).waitFor();
  await clickButton("Approve");
  await page.getByRole("heading", { name: "Approved" }).waitFor();
  assert.equal(sandbox.chats.messages.length, index);
  const { write_id } = await callTool("im_send_message", MESSAGE);
  assert.equal(sandbox.chats.messages.length, index + 1);

  await restartServer();
  const { refresh_token } = saved.tokens;
  saved.tokens.access_token = "expired";
  assert.deepEqual((await callTool("feishu_list_writes")).items.map((item) => item.write_id), [write_id]);
  assert.notEqual(saved.tokens.refresh_token, refresh_token);
}

const storedText = readdirSync(stateDirectory).map((name) => readFileSync(join(stateDirectory, name), "utf8")).join();
assert.match(storedText, /login:cli_sandbox/);
for (const secret of [MESSAGE.text, "u-sandbox", "陈静", users[0].saved.tokens.refresh_token]) {
  assert.ok(!storedText.includes(secret), `The database contains "${secret}" in plaintext.`);
}

for (const { saved, callTool } of users) {
  await callTool("im_list_chats");
  const body = new URLSearchParams({ client_id: saved.client.client_id, token: saved.tokens.refresh_token });
  assert.equal((await fetch(`${origin}/oauth/token`, { method: "POST", body })).status, 200);
  saved.authorizeUrl = undefined;
  await assert.rejects(callTool("im_list_chats"));
  assert.equal(saved.authorizeUrl.pathname, "/authorize");
}
console.log("  two users signed in through a TLS proxy, approved writes across restarts, refreshed and revoked");
