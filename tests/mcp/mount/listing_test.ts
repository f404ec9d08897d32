import assert from "node:assert/strict";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { createMcpServer } from "../../../mod.ts";
import { startWorker } from "../../../scripts/workerd.ts";
import { connectOverHttp, createModernRequest, TOKEN, UNSANITIZED, waitUntil } from "../../support/hosts.ts";
import { createDefinition, createMountedToolkit, createMountOptions, startRemoteServer } from "./remote_server.ts";

const listNames = async (client) =>
  (await client.listTools()).tools.map(({ name }) => name).filter((name) => name.startsWith("crm_"));

function startSlowServer() {
  const remote = startRemoteServer();
  const { promise, resolve } = Promise.withResolvers();
  return Object.assign(remote, { intercept: () => promise, release: resolve });
}

Deno.test(
  "on workerd, a list without a slow mount is not cached, and has it once it responds",
  UNSANITIZED,
  async () => {
    await using remote = startSlowServer();
    const MCP_MOUNTS = JSON.stringify({ crm: { ...createMountOptions(remote), listSeconds: 0.02 } });
    await using worker = await startWorker({ MCP_MOUNTS, MCP_AUTH_TOKEN: TOKEN });
    const url = `${worker.origin}/mcp`;
    const fetchTtl = async () => (await (await fetch(createModernRequest(url, "tools/list", {}))).json()).result.ttlMs;
    await using client = await connectOverHttp("client 2", url);
    assert.deepEqual([await listNames(client), await fetchTtl()], [[], 0]);
    remote.release();
    await waitUntil(async () => (await listNames(client)).length === 2);
    assert.equal(await fetchTtl(), 300_000);
  },
);

Deno.test("a connected client is notified when a slow mount responds", UNSANITIZED, async () => {
  await using remote = startSlowServer();
  const { toolkit } = createMountedToolkit(remote, { listSeconds: 0.02 });
  const client = new Client({ name: "test", version: "1" });
  const notified = Promise.withResolvers();
  client.setNotificationHandler("notifications/tools/list_changed", notified.resolve);
  const [clientTransport, serverTransport] = InMemoryTransport.createLinkedPair();
  await createMcpServer(toolkit).connect(serverTransport);
  await client.connect(clientTransport);
  assert.deepEqual([client.getServerCapabilities().tools.listChanged, await listNames(client)], [true, []]);
  remote.release();
  await notified.promise;
  assert.deepEqual(await listNames(client), ["crm_add_note", "crm_find"]);
});

Deno.test(
  "a parameter name that providers reject is listed under an alias, and sent as itself",
  UNSANITIZED,
  async () => {
    const row = { type: "object", properties: { "金额": { type: "number" }, extra: { type: "object" } } };
    const properties = { "标题": { type: "string" }, $top: { type: "integer" }, rows: { type: "array", items: row } };
    await using remote = startRemoteServer({ tools: [createDefinition("find", properties, { required: ["标题"] })] });
    const { listSpecs, call } = createMountedToolkit(remote);
    const [{ inputSchema }] = await listSpecs();
    const [title, top] = Object.keys(inputSchema.properties);
    const [amount] = Object.keys(inputSchema.properties.rows.items.properties);
    assert.match([title, top, amount].join(), /^field_\w+,top_\w+,field_\w+$/);
    assert.deepEqual([inputSchema.required, inputSchema.properties[top].description], [
      [title],
      'The parameter "$top".',
    ]);

    const expected = { "标题": "a", $top: 2, rows: [{ "金额": 1, extra: { [title]: null } }] };
    const rows = [{ [amount]: 1, extra: JSON.stringify({ [title]: null }) }];
    for (
      const args of [expected, { [title]: "a", [top]: "2", rows }, {
        [title]: "a",
        [top]: 2,
        rows: JSON.stringify(rows),
      }]
    ) {
      assert.equal((await call("crm.find", args)).error, undefined);
      assert.deepEqual(remote.calls.pop(), ["find", expected]);
    }
    assert.match((await call("crm.find", { [title]: "a", "标题": "b" })).error.message, /the same parameter/);
  },
);
