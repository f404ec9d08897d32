import type { EndpointSpec } from "../../src/declaration/compiled.ts";
import type { ApiRequest } from "../../src/declaration/profile.ts";
import type { Identity } from "../../src/declaration/tools.ts";
import { getByPath, type UnknownRecord } from "../../src/utils/json.ts";

/** A diagnostic request about the app itself, sent with the tenant token. */
export interface Probe<Result> {
  endpoint: EndpointSpec;
  request?: ApiRequest;
  readResult(data: UnknownRecord): Result;
}

const createGetEndpoint = (route: string, ...scopes: string[]): EndpointSpec => (
  { id: route, http: "GET", route: `/open-apis${route}`, identities: ["tenant"], scopes }
);

const BOT_ENABLED = 2;
const SCOPE_GRANTED = 1;

export const botProbe: Probe<{ name: string; isEnabled: boolean }> = {
  endpoint: createGetEndpoint("/bot/v3/info"),
  readResult: (data) => ({
    name: String(getByPath(data, ["bot", "app_name"])),
    isEnabled: getByPath(data, ["bot", "activate_status"]) === BOT_ENABLED,
  }),
};

export const tenantKeyProbe: Probe<string> = {
  endpoint: createGetEndpoint("/tenant/v2/tenant/query", "tenant:tenant:readonly"),
  readResult: (data) => String(getByPath(data, ["tenant", "tenant_key"])),
};

export const appScopesProbe: Probe<Record<Identity, string[]>> = {
  endpoint: createGetEndpoint("/application/v6/scopes"),
  readResult({ scopes = [] }) {
    // The SDK has `scope_type` and the reference does not, so a scope without it applies to both identities.
    const listGrantedScopes = (identity: Identity): string[] =>
      (scopes as UnknownRecord[])
        .filter(({ grant_status, scope_type = identity }) => grant_status === SCOPE_GRANTED && scope_type === identity)
        .map(({ scope_name }) => String(scope_name));
    return { tenant: listGrantedScopes("tenant"), user: listGrantedScopes("user") };
  },
};

export const CONTACT_SCOPE = "contact:contact.base:readonly";
/** The codes for a department, or its parent, that is outside the contact range. */
export const OUT_OF_RANGE_CODES: readonly unknown[] = [40004, 40014];

/** Fails with one of {@link OUT_OF_RANGE_CODES} unless the contact range is all members. */
export const rootDepartmentProbe: Probe<void> = {
  endpoint: createGetEndpoint("/contact/v3/departments/0/children", CONTACT_SCOPE),
  readResult() {},
};

/** Returns the first entries of the contact range. Feishu omits the users unless the app may read user ids. */
export const contactRangeProbe: Probe<{ departmentIds: string[]; userIds: string[] }> = {
  endpoint: createGetEndpoint("/contact/v3/scopes", CONTACT_SCOPE),
  request: { query: { page_size: 100 } },
  readResult: ({ department_ids = [], user_ids = [] }) => (
    { departmentIds: department_ids as string[], userIds: user_ids as string[] }
  ),
};

/** Returns the name of a current employee in a response's `items`, if there is one. */
const readEmployeeName = ({ items = [] }: UnknownRecord): string | undefined =>
  (items as UnknownRecord[]).find((user) => user.name && !getByPath(user, ["status", "is_resigned"]))
    ?.name as string | undefined;

export const createMemberNameProbe = (department_id: string): Probe<string | undefined> => ({
  endpoint: createGetEndpoint("/contact/v3/users/find_by_department", CONTACT_SCOPE),
  request: { query: { department_id } },
  readResult: readEmployeeName,
});

export const createUserNameProbe = (userIds: readonly string[]): Probe<string | undefined> => ({
  endpoint: createGetEndpoint("/contact/v3/users/batch", CONTACT_SCOPE),
  request: { query: { user_ids: userIds.slice(0, 10) } },
  readResult: readEmployeeName,
});

export const NAME_SEARCH_SCOPE = "directory:employee:search";

/** Returns whether the search that resolves names for a tenant token finds anyone for `query`. */
export const createNameSearchProbe = (query: string): Probe<boolean> => ({
  endpoint: { ...createGetEndpoint("/directory/v1/employees/search", NAME_SEARCH_SCOPE), http: "POST" },
  request: { body: { query, page_request: {}, required_fields: ["base_info.employee_id"] } },
  readResult: ({ employees = [] }) =>
    (employees as UnknownRecord[]).some((employee) => getByPath(employee, ["base_info", "employee_id"])),
});
