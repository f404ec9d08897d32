/**
 * The import rules: which layer may depend on which, where host APIs and platform names may appear, and no cycles.
 * @module
 */
import { scanModule } from "./imports.ts";

interface Layer {
  name: string;
  /** Matches the paths of its files. The first layer in `LAYERS` that matches a file contains it. */
  files: RegExp;
  /** The layers that it may import from directly. Their own dependencies are allowed too. */
  dependencies: string[];
  /** Whether it must not mention any platform. */
  isPlatformNeutral?: boolean;
}

const defineEngineLayer = (name: string, files: RegExp, dependencies: string[]): Layer => (
  { name, files, dependencies, isPlatformNeutral: true }
);

const LAYERS: Layer[] = [
  defineEngineLayer("utils", /^src\/utils\//, []),
  defineEngineLayer("declaration", /^src\/declaration\//, ["utils"]),
  defineEngineLayer("search", /^src\/search\//, ["declaration"]),
  defineEngineLayer("reports", /^src\/codegen\/reports\//, ["declaration"]),
  defineEngineLayer("codegen", /^src\/codegen\//, ["reports", "search"]),
  // These three modules assemble the rest of the engine. The other modules of core/ are what the engine is built on.
  defineEngineLayer("toolkit", /^src\/core\/(app|extend|toolkit)\.ts$/, ["pipeline"]),
  defineEngineLayer("core", /^src\/core\//, ["declaration"]),
  defineEngineLayer("storage", /^src\/storage\//, ["core"]),
  defineEngineLayer("http", /^src\/http\//, ["core"]),
  defineEngineLayer("markdown", /^src\/markdown\//, ["core"]),
  defineEngineLayer("files", /^src\/files\//, ["markdown"]),
  defineEngineLayer("handler", /^src\/handler\//, ["files", "search"]),
  defineEngineLayer("script", /^src\/script\//, ["core"]),
  defineEngineLayer("events", /^src\/events\//, ["storage"]),
  defineEngineLayer("pipeline", /^src\/pipeline\//, ["handler", "http", "events", "script"]),
  defineEngineLayer("mcp", /^src\/mcp\//, ["toolkit"]),
  defineEngineLayer("adapters", /^src\/adapters\//, ["toolkit"]),
  defineEngineLayer("oauth client", /^src\/auth\/client\//, ["core"]),
  { name: "curation", files: /^curation\//, dependencies: ["declaration"] },
  { name: "app factories", files: /^profiles\/\w+\/app\.ts$/, dependencies: ["profiles", "generated", "toolkit"] },
  { name: "profiles", files: /^profiles\//, dependencies: ["declaration"] },
  // Handlers are typed by the generated types, and the generated domains load the handlers, so none is registered by hand.
  { name: "generated types", files: /^generated\/\w+\/(api|tools|requests)\.ts$/, dependencies: [] },
  { name: "handlers", files: /^handlers\//, dependencies: ["generated types", "handler", "files"] },
  { name: "generated", files: /^generated\//, dependencies: ["handlers"] },
  {
    name: "sandbox",
    files: /^src\/sandbox\//,
    dependencies: ["oauth client", "handler", "files", "generated types", "profiles"],
  },
  { name: "library entry", files: /^mod\.ts$/, dependencies: ["app factories", "mcp"] },
  {
    name: "generator entry",
    files: /^src\/host\/generate\.ts$/,
    dependencies: ["codegen", "profiles", "generated"],
  },
  { name: "host", files: /^src\/host\//, dependencies: ["app factories", "mcp", "oauth client", "reports"] },
  { name: "oauth server", files: /^src\/auth\//, dependencies: ["host", "markdown"] },
  { name: "selftest suites", files: /^src\/selftest\/\w+\//, dependencies: ["selftest", "app factories"] },
  defineEngineLayer("selftest", /^src\/selftest\//, ["toolkit", "reports"]),
  { name: "cli", files: /^src\/cli\//, dependencies: ["oauth server", "sandbox", "selftest suites"] },
  { name: "deploy", files: /^deploy\//, dependencies: ["cli"] },
  { name: "examples", files: /^examples\//, dependencies: [] },
  { name: "scripts", files: /^(scripts\/|gen\.ts$)/, dependencies: ["deploy", "library entry", "generator entry"] },
  { name: "tests", files: /^tests\//, dependencies: ["scripts", "adapters", "curation", "examples"] },
];

/** The modules that may use `Deno` or import `node:*`. All others run on Node, Deno and workerd. */
const HOST_MODULES = [
  /^(gen\.ts$|deploy\/(cli|deno)\.ts$|examples\/|scripts\/|tests\/)/,
  /^src\/(cli\/|codegen\/command\.ts|host\/(listen|shutdown|file_system|path_resolver)\.ts|auth\/server\/(provider_loader|public_fetch)\.ts|storage\/(file|sqlite|deno_kv)\.ts)/,
  // Every build replaces this module with one that has no imports.
  /^src\/files\/pdf_cmaps\.ts$/,
];

/** Packages that only some modules may import, because users do not install them or a server must not load them. */
const RESTRICTED_PACKAGES: [specifier: RegExp, importers: RegExp][] = [
  [/^@larksuiteoapi\//, /^(profiles\/\w+\/capture\.ts|tests\/)/],
  [/^@babel\//, /^(src\/codegen\/(?!reports\/)|scripts\/)/],
  [/^@modelcontextprotocol\/client/, /^(src\/.*\/sdk_\w*client\.ts|scripts\/|tests\/|examples\/)/],
  [/^quickjs-wasi/, /^(src\/script\/|deploy\/worker\.ts)/],
  [/^postal-mime/, /^(src\/files\/mime_parser\.ts|tests\/)/],
  [/^markdown-exit/, /^src\/markdown\//],
  [/^ai(\/|$)/, /^(src\/adapters\/ai_sdk\.ts|tests\/|examples\/)/],
];

const PLATFORM_NAME = /feishu|lark|wecom|wechat|飞书|企业微信/i;

const findLayer = (file: string): Layer | undefined => LAYERS.find(({ files }) => files.test(file));

function canImport(importer: Layer, target: Layer): boolean {
  return importer === target ||
    LAYERS.some((layer) => importer.dependencies.includes(layer.name) && canImport(layer, target));
}

const resolveSpecifier = (file: string, specifier: string): string =>
  new URL(specifier, `file:///${file}`).pathname.slice(1);

function* checkModule(file: string, source: string, graph: Map<string, string[]>): Generator<string> {
  const layer = findLayer(file);
  if (!layer) return yield "belongs to no layer; add one to scripts/layers.ts";
  const { specifiers, usesDeno } = scanModule(source);
  const targets = specifiers.filter((specifier) => specifier.startsWith(".")).map((to) => resolveSpecifier(file, to));
  graph.set(file, targets);
  for (const target of targets) {
    const targetLayer = findLayer(target);
    if (!targetLayer || canImport(layer, targetLayer)) continue;
    yield `imports ${target}, but the layer "${layer.name}" may not depend on "${targetLayer.name}"`;
  }
  for (const [pattern, importers] of RESTRICTED_PACKAGES) {
    const restricted = specifiers.find((specifier) => pattern.test(specifier));
    if (restricted && !importers.test(file)) yield `imports ${restricted}, which is restricted to ${importers}`;
  }
  const hostApi = usesDeno ? "Deno" : specifiers.find((specifier) => specifier.startsWith("node:"));
  if (hostApi && !HOST_MODULES.some((pattern) => pattern.test(file))) yield `uses ${hostApi}, but is not a host module`;
  const platformName = layer.isPlatformNeutral && PLATFORM_NAME.exec(source.replaceAll("@mud/feishu-tools", ""))?.[0];
  if (platformName) yield `mentions "${platformName}", but the layer "${layer.name}" is platform-neutral`;
}

function findCycles(graph: ReadonlyMap<string, string[]>): string[][] {
  const visited = new Set<string>();
  function visitModule(file: string, importers: string[]): string[][] {
    if (importers.includes(file)) return [[...importers.slice(importers.indexOf(file)), file]];
    if (visited.has(file)) return [];
    visited.add(file);
    return [...new Set(graph.get(file))].flatMap((target) => visitModule(target, [...importers, file]));
  }
  return [...graph.keys()].flatMap((file) => visitModule(file, []));
}

/** Returns every violation in `sources`, which maps each module's path to its text. Type-only imports count. */
export function checkImports(sources: ReadonlyMap<string, string>): string[] {
  const graph = new Map<string, string[]>();
  const violations = [...sources].flatMap(([file, source]) =>
    [...checkModule(file, source, graph)].map((violation) => `${file} ${violation}`)
  );
  return [...violations, ...findCycles(graph).map((cycle) => `Import cycle: ${cycle.join(" -> ")}`)];
}
