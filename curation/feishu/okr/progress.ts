import { choice, type FieldSelection, id, labels, number, text, type Tools } from "../../../src/declaration/mod.ts";
import { createKeyResultParam, createObjectiveParam } from "./shared.ts";

const TARGET_PARAMS = { objective: id("Its id.").optional(), key_result: id("Its id.").optional() };
const PREVIEWED_TARGET_PARAMS = {
  objective: createObjectiveParam("Its id.").optional(),
  key_result: createKeyResultParam("Its id.").optional(),
};
const ONE_TARGET = [["objective", "key_result"]];

const INDICATOR_CALLS = ["okr.v2.okrObjectiveIndicator.list", "okr.v2.okrKeyResultIndicator.list"];
const INDICATOR: FieldSelection = [{
  start: "start_value",
  current: "current_value",
  target: "target_value",
  unit: labels("unit.unit_value", { PERCENT: "percent", NONE: "none", YUAN: "yuan", DOLLAR: "dollar" }),
  status: labels("indicator_status", { "-1": "unset", 0: "on_track", 1: "at_risk", 2: "delayed" }),
  updated: "update_time as Millis",
}];

export const tools: Tools = {
  "okr.get_indicator": {
    description: "Get how far an objective or key result is: its start, current and target values, and its status.",
    keywords: ["OKR进度", "完成度", "量化指标", "KR完成多少", "metric", "percent complete"],
    effect: "read",
    calls: INDICATOR_CALLS,
    handler: true,
    params: TARGET_PARAMS,
    oneOf: ONE_TARGET,
    from: "indicator",
    returns: INDICATOR,
    example: { key_result: "7303" },
  },
  "okr.update_indicator": {
    description: "Set how far an objective or key result is, its target or its status.",
    keywords: ["更新OKR进度", "进度改成", "更新指标", "标记有风险", "metric", "percent complete"],
    effect: "write",
    undo: "The old values can be set again.",
    calls: ["okr.v2.okrIndicator.patch", ...INDICATOR_CALLS],
    handler: true,
    params: {
      ...PREVIEWED_TARGET_PARAMS,
      current: number("In its unit: 60 for 60%.").optional(),
      start: number().optional(),
      target: number().optional(),
      unit: id("percent, yuan, dollar, none, or your own of up to 5 characters.").optional(),
      status: choice({ on_track: 0, at_risk: 1, delayed: 2 }).optional(),
    },
    oneOf: ONE_TARGET,
    someOf: [["current", "start", "target", "unit", "status"]],
    from: "indicator",
    returns: INDICATOR,
    example: { key_result: "7303", current: 60 },
  },
  "okr.list_progress": {
    description: "List the written progress updates on an objective or key result.",
    keywords: ["OKR进展", "进展记录", "最近进展", "KR进展", "check-ins", "history"],
    effect: "read",
    calls: ["okr.v2.okrObjectiveProgress.list", "okr.v2.okrKeyResultProgress.list"],
    handler: true,
    params: TARGET_PARAMS,
    oneOf: ONE_TARGET,
    list: true,
    returns: [{
      progress_id: "id",
      text: "content as OkrText",
      percent: "progress_rate.progress_percent",
      author: "owner.user_id as Person",
      created: "create_time as Millis",
    }],
    example: { objective: "7301" },
  },
  "okr.add_progress": {
    description: "Post a written progress update on an objective or key result.",
    keywords: ["写进展", "更新OKR进展", "记录进展", "同步进展", "check-in"],
    effect: "write",
    undo: "The update can be deleted in Feishu OKR.",
    calls: ["okr.v1.progressRecord.create"],
    handler: true,
    params: {
      ...PREVIEWED_TARGET_PARAMS,
      text: text("Plain text."),
      source_url: id("A link to where it comes from, such as a weekly report."),
      source_title: text().default("Source"),
    },
    oneOf: ONE_TARGET,
    returns: ["progress_id"],
    example: {
      key_result: "7303",
      text: "Setup takes 8 minutes.",
      source_url: "https://example.feishu.cn/docx/Qx7Lm2",
    },
  },
};
