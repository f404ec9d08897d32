import assert from "node:assert/strict";
import {
  createBoardBlock,
  createBulletBlock,
  createHeadingBlock,
  createImageBlock,
  createStyledRun,
  createTableBlock,
  createTextBlock,
  createTodoBlock,
} from "../../../src/sandbox/feishu/documents/drafts.ts";
import { createDocumentFixture } from "../../support/documents.ts";
import { createErrorResponse } from "../../support/sandbox.ts";

const IMAGE_TOKEN = "boxcnAtlasSketch";
const IMAGE_MARKDOWN = `![caption](media:${IMAGE_TOKEN})`;

const createStyledContent = () => [
  createHeadingBlock(1, "A"),
  { block_type: 2, text: { elements: [createStyledRun("red", { text_color: 1 })], style: { align: 2 } } },
  { ...createBulletBlock("item"), childDrafts: [createBulletBlock("first"), createBulletBlock("second")] },
  createHeadingBlock(1, "B"),
  createTableBlock(["x", "y"]),
  createTodoBlock(false, "task"),
];

/** Returns the raw payloads and structure of a document, without ids and empty styles. */
function describeContent(document, id = document.token) {
  const { block_id: _id, parent_id: _parent, children = [], ...fields } = document.get(id);
  const json = JSON.stringify(fields).replace(',"style":{}', "");
  return [json, children.map((child) => describeContent(document, child))];
}

/** Each function receives the fixture, and returns a tool's name and arguments. `new` is the text that it writes. */
const WRITES = {
  "append_content": () => ({ markdown: `new\n\n- a\n  - b\n\n${IMAGE_MARKDOWN}`, section: "A" }),
  "insert_content": ({ findBlockId }) => ({ markdown: "- new", after: findBlockId("first") }),
  "replace_section": ({ document }) => ({ section: "A", markdown: "new", revision: document.revision }),
  "replace_text": () => ({ find: "red", replace: "new" }),
  "update_block": ({ findBlockId }) => ({ block: findBlockId("task"), text: "new", done: true }),
  "overwrite_document": ({ document }) => ({ markdown: "new\n\n# B", revision: document.revision }),
  "rename_document": () => ({ title: "new" }),
};

for (const [name, createArgs] of Object.entries(WRITES)) {
  Deno.test(`the undo of ${name} restores the content with its styles`, async () => {
    const fixture = createDocumentFixture({ content: createStyledContent() });
    const original = describeContent(fixture.document);
    const result = await fixture.call(name, createArgs(fixture));
    assert.notDeepEqual(describeContent(fixture.document), original);
    assert.deepEqual([(await fixture.undo(result)).state, describeContent(fixture.document)], ["done", original]);
  });

  Deno.test(`the undo of ${name} keeps and reports a colleague's later edit`, async () => {
    const fixture = createDocumentFixture({ content: createStyledContent() });
    const result = await fixture.call(name, createArgs(fixture));
    fixture.editBlock("new", "theirs");
    assert.match((await fixture.undo(result)).error.message, /Not restored.*theirs/);
    assert.match(fixture.sandbox.documents.getText(fixture.document.token), /theirs/);
  });
}

Deno.test("the undo of delete_blocks restores each range next to its neighbours", async () => {
  const { call, document, findBlockId, getText, undo } = createDocumentFixture({ content: createStyledContent() });
  const result = await call("delete_blocks", { blocks: ["red", "first", "task"].map(findBlockId) });
  document.insert(document.token, 0, [createTextBlock("theirs")]);
  assert.deepEqual([(await undo(result)).state, getText()], ["done", "theirs A red item first second B x y task"]);
});

Deno.test("undoing writes in reverse order restores the content, although blocks get new ids", async () => {
  const fixture = createDocumentFixture({ content: createStyledContent() });
  const { call, document, findBlockId, undo } = fixture;
  const history = [];
  for (
    const [name, createArgs] of [
      ["append_content", () => ({ section: "A", markdown: `v1\n\n- parent\n  - child\n\n${IMAGE_MARKDOWN}` })],
      ["replace_text", () => ({ find: "v1", replace: "v2" })],
      ["insert_content", () => ({ inside: findBlockId("parent"), markdown: "- nested" })],
      ["delete_blocks", () => ({ blocks: [findBlockId("child")] })],
      ["add_media", () => ({ section: "A", file: `media:${IMAGE_TOKEN}` })],
      ["delete_blocks", () => ({ section: "A" })],
      ["replace_section", () => ({ section: "B", markdown: "# B2\n\nb", revision: document.revision })],
      ["overwrite_document", () => ({ markdown: "last", revision: document.revision })],
    ]
  ) history.unshift({ before: describeContent(document), result: await call(name, createArgs()) });
  const omitTokens = (content) => JSON.stringify(content).replace(/boxcn\w+/g, "");
  for (const { before, result } of history) {
    assert.deepEqual([(await undo(result)).state, omitTokens(describeContent(document))], ["done", omitTokens(before)]);
  }
});

Deno.test("an insertion that took several requests keeps its order, and is undone and restored whole", async () => {
  const { call, getText, undo } = createDocumentFixture();
  const lines = Array.from({ length: 2100 }, (_, index) => `p${index}`);
  const markdown = lines.map((line, index) => index > 0 && index < 1050 ? `  - ${line}` : `- ${line}`).join("\n");
  const appended = await call("append_content", { section: "A", markdown });
  const expectedText = `A a ${lines.join(" ")} B b C c`;
  assert.equal(getText(), expectedText);
  assert.deepEqual([(await undo(await call("delete_blocks", { section: "A" }))).state, getText()], [
    "done",
    expectedText,
  ]);
  assert.deepEqual([(await undo(appended)).state, getText()], ["done", "A a B b C c"]);
});

Deno.test("an undo recreates an image, and names what cannot be recreated", async () => {
  const { call, document, sandbox, undo } = createDocumentFixture({
    content: [
      createHeadingBlock(1, "A"),
      { block_type: 27, image: { token: IMAGE_TOKEN, width: 120 } },
      createImageBlock("gone"),
      createBoardBlock("wb1"),
      createTextBlock(createStyledRun("note", { bold: true, comment_ids: ["1"] }), { file: { file_token: "f" } }),
    ],
  });
  const { state, error } = await undo(await call("delete_blocks", { section: "A" }));
  assert.equal(state, "partial");
  assert.match(error.message, /cannot recreate: image media:gone; whiteboard wb1; an inline item in "note"/);
  const [, { image }, { text }, ...rest] = document.listChildren();
  assert.deepEqual([image.width, text.elements, rest], [120, [createStyledRun("note", { bold: true })], []]);
  const readBytes = (token) => sandbox.documents.media.get(token).file.bytes();
  assert.deepEqual(await readBytes(image.token), await readBytes(IMAGE_TOKEN));
});

Deno.test("the default styles that the platform adds are not an edit, and a new colour is one", async () => {
  for (const [style, expectedText] of [[{ bold: false }, "A a B b C c"], [{ text_color: 1 }, "A a B b C c new"]]) {
    const { call, document, findBlockId, getText, undo } = createDocumentFixture();
    const result = await call("append_content", { markdown: "new" });
    const elements = [createStyledRun("n", { italic: false }), createStyledRun("ew", style)];
    document.update(findBlockId("new"), { elements, style: { align: 1, folded: false } });
    await undo(result);
    assert.equal(getText(), expectedText);
  }
});

Deno.test("an undo keeps a list item to which a colleague has added a child", async () => {
  const { call, document, findBlockId, getText, undo } = createDocumentFixture();
  const result = await call("append_content", { markdown: "- one\n- two" });
  document.insert(findBlockId("one"), -1, [createBulletBlock("theirs")]);
  assert.deepEqual([(await undo(result)).state, getText()], ["partial", "A a B b C c one theirs"]);
});

Deno.test("an edit while the undo awaits approval is a conflict", async () => {
  const { call, editBlock, getText, undo } = createDocumentFixture({ app: { approval: undefined } });
  const result = await call("append_content", { markdown: "new" });
  const { error } = await undo(result, { approve: () => (editBlock("new", "theirs"), true) });
  assert.deepEqual([error.category, getText()], ["conflict", "A a B b C c theirs"]);
});

Deno.test("the undo of a replace_section whose deletion failed removes only the new content", async () => {
  const { call, document: { revision }, getText, interceptOnce, undo } = createDocumentFixture();
  interceptOnce(/batch_delete$/, () => createErrorResponse(1770001));
  const result = await call("replace_section", { section: "B", markdown: "- new", revision });
  assert.deepEqual([result.state, (await undo(result)).state, getText()], ["partial", "done", "A a B b C c"]);
});

Deno.test("the undo of create_document deletes it only if its content is as created", async () => {
  const { toolkit, call, interceptOnce, undo } = createDocumentFixture();
  let deleteCount = 0;
  interceptOnce(/^DELETE .*drive\/v1\/files/, () => (deleteCount++, Response.json({ code: 0, data: {} })));
  const created = await toolkit.call("docx.create_document", { title: "N", markdown: `# A\n\na\n\n${IMAGE_MARKDOWN}` });
  const deletion = await call("delete_blocks", { document: created.data.document_id, section: "A" });
  assert.deepEqual([(await undo(created)).error.category, deleteCount], ["conflict", 0]);
  await undo(deletion);
  assert.deepEqual([(await undo(created)).state, deleteCount], ["done", 1]);
});

Deno.test("a block that two writes each report as deleted is recreated once", async () => {
  const { call, undo, getText, findBlockId, interceptOnce } = createDocumentFixture();
  const args = { blocks: [findBlockId("b")] };
  // The first request is lost before it is applied, and its retry is rejected, so its outcome is unknown.
  interceptOnce(/batch_delete/, () => Promise.reject(new TypeError("connection reset")));
  interceptOnce(/batch_delete/, () => Response.json({ code: 4242, msg: "rejected" }, { status: 400 }));
  assert.equal((await call("delete_blocks", args)).error.subtype, "outcome_unknown");
  const caller = { id: "other" };
  const second = await call("delete_blocks", args, { caller });
  const first = await call("delete_blocks", args);
  assert.deepEqual([first.state, second.state, getText()], ["done", "done", "A a B C c"]);
  assert.deepEqual([(await undo(second, { caller })).state, (await undo(first)).state], ["done", "done"]);
  assert.equal(getText(), "A a B b C c");
});
