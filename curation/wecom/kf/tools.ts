import { coded, type FieldSelection, labels, text, type Tools } from "../../../src/declaration/mod.ts";
import { createExternalIdParam, createMemberParam } from "../shared/directory.ts";
import { createDayRangeParams } from "../shared/ranges.ts";

const DAILY_METRICS: FieldSelection = [{
  day: "stat_time as Day",
  sessions: "statistic.session_cnt",
  customers: "statistic.customer_cnt",
  customer_messages: "statistic.customer_msg_cnt",
}];

const account = coded({ name: "account", yields: "string", lookups: ["kf.account.list"] }, "Name or id.");
const customer = createExternalIdParam("The customer's external_userid.");
const accountStatsParams = {
  account: account.to("open_kfid"),
  ...createDayRangeParams({ maxDays: 31, latest: "yesterday" }, ["start_time", "end_time"]),
};

export const tools: Tools = {
  "wecom_kf.list_accounts": {
    description: "List the company's WeChat customer service accounts, and whether this app manages each.",
    keywords: ["客服账号", "微信客服", "有哪些客服", "support", "helpdesk"],
    effect: "read",
    calls: ["kf.account.list"],
    list: true,
    returns: [{ account_id: "open_kfid" }, "name", { managed: "manage_privilege" }],
    example: {},
  },
  "wecom_kf.list_servicers": {
    description: "List the people and departments that answer for a customer service account, and who is serving now.",
    keywords: ["接待人员", "客服人员", "谁在接待", "客服在线", "support agents"],
    effect: "read",
    calls: ["kf.servicer.list"],
    params: { account: account.to("open_kfid") },
    list: "servicer_list",
    returns: [{
      user: "userid as Person",
      department: "department_id as Department",
      status: labels("status", { 0: "serving", 1: "not_serving" }),
      because: labels("stop_type", { 0: "stopped", 1: "paused" }),
    }],
    example: { account: "wk1a2b3c4d5e" },
  },
  "wecom_kf.get_session": {
    description: "Get where a customer's service session stands, and who has it.",
    keywords: ["会话状态", "客服会话", "排队中", "转人工了吗", "conversation state"],
    effect: "read",
    calls: ["kf.session.get"],
    params: { account: account.to("open_kfid"), customer_id: customer.to("external_userid") },
    returns: [{
      status: labels("service_state", { 0: "new", 1: "with_bot", 2: "queued", 3: "with_person", 4: "ended" }),
      servicer: "servicer_userid as Person",
    }],
    example: { account: "wk1a2b3c4d5e", customer_id: "wm1a2b" },
  },
  "wecom_kf.send_message": {
    description: "Send a text to a customer from a WeChat customer service account.",
    keywords: ["客服回复", "回复客户", "客服发消息", "微信客服消息", "support reply"],
    effect: "write",
    undo: false,
    calls: ["kf.message.send"],
    handler: true,
    params: { account, customer_id: customer, text: text("Up to 2,048 bytes.") },
    returns: "{ message_id?: string }",
    example: { account: "wk1a2b3c4d5e", customer_id: "wm1a2b", text: "您的订单已发货。" },
  },
  "wecom_kf.list_account_stats": {
    description: "List a customer service account's daily volume, and how its bot did. Rates run from 0 to 1.",
    keywords: ["客服数据", "咨询量", "客服汇总统计", "转人工率", "support volume"],
    effect: "read",
    calls: ["kf.statistics.account"],
    params: accountStatsParams,
    list: "statistic_list",
    returns: [...DAILY_METRICS, {
      bot_sessions: "statistic.ai_session_reply_cnt",
      bot_transfer_rate: "statistic.ai_transfer_rate",
      bot_knowledge_hit_rate: "statistic.ai_knowledge_hit_rate",
    }],
    example: { account: "wk1a2b3c4d5e" },
  },
  "wecom_kf.list_servicer_stats": {
    description:
      "List the daily reply speed and ratings of a customer service account's people. Rates run from 0 to 1.",
    keywords: ["客服绩效", "满意度", "首次响应时长", "接待数据", "csat", "response time"],
    effect: "read",
    calls: ["kf.statistics.servicer"],
    params: {
      ...accountStatsParams,
      servicer: createMemberParam("All of them together by default.").to("servicer_userid").optional(),
    },
    list: "statistic_list",
    returns: [
      ...DAILY_METRICS,
      "statistic.reply_rate",
      {
        first_reply_seconds: "statistic.first_reply_average_sec",
        surveys_sent: "statistic.satisfaction_investgate_cnt",
      },
      "statistic.satisfied_rate",
      "statistic.middling_rate",
      "statistic.dissatisfied_rate",
    ],
    example: { account: "wk1a2b3c4d5e", servicer: "zhangsan" },
  },
};
