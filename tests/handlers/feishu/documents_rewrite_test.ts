import assert from "node:assert/strict";
import {
  createBoardBlock,
  createHeadingBlock,
  createImageBlock,
  createStyledRun,
  createTableBlock,
  createTextBlock,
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

const addMixedDocument = (session) =>
  addDocument(
    session,
    createHeadingBlock(1, "S"),
    createTextBlock("first word"),
    createImageBlock(IMAGE_TOKEN),
    createBoardBlock("wb1"),
    createTextBlock("last word"),
  );

Deno.test("changing one word keeps every block, and the style around the word", async () => {
  await using session = await connectTestClient();
  const document = addDocument(
    session,
    createTextBlock("on Fri", createStyledRun("day at ten", { bold: true })),
    createImageBlock(IMAGE_TOKEN),
    createBoardBlock("wb1"),
    createTableBlock(["Friday"]),
  );
  const ids = getBlockIds(document);
  const args = { document: document.token, find: "Friday", replace: "*Monday*" };
  const { candidates } = await assertRejectedWithoutWrites(session, "docx.replace_text", args, /occurs 2 times/);
  assert.deepEqual(candidates.map(({ text }) => text), ["on Friday at ten", "Friday"]);
  await assertRejectedWithoutWrites(
    session,
    "docx.replace_text",
    { ...args, find: "Sunday" },
    /does not occur in the text/,
  );
  assert.equal((await session.ok("docx.replace_text", { ...args, all: true })).replaced, 2);
  assert.deepEqual(document.listChildren()[0].text.elements, [
    { text_run: { content: "on *Monday*" } },
    createStyledRun(" at ten", { bold: true }),
  ]);
  assert.deepEqual(getBlockIds(document), ids);
});

Deno.test("a section's rewrite keeps its image, its whiteboard and its unchanged blocks", async () => {
  await using session = await connectTestClient();
  const document = addMixedDocument(session);
  const ids = getBlockIds(document);
  const { markdown, revision } = await readDocument(session, document.token);
  const args = { document: document.token, section: "S", revision };
  assert.match((await session.call("docx.replace_section", { ...args, markdown })).tips, /already has this content/);
  await assertRejectedWithoutWrites(
    session,
    "docx.replace_section",
    { ...args, markdown: "new" },
    /omits these images or embeds: image media:\w+; whiteboard wb1/,
  );
  const nested = markdown.replace("[whiteboard", "- [whiteboard");
  await assertRejectedWithoutWrites(session, "docx.replace_section", { ...args, markdown: nested }, /cannot be moved/);
  await session.ok("docx.replace_section", { ...args, markdown: markdown.replace("first", "new") });
  assert.deepEqual(getBlockIds(document).map((id) => ids.indexOf(id)), [0, 1, 2, 3, 4]);
});

Deno.test("text moves around an embed, and many small edits take one request", async () => {
  await using session = await connectTestClient();
  const lines = createArray(80, (index) => `line ${index}`);
  const document = addDocument(
    session,
    createHeadingBlock(2, "S"),
    createBoardBlock("wb1"),
    ...lines.map((line) => createTextBlock(line)),
  );
  const ids = getBlockIds(document);
  const edited = lines.map((line, index) => index % 2 ? line : `new ${index}`);
  const markdown = ["# S", ...edited, `[](block:${ids[1]})`].join("\n\n");
  await session.ok("docx.replace_section", {
    document: document.token,
    section: "S",
    markdown,
    revision: document.revision,
  });
  assert.deepEqual(getLines(session, document.token), ["S", ...edited]);
  assert.deepEqual([getBlockIds(document)[0], getBlockIds(document).at(-1), getWriteRequests(session).length], [
    ids[0],
    ids[1],
    2,
  ]);

  const secondMarkdown = ["## Renamed", ...lines, `[](block:${ids[1]})`].join("\n\n");
  await session.ok("docx.replace_section", {
    document: document.token,
    section: "S",
    markdown: secondMarkdown,
    revision: document.revision,
  });
  assert.deepEqual([getLines(session, document.token), getWriteRequests(session).length], [["Renamed", ...lines], 3]);
});

Deno.test("blocks that do not round-trip through Markdown are preserved if their Markdown is unchanged", async () => {
  await using session = await connectTestClient(LARGE_BUDGET);
  const document = addDocument(
    session,
    { ...createHeadingBlock(1, "S"), childDrafts: [createTextBlock("folded")] },
    createTableBlock(...createArray(300, (row) => [`a${row}`, `b${row}`])),
    { ...createTextBlock("outer"), childDrafts: [createTextBlock("indented"), createBoardBlock("wb1")] },
    { block_type: 19, callout: {}, childDrafts: [createTextBlock("see"), createImageBlock(IMAGE_TOKEN)] },
    createTextBlock("old"),
  );
  const ids = getBlockIds(document);
  const { markdown, revision } = await readDocument(session, document.token);
  const edited = markdown.replace(/old$/, "new");
  await session.ok("docx.replace_section", { document: document.token, section: "S", markdown: edited, revision });
  assert.deepEqual(getBlockIds(document).map((id) => ids.indexOf(id)), [0, 1, 2, 3, 4]);
});

Deno.test('an overwrite lists the removed content, and requires approval even with approval: "host"', async () => {
  let isApproved = false;
  await using session = await connectTestClient({ approve: () => isApproved, app: { approval: "host" } });
  const { token: document, revision } = addMixedDocument(session);
  const args = { document, revision, markdown: "only this" };
  await assertRejectedWithoutWrites(session, "docx.overwrite_document", args, /./);
  assert.match(
    session.questions[0],
    /removed \(2\): Image, Whiteboard\nUndo cannot restore: Whiteboard\n.*first word.* → only this\n.*Blocks removed: 5/,
  );
  isApproved = true;
  assert.deepEqual((await session.ok("docx.overwrite_document", args)).removed, [
    `image media:${IMAGE_TOKEN}`,
    "whiteboard wb1",
  ]);
  assert.equal((await readDocument(session, document)).markdown, "only this");
});

Deno.test("a document that changed since it was read, or during approval, is not written to", async () => {
  const approve = () => (document.insert(document.token, -1, [createTextBlock("theirs")]), true);
  await using session = await connectTestClient({ approve });
  const document = addDocument(session, createHeadingBlock(1, "S"), createTextBlock("old"));
  const args = { document: document.token, section: "S", markdown: "mine", revision: document.revision };
  await assertRejectedWithoutWrites(session, "docx.replace_section", args, /changed since it was planned/);
  await assertRejectedWithoutWrites(session, "docx.replace_section", args, /changed since it was read/);
  await assertRejectedWithoutWrites(session, "docx.delete_blocks", { document: document.token, section: "S" }, /./);
});

Deno.test("when the insert fails, the old content is preserved", async () => {
  await using session = await connectTestClient({
    intercept: ({ pathname }) => pathname.endsWith("/descendant") ? createErrorResponse(1770001) : undefined,
  });
  const { token: document, revision } = addDocument(session, createHeadingBlock(1, "S"), createTextBlock("old"));
  assert.ok(
    (await session.call("docx.replace_section", { document, section: "S", markdown: "- new", revision })).isError,
  );
  assert.deepEqual(getLines(session, document), ["S", "old"]);
});

Deno.test("a concurrently inserted block is never deleted instead of the old content", async () => {
  for (const [index, state, lines] of [[0, undefined, "theirs S new"], [2, "partial", "S a theirs b new"]]) {
    const intercept = async ({ pathname }, _, forwardRequest) => {
      if (!pathname.endsWith("/descendant")) return;
      const reply = await forwardRequest();
      document.insert(document.token, index, [createTextBlock("theirs")]);
      return reply;
    };
    await using session = await connectTestClient({ intercept });
    const document = addDocument(session, createHeadingBlock(1, "S"), createTextBlock("a"), createTextBlock("b"));
    const { token, revision } = document;
    const { data } = await session.call("docx.replace_section", {
      document: token,
      section: "S",
      markdown: "- new",
      revision,
    });
    assert.deepEqual([data.state, getLines(session, token).join(" ")], [state, lines]);
  }
});
