/**
 * Validates cells in their request format, and converts them to their response format.
 * @module
 */
import { isEmpty, isRecord } from "../../../utils/json.ts";
import { APP_ID } from "../api.ts";
import type { People } from "../people.ts";
import {
  type Base,
  type Cells,
  type Field,
  FIELD_TYPE,
  getCellValue,
  getField,
  type Table,
  throwBaseError,
} from "./model.ts";

type Validator = (value: unknown) => boolean;

const isText: Validator = (value) => typeof value === "string";
const isNumber: Validator = (value) => typeof value === "number";
const createKeyValidator = (key: string): Validator => (value) => isRecord(value) && isText(value[key]);
const createListValidator = (validateItem: Validator): Validator => (value) =>
  Array.isArray(value) && value.every(validateItem);

/** Each field type's validator, and the error code for an invalid value. */
const VALIDATORS: Record<number, [Validator, number]> = {
  [FIELD_TYPE.text]: [isText, 1254060],
  [FIELD_TYPE.number]: [isNumber, 1254061],
  [FIELD_TYPE.select]: [isText, 1254062],
  [FIELD_TYPE.multiSelect]: [createListValidator(isText), 1254063],
  [FIELD_TYPE.date]: [isNumber, 1254064],
  [FIELD_TYPE.checkbox]: [(value) => typeof value === "boolean", 1254065],
  [FIELD_TYPE.person]: [createListValidator(createKeyValidator("id")), 1254066],
  [FIELD_TYPE.phone]: [(value) => isText(value) && /^\+?\d*$/.test(`${value}`), 1254072],
  [FIELD_TYPE.url]: [createKeyValidator("link"), 1254068],
  [FIELD_TYPE.attachment]: [createListValidator(createKeyValidator("file_token")), 1254069],
  [FIELD_TYPE.link]: [createListValidator(isText), 1254067],
  [FIELD_TYPE.twoWayLink]: [createListValidator(isText), 1254074],
  [FIELD_TYPE.location]: [isText, 1254015],
  [FIELD_TYPE.chat]: [createListValidator(createKeyValidator("id")), 1254015],
};

/** The most values that a cell of each type accepts. */
const MAX_VALUE_COUNTS = {
  [FIELD_TYPE.multiSelect]: 1000,
  [FIELD_TYPE.person]: 1000,
  [FIELD_TYPE.attachment]: 100,
  [FIELD_TYPE.link]: 500,
  [FIELD_TYPE.twoWayLink]: 500,
  [FIELD_TYPE.chat]: 10,
};

const getPerson = ({ id }: { id: string }, people: People): People["all"][number] =>
  people.all.find(({ open_id }) => open_id === id) ?? throwBaseError(1254066, "UserFieldConvFail");

export function checkCells(cells: Cells, table: Table, people: People): void {
  for (const [name, value] of Object.entries(cells)) {
    const { type } = getField(table, name);
    const [isValid, code = 1254015] = VALIDATORS[type] ?? [];
    if (value === null) continue;
    if (!isValid?.(value)) throwBaseError(code, `${name} cannot take this value`);
    if (isText(value) && [...`${value}`].length > 100_000) throwBaseError(1254130, "TooLargeCell");
    if (Array.isArray(value) && value.length > MAX_VALUE_COUNTS[type]) throwBaseError(1254130, "TooLargeCell");
    if (type === FIELD_TYPE.person) (value as { id: string }[]).forEach((person) => getPerson(person, people));
  }
}

/** Returns the cells that the Base fills when `actor` writes a record. An app is not a person, so it fills none of those. */
export function getAutomaticCells(id: string, table: Table, { actor, now }: { actor: string; now: number }): Cells {
  const person = actor === APP_ID ? null : [{ id: actor }];
  const getNextNumber = ({ field_name }: Field): number =>
    table.records.values().reduce((max, cells) => Math.max(max, Number(cells[field_name]) || 0), 0) + 1;
  return Object.fromEntries(table.fields.flatMap((field): [string, unknown][] => {
    const { field_name: name, type } = field;
    if (type === FIELD_TYPE.modifiedTime) return [[name, now]];
    if (type === FIELD_TYPE.modifiedBy) return [[name, person]];
    if (table.records.has(id)) return [];
    if (type === FIELD_TYPE.createdTime) return [[name, now]];
    if (type === FIELD_TYPE.createdBy) return [[name, person]];
    return type === FIELD_TYPE.autoNumber ? [[name, `${getNextNumber(field)}`]] : [];
  }));
}

/** Merges `cells` into the record `id`. Like Feishu, adds an unknown select option to its field. */
export function storeCells(id: string, cells: Cells, table: Table): void {
  for (const [name, value] of Object.entries(cells)) {
    const field = getField(table, name);
    if (value === null || (field.type !== FIELD_TYPE.select && field.type !== FIELD_TYPE.multiSelect)) continue;
    const options = (field.property ??= {}).options ??= [];
    for (const name of [value].flat() as string[]) {
      if (!options.some((option) => option.name === name)) options.push({ id: `opt${options.length + 1}`, name });
    }
  }
  const merged = Object.entries({ ...table.records.get(id), ...cells });
  table.records.set(id, Object.fromEntries(merged.filter(([, value]) => !isEmpty(value))));
}

/** The state that cells are read from. */
export interface ReadSource {
  base: Base;
  table: Table;
  people: People;
}

/** Returns a lookup cell. For a select field, it has option ids and not names. */
function readLookup(
  cells: Cells,
  { linkFieldName, fieldName }: NonNullable<Field["lookup"]>,
  source: ReadSource,
): unknown {
  const tableId = getField(source.table, linkFieldName).property?.table_id;
  const table = source.base.tables.find(({ table_id }) => table_id === tableId)!;
  const field = getField(table, fieldName);
  const value = (cells[linkFieldName] as string[] ?? [])
    .flatMap((id) => readCells(table.records.get(id) ?? {}, [field], { ...source, table })[fieldName] ?? [])
    .map((item) => field.property?.options?.find(({ name }) => name === item)?.id ?? item);
  return value.length > 0 ? { type: field.type, value } : undefined;
}

function readValue(value: unknown, { type, ui_type }: Field, { table, people }: ReadSource): unknown {
  switch (type) {
    case FIELD_TYPE.text:
      if (ui_type === "Email" && isText(value)) return [{ type: "url", text: value, link: `mailto:${value}` }];
      // A write stores a string. Segments represent text with links or mentions, entered in the Feishu client.
      return Array.isArray(value) ? value : [{ type: "text", text: value }];
    case FIELD_TYPE.attachment:
      return (value as { file_token: string }[]).map((file) => {
        const query = new URLSearchParams({
          extra: JSON.stringify({ bitablePerm: { tableId: table.table_id, rev: 1 } }),
        });
        return {
          ...file,
          url: `https://open.feishu.cn/open-apis/drive/v1/medias/${file.file_token}/download?${query}`,
        };
      });
    case FIELD_TYPE.createdBy:
    case FIELD_TYPE.modifiedBy:
    case FIELD_TYPE.person:
      return (value as { id: string }[]).map((person) => {
        const { open_id: id, name, en_name, email } = getPerson(person, people);
        return { id, name, en_name, email };
      });
    case FIELD_TYPE.link:
    case FIELD_TYPE.twoWayLink:
      return { link_record_ids: value };
    case FIELD_TYPE.formula:
      return { type: FIELD_TYPE.number, value: [value] };
    case FIELD_TYPE.location:
      return { location: value };
    default:
      return value;
  }
}

/** Returns the cells of `fields` in response format. Empty cells are omitted. */
export function readCells(cells: Cells, fields: readonly Field[], source: ReadSource): Cells {
  return Object.fromEntries(fields.flatMap((field) => {
    const value = field.lookup ? readLookup(cells, field.lookup, source) : getCellValue(cells, field);
    return value === undefined ? [] : [[field.field_name, readValue(value, field, source)]];
  }));
}
