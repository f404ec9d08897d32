/**
 * The user and department endpoints of `contact/v3`, and the user search. A batch or a search silently omits what is
 * outside the caller's range, and a request for one resource fails.
 * @module
 */
import { type Api, type ApiCall, getPage, throwApiError } from "./api.ts";
import {
  getCallerRange,
  includesDepartment,
  listAncestors,
  listVisibleDepartments,
  listVisiblePeople,
  ROOT_DEPARTMENT_ID,
} from "./contact_range.ts";
import type { Department, People, Person } from "./people.ts";

const MAX_BATCH_SIZE = 50;
const MAX_BASIC_BATCH_SIZE = 10;
const MAX_PAGE_SIZE = 50;
const MAX_RANGE_PAGE_SIZE = 100;
/** With a user token, a recursive listing stops at this many departments. */
const MAX_USER_DESCENDANTS = 1000;

const omitIfEmpty = <T>(items: T[]): T[] | undefined => items.length > 0 ? items : undefined;

function getContactPage<T>(items: T[], call: ApiCall, maxPageSize = MAX_PAGE_SIZE): { items?: T[] } {
  if (Number(call.query.get("page_size")) > maxPageSize) throwApiError(40011, "page size is invalid");
  const page = getPage(items, call, maxPageSize);
  return { ...page, items: omitIfEmpty(page.items) };
}

function checkBatchSize(values: readonly string[], maxSize = MAX_BATCH_SIZE): void {
  if (values.length > maxSize) throwApiError(99992402, "field validation failed");
}

/** Returns the id of `person` in the `user_id_type` of `call`. */
function getUserId({ open_id }: Person, { query }: Pick<ApiCall, "query">): string {
  const type = query.get("user_id_type");
  return open_id.replace(/^ou_/, type === "user_id" ? "" : type === "union_id" ? "on_" : "ou_");
}

const serializeUser = ({ is_resigned = false, ...person }: Person): object => ({
  ...person,
  user_id: person.open_id.replace(/^ou_/, ""),
  union_id: person.open_id.replace(/^ou_/, "on_"),
  status: { is_resigned, is_activated: !is_resigned },
});

/** Throws unless the department `id` exists and is in the range of the caller. */
function checkDepartmentAccess(people: People, id: string, call: ApiCall): void {
  const exists = id === ROOT_DEPARTMENT_ID || people.departments.some((other) => other.open_department_id === id);
  if (!exists || !includesDepartment(people, getCallerRange(people, call), id)) {
    throwApiError(40004, "no dept authority error", 403);
  }
}

function serveUsers(api: Api, people: People): void {
  api.addRoute("GET /contact/v3/users/batch", (call) => {
    const ids = call.query.getAll("user_ids");
    checkBatchSize(ids);
    const users = listVisiblePeople(people, call).filter((person) => ids.includes(getUserId(person, call)));
    return { items: omitIfEmpty(users.map(serializeUser)) };
  });
  // No range applies to this endpoint.
  api.addRoute<{ user_ids: string[] }>("POST /contact/v3/users/basic_batch", (call) => {
    checkBatchSize(call.body.user_ids, MAX_BASIC_BATCH_SIZE);
    const users = people.all.filter((person) => call.body.user_ids.includes(getUserId(person, call)));
    return { users: omitIfEmpty(users.map((person) => ({ user_id: getUserId(person, call), name: person.name }))) };
  });
  api.addRoute("GET /contact/v3/users/find_by_department", (call) => {
    const id = call.query.get("department_id") ?? throwApiError(99992402, "field validation failed");
    if (call.identity === "tenant") checkDepartmentAccess(people, id, call);
    const members = listVisiblePeople(people, call)
      .filter(({ department_ids, is_resigned }) => department_ids.includes(id) && !is_resigned);
    return getContactPage(members.map(serializeUser), call);
  });
  api.addRoute("GET /contact/v3/users/:id", (call) => {
    const person = people.all.find((person) => getUserId(person, call) === call.path.id) ?? people.get(call.path.id);
    if (!listVisiblePeople(people, call).includes(person)) throwApiError(41050, "no user authority error");
    return { user: serializeUser(person) };
  });
  api.addRoute<{ emails?: string[]; mobiles?: string[]; include_resigned?: boolean }>(
    "POST /contact/v3/users/batch_get_id",
    (call) => {
      const { emails = [], mobiles = [], include_resigned } = call.body;
      const candidates = listVisiblePeople(people, call).filter(({ is_resigned }) => include_resigned || !is_resigned);
      function resolveValues(field: "email" | "mobile", values: string[]): object[] {
        checkBatchSize(values);
        return values.map((value) => {
          const person = candidates.find((candidate) => candidate[field] === value);
          return { [field]: value, user_id: person && getUserId(person, call) };
        });
      }
      return { user_list: [...resolveValues("email", emails), ...resolveValues("mobile", mobiles)] };
    },
    "tenant",
  );
  api.addRoute("GET /search/v1/user", (call) => {
    const query = (call.query.get("query") ?? "").toLowerCase();
    const matches = listVisiblePeople(people, call)
      .filter(({ name, en_name, is_resigned }) => !is_resigned && `${name}|${en_name}`.toLowerCase().includes(query));
    const { items, ...paging } = getPage(matches, call, 200);
    const users = items.map(({ open_id, name, department_ids }) => ({ open_id, name, department_ids }));
    return { users: omitIfEmpty(users), ...paging };
  }, "user");
}

function serveDepartments(api: Api, people: People): void {
  const getParentId = ({ parent_department_id = ROOT_DEPARTMENT_ID }: Department): string => parent_department_id;
  const isDescendant = (id: string, ancestorId: string): boolean =>
    ancestorId === ROOT_DEPARTMENT_ID ||
    listAncestors(people, id).some(({ open_department_id }) => open_department_id === ancestorId);
  const countMembers = (departmentId: string): number =>
    people.all.filter(({ department_ids, is_resigned }) =>
      !is_resigned && department_ids.some((id) => id === departmentId || isDescendant(id, departmentId))
    ).length;
  const serializeDepartment = (department: Department): object => ({
    ...department,
    parent_department_id: getParentId(department),
    leader_user_id: "ou_zhaoliu",
    member_count: countMembers(department.open_department_id),
  });

  api.addRoute("GET /contact/v3/departments/batch", (call) => {
    const ids = call.query.getAll("department_ids");
    checkBatchSize(ids);
    const departments = listVisibleDepartments(people, call).filter(({ open_department_id: id }) => ids.includes(id));
    return { items: omitIfEmpty(departments.map(serializeDepartment)) };
  });
  api.addRoute("GET /contact/v3/departments/parent", (call) => {
    const id = call.query.get("department_id") ?? throwApiError(44102, "miss department_id error");
    if (id === ROOT_DEPARTMENT_ID) throwApiError(40002, "process root dept error");
    checkDepartmentAccess(people, id, call);
    const visibleDepartments = listVisibleDepartments(people, call);
    const ancestors = listAncestors(people, id).filter((ancestor) => visibleDepartments.includes(ancestor));
    return getContactPage(ancestors.map(serializeDepartment), call);
  });
  api.addRoute("GET /contact/v3/departments/:id", (call) => {
    const { id } = call.path;
    checkDepartmentAccess(people, id, call);
    const department = people.departments.find(({ open_department_id }) => open_department_id === id);
    return {
      department: department
        ? serializeDepartment(department)
        : { open_department_id: id, member_count: countMembers(id) },
    };
  });
  api.addRoute("GET /contact/v3/departments/:id/children", (call) => {
    const { id } = call.path;
    checkDepartmentAccess(people, id, call);
    const children = call.query.get("fetch_child") === "true"
      ? people.departments.filter(({ open_department_id }) => isDescendant(open_department_id, id))
        .slice(0, call.identity === "user" ? MAX_USER_DESCENDANTS : undefined)
      : people.departments.filter((department) => getParentId(department) === id);
    return getContactPage(children.map(serializeDepartment), call);
  });
  api.addRoute<{ query: string }>("POST /contact/v3/departments/search", (call) => {
    const matches = listVisibleDepartments(people, call).filter(({ name }) => name.includes(call.body.query));
    return getContactPage(matches.map(serializeDepartment), call);
  }, "user");
}

/** The range of all members is reported as the top-level departments and the users directly in the company. */
function serveContactRange(api: Api, people: People): void {
  api.addRoute("GET /contact/v3/scopes", (call) => {
    const { userIds = [], departmentIds = [] } = people.contactRange ?? {
      userIds: people.all.filter(({ department_ids }) => department_ids.includes(ROOT_DEPARTMENT_ID))
        .map(({ open_id }) => open_id),
      departmentIds: people.departments.filter(({ parent_department_id }) => !parent_department_id)
        .map(({ open_department_id }) => open_department_id),
    };
    const { items = [], ...paging } = getContactPage([...userIds, ...departmentIds], call, MAX_RANGE_PAGE_SIZE);
    return { ...Object.groupBy(items, (id) => userIds.includes(id) ? "user_ids" : "department_ids"), ...paging };
  }, "tenant");
}

export function serveContacts(api: Api, people: People): void {
  serveUsers(api, people);
  serveDepartments(api, people);
  serveContactRange(api, people);
}
