import { ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { getRangeHint } from "../shared/contact_range.ts";
import { getDepartmentSearchIdentity, searchDepartments } from "../shared/departments.ts";
import { lookUpUserNames } from "../shared/names.ts";
import {
  addDepartmentNames,
  findPeople,
  getPeopleSearchIdentity,
  isPersonKey,
  normalizePersonInput,
  searchPeople,
} from "../shared/people.ts";
import type { Handler } from "../types.ts";

const formatTruncationTip = (hitCount: number): string =>
  `Only the first ${hitCount} matches were fetched. Give more of the name.`;

export const searchUsers: Handler<"contact.search_users"> = async (args, context) => {
  const query = normalizePersonInput(args.query);
  if (isPersonKey(query)) {
    const people = await tryCall(findPeople([query], context));
    if (people instanceof ToolError) {
      if (people.info.category !== "not_found") throw people;
      context.tip(`${people.message} ${people.info.hint}`);
      return [];
    }
    const [{ id, name }] = people;
    return [{ id, name: name ?? (await lookUpUserNames([id], context)).get(id) }];
  }
  const { hits, isTruncated } = await searchPeople(query, context);
  if (isTruncated) context.reportTruncation(formatTruncationTip(hits.length));
  if (hits.length === 0) context.tip(`No person matches. ${getRangeHint(getPeopleSearchIdentity(context), context)}`);
  return await addDepartmentNames(hits, context);
};

export const searchForDepartments: Handler<"contact.search_departments"> = async ({ query }, context) => {
  const { hits, isTruncated } = await searchDepartments(query, context);
  if (isTruncated) context.reportTruncation(formatTruncationTip(hits.length));
  if (hits.length === 0) {
    context.tip(`No department matches. ${getRangeHint(getDepartmentSearchIdentity(context), context)}`);
  }
  return hits.map(({ id, name, parent }) => ({ department_id: id, name, parent }));
};
