import assert from "node:assert/strict";
import { feishu, feishuFromEnv, Toolkit } from "../../mod.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { connectTestClient, createTestToolkit, NOW } from "../support/sandbox.ts";

const SEND_ARGS = { to: "oc_project", text: "Hello" };
const ENV = { FEISHU_APP_ID: "cli_a", FEISHU_APP_SECRET: "secret", FEISHU_BASE_URL: "https://sandbox.invalid" };
const listEnabledTools = (env) => [...feishuFromEnv({ ...ENV, ...env }).enabled];
const getErrorSubtype = async (call) => (await call).error?.subtype;

Deno.test("by default only read tools are enabled, and a write sends no request", async () => {
  const sandbox = createSandbox();
  const toolkit = new Toolkit({ apps: [feishu(sandbox.app)], approve: () => true });
  assert.deepEqual([...new Set((await toolkit.list()).map(({ risk }) => risk))], ["read"]);
  const { error } = await toolkit.call("im.send_message", SEND_ARGS);
  assert.deepEqual([error.subtype, sandbox.requests], ["write_not_allowed", []]);
  assert.match(error.hint, /FEISHU_WRITE_TOOLS/);
});

Deno.test("FEISHU_TOOLS never enables a write, and a wildcard skips tools above maxRisk", () => {
  assert.ok(!listEnabledTools({ FEISHU_TOOLS: "*" }).includes("im.send_message"));
  const enabled = listEnabledTools({
    FEISHU_TOOLS: " -im.list_chats, im.*  contact_get_user",
    FEISHU_WRITE_TOOLS: "im.*",
  });
  const toolNames = ["im.list_chats", "im.list_members", "contact.get_user", "im.send_message", "im.recall_message"];
  assert.deepEqual(toolNames.map((name) => enabled.includes(name)), [false, true, true, true, false]);
});

for (
  const [env, message] of [
    [{ FEISHU_APP_SECRET: " " }, /FEISHU_APP_SECRET is not set/],
    [{ FEISHU_TOOLS: "@defualt" }, /FEISHU_TOOLS.*"@default"\?/],
    [{ FEISHU_TOOLS: "*,-im.list_chat" }, /"im.list_chats"\?/],
    [{ FEISHU_TOOLS: "im.send_message" }, /move it to FEISHU_WRITE_TOOLS/],
    [{ FEISHU_WRITE_TOOLS: "im.recall_message" }, /raise FEISHU_MAX_RISK/],
    [{ FEISHU_MAX_RISK: "all" }, /FEISHU_MAX_RISK must be one of read, write, high-risk-write/],
    [{ FEISHU_APPROVAL: "never" }, /FEISHU_APPROVAL must be one of ask, host/],
    [{ FEISHU_IDENTITIES: "bot" }, /FEISHU_IDENTITIES/],
    [{ FEISHU_TIME_ZONE: "Beijing" }, /FEISHU_TIME_ZONE must be an IANA/],
    [{ FEISHU_BASE_URL: "open.feishu.cn" }, /FEISHU_BASE_URL must be an http/],
    [{ FEISHU_MAX_RESULT_CHARS: "lots" }, /FEISHU_MAX_RESULT_CHARS must be from/],
  ]
) {
  Deno.test(`${JSON.stringify(env)} fails at start-up`, () => assert.throws(() => listEnabledTools(env), message));
}

Deno.test("an unknown option or an invalid limit fails at start-up", () => {
  assert.throws(
    () => createTestToolkit({ app: { writeTool: [] } }),
    /"writeTool" is not an option of a Feishu app. Did you mean "writeTools"/,
  );
  assert.throws(() => createTestToolkit({ rateLimit: -1 }), /MCP_RATE_LIMIT/);
  assert.throws(() => new Toolkit({ apps: [] }), /at least one app/);
});

Deno.test("a read-only caller can neither list nor call a write tool", async () => {
  await using agent = await connectTestClient({ caller: { id: "reader", maxRisk: "read" } });
  const { tools } = await agent.client.listTools();
  assert.ok(tools.length > 0 && tools.every(({ annotations }) => annotations.readOnlyHint));
  const { error } = await agent.call("im.recall_message", { message: "om_1" });
  assert.deepEqual([error.category, agent.sandbox.requests, agent.questions], ["policy", [], []]);
});

Deno.test("a caller can restrict the enabled tools, but not extend them", async () => {
  const { toolkit } = createTestToolkit({ app: { tools: ["im.list_chats", "im.list_members"], writeTools: [] } });
  const listToolNames = async (caller) => (await toolkit.list({ id: "a", ...caller })).map(({ name }) => name);
  assert.deepEqual(await listToolNames({ tools: ["*", "-im.list_chats"] }), ["im.list_members"]);
  const permissiveCaller = { tools: ["*", "im.send_message"], maxRisk: "high-risk-write" };
  assert.deepEqual(await listToolNames(permissiveCaller), ["im.list_chats", "im.list_members"]);
  const options = { caller: { id: "a", ...permissiveCaller }, approve: () => true };
  assert.equal(await getErrorSubtype(toolkit.call("im.send_message", SEND_ARGS, options)), "write_not_allowed");
});

Deno.test("with several apps there is no default, and a caller uses only the app that it selects", async () => {
  const firstSandbox = createSandbox();
  const secondSandbox = createSandbox();
  const secondFetch = (url, init) =>
    secondSandbox.fetch(url, { ...init, body: init.body?.replace("cli_south", "cli_sandbox") });
  const apps = [feishu(firstSandbox.app), feishu({ ...secondSandbox.app, appId: "cli_south", fetch: secondFetch })];
  const toolkit = new Toolkit({ apps });
  const callWithApps = (apps) => toolkit.call("im.list_chats", {}, { caller: { id: "a", apps } });
  assert.equal(await getErrorSubtype(callWithApps(undefined)), "app_required");
  assert.equal(await getErrorSubtype(callWithApps(["cli_west"])), "app_required");
  assert.equal((await callWithApps(["cli_south"])).state, "done");
  assert.deepEqual([firstSandbox.requests.length, secondSandbox.requests.length], [0, 2]);
  assert.throws(() => new Toolkit({ apps: [apps[0], apps[0]] }), /given twice/);
});

Deno.test("hooks and requests run in pipeline order", async () => {
  const steps = [];
  const recordStep = (name, value) => () => (steps.push(name), value);
  const { toolkit } = createTestToolkit({
    as: null,
    authorize: recordStep("authorize", true),
    approve: recordStep("approve", true),
    shape: (data) => (steps.push("shape"), data),
    audit: recordStep("audit"),
    intercept: (url, { method }) => void steps.push(`${method} ${url.pathname.split("/").at(-1)}`),
  });
  await toolkit.call("drive.share_file", { file: "https://example.feishu.cn/docx/doxcnNone", with: "张三" });
  assert.deepEqual([...new Set(steps)], [
    "authorize",
    "POST internal",
    "POST batch_query",
    "POST search",
    "GET search",
    "GET members",
    "approve",
    "POST members",
    "audit",
  ]);
  steps.length = 0;
  await toolkit.call("contact.get_user", { user: "ou_zhaoliu" });
  assert.deepEqual([steps[0], ...steps.slice(-2)], ["authorize", "shape", "audit"]);
});

Deno.test("validation and policy run before authorize, which receives normalized arguments", async () => {
  const authorizedArgs = [];
  const { toolkit } = createTestToolkit({
    app: { writeTools: [] },
    authorize: ({ args }) => authorizedArgs.push(args) > 0,
  });
  await toolkit.call("im.list_chats", { max_items: "x" });
  await toolkit.call("im.send_message", SEND_ARGS);
  await toolkit.call("im.list_chats", { max_items: " 5", fetch_all: null });
  assert.deepEqual(authorizedArgs, [{ max_items: 5 }]);
});

for (
  const [decision, subtype] of [[false, "authorization_denied"], ["Not today.", "authorization_denied"], [
    undefined,
    "authorization_denied",
  ], [new Error("down"), "unexpected"]]
) {
  Deno.test(`an authorize result of ${decision} rejects the call before any request or approval prompt`, async () => {
    const authorize = () => decision instanceof Error ? Promise.reject(decision) : decision;
    await using agent = await connectTestClient({ as: null, authorize, onError() {} });
    const { error } = await agent.call("im.send_message", SEND_ARGS);
    assert.deepEqual([error.subtype, agent.sandbox.requests, agent.questions], [subtype, [], []]);
  });
}

Deno.test("the rate limit is per caller, and resets after a minute", async () => {
  let now = NOW;
  const { toolkit } = createTestToolkit({ rateLimit: 2, now: () => now });
  const listChats = (id) => getErrorSubtype(toolkit.call("im.list_chats", {}, { caller: { id } }));
  assert.deepEqual([await listChats("a"), await listChats("a"), await listChats("a"), await listChats("b")], [
    undefined,
    undefined,
    "caller_rate_limited",
    undefined,
  ]);
  now += 60_001;
  assert.equal(await listChats("a"), undefined);
});

Deno.test("callsPerTurn limits the calls in each turn", async () => {
  const { toolkit } = createTestToolkit({ callsPerTurn: 1 });
  const listChats = (turn) => getErrorSubtype(toolkit.call("im.list_chats", {}, { caller: { id: "a", turn } }));
  assert.deepEqual([await listChats("1"), await listChats("1"), await listChats("2")], [
    undefined,
    "turn_budget_spent",
    undefined,
  ]);
});

Deno.test("calls beyond a caller's concurrency limit wait for a permit", async () => {
  let running = 0;
  let maxRunning = 0;
  const intercept = async (_url, _init, forward) => {
    maxRunning = Math.max(maxRunning, ++running);
    await new Promise((resolve) => setTimeout(resolve));
    return await forward().finally(() => running--);
  };
  const { toolkit } = createTestToolkit({ concurrency: 3, intercept });
  const results = await Promise.all(Array.from({ length: 12 }, () => toolkit.call("im.list_chats")));
  assert.deepEqual([maxRunning, results.every(({ state }) => state === "done")], [3, true]);
});

Deno.test("writeTargets is checked after names and links are resolved, and before approval", async () => {
  const writeTargets = ["oc_project", "https://example.feishu.cn/wiki/wikcnOpen?from=x"];
  await using agent = await connectTestClient({ app: { writeTargets } });
  agent.sandbox.files.add({ type: "docx", title: "Open", token: "doxcnOpen", wiki: "wikcnOpen" });
  agent.sandbox.files.add({ type: "docx", title: "Closed", token: "doxcnClosed" });
  const shareFile = (path) =>
    agent.call("drive.share_file", { file: `https://example.feishu.cn/${path}`, with: "张三" });

  assert.match(
    (await agent.call("im.send_message", { to: "销售群", text: "x" })).error.message,
    /oc_sales is not among/,
  );
  assert.equal(
    await getErrorSubtype(agent.call("im.send_message", { to: "lisi@example.com", text: "x" })),
    "target_not_allowed",
  );
  assert.equal(
    await getErrorSubtype(agent.call("im.send_message", { ...SEND_ARGS, to: "oc_sales", dry_run: true })),
    "target_not_allowed",
  );
  assert.equal(await getErrorSubtype(shareFile("docx/doxcnClosed")), "target_not_allowed");
  assert.match((await agent.call("task.create_task", { summary: "x" })).error.message, /no identifiable target/);
  assert.deepEqual(agent.questions, []);

  assert.equal((await agent.call("im.send_message", { to: "项目群", text: "x" })).isError, false);
  assert.equal((await shareFile("wiki/wikcnOpen")).isError, false);
});

Deno.test("the caller's and the app's writeTargets both apply, also with host approval", async () => {
  const { toolkit } = createTestToolkit({ app: { approval: "host", writeTargets: ["oc_project", "ou_lisi"] } });
  const caller = { id: "a", writeTargets: ["oc_project", "oc_sales"] };
  const sendMessage = (to) => getErrorSubtype(toolkit.call("im.send_message", { to, text: "x" }, { caller }));
  assert.deepEqual([await sendMessage("oc_project"), await sendMessage("oc_sales"), await sendMessage("ou_lisi")], [
    undefined,
    "target_not_allowed",
    "target_not_allowed",
  ]);
});

Deno.test("concurrent users never share a token or a cached lookup", async () => {
  const { toolkit, sandbox } = createTestToolkit({ as: null, app: { identities: ["user"] } });
  const getOwnId = async (id) => {
    const caller = { id, logins: { feishu: sandbox.login(id) } };
    return (await toolkit.call("contact.get_user", { user: "me" }, { caller })).data.id;
  };
  const userIds = ["ou_lisi", "ou_wangwu", "ou_lisi", "ou_wangwu"];
  assert.deepEqual(await Promise.all(userIds.map(getOwnId)), userIds);
  // These calls start after the cache has been filled.
  assert.deepEqual(await Array.fromAsync(userIds, getOwnId), userIds);
  assert.equal(await getErrorSubtype(toolkit.call("im.list_chats")), "user_auth_required");
});
