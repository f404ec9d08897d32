/**
 * Converts any JSON Schema to the subset that every model provider accepts. Only the model sees the result: arguments
 * are validated against the original.
 * @module
 */
import type { Schema } from "../../declaration/compiled.ts";
import { createArgumentsError } from "../../pipeline/arguments.ts";
import { isRecord, type Json, type UnknownRecord } from "../../utils/json.ts";
import { computeFingerprint } from "../../utils/digest.ts";
import { truncateText } from "../../utils/text.ts";
import { PROPERTY_NAME_PATTERN } from "../../declaration/model_schema.ts";

const TYPES = ["string", "integer", "number", "boolean", "array", "object"] as const;
const MAX_ALIAS_STEM_LENGTH = 40;
/** References can expand a small schema exponentially, so the node count is limited as well as the depth. */
const LIMITS = { nodes: 2000, depth: 24, description: 1000 };

interface ConversionState {
  root: UnknownRecord;
  nodeCount: number;
}

const toArray = (value: unknown): unknown[] => Array.isArray(value) ? value : [];
const removeDuplicates = <T>(items: T[]): T[] => [...new Set(items)];
const joinSentences = (...parts: unknown[]): string | undefined =>
  removeDuplicates(parts.filter((part) => typeof part === "string" && part)).join(" ") || undefined;

function resolveReference(reference: string, root: UnknownRecord): unknown {
  if (!/^#(\/|$)/.test(reference)) return;
  return reference.split("/").slice(1).map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce<unknown>((node, key) => (node as UnknownRecord | undefined)?.[key], root);
}

/** Merges the schemas of an `allOf`. For each keyword, the first schema that sets it takes precedence. */
function mergeIntersection(parts: Schema[]): Schema {
  const merged: Schema = Object.assign({}, ...parts.toReversed());
  if (!merged.properties) return merged;
  const properties = Object.assign({}, ...parts.map((part) => part.properties).toReversed());
  return { ...merged, properties, required: removeDuplicates(parts.flatMap(({ required = [] }) => required)) };
}

/** Merges a union into one schema of the first branch's type, which allows what any branch of that type allows. */
function mergeUnion(branches: Schema[]): Schema {
  const [first, ...rest] = branches.filter(({ type }) => type);
  if (!first) return {};
  const sameTypeBranches = [first, ...rest.filter(({ type }) => type === first.type)];
  const merged = { ...first };
  const otherTypes = removeDuplicates(rest.map(({ type }) => type).filter((type) => type !== first.type));
  merged.enum = sameTypeBranches.every((schema) => schema.enum)
    ? removeDuplicates(sameTypeBranches.flatMap((schema) => schema.enum!))
    : undefined;
  if (first.type === "object") {
    const fields = Map.groupBy(
      sameTypeBranches.flatMap(({ properties = {} }) => Object.entries(properties)),
      ([name]) => name,
    );
    merged.properties = Object.fromEntries(
      [...fields].map(([name, entries]) => [name, mergeUnion(entries.map(([, schema]) => schema))]),
    );
    merged.required = first.required?.filter((name) =>
      sameTypeBranches.every(({ required }) => required?.includes(name))
    );
  }
  const otherTypesNote = otherTypes.length > 0 && `Also takes: ${otherTypes.join(", ")}.`;
  return omitUndefined({
    ...merged,
    description: joinSentences(...sameTypeBranches.map(({ description }) => description), otherTypesNote),
  });
}

const omitUndefined = (schema: Schema): Schema =>
  Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));

/** Defaults a missing `type`, or the missing `items` of an array, to string. */
const applyDefaultType = (schema: Schema): Schema =>
  schema.type === "array" ? { items: { type: "string" }, ...schema } : { type: "string", ...schema };

/** Converts the keywords of `node` other than `$ref`, `allOf`, `anyOf` and `oneOf`. */
function convertOwnKeywords(node: UnknownRecord, convertChild: (child: unknown) => Schema): Schema {
  const values = ("const" in node ? [node.const] : toArray(node.enum)).filter((value) => value !== null);
  const impliedType = node.properties ? "object" : node.items ? "array" : typeof values[0];
  const [type, ...otherTypes] = [node.type ?? impliedType].flat().flatMap((name) =>
    TYPES.filter((supportedType) => supportedType === name)
  );
  const isStringEnum = type === "string" &&
    values.every((value) => typeof value === "string" && !/^-?\d+$/.test(value));
  const fields = Object.entries(isRecord(node.properties) ? node.properties : {})
    .filter(([, field]) => field !== false);
  const items = [node.items ?? [], toArray(node.prefixItems)].flat().filter(isRecord);
  const toNumber = (value: unknown): number | undefined => typeof value === "number" ? value : undefined;
  return omitUndefined({
    type,
    description: joinSentences(
      typeof node.description === "string" && truncateText(node.description, LIMITS.description),
      values.length > 0 && !isStringEnum && `One of ${values.map((value) => JSON.stringify(value)).join(", ")}.`,
      otherTypes.length > 0 && `Also takes: ${otherTypes.join(", ")}.`,
    ),
    enum: values.length > 0 && isStringEnum ? values as string[] : undefined,
    default: (node.default ?? undefined) as Json | undefined,
    minimum: toNumber(node.minimum),
    maximum: toNumber(node.maximum),
    items: type === "array" && items.length > 0 ? applyDefaultType(mergeUnion(items.map(convertChild))) : undefined,
    ...type === "object" && {
      properties: Object.fromEntries(fields.map(([name, field]) => [name, applyDefaultType(convertChild(field))])),
      required: toArray(node.required).filter((name) => typeof name === "string"),
    },
  });
}

function convertNode(node: unknown, state: ConversionState, ancestors: readonly unknown[]): Schema {
  if (!isRecord(node)) return {};
  if (ancestors.includes(node)) return { type: node.type === "array" ? "array" : "object" };
  if (state.nodeCount++ > LIMITS.nodes || ancestors.length > LIMITS.depth) {
    throw new RangeError("it is too large or nested too deeply");
  }
  const convertChild = (child: unknown): Schema => convertNode(child, state, [...ancestors, node]);
  const target = typeof node.$ref === "string" ? resolveReference(node.$ref, state.root) : {};
  if (target === undefined && String(node.$ref).match(/^[^#]|^#\//)) {
    throw new RangeError("it has an external or unresolvable $ref");
  }
  const unions = [node.anyOf, node.oneOf].map((branches) => mergeUnion(toArray(branches).map(convertChild)));
  return mergeIntersection([
    convertOwnKeywords(node, convertChild),
    ...node.$ref ? [convertChild(target)] : [],
    ...toArray(node.allOf).map(convertChild),
    ...unions,
  ]);
}

/** Returns `name` if model providers accept it, and otherwise an alias that depends only on `name`. */
function toPortableName(name: string): string {
  if (PROPERTY_NAME_PATTERN.test(name)) return name;
  return `${name.replace(/[^\w.-]/g, "").slice(0, MAX_ALIAS_STEM_LENGTH) || "field"}_${computeFingerprint(name)}`;
}

/** Removes what providers reject: keywords that do not apply to the type, and `required` names with no property. */
function normalizeSchema({ properties = {}, required = [], items, enum: enumValues, ...rest }: Schema): Schema {
  if (rest.type === "array") return { ...rest, items: normalizeSchema(applyDefaultType(items ?? {})) };
  if (rest.type !== "object") return omitUndefined({ ...rest, enum: rest.type === "string" ? enumValues : undefined });
  const fields = Object.entries(properties).map(([name, field]) => [name, normalizeSchema(field)]);
  const declaredRequired = required.filter((name) => Object.hasOwn(properties, name));
  return omitUndefined({
    ...rest,
    properties: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    required: declaredRequired.length > 0 ? declaredRequired : undefined,
  });
}

/** Replaces each property name that model providers reject with its alias, and states the name in the description. */
export function aliasPropertyNames(schema: Schema): Schema {
  const { items, properties, required } = schema;
  const fields = Object.entries(properties ?? {}).map(([name, field]) => {
    const alias = toPortableName(name);
    const description = joinSentences(alias !== name && `The parameter "${truncateText(name)}".`, field.description);
    return [alias, aliasPropertyNames({ ...field, description })];
  });
  return omitUndefined({
    ...schema,
    items: items && aliasPropertyNames(items),
    properties: properties && Object.fromEntries(fields),
    required: required?.map(toPortableName),
  });
}

/** Replaces the aliases in `value` with the property names of `schema`. Throws if a property has both. */
export function restorePropertyNames(value: unknown, { items, properties }: Schema): unknown {
  if (Array.isArray(value) && items) return value.map((item) => restorePropertyNames(item, items));
  if (!isRecord(value) || !properties) return value;
  const namesByAlias = new Map(Object.keys(properties).map((name) => [toPortableName(name), name]));
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => {
      const name = namesByAlias.get(key) ?? key;
      if (name !== key && Object.hasOwn(value, name)) {
        throw createArgumentsError([`${key} and ${truncateText(name)} are the same parameter; pass only one`]);
      }
      return [name, Object.hasOwn(properties, name) ? restorePropertyNames(child, properties[name]) : child];
    }),
  );
}

/** Converts a tool's input schema to the portable subset, except its names. Throws a `RangeError` if it cannot. */
export function simplifySchema(root: unknown): Schema {
  if (!isRecord(root) || (root.type ?? "object") !== "object") throw new RangeError("its type is not object");
  const { properties = {}, required } = normalizeSchema({
    ...convertNode(root, { root, nodeCount: 0 }, []),
    type: "object",
  });
  return omitUndefined({ type: "object", properties, required });
}
