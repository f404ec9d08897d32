import assert from "node:assert/strict";
import { createLinkRun, createTextBlock } from "../../../src/sandbox/feishu/documents/drafts.ts";
import { createLocalFiles } from "../../support/local_files.ts";
import { connectTestClient } from "../../support/sandbox.ts";
import { addAsset, addPage, getPageUrl, readTree } from "../../support/wikis.ts";

const MAX_TOKENS = 1000;

Deno.test("把知识库下载到本地 / Download a wiki", async () => {
  using local = createLocalFiles();
  await using agent = await connectTestClient({ fileSystem: local.fileSystem });
  const parent = addPage(agent.sandbox, "员工手册");
  for (let index = 1; index <= 20; index++) {
    const content = [createTextBlock(createLinkRun("返回", getPageUrl(parent)))];
    addAsset(agent.sandbox, addPage(agent.sandbox, `第 ${index} 章`, { parent, content }));
  }
  const args = { wiki: "公司知识库", directory: "~/wiki" };
  const { data, text, tips, isError } = await agent.call("wiki.download_pages", args);
  assert.ok(!isError, text);
  // A token is at least one byte.
  assert.ok(Buffer.byteLength(JSON.stringify(args) + text + tips) <= MAX_TOKENS);
  assert.deepEqual([agent.calls.length, agent.questions.length], [1, 1]);
  assert.deepEqual(data.left_out.map(({ title }) => title), ["Atlas 需求池", "办公用品采购"]);

  const files = readTree(local.getPath("wiki"));
  const pages = [...files].filter(([path]) => path.endsWith(".md"));
  assert.deepEqual([data.pages, pages.length, files.size], [23, 23, 23 + data.assets]);
  const targets = pages.flatMap(([path, bytes]) =>
    [...String(bytes).matchAll(/\]\((?!https:)(.+?)\)/g)].map(([, url]) => new URL(url, `file:///${path}`).pathname)
  );
  assert.ok(targets.length > 40);
  for (const target of targets) assert.ok(files.has(decodeURIComponent(target.slice(1))), target);
});
