/**
 * Validates tool arguments. It coerces the malformed forms that models commonly send, and rejects ambiguous ones.
 * @module
 */
import type { ParamSpec, ToolSpec } from "../declaration/compiled.ts";
import { isEmpty, isRecord, parseJson, type UnknownRecord } from "../utils/json.ts";
import { suggestName } from "../utils/suggestions.ts";
import { invalid, type ToolError } from "../core/errors.ts";
import { truncateText } from "../utils/text.ts";

const LIMITS = { text: 4_000_000, id: 4000, list: 50_000, depth: 32, problems: 20 };

const FORBIDDEN_CHARACTERS: [name: string, pattern: RegExp][] = [
  ["NUL", /\0/],
  // deno-lint-ignore no-control-regex
  ["a terminal escape", /[\x1b\x9b]/],
  ["a bidirectional override", /[\u202a-\u202e\u2066-\u2069]/],
  ["a tag character", /[\u{e0000}-\u{e007f}]/u],
];
const FORBIDDEN_CHARACTER_PATTERN = new RegExp(FORBIDDEN_CHARACTERS.map(([, { source }]) => source).join("|"), "u");
/** The only legitimate use of tag characters: the flags of England, Scotland and Wales. */
const REGIONAL_FLAG_PATTERN = /\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}/gu;
const NUMBER_PATTERN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const BOOLEANS: Record<string, boolean> = { true: true, yes: true, 1: true, false: false, no: false, 0: false };

/** One reason why arguments are rejected. */
export interface ArgumentProblem {
  /** The parameter, with any index or key inside it, such as `rows[2].name`. */
  path: string;
  /** Follows `path` in the error message. */
  message: string;
  /** Set if the value contains this character, which no argument may contain. */
  forbiddenCharacter?: string;
}

type ProblemReporter = (path: string, message: string, forbiddenCharacter?: string) => undefined;

const createProblemReporter = (problems: ArgumentProblem[]): ProblemReporter => (path, message, forbiddenCharacter) =>
  void problems.push({ path, message, forbiddenCharacter });

/** Formats a problem for an error message. */
export const formatProblem = ({ path, message }: ArgumentProblem): string => `${path} ${message}`;

function checkText(text: string, path: string, report: ProblemReporter): void {
  if (text.length > LIMITS.text) return report(path, `is longer than ${LIMITS.text} characters`);
  if (!FORBIDDEN_CHARACTER_PATTERN.test(text)) return;
  const textWithoutFlags = text.replace(REGIONAL_FLAG_PATTERN, "");
  for (const [name, pattern] of FORBIDDEN_CHARACTERS) {
    const character = pattern.exec(textWithoutFlags)?.[0];
    const codePoint = character?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    if (codePoint) report(path, `contains ${name} (U+${codePoint}); remove it`, character);
  }
}

/** Checks the strings, integers and nesting depth of a value that has no schema. */
function checkFreeform(value: unknown, path: string, report: ProblemReporter, depth = 0): void {
  if (typeof value === "string") return checkText(value, path, report);
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
    return report(path, "exceeds the safe integer range; pass it as a string");
  }
  if (typeof value !== "object" || value === null) return;
  if (depth === LIMITS.depth) return report(truncateText(path), `is nested more than ${LIMITS.depth} levels deep`);
  for (const [key, child] of Object.entries(value)) {
    checkText(key, path, report);
    checkFreeform(child, `${path}.${truncateText(key)}`, report, depth + 1);
  }
}

const parseEmbeddedJson = (value: unknown): unknown =>
  typeof value === "string" && /^\s*[[{]/.test(value) ? parseJson(value.trim()) ?? value : value;

/** Converts a scalar or a one-item array to trimmed, lower-case, half-width text. Returns "" for any other object. */
function normalizeScalar(value: unknown): string {
  const scalar = Array.isArray(value) && value.length === 1 ? value[0] : value;
  if (typeof scalar === "object") return "";
  const toHalfWidth = (character: string): string => String.fromCharCode(character.charCodeAt(0) - 0xfee0);
  return String(scalar).replace(/[！-～]/g, toHalfWidth).trim().toLowerCase();
}

const normalizeChoice = (value: unknown): string => normalizeScalar(value).replace(/[\s_-]/g, "");

function parseListItems(
  input: unknown,
  { kind }: ParamSpec,
  path: string,
  report: ProblemReporter,
): unknown[] | undefined {
  const value = parseEmbeddedJson(input);
  if (Array.isArray(value)) return value;
  // A flat list of cells could be one row or one column.
  if (kind === "cell") return report(path, "must be an array of cells, as in [[1, 2], [3, 4]]");
  if (kind === "text" || typeof value !== "string") return [kind === "text" ? input : value];
  if (/^\s*[[{]/.test(value)) return report(path, "must be an array, and is not valid JSON");
  return value.split(/[,;，；、\n]/);
}

function coerceValue(value: unknown, spec: ParamSpec, path: string, report: ProblemReporter): unknown {
  switch (spec.kind) {
    case "text":
    case "id": {
      if (typeof value !== "string" && typeof value !== "number") return report(path, "must be a string");
      checkFreeform(value, path, report);
      return spec.kind === "id" ? String(value).trim() : String(value).replace(/^\ufeff/, "");
    }
    case "integer":
    case "number": {
      const number = typeof value === "string" && NUMBER_PATTERN.test(normalizeScalar(value))
        ? Number(normalizeScalar(value))
        : value;
      const isValidNumber = spec.kind === "integer" ? Number.isSafeInteger : Number.isFinite;
      return isValidNumber(number)
        ? number
        : report(path, spec.kind === "integer" ? "must be an integer" : "must be a number");
    }
    case "boolean": {
      const normalized = normalizeScalar(value);
      return Object.hasOwn(BOOLEANS, normalized) ? BOOLEANS[normalized] : report(path, "must be true or false");
    }
    case "choice": {
      const choices = Object.keys(spec.values!);
      const normalized = normalizeChoice(value);
      return choices.find((choice) => choice === value) ??
        choices.find((choice) => normalizeChoice(choice) === normalized) ??
        report(path, `must be one of ${choices.join(", ")}`);
    }
    case "cell":
      if (typeof value === "object" && value !== null) return report(path, "must be a string, a number or a boolean");
      checkFreeform(value, path, report);
      return value;
    case "list": {
      const items = parseListItems(value, spec.item!, path, report);
      const max = spec.max ?? LIMITS.list;
      if (items && items.length > max) return report(path, `may have at most ${max} items`);
      const keepsBlankItems = ["cell", "list", "text"].includes(spec.item!.kind);
      return items?.flatMap((item, index) =>
        keepsBlankItems || !isBlank(item) ? [parseValue(item, spec.item!, `${path}[${index}]`, report)] : []
      );
    }
    case "object":
    case "record": {
      const fields = parseEmbeddedJson(value);
      if (!isRecord(fields)) return report(path, "must be an object");
      if (spec.fields) return parseFields(fields, spec.fields, `${path}.`, report);
      checkFreeform(fields, path, report);
      return fields;
    }
  }
}

function parseValue(input: unknown, spec: ParamSpec, path: string, report: ProblemReporter): unknown {
  const value = coerceValue(input, spec, path, report);
  const { min = -Infinity, max = spec.kind === "id" ? LIMITS.id : Infinity } = spec;
  const isText = typeof value === "string";
  // Platforms count code points, while `length` counts UTF-16 code units.
  const size = isText ? (value.length > max ? [...value] : value).length : Array.isArray(value) ? value.length : value;
  const unit = isText ? " characters long" : Array.isArray(value) ? " items long" : "";
  if (typeof size === "number" && size < min) report(path, `must be at least ${min}${unit}`);
  if (typeof size === "number" && size > max) report(path, `must be at most ${max}${unit}`);
  return value;
}

const isBlank = (value: unknown): boolean => isEmpty(typeof value === "string" ? value.trim() : value);

function isAbsent(value: unknown, { kind }: ParamSpec): boolean {
  if (kind === "text" || kind === "cell") return isEmpty(value);
  return isBlank(kind === "id" ? value : parseEmbeddedJson(value)) || (kind !== "id" && value === "null");
}

function parseFields(
  input: UnknownRecord,
  specs: ToolSpec["params"],
  prefix: string,
  report: ProblemReporter,
): UnknownRecord {
  for (const name of Object.keys(input)) {
    if (Object.hasOwn(specs, name)) continue;
    report(prefix + truncateText(name), `is not a parameter. ${suggestName(name, Object.keys(specs))}`.trim());
  }
  const fields: UnknownRecord = {};
  for (const [name, spec] of Object.entries(specs)) {
    const raw = isAbsent(input[name], spec) ? spec.default : input[name];
    const value = raw === undefined ? undefined : parseValue(raw, spec, prefix + name, report);
    const isEmptyList = Array.isArray(value) && value.length === 0;
    if (value !== undefined && !isEmptyList) fields[name] = value;
    else if (spec.required && (raw === undefined || isEmptyList)) report(prefix + name, "is required");
  }
  return fields;
}

/** Returns the violations of the schema-independent rules, for arguments that an external schema describes. */
export function findFreeformProblems(fields: UnknownRecord): ArgumentProblem[] {
  const problems: ArgumentProblem[] = [];
  checkFreeform(fields, "arguments", createProblemReporter(problems));
  return problems;
}

/** Returns the arguments as an object. `input` may be an object or its JSON. */
export function parseArgumentObject(input: unknown): UnknownRecord {
  const parsed = parseEmbeddedJson(input ?? {});
  if (isRecord(parsed)) return parsed;
  const isInvalidJson = typeof parsed === "string" && parseJson(parsed) === undefined;
  const cause = isInvalidJson ? "are not valid JSON" : "must be an object";
  throw invalid(`The arguments ${cause}.`, "Send one JSON object, with no code fence, comment, trailing comma or NaN.");
}

/** Returns one error that lists `problems`. */
export function createArgumentsError(problems: readonly string[]): ToolError {
  const omittedCount = problems.length - LIMITS.problems;
  const message = problems.slice(0, LIMITS.problems).join("; ") +
    (omittedCount > 0 ? `; and ${omittedCount} more` : "");
  return invalid(message, "Correct these arguments and call again. Nothing was sent.");
}

/** Returns the validated and normalized arguments. Throws one error that lists every problem. */
export function parseArguments(input: unknown, { params, oneOf = [], someOf = [] }: ToolSpec): UnknownRecord {
  const problems: ArgumentProblem[] = [];
  const rawArgs = parseArgumentObject(input);
  const args = parseFields(rawArgs, params, "", createProblemReporter(problems));

  // A list of blank items is dropped, so it counts as absent. A rejected value counts as provided: it is already
  // reported.
  const rejectedNames = new Set(problems.map(({ path }) => path.split(/[.[]/)[0]));
  const isProvided = (name: string): boolean =>
    !isAbsent(rawArgs[name], params[name]) && (name in args || rejectedNames.has(name));
  const countProvided = (group: readonly string[]): number => group.filter(isProvided).length;
  const messages = problems.map(formatProblem);
  for (const group of oneOf) if (countProvided(group) !== 1) messages.push(`give exactly one of ${group.join(", ")}`);
  for (const group of someOf) if (countProvided(group) === 0) messages.push(`give at least one of ${group.join(", ")}`);
  if (messages.length > 0) throw createArgumentsError(messages);
  return args;
}
