import assert from "node:assert/strict";
import { startWorker } from "../../scripts/workerd.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { CUSTOMERS } from "../support/bases.ts";
import { ACCEPT_ELICITATION, connectOverHttp, serveOnLoopback, TOKEN, UNSANITIZED } from "../support/hosts.ts";
import { readResult } from "../support/sandbox.ts";
import { createWorkbook, encodeGb18030 } from "../support/table_files.ts";

const ROW_COUNT = 2000;

Deno.test("real workerd imports xlsx and GB18030 files, with the plan in Durable Objects", UNSANITIZED, async () => {
  const rows = Array.from({ length: ROW_COUNT }, (_, value) => [`客户${value}`, { value, format: "00000" }]);
  const files = {
    workbook: createWorkbook([{ rows: [["客户名称", "编号"], ...rows] }]),
    csv: encodeGb18030("客户名称;编号\n白鹭设计;004"),
  };
  const sandbox = createSandbox();
  await using tenant = serveOnLoopback((request) => {
    const content = files[/\/files\/(\w+)\/download/.exec(request.url)?.[1]];
    return content ? new Response(content) : sandbox.fetch(request);
  });
  await using worker = await startWorker({
    FEISHU_APP_ID: sandbox.app.appId,
    FEISHU_APP_SECRET: sandbox.app.appSecret,
    FEISHU_BASE_URL: tenant.origin,
    FEISHU_TOOLS: "@data",
    FEISHU_WRITE_TOOLS: "bitable.import_records",
    FEISHU_MAX_RISK: "high-risk-write",
    MCP_AUTH_TOKEN: TOKEN,
  }, { hasStorage: true });
  await using client = await connectOverHttp("client 2", `${worker.origin}/mcp`, { answer: () => ACCEPT_ELICITATION });
  for (const [name, addedCount, lastId] of [["workbook", ROW_COUNT, "01999"], ["csv", 1, "004"]]) {
    const args = { base: CUSTOMERS, file: `https://example.feishu.cn/file/${name}` };
    const { data, text } = readResult(await client.callTool({ name: "bitable_import_records", arguments: args }));
    assert.equal(data.added, addedCount, text);
    assert.equal([...sandbox.bases.getTable("tblCustomers").records.values()].at(-1).编号, lastId);
  }
});
