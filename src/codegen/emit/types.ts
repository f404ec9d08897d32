import { parseType } from "../parse_types.ts";
import { formatType, getElementShape, getShapeByPath, sortEntries } from "../shape.ts";
import type { Surface } from "../surface.ts";
import { type FileMap, formatBlock, formatModule } from "./module.ts";

type Members = Record<string, string>;

const formatUnion = (names: readonly string[] = []): string => names.map((name) => `"${name}"`).join(" | ") || "never";

function formatTypeMap(name: string, comment: string, entries: Iterable<readonly [string, Members]>): string {
  const members = [...entries].map(([key, parts]) =>
    [key, `{ ${Object.entries(parts).map(([part, type]) => `${part}: ${type}`).join("; ")} }`] as const
  );
  const body = members.length > 0 ? formatBlock(members, "", ";") : "Record<never, never>";
  return `/** ${comment} */\nexport type ${name} = ${body};`;
}

function formatHandlerTypes({ tools, endpoints, views }: Surface): string {
  const handlerTools = tools.filter(({ declaration }) => declaration.handler);
  const codecs = new Map(tools.flatMap(({ codecs }) => codecs).map((codec) => [codec.name, codec]));
  const endpointIds = new Set([
    ...tools.flatMap(({ spec }) => spec.lookups),
    ...handlerTools.flatMap(({ spec }) => spec.calls),
  ]);
  [...codecs.values(), ...Object.values(views)].forEach(({ lookups }) => lookups?.forEach((id) => endpointIds.add(id)));

  const api = [...endpoints].filter(([id]) => endpointIds.has(id)).map(([id, { spec, request, response: reply }]) => {
    const items = spec.paging && getShapeByPath(reply, spec.paging.items);
    const item = items ? formatType(getElementShape(items)) : "never";
    return [id, {
      request: formatType(request),
      reply: formatType(reply),
      item,
      ...spec.writes && { writes: "true" },
    }] as const;
  });
  const handlers = handlerTools.map(({ spec, types }) => {
    const [args, result, header] = [types.args, types.result, types.header].map((shape) => formatType(shape));
    const calls = formatUnion([...spec.calls, ...spec.lookups]);
    const list = String(spec.list !== undefined);
    return [spec.name, { args, calls, list, result, header, ...spec.events && { events: "true" } }] as const;
  });
  return formatModule(
    formatTypeMap("Api", "The endpoints that handlers, codecs and views call.", api),
    formatTypeMap("Handlers", "Each handler's arguments, allowed endpoints and result.", handlers),
    formatTypeMap(
      "Codecs",
      "Each codec's allowed endpoints and resolved type.",
      sortEntries(codecs).map(([name, { lookups, yields }]) => [name, {
        calls: formatUnion(lookups),
        value: formatType(parseType(yields)),
      }]),
    ),
    formatTypeMap(
      "Views",
      "Each view's input type, allowed endpoints and output type.",
      Object.entries(views).map((
        [name, { takes, lookups, gives }],
      ) => [name, { takes, calls: formatUnion(lookups), gives }]),
    ),
  );
}

/** Emits `tools.ts`, the types for callers, and `api.ts`, the types for handlers, codecs and views. */
export function emitTypes(surface: Surface): FileMap {
  const tools = surface.tools.map(({ spec, types }) =>
    [spec.name, { input: formatType(types.input), output: formatType(types.output) }] as const
  );
  return new Map([
    ["tools.ts", formatModule(formatTypeMap("ToolTypes", "Each tool's arguments and result, by name.", tools))],
    ["api.ts", formatHandlerTypes(surface)],
  ]);
}
