import type { Handlers } from "../../../generated/feishu/api.ts";
import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Api } from "../types.ts";
import { getFieldKind, type ListedField } from "./schema.ts";

export type NewField = Api["bitable.v1.appTableField.create"]["request"]["body"];

/** A field definition in the tools' input format. */
export type FieldInput = Omit<Handlers["bitable.create_field"]["args"], "base" | "table">;

/** The API definition for each type name. Among types with the same code, the default type is listed first. */
const TYPES = {
  text: { type: 1 },
  email: { type: 1, ui_type: "Email" },
  barcode: { type: 1, ui_type: "Barcode" },
  number: { type: 2 },
  currency: { type: 2, ui_type: "Currency", property: { formatter: "0.00", currency_code: "CNY" } },
  progress: { type: 2, ui_type: "Progress", property: { formatter: "0%" } },
  rating: { type: 2, ui_type: "Rating", property: { formatter: "0", min: 1, max: 5 } },
  select: { type: 3 },
  multi_select: { type: 4 },
  date: { type: 5 },
  datetime: { type: 5, property: { date_formatter: "yyyy-MM-dd HH:mm" } },
  checkbox: { type: 7 },
  person: { type: 11 },
  phone: { type: 13 },
  url: { type: 15 },
  attachment: { type: 17 },
  link: { type: 18 },
  formula: { type: 20 },
  two_way_link: { type: 21 },
  location: { type: 22 },
  chat: { type: 23 },
  created_time: { type: 1001 },
  modified_time: { type: 1002 },
  created_by: { type: 1003 },
  modified_by: { type: 1004 },
  auto_number: { type: 1005 },
} as Record<FieldInput["type"], Omit<NewField, "field_name">>;

/** The types that can be created only in the Feishu client. */
const READ_ONLY_TYPES: Record<number, string> = { 19: "lookup", 24: "stage", 3001: "button" };

export function getTypeName({ type, ui_type, property }: ListedField): string {
  if (type === TYPES.date.type && property?.date_formatter?.includes("HH")) return "datetime";
  const candidates = Object.entries(TYPES).filter(([, definition]) => definition.type === type);
  const [typeName] = candidates.find(([, definition]) => definition.ui_type === ui_type) ?? candidates[0] ?? [];
  return typeName ?? READ_ONLY_TYPES[type] ?? ui_type ?? `${type}`;
}

export function defineField({ name, type, options, format, link_to, formula, result_type }: FieldInput): NewField {
  const defaults = TYPES[type];
  const kind = getFieldKind(defaults.type);
  function checkParameter(parameter: string, value: unknown, usage: "required" | "allowed" | false): void {
    if (value === undefined ? usage !== "required" : usage) return;
    const problem = usage ? "requires" : "does not accept";
    throw invalid(
      `${truncateText(name)}: a ${type} field ${problem} \`${parameter}\`.`,
      `${usage ? "Pass" : "Omit"} \`${parameter}\`, or change \`type\`.`,
    );
  }
  checkParameter("options", options, kind === "option" && "allowed");
  checkParameter("format", format, (kind === "number" || type === "formula") && "allowed");
  checkParameter("link_to", link_to, kind === "link" && "required");
  checkParameter("formula", formula, type === "formula" && "required");
  checkParameter("result_type", result_type, type === "formula" && "allowed");
  const isCurrency = type === "currency" && /^[a-z]{3}$/i.test(format ?? "");
  const property = {
    ...defaults.property,
    ...(options && { options: [...new Set(options)].map((name) => ({ name })) }),
    ...(format && (isCurrency ? { currency_code: format.toUpperCase() } : { formatter: format })),
    ...(link_to && { table_id: link_to }),
    ...(formula && { formula_expression: formula }),
  };
  return { field_name: name, ...defaults, property: Object.keys(property).length > 0 ? property : undefined };
}
