import { isRecord } from "../../../utils/json.ts";
import { type Cells, type Condition, FIELD_TYPE, getCellValue, getField, type Table, throwBaseError } from "./model.ts";

interface Filter {
  conjunction: "and" | "or";
  conditions?: Condition[];
  children?: Filter[];
}

export interface SearchBody {
  view_id?: string;
  field_names?: string[];
  filter?: Filter;
  sort?: { field_name: string; desc?: boolean }[];
}

type Predicate = (cells: Cells) => boolean;
type Scalar = string | number;

const COMPUTED_TYPES = [FIELD_TYPE.lookup, FIELD_TYPE.formula];
const DATE_TYPES = [FIELD_TYPE.date, FIELD_TYPE.createdTime, FIELD_TYPE.modifiedTime];
/** The types whose conditions accept several values. */
const SET_TYPES = [
  FIELD_TYPE.select,
  FIELD_TYPE.multiSelect,
  FIELD_TYPE.person,
  FIELD_TYPE.link,
  FIELD_TYPE.twoWayLink,
  FIELD_TYPE.chat,
  FIELD_TYPE.createdBy,
  FIELD_TYPE.modifiedBy,
];
const DATE_OPERATORS = ["is", "isGreater", "isLess"];
const OPERATORS: Record<string, (actual: Scalar[], expected: Scalar[], isText: boolean) => boolean> = {
  is: (actual, [expected]) => actual.length === 1 && actual[0] === expected,
  isNot: (...operands) => !OPERATORS.is(...operands),
  contains: (actual, expected, isText) =>
    expected.some((operand) => isText ? `${actual[0] ?? ""}`.includes(`${operand}`) : actual.includes(operand)),
  doesNotContain: (...operands) => !OPERATORS.contains(...operands),
  isEmpty: (actual) => actual.length === 0,
  isNotEmpty: (actual) => actual.length > 0,
  isGreater: ([actual], [expected]) => actual > expected,
  isGreaterEqual: ([actual], [expected]) => actual >= expected,
  isLess: ([actual], [expected]) => actual < expected,
  isLessEqual: ([actual], [expected]) => actual <= expected,
};

const toScalars = (value: unknown): Scalar[] =>
  [value ?? []].flat().map((item) =>
    typeof item === "number" ? item : `${isRecord(item) ? item.id ?? item.text : item}`
  );

const throwInvalidFilter = (): never => throwBaseError(1254018, "InvalidFilter");

function compileCondition({ field_name, operator, value }: Condition, table: Table, timeZone: string): Predicate {
  const { type } = getField(table, field_name);
  const compare = OPERATORS[operator];
  if (!compare || !value || COMPUTED_TYPES.includes(type)) return throwInvalidFilter();
  const isDate = DATE_TYPES.includes(type);
  const acceptsList = SET_TYPES.includes(type) && !["is", "isNot"].includes(operator);
  const maxValueCount = operator.endsWith("Empty") ? 0 : isDate ? 2 : acceptsList ? 10 : 1;
  if (value.length > maxValueCount || (type === FIELD_TYPE.attachment && maxValueCount > 0)) throwInvalidFilter();
  if (type === FIELD_TYPE.checkbox) {
    return operator === "is" ? (cells) => `${cells[field_name] ?? false}` === value[0] : throwInvalidFilter();
  }
  if (isDate && !operator.endsWith("Empty")) {
    if (!DATE_OPERATORS.includes(operator) || value[0] !== "ExactDate") throwInvalidFilter();
    const dateFormat = new Intl.DateTimeFormat("sv", { timeZone });
    const formatDay = (ms: Scalar): string => dateFormat.format(Number(ms));
    const expected = [formatDay(value[1])];
    return (cells) => compare(toScalars(cells[field_name]).map(formatDay), expected, false);
  }
  const expected = type === FIELD_TYPE.number ? value.map(Number) : value;
  const isText = type === FIELD_TYPE.text || type === FIELD_TYPE.phone;
  return (cells) => {
    const actual = toScalars(cells[field_name]);
    return compare(isText && actual.length > 1 ? [actual.join("")] : actual, expected, isText);
  };
}

function compileFilter(
  { conjunction, conditions = [], children = [] }: Filter,
  table: Table,
  timeZone: string,
): Predicate {
  if (conditions.length > 50 || children.some((child) => child.children)) throwInvalidFilter();
  const predicates = [
    ...conditions.map((condition) => compileCondition(condition, table, timeZone)),
    ...children.map((child) => compileFilter(child, table, timeZone)),
  ];
  return (cells) =>
    predicates[conjunction === "or" && predicates.length > 0 ? "some" : "every"]((predicate) => predicate(cells));
}

/** Returns the ids of the matching records, in order. As in Feishu, `filter` or `sort` overrides `view_id`. */
export function searchRecords({ view_id, filter, sort = [] }: SearchBody, table: Table, timeZone: string): string[] {
  const view = view_id && !filter && sort.length === 0
    ? table.views.find((view) => view.view_id === view_id) ?? throwBaseError(1254042, "ViewIdNotFound")
    : undefined;
  const matchesFilter = compileFilter(filter ?? { conjunction: "and", conditions: view?.conditions }, table, timeZone);
  const rows = [...table.records].filter(([, cells]) => matchesFilter(cells));
  for (const { field_name, desc } of sort.toReversed()) {
    const field = getField(table, field_name);
    rows.sort(([, leftCells], [, rightCells]) => {
      const [left] = toScalars(getCellValue(leftCells, field));
      const [right] = toScalars(getCellValue(rightCells, field));
      if (left === undefined || right === undefined) return Number(left === undefined) - Number(right === undefined);
      return (Number(left > right) - Number(left < right)) * (desc ? -1 : 1);
    });
  }
  return rows.map(([id]) => id);
}
