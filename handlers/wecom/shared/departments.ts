import { ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { type NamedEntity } from "../../../src/handler/matching.ts";
import type { Codec, Context, View } from "../types.ts";
import { findByNameOrNumericId } from "./ids.ts";

type DepartmentContext = Context<"contacts.department.list">;

/** Lists department `rootId` and its descendants, or every visible department if `rootId` is undefined. */
export function listDepartmentSubtree(rootId: number | undefined, context: DepartmentContext): Promise<NamedEntity[]> {
  return context.cached(`departments:${rootId}`, async () => {
    const { department = [] } = await context.call("contacts.department.list", { query: { id: rootId } });
    return department.map(({ id, name }) => ({ id: String(id), name }));
  });
}

export const departmentCodec: Codec<"department"> = async (input, context) => {
  const listAll = (): Promise<NamedEntity[]> => listDepartmentSubtree(undefined, context);
  const department = await findByNameOrNumericId(input, { entityType: "department", listAll }, context);
  return { value: Number(department.id), shown: department };
};

export const departmentView: View<"Department"> = async (ids, context) => {
  const departments = await tryCall(listDepartmentSubtree(undefined, context));
  if (departments instanceof ToolError) context.tip(`Departments are shown by id only. ${departments.info.hint}`);
  const names = new Map(departments instanceof ToolError ? [] : departments.map(({ id, name }) => [Number(id), name]));
  return ids.map((id) => ({ id, name: names.get(id) }));
};
