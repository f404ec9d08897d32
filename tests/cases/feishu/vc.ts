const MEETING_ID = "6900000000000000001";
const MEETING_PATH = `/vc/v1/meetings/${MEETING_ID}`;
const ANN = { id: "ou_a", name: "Ann" };
const NINE_AM = "2026-03-02T09:00:00+08:00";
const TEN_AM = "2026-03-02T10:00:00+08:00";
const INVALID_MEETING = [{ meeting: "Weekly" }, /not a meeting number or link/];
const RAW_RESERVATION = {
  id: "42",
  meeting_no: "123456789",
  url: "https://vc.feishu.cn/j/123456789",
  end_time: "1804089599",
};
const EXPECTED_RESERVATION = {
  reservation_id: "42",
  number: "123456789",
  url: RAW_RESERVATION.url,
  expires_at: "2027-03-03T23:59:59+08:00",
};
/** The request that fetches the topic for the preview. */
const GET_MEETING = [`GET ${MEETING_PATH}`, { meeting: { topic: "Sync" } }];
const createListByNumberRequest = (start, ...ids) => [
  `GET /vc/v1/meetings/list_by_no?meeting_no=123456789&start_time=${start}&end_time=1803952800&page_size=20`,
  { meeting_briefs: ids.map((id) => ({ id })) },
];

export const cases = [{
  tool: "vc.search_meetings",
  as: "user",
  args: { query: "Sync", since: "Monday", participant: "ou_a" },
  expectedRequests: [["POST /vc/v1/meetings/search?page_size=30", {
    query: "Sync",
    meeting_filter: {
      participant_ids: ["ou_a"],
      start_time: { start_time: "2027-03-01T00:00:00+08:00", end_time: "2027-03-02T00:00:00+08:00" },
    },
  }, {
    items: [{
      id: MEETING_ID,
      display_info: "Team <h>Sync</h> \n more",
      meta_data: { description: "Mon | Ann", avatar: "x" },
    }],
  }]],
  expectedResult: { items: [{ meeting_id: MEETING_ID, topic: "Team Sync", about: "Mon | Ann" }], has_more: false },
  invalidInput: [{ until: "2027-01-01" }, /ends before it starts/],
}, {
  tool: "vc.list_meetings",
  args: { number: "123 456 789", since: "2026-03-02", until: "2026-03-02" },
  expectedRequests: [[
    "GET /vc/v1/meetings/list_by_no?meeting_no=123456789&start_time=1772380800&end_time=1772467199&page_size=50",
    {
      meeting_briefs: [{ id: MEETING_ID, topic: "Sync", password: "1234" }],
    },
  ]],
  expectedResult: { items: [{ meeting_id: MEETING_ID, topic: "Sync" }], has_more: false },
  invalidInput: [{ number: "1234" }, /not a meeting number/],
}, {
  tool: "vc.list_active_meetings",
  as: "user",
  args: {},
  expectedRequests: [["GET /vc/v1/bots/user_active_meeting", {
    meetings: [{ meeting_id: MEETING_ID, meeting_no: "123456789", meeting_title: "Sync" }],
  }]],
  expectedResult: { items: [{ meeting_id: MEETING_ID, number: "123456789", topic: "Sync" }], has_more: false },
  invalidInput: [{ user: "ou_a" }, /user is not a parameter/],
}, {
  tool: "vc.get_meeting",
  args: { meeting: "https://vc.feishu.cn/j/123456789" },
  expectedRequests: [createListByNumberRequest(1803866400), createListByNumberRequest(1796263200, MEETING_ID), [
    `GET ${MEETING_PATH}`,
    {
      meeting: {
        id: MEETING_ID,
        topic: "Sync",
        status: 3,
        start_time: "1772413200",
        end_time: "1772416800",
        host_user: { id: "ou_a" },
        password: "1234",
      },
    },
  ]],
  expectedResult: { meeting_id: MEETING_ID, topic: "Sync", status: "ended", start: NINE_AM, end: TEN_AM, host: ANN },
  invalidInput: INVALID_MEETING,
}, {
  tool: "vc.list_participants",
  args: { meeting: MEETING_ID },
  expectedRequests: [[`GET ${MEETING_PATH}?with_participants=true`, {
    meeting: { participants: [{ id: "ou_a", first_join_time: "1772413200", final_leave_time: "0", status: 2 }] },
  }]],
  expectedResult: { items: [{ user: ANN, joined: NINE_AM, status: "present" }], has_more: false },
  invalidInput: [{ meeting: "123456789" }, /No recent meeting has the number/],
}, {
  tool: "vc.get_recording",
  args: { meeting: MEETING_ID },
  expectedRequests: [[`GET ${MEETING_PATH}/recording`, {
    recording: { url: "https://meetings.feishu.cn/minutes/obcn1", duration: "9000" },
  }]],
  expectedResult: { url: "https://meetings.feishu.cn/minutes/obcn1", duration_ms: "9000" },
  invalidInput: INVALID_MEETING,
}, {
  tool: "vc.get_notes",
  args: { meeting: MEETING_ID },
  expectedRequests: [[`GET ${MEETING_PATH}?query_mode=1`, {
    related_artifacts: { note_doc_token: "dox1", verbatim_doc_token: "" },
  }]],
  expectedResult: { meeting_id: MEETING_ID, notes_url: "https://example.feishu.cn/docx/dox1" },
  invalidInput: INVALID_MEETING,
}, {
  tool: "vc.list_rooms",
  args: {},
  expectedRequests: [["GET /vc/v1/rooms?page_size=50", {
    rooms: [{
      room_id: "omm_1",
      name: "Oak",
      capacity: 8,
      room_status: { status: true },
      device: [{ name: "TV" }],
      path: ["omb_1"],
    }],
  }]],
  expectedResult: {
    items: [{ room_id: "omm_1", name: "Oak", seats: 8, enabled: true, devices: [{ name: "TV" }] }],
    has_more: false,
  },
  invalidInput: [{ max_items: "all" }, /must be an integer/],
}, {
  tool: "vc.create_reservation",
  as: "user",
  args: { topic: "Sync" },
  expectedRequests: [["POST /vc/v1/reserves/apply", { end_time: "1804089599", meeting_settings: { topic: "Sync" } }, {
    reserve: RAW_RESERVATION,
  }]],
  expectedResult: EXPECTED_RESERVATION,
  invalidInput: [{ until: "+31d" }, /within the next 30 days/],
}, {
  tool: "vc.get_reservation",
  args: { reservation: "42" },
  expectedRequests: [["GET /vc/v1/reserves/42", {
    reserve: { ...RAW_RESERVATION, meeting_settings: { topic: "Sync" } },
  }]],
  expectedResult: { ...EXPECTED_RESERVATION, topic: "Sync" },
  invalidInput: [{ reservation: ".." }, /not a valid reserve_id/],
}, {
  tool: "vc.delete_reservation",
  args: { reservation: "42" },
  expectedRequests: [["DELETE /vc/v1/reserves/42", {}]],
  expectedResult: { done: true },
  invalidInput: [{ reservation: " " }, /reservation is required/],
}, {
  tool: "vc.invite_participants",
  as: "user",
  args: { meeting: MEETING_ID, users: ["ou_a"] },
  expectedRequests: [[`PATCH ${MEETING_PATH}/invite`, { invitees: [{ id: "ou_a", user_type: 1 }] }, {
    invite_results: [{ id: "ou_a", status: 1 }],
  }]],
  expectedResult: { invited: [ANN] },
  invalidInput: [{ users: ["ou_a", "ou_b"] }, /did not invite ou_b/],
}, {
  tool: "vc.set_host",
  args: { meeting: MEETING_ID, host: "ou_a" },
  expectedRequests: [GET_MEETING, [`GET ${MEETING_PATH}`, { meeting: { host_user: { id: "ou_b", user_type: 1 } } }], [
    `PATCH ${MEETING_PATH}/set_host`,
    {
      host_user: { id: "ou_a", user_type: 1 },
      old_host_user: { id: "ou_b", user_type: 1 },
    },
    { host_user: { id: "ou_a" } },
  ]],
  expectedResult: { host: ANN },
  invalidInput: INVALID_MEETING,
}, {
  tool: "vc.end_meeting",
  as: "user",
  args: { meeting: MEETING_ID },
  expectedRequests: [GET_MEETING, [`PATCH ${MEETING_PATH}/end`, {}]],
  expectedResult: { done: true },
  invalidInput: INVALID_MEETING,
}, {
  tool: "vc.join_meeting",
  args: { number: "vc.feishu.cn/j/123456789", password: "1234" },
  expectedRequests: [["POST /vc/v1/bots/join", {
    join_type: 1,
    join_identify: { meeting_no: "123456789" },
    password: "1234",
  }, {
    meeting: { id: MEETING_ID, topic: "Sync" },
  }]],
  expectedResult: { meeting_id: MEETING_ID, topic: "Sync" },
  invalidInput: [{ number: MEETING_ID }, /not a meeting number/],
}, {
  tool: "vc.leave_meeting",
  args: { meeting: MEETING_ID },
  expectedRequests: [["POST /vc/v1/bots/leave", { meeting_id: MEETING_ID }, {}]],
  expectedResult: { done: true },
  invalidInput: INVALID_MEETING,
}, {
  tool: "vc.send_message",
  args: { meeting: MEETING_ID, text: "Hi" },
  expectedRequests: [[
    "POST /vc/v1/bots/message",
    { meeting_id: MEETING_ID, msg_type: "text", content: "Hi" },
    {},
  ]],
  expectedResult: { done: true },
  invalidInput: [{ text: "" }, /text is required/],
}];
