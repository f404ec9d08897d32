import { Validator } from "@cfworker/json-schema";
import { isRecord, type Schema, type UnknownRecord } from "../declaration/mod.ts";
import type { ErrorReporter } from "./diagnostics.ts";
import { PROPERTY_NAME_PATTERN } from "../declaration/model_schema.ts";

const UNSUPPORTED_KEYWORDS = ["anyOf", "oneOf", "allOf", "$ref", "$schema", "const", "patternProperties"];

function* findUnsupportedFeatures(schema: Schema, path: string): Generator<string> {
  for (const keyword of UNSUPPORTED_KEYWORDS) if (keyword in schema) yield `${path} uses ${keyword}`;
  if (typeof schema.type !== "string") yield `${path} has no single type`;
  if (schema.enum?.length === 0) yield `${path} has an empty enum`;
  if (schema.enum?.some((value) => /^-?\d+$/.test(value))) yield `${path} has a numeric enum`;
  if (schema.type === "array" && !schema.items) yield `${path} is an array without items`;
  if (schema.items) yield* findUnsupportedFeatures(schema.items, `${path}[]`);
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    if (!PROPERTY_NAME_PATTERN.test(name)) yield `${path} has a property named "${name}"`;
    yield* findUnsupportedFeatures(property, `${path}.${name}`);
  }
}

/**
 * Adds `additionalProperties: false`, for validation. Served schemas omit it because some model providers reject it.
 */
function createStrictSchema(schema: Schema): UnknownRecord {
  const { items, properties } = schema;
  const strictProperties = Object.entries(properties ?? {}).map((
    [name, property],
  ) => [name, createStrictSchema(property)]);
  return JSON.parse(JSON.stringify({
    ...schema,
    items: items && createStrictSchema(items),
    ...(properties && { properties: Object.fromEntries(strictProperties), additionalProperties: false }),
  }));
}

/** Reports features of `schema` that model providers reject, and an `example` that is invalid. */
export function checkSchema(
  schema: Schema,
  { example, oneOf = [], someOf = [] }: { example: unknown } & Partial<Record<"oneOf" | "someOf", ParameterGroups>>,
  reportError: ErrorReporter,
): void {
  const unsupportedFeatures = [...findUnsupportedFeatures(schema, "parameters")];
  for (const problem of unsupportedFeatures) {
    reportError(
      "refusedSchema",
      `Model providers reject the schema: ${problem}.`,
      "Use ASCII property names and non-numeric choices.",
    );
  }
  if (unsupportedFeatures.length > 0) return;
  const { errors } = new Validator(createStrictSchema(schema), { shortCircuit: false }).validate(
    JSON.parse(JSON.stringify(example ?? null)),
  );
  const countArguments = (group: readonly string[]): number =>
    group.filter((name) => isRecord(example) && name in example).length;
  const problems = [
    ...errors.length > 0 ? [errors.map(({ error }) => error).join(" ").slice(0, -1)] : [],
    ...oneOf.filter((group) => countArguments(group) !== 1).map((group) =>
      `it requires exactly one of ${group.join(", ")}`
    ),
    ...someOf.filter((group) => countArguments(group) === 0).map((group) =>
      `it requires at least one of ${group.join(", ")}`
    ),
  ];
  for (const problem of problems) {
    reportError("invalidExample", `The example is invalid: ${problem}.`, "Correct the example.");
  }
}

type ParameterGroups = readonly (readonly string[])[];
