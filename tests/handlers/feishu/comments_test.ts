import assert from "node:assert/strict";
import { createTestToolkit } from "../../support/sandbox.ts";

const file = "https://example.feishu.cn/wiki/wikcnAtlasPlan";

async function createCommentFixture(statuses) {
  const { toolkit } = createTestToolkit({ approve: () => true });
  for (const [index, status] of statuses.entries()) {
    const { data } = await toolkit.call("drive.add_comment", { file, text: `${status} ${index}` });
    if (status === "resolved") await toolkit.call("drive.resolve_comment", { file, comment: data.comment_id });
  }
  return async (args) => (await toolkit.call("drive.list_comments", { file, ...args })).data;
}

const listTexts = ({ items }) => items.map(({ replies }) => replies[0].text);

Deno.test("list_comments with status all returns the open threads and then the resolved ones", async () => {
  const listComments = await createCommentFixture(["resolved", "open"]);
  const page = await listComments({ status: "all" });
  assert.deepEqual([listTexts(page), page.has_more], [["open 1", "resolved 0"], false]);
  assert.deepEqual(listTexts(await listComments({ status: "open" })), ["open 1"]);
  assert.deepEqual(listTexts(await listComments({ status: "resolved" })), ["resolved 0"]);
});

Deno.test("list_comments with status all returns each thread once across pages", async () => {
  const statuses = [...Array(55).fill("open"), ...Array(55).fill("resolved")];
  const listComments = await createCommentFixture(statuses);
  const texts = [];
  let page_token;
  do {
    const page = await listComments({ status: "all", page_token });
    texts.push(...listTexts(page));
    page_token = page.page_token;
  } while (page_token);
  assert.deepEqual(texts, statuses.map((status, index) => `${status} ${index}`));
});
