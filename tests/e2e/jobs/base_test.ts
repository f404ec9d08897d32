import assert from "node:assert/strict";
import { recipes } from "../recipes/base.ts";
import { connectTestClient } from "../../support/sandbox.ts";

async function runRecipe(job, { ok }) {
  const results = [];
  for (const [tool, args] of recipes.find((recipe) => recipe.job === job).calls) {
    results.push(await ok(tool, typeof args === "function" ? args(results.at(-1)) : args));
  }
  return results;
}

Deno.test("job 14: my open items, from a wiki link", async () => {
  await using client = await connectTestClient();
  const [{ items, total, has_more }] = await runRecipe(14, client);
  const 负责人 = [{ id: "ou_chenjing", name: "陈静" }];
  assert.deepEqual(items.map(({ fields }) => fields), [
    { 需求: "消息免打扰", 负责人, 状态: "未开始", 截止日期: "2027-03-01", 标签: ["体验"], 本期: false },
    { 需求: "导出报表", 负责人, 状态: "进行中", 截止日期: "2027-03-05", 标签: ["后台"], 本期: true },
  ]);
  assert.deepEqual([total, has_more, client.calls.length, client.questions.length], [2, false, 1, 0]);
});

Deno.test("job 15: this month's sales by owner", async () => {
  await using client = await connectTestClient();
  const [{ count, sum, groups }] = await runRecipe(15, client);
  assert.deepEqual([count, sum], [4, 55300.3]);
  assert.deepEqual(groups.map(({ group, count, sum }) => [group.负责人[0].name, count, sum]), [
    ["王芳", 1, 30500],
    ["王五", 2, 20000.3],
    ["陈静", 1, 4800],
  ]);
  assert.equal(client.calls.length, 1);
});

Deno.test("job 16: add customers and update those that exist", async () => {
  await using client = await connectTestClient();
  const [{ added, updated, unchanged }] = await runRecipe(16, client);
  assert.deepEqual([added, updated, unchanged], [1, 1, 1]);
  assert.match(client.questions[0], /Table: 客户\n.*to add: 1\nRecords to update: 1\nRecords left unchanged: 1\n/s);
  const rows = [...client.sandbox.bases.getTable("tblCustomers").records.values()];
  assert.deepEqual(rows.map((row) => [row.客户名称, row.编号, row.阶段, row.预计金额]), [
    ["星河科技", "001", "已签约", 120000],
    ["青禾食品", "002", "已签约", 52000],
    ["远山物流", "003", "已签约", 60000],
    ["白鹭设计", "004", "线索", 18000],
  ]);
  assert.deepEqual([rows[3].负责人, rows[3].下次跟进], [[{ id: "ou_wangwu" }], Date.parse("2027-03-05T00:00+08:00")]);
  assert.equal(client.calls.length, 1);
});

for (const [identity, options] of [["the user", {}], ["the app", { as: null, app: { requester: "ou_chenjing" } }]]) {
  Deno.test(`job 17: build a tracker and share it, as ${identity}`, async () => {
    await using client = await connectTestClient(options);
    const [{ base_id }] = await runRecipe(17, client);
    const { bases, files } = client.sandbox;
    const { tables } = bases.all.get(base_id);
    const { owner, members } = files.all.get(base_id);
    assert.deepEqual(tables.map(({ name, fields }) => [name, fields.map(({ type }) => type)]), [
      ["项目跟踪表", [1, 11, 3, 5]],
    ]);
    assert.deepEqual(tables[0].fields[2].property.options.map(({ name }) => name), ["未开始", "进行中", "已完成"]);
    assert.equal(members.get("ou_zhangsan"), "edit");
    assert.ok(owner === "ou_chenjing" || members.get("ou_chenjing") === "full_access");
    assert.equal(client.calls.length, 2);
  });
}
