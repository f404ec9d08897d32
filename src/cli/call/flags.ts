/**
 * Derives a tool's flags from its input schema, and converts flag values to arguments.
 * @module
 */
import { toFlagName } from "../../codegen/reports/shell_usage.ts";
import type { Schema, ToolSpec } from "../../declaration/compiled.ts";
import { isRecord, parseJson } from "../../utils/json.ts";

/** Appended to a flag's name to read its value from a file. */
export const FILE_SUFFIX = "-file";

const NUMBER_PATTERN = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** A mounted server's schema may also have unions and local references. */
type ForeignSchema = Omit<Schema, "type"> & {
  type?: Schema["type"] | "null" | (Schema["type"] | "null")[];
  anyOf?: ForeignSchema[];
  oneOf?: ForeignSchema[];
  $ref?: string;
};

export interface ToolFlag {
  /** The parameter's name in the schema. */
  parameter: string;
  /** The flag's name, without the leading `--`. */
  name: string;
  /** It has no `type` if the parameter accepts several types. */
  schema: Schema;
  isRequired: boolean;
}

/** Resolves a local reference, and reduces a nullable type to its other member. */
function simplifySchema(schema: ForeignSchema | boolean, root: Schema, remainingDepth = 4): Schema {
  if (typeof schema !== "object" || remainingDepth === 0) return {};
  const { $ref, anyOf, oneOf, type, items, ...rest } = schema;
  const target = $ref?.split("/").slice(1).reduce<unknown>((node, key) => isRecord(node) ? node[key] : undefined, root);
  const members = (isRecord(target) ? [target as ForeignSchema] : anyOf ?? oneOf)?.filter(({ type }) =>
    type !== "null"
  );
  if (members?.length === 1) return { ...simplifySchema(members[0], root, remainingDepth - 1), ...rest };
  const types = [type].flat().filter((name) => name !== "null");
  return {
    ...rest,
    type: types.length === 1 ? types[0] : undefined,
    items: items && simplifySchema(items, root, remainingDepth - 1),
  };
}

export function listToolFlags({ inputSchema }: ToolSpec): ToolFlag[] {
  return Object.entries(inputSchema.properties ?? {}).map(([parameter, schema]) => ({
    parameter,
    name: toFlagName(parameter),
    schema: simplifySchema(schema, inputSchema),
    isRequired: inputSchema.required?.includes(parameter) ?? false,
  }));
}

/** Returns the flag for `name`, which may have `_` or `-` between its words. An exact parameter name takes precedence. */
export const findToolFlag = (flags: ToolFlag[], name: string): ToolFlag | undefined =>
  flags.find(({ parameter }) => parameter === name) ?? flags.find((flag) => flag.name === toFlagName(name));

export const getChoices = ({ schema }: ToolFlag): string[] | undefined => (schema.items ?? schema).enum?.map(String);

/** Text that is invalid for `type` is returned unchanged, so that the pipeline reports it. */
function convertValue(text: string, { type }: Schema = {}): unknown {
  if (type === "string") return text;
  if (type === "integer" || type === "number") return NUMBER_PATTERN.test(text) ? Number(text) : text;
  return parseJson(text) ?? text;
}

/** Returns the items if `text` is a JSON array of them, as opposed to one item. */
function parseItemArray(text: string, { type }: Schema = {}): unknown[] | undefined {
  const items = parseJson(text);
  if (!Array.isArray(items)) return;
  if (type === "array") return items.every(Array.isArray) ? items : undefined;
  return type !== "string" || items.every((item) => typeof item === "string") ? items : undefined;
}

/** Converts the values of every occurrence of `flag` to the parameter's argument. */
export function convertFlagValues(values: string[], { schema }: ToolFlag, { remote }: ToolSpec): unknown {
  if (schema.type !== "array") return convertValue(values[0], schema);
  // The pipeline splits a single string of ids or names at commas. It does not coerce a mounted tool's arguments.
  const isSingleString = values.length === 1 && schema.items?.type === "string" && !values[0].trim().startsWith("[");
  if (isSingleString && !remote) return values[0];
  return values.flatMap((text) => parseItemArray(text, schema.items) ?? [convertValue(text, schema.items)]);
}
