/** In the 2025 protocols, `notifications/cancelled` cancels a call over HTTP, and a disconnect does not. */
import assert from "node:assert/strict";
import { createHttpApp } from "../../mod.ts";
import { startWorker } from "../../scripts/workerd.ts";
import { CLIENTS, connectOverHttp, TOKEN, UNSANITIZED, waitUntil } from "../support/hosts.ts";
import { serveTenant } from "../support/oauth.ts";
import { createTestToolkit, readResult } from "../support/sandbox.ts";

/** Each name needs a lookup, which is sent before the write. */
const createSendCall = (to) => ({ name: "im_send_message", arguments: { to, text: "Hello" } });
const HEADERS = {
  host: "127.0.0.1",
  authorization: `Bearer ${TOKEN}`,
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};

/** Returns an interceptor that delays every request until `release` is called. */
function createRequestGate() {
  const received = Promise.withResolvers();
  const released = Promise.withResolvers();
  return {
    intercept: () => (received.resolve(), released.promise),
    received: received.promise,
    release: released.resolve,
  };
}

Deno.test(
  "on workerd, a cancellation that reaches another instance stops only its own write",
  UNSANITIZED,
  async () => {
    await using tenant = serveTenant();
    const settings = { FEISHU_WRITE_TOOLS: "im.send_message", FEISHU_APPROVAL: "host", MCP_AUTH_TOKEN: TOKEN };
    await using worker = await startWorker({ ...tenant.env, ...settings }, { hasStorage: true, instanceCount: 2 });
    const [url, otherUrl] = worker.ports.map((port) => `http://127.0.0.1:${port}/mcp`);
    const cancellationSent = Promise.withResolvers();
    const callAnswered = Promise.withResolvers();
    async function routeRequest(_, init) {
      const isCancellation = init.body?.includes("notifications/cancelled");
      const response = await fetch(isCancellation ? otherUrl : url, init);
      if (isCancellation) cancellationSent.resolve();
      if (init.body?.includes("tools/call")) callAnswered.resolve(await response.clone().json());
      return response;
    }
    const client = CLIENTS["sdk 1"].create();
    await client.connect(
      new CLIENTS["sdk 1"].Http(new URL(url), { fetch: routeRequest, requestInit: { headers: HEADERS } }),
    );
    await using otherClient = await connectOverHttp("sdk 1", url);
    const gate = createRequestGate();
    tenant.intercept = gate.intercept;

    // Both calls have the same caller and the same request id.
    const controller = new AbortController();
    const call = client.callTool(createSendCall("李四"), undefined, { signal: controller.signal });
    const otherCall = otherClient.callTool(createSendCall("张三"));
    await gate.received;
    controller.abort();
    await assert.rejects(call);
    await cancellationSent.promise;
    gate.release();
    assert.equal(readResult((await callAnswered.promise).result).error.subtype, "cancelled");
    assert.equal(readResult(await otherCall).error, undefined);
    assert.deepEqual(tenant.listSentMessages().map(({ body }) => body.receive_id), ["ou_zhangsan"]);
    await client.close();
  },
);

/** Starts a call with the request id 7 and no session, and delays its lookup. */
function startCall(_meta) {
  const gate = createRequestGate();
  const { toolkit, sandbox } = createTestToolkit({ app: { approval: "host" }, intercept: gate.intercept });
  const app = createHttpApp(toolkit, { token: TOKEN });
  const tasks = [];
  const postMessage = (message, signal) => {
    const init = { method: "POST", headers: HEADERS, body: JSON.stringify({ jsonrpc: "2.0", ...message }), signal };
    return app.fetch(new Request("http://127.0.0.1/mcp", init), { waitUntil: (task) => tasks.push(task) });
  };
  const postCall = (signal) =>
    postMessage({ id: 7, method: "tools/call", params: { ...createSendCall("张三"), _meta } }, signal);
  const controller = new AbortController();
  return { gate, sandbox, tasks, postMessage, postCall, controller, response: postCall(controller.signal) };
}

for (const [label, _meta] of [["a JSON response", undefined], ["an event stream", { progressToken: 1 }]]) {
  Deno.test(`with ${label}, a disconnect does not cancel a write, and its repeat writes nothing`, async () => {
    const { gate, sandbox, tasks, postCall, controller, response } = startCall(_meta);
    await gate.received;
    controller.abort();
    await (await response).body?.cancel();
    gate.release();
    const { data } = await tasks[0];
    assert.equal(sandbox.chats.messages.length, 1);
    assert.ok((await (await postCall()).text()).includes(data.message_id));
    assert.equal(sandbox.chats.messages.length, 1);
  });

  Deno.test(`with ${label} and no session, a cancellation stops its call, and not a later one with its id`, async () => {
    const { gate, sandbox, postMessage, postCall, response } = startCall(_meta);
    await gate.received;
    assert.equal((await postMessage({ method: "notifications/cancelled", params: { requestId: 7 } })).status, 202);
    const cancelledAt = Date.now();
    gate.release();
    assert.match(await (await response).text(), /cancelled/);
    assert.equal(sandbox.chats.messages.length, 0);
    await waitUntil(() => Date.now() > cancelledAt);
    await (await postCall()).text();
    assert.equal(sandbox.chats.messages.length, 1);
  });
}
