import assert from "node:assert/strict";
import {
  createBulletBlock,
  createHeadingBlock,
  createLinkRun,
  createOrderedBlock,
  createStyledRun,
  createTableBlock,
  createTextBlock,
  createTodoBlock,
} from "../../../src/sandbox/feishu/documents/drafts.ts";
import { createDocumentFixture, createResetFixture, rewriteDocument, snapshotBlocks } from "../../support/documents.ts";

const MENTION = {
  mention_doc: { token: "doxcnA", obj_type: 22, url: "https%3A%2F%2Fexample.feishu.cn%2Fdocx%2FdoxcnA", title: "Spec" },
};
const createRedRun = (text) => createStyledRun(text, { text_color: 1 });
const createCommentedRun = (text) => createStyledRun(text, { comment_ids: ["7"] });
const createContent = (...blocks) => [createHeadingBlock(1, "S"), ...blocks];
const createFixture = (...blocks) => createDocumentFixture({ content: createContent(...blocks) });
const replaceMarkdown = (fixture, find, replacement) =>
  rewriteDocument(fixture, (markdown) => markdown.replace(find, replacement));
const listIds = ({ document }) => document.blocks.map(({ block_id }) => block_id);
const listPayloads = ({ document }) => [...snapshotBlocks(document).values()];
const countWrites = ({ sandbox }) =>
  sandbox.requests.filter(({ method, path }) => method !== "GET" && /docx/.test(path)).length;
const getElements = ({ document }, index) => document.listChildren()[index].text.elements;

/** A 4 by 2 table with widths, in which the first cells of the second and third rows are merged. */
function createStyledTable() {
  const draft = createTableBlock(["Name", "Owner"], ["api", createRedRun("Ann")], ["", "Bob"], ["web", "Eve"]);
  const merge_info = Array.from({ length: 8 }, (_, index) => ({ row_span: index === 2 ? 2 : 1, col_span: 1 }));
  Object.assign(draft.table.property, { column_width: [120, 240], merge_info });
  draft.childDrafts[7].childDrafts = [createTodoBlock(false, "Eve"), createBulletBlock(createRedRun("review"))];
  return draft;
}

async function assertRejected(fixture, pendingResult, pattern) {
  assert.match((await pendingResult).error?.message ?? "no error", pattern);
  assert.equal(countWrites(fixture), 0);
}

Deno.test("replace_text keeps the attributes of the words that find and replace share", async () => {
  const createRuns = (
    day,
  ) => [
    "Budget is ",
    createStyledRun("100", { bold: true }),
    createCommentedRun(" yuan"),
    ", see ",
    createLinkRun("the plan", "https://example.com/"),
    createRedRun(` by ${day}`),
  ];
  const fixture = createFixture(createTextBlock(...createRuns("Friday")));
  const find = "Budget is 100 yuan, see the plan by Friday";
  await fixture.call("replace_text", { find, replace: find.replace("Friday", "Monday") });
  assert.deepEqual(getElements(fixture, 1), createTextBlock(...createRuns("Monday")).text.elements);
});

Deno.test("replace_section and update_block keep colours, comments, mentions, equations and outer spaces", async () => {
  const createRuns = (
    word,
  ) => ["  ", createRedRun("预算"), MENTION, createCommentedRun(word), { equation: { content: "x^2\n" } }, " "];
  const fixture = createFixture(createTextBlock(...createRuns("一百")));
  await replaceMarkdown(fixture, "一百", "两千");
  assert.deepEqual(getElements(fixture, 1), createTextBlock(...createRuns("两千")).text.elements);
  const text = (await fixture.call("read_document")).data.markdown.split("\n").at(-1).replace("两千", "三万");
  await fixture.call("update_block", { block: listIds(fixture)[2], text });
  assert.deepEqual(getElements(fixture, 1), createTextBlock(...createRuns("三万")).text.elements);
});

Deno.test("new emphasis, a checkbox and a code language are set in place, and undone", async () => {
  const code = { block_type: 14, code: { elements: [createRedRun("a = 1")], style: { language: 49, wrap: false } } };
  const fixture = createFixture(createTextBlock(createRedRun("very late")), createTodoBlock(false, "task"), code);
  const original = snapshotBlocks(fixture.document);
  const result = await rewriteDocument(
    fixture,
    (markdown) => markdown.replace("late", "**late**").replace("[ ]", "[x]").replace("python", "ruby"),
  );
  assert.deepEqual([result.data.blocks_updated, countWrites(fixture)], [3, 1]);
  assert.deepEqual(getElements(fixture, 1), [
    createRedRun("very "),
    createStyledRun("late", { text_color: 1, bold: true }),
  ]);
  assert.match((await fixture.call("read_document")).data.markdown, /\[x\] task\n\n```ruby/);
  await fixture.undo(result);
  assert.deepEqual(snapshotBlocks(fixture.document), original);
});

Deno.test("editing 26 of 60 paragraphs, or one of several equal ones, keeps every id", async () => {
  const lines = Array.from({ length: 60 }, (_, index) => index < 3 ? "TBD" : `line ${index}`);
  const fixture = createFixture(...lines.map((line) => createTextBlock(line)));
  const ids = listIds(fixture);
  const edited = lines.map((line, index) => index % 2 === 0 && index !== 2 && index < 54 ? `done${index}` : line);
  const { data } = await rewriteDocument(fixture, () => edited.join("\n\n"));
  assert.deepEqual([data.blocks_updated, listIds(fixture), fixture.getText()], [26, ids, `S ${edited.join(" ")}`]);
});

const TABLE_EDITS = {
  "a cell's text": [(markdown) => markdown.replace("Ann", "Amy"), 0],
  "a checkbox in a cell": [(markdown) => markdown.replace("☐", "☑"), 0],
  "a list item in a cell": [(markdown) => markdown.replace("review", "review<br>• ship"), 0],
  "a new last row": [(markdown) => `${markdown}\n| app | **Joe** |`, 0],
  "a new row with an image": [(markdown) => `${markdown}\n| app | see ![a](media:boxcnAtlasSketch) |`, 0],
  "new rows above a merge": [(markdown) => markdown.replace("| api", "| a | b |\n| c |  |\n| api"), 0],
  "a deleted row": [(markdown) => markdown.replace(/\n\| web.*/, ""), 5],
  "a new column": [(markdown) => markdown.replace(/ \|$/gm, " | --- |"), 0],
  "a deleted column": [(markdown) => markdown.replace(/[^|\n]*\|$/gm, ""), 9],
};

for (const [name, [editMarkdown, removedCount]] of Object.entries(TABLE_EDITS)) {
  Deno.test(`a table is edited in place and restored: ${name}`, async () => {
    const fixture = createFixture(createStyledTable());
    const [ids, original] = [listIds(fixture), listPayloads(fixture)];
    const result = await rewriteDocument(fixture, editMarkdown);
    assert.deepEqual([result.error, result.data.blocks_removed], [undefined, removedCount]);
    assert.equal(new Set(ids).difference(new Set(listIds(fixture))).size, removedCount);
    assert.notDeepEqual(listPayloads(fixture), original);
    assert.deepEqual([(await fixture.undo(result)).error, listPayloads(fixture)], [undefined, original]);
  });
}

Deno.test("an edit that would lose something is rejected, and the error names it", async () => {
  const fifth = createOrderedBlock("five");
  fifth.ordered.style = { sequence: "5" };
  const fixture = createFixture(
    createTextBlock("see ", createCommentedRun("this")),
    createTextBlock("card ", { link_preview: { url: "https://example.com/", title: "Site" } }),
    fifth,
    createOrderedBlock("six"),
    createStyledTable(),
  );
  await assertRejected(fixture, replaceMarkdown(fixture, "see this", "- see this"), /the comment on "this"/);
  await assertRejected(fixture, replaceMarkdown(fixture, "see this", "see\n\nthis"), /the comment on "this"/);
  await assertRejected(fixture, replaceMarkdown(fixture, "card", "link"), /link preview/);
  await assertRejected(fixture, replaceMarkdown(fixture, "5. five\n", ""), /start number 5/);
  await assertRejected(fixture, replaceMarkdown(fixture, /\n.*Bob.*/, ""), /within the merged cell at row 2, column 1/);
  await assertRejected(
    fixture,
    replaceMarkdown(fixture, /\|[^|]*\| Bob/, "| x | Bob"),
    /row 3, column 1, which the merged cell/,
  );
});

Deno.test("text that is moved, split off, joined or given another type keeps its colour", async () => {
  for (
    const markdown of [
      "one\n\ntwo\n\nfirst half",
      "- first half\n\none\n\ntwo",
      "first\n\nhalf\n\none\n\ntwo",
      "first half one\n\ntwo",
    ]
  ) {
    const fixture = createFixture(
      createTextBlock("first ", createRedRun("half")),
      createTextBlock("one"),
      createTextBlock("two"),
    );
    await rewriteDocument(fixture, () => markdown);
    const redCharacters = listPayloads(fixture).flatMap(({ characters }) => characters).filter(({ text_color }) =>
      text_color
    );
    assert.equal(redCharacters.map(({ text }) => text).join(""), "half", markdown);
  }
});

Deno.test("a callout with an image, which Markdown cannot create, is edited in place", async () => {
  const childDrafts = [createTextBlock("see"), { block_type: 27, image: { token: "boxcnAtlasSketch" } }];
  const fixture = createFixture({ block_type: 19, callout: { background_color: 2 }, childDrafts });
  const ids = listIds(fixture);
  await replaceMarkdown(fixture, "see", "look");
  assert.deepEqual([listIds(fixture), fixture.getText()], [ids, "S look"]);
});

Deno.test("a new @name in an edited block becomes a mention, and a stored literal one stays text", async () => {
  const fixture = createFixture(createTextBlock("ask @张三 today"));
  await replaceMarkdown(fixture, "today", "or @李四 today");
  const expected = createTextBlock("ask @张三 or ", { mention_user: { user_id: "ou_lisi" } }, " today");
  assert.deepEqual(getElements(fixture, 1), expected.text.elements);
});

Deno.test("a new list item in a cell gets the depth of its indent, and a changed indent is rejected", async () => {
  const draft = createTableBlock(["h"], ["x"]);
  draft.childDrafts[1].childDrafts = [{ ...createBulletBlock("one"), childDrafts: [createBulletBlock("two")] }];
  const fixture = createFixture(draft);
  await assertRejected(fixture, replaceMarkdown(fixture, "\u2003", ""), /list nesting in a table cell at "two"/);
  for (const depth of [0, 1, 2]) {
    const lines = `two<br>${"\u2003".repeat(depth)}• new`;
    const result = await replaceMarkdown(fixture, "two", lines);
    assert.match((await fixture.call("read_document")).data.markdown, new RegExp(`${lines} \\|$`));
    await fixture.undo(result);
  }
});

Deno.test("deleting commented text is reported in a tip", async () => {
  const fixture = createFixture(createTextBlock("keep ", createCommentedRun("this "), "text"));
  assert.match((await replaceMarkdown(fixture, "this ", "")).tips.join(), /lose their anchor.*"this "/);
});

Deno.test("a row is added to a table that is too large to create in one request", async () => {
  const fixture = createFixture(createTableBlock(...Array.from({ length: 300 }, (_, row) => [`a${row}`, `b${row}`])));
  const { data } = await replaceMarkdown(fixture, "| a280", "| x | y |\n| a280");
  assert.deepEqual([data.blocks_added, data.blocks_removed], [4, 0]);
  assert.match(fixture.getText(), /b279 x y a280/);
});

Deno.test("the preview shows edited text, and inserted and deleted rows", async () => {
  const content = createContent(createTableBlock(["a", "b"], ["c", "d"], ["e", "f"]));
  const fixture = createDocumentFixture({ content, app: { approval: undefined, language: "zh" } });
  let message;
  const approve = (question) => (message = question.message, false);
  await rewriteDocument(fixture, () => "| a | B |\n|-|-|\n| e | f |\n| g | h |", { approve });
  assert.match(message, /正文：b → B\n.*表格第 2 行：\| c \| d \| → .*\n.*表格第 3 行：.* → \| g \| h \|/);
});

const createSmallTable = () => createTableBlock(["a", "b"], ["c", "d"], ["e", "f"]);
const ROW_EDIT = { section: "S", markdown: "| a | b |\n|-|-|\n| e | f |\n| g | h |", revision: 2 };

Deno.test("a row that is edited just before its deletion is kept", async () => {
  const fixture = createFixture(createSmallTable());
  fixture.interceptOnce(/batch_update$/, (forward) => forward().finally(() => fixture.editBlock("c", "theirs")));
  const result = await fixture.call("replace_section", ROW_EDIT);
  assert.deepEqual([result.state, fixture.getText()], ["partial", "S a b theirs d e f"]);
  assert.deepEqual([(await fixture.undo(result)).state, fixture.document.blocks.length], ["done", 15]);
});

Deno.test("an undo keeps a new row that a colleague has edited", async () => {
  const fixture = createFixture(createSmallTable());
  const result = await fixture.call("replace_section", ROW_EDIT);
  fixture.editBlock("g", "theirs");
  assert.match((await fixture.undo(result)).error.message, /Not restored.*table/i);
  assert.equal(fixture.getText(), "S a b e f theirs h");
});

Deno.test("a table edit is resumed after a connection reset, and applies once", async () => {
  for (const isApplied of [true, false]) {
    const fixture = createResetFixture({ content: createContent(createSmallTable()) });
    const result = await (await fixture.callWithReset("replace_section", ROW_EDIT, /batch_update$/, isApplied))();
    assert.deepEqual([result.state, fixture.getText(), fixture.document.blocks.length], ["done", "S a b e f g h", 15]);
    assert.deepEqual([(await fixture.undo(result)).state, fixture.getText()], ["done", "S a b c d e f"]);
  }
});

Deno.test("table edits are undone in reverse order, although a restored row has new ids", async () => {
  const fixture = createFixture(createSmallTable());
  const results = [];
  for (const edit of [["| e", "| x | y |\n| e"], ["x", "z"], ["| z | y |\n", ""]]) {
    results.unshift(await replaceMarkdown(fixture, ...edit));
  }
  for (const result of results) assert.equal((await fixture.undo(result)).error, undefined);
  assert.equal(fixture.getText(), "S a b c d e f");
});

Deno.test("the marker of a merged cell is not reported as a dropped comment", async () => {
  const { data, tips } = await replaceMarkdown(createFixture(createStyledTable()), "Bob", "Tom");
  assert.deepEqual([data.blocks_updated, tips], [1, []]);
});
