import { invalid, upstream } from "../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { normalizeName } from "../../../src/handler/matching.ts";
import { defineOperation, type Operation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";
import { parseCell } from "./cells.ts";
import { matchesDefinition, undoFieldCreation } from "./creation_undo.ts";
import { expectField, getFieldNameKey, readField, toFieldBody } from "./field_definitions.ts";
import { defineField, getTypeName, type NewField } from "./field_types.ts";
import { defineFormulaField } from "./formulas.ts";
import { joinValues } from "./row_preview.ts";
import { scanRows } from "./scan.ts";
import {
  type Column,
  type Field,
  FIELD_TYPE,
  findField,
  getOptionNames,
  getTablePath,
  loadTable,
  type TablePath,
  toColumn,
} from "./schema.ts";

type UpdateContext = Context<
  "bitable.v1.appTableField.list" | "bitable.v1.appTableField.update" | "bitable.v1.appTableRecord.search"
>;

/** The attributes of a field that `update_field` can change. */
interface FieldAttributes {
  name: string;
  description: string;
  options: string[];
}

interface FieldUpdate {
  path: TablePath;
  fieldId: string;
  before: FieldAttributes;
  after: FieldAttributes;
}

type FieldContext = Context<"bitable.v1.appTableField.list">;

const isFieldNameFree = defineOperation(
  "bitable.is_field_name_free",
  async ({ path, name }: { path: TablePath; name: string }, context: FieldContext) =>
    (await tryOptional(loadTable(path, context)))?.fields.every((field) => field.name !== name),
);

/** Field names are unique within a table. Feishu rejects a repeated `client_token`, so a resend cannot return the id. */
const confirmFieldCreation = defineOperation(
  "bitable.confirm_field_creation",
  async (
    { path, definition, isNameFree }: { path: TablePath; definition: NewField; isNameFree?: boolean },
    context: FieldContext,
  ) => {
    if (!isNameFree) return;
    const field = (await loadTable(path, context)).fields.find(({ name }) => name === definition.field_name);
    if (field && matchesDefinition(field, definition)) return { field: { ...definition, field_id: field.id } };
  },
);

export const createField: Handler<"bitable.create_field"> = async (args, context) => {
  const path = getTablePath(args);
  const { plan } = context;
  const body = args.formula && args.type === "formula"
    ? await defineFormulaField(args, path, context)
    : defineField(args);
  plan.lock(path.app_token, []);
  const isNameFree = plan.compute(isFieldNameFree, { path, name: body.field_name });
  const { field } = plan.add("bitable.v1.appTableField.create", { path, body }, {
    verifyEcho: true,
    confirm: { operation: confirmFieldCreation, input: { path, definition: body, isNameFree } },
  });
  const fieldId = plan.requireField(field.field_id, "Check bitable.list_fields before retrying.");
  plan.undo(undoFieldCreation, { path, fieldId, definition: body });
  return { field_id: fieldId };
};

const getAttributes = ({ field_name, description, property }: NewField): FieldAttributes => ({
  name: field_name,
  description: description?.text ?? "",
  options: (property?.options ?? []).map(({ name }) => name!),
});

const isSameAttributes = (left: FieldAttributes, right: FieldAttributes): boolean =>
  left.name === right.name && left.description === right.description &&
  JSON.stringify(left.options) === JSON.stringify(right.options);

const confirmFieldUpdate = defineOperation(
  "bitable.confirm_field_update",
  async ({ before, after, ...input }: FieldUpdate, context: UpdateContext) => {
    const body = await readField.run(input, context);
    if (!body) return;
    const current = getAttributes(body);
    return isSameAttributes(current, after) ? {} : isSameAttributes(current, before) ? false : undefined;
  },
);

const checkOptions = defineOperation(
  "bitable.check_options",
  ({ expected, actual }: { expected: string[]; actual?: string[] }, context: BaseHandlerContext) => {
    const refused = actual ? expected.filter((name) => !actual.includes(name)) : [];
    if (refused.length === 0) return;
    context.partial(upstream("The response lacks some options.", "Check bitable.list_fields.", { refused }));
  },
);

/** Plans the change of `field` to `after`, unless nothing differs. */
function planFieldUpdate(
  path: TablePath,
  field: Field,
  after: FieldAttributes,
  context: UpdateContext,
  undoOperation?: Operation<FieldUpdate, void, UpdateContext>,
): void {
  const { plan } = context;
  const currentBody = toFieldBody(field);
  const before = getAttributes(currentBody);
  if (isSameAttributes(before, after)) return;
  if (before.name !== after.name) {
    plan.change([{ label: "field_name" }], before.name, after.name);
    plan.lock(path.app_token, [getFieldNameKey(path, field.id)]);
  }
  if (before.description !== after.description) {
    plan.change([{ label: "description" }], before.description, after.description);
  }
  const body = {
    ...currentBody,
    field_name: after.name,
    description: after.description ? { text: after.description } : undefined,
  };
  const addedNames = after.options.filter((name) => !before.options.includes(name));
  if (before.options.length !== after.options.length) {
    const retainedOptions = (field.property?.options ?? []).filter(({ name }) => after.options.includes(name!));
    body.property = { ...body.property, options: [...retainedOptions, ...addedNames.map((name) => ({ name }))] };
    const removedNames = before.options.filter((name) => !after.options.includes(name));
    plan.change([{ label: "options" }], joinValues(removedNames), joinValues(addedNames) ?? { label: "deleted" });
  }
  expectField(path, field, context);
  const update = { path, fieldId: field.id, before, after };
  const response = plan.add("bitable.v1.appTableField.update", { path: { ...path, field_id: field.id }, body }, {
    verifyEcho: true,
    confirm: { operation: confirmFieldUpdate, input: update },
  });
  if (undoOperation) plan.undo(undoOperation, update);
  plan.compute(checkOptions, { expected: addedNames, actual: response.field.property.options.name });
}

const listUsedOptions = defineOperation(
  "bitable.list_used_options",
  async ({ path, column, names }: { path: TablePath; column: Column; names: string[] }, context: UpdateContext) => {
    const usedNames = new Set<unknown>();
    for await (const rows of scanRows({ path, body: { field_names: [column.name] } }, context)) {
      for (const { key } of rows.flatMap((row) => parseCell(row, column).entries)) usedNames.add(key);
    }
    return names.filter((name) => usedNames.has(name));
  },
);

/** Restores the name and the description if they are as the update left them, and removes its options that no row uses. */
const undoFieldUpdate = defineOperation(
  "bitable.undo_field_update",
  async ({ path, fieldId, before, after }: FieldUpdate, context: UpdateContext) => {
    const { plan } = context;
    const { fields } = await loadTable(path, context);
    const field = fields.find(({ id }) => id === fieldId);
    if (!field) return plan.skipUndo(after.name);
    const restored = getAttributes(toFieldBody(field));
    for (const attribute of ["name", "description"] as const) {
      if (before[attribute] === after[attribute] || restored[attribute] === before[attribute]) continue;
      const isNameTaken = attribute === "name" && fields.some(({ name }) => name === before.name);
      if (restored[attribute] === after[attribute] && !isNameTaken) restored[attribute] = before[attribute];
      else plan.skipUndo(field.name);
    }
    const names = restored.options.filter((name) => after.options.includes(name) && !before.options.includes(name));
    const usedNames = names.length > 0
      ? await plan.watch(listUsedOptions, { path, column: toColumn(field), names })
      : [];
    for (const name of usedNames) plan.skipUndo(`${field.name} · ${name}`);
    restored.options = restored.options.filter((name) => !names.includes(name) || usedNames.includes(name));
    planFieldUpdate(path, field, restored, context);
  },
);

export const updateField: Handler<"bitable.update_field"> = async (args, context) => {
  const path = getTablePath(args);
  const field = findField(args.field, await loadTable(path, context));
  // An update replaces the whole field, and the API does not accept a formula or lookup definition in it.
  if ([FIELD_TYPE.lookup, FIELD_TYPE.formula, FIELD_TYPE.stage].includes(field.type)) {
    throw invalid(
      `field "${field.name}" has type ${getTypeName(field)}, which the API cannot update.`,
      "Edit it in the Feishu client.",
    );
  }
  if (args.add_options && field.kind !== "option") {
    throw invalid(`add_options: ${field.name} is not a select field.`, "Pass a select or multi_select `field`.");
  }
  const optionNames = new Set(getOptionNames(field).map(normalizeName));
  const newOptions = (args.add_options ?? []).filter((name) =>
    optionNames.size < optionNames.add(normalizeName(name)).size
  );
  const after = {
    name: args.name ?? field.name,
    description: args.description ?? field.description ?? "",
    options: [...getOptionNames(field), ...newOptions],
  };
  context.plan.show("field", field.name);
  context.plan.hide("name", "description", "add_options");
  planFieldUpdate(path, field, after, context, undoFieldUpdate);
};
