import assert from "node:assert/strict";
import { createWecomTestToolkit } from "../../support/wecom.ts";

async function sendMarkdown(text) {
  const { call, sandbox } = createWecomTestToolkit();
  const result = await call("wecom_message.send_message", { to: ["zhangsan"], text, format: "markdown" });
  return { error: result.error, tips: String(result.tips ?? ""), content: sandbox.messages[0]?.content };
}

for (
  const text of [
    "# 周报\n**完成** [说明](https://example.com/a?b=1) `a**b`",
    '> 事项：<font color="info">**开会**</font>\n> 地点：<font color="warning">3 楼</font>\n\n请准时',
    "100~200, 2*3*4, __init__.py, List<String>, $5 and $10, https://example.com/a_b",
  ]
) {
  Deno.test(`WeCom's own Markdown is sent unchanged: ${text.slice(0, 12)}`, async () => {
    const { content, tips } = await sendMarkdown(text);
    assert.equal(content, text);
    assert.doesNotMatch(tips, /In the message/);
  });
}

for (
  const [text, expectedContent, expectedTip] of [
    ["*a* ~~b~~ x<sup>2</sup>", "a b x^2", /italics became plain text; strikethrough became plain text/],
    ["| a | b |\n| - | - |\n| **1** | 2 |", "a | b\n**1** | 2", /a table became text lines/],
    ["3. a\n   * b\n4. c\n\n- [x] d", "3. a\n  - b\n4. c\n\n- [x] d", /a list became text lines/],
    ["```js\nf(**a)\n\n# b\n```", "`f(**a)`\n\n`# b`", /a code block became inline code/],
    ["![图](https://example.com/a(1).png)", "[图](https://example.com/a%281%29.png)", /an image became a link/],
    ["[![图](https://example.com/a.png)](https://example.com)", "[图](https://example.com)", /an image/],
    ["[a](docs/a.md)", "a (docs/a.md)", /not HTTP\(S\)/],
    ["> [!WARNING]\n> 停机", "> **WARNING**\n> 停机", /an alert became a quote/],
    ["a[^1]\n\n[^1]: b", "a[1]\n\n[1] b", /a footnote became text/],
    ['<font color="red">a</font><font color="info">b</font>', 'a<font color="info">b</font>', /dropped \(font\)/],
    ["\\*\\*a\\*\\* \\[b](c)\n\\# d\n\\> e", "＊＊a＊＊ [b]（c)\n＃ d\n＞ e", /full-width/],
    ["&lt;*a* href=x> <@lina>", "＜a href=x> ＜@lina>", /full-width/],
    ['`<font color="info">`', '`＜font color="info">`', /full-width/],
    ["<b>a\nb</b>", "**a**\n**b**", /HTML was converted/],
  ]
) {
  Deno.test(`Markdown that WeCom cannot express keeps its text, with a tip: ${JSON.stringify(text)}`, async () => {
    const { content, tips } = await sendMarkdown(text);
    assert.equal(content, expectedContent);
    assert.match(tips, expectedTip);
  });
}

Deno.test("WeCom Markdown is refused if the converted text is blank or over 2,048 bytes", async () => {
  assert.match((await sendMarkdown("<!-- a -->")).error.message, /no visible content/);
  const { error, content } = await sendMarkdown("\\`".repeat(700));
  assert.deepEqual([error.subtype, content], ["too_large", undefined]);
});
