import assert from "node:assert/strict";
import * as fc from "fast-check";
import { truncateList, truncateObject } from "../../src/pipeline/output/truncate.ts";
import { createEndpointSource } from "../../src/pipeline/pagination/pages.ts";
import { connectTestClient, createErrorResponse, createTestToolkit } from "../support/sandbox.ts";

const createChats = (nameLengths) =>
  nameLengths.map((length, index) => ({ chat_id: `oc_${index}`, name: "名".repeat(length) }));

/**
 * Returns an interceptor that serves `chats`. `getShortfall(pageIndex)` is the number of items by which a page is
 * shorter than requested. If `shouldFail()` is true, the request gets an error response.
 */
function mockChatList(chats, { getShortfall = () => 0, shouldFail = () => false } = {}) {
  return ({ searchParams }) => {
    if (shouldFail()) return createErrorResponse(4242);
    const [start = 0, pageIndex = 0] = searchParams.get("page_token")?.split("+").map(Number) ?? [];
    const end = start + Math.max(Number(searchParams.get("page_size")) - getShortfall(pageIndex), 0);
    const has_more = end < chats.length;
    const data = { items: chats.slice(start, end), has_more, page_token: has_more ? `${end}+${pageIndex + 1}` : "" };
    return Response.json({ code: 0, data });
  };
}

Deno.test("max_items 200 of 705 items returns a page token that yields each of the other 505 once", async () => {
  const chats = createChats(Array(705).fill(1));
  await using agent = await connectTestClient({ intercept: mockChatList(chats) });
  const first = await agent.ok("im.list_chats", { fetch_all: true, max_items: 200 });
  const rest = await agent.ok("im.list_chats", { fetch_all: true, page_token: first.page_token });
  assert.deepEqual([first.items.length, first.has_more, rest.has_more, rest.page_token], [200, true, false, undefined]);
  assert.deepEqual([...first.items, ...rest.items], chats);
});

Deno.test("pagination returns each item exactly once, for any limits, page sizes, failures and shape hook", async () => {
  const limitArgs = fc.record({ fetch_all: fc.boolean(), max_items: fc.integer({ min: 1, max: 150 }) }, {
    requiredKeys: [],
  });
  const scenario = fc.record({
    lengths: fc.array(fc.integer({ min: 1, max: 400 }), { maxLength: 300, size: "max" }),
    budget: fc.integer({ min: 1000, max: 30_000 }),
    asks: fc.array(limitArgs, { minLength: 1, maxLength: 4 }),
    shortfalls: fc.array(fc.constantFrom(0, 3, 1000), { maxLength: 5 }),
    failing: fc.uniqueArray(fc.nat(30), { maxLength: 6 }),
    hides: fc.constantFrom(undefined, /[037]$/),
  });
  const property = fc.asyncProperty(
    scenario,
    async (
      {
        lengths: nameLengths,
        budget: maxResultChars,
        asks: callArgs,
        shortfalls,
        failing: failingRequests,
        hides: hiddenPattern,
      },
    ) => {
      let requestCount = 0;
      const chats = createChats(nameLengths);
      const receivedItems = [];
      const { toolkit } = createTestToolkit({
        intercept: mockChatList(chats, {
          getShortfall: (pageIndex) => shortfalls[pageIndex] ?? 0,
          shouldFail: () => failingRequests.includes(requestCount++),
        }),
        app: { maxResultChars },
        shape: hiddenPattern && ((chat) => hiddenPattern.test(chat.chat_id) ? undefined : chat),
      });
      for (let callIndex = 0, page_token, hasMore = true; hasMore; callIndex++) {
        const { state, data, summary } = await toolkit.call("im.list_chats", {
          ...callArgs[callIndex % callArgs.length],
          page_token,
        });
        assert.ok(callIndex < 400 && summary.length <= maxResultChars);
        if (state === "error") continue;
        receivedItems.push(...data.items);
        [hasMore, page_token] = [data.has_more, data.page_token];
        assert.ok(state === "done" || hasMore);
      }
      assert.deepEqual(receivedItems, chats.filter(({ chat_id }) => !hiddenPattern?.test(chat_id)));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 120 });
});

Deno.test("a failure on a later page returns the fetched items as a partial result that can be resumed", async () => {
  let requestCount = 0;
  await using agent = await connectTestClient({
    intercept: mockChatList(createChats(Array(150).fill(1)), { shouldFail: () => ++requestCount === 2 }),
  });
  const { data, tips, isError } = await agent.call("im.list_chats", { fetch_all: true });
  assert.deepEqual([isError, data.state, data.items.length, data.has_more], [false, "partial", 100, true]);
  assert.match(tips, /incomplete/);
  assert.equal((await agent.ok("im.list_chats", { page_token: data.page_token })).items[0].chat_id, "oc_100");
});

Deno.test("a cursor inside a page resumes at the correct item after an insertion", async () => {
  const chats = createChats(Array(10).fill(300));
  const { toolkit } = createTestToolkit({ intercept: mockChatList(chats), app: { maxResultChars: 1500 } });
  const { data: first } = await toolkit.call("im.list_chats");
  chats.unshift({ chat_id: "oc_new" });
  const { data: next } = await toolkit.call("im.list_chats", { page_token: first.page_token });
  assert.deepEqual([first.items.at(-1).chat_id, next.items[0].chat_id], ["oc_3", "oc_4"]);
});

Deno.test("a page token is rejected if it is malformed or the arguments differ", async () => {
  await using agent = await connectTestClient();
  const { page_token } = await agent.ok("im.list_members", { chat: "oc_project", max_items: 1 });
  assert.match(
    (await agent.call("im.list_members", { chat: "oc_sales", page_token })).error.message,
    /other arguments/,
  );
  assert.match((await agent.call("im.list_chats", { page_token: "2" })).error.message, /not issued by this tool/);
  assert.match((await agent.call("im.list_chats", { max_items: 0 })).error.message, /at least 1/);
});

Deno.test("consecutive empty pages stop after 50 requests, with has_more set", async () => {
  let requestCount = 0;
  const intercept = mockChatList(createChats([1]), { getShortfall: () => 1000, shouldFail: () => !++requestCount });
  const { data } = await createTestToolkit({ intercept }).toolkit.call("im.list_chats");
  assert.deepEqual([data.items, data.has_more, requestCount], [[], true, 50]);
});

Deno.test("has_more without a page token is an error, not the end of the list", async () => {
  const intercept = () => Response.json({ code: 0, data: { items: [{ chat_id: "oc_1" }], has_more: true } });
  assert.match(
    (await createTestToolkit({ intercept }).toolkit.call("im.list_chats")).error.message,
    /im.v1.chat.list reported more items without a new page token/,
  );
});

Deno.test("an item over maxResultChars is truncated with a tip, and pagination continues", async () => {
  const { toolkit } = createTestToolkit({
    intercept: mockChatList(createChats([5000, 1])),
    app: { maxResultChars: 1000 },
  });
  const { data, summary, tips } = await toolkit.call("im.list_chats");
  assert.ok(summary.length <= 1000 && data.items[0].name.endsWith("…[cut]"));
  assert.match(tips.join(), /characters of items\[0\].name.*FEISHU_MAX_RESULT_CHARS/);
  assert.equal((await toolkit.call("im.list_chats", { page_token: data.page_token })).data.items[0].chat_id, "oc_1");
});

for (const [style, first] of [["offset", 0], ["page", 1]]) {
  Deno.test(`${style} pagination returns every item`, async () => {
    const rows = [...Array(25).keys()];
    const receivedItems = [];
    const paging = {
      style,
      first,
      items: ["rows"],
      cursor: ["query", "at"],
      size: ["query", "n"],
      minSize: 1,
      maxSize: 10,
    };
    const source = createEndpointSource({ paging }, {}, ({ query: { at, n } }) => {
      const start = style === "page" ? (at - 1) * n : at;
      return Promise.resolve({ rows: rows.slice(start, start + n) });
    });
    for (let page = await source(undefined, 50);; page = await source(page.next, 50)) {
      receivedItems.push(...page.items);
      if (!page.next) break;
    }
    assert.deepEqual(receivedItems, rows);
  });
}

Deno.test("the parts of a long text concatenate to the original, and a change between parts is a conflict", async () => {
  const readText = (content, page_token) => {
    const intercept = () => Response.json({ code: 0, data: { content } });
    const { toolkit } = createTestToolkit({ intercept, app: { maxResultChars: 1000 } });
    return toolkit.call("docx.read_plain_text", { document: "doxcn1", page_token });
  };
  const texts = fc.array(fc.constantFrom("word ", "\n", '"\\"', "😀", "周报"), {
    minLength: 1,
    maxLength: 1500,
    size: "max",
  });
  const property = fc.asyncProperty(texts.map((parts) => parts.join("")), async (text) => {
    let joined = "";
    let token;
    do {
      const { data, summary } = await readText(text, token);
      assert.ok(summary.length <= 1000 && data.text.isWellFormed());
      [joined, token] = [joined + data.text, data.page_token];
    } while (token);
    assert.equal(joined, text);
  });
  await fc.assert(property, { seed: 3, numRuns: 25 });
  const { page_token } = (await readText("a".repeat(3000))).data;
  assert.equal((await readText("b".repeat(3000), page_token)).error.category, "conflict");
});

Deno.test("a cursor resumes after the returned items are deleted, and warns if its anchor is gone", async () => {
  const chats = createChats(Array(10).fill(300));
  const { toolkit } = createTestToolkit({ intercept: mockChatList(chats), app: { maxResultChars: 1500 } });
  const { page_token, items } = (await toolkit.call("im.list_chats")).data;
  chats.splice(0, items.length);
  const resumed = await toolkit.call("im.list_chats", { page_token });
  assert.deepEqual([resumed.data.items[0].chat_id, resumed.tips], ["oc_4", []]);
  chats.shift();
  assert.match((await toolkit.call("im.list_chats", { page_token })).tips[0], /list has changed/);
});

Deno.test("a lookup fails after 50 consecutive empty pages", async () => {
  let requestCount = 0;
  const intercept = ({ pathname }) =>
    pathname.endsWith("/spaces")
      ? Response.json({ code: 0, data: { has_more: true, page_token: `${++requestCount}` } })
      : undefined;
  const { error } = await createTestToolkit({ intercept }).toolkit.call("wiki.list_members", { space: "Handbook" });
  assert.match(error.message, /50 consecutive empty pages/);
  assert.equal(requestCount, 50);
});

Deno.test("data of any shape is truncated to maxLength, and omissions are reported", async () => {
  const wideObject = fc.dictionary(fc.string({ minLength: 3 }), fc.jsonValue({ maxDepth: 3 }), {
    maxKeys: 200,
    size: "max",
  });
  const property = fc.property(wideObject, fc.array(wideObject, { maxLength: 3 }), (header, items) => {
    const object = truncateObject({ header, items }, 500);
    const list = truncateList({ header, items }, 500, (count) => count < items.length ? `at.${count}` : undefined);
    for (const { data } of [object, list]) assert.ok(JSON.stringify(data).length <= 500);
    assert.equal(object.omissions.length > 0, object.data.truncated === true);
    assert.equal(list.data.items.length > 0, items.length > 0);
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});
