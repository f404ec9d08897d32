import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { readOAuthSettings } from "../../src/auth/server/settings.ts";
import { ACCEPT_ELICITATION, CLIENTS, createModernRequest, runCli, UNSANITIZED } from "../support/hosts.ts";
import {
  beginSignIn,
  connectWithOAuth,
  createBrowserSession,
  createOAuthProvider,
  HOSTS,
  serveTenant,
  signInClient,
  startDeployment,
} from "../support/oauth.ts";
import { createErrorResponse, readResult } from "../support/sandbox.ts";
import { startWorker } from "../../scripts/workerd.ts";

const USER_ID = "ou_chenjing";
const LIST_CHATS = { name: "im_list_chats" };
const createSendCall = (text) => ({ name: "im_send_message", arguments: { to: "oc_project", text } });
const getAuthHeaders = (provider) => ({ authorization: `Bearer ${provider.saved.tokens.access_token}` });
const postRequest = (url, provider, method, params) =>
  fetch(createModernRequest(url, method, params, getAuthHeaders(provider)));
const fetchResult = async (...args) => (await (await postRequest(...args)).json()).result;
const callTool = async (url, provider, params) => readResult(await fetchResult(url, provider, "tools/call", params));

for (const hostName of Object.keys(HOSTS)) {
  Deno.test(`per-user OAuth on ${hostName}`, UNSANITIZED, async (t) => {
    await using tenant = serveTenant();
    await using server = await startDeployment(hostName, tenant, {
      instanceCount: 2,
      FEISHU_IDENTITIES: "user,tenant",
      MCP_APP_ACCESS: USER_ID,
      FEISHU_WRITE_TOOLS: "im.send_message attendance.create_correction",
      FEISHU_MAX_RISK: "high-risk-write",
      MCP_STRUCTURED_CONTENT: "on",
    });
    const { sandbox } = tenant;
    const { url, urls, origin } = server;

    for (const kind of Object.keys(CLIENTS)) {
      await t.step(`${kind} discovers, registers, signs in, calls and refreshes`, async () => {
        const provider = await signInClient(url, USER_ID, { kind });
        const initialTokens = provider.saved.tokens;
        await using client = await connectWithOAuth(kind, url, provider);
        assert.equal(readResult(await client.callTool(LIST_CHATS)).data.items[0].name, "项目群");
        assert.equal(sandbox.requests.at(-1).actor, USER_ID);
        provider.saved.tokens = { ...initialTokens, access_token: "expired" };
        assert.equal(readResult(await client.callTool(LIST_CHATS)).isError, false);
        assert.notEqual(provider.saved.tokens.refresh_token, initialTokens.refresh_token);
        assert.doesNotMatch(JSON.stringify(provider.saved), /ur?-sandbox/);
      });
    }
    const userProvider = await signInClient(url, USER_ID, { consentFields: { write: "on", app: "feishu" } });

    await t.step("a client that supports elicitation approves in-band, on either instance", async () => {
      const { requestState } = await fetchResult(urls[0], userProvider, "tools/call", createSendCall("In-band"));
      const approvedCall = {
        ...createSendCall("In-band"),
        requestState,
        inputResponses: { approval: ACCEPT_ELICITATION },
      };
      const results = await Promise.all(
        Array.from({ length: 10 }, (_, index) => callTool(urls[index % 2], userProvider, approvedCall)),
      );
      assert.deepEqual([results.filter(({ isError }) => !isError).length, tenant.listSentMessages().length], [1, 1]);
      await using client = await connectWithOAuth("client 2", url, userProvider, () => ACCEPT_ELICITATION);
      assert.equal(readResult(await client.callTool(createSendCall("Asked"))).data.acted_as, "user");
    });

    await t.step("a client without elicitation gets an approval page, which only its user can decide", async () => {
      await using client = await connectWithOAuth("sdk 1", url, userProvider);
      // After listing the tools, the client validates each result against the tool's output schema.
      await client.listTools();
      const initialCount = tenant.listSentMessages().length;
      const writeCall = createSendCall("<b>Hello</b>");
      const sendMessage = async () => readResult(await client.callTool(writeCall));
      const { data: { state, approval_url: link }, isError } = await sendMessage();
      assert.deepEqual([state, isError], ["waiting", false]);

      const bearerResponse = await createBrowserSession().sendRequest(
        link,
        { decision: "allow" },
        getAuthHeaders(userProvider),
      );
      assert.equal(bearerResponse.status, 400);
      assert.equal(
        (await createBrowserSession().sendRequest(link, undefined, getAuthHeaders(userProvider))).status,
        303,
      );
      const inBandCall = {
        ...writeCall,
        requestState: link.split("/").at(-1),
        inputResponses: { approval: ACCEPT_ELICITATION },
      };
      assert.equal((await callTool(url, userProvider, inBandCall)).error.subtype, "approval_invalid");
      const otherUserPage = await createBrowserSession("ou_lisi").openPage(link);
      assert.equal(otherUserPage.status, 404);
      assert.doesNotMatch(otherUserPage.text, /Hello/);

      const browser = createBrowserSession(USER_ID);
      const page = await browser.openPage(link);
      assert.match(page.text, /&lt;b&gt;Hello&lt;\/b&gt;/);
      assert.match(page.headers.get("content-security-policy"), /frame-ancestors 'none'/);
      assert.equal((await browser.submitForm(page, { decision: "allow", proof: "guess" })).status, 400);
      assert.equal(
        (await browser.submitForm(page, { decision: "allow" }, { origin: "https://other.example" })).status,
        400,
      );
      assert.equal((await sendMessage()).data.approval_url, link);

      assert.match((await browser.submitForm(page, { decision: "allow" })).text, /已批准/);
      assert.equal(tenant.listSentMessages().length, initialCount);
      const results = await Promise.all(Array.from({ length: 10 }, sendMessage));
      assert.deepEqual([results.filter(({ data }) => data.message_id).length, tenant.listSentMessages().length], [
        1,
        initialCount + 1,
      ]);

      const secondPage = await browser.openPage((await sendMessage()).data.approval_url);
      assert.match((await browser.submitForm(secondPage, { decision: "deny" })).text, /已拒绝/);
      assert.equal((await sendMessage()).error.subtype, "declined");
    });

    await t.step(
      "the consent page precedes the sign-in, is bound to its browser, and escapes the client's name",
      async () => {
        const { saved } = await beginSignIn("client 2", url, createOAuthProvider("<script>x</script>"));
        const initialCount = sandbox.requests.length;
        const browser = createBrowserSession(USER_ID);
        const page = await browser.openPage(saved.authorizeUrl);
        assert.deepEqual([page.headers.get("x-frame-options"), page.text.includes("<script>")], ["DENY", false]);
        assert.equal((await createBrowserSession(USER_ID).submitForm(page, { decision: "allow" })).status, 400);
        assert.equal(
          (await browser.submitForm(page, { decision: "deny" })).callbackParams.get("error"),
          "access_denied",
        );
        assert.equal(sandbox.requests.length, initialCount);

        const denyingBrowser = createBrowserSession();
        const denial = await denyingBrowser.submitForm(await denyingBrowser.openPage(saved.authorizeUrl), {
          decision: "allow",
        });
        assert.equal(denial.callbackParams.get("error"), "access_denied");
        for (const state of ["forged", "approve.forged"]) {
          assert.equal((await browser.openPage(`${origin}/callback?code=x&state=${state}`)).status, 400);
        }
        const authorizeWithParameter = (name, value) => {
          const link = new URL(saved.authorizeUrl);
          link.searchParams.set(name, value);
          return browser.sendRequest(link);
        };
        assert.equal((await authorizeWithParameter("redirect_uri", "https://other.example/back")).status, 400);
        assert.match(
          (await authorizeWithParameter("resource", "https://other.example/mcp")).headers.get("location"),
          /invalid_target/,
        );
      },
    );

    await t.step("a user of another tenant is rejected", async () => {
      const data = { open_id: "ou_outsider", name: "Out", tenant_key: "elsewhere" };
      tenant.intercept = ({ url }) => url.endsWith("/user_info") ? Response.json({ code: 0, data }) : undefined;
      await assert.rejects(signInClient(url, "ou_lisi"), /another organisation/);
      tenant.intercept = undefined;
    });

    await t.step("a Feishu token is rejected as a bearer token, and is never stored in plaintext", async () => {
      const access_token = [...sandbox.tokens].findLast(([, owner]) => owner === USER_ID)[0];
      assert.equal((await postRequest(url, { saved: { tokens: { access_token } } }, "tools/list", {})).status, 401);
      const files = readdirSync(server.stateDirectory, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile()
      );
      const stored = files.map((entry) => readFileSync(`${entry.parentPath}/${entry.name}`, "latin1")).join();
      assert.ok(stored.includes("login:cli_sandbox"));
      assert.ok(!/ur?-sandbox|Hello/.test(stored + JSON.stringify([...server.kvEntries ?? []])));
    });

    await t.step("consent without write access issues a read-only token", async () => {
      const readOnlyProvider = await signInClient(url, "ou_zhangsan", { consentFields: {} });
      const { tools } = await fetchResult(`${url}?read_only=false`, readOnlyProvider, "tools/list", {});
      assert.ok(tools.length > 0 && tools.every(({ annotations }) => annotations.readOnlyHint));
      for (const call of [createSendCall("No"), { name: "feishu_run_batch" }, { name: "feishu_call_write" }]) {
        const { status, headers } = await postRequest(url, readOnlyProvider, "tools/call", call);
        assert.equal(status, 403);
        assert.match(
          headers.get("www-authenticate"),
          /error="insufficient_scope".*resource_metadata=.*scope="read write"/,
        );
      }
      // More scope would not help if the operator disabled the tool, or the client's own filter did.
      const disabledCall = { name: "im_recall_message", arguments: { message: "om_1" } };
      assert.equal((await callTool(url, readOnlyProvider, disabledCall)).error.subtype, "write_not_allowed");
      const filteredResult = await callTool(`${url}?read_only=true`, userProvider, createSendCall("No"));
      assert.equal(filteredResult.error.subtype, "tool_not_allowed");
      assert.ok(!sandbox.oauth.grantedScopes.get("ou_zhangsan").has("im:message.send_as_user"));
    });

    await t.step("the official client signs in at a URL with a tool filter", async () => {
      await using client = await connectWithOAuth(
        "client 2",
        `${url}?tools=im`,
        await signInClient(`${url}?tools=im`, USER_ID),
      );
      const names = (await client.listTools()).tools.map(({ name }) => name);
      assert.ok(names.includes("im_list_chats"));
      assert.deepEqual(names.filter((name) => !name.startsWith("im_")), [
        "feishu_list_writes",
        "feishu_run_batch",
        "feishu_undo_write",
      ]);
    });

    const createCorrectionCall = (user) => ({
      name: "attendance_create_correction",
      arguments: { user, time: "yesterday 09:00", punch: "in", reason: "Forgot" },
    });
    await t.step("a user cannot act as another user by passing their id", async () => {
      assert.match(
        (await callTool(url, userProvider, createCorrectionCall("ou_lisi"))).error.hint,
        /other person must make the request/,
      );
      assert.ok(!sandbox.requests.some(({ path }) => path.startsWith("/attendance")));
    });

    await t.step("20 concurrent calls across two instances with an expired token cause one refresh", async () => {
      const initialCount = tenant.countRefreshes();
      tenant.expireAccessTokens(USER_ID);
      const results = await Promise.all(
        Array.from({ length: 20 }, (_, index) => callTool(urls[index % 2], userProvider, LIST_CHATS)),
      );
      assert.deepEqual([results.filter(({ isError }) => isError), tenant.countRefreshes() - initialCount], [[], 1]);
    });

    await t.step("a client's token refresh renews the Feishu login, without a tool call", async () => {
      const { accessTtlSeconds } = sandbox.oauth;
      // A token with this lifetime is always due for a refresh.
      sandbox.oauth.accessTtlSeconds = 60;
      const provider = await signInClient(url, "ou_lisi");
      sandbox.oauth.accessTtlSeconds = accessTtlSeconds;
      const initialCount = tenant.countRefreshes();
      async function refreshAndList() {
        provider.saved.tokens = { ...provider.saved.tokens, access_token: "expired" };
        await using client = await connectWithOAuth("client 2", url, provider);
        await client.listTools();
      }
      tenant.intercept = ({ url }) => url.endsWith("/oauth/token") ? createErrorResponse(20072, 503) : undefined;
      await refreshAndList();
      tenant.intercept = undefined;
      await refreshAndList();
      await refreshAndList();
      assert.equal(tenant.countRefreshes() - initialCount, 1);
    });

    await t.step("a 503 during refresh keeps the login", async () => {
      tenant.expireAccessTokens(USER_ID);
      tenant.intercept = ({ url }) => url.endsWith("/oauth/token") ? createErrorResponse(20072, 503) : undefined;
      assert.equal((await callTool(url, userProvider, LIST_CHATS)).error.retryable, true);
      tenant.intercept = undefined;
      assert.equal((await callTool(url, userProvider, LIST_CHATS)).isError, false);
    });

    await t.step("a client disconnect during refresh keeps the login", async () => {
      const controller = new AbortController();
      tenant.expireAccessTokens(USER_ID);
      tenant.intercept = async (request) => {
        if (!request.url.endsWith("/oauth/token")) return;
        const response = await sandbox.fetch(request);
        controller.abort();
        await new Promise((resolve) => setTimeout(resolve, 200));
        return response;
      };
      await assert.rejects(
        fetch(createModernRequest(url, "tools/call", LIST_CHATS, getAuthHeaders(userProvider)), {
          signal: controller.signal,
        }),
      );
      tenant.intercept = undefined;
      assert.equal((await callTool(urls[1], userProvider, LIST_CHATS)).isError, false);
    });

    const users = Array.from({ length: 50 }, (_, index) => ({ id: `ou_staff${index}` }));
    const assertUserIsolation = () =>
      Promise.all(users.map(async ({ id, provider }, index) => {
        const getCurrentUser = { name: "contact_get_user", arguments: { user: "me" } };
        const [chats, user] = await Promise.all([
          callTool(urls[index % 2], provider, LIST_CHATS),
          callTool(urls[0], provider, getCurrentUser),
        ]);
        assert.deepEqual([chats.data.items.map(({ name }) => name), user.data.id], [[`Group of ${id}`], id]);
      }));

    await t.step("50 concurrent users never see each other's data", async () => {
      for (const { id } of users) {
        sandbox.people.all.push({ ...sandbox.people.get(USER_ID), open_id: id, name: id });
        sandbox.chats.all.push({ chat_id: `oc_${id}`, name: `Group of ${id}`, members: [id] });
      }
      await Promise.all(users.map(async (user) => user.provider = await signInClient(url, user.id)));
      await assertUserIsolation();
    });

    await t.step("a restart loses no login", async () => {
      await server.restart();
      users.forEach(({ id }) => tenant.expireAccessTokens(id));
      await assertUserIsolation();
    });

    await t.step("a revoked login makes the client start a new sign-in", async () => {
      tenant.expireAccessTokens(USER_ID);
      tenant.revokeRefreshTokens(USER_ID);
      assert.equal((await callTool(url, userProvider, LIST_CHATS)).error.subtype, "user_auth_required");
      assert.equal((await postRequest(url, userProvider, "tools/call", createCorrectionCall(USER_ID))).status, 401);
      userProvider.saved.authorizeUrl = undefined;
      assert.equal((await beginSignIn("client 2", url, userProvider)).saved.authorizeUrl.pathname, "/authorize");
    });
  });
}

Deno.test(
  "instances share the rate limit, act as the user, and can require the approval page",
  UNSANITIZED,
  async () => {
    await using tenant = serveTenant();
    const settings = {
      instanceCount: 2,
      MCP_RATE_LIMIT: "6",
      MCP_APPROVAL_PAGE: "always",
      FEISHU_TOOLS: "*",
      FEISHU_EXPOSE: "direct",
    };
    await using server = await startDeployment("workerd", tenant, settings);
    const { url, urls } = server;
    const userProvider = await signInClient(url, USER_ID);
    const otherProvider = await signInClient(url, "ou_lisi");
    const results = await Promise.all(
      Array.from({ length: 20 }, (_, index) => callTool(urls[index % 2], userProvider, LIST_CHATS)),
    );
    assert.equal(results.filter(({ isError }) => !isError).length, 6);
    const approvedCall = {
      ...createSendCall("Hi"),
      requestState: crypto.randomUUID(),
      inputResponses: { approval: ACCEPT_ELICITATION },
    };
    assert.equal((await callTool(url, otherProvider, approvedCall)).data.state, "waiting");
    assert.equal(
      (await callTool(url, otherProvider, { name: "mdm_list_countries" })).error.subtype,
      "identity_mismatch",
    );
  },
);

Deno.test("a hosted sign-in obtains every scope, across multiple authorization requests", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  const allTools = { FEISHU_TOOLS: "*", FEISHU_WRITE_TOOLS: "*", FEISHU_MAX_RISK: "high-risk-write" };
  await using server = await startDeployment("workerd", tenant, allTools);
  await signInClient(server.url, USER_ID);
  const { stdout } = await runCli(["export", "scopes"], { ...allTools, FEISHU_IDENTITIES: "user" });
  assert.deepEqual(tenant.sandbox.oauth.grantedScopes.get(USER_ID), new Set(JSON.parse(stdout).scopes.user));
});

const OAUTH_ENV = {
  FEISHU_APP_ID: "cli_a",
  FEISHU_APP_SECRET: "secret",
  FEISHU_BASE_URL: "http://127.0.0.1:9",
  FEISHU_TENANT_KEY: "sandbox",
  MCP_PUBLIC_URL: "https://mcp.example",
  MCP_ENCRYPTION_KEY: "k".repeat(32),
};

Deno.test("a Worker with OAuth settings reports its missing bindings", UNSANITIZED, async () => {
  await using worker = await startWorker(OAUTH_ENV);
  assert.match(await (await fetch(`${worker.origin}/health`)).text(), /STORE and OAUTH_KV/);
});

Deno.test("an insecure OAuth setting is rejected with its name", () => {
  for (
    const [name, value] of [
      ["MCP_PUBLIC_URL", "http://mcp.example"],
      ["MCP_PUBLIC_URL", "https://mcp.example/path"],
      ["MCP_ENCRYPTION_KEY", "short"],
      ["FEISHU_TENANT_KEY", ""],
      ["MCP_AUTH_TOKEN", "shared"],
      ["FEISHU_USER_ACCESS_TOKEN", "u-someone"],
      ["MCP_APPROVAL_PAGE", "never"],
      ["MCP_APP_ACCESS", "陈静"],
    ]
  ) assert.throws(() => readOAuthSettings({ ...OAUTH_ENV, [name]: value }), new RegExp(`ConfigError: ${name}`));
});
