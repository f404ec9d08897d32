import assert from "node:assert/strict";
import { startWorker } from "../../scripts/workerd.ts";
import { createCipher } from "../../src/storage/encryption.ts";
import { ACCEPT_ELICITATION, createModernRequest, UNSANITIZED } from "../support/hosts.ts";
import {
  beginSignIn,
  connectWithOAuth,
  createBrowserSession,
  createOAuthProvider,
  createTempDirectory,
  finishSignIn,
  startServer,
} from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";
import denoFixture from "./fixtures/deno.json" with { type: "json" };
import workerdFixture from "./fixtures/workerd.json" with { type: "json" };
import { buildFrozenClockArgs, listKeyPaths, serveRecordedTenant, USER_ID } from "./support.ts";

const RATE_LIMIT = 12;
const LIST_CHATS = { name: "im_list_chats" };
const createSendCall = (text) => ({ name: "im_send_message", arguments: { to: "oc_project", text } });

/** Each `start` runs the host on its fixture's storage, and returns its `origin` and, on Deno, its `kvPath`. */
const HOSTS = {
  Deno: {
    fixture: denoFixture,
    async start(stack, env) {
      const kvPath = `${stack.use(await createTempDirectory()).path}/kv`;
      {
        using kv = await Deno.openKv(kvPath);
        for (const { key, value } of denoFixture.denoKv) await kv.set(key, value);
      }
      const server = await startServer(Deno.execPath(), buildFrozenClockArgs("deploy/deno.ts"), {
        ...env,
        MCP_KV_PATH: kvPath,
        FROZEN_TIME_MS: String(denoFixture.recordedAt),
      });
      return { origin: new URL(stack.use(server).url).origin, kvPath };
    },
  },
  workerd: {
    fixture: workerdFixture,
    async start(stack, env) {
      const worker = stack.use(
        await startWorker(env, { hasStorage: true, entry: "tests/compatibility/seeded_worker.ts" }),
      );
      for (const [key, entry] of Object.entries(workerdFixture.workersKv)) worker.kvEntries.set(key, entry);
      return { origin: worker.origin };
    },
  },
};

/** Makes `fetch` send requests for each recorded origin in `origins` to the loopback origin that it maps to. */
function remapOrigins(origins) {
  const originalFetch = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    const request = new Request(input, init);
    const { origin, pathname, search } = new URL(request.url);
    const headers = new Headers(request.headers);
    headers.delete("host");
    const body = request.body && await request.arrayBuffer();
    const { method, redirect, signal } = request;
    return await originalFetch((origins[origin] ?? origin) + pathname + search, {
      method,
      headers,
      body,
      redirect,
      signal,
    });
  };
  return { [Symbol.dispose]: () => void (globalThis.fetch = originalFetch) };
}

for (const [hostName, { fixture, start }] of Object.entries(HOSTS)) {
  Deno.test(`the server on ${hostName} uses the storage written by release 0.1.0`, UNSANITIZED, async (t) => {
    await using stack = new AsyncDisposableStack();
    const { settings, mcpClient } = fixture;
    const tenant = stack.use(serveRecordedTenant(fixture));
    const { origin, kvPath } = await start(stack, {
      ...tenant.env,
      ...settings,
      MCP_RATE_LIMIT: String(RATE_LIMIT),
      MCP_APPROVAL_WAIT_SECONDS: "0",
    });
    stack.use(remapOrigins({ [settings.MCP_PUBLIC_URL]: origin, [fixture.sandboxOrigin]: tenant.origin }));

    const url = `${settings.MCP_PUBLIC_URL}/mcp`;
    const provider = createOAuthProvider();
    provider.saveClientInformation(mcpClient.client);
    provider.saveTokens(mcpClient.tokens);
    // This client cannot answer an elicitation, so its writes are approved on the page.
    const client = stack.use(await connectWithOAuth("sdk 1", url, provider));
    let toolCallCount = fixture.toolCallCount;
    async function callTool(params) {
      toolCallCount++;
      return readResult(await client.callTool(params));
    }

    await t.step("the client's access token and the stored Feishu access token are accepted", async () => {
      assert.equal((await callTool(LIST_CHATS)).data.items[0].name, "项目群");
      assert.deepEqual([tenant.sandbox.requests.at(-1).actor, tenant.countRefreshes()], [USER_ID, 0]);
      assert.equal(provider.tokens().access_token, mcpClient.tokens.access_token);
    });

    await t.step("the client's refresh token and the stored Feishu refresh token are accepted", async () => {
      provider.saveTokens({ ...mcpClient.tokens, access_token: "expired" });
      tenant.expireAccessTokens(USER_ID);
      assert.equal((await callTool(LIST_CHATS)).isError, false);
      assert.deepEqual([tenant.sandbox.requests.at(-1).actor, tenant.countRefreshes()], [USER_ID, 1]);
      assert.notEqual(provider.tokens().refresh_token, mcpClient.tokens.refresh_token);
    });

    if (kvPath) {
      await t.step("the new access token's KV entry has the same keys as the recorded one", async () => {
        using kv = await Deno.openKv(kvPath);
        const isToken = ({ key }) => key[1].startsWith("token:");
        const expected = listKeyPaths(fixture.denoKv.find(isToken).value);
        const entries = (await Array.fromAsync(kv.list({ prefix: ["oauth"] }))).filter(isToken);
        assert.deepEqual(entries.map(({ value }) => listKeyPaths(value)), [expected, expected]);
      });
    }

    await t.step("a pending in-band approval has no plan, so it writes nothing and is requested again", async () => {
      async function sendCall(requestState) {
        const answer = requestState && { requestState, inputResponses: { approval: ACCEPT_ELICITATION } };
        const headers = { authorization: `Bearer ${provider.tokens().access_token}` };
        toolCallCount++;
        const request = createModernRequest(url, "tools/call", { ...createSendCall("In-band"), ...answer }, headers);
        return (await (await fetch(request)).json()).result;
      }
      const { error } = readResult(await sendCall(fixture.requestState));
      assert.equal(error.subtype, "approval_invalid");
      assert.match(error.hint, /request a new approval/);
      const { requestState } = await sendCall();
      assert.deepEqual(tenant.listSentMessages(), []);
      assert.equal(readResult(await sendCall(requestState)).error, undefined);
      assert.match(tenant.listSentMessages().at(-1).body.content, /In-band/);
    });

    await t.step("an unfinished sign-in to the approval page can be completed", async () => {
      const { url: authorizeUrl, cookies } = fixture.approverSignIn;
      const page = await createBrowserSession(USER_ID, cookies).openPage(authorizeUrl);
      assert.deepEqual([page.status, page.url], [404, fixture.approvalPage.url]);
      assert.match(page.text, /No pending approval.*陈静/);
    });

    await t.step("a new sign-in cookie has the same keys as the recorded one", async () => {
      const cipher = await createCipher(settings.MCP_ENCRYPTION_KEY);
      const listCookieKeys = async ([name, value]) => listKeyPaths(JSON.parse(await cipher.decrypt(value, name)));
      const { headers } = await createBrowserSession().sendRequest(fixture.approvalPage.url);
      assert.deepEqual(
        await listCookieKeys(headers.get("set-cookie").split(/[=;]/)),
        await listCookieKeys(Object.entries(fixture.approverSignIn.cookies)[0]),
      );
    });

    await t.step("an open approval page has no plan, so it approves nothing and is replaced by a new one", async () => {
      const { url: oldUrl, cookies, hiddenFields } = fixture.approvalPage;
      const form = { ...hiddenFields, decision: "allow" };
      const sentCount = tenant.listSentMessages().length;
      assert.match((await createBrowserSession(undefined, cookies).openPage(oldUrl, form)).text, /No pending approval/);
      const { state, approval_url: newUrl } = (await callTool(createSendCall("On the page"))).data;
      assert.deepEqual([state, newUrl === oldUrl, tenant.listSentMessages().length], ["waiting", false, sentCount]);

      // The recorded session cookie and form are still valid.
      const browser = createBrowserSession(undefined, cookies);
      assert.match((await browser.openPage(newUrl)).text, /陈静.* 10 分钟/);
      assert.match((await browser.openPage(newUrl, form)).text, /已批准/);
      assert.equal((await callTool(createSendCall("On the page"))).error, undefined);
      assert.match(tenant.listSentMessages().at(-1).body.content, /On the page/);
    });

    await t.step("the rate limit counter continues from its stored value", async () => {
      while (toolCallCount < RATE_LIMIT) assert.equal((await callTool(LIST_CHATS)).isError, false);
      assert.equal((await callTool(LIST_CHATS)).error.subtype, "caller_rate_limited");
    });

    // This step is last, because a new grant revokes the client's earlier one.
    await t.step("the registered client can complete an unfinished sign-in, and start a new one", async () => {
      const { url: authorizeUrl, cookies, codeVerifier } = fixture.clientSignIn;
      const secondProvider = createOAuthProvider();
      secondProvider.saveClientInformation(mcpClient.client);
      const browser = createBrowserSession(USER_ID, cookies);
      await beginSignIn("client 2", url, secondProvider);
      assert.match((await browser.openPage(secondProvider.saved.authorizeUrl)).text, /Test client/);
      assert.equal(secondProvider.clientInformation().client_id, mcpClient.client.client_id);

      secondProvider.saveCodeVerifier(codeVerifier);
      await finishSignIn("client 2", url, secondProvider, (await browser.openPage(authorizeUrl)).callbackParams);
      assert.equal(secondProvider.tokens().scope, "read");
    });
  });
}
