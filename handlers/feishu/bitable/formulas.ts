/**
 * Builds the definition of a formula field.
 * @module
 */
import { tryOptional } from "../../../src/handler/error_capture.ts";
import type { Context } from "../types.ts";
import { defineField, type FieldInput, type NewField } from "./field_types.ts";
import { findField, loadTable, type Table, type TablePath } from "./schema.ts";

type ResultType = NonNullable<FieldInput["result_type"]>;
type FormulaContext = Context<"bitable.v1.app.get" | "bitable.v1.appTableField.list">;

/** Matches a string literal, a reference already in the API's syntax, or a field name in brackets. */
const FORMULA_TOKEN = /"(?:[^"\\]|\\.)*"|\$\w+\[\w+\]|\[([^[\]]+)\]/g;
/** The `formula_type` of a Base whose formula fields must state the type of their result. */
const TYPED_FORMULAS = 2;
const DATA_TYPES = { text: 1, number: 2, date: 5, checkbox: 7 };

function resolveFieldReferences(formula: string, table: Table): string {
  const formatReference = (name: string): string =>
    `bitable::$table[${table.path.table_id}].$field[${findField(name, table).id}]`;
  return formula.replace(FORMULA_TOKEN, (token, name) => name ? formatReference(name) : token);
}

/** Returns the type that the format implies, or "number" for arithmetic on number fields. */
function inferResultType({ formula = "", format }: FieldInput, table: Table): ResultType | undefined {
  if (format) return format.includes("MM") ? "date" : "number";
  const masked = formula.replace(
    FORMULA_TOKEN,
    (token, name) => name && findField(name, table).kind === "number" ? "0" : token,
  );
  if (/^(?:[\d\s.,+*/()-]|ROUND|SUM|ABS|MIN|MAX|AVERAGE)+$/i.test(masked)) return "number";
}

export async function defineFormulaField(
  input: FieldInput,
  path: TablePath,
  context: FormulaContext,
): Promise<NewField> {
  const table = await loadTable(path, context);
  const field = defineField({ ...input, formula: resolveFieldReferences(input.formula!, table) });
  const response = await tryOptional(context.call("bitable.v1.app.get", { path: { app_token: path.app_token } }));
  // If the Base's metadata is unreadable, only an explicit `result_type` is sent.
  if (response ? response.app?.formula_type !== TYPED_FORMULAS : !input.result_type) return field;
  const resultType = input.result_type ?? inferResultType(input, table);
  if (!resultType) context.tip("The formula's result has the type text. For another type, pass `result_type`.");
  const { format } = input;
  const ui_property = format ? { [resultType === "date" ? "date_formatter" : "formatter"]: format } : undefined;
  return {
    ...field,
    property: { ...field.property, type: { data_type: DATA_TYPES[resultType ?? "text"], ui_property } },
  };
}
