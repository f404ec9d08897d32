import { at, labels, type Tools } from "../../../src/declaration/mod.ts";
import { createTimeRangeParams } from "../shared/ranges.ts";

export const tools: Tools = {
  "wecom_dial.list_calls": {
    description:
      "List the company-paid WeCom phone calls that were answered. A callee with no user is an outside number.",
    keywords: ["公费电话", "通话记录", "拨打记录", "打了多久", "phone", "call log"],
    effect: "read",
    calls: ["dial.record.list"],
    params: createTimeRangeParams(30, ["start_time", "end_time"]),
    list: true,
    returns: [{
      at: "call_time as Seconds",
      minutes: "total_duration",
      kind: labels("call_type", { 1: "one_to_one", 2: "conference" }),
      caller: "caller.userid as Person",
      callees: at("callee", [{ user: "userid as Person", minutes: "duration" }]),
    }],
    example: { since: "-7d" },
  },
};
