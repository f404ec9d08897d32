/**
 * Compiles a condition into an API filter and a local predicate. The API cannot filter on computed fields, does not
 * normalize text, and truncates dates to days in the Base's time zone. In those cases the API filter selects a superset
 * of the rows, and the predicate determines the result.
 * @module
 */
import { ambiguous, invalid, ToolError, upstream } from "../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { normalizeText } from "../../../src/handler/matching.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Scalar } from "../../../src/utils/json.ts";
import { DAY_MS } from "../shared/spans.ts";
import { type Entry, FILE_REFERENCE_QUERY, isDate, parseCell, type Row, truncateToSecond } from "./cells.ts";
import {
  type ApiCondition,
  buildTextClauses,
  type Clause,
  hasLinkSyntax,
  limitClauses,
  uniteClauses,
} from "./clauses.ts";
import { type Comparison, SYNTAX_HINT } from "./condition_syntax.ts";
import { type Condition, type Expression, listConditions } from "./condition_values.ts";
import { parsePeriod, type Range, resolveDateBounds } from "./dates.ts";
import { isRecordId } from "./linked_records.ts";
import { isOptionId } from "./option_ids.ts";
import { captureInputError } from "./row_problems.ts";
import { type Field, FIELD_TYPE, type FieldKind, isComputed, prefixFieldErrors } from "./schema.ts";

type Operand = Scalar | Range;

/** What a filter needs from the table that it applies to. */
export interface FilterSource {
  /** Resolves each of `inputs` to its entry key in `field`, or to the error that makes it invalid, in order. */
  resolveKeys(inputs: readonly string[], field: Field): Promise<(Scalar | ToolError)[]>;
  /** Yields pages of rows with their `field` cells. It may omit the rows that do not satisfy `clauses`. */
  scanField(field: Field, clauses: Clause[]): AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;
}

export interface Filter {
  /** A conjunction of clauses that every matching row satisfies. */
  clauses: Clause[];
  /** Whether `clauses` select only the matching rows. */
  isExact: boolean;
  matchesRow(row: Row): Promise<boolean>;
}

/** Longer than a day in any time zone, so that no row is lost when the API truncates a bound to its day. */
const MARGIN_MS = 2 * DAY_MS;
const ORDER_OPERATORS = { ">": "isGreater", ">=": "isGreaterEqual", "<": "isLess", "<=": "isLessEqual" } as const;
/** The kinds whose cells are sets. For these, "=" tests membership. */
const SET_KINDS: FieldKind[] = ["option", "person", "chat", "link"];
const FILTERABLE_KINDS: FieldKind[] = [...SET_KINDS, "phone", "number", "checkbox"];
/** The kinds that accept any string as an operand, so that resolving it detects no mistake. */
const LITERAL_KINDS: FieldKind[] = ["text", "url", "attachment", "location", "other"];

const isOrderComparison = (comparison: Comparison): comparison is keyof typeof ORDER_OPERATORS =>
  comparison in ORDER_OPERATORS;

async function resolveOperands(
  condition: Condition,
  kind: FieldKind,
  source: FilterSource,
  context: BaseHandlerContext,
): Promise<Operand[]> {
  const { field, comparison, values } = condition;
  if (kind === "date") return values.map((value) => parsePeriod(value, condition, context));
  if (isOrderComparison(comparison) && kind !== "number") {
    throw invalid(`Only numbers and dates can be compared with ${comparison}.`, "Use =, in or contains.");
  }
  if (kind === "phone" && !values.every((value) => /^[\d\s()+-]+$/.test(value.normalize("NFKC")))) {
    throw invalid(`"${truncateText(values.join(", "))}" is not a phone number.`, SYNTAX_HINT);
  }
  if (comparison === "contains" && kind === "number") {
    throw invalid("A number cannot be compared with contains.", "Use =, in, > or <.");
  }
  // A computed field's definition does not have the linked table that its values come from.
  if (isComputed(field) && kind === "link") {
    if (values.every(isRecordId)) return values;
    throw invalid("A computed link is compared by record id.", "Pass the id from bitable.query_records.");
  }
  if (kind === "text" && comparison === "=") return [...values, ...condition.quotedValues ?? []];
  const keys = await source.resolveKeys(values, { ...field, kind });
  return keys.map((key, index) => {
    if (!(key instanceof ToolError)) return typeof key === "number" ? { low: key, high: key } : key;
    const mayBeSyntax = condition.ambiguousValues?.includes(values[index]);
    throw mayBeSyntax ? new ToolError({ ...key.info, hint: `${key.info.hint} ${SYNTAX_HINT}` }) : key;
  });
}

/** Returns the strings that a text operand is compared with. */
function listEntryTexts({ key, label, visibleText }: Entry, operand: string, kind: FieldKind): string[] {
  if (kind === "text") return [hasLinkSyntax(operand) ? `${key}` : visibleText ?? `${key}`];
  const isFileReference = kind === "attachment" && operand.startsWith("media:");
  return [isFileReference ? `media:${key}` : `${key}`, label ?? "", visibleText ?? ""];
}

function matchesOperand(entry: Entry, comparison: Comparison, operand: Operand, kind: FieldKind): boolean {
  const { key, label } = entry;
  if (typeof operand !== "object") {
    if (SET_KINDS.includes(kind) || typeof operand !== "string") return key === operand || label === operand;
    const expected = normalizeText(kind === "attachment" ? operand.replace(FILE_REFERENCE_QUERY, "") : operand);
    return listEntryTexts(entry, operand, kind).map(normalizeText)
      .some((actual) => comparison === "=" ? actual === expected : actual.includes(expected));
  }
  const value = Number(isDate(kind, key) ? truncateToSecond(key) : key);
  if (Number.isNaN(value)) return false;
  const meetsLowerBound = value >= operand.low;
  const meetsUpperBound = value <= operand.high;
  return isOrderComparison(comparison)
    ? { ">": !meetsUpperBound, ">=": meetsLowerBound, "<": !meetsLowerBound, "<=": meetsUpperBound }[comparison]
    : meetsLowerBound && meetsUpperBound;
}

function buildDateClauses({ field, comparison, isNegated }: Condition, periods: Range[]): Clause[] {
  const low = Math.min(...periods.map(({ low }) => low));
  const high = Math.max(...periods.map(({ high }) => high));
  const buildBoundClause = (operator: "isGreater" | "isLess", ms: number): Clause => [
    { field_name: field.name, operator, value: ["ExactDate", `${ms}`] },
  ];
  return isNegated ? [] : [
    ...comparison.startsWith("<") ? [] : [buildBoundClause("isGreater", low - MARGIN_MS)],
    ...comparison.startsWith(">") ? [] : [buildBoundClause("isLess", high + MARGIN_MS)],
  ];
}

function buildExactClauses({ field, comparison, isNegated }: Condition, operands: Operand[]): Clause[] {
  const { name: field_name, kind } = field;
  if (comparison === "empty") return [[{ field_name, operator: isNegated ? "isNotEmpty" : "isEmpty", value: [] }]];
  const usesContains = SET_KINDS.includes(kind) ? field.type !== FIELD_TYPE.select : comparison === "contains";
  const [positive, negative] = usesContains ? ["contains", "doesNotContain"] as const : ["is", "isNot"] as const;
  const conditions = operands.map((operand): ApiCondition => {
    if (kind === "checkbox") return { field_name, operator: "is", value: [`${operand !== isNegated}`] };
    const operator = isOrderComparison(comparison) ? ORDER_OPERATORS[comparison] : isNegated ? negative : positive;
    return { field_name, operator, value: [`${typeof operand === "object" ? operand.low : operand}`] };
  });
  return isNegated ? conditions.map((condition) => [condition]) : [conditions];
}

async function compileCondition(input: Condition, source: FilterSource, context: BaseHandlerContext): Promise<Filter> {
  const isEmptyCheckboxTest = input.field.kind === "checkbox" && input.comparison === "empty";
  const condition: Condition = isEmptyCheckboxTest ? { ...input, comparison: "=", values: ["false"] } : input;
  const { field, comparison, isNegated } = condition;
  const operandsByKind = new Map<FieldKind, Operand[]>();

  async function getOperands(kind: FieldKind): Promise<Operand[]> {
    if (!operandsByKind.has(kind)) {
      operandsByKind.set(
        kind,
        await prefixFieldErrors(field, () => resolveOperands(condition, kind, source, context)),
      );
    }
    return operandsByKind.get(kind)!;
  }
  async function matchesRow(row: Row): Promise<boolean> {
    const { kind: cellKind, entries } = parseCell(row, field);
    // A computed field's definition has no options to resolve a value against, so its options are compared as text.
    const kind = isComputed(field) && cellKind === "option" ? "text" : cellKind;
    if (entries.length === 0 || comparison === "empty") {
      return (comparison === "empty" && entries.length === 0) !== isNegated;
    }
    if (kind !== cellKind && entries.some(({ key }) => isOptionId(key)) && !condition.values.every(isOptionId)) {
      throw upstream(
        `${field.name} holds option ids whose names could not be read, so it cannot be compared with a name.`,
        "Give the caller access to the table that it refers to, or compare with an option id.",
      );
    }
    const operands = await getOperands(kind);
    return entries.some((entry) => operands.some((operand) => matchesOperand(entry, comparison, operand, kind))) !==
      isNegated;
  }

  if (isComputed(field)) return { clauses: [], isExact: false, matchesRow };
  const operands = await getOperands(field.kind);
  const isExact = comparison === "empty"
    ? field.kind !== "other"
    // The negation of an order comparison includes empty cells, which no API operator selects.
    : FILTERABLE_KINDS.includes(field.kind) && !(isNegated && isOrderComparison(comparison));
  if (isExact) return { clauses: buildExactClauses(condition, operands), isExact, matchesRow };
  if (field.kind === "date") return { clauses: buildDateClauses(condition, operands as Range[]), isExact, matchesRow };
  const clauses = field.kind === "text" && !isNegated ? buildTextClauses(field.name, condition.values) : [];
  return { clauses, isExact, matchesRow };
}

/** Returns the ambiguous values of `condition` that no row has. */
async function findMissingLiterals(
  condition: Condition,
  source: FilterSource,
  context: BaseHandlerContext,
): Promise<string[]> {
  const { field, comparison, ambiguousValues = [] } = condition;
  if (ambiguousValues.length === 0 || !LITERAL_KINDS.includes(field.kind)) return [];
  const compileValues = (values: string[]): Promise<Filter> =>
    compileCondition({ field, comparison, isNegated: false, values }, source, context);
  const missing = new Map<string, Filter>();
  for (const value of ambiguousValues) missing.set(value, await compileValues([value]));
  for await (const rows of source.scanField(field, (await compileValues(ambiguousValues)).clauses)) {
    for (const row of rows) {
      for (const [value, filter] of missing) if (await filter.matchesRow(row)) missing.delete(value);
      // A computed cell of another kind has its operands parsed, which rejects any syntax in them.
      const { kind, entries } = parseCell(row, field);
      if (missing.size === 0 || (entries.length > 0 && kind !== "option" && !LITERAL_KINDS.includes(kind))) return [];
    }
  }
  return [...missing.keys()];
}

/** Whether each value of `node` is valid for its field, and is an option, a linked row or the text of a cell. */
async function hasKnownValues(
  node: Condition | Expression,
  source: FilterSource,
  context: BaseHandlerContext,
): Promise<boolean> {
  const [condition] = listConditions(node);
  const missing = await captureInputError(async () => {
    await compileCondition(condition, source, context);
    return await findMissingLiterals(condition, source, context);
  });
  return !(missing instanceof ToolError) && missing.length === 0;
}

/** Whether the value of `condition`, such as `A or B`, is one literal. Throws if it is also a list of options. */
async function isOneLiteral(condition: Condition, source: FilterSource, context: BaseHandlerContext): Promise<boolean> {
  const { field, values: [value], listReading } = condition;
  // People and chats are found by a fuzzy search, which could match `A or B` to A.
  if (field.kind === "person" || field.kind === "chat" || !await hasKnownValues(condition, source, context)) {
    return false;
  }
  const candidates = [`${field.name} = "${truncateText(value)}"`, `${field.name} in (A, B)`];
  if (field.kind === "option" && await hasKnownValues(listReading!, source, context)) {
    throw ambiguous(`where: ${truncateText(value)} is both one option and a list of options.`, SYNTAX_HINT, {
      candidates,
    });
  }
  context.tip(`"${truncateText(value)}" was read as one value, because a row has it. For a list, quote each value.`);
  return true;
}

/** Throws unless each ambiguous value is in a row. If it was meant as syntax, the result would be a plausible zero. */
async function requireLiterals(condition: Condition, source: FilterSource, context: BaseHandlerContext): Promise<void> {
  const { field, comparison } = condition;
  const [value] = await findMissingLiterals(condition, source, context);
  if (value === undefined) return;
  const text = truncateText(value);
  throw ambiguous(
    `where: ${text} is either a literal value, which no row has in ${field.name}, or syntax that is not supported.`,
    SYNTAX_HINT,
    { candidates: [`${field.name} ${comparison} "${text}"`, `${field.name} in (A, B)`] },
  );
}

/** Combines `filters` with AND (`"all"`) or OR (`"any"`). */
function combineFilters(filters: Filter[], match: Expression["match"]): Filter {
  async function matchesRow(row: Row): Promise<boolean> {
    for (const filter of filters) if (await filter.matchesRow(row) === (match === "any")) return match === "any";
    return match === "all" || filters.length === 0;
  }
  const clauseLists = filters.map(({ clauses }) => clauses);
  const isUnion = match === "any" && filters.length > 1;
  const allClauses = isUnion ? uniteClauses(clauseLists) : clauseLists.flat();
  const clauses = limitClauses(allClauses);
  const isExact = clauses.length === allClauses.length &&
    filters.every((filter) => filter.isExact && (!isUnion || filter.clauses.length === 1));
  return { clauses, isExact, matchesRow };
}

export async function compileFilter(
  node: Condition | Expression,
  source: FilterSource,
  context: BaseHandlerContext,
): Promise<Filter> {
  if ("operands" in node) {
    const filters = [];
    const operands = resolveDateBounds(node.operands, node.match, context);
    for (const operand of operands) filters.push(await compileFilter(operand, source, context));
    return combineFilters(filters, node.match);
  }
  if (node.listReading) {
    const isLiteral = await isOneLiteral(node, source, context);
    return isLiteral
      ? await compileCondition(node, source, context)
      : await compileFilter(node.listReading, source, context);
  }
  const filter = await compileCondition(node, source, context);
  await requireLiterals(node, source, context);
  return filter;
}
