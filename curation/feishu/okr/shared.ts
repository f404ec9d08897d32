import { coded, number, type Param, text, time, type Views } from "../../../src/declaration/mod.ts";
import { NAME_LOOKUPS, person } from "../shared/people.ts";

export const views: Views = { OkrText: { takes: "unknown", gives: "string", lookups: NAME_LOOKUPS } };

/** Accepts plain text, and resolves to OKR rich text. */
export const createOkrTextParam = (description?: string): Param =>
  coded({
    name: "okrText",
    yields: `{ blocks: {
      block_element_type: "paragraph";
      paragraph: { elements: { paragraph_element_type: "textRun"; text_run: { text: string } }[] };
    }[] }`,
  }, description);

/** Accepts an objective's id. The approval prompt shows its text. */
export const createObjectiveParam = (description = "Its id, from okr.list_objectives."): Param =>
  coded({ name: "objective", yields: "string", lookups: [...NAME_LOOKUPS, "okr.v2.okrObjective.get"] }, description);

/** Accepts a key result's id. The approval prompt shows its text. */
export const createKeyResultParam = (description = "Its id, from okr.list_objectives."): Param =>
  coded({ name: "keyResult", yields: "string", lookups: [...NAME_LOOKUPS, "okr.v2.okrKeyResult.get"] }, description);

/** A cycle that belongs to the preceding `user` argument, or else to the requester. */
export const cycle: Param = coded(
  { name: "okrCycle", yields: "string", lookups: ["authen.v1.userInfo.get", "okr.v2.okrCycle.list"], implied: true },
  "A cycle's id, or a date in it. Default: the current one.",
);

export const owner: Param = person("Whose OKRs. Default: me.").optional();
export const score: Param = number("0 to 1, in tenths.").range(0, 1).optional();
export const deadline: Param = time("ms", undefined, { boundary: "end", direction: "future" }).optional();
export const newDeadline: Param = text('A date. "+2d" moves it.').optional();
