import { ANN, SALES, toEpochSeconds } from "../../support/wecom.ts";

const ID = "wkAJ2GCAAA0001";
const ACCOUNTS = ["POST /kf/account/list", { offset: 0, limit: 100 }, {
  account_list: [{ open_kfid: ID, name: "售后", avatar: "https://example.com/a", manage_privilege: false }],
}];
const WEEK = { open_kfid: ID, start_time: toEpochSeconds("02-23"), end_time: toEpochSeconds("03-01") };
const VOLUME = { session_cnt: 3, customer_cnt: 2, customer_msg_cnt: 9 };
const EXPECTED_VOLUME = { day: "2027-03-01", sessions: 3, customers: 2, customer_messages: 9 };
const RATINGS = { reply_rate: 1, satisfied_rate: 0.5, middling_rate: 0.5, dissatisfied_rate: 0 };

export const cases = [{
  tool: "wecom_kf.list_accounts",
  args: { fetch_all: true },
  expectedRequests: [ACCOUNTS],
  expectedResult: { items: [{ account_id: ID, name: "售后", managed: false }], has_more: false },
  invalidInput: [{ offset: 100 }, /not a parameter/],
}, {
  tool: "wecom_kf.list_servicers",
  args: { account: "售后" },
  expectedRequests: [ACCOUNTS, [`GET /kf/servicer/list?open_kfid=${ID}`, {
    servicer_list: [{ userid: "ann", status: 1, stop_type: 1 }, { department_id: 2 }],
  }]],
  expectedResult: {
    items: [{ user: ANN, status: "not_serving", because: "paused" }, { department: SALES }],
    has_more: false,
  },
  invalidInput: [{ account: "售前" }, /no service account "售前"/],
}, {
  tool: "wecom_kf.get_session",
  args: { account: ID, customer_id: "wm1" },
  expectedRequests: [["POST /kf/service_state/get", { open_kfid: ID, external_userid: "wm1" }, {
    service_state: 3,
    servicer_userid: "ann",
  }]],
  expectedResult: { status: "with_person", servicer: ANN },
  invalidInput: [{ customer_id: "Mr Li" }, /not the id of one customer/],
}, {
  tool: "wecom_kf.send_message",
  args: { account: ID, customer_id: "wm1", text: "Shipped" },
  expectedRequests: [["POST /kf/send_msg", {
    touser: "wm1",
    open_kfid: ID,
    msgtype: "text",
    text: { content: "Shipped" },
  }, {
    msgid: "k1",
  }]],
  expectedResult: { message_id: "k1" },
  invalidInput: [{ text: "好".repeat(683) }, /2049 bytes/],
}, {
  tool: "wecom_kf.list_account_stats",
  args: { account: ID },
  expectedRequests: [["POST /kf/get_corp_statistic", WEEK, {
    statistic_list: [{
      stat_time: toEpochSeconds("03-01"),
      statistic: { ...VOLUME, ai_session_reply_cnt: 1, ai_transfer_rate: 0.25, ai_knowledge_hit_rate: 0.75 },
    }],
  }]],
  expectedResult: {
    items: [{ ...EXPECTED_VOLUME, bot_sessions: 1, bot_transfer_rate: 0.25, bot_knowledge_hit_rate: 0.75 }],
    has_more: false,
  },
  invalidInput: [{ since: "2027-01-29" }, /at most 31 days/],
}, {
  tool: "wecom_kf.list_servicer_stats",
  args: { account: ID, servicer: "ann" },
  expectedRequests: [["POST /kf/get_servicer_statistic", { ...WEEK, servicer_userid: "ann" }, {
    statistic_list: [{
      stat_time: toEpochSeconds("03-01"),
      statistic: { ...VOLUME, ...RATINGS, first_reply_average_sec: 17, satisfaction_investgate_cnt: 2 },
    }],
  }]],
  expectedResult: {
    items: [{ ...EXPECTED_VOLUME, ...RATINGS, first_reply_seconds: 17, surveys_sent: 2 }],
    has_more: false,
  },
  invalidInput: [{ until: "2027-02-01" }, /since is after until/],
}];
