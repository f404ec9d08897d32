import assert from "node:assert/strict";
import {
  createBoardBlock,
  createHeadingBlock,
  createImageBlock,
  createLinkRun,
  createOrderedBlock,
  createSheetBlock,
  createTableBlock,
  createTextBlock,
} from "../../../src/sandbox/feishu/documents/drafts.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const addDocument = ({ sandbox }, ...content) => sandbox.documents.add({ title: "T" }, content);
const SMALL_BUDGET = { app: { maxResultChars: 1000 } };

/** Reads every chunk, and returns their Markdown and the request count of each. */
async function readAllChunks({ call, sandbox }, args, budget = 20_000) {
  const chunks = [];
  const requestCounts = [];
  do {
    sandbox.requests.length = 0;
    const { data, text, isError } = await call("docx.read_document", {
      ...args,
      page_token: chunks.at(-1)?.page_token,
    });
    assert.ok(!isError && !data.truncated && text.length <= budget, text.slice(0, 200));
    chunks.push(data);
    requestCounts.push(sandbox.requests.length);
  } while (chunks.at(-1).has_more);
  return { parts: chunks.map(({ markdown = "" }) => markdown), requests: requestCounts };
}

Deno.test("reading a wiki page that contains a Base fails and names the Base tool", async () => {
  await using session = await connectTestClient();
  session.sandbox.files.add({ type: "bitable", title: "B", token: "Zk9", wiki: "Qx7Lm2" });
  const { error } = await session.call("docx.read_document", {
    document: "https://example.feishu.cn/wiki/Qx7Lm2?table=tblA",
  });
  assert.match(`${error.message} ${error.hint}`, /a Base.*bitable\.query_records/);
});

Deno.test("links are preserved, and blocks that Markdown cannot express become placeholders", async () => {
  await using session = await connectTestClient();
  const createColumn = (content) => ({ block_type: 25, grid_column: {}, childDrafts: [createTextBlock(content)] });
  const document = addDocument(
    session,
    createTextBlock(createLinkRun("site", "https://example.com/?a=1")),
    createImageBlock("box1"),
    createSheetBlock("sht1_a1"),
    { block_type: 999, undefined: {} },
    { block_type: 33, view: {}, childDrafts: [{ block_type: 23, file: { token: "box2", name: "a.pdf" } }] },
    { block_type: 24, grid: { column_size: 2 }, childDrafts: [createColumn("left"), createColumn("right")] },
    createTextBlock("due ", { reminder: { expire_time: "1772413200000" } }),
  );
  const ids = document.listChildren().map(({ block_id }) => block_id);
  assert.deepEqual((await session.ok("docx.read_document", { document: document.token })).markdown.split("\n\n"), [
    "[site](https://example.com/?a=1)",
    "![image](media:box1)",
    `[embedded sheet sht1_a1](block:${ids[2]})`,
    `[unknown block](block:${ids[3]})`,
    `[file a.pdf media:box2](block:${ids[4]})`,
    `> [columns](block:${ids[5]})\n>\n> left\n>\n> right`,
    "due [reminder 2026-03-02T09:00:00+08:00](block:)",
  ]);
});

Deno.test("15,000 blocks are read in chunks, each block once, with at most 5 requests per chunk", async () => {
  await using session = await connectTestClient();
  const { documents } = session.sandbox;
  const { token } = documents.addLongDocument(15_000);
  const { parts: chunks, requests: requestCounts } = await readAllChunks(session, { document: token });
  const lines = documents.getText(token).trim().split("\n").slice(1);
  assert.deepEqual(chunks.join("\n\n").replaceAll("# ", "").split("\n\n"), lines);
  assert.ok(Math.max(...requestCounts) <= 5 && chunks.length <= 22, String(requestCounts));
});

Deno.test("the outline of a very long document takes a bounded number of requests per chunk", async () => {
  await using session = await connectTestClient();
  const { token } = session.sandbox.documents.addLongDocument(25_000);
  const { parts: chunks, requests: requestCounts } = await readAllChunks(session, { document: token, outline: true });
  assert.deepEqual(chunks.join("\n").split("\n"), Array.from({ length: 500 }, (_, index) => `# 第 ${index + 1} 章`));
  assert.ok(chunks.length === 2 && requestCounts[0] <= 43, String(requestCounts));
});

Deno.test("chunks preserve list numbering, split an oversized block, and stop at the section's end", async () => {
  await using session = await connectTestClient(SMALL_BUDGET);
  const items = Array.from({ length: 600 }, (_, index) => createOrderedBlock(`item ${index + 1}`));
  const long = '"😀'.repeat(900);
  const { token } = addDocument(
    session,
    createHeadingBlock(1, "A"),
    ...items,
    createHeadingBlock(1, "二、B"),
    createTextBlock(long),
    createHeadingBlock(2, "B1"),
    createHeadingBlock(1, "C"),
  );
  const list = await readAllChunks(session, { document: token, section: "# a" }, 1000);
  assert.deepEqual(list.parts.join("\n").match(/^\d.*/gm), items.map((_, index) => `${index + 1}. item ${index + 1}`));
  const split = await readAllChunks(session, { document: token, section: "B" }, 1000);
  assert.equal(split.parts.join("").replaceAll("\n", ""), `# 二、B${long}## B1`);
});

Deno.test("a section's heading may be longer than a chunk", async () => {
  await using session = await connectTestClient(SMALL_BUDGET);
  const document = addDocument(
    session,
    createHeadingBlock(1, "h".repeat(2000)),
    createTextBlock("body"),
    createHeadingBlock(1, "C"),
  );
  const { parts: chunks } = await readAllChunks(
    session,
    { document: document.token, section: document.listChildren()[0].block_id },
    1000,
  );
  assert.equal(chunks.join(""), `# ${"h".repeat(2000)}\n\nbody`);
});

Deno.test("a table that spans two pages of blocks is rendered complete", async () => {
  await using session = await connectTestClient();
  const { token } = addDocument(
    session,
    ...Array.from({ length: 495 }, () => createTextBlock("")),
    createTableBlock(["a", "b"], ["1", "2"]),
    createBoardBlock("w"),
  );
  const { markdown } = await session.ok("docx.read_document", { document: token });
  assert.match(markdown, /^\| a \| b \|\n\| --- \| --- \|\n\| 1 \| 2 \|\n\n\[whiteboard w\]/);
});

Deno.test("a missing or ambiguous section is an error that lists the options", async () => {
  await using session = await connectTestClient();
  const { token: document } = addDocument(
    session,
    createHeadingBlock(1, "A"),
    createHeadingBlock(2, "Risk"),
    createHeadingBlock(1, "B"),
    createHeadingBlock(2, "Risk"),
    createTextBlock("b"),
  );
  assert.deepEqual((await session.call("docx.read_document", { document, section: "Z" })).error.valid, [
    "A",
    "Risk",
    "B",
    "Risk",
  ]);
  const { candidates } = (await session.call("docx.read_document", { document, section: "Risk" })).error;
  assert.deepEqual(candidates.map(({ under }) => under), ["A", "B"]);
  assert.equal(
    (await session.ok("docx.read_document", { document, section: candidates[1].id })).markdown,
    "## Risk\n\nb",
  );
});

Deno.test("an edit between two chunks adds a tip, and the result keeps the first chunk's revision", async () => {
  await using session = await connectTestClient(SMALL_BUDGET);
  const long = session.sandbox.documents.addLongDocument(200);
  const document = long.token;
  const { page_token, revision } = await session.ok("docx.read_document", { document });
  assert.match(
    (await session.call("docx.read_document", { document, outline: true, page_token })).error.message,
    /page_token/,
  );
  long.insert(document, 0, [createTextBlock("new")]);
  const next = await session.call("docx.read_document", { document, page_token });
  assert.deepEqual([next.data.revision, /was edited/.test(next.tips)], [revision, true]);
  long.remove(document, 0, 100);
  assert.equal((await session.call("docx.read_document", { document, page_token })).error.category, "conflict");
});

Deno.test("a block that changes between its chunks causes a conflict", async () => {
  await using session = await connectTestClient(SMALL_BUDGET);
  const { token: document } = addDocument(session, createTextBlock(`x${"a".repeat(3000)}`));
  const { page_token } = await session.ok("docx.read_document", { document });
  await session.ok("docx.replace_text", { document, find: "x", replace: "yy" });
  assert.equal((await session.call("docx.read_document", { document, page_token })).error.category, "conflict");
});

Deno.test("a section lookup fails if the document exceeds the block limit", async () => {
  await using session = await connectTestClient();
  const { token } = session.sandbox.documents.addLongDocument(50_001);
  assert.match(
    (await session.call("docx.read_document", { document: token, section: "x" })).error.message,
    /50000 blocks/,
  );
});

Deno.test("the demo's whiteboard is read by the id in its placeholder", async () => {
  await using session = await connectTestClient();
  const { markdown } = await session.ok("docx.read_document", { document: "doxcnAtlasPlan", section: "方案" });
  const { items } = await session.ok("board.list_nodes", { board: /whiteboard (\w+)/.exec(markdown)[1] });
  assert.deepEqual(items.map(({ text, to }) => text ?? to), ["内测", "灰度", "全量", "o1:2", "o1:3"]);
});
