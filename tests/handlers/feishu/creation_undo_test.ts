import assert from "node:assert/strict";
import { createTestToolkit } from "../../support/sandbox.ts";

/** `addComment` uses the sandbox's route directly, because drive.add_comment does not accept a spreadsheet. */
async function createFileFixture(tool, type) {
  const { toolkit, sandbox } = createTestToolkit({ approve: () => true });
  const { data } = await toolkit.call(tool, { title: "周报" });
  const token = data.document_id ?? data.spreadsheet_id;
  async function addComment() {
    const content = { elements: [{ type: "text_run", text_run: { text: "请补充数据" } }] };
    const url = `${sandbox.app.baseUrl}/open-apis/drive/v1/files/${token}/comments?file_type=${type}`;
    const response = await sandbox.fetch(url, {
      method: "POST",
      headers: {
        authorization: `Bearer ${await sandbox.login("ou_chenjing").token()}`,
        "content-type": "application/json",
      },
      body: JSON.stringify({ reply_list: { replies: [{ content }] } }),
    });
    assert.equal((await response.json()).code, 0);
    return true;
  }
  return {
    addComment,
    undo: (options) => toolkit.call("feishu.undo_write", { write_id: data.write_id }, options),
    countComments: async () => (await toolkit.call("drive.list_comments", { file: data.url })).data?.items?.length,
  };
}

for (const [tool, type] of [["docx.create_document", "docx"], ["sheets.create_spreadsheet", "sheet"]]) {
  Deno.test(`the undo of ${tool} keeps a file that has a comment`, async () => {
    const { addComment, undo, countComments } = await createFileFixture(tool, type);
    await addComment();
    assert.match((await undo()).error?.message, /Not restored.*周报/);
    assert.equal(await countComments(), 1);
  });

  Deno.test(`the undo of ${tool} is a conflict if a comment is added during approval`, async () => {
    const { addComment, undo, countComments } = await createFileFixture(tool, type);
    assert.equal((await undo({ approve: addComment })).error?.subtype, "conflict");
    assert.equal(await countComments(), 1);
  });
}
