import assert from "node:assert/strict";
import { createInboxFixture, formatMention, USER_ID } from "../../support/inbox.ts";
import { createErrorResponse } from "../../support/sandbox.ts";

const MENTION = formatMention(USER_ID);
const OLD = { minutesAgo: 5000 };
const UNINDEXED = { minutesAgo: 0, searchableAt: Infinity };
const MAX_REQUESTS = 46;

const listReasons = ({ data }) => data.items.map(({ chat, reason }) => [chat.name, reason]);
const listTexts = ({ messages }) => messages.map(({ text }) => text);
const failRoute = (suffix, code = 99991679) => ({ pathname }) =>
  pathname.endsWith(suffix) ? createErrorResponse(code) : undefined;

/** Adds `count` groups with one message each, in descending order of activity from `minutesAgo`. */
function addGroups({ addGroup, postMessage }, prefix, count, { minutesAgo = 10, ...fields } = {}) {
  return Array.from({ length: count }, (_, index) => {
    const id = addGroup(`${prefix}${index}`);
    postMessage(id, "Update", { minutesAgo: minutesAgo + index, ...fields });
    return id;
  });
}

async function listAllPages({ listInbox }, afterPage = () => {}) {
  const pages = [];
  do {
    pages.push(await listInbox({ page_token: pages.at(-1)?.data.page_token }));
    afterPage(pages.length);
  } while (pages.at(-1).data.has_more);
  return { pages, chatIds: pages.flatMap(({ data }) => data.items.map(({ chat }) => chat.id)) };
}

Deno.test("chats are ranked by personal mention, @all, direct message and group, even if search lags", async () => {
  for (const searchableAt of [0, Infinity]) {
    const { addGroup, addDirectChat, postMessage, listInbox } = createInboxFixture();
    postMessage(addGroup("personal"), `${MENTION} review`, { minutesAgo: 40, searchableAt });
    postMessage(addGroup("everyone"), `${formatMention("all")} lunch`, { minutesAgo: 30, searchableAt });
    postMessage(addDirectChat("ou_lisi"), "Hi", { minutesAgo: 20, searchableAt });
    postMessage(addGroup("other"), `${formatMention("ou_zhangsan")} @allan`, { searchableAt });
    const result = await listInbox();
    assert.deepEqual(listReasons(result), [
      ["personal", "mention"],
      ["everyone", "mention_all"],
      ["李四", "direct"],
      ["other", "group"],
    ]);
    assert.deepEqual([result.state, result.tips, result.data.has_more], ["done", [], false]);
  }
});

Deno.test("a direct message precedes groups even if another direct chat fills the search's page", async () => {
  const fixture = createInboxFixture();
  const { addDirectChat, postMessage, listInbox } = fixture;
  const groupIds = addGroups(fixture, "group", 30);
  postMessage(addDirectChat("ou_zhangsan"), "Please sign", { minutesAgo: 1000, sender: "ou_zhangsan" });
  const busyChatId = addDirectChat("ou_lisi");
  for (let index = 0; index < 60; index++) postMessage(busyChatId, "Update", { minutesAgo: 300 - index });
  assert.deepEqual(listReasons(await listInbox()).slice(0, 2), [["李四", "direct"], ["张三", "direct"]]);
  assert.deepEqual((await listAllPages(fixture)).chatIds.slice(2), groupIds);
});

Deno.test("@all is recognized in a post and in a card", async () => {
  const { addGroup, postMessage, listInbox } = createInboxFixture();
  const post = { zh_cn: { content: [[{ tag: "at", user_id: "all" }]] } };
  const card = { elements: [{ tag: "markdown", content: "<at id=all></at>" }] };
  postMessage(addGroup("post"), "", { msg_type: "post", content: JSON.stringify(post) });
  postMessage(addGroup("card"), "", { msg_type: "interactive", content: JSON.stringify(card) });
  assert.deepEqual(listReasons(await listInbox()), [["post", "mention_all"], ["card", "mention_all"]]);
});

Deno.test("the user's own, recalled, system and earlier messages are not missed messages", async () => {
  const { addGroup, postMessage, listInbox } = createInboxFixture();
  const chat = addGroup("team");
  postMessage(chat, MENTION, { minutesAgo: 61 });
  postMessage(chat, `${formatMention("all")} ${MENTION}`, { sender: USER_ID });
  postMessage(chat, MENTION, { deleted: true });
  postMessage(chat, "", { msg_type: "system" });
  assert.deepEqual((await listInbox({ since: "-1h" })).data, { items: [], has_more: false, page_token: undefined });
  assert.equal((await listInbox({ since: "-61m" })).data.items[0].message_count, 1);
});

Deno.test("a thread reply counts once, whether search lags or its root is beyond the history page", async () => {
  const { addGroup, postMessage, listInbox } = createInboxFixture();
  const chat = addGroup("team");
  const distantRoot = postMessage(chat, "Distant", OLD);
  for (let index = 0; index < 60; index++) postMessage(chat, "Filler", OLD);
  const recentRoot = postMessage(chat, "Recent", { ...OLD, sender: USER_ID });
  postMessage(chat, "Stale", { ...OLD, threadRoot: recentRoot });
  postMessage(chat, `${MENTION} searched`, { minutesAgo: 20, threadRoot: distantRoot });
  postMessage(chat, "Both", { threadRoot: recentRoot });
  postMessage(chat, "Listed", { ...UNINDEXED, threadRoot: recentRoot });
  const { data: { items: [item] }, tips } = await listInbox();
  assert.deepEqual(listTexts(item), ["@陈静 searched", "Both", "Listed"]);
  assert.deepEqual([item.reason, item.incomplete], ["mention", undefined]);
  assert.match(String(tips), /Older threads were checked only by search/);
});

Deno.test("unread state is shown and ranks a chat, and is omitted if Feishu refuses it", async () => {
  for (const isRefused of [false, true]) {
    const fixture = createInboxFixture({ intercept: isRefused ? failRoute("/read_status") : undefined });
    fixture.postMessage(fixture.addGroup("read"), "A", { minutesAgo: 1, readBy: [USER_ID] });
    fixture.postMessage(fixture.addGroup("unread"), "B");
    const { data, tips } = await fixture.listInbox();
    assert.deepEqual(
      data.items.map(({ chat, messages }) => [chat.name, messages[0].unread]),
      isRefused ? [["read", undefined], ["unread", undefined]] : [["unread", true], ["read", false]],
    );
    assert.equal(/no read status/.test(String(tips)), isRefused);
  }
});

Deno.test("a busy chat shows its early mention, and names the call that returns the rest", async () => {
  const { addGroup, postMessage, listInbox, toolkit } = createInboxFixture();
  const chat = addGroup("busy");
  postMessage(chat, `${MENTION} ${"x".repeat(500)}`, { minutesAgo: 500 });
  for (let index = 0; index < 200; index++) postMessage(chat, `Line ${index}`, { minutesAgo: 300 - index });
  const { data: { items: [item] }, tips } = await listInbox();
  assert.deepEqual([item.reason, item.mention_count, item.incomplete], ["mention", 1, true]);
  assert.match(listTexts(item)[0], /^@陈静 x{296}…$/);
  assert.equal(listTexts(item).at(-1), "Line 199");
  const [, since] = /incomplete.*im\.list_messages with the chat's id and since "(.+?)"/.exec(String(tips));
  assert.equal((await toolkit.call("im.list_messages", { chat, since })).data.items[0].text.length, 504);
});

Deno.test("a full history page is incomplete even if search has none of it", async () => {
  const { addGroup, postMessage, listInbox } = createInboxFixture();
  const chat = addGroup("burst");
  for (let index = 0; index < 51; index++) postMessage(chat, "Alert", UNINDEXED);
  const [{ message_count, incomplete }] = (await listInbox()).data.items;
  assert.deepEqual([message_count, incomplete], [50, true]);
});

Deno.test("idle chats end the listing", async () => {
  const fixture = createInboxFixture();
  addGroups(fixture, "idle", 297, OLD);
  addGroups(fixture, "active", 3);
  const { data, tips } = await fixture.listInbox();
  assert.deepEqual([data.items.length, data.has_more, tips], [3, false, []]);
});

Deno.test("among 300 active chats, the first page has the oldest mention and an unindexed one", async () => {
  const fixture = createInboxFixture();
  const chatIds = addGroups(fixture, "group", 298);
  fixture.postMessage(fixture.addGroup("oldest"), MENTION, { minutesAgo: 900 });
  fixture.postMessage(fixture.addDirectChat("ou_lisi"), "Hi", { minutesAgo: 800 });
  fixture.postMessage(chatIds[200], MENTION, UNINDEXED);
  const { pages, chatIds: listedIds } = await listAllPages(fixture);
  assert.deepEqual(listReasons(pages[0]).slice(0, 4), [
    ["group200", "mention"],
    ["oldest", "mention"],
    ["李四", "direct"],
    ["group0", "group"],
  ]);
  assert.deepEqual([listedIds.length, new Set(listedIds).size], [300, 300]);
});

Deno.test("pages within the budget return each chat once while the activity order changes", async () => {
  const fixture = createInboxFixture({ app: { maxResultChars: 2000 } });
  const expectedIds = addGroups(fixture, "group", 45);
  const { pages, chatIds } = await listAllPages(
    fixture,
    (pageCount) => fixture.postMessage(expectedIds[pageCount * 13 % 45], MENTION, { minutesAgo: 0 }),
  );
  assert.deepEqual(chatIds.toSorted(), expectedIds.toSorted());
  assert.ok(pages.every(({ summary }) => summary.length <= 2000));
});

Deno.test("the worst case stays within the request limit, and reports the urgent chats that remain", async () => {
  const fixture = createInboxFixture();
  const chatIds = addGroups(fixture, "group", 520, { minutesAgo: 100 });
  for (const chat of chatIds.slice(0, 25)) {
    for (let index = 0; index < 3; index++) {
      const threadRoot = fixture.postMessage(chat, "Root", { minutesAgo: 50 });
      for (let count = 0; count < 4; count++) fixture.postMessage(chat, MENTION, { minutesAgo: 40, threadRoot });
    }
  }
  fixture.postMessage(fixture.addDirectChat("ou_lisi"), "Hi", { minutesAgo: 1000 });
  const { data, tips, summary } = await fixture.listInbox();
  const requestCount = fixture.requests.filter(({ pathname }) => /\/(im|authen)\/v1\//.test(pathname)).length;
  assert.ok(requestCount <= MAX_REQUESTS && requestCount >= MAX_REQUESTS - 1, `${requestCount} requests`);
  assert.ok(data.has_more && summary.length <= 20_000);
  assert.match(String(tips), /may have mentions or direct messages.*im\.search_messages with mentions "me"/);
});

Deno.test("a failed search or chat gives a partial result, and a failure of every chat is an error", async () => {
  const failChat = ({ searchParams }) =>
    searchParams.get("container_id") === "oc_group0" ? createErrorResponse(231203) : undefined;
  const listWith = (intercept, chatCount) => {
    const fixture = createInboxFixture({ intercept });
    addGroups(fixture, "group", chatCount, UNINDEXED);
    return fixture.listInbox();
  };
  const withoutSearch = await listWith(failRoute("/messages/search"), 2);
  assert.deepEqual([withoutSearch.state, withoutSearch.data.items.length], ["partial", 2]);
  const { state, data, error, summary } = await listWith(failChat, 2);
  assert.deepEqual([state, error], ["partial", undefined]);
  assert.match(summary, /Could not read group0 \(oc_group0\)/);
  assert.deepEqual(data.items.map(({ message_count, incomplete }) => [message_count, incomplete]), [
    [1, undefined],
    [0, true],
  ]);
  assert.equal((await listWith(failChat, 1)).state, "error");
});

Deno.test("search identifies a mention that the message does not list", async () => {
  async function intercept({ pathname }, _, forward) {
    if (!pathname.endsWith("/messages")) return;
    return new Response((await (await forward()).text()).replaceAll('"mentions"', '"omitted"'), {
      headers: { "content-type": "application/json" },
    });
  }
  const { addGroup, postMessage, listInbox } = createInboxFixture({ intercept });
  postMessage(addGroup("team"), MENTION);
  assert.deepEqual(listReasons(await listInbox()), [["team", "mention"]]);
});

Deno.test("active chats beyond the list limit are reported", async () => {
  const fixture = createInboxFixture();
  addGroups(fixture, "group", 501);
  const { pages, chatIds } = await listAllPages(fixture);
  assert.equal(chatIds.length, 500);
  assert.match(String(pages.at(-1).tips), /Only the 500 most recently active chats/);
});

Deno.test("the inbox requires a signed-in user", async () => {
  assert.equal((await createInboxFixture({ as: null }).listInbox()).error.subtype, "identity_mismatch");
});

Deno.test("message search filters by mention, with or without a keyword", async () => {
  const { addGroup, postMessage, toolkit } = createInboxFixture();
  const chat = addGroup("team");
  postMessage(chat, `${MENTION} old`, OLD);
  postMessage(chat, `${MENTION} budget`);
  postMessage(chat, `${formatMention("ou_zhangsan")} budget`);
  const searchTexts = async (args) =>
    (await toolkit.call("im.search_messages", args)).data.items.map(({ text }) => text);
  assert.deepEqual(await searchTexts({ mentions: "me" }), ["@陈静 budget", "@陈静 old"]);
  assert.deepEqual(await searchTexts({ mentions: "me", until: "-2d" }), ["@陈静 old"]);
  assert.deepEqual(await searchTexts({ mentions: "张三", query: "budget" }), ["@张三 budget"]);
});

Deno.test("chats sort by activity on request", async () => {
  const { addGroup, postMessage, toolkit } = createInboxFixture();
  postMessage(addGroup("first"), "A", OLD);
  postMessage(addGroup("second"), "B");
  const listNames = async (args) => (await toolkit.call("im.list_chats", args)).data.items.map(({ name }) => name);
  assert.deepEqual(await listNames({}), ["first", "second"]);
  assert.deepEqual(await listNames({ sort: "active" }), ["second", "first"]);
});
