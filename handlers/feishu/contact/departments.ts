import type { Handler } from "../types.ts";

/** The most departments that a recursive listing returns to a user token. The response does not report the cutoff. */
const MAX_RECURSIVE_DEPARTMENTS = 1000;
/** The number of departments on earlier pages, and the API's page token. */
const POSITION_PATTERN = /^(\d+)~(.*)$/s;

export const listDepartments: Handler<"contact.list_departments"> = ({ department, recursive }, context) => {
  const request = { path: { department_id: department }, query: { fetch_child: recursive } };
  const fetchPage = context.pages("contact.v3.department.children", request);
  if (!recursive || context.identity !== "user") return fetchPage;
  return async (position, size) => {
    const [, offset = 0, pageToken = position] = POSITION_PATTERN.exec(position ?? "") ?? [];
    const { items, next } = await fetchPage(pageToken, size);
    const count = Number(offset) + items.length;
    if (next === undefined && count >= MAX_RECURSIVE_DEPARTMENTS) {
      context.tip(
        `Feishu ends a user's recursive listing at ${MAX_RECURSIVE_DEPARTMENTS} departments, so some may be missing. ` +
          "List each child department separately.",
      );
    }
    return { items, next: next && `${count}~${next}` };
  };
};
