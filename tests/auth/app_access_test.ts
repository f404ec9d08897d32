/** A grant has only the access that its consent page showed, its user selected, and the operator allows. */
import assert from "node:assert/strict";
import denoFixture from "../compatibility/fixtures/deno.json" with { type: "json" };
import { buildFrozenClockArgs, serveRecordedTenant } from "../compatibility/support.ts";
import { serveAppProviders } from "../support/app_access.ts";
import { ACCEPT_ELICITATION, connectOverHttp, UNSANITIZED } from "../support/hosts.ts";
import {
  beginSignIn,
  connectWithOAuth,
  createBrowserSession,
  createOAuthProvider,
  createTempDirectory,
  finishSignIn,
  serveTenant,
  signInClient,
  startDeployment,
  startServer,
} from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";
import { startLoopbackProxy } from "../../scripts/loopback.ts";

const NAMED_USER = "ou_chenjing";
const OTHER_USER = "ou_lisi";
const USER_TOOLS = ["im_list_chats", "im_send_message"];
const APP_TOOLS = {
  feishu: ["im_send_file", "mdm_list_countries"],
  wecom: ["wecom_customer_list_customers", "wecom_message_send_message"],
  crm: ["crm_add_note", "crm_find"],
};
const ALL_APP_TOOLS = Object.values(APP_TOOLS).flat();
const LIST_CHATS = { name: "im_list_chats" };

/** Lists the client's tools, except those that come with any write tool. */
async function listToolNames(client) {
  const names = (await client.listTools()).tools.map(({ name }) => name);
  return new Set(names.filter((name) => !/_(run_batch|undo_write|list_writes)$/.test(name)));
}

async function assertNoAppAccess(client, { wecom, remote }) {
  assert.deepEqual((await listToolNames(client)).intersection(new Set(ALL_APP_TOOLS)), new Set());
  const requestCounts = [wecom.requests.length, remote.requests.length];
  await assert.rejects(client.callTool({ name: "wecom_customer_list_customers" }), /no tool/);
  await assert.rejects(client.callTool({ name: "crm_find", arguments: { query: "a" } }), /no tool/);
  assert.equal(readResult(await client.callTool({ name: "mdm_list_countries" })).error.subtype, "tool_not_allowed");
  assert.deepEqual([wecom.requests.length, remote.requests.length], requestCounts);
}

/** Submits the consent form with write access and the app-wide permissions of `apps`, whether or not it shows them. */
async function submitConsent(url, { provider, browser, page }, apps) {
  const handle = /name="handle" value="([^"]+)"/.exec(page.text)[1];
  const form = [["handle", handle], ["decision", "allow"], ["write", "on"], ...apps.map((app) => ["app", app])];
  await finishSignIn("client 2", url, provider, (await browser.openPage(page.url, form)).callbackParams);
  return await connectWithOAuth("client 2", url, provider, () => ACCEPT_ELICITATION);
}

async function openConsentPage(url, userId, provider = createOAuthProvider()) {
  await beginSignIn("client 2", url, provider);
  const browser = createBrowserSession(userId);
  return { provider, browser, page: await browser.openPage(provider.saved.authorizeUrl) };
}

const connectAs = async (url, userId, apps) => await submitConsent(url, await openConsentPage(url, userId), apps);

Deno.test("app-wide access on workerd", UNSANITIZED, async (t) => {
  await using tenant = serveTenant();
  await using providers = serveAppProviders();
  await using server = await startDeployment("workerd", tenant, { ...providers.env, MCP_APP_ACCESS: NAMED_USER });
  const { url } = server;

  await t.step("a named user gets each permission that they select, and no other", async () => {
    for (const [app, expectedTools] of Object.entries(APP_TOOLS)) {
      await using client = await connectAs(url, NAMED_USER, [app]);
      assert.deepEqual(await listToolNames(client), new Set([...USER_TOOLS, ...expectedTools]));
      await client.callTool(LIST_CHATS);
      assert.equal(tenant.sandbox.requests.at(-1).actor === NAMED_USER, app !== "feishu");
    }
    await using client = await connectAs(url, NAMED_USER, ["wecom", "crm"]);
    const message = { name: "wecom_message_send_message", arguments: { to: ["张三"], text: "Hi" } };
    for (const call of [message, { name: "crm_find", arguments: { query: "a" } }]) {
      assert.equal(readResult(await client.callTool(call)).error, undefined);
    }
    assert.deepEqual([providers.wecom.messages.length, providers.remote.calls.length], [1, 1]);
  });

  await t.step("another user gets none, and acts as themselves although the app prefers its own identity", async () => {
    await using client = await connectAs(url, OTHER_USER, Object.keys(APP_TOOLS));
    await assertNoAppAccess(client, providers);
    const send = { name: "im_send_message", arguments: { to: "oc_project", text: "Hi" } };
    assert.equal(readResult(await client.callTool(send)).data.acted_as, "user");
    const calls = [{ tool: "wecom_message_send_message", arguments: { to: ["张三"], text: "Hi" } }];
    assert.ok(readResult(await client.callTool({ name: "feishu_run_batch", arguments: { calls } })).isError);
    assert.equal(providers.wecom.messages.length, 1);
  });

  await t.step("a tool filter cannot add a permission", async () => {
    const provider = await signInClient(url, NAMED_USER);
    await using client = await connectWithOAuth("client 2", `${url}?tools=*,crm,mdm`, provider);
    await assertNoAppAccess(client, providers);
  });

  await t.step("the official client asks for write access after insufficient_scope", async () => {
    const provider = await signInClient(url, OTHER_USER, { consentFields: {} });
    await using client = await connectWithOAuth("client 2", url, provider);
    provider.saved.authorizeUrl = undefined;
    await assert.rejects(client.callTool({ name: "im_send_message", arguments: { to: "oc_project", text: "Hi" } }));
    assert.equal(provider.saved.authorizeUrl.searchParams.get("scope"), "read write");
  });

  await t.step("a client with only a private-use redirect URI signs in, and the page shows it", async () => {
    const provider = createOAuthProvider();
    provider.redirectUrl = provider.clientMetadata.redirect_uris[0] = "cursor://anysphere.cursor-mcp/oauth/callback";
    const consent = await openConsentPage(url, OTHER_USER, provider);
    assert.ok(consent.page.text.includes(provider.redirectUrl));
    assert.match(consent.page.text, /the program that opens cursor: links/);
    await using client = await submitConsent(url, consent, []);
    assert.deepEqual(await listToolNames(client), new Set(USER_TOOLS));

    const body = JSON.stringify({ ...provider.clientMetadata, redirect_uris: ["javascript:alert(1)"] });
    const init = { method: "POST", body, headers: { "content-type": "application/json" } };
    assert.equal((await fetch(`${server.origin}/oauth/register`, init)).status, 400);
  });
});

Deno.test("a change of settings never widens a grant", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using providers = serveAppProviders();
  await using directory = await createTempDirectory();
  let host;
  await using proxy = await startLoopbackProxy(() => Number(new URL(host.url).port));
  await using _ = { [Symbol.asyncDispose]: () => host?.[Symbol.asyncDispose]() };
  async function restartWith(settings) {
    await host?.[Symbol.asyncDispose]();
    host = await startServer(Deno.execPath(), ["run", "-ERWS", "--allow-net=127.0.0.1", "deploy/deno.ts"], {
      ...denoFixture.settings,
      ...tenant.env,
      ...providers.env,
      MCP_PUBLIC_URL: proxy.origin,
      MCP_KV_PATH: `${directory.path}/kv`,
      ...settings,
    });
  }
  const allApps = Object.keys(APP_TOOLS);

  await restartWith({});
  await using earlierClient = await connectAs(proxy.url, NAMED_USER, allApps);
  await assertNoAppAccess(earlierClient, providers);
  const openConsent = await openConsentPage(proxy.url, NAMED_USER);
  assert.doesNotMatch(openConsent.page.text, /WeCom|crm|as the app/);

  await restartWith({ MCP_APP_ACCESS: "*", FEISHU_TOOLS: `${providers.env.FEISHU_TOOLS} task.list_tasks` });
  await using laterClient = await submitConsent(proxy.url, openConsent, allApps);
  for (const client of [earlierClient, laterClient]) {
    assert.deepEqual(await listToolNames(client), new Set(USER_TOOLS));
  }
  await using fullClient = await connectAs(proxy.url, OTHER_USER, allApps);
  assert.deepEqual(await listToolNames(fullClient), new Set([...USER_TOOLS, ...ALL_APP_TOOLS, "task_list_tasks"]));

  await restartWith({ MCP_APP_ACCESS: NAMED_USER });
  await assert.rejects(fullClient.callTool({ name: "crm_find", arguments: { query: "a" } }), /no tool/);
});

Deno.test("a grant of release 0.1.0 acts as its user, and has no app-wide access", UNSANITIZED, async () => {
  await using tenant = serveRecordedTenant(denoFixture);
  await using providers = serveAppProviders();
  await using directory = await createTempDirectory();
  const kvPath = `${directory.path}/kv`;
  {
    using kv = await Deno.openKv(kvPath);
    for (const { key, value } of denoFixture.denoKv) await kv.set(key, value);
  }
  await using server = await startServer(Deno.execPath(), buildFrozenClockArgs("deploy/deno.ts"), {
    ...denoFixture.settings,
    ...tenant.env,
    ...providers.env,
    MCP_APP_ACCESS: "*",
    MCP_KV_PATH: kvPath,
    FROZEN_TIME_MS: String(denoFixture.recordedAt),
  });
  await using client = await connectOverHttp("sdk 1", server.url, { token: denoFixture.mcpClient.tokens.access_token });
  assert.deepEqual(await listToolNames(client), new Set(USER_TOOLS));
  await assertNoAppAccess(client, providers);
  await client.callTool(LIST_CHATS);
  assert.equal(tenant.sandbox.requests.at(-1).actor, NAMED_USER);
});
