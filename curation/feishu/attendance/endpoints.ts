import type { Endpoints } from "../../../src/declaration/mod.ts";

// The attendance API accepts only employee ids, which the contact API returns only with this scope.
const BY_EMPLOYEE = { as: "tenant", extraScopes: { tenant: ["contact:user.employee_id:readonly"] } } as const;
const RECORDS = { ...BY_EMPLOYEE, scopes: ["attendance:task:readonly"] };
const QUERY = { ...RECORDS, reads: true } as const;
const RULES = { as: "tenant", scopes: ["attendance:rule:readonly", "attendance:rule"] } as const;

export const endpoints: Endpoints = {
  "attendance.v1.shift.get": RULES,
  "attendance.v1.shift.list": { ...RULES, pageSize: 50 },
  "attendance.v1.userDailyShift.query": QUERY,
  "attendance.v1.userFlow.get": RECORDS,
  "attendance.v1.userFlow.query": QUERY,
  "attendance.v1.userStatsData.query": QUERY,
  "attendance.v1.userTask.query": QUERY,
  "attendance.v1.userTaskRemedy.create": { ...BY_EMPLOYEE, scopes: ["attendance:task"] },
  "attendance.v1.userTaskRemedy.query": QUERY,
  "attendance.v1.userTaskRemedy.queryUserAllowedRemedys": QUERY,
};
