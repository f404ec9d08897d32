import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createHeadingBlock, createMention, createStyledRun } from "../../../src/sandbox/feishu/documents/drafts.ts";
import { createDocumentFixture, rewriteDocument, snapshotBlocks } from "../../support/documents.ts";

const PROPERTY_OPTIONS = { seed: 1, numRuns: 100 };
/** Becomes a unique word such as `w12w`, so that an edit of the Markdown identifies its block. */
const WORD_TEMPLATE = "w#w";
const BLOCK_TYPES = {
  text: 2,
  heading2: 4,
  bullet: 12,
  ordered: 13,
  code: 14,
  quote: 15,
  todo: 17,
  callout: 19,
  grid: 24,
  grid_column: 25,
  table: 31,
  table_cell: 32,
  quote_container: 34,
};

const createDraft = (type, data, childDrafts = []) => ({ block_type: BLOCK_TYPES[type], [type]: data, childDrafts });
const createList = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength });

const runStyle = fc.record({
  bold: fc.constant(true),
  text_color: fc.integer({ min: 1, max: 7 }),
  background_color: fc.integer({ min: 1, max: 15 }),
  comment_ids: fc.constantFrom(["1"], ["2", "3"]),
  link: fc.constant({ url: encodeURIComponent("https://example.com/a_(b)") }),
}, { requiredKeys: [], noNullPrototype: true });
const wordRun = fc.tuple(fc.constantFrom("", " ", "预算 ", "😀 ", "a*b "), runStyle)
  .map(([prefix, style]) => createStyledRun(`${prefix}${WORD_TEMPLATE} ok`, style));
const otherElement = fc.constantFrom(
  createMention("ou_lisi"),
  {
    mention_doc: {
      token: "doxcnA",
      obj_type: 22,
      url: "https%3A%2F%2Fexample.feishu.cn%2Fdocx%2FdoxcnA",
      title: "Spec",
    },
  },
  { equation: { content: "x^2\n" } },
  { reminder: { create_user_id: "ou_lisi", expire_time: "1800000000000", notify_time: "1800000000000" } },
  { text_run: { content: " and\nthen " } },
);
const elements = createList(
  fc.tuple(wordRun, createList(otherElement, 0, 1), fc.constant({ text_run: { content: "，" } })),
  1,
  2,
)
  .map((groups) => groups.flat(2));
const createTextBlocks = (types, children = fc.constant([])) =>
  fc.tuple(fc.constantFrom(...types), elements, fc.constantFrom(1, 2), children)
    .map(([type, elements, align, children]) => createDraft(type, { elements, style: { align } }, children));
const leaf = createTextBlocks(["text", "bullet", "todo"]);
const leaves = createList(leaf, 1, 2);
const table = fc.tuple(fc.integer({ min: 2, max: 3 }), fc.integer({ min: 1, max: 3 })).chain((
  [row_size, column_size],
) =>
  createList(leaves, row_size * column_size, row_size * column_size).map((cells) =>
    createDraft(
      "table",
      { property: { row_size, column_size, column_width: Array(column_size).fill(150) } },
      cells.map((cell) => createDraft("table_cell", {}, cell)),
    )
  )
);
const block = fc.oneof(
  createTextBlocks(["text", "heading2", "quote"]),
  createTextBlocks(
    ["text", "bullet", "ordered", "todo"],
    createList(createTextBlocks(["bullet"], createList(leaf, 0, 1)), 0, 2),
  ),
  fc.constant(createDraft("text", { elements: [{ text_run: { content: "" } }] })),
  wordRun.map((run) => createDraft("code", { elements: [run], style: { language: 49, wrap: false } })),
  leaves.map((children) => createDraft("callout", { background_color: 3, emoji_id: "bulb" }, children)),
  leaves.map((children) => createDraft("quote_container", {}, children)),
  createList(leaves, 2, 2).map((columns) =>
    createDraft(
      "grid",
      { column_size: 2 },
      columns.map((children) => createDraft("grid_column", { width_ratio: 50 }, children)),
    )
  ),
  table,
);

function createFixture(drafts, editJson = (json) => json) {
  let wordCount = 0;
  const json = JSON.stringify(drafts).replaceAll(WORD_TEMPLATE, () => `w${wordCount++}w`);
  const content = [createHeadingBlock(1, "S"), ...JSON.parse(editJson(json))];
  return { wordCount, ...createDocumentFixture({ content, app: { maxResultChars: 1_000_000 } }) };
}

async function assertUndoRestores(fixture, result, original) {
  assert.equal((await fixture.undo(result)).error, undefined);
  assert.deepEqual([...snapshotBlocks(fixture.document)], [...original]);
}

Deno.test("changing one word changes only that word, and the undo restores it", async () => {
  await fc.assert(
    fc.asyncProperty(
      createList(block, 1, 5),
      fc.nat(),
      fc.constantFrom("changed", "新词", "w0wx"),
      async (drafts, seed, replacement) => {
        const fixture = createFixture(drafts);
        fc.pre(fixture.wordCount > 0);
        const replaceWord = (text) => text.replace(`w${seed % fixture.wordCount}w`, replacement);
        const original = snapshotBlocks(fixture.document);
        const result = await rewriteDocument(fixture, replaceWord);
        assert.equal(result.error, undefined);
        // The sandbox assigns ids in sequence, so the expected document has the same ones.
        assert.deepEqual([...snapshotBlocks(fixture.document)], [
          ...snapshotBlocks(createFixture(drafts, replaceWord).document),
        ]);
        await assertUndoRestores(fixture, result, original);
      },
    ),
    PROPERTY_OPTIONS,
  );
});

/** Returns the line to insert before `line`: a sibling list item, a table row or a paragraph. */
function createSiblingLine(line) {
  if (line.startsWith("|")) return line.replace(/[^|]+/g, " new ");
  const [, indent, marker] = /^([> ]*)(- \[ \] |- |\d+\. )?/.exec(line);
  return marker ? `${indent}${marker}new` : `${indent}new\n${indent}`;
}

Deno.test("inserting a paragraph, list item or table row changes no other block, and the undo removes it", async () => {
  await fc.assert(
    fc.asyncProperty(createList(block, 1, 5), fc.nat(), async (drafts, seed) => {
      const fixture = createFixture(drafts);
      const lines = (await fixture.call("read_document")).data.markdown.split("\n");
      const indexes = [...lines.keys()].filter((index) =>
        /w\d+w/.test(lines[index]) && !/^(```|\| ---)/.test(lines[index + 1] ?? "")
      );
      fc.pre(indexes.length > 0);
      const index = indexes[seed % indexes.length];
      const original = snapshotBlocks(fixture.document);
      const isLegacyQuote = fixture.document.blocks.some(({ quote }) =>
        JSON.stringify(quote)?.includes(/w\d+w/.exec(lines[index])[0])
      );
      fc.pre(!isLegacyQuote);
      const markdown = lines.toSpliced(index, 0, createSiblingLine(lines[index])).join("\n");
      const result = await rewriteDocument(fixture, () => markdown);
      assert.equal(result.error, undefined);
      const omitTables = (blocks) =>
        [...blocks].filter(([id]) => original.has(id)).map(([id, block]) => block.type === "table" ? id : [id, block]);
      assert.deepEqual(omitTables(snapshotBlocks(fixture.document)), omitTables(original));
      const normalizeMarkdown = (text) => text.replace(/\d+\. |[\s>]/g, "");
      assert.equal(normalizeMarkdown((await fixture.call("read_document")).data.markdown), normalizeMarkdown(markdown));
      await assertUndoRestores(fixture, result, original);
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("rewriting any Markdown to any other reads back as if it had been created, and the undo reverses it", async () => {
  const createTable = (rows) =>
    rows.map((cells) => `|${cells.join("|")}|`).toSpliced(1, 0, "|-".repeat(rows[0].length) + "|").join("\n");
  const cell = fc.constantFrom("a", "b", "c d", " ", "**a**", "a<br>b", "a<br><br>c d");
  const tables = fc.integer({ min: 1, max: 3 }).chain((width) => createList(createList(cell, width, width), 1, 4)).map(
    createTable,
  );
  const texts = fc.constantFrom(
    "a",
    "a b",
    "a **b** c",
    "## a",
    "- a",
    "- a\n  - b",
    "- [x] a",
    "> a",
    "> a\n>\n> - b",
    "```\na\n```",
    "---",
  );
  const markdown = createList(fc.oneof(texts, tables), 0, 4).map((items) => ["# S", ...items].join("\n\n"));
  await fc.assert(
    fc.asyncProperty(markdown, markdown, async (before, after) => {
      const [fixture, expected] = [0, 1].map(() => createDocumentFixture({ content: [] }));
      const readMarkdown = async ({ call }) => (await call("read_document")).data.markdown;
      await fixture.call("append_content", { markdown: before });
      await expected.call("append_content", { markdown: after });
      const original = await readMarkdown(fixture);
      const result = await rewriteDocument(fixture, () => after);
      assert.deepEqual([result.error, await readMarkdown(fixture)], [undefined, await readMarkdown(expected)]);
      if (original === await readMarkdown(expected)) return;
      assert.deepEqual([(await fixture.undo(result)).error, await readMarkdown(fixture)], [undefined, original]);
    }),
    PROPERTY_OPTIONS,
  );
});
