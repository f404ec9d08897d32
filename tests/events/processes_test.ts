import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { gunzipSync } from "node:zlib";
import { StoredEventLog } from "../../src/events/log.ts";
import { createSqliteStore } from "../../src/storage/sqlite.ts";
import { createMessageEvent, MESSAGE_EVENT, readAllEvents, serveEventTenant } from "../support/event_sources.ts";
import { CLI, createIsolatedEnv, runCli, UNSANITIZED, waitUntil } from "../support/hosts.ts";
import { createInitFixture } from "../support/init.ts";
import { createTempDirectory } from "../support/oauth.ts";

/** For the full run: `EVENT_COUNT=10000 deno task test tests/events/processes_test.ts`. */
const EVENT_COUNT = Number(Deno.env.get("EVENT_COUNT") ?? 500);
const BATCH_SIZE = 50;

Deno.test("no event is lost or repeated across redeliveries, dropped connections and a kill", UNSANITIZED, async () => {
  await using directory = await createTempDirectory();
  await using tenant = serveEventTenant();
  const { events } = tenant.sandbox;
  using store = createSqliteStore(`${directory.path}/state.sqlite`);
  const log = new StoredEventLog(store, tenant.sandbox.app.appId);
  const cursor = await log.getLatestCursor();
  const options = createIsolatedEnv({ ...tenant.env, FEISHU_STATE_DIRECTORY: directory.path });
  const startServer = () =>
    new Deno.Command(Deno.execPath(), { args: [...CLI, "stdio"], stdin: "piped", ...options }).spawn();
  await using holder = startServer();
  await waitUntil(() => events.connectionCount === 1);
  await using standby = startServer();

  const batchCount = EVENT_COUNT / BATCH_SIZE;
  const expectedKeys = Array.from({ length: EVENT_COUNT }, (_, index) => `message:om_${index}`);
  let failedCount = 0;
  for (let batch = 0; batch < batchCount; batch++) {
    events.fragmentBytes = [65_536, 100, 31][batch % 3];
    let indexes = Array.from({ length: BATCH_SIZE }, (_, offset) => batch * BATCH_SIZE + offset);
    // An acknowledged event is never sent again unless it is one of these duplicates, so a loss cannot be masked.
    let interrupt = batch === Math.floor(batchCount / 2)
      ? () => holder.kill("SIGKILL")
      : batch % (batchCount / 5) === 0 && events.dropConnections;
    while (indexes.length > 0) {
      await waitUntil(() => events.connectionCount > 0);
      assert.equal(events.connectionCount, 1);
      const deliveries = indexes.map((index) => events.emit(MESSAGE_EVENT, createMessageEvent(index)));
      if (interrupt) await deliveries[5].then(interrupt);
      interrupt = false;
      const outcomes = await Promise.all(deliveries);
      indexes = indexes.filter((_, position) => !outcomes[position].isAcknowledged);
      failedCount += indexes.length;
    }
    await events.emit(MESSAGE_EVENT, createMessageEvent(batch * BATCH_SIZE + BATCH_SIZE - 1));
  }
  assert.ok(failedCount > 0);
  assert.deepEqual((await readAllEvents(log, cursor)).map(({ key }) => key), expectedKeys);

  await standby.stdin.close();
  assert.equal((await standby.status).code, 0);
  assert.equal(await store.get(["events:cli_sandbox", "connection"]), undefined);
});

Deno.test("a command that waited for events exits, and any other opens no connection", UNSANITIZED, async () => {
  await using tenant = serveEventTenant();
  const countConnections = () => tenant.sandbox.requests.filter(({ path }) => path === "/callback/ws/endpoint").length;
  assert.equal((await runCli(["call", "im.list_chats"], tenant.env)).code, 0);
  assert.equal(countConnections(), 0);
  const { code, stdout } = await runCli(["call", "feishu.wait_for_events", "--timeout_seconds", "0"], tenant.env);
  assert.equal(code, 0, stdout);
  assert.equal(countConnections(), 1);
});

Deno.test("a command exits although the server never answers the closing handshake", UNSANITIZED, async () => {
  const sockets = [];
  const server = createServer((_, response) =>
    response.end(JSON.stringify({ code: 0, data: { URL: `ws://${host}/` } }))
  );
  server.on("upgrade", ({ headers }, socket) => {
    const accept = createHash("sha1").update(`${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
    sockets.push(socket.on("error", () => {}));
    const lines = ["HTTP/1.1 101 Switching Protocols", "Upgrade: websocket", "Connection: Upgrade"];
    socket.write([...lines, `Sec-WebSocket-Accept: ${accept.digest("base64")}`, "", ""].join("\r\n"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const env = { FEISHU_APP_ID: "cli_a", FEISHU_APP_SECRET: "secret", FEISHU_EVENTS: "websocket" };
  const { code } = await new Deno.Command(Deno.execPath(), {
    args: [...CLI, "call", "feishu.wait_for_events", "--timeout_seconds", "0"],
    signal: AbortSignal.timeout(20_000),
    ...createIsolatedEnv({ ...env, FEISHU_BASE_URL: `http://${host}` }),
  }).output();
  for (const socket of sockets) socket.destroy();
  server.close();
  assert.deepEqual([code, sockets.length], [0, 1]);
});

Deno.test("init presets the events and the card callback, and doctor explains a shared app", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const { code, stdout, stderr, links } = await fixture.runInit(["--events", "websocket", "--no-login"]);
  assert.equal(code, 0, stdout + stderr);
  const encodedAddons = new URL(links[0]).searchParams.get("addons");
  const addons = JSON.parse(gunzipSync(Uint8Array.fromBase64(encodedAddons, { alphabet: "base64url" })));
  assert.deepEqual(addons.callbacks, { items: ["card.action.trigger"] });
  assert.ok(addons.events.items.tenant.includes(MESSAGE_EVENT));
  assert.ok(!addons.events.items.tenant.includes("card.action.trigger"));
  assert.ok(addons.scopes.tenant.includes("im:message.p2p_msg:readonly"));
  assert.equal(fixture.readProfile().settings.FEISHU_EVENTS, "websocket");
  assert.match(stdout, /ok +events +The app may open a long connection[^]*one random connection/);
  const webhookReport = await fixture.runCommand(["doctor"], { variables: { FEISHU_EVENTS: "webhook" } });
  assert.match(webhookReport.stdout, /FAIL +events +FEISHU_VERIFICATION_TOKEN is not set/);
});
