import assert from "node:assert/strict";
import { getLoginFilePath } from "../../src/cli/variables.ts";
import { signInProfile } from "../../profiles/feishu/sign_in.ts";
import { OAuthClient } from "../../src/auth/client/oauth.ts";
import { CLI, CLIENTS, createIsolatedEnv, runCli, serveOnLoopback, UNSANITIZED } from "../support/hosts.ts";
import { createBrowserSession, createTempDirectory, serveTenant } from "../support/oauth.ts";
import { createErrorResponse, readResult } from "../support/sandbox.ts";

const USER_ID = "ou_chenjing";
const GET_CURRENT_USER = ["call", "contact.get_user", '{"user":"me"}'];

/** Creates a sandbox tenant and a CLI environment that has no login yet. */
async function createLoginFixture(settings = {}) {
  const directory = await createTempDirectory();
  const tenant = serveTenant();
  const file = `${directory.path}/config/login.json`;
  const env = { ...tenant.env, FEISHU_LOGIN_FILE: file, ...settings };

  /** Runs `login`, and calls `openLink` with each link that it prints. */
  async function runLogin(openLink = (link) => createBrowserSession(USER_ID).openPage(link), flags = ["--port", "0"]) {
    const options = { args: [...CLI, "login", ...flags], ...createIsolatedEnv(env), stdout: "piped", stderr: "piped" };
    const child = new Deno.Command(Deno.execPath(), options).spawn();
    let stderr = "";
    for await (const chunk of child.stderr.pipeThrough(new TextDecoderStream())) {
      stderr += chunk;
      for (const [, link] of chunk.matchAll(/^ {2}(http\S+)$/gm)) await openLink(link);
    }
    return { stderr, stdout: await new Response(child.stdout).text(), code: (await child.status).code };
  }
  return {
    tenant,
    file,
    env,
    runLogin,
    runCommand: (args, overrides) => runCli(args, { ...env, ...overrides }),
    [Symbol.asyncDispose]: () => Promise.all([directory, tenant].map((resource) => resource[Symbol.asyncDispose]())),
  };
}

Deno.test("a user signs in, calls tools with their identity, and signs out", UNSANITIZED, async (t) => {
  await using fixture = await createLoginFixture();
  const { tenant, tenant: { sandbox }, runCommand, file } = fixture;

  await t.step("no user is signed in initially", async () => {
    assert.deepEqual([(await runCommand(["status"])).code, (await runCommand(GET_CURRENT_USER)).code], [3, 3]);
  });

  await t.step("login uses PKCE, ignores a forged callback, and stores a private record", async () => {
    const { code, stdout } = await fixture.runLogin(async (link) => {
      const authorizeParams = new URL(link).searchParams;
      assert.equal(authorizeParams.get("code_challenge_method"), "S256");
      assert.equal(
        (await createBrowserSession().openPage(`${authorizeParams.get("redirect_uri")}?code=x&state=forged`)).status,
        400,
      );
      assert.match((await createBrowserSession(USER_ID).openPage(link)).text, /You are signed in/);
    });
    assert.equal(code, 0);
    assert.match(stdout, /as 陈静[^]*every scope/);
    if (Deno.build.os !== "windows") assert.equal(Deno.statSync(file).mode & 0o777, 0o600);
    assert.equal(JSON.parse(Deno.readTextFileSync(file)).version, 1);
  });

  await t.step("the login makes the user the preferred identity, in call and in export", async () => {
    assert.equal(JSON.parse((await runCommand(GET_CURRENT_USER)).stdout).id, USER_ID);
    const { scopes } = JSON.parse((await runCommand(["export", "scopes"])).stdout);
    assert.deepEqual(sandbox.oauth.grantedScopes.get(USER_ID), new Set(scopes.user));
  });

  await t.step("stdio starts without sending a request, and without file write permission", async () => {
    const initialCount = sandbox.requests.length;
    const { Stdio, create } = CLIENTS["client 2"];
    const client = create();
    const args = ["run", "-ERS", ...CLI.slice(2), "stdio"];
    await client.connect(new Stdio({ command: Deno.execPath(), args, env: fixture.env }));
    await client.listTools();
    assert.equal(sandbox.requests.length, initialCount);
    assert.equal(readResult(await client.callTool({ name: "im_list_chats" })).isError, false);
    assert.equal(sandbox.requests.at(-1).actor, USER_ID);
    await client.close();
  });

  await t.step("another API origin never receives the login's token", async () => {
    await using otherServer = serveOnLoopback(sandbox.fetch);
    assert.equal((await runCommand(GET_CURRENT_USER, { FEISHU_BASE_URL: otherServer.origin })).code, 3);
  });

  await t.step("six processes with an expired token cause one refresh", async () => {
    tenant.expireAccessTokens(USER_ID);
    const results = await Promise.all(Array.from({ length: 6 }, () => runCommand(GET_CURRENT_USER)));
    assert.deepEqual([results.map(({ code }) => code), tenant.countRefreshes()], [Array(6).fill(0), 1]);
  });

  await t.step("a revoked login requires a new sign-in, and never falls back to the tenant identity", async () => {
    tenant.expireAccessTokens(USER_ID);
    tenant.revokeRefreshTokens(USER_ID);
    for (const args of [GET_CURRENT_USER, ["call", "im.list_chats"], ["status"]]) {
      const { code, stdout } = await runCommand(args);
      assert.deepEqual([code, stdout.includes("feishu-tools login")], [3, true]);
    }
  });

  await t.step("logout removes the tokens from the file", async () => {
    assert.equal((await runCommand(["logout"])).code, 0);
    assert.doesNotMatch(Deno.readTextFileSync(file), /ur?-sandbox/);
  });

  await t.step("a login file of another version is reported, and not modified", async () => {
    Deno.writeTextFileSync(file, '{"version":2}');
    const { code, stderr } = await fixture.runLogin();
    assert.deepEqual([code, stderr.includes(file), Deno.readTextFileSync(file)], [2, true, '{"version":2}']);
  });
});

Deno.test("export scopes prints, before any login, every scope that login requests", UNSANITIZED, async () => {
  await using fixture = await createLoginFixture();
  const { oauth } = fixture.tenant.sandbox;
  const exportScopes = async (settings) =>
    JSON.parse((await fixture.runCommand(["export", "scopes"], settings)).stdout).scopes;
  const scopes = await exportScopes();
  assert.ok(scopes.user.includes("offline_access"));

  Object.assign(fixture.tenant.sandbox.scopes, scopes);
  assert.equal((await fixture.runCommand(["doctor"])).code, 0);
  // The sandbox rejects a request for any other scope with error 20027.
  assert.equal((await fixture.runLogin()).code, 0);
  assert.deepEqual(oauth.grantedScopes.get(USER_ID), new Set(scopes.user));
  assert.deepEqual((await exportScopes()).tenant.filter((scope) => !scopes.tenant.includes(scope)), []);
});

Deno.test("export scopes prints no user scope if FEISHU_IDENTITIES excludes the user", async () => {
  const { stdout } = await runCli(["export", "scopes"], { FEISHU_TOOLS: "im.list_chats", FEISHU_IDENTITIES: "tenant" });
  assert.deepEqual(JSON.parse(stdout).scopes, { tenant: ["im:chat:read"], user: [] });
});

Deno.test("the device flow signs in, and reports a scope that was not granted", UNSANITIZED, async () => {
  await using fixture = await createLoginFixture({ FEISHU_TOOLS: "im.list_chats" });
  fixture.tenant.sandbox.oauth.withheldScopes.push("im:chat:read");
  const { code, stdout } = await fixture.runLogin(undefined, ["--device"]);
  assert.deepEqual([code, /Not granted: (.*)/.exec(stdout)[1]], [5, "im:chat:read"]);
});

Deno.test("a denied sign-in stores nothing", UNSANITIZED, async () => {
  await using fixture = await createLoginFixture();
  for (const flags of [["--port", "0"], ["--device"]]) {
    const { code, stderr } = await fixture.runLogin((link) => createBrowserSession().openPage(link), flags);
    assert.deepEqual([code, /rejected/.test(stderr)], [1, true]);
  }
  assert.throws(() => Deno.statSync(fixture.file));
});

Deno.test("login obtains every scope, across multiple authorization requests", UNSANITIZED, async () => {
  await using fixture = await createLoginFixture({
    FEISHU_TOOLS: "*",
    FEISHU_WRITE_TOOLS: "*",
    FEISHU_MAX_RISK: "high-risk-write",
  });
  assert.match((await fixture.runLogin()).stdout, /every scope/);
});

Deno.test("the device flow obeys slow_down, retries a transient error, and stops when the code expires", async () => {
  let now = 0;
  const createOAuthError = (error) => Response.json({ error }, { status: 400 });
  const delays = [];
  const responses = [
    Response.json({ device_code: "d", expires_in: 30 }),
    createOAuthError("slow_down"),
    createErrorResponse(20072, 503),
  ];
  const fetch = () => responses.shift() ?? createOAuthError("authorization_pending");
  const oauth = new OAuthClient({ profile: signInProfile, baseUrl: "https://sandbox.invalid", fetch, now: () => now });
  await assert.rejects(oauth.runDeviceFlow([], () => {}, (ms) => delays.push(ms) && (now += ms)), /expired/);
  assert.deepEqual(delays, [5000, 10_000, 10_000, 10_000]);
});

Deno.test("the login file's path and the accounts URL depend only on the settings", () => {
  assert.deepEqual([{}, { HOME: "/h" }, { HOME: "/h", XDG_CONFIG_HOME: "/x" }].map(getLoginFilePath), [
    undefined,
    "/h/.config/feishu-tools/login.json",
    "/x/feishu-tools/login.json",
  ]);
  assert.deepEqual(["https://open.larksuite.com", "https://proxy.example"].map(signInProfile.getAccountsUrl), [
    "https://accounts.larksuite.com",
    "https://proxy.example",
  ]);
});

Deno.test("doctor reports a fix for each problem, and passes once all are fixed", UNSANITIZED, async () => {
  await using fixture = await createLoginFixture({ FEISHU_TOOLS: "im.list_chats" });
  const { tenant, tenant: { sandbox: { oauth, scopes } } } = fixture;
  async function assertDoctorOutput(pattern, settings, expectedCode = 1) {
    const result = await fixture.runCommand(["doctor"], settings);
    assert.match(result.stdout, pattern);
    assert.equal(result.code, expectedCode, result.stdout);
  }
  await assertDoctorOutput(/FAIL +settings +FEISHU_TOOLS.*"im.list_chats"\?/, { FEISHU_TOOLS: "im.list_chat" });
  await assertDoctorOutput(/FAIL +credentials.*\n +Fix: .*FEISHU_APP_SECRET/, { FEISHU_APP_SECRET: "wrong" });
  Object.assign(scopes, { tenant: [], user: [] });
  await assertDoctorOutput(/FAIL +app scopes +The app lacks: im:chat:read\n.*auth\?q=im:chat:read&token_type=tenant/);
  Object.assign(scopes, { tenant: ["im:chat", "tenant:tenant:readonly"], user: ["im:chat"] });
  await assertDoctorOutput(
    /key.* is sandbox[^]*ok +app scopes[^]*note +user scopes.*offline_access[^]*note +login/,
    {},
    0,
  );
  tenant.intercept = ({ url }) =>
    url.endsWith("/bot/v3/info") ? Response.json({ code: 0, bot: { activate_status: 1 } }) : undefined;
  await assertDoctorOutput(/FAIL +bot.*\n +Fix: .*Bot feature/);
  tenant.intercept = undefined;

  scopes.user = ["im:chat:read", "offline_access"];
  oauth.withheldScopes = ["offline_access"];
  await fixture.runLogin();
  await assertDoctorOutput(/FAIL +login +陈静 has not granted: offline_access\n.*feishu-tools login/);
  oauth.withheldScopes = [];
  await fixture.runLogin();
  tenant.expireAccessTokens(USER_ID);
  await assertDoctorOutput(/^(ok .*\n){7}$/, {}, 0);
  await assertDoctorOutput(/FAIL +login.*\n +Fix: Replace FEISHU_USER_ACCESS_TOKEN/, {
    FEISHU_USER_ACCESS_TOKEN: "u-stale",
  });
  const hostedSettings = {
    MCP_PUBLIC_URL: "https://mcp.example",
    MCP_ENCRYPTION_KEY: "k".repeat(32),
    FEISHU_TENANT_KEY: "other",
  };
  await assertDoctorOutput(
    /FAIL +tenant +FEISHU_TENANT_KEY is other[^]*https:\/\/mcp.example\/callback/,
    hostedSettings,
  );
});

Deno.test("a user-only tool that is enabled by name has its scopes exported before the first login", async () => {
  const { code, stdout } = await runCli(["export", "scopes"], { FEISHU_TOOLS: "@default,mail.list_drafts" });
  assert.equal(code, 0);
  assert.match(JSON.parse(stdout).scopes.user.join(), /mail:/);
});
