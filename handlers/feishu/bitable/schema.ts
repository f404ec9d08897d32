import { ToolError } from "../../../src/core/errors.ts";
import { prefixError } from "../../../src/handler/error_capture.ts";
import { selectByName } from "../../../src/handler/matching.ts";
import type { Api, Context } from "../types.ts";

export type ListedField = Api["bitable.v1.appTableField.list"]["item"];

/** The path parameters that identify a table. */
export interface TablePath {
  app_token: string;
  table_id: string;
}

/** The value type of a field. Several API field types map to one kind. */
export type FieldKind =
  | "text"
  | "number"
  | "option"
  | "date"
  | "checkbox"
  | "person"
  | "chat"
  | "phone"
  | "url"
  | "attachment"
  | "link"
  | "location"
  | "other";

export interface Field extends ListedField {
  id: string;
  name: string;
  kind: FieldKind;
}

/** The part of a field that is needed to parse its cells. Plans store it in place of the whole definition. */
export type Column = Pick<Field, "id" | "name" | "type" | "kind">;

export interface Table {
  path: TablePath;
  fields: Field[];
}

export const FIELD_TYPE = {
  select: 3,
  multiSelect: 4,
  date: 5,
  oneWayLink: 18,
  lookup: 19,
  formula: 20,
  stage: 24,
  firstAutomatic: 1001,
};

const KINDS: Record<number, FieldKind> = {
  1: "text",
  2: "number",
  3: "option",
  4: "option",
  5: "date",
  7: "checkbox",
  11: "person",
  13: "phone",
  15: "url",
  17: "attachment",
  18: "link",
  21: "link",
  22: "location",
  23: "chat",
  1001: "date",
  1002: "date",
  1003: "person",
  1004: "person",
};

export const getFieldKind = (type: number): FieldKind => KINDS[type] ?? "other";

/** Whether the field is a lookup or a formula, whose cells each carry their own value type. */
export const isComputed = ({ type }: Field): boolean => type === FIELD_TYPE.lookup || type === FIELD_TYPE.formula;

/** Whether the Base generates the field's values. */
export const isAutomatic = (field: Field): boolean =>
  isComputed(field) || field.type === FIELD_TYPE.stage || field.type >= FIELD_TYPE.firstAutomatic;

/** Whether a request can set the field's cells. */
export const isWritable = (field: Field): boolean => !isAutomatic(field) && field.kind !== "other";

export const toColumn = ({ id, name, type, kind }: Column): Column => ({ id, name, type, kind });

export const getTablePath = ({ base, table }: { base: { token: string }; table: string }): TablePath => ({
  app_token: base.token,
  table_id: table,
});

/** Loads the table's fields. They are never cached, so that a newly added option is accepted. */
export async function loadTable(path: TablePath, context: Context<"bitable.v1.appTableField.list">): Promise<Table> {
  const fields = (await context.all("bitable.v1.appTableField.list", { path }))
    .map((field) => ({ ...field, id: field.field_id!, name: field.field_name, kind: getFieldKind(field.type) }));
  return { path, fields };
}

export const findField = (nameOrId: string, { fields }: Pick<Table, "fields">): Field =>
  selectByName(nameOrId, fields, "field");

export const getPrimaryField = ({ fields }: Table): Field => fields.find(({ is_primary }) => is_primary) ?? fields[0];

export const getOptionNames = ({ property }: ListedField): string[] =>
  (property?.options ?? []).map(({ name }) => name!);

/** Runs `operation`, and prefixes the message of any `ToolError` with the field's name. */
export async function prefixFieldErrors<T>({ name }: Field, operation: () => T | Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    throw error instanceof ToolError ? prefixError(name, error) : error;
  }
}
