/**
 * The data ranges of the contact API. A tenant token is limited by the app's contact range, and a user token by that
 * user's visible range.
 * @module
 */
import type { ApiCall } from "./api.ts";
import type { ContactRange, Department, People, Person } from "./people.ts";

/** The department id of the company itself. */
export const ROOT_DEPARTMENT_ID = "0";

/** Returns the range that applies to the token of `call`, or undefined for all members. */
export const getCallerRange = (people: People, { identity, actor }: ApiCall): ContactRange | undefined =>
  identity === "tenant" ? people.contactRange : people.visibleRanges.get(actor);

/** Returns the departments above `id`, nearest first, without the root. */
export function listAncestors(people: People, id: string): Department[] {
  const findDepartment = (departmentId?: string): Department | undefined =>
    people.departments.find(({ open_department_id }) => open_department_id === departmentId);
  const parent = findDepartment(findDepartment(id)?.parent_department_id);
  return parent ? [parent, ...listAncestors(people, parent.open_department_id)] : [];
}

/** Whether `range` lists the department `id` or an ancestor. Only the range of all members includes the root. */
export function includesDepartment(people: People, range: ContactRange | undefined, id: string): boolean {
  const path = [id, ...listAncestors(people, id).map(({ open_department_id }) => open_department_id)];
  return !range || path.some((departmentId) => range.departmentIds?.includes(departmentId));
}

/** Whether `range` lists `person`, or includes one of their departments. */
export const includesPerson = (people: People, range: ContactRange | undefined, person: Person): boolean =>
  !range || range.userIds?.includes(person.open_id) ||
  person.department_ids.some((id) => includesDepartment(people, range, id));

export const listVisiblePeople = (people: People, call: ApiCall): Person[] =>
  people.all.filter((person) => includesPerson(people, getCallerRange(people, call), person));

export const listVisibleDepartments = (people: People, call: ApiCall): Department[] =>
  people.departments.filter(({ open_department_id: id }) =>
    includesDepartment(people, getCallerRange(people, call), id)
  );
