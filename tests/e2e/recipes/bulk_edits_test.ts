import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connectTestClient } from "../../support/sandbox.ts";

Deno.test("把王五名下的订单都转给张三 / Reassign one person's rows", async () => {
  await using agent = await connectTestClient({ app: { language: "zh" } });
  const base = agent.sandbox.bases.addOrders(3300);
  const { records } = agent.sandbox.bases.getTable("tblOrders");
  const expected = structuredClone(records);
  const reassigned = [...expected.values()].filter(({ 负责人 }) => 负责人[0].id === "ou_wangwu");
  for (const row of reassigned) row.负责人 = [{ id: "ou_zhangsan" }];

  const args = { base, where: ["负责人 = 王五"], set: { 负责人: "张三" } };
  const { data, text, tips } = await agent.call("bitable.update_records", args);

  assert.deepEqual([data.matched, data.updated, reassigned.length], [1103, 1103, 1103]);
  assert.deepEqual(records, expected);
  assert.deepEqual([agent.calls.length, agent.questions.length], [1, 1]);
  assert.ok(countTokens(JSON.stringify(args) + text + tips) <= 1000);
  assert.match(agent.questions[0], /筛选条件：负责人 = 王五\n[^]*更新记录数：1103\n• 0001 · 负责人：王五.* → 张三/);
});
