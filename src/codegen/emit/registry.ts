import { extractRoutingLine, getDomain, LISTED_PRESETS } from "../../declaration/mod.ts";
import { sortEntries } from "../shape.ts";
import { isSharedCode } from "../sources.ts";
import type { Surface } from "../surface.ts";
import type { CompiledTool } from "../tools.ts";
import { type FileMap, formatBlock, formatDataBlock, formatModule, formatTypeImport } from "./module.ts";

const groupToolsByDomain = (tools: readonly CompiledTool[]): Map<string, CompiledTool[]> =>
  Map.groupBy(tools, ({ spec }) => getDomain(spec.name));

const isListed = ({ declaration: { role, presets = [] } }: CompiledTool): boolean =>
  role !== "events" &&
  ((role !== undefined && role !== "script") || presets.some((preset) => LISTED_PRESETS.includes(preset)));

/** Formats a lazy import for each included code key, for a file that is `depth` directories below the project root. */
function formatCodeLoaders(
  { code }: Surface,
  depth: number,
  shouldInclude: (key: string) => boolean,
): [string, string][] {
  return sortEntries(code).filter(([key]) => shouldInclude(key))
    .map(([key, { file, value }]) => [key, `() => import("${"../".repeat(depth)}${file}").then((m) => m.${value})`]);
}

function formatDomainModule(tools: CompiledTool[], surface: Surface): string {
  const endpointIds = new Set(tools.flatMap(({ spec }) => [...spec.calls, ...spec.lookups]));
  const codeKeys = new Set(tools.flatMap(({ spec }) => spec.uses));
  const loaders = formatCodeLoaders(surface, 3, (key) => codeKeys.has(key));
  const specs = [...surface.endpoints].filter(([id]) => endpointIds.has(id)).map(([id, { spec }]) =>
    [id, spec] as const
  );
  const formatToolSpec = (tool: CompiledTool): string =>
    isListed(tool) ? `listed["${tool.spec.name}"]` : JSON.stringify(tool.spec);
  const domain = formatBlock([
    ["tools", formatBlock(tools.map((tool) => [tool.spec.name, formatToolSpec(tool)]), "  ")],
    ["endpoints", formatDataBlock(specs, "  ")],
    ["code", formatBlock(loaders, "  ")],
  ]);
  return formatModule(
    formatTypeImport("DomainSpec", surface, 3) +
      (tools.some(isListed) ? '\nimport { tools as listed } from "../listed.ts";' : ""),
    `const domain: DomainSpec = ${domain};`,
    "export default domain;",
  );
}

/**
 * Emits the registry and one module per domain. Each `import()` has a literal specifier, so that bundlers can resolve
 * it.
 */
export function emitRegistry(surface: Surface): FileMap {
  const domains = [...groupToolsByDomain(surface.tools)];
  const metadata = surface.tools.map(({ spec: { name, risk, identities }, declaration: { presets, role, needs } }) =>
    [name, { risk, identities, presets, role, needs }] as const
  );
  const registry = formatBlock([
    ["contracts", formatDataBlock(metadata, "  ")],
    ["domains", formatBlock(domains.map(([name]) => [name, `() => import("./domains/${name}.ts")`]), "  ")],
    [
      "routing",
      formatDataBlock(domains.map(([name]) => [name, extractRoutingLine(surface.assets.guides.get(name) ?? "")]), "  "),
    ],
    ["listed", "listed"],
    ...["search", "manual", "catalog", "shared", "translations"].map((part) =>
      [part, `() => import("./${part}.ts")`] as const
    ),
  ]);
  return new Map([
    [
      "registry.ts",
      formatModule(
        `${formatTypeImport("Registry", surface)}\nimport { tools as listed } from "./listed.ts";`,
        `/** Every tool of the platform. */\nexport const registry: Registry = ${registry};`,
      ),
    ],
    [
      "listed.ts",
      formatModule(
        formatTypeImport("DomainSpec", surface),
        `export const tools: DomainSpec["tools"] = ${
          formatDataBlock(surface.tools.filter(isListed).map(({ spec }) => [spec.name, spec]))
        };`,
      ),
    ],
    [
      "translations.ts",
      formatModule(
        formatTypeImport("Translations", surface),
        `export const translations: Translations = ${formatDataBlock(sortEntries(surface.assets.translations))};`,
      ),
    ],
    [
      "shared.ts",
      formatModule(
        formatTypeImport("DomainSpec", surface),
        `export const code: DomainSpec["code"] = ${formatBlock(formatCodeLoaders(surface, 2, isSharedCode))};`,
      ),
    ],
    ...domains.map(([name, tools]) => [`domains/${name}.ts`, formatDomainModule(tools, surface)] as const),
  ]);
}
