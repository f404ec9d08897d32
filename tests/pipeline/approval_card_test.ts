import assert from "node:assert/strict";
import { feishu, Toolkit } from "../../mod.ts";
import { createHttpApp } from "../../src/mcp/http.ts";
import { Mount } from "../../src/mcp/mount/mod.ts";
import { approveCard, APPROVER, clickButton, countMessages, listCards, parseCard } from "../support/approval_cards.ts";
import { serveOnLoopback, TOKEN, UNSANITIZED, waitUntil } from "../support/hosts.ts";
import { ALL_TOOLS_ENABLED, createErrorResponse, createTestToolkit, NOW } from "../support/sandbox.ts";

const MESSAGE = { to: "张三", text: "The report is due." };
const APPROVAL_TTL_MS = 10 * 60_000;

function createFixture({ app = {}, ...options } = {}) {
  const clock = { now: NOW };
  const errors = [];
  const { sandbox, toolkit } = createTestToolkit({
    app: { events: "websocket", approver: APPROVER, language: "en", ...app },
    approvalWaitMs: 0,
    now: () => clock.now,
    onError: (message) => errors.push(message),
    ...options,
  });
  const sendMessage = (args = MESSAGE) => toolkit.call("im.send_message", args);
  async function requestCard(args = MESSAGE) {
    assert.equal((await sendMessage(args)).state, "waiting");
    return listCards(sandbox).at(-1);
  }
  const countWrites = () => countMessages(sandbox, MESSAGE.text);
  const getStatus = (index = 0) => listCards(sandbox)[index].status;
  const fixture = { sandbox, toolkit, clock, errors, sendMessage, requestCard, countWrites, getStatus };
  return { ...fixture, [Symbol.asyncDispose]: () => toolkit.close() };
}

const isMessagePost = (url, init) => init.method === "POST" && url.pathname.endsWith("/im/v1/messages");
const isCardPost = (url, init) => isMessagePost(url, init) && init.body.includes("mud_approval");
const defineTest = (name, run) => Deno.test(name, UNSANITIZED, run);

defineTest("a click approves one write during the call's wait, and the card shows the outcome", async () => {
  await using fixture = createFixture({ approvalWaitMs: 20_000 });
  const pendingResult = fixture.sendMessage();
  await waitUntil(() => listCards(fixture.sandbox).length > 0);
  const [card] = listCards(fixture.sandbox);
  await approveCard(fixture.sandbox);
  assert.equal((await pendingResult).state, "done");
  assert.equal(fixture.getStatus(), "Done.");
  assert.deepEqual(listCards(fixture.sandbox)[0].buttons, []);
  const response = await clickButton(fixture.sandbox, card, card.approveValue);
  assert.equal(parseCard(response.card.data).status, "Done.");
  assert.equal(fixture.countWrites(), 1);
});

defineTest("the card goes to the approver as the bot, and shows the prompt's text as plain text", async () => {
  for (const language of ["en", "zh"]) {
    await using fixture = createFixture({ app: { language } });
    const args = { to: "张三", text: "**Due** [today](https://example.com) <font color=red>" };
    const { question } = (await fixture.toolkit.call("im.send_message", args, { approve: "later" })).approval;
    const card = await fixture.requestCard(args);
    assert.equal(`${card.title}\n${card.body}`, question.message);
    assert.match(card.status, language === "en" ? /expires on .*10:10/ : /10:10 过期/);
    assert.doesNotMatch(card.content, /markdown|lark_md/);
    assert.equal(fixture.sandbox.requests.findLast(({ path }) => path === "/im/v1/messages").body.receive_id, APPROVER);
    assert.equal(fixture.sandbox.chats.messages.at(-1).sender, fixture.sandbox.app.appId);
  }
});

defineTest("mention markup in a preview is not sent as markup", async () => {
  await using fixture = createFixture();
  await fixture.toolkit.call("task.create_task", { summary: "<at id=all></at>" });
  assert.match(listCards(fixture.sandbox)[0].body, /＜at id=all>＜\/at>/);
});

defineTest("repeated and concurrent calls share one card, and the callback sends no request", async () => {
  await using fixture = createFixture();
  await Promise.all([fixture.requestCard(), fixture.requestCard()]);
  const card = await fixture.requestCard();
  assert.equal(listCards(fixture.sandbox).length, 1);
  const requestCount = fixture.sandbox.requests.length;
  const response = await clickButton(fixture.sandbox, card, card.approveValue);
  assert.match(parseCard(response.card.data).status, /^Approved/);
  assert.equal(fixture.sandbox.requests.length, requestCount);
  // The first decision is final.
  await clickButton(fixture.sandbox, card, card.declineValue);
  assert.equal((await fixture.sendMessage()).state, "done");
  // The consumed card does not approve the next identical call.
  await fixture.requestCard();
  await clickButton(fixture.sandbox, card, card.approveValue);
  await fixture.requestCard();
  assert.deepEqual([fixture.countWrites(), listCards(fixture.sandbox).length], [1, 2]);
});

defineTest("a click with another operator, app, message or card id decides nothing", async () => {
  await using fixture = createFixture();
  const { sandbox } = fixture;
  const card = await fixture.requestCard();
  const otherCard = await fixture.requestCard({ to: "李四", text: "Hello" });
  const event = {
    operator: { open_id: APPROVER },
    action: { tag: "button", value: card.approveValue },
    context: { open_message_id: card.messageId },
  };
  const emitClick = async (overrides, header) =>
    (await sandbox.events.emit("card.action.trigger", { ...event, ...overrides }, header)).response;
  const responses = [
    await clickButton(sandbox, card, card.approveValue, "ou_zhangsan"),
    await clickButton(sandbox, otherCard, card.approveValue),
    await clickButton(sandbox, card, { ...card.approveValue, mud_approval: "0".repeat(32) }),
    await clickButton(sandbox, card, { ...card.approveValue, approved: "true" }),
    await emitClick({ operator: { user_id: "chenjing" } }),
    await emitClick({ context: {} }),
    await emitClick({}, { app_id: "cli_other" }),
  ];
  for (const response of responses) assert.equal(response?.card, undefined);
  assert.match(responses[0].toast.content, /Only the approver/);
  assert.equal((await fixture.sendMessage()).state, "waiting");
  assert.ok((await emitClick({})).card);
  assert.equal((await fixture.sendMessage()).state, "done");
});

defineTest("neither a reply, a reaction nor the card's value as a ticket approves", async () => {
  await using fixture = createFixture();
  const { toolkit } = fixture;
  const card = await fixture.requestCard();
  const options = { approve: () => true };
  const message = card.messageId;
  assert.equal((await toolkit.call("im.reply_message", { message, text: "Approve" }, options)).state, "done");
  assert.equal((await toolkit.call("im.add_reaction", { message, emoji: "OK" }, options)).state, "done");
  const answer = { ticket: card.approveValue.mud_approval, approved: true };
  assert.equal((await toolkit.call("im.send_message", MESSAGE, { answer })).state, "error");
  const { summary } = await toolkit.call("im.get_message", { message });
  assert.match(summary, /The report is due/);
  assert.ok(!summary.includes(answer.ticket));
  assert.equal((await fixture.sendMessage()).state, "waiting");
});

defineTest("a declined card writes nothing", async () => {
  await using fixture = createFixture();
  const card = await fixture.requestCard();
  assert.match(parseCard((await clickButton(fixture.sandbox, card, card.declineValue)).card.data).status, /^Declined/);
  await clickButton(fixture.sandbox, card, card.approveValue);
  assert.equal((await fixture.sendMessage()).error.subtype, "declined");
  assert.match(fixture.getStatus(), /^Declined/);
  assert.equal(fixture.countWrites(), 0);
});

defineTest("a card expires if it is clicked too late, or if no call consumes its approval", async () => {
  await using fixture = createFixture();
  const card = await fixture.requestCard();
  await fixture.requestCard({ to: "李四", text: "Hello" });
  await approveCard(fixture.sandbox, 1);
  fixture.clock.now += APPROVAL_TTL_MS;
  assert.match(parseCard((await clickButton(fixture.sandbox, card, card.approveValue)).card.data).status, /^Expired/);
  await fixture.requestCard();
  assert.deepEqual([0, 1].map(fixture.getStatus), Array(2).fill("Expired. Nothing was written."));
  assert.equal(fixture.countWrites(), 0);
});

defineTest("a timer marks a card as expired without a click or a call", async () => {
  await using fixture = createFixture({
    intercept: (url, init) => void (isCardPost(url, init) && (fixture.clock.now += APPROVAL_TTL_MS - 50)),
  });
  await fixture.sendMessage();
  await waitUntil(() => fixture.getStatus().startsWith("Expired"));
});

defineTest("the card distinguishes a rejected write from one with an unknown outcome", async () => {
  const cases = [[createErrorResponse(230013), /^Failed. Nothing/], [new Response("", { status: 502 }), /is unknown/]];
  for (const [response, expectedStatus] of cases) {
    await using fixture = createFixture({
      intercept: (url, init) => isMessagePost(url, init) && !isCardPost(url, init) ? response.clone() : undefined,
    });
    await fixture.requestCard();
    await approveCard(fixture.sandbox);
    assert.equal((await fixture.sendMessage()).state, "error");
    assert.match(fixture.getStatus(), expectedStatus);
  }
});

defineTest("a failed card update is reported to the operator, and does not fail the write", async () => {
  await using fixture = createFixture({
    intercept: (_url, init) => init.method === "PATCH" ? createErrorResponse(230001) : undefined,
  });
  await fixture.requestCard();
  await approveCard(fixture.sandbox);
  assert.equal((await fixture.sendMessage()).state, "done");
  assert.equal(fixture.errors.length, 1);
});

defineTest("an unsent card gives its cause, and a repeat after a lost response sends no second card", async () => {
  let failure = "rejected";
  await using fixture = createFixture({
    async intercept(url, init, forward) {
      if (!failure || !isCardPost(url, init)) return;
      if (failure === "rejected") return createErrorResponse(230013);
      await forward();
      return new Response("", { status: 502 });
    },
  });
  const { error } = await fixture.sendMessage();
  assert.equal(error.subtype, "approval_unavailable");
  assert.match(error.message, /approval card could not be sent/);
  failure = "lost";
  assert.match((await fixture.sendMessage()).error.message, /delivery was not confirmed/);
  failure = undefined;
  await fixture.requestCard();
  await approveCard(fixture.sandbox);
  assert.equal((await fixture.sendMessage()).state, "done");
  assert.equal(listCards(fixture.sandbox).length, 1);
});

defineTest("a preview above the size limit is omitted whole, and its card cannot approve", async () => {
  await using fixture = createFixture();
  const args = { to: "张三", text: "长".repeat(10_000) };
  assert.match((await fixture.sendMessage(args)).error.message, /too large for an approval card/);
  const [card] = listCards(fixture.sandbox);
  assert.match(card.body, /too large for a card[^]*page or a terminal/);
  assert.doesNotMatch(card.content, /长|张三/);
  assert.equal(card.approveValue, undefined);
  assert.equal((await clickButton(fixture.sandbox, card, { ...card.declineValue, approved: true })).card, undefined);
  assert.equal((await fixture.sendMessage(args)).error.subtype, "approval_unavailable");
  assert.equal(listCards(fixture.sandbox).length, 1);
  assert.match((await fixture.requestCard({ to: "张三", text: "长".repeat(9000) })).body, /长{9000}/);
});

defineTest("no card is sent without events, without an approver, or with a callback", async () => {
  for (const options of [{ app: { events: "off" } }, { app: { approver: undefined } }, { approve: () => false }]) {
    await using fixture = createFixture(options);
    assert.equal((await fixture.sendMessage()).error.subtype, options.approve ? "declined" : "approval_unavailable");
    assert.deepEqual(listCards(fixture.sandbox), []);
  }
});

defineTest("a card approves a batch, and shows that it was partly written", async () => {
  await using fixture = createFixture({
    intercept: (url, init) =>
      isMessagePost(url, init) && init.body.includes("ou_lisi") && !isCardPost(url, init)
        ? createErrorResponse(230013)
        : undefined,
  });
  const calls = ["张三", "李四"].map((to) => ({ tool: "im.send_message", arguments: { ...MESSAGE, to } }));
  await fixture.toolkit.call("feishu.run_batch", { calls });
  assert.match(listCards(fixture.sandbox)[0].body, /张三[^]*李四/);
  await approveCard(fixture.sandbox);
  assert.equal((await fixture.toolkit.call("feishu.run_batch", { calls })).state, "partial");
  assert.match(fixture.getStatus(), /a part of it was written/);
});

defineTest("a card approves a mounted server's write, and shows its error as an unknown outcome", async () => {
  await using fixture = createFixture();
  const server = createTestToolkit({
    app: { approval: "host", tools: [], writeTools: ["im.send_message"] },
    intercept: (url, init) => isMessagePost(url, init) ? createErrorResponse(230013) : undefined,
  });
  await using listener = serveOnLoopback(createHttpApp(server.toolkit, { token: TOKEN }).fetch);
  const remote = new Mount({
    prefix: "remote",
    url: listener.url,
    headers: { authorization: `Bearer ${TOKEN}` },
    writeTools: ["*"],
    language: "en",
  });
  const toolkit = new Toolkit({ apps: [...fixture.toolkit.apps, remote], approvalWaitMs: 0 });
  await using _cleanup = { [Symbol.asyncDispose]: () => toolkit.close() };
  assert.equal((await toolkit.callUntyped("remote.im_send_message", MESSAGE)).state, "waiting");
  await approveCard(fixture.sandbox);
  assert.equal((await toolkit.callUntyped("remote.im_send_message", MESSAGE)).state, "error");
  assert.match(fixture.getStatus(), /is unknown/);
});

const listCardWrites = (message) => [
  ["im.update_card", { message, card: { elements: [] } }],
  ["im.recall_message", { message }],
  ["im.forward_message", { message, to: "张三" }],
  ["im.forward_merged", { messages: [message], to: "张三" }],
  ["feishu.run_batch", { calls: [{ tool: "im.recall_message", arguments: { message } }] }],
];

async function assertRefusesCard(toolkit, messageId) {
  for (const [name, args] of listCardWrites(messageId)) {
    assert.match((await toolkit.callUntyped(name, args, { approve: () => true })).summary, /is an approval card/, name);
  }
}

defineTest("tools refuse an approval card without the scope to read it", async () => {
  await using fixture = createFixture({
    intercept: (url, init) =>
      init.method === "GET" && url.pathname.includes("/messages/om_") ? createErrorResponse(99991672) : undefined,
  });
  await assertRefusesCard(fixture.toolkit, (await fixture.requestCard()).messageId);
});

defineTest("tools refuse an approval card that another deployment sent", async () => {
  await using fixture = createFixture();
  const toolkit = new Toolkit({ apps: [feishu({ ...fixture.sandbox.app, ...ALL_TOOLS_ENABLED })], now: () => NOW });
  await assertRefusesCard(toolkit, (await fixture.requestCard()).messageId);
});

defineTest("tools refuse to send an approval card's value or a copy of the card", async () => {
  await using fixture = createFixture();
  const callTool = (name, args) => fixture.toolkit.callUntyped(name, args, { approve: () => true });
  const { content, approveValue } = await fixture.requestCard();
  const { message_id: message } = (await callTool("im.send_card", { to: "张三", text: "About mud_approval" })).data;
  const layouts = [
    { card: JSON.parse(content) },
    { card: { elements: [{ tag: "action", actions: [{ tag: "button", value: approveValue }] }] } },
    { template: "AAq1", variables: { value: JSON.stringify(approveValue) } },
  ];
  for (const layout of layouts) {
    assert.match((await callTool("im.send_card", { to: "张三", ...layout })).summary, /reserved for approval cards/);
    assert.match((await callTool("im.update_card", { message, ...layout })).summary, /reserved for approval cards/);
  }
});
