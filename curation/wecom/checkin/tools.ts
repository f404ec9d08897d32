import { choice, list, type Tools } from "../../../src/declaration/mod.ts";
import { createMemberParam, MEMBER_DESCRIPTION } from "../shared/directory.ts";
import { createTimeRangeParams } from "../shared/ranges.ts";

export const tools: Tools = {
  "wecom_checkin.list_records": {
    description: "List WeCom colleagues' check-ins, and what was wrong with any. Places and devices are withheld.",
    keywords: ["打卡记录", "考勤", "迟到", "缺卡", "几点打卡", "attendance", "clock in", "punch"],
    effect: "read",
    calls: ["checkin.record.list"],
    params: {
      users: list(createMemberParam(), MEMBER_DESCRIPTION).max(100).to("useridlist"),
      ...createTimeRangeParams(30, ["starttime", "endtime"]),
      kind: choice({ commute: 1, off_site: 2, all: 3 }).default("all").to("opencheckindatatype"),
    },
    list: "checkindata",
    returns: [{
      user: "userid as Person",
      kind: "checkin_type",
      at: "checkin_time as Seconds",
      due: "sch_checkin_time as Seconds",
      exception: "exception_type",
      rule: "groupname",
    }],
    example: { users: ["zhangsan"], since: "-7d" },
  },
};
