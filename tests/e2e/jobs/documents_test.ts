import assert from "node:assert/strict";
import { getRecipeCalls, runRecipeCalls } from "../recipes/mod.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const runJob = async (job, session) => (await runRecipeCalls(getRecipeCalls(job), session)).at(-1);

Deno.test("job 1: a wiki link is read as Markdown, with its link, names, image and whiteboard", async () => {
  await using session = await connectTestClient();
  const { title, markdown, has_more } = await runJob(1, session);
  assert.deepEqual([title, has_more], ["Atlas 项目方案", undefined]);
  assert.match(markdown, /\[用户访谈\]\(https:\/\/example.com\/atlas\/interviews\)/);
  assert.match(markdown, /\| 设计定稿 \| \[@李四\]\(user:ou_lisi\) \| 第 2 周 \|/);
  assert.match(markdown, /!\[image\]\(media:boxcnAtlasSketch\)/);
  assert.match(markdown, /\[whiteboard wbdcnAtlasReleaseFlow0001\]\(block:\w+\)/);
  assert.match(markdown, /# 风险\n\n- 支付接口的联调可能延期。\n- 测试人手不足。\n\n# 下一步\n\n- \[x\] 确认需求范围/);
  assert.equal(session.calls.length, 1);
});

Deno.test("job 2: the app writes a document that the requester can open", async () => {
  await using session = await connectTestClient({ as: null, app: { requester: "ou_chenjing" } });
  const { document_id, url, shared_with, acted_as } = await runJob(2, session);
  const { files, documents } = session.sandbox;
  assert.deepEqual([url, shared_with], [`https://example.feishu.cn/docx/${document_id}`, "ou_chenjing"]);
  assert.match(acted_as, /tenant|app/);
  assert.equal(files.all.get(document_id).members.get("ou_chenjing"), "full_access");
  assert.equal(
    documents.getText(document_id),
    "内测方案\n范围\n五家客户\n每家两个账号\n安排\n周\n事项\n1\n开通账号\n发出邀请\n",
  );
  assert.deepEqual(documents.all.get(document_id).listChildren().map(({ block_type }) => block_type), [
    3,
    12,
    3,
    31,
    17,
  ]);
  assert.equal(session.calls.length, 1);
});

Deno.test("job 3: one section is rewritten, and every other block is preserved", async () => {
  await using session = await connectTestClient();
  const { documents } = session.sandbox;
  const plan = documents.all.get("doxcnAtlasPlan");
  const ids = plan.blocks.map(({ block_id }) => block_id);
  const text = documents.getText(plan.token);
  const { revision } = await runJob(3, session);
  assert.equal(documents.getText(plan.token), text.replace("测试人手不足。", "应用商店审核需要预留一周。"));
  assert.deepEqual(plan.blocks.map(({ block_id }) => block_id), ids);
  assert.equal(revision, plan.revision);
  assert.equal(session.calls.length, 2);
});
