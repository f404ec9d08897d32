import type { Path, Schema, UnknownRecord } from "../../declaration/mod.ts";
import { toSnakeCase } from "../reports/envelope.ts";
import { isSameJson } from "../../utils/json.ts";

/** One difference between a reviewed value and the declared one. */
export interface Change {
  /** True if a model can see or do more, or if a request changes. */
  widens: boolean;
  description: string;
}

/** How to report a change to one field. */
export interface FieldRule {
  /** The field's name in the report. */
  label: string;
  /** True if every change to the field is ranked as widening, or a predicate on the old and new values. */
  widens: boolean | ((before: never, after: never) => boolean);
  /** Formats a value of the field. The default is JSON. */
  format?: (value: never) => string;
}

/** Rules by field name. `null` marks a field whose changes the caller reports itself. */
export type FieldRules<T> = { [Key in keyof T]?: FieldRule | null };

/** How to report additions to and removals from a set of strings. */
export interface SetRule<T> {
  getMembers(source: T): readonly string[];
  addedText: string;
  removedText: string;
  /** Which kinds of change are ranked as widening. */
  widensOn: "addition" | "both" | "neither";
}

export const formatPath = (path: Path): string => path.join(".") || "the handler's result";

/** Returns the distinct members of `items` that are not in `excluded`. */
export const subtractItems = (items: readonly string[], excluded: readonly string[]): string[] =>
  [...new Set(items)].filter((item) => !excluded.includes(item));

/** Returns `[key, old value, new value]` for each key that both maps have. */
export function listCommonEntries<T>(before: ReadonlyMap<string, T>, after: ReadonlyMap<string, T>): [string, T, T][] {
  return [...after].filter(([key]) => before.has(key)).map(([key, value]) => [key, before.get(key)!, value]);
}

/** Lists every field of `schema` by dotted name. An array field is listed twice: as the array, then as its item. */
export function listSchemaFields({ items, properties = {} }: Schema, name = ""): [name: string, schema: Schema][] {
  const children: [string, Schema][] = items
    ? [[name, items]]
    : Object.entries(properties).map(([key, schema]) => [name ? `${name}.${key}` : key, schema]);
  return children.flatMap(([childName, schema]) => [[childName, schema], ...listSchemaFields(schema, childName)]);
}

export const listFieldNames = (schema: Schema): string[] => listSchemaFields(schema).map(([name]) => name);

export function* compareSets<T>(before: T, after: T, rules: readonly SetRule<T>[]): Generator<Change> {
  for (const { getMembers, addedText, removedText, widensOn } of rules) {
    const added = subtractItems(getMembers(after), getMembers(before));
    const removed = subtractItems(getMembers(before), getMembers(after));
    if (added.length > 0) yield { widens: widensOn !== "neither", description: `${addedText} ${added.join(", ")}` };
    if (removed.length > 0) yield { widens: widensOn === "both", description: `${removedText} ${removed.join(", ")}` };
  }
}

/** Yields a change if `before` and `after` differ. `undefined` means that the field is absent. */
export function* compareValues(before: unknown, after: unknown, rule: FieldRule): Generator<Change> {
  if (isSameJson(before, after)) return;
  const { label, widens, format = JSON.stringify } = rule;
  const [oldText, newText] = [before, after].map((value) => value === undefined ? "" : format(value as never));
  yield {
    widens: typeof widens === "boolean" ? widens : widens(before as never, after as never),
    description: before === undefined
      ? `${label} set to ${newText}`
      : after === undefined
      ? `${label} removed (was ${oldText})`
      : `${label} changed from ${oldText} to ${newText}`,
  };
}

/**
 * Compares every field of two objects, and starts each description with `prefix`. A field without a rule is reported
 * under its key and ranked as widening, so a new field is never missed.
 */
export function* compareFields(
  before: object,
  after: object,
  { rules = {}, prefix = "" }: { rules?: Partial<Record<string, FieldRule | null>>; prefix?: string },
): Generator<Change> {
  const rulesByKey = new Map(Object.entries(rules).map(([key, rule]) => [toSnakeCase(key), rule]));
  for (const key of Object.keys({ ...before, ...after })) {
    const rule = rulesByKey.get(toSnakeCase(key));
    if (rule === null) continue;
    const [oldValue, newValue] = [before, after].map((source) => (source as UnknownRecord)[key]);
    yield* compareValues(oldValue, newValue, { widens: true, ...rule, label: prefix + (rule?.label ?? key) });
  }
}
