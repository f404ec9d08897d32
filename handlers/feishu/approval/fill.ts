/**
 * Encodes plain values, keyed by field name, as an approval form.
 * @module
 */
import { invalid, ToolError } from "../../../src/core/errors.ts";
import { prefixError } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { findByName, type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { type Moment, parseMoment } from "../../../src/handler/time/codec.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { getByPath, isEmpty, isRecord, type UnknownRecord } from "../../../src/utils/json.ts";
import { resolveLink } from "../shared/links.ts";
import { findPeople } from "../shared/people.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { CodecContext } from "../types.ts";
import { flattenGroups, getChildWidgets, getOptions, isGroup, isRequired } from "./definition.ts";
import type { Widget } from "./form.ts";
import { describeField, describeRows, describeValue, joinValues } from "./preview.ts";

type FillContext = CodecContext<"person"> & CodecContext<"link">;

/** The properties that are sent with a field's id and type, plus `shown` for the preview. */
type EncodedField = { value: unknown; shown?: PreviewValue } & UnknownRecord;
type FieldEncoder = (input: unknown, widget: Widget, context: FillContext) => EncodedField | Promise<EncodedField>;

const DEFINITION_HINT = "approval.get_definition lists the fields.";

const createTypeError = (expectedType: string, input: unknown): ToolError =>
  invalid(`${truncateText(JSON.stringify(input) ?? "nothing")} is not ${expectedType}.`, DEFINITION_HINT);

function parseText(input: unknown): string {
  if (typeof input === "object" || input === undefined) throw createTypeError("a single value", input);
  return String(input);
}

const parseTextList = (input: unknown): string[] => [input].flat().map(parseText);

function parseNumber(input: unknown): number {
  const text = parseText(input).normalize("NFKC").trim();
  if (typeof input !== "number" && !/^-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$/.test(text)) {
    throw createTypeError("a number", input);
  }
  return Number(text.replaceAll(",", ""));
}

/** A definition may lack the leave types, or some options from an external source. `input` is then used as the id. */
function resolveOption(input: string, widget: Widget): NamedEntity {
  const options = getOptions(widget);
  const isComplete = options.length > 0 && !widget.externalData?.externalDataLinkage;
  return isComplete || findByName(input, options).length > 0 ? selectByName(input, options, "option") : { id: input };
}

const encodeAmount: FieldEncoder = (input, { value: defaultCurrency, option }) => {
  const [, amountText, explicitCurrency] = /^(.*?)([A-Z]{3})?$/s.exec(
    parseText(input).normalize("NFKC").trim().toUpperCase(),
  )!;
  const value = parseNumber(amountText);
  const currency = explicitCurrency ??
    (typeof defaultCurrency === "string" && defaultCurrency ? defaultCurrency : undefined);
  const valid = getByPath(option, ["currencyRange"]);
  if (explicitCurrency && Array.isArray(valid) && valid.length > 0 && !valid.includes(explicitCurrency)) {
    throw invalid(`The currency ${explicitCurrency} is not allowed.`, "Use one of the valid currencies.", { valid });
  }
  return { value, currency, shown: [value, currency].join(" ").trim() };
};

/** A date-only end time of a leave or outing resolves to the end of that day. Midnight would mean only its morning. */
const encodeDate: FieldEncoder = (input, { id }, context) => {
  const { ms } = parseMoment(parseText(input), context, { boundary: id.endsWith("GroupEndTime") ? "end" : "start" });
  return { value: formatTime(ms, context.timeZone) };
};

function countDays(start: Moment, end: Moment): number {
  if (start.allDay && end.allDay) return (Date.parse(end.date) - Date.parse(start.date)) / DAY_MS + 1;
  throw invalid("A range with a time of day needs `days`.", 'Pass { "start", "end", "days" }.');
}

const encodeDateInterval: FieldEncoder = (input, _, context) => {
  if (!isRecord(input) || !input.start || !input.end) throw createTypeError('a range: { "start", "end" }', input);
  const startMoment = parseMoment(parseText(input.start), context);
  const endMoment = parseMoment(parseText(input.end), context, { rangeStart: startMoment });
  if (endMoment.ms < startMoment.ms) {
    throw invalid(`end (${input.end}) is before start (${input.start}).`, "Pass both as dates.");
  }
  const interval = input.days === undefined ? countDays(startMoment, endMoment) : parseNumber(input.days);
  const [start, end] = [startMoment, endMoment].map(({ ms }) => formatTime(ms, context.timeZone));
  const range = { time: startMoment.ms, end: endMoment.ms, isDateOnly: startMoment.allDay && endMoment.allDay };
  return { value: { start, end, interval }, shown: { label: "date_range", values: { range, days: interval } } };
};

const encodeTelephone: FieldEncoder = (input) => {
  const [, countryCode = "+86", digits] = /^(?:(\+\d{1,3})[ -])?(\d[\d -]{4,20})$/.exec(parseText(input)) ?? [];
  if (!digits) throw createTypeError('a phone number such as "+86 13800000000"', input);
  const nationalNumber = digits.replace(/\D/g, "");
  return { value: { countryCode, nationalNumber }, shown: `${countryCode} ${nationalNumber}` };
};

const encodeTable: FieldEncoder = async (input, widget, context) => {
  const rows = [];
  for (const row of [input].flat()) {
    if (!isRecord(row)) throw createTypeError("a row of values by column name", row);
    rows.push(await fillForm(getChildWidgets(widget), row, context));
  }
  return { value: rows.map(({ form }) => form), shown: describeRows(rows.map(({ lines }) => joinValues(lines))) };
};

const encodeText: FieldEncoder = (input) => ({ value: parseText(input), shown: parseText(input) });
const encodeNumber: FieldEncoder = (input) => ({ value: parseNumber(input) });
const encodeIdList: FieldEncoder = (input) => ({ value: parseTextList(input) });

/** Keyed by widget type, without the `V2` suffix. */
const FIELD_ENCODERS: Record<string, FieldEncoder | undefined> = {
  input: encodeText,
  textarea: encodeText,
  number: encodeNumber,
  formula: encodeNumber,
  amount: encodeAmount,
  date: encodeDate,
  dateInterval: encodeDateInterval,
  telephone: encodeTelephone,
  fieldList: encodeTable,
  connect: encodeIdList,
  attachment: encodeIdList,
  image: encodeIdList,
  department: (input) => ({ value: parseTextList(input).map((open_id) => ({ open_id })), shown: describeValue(input) }),
  radio(input, widget) {
    const { id, name } = resolveOption(parseText(input), widget);
    return { value: id, shown: name };
  },
  checkbox(input, widget) {
    const options = parseTextList(input).map((item) => resolveOption(item, widget));
    return { value: options.map(({ id }) => id), shown: joinValues(options) };
  },
  async contact(input, _, context) {
    const people = await findPeople(parseTextList(input), context);
    return { value: [], open_ids: people.map(({ id }) => id), shown: joinValues(people) };
  },
  async document(input, _, context) {
    const { token, type } = await resolveLink(parseText(input), ["docx"], context);
    return { value: { token, type }, shown: parseText(input) };
  },
};

async function encodeField(widget: Widget, input: unknown, context: FillContext): Promise<EncodedField> {
  const encoder = FIELD_ENCODERS[widget.type.replace("V2", "")];
  try {
    if (!encoder) {
      throw invalid(`The field type ${widget.type} is not supported.`, "Ask the user to submit the form in Feishu.");
    }
    return await encoder(input, widget, context);
  } catch (error) {
    throw error instanceof ToolError ? prefixError(widget.name || widget.id, error) : error;
  }
}

/** Returns the form in Feishu's wire format, and one preview line per field with its resolved value. */
export async function fillForm(
  widgets: readonly Widget[],
  values: UnknownRecord,
  context: FillContext,
): Promise<{ form: UnknownRecord[]; lines: PreviewValue[] }> {
  const fields = flattenGroups(widgets);
  const encodedFields = new Map<string, UnknownRecord>();
  const lines: PreviewValue[] = [];
  for (const [key, input] of Object.entries(values)) {
    const widget = selectByName(key, fields, "field");
    const { id, type, name } = widget;
    if (encodedFields.has(id)) throw invalid(`form sets the field "${name}" twice.`, "Remove the duplicate.");
    if (isEmpty(input)) continue;
    const { shown, ...properties } = await encodeField(widget, input, context);
    encodedFields.set(id, { id, type, ...properties });
    lines.push(describeField(name || id, shown ?? describeValue(properties.value)));
  }
  const periods = encodedFields.get("widgetWorkGroupTimeRangeFieldList")?.value;
  const allowsSeveralPeriods = widgets.some(({ option }) => Number(getByPath(option, ["allowMultiTimeRange"])) > 0);
  // Feishu would accept the form, and keep only the first period.
  if (Array.isArray(periods) && periods.length > 1 && !allowsSeveralPeriods) {
    throw invalid(
      `form has ${periods.length} overtime periods, but this approval allows one.`,
      "Submit one request for each period.",
    );
  }
  // A group's required fields depend on the leave or outing type, so Feishu validates them.
  const missingFields = widgets.filter((widget) =>
    !isGroup(widget) && isRequired(widget) && !encodedFields.has(widget.id)
  );
  if (missingFields.length > 0) {
    const fieldNames = missingFields.map(({ name, type }) => name || type).join(", ");
    throw invalid(`form is missing required fields: ${fieldNames}.`, DEFINITION_HINT);
  }
  for (const { id, name, type, required, visible } of widgets.filter((widget) => !isGroup(widget))) {
    if (!required || visible === false || encodedFields.has(id)) continue;
    // The field has a display condition or a default value. The API accepts the form without it in either case.
    context.plan.note("required_field_omitted", { name: name || type });
    context.tip(`"${name || type}" was omitted. It is required where the form shows it, which Feishu does not check.`);
  }
  const toFormEntries = (widget: Widget): UnknownRecord[] => {
    if (!isGroup(widget)) return encodedFields.has(widget.id) ? [encodedFields.get(widget.id)!] : [];
    const value = getChildWidgets(widget).flatMap(toFormEntries);
    return value.length > 0 ? [{ id: widget.id, type: widget.type, value }] : [];
  };
  return { form: widgets.flatMap(toFormEntries), lines };
}
