/**
 * The inverse of creating a field, a table or a Base. Each is deleted only while it has its planned definition and no
 * values, and nothing else refers to it.
 * @module
 */
import { ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { UnknownRecord } from "../../../src/utils/json.ts";
import type { Api, Context } from "../types.ts";
import { planFieldDeletion, planTableDeletion } from "./deletions.ts";
import type { NewField } from "./field_types.ts";
import { scanRows, toFieldNames } from "./scan.ts";
import { type Field, getOptionNames, isWritable, loadTable, type Table, type TablePath } from "./schema.ts";
import { captureCells, isSameCell } from "./snapshots.ts";

type CheckContext<Endpoint extends keyof Api = never> = Context<
  Endpoint | "bitable.v1.appTableField.list" | "bitable.v1.appTableRecord.search"
>;
type TableEndpoint = "bitable.v1.appTable.list" | "bitable.v1.appTableView.list";

export interface TableDefinition {
  name: string;
  fields: NewField[];
}

interface CreatedField {
  path: TablePath;
  fieldId: string;
  definition: NewField;
}

interface CreatedTable {
  path: TablePath;
  definition: TableDefinition;
}

interface CreatedBase {
  token: string;
  name: string;
  /** The table that Feishu creates with every Base. It remains if the plan stopped early. */
  defaultTableId: string;
  definition: TableDefinition;
}

/** Compares only the properties that `definition` sets, because Feishu adds defaults for the others. */
export function matchesDefinition(field: Field | undefined, { field_name, type, property }: NewField): boolean {
  if (field?.name !== field_name || field.type !== type || field.description) return false;
  const { options = [], type: resultType, ...settings } = property ?? {};
  if (resultType && resultType.data_type !== field.property?.type?.data_type) return false;
  return JSON.stringify(getOptionNames(field)) === JSON.stringify(options.map(({ name }) => name)) &&
    Object.entries(settings).every(([name, value]) => (field.property as UnknownRecord)?.[name] === value);
}

const referencesId = ({ property }: Field, id: string): boolean => JSON.stringify(property ?? {}).includes(id);

/** Whether any row has a value in one of the writable `fields`. */
async function hasCellValues({ path, fields }: Table, context: CheckContext): Promise<boolean> {
  const columns = fields.filter(isWritable);
  if (columns.length === 0) return false;
  for await (const rows of scanRows({ path, body: { field_names: toFieldNames(columns) } }, context)) {
    const snapshots = rows.map((row) => captureCells(row, columns));
    if (snapshots.some((cells) => columns.some((column) => !isSameCell(cells, {}, column)))) return true;
  }
  return false;
}

/** Whether the table has the fields of `definition`, one view and no values. */
export async function isTableAsCreated(
  { path, definition }: CreatedTable,
  context: CheckContext<TableEndpoint>,
): Promise<boolean> {
  const table = await loadTable(path, context);
  return table.fields.length === definition.fields.length &&
    definition.fields.every((field, index) => matchesDefinition(table.fields[index], field)) &&
    (await context.all("bitable.v1.appTableView.list", { path })).length <= 1 &&
    !await hasCellValues(table, context);
}

const canDeleteField = defineOperation(
  "bitable.can_delete_field",
  async ({ path, fieldId, definition }: CreatedField, context: CheckContext) => {
    const { fields } = await loadTable(path, context);
    const field = fields.find(({ id }) => id === fieldId);
    return matchesDefinition(field, definition) &&
      !fields.some((other) => other !== field && referencesId(other, fieldId)) &&
      !await hasCellValues({ path, fields: [field!] }, context);
  },
);

const canDeleteTable = defineOperation(
  "bitable.can_delete_table",
  async (created: CreatedTable, context: CheckContext<TableEndpoint>) => {
    const { app_token, table_id: tableId } = created.path;
    const tables = await context.all("bitable.v1.appTable.list", { path: { app_token } });
    const name = tables.find(({ table_id }) => table_id === tableId)?.name;
    // Feishu does not delete the last table of a Base.
    if (name !== created.definition.name || tables.length === 1) return false;
    if (!await isTableAsCreated(created, context)) return false;
    for (const { table_id = "" } of tables.filter(({ table_id }) => table_id !== tableId)) {
      const { fields } = await loadTable({ app_token, table_id }, context);
      if (fields.some((field) => referencesId(field, tableId))) return false;
    }
    return true;
  },
);

const canDeleteBase = defineOperation("bitable.can_delete_base", async (
  { token: app_token, name, defaultTableId, definition }: CreatedBase,
  context: CheckContext<TableEndpoint | "bitable.v1.app.get">,
) => {
  const response = await tryCall(context.call("bitable.v1.app.get", { path: { app_token } }));
  if (response instanceof ToolError && response.info.category !== "not_found") throw response;
  if (response instanceof ToolError || response.app?.name !== name) return false;
  for (const { table_id = "", name } of await context.all("bitable.v1.appTable.list", { path: { app_token } })) {
    const path = { app_token, table_id };
    const isUnchanged = table_id === defaultTableId
      ? !await hasCellValues(await loadTable(path, context), context)
      : [definition.name, defaultTableId].includes(name!) && await isTableAsCreated({ path, definition }, context);
    if (!isUnchanged) return false;
  }
  return true;
});

export const undoFieldCreation = defineOperation(
  "bitable.undo_field_creation",
  async (created: CreatedField, context: CheckContext<"bitable.v1.appTableField.delete">) => {
    const { path, fieldId, definition: { field_name: name } } = created;
    if (!fieldId || !await context.plan.watch(canDeleteField, created)) return context.plan.skipUndo(name);
    context.plan.note("deletes_unused", { name });
    planFieldDeletion(path, fieldId, context);
  },
);

export const undoTableCreation = defineOperation(
  "bitable.undo_table_creation",
  async (created: CreatedTable, context: CheckContext<TableEndpoint | "bitable.v1.appTable.delete">) => {
    const { path, definition: { name } } = created;
    if (!await context.plan.watch(canDeleteTable, created)) return context.plan.skipUndo(name);
    context.plan.note("deletes_unused", { name });
    planTableDeletion(path, context);
  },
);

export const undoBaseCreation = defineOperation("bitable.undo_base_creation", async (
  created: CreatedBase,
  { plan }: CheckContext<TableEndpoint | "bitable.v1.app.get" | "drive.v1.file.delete">,
) => {
  const { token, name } = created;
  if (!token || !await plan.watch(canDeleteBase, created)) return plan.skipUndo(name);
  plan.lock(token);
  plan.note("trashes_base", { name });
  plan.add("drive.v1.file.delete", { path: { file_token: token }, query: { type: "bitable" } });
});
