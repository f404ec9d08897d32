/**
 * Converts between open_ids and the employee ids that the attendance API requires, so that callers use only open_ids.
 * @module
 */
import { createErrorFactory } from "../../../src/core/errors.ts";
import { type NamedEntity } from "../../../src/handler/matching.ts";
import { type BatchLookup, lookUpInBatches } from "../../../src/handler/lookup.ts";
import { findPeople } from "../shared/people.ts";
import type { BatchCodec, Context, View } from "../types.ts";

export const BY_EMPLOYEE_ID = { employee_type: "employee_id" } as const;

const EMPLOYEE_ID_SCOPE = "contact:user.employee_id:readonly";
const CACHE_LABEL = "Employees";
const createMissingScopeError = createErrorFactory("authorization", "missing_app_scope");

/** Returns the employee ids for up to 50 open_ids, in the same order. */
export async function resolveEmployeeIds(
  ids: readonly string[],
  context: Context<"contact.v3.user.batch" | "contact.v3.user.get">,
): Promise<string[]> {
  const { cache } = context;
  const employeeIds = new Map(ids.map((id) => [id, cache.get<string>(`employee id:${id}`)]));
  const user_ids = [...employeeIds.keys()].filter((id) => !employeeIds.get(id));
  const { items = [] } = user_ids.length > 1
    ? await context.call("contact.v3.user.batch", { query: { user_ids } })
    : {};
  for (const id of user_ids) {
    // The batch endpoint omits users without an error, whereas the single-user endpoint reports the reason.
    const user = items.find(({ open_id }) => open_id === id) ??
      (await context.call("contact.v3.user.get", { path: { user_id: id } })).user;
    if (!user?.user_id) {
      throw createMissingScopeError(
        "The app lacks permission to read employee ids.",
        `An admin must enable the scope ${EMPLOYEE_ID_SCOPE}.`,
        { required_scopes: [EMPLOYEE_ID_SCOPE] },
      );
    }
    employeeIds.set(id, user.user_id);
    cache.set(`employee id:${id}`, user.user_id);
    cache.set(`${CACHE_LABEL}:${user.user_id}`, { id, name: user.name });
  }
  return ids.map((id) => employeeIds.get(id)!);
}

/** Returns each user's open_id and name, keyed by employee id. */
export function lookUpEmployees(
  ids: readonly string[],
  context: Context<"contact.v3.user.batch">,
): Promise<Map<string, NamedEntity>> {
  const fetchBatch: BatchLookup<NamedEntity>["fetchBatch"] = async (user_ids) => {
    const { items = [] } = await context.call("contact.v3.user.batch", {
      query: { user_ids, user_id_type: "user_id" },
    });
    return items.map(({ user_id, open_id, name }) => [user_id, { id: open_id!, name }]);
  };
  return lookUpInBatches(ids, { label: CACHE_LABEL, batchSize: 50, fetchBatch }, context);
}

export const employeeCodec: BatchCodec<"employee"> = async (inputs, context) => {
  const people = await findPeople(inputs, context);
  const ids = await resolveEmployeeIds(people.map(({ id }) => id), context);
  return people.map((person, index) => ({ value: ids[index], shown: person }));
};

export const employeeView: View<"Employee"> = async (ids, context) => {
  const people = await lookUpEmployees(ids, context);
  return ids.map((employee_id) => people.get(employee_id) ?? { employee_id });
};
