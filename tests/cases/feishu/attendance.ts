const ANN = { id: "ou_a", name: "Ann" };
const FIND_ANN = ["GET /contact/v3/users/ou_a", { user: { open_id: "ou_a", user_id: "e1", name: "Ann" } }];
const MONDAY = { users: ["ou_a"], since: "2027-03-01", until: "2027-03-01" };
const BY_DAY = { user_ids: ["e1"], check_date_from: 20270301, check_date_to: 20270301 };
const BY_SECOND = { user_ids: ["e1"], check_time_from: "1803830400", check_time_to: "1803916799" };
const NINE_AM_SECONDS = "1803862800";
const NINE_AM_ISO = "2027-03-01T09:00:00+08:00";
const FLOW = {
  record_id: "51",
  user_id: "e1",
  check_time: NINE_AM_SECONDS,
  type: 5,
  is_field: false,
  location_name: "Gate",
};
const PUNCH = { punch_id: "51", user: ANN, time: NINE_AM_ISO, source: "terminal", off_site: false };
const SHIFT = {
  shift_id: "61",
  shift_name: "Early",
  punch_time_rule: [{ on_time: "7:00", off_time: "15:00", late_minutes_as_late: 5 }],
};
const SHIFTS = ["GET /attendance/v1/shifts?page_size=50", { shift_list: [SHIFT] }];
const formatPostRequest = (route) => `POST /attendance/v1/${route}?employee_type=employee_id`;
const createPage = (...items) => ({ items, has_more: false });

export const cases = [{
  tool: "attendance.list_results",
  args: { ...MONDAY, users: ["ou_a", "ou_b"] },
  expectedRequests: [
    ["GET /contact/v3/users/batch?user_ids=ou_a&user_ids=ou_b", {
      items: [{ open_id: "ou_b", user_id: "e2", name: "Bo" }, { open_id: "ou_a", user_id: "e1", name: "Ann" }],
    }],
    [`${formatPostRequest("user_tasks/query")}&ignore_invalid_users=true`, { ...BY_DAY, user_ids: ["e1", "e2"] }, {
      user_task_results: [{
        user_id: "e1",
        day: 20270301,
        records: [{
          check_in_record: FLOW,
          check_in_result: "Late",
          check_in_result_supplement: "None",
          check_out_result: "Lack",
          check_out_result_supplement: "CardReplacementApplication",
        }],
      }],
    }],
  ],
  expectedResult: createPage({
    user: ANN,
    date: "2027-03-01",
    periods: [{ in: NINE_AM_ISO, in_result: "late", out_result: "missed", out_remark: "correction_pending" }],
  }),
  invalidInput: [{ users: ["ou_a", "ou_b"], since: "2027-03-02" }, /since is after until/],
}, {
  tool: "attendance.list_punches",
  args: MONDAY,
  expectedRequests: [FIND_ANN, [formatPostRequest("user_flows/query"), BY_SECOND, { user_flow_results: [FLOW] }]],
  expectedResult: createPage(PUNCH),
  invalidInput: [{ users: null }, /"me" cannot be resolved/],
}, {
  tool: "attendance.get_punch",
  args: { punch: "51" },
  expectedRequests: [
    ["GET /attendance/v1/user_flows/51?employee_type=employee_id", FLOW],
    ["GET /contact/v3/users/batch?user_ids=e1&user_id_type=user_id", { items: [FIND_ANN[1].user] }],
  ],
  expectedResult: PUNCH,
  invalidInput: [{ punch: "" }, /punch is required/],
}, {
  tool: "attendance.list_totals",
  args: { ...MONDAY, admin: "ou_a" },
  expectedRequests: [FIND_ANN, [formatPostRequest("user_stats_datas/query"), {
    locale: "zh",
    stats_type: "month",
    start_date: 20270301,
    end_date: 20270301,
    user_ids: ["e1"],
    user_id: "e1",
  }, {
    user_datas: [{
      user_id: "e1",
      datas: [
        { code: "50103", title: "工号", value: "1024" },
        { code: "60001", title: "迟到次数", value: "2" },
        { code: "60002", title: "加班时长", value: "1 小时 30 分钟" },
        { code: "60003", title: "电话", value: "13800000000" },
      ],
    }],
  }]],
  expectedResult: createPage({
    user: ANN,
    totals: [{ name: "迟到次数", value: "2" }, { name: "加班时长", value: "1 小时 30 分钟" }],
  }),
  invalidInput: [{ since: "2027-01-01" }, /at most 31 days apart/],
}, {
  tool: "attendance.list_schedule",
  args: MONDAY,
  expectedRequests: [FIND_ANN, [formatPostRequest("user_daily_shifts/query"), BY_DAY, {
    user_daily_shifts: [{ user_id: "e1", month: 202703, day_no: 1, shift_id: "61" }],
  }], SHIFTS],
  expectedResult: createPage({ user: ANN, date: "2027-03-01", shift: { id: "61", name: "Early" } }),
  invalidInput: [{ until: "2027-04-01" }, /at most 30 days apart/],
}, {
  tool: "attendance.list_shifts",
  args: {},
  expectedRequests: [SHIFTS],
  expectedResult: createPage({ shift_id: "61", name: "Early", hours: [{ start: "7:00", end: "15:00" }] }),
  invalidInput: [{ name: "Early" }, /not a parameter/],
}, {
  tool: "attendance.get_shift",
  args: { shift: "early" },
  expectedRequests: [SHIFTS, ["GET /attendance/v1/shifts/61", {
    ...SHIFT,
    rest_time_rule: [{ rest_begin_time: "11:00", rest_end_time: "11:30" }],
  }]],
  expectedResult: {
    shift_id: "61",
    name: "Early",
    hours: [{ start: "7:00", end: "15:00", late_after_minutes: 5 }],
    breaks: [{ start: "11:00", end: "11:30" }],
  },
  invalidInput: [{ shift: "Night" }, /no shift "Night"/],
}, {
  tool: "attendance.list_corrections",
  args: { ...MONDAY, status: "pending" },
  expectedRequests: [FIND_ANN, [formatPostRequest("user_task_remedys/query"), { ...BY_SECOND, status: 0 }, {
    user_remedys: [{
      approval_id: "71",
      user_id: "e1",
      remedy_date: 20270301,
      work_type: 1,
      status: 0,
      time: NINE_AM_SECONDS,
      reason: "Forgot",
    }],
  }]],
  expectedResult: createPage({
    approval_id: "71",
    user: ANN,
    time: NINE_AM_ISO,
    reason: "Forgot",
    date: "2027-03-01",
    punch: "in",
    status: "pending",
  }),
  invalidInput: [{ status: "open" }, /must be one of pending/],
}, {
  tool: "attendance.create_correction",
  args: { user: "ou_a", time: "2027-03-02 01:30", date: "2027-03-01", punch: "out", reason: "Forgot" },
  expectedRequests: [
    FIND_ANN,
    [formatPostRequest("user_task_remedys/query_user_allowed_remedys"), { user_id: "e1", remedy_date: 20270301 }, {
      user_allowed_remedys: [{ punch_no: 0, work_type: 2 }],
    }],
    [formatPostRequest("user_task_remedys"), {
      user_id: "e1",
      remedy_date: 20270301,
      punch_no: 0,
      work_type: 2,
      remedy_time: "2027-03-02 01:30",
      reason: "Forgot",
    }, { user_remedy: { approval_id: "71", status: 2 } }],
  ],
  expectedResult: { approval_id: "71", status: "pending" },
  invalidInput: [{ time: "yesterday" }, /no time of day/],
}, {
  tool: "attendance.create_correction",
  when: "on a shift without fixed hours",
  args: { user: "ou_a", time: "yesterday 09:00", punch: "in", reason: "Forgot" },
  expectedRequests: [
    FIND_ANN,
    [formatPostRequest("user_task_remedys/query_user_allowed_remedys"), { user_id: "e1", remedy_date: 20270301 }, {
      user_allowed_remedys: [{ is_free_punch: true }],
    }],
    [formatPostRequest("user_task_remedys"), {
      user_id: "e1",
      remedy_date: 20270301,
      punch_no: 0,
      work_type: 0,
      remedy_time: "2027-03-01 09:00",
      reason: "Forgot",
    }, { user_remedy: { approval_id: "72" } }],
  ],
  expectedResult: { approval_id: "72", status: "pending" },
}];
