/**
 * Interprets the text that follows a condition's operator.
 * @module
 */
import { ambiguous } from "../../../src/core/errors.ts";
import { normalizeText } from "../../../src/handler/matching.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { parseBounds } from "./condition_ranges.ts";
import {
  type Comparison,
  createSyntaxError,
  EMPTY_WORD,
  foldWidth,
  matchTextAt,
  type Operator,
  OR,
  POSSIBLE_SYNTAX,
  QUOTED,
  VALUE_TOKEN,
} from "./condition_syntax.ts";
import { type Field, getOptionNames } from "./schema.ts";

/** True if any value in the cell satisfies `comparison` with any of `values`. `isNegated` inverts the result. */
export interface Condition {
  field: Field;
  comparison: Comparison;
  isNegated: boolean;
  values: string[];
  /** The quoted values with their quotation marks, which a text cell may also have. */
  quotedValues?: string[];
  /** The unquoted values that may be syntax. Each is a valid literal only if a row has it. */
  ambiguousValues?: string[];
  /** The other reading of a value such as `A or B`, which is the list of its alternatives. */
  listReading?: Condition | Expression;
}

export interface Expression {
  match: "all" | "any";
  operands: (Condition | Expression)[];
}

interface ParseContext {
  /** The text that errors quote. */
  source: string;
  isFieldName(text: string): boolean;
}

export function negateNode(node: Condition | Expression): Condition | Expression {
  if (!("field" in node)) {
    return { match: node.match === "all" ? "any" : "all", operands: node.operands.map(negateNode) };
  }
  return { ...node, isNegated: !node.isNegated, listReading: node.listReading && negateNode(node.listReading) };
}

export const listConditions = (node: Condition | Expression): Condition[] =>
  "field" in node ? [node] : node.operands.flatMap(listConditions);

const isQuoted = (text: string): boolean => matchTextAt(QUOTED, foldWidth(text), 0)?.length === text.length;

/** Splits `text` at each token outside quotes and brackets for which `isDelimiter` is true. */
function splitAtTokens(text: string, isDelimiter: (token: RegExpExecArray) => boolean): string[] {
  const items = [];
  let start = 0;
  let depth = 0;
  for (const token of foldWidth(text).matchAll(VALUE_TOKEN)) {
    if (token[0] === "(" || token[0] === "[") depth++;
    if ((token[0] === ")" || token[0] === "]") && depth > 0) depth--;
    if (depth > 0 || !isDelimiter(token)) continue;
    items.push(text.slice(start, token.index));
    start = token.index + token[0].length;
  }
  return [...items, text.slice(start)].map((item) => item.trim());
}

const splitAtSeparators = (text: string): string[] =>
  splitAtTokens(text, ({ groups }) => Boolean(groups!.separator)).filter(Boolean);

/** Removes the brackets around the whole of `text`, if it has them. */
function stripBrackets(text: string): string {
  const [, ...afterGroups] = splitAtTokens(text, ([token]) => token === ")" || token === "]");
  return /^[([（［]/.test(text) && afterGroups.length === 1 && afterGroups[0] === "" ? text.slice(1, -1) : text;
}

/** Returns the alternatives in `A or B` or `A、B或C`, or none if `text` is not in that form. */
function splitAlternatives(text: string, { kind }: Field): string[] {
  const parts = splitAtTokens(stripBrackets(text), ([token]) => matchTextAt(OR, token, 0) === token);
  if (parts.length === 1 || parts.includes("")) return [];
  // A comma can be part of a number or a date.
  return parts.flatMap((part) => kind === "number" || kind === "date" ? part.split("、") : splitAtSeparators(part));
}

function isEmptyValue(item: string, field: Field): boolean {
  if (isQuoted(item)) return item.length === 2;
  if (!EMPTY_WORD.test(item)) return false;
  if (!getOptionNames(field).some((name) => normalizeText(name) === normalizeText(item))) return true;
  throw ambiguous(
    `where: ${item} can mean an empty cell or an option of ${field.name}.`,
    "Use one of the candidates.",
    {
      candidates: [`${field.name} is empty`, `${field.name} = "${item}"`],
    },
  );
}

/** Returns the condition that compares with any of `allItems`, each of which may be quoted or mean an empty cell. */
function buildComparison(
  { field, comparison, isNegated }: Pick<Condition, "field" | "comparison" | "isNegated">,
  allItems: string[],
  mayBeSyntax: (item: string) => boolean,
  source: string,
): Condition | Expression {
  const emptinessTest: Condition = { field, comparison: "empty", isNegated, values: [] };
  const items = allItems.filter((item) => comparison !== "=" || !isEmptyValue(item, field));
  const values = items.map((item) => isQuoted(item) ? item.slice(1, -1) : item);
  if (allItems.length === 0 || values.some((value) => normalizeText(value) === "")) {
    throw createSyntaxError(source, "is not a condition: a value is missing");
  }
  if (items.length === 0) return emptinessTest;
  const condition = {
    field,
    comparison,
    isNegated,
    values,
    quotedValues: items.filter(isQuoted),
    ambiguousValues: items.filter((item) => !isQuoted(item) && mayBeSyntax(item)),
  };
  if (items.length === allItems.length) return condition;
  return { match: isNegated ? "all" : "any", operands: [condition, emptinessTest] };
}

/** Returns the condition that `operator` and `valueText` state for `field`. */
export function buildCondition(
  field: Field,
  { comparison, isNegated = false, isList, isCopula }: Operator,
  valueText: string,
  { source, isFieldName }: ParseContext,
): Condition | Expression {
  if (comparison === "between") {
    const operands = parseBounds(valueText, field, source)
      .map((bound, index): Condition => ({
        field,
        comparison: index ? "<=" : ">=",
        isNegated: false,
        values: [bound],
      }));
    return isNegated ? negateNode({ match: "all", operands }) : { match: "all", operands };
  }
  const head = { field, comparison, isNegated };
  if (comparison === "empty") {
    if (valueText === "") return { ...head, values: [] };
    throw createSyntaxError(source, `is not a condition: "${truncateText(valueText)}" is unexpected`);
  }
  if (isList && field.kind === "number" && /(?<![\d"'])\d{1,3},\d{3}(?![\d"'])/.test(valueText)) {
    throw ambiguous(
      `where: a comma in "${truncateText(valueText)}" can separate either thousands or values.`,
      "Omit thousands separators, and put a space after each comma of the list.",
    );
  }
  const items = isList ? splitAtSeparators(stripBrackets(valueText)) : [valueText];
  const mayBeSyntax = (item: string): boolean =>
    isCopula || POSSIBLE_SYNTAX.test(foldWidth(item)) || EMPTY_WORD.test(item) || isFieldName(item) ||
    Boolean(isList && items.length === 1 && /\s/.test(item));
  const node = buildComparison(head, items, mayBeSyntax, source);
  const alternatives = !isList && ["=", "contains"].includes(comparison) ? splitAlternatives(valueText, field) : [];
  if (alternatives.length === 0) return node;
  return { ...node, listReading: buildComparison(head, alternatives, () => true, source) };
}
