import assert from "node:assert/strict";
import { createErrorResponse } from "../../support/sandbox.ts";
import { createClockFixture } from "../../support/sandbox_clock.ts";

const createText = (content) => ({ tag: "plain_text", content });
const LOG_BUTTON = { label: "Log", url: "https://example.com/log" };
const RELEASE_CARD = { title: "Release", color: "red", text: "@张三 **failed**", buttons: [LOG_BUTTON] };

/** Sends the card `cardArgs`. `update` returns the result of `im.update_card`, with the card's JSON afterwards. */
async function sendCard(cardArgs, options = {}) {
  const fixture = createClockFixture({ as: null, ...options });
  const { data: { message_id: message } } = await fixture.call("im.send_card", { to: "oc_project", ...cardArgs });
  const readCard = () => JSON.parse(fixture.sandbox.chats.messages[0].content);
  const updateCard = async (args) => ({
    ...await fixture.call("im.update_card", { message, ...args }),
    card: readCard(),
  });
  return { ...fixture, original: readCard(), update: updateCard };
}

for (
  const [args, applyChange] of [
    [{ title: "Done" }, (card) => card.header.title.content = "Done"],
    [{ color: "green" }, (card) => card.header.template = "green"],
    [{ text: "@李四 ok" }, (card) => card.body.elements[0].content = "<at id=ou_lisi></at> ok"],
    [{ buttons: [{ ...LOG_BUTTON, label: "Open" }] }, (card) => card.body.elements[1].text.content = "Open"],
    [{ remove: ["buttons"] }, (card) => card.body.elements.pop()],
    [{ remove: ["title"] }, (card) => delete card.header],
    [{ title: "<at id=all></at>" }, (card) => card.header.title.content = "＜at id=all>＜/at>"],
  ]
) {
  Deno.test(`a card update keeps everything but ${JSON.stringify(args)}`, async () => {
    const { original, update } = await sendCard(RELEASE_CARD);
    applyChange(original);
    const { state, card } = await update(args);
    assert.deepEqual([state, card], ["done", original]);
  });
}

Deno.test("a card update keeps the other elements, styles and callback buttons of a schema 1.0 card", async () => {
  const callback = { tag: "button", text: createText("Retry"), value: { id: 1 } };
  const link = { tag: "button", text: createText("Log"), type: "primary", url: LOG_BUTTON.url };
  const { original, update } = await sendCard({
    card: {
      header: { title: createText("A"), subtitle: createText("B") },
      elements: [{ tag: "hr" }, { tag: "div", text: createText("old") }, { tag: "action", actions: [link, callback] }],
    },
  });
  const url = "https://example.com/docs";
  original.header.title.content = "C";
  original.elements[1].text = { tag: "lark_md", content: "**new**" };
  original.elements[2].actions = [link, { tag: "button", text: createText("Docs"), url }, callback];
  const { card } = await update({ title: "C", text: "**new**", buttons: [LOG_BUTTON, { label: "Docs", url }] });
  assert.deepEqual(card, original);
});

Deno.test("a card update merges a template's variables, and another template replaces them", async () => {
  const { update } = await sendCard({ template: "AAq1", variables: { build: 1, status: "running" } });
  const { card } = await update({ variables: { status: "done" } });
  assert.deepEqual(card.data, { template_id: "AAq1", template_variable: { build: 1, status: "done" } });
  assert.deepEqual((await update({ template: "AAq1" })).card, card);
  assert.deepEqual((await update({ template: "AAq2" })).card.data, { template_id: "AAq2" });
});

Deno.test("a card update keeps a mention of everyone, and does not add one", async () => {
  const withMention = await sendCard({ text: "@all a", mention_all: true });
  assert.match((await withMention.update({ text: "@all b" })).card.body.elements[0].content, /^<at id=all><\/at> b/);
  const withoutMention = await sendCard({ text: "a" });
  assert.equal((await withoutMention.update({ text: "@all b" })).card.body.elements[0].content, "@all b");
});

const createCard = (elements, header = undefined) => ({ card: { schema: "2.0", header, body: { elements } } });
const NESTED_BUTTON = { tag: "column", elements: [{ tag: "button", text: createText("Log"), url: LOG_BUTTON.url }] };
for (
  const [cardArgs, args, expected] of [
    [createCard(["a", "b"].map((content) => ({ tag: "markdown", content }))), { text: "c" }, /2 separate .*"a", "b"/],
    [createCard([{ tag: "column_set", columns: [NESTED_BUTTON] }]), { buttons: [LOG_BUTTON] }, /layout of .* Log/],
    [createCard([], { title: { ...createText("a"), i18n_content: { en_us: "A" } } }), { title: "b" }, /en_us/],
    [{ card: { i18n_elements: { ja_jp: [{ tag: "hr" }] } } }, { text: "b" }, /translations: ja_jp/],
    [{ template: "AAq1" }, { text: "b" }, /type template, so its layout would be lost/],
    [{ text: "a" }, { color: "red" }, /requires title/],
    [{ text: "a" }, { variables: { a: 1 } }, /variables requires template/],
    [RELEASE_CARD, { title: "a", remove: ["title"] }, /also sets/],
  ]
) {
  Deno.test(`a card update is refused before approval: ${expected.source}`, async () => {
    const { original, update, questions } = await sendCard(cardArgs);
    const questionCount = questions.length;
    const { error, card } = await update(args);
    assert.match(error.message, expected);
    assert.deepEqual([card, questions.length], [original, questionCount]);
  });
}

for (
  const [condition, readMessage] of [
    ["cannot be read", () => createErrorResponse(99991672)],
    ["is returned in the simplified form", (url, sandbox, init) => sandbox.fetch(url.origin + url.pathname, init)],
  ]
) {
  Deno.test(`a card that ${condition} can only be replaced whole`, async () => {
    const { update, sandbox } = await sendCard(RELEASE_CARD, {
      intercept: (url, init) =>
        init.method === "GET" && url.pathname.includes("/messages/") ? readMessage(url, sandbox, init) : undefined,
    });
    assert.match((await update({ text: "b" })).error.message, /would be lost/);
    assert.deepEqual((await update(createCard([{ tag: "hr" }]))).card.body.elements, [{ tag: "hr" }]);
  });
}

Deno.test("a card older than 14 days is refused before approval", async () => {
  const { update, advanceClock, questions } = await sendCard(RELEASE_CARD);
  advanceClock(14 * 86_400_000);
  assert.equal((await update({ title: "a" })).state, "done");
  advanceClock(1);
  const questionCount = questions.length;
  assert.match((await update({ title: "b" })).error.message, /more than 14 days ago/);
  assert.equal(questions.length, questionCount);
});
