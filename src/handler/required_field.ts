import { upstream } from "../core/errors.ts";

/**
 * Returns `value`, a field that a successful response must contain. If it is undefined, null or an empty string,
 * throws an `upstream_error` that names `fieldName`, with `hint` as the next step.
 *
 * ```ts
 * const id = requireField({ id: "42" }.id, "order.id", "List the orders before retrying.");
 * ```
 */
export function requireField<T>(value: T, fieldName: string, hint: string): NonNullable<T> {
  if (value !== undefined && value !== null && value !== "") return value;
  throw upstream(`The API response has no ${fieldName}.`, hint);
}
