import { coded, type Param, type Views } from "../../../src/declaration/mod.ts";

/** The endpoints that member resolution can call. A handler that uses `findMembers` lists these under `lookups`. */
export const MEMBER_LOOKUPS: readonly string[] = [
  "contacts.department.list",
  "contacts.user.findByEmail",
  "contacts.user.findByPhone",
  "contacts.user.get",
  "contacts.user.listNames",
];

/** Accepts a userid, e-mail, phone, Chinese name or `me`, and resolves to exactly one userid. */
export const createMemberParam = (description?: string): Param =>
  coded({ name: "member", yields: "string", lookups: MEMBER_LOOKUPS }, description);

/** The standard description for {@link createMemberParam}. */
export const MEMBER_DESCRIPTION = 'Userid, Chinese name, e-mail, phone or "me".';

/** Accepts a department's name or id. */
export const createDepartmentParam = (description?: string): Param =>
  coded({ name: "department", yields: "number", lookups: ["contacts.department.list"] }, description);

/** Accepts a member tag's name or id. */
export const createTagParam = (description?: string): Param =>
  coded({ name: "tag", yields: "number", lookups: ["contacts.tag.list"] }, description);

/** Accepts the id of one customer or customer group. */
export const createExternalIdParam = (description?: string): Param =>
  coded({ name: "externalId", yields: "string" }, description);

export const views: Views = {
  Person: { takes: "string", gives: "{ id: string; name?: string }", lookups: ["contacts.user.get"] },
  Department: { takes: "number", gives: "{ id: number; name?: string }", lookups: ["contacts.department.list"] },
};
