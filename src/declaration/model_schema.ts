import { isRecord, parseJson } from "../utils/json.ts";
import type { Schema } from "./compiled.ts";

/** The property names that every model provider accepts. */
export const PROPERTY_NAME_PATTERN = /^[a-zA-Z0-9_.-]{1,64}$/;

const JSON_STRING_NOTE = "A JSON object, as a string.";

const isFreeformObject = ({ type, properties = {} }: Schema): boolean =>
  type === "object" && Object.keys(properties).length === 0;

function convertChild(schema: Schema): Schema {
  if (!isFreeformObject(schema)) return toModelSchema(schema);
  return { type: "string", description: [JSON_STRING_NOTE, schema.description].filter(Boolean).join(" ") };
}

/**
 * Returns a copy of an input schema in which each free-form object is a string of JSON. OpenAI's strict mode rejects an
 * object with arbitrary keys, and Gemini fills one with `{}`. A call may pass either the string or the object.
 */
export function toModelSchema(schema: Schema): Schema {
  const { items, properties } = schema;
  const convertedProperties = Object.entries(properties ?? {}).map(([name, child]) => [name, convertChild(child)]);
  return {
    ...schema,
    ...items && { items: convertChild(items) },
    ...properties && { properties: Object.fromEntries(convertedProperties) },
  };
}

/** Converts arguments that follow `toModelSchema(schema)` to `schema`. A string that is not a JSON object is kept. */
export function parseModelArguments(value: unknown, schema: Schema): unknown {
  const { items, properties } = schema;
  if (typeof value === "string" && isFreeformObject(schema)) return [parseJson(value)].find(isRecord) ?? value;
  if (Array.isArray(value) && items) return value.map((item) => parseModelArguments(item, items));
  if (!isRecord(value) || !properties) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, child]) => [name, parseModelArguments(child, properties[name] ?? {})]),
  );
}
