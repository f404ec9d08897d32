import { coded, type Param, type Views } from "../../../src/declaration/mod.ts";

const NAME_LOOKUPS = ["contact.v3.department.batch"];

/** The endpoints that resolve a department. A handler that uses `searchDepartments` lists them under `lookups`. */
export const DEPARTMENT_LOOKUPS: readonly string[] = [
  ...NAME_LOOKUPS,
  "contact.v3.department.search",
  "directory.v1.department.search",
];

/** A department by name or id, or `0` for the whole company. Resolves to its open_department_id. */
export const department = (description?: string): Param =>
  coded({ name: "department", yields: "string", lookups: DEPARTMENT_LOOKUPS }, description);

export const views: Views = {
  Department: { takes: "string", gives: "{ id: string; name?: string }", lookups: NAME_LOOKUPS },
};
