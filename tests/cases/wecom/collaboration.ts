import { ANN, BO, toEpochSeconds, WITHHELD_MARKER } from "../../support/wecom.ts";

const NINE_AM_SECONDS = toEpochSeconds("03-01 09:00");
const NINE_AM_ISO = "2027-03-01T09:00:00+08:00";
const createPage = (...items) => ({ items, has_more: false });
const createSendSteps = (
  body,
) => [["POST /message/send", { agentid: 1000002, ...body }, { msgid: "m1", invaliduser: "" }]];
const CARD = { title: "Report", url: "https://example.com/r", button: "Open" };
const GET_EVENT = ["POST /oa/schedule/get", { schedule_id_list: ["s1"] }, { schedule_list: [{ schedule_id: "s1" }] }];
const GET_DOCUMENT = ["POST /wedoc/get_doc_base_info", { docid: "dc1" }, { doc_base_info: { doc_name: "Plan" } }];

export const cases = [{
  tool: "wecom_message.send_message",
  args: { to: ["ann", "bo", "ann"], text: "Hello", confidential: true },
  expectedRequests: createSendSteps({ touser: "ann|bo", msgtype: "text", text: { content: "Hello" }, safe: 1 }),
  expectedResult: { message_id: "m1" },
  invalidInput: [{ text: "好".repeat(683) }, /2049 bytes/],
}, {
  tool: "wecom_message.send_message",
  when: "in Markdown, to departments and tags",
  args: { departments: ["Sales", "3"], tags: ["7"], text: "**Hello**", format: "markdown" },
  expectedRequests: createSendSteps({
    toparty: "2|3",
    totag: "7",
    msgtype: "markdown",
    markdown: { content: "**Hello**" },
  }),
  expectedResult: { message_id: "m1" },
  invalidInput: [{ confidential: true }, /Only plain text/],
}, {
  tool: "wecom_message.send_message",
  when: "as a card",
  args: { to: ["ann"], text: "Ready", card: CARD },
  expectedRequests: createSendSteps({
    touser: "ann",
    msgtype: "textcard",
    textcard: { title: "Report", description: "Ready", url: "https://example.com/r", btntxt: "Open" },
  }),
  expectedResult: { message_id: "m1" },
  invalidInput: [{ card: { ...CARD, url: "example.com" } }, /card\.url is not an HTTP\(S\) URL/],
}, {
  tool: "wecom_message.recall_message",
  args: { message_id: "m1" },
  expectedRequests: [["POST /message/recall", { msgid: "m1" }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ message_id: "" }, /required/],
}, {
  tool: "wecom_schedule.create_event",
  args: {
    title: "Review",
    start: "Friday 15:00",
    attendees: ["ann"],
    admins: ["bo"],
    remind: "at_start",
    location: "A1",
  },
  expectedRequests: [["POST /oa/schedule/add", {
    schedule: {
      summary: "Review",
      start_time: toEpochSeconds("03-05 15:00"),
      end_time: toEpochSeconds("03-05 16:00"),
      attendees: [{ userid: "ann" }, { userid: "bo" }],
      admins: ["bo"],
      location: "A1",
      reminders: { is_remind: 1, remind_before_event_secs: 0 },
    },
  }, { schedule_id: "s1" }]],
  expectedResult: { event_id: "s1", start: "2027-03-05T15:00:00+08:00", end: "2027-03-05T16:00:00+08:00" },
  invalidInput: [{ end: "Friday 14:00" }, /end is not after start/],
}, {
  tool: "wecom_schedule.create_event",
  when: "for a whole day",
  args: { title: "Offsite", start: "明天", attendees: ["ann"], calendar_id: "c1" },
  expectedRequests: [["POST /oa/schedule/add", {
    schedule: {
      summary: "Offsite",
      start_time: toEpochSeconds("03-03"),
      end_time: toEpochSeconds("03-03 23:59:59"),
      is_whole_day: 1,
      attendees: [{ userid: "ann" }],
      cal_id: "c1",
    },
  }, { schedule_id: "s1" }]],
  expectedResult: { event_id: "s1", start: "2027-03-03T00:00:00+08:00", end: "2027-03-03T23:59:59+08:00" },
}, {
  tool: "wecom_schedule.get_events",
  args: { event_ids: ["s1"] },
  expectedRequests: [["POST /oa/schedule/get", { schedule_id_list: ["s1"] }, {
    schedule_list: [{
      schedule_id: "s1",
      summary: "Review",
      start_time: NINE_AM_SECONDS,
      end_time: NINE_AM_SECONDS + 1800,
      status: 1,
      attendees: [{ userid: "bo", response_status: 4 }],
    }],
  }]],
  expectedResult: createPage({
    event_id: "s1",
    title: "Review",
    start: NINE_AM_ISO,
    end: "2027-03-01T09:30:00+08:00",
    status: "cancelled",
    attendees: [{ user: BO, answer: "declined" }],
  }),
  invalidInput: [{ event_ids: [] }, /required/],
}, {
  tool: "wecom_schedule.cancel_event",
  args: { event_id: "s1", scope: "this", occurrence: "2027-03-01 09:00" },
  expectedRequests: [GET_EVENT, GET_EVENT, ["POST /oa/schedule/del", {
    schedule_id: "s1",
    op_mode: 1,
    op_start_time: NINE_AM_SECONDS,
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ scope: null }, /"all" does not accept it/],
}, {
  tool: "wecom_meeting.list_meetings",
  args: { user: "ann", since: "2027-01-01" },
  expectedRequests: [["POST /meeting/get_user_meetingid", {
    userid: "ann",
    begin_time: toEpochSeconds("01-01"),
    end_time: toEpochSeconds("03-02 10:00"),
    limit: 50,
  }, {
    meetingid_list: ["hy1"],
    next_cursor: "",
  }]],
  expectedResult: createPage({ meeting_id: "hy1" }),
  invalidInput: [{ since: "2026-08-01" }, /at most 180 days/],
}, {
  tool: "wecom_meeting.get_meeting",
  args: { meeting_id: "hy1" },
  expectedRequests: [["POST /meeting/get_info", { meetingid: "hy1" }, {
    title: "Weekly",
    status: 3,
    meeting_start: NINE_AM_SECONDS,
    meeting_duration: 1800,
    admin_userid: "ann",
    meeting_code: "123456789",
    attendees: { member: [{ userid: "bo", status: 2 }], tmp_external_user: [{ tmp_external_userid: WITHHELD_MARKER }] },
    meeting_link: WITHHELD_MARKER,
    settings: { password: WITHHELD_MARKER, host_key: WITHHELD_MARKER },
    guests: [{ phone_number: WITHHELD_MARKER, guest_name: WITHHELD_MARKER }],
  }]],
  expectedResult: {
    title: "Weekly",
    meeting_code: "123456789",
    status: "ended",
    start: NINE_AM_ISO,
    seconds: 1800,
    organizer: ANN,
    invited: [{ user: BO, status: "not_attended" }],
  },
  invalidInput: [{ meeting_code: "123456789" }, /exactly one of/],
}, {
  tool: "wecom_meeting.list_attendees",
  args: { meeting_id: "hy1", since: "Monday" },
  expectedRequests: [["POST /meeting/get_attendee_list", {
    meetingid: "hy1",
    start_time: toEpochSeconds("03-01"),
    limit: 50,
  }, {
    has_more: false,
    next_cursor: "stale",
    attendees: [
      {
        userid: "ann",
        role: 3,
        join_time: `${NINE_AM_SECONDS}`,
        quit_time: "",
        net: WITHHELD_MARKER,
        instance_id: WITHHELD_MARKER,
        audio_state: WITHHELD_MARKER,
      },
      {
        userid: "",
        role: 4,
        join_time: `${NINE_AM_SECONDS}`,
        quit_time: `${NINE_AM_SECONDS + 60}`,
        tmp_openid: WITHHELD_MARKER,
        customer_data: WITHHELD_MARKER,
      },
    ],
  }]],
  expectedResult: createPage(
    { user: ANN, role: "creator_and_host", joined: NINE_AM_ISO },
    { role: "guest", joined: NINE_AM_ISO, left: "2027-03-01T09:01:00+08:00" },
  ),
  invalidInput: [{ since: "-32d" }, /at most 31 days/],
}, {
  tool: "wecom_live.list_streams",
  args: { user: "ann" },
  expectedRequests: [["POST /living/get_user_all_livingid", { userid: "ann", limit: 50 }, { livingid_list: ["lv1"] }]],
  expectedResult: createPage({ stream_id: "lv1" }),
  invalidInput: [{ user: "" }, /required/],
}, {
  tool: "wecom_live.get_stream",
  args: { stream_id: "lv1" },
  expectedRequests: [["GET /living/get_living_info?livingid=lv1", {
    living_info: {
      theme: "Training",
      status: 2,
      anchor_userid: "ann",
      living_start: NINE_AM_SECONDS,
      living_duration: 1800,
      viewer_num: 40,
      comment_num: 3,
      replay_status: 0,
      push_stream_url: WITHHELD_MARKER,
    },
  }]],
  expectedResult: {
    title: "Training",
    status: "ended",
    host: ANN,
    started: NINE_AM_ISO,
    seconds: 1800,
    viewers: 40,
    comments: 3,
    replay: "ready",
  },
  invalidInput: [{ stream_id: "" }, /required/],
}, {
  tool: "wecom_live.list_viewers",
  args: { stream_id: "lv1", fetch_all: true },
  expectedRequests: [
    ["POST /living/get_watch_stat", { livingid: "lv1" }, {
      ending: 0,
      next_key: "k2",
      stat_info: { users: [{ userid: "bo", watch_time: 30, is_comment: 1, is_mic: 0 }] },
    }],
    ["POST /living/get_watch_stat", { livingid: "lv1", next_key: "k2" }, {
      ending: 1,
      next_key: "k3",
      stat_info: {
        external_users: [{ external_userid: WITHHELD_MARKER, name: WITHHELD_MARKER, watch_time: 5, is_mic: 1 }],
      },
    }],
  ],
  expectedResult: createPage({ user: BO, seconds: 30, commented: true }, { outsider: true, seconds: 5, spoke: true }),
  invalidInput: [{ stream_id: "" }, /required/],
}, {
  tool: "wecom_doc.create_document",
  args: { title: "Plan", type: "smart_sheet", admins: ["ann"], space_id: "sp1" },
  expectedRequests: [["POST /wedoc/create_doc", {
    doc_type: 10,
    doc_name: "Plan",
    admin_users: ["ann"],
    spaceid: "sp1",
    fatherid: "sp1",
  }, {
    docid: "dc1",
    url: "https://example.com/d",
  }]],
  expectedResult: { document_id: "dc1", url: "https://example.com/d" },
  invalidInput: [{ space_id: null, folder_id: "f1" }, /folder_id requires space_id/],
}, {
  tool: "wecom_doc.get_document",
  args: { document_id: "dc1" },
  expectedRequests: [["POST /wedoc/get_doc_base_info", { docid: "dc1" }, {
    doc_base_info: { docid: "dc1", doc_name: "Plan", doc_type: 4, create_time: NINE_AM_SECONDS, modify_time: 0 },
  }]],
  expectedResult: { title: "Plan", type: "sheet", created: NINE_AM_ISO },
  invalidInput: [{ document_id: "" }, /required/],
}, {
  tool: "wecom_doc.rename_document",
  args: { form_id: "f1", title: "Survey" },
  expectedRequests: [["POST /wedoc/rename_doc", { formid: "f1", new_name: "Survey" }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ title: "x".repeat(256) }, /at most 255/],
}, {
  tool: "wecom_doc.share_document",
  args: { document_id: "dc1" },
  expectedRequests: [GET_DOCUMENT, ["POST /wedoc/doc_share", { docid: "dc1" }, { share_url: "https://example.com/s" }]],
  expectedResult: { url: "https://example.com/s" },
  invalidInput: [{ document_id: null }, /exactly one of/],
}, {
  tool: "wecom_doc.delete_document",
  args: { document_id: "dc1" },
  expectedRequests: [GET_DOCUMENT, GET_DOCUMENT, ["POST /wedoc/del_doc", { docid: "dc1" }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ form_id: "f1" }, /exactly one of/],
}];
