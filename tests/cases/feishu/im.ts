const CARD_QUERY = "card_msg_content_type=user_card_content";
const TIME = "2027-03-02T09:00:00+08:00";
const MS = "1803949200000";
const ANN = { id: "ou_a", name: "Ann" };
const createRawMessage = (overrides = {}) => ({
  message_id: "om_1",
  chat_id: "oc_1",
  msg_type: "text",
  create_time: MS,
  sender: { id: "ou_a", id_type: "open_id", sender_type: "user" },
  body: { content: '{"text":"Hi @_user_1"}' },
  mentions: [{ key: "@_user_1", id: "ou_b", id_type: "open_id", name: "Bo" }],
  ...overrides,
});
const EXPECTED_MESSAGE = { message_id: "om_1", time: TIME, sender: ANN, text: "Hi @Bo" };
const GET_MESSAGE = [`GET /im/v1/messages/om_1?${CARD_QUERY}`, { items: [createRawMessage()] }];
const BOT = { id: "cli_test", id_type: "app_id", sender_type: "app" };
const GET_BOT_MESSAGE = [GET_MESSAGE[0], { items: [createRawMessage({ sender: BOT })] }];
const GET_BOT_CARD = [GET_MESSAGE[0], { items: [createRawMessage({ sender: BOT, msg_type: "interactive" })] }];
const LIST_PINS = ["GET /im/v1/pins?chat_id=oc_1&page_size=50", { items: [] }];
const LIST_MEMBERS = ["GET /im/v1/chats/oc_1/members?page_size=100", { items: [{ member_id: "ou_a", name: "Ann" }] }];
const SENT_MESSAGE = { message_id: "om_2", chat_id: "oc_1" };
const NOT_A_MESSAGE = [{ message: "oc_1" }, /is not a message id/];
const HISTORY =
  `GET /im/v1/messages?container_id_type=chat&container_id=oc_1&only_thread_root_messages=true&${CARD_QUERY}`;

const createPostContent = (text) => JSON.stringify({ zh_cn: { content: [[{ tag: "md", text }]] } });
const createSendRequest = (msg_type, content) => [
  "POST /im/v1/messages?receive_id_type=chat_id",
  { receive_id: "oc_1", msg_type, content, uuid: "<key>" },
  SENT_MESSAGE,
];
const createBuzzCase = (tool, route) => ({
  tool,
  args: { message: "om_1", users: ["ou_a"] },
  expectedRequests: [GET_BOT_MESSAGE, [`PATCH /im/v1/messages/om_1/${route}?user_id_type=open_id`, {
    user_id_list: ["ou_a"],
  }, {
    invalid_user_id_list: [],
  }]],
  expectedResult: { done: true },
  invalidInput: [{ users: [] }, /users is required/],
});

export const cases = [{
  tool: "im.list_chats",
  args: {},
  expectedRequests: [["GET /im/v1/chats?page_size=50", {
    items: [{ chat_id: "oc_1", name: "Team", avatar: "https://a/1.png" }],
  }]],
  expectedResult: { items: [{ chat_id: "oc_1", name: "Team" }], has_more: false },
  invalidInput: [{ max_items: "many" }, /max_items must be an integer/],
}, {
  tool: "im.list_inbox",
  as: "user",
  args: { since: "2026-03-02 09:00" },
  expectedRequests: [
    ["GET /authen/v1/user_info", { open_id: "ou_me" }],
    ["GET /im/v1/chats?sort_type=ByActiveTimeDesc&types=p2p,group&page_size=100", { items: [] }],
    ...[{ is_at_me: true }, { chat_type: "p2p" }].map((filter) => [
      "POST /im/v1/messages/search?page_size=50",
      { query: "", filter: { ...filter, time_range: { start_time: "2026-03-02T09:00:00+08:00" } } },
      { items: [], has_more: false },
    ]),
  ],
  expectedResult: { items: [], has_more: false },
  invalidInput: [{ since: "2099-01-01" }, /since must be in the past, but is 2099-01-01/],
}, {
  tool: "im.search_chats",
  args: { query: "on-call" },
  expectedRequests: [['GET /im/v1/chats/search?query="on-call"&page_size=50', {
    items: [{ chat_id: "oc_1", name: "on-call", chat_status: "normal" }, { chat_id: "oc_2", chat_status: "dissolved" }],
  }]],
  expectedResult: {
    items: [{ chat_id: "oc_1", name: "on-call" }, { chat_id: "oc_2", status: "dissolved" }],
    has_more: false,
  },
  invalidInput: [{ query: " " }, /query is required/],
}, {
  tool: "im.get_chat",
  args: { chat: "oc_1" },
  expectedRequests: [["GET /im/v1/chats/oc_1", {
    name: "Team",
    owner_id: "ou_a",
    user_manager_id_list: ["ou_b"],
    user_count: "3",
    membership_approval: "approval_required",
    moderation_permission: "only_owner",
    tenant_key: "t1",
  }]],
  expectedResult: {
    name: "Team",
    owner: ANN,
    managers: [{ id: "ou_b", name: "Bo" }],
    people: "3",
    joining: "approval",
    who_can_post: "managers",
  },
  invalidInput: [{ chat: "om_1" }, /does not name a group chat/],
}, {
  tool: "im.list_members",
  args: { chat: "Team" },
  expectedRequests: [
    ["GET /im/v1/chats/search?query=Team&page_size=100", { items: [{ chat_id: "oc_1", name: "Team" }] }],
    ["GET /im/v1/chats/oc_1/members?page_size=50", { items: [{ member_id: "ou_a", name: "Ann" }], member_total: 1 }],
  ],
  expectedResult: { total: 1, items: [{ id: "ou_a", name: "Ann" }], has_more: false },
  invalidInput: [{ chat: "ou_a" }, /does not name a group chat/],
}, {
  tool: "im.list_messages",
  args: { chat: "oc_1", since: "2026-03-02T09:00:00+08:00", until: "2026-03-02" },
  expectedRequests: [
    [`${HISTORY}&start_time=1772413200&end_time=1772467199&sort_type=ByCreateTimeAsc&page_size=50`, {
      items: [createRawMessage({ thread_id: "omt_1" })],
    }],
    [`${HISTORY}&end_time=1772413200&sort_type=ByCreateTimeDesc&page_size=50`, { items: [] }],
    [`GET /im/v1/messages?container_id_type=thread&container_id=omt_1&page_size=20&${CARD_QUERY}`, {
      items: [
        createRawMessage({ thread_id: "omt_1" }),
        createRawMessage({ message_id: "om_2", thread_id: "omt_1", parent_id: "om_1" }),
      ],
      has_more: true,
    }],
  ],
  expectedResult: {
    items: [{
      ...EXPECTED_MESSAGE,
      thread_id: "omt_1",
      replies: [{ ...EXPECTED_MESSAGE, message_id: "om_2" }],
      more_replies: true,
    }],
    has_more: false,
  },
  invalidInput: [{ since: "2026-03-03" }, /since is after until/],
}, {
  tool: "im.list_direct_messages",
  as: "user",
  args: { user: "ou_a" },
  expectedRequests: [
    ["POST /im/v1/chat_p2p/batch_query?chatter_id_type=open_id", { chatter_ids: ["ou_a"] }, {
      p2p_chats: [{ chat_id: "oc_1" }],
    }],
    [`${HISTORY}&sort_type=ByCreateTimeDesc&page_size=50`, { items: [createRawMessage({ updated: true })] }],
  ],
  expectedResult: { items: [{ ...EXPECTED_MESSAGE, edited: true }], has_more: false },
  invalidInput: [{ user: "oc_1" }, /not a person's id/],
}, {
  tool: "im.list_thread_messages",
  args: { thread: "omt_1" },
  expectedRequests: [[`GET /im/v1/messages?container_id_type=thread&container_id=omt_1&page_size=50&${CARD_QUERY}`, {
    items: [createRawMessage({ thread_id: "omt_1" })],
  }]],
  expectedResult: { items: [EXPECTED_MESSAGE], has_more: false },
  invalidInput: [{ thread: "oc_1" }, /not a thread id .* or a message id/],
}, {
  tool: "im.get_message",
  args: { message: "om_1" },
  expectedRequests: [GET_MESSAGE],
  expectedResult: { ...EXPECTED_MESSAGE, chat: { id: "oc_1", name: "Team" } },
  invalidInput: NOT_A_MESSAGE,
}, {
  tool: "im.search_messages",
  as: "user",
  args: { query: "Hi", chat: "oc_1", sender: "ou_a", since: "2026-03-02 09:00" },
  expectedRequests: [[
    "POST /search/v2/message?page_size=20",
    { query: "Hi", chat_ids: ["oc_1"], from_ids: ["ou_a"], start_time: "1772413200" },
    { items: ["om_1"] },
  ], GET_MESSAGE],
  expectedResult: { items: [{ ...EXPECTED_MESSAGE, chat: { id: "oc_1", name: "Team" } }], has_more: false },
  invalidInput: [{ query: "" }, /query is required/],
}, {
  tool: "im.list_pins",
  args: { chat: "oc_1" },
  expectedRequests: [["GET /im/v1/pins?chat_id=oc_1&page_size=50", {
    items: [{ message_id: "om_1", operator_id: "ou_b" }],
  }], GET_MESSAGE],
  expectedResult: { items: [EXPECTED_MESSAGE], has_more: false },
  invalidInput: [{ chat: "om_1" }, /does not name a group chat/],
}, {
  tool: "im.list_readers",
  args: { message: "om_1" },
  expectedRequests: [["GET /im/v1/messages/om_1/read_users?user_id_type=open_id&page_size=50", {
    items: [{ user_id_type: "open_id", user_id: "ou_a", timestamp: MS }],
  }]],
  expectedResult: { items: [{ user: ANN, time: TIME }], has_more: false },
  invalidInput: NOT_A_MESSAGE,
}, {
  tool: "im.list_reactions",
  args: { message: "om_1" },
  expectedRequests: [["GET /im/v1/messages/om_1/reactions?page_size=50", {
    items: [{
      reaction_id: "r1",
      operator: { operator_id: "ou_a" },
      action_time: MS,
      reaction_type: { emoji_type: "OK" },
    }],
  }]],
  expectedResult: { items: [{ reaction_id: "r1", emoji: "OK", user: ANN, time: TIME }], has_more: false },
  invalidInput: NOT_A_MESSAGE,
}, {
  tool: "im.count_reactions",
  args: { messages: ["om_1", "om_2"] },
  expectedRequests: [[
    "POST /im/v1/messages/reactions/batch_query",
    { queries: [{ message_id: "om_1" }, { message_id: "om_2" }], page_size_per_message: 1 },
    { success_msg_reaction_counts: [{ message_id: "om_1", reaction_count: [{ reaction_type: "OK", count: "12" }] }] },
  ]],
  expectedResult: {
    items: [{ message_id: "om_1", reactions: [{ emoji: "OK", count: 12 }] }, { message_id: "om_2", reactions: [] }],
    has_more: false,
  },
  invalidInput: [{ messages: Array(21).fill("om_1") }, /at most 20/],
}, {
  tool: "im.send_message",
  args: { to: "a@example.com", text: "Hi" },
  expectedRequests: [["POST /im/v1/messages?receive_id_type=email", {
    receive_id: "a@example.com",
    msg_type: "post",
    content: '{"zh_cn":{"content":[[{"tag":"md","text":"Hi"}]]}}',
    uuid: "<key>",
  }, { message_id: "om_1", chat_id: "oc_1" }]],
  expectedResult: { message_id: "om_1", chat_id: "oc_1" },
  invalidInput: [{ text: "" }, /text is required/],
}, {
  tool: "im.reply_message",
  args: { message: "om_1", text: "@ann done", in_thread: true },
  expectedRequests: [GET_MESSAGE, LIST_MEMBERS, ["POST /im/v1/messages/om_1/reply", {
    msg_type: "post",
    content: createPostContent('<at user_id="ou_a"></at> done'),
    reply_in_thread: true,
    uuid: "<key>",
  }, { ...SENT_MESSAGE, thread_id: "omt_1" }]],
  expectedResult: { ...SENT_MESSAGE, thread_id: "omt_1", mentioned: [ANN] },
  invalidInput: [{ text: " \n" }, /text is blank/],
}, {
  tool: "im.send_card",
  args: { to: "oc_1", title: "Out", text: "@Ann see", buttons: [{ label: "Open", url: "https://example.com/" }] },
  expectedRequests: [
    LIST_MEMBERS,
    createSendRequest(
      "interactive",
      JSON.stringify({
        schema: "2.0",
        config: { update_multi: true },
        header: { title: { tag: "plain_text", content: "Out" }, template: "blue" },
        body: {
          elements: [{ tag: "markdown", content: "<at id=ou_a></at> see" }, {
            tag: "button",
            text: { tag: "plain_text", content: "Open" },
            behaviors: [{ type: "open_url", default_url: "https://example.com/" }],
          }],
        },
      }),
    ),
  ],
  expectedResult: { ...SENT_MESSAGE, mentioned: [ANN] },
  invalidInput: [{ buttons: [{ label: "Open", url: "example.com" }] }, /not an HTTP\(S\) URL/],
}, {
  tool: "im.send_card",
  when: "with a template",
  args: { to: "oc_1", template: "AAq1", variables: { n: 3 } },
  expectedRequests: [
    createSendRequest("interactive", '{"type":"template","data":{"template_id":"AAq1","template_variable":{"n":3}}}'),
  ],
  expectedResult: SENT_MESSAGE,
  invalidInput: [{ text: "Hi" }, /exactly one of text, template, card/],
}, {
  tool: "im.send_file",
  args: { to: "oc_1", file: "export:box1", name: "Plan v1.2" },
  expectedRequests: [
    [
      "GET /drive/v1/export_tasks/file/box1/download",
      new Response("PK..", {
        headers: { "content-disposition": 'attachment; filename="a.xlsx"' },
      }),
    ],
    ["POST /im/v1/files", { file_type: "xls", file_name: "Plan v1.2.xlsx", file: "<a.xlsx: 4 bytes>" }, {
      file_key: "file_1",
    }],
    createSendRequest("file", '{"file_key":"file_1"}'),
  ],
  expectedResult: { ...SENT_MESSAGE, name: "Plan v1.2.xlsx" },
  invalidInput: [{ file: "https://files.example.com/a.pdf" }, /may not be fetched/],
}, {
  tool: "im.send_image",
  args: { to: "oc_1", file: "message:om_1/img_1" },
  expectedRequests: [
    ["GET /im/v1/messages/om_1/resources/img_1?type=image", new Response("GIF89a")],
    ["POST /im/v1/images", { image_type: "message", image: "<file: 6 bytes>" }, { image_key: "img_2" }],
    createSendRequest("image", '{"image_key":"img_2"}'),
  ],
  expectedResult: SENT_MESSAGE,
  invalidInput: [{ file: "/home/me/a.png" }, /Local files are not enabled/],
}, {
  tool: "im.forward_message",
  args: { message: "om_1", to: "ou_a" },
  expectedRequests: [[
    "POST /im/v1/messages/om_1/forward?receive_id_type=open_id&uuid=<key>",
    { receive_id: "ou_a" },
    SENT_MESSAGE,
  ]],
  expectedResult: SENT_MESSAGE,
  invalidInput: NOT_A_MESSAGE,
}, {
  tool: "im.forward_merged",
  args: { messages: "om_1, om_3", to: "oc_1" },
  expectedRequests: [["POST /im/v1/messages/merge_forward?receive_id_type=chat_id&uuid=<key>", {
    receive_id: "oc_1",
    message_id_list: ["om_1", "om_3"],
  }, { message: SENT_MESSAGE }]],
  expectedResult: SENT_MESSAGE,
  invalidInput: [{ messages: ["omt_1"] }, /is not a message id/],
}, {
  tool: "im.forward_thread",
  args: { thread: "om_1", to: "oc_1" },
  expectedRequests: [
    [GET_MESSAGE[0], { items: [createRawMessage({ thread_id: "omt_1" })] }],
    ["POST /im/v1/threads/omt_1/forward?receive_id_type=chat_id&uuid=<key>", { receive_id: "oc_1" }, SENT_MESSAGE],
  ],
  expectedResult: SENT_MESSAGE,
  invalidInput: [{ thread: "the launch" }, /not a thread id/],
}, {
  tool: "im.update_message",
  args: { message: "om_1", text: "At 3" },
  expectedRequests: [GET_BOT_MESSAGE, GET_BOT_MESSAGE, [
    "PUT /im/v1/messages/om_1",
    { msg_type: "post", content: createPostContent("At 3") },
    {},
  ]],
  expectedResult: { message_id: "om_1" },
  invalidInput: NOT_A_MESSAGE,
}, {
  tool: "im.update_card",
  args: { message: "om_1", card: { elements: [{ tag: "hr" }] } },
  expectedRequests: [GET_BOT_CARD, GET_BOT_CARD, [
    "PATCH /im/v1/messages/om_1",
    { content: '{"elements":[{"tag":"hr"}],"config":{"update_multi":true}}' },
    {},
  ]],
  expectedResult: { message_id: "om_1" },
  invalidInput: [{ title: "Done" }, /Pass only one of: card/],
}, {
  tool: "im.recall_message",
  args: { message: "om_1" },
  expectedRequests: [GET_BOT_MESSAGE, GET_BOT_MESSAGE, ["DELETE /im/v1/messages/om_1", {}]],
  expectedResult: { done: true },
  invalidInput: [{ message: null }, /message is required/],
}, {
  tool: "im.add_reaction",
  args: { message: "om_1", emoji: "👍🏽" },
  expectedRequests: [["GET /im/v1/messages/om_1/reactions?reaction_type=THUMBSUP&page_size=50", { items: [] }], [
    "POST /im/v1/messages/om_1/reactions",
    { reaction_type: { emoji_type: "THUMBSUP" } },
    {
      reaction_id: "r1",
    },
  ]],
  expectedResult: { reaction_id: "r1" },
  invalidInput: [{ emoji: "🦩" }, /Unknown emoji "🦩"/],
}, {
  tool: "im.remove_reaction",
  args: { message: "om_1", reaction_id: "r1" },
  expectedRequests: [["GET /im/v1/messages/om_1/reactions?page_size=50", {
    items: [{ reaction_id: "r1", operator: { operator_id: BOT.id }, reaction_type: { emoji_type: "OK" } }],
  }], ["DELETE /im/v1/messages/om_1/reactions/r1", {}]],
  expectedResult: { done: true },
  invalidInput: [{ reaction_id: ".." }, /not a valid reaction_id/],
}, {
  tool: "im.pin_message",
  args: { message: "om_1" },
  expectedRequests: [GET_MESSAGE, LIST_PINS, ["POST /im/v1/pins", { message_id: "om_1" }, {}]],
  expectedResult: { done: true },
  invalidInput: NOT_A_MESSAGE,
}, {
  tool: "im.unpin_message",
  args: { message: "om_1" },
  expectedRequests: [GET_MESSAGE, LIST_PINS, ["DELETE /im/v1/pins/om_1", {}]],
  expectedResult: { done: true },
  invalidInput: NOT_A_MESSAGE,
}].concat(
  createBuzzCase("im.buzz_in_app", "urgent_app"),
  createBuzzCase("im.buzz_by_sms", "urgent_sms"),
  createBuzzCase("im.buzz_by_phone", "urgent_phone"),
);
