/**
 * The lock and the precondition of a write to a field's definition.
 * @module
 */
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context } from "../types.ts";
import type { NewField } from "./field_types.ts";
import { type Field, loadTable, type TablePath } from "./schema.ts";

type FieldContext = Context<"bitable.v1.appTableField.list">;

/** Returns the request body that leaves `field` unchanged. An update replaces the whole definition. */
export const toFieldBody = ({ name, type, ui_type, property, description }: Field): NewField =>
  ({
    field_name: name,
    type,
    ui_type,
    property: property ?? undefined,
    description: description ? { text: description } : undefined,
  }) as NewField;

export const readField = defineOperation(
  "bitable.read_field",
  async ({ path, fieldId }: { path: TablePath; fieldId: string }, context: FieldContext) => {
    const field = (await loadTable(path, context)).fields.find(({ id }) => id === fieldId);
    return field ? toFieldBody(field) : null;
  },
);

export function lockField({ app_token, table_id }: TablePath, fieldId: string, { plan }: FieldContext): void {
  plan.lock(app_token, [`${table_id}/${fieldId}`]);
}

/** The content key of a field's name. Requests for rows refer to their cells by field name. */
export const getFieldNameKey = ({ table_id }: TablePath, fieldId: string): string => `${table_id}/${fieldId}/name`;

/** Requires that the definition of `field` is unchanged when the next step runs. */
export function expectField(path: TablePath, field: Field, context: FieldContext): void {
  lockField(path, field.id, context);
  context.plan.expect(readField, { path, fieldId: field.id }, toFieldBody(field));
}
