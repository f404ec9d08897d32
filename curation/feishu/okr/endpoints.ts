import type { Endpoints } from "../../../src/declaration/mod.ts";

// The API reference does not cover the v2 endpoints.
const V2 = { as: "both", unconfirmed: "Token kinds, scopes, page sizes and codes are from larksuite/cli." } as const;
const READ = { ...V2, scopes: ["okr:okr.content:readonly"] };
const LIST = { ...READ, pageSize: 100 };
const WRITE = { ...V2, scopes: ["okr:okr.content:writeonly"] };
const PROGRESS = { ...LIST, scopes: ["okr:okr.progress:readonly"] };

export const endpoints: Endpoints = {
  "okr.v1.period.list": {
    as: "tenant",
    scopes: ["okr:okr:readonly", "okr:okr"],
    // The reference states a default of 10 and no maximum.
    pageSize: 10,
  },
  "okr.v1.progressRecord.create": { as: "both", scopes: ["okr:okr.progress:writeonly", "okr:okr"] },
  "okr.v2.okrAlignment.delete": WRITE,
  "okr.v2.okrCategory.list": { ...LIST, scopes: ["okr:okr.setting:read"] },
  "okr.v2.okrCycle.list": { ...LIST, scopes: ["okr:okr.period:readonly"] },
  "okr.v2.okrCycleObjective.create": WRITE,
  "okr.v2.okrCycleObjective.list": LIST,
  "okr.v2.okrIndicator.patch": WRITE,
  "okr.v2.okrKeyResult.delete": WRITE,
  "okr.v2.okrKeyResult.get": READ,
  "okr.v2.okrKeyResult.patch": WRITE,
  "okr.v2.okrKeyResultIndicator.list": READ,
  "okr.v2.okrKeyResultProgress.list": PROGRESS,
  "okr.v2.okrObjective.delete": WRITE,
  "okr.v2.okrObjective.get": READ,
  "okr.v2.okrObjective.patch": WRITE,
  "okr.v2.okrObjectiveAlignment.create": WRITE,
  "okr.v2.okrObjectiveAlignment.list": LIST,
  "okr.v2.okrObjectiveIndicator.list": READ,
  "okr.v2.okrObjectiveKeyResult.create": WRITE,
  "okr.v2.okrObjectiveKeyResult.list": LIST,
  "okr.v2.okrObjectiveProgress.list": PROGRESS,
};
