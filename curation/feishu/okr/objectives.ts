import { type FieldSelection, id, number, type Tools } from "../../../src/declaration/mod.ts";
import { createObjectiveParam, createOkrTextParam, cycle, deadline, owner, score } from "./shared.ts";

const OBJECTIVE: FieldSelection = [
  { objective_id: "id", text: "content as OkrText" },
  "score",
  "weight",
  "deadline as Millis",
];
const ENTRY_FIELDS = "text?: OkrText; score?: number; weight?: number; deadline?: Millis";

const objectiveId = id("Its id, from okr.list_objectives.").to("objective_id");
const category = id("An id from okr.list_categories.").optional();

export const tools: Tools = {
  "okr.list_objectives": {
    description: "Read a person's OKRs for one cycle: each objective with its key results.",
    keywords: ["我的OKR", "查看OKR", "本季度目标", "他的OKR", "目标列表", "goals"],
    effect: "read",
    calls: ["okr.v2.okrCycleObjective.list", "okr.v2.okrObjectiveKeyResult.list"],
    handler: true,
    params: { user: owner, cycle },
    list: true,
    returns: `{ objective_id: string; ${ENTRY_FIELDS}; key_results: { key_result_id: string; ${ENTRY_FIELDS} }[] }`,
    example: { cycle: "7300000000000000001" },
  },
  "okr.get_objective": {
    description: "Get one objective with its owner and notes, but not its key results.",
    keywords: ["目标详情", "目标备注", "这个O", "goal"],
    effect: "read",
    calls: ["okr.v2.okrObjective.get"],
    params: { objective: objectiveId },
    from: "objective",
    returns: [...OBJECTIVE, "notes as OkrText", { owner: "owner.user_id as Person" }, "cycle_id", "category_id"],
    example: { objective: "7301" },
  },
  "okr.create_objective": {
    description: "Add an objective to a person's OKR cycle.",
    keywords: ["写OKR", "新建目标", "添加O", "定目标", "goal"],
    effect: "write",
    undo: "The objective can be deleted.",
    calls: ["okr.v2.okrCycleObjective.create"],
    handler: true,
    params: {
      text: createOkrTextParam(),
      user: owner,
      cycle,
      notes: createOkrTextParam().optional(),
      deadline,
      weight: number("Its share of the cycle.").range(0, 1).optional(),
      category,
    },
    returns: ["objective_id"],
    example: { cycle: "7300000000000000001", text: "Make onboarding effortless" },
  },
  "okr.update_objective": {
    description: "Change an objective's text, notes, score, deadline or category.",
    keywords: ["修改目标", "改OKR", "目标打分", "OKR评分", "edit goal", "grade"],
    effect: "write",
    undo: "The old values can be set again, as plain text.",
    calls: ["okr.v2.okrObjective.patch"],
    params: {
      objective: createObjectiveParam().to("objective_id"),
      text: createOkrTextParam().to("content").optional(),
      notes: createOkrTextParam().optional(),
      score,
      deadline,
      category: category.to("category_id"),
    },
    someOf: [["text", "notes", "score", "deadline", "category"]],
    from: "objective",
    returns: OBJECTIVE,
    example: { objective: "7301", score: 0.7 },
  },
  "okr.delete_objective": {
    description: "Delete an objective, and with it its key results.",
    keywords: ["删除目标", "删掉O", "删除OKR", "drop goal"],
    effect: "high-risk-write",
    undo: false,
    calls: ["okr.v2.okrObjective.delete"],
    params: { objective: createObjectiveParam().to("objective_id") },
    example: { objective: "7301" },
  },
  "okr.list_alignments": {
    description: "List an objective's alignments: each says that the `from` objective supports the `to` one.",
    keywords: ["对齐关系", "谁对齐了我", "对齐了谁", "上下级目标", "cascade"],
    effect: "read",
    calls: ["okr.v2.okrObjectiveAlignment.list"],
    params: { objective: objectiveId },
    list: true,
    returns: [{
      alignment_id: "id",
      from_objective_id: "from_entity_id",
      from_owner: "from_owner.user_id as Person",
      to_objective_id: "to_entity_id",
      to_owner: "to_owner.user_id as Person",
    }],
    example: { objective: "7301" },
  },
  "okr.add_alignment": {
    description: "Align an objective to someone else's that it supports.",
    keywords: ["对齐OKR", "对齐上级目标", "添加对齐", "link goals", "cascade"],
    effect: "write",
    undo: "The alignment can be removed.",
    calls: ["okr.v2.okrObjectiveAlignment.create"],
    params: {
      objective: createObjectiveParam().to("objective_id"),
      to: createObjectiveParam("The other objective's id.").to("to_entity_id"),
    },
    fixed: { to_entity_type: 2 },
    returns: ["alignment_id"],
    example: { objective: "7301", to: "7302" },
  },
  "okr.remove_alignment": {
    description: "Remove an alignment between two objectives.",
    keywords: ["取消对齐", "删除对齐", "解除对齐", "unalign", "unlink goals"],
    effect: "write",
    lowerRisk: "It removes only a link, which can be added again.",
    undo: "The objectives can be aligned again.",
    calls: ["okr.v2.okrAlignment.delete"],
    params: { alignment: id("Its id, from okr.list_alignments.").to("alignment_id") },
    example: { alignment: "7305" },
  },
};
