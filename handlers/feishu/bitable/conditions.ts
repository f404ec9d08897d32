/**
 * Parses a `where` item:
 *
 *     expression = term { OR term }
 *     term       = factor { AND factor }
 *     factor     = field operator [ value { OR value } | list | range ] | NOT factor | "(" expression ")"
 *
 * Fields are recognized by the table's names, and a connective ends a value only if a condition follows it. Neither a
 * name nor a value therefore needs quoting, even if it contains an operator or a connective.
 * @module
 */
import { notFound, type ToolError } from "../../../src/core/errors.ts";
import { normalizeName } from "../../../src/handler/matching.ts";
import { truncateText } from "../../../src/utils/text.ts";
import {
  AND,
  createSyntaxError,
  foldWidth,
  getOperator,
  matchTextAt,
  NOT,
  OPERATOR,
  OR,
  QUOTED_FIELD,
  SYNTAX_HINT,
  VALUE_TOKEN,
} from "./condition_syntax.ts";
import { buildCondition, type Condition, type Expression, negateNode } from "./condition_values.ts";
import { findField, type Table } from "./schema.ts";

type Node = Condition | Expression;

/** A field name and its operator. `end` is the index after the operator. */
interface ConditionHead {
  name: string;
  operator: string;
  end: number;
}

const MAX_DEPTH = 20;
const SPACES = /\s*/y;
const OPENING = /\(/y;
const CLOSING = /\)/y;

/** Decomposes the normalized name, so that the key of a prefix is a prefix of the key. */
const getNameKey = (name: string): string => normalizeName(name).normalize("NFD").replaceAll("ς", "σ");

class ConditionParser {
  readonly #source: string;
  readonly #text: string;
  readonly #table: Pick<Table, "fields">;
  readonly #nameKeys: string[];
  #index = 0;
  #groupDepth = 0;

  constructor(source: string, table: Pick<Table, "fields">) {
    this.#source = source;
    this.#text = foldWidth(source);
    this.#table = table;
    this.#nameKeys = table.fields.flatMap(({ id, name }) => [id, name]).map(getNameKey);
  }

  parseAll(): Node {
    const node = this.#parseExpression(0);
    const rest = this.#source.slice(this.#index).trim();
    if (rest === "") return node;
    throw createSyntaxError(this.#source, `is not a condition: "${truncateText(rest)}" is unexpected`);
  }

  #isFieldName(text: string): boolean {
    return this.#nameKeys.includes(getNameKey(text));
  }

  #skipSpaces(index: number): number {
    return index + matchTextAt(SPACES, this.#text, index)!.length;
  }

  #consumeToken(pattern: RegExp): boolean {
    this.#index = this.#skipSpaces(this.#index);
    const token = matchTextAt(pattern, this.#text, this.#index);
    this.#index += token?.length ?? 0;
    return token !== undefined;
  }

  #parseSequence(match: Expression["match"], connective: RegExp, parseOperand: () => Node): Node {
    const operands = [parseOperand()];
    while (this.#consumeToken(connective)) operands.push(parseOperand());
    return operands.length === 1 ? operands[0] : { match, operands };
  }

  #parseExpression(depth: number): Node {
    return this.#parseSequence("any", OR, () => this.#parseSequence("all", AND, () => this.#parseFactor(depth)));
  }

  #parseFactor(depth: number): Node {
    if (depth > MAX_DEPTH) throw createSyntaxError(this.#source, `is nested more than ${MAX_DEPTH} levels deep`);
    const head = this.#matchHead(this.#skipSpaces(this.#index));
    if (head) {
      this.#index = this.#findValueEnd(head.end);
      const valueText = this.#source.slice(head.end, this.#index).trim();
      return buildCondition(findField(head.name, this.#table), getOperator(head.operator), valueText, {
        source: this.#source,
        isFieldName: (text) => this.#isFieldName(text),
      });
    }
    if (this.#consumeToken(NOT)) return negateNode(this.#parseFactor(depth + 1));
    if (!this.#consumeToken(OPENING)) throw this.#createHeadError();
    this.#groupDepth++;
    const node = this.#parseExpression(depth + 1);
    this.#groupDepth--;
    if (this.#consumeToken(CLOSING)) return node;
    throw createSyntaxError(this.#source, "is not a condition: a closing parenthesis is missing");
  }

  #matchOperator(name: string, nameEnd: number): ConditionHead | undefined {
    const index = this.#skipSpaces(nameEnd);
    const operator = matchTextAt(OPERATOR, this.#text, index);
    return operator ? { name, operator, end: index + operator.length } : undefined;
  }

  /** Matches the longest field name at `start` that an operator follows. */
  #matchHead(start: number): ConditionHead | undefined {
    let head: ConditionHead | undefined;
    let candidates = this.#nameKeys;
    let key = "";
    for (let end = start; end < this.#text.length && candidates.length > 0;) {
      const char = String.fromCodePoint(this.#text.codePointAt(end)!);
      end += char.length;
      if (/\s/.test(char)) continue;
      key += getNameKey(char);
      candidates = candidates.filter((candidate) => candidate.startsWith(key));
      if (candidates.includes(key)) head = this.#matchOperator(this.#source.slice(start, end), end) ?? head;
    }
    const quoted = head ? undefined : matchTextAt(QUOTED_FIELD, this.#text, start);
    if (!quoted) return head;
    const name = this.#source.slice(start + 1, start + quoted.length - 1);
    return this.#isFieldName(name) ? this.#matchOperator(name, start + quoted.length) : undefined;
  }

  #isConditionStart(start: number): boolean {
    for (let index = start, depth = 0; depth <= MAX_DEPTH; depth++) {
      index = this.#skipSpaces(index);
      if (this.#matchHead(index)) return true;
      const prefix = matchTextAt(OPENING, this.#text, index) ?? matchTextAt(NOT, this.#text, index);
      if (!prefix) return false;
      index += prefix.length;
    }
    // `#parseFactor` reports the excessive depth.
    return true;
  }

  #findValueEnd(start: number): number {
    let depth = 0;
    const tokens = new RegExp(VALUE_TOKEN);
    for (let index = start;;) {
      tokens.lastIndex = index;
      const match = tokens.exec(this.#text);
      if (!match) return this.#text.length;
      const { connective, separator } = match.groups!;
      index = this.#skipSpaces(match.index + match[0].length);
      if (match[0] === "(") depth++;
      else if (match[0] === ")" && depth > 0) depth--;
      else if (match[0] === ")" && this.#groupDepth > 0) return match.index;
      else if (depth === 0 && (connective || separator) && this.#isConditionStart(index)) {
        if (connective) return match.index;
        throw createSyntaxError(this.#source, "is more than one condition, with no `and` or `or` between them");
      }
    }
  }

  #createHeadError(): ToolError {
    const rest = this.#text.slice(this.#index);
    const nameLength = Math.max(0, rest.search(new RegExp(OPERATOR, "i")));
    const name = this.#source.slice(this.#index, this.#index + nameLength).trim();
    if (name === "") return createSyntaxError(this.#source, "is not a condition");
    const valid = this.#table.fields.slice(0, 100).map((field) => field.name);
    return notFound(`where: There is no field "${truncateText(name)}".`, SYNTAX_HINT, { valid });
  }
}

export const parseCondition = (text: string, table: Pick<Table, "fields">): Node =>
  new ConditionParser(text, table).parseAll();
