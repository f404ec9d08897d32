import assert from "node:assert/strict";
import * as fc from "fast-check";
import PostalMime from "postal-mime";
import { createMockedToolkit } from "../../support/mock_routes.ts";

const MAIL = { mailbox: "mei@example.com", to: ["bo@example.com"], subject: "Hi" };
const HTML =
  '<div style="color:red">Budget is <b>100</b>&nbsp;元, see <a href="https://example.com/p?a=1">the plan</a> by Friday</div>' +
  '<img src="cid:logo"><table><tr><td>R&amp;D 😀</td><td>周五交付</td></tr></table><ul><li>one</li></ul>';
const encodeBody = (text) => Buffer.from(text).toString("base64url");

async function sendText(text) {
  const { call, getLastMimeMessage } = createMockedToolkit({ "/send": {} });
  const { tips } = await call("mail.send_message", { ...MAIL, text });
  return { ...await PostalMime.parse(getLastMimeMessage()), tips: String(tips) };
}

/** Reads a draft whose body is `html`, and writes back the result of `edit`. */
async function editDraft(edit, html = HTML, plainText = "other") {
  const raw = encodeBody([
    "Content-Type: multipart/related; boundary=b\n",
    "--b\nContent-Type: multipart/alternative; boundary=c\n",
    `--c\nContent-Type: text/plain; charset=utf-8\n\n${plainText}`,
    `--c\nContent-Type: text/html; charset=utf-8\n\n${html}\n--c--`,
    "--b\nContent-Type: image/png\nContent-ID: <logo>\nContent-Disposition: inline; filename=l.png\n\nPNG\n--b--",
  ].join("\n"));
  const message = { raw, body_html: encodeBody(html), body_plain_text: encodeBody(plainText) };
  const { call, getLastMimeMessage, questions } = createMockedToolkit({ "/d1": { draft: { message } } });
  const { data } = await call("mail.read_draft", { draft: "d1" });
  const { tips, error } = await call("mail.update_draft", { draft: "d1", text: edit(data.text) });
  if (error) return { error };
  const mail = await PostalMime.parse(getLastMimeMessage());
  return { ...mail, html: mail.html.trim(), tips: String(tips), question: questions[0] };
}

Deno.test("a mail keeps its text as written", async () => {
  for (
    const [text, expected = text] of [
      ["价格 100~200 元，数量 3~5 个"],
      ["2*3*4"],
      ["[备注]: 明天交付"],
      ["https://example.com/a，谢谢", '<a href="https://example.com/a">https://example.com/a</a>，谢谢'],
      ["**注意：**请 List<String>", "<strong>注意：</strong>请 List&#60;String&#62;"],
      ["[![s](https://example.com/s.svg)](https://example.com/p)", '<a href="https://example.com/p">s</a>'],
    ]
  ) assert.equal((await sendText(text)).html.trim(), `<p>${expected}</p>`);
});

Deno.test("a comment is in neither part of a mail, and a tip names each conversion", async () => {
  const { html, text, tips } = await sendText("a <!-- secret --> $x$ [b](b.md)");
  assert.doesNotMatch(html + text, /secret/);
  assert.match(tips, /equation.*absolute URL.*HTML/);
});

Deno.test("arbitrary Markdown produces only known elements and absolute links", async () => {
  const fragments = [
    ...'<>"[]()!`*\n',
    "<img src=x>",
    "<a href=",
    "</a>",
    "javascript:x",
    "https://a.example",
    "<script>",
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...fragments), { maxLength: 12 }), async (parts) => {
      const { html } = await sendText(`a ${parts.join("")}`);
      const knownTag = /<\/?(?:p|br|em|strong|code|pre|ul|li|hr|blockquote|a)>|<a href="https:[^"<>]*">/g;
      assert.doesNotMatch(html.replace(knownTag, ""), /[<>]/);
    }),
    { seed: 7, numRuns: 100 },
  );
});

Deno.test("editing a draft's text changes only the edited characters of its HTML", async () => {
  for (
    const [before, after, expected = after] of [
      ["Friday", "Monday"],
      ["100", "120"],
      ["周五", "下周一"],
      ["the plan", "a <new> plan", "a &#60;new&#62; plan"],
      ["a=1", "a=2"],
      ["😀", "😀!"],
      [" by Friday", ""],
      ["Friday", "Friday\nThanks", "Friday<br>Thanks"],
      ["Budget", "Hi,\nBudget", "Hi,<br>Budget"],
    ]
  ) {
    const { html, attachments } = await editDraft((text) => text.replace(before, after));
    assert.deepEqual([html, attachments[0].contentId], [HTML.replace(before, expected), "<logo>"]);
  }
});

Deno.test("arbitrary word replacements leave a draft's tags unchanged", async () => {
  const words = fc.subarray(["Budget", "100", "plan", "Friday", "交付", "one"]);
  await fc.assert(
    fc.asyncProperty(words, fc.constantFrom("x", "新", "y z"), async (replacedWords, replacement) => {
      const edit = (source) => replacedWords.reduce((text, word) => text.replace(word, replacement), source);
      assert.equal((await editDraft(edit)).html, edit(HTML));
    }),
    { seed: 7, numRuns: 30 },
  );
});

Deno.test("a rewrite of a formatted draft reports the lost formatting, and a Markdown draft is rendered again", async () => {
  const rewritten = await editDraft(() => "**New**");
  assert.deepEqual([rewritten.html, rewritten.attachments[0].contentId], ["<p><strong>New</strong></p>", undefined]);
  assert.match(rewritten.question, /old styles.*are lost/);
  assert.match(rewritten.tips, /whole body was replaced/);
  const edited = await editDraft((text) => `${text} *b*`, "<p><strong>a</strong></p>", "**a**");
  assert.equal(edited.html, "<p><strong>a</strong> <em>b</em></p>");
  assert.doesNotMatch(edited.tips, /replaced/);
});

Deno.test("a small edit that cannot keep a draft's formatting is refused", async () => {
  const { error } = await editDraft((text) => text.replace("Friday", "**Monday**"));
  assert.match(error.message, /would lose the styles/);
});

Deno.test("a read shows a link that only the HTML part has", async () => {
  const body_html = encodeBody('<a href="https://example.com/pay">Pay</a>');
  const { call } = createMockedToolkit({ "/m1": { message: { body_html, body_plain_text: encodeBody("Pay") } } });
  assert.equal((await call("mail.read_message", { message: "m1" })).data.text, "(https://example.com/pay) Pay");
});

/** Reads a template whose body is `content`, and writes back the result of `edit`. */
async function editTemplate(content, edit, isPlainText = false) {
  const template = { name: "通知", template_content: content, is_plain_text_mode: isPlainText };
  const { call, sent } = createMockedToolkit({ "/7300000000000000001": { template } });
  const args = { mailbox: MAIL.mailbox, template: "7300000000000000001" };
  const { text } = (await call("mail.read_template", args)).data;
  const { error } = await call("mail.update_template", { ...args, text: edit(text) });
  return { text, error, ...sent.at(-1).body?.template };
}

Deno.test("editing a template's text changes only the edited characters, and new Markdown is refused", async () => {
  for (const replacement of ["Monday", "Friday~~", "138****1234"]) {
    const { template_content } = await editTemplate(HTML, (text) => text.replace("Friday", replacement));
    assert.equal(template_content, HTML.replace("Friday", replacement));
  }
  const { error } = await editTemplate(HTML, (text) => text.replace("Friday", "**Friday**"));
  assert.match(error.message, /would lose the styles/);
});

Deno.test("editing an unformatted template keeps its Markdown characters literal", async () => {
  const replaceDay = (text) => text.replace("周五", "周六");
  const html = "<div># 长*宽*高</div><div>周五</div>";
  assert.equal((await editTemplate(html, replaceDay)).template_content, replaceDay(html));
  const plain = await editTemplate("# 长*宽*高\n周五", replaceDay, true);
  assert.deepEqual([plain.template_content, plain.is_plain_text_mode], ["# 长*宽*高\n周六", true]);
  const styled = await editTemplate("周五", () => "**周六**", true);
  assert.deepEqual([styled.template_content.trim(), styled.is_plain_text_mode], [
    "<p><strong>周六</strong></p>",
    false,
  ]);
});

Deno.test("text that is inserted after a link is not part of the link", async () => {
  const html = '<div style="color:red">见<a href="https://example.com/a"><b>方案</b></a>。</div>';
  const { template_content } = await editTemplate(html, (text) => text.replace("方案", "方案，周五回复"));
  assert.equal(template_content, html.replace("</a>", "</a>，周五回复"));
});

Deno.test("a read has one line for each list item and table row", async () => {
  const html = '<ol start="2"><li><div>甲</div><ul><li>子项</li></ul></li><li>乙</li></ol>' +
    "<table><tr><td><div>张三</div></td><td><p>5</p></td></tr></table>";
  assert.match((await editTemplate(html, (text) => text)).text, /^2\. 甲\n+\* 子项\n3\. 乙\n+张三 \| 5$/);
});

Deno.test("list items are edited, inserted and deleted in place", async () => {
  const oldItems = ["10 个", "采购", "验收", "付款"];
  for (const tag of ["ol", "ul"]) {
    const createHtml = (items) =>
      `<div style="color:red">事项</div><${tag}>${items.map((item) => `<li>${item}</li>`).join("")}</${tag}>`;
    for (
      const items of [
        oldItems.with(0, "20 个"),
        oldItems.toSpliced(1, 1),
        oldItems.toSpliced(1, 0, "询价"),
        [...oldItems, "归档"],
      ]
    ) {
      const lines = items.map((item, index) => `${tag === "ol" ? `${index + 1}.` : "*"} ${item}`);
      const { template_content } = await editTemplate(createHtml(oldItems), () => `事项\n\n${lines.join("\n")}`);
      assert.equal(template_content, createHtml(items));
    }
  }
});

Deno.test("a document's mention is sent as its label", async () => {
  assert.equal((await sendText("[@李四](user:ou_lisi)")).html.trim(), "<p>@李四</p>");
});

Deno.test("an empty table cell is filled in place", async () => {
  for (const cell of ["<td>%</td>", "<td><div>%<br></div></td>"]) {
    const createHtml = (amount) =>
      `<table style="color:red"><tr><td>张三</td>${cell.replace("%", amount)}<td>已批</td></tr></table>`;
    const { template_content } = await editTemplate(createHtml(""), () => "张三 | 100 | 已批");
    assert.equal(template_content.replace("> ", ">"), createHtml("100"));
  }
});
