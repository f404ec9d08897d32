import assert from "node:assert/strict";
import { CUSTOMERS } from "../../support/bases.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const document = "https://example.feishu.cn/wiki/wikcnAtlasPlan";
const spreadsheet = "https://example.feishu.cn/sheets/shtcnPurchases?sheet=a1b2c3";

/** Returns the Chinese approval prompts of a write and of its undo. */
async function collectPrompts(tool, args) {
  await using client = await connectTestClient({ app: { language: "zh" } });
  const { write_id } = await client.ok(tool, args);
  await client.call("feishu.undo_write", { write_id });
  assert.equal(client.questions.length, 2);
  return client.questions;
}

Deno.test("a document change shows a mention by name, without its id", async () => {
  for (const prompt of await collectPrompts("docx.delete_blocks", { document, section: "里程碑" })) {
    assert.match(prompt, /\| @李四 \|/);
    assert.doesNotMatch(prompt, /ou_/);
  }
});

Deno.test("the undo of a deletion does not list the restored images as deleted", async () => {
  const [prompt, undoPrompt] = await collectPrompts("docx.delete_blocks", { document, section: "方案" });
  assert.match(prompt, /将删除的图片/);
  assert.doesNotMatch(undoPrompt, /将删除的图片/);
  assert.deepEqual(undoPrompt.match(/撤销无法恢复.*/g), ["撤销无法恢复：画板"]);
});

Deno.test("the undo of a row write does not repeat the row counts of that write", async () => {
  const writes = {
    add_records: { records: [{ 客户名称: "甲" }] },
    update_records: { records: [{ record_id: "recCustomers1", fields: { 编号: "7" } }] },
    upsert_records: { records: [{ 客户名称: "甲" }] },
    delete_records: { record_ids: ["recCustomers1"] },
  };
  for (const [name, args] of Object.entries(writes)) {
    const [prompt, undoPrompt] = await collectPrompts(`bitable.${name}`, { base: CUSTOMERS, ...args });
    assert.match(prompt, /记录数：1/);
    assert.match(undoPrompt, /数据表：客户/);
    assert.doesNotMatch(undoPrompt, /记录数/);
  }
});

Deno.test("the undo of write_range shows a restored date as a date", async () => {
  const [, undoPrompt] = await collectPrompts("sheets.write_range", { spreadsheet, range: "B2", rows: [["待定"]] });
  assert.match(undoPrompt, /B2：待定 → 2027-02-16/);
});

Deno.test("create_base does not label a field's name as the name of the Base", async () => {
  const [prompt] = await collectPrompts("bitable.create_base", {
    name: "台账",
    fields: [{ name: "主题", type: "text" }],
  });
  assert.match(prompt, /字段：名称：主题/);
});
