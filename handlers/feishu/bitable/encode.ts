/**
 * Encodes rows of plain values in the API's request format. Encoding is per column, so that each distinct name is
 * looked up once.
 * @module
 */
import { invalid, tooLarge, ToolError } from "../../../src/core/errors.ts";
import { rejectRelativeChange } from "../../../src/handler/time/codec.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { isEmpty, parseJson, type Scalar, type UnknownRecord } from "../../../src/utils/json.ts";
import { FILE_REFERENCE_QUERY, type Row } from "./cells.ts";
import { createEmptyDateError, getDateOffset, shiftDate } from "./date_offsets.ts";
import { isRecordId } from "./linked_records.ts";
import { rejectIncrement } from "./numbers.ts";
import { captureInputError, type RowProblem } from "./row_problems.ts";
import {
  type Field,
  FIELD_TYPE,
  findField,
  getOptionNames,
  isAutomatic,
  prefixFieldErrors,
  type Table,
} from "./schema.ts";
import { resolveKeys, type ValueContext } from "./value_resolution.ts";

/** A row in request format, without its invalid cells. */
export interface EncodedRow extends Row {
  /** The values as the caller passed them. */
  inputs: Map<Field, unknown>;
  /** The date offsets that await `applyDateOffsets`. Each has a problem until then, because a new row has no date. */
  offsets: Map<Field, string>;
  problems: RowProblem[];
}

interface EncodedCell {
  value?: unknown;
  errors: ToolError[];
}

const MAX_TEXT_LENGTH = 100_000;
const MAX_CELL_VALUES: Partial<Record<Field["kind"], number>> = {
  person: 1000,
  option: 1000,
  link: 500,
  attachment: 100,
  chat: 10,
};
export const SEPARATOR = /[,;，；、\n]/;

const isMultiValued = ({ kind, type }: Field): boolean =>
  ["person", "chat", "link", "attachment"].includes(kind) || (kind === "option" && type !== FIELD_TYPE.select);

/** Converts one input value to a string. An object must have the format that the read tools return. */
function toInputString(value: unknown, { kind }: Field): string {
  if (typeof value !== "object") return kind === "text" ? `${value}` : `${value}`.trim();
  const { id, name, file, location, text, link } = value as UnknownRecord;
  const valueByKind: Partial<Record<Field["kind"], unknown>> = {
    ...Object.fromEntries(["person", "chat", "link"].map((kind) => [kind, id ?? name])),
    attachment: file,
    location,
    url: text && link ? `[${text}](${link})` : link,
  };
  if (typeof valueByKind[kind] === "string") return valueByKind[kind];
  throw invalid(
    `${truncateText(JSON.stringify(value))} is not a plain value.`,
    "Pass a string, a number or a boolean.",
  );
}

/**
 * Splits a delimited string into values, unless the separator can be part of an option's name or a linked row's title.
 */
function splitValues(text: string, field: Field, options: ReadonlySet<string>): unknown[] {
  if (options.has(text.trim())) return [text];
  const json = text.startsWith("[") && parseJson(text);
  const segments = text.split(SEPARATOR);
  if (Array.isArray(json)) return json;
  return field.kind === "link" && !segments.every((segment) => isRecordId(segment.trim())) ? [text] : segments;
}

function toInputStrings(value: unknown, field: Field, options: ReadonlySet<string>): string[] {
  const isList = isMultiValued(field);
  const values = isList && typeof value === "string" ? splitValues(value, field, options) : [value].flat();
  const inputs = values.filter((item) => !isEmpty(item)).map((item) => toInputString(item, field)).filter(Boolean);
  const maxCount = MAX_CELL_VALUES[field.kind] ?? Infinity;
  if (inputs.length > maxCount && new Set(inputs).size > maxCount) {
    const unit = field.kind === "person" ? "people" : "values";
    throw tooLarge(`The cell accepts at most ${maxCount} ${unit}, but received ${inputs.length}.`, "Pass fewer.");
  }
  if (inputs.length <= 1 || (isList && field.property?.multiple !== false)) return inputs;
  throw invalid(`The field accepts one value, but received ${inputs.length}.`, "Pass a single value.");
}

function checkRange(value: number, { ui_type, property }: Field): number {
  const isFraction = ui_type === "Progress" && !property?.range_customize;
  const { min = -Infinity, max = Infinity } = isFraction ? { min: 0, max: 1 } : ui_type === "Rating" && property || {};
  if (value >= min && value <= max) return value;
  throw invalid(
    `${value} is not between ${min} and ${max}.`,
    isFraction ? "Write half as 50% or 0.5." : "Pass a value in that range.",
  );
}

function requireMatch(key: Scalar, pattern: RegExp, expected: string, hint: string): string[] {
  const match = pattern.exec(`${key}`);
  if (!match) throw invalid(`"${truncateText(`${key}`)}" is not ${expected}.`, hint);
  return match;
}

function encodeValue(key: Scalar, field: Field): unknown {
  switch (field.kind) {
    case "text":
      if (`${key}`.length <= MAX_TEXT_LENGTH || [...`${key}`].length <= MAX_TEXT_LENGTH) return key;
      throw tooLarge(
        `A text cell accepts at most ${MAX_TEXT_LENGTH} characters.`,
        "Shorten it, or link to a document.",
      );
    case "number":
      return checkRange(key as number, field);
    case "person":
    case "chat":
      return { id: key };
    case "phone":
      return requireMatch(key, /^\+?\d{1,63}$/, "a phone number", "Pass digits, with a + before a country code.")[0];
    case "url": {
      const [, text, link] = /^\[((?:(?!\]\().)*)\]\((\S+)\)$/s.exec(`${key}`) ?? [, key, key] as string[];
      requireMatch(link, /^([a-z][a-z\d+-]*:|[\w-]+\.)\S+$/i, "a link", 'Pass a URL, or "[text](URL)".');
      return { text: text || link, link };
    }
    case "attachment": {
      const hint = "Add a new file with bitable.add_attachment.";
      const reference = `${key}`.replace(FILE_REFERENCE_QUERY, "");
      return { file_token: requireMatch(reference, /^media:([\w-]+)$/, "a file in this Base", hint)[1] };
    }
    case "location": {
      const pattern = /^(-?(?:1[0-7]\d|\d\d?|180)(?:\.\d+)?) ?[,，] ?(-?(?:[1-8]?\d|90)(?:\.\d+)?)$/;
      return requireMatch(key, pattern, "a valid location", 'Pass "longitude,latitude".').slice(1).join(",");
    }
    default:
      return key;
  }
}

/** Returns the request value of each of `values`, or the errors that make it invalid. */
async function encodeColumn(
  values: unknown[],
  field: Field,
  table: Table,
  context: ValueContext,
  areNew: boolean,
): Promise<EncodedCell[]> {
  if (isAutomatic(field)) {
    const error = invalid("The field is read-only: the Base generates its values.", "Omit the field.");
    return values.map(() => ({ errors: [error] }));
  }
  const options = new Set(getOptionNames(field));
  const cells = await Array.fromAsync(
    values,
    (value) =>
      captureInputError(() => {
        if (!areNew && typeof value === "string") {
          if (field.kind === "date") rejectRelativeChange(value, context);
          if (field.kind === "number") rejectIncrement(value);
        }
        return toInputStrings(value, field, options);
      }),
  );
  const inputs = [...new Set(cells.flatMap((cell) => cell instanceof ToolError ? [] : cell))];
  const resolvedKeys = await resolveKeys(inputs, field, table, context);
  const keys = new Map(inputs.map((input, index) => [input, resolvedKeys[index]]));
  return await Array.fromAsync(cells, async (cell): Promise<EncodedCell> => {
    if (cell instanceof ToolError) return { errors: [cell] };
    const items = await Array.fromAsync(
      new Set(cell.map((input) => keys.get(input)!)),
      (key) => key instanceof ToolError ? key : captureInputError(() => encodeValue(key, field)),
    );
    const errors = items.filter((item) => item instanceof ToolError);
    return { errors, value: items.length === 0 ? null : isMultiValued(field) ? items : items[0] };
  });
}

/** Whether an encoded row has any value. Pasted lists often end with empty rows. */
export const hasValues = (row: UnknownRecord): boolean =>
  Object.values(row).some((value) => typeof value === "string" ? value.trim() !== "" : value !== null);

/**
 * Encodes `rows` in order, without throwing on an invalid value. An empty value is encoded as null. Unless the
 * rows `areNew`, `+2d` counts from the stored value, and `+500` is invalid, because it could too.
 */
export async function encodeRows(
  rows: readonly UnknownRecord[],
  table: Table,
  context: ValueContext,
  { areNew = false }: { areNew?: boolean } = {},
): Promise<{ rows: EncodedRow[]; fields: Field[] }> {
  const fieldsByName = new Map<string, Field | ToolError>();
  const encoded = rows.map((): EncodedRow => ({
    fields: Object.create(null),
    inputs: new Map(),
    offsets: new Map(),
    problems: [],
  }));
  const indexesByField = new Map<Field, number[]>();
  for (const [index, { inputs, offsets, problems }] of encoded.entries()) {
    for (const [name, value] of Object.entries(rows[index])) {
      const field = fieldsByName.get(name) ?? await captureInputError(() => findField(name, table));
      fieldsByName.set(name, field);
      if (field instanceof ToolError) problems.push({ index, error: field });
      else if (inputs.has(field)) {
        problems.push({ index, error: invalid(`sets ${field.name} twice.`, "Set each field once.") });
      } else {
        inputs.set(field, value);
        if (!indexesByField.has(field)) indexesByField.set(field, []);
        const offset = areNew ? undefined : getDateOffset(value, field, context);
        if (offset) {
          offsets.set(field, offset);
          problems.push({ index, field, error: createEmptyDateError(offset) });
        } else indexesByField.get(field)!.push(index);
      }
    }
  }
  for (const [field, indexes] of indexesByField) {
    const values = indexes.map((index) => encoded[index].inputs.get(field));
    const cells = await prefixFieldErrors(field, () => encodeColumn(values, field, table, context, areNew));
    cells.forEach(({ value, errors }, position) => {
      const index = indexes[position];
      if (errors.length === 0) encoded[index].fields[field.name] = value;
      for (const error of errors) encoded[index].problems.push({ index, field, error });
    });
  }
  return { rows: encoded.map((row) => ({ ...row, fields: { ...row.fields } })), fields: [...indexesByField.keys()] };
}

/** Encodes each date offset of `row`, which is `records[index]`, as the date in `stored` moved by that offset. */
export async function applyDateOffsets(
  row: EncodedRow,
  index: number,
  stored: Row,
  context: ValueContext,
): Promise<void> {
  for (const [field, offset] of row.offsets) {
    const date = await captureInputError(() => shiftDate(offset, stored, field, context));
    row.problems = row.problems.filter((problem) => problem.field !== field);
    if (date instanceof ToolError) row.problems.push({ index, field, error: date });
    else row.fields[field.name] = date;
  }
}
