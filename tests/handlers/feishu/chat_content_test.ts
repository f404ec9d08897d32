import assert from "node:assert/strict";
import * as fc from "fast-check";
import { connectTestClient } from "../../support/sandbox.ts";

const createPlainText = (content) => ({ tag: "plain_text", content });
const createTextRow = (text) => [{ tag: "text", text }];
const toByteString = (text) => Buffer.from(text).toString("latin1");

async function readMessageText(msg_type, content) {
  const mentions = [{ key: "@_user_1", id: "ou_a", name: "Ann" }];
  const items = [{ message_id: "om_1", msg_type, mentions, body: { content: JSON.stringify(content) } }];
  const intercept = ({ pathname }) => pathname.endsWith("/om_1") ? Response.json({ code: 0, data: { items } }) : null;
  await using client = await connectTestClient({ intercept });
  return (await client.ok("im.get_message", { message: "om_1" })).text;
}

for (
  const [name, type, content, expected] of [
    ["a post's files", "post", {
      content: [createTextRow("见附件")],
      files: [{ file_key: "file_1", file_name: "预算.pdf" }, { file_key: "file_2", file_name: "d", is_folder: true }],
    }, "见附件\n[file 预算.pdf message:om_1/file_1]\n[folder d]"],
    ["a code block that contains a fence", "post", {
      content: [[{ tag: "text", text: "a" }, { tag: "code_block", language: "MARKDOWN", text: "```js\nx\n```\n" }]],
    }, "a\n````markdown\n```js\nx\n```\n````"],
    ["content_v2 in preference to content", "post", {
      content: [createTextRow("a")],
      content_v2: [[{ tag: "md", text: '> a <at user_id="ou_a">A</at> `<at id=x></at>` ![图](img_1)' }]],
    }, "> a @Ann `<at id=x></at>` [image 图 message:om_1/img_1]"],
    ["content if content_v2 is empty", "post", { content: [createTextRow("a")], content_v2: [] }, "a"],
    ["any non-empty locale", "post", {
      zh_cn: { title: "", content: [] },
      ko_kr: { title: "제목", content: [createTextRow("본문")] },
    }, "제목\n본문"],
    ["styles, and a link with brackets", "post", {
      content: [[
        { tag: "text", text: "a ", style: ["bold", "underline"] },
        { tag: "a", text: "[1]", href: "https://example.com/a_(b)" },
      ]],
    }, "<u>**a**</u> [\\[1\\]](<https://example.com/a_(b)>)"],
    [
      "a card's translations and links",
      "interactive",
      {
        card_link: { url: "https://example.com/card" },
        header: {
          title: { tag: "plain_text", i18n: { zh_tw: "標題" } },
          text_tag_list: [{ tag: "text_tag", text: createPlainText("P0") }],
        },
        i18n_elements: {
          zh_tw: [
            { tag: "markdown", content: "[a]($target)", href: { target: { pc_url: "https://example.com/a" } } },
            { tag: "button", text: createPlainText("Go"), url: "", multi_url: { url: "https://example.com/b" } },
            { tag: "img", img_key: "img_1", alt: createPlainText("趋势") },
          ],
        },
      },
      "[card] 標題\nP0\n[a](https://example.com/a)\n[button Go https://example.com/b]\n[image 趋势]\n[link https://example.com/card]",
    ],
    ["a card's form controls", "interactive", {
      elements: [
        { tag: "input", label: createPlainText("原因"), default_value: "出差" },
        { tag: "date_picker", initial_date: "2027-03-02" },
        { tag: "checker", checked: true, text: createPlainText("已读") },
        {
          tag: "select_static",
          initial_option: "2",
          options: [{ text: createPlainText("A"), value: "1" }, { text: createPlainText("B"), value: "2" }],
        },
      ],
    }, "[card] [input 原因 出差]\n[date_picker 2027-03-02]\n[x] 已读\n[select_static A / B (selected)]"],
    ["a card's typed cells, people and chart data", "interactive", {
      elements: [
        {
          tag: "table",
          columns: [{ name: "p", data_type: "persons" }, { name: "o", data_type: "options" }],
          rows: [{ p: ["ou_a"], o: [{ text: "a|b" }, { text: "c" }] }],
        },
        { tag: "markdown", content: "<person id = 'ou_a'></person> <link url='https://example.com'>L</link>" },
        { tag: "chart", chart_spec: { title: { text: "Q1" }, data: { values: [1] } } },
      ],
    }, '[card] p | o\n@Ann | a\\|b, c\n@Ann [L](https://example.com)\n[chart Q1 {"values":[1]}]'],
    ["a card's entities as Markdown escapes", "interactive", {
      elements: [{ tag: "markdown", content: "1&#126;2 `&#42;`" }],
    }, "[card] 1\\~2 `&#42;`"],
    ["the text of an unknown type", "hologram", { title: "T", text: "a" }, "[hologram T\na]"],
  ]
) {
  Deno.test(`a read shows ${name}`, async () => assert.equal(await readMessageText(type, content), expected));
}

async function connectDownloadClient() {
  const download = { header: "" };
  const intercept = ({ pathname }) =>
    pathname.includes("/resources/")
      ? new Response("x", { headers: { "content-disposition": download.header } })
      : null;
  const client = await connectTestClient({ intercept });
  async function sendDownloadedFile(header) {
    download.header = header;
    return (await client.ok("im.send_file", { to: "oc_sales", file: "message:om_plan/file_v3_plan" })).name;
  }
  return Object.assign(client, { sendDownloadedFile });
}

Deno.test("a downloaded file keeps its name in each Content-Disposition encoding", async () => {
  await using client = await connectDownloadClient();
  for (
    const [parameters, expected] of [
      [`filename="${toByteString("季度预算.pdf")}"`, "季度预算.pdf"],
      [`filename=${encodeURIComponent("预算 1.pdf")}`, "预算 1.pdf"],
      [`filename="a.pdf"; filename*=utf-8'zh'${encodeURIComponent("预算.pdf")}`, "预算.pdf"],
      ["filename*=GBK''%D4%A4%CB%E3.pdf", "预算.pdf"],
      ["filename*=unknown''x.pdf; FILENAME = b.pdf ; size=1", "b.pdf"],
      ['filename="a; \\"b\\" 100%25.pdf"', 'a; "b" 100%25.pdf'],
      ['filename="café.pdf"', "café.pdf"],
    ]
  ) assert.equal(await client.sendDownloadedFile(`attachment; ${parameters}`), expected);
});

Deno.test("an arbitrary file name survives raw UTF-8 and filename*", async () => {
  await using client = await connectDownloadClient();
  const names = fc.string({ unit: fc.constantFrom(..."a季é😀;=' \"\\+&"), maxLength: 8 }).map((name) => `a${name}.pdf`);
  await fc.assert(
    fc.asyncProperty(names, fc.boolean(), async (name, isRaw) => {
      const parameter = isRaw
        ? `filename="${toByteString(name.replace(/["\\]/g, "\\$&"))}"`
        : `filename*=UTF-8''${encodeURIComponent(name)}`;
      assert.equal(await client.sendDownloadedFile(`attachment; ${parameter}`), name);
    }),
    { seed: 7, numRuns: 30 },
  );
});
