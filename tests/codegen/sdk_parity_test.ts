import assert from "node:assert/strict";
import { Client } from "@larksuiteoapi/node-sdk";
import { registry } from "../../generated/feishu/registry.ts";
import { methods } from "../../generated/feishu/catalog.ts";
import { manual } from "../../generated/feishu/manual.ts";
import { feishu, Toolkit } from "../../mod.ts";
import { Deadline } from "../../src/core/deadline.ts";
import { ALL_TOOLS_ENABLED, NOW } from "../support/sandbox.ts";

const isInSdk = (id) => manual.endpoints[id]?.origin !== "manual";

/** Starts a loopback server that records requests, with a real SDK client and a toolkit that both call it. */
function startRecorder() {
  const requests = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, searchParams } = new URL(request.url);
    const text = await request.text();
    if (pathname.endsWith("/internal")) return Response.json({ code: 0, tenant_access_token: "t-x", expire: 7200 });
    searchParams.sort();
    requests.push({ method: request.method, pathname, query: [...searchParams], body: JSON.parse(text || "{}") });
    return Response.json({ code: 0, data: {} });
  });
  const baseUrl = `http://127.0.0.1:${server.addr.port}`;
  const app = { appId: "cli_a", appSecret: "secret" };
  const sdk = new Client({ ...app, domain: baseUrl, disableTokenCache: true, loggerLevel: 1 });
  const toolkit = new Toolkit({
    apps: [feishu({ ...app, ...ALL_TOOLS_ENABLED, baseUrl })],
    now: () => NOW,
    approve: () => true,
  });
  const callSdk = (id, payload) => id.split(".").reduce((node, key) => node[key], sdk)(payload);
  return { requests, callSdk, toolkit, [Symbol.asyncDispose]: () => server.shutdown() };
}

const UNSANITIZED = { sanitizeOps: false, sanitizeResources: false };
const PARITY_CASES = [
  ["im.list_chats", { max_items: 7 }, "im.v1.chat.list", { params: { page_size: 7 } }],
  ["im.list_members", { chat: "oc_1" }, "im.v1.chatMembers.get", {
    path: { chat_id: "oc_1" },
    params: { page_size: 50 },
  }],
  ["chatgroup.delete_chat", { chat: "oc_1" }, "im.v1.chat.delete", { path: { chat_id: "oc_1" } }],
  ["docx.read_plain_text", { document: "doxcn1" }, "docx.v1.document.rawContent", {
    path: { document_id: "doxcn1" },
  }],
];

Deno.test("a tool's request equals the real SDK's for the same input", UNSANITIZED, async () => {
  await using recorder = startRecorder();
  for (const [tool, args, method, payload] of PARITY_CASES) {
    await recorder.toolkit.call(tool, args);
    const toolkitRequest = recorder.requests.at(-1);
    await recorder.callSdk(method, payload);
    assert.notEqual(recorder.requests.at(-1), toolkitRequest);
    assert.deepEqual(toolkitRequest, recorder.requests.at(-1), tool);
  }
});

Deno.test("every JSON endpoint's request is serialized as the real SDK serializes it", UNSANITIZED, async () => {
  await using recorder = startRecorder();
  const domains = await Promise.all(Object.values(registry.domains).map((load) => load()));
  const endpoints = Object.values(Object.assign({}, ...domains.map((domain) => domain.default.endpoints)))
    .filter(({ id, upload, download }) => isInSdk(id) && !upload && !download);
  const [app] = recorder.toolkit.apps;
  for (const endpoint of endpoints) {
    const path = Object.fromEntries([...endpoint.route.matchAll(/:(\w+)/g)].map(([, name]) => [name, `my-${name}`]));
    const query = { ids: ["a", "b c"], flag: true, size: 5, word: "周报&=" };
    const body = endpoint.http === "GET" ? undefined : { list: [1, { text: "周报" }] };
    const sendOptions = { identity: "tenant", deadline: new Deadline(50), secrets: new Set(), usage: { requests: 0 } };
    await app.send(endpoint, { path, query, body }, sendOptions);
    await recorder.callSdk(endpoint.id, { path, params: query, data: body });
    assert.deepEqual(...recorder.requests.splice(0), endpoint.id);
  }
  assert.ok(endpoints.length > 10);
});

Deno.test("the catalog has every versioned method of the SDK", () => {
  assert.equal(Object.keys(methods).filter(isInSdk).length, 1680);
});
