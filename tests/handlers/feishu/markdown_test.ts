import assert from "node:assert/strict";
import * as fc from "fast-check";
import { diffNodes } from "../../../handlers/feishu/docx/diff.ts";
import { createNode, getPlainText } from "../../../handlers/feishu/docx/blocks.ts";
import { parseMarkdown } from "../../../handlers/feishu/docx/markdown/parse.ts";
import { renderMarkdown } from "../../../handlers/feishu/docx/markdown/render.ts";
import { replaceInElements } from "../../../handlers/feishu/docx/text_diff.ts";

const PROPERTY_OPTIONS = { seed: 4, numRuns: 400 };
const parseSilently = (markdown) => parseMarkdown(markdown, () => {});
const createRun = (content, style) => ({ text_run: style ? { content, text_element_style: style } : { content } });
const parseElements = (markdown) => parseSilently(markdown)[0].data.elements;

const FRAGMENTS = [
  ..."ab中文，。：1 *_`~[]()<>!#|\\&$-+.=:\"'\n😀",
  "http://",
  "<b>",
  "<br>",
  "&amp;",
  "&#35;",
  "1. ",
  "$$",
  "**",
  "@",
  "＠",
  "<!--",
  "[^1]",
];
const textArbitrary = fc.array(fc.constantFrom(...FRAGMENTS), { minLength: 1, maxLength: 6 }).map((fragments) =>
  fragments.join("")
);
const alwaysTrue = fc.constant(true);
const style = fc.record({
  bold: alwaysTrue,
  italic: alwaysTrue,
  strikethrough: alwaysTrue,
  underline: alwaysTrue,
  inline_code: alwaysTrue,
  link: fc.constant({ url: encodeURIComponent("https://example.com/a_(b)?c=$1&copy;&d=%20") }),
}, { requiredKeys: [] });
const element = fc.oneof(
  { weight: 4, arbitrary: textArbitrary.map((content) => createRun(content)) },
  {
    weight: 2,
    arbitrary: fc.tuple(textArbitrary, fc.constantFrom("bold", "italic", "strikethrough")).map(([content, styleName]) =>
      createRun(content, { [styleName]: true })
    ),
  },
  { weight: 2, arbitrary: fc.tuple(textArbitrary, style).map(([content, style]) => createRun(content, style)) },
  fc.constantFrom({ mention_user: { user_id: "ou_a" } }, { equation: { content: "x_1 * y^2" } }),
);
// Leading and trailing whitespace is the only content that a round trip drops.
const elements = fc.array(element, { minLength: 1, maxLength: 4 }).filter((items) =>
  !/^\s/.test(items[0].text_run?.content ?? "") && !/\s$/.test(items.at(-1).text_run?.content ?? "")
);
const createBlockArbitrary = (type) => elements.map((elements) => createNode(type, { elements }));
const { blocks } = fc.letrec((tie) => {
  const childrenArbitrary = fc.oneof({ maxDepth: 2, depthIdentifier: "tree" }, fc.constant([]), tie("blocks"));
  const item = fc.tuple(fc.constantFrom("bullet", "ordered", "todo"), elements, fc.boolean(), childrenArbitrary).map((
    [type, elements, done, children],
  ) => createNode(type, type === "todo" ? { elements, style: { done } } : { elements }, children));
  const cell = createBlockArbitrary("text").map((text) => createNode("table_cell", {}, [text]));
  const block = fc.oneof(
    createBlockArbitrary("text"),
    fc.integer({ min: 1, max: 6 }).chain((level) => createBlockArbitrary(`heading${level}`)),
    item,
    fc.tuple(textArbitrary, fc.constantFrom(1, 9, 63, 75)).map(([code, language]) =>
      createNode("code", { elements: [createRun(`x${code}x`)], style: { language } })
    ),
    fc.tuple(createBlockArbitrary("text"), childrenArbitrary).map(([first, rest]) =>
      createNode("quote_container", {}, [first, ...rest])
    ),
    fc.tuple(createBlockArbitrary("text"), fc.constantFrom(1, 3, 4, 5, 6)).map(([text, background_color]) =>
      createNode("callout", { background_color }, [text])
    ),
    fc.array(cell, { minLength: 4, maxLength: 4 }).map((cells) =>
      createNode("table", { property: { row_size: 2, column_size: 2, header_row: true } }, cells)
    ),
    fc.constantFrom(createNode("divider"), { ...createNode("image"), source: "media:box1" }, {
      ...createNode("placeholder"),
      id: "b1",
    }),
  );
  return { blocks: fc.array(block, { minLength: 1, maxLength: 3 }) };
});

/** Expands text runs to styled characters, because run boundaries are not significant. */
function normalizeNode({ type, id, source, data: { elements, ...data }, children }) {
  const characters = elements?.flatMap(({ text_run, ...other }) =>
    text_run ? [...text_run.content].map((character) => ({ character, ...text_run.text_element_style })) : other
  );
  return { type, id, source, data, characters, children: children.map(normalizeNode) };
}

Deno.test("blocks round-trip through Markdown", async () => {
  await fc.assert(
    fc.property(blocks, (nodes) => {
      const markdown = renderMarkdown(nodes);
      const parsed = parseSilently(markdown);
      assert.deepEqual(parsed.map(normalizeNode), nodes.map(normalizeNode), JSON.stringify(markdown));
      assert.deepEqual(diffNodes(nodes, parsed), []);
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("common Markdown is unchanged by parsing and rendering", () => {
  const markdown = [
    "# 计划",
    "A **bold**, *slanted*, ~~gone~~ and `coded` [link](https://example.com/a?b=1), snake_case and $5.",
    "- one\n  - two\n    1. three\n    2. four\n- [x] done\n- [ ] open",
    "> quoted\n>\n> - item",
    "> [!NOTE]\n>\n> Mind this.",
    "```typescript\nconst a = `*`;\n\nlet b;\n```",
    "| a | b |\n| --- | --- |\n| 1 \\| 2 | x<br>y |",
    "![架构](media:box1)",
    "---",
  ].join("\n\n");
  assert.equal(renderMarkdown(parseSilently(markdown)), markdown);
  assert.equal(renderMarkdown(parseSilently(markdown.replaceAll("\n", "\r\n"))), markdown);
});

Deno.test("Chinese text keeps its bold, its ranges and its bare links", () => {
  assert.deepEqual(parseElements("**注意：**请在3~5天或7~9天内看https://example.com/a_b，谢谢"), [
    createRun("注意：", { bold: true }),
    createRun("请在3~5天或7~9天内看"),
    createRun("https://example.com/a_b", { link: { url: "https%3A%2F%2Fexample.com%2Fa_b" } }),
    createRun("，谢谢"),
  ]);
});

Deno.test("Chinese bold ends at its closing delimiter, regardless of the adjacent text", () => {
  const bold = { bold: true };
  assert.deepEqual(parseElements("**注意：**请看**重点**。"), [
    createRun("注意：", bold),
    createRun("请看"),
    createRun("重点", bold),
    createRun("。"),
  ]);
  assert.deepEqual(parseElements("**`a*b`：**后~~旧：~~新"), [
    createRun("a*b", { ...bold, inline_code: true }),
    createRun("：", bold),
    createRun("后"),
    createRun("旧：", { strikethrough: true }),
    createRun("新"),
  ]);
});

Deno.test("a bare link includes its underscores and parentheses", () => {
  for (const url of ["https://a.cn/__init__.py", "https://a.cn/wiki/Go_(game)"]) {
    assert.deepEqual(parseElements(`(${url})`), [
      createRun("("),
      createRun(url, { link: { url: encodeURIComponent(url) } }),
      createRun(")"),
    ]);
  }
});

Deno.test("text that only resembles markup is preserved", () => {
  const texts = ["[重要]: 明天交", "[^1]: 来源", "3*4*5", "张**、李**", "f(**a), g(**b)", "the <code> tag, or </b>"];
  for (const text of [...texts, "[官网]: https://a.cn"]) {
    assert.equal(parseSilently(text).map(getPlainText).join(), text);
  }
});

Deno.test("a table's row that is longer than its header loses no cell", () => {
  const markdown = renderMarkdown(parseSilently("| a | b |\n|-|-|\n| 1 | 2 \\| 3 | 4 |\n| `x|y` | z |"));
  assert.equal(markdown, "| a | b |  |\n| --- | --- | --- |\n| 1 | 2 \\| 3 | 4 |\n| `x\\|y` | z |  |");
});

Deno.test("front matter, a multi-line equation and named entities are parsed", () => {
  const markdown = renderMarkdown(parseSilently("\ufeff---\ntitle: x\n---\n\n$$\na\n=\nb\n$$\n\na&mdash;b"));
  assert.equal(markdown, "```yaml\ntitle: x\n```\n\n$$a = b$$\n\na—b");
});

Deno.test("unknown HTML and shell variables remain literal text", () => {
  for (const text of ["<script>alert(1)</script>", "List<T> & $HOME/$USER", '<at user_id="all"></at>']) {
    assert.deepEqual(parseElements(text), [createRun(text)]);
  }
});

Deno.test("a reference link resolves to its definition", () => {
  assert.deepEqual(parseElements("[a][1]\n\n[1]: https://a.cn"), [
    createRun("a", { link: { url: "https%3A%2F%2Fa.cn" } }),
  ]);
});

Deno.test("oversized text blocks and tables are split, with a tip", () => {
  const tips = new Set();
  const code = "😀 line\n".repeat(30_000).trim();
  const longText = `x${"😀".repeat(60_000)}`;
  const nodes = parseMarkdown(
    `\`\`\`\n${code}\n\`\`\`\n${longText}\n\n|a|b|\n|-|-|\n${"|1|2|\n".repeat(300)}`,
    (tip) => tips.add(tip),
  );
  const { code: codes, text: texts, table: tables } = Object.groupBy(nodes, ({ type }) => type);
  assert.deepEqual([codes.map(getPlainText).join(""), texts.map(getPlainText).join("")], [code, longText]);
  assert.ok([...codes, ...texts].map(getPlainText).every((text) => text.length <= 100_000 && text.isWellFormed()));
  assert.deepEqual(tables.map(({ data }) => data.property.row_size), [241, 61]);
  assert.equal(tips.size, 2);
});

Deno.test("a long text without blank lines keeps its styles", () => {
  const nodes = parseSilently("a **b** c\n".repeat(20_000));
  assert.equal(nodes.map(getPlainText).join(""), "a b c\n".repeat(20_000).trim());
});

Deno.test("a callout with a code block is converted to a quote", () => {
  assert.equal(parseSilently("> [!TIP]\n> ```\n> x\n> ```")[0].type, "quote_container");
});

Deno.test("Markdown that exceeds a limit is rejected", () => {
  assert.throws(() => parseSilently(`${">".repeat(5000)} a`), /nested more than 32/);
  assert.throws(() => parseSilently(`${"|a".repeat(101)}|\n${"|-".repeat(101)}|`), /101 columns, more than 100/);
  assert.throws(() => parseSilently(`|a|\n|-|\n${"|a".repeat(100)}|\n${"|a|\n".repeat(500)}`), /50200 cells, more/);
});

Deno.test("applying the diff of two node lists transforms the first into the second", async () => {
  const nodes = fc.array(fc.constantFrom("a", "b", "c", "d", "![](media:x)", "[](block:y)")).map((items) =>
    parseSilently(items.join("\n\n"))
  );
  await fc.assert(
    fc.property(nodes, nodes, (before, after) => {
      const edited = [...before];
      for (const { index, removed, added } of diffNodes(before, after).reverse()) {
        edited.splice(index, removed.length, ...added);
      }
      assert.equal(renderMarkdown(edited), renderMarkdown(after));
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("replacing a phrase across runs equals replacing it in the plain text", async () => {
  const letters = fc.string({ unit: fc.constantFrom("a", "b"), minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(fc.array(letters), letters, fc.constantFrom("", "X", "ab"), (texts, phrase, replacement) => {
      const elements = replaceInElements(texts.map((text) => createRun(text)), phrase, replacement);
      assert.equal(getPlainText(createNode("text", { elements })), texts.join("").replaceAll(phrase, replacement));
    }),
    PROPERTY_OPTIONS,
  );
});
