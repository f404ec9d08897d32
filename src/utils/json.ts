/** A JSON primitive other than null. */
export type Scalar = string | number | boolean;
/** Any JSON value. */
export type Json = Scalar | null | readonly Json[] | { readonly [key: string]: Json | undefined };
/** An object whose values are unvalidated. */
export type UnknownRecord = Record<string, unknown>;
/** The keys that lead to a nested value. */
export type Path = readonly string[];

/** Whether a value is an object and not an array. */
export function isRecord(value: unknown): value is UnknownRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns the value at `path`. If the path crosses an array, returns the values from all of its items. */
export function getByPath(source: unknown, path: Path): unknown {
  let value = source;
  for (let depth = 0; depth < path.length; depth++) {
    if (Array.isArray(value)) return value.flatMap((item) => getByPath(item, path.slice(depth)) ?? []);
    if (!isRecord(value)) return undefined;
    value = value[path[depth]];
  }
  return value;
}

/** Returns a copy of `target` with `value` at the path. Only the objects on that path are copied. */
export function setByPath<T extends object>(target: T, [key, ...rest]: Path, value: unknown): T {
  const child = (target as UnknownRecord)[key];
  return { ...target, [key]: rest.length === 0 ? value : setByPath(isRecord(child) ? child : {}, rest, value) };
}

/** Whether `value` is undefined, null, or an empty string, array or object. */
export function isEmpty(value: unknown): boolean {
  if (value === undefined || value === null || value === "") return true;
  return typeof value === "object" && Object.keys(value).length === 0;
}

/** Parses `text`, or returns undefined if it is not valid JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Compares the serialized values, so the order of keys matters. */
export const isSameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Serializes `value` with an indent of two spaces and a final newline. */
export const formatJsonFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
