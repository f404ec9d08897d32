/**
 * Compares the sandbox's route facts with Feishu's reference, for every route that it serves or that a preset tool
 * calls. Usage: `sandbox_facts.ts FEISHU_ENDPOINTS_JSONL [--write]`. With `--write`, it rewrites the tables.
 * @module
 */
import { feishuPlatform } from "../profiles/feishu/app.ts";
import { loadManifest } from "../src/core/manifest.ts";
import { FIELD_SCOPES } from "../src/sandbox/feishu/gateway/field_scope_table.ts";
import { UNDOCUMENTED_ROUTES } from "../src/sandbox/feishu/gateway/manual_tables.ts";
import { DOCUMENTED_ROUTES } from "../src/sandbox/feishu/gateway/route_table.ts";
import { createSandbox } from "../src/sandbox/mod.ts";
import { getRouteKey } from "../src/utils/route.ts";

/** One line of the reference's JSONL file. */
interface Page {
  method: string;
  route: string;
  tokens?: string[];
  scopes?: string[];
  rate?: string[];
  fieldScopes?: Record<string, string[]>;
}

const normalizeRoute = (route: string): string => getRouteKey(route.replace("/open-apis", ""));
const formatRow = (...cells: string[][]): string =>
  cells.map((cell) => [...new Set(cell)].join(" ")).join(" | ").trim();
const splitRows = (table: string): string[] => table.trim().split("\n");

/** If several pages document a route, a request that any of them allows is allowed. */
function formatRouteRow(route: string, pages: Page[]): string {
  const identities = pages.flatMap(({ tokens = ["tenant", "user"] }) => tokens);
  return formatRow([route], identities, pages[0].rate ?? [], pages.flatMap(({ scopes = [] }) => scopes));
}

function formatFieldScopeRows(route: string, [{ fieldScopes = {} }]: Page[]): string[] {
  return [...Map.groupBy(Object.keys(fieldScopes), (path) => fieldScopes[path].toSorted().join(" "))]
    .map(([scopes, paths]) => formatRow([route], paths.map((path) => path.replace(/^data\./, "")), [scopes]));
}

async function listRequiredRoutes(): Promise<string[]> {
  const { tools, endpoints } = await loadManifest(feishuPlatform);
  const presetRoutes = tools.filter(({ name }) => feishuPlatform.registry.contracts[name].presets)
    .flatMap(({ calls, lookups }) => [...calls, ...lookups])
    .map((id) => `${endpoints[id].http} ${endpoints[id].route}`);
  const getSortKey = (route: string): string => route.split(" ").reverse().join(" ");
  return [...new Set([...createSandbox().routes, ...presetRoutes].map(normalizeRoute))]
    .sort((a, b) => getSortKey(a) < getSortKey(b) ? -1 : 1);
}

const [referencePath, flag] = Deno.args;
const pagesByRoute = Map.groupBy(
  splitRows(Deno.readTextFileSync(referencePath)).map((line): Page => JSON.parse(line)),
  ({ method, route }) => normalizeRoute(`${method} ${route}`),
);
const { documented = [], undocumented = [] } = Object.groupBy(
  await listRequiredRoutes(),
  (route) => pagesByRoute.has(route) ? "documented" : "undocumented",
);
const tables = [{
  file: "route_table.ts",
  name: "DOCUMENTED_ROUTES",
  columns: "Route, token kinds, rate limits, and scopes of which any one is sufficient.",
  actualRows: splitRows(DOCUMENTED_ROUTES),
  expectedRows: documented.map((route) => formatRouteRow(route, pagesByRoute.get(route)!)),
}, {
  file: "field_scope_table.ts",
  name: "FIELD_SCOPES",
  columns: "Route, response fields, and scopes of which any one is sufficient to receive them.",
  actualRows: splitRows(FIELD_SCOPES),
  expectedRows: documented.flatMap((route) => formatFieldScopeRows(route, pagesByRoute.get(route)!)),
}];

const manualRoutes = splitRows(UNDOCUMENTED_ROUTES).map((row) => normalizeRoute(row.split(" |")[0]));
const problems = [
  ...undocumented.filter((route) => !manualRoutes.includes(route))
    .map((route) => `${route} has no reference page. Add it to UNDOCUMENTED_ROUTES, from larksuite/cli.`),
  ...manualRoutes.filter((route) => pagesByRoute.has(route))
    .map((route) => `${route} has a reference page. Remove it from UNDOCUMENTED_ROUTES.`),
];
for (const { file, name, columns, actualRows, expectedRows } of tables) {
  if (flag === "--write") {
    Deno.writeTextFileSync(
      new URL(`../src/sandbox/feishu/gateway/${file}`, import.meta.url),
      `// Written by scripts/sandbox_facts.ts from Feishu's API reference. Do not edit.\n\n/** ${columns} */\n` +
        `export const ${name} = \`\n${expectedRows.join("\n")}\n\`;\n`,
    );
    continue;
  }
  problems.push(
    ...expectedRows.filter((row) => !actualRows.includes(row)).map((row) => `${file} lacks: ${row}`),
    ...actualRows.filter((row) => !expectedRows.includes(row)).map((row) => `${file} has a stale row: ${row}`),
  );
}
problems.forEach((problem) => console.error(problem));
console.log(`${documented.length + undocumented.length} routes, ${problems.length} differences`);
Deno.exitCode = problems.length > 0 ? 1 : 0;
