import { invalid, notFound, upstream } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Api, Context, Handler } from "../types.ts";
import {
  type ConditionSpec,
  describeCondition,
  getConditionName,
  isNumericOperand,
  parseOperands,
  validateValues,
} from "./conditions.ts";
import { clampRange, formatApiRange, stripSheetId } from "./ranges.ts";
import type { Sheet } from "./sheet.ts";
import { buildFont, getDecorationFlags, STRIKETHROUGH, type Style, UNDERLINE } from "./style.ts";

type CreateEndpoint = Api["sheets.v2.conditionFormat.batchCreate"];
type RuleContext = Context<"sheets.v2.conditionFormat.list">;
type ListedRule = Style & { format_id?: string; ranges: string[]; when: string; values?: string[] };
type ApiRule = CreateEndpoint["request"]["body"]["sheet_condition_formats"][number]["condition_format"];

const STYLE_NAMES = ["background", "color", "bold", "italic", "underline", "strikethrough"] as const;

const CONDITIONS: Record<string, ConditionSpec> = {
  "=": ["cellIs", "equal", 1],
  "!=": ["cellIs", "notEqual", 1],
  ">": ["cellIs", "greaterThan", 1],
  ">=": ["cellIs", "greaterThanOrEqual", 1],
  "<": ["cellIs", "lessThan", 1],
  "<=": ["cellIs", "lessThanOrEqual", 1],
  between: ["cellIs", "between", 2],
  not_between: ["cellIs", "notBetween", 2],
  contains: ["containsText", "containsText", 1],
  not_contains: ["containsText", "notContains", 1],
  begins_with: ["containsText", "beginsWith", 1],
  ends_with: ["containsText", "endsWith", 1],
  blank: ["containsBlanks", undefined, 0],
  not_blank: ["notContainsBlanks", undefined, 0],
  duplicate: ["duplicateValues", undefined, 0],
  unique: ["uniqueValues", undefined, 0],
  yesterday: ["timePeriod", "yesterday", 0],
  today: ["timePeriod", "today", 0],
  tomorrow: ["timePeriod", "tomorrow", 0],
  last_7_days: ["timePeriod", "last7Days", 0],
};

/** The API evaluates an operand as a formula, so non-numeric text must be quoted. */
const formatOperand = (value: string): string => isNumericOperand(value) ? value : `"${value.replaceAll('"', '""')}"`;
const parseOperand = (formula: string): string => /^"(.*)"$/s.exec(formula)?.[1].replaceAll('""', '"') ?? formula;

function buildCondition(when: string, inputValues?: string[]): Pick<ApiRule, "rule_type" | "attrs"> {
  if (!Object.hasOwn(CONDITIONS, when)) {
    throw invalid(`values cannot be set for the rule type "${when}".`, "Pass `when`.");
  }
  const [rule_type, operator] = CONDITIONS[when];
  const values = validateValues(when, CONDITIONS[when], inputValues);
  if (rule_type === "cellIs") {
    return { rule_type, attrs: [{ operator, formula: parseOperands(when, values).map(formatOperand) }] };
  }
  const attrs = {
    containsText: [{ operator, text: values[0] }],
    timePeriod: [{ operator: "is", time_period: operator }],
  }[rule_type];
  return { rule_type, attrs };
}

/** Like {@link buildCondition}, but `values` defaults to the operands of `rule`. */
function mergeCondition(rule: ApiRule, when: string, values?: string[]): Pick<ApiRule, "rule_type" | "attrs"> {
  if (values) return buildCondition(when, values);
  const [rule_type, operator, valueCount] = CONDITIONS[when];
  const formula = rule.attrs?.[0]?.formula;
  // An operand may be a cell reference, which `values` cannot express.
  if (rule_type === "cellIs" && formula?.length === valueCount) return { rule_type, attrs: [{ operator, formula }] };
  return buildCondition(when, valueCount === 0 ? [] : formatRule(rule).values);
}

const buildStyle = (style: Style): ApiRule["style"] => ({
  font: buildFont(style),
  text_decoration: getDecorationFlags(style),
  fore_color: style.color,
  back_color: style.background,
});

const buildRuleRequest = (sheet: Sheet, condition_format: ApiRule): CreateEndpoint["request"] => ({
  path: sheet,
  body: { sheet_condition_formats: [{ sheet_id: sheet.sheet_id, condition_format }] },
});

/** Returns the rule's id, or throws. These endpoints report a rule's failure inside a successful response. */
const parseRuleResponse = defineOperation(
  "sheets.parse_rule_response",
  ({ responses: [result] = [] }: CreateEndpoint["reply"]) => {
    if (result && !result.res_code) return { format_id: result.cf_id };
    const hint = "Check the sheet's rules with sheets.list_conditional_formats. A sheet can have at most 20.";
    throw upstream(`The conditional format request failed: ${result?.res_msg ?? "the response has no result"}.`, hint);
  },
);

async function fetchRules(sheet: Sheet, context: RuleContext): Promise<ApiRule[]> {
  const response = await context.call("sheets.v2.conditionFormat.list", {
    path: sheet,
    query: { sheet_ids: sheet.sheet_id },
  });
  return (response.sheet_condition_formats ?? []).map(({ condition_format }) => condition_format);
}

function formatRule({ cf_id, ranges, rule_type, attrs, style }: ApiRule): ListedRule {
  const { operator, time_period, formula, text } = attrs?.[0] ?? {};
  const decoration = style?.text_decoration ?? 0;
  const isTextEquality = rule_type === "containsText" && operator === "is";
  return {
    format_id: cf_id,
    ranges: ranges.map(stripSheetId),
    when: isTextEquality ? "=" : getConditionName(CONDITIONS, rule_type, time_period || operator),
    values: text ? [text] : formula?.map(parseOperand),
    background: style?.back_color || undefined,
    color: style?.fore_color || undefined,
    bold: style?.font?.bold || undefined,
    italic: style?.font?.italic || undefined,
    underline: (decoration & UNDERLINE) > 0 || undefined,
    strikethrough: (decoration & STRIKETHROUGH) > 0 || undefined,
  };
}

export const listConditionalFormats: Handler<"sheets.list_conditional_formats"> = async ({ sheet }, context) =>
  (await fetchRules(sheet, context)).map(formatRule);

const readRule = defineOperation(
  "sheets.read_rule",
  async ({ sheet, format }: { sheet: Sheet; format: string }, context: RuleContext) =>
    (await fetchRules(sheet, context)).find(({ cf_id }) => cf_id === format),
);

/** Returns and watches the rule `format`, which the next step replaces or deletes. */
async function watchRule(sheet: Sheet, format: string, { plan }: RuleContext): Promise<ApiRule> {
  plan.lock(sheet.spreadsheet_token, [format]);
  const rule = await plan.watch(readRule, { sheet, format });
  if (rule) return rule;
  throw notFound(`There is no conditional format "${truncateText(format)}".`, "Use sheets.list_conditional_formats.");
}

function showRuleChanges(rule: ListedRule, replacement: ListedRule | undefined, { plan }: RuleContext): void {
  const showChange = (label: string, before?: PreviewValue, after?: PreviewValue): void => {
    if (before || after) plan.change([{ label }], before, after);
  };
  plan.hide("format", "range", "when", "values", ...STYLE_NAMES);
  showChange("range", rule.ranges.join(", "), replacement?.ranges.join(", "));
  showChange("when", describeCondition(rule), replacement && describeCondition(replacement));
  for (const name of STYLE_NAMES) showChange(name, rule[name], replacement?.[name]);
}

export const createConditionalFormat: Handler<"sheets.create_conditional_format"> = (args, { plan }) => {
  const { sheet, range, when, values } = args;
  const ranges = [formatApiRange(sheet, clampRange(sheet, range))];
  const request = buildRuleRequest(sheet, { ranges, ...buildCondition(when, values), style: buildStyle(args) });
  plan.lock(sheet.spreadsheet_token, []);
  const { responses } = plan.add("sheets.v2.conditionFormat.batchCreate", request);
  return plan.compute(parseRuleResponse, { responses });
};

/** The endpoint replaces the whole rule, so whatever is not passed is copied from the current one. */
export const updateConditionalFormat: Handler<"sheets.update_conditional_format"> = async (args, context) => {
  const { sheet, format, range, when, values } = args;
  const rule = await watchRule(sheet, format, context);
  const current = formatRule(rule);
  const { rule_type, attrs } = values || when ? mergeCondition(rule, when ?? current.when, values) : rule;
  const replacement = {
    cf_id: format,
    ranges: range ? [formatApiRange(sheet, clampRange(sheet, range))] : rule.ranges,
    rule_type,
    attrs,
    style: buildStyle(Object.fromEntries(STYLE_NAMES.map((name) => [name, args[name] ?? current[name]]))),
  };
  showRuleChanges(current, formatRule(replacement), context);
  const { responses } = context.plan.add("sheets.v2.conditionFormat.batchUpdate", buildRuleRequest(sheet, replacement));
  return context.plan.compute(parseRuleResponse, { responses });
};

export const deleteConditionalFormat: Handler<"sheets.delete_conditional_format"> = async (
  { sheet, format },
  context,
) => {
  showRuleChanges(formatRule(await watchRule(sheet, format, context)), undefined, context);
  const body = { sheet_cf_ids: [{ sheet_id: sheet.sheet_id, cf_id: format }] };
  const { responses } = context.plan.add("sheets.v2.conditionFormat.batchDelete", { path: sheet, body });
  return context.plan.compute(parseRuleResponse, { responses });
};
