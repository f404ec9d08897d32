import assert from "node:assert/strict";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const LISI = '<at user_id="ou_lisi"></at>';
const TABLE = "| 事项 | 负责 |\n|---|---|\n| 设计 | @李四 |\n\n";
const isSendRequest = ({ pathname }, { method }) => method === "POST" && pathname.endsWith("/im/v1/messages");
const getPostMarkdown = ({ content }) => JSON.parse(content).zh_cn.content[0][0].text;

/** Sends to the project chat. Returns the result, the delivered messages and the approval prompt. */
async function sendToChat(args, { tool = "im.send_message", members = [], ...options } = {}) {
  await using client = await connectTestClient(options);
  client.sandbox.chats.all[0].members.push(...members);
  const result = await client.call(tool, { to: "项目群", ...args });
  return { ...result, sent: client.sandbox.chats.messages, question: client.questions[0] };
}

for (
  const [text, expected = text] of [
    ["@李四 看一下", `${LISI} 看一下`],
    ["请＠李四，还有ok@张三@李四请看", `请${LISI}，还有ok<at user_id="ou_zhangsan"></at>${LISI}请看`],
    ["**a** @ou_lisi", `**a** ${LISI}`],
    ["`@李四` and ``a ` @李四``\n\n```\n@李四\n\n@李四\n```"],
    ["    @李四", "```\n@李四\n```"],
    ["- a\n\n    @李四", `- a\n\n    ${LISI}`],
    [
      "lisi@example.com <https://example.com/@李四> [@李四](https://example.com)",
      "lisi@example.com [https://example.com/@李四](https://example.com/@李四) [@李四](https://example.com)",
    ],
    [
      "https://example.com/app_2027_03.zip，谢谢",
      "[https://example.com/app_2027_03.zip](https://example.com/app_2027_03.zip)，谢谢",
    ],
    ["[![status](https://example.com/s.svg)](https://example.com/pipeline)", "[status](https://example.com/pipeline)"],
    [
      "[a][1] [b](docs/b.md)<!-- c -->\n\n[1]: https://example.com/a(1)",
      "[a](https://example.com/a%281%29) b (docs/b.md)",
    ],
    ["**注意：**请看\n1. a\n   - b", "**注意**：请看\n1. a\n    - b"],
    ["\\@李四", "@李四"],
    ['{"a":1}'],
    ['<at user_id="all"></at> <AT id=ou_lisi> @_all', '＜at user_id="all">＜/at> ＜AT id=ou_lisi> ＠_all'],
    ["# 周报\n![图](https://example.com/a.png)", "**周报**\n[图](https://example.com/a.png)"],
    ["3~5 天"],
  ]
) {
  Deno.test(`${JSON.stringify(text)} is posted as ${JSON.stringify(expected)}`, async () => {
    assert.deepEqual((await sendToChat({ text })).sent.map(getPostMarkdown), [expected]);
  });
}

Deno.test("a mention that matches two members, or is the prefix of a longer name, sends nothing", async () => {
  const duplicateName = await sendToChat({ text: "@王芳 看一下" }, { members: ["ou_wangfang1", "ou_wangfang2"] });
  assert.deepEqual([duplicateName.error.candidates.map(({ id }) => id), duplicateName.sent], [[
    "ou_wangfang1",
    "ou_wangfang2",
  ], []]);
  const longerName = await sendToChat({ text: "@李四光 看一下" });
  assert.deepEqual([longerName.error.subtype, longerName.sent], ["ambiguous", []]);
});

Deno.test("a name that is duplicated in the directory but unique in the chat mentions the member", async () => {
  const { data } = await sendToChat({ to: "销售群", text: "@王芳 看一下" });
  assert.deepEqual(data.mentioned, [{ id: "ou_wangfang2", name: "王芳" }]);
});

Deno.test("the longest Latin name matches, and a partial word does not", async () => {
  const items = [{ member_id: "ou_1", name: "Ann" }, { member_id: "ou_2", name: "Ann Lee" }];
  const intercept = ({ pathname }) =>
    pathname.endsWith("/members") ? Response.json({ code: 0, data: { items } }) : null;
  const { data } = await sendToChat({ text: "@Ann Lee, @Anna and @ann/tools" }, { intercept });
  assert.deepEqual([data.mentioned, data.not_mentioned], [[{ id: "ou_2", name: "Ann Lee" }], ["@Anna", "@ann"]]);
});

Deno.test("non-members and @all remain plain text, and the approval prompt and a tip report it", async () => {
  const { data, sent, question, tips } = await sendToChat({ text: "@王五 @all @所有人" });
  assert.deepEqual([data.not_mentioned, sent.map(getPostMarkdown)], [["@王五", "@all", "@所有人"], [
    "@王五 @all @所有人",
  ]]);
  assert.match(question, /not as mentions \(3\): @王五/);
  assert.match(tips, /mention_all/);
});

Deno.test("mention_all mentions everyone once, at the position of @all or else at the start", async () => {
  const explicit = await sendToChat({ text: "请 @所有人 查收", mention_all: true });
  assert.deepEqual(explicit.sent.map(getPostMarkdown), ['请 <at user_id="all"></at> 查收']);
  const prepended = await sendToChat({ text: "查收", mention_all: true });
  assert.deepEqual(prepended.sent.map(getPostMarkdown), ['<at user_id="all"></at>\n\n查收']);
  assert.match(prepended.question, /Mentions: everyone/);
});

Deno.test("in a direct message only the recipient can be mentioned", async () => {
  const { data } = await sendToChat({ to: "李四", text: "@李四 问一下 @张三" });
  assert.deepEqual([data.mentioned.map(({ id }) => id), data.not_mentioned], [["ou_lisi"], ["@张三"]]);
});

Deno.test("without the scope to list members, a mention by name fails and a mention by id succeeds", async () => {
  const intercept = ({ pathname }) => pathname.endsWith("/members") ? createErrorResponse(99991672) : null;
  const byName = await sendToChat({ text: "@李四 hi" }, { intercept });
  assert.deepEqual([byName.error.subtype, byName.sent], ["missing_app_scope", []]);
  assert.deepEqual((await sendToChat({ text: "@ou_lisi hi" }, { intercept })).sent.map(getPostMarkdown), [
    `${LISI} hi`,
  ]);
});

Deno.test("a NUL character is rejected in text and in card", async () => {
  const card = JSON.stringify({ elements: [{ tag: "markdown", content: "\0all\0" }] });
  for (const result of [await sendToChat({ text: "\0all\0" }), await sendToChat({ card }, { tool: "im.send_card" })]) {
    assert.deepEqual([result.error.category, result.sent], ["validation", []]);
  }
});

Deno.test("six tables, or a card that Feishu rejects, fall back to one post", async () => {
  const intercept = (url, init) =>
    isSendRequest(url, init) && init.body.includes("interactive") ? createErrorResponse(230099) : null;
  for (const count of [1, 6]) {
    const { sent, tips, isError } = await sendToChat({ text: TABLE.repeat(count) }, { intercept });
    assert.deepEqual([isError, sent.map(getPostMarkdown)], [false, [
      `事项 | 负责\n设计 | ${LISI}\n\n`.repeat(count).trimEnd(),
    ]]);
    assert.match(tips, /a table became text lines/);
  }
});

Deno.test("a card with an unknown outcome or a non-content error does not fall back to a post", async () => {
  let attempts = 0;
  const loseResponse = async (url, init, forwardRequest) => {
    if (!isSendRequest(url, init) || !init.body.includes("interactive")) return null;
    return attempts++ === 0 ? (await forwardRequest(), createErrorResponse(230099, 500)) : createErrorResponse(230099);
  };
  const unknownOutcome = await sendToChat({ text: TABLE }, { intercept: loseResponse });
  assert.deepEqual([unknownOutcome.error.subtype, unknownOutcome.sent.length], ["outcome_unknown", 1]);
  const rejectAsMuted = (url, init) =>
    isSendRequest(url, init) && init.body.includes("interactive") ? createErrorResponse(230035) : null;
  const rejected = await sendToChat({ text: TABLE }, { intercept: rejectAsMuted });
  assert.deepEqual([rejected.error.api_code, rejected.sent], [230035, []]);
});

Deno.test("a message over 30 KB is sent untruncated as plain text, and one over 150 KB is rejected", async () => {
  const oversized = await sendToChat({ text: `@李四 ${"字".repeat(11_000)}` });
  assert.deepEqual(oversized.sent.map(({ content }) => JSON.parse(content)), [{
    text: `${LISI} ${"字".repeat(11_000)}`,
  }]);
  assert.match(oversized.tips, /plain text/);
  for (const text of ["字".repeat(50_000), "a".repeat(200_000)]) {
    const { error, sent, question } = await sendToChat({ text });
    assert.deepEqual([error.subtype, sent, question], ["too_large", [], undefined]);
  }
});

Deno.test("the recipient's format selects receive_id_type, and a duplicate name returns candidates with departments", async () => {
  await using client = await connectTestClient();
  for (const to of ["oc_project", "ou_lisi", "lisi@example.com"]) {
    await client.ok("im.send_message", { to, text: "Hi" });
  }
  const types = client.sandbox.requests.flatMap(({ query }) => query.receive_id_type ?? []);
  assert.deepEqual(types, ["chat_id", "open_id", "email"]);
  const { error } = await client.call("im.send_message", { to: "王芳", text: "Hi" });
  assert.deepEqual(error.candidates.map(({ departments }) => departments), [["研发部"], ["销售部"]]);
  const foreign = await client.call("im.send_message", { to: "ou_elsewhere", text: "Hi" });
  assert.match(foreign.error.hint, /belongs to one app/);
  assert.equal(client.sandbox.chats.messages.length, 3);
});

Deno.test("an empty card argument is ignored when text is set", async () => {
  const { sent } = await sendToChat({ text: "Hi", card: {}, buttons: "[]" }, { tool: "im.send_card" });
  assert.deepEqual(sent.map(({ content }) => JSON.parse(content).body.elements), [[{
    tag: "markdown",
    content: "Hi",
  }]]);
});

Deno.test("in card JSON, @name becomes a mention and raw mention markup is escaped", async () => {
  const card = { elements: [{ tag: "div", text: { tag: "lark_md", content: "@李四 <at id=all></at>" } }] };
  const { sent } = await sendToChat({ card }, { tool: "im.send_card" });
  assert.equal(JSON.parse(sent[0].content).elements[0].text.content, "<at id=ou_lisi></at> ＜at id=all>＜/at>");
  const fromTemplate = await sendToChat({ template: "AAq1", variables: { who: "<at id=all></at>" } }, {
    tool: "im.send_card",
  });
  assert.doesNotMatch(fromTemplate.sent[0].content, /<at/);
});

Deno.test("a card with incompatible arguments, or over the size limit, is rejected", async () => {
  for (
    const [args, message] of [
      [{ text: "Hi", variables: { a: 1 } }, /variables requires template/],
      [{ text: "Hi", color: "red" }, /color "red" requires title/],
      [{ template: "AAq1", mention_all: true }, /requires a Markdown element/],
      [{ text: "字".repeat(11_000) }, /too long/],
    ]
  ) assert.match((await sendToChat(args, { tool: "im.send_card" })).error.message, message);
});

Deno.test("a file and an image are copied between chats by reference, subject to writeTargets", async () => {
  await using client = await connectTestClient({ app: { writeTargets: ["oc_sales"] } });
  const { uploads, messages } = client.sandbox.chats;
  const file = "message:om_plan/file_v3_plan";
  await client.ok("im.send_file", { to: "销售群", file });
  await client.ok("im.send_image", { to: "销售群", file: "message:om_design/img_v3_login" });
  const [document, image] = messages.map(({ content }) => uploads.get(Object.values(JSON.parse(content))[0]));
  assert.deepEqual([document, image.bytes], [uploads.get("file_v3_plan"), uploads.get("img_v3_login").bytes]);
  assert.match(client.questions[0], /File: 测试计划.pdf \(674 bytes\)/);
  const { error } = await client.call("im.send_file", { to: "项目群", file });
  assert.deepEqual([error.subtype, uploads.size], ["target_not_allowed", 4]);
});

Deno.test("an upload response without file_key sends no message", async () => {
  const intercept = ({ pathname }) => pathname.endsWith("/im/v1/files") ? Response.json({ code: 0, data: {} }) : null;
  const { error, sent } = await sendToChat({ file: "message:om_plan/file_v3_plan" }, {
    tool: "im.send_file",
    intercept,
  });
  assert.deepEqual([error.message, sent], ["The API response has no file_key.", []]);
});

Deno.test("a write to a message targets its chat, and the approval prompt shows the message", async () => {
  await using client = await connectTestClient({ app: { writeTargets: ["oc_project"] } });
  await client.ok("im.recall_message", { message: "om_approved" });
  assert.match(client.questions[0], /Message: "就用这一版。" from 陈静 in 项目群/);
  const disallowed = await client.call("im.reply_message", { message: "om_contract", text: "Hi" });
  assert.match(disallowed.error.message, /oc_sales is not among them/);
  const previewForward = (message, to) => client.call("im.forward_message", { message, to, dry_run: true });
  assert.equal((await previewForward("om_contract", "oc_project")).isError, false);
  assert.equal((await previewForward("om_design", "oc_sales")).error.subtype, "target_not_allowed");
});

Deno.test("the approval prompt for forwarding a thread shows its messages", async () => {
  await using client = await connectTestClient({ approve: () => false });
  await client.call("im.forward_thread", { thread: "omt_launch", to: "销售群" });
  assert.match(client.questions[0], /Thread: "Atlas 定在.*" from 陈静 in 项目群/);
  assert.match(client.questions[0], /Includes \(3\):[^]*"好，周五回归测试。" from 陈静/);
});

Deno.test("an unreadable message can be recalled, unless writeTargets is set", async () => {
  const intercept = ({ pathname }, { method }) =>
    method === "GET" && /om_/.test(pathname) ? createErrorResponse(99991672) : null;
  await using unrestricted = await connectTestClient({ intercept });
  await unrestricted.ok("im.recall_message", { message: "om_approved" });
  assert.match(unrestricted.questions[0], /Message: om_approved\n/);
  await using restricted = await connectTestClient({ intercept, app: { writeTargets: ["oc_project"] } });
  assert.equal(
    (await restricted.call("im.recall_message", { message: "om_approved" })).error.subtype,
    "missing_app_scope",
  );
});

Deno.test("an edited bot reply is listed in its thread with the new text", async () => {
  await using client = await connectTestClient({ as: null });
  const reply = await client.ok("im.reply_message", { message: "om_plan", text: "收到", in_thread: true });
  await client.ok("im.update_message", { message: reply.message_id, text: "@张三 收到" });
  const { items } = await client.ok("im.list_thread_messages", { thread: "om_plan" });
  assert.deepEqual([items.length, items[1].text, items[1].edited], [2, "@张三 收到", true]);
});
