import assert from "node:assert/strict";
import { createDocumentFixture } from "../../support/documents.ts";

async function appendAndRead(markdown) {
  const { call, sandbox } = createDocumentFixture({ content: [] });
  sandbox.people.all.find(({ name }) => name === "李四").name = "Li Si";
  const result = await call("append_content", { markdown });
  return { ...result, markdown: (await call("read_document", {})).data.markdown };
}

Deno.test("what a document cannot express keeps its text, and a tip names it", async () => {
  const cases = [
    ["[![status](https://a.cn/s.svg)](https://a.cn/ci)", "[status](https://a.cn/ci)", /cannot have a link.*s\.svg/],
    ["![layout](docs/layout.png)", "layout", /Images.*docs\/layout\.png/],
    ["[**Billing**](#billing)", "**Billing**", /Links.*#billing/],
    ["[a](javascript:b)", "a", /Links.*javascript:b/],
    ["a<!-- confirm the price -->", "a", /comments were dropped/],
    ["<details><summary>a</summary>b</details>", "**a**\n\nb", /<details>/],
    ["m<sup>2</sup> H<sub>2</sub>O 1<sup>st</sup>", "m² H₂O 1st", /plain text: st\./],
    ["```mermaid\ngraph TD\n```", "```\ngraph TD\n```", /Diagram source.*mermaid/],
    ["```zig\na\n```", "```\na\n```", /unsupported languages.*zig/],
    ["a\n\n3. b\n4. c", "a\n\n3\\. b\n\n4\\. c", /does not start at 1/],
    ["a[^1]\n\n[^1]: b", "a\\[1\\]\n\n\\[1\\] b", /Footnotes/],
    ["[a]\n\n[a]: https://a.cn\n[b]: https://b.cn", "[a](https://a.cn)", /no link uses.*b\.cn/],
    ["> [!WARNING]\n> ```\n> a\n> ```", "> **WARNING**\n>\n> ```\n> a\n> ```", /converted to a quote/],
    ["@查无此人 a", "\\@查无此人 a", /notify nobody: @查无此人/],
  ];
  for (const [source, expected, tipPattern] of cases) {
    const { markdown, tips } = await appendAndRead(source);
    assert.equal(markdown, expected);
    assert.match(String(tips), tipPattern);
  }
});

Deno.test("an alert keeps its kind, and math its TeX, without a tip", async () => {
  const { markdown, tips } = await appendAndRead("> [!CAUTION]\n> $\\hat{p}_{1} \\in \\{0\\}$ costs $5 and $10");
  assert.equal(markdown, "> [!CAUTION]\n>\n> $$\\hat{p}_{1} \\in \\{0\\}$$ costs $5 and $10");
  assert.deepEqual(tips, []);
});

Deno.test("a full name after @ becomes a mention, except in code, an address or after a backslash", async () => {
  const mention = "[@张三](user:ou_zhangsan)";
  const { markdown } = await appendAndRead(
    "- [ ] @张三 a，@张三请看 @Li Si Today `@张三` \\@张三 a@b.cn @types/node",
  );
  assert.equal(
    markdown,
    `- [ ] ${mention} a，${mention}请看 [@Li Si](user:ou_lisi) Today \`@张三\` \\@张三 a@b.cn @types/node`,
  );
});

Deno.test("a name that several people have is refused before any write", async () => {
  const { error, markdown } = await appendAndRead("@王芳 a");
  assert.match(error.message, /"@王芳" may refer to more than one person/);
  assert.equal(markdown, "");
});

Deno.test("an edit in place mentions a new name, and keeps an existing literal @", async () => {
  const { call } = createDocumentFixture({ content: [] });
  await call("append_content", { markdown: "# A\n\nask \\@张三 today" });
  const { revision } = (await call("read_document", {})).data;
  await call("replace_section", { section: "A", revision, markdown: "ask \\@张三 and @王五 today" });
  const [, { block_id: block }] = (await call("list_child_blocks", {})).data.items;
  assert.match((await call("read_document", {})).data.markdown, /ask \\@张三 and \[@王五\]\(user:ou_wangwu\) today/);
  await call("update_block", { block, text: "ask @张三" });
  assert.match((await call("read_document", {})).data.markdown, /ask \[@张三\]\(user:ou_zhangsan\)$/);
});

Deno.test("a tip names the table columns whose alignment is dropped", async () => {
  assert.match(String((await appendAndRead("项目|金额|状态\n:-|-:|:-:\na|1|b")).tips), /alignment.*: 金额, 状态\./);
  assert.deepEqual((await appendAndRead("a|b\n:-|-\n1|2")).tips, []);
});

Deno.test("a www link, a remark in parentheses and italics inside a word read back", async () => {
  const cases = [
    ["[官网](www.example.com)", "[官网](https://www.example.com)"],
    ["[附件1](见下文)", "\\[附件1\\](见下文)"],
    ["请<i>张三、李四</i>看", "请<i>张三、李四</i>看"],
    ["共<i>3 天</i>假", "共<i>3 天</i>假"],
  ];
  for (const [source, expected] of cases) assert.equal((await appendAndRead(source)).markdown, expected);
});

Deno.test("a new paragraph keeps its indent of ideographic spaces", async () => {
  const { call, document } = createDocumentFixture({ content: [] });
  await call("append_content", { markdown: "\u3000\u3000现通知如下" });
  assert.equal(document.listChildren().at(-1).text.elements[0].text_run.content, "\u3000\u3000现通知如下");
});
