import assert from "node:assert/strict";
import { crc32, inflateRawSync, inflateSync } from "node:zlib";
import { feishu, Toolkit } from "../../mod.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { ALL_TOOLS_ENABLED, connectTestClient, createErrorResponse, NOW } from "../support/sandbox.ts";

const HOST = "https://example.feishu.cn";
const DOC = `${HOST}/docx/doxcnExpenses`;
const SHEET = `${HOST}/sheets/shtcnPurchases`;
const BASE = `${HOST}/base/bascnSales`;
const FOLDER = `${HOST}/drive/folder/fldcnProject`;

async function exportFile({ ok, sandbox }, args) {
  const { file } = await ok("drive.export_file", args);
  const { token } = await ok("drive.upload_file", { file });
  return Buffer.from(await sandbox.drive.contents.get(token).arrayBuffer());
}

/** Reads an archive through its central directory, and checks each entry's CRC. */
function readZip(bytes) {
  const entries = {};
  for (let index = bytes.readUInt32LE(bytes.length - 6); bytes.readUInt32LE(index) === 0x02014b50;) {
    const nameLength = bytes.readUInt16LE(index + 28);
    const start = bytes.readUInt32LE(index + 42) + 30 + nameLength;
    const content = inflateRawSync(bytes.subarray(start, start + bytes.readUInt32LE(index + 20)));
    assert.equal(crc32(content), bytes.readUInt32LE(index + 16));
    entries[bytes.toString("utf8", index + 46, index += 46 + nameLength)] = content.toString();
  }
  return entries;
}

Deno.test("a document exports as a PDF and a Word file with its text", async () => {
  await using session = await connectTestClient();
  const pdf = (await exportFile(session, { file: DOC })).toString();
  const crossReferences = pdf.slice(Number(/startxref\n(\d+)/.exec(pdf)[1]));
  const offsets = [...crossReferences.matchAll(/(\d{10}) 00000 n/g)].map(([, offset]) => Number(offset));
  assert.deepEqual(offsets.map((offset) => parseInt(pdf.slice(offset))), [1, 2, 3, 4, 5, 6, 7]);
  const lines = [...pdf.matchAll(/<(\w*)> Tj/g)].map(([, hex]) => Buffer.from(hex, "hex").swap16().toString("utf16le"));
  assert.ok(lines.includes("其他城市 | 400 | 100"));
  assert.match(pdf, /\/Encoding\/UniGB-UCS2-H/);
  const entries = readZip(await exportFile(session, { file: DOC, format: "docx" }));
  assert.match(entries["word/document.xml"], /差旅报销标准.*<w:tc>.*其他城市.*报销流程/);
});

Deno.test("a spreadsheet and a Base export as Excel and CSV files with their values", async () => {
  await using session = await connectTestClient();
  const entries = readZip(await exportFile(session, { file: SHEET }));
  assert.match(entries["xl/workbook.xml"], /采购明细.*供应商/);
  assert.match(entries["xl/worksheets/sheet1.xml"], /显示器.*<v>2598<\/v>/);
  const csv = await exportFile(session, { file: SHEET, format: "csv", sheet: "a1b2c3" });
  assert.match(csv.toString(), /\r\n"001",2027-02-16,显示器,2,1299,2598,"202702160000000017",张三\r\n/);
  const [{ table_id, fields, records }] = session.sandbox.bases.all.get("bascnSales").tables;
  const lines = (await exportFile(session, { file: BASE, format: "csv", sheet: table_id })).toString().split("\r\n");
  assert.equal(lines[0], `\ufeff${fields.map(({ field_name }) => field_name)}`);
  assert.equal(lines.length, records.size + 2);
});

Deno.test("a Base's export has the titles of linked records", async () => {
  await using session = await connectTestClient();
  const { table_id } = session.sandbox.bases.all.get("bascnSales").tables.find(({ name }) => name === "订单");
  const csv = await exportFile(session, { file: BASE, format: "csv", sheet: table_id });
  assert.match(csv.toString(), /\r\n"0001",星河科技,王五,/);
});

Deno.test("an export with a title as `sheet` names the tool that lists the ids, if listing is denied", async () => {
  const intercept = ({ pathname }) =>
    /\/(tables|sheets\/query)$/.test(pathname) ? createErrorResponse(99991679) : undefined;
  await using session = await connectTestClient({ intercept });
  await assert.rejects(exportFile(session, { file: BASE, format: "csv", sheet: "订单" }), /bitable\.list_tables/);
  await assert.rejects(exportFile(session, { file: SHEET, format: "csv", sheet: "供应商" }), /sheets\.list_sheets/);
});

Deno.test("the demo's image is a valid PNG", async () => {
  const bytes = Buffer.from(await createSandbox().documents.media.get("boxcnAtlasSketch").file.arrayBuffer());
  const dataEnd = 41 + bytes.readUInt32BE(33);
  assert.equal(crc32(bytes.subarray(37, dataEnd)), bytes.readUInt32BE(dataEnd));
  assert.equal(
    inflateSync(bytes.subarray(41, dataEnd)).length,
    (bytes.readUInt32BE(16) / 8 + 1) * bytes.readUInt32BE(20),
  );
});

Deno.test("a new document is searchable only after a delay", async () => {
  let now = NOW;
  const sandbox = createSandbox({ now: () => now });
  const app = feishu({ ...sandbox.app, ...ALL_TOOLS_ENABLED, approval: "host", login: sandbox.login() });
  const toolkit = new Toolkit({ apps: [app], now: () => now });
  await toolkit.call("docx.create_document", { title: "季度复盘", markdown: "正文" }, { approve: () => true });
  assert.match(
    (await toolkit.call("docx.read_document", { document: "季度复盘" })).error.hint,
    /not searchable at once/,
  );
  now += 30_000;
  assert.equal((await toolkit.call("docx.read_document", { document: "季度复盘" })).data.markdown, "正文");
});

Deno.test("a copy of a spreadsheet or Base has its content, and a wiki page of each type opens", async () => {
  await using session = await connectTestClient();
  const { ok, sandbox } = session;
  for (const file of [SHEET, BASE]) {
    const { url } = await ok("drive.copy_file", { file, name: "副本" });
    assert.deepEqual(await exportFile(session, { file: url }), await exportFile(session, { file }));
  }
  for (const type of ["docx", "sheet", "bitable"]) {
    const { url, write_id } = await ok("wiki.create_node", { parent: "公司知识库", title: type, type });
    assert.ok((await exportFile(session, { file: url })).length > 0);
    const { content_token } = await ok("wiki.get_node", { node: url });
    await ok("feishu.undo_write", { write_id });
    assert.equal(sandbox.files.all.has(content_token), false);
  }
});

Deno.test("the drive, wiki and document tools of the presets each reach an end state", async () => {
  await using session = await connectTestClient();
  const { ok } = session;
  const listNames = async (tool, args, key = "name") => (await ok(tool, args)).items.map((item) => item[key]);
  assert.deepEqual(await listNames("wiki.list_spaces", {}), ["公司知识库"]);
  assert.ok((await listNames("wiki.list_nodes", { parent: "公司知识库" }, "title")).includes("差旅报销标准"));

  const { url: folder } = await ok("drive.create_folder", { name: "归档", parent: FOLDER });
  const { url: document } = await ok("docx.create_document", { title: "周报", markdown: "# 进展\n\n旧" });
  await ok("docx.append_content", { document, markdown: "# 风险" });
  const { revision } = await ok("docx.replace_text", { document, find: "旧", replace: "新" });
  await ok("docx.replace_section", { document, section: "风险", markdown: "无", revision });
  assert.equal((await ok("docx.read_document", { document })).markdown, "# 进展\n\n新\n\n# 风险\n\n无");
  await ok("drive.move_file", { file: document, folder });
  assert.deepEqual(await listNames("drive.list_files", { folder }), ["周报"]);
  assert.equal((await ok("drive.get_file_info", { file: document })).url, document);
  assert.match((await ok("drive.read_text_file", { file: `${HOST}/file/boxcnChecklist` })).text, /备份数据库/);

  await ok("drive.share_file", { file: document, with: "ou_lisi" });
  assert.deepEqual(await listNames("drive.list_collaborators", { file: document }), ["陈静", "李四"]);
  await ok("drive.remove_collaborator", { file: document, collaborator: "ou_lisi" });
  assert.deepEqual(await listNames("drive.list_collaborators", { file: document }), ["陈静"]);
  assert.equal((await ok("drive.get_sharing", { file: document })).link, "off");

  const [comment] = await listNames("drive.list_comments", { file: DOC }, "comment_id");
  await ok("drive.reply_comment", { file: DOC, comment, text: "可以" });
  await ok("drive.resolve_comment", { file: DOC, comment });
  await ok("drive.add_comment", { file: DOC, text: "已阅" });
  const threads = await listNames("drive.list_comments", { file: DOC, status: "all" }, "replies");
  assert.deepEqual(threads.map((replies) => replies.at(-1).text), ["已阅", "可以"]);
});
