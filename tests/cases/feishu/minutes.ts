const minutes = "https://meetings.feishu.cn/minutes/obc1";
const NEW_MINUTES_URL = "https://example.feishu.cn/minutes/obc2";
const NOT_MINUTES = [{ minutes: "https://example.feishu.cn/docx/dox1" }, /a document, not a meeting's minutes/];
const EVENT = { event_type: "minutes.minute.generated_v1" };
const GET_TITLE = ["GET /minutes/v1/minutes/obc1", { minute: { title: "Untitled" } }];
const NINE_AM = "2026-03-02T09:00:00+08:00";

export const cases = [{
  tool: "minutes.read_transcript",
  args: { minutes },
  expectedRequests: [[
    "GET /minutes/v1/minutes/obc1/transcript?need_speaker=true&need_timestamp=false&file_format=txt",
    new Response("Ann\n你好"),
  ]],
  expectedResult: { text: "Ann\n你好" },
  invalidInput: NOT_MINUTES,
}, {
  tool: "minutes.get_summary",
  args: { minutes },
  expectedRequests: [["GET /minutes/v1/minutes/obc1/artifacts", {
    summary: "On track.",
    minute_chapters: [{ title: "Login", start_ms: "75000", stop_ms: "90000", summary_content: "Nearly done." }],
    minute_todos: [{ content: "Finish login", assignees: ["Ann"], is_done: true, todo_id: "t1" }],
    transcript: "All that was said",
  }]],
  expectedResult: {
    summary: "On track.",
    chapters: [{ title: "Login", start: "00:01:15", summary: "Nearly done." }],
    action_items: [{ content: "Finish login", assignees: ["Ann"], done: true }],
  },
  invalidInput: NOT_MINUTES,
}, {
  tool: "minutes.get_info",
  args: { minutes: "obc1" },
  expectedRequests: [["GET /minutes/v1/minutes/obc1", {
    minute: {
      title: "Weekly",
      url: minutes,
      owner_id: "ou_a",
      create_time: "1772413200000",
      duration: "3723000",
      cover: "c",
    },
  }]],
  expectedResult: {
    title: "Weekly",
    url: minutes,
    duration: "01:02:03",
    owner: { id: "ou_a", name: "Ann" },
    created_at: NINE_AM,
  },
  invalidInput: NOT_MINUTES,
}, {
  tool: "minutes.search_minutes",
  as: "user",
  args: { query: "周会", owner: "me", participants: ["ou_a"], since: "Friday", until: "yesterday" },
  expectedRequests: [["POST /minutes/v1/minutes/search?page_size=30", {
    query: "周会",
    filter: {
      owner_ids: ["ou_me"],
      participant_ids: ["ou_a"],
      create_time: { start_time: "2027-02-26T00:00:00+08:00", end_time: "2027-03-01T23:59:59+08:00" },
    },
  }, {
    items: [{ token: "obc1", display_info: "产品<h>周会</h>", meta_data: { app_link: minutes, avatar: "a" } }],
    has_more: false,
  }]],
  expectedResult: { items: [{ minutes_id: "obc1", snippet: "产品周会", url: minutes }], has_more: false },
  invalidInput: [{ since: "2027-02-30" }, /since/],
}, {
  tool: "minutes.get_statistics",
  args: { minutes },
  expectedRequests: [["GET /minutes/v1/minutes/obc1/statistics", {
    statistics: {
      user_view_count: "1",
      page_view_count: "4",
      user_view_list: [{ user_id: "ou_b", view_time: "1772413200000" }],
    },
  }]],
  expectedResult: { view_count: "4", viewer_count: "1", viewers: [{ user: { id: "ou_b", name: "Bo" }, at: NINE_AM }] },
  invalidInput: NOT_MINUTES,
}, {
  tool: "minutes.get_recording_url",
  args: { minutes },
  expectedRequests: [["GET /minutes/v1/minutes/obc1/media", {
    download_url: "https://stream.example.com/authcode/?code=MjAyNzAzMDJhYmNkZWZnaGlqa2xtbm9w",
  }]],
  expectedResult: { url: "https://stream.example.com/authcode/?code=MjAyNzAzMDJhYmNkZWZnaGlqa2xtbm9w" },
  invalidInput: NOT_MINUTES,
}, {
  tool: "minutes.create_minutes",
  as: "user",
  args: { file: "https://example.feishu.cn/file/box1" },
  expectedRequests: [["POST /minutes/v1/minutes/upload", { file_token: "box1" }, { minute_url: NEW_MINUTES_URL }]],
  expectedResult: { state: "pending", url: NEW_MINUTES_URL },
  invalidInput: [{ file: minutes }, /not an uploaded file/],
}, {
  tool: "minutes.create_clip",
  as: "user",
  args: { minutes, passages: [{ start: "0:05", end: "1:02:03.5" }], title: "Login" },
  expectedRequests: [["POST /minutes/v1/minutes/obc1/clip", {
    time_ranges: [{ start_time: "5000", end_time: "3723500" }],
    title: "Login",
  }, { minute_url: NEW_MINUTES_URL }]],
  expectedResult: { state: "pending", url: NEW_MINUTES_URL },
  invalidInput: [{ passages: [{ start: "2:00", end: "1:00" }] }, /at 00:02:00 must end more than 1 second after/],
}, {
  tool: "minutes.update_title",
  as: "user",
  args: { minutes, title: "Weekly" },
  expectedRequests: [GET_TITLE, GET_TITLE, ["PATCH /minutes/v1/minutes/obc1", { topic: "Weekly" }, {}]],
  expectedResult: { done: true },
  invalidInput: NOT_MINUTES,
}, {
  tool: "minutes.subscribe_events",
  as: "user",
  args: {},
  expectedRequests: [["POST /minutes/v1/minutes/subscription", EVENT, {}]],
  expectedResult: { done: true },
  invalidInput: [{ minutes }, /minutes is not a parameter/],
}, {
  tool: "minutes.unsubscribe_events",
  as: "user",
  args: {},
  expectedRequests: [["POST /minutes/v1/minutes/unsubscription", EVENT, {}]],
  expectedResult: { done: true },
  invalidInput: [{ minutes }, /minutes is not a parameter/],
}];
