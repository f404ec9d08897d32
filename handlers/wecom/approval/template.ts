import type { NamedEntity } from "../../../src/handler/matching.ts";
import { getLocalizedText } from "../shared/wire.ts";
import type { Api, Context, Handler } from "../types.ts";

type Template = NonNullable<Api["approval.template.get"]["reply"]["template_content"]>;
type Control = NonNullable<Template["controls"]>[number];

/** An input field of an approval template. */
export interface Field extends NamedEntity {
  name: string;
  control: string;
  required: boolean;
  isMultiple: boolean;
  options: NamedEntity[];
  columns: Field[];
  config: NonNullable<Control["config"]>;
}

/** Control types that WeCom populates itself. */
const AUTO_POPULATED_CONTROLS = ["Tips", "Formula"];
const PERIOD_KEYS = "start, end, and days or hours";

function parseFields(controls: readonly Control[] = []): Field[] {
  return controls.filter(({ property }) => !AUTO_POPULATED_CONTROLS.includes(property.control))
    .map(({ property: { id, control, title, require }, config = {} }) => ({
      id,
      control,
      config,
      name: getLocalizedText(title) || id,
      required: require === 1,
      isMultiple: (control === "Contact" ? config.contact : config.selector)?.type === "multi",
      options: control === "Vacation"
        ? config.vacation_list?.item?.map(({ id, name }) => ({ id: String(id), name: getLocalizedText(name) })) ?? []
        : config.selector?.options?.map(({ key, value }) => ({ id: key, name: getLocalizedText(value) })) ?? [],
      columns: control === "Table" ? parseFields(config.table?.children) : [],
    }));
}

export async function readTemplate(
  template_id: string,
  { call }: Context<"approval.template.get">,
): Promise<{ name: string; fields: Field[] }> {
  const { template_names, template_content } = await call("approval.template.get", { body: { template_id } });
  return { name: getLocalizedText(template_names), fields: parseFields(template_content?.controls) };
}

/** Describes the value that a field accepts. */
export function describeFieldInput({ control, isMultiple, config }: Field): string {
  const describeCardinality = (itemType: string): string => isMultiple ? `list of ${itemType}s` : itemType;
  const descriptions: Record<string, string> = {
    Text: "text",
    Textarea: "text",
    Number: "number",
    Money: "number",
    Date: config.date?.type === "hour" ? "date and time" : "date",
    Selector: describeCardinality("option"),
    Contact: describeCardinality(config.contact?.mode === "department" ? "department" : "member"),
    RelatedApproval: "list of request ids",
    Table: "list of rows, each by column name",
    DateRange: `object of ${PERIOD_KEYS}`,
    Attendance: `object of ${PERIOD_KEYS}`,
    Vacation: `object of type (an option), ${PERIOD_KEYS}`,
  };
  return descriptions[control] ?? `nothing: a ${control} field can be filled in only in WeCom`;
}

function describeField(
  field: Field,
  siblings: Field[],
): { name: string; id?: string; takes: string; required?: true; options: string[] } {
  const { id, name, required, options } = field;
  return {
    name,
    id: siblings.some((other) => other !== field && other.name === name) ? id : undefined,
    takes: describeFieldInput(field),
    required: required || undefined,
    options: options.map((option) => option.name || option.id),
  };
}

export const getTemplate: Handler<"wecom_approval.get_template"> = async ({ template_id }, context) => {
  const { name, fields } = await readTemplate(template_id, context);
  return {
    name,
    fields: fields.map((field) => ({
      ...describeField(field, fields),
      columns: field.columns.map((column) => describeField(column, field.columns)),
    })),
  };
};
