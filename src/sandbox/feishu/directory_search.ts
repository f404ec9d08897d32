/**
 * The search endpoints of `directory/v1`. A response contains only the fields in `required_fields`. A field whose scope
 * the app lacks is omitted and reported in `abnormals`.
 * @module
 */
import { setByPath, type UnknownRecord } from "../../utils/json.ts";
import { type Api, throwApiError } from "./api.ts";
import { includesPerson, listVisibleDepartments, listVisiblePeople, ROOT_DEPARTMENT_ID } from "./contact_range.ts";
import type { Department, People, Person } from "./people.ts";

interface SearchBody {
  query?: string;
  page_request?: { page_size?: number; page_token?: string };
  required_fields?: string[];
}

interface Field<Row> {
  /** The name in `required_fields`. */
  name: string;
  /** The app needs one scope from each group. */
  scopeGroups: string[][];
  /** The path in the response, if it differs from `name`. */
  responsePath?: string;
  getValue(row: Row): unknown;
}

interface Resource<Row> {
  /** The response field that contains the rows. */
  listKey: string;
  fields: Field<Row>[];
  getId(row: Row): string;
}

const FIELD_ERROR = { forbidden: 1000, unknownField: 2003 };
const MAX_PAGE_SIZE = 100;
const MAX_REQUIRED_FIELDS = 100;
const MAX_DEPARTMENT_QUERY_LENGTH = 100;
/** With a tenant token, the department search returns only the first matches. */
const MAX_DEPARTMENT_MATCHES = 100;
const DEPARTMENT_ID_SCOPES = ["directory:department.base:read", "directory:department.external_id:read"];

const EMPLOYEES: Resource<Person> = {
  listKey: "employees",
  getId: ({ open_id }) => open_id,
  fields: [
    // An open_id needs no scope.
    { name: "base_info.employee_id", scopeGroups: [], getValue: ({ open_id }) => open_id },
    {
      name: "base_info.name.name",
      scopeGroups: [["directory:employee.base.base:read", "directory:employee.base.name.name:read"]],
      getValue: ({ name, en_name }) => ({ default_value: name, i18n_value: { zh_cn: name, en_us: en_name } }),
    },
    {
      name: "base_info.departments.department_id",
      scopeGroups: [["directory:employee.base.department:read"], DEPARTMENT_ID_SCOPES],
      responsePath: "base_info.departments",
      getValue: ({ department_ids }) => department_ids.map((department_id) => ({ department_id })),
    },
    ...(["mobile", "email", "enterprise_email"] as const).map((key) => ({
      name: `base_info.${key}`,
      scopeGroups: [[`directory:employee.base.${key}:read`]],
      getValue: (person: Person) => person[key],
    })),
  ],
};

const DEPARTMENTS: Resource<Department> = {
  listKey: "departments",
  getId: ({ open_department_id }) => open_department_id,
  fields: [
    { name: "department_id", scopeGroups: [DEPARTMENT_ID_SCOPES], getValue: (row) => row.open_department_id },
    {
      name: "name",
      scopeGroups: [["directory:department.base:read", "directory:department.name:read"]],
      getValue: ({ name }) => ({ default_value: name, i18n_value: { zh_cn: name } }),
    },
    {
      name: "parent_department_id",
      scopeGroups: [["directory:department.organization:read", "directory:department.parent_id:read"]],
      getValue: ({ parent_department_id }) => parent_department_id ?? ROOT_DEPARTMENT_ID,
    },
  ],
};

/** Whether `selector`, an entry of `required_fields`, is `fieldName`, one of its ancestors or a wildcard over it. */
function matchesSelector(fieldName: string, selector: string): boolean {
  return selector === "*" || `${fieldName}.`.startsWith(`${selector.replace(/\.\*$/, "")}.`);
}

function selectPage<Row>(rows: Row[], { page_request }: SearchBody): { page: Row[]; page_response: object } {
  const { page_size = 20, page_token } = page_request ?? throwApiError(2221005, "no page request");
  if (!(page_size >= 0 && page_size <= MAX_PAGE_SIZE)) throwApiError(2220001, "param is invalid");
  const start = page_token
    ? Number(/^at(\d+)$/.exec(page_token)?.[1] ?? throwApiError(2221004, "invalid page token"))
    : 0;
  const end = start + page_size;
  const has_more = end < rows.length;
  return { page: rows.slice(start, end), page_response: { has_more, page_token: has_more ? `at${end}` : undefined } };
}

/** Registers the employee and department searches. They report a field that the sandbox does not model as unknown. */
export function serveDirectorySearch(api: Api, people: People): void {
  function buildResponse<Row>({ listKey, fields, getId }: Resource<Row>, rows: Row[], body: SearchBody): object {
    const { required_fields: selectors = [] } = body;
    if (selectors.length > MAX_REQUIRED_FIELDS) throwApiError(2220001, "param is invalid");
    const { page, page_response } = selectPage(rows, body);
    const { granted: grantedFields = [], denied: deniedFields = [] } = Object.groupBy(
      fields.filter(({ name }) => selectors.some((selector) => matchesSelector(name, selector))),
      ({ scopeGroups }) =>
        scopeGroups.every((group) => group.some((scope) => !people.withheldScopes.has(scope))) ? "granted" : "denied",
    );
    const fieldErrors = [
      ...deniedFields.map(({ name }) => [name, FIELD_ERROR.forbidden]),
      ...selectors.filter((selector) => !fields.some(({ name }) => matchesSelector(name, selector)))
        .map((selector) => [selector, FIELD_ERROR.unknownField]),
    ];
    const field_errors = Object.fromEntries(fieldErrors);
    const serializeRow = (row: Row): UnknownRecord =>
      grantedFields.reduce(
        (result, { name, responsePath = name, getValue }) => setByPath(result, responsePath.split("."), getValue(row)),
        {},
      );
    return {
      [listKey]: page.map(serializeRow),
      page_response,
      abnormals: fieldErrors.length > 0 ? page.map((row) => ({ id: getId(row), row_error: 0, field_errors })) : [],
    };
  }

  api.addRoute<SearchBody>("POST /directory/v1/employees/search", (call) => {
    const { body } = call;
    const directoryRange = call.identity === "tenant" ? people.directoryRange : undefined;
    const employees = listVisiblePeople(people, call)
      .filter((person) => !person.is_resigned && includesPerson(people, directoryRange, person));
    const query = body.query ?? throwApiError(2220001, "param is invalid");
    // An id or a phone number must match exactly. A name, in any locale, or an e-mail address may match in part.
    const matches = employees.filter(({ open_id, mobile, name, en_name, email, enterprise_email }) =>
      [open_id, mobile].includes(query) ||
      [name, en_name, email, enterprise_email].some((text) => text?.toLowerCase().includes(query.toLowerCase()))
    );
    return buildResponse(EMPLOYEES, matches, body);
  });
  api.addRoute<SearchBody>("POST /directory/v1/departments/search", (call) => {
    const { body, identity } = call;
    const { query } = body;
    if (query === undefined || [...query].length > MAX_DEPARTMENT_QUERY_LENGTH) {
      throwApiError(2220001, "param is invalid");
    }
    const matches = listVisibleDepartments(people, call).filter(({ name }) => name.includes(query));
    return buildResponse(DEPARTMENTS, identity === "tenant" ? matches.slice(0, MAX_DEPARTMENT_MATCHES) : matches, body);
  });
}
