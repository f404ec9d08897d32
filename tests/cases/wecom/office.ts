import { ANN, BO, createChineseText, toEpochSeconds, WITHHELD_MARKER } from "../../support/wecom.ts";

const createControl = (kind, id, title, require, config) => ({
  property: { control: kind, id, title: createChineseText(title), require },
  config,
});
const TEMPLATE = ["POST /oa/gettemplatedetail", { template_id: "t1" }, {
  template_names: createChineseText("报销"),
  template_content: {
    controls: [
      createControl("Tips", "T-0", "说明", 0),
      createControl("Money", "M-1", "金额", 1),
      createControl("Selector", "S-1", "类别", 0, {
        selector: { type: "single", options: [{ key: "o-1", value: createChineseText("差旅") }] },
      }),
      createControl("Table", "B-1", "明细", 0, {
        table: { children: [createControl("Date", "D-1", "日期", 1, { date: { type: "day" } })] },
      }),
    ],
  },
}];
const REQUEST = {
  sp_no: "2027030100",
  sp_name: "报销",
  sp_status: 1,
  template_id: "t1",
  apply_time: toEpochSeconds("03-01 09:00"),
  applyer: { userid: "ann", partyid: "2" },
  notifyer: [{ userid: "bo" }],
  sp_record: [{
    sp_status: 2,
    approverattr: 1,
    details: [
      {
        approver: { userid: "bo" },
        sp_status: 2,
        sptime: toEpochSeconds("03-01 10:00"),
        speech: WITHHELD_MARKER,
        media_id: [WITHHELD_MARKER],
      },
      { approver: { userid: "ann" }, sp_status: 1, sptime: 0 },
    ],
  }],
  apply_data: {
    contents: [{
      control: "Money",
      id: "M-1",
      title: createChineseText("金额"),
      value: { new_money: WITHHELD_MARKER },
    }],
  },
  comments: [{ commentUserInfo: { userid: "bo" }, commentcontent: WITHHELD_MARKER }],
};
const EXPECTED_REQUEST = {
  name: "报销",
  status: "pending",
  template_id: "t1",
  applicants: [ANN],
  submitted: "2027-03-01T09:00:00+08:00",
  cc: [BO],
  fields: ["金额"],
  comments: 1,
};
const createReportField = (kind, title, value) => ({ control: kind, title: createChineseText(title), value });

export const cases = [{
  tool: "wecom_approval.list_requests",
  args: { since: "2027-02-01", until: "2027-02-28", applicant: "ann", status: "paid", kind: "leave", fetch_all: true },
  expectedRequests: ["", "n2"].map((new_cursor) => ["POST /oa/getapprovalinfo", {
    starttime: String(toEpochSeconds("02-01")),
    endtime: String(toEpochSeconds("02-28 23:59:59")),
    filters: [{ key: "creator", value: "ann" }, { key: "sp_status", value: "10" }, { key: "record_type", value: "1" }],
    size: 100,
    new_cursor,
  }, new_cursor ? { sp_no_list: ["2027020100"] } : { sp_no_list: [], new_next_cursor: "n2" }]),
  expectedResult: { items: [{ request_id: "2027020100" }], has_more: false },
  invalidInput: [{ since: "2027-01-28" }, /at most 31 days/],
}, {
  tool: "wecom_approval.get_request",
  args: { request_id: "2027030100" },
  expectedRequests: [["POST /oa/getapprovaldetail", { sp_no: "2027030100" }, { info: REQUEST }]],
  expectedResult: {
    ...EXPECTED_REQUEST,
    steps: [{
      kind: "approve",
      status: "approved",
      needs: "any",
      people: [{ user: BO, status: "approved", at: "2027-03-01T10:00:00+08:00" }, { user: ANN, status: "pending" }],
    }],
  },
  invalidInput: [{ request_id: "" }, /required/],
}, {
  tool: "wecom_approval.get_request",
  when: "with process_list",
  args: { request_id: "2027030100" },
  expectedRequests: [["POST /oa/getapprovaldetail", { sp_no: "2027030100" }, {
    info: {
      ...REQUEST,
      process_list: {
        node_list: [{
          node_type: 3,
          sp_status: 1,
          apv_rel: 1,
          sub_node_list: [{ userid: "bo", sp_yj: 14, speech: WITHHELD_MARKER, media_ids: [WITHHELD_MARKER] }, {
            userid: "ann",
            sp_yj: 1,
          }],
        }],
      },
    },
  }]],
  expectedResult: {
    ...EXPECTED_REQUEST,
    steps: [{
      kind: "handle",
      status: "pending",
      needs: "all",
      people: [{ user: BO, status: "handled" }, { user: ANN, status: "pending" }],
    }],
  },
}, {
  tool: "wecom_approval.get_template",
  args: { template_id: "t1" },
  expectedRequests: [TEMPLATE],
  expectedResult: {
    name: "报销",
    fields: [
      { name: "金额", takes: "number", required: true },
      { name: "类别", takes: "option", options: ["差旅"] },
      {
        name: "明细",
        takes: "list of rows, each by column name",
        columns: [{ name: "日期", takes: "date", required: true }],
      },
    ],
  },
  invalidInput: [{ template_id: null }, /required/],
}, {
  tool: "wecom_approval.list_leave_balances",
  args: { user: "ann" },
  expectedRequests: [
    ["POST /oa/vacation/getuservacationquota", { userid: "ann" }, {
      lists: [
        { id: 1, vacationname: "年假", assignduration: 864000, usedduration: 43200, leftduration: 820800 },
        { id: 2, vacationname: "调休", assignduration: 7200, usedduration: 0, leftduration: 7200 },
        { id: 3, vacationname: "病假", leftduration: 600 },
      ],
    }],
    ["GET /oa/vacation/getcorpconf", { lists: [{ id: 1, time_attr: 0 }, { id: 2, time_attr: 1 }] }],
  ],
  expectedResult: {
    items: [
      { name: "年假", unit: "days", granted: 10, used: 0.5, left: 9.5 },
      { name: "调休", unit: "hours", granted: 2, used: 0, left: 2 },
      { name: "病假", unit: "seconds", left: 600 },
    ],
    has_more: false,
  },
  invalidInput: [{ user: "ann|bo" }, /not one member/],
}, {
  tool: "wecom_approval.create_request",
  args: {
    template_id: "t1",
    applicant: "ann",
    department: "Sales",
    approvers: ["bo"],
    fields: { 明细: [{ 日期: "2027-03-01" }], 类别: "差旅", 金额: 86.5 },
  },
  expectedRequests: [TEMPLATE, ["POST /oa/applyevent", {
    creator_userid: "ann",
    template_id: "t1",
    choose_department: 2,
    use_template_approver: 0,
    process: { node_list: [{ type: 1, apv_rel: 1, userid: ["bo"] }] },
    apply_data: {
      contents: [
        { control: "Money", id: "M-1", value: { new_money: "86.5" } },
        { control: "Selector", id: "S-1", value: { selector: { type: "single", options: [{ key: "o-1" }] } } },
        {
          control: "Table",
          id: "B-1",
          value: {
            children: [{
              list: [{
                control: "Date",
                id: "D-1",
                value: { date: { type: "day", s_timestamp: `${toEpochSeconds("03-01")}` } },
              }],
            }],
          },
        },
      ],
    },
    summary_list: ["金额: 86.5", "类别: 差旅", "明细: 2027-03-01"].map((line) => ({
      summary_info: createChineseText(line),
    })),
  }, { sp_no: "2027030200" }]],
  expectedResult: { request_id: "2027030200" },
  invalidInput: [{ fields: { 类别: "差旅" } }, /missing required values: "金额"/],
}, {
  tool: "wecom_checkin.list_records",
  args: { users: ["ann"], since: "yesterday", kind: "commute" },
  expectedRequests: [["POST /checkin/getcheckindata", {
    opencheckindatatype: 1,
    starttime: toEpochSeconds("03-01"),
    endtime: toEpochSeconds("03-02 10:00"),
    useridlist: ["ann"],
  }, {
    checkindata: [{
      userid: "ann",
      groupname: "总部",
      checkin_type: "上班打卡",
      exception_type: "时间异常",
      checkin_time: toEpochSeconds("03-01 09:12"),
      sch_checkin_time: toEpochSeconds("03-01 09:00"),
      location_title: WITHHELD_MARKER,
      location_detail: WITHHELD_MARKER,
      lat: WITHHELD_MARKER,
      lng: WITHHELD_MARKER,
      wifiname: WITHHELD_MARKER,
      wifimac: WITHHELD_MARKER,
      deviceid: WITHHELD_MARKER,
      notes: WITHHELD_MARKER,
      mediaids: [WITHHELD_MARKER],
    }],
  }]],
  expectedResult: {
    items: [{
      user: ANN,
      kind: "上班打卡",
      at: "2027-03-01T09:12:00+08:00",
      due: "2027-03-01T09:00:00+08:00",
      exception: "时间异常",
      rule: "总部",
    }],
    has_more: false,
  },
  invalidInput: [{ since: "-31d" }, /at most 30 days/],
}, {
  tool: "wecom_dial.list_calls",
  args: { since: "2027-03-01", until: "2027-03-01" },
  expectedRequests: [["POST /dial/get_dial_record", {
    start_time: toEpochSeconds("03-01"),
    end_time: toEpochSeconds("03-01 23:59:59"),
    offset: 0,
    limit: 50,
  }, {
    record: [{
      call_time: toEpochSeconds("03-01 11:00"),
      total_duration: 12,
      call_type: 2,
      caller: { userid: "ann", duration: 4 },
      callee: [{ phone: WITHHELD_MARKER, duration: 4 }, { userid: "bo", duration: 4 }],
    }],
  }]],
  expectedResult: {
    items: [{
      at: "2027-03-01T11:00:00+08:00",
      minutes: 12,
      kind: "conference",
      caller: ANN,
      callees: [{ minutes: 4 }, { user: BO, minutes: 4 }],
    }],
    has_more: false,
  },
  invalidInput: [{ until: "2027-02-27" }, /since is after until/],
}, {
  tool: "wecom_journal.list_reports",
  args: { since: "2027-03-01", department: "Sales", fetch_all: true },
  expectedRequests: [0, 34].map((cursor) => ["POST /oa/journal/get_record_list", {
    starttime: toEpochSeconds("03-01"),
    endtime: toEpochSeconds("03-02 10:00"),
    filters: [{ key: "department", value: "2" }],
    cursor,
    limit: 100,
  }, { journaluuid_list: [`j${cursor}`], next_cursor: cursor + 34, endflag: cursor ? 1 : 0 }]),
  expectedResult: { items: [{ report_id: "j0" }, { report_id: "j34" }], has_more: false },
  invalidInput: [{ since: "2027-01-01" }, /at most 31 days/],
}, {
  tool: "wecom_journal.get_report",
  args: { report_id: "j1" },
  expectedRequests: [["POST /oa/journal/get_record_detail", { journaluuid: "j1" }, {
    info: {
      template_name: "日报",
      report_time: toEpochSeconds("03-01 18:00"),
      submitter: { userid: "ann" },
      receivers: [{ userid: WITHHELD_MARKER }, { userid: WITHHELD_MARKER }],
      readed_receivers: [{ userid: WITHHELD_MARKER }],
      sys_journal_data: `<p>A &lt; B<img src="${WITHHELD_MARKER}"></p>`,
      apply_data: {
        contents: [
          createReportField("Textarea", "今日", { text: "拜访客户", files: [{ file_id: WITHHELD_MARKER }] }),
          createReportField("Date", "截止", { date: { type: "day", s_timestamp: `${toEpochSeconds("03-05")}` } }),
          createReportField("Selector", "进度", {
            selector: { options: [{ key: "o", value: createChineseText("正常") }] },
          }),
          createReportField("Table", "明细", {
            children: [{ list: [createReportField("Number", "次数", { new_number: "3" })] }],
          }),
          createReportField("Location", "地点", { location: { title: WITHHELD_MARKER, latitude: WITHHELD_MARKER } }),
          createReportField("Contact", "同行", { members: [{ userid: WITHHELD_MARKER, name: WITHHELD_MARKER }] }),
          createReportField("PhoneNumber", "电话", { text: WITHHELD_MARKER }),
        ],
      },
      comments: [{ content: WITHHELD_MARKER }],
    },
  }]],
  expectedResult: {
    name: "日报",
    author: ANN,
    submitted: "2027-03-01T18:00:00+08:00",
    recipients: 2,
    read_by: 1,
    comments: 1,
    text:
      "A < B\n今日: 拜访客户\n截止: 2027-03-05\n进度: 正常\n明细: \n- 次数: 3\n地点: (withheld)\n同行: (withheld)\n电话: (withheld)",
  },
  invalidInput: [{ report_id: " " }, /required/],
}];
