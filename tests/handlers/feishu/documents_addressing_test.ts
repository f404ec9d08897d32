import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  createBulletBlock,
  createHeadingBlock,
  createOrderedBlock,
  createTableBlock,
  createTextBlock,
} from "../../../src/sandbox/feishu/documents/drafts.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const addDocument = ({ sandbox }, title, ...content) => sandbox.documents.add({ title }, content);
const createWidget = (record) => ({ block_type: 40, add_ons: { record: JSON.stringify(record) } });
const createSyncedCopy = (source_document_id, source_block_id) => ({
  block_type: 50,
  reference_synced: { source_document_id, source_block_id },
});
const OUTLINE = [
  ...[createHeadingBlock(1, "1. Plan"), createHeadingBlock(2, "Risks"), createTextBlock("Vendor is ＬＡＴＥ")],
  ...[createHeadingBlock(1, "Review"), createHeadingBlock(2, "Cost > 5"), createHeadingBlock(3, "Risks")],
  createTableBlock(["late fee"]),
];

/** Returns the Markdown of `blocks`, after asserting that writing it back changes nothing. */
async function readAndWriteBack(client, ...blocks) {
  const stored = addDocument(client, "T", createHeadingBlock(1, "S"), ...blocks);
  const args = { document: stored.token, section: "S" };
  const before = structuredClone(stored.blocks);
  const { markdown, revision } = await client.ok("docx.read_document", args);
  await client.ok("docx.replace_section", { ...args, markdown, revision });
  assert.deepEqual([stored.blocks, stored.revision], [before, revision]);
  return { ...args, markdown, revision };
}

Deno.test("a read shows merged cells, and writing it back changes nothing", async () => {
  await using client = await connectTestClient();
  const table = createTableBlock(["a", "", "b"], ["", "", "c"]);
  table.table.property.merge_info = [{ row_span: 2, col_span: 2 }, ...Array(5).fill({ row_span: 1, col_span: 1 })];
  const { markdown } = await readAndWriteBack(client, table);
  assert.match(markdown, /\| a \| <!-- merged with left --> \| b \|\n.*\n(\| <!-- merged with above --> ){2}\| c \|/);
});

Deno.test("a read shows the numbers and nesting of a list in a cell", async () => {
  await using client = await connectTestClient();
  const table = createTableBlock(["h"], [""]);
  table.childDrafts[1].childDrafts = [
    { ...createOrderedBlock("a"), childDrafts: [createOrderedBlock("b"), createBulletBlock("c")] },
    createOrderedBlock("d"),
  ];
  const { markdown } = await readAndWriteBack(client, table);
  assert.ok(markdown.endsWith("| 1. a<br>\u20031. b<br>\u2003• c<br>2. d |"), markdown);
});

Deno.test("a read shows a diagram's source, which an edit cannot change", async () => {
  await using client = await connectTestClient();
  const widget = createWidget({ data: "graph TD\n  A[开始] --> B" });
  const table = createTableBlock([""]);
  table.childDrafts[0].childDrafts = [widget];
  const args = await readAndWriteBack(client, widget, table);
  assert.match(args.markdown, /> ```mermaid\n> graph TD\n> {3}A\[开始\] --> B\n> ```[^]*read-only: .*graph TD/);
  const { error } = await client.call("docx.replace_section", { ...args, markdown: args.markdown.replace("TD", "LR") });
  assert.match(error.message, /read-only/);
});

Deno.test("a read shows the text of a synced copy, or says that its source is unreadable", async () => {
  await using client = await connectTestClient();
  const childDrafts = [createTextBlock("值班规则"), createBulletBlock("周一")];
  const source = addDocument(client, "Source", { block_type: 49, source_synced: {}, childDrafts });
  const { markdown, document } = await readAndWriteBack(
    client,
    createSyncedCopy(source.token, source.listChildren()[0].block_id),
    createSyncedCopy("missing", "block"),
  );
  assert.match(markdown, /> 值班规则\n>\n> - 周一\n\n\[synced copy from document missing\]/);
  assert.match((await client.call("docx.read_document", { document })).tips, /could not be read/);
});

Deno.test("a read shows the text of OKR and Jira blocks", async () => {
  await using client = await connectTestClient();
  const content = { elements: [{ text_run: { content: "Grow" } }] };
  const { markdown } = await readAndWriteBack(
    client,
    { block_type: 37, okr_objective: { content, progress_rate: { percent: 40 } } },
    { block_type: 41, jira_issue: { key: "APP-7" } },
  );
  assert.match(markdown, /okr objective Grow 40%[^]*jira issue APP-7/);
});

Deno.test("section accepts a heading path, and duplicate headings are reported with their paths", async () => {
  await using client = await connectTestClient();
  const { token: document } = addDocument(client, "T", ...OUTLINE);
  const readSection = (section) => client.call("docx.read_document", { document, section });
  const paths = (await readSection("Risks")).error.candidates.map(({ path }) => path);
  assert.deepEqual(paths, ["1. Plan > Risks", "Review > Cost > 5 > Risks"]);
  for (const section of [paths[0], "plan＞risks", "# Plan > ## Risks"]) {
    assert.match((await readSection(section)).data.markdown, /Vendor/);
  }
  for (const section of [paths[1], "Review > Risks", "Cost > 5"]) {
    assert.match((await readSection(section)).data.markdown, /late fee/);
  }
  assert.equal((await readSection("Risks > Plan")).error.category, "not_found");
  await client.ok("docx.append_content", { document, section: "Plan > Risks", markdown: "New" });
  assert.match((await readSection("Plan")).data.markdown, /New$/);
});

Deno.test("a section that is one heading's text and another's path is ambiguous", async () => {
  await using client = await connectTestClient();
  const headings = [createHeadingBlock(1, "A"), createHeadingBlock(2, "B"), createHeadingBlock(1, "A > B")];
  const { token: document } = addDocument(client, "T", ...headings);
  assert.equal((await client.call("docx.read_document", { document, section: "A > B" })).error.candidates.length, 2);
});

Deno.test("the path that find_text returns selects a section with the match, or is ambiguous", async () => {
  await using client = await connectTestClient();
  const name = fc.string({ unit: fc.constantFrom(..."ab1.>#\\ 一、"), minLength: 1, maxLength: 5 }).filter((text) =>
    text.trim()
  );
  const headings = fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), name), { minLength: 1, maxLength: 6 });
  const property = fc.asyncProperty(headings, async (entries) => {
    const blocks = entries.map(([level, text]) => createHeadingBlock(level, text));
    const { token: document } = addDocument(client, "T", ...blocks, createTextBlock("target"));
    const [{ section }] = (await client.ok("docx.find_text", { document, query: "target" })).items;
    const { data, error } = await client.call("docx.read_document", { document, section });
    assert.ok(error ? error.candidates.length > 1 : data.markdown.endsWith("target"));
  });
  await fc.assert(property, { seed: 13, numRuns: 60 });
});

Deno.test("find_text returns each match with its heading path and block id", async () => {
  await using client = await connectTestClient();
  const longText = createTextBlock(`${"ｘ  ".repeat(500)}late${"y".repeat(500)}`);
  const { token: document } = addDocument(client, "T", longText, ...OUTLINE, createWidget({ data: "A --> Late" }));
  const { items } = await client.ok("docx.find_text", { document, query: "late" });
  assert.deepEqual(items.map(({ section }) => section), [
    undefined,
    "1. Plan > Risks",
    ...Array(2).fill("Review > Cost > 5 > Risks"),
  ]);
  assert.match(items[0].text, /^….{80}late.{80}…$/);
  assert.equal((await client.ok("docx.get_block", { document, block: items[2].block_id })).text, "late fee");
  assert.equal((await client.ok("docx.find_text", { document, query: "late", section: "Plan" })).items.length, 1);
});

Deno.test("document accepts a title, which must be exact and unique for a write", async () => {
  await using client = await connectTestClient();
  for (const title of ["Roadmap", "火星计划 草稿", "Twin doc", "Twin doc"]) {
    addDocument(client, title, createTextBlock(title));
  }
  const appendContent = (document) => client.call("docx.append_content", { document, markdown: "New" });
  assert.equal((await appendContent("roadmap")).error, undefined);
  assert.equal((await client.ok("docx.read_document", { document: "Roadmap" })).markdown, "Roadmap\n\nNew");
  assert.equal((await client.ok("docx.read_document", { document: "火星计划" })).title, "火星计划 草稿");
  assert.deepEqual((await appendContent("火星计划")).error.candidates.map(({ name }) => name), ["火星计划 草稿"]);
  const { candidates } = (await appendContent("Twin doc")).error;
  assert.equal(candidates.length, 2);
  assert.equal((await appendContent(candidates[1].id)).error, undefined);
  assert.equal((await appendContent("不存在的文档")).error.category, "not_found");
});

Deno.test("section matches a heading without its number, emoji or colon, or as the Markdown of a read", async () => {
  await using client = await connectTestClient();
  const { document_id: document } = await client.ok("docx.create_document", {
    title: "周报",
    markdown: "# 第二章 计划\n## 1.1目标\n## 📌 风险\n## 结论：\n## **预算**\n## 负责人[@李四](user:ou_lisi)",
  });
  const cases = [
    ["计划 > 目标", "## 1.1目标"],
    ["风险", "## 📌 风险"],
    ["结论", "## 结论："],
    ["## **预算**", "## **预算**"],
    ["负责人[@李四](user:ou_lisi)", "## 负责人[@李四](user:ou_lisi)"],
  ];
  for (const [section, expected] of cases) {
    assert.equal((await client.ok("docx.read_document", { document, section })).markdown, expected);
  }
});

Deno.test("a title may be in title marks, and find_text ignores spaces beside Chinese characters", async () => {
  await using client = await connectTestClient();
  addDocument(client, "火星预算", createTextBlock("完成 100 万"));
  const { items } = await client.ok("docx.find_text", { document: "《火星预算》", query: "完成100万" });
  assert.deepEqual(items.map(({ text }) => text), ["完成 100 万"]);
});
