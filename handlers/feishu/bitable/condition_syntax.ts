/**
 * The tokens of a `where` condition, in English and Chinese. Patterns apply to text whose full-width forms are folded.
 * @module
 */
import { invalid, type ToolError } from "../../../src/core/errors.ts";
import { matchAt, truncateText } from "../../../src/utils/text.ts";

export type Comparison = "=" | "contains" | ">" | ">=" | "<" | "<=" | "empty";

export interface Operator {
  comparison: Comparison | "between";
  isNegated?: boolean;
  /** Whether a list of values follows. */
  isList?: boolean;
  /** Whether the operator is a word such as "is", which also starts phrases that the grammar does not have. */
  isCopula?: boolean;
}

export const SYNTAX_HINT = "Write a field, an operator and a value, as in " +
  '`Status != Done and (Owner = me or Title contains "R and D")`. The operators are ' +
  "=, !=, >, >=, <, <=, contains, not contains, in (A, B), not in, between A and B, is empty and is not empty. Quote a literal value.";

const OPERATOR_SPELLINGS: [string, Operator][] = [
  ["=|==|===|equals|equals to|equal to|is equal to|等于", { comparison: "=" }],
  ["!=|!==|<>|≠|not equals|not equal to|is not equal to|does not equal|不等于", { comparison: "=", isNegated: true }],
  ["is|是|为", { comparison: "=", isCopula: true }],
  ["is not|isn't|不是|不为", { comparison: "=", isNegated: true, isCopula: true }],
  ["in|is in|is one of|is any of|属于", { comparison: "=", isList: true }],
  ["not in|is not in|is none of|不属于", { comparison: "=", isNegated: true, isList: true }],
  ["contains|contain|includes|包含|含有", { comparison: "contains" }],
  ["not contains|not contain|does not contain|does not contains|doesn't contain|不包含|不含有|不含", {
    comparison: "contains",
    isNegated: true,
  }],
  [">|大于|高于|超过|晚于", { comparison: ">" }],
  [">=|≥|大于等于|大于或等于|不小于|不低于|不少于|不早于", { comparison: ">=" }],
  ["<|小于|低于|少于|早于", { comparison: "<" }],
  ["<=|≤|小于等于|小于或等于|不大于|不高于|不超过|不晚于", { comparison: "<=" }],
  ["between|is between|介于|在", { comparison: "between" }],
  ["not between|is not between|不介于|不在", { comparison: "between", isNegated: true }],
  ["is empty", { comparison: "empty" }],
  ["is not empty|not empty|非空", { comparison: "empty", isNegated: true }],
];
const OPERATORS = new Map(
  OPERATOR_SPELLINGS.flatMap(([spellings, operator]) => spellings.split("|").map((spelling) => [spelling, operator])),
);

/** Returns a pattern for the longest of `spellings`. An English word must not be part of a longer one. */
const buildAlternation = (spellings: string[]): string =>
  spellings.toSorted((left, right) => right.length - left.length)
    .map((spelling) => /^[a-z]/.test(spelling) ? `\\b${spelling.replaceAll(" ", "\\s+")}\\b` : spelling).join("|");

const QUOTE_PAIRS = ['""', "''", "``", "“”", "‘’", "「」", "『』", "｢｣", "«»", "„“", "””", "““"];
const QUOTED_SOURCE = QUOTE_PAIRS.map(([open, close]) => `${open}[^${open}${close}]*${close}`).join("|");
const AND_SOURCE = buildAlternation(["and", "&&", "并且", "而且", "且"]);
const OR_SOURCE = buildAlternation(["or", "\\|\\|", "或者", "或"]);

/** 在 is common in names and values, so it is an operator only before 之间. */
export const OPERATOR = new RegExp(`(?!不?在(?!.{1,200}?之间))(?:${buildAlternation([...OPERATORS.keys()])})`, "iy");
export const AND = new RegExp(AND_SOURCE, "iy");
export const OR = new RegExp(OR_SOURCE, "iy");
export const NOT = /not\b|!|非/iy;
export const QUOTED = new RegExp(QUOTED_SOURCE, "y");
export const QUOTED_FIELD = new RegExp(`${QUOTED_SOURCE}|\\[[^[\\]]*\\]|【[^【】]*】|\\{[^{}]*\\}`, "y");
/** The tokens that can end a value or a list item, and quoted text, which hides them. */
export const VALUE_TOKEN = new RegExp(
  `(?<!\\w)(?:${QUOTED_SOURCE})|(?<connective>${AND_SOURCE}|${OR_SOURCE})|(?<separator>[,;、\\n])|[()[\\]]`,
  "gi",
);
export const EMPTY_WORD = /^(empty|blank|null|空|空的|空值|空白|未填写?)$/i;
/** Matches an unquoted value that may be a list, a pattern or an unsupported expression, and not a literal. */
export const POSSIBLE_SYNTAX = new RegExp(
  [
    AND_SOURCE,
    OR_SOURCE,
    `[${QUOTE_PAIRS.join("")},;、\\n|&/\\\\=<>≠≥≤*%~和与及]`,
    "^[!^$([{《〈【非不]|[$.。?]$|\\(\\)$|^[^(]*\\)|\\([^()]*$",
    "\\b(not|is|in|like|contains|but|nor|xor|except|order by|limit)\\b|包含|等于|大于|小于|为空|开头|结尾|除了",
    "[\\u4E00-\\u9FFF]\\s+\\S|\\S\\s+[\\u4E00-\\u9FFF]",
    // The rest of an operator (包含有, contains any), a trailing particle, an ellipsis, a sum of terms or a range.
    "^[有了着]|^(any|all|either|both)\\s|[的…]$|[\\u4E00-\\u9FFF]\\+|\\d\\s*(到|至|\\.\\.|to\\b)|^\\d+-\\d+$",
    "^(none|nil|undefined|nan|any|all|me|无|没有|没填写?|空字符串|我)$",
  ].join("|"),
  "i",
);

/** Replaces full-width ASCII forms. Each index of the result corresponds to the same index of `text`. */
export const foldWidth = (text: string): string => text.replace(/[！-～]/g, (char) => char.normalize("NFKC"));

export const getOperator = (spelling: string): Operator => OPERATORS.get(spelling.toLowerCase().replace(/\s+/g, " "))!;

/** Returns the text that the sticky `pattern` matches at `index`. */
export const matchTextAt = (pattern: RegExp, text: string, index: number): string | undefined =>
  matchAt(pattern, text, index)?.[0];

export const createSyntaxError = (text: string, problem: string): ToolError =>
  invalid(`where: "${truncateText(text)}" ${problem}.`, SYNTAX_HINT);
