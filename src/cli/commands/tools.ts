import process from "node:process";
import { loadManifest } from "../../core/manifest.ts";
import type { Platform } from "../../core/provider.ts";
import { getDomain } from "../../declaration/compiled.ts";
import { searchIndex } from "../../search/search.ts";
import { findPlatformTool, listPlatforms, listToolNames } from "../call/lookup.ts";
import { type EnabledTools, readEnabledTools } from "../enabled_tools.ts";
import { type Command, EXIT_CODES } from "../invocation.ts";
import { formatTable, truncateToWidth } from "../table.ts";

const MAX_SEARCH_RESULTS = 10;
/** With more enabled tools than this, the overview lists domains instead. */
const MAX_OVERVIEW_TOOLS = 40;
const OVERVIEW_HINT = "More: feishu-tools tools DOMAIN | QUERY | --all, and feishu-tools call NAME --help";

/** Returns a domain's tool names for a domain name, and otherwise the top search results. */
async function findToolNames(query: string, platform: Platform, isDomain: boolean): Promise<string[]> {
  const names = listToolNames([platform]);
  if (isDomain) return names.filter((name) => getDomain(name) === query);
  const matches = searchIndex(query, (await platform.registry.search()).index, names);
  return matches.slice(0, MAX_SEARCH_RESULTS).map(({ name }) => name);
}

const getFirstSentence = (text: string): string => text.split(/(?<=\.) /)[0];

async function createToolRows(names: string[], { platform, enabled }: EnabledTools): Promise<string[][]> {
  const specs = new Map((await loadManifest(platform)).tools.map((spec) => [spec.name, spec]));
  return names.map((name) => {
    const { risk, description } = specs.get(name)!;
    return [enabled.includes(name) ? "on" : "off", name, risk, getFirstSentence(description)];
  });
}

function createDomainRows({ platform, enabled }: EnabledTools): string[][] {
  return [...Map.groupBy(listToolNames([platform]), getDomain)].map(([domain, names]) => [
    domain,
    `${names.filter((name) => enabled.includes(name)).length}/${names.length} on`,
    getFirstSentence(platform.registry.routing[domain] ?? ""),
  ]);
}

/** On a terminal, each row is truncated to one line. */
function printRows(rows: string[][]): void {
  if (rows.length === 0) return;
  const maxWidth = process.stdout.isTTY && process.stdout.columns || Infinity;
  console.log(formatTable(rows).split("\n").map((line) => truncateToWidth(line, maxWidth)).join("\n"));
}

async function printOverview(selections: EnabledTools[]): Promise<void> {
  const enabledCount = selections.flatMap(({ enabled }) => enabled).length;
  const names = listToolNames(selections.map(({ platform }) => platform));
  const summary = `\n${enabledCount} of ${names.length} tools are enabled.`;
  if (enabledCount > MAX_OVERVIEW_TOOLS) {
    printRows(selections.flatMap(createDomainRows));
    return console.log(`${summary}\n${OVERVIEW_HINT}`);
  }
  printRows((await Promise.all(selections.map((selection) => createToolRows(selection.enabled, selection)))).flat());
  console.log(`${summary} Domains: ${[...new Set(names.map(getDomain))].join(", ")}.\n${OVERVIEW_HINT}`);
}

/** Describes the tool that the query names, or lists the tools that match it. With no query, prints an overview. */
export const runTools: Command = async (invocation) => {
  const query = invocation.operands.join(" ").trim().replace(/\.\*$/, "");
  const { spec } = await findPlatformTool(query, listPlatforms(invocation.env)) ?? {};
  if (spec) {
    return console.log(
      `${spec.name} (${spec.risk})\n${spec.description}\n${JSON.stringify(spec.inputSchema, null, 2)}`,
    );
  }
  const selections = await readEnabledTools(invocation);
  if (!query && !invocation.all) return await printOverview(selections);
  const isDomain = selections.some(({ platform }) => Object.hasOwn(platform.registry.domains, query));
  const rowGroups = await Promise.all(selections.map(async (selection) => {
    const { platform } = selection;
    return await createToolRows(
      query ? await findToolNames(query, platform, isDomain) : listToolNames([platform]),
      selection,
    );
  }));
  const rows = rowGroups.flat();
  printRows(rows);
  if (rows.length === 0) console.error(`No tool matches "${query}".`);
  return rows.length > 0 ? EXIT_CODES.done : EXIT_CODES.failed;
};
