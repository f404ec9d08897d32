import assert from "node:assert/strict";
import { findRouteFacts } from "../../src/sandbox/feishu/gateway/facts.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";

const USER_PATH = "/contact/v3/users/ou_zhangsan";
const MESSAGE = { receive_id: "oc_project", msg_type: "text", content: '{"text":"Hello"}' };
const SEND_PATH = "/im/v1/messages?receive_id_type=chat_id";

/** Creates a sandbox and its two tokens. `send` posts if it has a `body`, and returns the parsed response. */
async function connect(options) {
  const sandbox = createSandbox(options);
  async function send(token, path, body = undefined) {
    const response = await sandbox.fetch(`https://sandbox.invalid/open-apis${path}`, {
      headers: { authorization: `Bearer ${token}` },
      ...(body && { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) }),
    });
    return { status: response.status, headers: response.headers, ...await response.json() };
  }
  const credentials = { app_id: sandbox.app.appId, app_secret: sandbox.app.appSecret };
  const { tenant_access_token: appToken } = await send("", "/auth/v3/tenant_access_token/internal", credentials);
  return { sandbox, send, appToken, userToken: await sandbox.login().token() };
}

/** Runs the authorization code flow for `scope`, and returns the access token. */
async function authorizeUser({ sandbox: { app }, send }, scope) {
  const redirect_uri = "http://127.0.0.1:1/back";
  const query = new URLSearchParams({ client_id: app.appId, redirect_uri, scope });
  const { headers } = await app.fetch(`${app.baseUrl}/open-apis/authen/v1/authorize?${query}`, {
    method: "POST",
    body: new URLSearchParams({ user: "ou_chenjing" }),
  });
  const code = new URL(headers.get("location")).searchParams.get("code");
  const grant = { grant_type: "authorization_code", client_id: app.appId, client_secret: app.appSecret };
  return (await send("", "/authen/v2/oauth/token", { ...grant, code, redirect_uri })).access_token;
}

Deno.test("every served route has facts", () => {
  assert.deepEqual(createSandbox().routes.filter((route) => !findRouteFacts(route.replace("/open-apis", ""))), []);
  assert.equal(findRouteFacts("GET /im/v1/unknown"), undefined);
});

Deno.test("a route rejects the token kind that its page does not list", async () => {
  const { send, appToken, userToken } = await connect();
  assert.equal((await send(appToken, "/search/v2/doc_wiki/search", { query: "Atlas" })).code, 99991663);
  assert.equal((await send(userToken, "/tenant/v2/tenant/query")).code, 99991668);
});

Deno.test("a request needs any one of the route's scopes, enabled for its own token kind", async () => {
  const { sandbox, send, appToken, userToken } = await connect({ scopes: { tenant: [], user: ["im:chat"] } });
  const { status, code, error } = await send(appToken, "/im/v1/chats");
  assert.deepEqual([status, code], [400, 99991672]);
  assert.ok(error.permission_violations.some(({ subject }) => subject === "im:chat:read"));
  assert.equal((await send(userToken, "/im/v1/chats")).code, 0);
  sandbox.scopes.tenant = ["im:chat:read"];
  assert.equal((await send(appToken, "/im/v1/chats")).code, 0);
  assert.equal((await send(appToken, "/im/v1/chats?user_id_type=user_id")).code, 99991672);
});

Deno.test("a user token has the scopes that were authorized when it was issued", async () => {
  const session = await connect();
  const firstToken = await authorizeUser(session, "task:task:read");
  const secondToken = await authorizeUser(session, "im:chat:read");
  assert.equal((await session.send(firstToken, "/im/v1/chats")).code, 99991679);
  assert.equal((await session.send(secondToken, "/im/v1/chats")).code, 0);
  assert.equal((await session.send(secondToken, "/task/v2/tasks")).code, 0);
});

Deno.test("a field is withheld without its scope, and remains in the tenant", async () => {
  const { sandbox, send, appToken } = await connect({ scopes: { tenant: ["contact:contact.base:readonly"] } });
  const { user } = (await send(appToken, USER_PATH)).data;
  assert.deepEqual([user.open_id, user.name], ["ou_zhangsan", undefined]);
  sandbox.scopes.tenant = [...sandbox.scopes.tenant, "contact:user.base:readonly"];
  assert.equal((await send(appToken, USER_PATH)).data.user.name, "张三");
});

for (
  const [description, path, body, expectedCode, expectedField] of [
    ["an unknown query field", "/im/v1/chats?pagesize=5", undefined, 99992402, "pagesize"],
    ["a missing query field", "/im/v1/messages", MESSAGE, 99992402, "receive_id_type"],
    ["a mistyped query field", "/im/v1/chats?page_size=five", undefined, 99992402, "page_size"],
    ["a repeated scalar", "/im/v1/chats?page_size=1&page_size=2", undefined, 99992402, "page_size"],
    ["an unknown body field", SEND_PATH, { ...MESSAGE, constructor: "a" }, 99992402, "constructor"],
    ["a missing body field", SEND_PATH, { ...MESSAGE, content: null }, 99992402, "content"],
    ["a mistyped body field", SEND_PATH, { ...MESSAGE, content: { text: "Hello" } }, 9499, "content"],
    [
      "a mistyped field of a list item",
      "/task/v2/tasks",
      { summary: "a", members: [{ id: 7, role: "assignee" }] },
      9499,
      "members.id",
    ],
    ["an object in place of a list", "/task/v2/tasks", { summary: "a", members: { id: "7" } }, 9499, "members"],
  ]
) {
  Deno.test(`${description} is rejected by name`, async () => {
    const { sandbox, send, appToken } = await connect();
    const { status, code, error } = await send(appToken, path, body);
    assert.deepEqual([status, code], [400, expectedCode]);
    assert.deepEqual(error.field_violations.map(({ field }) => field), [expectedField]);
    assert.deepEqual(sandbox.chats.messages, []);
  });
}

Deno.test("a form's fields are validated", async () => {
  const { send, appToken } = await connect();
  const form = new FormData();
  form.set("image", new File(["a"], "a.png"));
  assert.equal((await send(appToken, "/im/v1/images", form)).error.field_violations[0].field, "image_type");
});

Deno.test("a rate limit is per route, is shared by the app and its users, and follows the tenant's clock", async () => {
  let now = Date.now();
  const { send, appToken, userToken } = await connect({ now: () => now, rateLimits: true });
  for (let count = 0; count < 50; count++) assert.equal((await send(appToken, USER_PATH)).code, 0);
  now += 999;
  const { status, code, headers } = await send(userToken, USER_PATH);
  assert.deepEqual([status, code], [429, 99991400]);
  assert.deepEqual(["limit", "reset"].map((name) => headers.get(`x-ogw-ratelimit-${name}`)), ["50", "1"]);
  assert.equal((await send(appToken, "/im/v1/chats")).code, 0);
  now += 1;
  assert.equal((await send(userToken, USER_PATH)).code, 0);
});

Deno.test("rate limits are off by default, so that a frozen clock works", async () => {
  const { send, appToken } = await connect({ now: () => 1_800_000_000_000 });
  for (let count = 0; count < 60; count++) assert.equal((await send(appToken, USER_PATH)).code, 0);
});
