/**
 * Finds the scopes that a run lacks. Every scope that it returns is declared by an endpoint, so it may be reported.
 * @module
 */
import {
  collectScopes,
  getScopeChoices,
  groupEndpointsByIdentity,
  selectMinimalScopes,
} from "../codegen/reports/scopes.ts";
import type { PlatformManifest } from "../declaration/compiled.ts";
import type { Identity } from "../declaration/tools.ts";
import type { Session } from "./session.ts";

export type Manifest = Pick<PlatformManifest, "tools" | "endpoints">;
export type ScopesByIdentity = Record<Identity, string[]>;

const mapIdentities = (listScopes: (identity: Identity) => string[]): ScopesByIdentity => (
  { tenant: listScopes("tenant"), user: listScopes("user") }
);

export const mergeScopes = (lists: readonly ScopesByIdentity[]): ScopesByIdentity =>
  mapIdentities((identity) => [...new Set(lists.flatMap((scopes) => scopes[identity]))].sort());

export const hasScopes = ({ tenant, user }: ScopesByIdentity): boolean => tenant.length + user.length > 0;

/** Returns the scopes that `tools` lack for their unconditional requests. An identity with unknown scopes lacks none. */
export function findMissingScopes(
  { tools, endpoints }: Manifest,
  identities: readonly Identity[],
  grantedScopes: Partial<Record<Identity, readonly string[]>>,
): ScopesByIdentity {
  const manifest = { endpoints, tools: tools.map((tool) => ({ ...tool, lookups: [] })) };
  const endpointsByIdentity = groupEndpointsByIdentity(manifest, identities);
  return mapIdentities((identity) => {
    const isGranted = (scope: string): boolean => grantedScopes[identity]?.includes(scope) ?? true;
    const unsatisfied = endpointsByIdentity[identity].map((endpoint) =>
      getScopeChoices(endpoint, identity).some(isGranted) ? { ...endpoint, scopes: [], userScopes: [] } : endpoint
    );
    return selectMinimalScopes(unsatisfied, identity).filter((scope) => !isGranted(scope));
  });
}

/**
 * Returns the tools to enable in addition to `enabledNames`, so that a login requests each of `userScopes`. An
 * assumption check can need a scope that no enabled tool needs. Read tools are preferred.
 */
export function findToolsForScopes(
  { tools, endpoints }: Manifest,
  enabledNames: readonly string[],
  userScopes: readonly string[],
): string[] {
  const listUserScopes = (tools: Manifest["tools"]): string[] =>
    collectScopes({ tools, endpoints }, ["user", "tenant"]).user;
  const requestedScopes = listUserScopes(tools.filter(({ name }) => enabledNames.includes(name)));
  const candidates = tools.filter(({ name }) => !enabledNames.includes(name))
    .map((tool) => ({ ...tool, scopes: listUserScopes([tool]) }))
    .sort((a, b) => Number(a.risk !== "read") - Number(b.risk !== "read") || a.scopes.length - b.scopes.length);
  return userScopes.filter((scope) => !requestedScopes.includes(scope))
    .flatMap((scope) => candidates.find(({ scopes }) => scopes.includes(scope))?.name ?? []);
}

/** Returns one scope for each request that the platform refused: the first declared one that it named, if any. */
export function listRefusedScopes(scopeErrors: Session["scopeErrors"]): ScopesByIdentity {
  return mapIdentities((identity) =>
    scopeErrors.filter((refusal) => refusal.identity === identity).flatMap(({ endpoint, error }) => {
      const declaredScopes = [...getScopeChoices(endpoint, identity), ...endpoint.extraScopes?.[identity] ?? []];
      const namedScopes = [error.required_scopes].flat();
      return declaredScopes.find((scope) => namedScopes.includes(scope)) ?? declaredScopes.slice(0, 1);
    })
  );
}
