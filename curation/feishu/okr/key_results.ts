import { type FieldSelection, id, type Tools } from "../../../src/declaration/mod.ts";
import {
  createKeyResultParam,
  createObjectiveParam,
  createOkrTextParam,
  deadline,
  newDeadline,
  score,
} from "./shared.ts";

const KEY_RESULT: FieldSelection = [
  { key_result_id: "id", text: "content as OkrText" },
  "score",
  "weight",
  "deadline as Millis",
];

export const tools: Tools = {
  "okr.list_key_results": {
    description: "List one objective's key results. For a whole cycle's, use okr.list_objectives.",
    keywords: ["关键结果列表", "目标下的KR", "有哪些KR", "KRs"],
    effect: "read",
    calls: ["okr.v2.okrObjectiveKeyResult.list"],
    params: { objective: id("Its id.").to("objective_id") },
    list: true,
    returns: KEY_RESULT,
    example: { objective: "7301" },
  },
  "okr.get_key_result": {
    description: "Get one key result with its owner and objective. For how far it is, use okr.get_indicator.",
    keywords: ["关键结果详情", "KR详情", "这个KR", "KR"],
    effect: "read",
    calls: ["okr.v2.okrKeyResult.get"],
    params: { key_result: id("Its id, from okr.list_objectives.").to("key_result_id") },
    from: "key_result",
    returns: [...KEY_RESULT, { owner: "owner.user_id as Person" }, "objective_id"],
    example: { key_result: "7303" },
  },
  "okr.create_key_result": {
    description: "Add a key result to an objective.",
    keywords: ["添加KR", "新建关键结果", "写KR", "KR"],
    effect: "write",
    undo: "The key result can be deleted.",
    calls: ["okr.v2.okrObjectiveKeyResult.create"],
    params: {
      objective: createObjectiveParam().to("objective_id"),
      text: createOkrTextParam().to("content"),
      deadline,
    },
    returns: ["key_result_id"],
    example: { objective: "7301", text: "Cut setup to five minutes" },
  },
  "okr.update_key_result": {
    description: "Change a key result's text, score or deadline.",
    keywords: ["修改KR", "KR打分", "改关键结果", "edit KR", "grade"],
    effect: "write",
    undo: "The old values can be set again, as plain text.",
    calls: ["okr.v2.okrKeyResult.patch"],
    handler: true,
    params: {
      key_result: createKeyResultParam(),
      text: createOkrTextParam().optional(),
      score,
      deadline: newDeadline,
    },
    someOf: [["text", "score", "deadline"]],
    from: "key_result",
    returns: KEY_RESULT,
    example: { key_result: "7303", score: 0.7 },
  },
  "okr.delete_key_result": {
    description: "Delete a key result.",
    keywords: ["删除KR", "删掉关键结果", "去掉KR", "drop KR"],
    effect: "high-risk-write",
    undo: false,
    calls: ["okr.v2.okrKeyResult.delete"],
    handler: true,
    params: { key_result: createKeyResultParam() },
    example: { key_result: "7303" },
  },
};
