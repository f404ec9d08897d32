import assert from "node:assert/strict";
import * as fc from "fast-check";
import { getInlineText, parseInline, parseMarkdown } from "../../src/markdown/parse.ts";

/** Formats `node` as `type:attribute(children)`, and text as itself. */
function formatNode(node) {
  if (node.type === "text") return node.value;
  const attribute = node.url ?? node.alert ?? node.checked ?? node.label ?? node.depth;
  const content = node.rows?.map((row) => row.map(formatNodes).join("|")).join(";") ??
    node.value ?? node.alt ?? formatNodes(node.children ?? []);
  return `${node.type}${attribute === undefined ? "" : `:${attribute}`}(${content})`;
}
const formatNodes = (nodes) => nodes.map(formatNode).join("");

Deno.test("prose that resembles markup is text", () => {
  const texts = [
    "价格 100~200 元，数量 3~5 个",
    "2*3*4 and 2**3**4",
    "[备注]: 明天交付",
    "[备注]: 明天交付，v1.2/beta",
    "$5 and $10, $5-$10, US$5 or 6$",
    "花了$5，还剩10$",
    "${a}${b} $(a)$(b) $HOME/$USER",
    "List<String> and Map<K, V>",
    "wrap it in a <div> or a <table>",
    "<!-- unclosed",
    "__init__.py",
    "start with <!DOCTYPE html>",
    "a[^1] has no definition",
  ];
  for (const text of texts) assert.equal(formatNodes(parseMarkdown(text).children), `paragraph(${text})`);
});

Deno.test("a bare URL ends where the prose resumes", () => {
  const cases = [
    ["https://example.com/search?q=差旅&page=2", "，谢谢"],
    ["https://example.com/wiki/中文", "。"],
    ["https://example.com/2027年预算.pdf", "请查收"],
    ["https://example.com/a_b", "请查收"],
    ["https://example.com", "请查收"],
    ["https://example.com/?a[]=1", ")."],
    ["https://example.com/?a=1", ",谢谢"],
    ["https://example.com/a?id=1", "请填写"],
    ["https://example.com/a?q=差旅&page=2", "请填写"],
    ["https://example.com/a?tag=Q1预算&page=2", "请填写"],
    ["https://example.com/a?q=2027年预算", "。"],
    ["https://example.com/a?城市=北京&p=1", "请填写"],
    ["https://example.com/a?q=差旅#top", "请填写"],
    ["https://example.com/a#1-概述", "。"],
  ];
  for (const [url, suffix] of cases) {
    assert.equal(formatNodes(parseInline(`见${url}${suffix}`)), `见link:${url}(${url})${suffix}`);
  }
});

Deno.test("the extensions of the dialect are parsed", () => {
  const cases = [
    [String.raw`$\hat{p}_{1} \in \{0\}$`, String.raw`paragraph(inlineMath(\hat{p}_{1} \in \{0\}))`],
    ["$$\na\n- b\n$$", "math(a\n- b)"],
    ["请**“确认”**后~~旧：~~新", "paragraph(请strong(“确认”)后delete(旧：)新)"],
    ["> [!CAUTION]\n> a", "blockquote:caution(paragraph(a))"],
    ["- [x] a\n- [ ]", "list(listItem:true(paragraph(a))listItem:false())"],
    ["a[^n]\n\n[^n]: b\n\n    c", "paragraph(afootnoteReference:n())footnoteDefinition:n(paragraph(b)paragraph(c))"],
    ["见[备注]\n\n[备注]: 明天交付", "paragraph(见[备注])paragraph([备注]: 明天交付)"],
    ["a\n<!-- b\n\n# c --> d", "paragraph(a)paragraph(d)"],
    ["<details><summary>a</summary>\n\nb\n\n</details>", "paragraph(strong(a))paragraph(b)"],
    ['<h1><a href="/a?b&amp;c"><img src="x" alt="y"></a></h1>', "heading:1(link:/a?b&c(image:x(y)))"],
    ["<!DOCTYPE html>\n<meta charset=utf-8>\na<br>\nb", "paragraph(abreak()b)"],
    ["<b>a<i>b</b>c</i>", "paragraph(strong(aemphasis(b))emphasis(c))"],
    ["<ul><li>a<li>b</ul>", "list(listItem(paragraph(a))listItem(paragraph(b)))"],
    ["<table><tr><td rowspan=2>a<td>b<tr><td>c</table>", "table(a|b;|c)"],
    ["<pre><code>a\n\n*b* &lt;</code></pre>", "code(a\n\n*b* <)"],
  ];
  for (const [source, expected] of cases) assert.equal(formatNodes(parseMarkdown(source).children), expected);
});

Deno.test("a block has the range of its source lines", () => {
  const { children } = parseMarkdown("# a\r\n\r\nb\r\nc\r\n\r\n```\r\nd\r\n```");
  assert.deepEqual(children.map(({ lines }) => lines), [[0, 1], [2, 4], [5, 8]]);
});

Deno.test("deeply nested emphasis does not overflow the stack", () => {
  assert.equal(getInlineText(parseInline(`${"*".repeat(50_000)}a${"*".repeat(50_000)}`)), "a");
});

Deno.test("random markup parses without an error and keeps its words", async () => {
  const fragments = [
    ..."*_`~[]<>!#|\\&$-:\n \t，",
    ...["WORD", "\n\n", "> ", "- ", "1. ", "    ", "$$", "[^1]", "[^1]: ", "[a]: ", "\n|-|-|\n", "[ ] ", "[!TIP]"],
    ...["b", "code", "table", "tr", "td", "ul", "li", "h1", "pre"].flatMap((name) => [`<${name}>`, `</${name}>`]),
    "https://a.cn/",
  ];
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...fragments), { maxLength: 25, size: "max" }), (parts) => {
      const source = parts.join("");
      assert.equal(JSON.stringify(parseMarkdown(source)).includes("WORD"), source.includes("WORD"));
    }),
    { seed: 13, numRuns: 3000 },
  );
});

Deno.test("multiplication signs, masked names and Windows paths are text", () => {
  const texts = [
    "10cm*20cm*30cm",
    "A4纸*2，签字笔*10",
    "长*宽*高",
    "土地*单价*系数，申请*单价*数量",
    "体积是长*宽*高的结果，金额=单价*数量*折扣*税率",
    "a*b*c and a*b + c*d",
    "unit_price*item_count*rate",
    "长(cm)*宽(cm)*高(cm)",
    "单价*(1+税率)*数量",
    "单价*数量=金额，金额*税率=税额",
    "张*三、李*四",
    String.raw`见 C:\Users\张三\_备份\*.xlsx`,
    String.raw`\\server\share\财务\(旧)`,
  ];
  for (const text of texts) assert.equal(formatNodes(parseInline(text)), text);
  const cases = [
    ["这是*重点*内容，共*3天*。", "这是emphasis(重点)内容，共emphasis(3天)。"],
    [String.raw`C:\\Users\\a\_b \*`, String.raw`C:\Users\a_b *`],
    ["请*务必*确认，提交*周五*之前", "请emphasis(务必)确认，提交emphasis(周五)之前"],
    ["*甲*及*乙*及*丙*", "emphasis(甲)及emphasis(乙)及emphasis(丙)"],
    ["**长*宽*高**", "strong(长*宽*高)"],
    ["*注*：长*宽*高", "emphasis(注)：长*宽*高"],
    ["これは*大切*です", "これはemphasis(大切)です"],
    ["foo*bar* a**b**c", "fooemphasis(bar) astrong(b)c"],
    [String.raw`**D:\资料**`, String.raw`strong(D:\资料)`],
  ];
  for (const [source, expected] of cases) assert.equal(formatNodes(parseInline(source)), expected);
});
