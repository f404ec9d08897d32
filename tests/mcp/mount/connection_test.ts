import assert from "node:assert/strict";
import { createLocalMounts } from "../../../src/cli/mounts.ts";
import { Toolkit } from "../../../mod.ts";
import { createModernRequest, TOKEN, UNSANITIZED, waitUntil } from "../../support/hosts.ts";
import { startWorker } from "../../../scripts/workerd.ts";
import { createMountedToolkit, createMountOptions, createTextResult, startRemoteServer } from "./remote_server.ts";

const defineTest = (name, run) => Deno.test(`mounted servers: ${name}`, UNSANITIZED, run);
const QUERY = { query: "a" };
const createCallOptions = (id, conversation) => ({ caller: { id, conversation } });
const waitForAbort = (_, { signal }) =>
  new Promise((resolve) => signal.addEventListener("abort", () => resolve(new Response())));
const interceptToolCall = (respond) => (body, request) =>
  body.method === "tools/call" ? respond(body, request) : undefined;
const countRequests = (remote, expectedMethod) =>
  remote.requests.filter(({ method }) => method === expectedMethod).length;

defineTest("each caller and conversation has one session, in which concurrent calls have unique ids", async () => {
  await using remote = startRemoteServer({ era: 2025 });
  const { call, toolkit } = createMountedToolkit(remote);
  const queries = [..."abcdefghij"];
  const results = await Promise.all(queries.map((query) => call("crm.find", { query }, createCallOptions("ann"))));
  assert.deepEqual(results.map(({ data }) => JSON.parse(data.text).query), queries);
  const ids = remote.requests.filter(({ session, id }) => session && id !== undefined).map(({ id }) => id);
  assert.equal(new Set(ids).size, ids.length);
  assert.equal(remote.sessions.size, 1);
  await call("crm.find", QUERY, createCallOptions("bob"));
  await call("crm.find", QUERY, createCallOptions("ann", "second"));
  assert.equal(remote.sessions.size, 3);
  await toolkit.close();
  assert.equal(remote.sessions.size, 0);
});

defineTest("an idle session is closed, and the next call opens a new one", async () => {
  await using remote = startRemoteServer({ era: 2025 });
  const { call } = createMountedToolkit(remote, { idleSeconds: 0.05 });
  await call("crm.find", QUERY);
  await waitUntil(() => remote.sessions.size === 0);
  const initialCount = countRequests(remote, "initialize");
  assert.equal((await call("crm.find", QUERY)).state, "done");
  assert.equal(countRequests(remote, "initialize"), initialCount + 1);
  await waitUntil(() => remote.sessions.size === 0);
});

defineTest("at maxConnections, an idle connection is evicted and a busy one is not", async () => {
  await using remote = startRemoteServer({ era: 2025 });
  const { call } = createMountedToolkit(remote, { maxConnections: 1 });
  const pendingResponse = Promise.withResolvers();
  await call("crm.find", QUERY, createCallOptions("ann"));
  const [firstSessionId] = remote.sessions.keys();
  remote.handleCall = () => pendingResponse.promise;
  const pendingCall = call("crm.find", QUERY, createCallOptions("bob"));
  await waitUntil(() => remote.calls.length === 2 && !remote.sessions.has(firstSessionId));
  assert.match((await call("crm.find", QUERY, createCallOptions("cy"))).error.hint, /maxConnections/);
  pendingResponse.resolve(createTextResult("late"));
  assert.equal((await pendingCall).data.text, "late");
});

defineTest("an expired session is reopened, and the write runs once", async () => {
  await using remote = startRemoteServer({ era: 2025 });
  const { call } = createMountedToolkit(remote);
  await call("crm.find", QUERY);
  remote.sessions.clear();
  assert.equal((await call("crm.add_note")).state, "done");
  assert.deepEqual(remote.calls.map(([name]) => name), ["find", "add_note"]);
});

defineTest("an unresponsive server gets one request, and does not block other tools", async () => {
  await using remote = startRemoteServer();
  const pendingResponse = Promise.withResolvers();
  remote.intercept = () => pendingResponse.promise;
  const { toolkit, call, listNames } = createMountedToolkit(remote, { listSeconds: 0.02 });
  const platformTools = await new Toolkit({ apps: [toolkit.apps[0]] }).list();
  assert.deepEqual(await toolkit.list(), platformTools);
  await waitUntil(() => remote.requests.length > 0);
  assert.deepEqual(await toolkit.list(), platformTools);
  assert.equal((await call("im.list_chats")).state, "done");
  assert.equal(remote.requests.length, 1);
  pendingResponse.resolve();
  await waitUntil(async () => (await listNames()).length === 2);
});

defineTest("an unreachable server keeps its cached list, and calls fail as transient", async () => {
  const remote = startRemoteServer();
  const { call, listNames, reportedErrors } = createMountedToolkit(remote, { refreshSeconds: 0 });
  const cached = createMountedToolkit(remote);
  await Promise.all([listNames(), cached.listNames()]);
  await remote[Symbol.asyncDispose]();
  assert.deepEqual(await listNames(), ["crm.add_note", "crm.find"]);
  assert.match(reportedErrors.join(), /Failed to list the tools of crm/);
  for (const { error } of [await call("crm.find", QUERY), await cached.call("crm.add_note")]) {
    assert.deepEqual([error.subtype, error.retryable], ["transient", true]);
    assert.doesNotMatch(error.message, /127\.0\.0\.1/);
  }
});

defineTest("invalid credentials cause a non-retryable error", async () => {
  await using remote = startRemoteServer();
  const { error } = await createMountedToolkit(remote, { headers: {} }).call("crm.find", QUERY);
  assert.equal(error.retryable, false);
  assert.match(error.message, /HTTP 401/);
});

for (
  const [label, respond, subtype] of [
    ["HTTP 502", () => new Response("Bad gateway", { status: 502 }), "outcome_unknown"],
    [
      "a truncated response",
      () => new Response('{"jsonrpc"', { headers: { "content-type": "application/json" } }),
      "outcome_unknown",
    ],
    [
      "an internal error",
      ({ id }) => Response.json({ jsonrpc: "2.0", id, error: { code: -32603, message: "x" } }),
      "outcome_unknown",
    ],
    [
      "invalid params",
      ({ id }) => Response.json({ jsonrpc: "2.0", id, error: { code: -32602, message: "x" } }),
      "remote_refused",
    ],
    ["HTTP 403", () => new Response(null, { status: 403 }), "remote_refused"],
    ["HTTP 429", () => new Response(null, { status: 429 }), "rate_limited"],
  ]
) {
  defineTest(`a write that receives ${label} fails with ${subtype}, and is not retried`, async () => {
    await using remote = startRemoteServer();
    remote.intercept = interceptToolCall(respond);
    const { error } = await createMountedToolkit(remote).call("crm.add_note");
    assert.deepEqual([error.subtype, error.retryable], [subtype, subtype === "rate_limited"]);
    assert.equal(countRequests(remote, "tools/call"), 1);
  });
}

defineTest("a call ends on cancellation or timeout, and a sent write has an unknown outcome", async () => {
  await using remote = startRemoteServer();
  const { call } = createMountedToolkit(remote);
  for (const [name, subtype] of [["crm.find", "cancelled"], ["crm.add_note", "outcome_unknown"]]) {
    const controller = new AbortController();
    remote.intercept = interceptToolCall((
      body,
      request,
    ) => (setTimeout(() => controller.abort()), waitForAbort(body, request)));
    assert.equal((await call(name, QUERY, { signal: controller.signal })).error.subtype, subtype);
  }
  remote.intercept = waitForAbort;
  assert.equal(
    (await createMountedToolkit(remote, { timeoutSeconds: 0.05 }).call("crm.find", QUERY)).error.subtype,
    "deadline",
  );
});

defineTest("a redirect to another origin is not followed", async () => {
  await using remote = startRemoteServer();
  await using otherServer = startRemoteServer();
  remote.intercept = () => Response.redirect(otherServer.url, 307);
  assert.equal((await createMountedToolkit(remote).call("crm.find", QUERY)).state, "error");
  assert.deepEqual(otherServer.requests, []);
});

defineTest("a child process is started on first use, and again after it was closed", async () => {
  const child = { command: Deno.execPath(), args: ["run", "-ERS", "deploy/cli.ts", "stdio", "--demo"] };
  const MCP_MOUNTS = JSON.stringify({
    demo: { ...child, readTools: ["im_list_chats"] },
    gone: { command: "./no-such-program", readTools: ["find"] },
  });
  const toolkit = new Toolkit({ apps: createLocalMounts({ MCP_MOUNTS }), onError() {} });
  for (let round = 0; round < 2; round++) {
    assert.match((await toolkit.call("demo_im_list_chats")).data.text, /项目群/);
    await toolkit.close();
  }
  assert.equal((await toolkit.call("gone_find")).error.subtype, "transient");
});

defineTest("in workerd, requests share a session but no I/O objects", async () => {
  await using modern = startRemoteServer();
  await using legacy = startRemoteServer({ era: 2025 });
  const MCP_MOUNTS = JSON.stringify({ crm: createMountOptions(modern), erp: createMountOptions(legacy) });
  await using worker = await startWorker({ MCP_MOUNTS, MCP_AUTH_TOKEN: TOKEN });
  const sendRequest = async (method, params) =>
    (await (await fetch(createModernRequest(`${worker.origin}/mcp`, method, params))).json()).result;
  for (let round = 0; round < 2; round++) {
    await Promise.all([..."abcdefgh"].flatMap((query) =>
      ["crm_find", "erp_find"].map(async (name) => {
        const { content } = await sendRequest("tools/call", { name, arguments: { query } });
        assert.deepEqual(JSON.parse(content[0].text), { text: JSON.stringify({ query }) });
      })
    ));
  }
  assert.equal((await sendRequest("tools/list", {})).tools.length, 4);
  assert.equal(legacy.sessions.size, 1);
});
