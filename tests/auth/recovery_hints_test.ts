/** A missing scope or an expired login gives the link or command that fixes it. Each test then applies the fix. */
import assert from "node:assert/strict";
import { CLI, CLIENTS, createIsolatedEnv, UNSANITIZED } from "../support/hosts.ts";
import {
  connectWithOAuth,
  createBrowserSession,
  createTempDirectory,
  serveTenant,
  signInClient,
  startDeployment,
} from "../support/oauth.ts";
import { connectTestClient, createErrorResponse, readResult } from "../support/sandbox.ts";

const USER_ID = "ou_chenjing";
const listChats = async (client) => readResult(await client.callTool({ name: "im_list_chats" }));
const findLinks = ({ hint }) => hint.match(/https?:[^\s']+/g).map((link) => new URL(link));

function assertConsoleLink({ origin, pathname, searchParams }, identity, scope = "im:chat:read") {
  assert.equal(origin + pathname, "https://open.feishu.cn/app/cli_sandbox/auth");
  assert.equal(searchParams.get("token_type"), identity);
  assert.ok(searchParams.get("q").split(",").includes(scope));
}

for (const [identity, as] of [["tenant", null], ["user", USER_ID]]) {
  Deno.test(`a ${identity} scope that the app lacks gives the console link`, async () => {
    await using session = await connectTestClient({ as, tenant: { scopes: { [identity]: [] } } });
    const { error } = await listChats(session.client);
    assert.equal(error.subtype, "missing_app_scope");
    assertConsoleLink(findLinks(error)[0], identity);
    assert.equal(/sign in again/.test(error.hint), identity === "user");
    session.sandbox.scopes[identity] = ["im:chat:read"];
    assert.equal((await listChats(session.client)).isError, false);
  });
}

Deno.test("an error that names no scope links to the endpoint's additional scopes", async () => {
  const intercept = ({ pathname }) =>
    pathname.endsWith("/im/v1/messages")
      ? createErrorResponse(230027, 400, { msg: "Lack of necessary permissions." })
      : undefined;
  await using session = await connectTestClient({ as: null, intercept });
  const { error } = await session.call("im.list_messages", { chat: "oc_project" });
  assertConsoleLink(findLinks(error)[0], "tenant", "im:message.group_msg");
});

Deno.test("a field-level scope that a handler finds missing gives the console link", async () => {
  await using session = await connectTestClient({
    as: null,
    tenant: { scopes: { tenant: ["directory:employee:search"] } },
  });
  const { error } = await session.call("contact.get_user", { user: "张三" });
  assertConsoleLink(findLinks(error)[0], "tenant", "directory:employee.base.name.name:read");
});

async function connectOverStdio(env) {
  const client = CLIENTS["client 2"].create();
  const options = { command: Deno.execPath(), args: [...CLI, "stdio"], env: createIsolatedEnv(env).env };
  await client.connect(new CLIENTS["client 2"].Stdio(options));
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

/** Runs the shell command `command` with only the variables in `env`, and signs in at each link that it prints. */
async function runLoginCommand(command, env) {
  const script = command.replace(/feishu-tools login$/, `"$0" "$@" login --port 0`);
  const args = ["-c", script, Deno.execPath(), ...CLI];
  const child = new Deno.Command("sh", { args, ...createIsolatedEnv(env), stdout: "null", stderr: "piped" }).spawn();
  for await (const chunk of child.stderr.pipeThrough(new TextDecoderStream())) {
    for (const [, link] of chunk.matchAll(/^ {2}(http\S+)$/gm)) await createBrowserSession(USER_ID).openPage(link);
  }
  assert.ok((await child.status).success);
}

Deno.test("a local login's error has the command that renews it with the server's settings", UNSANITIZED, async () => {
  await using directory = await createTempDirectory();
  await using tenant = serveTenant();
  const env = { ...tenant.env, FEISHU_LOGIN_FILE: `${directory.path}/user's login.json` };
  await runLoginCommand("feishu-tools login", { ...env, FEISHU_TOOLS: "task.list_tasks" });

  /** Each call starts a server, because a running one reuses its token for a few seconds. */
  async function listChatsOverStdio() {
    await using client = await connectOverStdio({ ...env, FEISHU_TOOLS: "im.list_chats" });
    return await listChats(client);
  }
  async function assertCommandFixes(expectedSubtype) {
    const { error } = await listChatsOverStdio();
    assert.equal(error.subtype, expectedSubtype);
    assert.ok(!error.hint.includes(env.FEISHU_APP_SECRET));
    const [, command] = /`(.*)`/.exec(error.hint);
    // Without this variable, the command would use the default host.
    assert.ok(command.includes(`FEISHU_BASE_URL='${tenant.origin}'`));
    await runLoginCommand(command, { FEISHU_APP_SECRET: env.FEISHU_APP_SECRET });
    assert.equal((await listChatsOverStdio()).isError, false);
    return error;
  }
  assertConsoleLink(findLinks(await assertCommandFixes("missing_user_grant")).at(-1), "user");
  tenant.expireAccessTokens(USER_ID);
  tenant.revokeRefreshTokens(USER_ID);
  await assertCommandFixes("user_auth_required");
});

Deno.test("an expired token from the environment names its variable", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using client = await connectOverStdio({ ...tenant.env, FEISHU_USER_ACCESS_TOKEN: "u-expired" });
  assert.match((await listChats(client)).error.hint, /set FEISHU_USER_ACCESS_TOKEN to a new token/);
});

Deno.test("a hosted login's error has a sign-in URL, which renews it without reconnecting", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using server = await startDeployment("Deno", tenant, { FEISHU_TOOLS: "im.list_chats" });
  tenant.sandbox.oauth.withheldScopes = ["im:chat:read"];
  await using client = await connectWithOAuth("client 2", server.url, await signInClient(server.url, USER_ID));
  tenant.sandbox.oauth.withheldScopes = [];

  async function assertLinkFixes(expectedSubtype) {
    const { error } = await listChats(client);
    const [link] = findLinks(error);
    assert.deepEqual([error.subtype, link.href], [expectedSubtype, `${server.origin}/sign-in`]);
    assert.match((await createBrowserSession(USER_ID).openPage(link)).text, /You are signed in/);
    assert.equal((await listChats(client)).isError, false);
  }
  await assertLinkFixes("missing_user_grant");
  tenant.expireAccessTokens(USER_ID);
  tenant.revokeRefreshTokens(USER_ID);
  await assertLinkFixes("user_auth_required");
});
