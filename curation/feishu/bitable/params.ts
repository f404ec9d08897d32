import { choice, coded, list, type Param, text } from "../../../src/declaration/mod.ts";
import { link } from "../shared/links.ts";
import { CHAT_LOOKUPS, PERSON_LOOKUPS } from "../shared/people.ts";

export const LIST_TABLES = "bitable.v1.appTable.list";
export const LIST_FIELDS = "bitable.v1.appTableField.list";
export const SEARCH = "bitable.v1.appTableRecord.search";
export const GET_RECORDS = "bitable.v1.appTableRecord.batchGet";

/** The endpoints that resolve names in a row or a condition to ids, and option ids to names. */
export const VALUE_LOOKUPS: readonly string[] = [...PERSON_LOOKUPS, ...CHAT_LOOKUPS, LIST_TABLES];

/**
 * Creates a parameter factory for a Base resource, identified by name or id. An `implied` parameter defaults to the
 * resource in the link, or to the only one that exists.
 */
const createParamFactory = (name: string, lookup: string) => (description?: string, { implied = false } = {}): Param =>
  coded({ name, yields: "string", lookups: [lookup], implied: implied || undefined }, description);

type ParamFactory = ReturnType<typeof createParamFactory>;

export const table: ParamFactory = createParamFactory("table", LIST_TABLES);
export const view: ParamFactory = createParamFactory("baseView", "bitable.v1.appTableView.list");
export const form: ParamFactory = createParamFactory("baseForm", "bitable.v1.appTableView.list");
export const question: ParamFactory = createParamFactory("baseQuestion", "bitable.v1.appTableFormField.list");
export const dashboard: ParamFactory = createParamFactory("baseDashboard", "bitable.v1.appDashboard.list");
export const automation: ParamFactory = createParamFactory("baseAutomation", "bitable.v1.appWorkflow.list");
export const role: ParamFactory = createParamFactory("baseRole", "base.v2.appRole.list");

export const BASE_PARAMS: Record<"base", Param> = { base: link(["bitable"]) };
export const TABLE_PARAMS: Record<"base" | "table", Param> = {
  ...BASE_PARAMS,
  table: table("Name or id, if not in the link.", { implied: true }),
};

/** `BASE_PARAMS` and `TABLE_PARAMS` bound to path parameters, for tools without a handler. */
export const BASE_PATH: typeof BASE_PARAMS = { base: BASE_PARAMS.base.to({ app_token: "token" }) };
export const TABLE_PATH: typeof TABLE_PARAMS = { ...BASE_PATH, table: TABLE_PARAMS.table.to("table_id") };

/** The conditions that select rows. */
export const FILTER_PARAMS: Record<"where" | "match", Param> = {
  where: list(
    text().max(4000),
    'Such as "Owner = me", "Due < today". Also != > >= <=, contains, in, not in, is empty, and/or.',
  ).max(50).optional(),
  match: choice(["all", "any"]).optional(),
};

export const EXAMPLE_BASE = { base: "bascn1a2b" };
export const EXAMPLE_TABLE = { base: "bascn1a2b", table: "tbl1a2b3c4d5e6f7" };
