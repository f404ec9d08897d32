import type { SdkRoute } from "../../declaration/mod.ts";
import { getRequestShape } from "../sdk.ts";
import { formatType, type Shape, sortEntries } from "../shape.ts";
import type { Surface } from "../surface.ts";
import { type FileMap, formatDataBlock, formatModule, formatTypeImport } from "./module.ts";
import { buildSearchIndex } from "./search.ts";

/** Covers `path`, `query` and `body`, their fields, and one more level. Full depth would triple the file's size. */
const MAX_REQUEST_DEPTH = 3;

/** Formats a request type as the `schema_read` tool shows it. */
export const formatRequestType = (request: Shape): string => formatType(request, MAX_REQUEST_DEPTH);

/** Emits every API method, including those without a tool, and their search index. */
export function emitCatalog(surface: Surface): FileMap {
  // An extension omits the SDK's methods, which are in the base platform's catalog.
  const { base, endpoints, tools } = surface;
  const methods = base ? [] : surface.methods;
  const methodsById = new Map<string, SdkRoute & { request: Shape }>([
    ...[...methods].map(([id, method]) => [id, { ...method, request: getRequestShape(method) }] as const),
    ...[...endpoints].map(([id, { spec, request }]) => [id, { ...spec, request }] as const),
  ]);
  const rows = sortEntries(methodsById).map(([id, { http, route, request }]) => {
    const toolNames = tools.filter(({ spec }) => spec.calls.includes(id)).map(({ spec }) => spec.name);
    return [id, [http, route, formatRequestType(request), ...toolNames]] as const;
  });
  const index = buildSearchIndex(rows.map(([id]) => [[id.replace(/\.v\d+\./, " "), 3]]));
  return new Map([[
    "catalog.ts",
    formatModule(
      formatTypeImport("Catalog", surface),
      `export const methods: Catalog["methods"] = ${formatDataBlock(rows)};`,
      `export const index: string = ${index};`,
    ),
  ]]);
}
