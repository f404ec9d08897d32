import assert from "node:assert/strict";
import { createHttpApp } from "../../mod.ts";
import {
  ACCEPT_ELICITATION,
  CLIENTS,
  connectOverHttp,
  connectOverStdio,
  createModernRequest,
  serveOnLoopback,
  TOKEN,
  UNSANITIZED,
} from "../support/hosts.ts";
import { createTestToolkit, readResult } from "../support/sandbox.ts";

const SEND_CALL = { name: "im_send_message", arguments: { to: "oc_project", text: "Hello" } };
const MCP_URL = "http://127.0.0.1/mcp";

function createTestApp(options = {}, httpOptions = {}) {
  const { sandbox, toolkit } = createTestToolkit(options);
  const app = createHttpApp(toolkit, { token: TOKEN, ...httpOptions });
  const getSentMessages = () =>
    sandbox.requests.filter(({ method, path }) => method === "POST" && path === "/im/v1/messages");
  return { sandbox, app, getSentMessages };
}

async function assertListAndCall(client) {
  const { tools } = await client.listTools();
  assert.ok(tools.some(({ name }) => name === "im_list_chats"));
  const { data } = readResult(await client.callTool({ name: "im_list_chats", arguments: {} }));
  assert.equal(data.items[0].name, "项目群");
  assert.match(client.getInstructions(), /^im: /m);
  await assert.rejects(client.callTool({ name: "im_list_chat" }), { code: -32602, message: /"im_list_chats"\?/ });
}

for (const kind of Object.keys(CLIENTS)) {
  Deno.test(`${kind} lists and calls over HTTP`, UNSANITIZED, async () => {
    await using server = serveOnLoopback(createTestApp().app.fetch);
    await using client = await connectOverHttp(kind, server.url);
    await assertListAndCall(client);
  });

  Deno.test(`${kind} lists, calls and handles elicitation over stdio`, UNSANITIZED, async () => {
    const answers = [
      { action: "cancel" },
      { action: "decline" },
      { action: "accept", content: { approve: false } },
      ACCEPT_ELICITATION,
    ];
    await using client = await connectOverStdio(kind, { answer: () => answers.shift() });
    await assertListAndCall(client);
    const { error } = readResult(await client.callTool(SEND_CALL));
    assert.equal(error.subtype, "dismissed");
    assert.match(error.hint, /repeat the call to ask again/);
    assert.equal(readResult(await client.callTool(SEND_CALL)).error.subtype, "declined");
    assert.equal(readResult(await client.callTool(SEND_CALL)).error.subtype, "declined");
    assert.match(readResult(await client.callTool(SEND_CALL)).data.message_id, /^om_/);
  });

  Deno.test(
    `${kind} without elicitation gets approval_unavailable, with a hint for the operator`,
    UNSANITIZED,
    async () => {
      const { app, sandbox } = createTestApp();
      await using server = serveOnLoopback(app.fetch);
      await using client = await connectOverHttp(kind, server.url);
      const { error, isError } = readResult(await client.callTool(SEND_CALL));
      const writes = sandbox.requests.filter(({ method }) => method !== "GET");
      assert.deepEqual([isError, error.subtype, writes], [true, "approval_unavailable", []]);
      assert.match(error.hint, /elicitation.*FEISHU_APPROVAL=host/);
    },
  );

  Deno.test(`${kind} receives progress notifications for fetch_all`, UNSANITIZED, async () => {
    const respondWithPage = (url) => {
      const pageIndex = Number(url.searchParams.get("page_token"));
      return Response.json({
        code: 0,
        data: { items: [{ chat_id: `oc_${pageIndex}` }], has_more: pageIndex < 2, page_token: pageIndex + 1 },
      });
    };
    await using server = serveOnLoopback(createTestApp({ intercept: respondWithPage }).app.fetch);
    await using client = await connectOverHttp(kind, server.url);
    const progressValues = [];
    const options = { onprogress: ({ progress }) => progressValues.push(progress) };
    const call = { name: "im_list_chats", arguments: { fetch_all: true } };
    await (kind === "sdk 1" ? client.callTool(call, undefined, options) : client.callTool(call, options));
    assert.deepEqual(progressValues, [1, 2]);
  });

  Deno.test(`${kind} receives structured content if structuredContent is set`, UNSANITIZED, async () => {
    await using server = serveOnLoopback(createTestApp({}, { structuredContent: true }).app.fetch);
    await using client = await connectOverHttp(kind, server.url);
    const { tools } = await client.listTools();
    assert.equal(tools.find(({ name }) => name === "im_list_chats").outputSchema.properties.items.type, "array");
    assert.equal((await client.callTool({ name: "im_list_chats" })).structuredContent.items[0].chat_id, "oc_project");
  });
}

Deno.test("a 2026 client approves through elicitation over HTTP, and the write runs once", UNSANITIZED, async () => {
  const { app, getSentMessages } = createTestApp();
  await using server = serveOnLoopback(app.fetch);
  await using client = await connectOverHttp("client 2", server.url, { answer: () => ACCEPT_ELICITATION });
  assert.equal(readResult(await client.callTool(SEND_CALL)).isError, false);
  assert.equal(getSentMessages().length, 1);
});

for (const [language, expectedTitle] of [["zh", "批准执行此操作"], ["en", "Approve this action"]]) {
  Deno.test(`the elicitation's field is titled ${expectedTitle} if the language is ${language}`, async () => {
    const response = await createTestApp({ app: { language } }).app.fetch(
      createModernRequest(MCP_URL, "tools/call", SEND_CALL),
    );
    const { params } = (await response.json()).result.inputRequests.approval;
    assert.equal(params.requestedSchema.properties.approve.title, expectedTitle);
  });
}

Deno.test("a tool call is passed to waitUntil if the app is a Worker's default export", async () => {
  const tasks = [];
  const request = createModernRequest(MCP_URL, "tools/call", { name: "im_list_chats" });
  await (await createTestApp().app.fetch(request, {}, { waitUntil: (task) => tasks.push(task) })).text();
  assert.deepEqual((await Promise.all(tasks)).map(({ state }) => state), ["done"]);
});

Deno.test("a client disconnect aborts the upstream request", UNSANITIZED, async () => {
  const requestReceived = Promise.withResolvers();
  const aborted = Promise.withResolvers();
  const controller = new AbortController();
  const intercept = (_, { signal }) => {
    signal.addEventListener("abort", aborted.resolve);
    requestReceived.resolve();
    return aborted.promise.then(() => Promise.reject(signal.reason));
  };
  await using server = serveOnLoopback(createTestApp({ intercept, app: { timeoutSeconds: 3600 } }).app.fetch);
  const call = fetch(createModernRequest(server.url, "tools/call", { name: "im_list_chats" }), {
    signal: controller.signal,
  });
  await requestReceived.promise;
  controller.abort();
  await assert.rejects(call);
  await aborted.promise;
});

Deno.test("annotations match each tool's risk, and listing sends no upstream request", async () => {
  const { app, sandbox } = createTestApp();
  const response = await app.fetch(createModernRequest(MCP_URL, "tools/list", {}));
  const { tools, cacheScope } = (await response.json()).result;
  const getHints = (name) => {
    const { readOnlyHint, destructiveHint, idempotentHint } = tools.find((tool) => tool.name === name).annotations;
    return [readOnlyHint, destructiveHint, idempotentHint];
  };
  assert.deepEqual(getHints("im_list_chats"), [true, false, true]);
  assert.deepEqual(getHints("im_send_message"), [false, false, false]);
  assert.deepEqual(getHints("im_recall_message"), [false, true, false]);
  assert.deepEqual([cacheScope, response.headers.get("mcp-session-id")], ["private", null]);
  assert.equal((await app.request("/health")).status, 200);
  assert.deepEqual(sandbox.requests, []);
});

for (
  const [label, headers, status] of [
    ["no token", { authorization: "" }, 401],
    ["a wrong token", { authorization: `Bearer ${TOKEN}x` }, 401],
    ["the token repeated twice", { authorization: `Bearer ${TOKEN}${TOKEN}` }, 401],
    ["an unlisted Host", { host: "rebound.example" }, 403],
    ["an unlisted Origin", { origin: "https://other.example" }, 403],
    ["a loopback Origin", { origin: "http://localhost:6274" }, 200],
  ]
) {
  Deno.test(`a request with ${label} gets ${status}`, async () => {
    assert.equal(
      (await createTestApp().app.fetch(createModernRequest(MCP_URL, "tools/list", {}, headers))).status,
      status,
    );
  });
}

Deno.test("allowedHosts and allowedOrigins accept the listed names", async () => {
  const { app } = createTestApp({}, { allowedHosts: ["mcp.example"], allowedOrigins: ["app.example"] });
  const headers = { host: "mcp.example", origin: "https://app.example" };
  assert.equal((await app.fetch(createModernRequest(MCP_URL, "tools/list", {}, headers))).status, 200);
});

Deno.test("a body over the size limit gets 413, and a GET gets 405", async () => {
  const { app } = createTestApp();
  const params = { ...SEND_CALL, arguments: { text: "x".repeat(9 * 2 ** 20) } };
  assert.equal((await app.fetch(createModernRequest(MCP_URL, "tools/call", params))).status, 413);
  assert.equal(
    (await app.request(MCP_URL, { headers: { host: "localhost", authorization: `Bearer ${TOKEN}` } })).status,
    405,
  );
});

Deno.test("createHttpApp throws without token or authenticate", () => {
  assert.throws(() => createHttpApp(createTestToolkit().toolkit, {}), /MCP_AUTH_TOKEN is not set/);
});

Deno.test("over HTTP, an approval that is forged, altered, replayed or another caller's writes nothing", async () => {
  const authenticate = ({ headers }) => ({ id: headers.get("x-user") ?? "ann" });
  const { app, getSentMessages } = createTestApp({}, { authenticate });
  const call = async (params, headers) =>
    (await (await app.fetch(createModernRequest(MCP_URL, "tools/call", { ...SEND_CALL, ...params }, headers))).json())
      .result;
  const createApprovedParams = async () => ({
    requestState: (await call()).requestState,
    inputResponses: { approval: ACCEPT_ELICITATION },
  });
  const assertApprovalInvalid = async (...args) =>
    assert.equal(readResult(await call(...args)).error?.subtype, "approval_invalid");

  await assertApprovalInvalid({ inputResponses: { approval: ACCEPT_ELICITATION } });
  await assertApprovalInvalid({ inputResponses: { approval: ACCEPT_ELICITATION }, requestState: crypto.randomUUID() });
  await assertApprovalInvalid({ ...await createApprovedParams(), arguments: { to: "oc_sales", text: "Hello" } });
  const answer = await createApprovedParams();
  await assertApprovalInvalid(answer, { "x-user": "bo" });
  assert.equal(getSentMessages().length, 0);

  const concurrentResults = await Promise.all(Array.from({ length: 20 }, () => call(answer)));
  assert.deepEqual([concurrentResults.filter(({ isError }) => !isError).length, getSentMessages().length], [1, 1]);
});
