/**
 * Builds API filters in conjunctive normal form, since the API nests conditions only one level deep.
 * @module
 */
import { normalizeText } from "../../../src/handler/matching.ts";
import type { SearchRequest } from "./scan.ts";

export type ApiFilter = NonNullable<NonNullable<SearchRequest["body"]>["filter"]>;
export type ApiCondition = NonNullable<ApiFilter["conditions"]>[number];
/** A disjunction: at least one condition must be true. */
export type Clause = ApiCondition[];

const MAX_CONDITIONS = 50;
const MAX_TEXT_CLAUSES = 6;
const SEARCHABLE_CHARACTER = /[a-z\d\u4E00-\u9FFF]/g;
/** The code point ranges with characters that `normalizeText` converts to a searchable character. */
const VARIANT_RANGES = [[0x41, 0x5A], [0x2F00, 0x2FDF], [0xF900, 0xFAFF], [0xFF10, 0xFF5A]];

let variantsByCharacter: Map<string, string[]> | undefined;

function listVariants(character: string): string[] {
  variantsByCharacter ??= Map.groupBy(
    VARIANT_RANGES.flatMap(([first, last]) =>
      Array.from({ length: last - first + 1 }, (_, offset) => String.fromCodePoint(first + offset))
    ),
    normalizeText,
  );
  return [character, ...variantsByCharacter.get(character) ?? []];
}

/** Whether `text` has the Markdown syntax that represents a link in a text cell. The API sees only the link's label. */
export const hasLinkSyntax = (text: string): boolean => text.includes("](");

/** Returns the clauses that fit in one request. Omitting a clause can only select more rows. */
export function limitClauses(clauses: readonly Clause[]): Clause[] {
  let conditionCount = 0;
  return clauses.filter(({ length }) => conditionCount + length <= MAX_CONDITIONS && (conditionCount += length));
}

/** Returns clauses that hold if any of `alternatives` holds. They are exact only if each has one clause. */
export function uniteClauses(alternatives: readonly Clause[][]): Clause[] {
  if (alternatives.some(({ length }) => length === 0)) return [];
  const length = alternatives.reduce((max, clauses) => Math.max(max, clauses.length), 0);
  return Array.from({ length }, (_, index) => {
    const conditions = alternatives.flatMap((clauses) => clauses[index % clauses.length]);
    return [...new Map(conditions.map((condition) => [JSON.stringify(condition), condition])).values()];
  });
}

/**
 * Returns clauses that hold for every cell that contains one of `texts` after `normalizeText`. The API is not documented
 * to normalize, so each clause requires one character in any of its variants. Identifiers differ most in their last ones.
 */
export function buildTextClauses(field_name: string, texts: readonly string[]): Clause[] {
  if (texts.length > MAX_CONDITIONS || texts.some(hasLinkSyntax)) return [];
  return uniteClauses(
    texts.map((text) =>
      [...new Set(normalizeText(text).match(SEARCHABLE_CHARACTER)?.reverse())].slice(0, MAX_TEXT_CLAUSES)
        .map((character) =>
          listVariants(character).map((variant): ApiCondition => ({
            field_name,
            operator: "contains",
            value: [variant],
          }))
        )
    ),
  );
}

export function toApiFilter(allClauses: readonly Clause[]): ApiFilter | undefined {
  const clauses = limitClauses(allClauses);
  if (clauses.length === 0) return;
  if (clauses.every((clause) => clause.length === 1)) return { conjunction: "and", conditions: clauses.flat() };
  if (clauses.length === 1) return { conjunction: "or", conditions: clauses[0] };
  return { conjunction: "and", children: clauses.map((conditions) => ({ conjunction: "or", conditions })) };
}
