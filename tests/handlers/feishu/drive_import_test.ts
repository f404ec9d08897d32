import assert from "node:assert/strict";
import { createXlsx } from "../../../src/files/writers/xlsx.ts";
import { createDocx } from "../../../src/sandbox/feishu/formats/office.ts";
import { createLocalFiles } from "../../support/local_files.ts";
import { connectTestClient } from "../../support/sandbox.ts";

/** `姓名,编号` and `张三,001`. */
const GB18030_CSV = Uint8Array.fromHex("d0d5c3fb2cb1e0bac50d0ad5c5c8fd2c3030310d0a");

function testImport(name, files, run, options = {}) {
  Deno.test(name, async () => {
    using local = createLocalFiles(files);
    await using agent = await connectTestClient({ fileSystem: local.fileSystem, ...options });
    await run(agent, local);
  });
}

testImport("a GB18030 CSV is imported with its text intact", { "名单.CSV": GB18030_CSV }, async (agent) => {
  const { url, token } = await agent.ok("drive.import_file", { file: "~/名单.CSV" });
  const { items } = await agent.ok("sheets.read_range", { spreadsheet: url });
  assert.deepEqual(items.map(({ cells }) => cells), [["姓名", "编号"], ["张三", "001"]]);
  assert.equal(agent.sandbox.files.all.get(token).title, "名单");
  assert.match(agent.questions[0], /Import as: Spreadsheet/);
});

testImport("Word, Markdown and Excel files become the requested type, in the folder", {
  "a.docx": await createDocx(["第一段"]).bytes(),
  "b.markdown": "第二段",
  "c.xlsx": await createXlsx([{ title: "客户", rows: [["名称"], ["星河"]] }]).bytes(),
}, async (agent) => {
  for (const [file, text] of [["a.docx", "第一段"], ["b.markdown", "第二段"]]) {
    const { token } = await agent.ok("drive.import_file", { file, name: "标题", folder: "fldcnProject" });
    assert.equal(agent.sandbox.documents.getText(token), `标题\n${text}\n`);
    assert.equal(agent.sandbox.files.all.get(token).folder, "fldcnProject");
  }
  const { url } = await agent.ok("drive.import_file", { file: "c.xlsx", type: "base" });
  assert.deepEqual((await agent.ok("bitable.query_records", { base: url })).items[0].fields, { 名称: "星河" });
});

testImport("a file that cannot be imported is rejected before approval", {
  "a.pdf": "%PDF",
  "a.xls": "x",
  "a.csv": new Uint8Array([0, 1, 2]),
}, async (agent) => {
  assert.match((await agent.call("drive.import_file", { file: "a.pdf" })).error.hint, /drive.upload_file/);
  assert.match((await agent.call("drive.import_file", { file: "a.xls", type: "base" })).error.hint, /xlsx, csv\./);
  assert.match((await agent.call("drive.import_file", { file: "a.csv" })).error.message, /is not text/);
  assert.deepEqual(agent.questions, []);
});

testImport("truncated content is partial, and the file is still shared", { "a.csv": "a,b" }, async (agent) => {
  agent.sandbox.drive.imports.extra = ["2000", "9999"];
  const { state, summary } = await agent.toolkit.call("drive.import_file", { file: "a.csv" }, { approve: () => true });
  const { token, error, shared_with } = JSON.parse(summary);
  assert.equal(state, "partial");
  assert.match(error.message, /columns over the limit.*code 9999/);
  assert.equal(agent.sandbox.files.all.get(token).members.get(shared_with), "full_access");
}, { as: null, app: { requester: "ou_lisi" } });

testImport("a repeat resumes a slow import, and shares its one file", { "a.csv": "a,b" }, async (agent) => {
  const { drive: { imports }, files } = agent.sandbox;
  const fileCount = files.all.size;
  imports.status = 2;
  assert.match((await agent.call("drive.import_file", { file: "a.csv" })).error.message, /still running/);
  imports.status = 0;
  const { token } = await agent.ok("drive.import_file", { file: "a.csv" });
  assert.deepEqual([files.all.size, agent.questions.length], [fileCount + 1, 1]);
  assert.equal(files.all.get(token).members.get("ou_lisi"), "full_access");
}, { as: null, app: { requester: "ou_lisi", timeoutSeconds: 5 } });

testImport("after a failed job, a repeat starts a new one", { "a.xlsx": "PK\x03\x04" }, async (agent, local) => {
  const { error } = await agent.call("drive.import_file", { file: "a.xlsx" });
  assert.match(`${error.message} ${error.hint}`, /status 129.*save a new copy/);
  local.writeFile("a.xlsx", await createXlsx([{ title: "A", rows: [[1]] }]).bytes());
  assert.match((await agent.ok("drive.import_file", { file: "a.xlsx" })).url, /sheets/);
});

testImport("undo deletes an import only if it is unchanged", { "a.txt": "text", "a.csv": "a,b" }, async (agent) => {
  const edits = {
    "a.txt": (url) => agent.ok("docx.append_content", { document: url, markdown: "more" }),
    "a.csv": (url) => agent.ok("sheets.append_rows", { spreadsheet: url, rows: [["c"]] }),
  };
  for (const [file, edit] of Object.entries(edits)) {
    for (const isEdited of [false, true]) {
      const { token, url, write_id } = await agent.ok("drive.import_file", { file });
      if (isEdited) await edit(url);
      await agent.call("feishu.undo_write", { write_id });
      assert.equal(agent.sandbox.files.all.has(token), isEdited, file);
    }
  }
});
