/** A write that has sent its first request must send the others, however its host is asked to stop. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { bundleCli } from "../../scripts/bundle.ts";
import { startWorker } from "../../scripts/workerd.ts";
import { createHeadingBlock, createTextBlock } from "../../src/sandbox/feishu/documents/drafts.ts";
import { createTempDirectory, serveTenant, startServer } from "../support/oauth.ts";
import { CLI, createIsolatedEnv, createModernRequest, TOKEN, UNSANITIZED, waitUntil } from "../support/hosts.ts";
import { readResult } from "../support/sandbox.ts";

const DOCUMENT = "doxcnShutdown";
/** It inserts the new content, and then deletes the old. */
const EDIT_CALL = {
  name: "docx_replace_section",
  arguments: { document: DOCUMENT, section: "Risks", markdown: "- New", revision: 2 },
};
const EXPECTED_TEXT = "Plan\nRisks\nNew\n";

/** Serves a tenant that delays its response to the first write until `releaseWrite` is called. */
function serveDelayingTenant() {
  const tenant = serveTenant();
  const { documents } = tenant.sandbox;
  documents.add({ title: "Plan", token: DOCUMENT }, [
    createHeadingBlock(1, "Risks"),
    createTextBlock("Old"),
  ]);
  const received = Promise.withResolvers();
  const released = Promise.withResolvers();
  tenant.intercept = async ({ url }) => {
    if (!new URL(url).pathname.endsWith("/descendant")) return;
    tenant.intercept = undefined;
    received.resolve();
    await released.promise;
  };
  Object.assign(tenant.env, {
    FEISHU_WRITE_TOOLS: "docx.replace_section",
    FEISHU_APPROVAL: "host",
    MCP_AUTH_TOKEN: TOKEN,
  });
  return Object.assign(tenant, {
    getText: () => documents.getText(DOCUMENT),
    writeReceived: received.promise,
    releaseWrite: released.resolve,
  });
}

const spawnCli = ([program, ...args], env) =>
  new Deno.Command(program, { args, ...createIsolatedEnv(env), stdin: "piped", stdout: "piped" }).spawn();

Deno.test("a write finishes before the process exits", UNSANITIZED, async (t) => {
  await using directory = await createTempDirectory();
  await bundleCli(directory.path);
  const commands = { Deno: [Deno.execPath(), ...CLI], Node: ["node", `${directory.path}/cli.js`] };

  async function testServer(program, args) {
    await using tenant = serveDelayingTenant();
    await using server = await startServer(program, args, { ...tenant.env, MCP_KV_PATH: ":memory:" });
    const response = fetch(createModernRequest(server.url, "tools/call", EDIT_CALL));
    await tenant.writeReceived;
    server.child.kill("SIGTERM");
    await waitUntil(() => fetch(new URL("/health", server.url)).then(({ ok }) => !ok, () => true));
    tenant.releaseWrite();
    assert.equal(readResult((await (await response).json()).result).data.blocks_removed, 1);
    assert.equal((await server.child.status).code, 0);
  }

  for (const [runtime, command] of Object.entries(commands)) {
    for (const event of ["the end of stdin", "SIGTERM", "SIGINT"]) {
      await t.step(`stdio on ${runtime}, after ${event}`, async () => {
        await using tenant = serveDelayingTenant();
        const child = spawnCli([...command, "stdio"], tenant.env);
        const stdin = child.stdin.getWriter();
        const message = await createModernRequest("http://127.0.0.1", "tools/call", EDIT_CALL).text();
        await stdin.write(new TextEncoder().encode(`${message}\n`));
        await tenant.writeReceived;
        if (event.startsWith("SIG")) child.kill(event);
        else await stdin.close();
        tenant.releaseWrite();
        assert.deepEqual([(await child.output()).code, tenant.getText()], [0, EXPECTED_TEXT]);
      });
    }

    await t.step(`call on ${runtime}, after SIGINT`, async () => {
      await using tenant = serveDelayingTenant();
      const child = spawnCli([...command, "call", EDIT_CALL.name, JSON.stringify(EDIT_CALL.arguments)], tenant.env);
      await tenant.writeReceived;
      child.kill("SIGINT");
      tenant.releaseWrite();
      const { code, stdout } = await child.output();
      assert.equal(code, 0);
      assert.equal(JSON.parse(new TextDecoder().decode(stdout)).blocks_removed, 1);
    });

    await t.step(`serve on ${runtime}, after SIGTERM`, () => testServer(command[0], [...command.slice(1), "serve"]));
  }
  await t.step(
    "deploy/deno.ts, after SIGTERM",
    () => testServer(Deno.execPath(), [...CLI.slice(0, -1), "deploy/deno.ts"]),
  );
});

Deno.test("on workerd, a write finishes after its client disconnects", UNSANITIZED, async () => {
  await using tenant = serveDelayingTenant();
  await using worker = await startWorker({ ...tenant.env, MCP_RATE_LIMIT: "0" }, { hasStorage: true });
  const url = `${worker.origin}/mcp`;
  const listWrites = async () => {
    const response = await fetch(createModernRequest(url, "tools/call", { name: "feishu_list_writes" }));
    return readResult((await response.json()).result).data.items;
  };
  const request = createModernRequest(url, "tools/call", EDIT_CALL);
  const body = await request.text();
  const headerLines = [...request.headers, ["content-length", body.length]].map((header) => header.join(": "));
  const socket = connect(worker.ports[0], "127.0.0.1");
  socket.write(["POST /mcp HTTP/1.1", ...headerLines, "", body].join("\r\n"));
  await tenant.writeReceived;
  // workerd cancels a request on a TCP reset. It does not notice the FIN that an aborted `fetch` sends.
  await once(socket.resetAndDestroy(), "close");
  assert.equal((await listWrites())[0].state, "unknown");
  tenant.releaseWrite();
  await waitUntil(async () => (await listWrites())[0].state === "done");
  assert.equal(tenant.getText(), EXPECTED_TEXT);
});
