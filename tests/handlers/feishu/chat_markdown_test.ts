import assert from "node:assert/strict";
import * as fc from "fast-check";
import { getInlineText, parseMarkdown } from "../../../src/markdown/parse.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const IMAGE = "message:om_design/img_v3_login";
const createTextNode = (text, style) => ({ tag: "text", text, ...style && { style } });
const createTextArbitrary = (fragments) =>
  fc.array(fc.constantFrom(...fragments), { maxLength: 14 }).map((parts) => parts.join(""));
const getLastContent = ({ sandbox }) => JSON.parse(sandbox.chats.messages.at(-1).content);

async function sendText(client, text, tool = "im.send_message") {
  const result = await client.call(tool, { to: "oc_project", text });
  assert.equal(result.error, undefined);
  return { ...result, content: getLastContent(client) };
}

Deno.test("text that Feishu's Markdown would misread is sent as literal nodes", async () => {
  await using client = await connectTestClient();
  for (
    const text of ["价格 100~200 元，数量 3~5 个", "2*3*4", "[备注]: 明天交付", "List<String>", "<person id=ou_lisi>"]
  ) {
    assert.deepEqual((await sendText(client, text)).content.zh_cn.content, [[createTextNode(text)]]);
  }
  assert.deepEqual((await sendText(client, "**看 @李四 [a](https://example.com)**")).content.zh_cn.content, [[
    createTextNode("看 ", ["bold"]),
    { tag: "at", user_id: "ou_lisi", style: ["bold"] },
    createTextNode(" ", ["bold"]),
    { tag: "a", text: "a", href: "https://example.com", style: ["bold"] },
  ]]);
  assert.deepEqual((await sendText(client, "````md\n```\n````")).content.zh_cn.content, [[
    { tag: "code_block", language: "md", text: "```" },
  ]]);
});

Deno.test("a tip names each construct that a message cannot express", async () => {
  await using client = await connectTestClient();
  const { tips, content } = await sendText(client, "3. $x_1$ ![a](a.png)\n\n> [!CAUTION]\n> b<sup>2</sup>");
  for (const name of ["equation", "image", "not HTTP", "list", "alert", "superscript"]) {
    assert.match(tips, new RegExp(name));
  }
  assert.deepEqual(content.zh_cn.content.map((nodes) => nodes.map(({ text }) => text).join("")), [
    "3. $x_1$ a (a.png)",
    "",
    "> **CAUTION**\n> b^2",
  ]);
});

Deno.test("Feishu's own tags in a card's table are text", async () => {
  await using client = await connectTestClient();
  const { content } = await sendText(
    client,
    "a|b\n-|-:\n<person id=ou_lisi></person>|<font color=red>1~2 `\\|`<br>@李四",
  );
  assert.equal(
    content.body.elements[0].content,
    "| a | b |\n| --- | --: |\n| &#60;person id=ou_lisi>&#60;/person> | &#60;font color=red>1&#126;2 `\\|`<br><at id=ou_lisi></at> |",
  );
});

Deno.test("an image reference is uploaded once and embedded, in a post and in a card", async () => {
  await using client = await connectTestClient();
  const { uploads } = client.sandbox.chats;
  const { content, tips } = await sendText(client, `看 ![a](${IMAGE})![b](${IMAGE})`);
  const image = { tag: "img", image_key: [...uploads.keys()].at(-1) };
  assert.deepEqual([content.zh_cn.content, uploads.size], [[[createTextNode("看 ")], [image], [image]], 3]);
  assert.deepEqual(uploads.get(image.image_key).bytes, uploads.get("img_v3_login").bytes);
  assert.match(tips, /Sent as the bot/);
  assert.match(client.questions[0], /Images: .*bytes/);
  const card = await sendText(client, `![a](${IMAGE})`, "im.send_card");
  assert.equal(card.content.body.elements[0].content, `![a](${[...uploads.keys()].at(-1)})`);
});

Deno.test("an image is not uploaded for a chat outside writeTargets", async () => {
  await using client = await connectTestClient({ app: { writeTargets: ["oc_sales"] } });
  const { error } = await client.call("im.send_message", { to: "oc_project", text: `![a](${IMAGE})` });
  assert.deepEqual([error.subtype, client.sandbox.chats.uploads.size], ["target_not_allowed", 2]);
  await client.ok("im.send_message", { to: "oc_sales", text: `![a](${IMAGE})` });
});

/** Stores `content` as a message of the bot, applies `edit` to the text that a read returns, and writes it back. */
async function editMessage(msg_type, content, edit) {
  await using client = await connectTestClient({ as: null });
  const { message_id: message } = await client.ok("im.send_message", { to: "oc_project", text: "a" });
  Object.assign(client.sandbox.chats.messages[0], { msg_type, content: JSON.stringify(content) });
  const { text } = await client.ok("im.get_message", { message });
  await client.ok("im.update_message", { message, text: edit(text) });
  return getLastContent(client);
}

Deno.test("editing one word of a post keeps its title, styles, mentions, emoji and images", async () => {
  const createPost = (day) => ({
    zh_cn: {
      title: "周报",
      content: [
        [{ tag: "at", user_id: "all" }, { tag: "at", user_id: "ou_lisi" }, createTextNode("光 a*b*c")],
        [createTextNode("")],
        [createTextNode(`by ${day}`, ["bold", "underline"]), { tag: "emotion", emoji_type: "OK" }],
        [{ tag: "img", image_key: "img_v3_login" }],
      ],
    },
  });
  assert.deepEqual(
    await editMessage("post", createPost("Friday"), (text) => text.replace("Friday", "Monday")),
    createPost("Monday"),
  );
});

Deno.test("editing one word of a Markdown post keeps its structure, and a text message stays literal", async () => {
  const createPost = (word) => ({
    zh_cn: {
      content: [[{
        tag: "md",
        text: `- **a** <at user_id="all"></at> [b](https://example.com)\n- ${word}\n\`\`\`go\nx\n\`\`\``,
      }]],
    },
  });
  const replaceWord = (text) => text.replace("Friday", "Monday");
  assert.deepEqual(await editMessage("post", createPost("Friday"), replaceWord), createPost("Monday"));
  assert.deepEqual(await editMessage("text", { text: "# a*b*c Friday" }, replaceWord), { text: "# a*b*c Monday" });
});

Deno.test("a card's Markdown has the same visible text as the input", async () => {
  await using client = await connectTestClient();
  const listTexts = (blocks) =>
    blocks.flatMap(({ type, children = [], value }) =>
      /paragraph|heading/.test(type) ? getInlineText(children) : value ?? listTexts(children)
    );
  const getVisibleText = (markdown) => listTexts(parseMarkdown(markdown).children).join("").replace(/[\s\u200b]/g, "");
  const fragments = [
    ..."a中1*_~`\\<>&#[]()!：.\n ",
    "**",
    "~~",
    "&lt;",
    "\n- ",
    "\n> ",
    "\n1. ",
    "[a](https://example.com)",
  ];
  await fc.assert(
    fc.asyncProperty(createTextArbitrary(fragments), async (fragment) => {
      const text = `a ${fragment}`;
      const { content, tips } = await sendText(client, text, "im.send_card");
      if (!tips) assert.equal(getVisibleText(content.body.elements[0].content), getVisibleText(text));
    }),
    { seed: 7, numRuns: 150 },
  );
});

Deno.test("no text produces mention markup for anyone but the reported members", async () => {
  await using client = await connectTestClient();
  const fragments = [
    ...[
      "<",
      "&lt;",
      "at",
      " id=all>",
      "**",
      "~~",
      "@李四 ",
      "@",
      "all",
      "_all ",
      "\\",
      "`",
      "\n",
      "|",
      "\n|-|\n",
      "# ",
    ],
    ...["\ufdd0", "&#xfdd0;", "<!---->"],
  ];
  await fc.assert(
    fc.asyncProperty(createTextArbitrary(fragments), async (text) => {
      const { data, content } = await sendText(client, `a ${text}`);
      const json = JSON.stringify(content);
      const rest = json.replace(/<at (id=ou_lisi|user_id=\\"ou_lisi\\")><\/at>|"tag":"at","user_id":"ou_lisi"/g, " ");
      assert.doesNotMatch(rest, /<at\b|@_all\b|\ufdd0|"tag":"at"/);
      assert.equal(rest !== json, data.mentioned?.length > 0);
    }),
    { seed: 7, numRuns: 200 },
  );
});

Deno.test("editing a post does not convert a literal @name to a mention, or literal asterisks to italics", async () => {
  const replaceDay = (text) => text.replace("周五", "周六");
  const createListPost = (day) => ({ zh_cn: { content: [[createTextNode("- "), createTextNode(`*a* ${day}`)]] } });
  assert.deepEqual(await editMessage("post", createListPost("周五"), replaceDay), createListPost("周六"));
  const createMarkdownPost = (day) => ({
    zh_cn: { content: [[{ tag: "md", text: `- 转述 @李四 ${day}\n- <at user_id="ou_lisi"></at> \`@李四\`` }]] },
  });
  assert.deepEqual(await editMessage("post", createMarkdownPost("周五"), replaceDay), createMarkdownPost("周六"));
});

Deno.test("a document's mention and placeholder are sent as their labels", async () => {
  await using client = await connectTestClient();
  const { content, tips } = await sendText(client, "[@李四](user:ou_lisi) 见[whiteboard](block:blk1)");
  assert.deepEqual(content.zh_cn.content, [[{ tag: "md", text: "@李四 见whiteboard" }]]);
  assert.match(tips, /notifies nobody/);
});

Deno.test("editing a text message does not convert a literal @name to a mention", async () => {
  for (const prefix of ["", "a*b "]) {
    const content = await editMessage(
      "text",
      { text: `${prefix}转述 @李四 周五` },
      (text) => text.replace("周五", "周六"),
    );
    assert.match(JSON.stringify(content), /转述 @李四 周六/);
  }
});
