import { type Api, type ApiCall, getPage, throwApiError } from "../api.ts";
import { createClientTokenGuard } from "./client_tokens.ts";
import { type Base, type Field, FIELD_TYPE, type Table, throwBaseError } from "./model.ts";
import type { PathResolver } from "./records.ts";

type FieldBody = Pick<Field, "field_name" | "type" | "ui_type" | "property"> & { description?: { text?: string } };

const TABLES_PATH = "/bitable/v1/apps/:app_token/tables";
const PRIMARY_TYPES = [
  FIELD_TYPE.text,
  FIELD_TYPE.number,
  FIELD_TYPE.date,
  FIELD_TYPE.phone,
  FIELD_TYPE.url,
  FIELD_TYPE.formula,
  FIELD_TYPE.location,
];

export const isValidName = (name: string): boolean => /^[^/\\?*:[\]]{1,100}$/u.test(name);

function checkTableName(name: string, { tables }: Base): void {
  if (!isValidName(name)) throwBaseError(1254001, "WrongRequestBody");
  if (tables.some((table) => table.name === name)) throwBaseError(1254013, "TableNameDuplicated");
}

function createField(
  { description, property, ...body }: FieldBody,
  field_id: string,
  otherFields: Field[],
  api: Api,
): Field {
  body.field_name = body.field_name.trim();
  if (!body.field_name) throwApiError(1254028, "EmptyFieldName");
  if (body.type === FIELD_TYPE.lookup) throwBaseError(1254012, "NotSupportFieldOrView");
  if (otherFields.some(({ field_name }) => field_name === body.field_name)) {
    throwBaseError(1254014, "FieldNameDuplicated");
  }
  if (otherFields.length >= 300) throwBaseError(1254105, "ColumnExceedLimit");
  const options = property?.options?.map(({ id, name }) => ({ id: id ?? api.generateId("opt"), name }));
  return { ...body, field_id, description: description?.text, property: options ? { ...property, options } : property };
}

export function addTable(base: Base, name: string, bodies: FieldBody[], api: Api): Table {
  checkTableName(name, base);
  if (base.tables.length >= 100) throwBaseError(1254100, "TableExceedLimit");
  if (!PRIMARY_TYPES.includes(bodies[0].type)) throwApiError(1254012, "NotSupportFieldOrView");
  if (bodies.some(({ ui_type }) => ui_type === "Email")) throwApiError(99992402, "field validation failed");
  const fields: Field[] = [];
  for (const body of bodies) fields.push(createField(body, api.generateId("fld"), fields, api));
  const views = [{ view_id: api.generateId("vew"), view_name: "表格", view_type: "grid", conditions: [] }];
  base.tables.push({ table_id: api.generateId("tbl"), name, fields, views, records: new Map() });
  return base.tables.at(-1)!;
}

/** Cells are keyed by field name. Moves them to `newName`, or deletes them if it is undefined. */
function moveCells({ records }: Table, oldName: string, newName?: string): void {
  for (const [id, { [oldName]: value, ...rest }] of records) {
    records.set(id, newName && value !== undefined ? { ...rest, [newName]: value } : rest);
  }
}

export function serveStructure(api: Api, resolver: PathResolver): void {
  const runOnce = createClientTokenGuard();
  const getPathField = ({ path }: ApiCall, { fields }: Table): Field =>
    fields.find(({ field_id }) => field_id === path.field_id) ?? throwBaseError(1254044, "FieldIdNotFound");

  api.addRoute(`GET ${TABLES_PATH}`, (call) => {
    return getPage(resolver.getBase(call, "view").tables.map(({ table_id, name }) => ({ table_id, name })), call, 100);
  });
  api.addRoute<{ table: { name: string; fields: FieldBody[] } }>(`POST ${TABLES_PATH}`, (call) => {
    const { name, fields } = call.body.table;
    return { table_id: addTable(resolver.getBase(call, "edit"), name, fields, api).table_id };
  });
  api.addRoute<{ name: string }>(`PATCH ${TABLES_PATH}/:table_id`, (call) => {
    const table = resolver.getTable(call, "edit");
    const { name } = call.body;
    if (name !== table.name) checkTableName(name, resolver.getBase(call, "edit"));
    return { name: table.name = name };
  });
  api.addRoute(`DELETE ${TABLES_PATH}/:table_id`, (call) => {
    const { tables } = resolver.getBase(call, "edit");
    const table = resolver.getTable(call, "edit");
    if (tables.length === 1) throwApiError(1254034, "The last table cannot be deleted.", 403);
    tables.splice(tables.indexOf(table), 1);
  });

  api.addRoute(`GET ${TABLES_PATH}/:table_id/fields`, (call) => {
    const { fields } = resolver.getTable(call, "view");
    return getPage(fields.map(({ lookup: _, ...field }, index) => ({ ...field, is_primary: index === 0 })), call, 100);
  });
  api.addRoute<FieldBody>(`POST ${TABLES_PATH}/:table_id/fields`, (call) => {
    const { fields } = resolver.getTable(call, "edit");
    const isUntypedFormula = call.body.type === FIELD_TYPE.formula && !call.body.property?.type;
    if (isUntypedFormula && resolver.getBase(call, "view").formula_type === 2) {
      throwApiError(1254091, "FormulaFieldPropertyError");
    }
    runOnce(call, () => fields.push(createField(call.body, api.generateId("fld"), fields, api)));
    return { field: fields.at(-1) };
  });
  api.addRoute<FieldBody>(`PUT ${TABLES_PATH}/:table_id/fields/:field_id`, (call) => {
    const table = resolver.getTable(call, "edit");
    const oldField = getPathField(call, table);
    const field = createField(call.body, oldField.field_id, table.fields.filter((other) => other !== oldField), api);
    table.fields[table.fields.indexOf(oldField)] = field;
    moveCells(table, oldField.field_name, field.field_name);
    return { field };
  });
  api.addRoute(`DELETE ${TABLES_PATH}/:table_id/fields/:field_id`, (call) => {
    const table = resolver.getTable(call, "edit");
    const field = getPathField(call, table);
    if (field === table.fields[0]) throwBaseError(1254046, "The Primary Field cannot be deleted.");
    table.fields.splice(table.fields.indexOf(field), 1);
    moveCells(table, field.field_name);
    return { field_id: field.field_id, deleted: true };
  });

  api.addRoute(`GET ${TABLES_PATH}/:table_id/views`, (call) => {
    return getPage(resolver.getTable(call, "view").views.map(({ conditions: _, ...view }) => view), call, 100);
  });
  api.addRoute<{ view_name?: string }>(`PATCH ${TABLES_PATH}/:table_id/views/:view_id`, (call) => {
    const { views } = resolver.getTable(call, "edit");
    const view = views.find(({ view_id }) => view_id === call.path.view_id) ??
      throwBaseError(1254042, "ViewIdNotFound");
    const { view_name: name = view.view_name } = call.body;
    if (!/^[^[\]]{1,100}$/u.test(name)) throwApiError(1254022, "InvalidViewName");
    if (views.some((other) => other !== view && other.view_name === name)) throwApiError(1254020, "ViewNameDuplicated");
    view.view_name = name;
    return { view: { view_id: view.view_id, view_name: view.view_name, view_type: view.view_type } };
  });
  api.addRoute(`GET ${TABLES_PATH}/:table_id/views/:view_id`, (call) => {
    const { views, fields } = resolver.getTable(call, "view");
    const { conditions: storedConditions, ...view } = views.find(({ view_id }) => view_id === call.path.view_id) ??
      throwBaseError(1254042, "ViewIdNotFound");
    const conditions = storedConditions.map(({ field_name, operator, value }) => {
      const field_id = fields.find((field) => field.field_name === field_name)?.field_id;
      return { field_id, operator, value: JSON.stringify(value) };
    });
    return {
      view: {
        ...view,
        property: { filter_info: storedConditions.length > 0 ? { conjunction: "and", conditions } : null },
      },
    };
  });
}
