import { labels, type Tools } from "../../../src/declaration/mod.ts";
import { person } from "../shared/people.ts";

export const tools: Tools = {
  "okr.list_cycles": {
    description: "List one person's OKR cycles, with their dates and scores.",
    keywords: ["OKR周期", "我的OKR周期", "往期OKR", "OKR总分", "quarters"],
    effect: "read",
    calls: ["okr.v2.okrCycle.list"],
    params: { user: person("Name, e-mail or id.").default("me").to("user_id") },
    list: true,
    returns: [{
      cycle_id: "id",
      start: "start_time as Millis",
      end: "end_time as Millis",
      status: labels("cycle_status", { 0: "default", 1: "active", 2: "expired", 3: "hidden" }),
    }, "score"],
    example: { user: "ou_1a2b" },
  },
  "okr.list_periods": {
    description: "List the company's OKR periods. Other tools take a person's cycle, from okr.list_cycles.",
    keywords: ["公司OKR周期", "周期设置", "考核周期", "季度", "calendar"],
    effect: "read",
    calls: ["okr.v1.period.list"],
    list: true,
    returns: [{
      period_id: "id",
      name: "zh_name",
      start: "period_start_time as Millis",
      end: "period_end_time as Millis",
      status: labels("status", { 0: "active", 1: "on_hold", 2: "expired", 3: "hidden" }),
    }],
    example: {},
  },
  "okr.list_categories": {
    description: "List the categories that the company offers for objectives.",
    keywords: ["OKR分类", "目标类型", "承诺型", "挑战型", "labels"],
    effect: "read",
    calls: ["okr.v2.okrCategory.list"],
    list: true,
    returns: [{ category_id: "id", name: "name.zh", en_name: "name.en", type: "category_type" }, "enabled"],
    example: {},
  },
};
