import assert from "node:assert/strict";
import { createCipheriv, createHash } from "node:crypto";
import { createHttpApp, createMemoryStore } from "../../mod.ts";
import { wecom } from "../../profiles/wecom/app.ts";
import { startWorker } from "../../scripts/workerd.ts";
import { createHostedApp } from "../../src/auth/server/hosted_app.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { createWecomSandbox } from "../../src/sandbox/wecom/mod.ts";
import { createMessageEvent, createReceiver, MESSAGE_EVENT } from "../support/event_sources.ts";
import { TOKEN, UNSANITIZED } from "../support/hosts.ts";

const WEBHOOK_URL = "http://127.0.0.1/events/feishu";
const SECRETS = { verificationToken: "verification-token", encryptKey: "encrypt-key" };
const HEADER = { event_id: "1", event_type: MESSAGE_EVENT, app_id: "cli_sandbox", token: SECRETS.verificationToken };
const HOST_ENV = {
  FEISHU_APP_ID: "cli_sandbox",
  FEISHU_APP_SECRET: "sandbox-secret",
  FEISHU_BASE_URL: "http://127.0.0.1:1",
  FEISHU_EVENTS: "webhook",
  FEISHU_VERIFICATION_TOKEN: SECRETS.verificationToken,
  FEISHU_ENCRYPT_KEY: SECRETS.encryptKey,
  MCP_AUTH_TOKEN: TOKEN,
};

const createPayload = (header = {}) => ({
  schema: "2.0",
  header: { ...HEADER, ...header },
  event: createMessageEvent(1),
});

/** Uses `node:crypto`, so that it shares no code with the receiver or the sandbox. */
function encryptPayload(payload, key = SECRETS.encryptKey) {
  const iv = new Uint8Array(16).fill(7);
  const cipher = createCipheriv("aes-256-cbc", createHash("sha256").update(key).digest(), iv);
  const bytes = Uint8Array.from([...iv, ...cipher.update(JSON.stringify(payload)), ...cipher.final()]);
  return JSON.stringify({ encrypt: bytes.toBase64() }, null, 1);
}

const signBody = (body, key = SECRETS.encryptKey) => ({
  "x-lark-request-timestamp": "1700000000",
  "x-lark-request-nonce": "42",
  "x-lark-signature": createHash("sha256").update(`170000000042${key}${body}`).digest("hex"),
});

async function createWebhook(secrets = SECRETS, toolkitOptions = {}) {
  const sandbox = createSandbox();
  const receiver = await createReceiver(sandbox, { events: "webhook", ...secrets }, toolkitOptions);
  const app = createHttpApp(receiver.toolkit, { token: TOKEN });
  sandbox.events.webhook = { url: WEBHOOK_URL, ...secrets, fetch: app.fetch };
  const postBody = (body, headers = signBody(body)) =>
    app.fetch(new Request(WEBHOOK_URL, { method: "POST", body, headers }));
  return { ...receiver, sandbox, postBody };
}

Deno.test("the URL check needs the verification token and no signature", async () => {
  const check = { type: "url_verification", challenge: "abc", token: SECRETS.verificationToken };
  const { postBody } = await createWebhook();
  assert.deepEqual(await (await postBody(encryptPayload(check), {})).json(), { challenge: "abc" });
  assert.equal((await postBody(encryptPayload({ ...check, token: "wrong" }), {})).status, 401);
  const plain = await createWebhook({ verificationToken: SECRETS.verificationToken });
  assert.deepEqual(await (await plain.postBody(JSON.stringify(check), {})).json(), { challenge: "abc" });
});

Deno.test("a message is stored once under any event id, without the verification token", async () => {
  const { postBody, readEvents } = await createWebhook();
  for (const event_id of ["1", "1", "2"]) {
    assert.equal((await postBody(encryptPayload(createPayload({ event_id })))).status, 200);
  }
  const events = await readEvents();
  assert.deepEqual(events.map(({ payload }) => payload.event), [createMessageEvent(1)]);
  assert.ok(!JSON.stringify(events).includes(SECRETS.verificationToken));
});

Deno.test("an unauthenticated, foreign, malformed or oversized request stores nothing", async () => {
  const { postBody, readEvents } = await createWebhook();
  const body = encryptPayload(createPayload());
  const cases = {
    "no signature": [401, body, {}],
    "another key's signature": [401, body, signBody(body, "other")],
    "another body's signature": [401, `${body} `, signBody(body)],
    "unsigned plaintext": [401, JSON.stringify(createPayload()), {}],
    "another encrypt key": [401, encryptPayload(createPayload(), "other")],
    "invalid base64": [401, '{"encrypt":"!"}'],
    "wrong token": [401, encryptPayload(createPayload({ token: "wrong" }))],
    "no token": [401, encryptPayload(createPayload({ token: undefined }))],
    "another app": [403, encryptPayload(createPayload({ app_id: "cli_other" }))],
    "no event id": [400, encryptPayload(createPayload({ event_id: undefined }))],
    "not JSON": [400, "<xml/>"],
    "too large": [413, body + " ".repeat(2 ** 20)],
  };
  for (const [name, [status, ...request]] of Object.entries(cases)) {
    assert.equal((await postBody(...request)).status, status, name);
  }
  assert.deepEqual(await readEvents(), []);
});

Deno.test("an event that cannot be stored is not acknowledged, and its redelivery is stored", async () => {
  const memory = createMemoryStore();
  let isFull = false;
  const store = {
    ...memory,
    swap: (...args) => isFull ? Promise.reject(new Error("disk full")) : memory.swap(...args),
  };
  const { sandbox, readEvents, errors } = await createWebhook(SECRETS, { store });
  isFull = true;
  assert.equal((await sandbox.events.emit(MESSAGE_EVENT, createMessageEvent(1))).isAcknowledged, false);
  assert.match(errors[0], /disk full/);
  isFull = false;
  await sandbox.events.redeliver();
  assert.equal((await readEvents()).length, 1);
});

Deno.test("a host refuses a webhook without a verification token, and has no route with events off", async () => {
  await assert.rejects(
    createHostedApp({ ...HOST_ENV, FEISHU_VERIFICATION_TOKEN: " " }, {}),
    /FEISHU_VERIFICATION_TOKEN is not set/,
  );
  const app = await createHostedApp({ ...HOST_ENV, FEISHU_EVENTS: "off" }, {});
  assert.equal((await app.request(WEBHOOK_URL, { method: "POST", body: "{}" })).status, 404);
  assert.throws(() => wecom({ ...createWecomSandbox().app, events: "webhook" }), /WECOM_EVENTS is "webhook"/);
});

Deno.test("a host encrypts the log", async () => {
  const memory = createMemoryStore();
  const values = [];
  const store = { ...memory, swap: (key, change) => (values.push(change.to), memory.swap(key, change)) };
  const body = encryptPayload(createPayload());
  const app = await createHostedApp(HOST_ENV, { store });
  assert.equal((await app.request(WEBHOOK_URL, { method: "POST", body, headers: signBody(body) })).status, 200);
  assert.ok(values.length > 0 && values.every((value) => /^v1\.[\w-]+\.[\w-]+$/.test(value)));
});

Deno.test("the Worker receives webhooks, and refuses a source that it cannot serve", UNSANITIZED, async () => {
  const body = encryptPayload(createPayload());
  const cases = [["webhook", true, /^\{\}$/], ["webhook", false, /binding STORE/], [
    "websocket",
    true,
    /cannot keep a connection/,
  ]];
  for (const [FEISHU_EVENTS, hasStorage, expected] of cases) {
    await using worker = await startWorker({ ...HOST_ENV, FEISHU_EVENTS }, { hasStorage });
    const url = `http://127.0.0.1:${worker.ports[0]}/events/feishu`;
    assert.match(await (await fetch(url, { method: "POST", body, headers: signBody(body) })).text(), expected);
  }
});
