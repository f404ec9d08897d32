/**
 * Emits the SDK's request types as data, for a sandbox to validate requests with. They are the SDK's alone: a type from
 * a declaration would make the sandbox accept that declaration's mistakes.
 * @module
 */
import { getRouteKey } from "../../utils/route.ts";
import { type Shape, sortEntries } from "../shape.ts";
import type { Surface } from "../surface.ts";
import { type FileMap, formatBlock, formatModule } from "./module.ts";

const TYPE_DECLARATION =
  `/** A JSON type. An array holds its item type, and the name of a required field ends with "!". */
export type FieldType = "string" | "number" | "boolean" | "object" | "unknown" | [FieldType] | { [name: string]: FieldType };`;

/** Formats `shape` as a `FieldType`. Each distinct object type is added to `constantNames` once, keyed by its text. */
function formatFieldType(shape: Shape, constantNames: Map<string, string>): string {
  switch (shape.kind) {
    case "string":
    case "number":
    case "boolean":
      return `"${shape.kind}"`;
    case "record":
      return '"object"';
    case "array":
      return `[${formatFieldType(shape.item, constantNames)}]`;
    case "object": {
      const members = Object.entries(shape.fields).map(([name, field]) =>
        `${JSON.stringify(shape.required.includes(name) ? `${name}!` : name)}:${formatFieldType(field, constantNames)}`
      );
      if (members.length === 0) return '"object"';
      const text = `{${members}}`;
      if (!constantNames.has(text)) constantNames.set(text, `t${constantNames.size}`);
      return constantNames.get(text)!;
    }
    default:
      return '"unknown"';
  }
}

/** Emits the query and body types of each SDK method whose route a tool calls. */
export function emitRequestTypes({ base, methods, endpoints }: Surface): FileMap {
  if (base || methods.size === 0) return new Map();
  const methodsByRoute = new Map(
    [...methods.values()].map((method) => [getRouteKey(`${method.http} ${method.route}`), method]),
  );
  const constantNames = new Map<string, string>();
  const formatPart = (shape?: Shape): string => shape ? formatFieldType(shape, constantNames) : "{}";
  const rows = new Map(
    sortEntries(endpoints).flatMap(([id, { spec }]) => {
      const key = getRouteKey(`${spec.http} ${spec.route}`);
      const method = methods.get(id) ?? methodsByRoute.get(key);
      return method ? [[key, `{ query: ${formatPart(method.query)}, body: ${formatPart(method.body)} }`] as const] : [];
    }),
  );
  return new Map([[
    "requests.ts",
    formatModule(
      TYPE_DECLARATION,
      [...constantNames].map(([text, name]) => `const ${name}: FieldType = ${text};`).join("\n"),
      `export const requestTypes: Record<string, Record<"query" | "body", FieldType>> = ${formatBlock(rows)};`,
    ),
  ]]);
}
