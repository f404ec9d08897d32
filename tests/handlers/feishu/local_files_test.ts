import assert from "node:assert/strict";
import { createLocalFiles, PNG } from "../../support/local_files.ts";
import { callOnce } from "../../support/plans.ts";
import { connectTestClient, createErrorResponse, createTestToolkit } from "../../support/sandbox.ts";

const PART_BYTES = 4 * 2 ** 20;
/** Six parts, each with other bytes. */
const LARGE = new Uint8Array(5 * PART_BYTES + 3).map((_, index) => index % 251);
const UPLOAD = "drive.upload_file";
const APPROVED = { approve: () => true };

const assertBytes = async (blob, expected) => assert.equal(Buffer.compare(await blob.bytes(), expected), 0);

/** Returns a toolkit that records each uploaded file and part. `onPart(seq, forward)` may override a part's response. */
function createFixture({ fileSystem }, { onPart, ...options } = {}) {
  const uploads = [];
  function intercept({ pathname }, { body }, forward) {
    if (!(body instanceof FormData)) return;
    uploads.push(Object.fromEntries(body));
    return pathname.endsWith("/upload_part") ? onPart?.(Number(body.get("seq")), forward) : undefined;
  }
  return { ...createTestToolkit({ fileSystem, intercept, ...options }), uploads };
}

async function approveLater(toolkit, name, args, beforeAnswer = (_question) => {}) {
  const { approval, error } = await toolkit.call(name, args, { approve: "later" });
  assert.ifError(error);
  beforeAnswer(approval.question);
  return await toolkit.call(name, args, { answer: { ticket: approval.ticket, approved: true } });
}

Deno.test("the preview of every tool that takes a file shows the resolved path and the size", async () => {
  using local = createLocalFiles({ "图 1.PNG": PNG });
  await using agent = await connectTestClient({ fileSystem: local.fileSystem });
  const file = "~/图 1.PNG";
  const { document_id: document } = await agent.ok("docx.create_document", { title: "a" });
  const calls = {
    "im.send_file": { to: "项目群", file },
    "im.send_image": { to: "项目群", file },
    "im.send_message": { to: "项目群", text: `![](<${file}>)` },
    "docx.add_media": { document, file },
    "docx.append_content": { document, markdown: "![](%E5%9B%BE%201.PNG)" },
    "mail.create_draft": { to: ["a@example.com"], subject: "a", text: "a", attachments: [file] },
    [UPLOAD]: { file },
  };
  for (const [name, args] of Object.entries(calls)) {
    await agent.ok(name, args);
    assert.ok(agent.questions.at(-1).includes(`${local.getPath("图 1.PNG")} (${PNG.length} bytes)`), name);
  }
});

Deno.test("only the approved bytes are sent", async () => {
  using local = createLocalFiles({ "a.txt": "approved" });
  const { toolkit, uploads } = createFixture(local);
  await toolkit.call(UPLOAD, { file: "a.txt" }, { approve: () => (local.writeFile("a.txt", "modified"), true) });
  const { error } = await approveLater(toolkit, UPLOAD, { file: "a.txt" }, () => local.writeFile("a.txt", "replaced"));
  assert.equal(error.category, "conflict");
  assert.deepEqual(await Promise.all(uploads.map(({ file }) => file.text())), ["approved"]);
});

Deno.test("an empty or oversized local file is refused", async () => {
  using local = createLocalFiles({ "empty.png": "", "large.png": LARGE });
  const { toolkit } = createFixture(local);
  const sendImage = async (file) =>
    (await toolkit.call("im.send_image", { to: "项目群", file }, APPROVED)).error.message;
  assert.match(await sendImage("empty.png"), /is empty/);
  assert.match(await sendImage("large.png"), /larger than 10 MB/);
});

Deno.test("a large file is uploaded in parts after a deferred approval, and the upload can be undone", async () => {
  using local = createLocalFiles({ "a.bin": LARGE });
  const { toolkit, sandbox, uploads } = createFixture(local);
  const { data } = await approveLater(toolkit, UPLOAD, { file: "a.bin" });
  assert.deepEqual(uploads.map(({ file }) => file.size), [...Array(5).fill(PART_BYTES), 3]);
  await assertBytes(sandbox.drive.contents.get(data.token), LARGE);
  assert.equal((await toolkit.call("feishu.undo_write", { write_id: data.write_id }, APPROVED)).state, "done");
  assert.ok(!sandbox.files.all.has(data.token));
});

Deno.test("a large remote file is uploaded in parts as media", async () => {
  const { toolkit, sandbox, uploads } = createFixture({});
  sandbox.drive.contents.set("boxcnChecklist", new Blob([LARGE]));
  const { data: { document_id: document } } = await toolkit.call("docx.create_document", { title: "a" }, APPROVED);
  const { data } = await approveLater(toolkit, "docx.add_media", { document, file: "boxcnChecklist" });
  assert.equal(uploads.length, 6);
  await assertBytes(sandbox.documents.media.get(data.file.replace("media:", "")).file, LARGE);
});

for (
  const [name, fail] of Object.entries({
    "is rejected": () => createErrorResponse(1061002),
    "has an unknown outcome": (forward) => forward().then(() => Promise.reject(new TypeError("connection reset"))),
  })
) {
  Deno.test(`a repeated call resumes an upload at the part that ${name}`, async () => {
    using local = createLocalFiles({ "a.bin": LARGE });
    const failOnce = callOnce(fail);
    const onPart = (seq, forward) => seq === 3 ? failOnce(forward) : undefined;
    const { toolkit, sandbox, uploads } = createFixture(local, { onPart });
    const stopped = await toolkit.call(UPLOAD, { file: "a.bin" }, APPROVED);
    assert.deepEqual([stopped.state, stopped.data.uploaded_parts], ["partial", 3]);
    const { data } = await toolkit.call(UPLOAD, { file: "a.bin" });
    assert.equal(uploads.map(({ seq }) => seq).join(""), "0123345");
    await assertBytes(sandbox.drive.contents.get(data.token), LARGE);
  });
}

Deno.test("a repeated call starts a new upload once the session has expired", async () => {
  using local = createLocalFiles({ "a.bin": LARGE });
  const { toolkit, uploads } = createFixture(local, { onPart: callOnce(() => createErrorResponse(1061021)) });
  await toolkit.call(UPLOAD, { file: "a.bin" }, APPROVED);
  assert.equal((await toolkit.call(UPLOAD, { file: "a.bin" }, APPROVED)).state, "done");
  assert.notEqual(uploads[0].upload_id, uploads[1].upload_id);
});

Deno.test("a large file that changes before or during its upload is a conflict", async () => {
  using local = createLocalFiles({ "a.bin": LARGE, "b.bin": LARGE });
  const modified = LARGE.with(2 * PART_BYTES, 255);
  const { toolkit, uploads } = createFixture(local, { onPart: () => local.writeFile("b.bin", modified) });
  const approve = () => (local.writeFile("a.bin", modified), true);
  assert.equal((await toolkit.call(UPLOAD, { file: "a.bin" }, { approve })).error.category, "conflict");
  assert.equal(uploads.length, 0);
  assert.match((await toolkit.call(UPLOAD, { file: "b.bin" }, APPROVED)).error.message, /"b.bin" has changed/);
  assert.equal(uploads.length, 2);
});

Deno.test("an upload stops if the platform expects another part size", async () => {
  using local = createLocalFiles({ "a.bin": LARGE });
  const intercept = ({ pathname }) =>
    pathname.endsWith("prepare") ? Response.json({ code: 0, data: { upload_id: "1", block_size: 9 } }) : undefined;
  const { toolkit } = createFixture(local, { intercept });
  assert.match((await toolkit.call(UPLOAD, { file: "a.bin" }, APPROVED)).error.message, /parts of 9 bytes/);
});

Deno.test("text becomes a file, and the preview shows all of it", async () => {
  const { toolkit, uploads } = createFixture({});
  for (const [name, args] of [[UPLOAD, {}], ["im.send_file", { to: "项目群" }]]) {
    const assertPreview = ({ message }) => assert.match(message, /│ 名称,数量\n│ 甲,1/);
    await approveLater(toolkit, name, { ...args, text: "名称,数量\n甲,1", name: "a.csv" }, assertPreview);
    assert.deepEqual([uploads.at(-1).file_name, await uploads.at(-1).file.text()], ["a.csv", "名称,数量\n甲,1"]);
    assert.match((await toolkit.call(name, { ...args, text: "a" }, APPROVED)).error.message, /name is required/);
  }
});

Deno.test("after a deferred approval, an attachment is downloaded as the user and sent as the bot", async () => {
  const tokens = [];
  function intercept({ pathname }, { headers }) {
    if (!pathname.includes("/resources/")) return;
    tokens.push(new Headers(headers).get("authorization"));
    return new Response(PNG);
  }
  const { toolkit } = createTestToolkit({ intercept });
  const file = "message:om_private/img_a";
  const calls = { "im.send_message": { text: `![](${file})` }, "im.send_file": { file }, "im.send_image": { file } };
  for (const [name, args] of Object.entries(calls)) {
    assert.equal((await approveLater(toolkit, name, { to: "项目群", ...args })).data.acted_as, "tenant", name);
  }
  assert.deepEqual(tokens.map((token) => token.slice(0, 9)), Array(6).fill("Bearer u-"));

  const args = { to: "oc_project", file };
  const caller = { id: "local", identities: { feishu: ["tenant"] } };
  const { approval: { ticket } } = await toolkit.call("im.send_file", args, { approve: "later" });
  const { error } = await toolkit.call("im.send_file", args, { caller, answer: { ticket, approved: true } });
  assert.equal(error.subtype, "identity_mismatch");
  await toolkit.call("im.send_file", args, { caller, ...APPROVED });
  assert.deepEqual(tokens.slice(6).map((token) => token.slice(0, 9)), ["Bearer u-", "Bearer t-"]);
});

Deno.test("each content write reads a Markdown file, with images relative to it", async () => {
  const markdown = "\ufeff## 图\r\n\r\n![一](<img/a b.png>)\r\n\r\n| x |\r\n| - |\r\n| ![二](..\\\\c.png) |\r\n";
  using local = createLocalFiles({ "notes/a.md": markdown, "notes/img/a b.png": PNG, "c.png": PNG });
  await using agent = await connectTestClient({ fileSystem: local.fileSystem });
  const calls = {
    "docx.append_content": () => ({}),
    "docx.insert_content": ({ document_id }) => ({ inside: document_id }),
    "docx.replace_section": ({ revision }) => ({ section: "图", revision }),
    "docx.overwrite_document": ({ revision }) => ({ revision }),
  };
  for (const [name, getArgs] of Object.entries(calls)) {
    const created = await agent.ok("docx.create_document", {
      title: "a",
      markdown: "## 图\n\nold\n\n| x |\n| - |\n| y |",
    });
    await agent.ok(name, { document: created.document_id, file: "notes/a.md", ...getArgs(created) });
    const { markdown: actual } = await agent.ok("docx.read_document", { document: created.document_id });
    assert.match(actual, /!\[一\]\(media:\w+\)[^]*!\[二\]\(media:\w+\)/, name);
  }
});

Deno.test("Markdown reads only images, only in the allowed directories, and only if it is local itself", async () => {
  using local = createLocalFiles({ "secret.txt": "private", "a.png": PNG, "../outside.png": PNG, "a.pdf": "%PDF-1.7" });
  const { toolkit, sandbox, uploads } = createFixture(local);
  const create = (args) => toolkit.call("docx.create_document", { title: "a", ...args }, APPROVED);
  sandbox.drive.contents.set("boxcnChecklist", new Blob([`![](${local.getPath("a.png")})`]));
  for (const args of [{ markdown: "![](./secret.txt)" }, { file: "boxcnChecklist" }]) {
    assert.match((await create(args)).tips.join(), /converted to their labels/);
  }
  assert.equal((await create({ markdown: "![](../outside.png)" })).error.subtype, "path_not_allowed");
  assert.equal((await create({ markdown: "![](missing.png)" })).error.category, "not_found");
  assert.match((await create({ file: "a.pdf" })).error.message, /not a Markdown file/);
  assert.match((await create({ file: "secret.txt", markdown: "a" })).error.message, /Both markdown and file/);
  assert.equal(uploads.length, 0);
});

Deno.test("im.send_file reads a drive file or an export as the user, and sends it as the bot", async () => {
  const tokens = new Set();
  function intercept({ pathname }, { headers }) {
    if (/\/(drive|wiki)\//.test(pathname)) tokens.add(new Headers(headers).get("authorization").slice(0, 9));
  }
  const { toolkit } = createTestToolkit({ intercept });
  const callTool = async (name, args) => (await toolkit.call(name, args, APPROVED)).data;
  const upload = await callTool(UPLOAD, { text: "private", name: "a.txt" });
  const { url } = await callTool("docx.create_document", { title: "Private", markdown: "private" });
  const { file } = await callTool("drive.export_file", { file: url });
  for (const args of [{ file: upload.url }, { file }, { file: url, export_as: "pdf" }]) {
    const { data, error } = await toolkit.call("im.send_file", { to: "项目群", ...args }, APPROVED);
    assert.ifError(error);
    assert.equal(data.acted_as, "tenant");
  }
  assert.deepEqual([...tokens], ["Bearer u-"]);
});

Deno.test("without local files, each tool that saves one is refused before any request", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const wikiUrl = "https://example.feishu.cn/wiki/";
  const calls = {
    "drive.download_file": { file: "message:om_plan/file_v3_plan", path: "a.pdf" },
    "docx.download_document": { document: "差旅报销标准", directory: "a" },
    "wiki.download_pages": { wiki: "公司知识库", directory: "a" },
    "bitable.export_records": { base: `${wikiUrl}wikcnBacklog`, path: "a.csv" },
    "sheets.export_range": { spreadsheet: `${wikiUrl}wikcnPurchases`, path: "a.csv" },
  };
  for (const [name, args] of Object.entries(calls)) {
    const { error } = await toolkit.call(name, args, APPROVED);
    assert.match(error.hint, /FEISHU_FILE_DIRECTORIES/, name);
    assert.deepEqual(sandbox.requests, [], name);
  }
});

Deno.test("a tip names each cause of a local image that is not published", async () => {
  const markdown = "![a](img/截屏 1.png)\n\n![[b.png]]\n\n`![c](c d.png)` \\![e](e f.png)";
  using local = createLocalFiles({ "a.md": "![a](a.png)", "b.md": "![a](https://example.com/a.png)" });
  async function readTips(name, args, fileSystem = undefined) {
    const { error, tips } = await createTestToolkit({ fileSystem }).toolkit.call(name, args, APPROVED);
    assert.ifError(error);
    return tips.join("\n");
  }
  assert.match(
    await readTips("docx.create_document", { title: "T", markdown }, local.fileSystem),
    /not valid images.*: !\[a\]\(img\/截屏 1.png\), !\[\[b.png\]\]\.$/m,
  );
  assert.match(
    await readTips("docx.create_document", { title: "T", markdown: "![](a.png)" }),
    /FEISHU_FILE_DIRECTORIES/,
  );
  assert.match(
    await readTips("drive.import_file", { file: "a.md" }, local.fileSystem),
    /omits the file's local images/,
  );
  assert.doesNotMatch(await readTips("drive.import_file", { file: "b.md" }, local.fileSystem), /local images/);
});
