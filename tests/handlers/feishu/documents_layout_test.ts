import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  createBulletBlock,
  createMention,
  createOrderedBlock,
  createStyledRun,
  createTableBlock,
  createTextBlock,
} from "../../../src/sandbox/feishu/documents/drafts.ts";
import { addDocument, assertRejectedWithoutWrites, createArray, readDocument } from "../../support/document_session.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const OVERWRITE = "docx.overwrite_document";
const createEdit = ({ token, revision }, markdown) => ({ document: token, revision, markdown });
const readMarkdown = async (session, { token }) => (await readDocument(session, token)).markdown;

Deno.test("a product keeps its asterisks, with a tip, and reads back unchanged", async () => {
  await using session = await connectTestClient();
  const { data, tips } = await session.call("docx.create_document", { title: "T", markdown: "体积=长*宽*高" });
  const document = session.sandbox.documents.all.get(data.document_id);
  assert.equal(session.sandbox.documents.getText(document.token), "T\n体积=长*宽*高\n");
  assert.match(tips, /Asterisks inside a word were kept as text.*长\*宽\*高/);
  const rewrite = await session.call(OVERWRITE, createEdit(document, await readMarkdown(session, document)));
  assert.match(rewrite.tips, /already has this content/);
});

Deno.test("italic runs inside words survive a read and a write to a new document", async () => {
  await using session = await connectTestClient();
  const word = fc.constantFrom("长", "宽", "是", "重点", "的", "a", "b c", "(1)", "2", "*", "x_y", "%", "+", "，");
  const listCharacters = ({ blocks }) =>
    blocks[1].text.elements.flatMap(({ text_run }) =>
      [...text_run.content].map((character) => [character, Boolean(text_run.text_element_style?.italic)])
    );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(word, fc.boolean()), { minLength: 1, maxLength: 8 }), async (runs) => {
      const source = addDocument(
        session,
        createTextBlock(...runs.map(([text, italic]) => createStyledRun(text, { italic }))),
      );
      const markdown = await readMarkdown(session, source);
      const { document_id } = await session.ok("docx.create_document", { title: "T", markdown });
      assert.deepEqual(
        listCharacters(session.sandbox.documents.all.get(document_id)),
        listCharacters(source),
        markdown,
      );
    }),
    { seed: 14, numRuns: 400 },
  );
});

Deno.test("indenting a list item nests it, also if it keeps its number", async () => {
  await using session = await connectTestClient();
  const cases = [
    [createBulletBlock, "- 甲\n  - 乙\n- 丙", "- 甲\n  - 乙\n- 丙"],
    [createOrderedBlock, "1. 甲\n   1. 乙\n2. 丙", "1. 甲\n   1. 乙\n2. 丙"],
    [createOrderedBlock, "1. 甲\n   2. 乙\n3. 丙", "1. 甲\n   1. 乙\n2. 丙"],
  ];
  for (const [createItem, markdown, expected] of cases) {
    const document = addDocument(session, ...["甲", "乙", "丙"].map((text) => createItem(text)));
    await session.ok(OVERWRITE, createEdit(document, markdown));
    assert.equal(await readMarkdown(session, document), expected);
  }
});

Deno.test("an edit of only indentation or alignment that cannot be applied is refused with the cause", async () => {
  await using session = await connectTestClient();
  const listTable = createTableBlock(["项"], [""]);
  listTable.childDrafts[1].childDrafts = [createBulletBlock("甲"), createBulletBlock("乙")];
  const cases = [
    [[createOrderedBlock("甲"), createOrderedBlock("乙")], "1. 甲\n  2. 乙", /"2\. 乙" is indented too little/],
    [[createBulletBlock("甲"), createBulletBlock("乙")], "- 甲\n - 乙", /indented too little/],
    [[createTextBlock("正文")], "\u3000\u3000正文", /first-line indent of "正文"/],
    [[createTableBlock(["项", "价"], ["笔", "4"])], "| 项 | 价 |\n| --- | --: |\n| 笔 | 4 |", /column 2 \("价"\)/],
    [[listTable], "| 项 |\n| --- |\n| • 甲<br>  • 乙 |", /list nesting in a table cell/],
    [[listTable], "| 项 |\n| --- |\n| • 甲<br>\u2003• 乙 |", /list nesting in a table cell/],
  ];
  for (const [content, markdown, pattern] of cases) {
    await assertRejectedWithoutWrites(
      session,
      OVERWRITE,
      createEdit(addDocument(session, ...content), markdown),
      pattern,
    );
  }
});

Deno.test("an alignment that a column has is no change, and a shallow indent beside another edit is a tip", async () => {
  await using session = await connectTestClient();
  const table = addDocument(session, createTableBlock(["项"], ["笔"]));
  assert.match((await session.call(OVERWRITE, createEdit(table, "| 项 |\n| :-- |\n| 笔 |"))).tips, /already has/);
  const list = addDocument(session, createBulletBlock("甲"), createBulletBlock("乙"));
  assert.match((await session.call(OVERWRITE, createEdit(list, "- 甲甲\n - 乙"))).tips, /indented too little/);
});

Deno.test("a task block shows its task, which a rewrite keeps and cannot change", async () => {
  await using session = await connectTestClient();
  const { guid: task_id } = [...session.sandbox.tasks.all.values()].find(({ creator }) => creator.id === "ou_chenjing");
  Object.assign([...session.sandbox.tasks.all.values()].find(({ guid }) => guid === task_id), {
    summary: "整理发票",
    completed_at: "0",
    due: { timestamp: String(Date.parse("2027-03-05")), is_all_day: true },
    members: [{ id: "ou_lisi", role: "assignee" }, { id: "ou_wangwu", role: "follower" }],
  });
  const task = { block_type: 35, task: { task_id } };
  const unreadableTask = { block_type: 35, task: { task_id: "deleted" } };
  const document = addDocument(session, task, { ...task, childDrafts: [createTextBlock("备注")] }, unreadableTask);
  const { data: { markdown }, tips } = await session.call("docx.read_document", { document: document.token });
  assert.match(markdown, /^> - \[ \] 整理发票 \[@李四\]\(user:ou_lisi\) \(due 2027-03-05\)$/m);
  assert.match(markdown, /read-only: .*整理发票.*\n>\n> 备注\n\n\[task deleted\]/);
  assert.match(tips, /shown by id only/);
  assert.match((await session.call(OVERWRITE, createEdit(document, markdown))).tips, /already has this content/);
  await assertRejectedWithoutWrites(
    session,
    OVERWRITE,
    createEdit(document, markdown.replace("[ ]", "[x]")),
    /read-only/,
  );
});

Deno.test("an undo names a table that it leaves alone by its label's text", async () => {
  await using session = await connectTestClient();
  const document = addDocument(session, createTextBlock("正文"));
  const { write_id } = await session.ok("docx.append_content", { document: document.token, markdown: "| a |\n| - |" });
  document.update(document.blocks.at(-1).block_id, { elements: [{ text_run: { content: "b" } }] });
  assert.match((await session.call("feishu.undo_write", { write_id })).error.message, /exists: Table\.$/);
});

Deno.test("deleting all blocks of a cell leaves a blank paragraph, and can be undone", async () => {
  await using session = await connectTestClient();
  const document = addDocument(session, createTableBlock(["项"], ["笔"]));
  const blocks = [document.blocks.at(-1).block_id];
  const { write_id } = await session.ok("docx.delete_blocks", { document: document.token, blocks });
  assert.equal(await readMarkdown(session, document), "| 项 |\n| --- |\n|  |");
  await session.ok("feishu.undo_write", { write_id });
  assert.equal(await readMarkdown(session, document), "| 项 |\n| --- |\n| 笔 |");
});

Deno.test("an edit of many blocks with mentions stays within the limits of an update", async () => {
  await using session = await connectTestClient();
  const mentions = [createMention("ou_lisi"), { mention_doc: { token: "doxcnExpenses", obj_type: 22 } }];
  const { token } = addDocument(session, ...createArray(120, () => createTextBlock("旧", ...mentions)));
  const args = { document: token, find: "旧", replace: "新", all: true };
  assert.equal((await session.ok("docx.replace_text", args)).replaced, 120);
});

Deno.test("an empty quote is shown, and a rewrite keeps it", async () => {
  await using session = await connectTestClient();
  const quote = { block_type: 34, quote_container: {}, childDrafts: [createTextBlock("")] };
  const document = addDocument(session, createTextBlock("正文"), quote);
  assert.equal(await readMarkdown(session, document), "正文\n\n>");
  assert.match((await session.call(OVERWRITE, createEdit(document, "正文\n\n>"))).tips, /already has this content/);
});
