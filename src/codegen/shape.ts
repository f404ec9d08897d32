import type { Path, Scalar, Schema } from "../declaration/mod.ts";

/** A simplified JSON type. A `view` is a type name that a `returns` declaration may use. */
export type Shape =
  | { kind: "string" | "number" | "boolean"; values?: readonly Scalar[] }
  | { kind: "unknown" | "bytes" }
  | { kind: "array" | "record"; item: Shape }
  | { kind: "view"; name: string }
  | ObjectShape;

export interface ObjectShape {
  kind: "object";
  fields: Record<string, Shape>;
  required: readonly string[];
}

export const UNKNOWN_SHAPE: Shape = { kind: "unknown" };

export function createObjectShape(fields: Record<string, Shape>, required: readonly string[] = []): ObjectShape {
  return { kind: "object", fields, required };
}

export const getFields = (shape: Shape | undefined): Record<string, Shape> =>
  shape?.kind === "object" ? shape.fields : {};

/** Returns the innermost element type of an array, or `shape` itself if it is not an array. */
export const getElementShape = (shape: Shape): Shape => shape.kind === "array" ? getElementShape(shape.item) : shape;

/** Returns the shape at `path`. As in `getByPath`, a path through an array returns an array. */
export function getShapeByPath(shape: Shape | undefined, path: Path): Shape | undefined {
  if (!shape || path.length === 0 || shape.kind === "unknown") return shape;
  if (shape.kind === "array") {
    const item = getShapeByPath(shape.item, path);
    return item && (item.kind === "array" ? item : { kind: "array", item });
  }
  return getShapeByPath(shape.kind === "record" ? shape.item : getFields(shape)[path[0]], path.slice(1));
}

/** Lists the dotted paths in `shape`, for name suggestions. */
export function listPaths(shape: Shape, maxDepth = 4): string[] {
  if (maxDepth === 0) return [];
  return Object.entries(getFields(getElementShape(shape)))
    .flatMap(([name, field]) => [name, ...listPaths(field, maxDepth - 1).map((path) => `${name}.${path}`)]);
}

/** Formats `shape` as a TypeScript type. Objects nested deeper than `maxDepth` become `object`. */
export function formatType(shape: Shape, maxDepth = Infinity): string {
  switch (shape.kind) {
    case "string":
    case "number":
    case "boolean":
      return shape.values?.map((value) => JSON.stringify(value)).join(" | ") ?? shape.kind;
    case "unknown":
      return "unknown";
    case "bytes":
      return "Blob";
    case "view":
      return `Views["${shape.name}"]["takes"]`;
    case "record":
      return `Record<string, ${formatType(shape.item, maxDepth)}>`;
    case "array": {
      const item = formatType(shape.item, maxDepth);
      return "values" in shape.item && shape.item.values ? `(${item})[]` : `${item}[]`;
    }
    case "object": {
      if (maxDepth === 0) return "object";
      const members = Object.entries(shape.fields).map(([name, field]) => {
        const key = /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
        return `${key}${shape.required.includes(name) ? "" : "?"}: ${formatType(field, maxDepth - 1)}`;
      });
      return members.length === 0 ? "Record<string, unknown>" : `{ ${members.join("; ")} }`;
    }
  }
}

/** Converts `shape` to an output schema. No field is required, since results omit empty fields. */
export function createOutputSchema(shape: Shape): Schema {
  switch (shape.kind) {
    case "string":
    case "number":
    case "boolean":
      return { type: shape.kind };
    case "array":
      return { type: "array", items: createOutputSchema(shape.item) };
    case "record":
      return { type: "object" };
    case "object":
      return { type: "object", properties: mapValues(shape.fields, createOutputSchema) };
    default:
      return {};
  }
}

export function mapValues<T, U>(
  source: Readonly<Record<string, T>>,
  transform: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(source).map(([key, value]) => [key, transform(value, key)]));
}

/** Sorts `entries` by key in code-unit order, which does not depend on the locale. */
export function sortEntries<T>(entries: Iterable<readonly [string, T]>): (readonly [string, T])[] {
  return [...entries].sort(([a], [b]) => a < b ? -1 : a > b ? 1 : 0);
}
