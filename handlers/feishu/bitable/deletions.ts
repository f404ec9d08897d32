/**
 * Deletes fields and tables.
 * @module
 */
import { invalid, upstream } from "../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";
import { expectField, getFieldNameKey, lockField, readField } from "./field_definitions.ts";
import { findField, getTablePath, loadTable, type TablePath } from "./schema.ts";

const confirmFieldDeletion = defineOperation(
  "bitable.confirm_field_deletion",
  async (input: { path: TablePath; fieldId: string }, context: Context<"bitable.v1.appTableField.list">) =>
    await readField.run(input, context) ? false : {},
);

const confirmTableDeletion = defineOperation(
  "bitable.confirm_table_deletion",
  async ({ app_token, table_id }: TablePath, context: Context<"bitable.v1.appTable.list">) => {
    const tables = await context.all("bitable.v1.appTable.list", { path: { app_token } });
    return tables.some((table) => table.table_id === table_id) ? false : {};
  },
);

const checkFieldDeletion = defineOperation(
  "bitable.check_field_deletion",
  ({ deleted }: { deleted?: boolean }, context: BaseHandlerContext) => {
    if (deleted !== false) return;
    context.partial(upstream("Feishu did not delete the field.", "Check the caller's permissions."));
  },
);

const countRows = defineOperation(
  "bitable.count_rows",
  async (path: TablePath, context: Context<"bitable.v1.appTableRecord.search">) =>
    (await context.call("bitable.v1.appTableRecord.search", { path, query: { page_size: 1 }, body: {} })).total ?? 0,
);

export function planFieldDeletion(
  path: TablePath,
  fieldId: string,
  context: Context<"bitable.v1.appTableField.delete" | "bitable.v1.appTableField.list">,
): void {
  lockField(path, fieldId, context);
  context.plan.lock(path.app_token, [getFieldNameKey(path, fieldId)]);
  const { deleted } = context.plan.add("bitable.v1.appTableField.delete", { path: { ...path, field_id: fieldId } }, {
    confirm: { operation: confirmFieldDeletion, input: { path, fieldId } },
  });
  context.plan.compute(checkFieldDeletion, { deleted });
}

export function planTableDeletion(
  path: TablePath,
  { plan }: Context<"bitable.v1.appTable.delete" | "bitable.v1.appTable.list">,
): void {
  plan.add("bitable.v1.appTable.delete", { path }, { confirm: { operation: confirmTableDeletion, input: path } });
}

export const deleteField: Handler<"bitable.delete_field"> = async (args, context) => {
  const path = getTablePath(args);
  const field = findField(args.field, await loadTable(path, context));
  if (field.is_primary) {
    throw invalid(`field "${field.name}" is the primary field and cannot be deleted.`, "It can be renamed.");
  }
  context.plan.show("field", field.name);
  context.plan.note("deletes_field_values", { name: field.name });
  expectField(path, field, context);
  planFieldDeletion(path, field.id, context);
};

export const deleteTable: Handler<"bitable.delete_table"> = async (args, context) => {
  const path = getTablePath(args);
  context.plan.show("deleted_count", await context.plan.watch(countRows, path));
  planTableDeletion(path, context);
};
