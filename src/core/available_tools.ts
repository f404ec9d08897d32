import { getDomain, LISTED_PRESETS, type ToolMetadata } from "../declaration/compiled.ts";
import type { Caller } from "./caller.ts";
import { createErrorFactory } from "./errors.ts";
import type { ToolProvider } from "./provider.ts";
import { dropIdleJournalTools, isAllowedForCaller } from "./selection.ts";

/** Some clients accept no more tools than this, and models choose less accurately among more. */
const MAX_LISTED_TOOLS = 40;

/** The part of a toolkit that one caller may use. Both maps go from tool name to provider, in a stable order. */
export interface AvailableTools {
  /** The caller's providers. */
  providers: readonly ToolProvider[];
  /** The statically known tools that the caller may call. */
  callable: ReadonlyMap<string, ToolProvider>;
  /** The callable tools that `tools/list` returns. The others are reached through search and the dispatchers. */
  listed: ReadonlyMap<string, ToolProvider>;
  /** One line for each domain with a callable tool. */
  instructions: string;
}

interface ToolEntry extends ToolMetadata {
  name: string;
  provider: ToolProvider;
}

/** Returns the providers that `caller` uses. It must have at most one of each platform, because none is the default. */
function selectProviders({ apps: ids }: Caller, providers: readonly ToolProvider[]): readonly ToolProvider[] {
  const createError = (message: string): Error =>
    createErrorFactory("policy", "app_required")(message, "The host must set caller.apps to one app of each platform.");
  const unknownId = ids?.find((id) => !providers.some((provider) => provider.id === id));
  if (unknownId !== undefined) throw createError(`There is no app "${unknownId}".`);
  const selected = ids ? providers.filter(({ id }) => ids.includes(id)) : providers;
  for (const [{ title }, group] of Map.groupBy(selected, ({ profile }) => profile)) {
    if (group.length > 1) throw createError(`There are several ${title} apps, and none is the default.`);
  }
  return selected;
}

const createEntries = (provider: ToolProvider, names: Iterable<string>): ToolEntry[] =>
  [...names].map((name) => ({ ...provider.tools[name], name, provider }));

const mapProvidersByTool = (entries: ToolEntry[]): Map<string, ToolProvider> =>
  new Map(entries.map(({ name, provider }) => [name, provider]));

const isGateway = ({ role }: ToolEntry): boolean => role === "search" || role === "dispatcher";

/** Returns the search tool and the dispatchers that are needed to reach the provider's tools among `enabled`. */
function getGatewayTools(provider: ToolProvider, enabled: ToolEntry[]): ToolEntry[] {
  if (provider.settings.expose === "direct") return [];
  const hasWrites = enabled.some((entry) => entry.provider === provider && entry.risk !== "read");
  return createEntries(provider, Object.keys(provider.tools))
    .filter((entry) => isGateway(entry) && (entry.risk === "read" || hasWrites));
}

/** A lower rank is listed first. A tool that the settings name has rank 0, and `Infinity` is never listed. */
function getListingRank({ name, role, presets, provider: { settings } }: ToolEntry): number {
  if (settings.tools.includes(name) || settings.writeTools.includes(name)) return 0;
  if (role === "events" && settings.events === "off") return Infinity;
  // A write's result has its `write_id`, so the history is needed less often than any tool of the presets.
  if (role === "history") return LISTED_PRESETS.length + 1;
  return LISTED_PRESETS.findIndex((preset) => presets?.includes(preset)) + 1 || Infinity;
}

function selectListedTools(enabled: ToolEntry[], gateways: ToolEntry[]): ToolEntry[] {
  const hasGateway = ({ provider }: ToolEntry): boolean => gateways.some((gateway) => gateway.provider === provider);
  const isRequired = (entry: ToolEntry): boolean =>
    !hasGateway(entry) || entry.role === "batch" || entry.role === "undo";
  const required = [...gateways, ...enabled.filter(isRequired)];
  const optional = enabled
    .filter((entry) => !isRequired(entry) && !isGateway(entry) && getListingRank(entry) < Infinity)
    .sort((a, b) => getListingRank(a) - getListingRank(b));
  return [...required, ...optional.slice(0, Math.max(MAX_LISTED_TOOLS - required.length, 0))];
}

export function getAvailableTools(caller: Caller, allProviders: readonly ToolProvider[]): AvailableTools {
  const providers = selectProviders(caller, allProviders);
  const enabled = providers.flatMap((provider) =>
    dropIdleJournalTools(
      createEntries(provider, provider.enabled).filter((entry) => isAllowedForCaller(caller, entry.name, entry)),
    )
  );
  const needsGateways = enabled.length > MAX_LISTED_TOOLS;
  const gateways = needsGateways ? providers.flatMap((provider) => getGatewayTools(provider, enabled)) : [];
  const callable = mapProvidersByTool([...enabled, ...gateways]);

  const staticRoutes = [...callable].map(([name, { routing }]) => [getDomain(name), routing[getDomain(name)]]);
  // Whether `caller.tools` matches a dynamic tool is unknown until the server has been asked.
  const dynamicRoutes = providers.filter(({ dynamicDomain }) => dynamicDomain && !caller.tools)
    .flatMap(({ routing }) => Object.entries(routing));
  const instructions = [...new Set([...staticRoutes, ...dynamicRoutes].map((route) => route.join(": ")))].join("\n");
  return { providers, callable, listed: mapProvidersByTool(selectListedTools(enabled, gateways)), instructions };
}
