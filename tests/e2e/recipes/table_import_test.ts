import assert from "node:assert/strict";
import { CUSTOMERS } from "../../support/bases.ts";
import { createLocalFiles } from "../../support/local_files.ts";
import { connectTestClient } from "../../support/sandbox.ts";
import { createWorkbook } from "../../support/table_files.ts";

const MAX_TOKENS = 1000;
const DAY_MS = 86_400_000;

Deno.test("把这个 Excel 导入客户表 / Import a 2,000-row workbook", async () => {
  const expectedRows = Array.from({ length: 2000 }, (_, index) => ({
    客户名称: `客户${index}`,
    编号: `${index}`.padStart(5, "0"),
    负责人: [{ id: "ou_wangwu" }],
    预计金额: index * 1.25,
    下次跟进: Date.parse("2027-03-02T00:00+08:00") + index % 90 * DAY_MS,
  }));
  const rows = expectedRows.map(({ 客户名称, 预计金额 }, index) => [
    客户名称,
    { value: index, format: "00000" },
    "王五",
    { value: 预计金额, format: 7 },
    { value: 46448 + index % 90, format: 31 },
  ]);
  const total = ["合计", null, null, 2_498_750];
  const workbook = createWorkbook([{
    rows: [["客户名单"], Object.keys(expectedRows[0]), ...rows, total],
    merges: ["A1:E1"],
  }]);
  using local = createLocalFiles({ "客户.xlsx": workbook });
  await using agent = await connectTestClient({ fileSystem: local.fileSystem });
  const args = { base: CUSTOMERS, file: "~/客户.xlsx", key: ["客户名称"] };
  const { data, text, tips } = await agent.call("bitable.import_records", args);

  assert.deepEqual([data.added, data.skipped_rows, agent.calls.length, agent.questions.length], [
    2000,
    "1, 2003",
    1,
    1,
  ]);
  // A token is at least one byte.
  assert.ok(Buffer.byteLength(JSON.stringify(args) + text + tips) <= MAX_TOKENS);
  assert.deepEqual([...agent.sandbox.bases.getTable("tblCustomers").records.values()].slice(-2000), expectedRows);
});
