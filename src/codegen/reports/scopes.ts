import { type EndpointSpec, getDomain, type PlatformManifest, type ToolSpec } from "../../declaration/compiled.ts";
import type { Identity } from "../../declaration/tools.ts";

/** Returns the scopes of which `identity` needs any one to call an endpoint, narrowest first. */
export const getScopeChoices = ({ scopes, userScopes }: EndpointSpec, identity: Identity): readonly string[] =>
  identity === "user" ? userScopes ?? scopes : scopes;

const isUndoTool = ({ name, calls }: ToolSpec): boolean => name.endsWith(".undo_write") && calls.length === 0;

const hasReadTool = (tools: readonly ToolSpec[], domain: string): boolean =>
  tools.some(({ name, risk }) => risk === "read" && getDomain(name) === domain);

/** Returns the event types that `tools` deliver. */
export const listEventTypes = (tools: readonly ToolSpec[]): string[] =>
  tools.flatMap(({ events = {} }) => Object.keys(events).filter((type) => hasReadTool(tools, events[type].domain)));

/**
 * Returns the scopes and lookups that `tool` needs for its events. They exclude the types that are not delivered because
 * `tools` has no read tool of their domain.
 */
function getEventRequirements(
  { events = {}, lookups }: ToolSpec,
  tools: readonly ToolSpec[],
): { scopes: string[]; lookups: string[] } {
  const declared = Object.values(events);
  const enabled = declared.filter(({ domain }) => hasReadTool(tools, domain));
  const isUsedBy = (types: typeof declared, id: string): boolean => types.some(({ lookups }) => lookups?.includes(id));
  return {
    scopes: enabled.flatMap(({ scopes }) => scopes),
    lookups: lookups.filter((id) => isUsedBy(enabled, id) || !isUsedBy(declared, id)),
  };
}

/**
 * Groups the endpoints that `tools` call by identity. Each tool runs as the first of `preferredIdentities` that it
 * supports. An endpoint that only a tool's undo calls is included only if `tools` has the platform's undo tool. The
 * events tool is included only if `hasEvents` is set. `cardEndpoints` are those of approval cards, which the app sends.
 */
export function groupEndpointsByIdentity(
  { tools, endpoints, hasEvents, cardEndpoints }: Pick<PlatformManifest, "endpoints"> & {
    tools: readonly ToolSpec[];
    hasEvents?: boolean;
    cardEndpoints?: readonly EndpointSpec[];
  },
  preferredIdentities: readonly Identity[],
): Record<Identity, EndpointSpec[]> {
  const endpointsByIdentity = { tenant: new Set(cardEndpoints), user: new Set<EndpointSpec>() };
  const canUndo = tools.some(isUndoTool);
  for (const tool of tools.filter(({ events }) => hasEvents || !events)) {
    const { identities, calls, undoCalls, extraScopes } = tool;
    const { lookups, scopes: eventScopes } = getEventRequirements(tool, tools);
    const toolIdentity = preferredIdentities.find((identity) => identities.includes(identity));
    if (!toolIdentity) continue;
    const supportedCalls = calls.filter((id) => endpoints[id].identities.includes(toolIdentity));
    if (extraScopes) {
      const endpoint = { ...endpoints[supportedCalls[0]], extraScopes: { [toolIdentity]: extraScopes } };
      endpointsByIdentity[toolIdentity].add(endpoint);
    }
    if (eventScopes.length > 0) {
      endpointsByIdentity.tenant.add({ ...endpoints[lookups[0]], scopes: [], extraScopes: { tenant: eventScopes } });
    }
    const reachableLookups = lookups.filter((id) =>
      !endpoints[id].isOptionalLookup && (canUndo || !undoCalls?.includes(id))
    );
    const [preferredIdentity] = preferredIdentities;
    for (const id of reachableLookups.filter((id) => tool.preferredLookups?.includes(id))) {
      if (endpoints[id].identities.includes(preferredIdentity)) {
        endpointsByIdentity[preferredIdentity].add(endpoints[id]);
      }
    }
    for (const endpoint of [...supportedCalls, ...reachableLookups].map((id) => endpoints[id])) {
      const identity = endpoint.identities.includes(toolIdentity) ? toolIdentity : endpoint.identities[0];
      if (identity === "tenant" || preferredIdentities.includes(identity)) endpointsByIdentity[identity].add(endpoint);
    }
  }
  return { tenant: [...endpointsByIdentity.tenant], user: [...endpointsByIdentity.user] };
}

/**
 * Returns the narrowest scope of each endpoint, minus those that other selected scopes make redundant. It never
 * substitutes a broad scope for several narrow ones.
 */
export function selectMinimalScopes(endpoints: readonly EndpointSpec[], identity: Identity): string[] {
  const extraRequirements = endpoints.flatMap(({ extraScopes }) => extraScopes?.[identity] ?? []).map((
    scope,
  ) => [scope]);
  const requirements = [...endpoints.map((endpoint) => getScopeChoices(endpoint, identity)), ...extraRequirements]
    .filter(([first]) => first);
  const selectedScopes = new Set(requirements.map(([narrowest]) => narrowest).sort());
  for (const scope of [...selectedScopes]) {
    selectedScopes.delete(scope);
    if (!requirements.every((choices) => choices.some((choice) => selectedScopes.has(choice)))) {
      selectedScopes.add(scope);
    }
  }
  return [...selectedScopes].sort();
}

/** Returns the scopes that the tools of `manifest` require, by identity. */
export function collectScopes(
  manifest: Parameters<typeof groupEndpointsByIdentity>[0],
  preferredIdentities: readonly Identity[],
): Record<Identity, string[]> {
  const { tenant, user } = groupEndpointsByIdentity(manifest, preferredIdentities);
  return { tenant: selectMinimalScopes(tenant, "tenant"), user: selectMinimalScopes(user, "user") };
}
