const MEETING_ID = "6900000000000000001";
const createEvent = (event_id, summary, start, end) => ({
  event_id,
  summary,
  start_time: { timestamp: start },
  end_time: { timestamp: end },
});

export const cases = [{
  tool: "workflow.get_standup_report",
  as: "user",
  args: { day: "2026-03-02" },
  expectedRequests: [
    ["POST /calendar/v4/calendars/primary", { calendars: [{ calendar: { calendar_id: "c1" } }] }],
    ["GET /calendar/v4/calendars/c1/events/instance_view?start_time=1772380800&end_time=1772467200", {
      items: [
        createEvent("a_0", "Sync", "1772413200", "1772416800"),
        createEvent("b_0", "Call", "1772415000", "1772416800"),
      ],
    }],
    ["GET /task/v2/tasks?completed=false&page_size=100", {
      items: [{ guid: "g1", summary: "Quote", due: { timestamp: "1772409600000", is_all_day: true } }, { guid: "g2" }],
    }],
    ["GET /task/v2/tasks?completed=true&page_size=100", {
      items: [
        { guid: "g3", summary: "On Friday", completed_at: "1772154000000" },
        { guid: "g4", summary: "On Thursday", completed_at: "1772067600000" },
      ],
    }],
  ],
  expectedResult: {
    events: [
      { event_id: "a_0", summary: "Sync", start: "2026-03-02T09:00:00+08:00", end: "2026-03-02T10:00:00+08:00" },
      { event_id: "b_0", summary: "Call", start: "2026-03-02T09:30:00+08:00", end: "2026-03-02T10:00:00+08:00" },
    ],
    clashes: [["Sync", "Call"]],
    due: [{ task_id: "g1", summary: "Quote", due: "2026-03-02", overdue: true }],
    other_open_tasks: 1,
    done: [{ task_id: "g3", summary: "On Friday", completed_at: "2026-02-27T09:00:00+08:00" }],
  },
  invalidInput: [{ day: "next month" }, /exceeds 8 days/],
}, {
  tool: "workflow.list_meeting_notes",
  as: "user",
  args: {},
  expectedRequests: [
    ["POST /vc/v1/meetings/search?page_size=30", {
      meeting_filter: {
        start_time: { start_time: "2027-03-01T00:00:00+08:00", end_time: "2027-03-08T00:00:00+08:00" },
      },
    }, { items: [{ id: MEETING_ID, display_info: "Sync" }] }],
    [`GET /vc/v1/meetings/${MEETING_ID}`, {
      meeting: { topic: "Sync", start_time: "1803952800", host_user: { id: "ou_a" } },
    }],
    [`GET /vc/v1/meetings/${MEETING_ID}?query_mode=1`, {
      related_artifacts: { note_doc_token: "dox1", verbatim_doc_token: "dox2" },
    }],
  ],
  expectedResult: {
    items: [{
      meeting_id: MEETING_ID,
      topic: "Sync",
      start: "2027-03-02T10:00:00+08:00",
      host: { id: "ou_a", name: "Ann" },
      notes_url: "https://example.feishu.cn/docx/dox1",
      transcript_url: "https://example.feishu.cn/docx/dox2",
    }],
    has_more: false,
  },
  invalidInput: [{ since: "whenever" }, /since: "whenever" is not a time/],
}];
