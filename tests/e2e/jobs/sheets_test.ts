import assert from "node:assert/strict";
import { recipes } from "../recipes/sheets.ts";
import { connectTestClient } from "../../support/sandbox.ts";

Deno.test("job 18: read a sheet from its wiki link, and add a row", async () => {
  await using client = await connectTestClient();
  const [orders] = client.sandbox.spreadsheets.get("shtcnPurchases");
  const before = structuredClone(orders.cells);
  const [readCall, [appendTool, buildAppendArgs]] = recipes[0].calls;

  const table = await client.ok(...readCall);
  assert.equal(table.has_more, false);
  assert.deepEqual(table.items.slice(0, 2), [
    { row: 1, cells: ["编号", "日期", "物品", "数量", "单价", "金额", "订单号", "经办人"] },
    { row: 2, cells: ["001", "2027-02-16", "显示器", 2, 1299, 2598, "202702160000000017", "张三"] },
  ]);
  const { sheet, range } = await client.ok(appendTool, buildAppendArgs(table));

  assert.deepEqual({ sheet, range }, { sheet: "采购明细", range: "A5:H5" });
  assert.deepEqual(orders.cells.slice(0, 4), before);
  assert.deepEqual(orders.cells.slice(4), [[
    { value: "004" },
    { value: 46448, formatter: "yyyy-MM-dd" },
    { value: "键盘" },
    { value: 4 },
    { value: 199.5 },
    { value: { type: "formula", text: "=D5*E5" } },
    { value: "202703020000000551" },
    { value: "陈静" },
  ]]);
  assert.equal(client.questions.length, 1);
  assert.match(client.questions[0], /办公用品采购.*采购明细.*Rows to add: 1, from row 5/s);
  assert.equal(client.calls.length, 2);
});
