import { invalid } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { grantRequesterAccess } from "../shared/requester_access.ts";
import type { Api, Context, Handler } from "../types.ts";
import { isTableAsCreated, type TableDefinition, undoBaseCreation, undoTableCreation } from "./creation_undo.ts";
import { planTableDeletion } from "./deletions.ts";
import { defineField, type FieldInput } from "./field_types.ts";
import { checkName, INVALID_NAME_CHARACTERS, MAX_NAME_LENGTH } from "./names.ts";
import type { TablePath } from "./schema.ts";

type CreateTableRequest = Api["bitable.v1.appTable.create"]["request"];
type TableContext = Context<
  | "bitable.v1.appTable.list"
  | "bitable.v1.appTableField.list"
  | "bitable.v1.appTableRecord.search"
  | "bitable.v1.appTableView.list"
>;

/** Text, number, date, phone, URL and location. */
const PRIMARY_TYPES = [1, 2, 5, 13, 15, 22];
const DUPLICATE_TABLE_NAME_CODE = 1254013;
const MISSING_ID_HINT = "Check whether it was created before retrying.";

/**
 * Builds the table definition. Validates it as the API would, so that no Base is created for a table that the API
 * rejects.
 */
function defineTable(name: string, fieldInputs: readonly FieldInput[]): TableDefinition {
  checkName("Table", name);
  const duplicate = fieldInputs.find(({ name }, index) =>
    fieldInputs.findIndex((other) => other.name === name) < index
  );
  if (duplicate) throw invalid(`Two fields are named "${truncateText(duplicate.name)}".`, "Rename one.");
  const fields = fieldInputs.map(defineField);
  if (PRIMARY_TYPES.includes(fields[0].type)) return { name, fields };
  throw invalid(
    `fields[0] is the primary field and cannot have type ${fieldInputs[0].type}.`,
    "Put a text field first.",
  );
}

const buildTableRequest = (app_token: string, table: TableDefinition): CreateTableRequest =>
  ({ path: { app_token }, body: { table } }) as CreateTableRequest;

/** Table names are unique within a Base, so an unused table with the planned name and fields is the created one. */
const confirmTableCreation = defineOperation(
  "bitable.confirm_table_creation",
  async ({ app_token, definition }: { app_token: string; definition: TableDefinition }, context: TableContext) => {
    const tables = await context.all("bitable.v1.appTable.list", { path: { app_token } });
    const table_id = tables.find(({ name }) => name === definition.name)?.table_id;
    if (!table_id) return false;
    return await isTableAsCreated({ path: { app_token, table_id }, definition }, context) ? { table_id } : undefined;
  },
);

const hasTableName = defineOperation(
  "bitable.has_table_name",
  async ({ path: { app_token, table_id }, name }: { path: TablePath; name: string }, context: TableContext) =>
    (await context.all("bitable.v1.appTable.list", { path: { app_token } }))
      .some((table) => table.table_id === table_id && table.name === name),
);

export const createBase: Handler<"bitable.create_base"> = async (
  { name, folder, fields, table: tableName },
  context,
) => {
  const { plan } = context;
  const sanitizedName = name.replace(INVALID_NAME_CHARACTERS, "-");
  const definition = defineTable(tableName ?? [...sanitizedName].slice(0, MAX_NAME_LENGTH).join(""), fields);
  plan.show("table", definition.name);
  const { app } = plan.add("bitable.v1.app.create", {
    body: { name, folder_token: folder, time_zone: context.timeZone },
  });
  const app_token = plan.requireField(app.app_token, MISSING_ID_HINT);
  const defaultTableId = plan.requireField(app.default_table_id, MISSING_ID_HINT);
  plan.undo(undoBaseCreation, { token: app_token, name, defaultTableId, definition });
  const access = await grantRequesterAccess({ type: "bitable", token: app_token }, context);

  // The default table cannot be deleted while it is the only table. If it has the requested name, the new table gets a
  // temporary name, which is the default table's id.
  const temporaryRequest = buildTableRequest(app_token, { ...definition, name: defaultTableId });
  const created = plan.add("bitable.v1.appTable.create", buildTableRequest(app_token, definition), {
    retryNotFound: true,
    fallback: { codes: [DUPLICATE_TABLE_NAME_CODE], attempts: [{ request: temporaryRequest }] },
    confirm: { operation: confirmTableCreation, input: { app_token, definition } },
  });
  const table_id = plan.requireField(created.table_id, MISSING_ID_HINT);
  plan.reportProgress({ table_id });
  planTableDeletion({ app_token, table_id: defaultTableId }, context);
  const path = { app_token, table_id };
  plan.add("bitable.v1.appTable.patch", { path, body: { name: definition.name } }, {
    when: plan.compute(hasTableName, { path, name: defaultTableId }),
    verifyEcho: true,
  });
  return { base_id: app_token, table_id, ...access };
};

export const copyBase: Handler<"bitable.copy_base"> = async ({ base, name, folder, without_records }, context) => {
  const { plan } = context;
  checkName("Base", name);
  // Without `folder`, the request names only the source Base, so the copy would bypass the resource limit.
  context.target(folder ?? "the root folder");
  const { app } = plan.add("bitable.v1.app.copy", {
    path: { app_token: base.token },
    body: { name, folder_token: folder, without_content: without_records },
  });
  if (!without_records) {
    context.tip("Rows are copied asynchronously. If there are more than 50,000, Feishu copies none.");
  }
  plan.show("without_records", without_records ?? false);
  const token = plan.requireField(app.app_token, MISSING_ID_HINT);
  return { base_id: token, ...await grantRequesterAccess({ type: "bitable", token }, context) };
};

export const createTable: Handler<"bitable.create_table"> = (
  { base: { token: app_token }, name, fields },
  { plan },
) => {
  const definition = defineTable(name, fields);
  plan.lock(app_token, []);
  const created = plan.add("bitable.v1.appTable.create", buildTableRequest(app_token, definition), {
    confirm: { operation: confirmTableCreation, input: { app_token, definition } },
  });
  const table_id = plan.requireField(created.table_id, MISSING_ID_HINT);
  plan.undo(undoTableCreation, { path: { app_token, table_id }, definition });
  return { table_id };
};
