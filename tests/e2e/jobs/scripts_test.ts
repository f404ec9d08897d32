import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { addRegionField, scriptRecipes } from "../recipes/scripts.ts";
import { connectTestClient, NOW } from "../../support/sandbox.ts";

const DAY_MS = 86_400_000;

/** Runs a recipe, and asserts that it takes one call and at most 1,000 tokens. */
async function runRecipe({ calls }, client) {
  assert.equal(calls.length, 1);
  const [[tool, args]] = calls;
  const { data, text, tips, isError } = await client.call(tool, args);
  assert.ok(!isError, text);
  assert.ok(countTokens(JSON.stringify(args) + text + tips) <= 1000);
  return data;
}

Deno.test("join 2,000 orders to customers, and total by region and month", async () => {
  await using client = await connectTestClient();
  const customers = addRegionField(client.sandbox);
  client.sandbox.bases.addOrders(2000);
  const expected = {};
  for (const order of client.sandbox.bases.getTable("tblOrders").records.values()) {
    const months = expected[customers.get(order.客户[0]).地区] ??= {};
    const month = new Date(order.成交日期 + DAY_MS / 3).toISOString().slice(0, 7);
    months[month] = Number(((months[month] ?? 0) + order.金额).toFixed(2));
  }
  assert.deepEqual(await runRecipe(scriptRecipes.totalByRegion, client), { result: expected });
  assert.equal(Object.keys(expected.华东).length, 4);
});

Deno.test("find the duplicates in 2,000 rows and merge them", async () => {
  await using client = await connectTestClient();
  const records = addRegionField(client.sandbox);
  records.clear();
  for (let index = 0; index < 1900; index++) records.set(`recA${index}`, { 客户名称: `Acme ${index}`, 地区: "华东" });
  for (let index = 0; index < 100; index++) {
    records.set(`recB${index}`, { 客户名称: ` ＡＣＭＥ ${index * 19}`, 地区: "华南", 预计金额: index + 1 });
  }
  await runRecipe(scriptRecipes.mergeDuplicates, client);
  assert.equal(client.questions.length, 1);
  assert.deepEqual(
    [...records],
    Array.from({ length: 1900 }, (_, index) => [
      `recA${index}`,
      { 客户名称: `Acme ${index}`, 地区: "华东", ...index % 19 === 0 && { 预计金额: index / 19 + 1 } },
    ]),
  );
});

Deno.test("message each owner of an overdue row", async () => {
  await using client = await connectTestClient();
  const { records } = client.sandbox.bases.getTable("tblBacklog");
  Object.assign(records.get("recBacklog2"), { 截止日期: NOW - 2 * DAY_MS });
  Object.assign(records.get("recBacklog4"), { 负责人: [{ id: "ou_zhangsan" }, { id: "ou_lisi" }] });
  const initialCount = client.sandbox.chats.messages.length;
  assert.equal((await runRecipe(scriptRecipes.remindOwners, client)).done, 2);
  assert.equal(client.questions.length, 1);
  assert.match(client.questions[0], /张三[^]*已逾期：扫码登录、消息免打扰[^]*李四[^]*已逾期：消息免打扰/);
  const sent = client.sandbox.requests.filter(({ method, path }) => method === "POST" && path === "/im/v1/messages");
  assert.deepEqual(sent.map(({ body }) => [body.receive_id, /已逾期：([^"]+)/.exec(body.content)[1]]), [
    ["ou_zhangsan", "扫码登录、消息免打扰"],
    ["ou_lisi", "消息免打扰"],
  ]);
  assert.equal(client.sandbox.chats.messages.length, initialCount + 2);
});

Deno.test("the guide's examples run with the data preset", async () => {
  await using client = await connectTestClient({ app: { tools: ["@data"], writeTools: ["im.send_message"] } });
  const { markdown } = await client.ok("feishu.guidance_read", { topic: "feishu/scripts" });
  const [readScript, batchScript, ...others] = markdown.match(/```js[^]*?```/g);
  assert.deepEqual(others, []);
  const { result } = await client.ok("feishu.run_script", { script: readScript });
  assert.deepEqual(result, { 已签约: 103300.1, 洽谈中: 17900.2 });
  assert.equal((await client.ok("feishu.run_batch", { script: batchScript })).done, 1);
  assert.match(client.questions[0], /Overdue: 消息免打扰/);
});
