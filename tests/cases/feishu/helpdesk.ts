const NINE_AM_MS = 1772413200000;
const NINE_AM_ISO = "2026-03-02T09:00:00+08:00";
const FAQ = { faq_id: "1", question: "VPN?", answer: "Restart it." };
const ANN = { id: "ou_a", name: "Ann" };
const TICKET = {
  ticket_id: "7",
  status: 3,
  guest: { ...ANN, email: "a@example.com" },
  created_at: NINE_AM_MS,
  closed_at: -1,
};
const EXPECTED_TICKET = { ticket_id: "7", status: "queued", user: ANN, created: NINE_AM_ISO };
const INVALID_MAX_ITEMS = [{ max_items: 0 }, /at least 1/];

export const cases = [{
  tool: "helpdesk.list_faqs",
  args: { category: "5" },
  expectedRequests: [["GET /helpdesk/v1/faqs?category_id=5&status=1&page_size=50", {
    items: [{ ...FAQ, helpdesk_id: "9" }],
  }]],
  expectedResult: { items: [FAQ], has_more: false },
  invalidInput: INVALID_MAX_ITEMS,
}, {
  tool: "helpdesk.search_faqs",
  args: { query: "连不上 VPN" },
  expectedRequests: [["GET /helpdesk/v1/faqs/search?query=连不上 VPN&page_size=50", {
    items: [{ ...FAQ, answer: "", answer_richtext: [{ type: "text", content: "See " }, { type: "img" }] }],
  }]],
  expectedResult: { items: [{ ...FAQ, answer: "See [image]" }], has_more: false },
  invalidInput: [{ query: "" }, /query is required/],
}, {
  tool: "helpdesk.get_faq",
  args: { faq: "1" },
  expectedRequests: [["GET /helpdesk/v1/faqs/1", {
    faq: { ...FAQ, categories: [{ name: "IT" }], tags: ["Proxy?"], update_time: 1772413200 },
  }]],
  expectedResult: { ...FAQ, categories: ["IT"], similar_questions: ["Proxy?"], updated: NINE_AM_ISO },
  invalidInput: [{ faq: "" }, /faq is required/],
}, {
  tool: "helpdesk.list_categories",
  args: {},
  expectedRequests: [["GET /helpdesk/v1/categories", {
    categories: [{ category_id: "1", name: "IT", children: [{ id: "2", name: "VPN" }] }],
  }]],
  expectedResult: {
    items: [{ category_id: "1", path: "IT" }, { category_id: "2", path: "IT / VPN" }],
    has_more: false,
  },
  invalidInput: INVALID_MAX_ITEMS,
}, {
  tool: "helpdesk.list_tickets",
  args: { status: ["queued"], user: "ou_a", since: "2026-03-02 09:00" },
  expectedRequests: [[
    `GET /helpdesk/v1/tickets?status_list=3&guest_id=ou_a&create_time_start=${NINE_AM_MS}&create_time_end=1803952800000&page=1&page_size=50`,
    { total: 1, tickets: [TICKET] },
  ]],
  expectedResult: { total: 1, items: [EXPECTED_TICKET], has_more: false },
  invalidInput: [{ status: ["open"] }, /must be one of created/],
}, {
  tool: "helpdesk.get_ticket",
  args: { ticket: "7" },
  expectedRequests: [["GET /helpdesk/v1/tickets/7", {
    ticket: {
      ...TICKET,
      ticket_type: 2,
      solve: 1,
      score: 3,
      customized_fields: [{ id: "f", display_name: "OS", value: "macOS" }],
    },
  }]],
  expectedResult: {
    ...EXPECTED_TICKET,
    stage: "agent",
    outcome: "unsolved",
    rating: "satisfied",
    fields: [{ name: "OS", value: "macOS" }],
  },
  invalidInput: [{ ticket: "" }, /ticket is required/],
}, {
  tool: "helpdesk.list_ticket_messages",
  args: { ticket: "7" },
  expectedRequests: [["GET /helpdesk/v1/tickets/7/messages?page=1&page_size=50", {
    messages: [{
      user_name: "Ann",
      created_at: NINE_AM_MS,
      message_type: "text",
      content: '{"content":"Help","msg_type":"text"}',
    }],
  }]],
  expectedResult: { items: [{ from: "Ann", time: NINE_AM_ISO, type: "text", text: "Help" }], has_more: false },
  invalidInput: INVALID_MAX_ITEMS,
}, {
  tool: "helpdesk.list_agent_skills",
  args: {},
  expectedRequests: [["GET /helpdesk/v1/agent_skills", {
    agent_skills: [{ id: "s", name: "Network", agent_ids: ["ou_a"] }],
  }]],
  expectedResult: { items: [{ skill_id: "s", name: "Network", agents: [ANN] }], has_more: false },
  invalidInput: INVALID_MAX_ITEMS,
}, {
  tool: "helpdesk.create_ticket",
  app: { requester: "ou_a" },
  args: { agents: ["ou_b"] },
  expectedRequests: [["POST /helpdesk/v1/start_service", {
    open_id: "ou_a",
    human_service: true,
    appointed_agents: ["ou_b"],
  }, {
    chat_id: "oc_1",
    ticket_id: "7",
  }]],
  expectedResult: { ticket_id: "7", chat_id: "oc_1" },
  invalidInput: [{ user: "ou_b" }, /only for the user/],
}, {
  tool: "helpdesk.create_ticket",
  when: "for the bot",
  args: { user: "ou_a", human: false },
  expectedRequests: [["POST /helpdesk/v1/start_service", { open_id: "ou_a", human_service: false }, {
    chat_id: "oc_1",
  }]],
  expectedResult: { chat_id: "oc_1" },
  invalidInput: [{ agents: ["ou_b"] }, /when human is false/],
}, {
  tool: "helpdesk.answer_query",
  args: { ticket: "7", event: "e1", faqs: [{ id: "1", score: 0.5 }] },
  expectedRequests: [["POST /helpdesk/v1/tickets/7/answer_user_query", {
    event_id: "e1",
    faqs: [{ id: "1", score: 0.5 }],
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ faqs: [{ score: 1 }] }, /id is required/],
}, {
  tool: "helpdesk.send_ticket_message",
  args: { ticket: "7", text: '<at user_id="all">' },
  expectedRequests: [[
    "POST /helpdesk/v1/tickets/7/messages",
    { msg_type: "text", content: '{"text":"＜at user_id=\\"all\\">"}' },
    {
      message_id: "om_1",
    },
  ]],
  expectedResult: { message_id: "om_1" },
  invalidInput: [{ text: "" }, /text is required/],
}, {
  tool: "helpdesk.send_bot_message",
  args: { to: "ou_a", text: "Hi" },
  expectedRequests: [["POST /helpdesk/v1/message?user_id_type=open_id", {
    msg_type: "text",
    content: '{"text":"Hi"}',
    receiver_id: "ou_a",
    receive_type: "user",
  }, { message_id: "om_1" }]],
  expectedResult: { message_id: "om_1" },
  invalidInput: [{ to: "oc_1" }, /not a person's id/],
}];
