import assert from "node:assert/strict";
import { createLocalFiles, PNG } from "../../support/local_files.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const MAX_TOKENS = 1000;
const LOG = "2027-03-02 09:58:01 ERROR 支付回调超时\n".repeat(5000);

/** A token is at least one byte, so the size in bytes bounds the number of tokens. */
async function runWithinBudget(agent, name, args) {
  const { data, text, tips, isError } = await agent.call(name, args);
  assert.ok(!isError, text);
  assert.ok(Buffer.byteLength(JSON.stringify(args) + text + tips) <= MAX_TOKENS);
  assert.deepEqual([agent.calls.length, agent.questions.length], [1, 1]);
  return data;
}

Deno.test("把日志和截图发到群里 / Post a local log and screenshot", async () => {
  using local = createLocalFiles({ "logs/app.log": LOG, "截屏 09.58.png": PNG });
  await using agent = await connectTestClient({ fileSystem: local.fileSystem });
  await runWithinBudget(agent, "feishu.run_batch", {
    calls: [
      { tool: "im.send_file", arguments: { to: "项目群", file: "~/logs/app.log" } },
      { tool: "im.send_image", arguments: { to: "项目群", file: "~/截屏 09.58.png" } },
    ],
  });
  const history = JSON.stringify(await agent.ok("im.list_messages", { chat: "项目群" }));
  const getReference = (prefix) => new RegExp(`message:[\\w-]+/${prefix}_[\\w-]+`).exec(history)[0];
  for (const [prefix, expected] of [["file", Buffer.from(LOG)], ["img", PNG]]) {
    const { path } = await agent.ok("drive.download_file", { file: getReference(prefix), path: `${prefix}.copy` });
    assert.equal(Buffer.compare(await Deno.readFile(path), expected), 0);
  }
});

Deno.test("把本地的 Markdown 连图片发成文档 / Publish a local Markdown file with images", async () => {
  const body = Array.from({ length: 200 }, (_, index) => `第 ${index} 条说明。`).join("\n\n");
  const markdown = `## 架构\n\n![架构图](images/架构.png)\n\n${body}`;
  using local = createLocalFiles({ "design/README.md": markdown, "design/images/架构.png": PNG });
  await using agent = await connectTestClient({ fileSystem: local.fileSystem });
  const { document_id } = await runWithinBudget(agent, "docx.create_document", {
    title: "设计说明",
    file: "~/design/README.md",
  });
  assert.ok(agent.questions[0].includes("第 199 条说明。"));
  const { markdown: actual } = await agent.ok("docx.read_document", { document: document_id });
  const [reference, token] = /media:(\w+)/.exec(actual);
  assert.equal(actual.trim(), markdown.replace("images/架构.png", reference));
  assert.deepEqual(await agent.sandbox.documents.media.get(token).file.bytes(), PNG);
});
