import { choice, type FieldSelection, list, type Tools } from "../../../src/declaration/mod.ts";
import { createDepartmentParam, createMemberParam, MEMBER_DESCRIPTION } from "../shared/directory.ts";
import { createDayRangeParams } from "../shared/ranges.ts";

const GROUP_METRICS: FieldSelection = [{
  groups: "data.chat_total",
  new_groups: "data.new_chat_cnt",
  active_groups: "data.chat_has_msg",
  members: "data.member_total",
  new_members: "data.new_member_cnt",
  active_members: "data.member_has_msg",
  messages: "data.msg_total",
}];

const groupStatsParams = {
  ...createDayRangeParams({ maxDays: 30, latest: "yesterday" }, ["day_begin_time", "day_end_time"]),
  owners: list(createMemberParam(), MEMBER_DESCRIPTION).max(100).to("owner_filter.userid_list").optional(),
};

export const tools: Tools = {
  "wecom_customer.list_contact_stats": {
    description: "List each day's new WeCom customers, chats and reply speed, totalled over some colleagues.",
    keywords: ["联系客户统计", "新增客户数", "回复率", "客户流失", "销售数据", "behavior", "kpi"],
    effect: "read",
    calls: ["externalcontact.statistics.contacts"],
    params: {
      users: list(createMemberParam(), MEMBER_DESCRIPTION).max(100).to("userid").optional(),
      departments: list(createDepartmentParam()).max(100).to("partyid").optional(),
      ...createDayRangeParams({ maxDays: 30, latest: "today" }, ["start_time", "end_time"]),
    },
    someOf: [["users", "departments"]],
    list: "behavior_data",
    returns: [{
      day: "stat_time as Day",
      requests_sent: "new_apply_cnt",
      new_customers: "new_contact_cnt",
      chats: "chat_cnt",
      messages: "message_cnt",
      replied_percent: "reply_percentage",
      first_reply_minutes: "avg_reply_time",
      removed_or_blocked_by: "negative_feedback_cnt",
    }],
    example: { users: ["zhangsan"] },
  },
  "wecom_customer.list_owner_group_stats": {
    description: "Rank the owners of WeCom customer groups by their groups' size and growth over some days.",
    keywords: ["客户群统计", "群主排行", "按群主统计", "社群数据", "leaderboard"],
    effect: "read",
    calls: ["externalcontact.statistics.groupsByOwner"],
    params: {
      ...groupStatsParams,
      order_by: choice({ new_groups: 1, groups: 2, new_members: 3, members: 4 }).optional(),
      order: choice({ descending: 0, ascending: 1 }).to("order_asc").optional(),
    },
    list: true,
    header: ["total"],
    returns: [{ owner: "owner as Person" }, ...GROUP_METRICS],
    example: { order_by: "members" },
  },
  "wecom_customer.list_daily_group_stats": {
    description: "List each day's size, growth and activity of WeCom customer groups, totalled over their owners.",
    keywords: ["客户群每日数据", "群活跃度", "入群人数趋势", "按天统计", "trend"],
    effect: "read",
    calls: ["externalcontact.statistics.groupsByDay"],
    params: groupStatsParams,
    list: "items",
    returns: [{ day: "stat_time as Day" }, ...GROUP_METRICS],
    example: { owners: ["zhangsan"] },
  },
};
