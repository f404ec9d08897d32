import type { CodecDeclaration, Param, ParamKind, ParamSpec, Schema } from "../declaration/mod.ts";
import { parseType } from "./parse_types.ts";
import { createObjectShape, mapValues, type Shape, UNKNOWN_SHAPE } from "./shape.ts";

export type Params = Readonly<Record<string, Param>>;

const SCHEMA_TYPES: Record<ParamKind, Schema["type"]> = {
  text: "string",
  id: "string",
  choice: "string",
  cell: "string",
  integer: "integer",
  number: "number",
  boolean: "boolean",
  list: "array",
  object: "object",
  record: "object",
};

const filterParamNames = (params: Params, predicate: (param: Param) => unknown): string[] =>
  Object.keys(params).filter((name) => predicate(params[name]));

/**
 * Returns a parameter's JSON Schema. Length limits are enforced but omitted, since they rarely matter and cost tokens.
 */
export function createInputSchema({ declaration }: Param): Schema {
  const { kind, description, values, item, fields, min, max } = declaration;
  const required = fields && filterParamNames(fields, (field) => !field.declaration.optional);
  return {
    type: SCHEMA_TYPES[kind],
    description,
    enum: values && Object.keys(values),
    default: declaration.default,
    ...((kind === "integer" || kind === "number") && { minimum: min, maximum: max }),
    items: item && createInputSchema(item),
    properties: fields && mapValues(fields, createInputSchema),
    required: required?.length ? required : undefined,
  };
}

/** Returns a parameter's spec, without bindings. */
export function createParamSpec({ declaration }: Param): ParamSpec {
  const { kind, optional, min, max, values, item, fields, codec } = declaration;
  return {
    kind,
    required: !optional || undefined,
    default: declaration.default,
    min,
    max,
    values,
    item: item && createParamSpec(item),
    fields: fields && mapValues(fields, createParamSpec),
    codec: codec && { name: codec.name, options: codec.options, implied: codec.implied },
  };
}

/** Returns true if a parameter always has a value after defaults and implied codecs are applied. */
export const isAlwaysSet = ({ declaration }: Param): boolean =>
  !declaration.optional || declaration.default !== undefined || declaration.codec?.implied === true;

/** Returns an argument's type, as a caller passes it (`input`) or as a handler receives it (`resolved`). */
export function getArgumentShape({ declaration }: Param, stage: "input" | "resolved"): Shape {
  const { kind, codec, values = {}, item, fields = {} } = declaration;
  if (codec && stage === "resolved") return parseType(codec.yields);
  switch (kind) {
    case "text":
    case "id":
      return { kind: "string" };
    case "integer":
    case "number":
      return { kind: "number" };
    case "boolean":
      return { kind };
    case "cell":
      return UNKNOWN_SHAPE;
    case "record":
      return { kind, item: UNKNOWN_SHAPE };
    case "list":
      return { kind: "array", item: getArgumentShape(item!, stage) };
    case "choice": {
      const literals = stage === "input" ? Object.keys(values) : Object.values(values);
      return { kind: typeof literals[0] as "string" | "number" | "boolean", values: literals };
    }
    case "object":
      return createObjectShape(
        mapValues(fields, (field) => getArgumentShape(field, stage)),
        filterParamNames(fields, (field) => stage === "input" ? !field.declaration.optional : isAlwaysSet(field)),
      );
  }
}

/** Returns `param` and all of its nested parameters. */
export function flattenParam(param: Param): Param[] {
  const { item, fields = {} } = param.declaration;
  return [param, ...[...Object.values(fields), ...(item ? [item] : [])].flatMap(flattenParam)];
}

export const listCodecs = (param: Param): CodecDeclaration[] =>
  flattenParam(param).flatMap(({ declaration }) => declaration.codec ?? []);
