import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { DatabaseSync } from "node:sqlite";
import { bundleCli } from "../../scripts/bundle.ts";
import { createKvNamespace, createStoreKvBackend } from "../../src/storage/kv_namespace.ts";
import { createSqliteStore } from "../../src/storage/sqlite.ts";
import { runCli, UNSANITIZED } from "../support/hosts.ts";
import {
  connectWithOAuth,
  createTempDirectory,
  serveTenant,
  signInClient,
  startDeployment,
  startServer,
} from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";

const PUBLIC_ORIGIN = "https://mcp.test";
const HOSTED_ENV = {
  MCP_PUBLIC_URL: PUBLIC_ORIGIN,
  MCP_ENCRYPTION_KEY: "a key of thirty-two or more characters",
  FEISHU_TENANT_KEY: "sandbox",
};

Deno.test("behind a proxy, the bundle on Node takes its origin only from MCP_PUBLIC_URL", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using directory = await createTempDirectory();
  await bundleCli(directory.path);
  await using server = await startServer("node", [`${directory.path}/cli.js`, "serve"], {
    ...tenant.env,
    ...HOSTED_ENV,
  });
  const forwarded = { "x-forwarded-host": "other.test", "x-forwarded-proto": "http", forwarded: "host=other.test" };
  async function sendRequest(method, path, headers = {}) {
    const options = { method, headers: { host: "mcp.test", ...forwarded, ...headers } };
    const [response] = await once(request(new URL(path, server.url), options).end(), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }

  const metadata = await sendRequest("GET", "/.well-known/oauth-authorization-server", { host: "other.test" });
  assert.equal(JSON.parse(metadata.body).token_endpoint, `${PUBLIC_ORIGIN}/oauth/token`);
  assert.match((await sendRequest("POST", "/mcp")).headers["www-authenticate"], /"https:\/\/mcp\.test\/\.well-known/);
  assert.equal((await sendRequest("POST", "/mcp", { host: "other.test", "x-forwarded-host": "mcp.test" })).status, 403);
  assert.equal((await sendRequest("POST", "/mcp", { origin: "https://other.test" })).status, 403);
  const { headers } = await sendRequest("GET", "/sign-in");
  assert.equal(new URL(headers.location).searchParams.get("redirect_uri"), `${PUBLIC_ORIGIN}/callback`);
  assert.match(String(headers["set-cookie"]), /^__Host-.*HttpOnly; Secure/);
});

Deno.test("a hosted user reaches none of the operator's login, identity, state and browser", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using directory = await createTempDirectory();
  // Opening either file would fail, and running `BROWSER` would create `opened`.
  const [loginFile, localDatabase] = ["login.json", "state.sqlite"].map((name) => `${directory.path}/${name}`);
  for (const path of [loginFile, localDatabase]) writeFileSync(path, "operator's data");
  writeFileSync(`${directory.path}/browser`, `#!/bin/sh\ntouch "${directory.path}/opened"`, { mode: 0o700 });
  const settings = { ...tenant.env, FEISHU_REQUESTER: "ou_chenjing", FEISHU_APPROVER: "ou_chenjing" };
  writeFileSync(`${directory.path}/default.json`, JSON.stringify({ version: 1, settings }));
  await using server = await startDeployment("Node", tenant, {
    FEISHU_PROFILE_DIRECTORY: directory.path,
    FEISHU_LOGIN_FILE: loginFile,
    FEISHU_STATE_DIRECTORY: directory.path,
    BROWSER: `${directory.path}/browser`,
  });
  await using client = await connectWithOAuth("sdk 1", server.url, await signInClient(server.url, "ou_zhangsan"));
  const { data } = readResult(
    await client.callTool({ name: "im_send_message", arguments: { to: "李四", text: "Hi" } }),
  );
  assert.ok(data.approval_url.startsWith(`${server.origin}/approve/`));
  assert.equal(readResult(await client.callTool({ name: "im_list_chats" })).isError, false);
  assert.equal(tenant.sandbox.requests.at(-1).actor, "ou_zhangsan");
  for (const path of [loginFile, localDatabase]) assert.equal(readFileSync(path, "utf8"), "operator's data");
  assert.equal(existsSync(`${directory.path}/opened`), false);
  assert.equal(statSync(`${directory.path}/hosted.sqlite`).mode & 0o777, 0o600);
});

Deno.test("every hosted record expires, and start-up purges the expired ones", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using server = await startDeployment("Node", tenant);
  await signInClient(server.url, "ou_zhangsan");
  using database = new DatabaseSync(`${server.stateDirectory}/hosted.sqlite`, { timeout: 5000 });
  const summarizeRecords = () => database.prepare("SELECT count(*) count, max(expires_at) expiry FROM records").get();
  assert.ok(summarizeRecords().count >= 4 && summarizeRecords().expiry < Date.now() + 401 * 86_400_000);
  database.exec("UPDATE records SET expires_at = 1");
  await server.restart();
  assert.equal(summarizeRecords().count, 0);
});

Deno.test("serve reports an unusable state directory at start-up", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  const { code, stderr } = await runCli(["serve"], {
    ...tenant.env,
    ...HOSTED_ENV,
    FEISHU_STATE_DIRECTORY: "deno.json",
  });
  assert.equal(code, 2);
  assert.match(stderr, /Cannot use the database deno\.json\/hosted\.sqlite: .* Set FEISHU_STATE_DIRECTORY/);
});

Deno.test("the KV namespace on SQLite lists unexpired entries by prefix, in pages", async () => {
  await using directory = await createTempDirectory();
  using store = createSqliteStore(`${directory.path}/hosted.sqlite`);
  const kv = createKvNamespace(createStoreKvBackend(store));
  assert.deepEqual(await kv.list({}), { keys: [], list_complete: true });
  const expectedNames = ["a:", 'a:"1"', "a:2", "a:中"];
  for (const name of [...expectedNames, "a", "ab:1", "b:1"]) await kv.put(name, "1", { metadata: name });
  await store.swap(["another owner", "a:3"], { to: "{}", ttlMs: 60_000 });
  await kv.put("a:expired", "1", { expiration: 1 });
  const keys = [];
  for (let page = {}; !page.list_complete; keys.push(...page.keys)) {
    page = await kv.list({ prefix: "a:", limit: 2, cursor: page.cursor });
  }
  assert.deepEqual(keys.map(({ metadata }) => metadata).sort(), expectedNames);
  assert.deepEqual([await kv.get("a:2", { type: "json" }), await kv.get("a:expired")], [1, null]);
});

Deno.test("a hosted user has no local files, even if FEISHU_FILE_DIRECTORIES is set", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using directory = await createTempDirectory();
  const file = `${directory.path}/a.txt`;
  writeFileSync(file, "operator's data");
  await using server = await startDeployment("Node", tenant, {
    FEISHU_FILE_DIRECTORIES: directory.path,
    FEISHU_TOOLS: "drive.read_text_file",
  });
  await using client = await connectWithOAuth("sdk 1", server.url, await signInClient(server.url, "ou_zhangsan"));
  const { error } = readResult(await client.callTool({ name: "drive_read_text_file", arguments: { file } }));
  assert.equal(error.message, "Local files are not enabled.");
});
