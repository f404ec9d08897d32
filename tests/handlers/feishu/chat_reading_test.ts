import assert from "node:assert/strict";
import * as fc from "fast-check";
import { renderContent } from "../../../handlers/feishu/im/content.ts";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const MS = "1772413200000";
const TIME = "2026-03-02T09:00:00+08:00";
const mentions = [{ key: "@_user_1", id: "ou_a", name: "Ann" }, { key: "@_user_10", id: "ou_b", name: "$& Bo" }];
const renderMessage = (msg_type, content, overrides = {}) =>
  renderContent(
    { message_id: "om_1", msg_type, mentions, body: { content: JSON.stringify(content) }, ...overrides },
    "Asia/Shanghai",
  );
const mockResponse = (path, data) => ({ pathname }) =>
  pathname.endsWith(path) ? Response.json({ code: 0, data }) : null;

Deno.test("each message type renders as text", () => {
  const createPlainText = (content) => ({ tag: "plain_text", content });
  for (
    const [type, content, expected] of [
      ["text", { text: "@_user_10 @_user_1 @_user_2 @_all" }, "@$& Bo @Ann @_user_2 @all"],
      ["post", {
        title: "T",
        content: [
          [{ tag: "at", user_id: "@_user_1" }, { tag: "text", text: "old", style: ["lineThrough"] }],
          [{ tag: "emotion", emoji_type: "OK" }, { tag: "media", file_key: "file_1" }],
          [{ tag: "hr" }],
          [{ tag: "code_block", language: "GO", text: "x := 1\n" }],
        ],
      }, "T\n@Ann~~old~~\n:OK:[video message:om_1/file_1]\n---\n```go\nx := 1\n```"],
      ["post", { content: [[{ tag: "at", user_id: "@_user_1" }, { tag: "text", text: "0 left" }]] }, "@Ann0 left"],
      ["interactive", {
        title: "T",
        elements: [[{ tag: "img", image_key: "img_1" }, { tag: "button", text: "Go" }]],
      }, "[card] T\n[image][button Go]"],
      ["interactive", {
        header: { title: createPlainText("T") },
        body: {
          elements: [
            {
              tag: "column_set",
              columns: [{ tag: "column", elements: [{ tag: "markdown", content: "<at id=ou_a></at>" }] }],
            },
            { tag: "table", columns: [{ name: "n", display_name: "N" }, { name: "m" }], rows: [{ n: 0, m: "x" }] },
            { tag: "chart", chart_spec: {} },
            {
              tag: "button",
              text: createPlainText("Go"),
              behaviors: [{ type: "open_url", default_url: "https://example.com" }],
            },
          ],
        },
      }, "[card] T\n@Ann\nN | m\n0 | x\n[chart]\n[button Go https://example.com]"],
      ["interactive", { type: "template", data: { template_id: "A1" } }, '[card] {"template_id":"A1"}'],
      ["audio", { file_key: "file_1", duration: 9 }, "[audio message:om_1/file_1]"],
      ["media", { file_key: "file_1", file_name: "a.mp4" }, "[video a.mp4 message:om_1/file_1]"],
      ["calendar", { summary: "Sync", start_time: MS, end_time: MS }, `[event Sync ${TIME}/${TIME}]`],
      [
        "todo",
        { task_id: "t1", summary: { content: [[{ tag: "text", text: "Ship" }]] }, due_time: MS },
        `[task Ship due ${TIME} t1]`,
      ],
      ["vote", { topic: "Lunch", options: ["A", "B"] }, "[poll Lunch: A / B]"],
      [
        "system",
        { template: "{from_user} added {to_chatters}.", from_user: ["A"], to_chatters: ["B", "C"] },
        "[A added B, C.]",
      ],
      ["location", { name: "Office", latitude: "1", longitude: "2" }, "[location Office]"],
      ["share_chat", { chat_id: "oc_1" }, "[shared chat oc_1]"],
      ["hologram", {}, "[hologram]"],
    ]
  ) assert.equal(renderMessage(type, content), expected);
  assert.equal(renderMessage("image", { image_key: "img_1" }, { upper_message_id: "om_0" }), "[image]");
  assert.match(renderMessage("post", JSON.parse(`${'{"content":'.repeat(99)}1${"}".repeat(99)}`)), /nested too deeply/);
});

Deno.test("arbitrary content never renders as undefined, NaN or [object Object]", async () => {
  const keys = fc.constantFrom("text", "content", "elements", "columns", "rows", "summary", "start_time", "template");
  const tag = fc.constantFrom("text", "a", "at", "img", "table", "button", "code_block", "div");
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, 1e99, "{text}", "a"),
      fc.array(tie("node"), { maxLength: 3 }),
      fc.tuple(tag, fc.dictionary(keys, tie("node"))).map(([tag, rest]) => ({ tag, ...rest })),
    ),
  }));
  const types = fc.constantFrom("text", "post", "interactive", "todo", "calendar", "system", "vote", "file");
  await fc.assert(
    fc.property(
      types,
      node,
      (type, content) => assert.doesNotMatch(renderMessage(type, content), /undefined|NaN|\[object/),
    ),
    { seed: 7, numRuns: 400 },
  );
});

Deno.test("without since, the newest messages come first", async () => {
  await using client = await connectTestClient({ as: null });
  const { items, has_more } = await client.ok("im.list_messages", { chat: "项目群", max_items: "2" });
  assert.deepEqual([items.map(({ message_id }) => message_id), has_more], [["om_build", "om_plan"], true]);
});

Deno.test("a long history returns each message once, with a request count linear in its length", async () => {
  async function countRequests(messageCount) {
    let requestCount = 0;
    let page_token;
    await using client = await connectTestClient({ intercept: () => void requestCount++ });
    const chat = client.sandbox.chats.addBusyChat(messageCount).chat_id;
    const texts = [];
    do {
      const page = await client.ok("im.list_messages", { chat, since: "-1d", fetch_all: true, page_token });
      texts.push(...page.items.flatMap((item) => [item, ...item.replies ?? []]).map(({ text }) => text));
      page_token = page.page_token;
    } while (page_token);
    assert.deepEqual(
      texts.map((text) => Number(/\d+/.exec(text))),
      Array.from({ length: messageCount }, (_, index) => index + 1),
    );
    return requestCount;
  }
  const smallCount = await countRequests(500);
  const largeCount = await countRequests(5000);
  assert.ok(largeCount <= smallCount * 11 && largeCount < 5000 / 8, `${smallCount} requests, then ${largeCount}`);
});

Deno.test("an unreadable thread or search hit stays in the list, and makes the result partial", async () => {
  const intercept = ({ href }) => /omt_launch|om_contract/.test(href) ? createErrorResponse(230073) : null;
  await using client = await connectTestClient({ intercept });
  const history = await client.ok("im.list_messages", { chat: "项目群", since: "today" });
  assert.deepEqual([history.state, history.items.length, history.items[0].replies], ["partial", 7, undefined]);
  const hits = await client.ok("im.search_messages", { query: "HT-0142" });
  assert.deepEqual([hits.state, hits.items], ["partial", [{ message_id: "om_contract" }]]);
});

Deno.test("a chat whose name lookup fails is returned by id, with a tip", async () => {
  await using client = await connectTestClient({
    intercept: ({ href }) => href.includes("/chats/") ? createErrorResponse(99991679) : null,
  });
  const { data, tips } = await client.call("im.get_message", { message: "om_contract" });
  assert.deepEqual(data.chat, { id: "oc_sales" });
  assert.match(tips, /by id only/);
});

Deno.test("a direct chat is read by user name, and a missing chat, thread or message is not_found", async () => {
  await using client = await connectTestClient({ intercept: mockResponse("om_gone", { items: [] }) });
  const { items } = await client.ok("im.list_direct_messages", { user: "赵六" });
  assert.deepEqual(items.map(({ message_id }) => message_id), ["om_budget"]);
  for (
    const [tool, args] of [
      ["im.list_direct_messages", { user: "李四" }],
      ["im.list_thread_messages", { thread: "om_plan" }],
      ["im.get_message", { message: "om_gone" }],
    ]
  ) assert.equal((await client.call(tool, args)).error.category, "not_found");
});

Deno.test("a reply with a mention fails if the parent message has no chat_id", async () => {
  await using client = await connectTestClient({
    intercept: mockResponse("om_plan", { items: [{ message_id: "om_plan" }] }),
  });
  const { error } = await client.call("im.reply_message", { message: "om_plan", text: "@李四 hi" });
  assert.match(error.message, /has no items\[0\]\.chat_id/);
});

Deno.test("a failed reaction count is never reported as an empty list", async () => {
  const fail_msg_reaction_details = [{ message_id: "om_2", fail_reason: "no_permission" }];
  await using client = await connectTestClient({
    intercept: mockResponse("reactions/batch_query", { fail_msg_reaction_details }),
  });
  const partialResult = await client.ok("im.count_reactions", { messages: ["om_1", "om_2"] });
  assert.deepEqual([partialResult.state, partialResult.items], ["partial", [{ message_id: "om_1", reactions: [] }]]);
  assert.match((await client.call("im.count_reactions", { messages: ["om_2"] })).error.message, /no_permission/);
});

Deno.test("an emoji alias is converted to Feishu's emoji_type", async () => {
  await using client = await connectTestClient();
  for (const [emoji, name] of [["❤️", "HEART"], ["thumbs down", "ThumbsDown"], ["lgtm", "LGTM"], ["BubbleTea"]]) {
    const { writes } = await client.ok("im.add_reaction", { message: "om_1", emoji, dry_run: true });
    assert.equal(writes[0].body.reaction_type.emoji_type, name ?? emoji);
  }
});

Deno.test("for a thread that started before since, only the replies within the period are returned", async () => {
  await using client = await connectTestClient();
  const { data, tips } = await client.call("im.list_messages", { chat: "项目群", since: "-45m" });
  const [{ message_id, began_earlier, replies }, next] = data.items;
  assert.deepEqual([message_id, began_earlier, replies.map(({ text }) => text)], ["om_launch", true, [
    "好，周五回归测试。",
  ]]);
  assert.deepEqual([next.message_id, next.began_earlier], ["om_design", undefined]);
  assert.deepEqual(tips.split("\n").toSorted(), [
    "To read a file, pass its reference to drive.read_text_file.",
    "To see an image, pass its reference to drive.view_image.",
  ]);
  const getFirstMessage = async (period) =>
    (await client.ok("im.list_messages", { chat: "项目群", ...period })).items[0];
  assert.equal((await getFirstMessage({ since: "-40m" })).message_id, "om_design");
  assert.deepEqual(
    (await getFirstMessage({ since: "-47m", until: "-45m" })).replies.map(({ message_id }) => message_id),
    [
      "om_risk",
    ],
  );
});

Deno.test("the scan for older threads is bounded, and a tip reports its cutoff or failure", async () => {
  await using client = await connectTestClient({
    intercept: ({ href }) => href.includes("omt_launch") ? createErrorResponse(230073) : null,
  });
  const chat = client.sandbox.chats.addBusyChat(3000).chat_id;
  assert.match((await client.call("im.list_messages", { chat, since: "-1m" })).tips, /began before 2027-03-02T09:5/);
  assert.ok(client.sandbox.requests.length < 30);
  assert.match((await client.call("im.list_messages", { chat: "项目群", since: "-45m" })).tips, /could not be checked/);
});

Deno.test("sender names missing from the directory are resolved from the chat's members", async () => {
  for (const createResponse of [() => createErrorResponse(99991672), () => Response.json({ code: 0, data: {} })]) {
    await using client = await connectTestClient({
      as: null,
      intercept: ({ href }) => href.includes("/contact/") ? createResponse() : null,
    });
    const { items } = await client.ok("im.list_messages", { chat: "项目群", since: "today" });
    assert.deepEqual([items[0].sender.name, items[0].replies[0].sender.name], ["陈静", "张三"]);
  }
});

Deno.test("a person's name as chat does not select a group of which they are a member", async () => {
  await using client = await connectTestClient();
  assert.equal((await client.call("im.list_messages", { chat: "李四" })).error.category, "not_found");
});

for (const name of ["Alice", "项羽"]) {
  Deno.test(`a group that matches only its member ${name} is offered, and not read`, async () => {
    await using client = await connectTestClient();
    client.sandbox.people.get("ou_lisi").name = name;
    const { error } = await client.call("im.list_messages", { chat: name });
    assert.deepEqual(error.candidates.map(({ id }) => id), ["oc_project"]);
  });
}
