import assert from "node:assert/strict";
import {
  createBulletBlock,
  createHeadingBlock,
  createImageBlock,
  createTableBlock,
  createTextBlock,
  createTodoBlock,
} from "../../../src/sandbox/feishu/documents/drafts.ts";
import {
  addDocument,
  assertRejectedWithoutWrites,
  createArray,
  getBlockIds,
  getLines,
  getWriteRequests,
  IMAGE_TOKEN,
  LARGE_BUDGET,
  readDocument,
} from "../../support/document_session.ts";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const stubRoute = (route, data) => ({
  intercept: ({ pathname }, { method }) =>
    route.test(`${method} ${pathname}`) ? Response.json({ code: 0, data }) : undefined,
});

async function assertRoundTrip(session, markdown) {
  const { document_id } = await session.ok("docx.create_document", { title: "T", markdown });
  assert.equal((await readDocument(session, document_id)).markdown, markdown);
  return session.sandbox.documents.all.get(document_id);
}

Deno.test("1,200 paragraphs, a nested list and a 30 by 4 table keep their order", async () => {
  await using session = await connectTestClient(LARGE_BUDGET);
  const rows = createArray(30, (row) => `| ${createArray(4, (column) => `${row}x${column}`).join(" | ")} |`);
  const tableMarkdown = rows.toSpliced(1, 0, "| --- | --- | --- | --- |").join("\n");
  const paragraphs = createArray(1200, (index) => `p${index}`);
  const document = await assertRoundTrip(
    session,
    paragraphs.toSpliced(900, 0, "- a\n  - b\n    - c\n- d", tableMarkdown).join("\n\n"),
  );
  assert.equal(document.blocks.filter(({ table }) => table).length, 1);
  assert.equal(getWriteRequests(session).length, 3);
});

Deno.test("a megabyte is written in as few requests as its blocks need", async () => {
  await using session = await connectTestClient(LARGE_BUDGET);
  await assertRoundTrip(session, createArray(10_000, (index) => `**${index}** ${"word ".repeat(19)}end`).join("\n\n"));
  assert.equal(getWriteRequests(session).length, 11);
});

Deno.test("a list item or quote that exceeds the request limits is completed in further requests", async () => {
  await using session = await connectTestClient(LARGE_BUDGET);
  const nestedItems = createArray(1500, (index) => `>     - ${index}`).join("\n");
  const mentionItems = createArray(450, () => "- [@张三](user:ou_zhangsan)");
  await assertRoundTrip(session, `> - a\n>   - b\n${nestedItems}\n>   - c\n> - d\n\n${mentionItems.join("\n")}`);
});

Deno.test("images are fetched once, uploaded to their blocks, and sent twenty at a time", async () => {
  await using session = await connectTestClient({ app: { approval: "host" } });
  const markdown = createArray(25, (index) => `![图${index}](media:${IMAGE_TOKEN})`).join("\n\n");
  const { document_id } = await session.ok("docx.create_document", { title: "T", markdown });
  const { documents, requests } = session.sandbox;
  const blocks = documents.all.get(document_id).listChildren();
  assert.deepEqual(blocks.map(({ image }) => image.caption.content), createArray(25, (index) => `图${index}`));
  assert.ok(blocks.every(({ block_id, image }) => documents.media.get(image.token).parent === block_id));
  assert.equal(requests.filter(({ path }) => path.endsWith("/download")).length, 1);
});

Deno.test("an image on a host outside the allowlist is converted to a link, with a tip", async () => {
  await using session = await connectTestClient();
  const { data, tips } = await session.call("docx.create_document", {
    title: "T",
    markdown: "![a](https://img.invalid/a.png)",
  });
  assert.equal((await readDocument(session, data.document_id)).markdown, "[a](https://img.invalid/a.png)");
  assert.match(tips, /converted to a link/);
});

Deno.test("invalid content is rejected before the document is created", async () => {
  await using session = await connectTestClient();
  const assertCreateRejected = (markdown, pattern) =>
    assertRejectedWithoutWrites(session, "docx.create_document", { title: "T", markdown }, pattern);
  await assertCreateRejected("![](media:gone)", /Cannot fetch image media:gone/);
  await assertCreateRejected("[whiteboard](block:b1)", /cannot be moved, copied or changed/);
  await assertCreateRejected(`![](media:${IMAGE_TOKEN})\n\n`.repeat(101), /101 images, more than 100\./);
  await assertCreateRejected("a\n\n".repeat(50_001), /50001 blocks, more than 50000/);
  const file = new File([new Uint8Array(16 * 2 ** 20)], "a.png");
  createArray(
    4,
    (index) => session.sandbox.documents.media.set(`big${index}`, { file, containerToken: "doxcnAtlasPlan" }),
  );
  await assertCreateRejected(createArray(4, (index) => `![](media:big${index})`).join("\n"), /60 MB in total/);
  await assertRejectedWithoutWrites(
    session,
    "docx.append_content",
    { document: "doxcnAtlasPlan", markdown: " " },
    /no content/,
  );
});

Deno.test("a creation that fails halfway is partial, with the link and the count of added blocks", async () => {
  let insertCount = 0;
  const intercept = ({ pathname }) =>
    pathname.endsWith("/descendant") && ++insertCount > 1 ? createErrorResponse(1770004) : undefined;
  await using session = await connectTestClient({ as: null, app: { requester: "ou_lisi" }, intercept });
  const { data, isError } = await session.call("docx.create_document", { title: "T", markdown: "a\n\n".repeat(1001) });
  assert.deepEqual([isError, data.state, data.blocks_added], [true, "partial", 1000]);
  assert.equal(session.sandbox.files.all.get(data.document_id).url, data.url);
  assert.ok(session.sandbox.files.all.get(data.document_id).members.has("ou_lisi"));
});

Deno.test("an insert is retried after rate limit errors", async () => {
  let attemptCount = 0;
  const intercept = ({ pathname }) =>
    pathname.endsWith("/descendant") && ++attemptCount <= 4 ? createErrorResponse(99991400, 400) : undefined;
  await using session = await connectTestClient({ intercept });
  await assertRoundTrip(session, "a");
});

Deno.test("content is inserted at the end of a section, and before, after or inside a block", async () => {
  await using session = await connectTestClient();
  const storedDocument = addDocument(
    session,
    createHeadingBlock(1, "A"),
    createBulletBlock("a"),
    createHeadingBlock(1, "B"),
  );
  const [first, item] = getBlockIds(storedDocument);
  const document = storedDocument.token;
  await session.ok("docx.append_content", { document, markdown: "end of A", section: "A" });
  await session.ok("docx.append_content", { document, markdown: "end" });
  await session.ok("docx.insert_content", { document, markdown: "top", before: first });
  await session.ok("docx.insert_content", { document, markdown: "- b", after: item });
  await session.ok("docx.insert_content", { document, markdown: "- a1", inside: item });
  assert.equal(
    (await readDocument(session, document)).markdown,
    "top\n\n# A\n\n- a\n  - a1\n- b\n\nend of A\n\n# B\n\nend",
  );
});

Deno.test("blocks are deleted at any depth, but not a table's cell", async () => {
  await using session = await connectTestClient();
  const storedDocument = addDocument(
    session,
    createTextBlock("a"),
    { ...createBulletBlock("b"), childDrafts: [createBulletBlock("b1"), createBulletBlock("b2")] },
    createTextBlock("c"),
    createTableBlock(["d"]),
  );
  const [a, b, c, tableId] = getBlockIds(storedDocument);
  const document = storedDocument.token;
  const getFirstChildId = (id) => storedDocument.get(id).children[0];
  await assertRejectedWithoutWrites(
    session,
    "docx.delete_blocks",
    { document, blocks: [getFirstChildId(tableId)] },
    /table_cell cannot be deleted/,
  );
  await assertRejectedWithoutWrites(session, "docx.delete_blocks", { document, blocks: [a, "gone"] }, /no block gone/);
  await session.ok("docx.delete_blocks", {
    document,
    blocks: [tableId, a, getFirstChildId(b), c, a, getFirstChildId(tableId)],
  });
  assert.deepEqual(getLines(session, document), ["b", "b2"]);
});

Deno.test("a text update is rejected if it would lose content", async () => {
  await using session = await connectTestClient();
  const storedDocument = addDocument(
    session,
    createTodoBlock(false, "a"),
    createImageBlock(IMAGE_TOKEN),
    createTextBlock("b", { reminder: { expire_time: "1" } }),
    createTextBlock("c", { undefined: {} }),
  );
  const [task, imageId, reminder] = getBlockIds(storedDocument);
  const document = storedDocument.token;
  await assertRejectedWithoutWrites(
    session,
    "docx.update_block",
    { document, block: imageId, text: "x" },
    /no text to set/,
  );
  await assertRejectedWithoutWrites(
    session,
    "docx.update_block",
    { document, block: reminder, text: "x" },
    /would lose/,
  );
  await assertRejectedWithoutWrites(
    session,
    "docx.update_block",
    { document, block: reminder, done: true },
    /done requires a todo block/,
  );
  await assertRejectedWithoutWrites(
    session,
    "docx.update_block",
    { document, block: task, text: "![](media:a)" },
    /cannot contain an image/,
  );
  await assertRejectedWithoutWrites(session, "docx.replace_text", { document, find: "c" }, /would lose/);
  await session.ok("docx.update_block", { document, block: task, text: "**x**", done: true });
  assert.match((await readDocument(session, document)).markdown, /^- \[x\] \*\*x\*\*\n/);
});

Deno.test("an attachment, an image and a whiteboard are added, and the document is renamed", async () => {
  await using session = await connectTestClient();
  const { token: document } = addDocument(session);
  const file = `media:${IMAGE_TOKEN}`;
  await session.ok("docx.add_media", { document, file, as: "file" });
  await session.ok("docx.add_media", { document, file });
  const { board_id } = await session.ok("docx.add_board", { document });
  await session.ok("docx.rename_document", { document, title: "New" });
  const { title, markdown } = await readDocument(session, document);
  assert.match(
    `${title} ${markdown}`,
    new RegExp(`^New \\[file 架构.png media:.*\n\n!\\[image.*\n\n\\[whiteboard ${board_id}`),
  );
});

Deno.test("a response without a required field is an error", async () => {
  const document = "doxcnAtlasPlan";
  const markdown = `![](media:${IMAGE_TOKEN})`;
  for (
    const [route, data, tool, args, pattern] of [
      [/POST .*documents$/, {}, "docx.create_document", { title: "T" }, /no document\.document_id/],
      [/GET .*Plan$/, {}, "docx.read_document", { document }, /no document\.revision_id/],
      [/blocks\/b1$/, {}, "docx.get_block", { document, block: "b1" }, /no block b1/],
      [/descendant/, {}, "docx.append_content", { document, markdown }, /no block_id_relations/],
      [/upload_all/, {}, "docx.append_content", { document, markdown }, /no file_token/],
      [/children$/, {}, "docx.add_board", { document }, /no children\[0\]\.$/],
      [/children$/, { children: [{ block_id: "b", block_type: 43 }] }, "docx.add_board", { document }, /board\.token/],
    ]
  ) {
    await using session = await connectTestClient(stubRoute(route, data));
    assert.match((await session.call(tool, args)).error.message, pattern);
  }
});

Deno.test("an announcement that cannot be replaced safely is not deleted", async () => {
  const createBlockList = (block_id) => ({ items: [{ block_id, ...createTextBlock("old") }] });
  for (
    const [markdown, type, blockIdAfterInsert, pattern] of [
      ["a", "doc", "b1", /legacy format/],
      ["a\n\n".repeat(501), "docx", "b1", /more than 500/],
      ["- a\n  - b", "docx", "b1", /no children\[0\]\.block_id/],
      ["a", "docx", "b2", /announcement was edited concurrently/],
    ]
  ) {
    const methods = [];
    const intercept = ({ pathname }, { method }) => {
      if (!pathname.includes("/announcement")) return;
      methods.push(method);
      return Response.json({
        code: 0,
        data: { announcement_type: type, ...createBlockList(methods.includes("POST") ? blockIdAfterInsert : "b1") },
      });
    };
    await using session = await connectTestClient({ intercept });
    assert.match((await session.call("docx.set_announcement", { chat: "oc_1", markdown })).error.message, pattern);
    assert.ok(!methods.includes("DELETE"));
  }
});

Deno.test("unknown whiteboard node ids and partly created nodes are errors", async () => {
  await using session = await connectTestClient(
    stubRoute(/whiteboards/, { nodes: [{ id: "o1:1", type: "image" }], ids: ["o2:1"] }),
  );
  const getErrorMessage = async (tool, args) => (await session.call(tool, { board: "w", ...args })).error.message;
  const shapes = [{ id: "a", x: 0, y: 0 }];
  assert.match(
    await getErrorMessage("board.add_nodes", { shapes, arrows: [{ from: "a", to: "b" }] }),
    /No shape has the id "b"/,
  );
  assert.match(
    await getErrorMessage("board.add_nodes", { shapes, arrows: [{ from: "a", to: "o1:1" }] }),
    /created 1 of 2/,
  );
  assert.match(await getErrorMessage("board.delete_nodes", { nodes: ["o1:1", "o9:9"] }), /no node o9:9/);
});

Deno.test("an item keeps its number when its list is interrupted, or starts above 1", async () => {
  await using session = await connectTestClient();
  const markdown = "1. a\n  - x\n2. b\n```\ny\n```\n3. c\n\n# H\n\n4. d\n\n# I\n\n1. e";
  const { document_id: document } = await session.ok("docx.create_document", { title: "T", markdown });
  await session.ok("docx.append_content", { document, markdown: "2. f" });
  assert.equal(
    (await session.ok("docx.read_document", { document })).markdown,
    "1. a\n   - x\n2. b\n\n   ```\n   y\n   ```\n3. c\n\n# H\n\n4\\. d\n\n# I\n\n1. e\n2. f",
  );
});
