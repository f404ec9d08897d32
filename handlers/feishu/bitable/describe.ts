import { parseJson } from "../../../src/utils/json.ts";
import { formatDate } from "../../../src/handler/time/format.ts";
import type { Handler } from "../types.ts";
import { isDate } from "./cells.ts";
import { getTypeName } from "./field_types.ts";
import { type Field, getOptionNames, getTablePath, loadTable } from "./schema.ts";

/** Each table on a page costs a request for its fields. */
const MAX_TABLES_PER_PAGE = 20;
const MAX_LISTED_OPTIONS = 30;
const OPERATORS: Record<string, string> = {
  is: "=",
  isNot: "!=",
  doesNotContain: "not contains",
  isEmpty: "is empty",
  isNotEmpty: "is not empty",
  isGreater: ">",
  isGreaterEqual: ">=",
  isLess: "<",
  isLessEqual: "<=",
};

function summarizeField(field: Field): string {
  const options = getOptionNames(field);
  const omittedCount = options.length - MAX_LISTED_OPTIONS;
  const suffix = omittedCount > 0 ? ` (${omittedCount} more in bitable.list_fields)` : "";
  const detail = field.property?.table_id ?? options.slice(0, MAX_LISTED_OPTIONS).join(" | ") + suffix;
  return detail ? `${getTypeName(field)}: ${detail}` : getTypeName(field);
}

export const listTables: Handler<"bitable.list_tables"> = ({ base: { token: app_token } }, context) => {
  const fetchPage = context.pages("bitable.v1.appTable.list", { path: { app_token } }, async (tables) => {
    const summaries = [];
    for (const { table_id = "", name } of tables) {
      const { fields } = await loadTable({ app_token, table_id }, context);
      summaries.push({
        table_id,
        name,
        fields: Object.fromEntries(fields.map((field) => [field.name, summarizeField(field)])),
      });
    }
    return summaries;
  });
  return (position, size) => fetchPage(position, Math.min(size, MAX_TABLES_PER_PAGE));
};

export const listFields: Handler<"bitable.list_fields"> = async (args, context) => {
  const { path, fields } = await loadTable(getTablePath(args), context);
  const replaceFieldReferences = (formula: string): string =>
    formula.replace(/bitable::\$table\[(\w+)\]\.\$field\[(\w+)\]/g, (reference, table, id) => {
      const field = table === path.table_id && fields.find((field) => field.id === id);
      return field ? `[${field.name}]` : reference;
    });
  return fields.map((field) => ({
    field_id: field.id,
    name: field.name,
    type: getTypeName(field),
    options: getOptionNames(field),
    link_to: field.property?.table_id,
    formula: replaceFieldReferences(field.property?.formula_expression ?? ""),
    description: field.description,
  }));
};

/** Formats a view condition's values, which the API stores as JSON with option ids and timestamps. */
function formatConditionValues(json: string, field: Field | undefined, timeZone: string): string {
  return [parseJson(json) ?? json].flat().filter((value) => value !== "ExactDate").map((value) => {
    const ms = Number(value || NaN);
    if (field && isDate(field.kind, ms)) return formatDate(ms, timeZone);
    return field?.property?.options?.find(({ id }) => id === value)?.name ?? value;
  }).join(", ");
}

export const getView: Handler<"bitable.get_view"> = async (args, context) => {
  const path = getTablePath(args);
  const { view } = await context.call("bitable.v1.appTableView.get", { path: { ...path, view_id: args.view } });
  const fields = new Map((await loadTable(path, context)).fields.map((field) => [field.id, field]));
  const { filter_info: filter, hidden_fields: hiddenFieldIds } = view?.property ?? {};
  if (filter?.condition_omitted) context.tip("The view has more conditions, which the API omits.");
  const where = (filter?.conditions ?? []).map(({ field_id: id, operator, value }) => {
    const values = formatConditionValues(value ?? "", fields.get(id), context.timeZone);
    return `${fields.get(id)?.name ?? id} ${OPERATORS[operator] ?? operator} ${values}`.trim();
  });
  return {
    name: view?.view_name,
    type: view?.view_type,
    where,
    match: where.length < 2 ? undefined : filter?.conjunction === "or" ? "any" : "all",
    hidden_fields: hiddenFieldIds?.map((id) => fields.get(id)?.name ?? id),
  };
};
