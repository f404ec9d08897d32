import assert from "node:assert/strict";
import { getWasmUrl } from "../../src/script/wasm_url.ts";
import { createScriptFixture, READ_ORDERS } from "../support/scripts.ts";

const loadQuickJs = async () => await WebAssembly.compile(await Deno.readFile(getWasmUrl()));

const LIMIT_CASES = [
  ["const list = []; for (;;) try { list.push(new Uint8Array(1e7)) } catch {}", /memory limit/],
  ["const list = []; for (;;) list.push({ text: 'x'.repeat(200) + list.length })", /memory limit/],
  ["for (;;) try { tools.im.list_chats() } catch {}", /limit of 200 tool calls/],
  ["return 'x'.repeat(9e6)", /limit of 8000000 characters/],
  ["for (;;) await tools.im.list_chats({ x: 'x'.repeat(3e6) }).catch(() => {})", /limit of 8000000 characters/],
];

for (const [runtime, options] of [["a thread", {}], ["the host's thread", { loadQuickJs }]]) {
  Deno.test(`in ${runtime}, a script cannot exceed a limit by catching its error`, async () => {
    const { runScript } = createScriptFixture(options);
    for (const [script, pattern] of LIMIT_CASES) assert.match((await runScript(script)).summary, pattern, script);
  });

  Deno.test(`in ${runtime}, an infinite loop ends at the call's timeout`, async () => {
    const { runScript } = createScriptFixture({ ...options, app: { timeoutSeconds: 0.5 } });
    for (
      const script of ["for (;;) try { for (;;); } catch {}", "for (;;) await null", "/(a+)+b/.test('a'.repeat(50))"]
    ) {
      assert.match((await runScript(script)).error.subtype, /^(deadline|timeout)$/, script);
    }
  });
}

Deno.test("an infinite loop reports its line at the compute time limit", async () => {
  const { error } = await createScriptFixture().runScript("\nconst isReady = () => false; while (!isReady());");
  assert.deepEqual([error.subtype, error.line], ["timeout", 2]);
});

Deno.test("other calls complete during an infinite loop, and cancellation ends it", async () => {
  const { runScript, toolkit, auditRecords } = createScriptFixture({ concurrency: 1 });
  const controller = new AbortController();
  const running = runScript("await tools.im.list_chats(); for (;;);", { signal: controller.signal });
  while (auditRecords.length === 0) await new Promise((resolve) => setTimeout(resolve, 20));
  assert.equal((await toolkit.call("im.list_chats")).state, "done");
  assert.equal((await runScript("return 1")).data.result, 1);
  controller.abort();
  assert.equal((await running).error.subtype, "cancelled");
});

Deno.test("cancellation aborts a script's requests, and starts no further call", async () => {
  const controller = new AbortController();
  const { runScript, auditRecords } = createScriptFixture({
    intercept({ pathname }, { signal }) {
      if (!pathname.endsWith("/chats")) return;
      controller.abort();
      signal.throwIfAborted();
    },
  });
  await runScript("for (;;) await tools.im.list_chats().catch(() => {})", { signal: controller.signal });
  assert.deepEqual(auditRecords.map(({ tool, error }) => [tool, error]), [
    ["im.list_chats", "retryable/cancelled"],
    ["feishu.run_script", "retryable/cancelled"],
  ]);
});

Deno.test("a read or a total of reads beyond the input limit throws", async () => {
  const { runScript, sandbox } = createScriptFixture({ loadQuickJs });
  const { records } = sandbox.bases.getTable("tblOrders");
  const addLongRows = (count) => {
    for (let index = 0; index < count; index++) records.set(`rec${records.size}`, { 订单号: "x".repeat(5000) });
  };
  addLongRows(700);
  assert.match(
    (await runScript(`await ${READ_ORDERS};\nawait ${READ_ORDERS}`)).error.message,
    /line 2.*read more than/,
  );
  addLongRows(1500);
  assert.equal((await runScript(`return (await ${READ_ORDERS}).items.length`)).error.subtype, "too_large");
});

Deno.test("a result beyond maxResultChars is marked as truncated", async () => {
  const { data, summary } = await createScriptFixture().runScript("return Array(1e4).fill('value')");
  assert.ok(data.truncated && summary.length <= 20_000);
});
