import { createErrorFactory, invalid } from "../../../src/core/errors.ts";
import type { Identity } from "../../../src/declaration/tools.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { collectSearchResults, type NamedEntity, type SearchResults } from "../../../src/handler/matching.ts";
import type { Codec, CodecContext, Context, View } from "../types.ts";
import { lookUpInBatches } from "../../../src/handler/lookup.ts";
import { selectWithinRange } from "./contact_range.ts";
import { collectDirectoryResults, type DirectoryField, type DirectoryResults, runCachedSearch } from "./directory.ts";

type DepartmentContext = CodecContext<"department">;

/** A department search hit. `parent` distinguishes departments with the same name. */
export interface Department extends NamedEntity {
  parent?: string;
}

const ROOT_DEPARTMENT_ID = "0";
const NAME_SCOPE = "contact:department.base:readonly";
/** With a tenant token, the directory search returns at most this many matches in total. */
const MAX_APP_MATCHES = 100;
const SEARCH_FIELDS: DirectoryField<Department>[] = [
  { path: "department_id", key: "id", scopes: ["directory:department.base:read"], isRequired: true },
  { path: "name", key: "name", scopes: ["directory:department.base:read"], isRequired: true },
  { path: "parent_department_id", key: "parent", scopes: ["directory:department.parent_id:read"] },
];
const missingUserGrant = createErrorFactory("authorization", "missing_user_grant");

/** Returns department names by id. An id whose name cannot be read is omitted. */
export async function lookUpDepartmentNames(
  ids: readonly string[],
  context: Context<"contact.v3.department.batch">,
): Promise<Map<string, string>> {
  const names = await lookUpInBatches(ids.filter((id) => id.startsWith("od-")), {
    label: "Departments",
    batchSize: 50,
    async fetchBatch(department_ids) {
      const { items = [] } = await context.call("contact.v3.department.batch", { query: { department_ids } });
      if (items.some(({ name }) => !name)) context.tip(`Department names need the scope ${NAME_SCOPE}.`);
      return items.map(({ open_department_id, name }) => [open_department_id, name]);
    },
  }, context);
  return names.set(ROOT_DEPARTMENT_ID, "the whole company");
}

export const getDepartmentSearchIdentity = (context: DepartmentContext): Identity =>
  context.can("contact.v3.department.search") ? "user" : "tenant";

async function searchAsUser(query: string, context: DepartmentContext): Promise<SearchResults<Department>> {
  const results = await collectSearchResults(context.pages(
    "contact.v3.department.search",
    { body: { query } },
    (hits) => hits.map((hit) => ({ id: hit.open_department_id!, name: hit.name, parent: hit.parent_department_id })),
  ));
  if (results.hits.every(({ name }) => name)) return results;
  throw missingUserGrant(
    "The user's token may not read department names.",
    `Ask the user to sign in again and authorize ${NAME_SCOPE}.`,
    { required_scopes: [NAME_SCOPE] },
  );
}

async function searchAsApp(query: string, context: DepartmentContext): Promise<DirectoryResults<Department>> {
  const source = context.pages(
    "directory.v1.department.search",
    { body: { query, page_request: {}, required_fields: SEARCH_FIELDS.map(({ path }) => path) } },
    (hits): Department[] =>
      hits.map((hit) => ({ id: hit.department_id, name: hit.name?.default_value, parent: hit.parent_department_id })),
  );
  const results = await collectDirectoryResults(source, SEARCH_FIELDS, context);
  return { ...results, isTruncated: results.isTruncated || results.hits.length >= MAX_APP_MATCHES };
}

/** Returns the departments that match `query` and are visible to the caller, each with its parent's name. */
export function searchDepartments(query: string, context: DepartmentContext): Promise<SearchResults<Department>> {
  return runCachedSearch(`department search:${query}`, async () => {
    const search = getDepartmentSearchIdentity(context) === "user" ? searchAsUser : searchAsApp;
    const results = await search(query, context);
    const names = await lookUpDepartmentNames(results.hits.flatMap(({ parent }) => parent ?? []), context);
    const hits = results.hits.map((hit) => ({ ...hit, parent: hit.parent && (names.get(hit.parent) ?? hit.parent) }));
    return { ...results, hits };
  }, context);
}

async function findDepartment(input: string, context: DepartmentContext): Promise<NamedEntity> {
  if (input === ROOT_DEPARTMENT_ID || input.startsWith("od-")) {
    return {
      id: input,
      name: context.isPreviewed ? (await lookUpDepartmentNames([input], context)).get(input) : undefined,
    };
  }
  if (/^o[cmnu]_/.test(input)) {
    throw invalid(`"${truncateText(input)}" is not a department's id.`, "Give its name or its od- id.");
  }
  const identity = getDepartmentSearchIdentity(context);
  return selectWithinRange(input, await searchDepartments(input, context), {
    entityType: "department",
    identity,
    context,
  });
}

export const departmentCodec: Codec<"department"> = async (input, context) => {
  const department = await findDepartment(input, context);
  return {
    value: department.id,
    shown: department.id === ROOT_DEPARTMENT_ID ? { label: "whole_company" } : department,
  };
};

export const departmentView: View<"Department"> = async (ids, context) => {
  const names = await lookUpDepartmentNames(ids, context);
  return ids.map((id) => ({ id, name: names.get(id) }));
};
