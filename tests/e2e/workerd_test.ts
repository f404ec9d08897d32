import assert from "node:assert/strict";
import { createSandbox } from "../../src/sandbox/mod.ts";
import {
  ACCEPT_ELICITATION,
  CLIENTS,
  connectOverHttp,
  createModernRequest,
  serveOnLoopback,
  TOKEN,
  UNSANITIZED,
} from "../support/hosts.ts";
import { readResult } from "../support/sandbox.ts";
import { startWorker } from "../../scripts/workerd.ts";

Deno.test("the bundle serves MCP in real workerd", UNSANITIZED, async (t) => {
  const sandbox = createSandbox();
  await using tenant = serveOnLoopback(sandbox.fetch);
  await using worker = await startWorker({
    FEISHU_APP_ID: sandbox.app.appId,
    FEISHU_APP_SECRET: sandbox.app.appSecret,
    FEISHU_BASE_URL: tenant.origin,
    FEISHU_WRITE_TOOLS: "im.send_message task.create_task",
    FEISHU_TOOLS: "@default @data",
    MCP_AUTH_TOKEN: TOKEN,
  });
  const url = `${worker.origin}/mcp`;

  await t.step("100 concurrent initial calls fetch one token", async () => {
    const calls = Array.from(
      { length: 100 },
      () => fetch(createModernRequest(url, "tools/call", { name: "im_list_chats" })),
    );
    for (const response of await Promise.all(calls)) {
      assert.match((await response.json()).result.content[0].text, /项目群/);
    }
    assert.equal(sandbox.requests.filter(({ path }) => path.startsWith("/auth")).length, 1);
  });

  for (const kind of Object.keys(CLIENTS)) {
    await t.step(`${kind} lists and calls tools`, async () => {
      await using client = await connectOverHttp(kind, url);
      assert.ok((await client.listTools()).tools.some(({ name }) => name === "im_list_members"));
      const { data } = readResult(await client.callTool({ name: "im_list_members", arguments: { chat: "项目群" } }));
      assert.ok(data.items.some(({ name }) => name === "张三"));
    });
  }

  await t.step("a script reads a table, and its time and memory are bounded", async () => {
    await using client = await connectOverHttp("client 2", url);
    const runScript = async (script) =>
      readResult(await client.callTool({ name: "feishu_run_script", arguments: { script } })).data;
    assert.equal((await runScript("\nfor (;;);")).error.subtype, "timeout");
    assert.match((await runScript("return new ArrayBuffer(2 ** 26)")).error.message, /memory limit of 48 MiB/);
    assert.match((await runScript("const recurse = () => recurse() + 1; recurse()")).error.message, /stack/);
    const script = `const { items } = await tools.im.list_members({ chat: "项目群" });
      return [items.some(({ name }) => name === "张三"), new Date(0).getHours(), "张".localeCompare("李")]`;
    assert.deepEqual(await runScript(script), { result: [true, 8, 1] });
  });

  await t.step("an approved write parses its time in the configured time zone", async () => {
    await using client = await connectOverHttp("client 2", url, { answer: () => ACCEPT_ELICITATION });
    await client.callTool({ name: "task_create_task", arguments: { summary: "Quote", due: "2026-03-02 09:00" } });
    assert.equal(
      sandbox.requests.findLast(({ path }) => path === "/task/v2/tasks").body.due.timestamp,
      "1772413200000",
    );
  });
});

Deno.test("a Worker without settings reports the missing variable", UNSANITIZED, async () => {
  await using worker = await startWorker({});
  const response = await fetch(`${worker.origin}/health`);
  assert.equal(response.status, 500);
  assert.match(await response.text(), /FEISHU_APP_ID is not set/);
});
