import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { handleTokenRequest } from "../../src/auth/server/token_endpoint.ts";
import { createMemoryStore } from "../../src/storage/memory.ts";
import { createModernRequest, UNSANITIZED } from "../support/hosts.ts";
import {
  beginSignIn,
  connectWithOAuth,
  createBrowserSession,
  HOSTS,
  serveTenant,
  signInClient,
  startDeployment,
} from "../support/oauth.ts";

const USER_ID = "ou_chenjing";

for (const hostName of Object.keys(HOSTS)) {
  Deno.test(`the token endpoint on two instances of ${hostName}`, UNSANITIZED, async (t) => {
    await using tenant = serveTenant();
    await using server = await startDeployment(hostName, tenant, { instanceCount: 2 });
    const { url, urls } = server;

    async function postForm({ saved }, form, index = 0) {
      const body = new URLSearchParams({ client_id: saved.client.client_id, ...form });
      const response = await fetch(new URL("/oauth/token", urls[index % 2]), { method: "POST", body });
      return { status: response.status, ...JSON.parse(await response.text() || "{}") };
    }
    const postConcurrently = (provider, form) =>
      Promise.all(Array.from({ length: 6 }, (_, index) => postForm(provider, form, index)));
    const createRefreshForm = ({ refresh_token }) => ({ grant_type: "refresh_token", refresh_token });
    async function getMcpStatus({ access_token }) {
      const headers = { authorization: `Bearer ${access_token}` };
      return (await fetch(createModernRequest(urls[1], "tools/list", {}, headers))).status;
    }

    await t.step("concurrent exchanges of one code issue tokens once", async () => {
      const provider = await beginSignIn("client 2", url);
      const browser = createBrowserSession(USER_ID);
      const consentPage = await browser.openPage(provider.saved.authorizeUrl);
      const { callbackParams } = await browser.submitForm(consentPage, { decision: "allow" });
      const responses = await postConcurrently(provider, {
        grant_type: "authorization_code",
        code: callbackParams.get("code"),
        code_verifier: provider.saved.verifier,
        redirect_uri: provider.redirectUrl,
      });
      assert.deepEqual(responses.map(({ status }) => status).sort(), [200, 400, 400, 400, 400, 400]);
    });

    await t.step("concurrent refreshes issue one pair of tokens, and no other request gets it", async () => {
      const provider = await signInClient(url, USER_ID);
      const form = createRefreshForm(provider.saved.tokens);
      const [first, ...others] = await postConcurrently(provider, form);
      assert.deepEqual(others, Array(5).fill(first));
      assert.equal(await getMcpStatus(first), 200);
      assert.equal((await postForm(provider, { ...form, scope: "read" })).error, "invalid_grant");
      assert.equal((await postForm(provider, { ...form, client_id: "another" })).error, "invalid_grant");
      assert.equal((await postForm(provider, createRefreshForm(first))).status, 200);
      assert.equal((await postForm(provider, form)).error, "invalid_grant");
    });

    await t.step("a client whose concurrent calls all refresh stays signed in", async () => {
      const provider = await signInClient(url, USER_ID, { kind: "sdk 1" });
      await using client = await connectWithOAuth("sdk 1", url, provider);
      provider.saved.tokens.access_token = "expired";
      await Promise.all([1, 2, 3].map(() => client.callTool({ name: "im_list_chats" })));
      assert.equal((await postForm(provider, createRefreshForm(provider.saved.tokens))).status, 200);
    });

    await t.step("a revocation also revokes the tokens of a concurrent refresh", async () => {
      const provider = await signInClient(url, USER_ID);
      const { tokens } = provider.saved;
      const [refreshed, revoked] = await Promise.all([
        postForm(provider, createRefreshForm(tokens), 0),
        postForm(provider, { token: tokens.refresh_token }, 1),
      ]);
      assert.deepEqual([revoked.status, await getMcpStatus(tokens), await getMcpStatus(refreshed)], [200, 401, 401]);
      assert.equal((await postForm(provider, createRefreshForm(tokens))).error, "invalid_grant");
    });

    await t.step("an oversized token or body is rejected", async () => {
      const provider = await beginSignIn("client 2", url);
      const refreshWithLength = (length) =>
        postForm(provider, createRefreshForm({ refresh_token: `${"u".repeat(length)}:g:s` }));
      assert.match((await refreshWithLength(3000)).error_description, /refresh_token has 3004 characters/);
      // Only the headers are sent. workerd closes a connection with an unread body, and the reset can discard its reply.
      const oversized = request(new URL("/oauth/token", url), {
        method: "POST",
        headers: { "content-length": 70_000 },
      });
      oversized.on("error", () => {}).flushHeaders();
      const [{ statusCode }] = await once(oversized, "response");
      oversized.destroy();
      assert.equal(statusCode, 413);
    });
  });
}

Deno.test("an identical refresh request is rejected after 30 s", async () => {
  let now = Date.now();
  let issueCount = 0;
  const context = {
    store: createMemoryStore(() => now),
    callProvider: () => Promise.resolve(Response.json({ access_token: `token ${++issueCount}` })),
    isAccessTokenValid: () => Promise.resolve(true),
  };
  const body = new URLSearchParams({ grant_type: "refresh_token", refresh_token: "user:grant:secret" });
  const refreshToken = async () =>
    await (await handleTokenRequest(context, new Request("https://mcp.test", { method: "POST", body }))).json();
  assert.deepEqual([await refreshToken(), await refreshToken()], Array(2).fill({ access_token: "token 1" }));
  now += 30_001;
  assert.equal((await refreshToken()).error, "invalid_grant");
});
