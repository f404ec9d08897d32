/**
 * Encodes plain values, keyed by field name, as the contents of an approval form.
 * @module
 */
import { invalid, notFound, type ToolError } from "../../../src/core/errors.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { type Moment, parseMoment } from "../../../src/handler/time/codec.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { isEmpty, isRecord, type UnknownRecord } from "../../../src/utils/json.ts";
import { listDepartmentSubtree } from "../shared/departments.ts";
import { findMembers } from "../shared/members.ts";
import { getMemberName } from "../shared/names.ts";
import { DAY_SECONDS } from "../shared/ranges.ts";
import type { MemberContext } from "../types.ts";
import { describeFieldInput, type Field } from "./template.ts";

/** A value in WeCom's wire format, with its text for the approver's notification. */
interface EncodedValue {
  value: UnknownRecord;
  displayText: string;
  /** What the preview shows, if not `displayText`. */
  shown?: PreviewValue;
  /** The entries of each row of a table. */
  rows?: FormEntry[][];
}

/** A field with its encoded value. */
export interface FormEntry extends EncodedValue {
  field: Field;
}

const ATTENDANCE_TYPE_LEAVE = 1;
const NOON_SECONDS = DAY_SECONDS / 2;

const createFieldValueError = (field: Field): ToolError =>
  invalid(`The field "${field.name}" takes: ${describeFieldInput(field)}.`, "Correct its value. Nothing was sent.");

function parseText(input: unknown, field: Field): string {
  if (typeof input === "string" || typeof input === "number") return String(input);
  throw createFieldValueError(field);
}

function parseItems(input: unknown, field: Field): string[] {
  const items = [input].flat().map((item) => parseText(item, field).trim());
  if (items.length > 1 && !field.isMultiple) throw createFieldValueError(field);
  return items;
}

const toTime = ({ ms, allDay }: Moment): PreviewValue => ({ time: ms, isDateOnly: allDay });

const joinNames = (items: readonly NamedEntity[]): string => items.map(({ id, name }) => name || id).join(", ");

/** Returns the half-day timestamp in epoch seconds: WeCom encodes a morning as midnight and an afternoon as noon. */
function toHalfDaySeconds({ ms, date }: Moment, boundary: "start" | "end", context: MemberContext): number {
  const midnight = parseMoment(date, context).ms / 1000;
  const elapsed = ms / 1000 - midnight;
  const isAfternoon = boundary === "start" ? elapsed >= NOON_SECONDS : elapsed > NOON_SECONDS;
  return midnight + (isAfternoon ? NOON_SECONDS : 0);
}

/** The caller must pass `days` or `hours`, because only the applicant knows which days are working days. */
function encodePeriod(
  { start, end, days, hours, ...unknownKeys }: UnknownRecord,
  field: Field,
  context: MemberContext,
): EncodedValue {
  const amount = Number(days ?? hours);
  const isByDay = days !== undefined;
  const type = isByDay ? "halfday" : "hour";
  if (!isEmpty(unknownKeys) || !(amount > 0) || isByDay === (hours !== undefined)) throw createFieldValueError(field);
  const expectedType = (field.control === "DateRange" ? field.config.date_range : field.config.attendance?.date_range)
    ?.type;
  if (field.control !== "Vacation" && expectedType && expectedType !== type) {
    throw invalid(
      `The field "${field.name}" is measured in ${isByDay ? "hours" : "days"}.`,
      "Pass the duration in that unit.",
    );
  }
  const from = parseMoment(parseText(start, field), context);
  const to = parseMoment(parseText(end, field), context, { boundary: "end", rangeStart: from });
  const [new_begin, new_end] = isByDay
    ? [toHalfDaySeconds(from, "start", context), toHalfDaySeconds(to, "end", context)]
    : [from.ms, to.ms].map((ms) => Math.floor(ms / 1000));
  const new_duration = Math.round(amount * (isByDay ? DAY_SECONDS : 3600));
  if (to.ms <= from.ms || new_duration > new_end - new_begin + (isByDay ? NOON_SECONDS : 1)) {
    throw invalid(
      `The duration of the field "${field.name}" exceeds the time from start to end.`,
      "Correct start, end or the duration.",
    );
  }
  const [startText, endText] = [from, to].map(({ ms, date, allDay }) =>
    allDay ? date : formatTime(ms, context.timeZone)
  );
  return {
    value: { date_range: { type, new_begin, new_end, new_duration } },
    displayText: `${startText} to ${endText}, ${amount} ${isByDay ? "days" : "hours"}`,
    shown: {
      label: isByDay ? "period_in_days" : "period_in_hours",
      values: { start: toTime(from), end: toTime(to), amount },
    },
  };
}

function requireRecord(input: unknown, field: Field): UnknownRecord {
  if (isRecord(input)) return input;
  throw createFieldValueError(field);
}

/** The form requires a name with each id. */
async function encodeContacts(input: unknown, field: Field, context: MemberContext): Promise<EncodedValue> {
  const items = parseItems(input, field);
  const selection: NamedEntity[] = [];
  if (field.config.contact?.mode === "department") {
    const departments = await listDepartmentSubtree(undefined, context);
    selection.push(...items.map((item) => selectByName(item, departments, "department")));
    return {
      value: { departments: selection.map(({ id, name }) => ({ openapi_id: id, name })) },
      displayText: joinNames(selection),
    };
  }
  for (const { id } of await findMembers(items, context)) {
    const name = await getMemberName(id, context);
    if (name === null) throw notFound(`Member ${id} is not visible to the app.`, `Correct the field "${field.name}".`);
    selection.push({ id, name });
  }
  return {
    value: { members: selection.map(({ id, name }) => ({ userid: id, name })) },
    displayText: joinNames(selection),
  };
}

async function encodeValue(input: unknown, field: Field, context: MemberContext): Promise<EncodedValue> {
  switch (field.control) {
    case "Text":
    case "Textarea":
      return { value: { text: parseText(input, field) }, displayText: parseText(input, field) };
    case "Number":
    case "Money": {
      const displayText = parseText(input, field).trim();
      if (!/^-?\d+(\.\d+)?$/.test(displayText)) throw createFieldValueError(field);
      return { value: { [field.control === "Money" ? "new_money" : "new_number"]: displayText }, displayText };
    }
    case "Date": {
      const { ms, date } = parseMoment(parseText(input, field), context);
      const type = field.config.date?.type ?? "day";
      const displayText = type === "day" ? date : formatTime(ms, context.timeZone);
      const shown = { time: ms, isDateOnly: type === "day" };
      return { value: { date: { type, s_timestamp: String(Math.floor(ms / 1000)) } }, displayText, shown };
    }
    case "Selector": {
      const selection = parseItems(input, field).map((item) =>
        selectByName(item, field.options, `${field.name} option`)
      );
      const selector = {
        type: field.isMultiple ? "multi" : "single",
        options: selection.map(({ id }) => ({ key: id })),
      };
      return { value: { selector }, displayText: joinNames(selection) };
    }
    case "Contact":
      return await encodeContacts(input, field, context);
    case "RelatedApproval": {
      const ids = parseItems(input, { ...field, isMultiple: true });
      return { value: { related_approval: ids.map((sp_no) => ({ sp_no })) }, displayText: ids.join(", ") };
    }
    case "DateRange":
      return encodePeriod(requireRecord(input, field), field, context);
    case "Attendance": {
      const { value, displayText, shown } = encodePeriod(requireRecord(input, field), field, context);
      return { value: { attendance: { ...value, type: field.config.attendance?.type } }, displayText, shown };
    }
    case "Vacation": {
      const { type, ...period } = requireRecord(input, field);
      const { value, displayText, shown } = encodePeriod(period, field, context);
      const leaveType = selectByName(parseText(type, field), field.options, "leave type");
      const selector = { type: "single", options: [{ key: leaveType.id }] };
      return {
        value: { vacation: { selector, attendance: { ...value, type: ATTENDANCE_TYPE_LEAVE } } },
        displayText: `${leaveType.name}, ${displayText}`,
        shown: { label: "leave_period", values: { type: leaveType, period: shown! } },
      };
    }
    case "Table": {
      const rows: FormEntry[][] = [];
      for (const row of [input].flat()) rows.push(await fillForm(requireRecord(row, field), field.columns, context));
      const displayText = rows.map((row) => row.map((entry) => entry.displayText).join(", ")).join("; ");
      return { value: { children: rows.map((row) => ({ list: row.map(toFormContent) })) }, displayText, rows };
    }
    default:
      throw createFieldValueError(field);
  }
}

/** Returns a preview value for each field, and for each cell of a table. */
export function describeEntries(entries: readonly FormEntry[], prefix = ""): PreviewValue[] {
  return entries.flatMap(({ field, displayText, shown = displayText, rows }) => {
    const name = prefix + field.name;
    return rows?.flatMap((row, index) => describeEntries(row, `${name} ${index + 1} · `)) ??
      { label: "form_field", values: { name, value: shown } };
  });
}

export function toFormContent(
  { field: { control, id }, value }: FormEntry,
): { control: string; id: string; value: UnknownRecord } {
  return { control, id, value };
}

/** Encodes `values` in template order. Throws for an unknown, duplicate or missing required field. */
export async function fillForm(
  values: UnknownRecord,
  fields: readonly Field[],
  context: MemberContext,
): Promise<FormEntry[]> {
  const valuesByField = new Map<Field, unknown>();
  const entries: FormEntry[] = [];
  for (const [name, value] of Object.entries(values)) {
    const field = selectByName(name, fields, "field");
    if (valuesByField.has(field)) throw invalid(`fields sets "${field.name}" twice.`, "Remove the duplicate.");
    if (!isEmpty(value)) valuesByField.set(field, value);
  }
  const missingFields = fields.filter((field) => field.required && !valuesByField.has(field));
  if (missingFields.length > 0) {
    const descriptions = missingFields.map((field) => `"${field.name}" (${describeFieldInput(field)})`).join(", ");
    throw invalid(`fields is missing required values: ${descriptions}.`, "Ask the user for the missing values.");
  }
  for (const field of fields) {
    if (valuesByField.has(field)) {
      entries.push({ field, ...await encodeValue(valuesByField.get(field), field, context) });
    }
  }
  return entries;
}
