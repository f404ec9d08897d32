const CALENDAR_ID = "feishu.cn_c@group.calendar.feishu.cn";
const EVENTS = `/calendar/v4/calendars/${CALENDAR_ID}/events`;
const toWireTime = (timestamp) => ({ timestamp, timezone: "Asia/Shanghai" });
const SYNC_EVENT = {
  event_id: "e1_0",
  summary: "Sync",
  start_time: toWireTime("1772413200"),
  end_time: toWireTime("1772416800"),
};
const EXPECTED_EVENT = {
  event_id: "e1_0",
  summary: "Sync",
  start: "2026-03-02T09:00:00+08:00",
  end: "2026-03-02T10:00:00+08:00",
};
const PRIMARY = ["POST /calendar/v4/calendars/primary", { calendars: [{ calendar: { calendar_id: CALENDAR_ID } }] }];
const createGetRequest = (
  event = SYNC_EVENT,
) => [`GET ${EVENTS}/e1_0?need_attendee=true&need_meeting_settings=true&max_attendee_num=100`, { event }];
const ANN = { type: "user", attendee_id: "user_1", user_id: "ou_a", display_name: "Ann", rsvp_status: "accept" };
const ROOM = {
  type: "resource",
  attendee_id: "resource_2",
  room_id: "omm_1",
  display_name: "Oak",
  rsvp_status: "accept",
};

const createListRequest = (...items) => [`GET ${EVENTS}/e1_0/attendees?page_size=100`, { items }];
/** The request that fetches the calendar's name for the preview. */
const LIST_CALENDARS = ["GET /calendar/v4/calendars?page_size=1000", {}];
const GET_SERIES = createGetRequest({ ...SYNC_EVENT, recurrence: "FREQ=DAILY" });

export const cases = [{
  tool: "calendar.list_calendars",
  args: {},
  expectedRequests: [["GET /calendar/v4/calendars?page_size=50", {
    calendar_list: [
      { calendar_id: CALENDAR_ID, summary: "Team", summary_alias: "Ours", type: "shared", role: "writer", color: -1 },
      { calendar_id: "gone", is_deleted: true },
    ],
  }]],
  expectedResult: {
    items: [{ calendar_id: CALENDAR_ID, name: "Ours", type: "shared", role: "writer" }],
    has_more: false,
  },
  invalidInput: [{ max_items: 0 }, /at least 1/],
}, {
  tool: "calendar.list_events",
  as: "user",
  args: { since: "2026-03-02" },
  expectedRequests: [PRIMARY, [`GET ${EVENTS}/instance_view?start_time=1772380800&end_time=1772467200`, {
    items: [
      { ...SYNC_EVENT, location: { name: "Lobby", latitude: 1 }, attendees: [ANN, ROOM], color: 3 },
      { ...SYNC_EVENT, event_id: "e2_1772413200", status: "cancelled" },
      { event_id: "e3_0", summary: "Trip", start_time: { date: "2026-03-02" }, end_time: { date: "2026-03-04" } },
      { event_id: "e4_0", summary: "Sunday", start_time: { date: "2026-03-01" }, end_time: { date: "2026-03-02" } },
    ],
  }]],
  expectedResult: {
    items: [
      { event_id: "e3_0", summary: "Trip", start: "2026-03-02", end: "2026-03-03" },
      { ...EXPECTED_EVENT, location: "Lobby", rooms: ["Oak"] },
    ],
    has_more: false,
  },
  invalidInput: [{ until: "2026-03-01" }, /ends before it starts/],
}, {
  tool: "calendar.search_events",
  args: { query: "Sync", since: "2026-03-02", calendar: "Team" },
  expectedRequests: [
    ["GET /calendar/v4/calendars?page_size=1000", { calendar_list: [{ calendar_id: CALENDAR_ID, summary: "Team" }] }],
    [`POST ${EVENTS}/search?page_size=50`, {
      query: "Sync",
      filter: { start_time: { timestamp: "1772380800" }, end_time: { timestamp: "1772467200" } },
    }, { items: [{ ...SYNC_EVENT, recurrence: "FREQ=DAILY" }] }],
  ],
  expectedResult: { items: [{ ...EXPECTED_EVENT, repeats: true }], has_more: false },
  invalidInput: [{ calendar: "Tem" }, /no calendar "Tem"/],
}, {
  tool: "calendar.get_event",
  args: {
    event: "https://applink.feishu.cn/client/calendar/event/detail?key=e1&originalTime=0",
    calendar: CALENDAR_ID,
  },
  expectedRequests: [
    createGetRequest({
      ...SYNC_EVENT,
      description: "Agenda",
      recurrence: "FREQ=DAILY",
      app_link: "https://applink.feishu.cn/e",
    }),
  ],
  expectedResult: {
    ...EXPECTED_EVENT,
    repeats: true,
    description: "Agenda",
    repeat: "FREQ=DAILY",
    url: "https://applink.feishu.cn/e",
  },
  invalidInput: [{ event: "https://example.feishu.cn/docx/abc" }, /contains no event id/],
}, {
  tool: "calendar.list_attendees",
  args: { event: "e1_0", calendar: CALENDAR_ID },
  expectedRequests: [createGetRequest(), [`GET ${EVENTS}/e1_0/attendees?page_size=50`, {
    items: [{ ...ANN, is_optional: true }, ROOM, { type: "user", user_id: "ou_b", rsvp_status: "removed" }],
  }]],
  expectedResult: {
    items: [
      { id: "ou_a", name: "Ann", type: "user", reply: "accept", optional: true },
      { id: "omm_1", name: "Oak", type: "room", reply: "accept" },
    ],
    has_more: false,
  },
  invalidInput: [{ on: "someday" }, /on: "someday" is not a time/],
}, {
  tool: "calendar.find_free_slots",
  as: "user",
  args: { attendees: ["ou_a"], since: "2027-03-03", minutes: 60 },
  expectedRequests: [["POST /calendar/v4/freebusy/batch", {
    user_ids: ["ou_me", "ou_a"],
    time_min: "2027-03-03T00:00:00+08:00",
    time_max: "2027-03-04T00:00:00+08:00",
    need_rsvp_status: true,
  }, {
    freebusy_lists: [
      { user_id: "ou_me", freebusy_items: [{ start_time: "2027-03-03T01:30:00Z", end_time: "2027-03-03T06:00:00Z" }] },
      {
        user_id: "ou_a",
        freebusy_items: [
          { start_time: "2027-03-03T15:00:00+08:00", end_time: "2027-03-03T16:00:00+08:00", rsvp_status: "decline" },
          { start_time: "2027-03-03T17:00:00+08:00", end_time: "2027-03-03T19:00:00+08:00" },
        ],
      },
    ],
  }]],
  expectedResult: {
    items: [{ start: "2027-03-03T14:00:00+08:00", end: "2027-03-03T17:00:00+08:00" }],
    has_more: false,
  },
  invalidInput: [{ since: "yesterday" }, /is in the past/],
}, {
  tool: "calendar.find_free_rooms",
  args: { start: "2027-03-03 15:00", end: "16:00", seats: 4 },
  expectedRequests: [["GET /vc/v1/rooms?page_size=100", {
    rooms: [
      { room_id: "omm_1", name: "Oak", capacity: 10 },
      { room_id: "omm_2", name: "Elm", capacity: 4 },
      { room_id: "omm_3", name: "Booth", capacity: 2 },
      { room_id: "omm_4", name: "Shut", capacity: 6, room_status: { status: false } },
    ],
  }], [
    "GET /meeting_room/freebusy/batch_get?room_ids=omm_2&room_ids=omm_1&time_min=2027-03-03T15:00:00+08:00&time_max=2027-03-03T16:00:00+08:00",
    { free_busy: { omm_2: [{ start_time: "2027-03-03T15:30:00+08:00", end_time: "2027-03-03T17:00:00+08:00" }] } },
  ]],
  expectedResult: { items: [{ room_id: "omm_1", name: "Oak", seats: 10 }], has_more: false },
  invalidInput: [{ seats: 50 }, /no meeting room for 50 people/],
}, {
  tool: "calendar.create_event",
  as: "user",
  args: {
    summary: "Sync",
    start: "2026-03-02T09:00:00+08:00",
    end: "+1h",
    attendees: ["ou_a"],
    chats: ["oc_1"],
    description: "Is <b> & <i> allowed?",
    location: "Lobby",
    repeat: "rrule:freq=weekly;count=3",
    remind_minutes: 0,
  },
  expectedRequests: [PRIMARY, [`POST ${EVENTS}?idempotency_key=<key>`, {
    summary: "Sync",
    description: "Is &lt;b&gt; &amp; &lt;i&gt; allowed?",
    location: { name: "Lobby" },
    start_time: toWireTime("1772413200"),
    end_time: toWireTime("1772416800"),
    recurrence: "FREQ=WEEKLY;COUNT=3",
    reminders: [{ minutes: 0 }],
    attendee_ability: "can_see_others",
  }, { event: SYNC_EVENT }], [`POST ${EVENTS}/e1_0/attendees`, {
    attendees: [{ type: "user", user_id: "ou_me" }, { type: "user", user_id: "ou_a" }, {
      type: "chat",
      chat_id: "oc_1",
    }],
  }, { attendees: [{ type: "user", user_id: "ou_me" }, ANN, { type: "chat", chat_id: "oc_1" }] }]],
  expectedResult: {
    ...EXPECTED_EVENT,
    invited: [{ id: "ou_me", name: "Mei" }, { id: "ou_a", name: "Ann" }, { id: "oc_1" }],
  },
  invalidInput: [{ end: "08:00" }, /end must be after start/],
}, {
  tool: "calendar.update_event",
  args: { event: "e1_0", calendar: CALENDAR_ID, start: "16:00", summary: "Late sync" },
  expectedRequests: [createGetRequest(), createGetRequest(), [`PATCH ${EVENTS}/e1_0`, {
    summary: "Late sync",
    start_time: toWireTime("1772438400"),
    end_time: toWireTime("1772442000"),
  }, {
    event: {
      event_id: "e1_0",
      summary: "Late sync",
      start_time: toWireTime("1772438400"),
      end_time: toWireTime("1772442000"),
    },
  }]],
  expectedResult: {
    event_id: "e1_0",
    summary: "Late sync",
    start: "2026-03-02T16:00:00+08:00",
    end: "2026-03-02T17:00:00+08:00",
  },
  invalidInput: [{ start: "next week" }, /spans several days/],
}, {
  tool: "calendar.add_attendees",
  args: { event: "e1_0", calendar: CALENDAR_ID, attendees: ["ou_a"] },
  expectedRequests: [createGetRequest(), createListRequest(), [`POST ${EVENTS}/e1_0/attendees`, {
    attendees: [{ type: "user", user_id: "ou_a" }],
  }, {
    attendees: [ANN],
  }]],
  expectedResult: { event_id: "e1_0", invited: [{ id: "ou_a", name: "Ann" }] },
  invalidInput: [{ attendees: [] }, /attendees, chats/],
}, {
  tool: "calendar.remove_attendees",
  args: { event: "e1_0", calendar: CALENDAR_ID, attendees: ["ou_a"], room: "oak" },
  expectedRequests: [
    LIST_CALENDARS,
    createGetRequest(),
    createListRequest(ANN, ROOM),
    createListRequest(ANN, ROOM),
    [`POST ${EVENTS}/e1_0/attendees/batch_delete`, { attendee_ids: ["user_1", "resource_2"] }, {}],
  ],
  expectedResult: { event_id: "e1_0", removed: ["Ann", "Oak"] },
  invalidInput: [{ attendees: ["ou_b"] }, /Not attendees of this event: ou_b/],
}, {
  tool: "calendar.reply_to_event",
  as: "user",
  args: { event: "e1_0", reply: "decline" },
  expectedRequests: [PRIMARY, createGetRequest(), createListRequest(), createListRequest(), [
    `POST ${EVENTS}/e1_0/reply`,
    { rsvp_status: "decline" },
    {},
  ]],
  expectedResult: { event_id: "e1_0", my_reply: "decline" },
  invalidInput: [{ reply: "perhaps" }, /reply must be/],
}, {
  tool: "calendar.delete_event",
  args: { event: "e1_0", calendar: CALENDAR_ID, series: true },
  expectedRequests: [
    LIST_CALENDARS,
    GET_SERIES,
    GET_SERIES,
    createListRequest(ANN),
    GET_SERIES,
    createListRequest(ANN),
    [`DELETE ${EVENTS}/e1_0`, {}],
  ],
  expectedResult: { event_id: "e1_0", deleted: true },
  invalidInput: [{ series: false }, /is a whole series/],
}];
