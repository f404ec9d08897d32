import type { ReplyType } from "../../declaration/compiled.ts";
import type { Shape } from "../shape.ts";
import type { Surface } from "../surface.ts";
import { type FileMap, formatBlock, formatDataBlock, formatModule, formatTypeImport } from "./module.ts";

/** Emits the reply types of the endpoints that a read tool or a preset's tool calls, for the self-test. */
export function emitReplyTypes(surface: Surface): FileMap {
  if (surface.base) return new Map();
  const indexByDefinition = new Map<string, number>();

  function encodeShape(shape: Shape): ReplyType {
    switch (shape.kind) {
      case "string":
      case "number":
      case "boolean":
        return shape.kind;
      case "array":
        return [encodeShape(shape.item)];
      case "record":
        return { "*": encodeShape(shape.item) };
      case "object": {
        const fields = Object.entries(shape.fields)
          .map(([name, field]) => [shape.required.includes(name) ? `${name}!` : name, encodeShape(field)]);
        return indexByDefinition.getOrInsert(JSON.stringify(Object.fromEntries(fields)), indexByDefinition.size);
      }
      default:
        return "unknown";
    }
  }

  const endpointIds = new Set(
    surface.tools.filter(({ spec, declaration }) => spec.risk === "read" || declaration.presets)
      .flatMap(({ spec }) => [...spec.calls, ...spec.lookups]),
  );
  const endpoints = [...surface.endpoints].filter(([id]) => endpointIds.has(id))
    .map(([id, { response }]) => [id, encodeShape(response)] as const);
  const replyTypes = formatBlock([
    ["definitions", `[\n${[...indexByDefinition.keys()].join(",\n")}]`],
    ["endpoints", formatDataBlock(endpoints)],
  ]);
  return new Map([[
    "reply_types.ts",
    formatModule(formatTypeImport("ReplyTypes", surface), `export const replyTypes: ReplyTypes = ${replyTypes};`),
  ]]);
}
