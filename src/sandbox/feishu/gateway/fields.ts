/**
 * Validates a request's query and body against the Lark SDK's types. Feishu ignores an unknown field, which hides a
 * misspelled one, so the sandbox rejects it.
 * @module
 */
import { type FieldType, requestTypes } from "../../../../generated/feishu/requests.ts";
import { isRecord } from "../../../utils/json.ts";
import { getRouteKey } from "../../../utils/route.ts";
import { ApiError } from "../api.ts";

interface Violation {
  field: string;
  description: string;
  /** Set if a JSON value has the wrong type, which Feishu reports with a code of its own. */
  isJsonTypeError?: boolean;
}

/** The patterns of the values that a query or a form sends as text. */
const TEXT_PATTERNS: Record<string, RegExp> = { number: /^-?\d+(\.\d+)?$/, boolean: /^(true|false)$/ };

function matchesType(value: unknown, expectedType: string, isText: boolean): boolean {
  if (expectedType === "unknown") return true;
  if (isText && typeof value === "string") return TEXT_PATTERNS[expectedType]?.test(value) ?? true;
  return expectedType === (Array.isArray(value) ? "array" : typeof value);
}

/** Yields the violations of `type` in `value`, whose path is `field`. With `isText`, a scalar of any type is a string. */
function* findViolations(value: unknown, type: FieldType, field: string, isText: boolean): Generator<Violation> {
  const expectedType = typeof type === "string" ? type : Array.isArray(type) ? "array" : "object";
  if (!matchesType(value, expectedType, isText)) {
    yield { field, description: `must be of type ${expectedType}`, isJsonTypeError: !isText };
  } else if (Array.isArray(type)) {
    for (const item of [value].flat()) yield* findViolations(item, type[0], field, isText);
  } else if (typeof type === "object" && isRecord(value)) {
    const prefix = field && `${field}.`;
    for (const [key, fieldType] of Object.entries(type)) {
      const name = key.replace("!", "");
      if ((value[name] ?? null) !== null) yield* findViolations(value[name], fieldType, prefix + name, isText);
      else if (key !== name) yield { field: prefix + name, description: "is required" };
    }
    for (const name of Object.keys(value)) {
      if (Object.hasOwn(type, name) || Object.hasOwn(type, `${name}!`)) continue;
      yield { field: prefix + name, description: "is not a field of this request" };
    }
  }
}

/** Throws if a field of the request is unknown, missing or mistyped. A route that the SDK lacks is not validated. */
export function validateFields(
  route: string,
  { query, body, isForm }: { query: URLSearchParams; body: unknown; isForm: boolean },
): void {
  const types = requestTypes[getRouteKey(route)];
  if (!types) return;
  const queryValues = [...query.keys()].map((name) => [name, query.getAll(name)] as const)
    .map(([name, values]) => [name, values.length === 1 ? values[0] : values]);
  const violations = [
    ...findViolations(Object.fromEntries(queryValues), types.query, "", true),
    ...findViolations(body, types.body, "", isForm),
  ];
  if (violations.length === 0) return;
  const details = { field_violations: violations.map(({ field, description }) => ({ field, description })) };
  throw violations.some(({ isJsonTypeError }) => isJsonTypeError)
    ? new ApiError(9499, "invalid param", 400, { details })
    : new ApiError(99992402, "field validation failed", 400, { details });
}
