import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { createMemoryStore, feishu } from "../../mod.ts";
import { decodeFrame, encodeFrame, encodeReply } from "../../profiles/feishu/events/frames.ts";
import { sleep } from "../../src/core/deadline.ts";
import { FragmentBuffer } from "../../src/events/fragments.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { createMessageEvent, createReceiver, MESSAGE_EVENT, serveEventTenant } from "../support/event_sources.ts";
import { UNSANITIZED, waitUntil } from "../support/hosts.ts";

const CARD_RESPONSE = { toast: { type: "info", content: "已收到" } };
const countEndpointRequests = ({ requests }) => requests.filter(({ path }) => path === "/callback/ws/endpoint").length;

/** The SDK connects with the `ws` package, and keeps timers that it does not clear. */
async function startSdkClient(origin, handlers) {
  const sdk = createRequire(import.meta.url)("@larksuiteoapi/node-sdk");
  const logger = Object.fromEntries(["error", "warn", "info", "debug", "trace"].map((level) => [level, () => {}]));
  const httpInstance = {
    request: async ({ url, data }) =>
      await (await fetch(url, { method: "POST", body: JSON.stringify({ ...data, AppID: "cli_sandbox" }) })).json(),
  };
  // The SDK checks the format of the app id.
  const options = { appId: "cli_0123456789abcdef", appSecret: "sandbox-secret", domain: origin, autoReconnect: false };
  const client = new sdk.WSClient({ ...options, logger, httpInstance });
  await client.start({ eventDispatcher: new sdk.EventDispatcher({ logger }).register(handlers) });
  return { [Symbol.dispose]: () => client.close({ force: true }) };
}

Deno.test(
  "the official SDK reads the sandbox's fragments, and the sandbox reads its responses",
  UNSANITIZED,
  async () => {
    await using tenant = serveEventTenant();
    const { events } = tenant.sandbox;
    const messages = [];
    using _client = await startSdkClient(tenant.origin, {
      [MESSAGE_EVENT]: ({ message }) => void messages.push(message),
      "card.action.trigger": () => CARD_RESPONSE,
    });
    await waitUntil(() => events.connectionCount === 1);
    events.fragmentBytes = 7;
    assert.ok((await events.emit(MESSAGE_EVENT, createMessageEvent(1))).isAcknowledged);
    assert.deepEqual(messages, [createMessageEvent(1).message]);
    assert.deepEqual((await events.clickCard({ messageId: "om_1", value: {} })).response, CARD_RESPONSE);
  },
);

Deno.test("the ping and the acknowledgement equal the official SDK's, with 64-bit ids", UNSANITIZED, async () => {
  const payload = { schema: "2.0", header: { event_id: "1", event_type: MESSAGE_EVENT }, event: createMessageEvent(1) };
  const headers = { type: "event", message_id: "m", sum: "1", seq: "0", trace_id: "t" };
  const frame = encodeFrame({
    service: 7,
    method: 1,
    headers,
    payload: new TextEncoder().encode(JSON.stringify(payload)),
  });
  // The SDK rounds an id to a double, so these are powers of two.
  const ids = Uint8Array.fromHex("08808080808080808040" + "10808080808080808010");
  let frames = [];
  await using tenant = serveEventTenant((socket) => {
    socket.onmessage = ({ data }) => frames.push(new Uint8Array(data));
    socket.send(Uint8Array.from([...ids, ...frame.subarray(4)]));
  });
  async function collectFrames() {
    await waitUntil(() => frames.length === 2);
    const [ping, ack] = frames.toSorted((a, b) => a.length - b.length);
    frames = [];
    const { headers: { biz_rt, ...ackHeaders }, ...fields } = decodeFrame(ack);
    assert.match(biz_rt, /^-?\d+$/);
    return { ping: ping.toHex(), ids: ack.subarray(0, ids.length).toHex(), ackHeaders, fields };
  }
  using _client = await startSdkClient(tenant.origin, { [MESSAGE_EVENT]: () => {} });
  const expected = await collectFrames();
  await using receiver = await createReceiver(tenant.sandbox, tenant.appOptions);
  await receiver.hub.connect();
  assert.deepEqual(await collectFrames(), expected);
  assert.equal(expected.ids, ids.toHex());
});

Deno.test("an acknowledgement keeps the ids that a double cannot hold", () => {
  const fields = "08fdffffffffffffffff01" + "10818080808080808010" + "18072001";
  const reply = encodeReply(Uint8Array.fromHex(`${fields}420101`), { headers: {}, payload: Uint8Array.of(2) });
  assert.equal(reply.toHex(), `${fields}420102`);
});

Deno.test("fragments join in any order, and an invalid index or a truncated frame is an error", () => {
  const buffer = new FragmentBuffer();
  const bytes = new TextEncoder().encode("你好");
  const addPart = (deliveryId, index) =>
    buffer.addFragment({ deliveryId, index, count: 3, bytes: bytes.subarray(2 * index, 2 * index + 2) });
  const results = [["a", 2], ["b", 1], ["a", 2], ["a", 0], ["b", 0], ["a", 1], ["b", 2]].map((part) =>
    addPart(...part)
  );
  assert.deepEqual(results, [...Array(5), "你好", "你好"]);
  for (const index of [-1, 3, 0.5, NaN]) assert.throws(() => addPart("c", index), RangeError);
  assert.throws(
    () => decodeFrame(encodeFrame({ service: 7, method: 1, headers: {}, payload: bytes }).slice(0, -1)),
    /truncated/,
  );
});

Deno.test("a callback that a handler answers is not logged, and any other is", async () => {
  const sandbox = createSandbox();
  const answerCallback = ({ payload }) =>
    Promise.resolve(payload.event.action.value === "own" ? CARD_RESPONSE : undefined);
  await using receiver = await createReceiver(sandbox, {}, { callbackHandlers: [answerCallback] });
  await receiver.hub.connect();
  assert.deepEqual((await sandbox.events.clickCard({ messageId: "om_1", value: "own" })).response, CARD_RESPONSE);
  await sandbox.events.clickCard({ messageId: "om_1", value: "other" });
  assert.deepEqual((await receiver.readEvents()).map(({ payload }) => payload.event.action.value), ["other"]);
});

Deno.test("closing the toolkit still answers the callback that is being handled", async () => {
  const sandbox = createSandbox();
  const answerCallback = () => (receiver.toolkit.close(), sleep(30).then(() => CARD_RESPONSE));
  const receiver = await createReceiver(sandbox, {}, { callbackHandlers: [answerCallback] });
  await receiver.hub.connect();
  assert.deepEqual((await sandbox.events.clickCard({ messageId: "om_1", value: {} })).response, CARD_RESPONSE);
  await waitUntil(() => sandbox.events.connectionCount === 0);
});

Deno.test("a store failure gets a negative acknowledgement, and another app's event is dropped", async () => {
  const sandbox = createSandbox();
  const memory = createMemoryStore();
  const swap = (key, change) =>
    key[1].startsWith("entry:") ? Promise.reject(new Error("disk full")) : memory.swap(key, change);
  await using receiver = await createReceiver(sandbox, {}, { store: { ...memory, swap } });
  await receiver.hub.connect();
  assert.equal((await sandbox.events.emit(MESSAGE_EVENT, createMessageEvent(1))).isAcknowledged, false);
  assert.ok((await sandbox.events.emit(MESSAGE_EVENT, createMessageEvent(2), { app_id: "cli_other" })).isAcknowledged);
  assert.match(receiver.errors.join("\n"), /disk full\n.*cli_other/);
});

Deno.test("a connection that answers pings stays open, and a silent one is replaced", UNSANITIZED, async () => {
  for (const isSilent of [false, true]) {
    await using tenant = serveEventTenant(isSilent ? () => {} : undefined);
    const { sandbox } = tenant;
    sandbox.events.pingIntervalSeconds = 0.1;
    await using receiver = await createReceiver(sandbox, isSilent ? tenant.appOptions : {});
    await receiver.hub.connect();
    await (isSilent ? waitUntil(() => countEndpointRequests(sandbox) > 1) : sleep(800));
    assert.equal(countEndpointRequests(sandbox) > 1, isSilent);
  }
});

Deno.test("a refusal is reported once, is visible to a standby, and is retried with backoff", async () => {
  const sandbox = createSandbox();
  const store = createMemoryStore();
  await using holder = await createReceiver(sandbox, { appSecret: "wrong" }, { store });
  await using standby = await createReceiver(sandbox, {}, { store });
  await holder.hub.connect();
  await standby.hub.connect();
  await waitUntil(() => standby.hub.getConnectionError());
  assert.match(await standby.hub.getConnectionError(), /code 514.*FEISHU_APP_SECRET/);
  assert.equal(holder.errors.length, 1);
  assert.ok(countEndpointRequests(sandbox) > 1 && countEndpointRequests(sandbox) < 8);
});

Deno.test("one of two toolkits with a store connects, and the other takes over when it closes", async () => {
  const sandbox = createSandbox();
  const store = createMemoryStore();
  await using first = await createReceiver(sandbox, {}, { store });
  await using second = await createReceiver(sandbox, {}, { store });
  await first.hub.connect();
  await second.hub.connect();
  await sandbox.events.emit(MESSAGE_EVENT, createMessageEvent(1));
  assert.equal(countEndpointRequests(sandbox), 1);
  await first.toolkit.close();
  await sandbox.events.emit(MESSAGE_EVENT, createMessageEvent(2));
  await waitUntil(async () => (await second.readEvents()).length === 2);
  assert.equal(sandbox.events.connectionCount, 1);
});

Deno.test("the sandbox's own changes emit events", async () => {
  const sandbox = createSandbox();
  await using receiver = await createReceiver(sandbox);
  await receiver.hub.connect();
  const tenantToken = "t-sandbox-test";
  sandbox.tokens.set(tenantToken, feishu(sandbox.app).id);
  const userToken = await sandbox.login().token();
  async function callApi(route, body, token = userToken) {
    const [method, path] = route.split(" ");
    const headers = { authorization: `Bearer ${token}` };
    const response = await sandbox.fetch(`${sandbox.app.baseUrl}/open-apis${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    const { code, msg, data } = await response.json();
    assert.equal(code, 0, `${route}: ${msg}`);
    return data;
  }
  const { chat_id } = sandbox.chats.all.find(({ members }) =>
    ["cli_sandbox", "ou_chenjing"].every((id) => members.includes(id))
  );
  const text = {
    receive_id: chat_id,
    msg_type: "text",
    content: JSON.stringify({ text: '<at user_id="ou_bot"></at> hi' }),
  };
  await callApi("POST /im/v1/messages?receive_id_type=chat_id", text, tenantToken);
  const { message_id } = await callApi("POST /im/v1/messages?receive_id_type=chat_id", text);
  await callApi(`POST /im/v1/messages/${message_id}/reactions`, { reaction_type: { emoji_type: "OK" } });
  await callApi(`DELETE /im/v1/messages/${message_id}`);
  const [{ code: instance_code, tasks }] = sandbox.approvals.all;
  await callApi("POST /approval/v4/tasks/pass", { instance_code, task_id: tasks[0].id });
  const { task } = await callApi("POST /task/v2/tasks", { summary: "a" }, tenantToken);
  await callApi(`DELETE /task/v2/tasks/${task.guid}`, undefined, tenantToken);
  const { token } = sandbox.files.all.values().find(({ type, owner }) => type === "docx" && owner === "ou_chenjing");
  const children = [{ block_type: 2, text: { elements: [{ text_run: { content: "a" } }] } }];
  await callApi(`POST /docx/v1/documents/${token}/blocks/${token}/children`, { children });
  await sandbox.events.flush();

  const events = await receiver.readEvents();
  assert.deepEqual(events.map(({ type }) => type), [
    MESSAGE_EVENT,
    "im.message.reaction.created_v1",
    "im.message.recalled_v1",
    "approval_task",
    "approval_instance",
    "task.task.updated_v1",
    "drive.file.edit_v1",
  ]);
  const { content, mentions } = events[0].payload.event.message;
  assert.deepEqual([content, mentions[0].id.open_id], ['{"text":"@_user_1 hi"}', "ou_bot"]);
  assert.equal(events[4].payload.event.status, "APPROVED");
  assert.ok(events.every(({ time }) => Math.abs(time - Date.now()) < 600_000));
});
