/**
 * The app's OAuth client and required scopes, shared by the CLI's login and the hosted sign-in.
 * @module
 */
import {
  collectScopes,
  getScopeChoices,
  groupEndpointsByIdentity,
  listEventTypes,
  selectMinimalScopes,
} from "../codegen/reports/scopes.ts";
import { profile } from "../../profiles/feishu/profile.ts";
import { signInProfile } from "../../profiles/feishu/sign_in.ts";
import type { App } from "../core/app.ts";
import { OAuthClient } from "../auth/client/oauth.ts";
import { type Env, optionsFromEnv, parseOrigin, readAppOptions, readSetting } from "../core/settings.ts";
import { getDomain } from "../declaration/compiled.ts";
import type { Identity } from "../declaration/tools.ts";
import { loadCardEndpoints } from "../pipeline/writes/approval_rules.ts";

export function createOAuthClient(env: Env): OAuthClient {
  const { credentials, settings } = readAppOptions(profile, optionsFromEnv(profile, env));
  return new OAuthClient({
    profile: signInProfile,
    platformTitle: profile.title,
    clientId: credentials.appId!,
    clientSecret: credentials.appSecret!,
    baseUrl: settings.baseUrl,
    accountsUrl: readSetting("FEISHU_ACCOUNTS_URL", env.FEISHU_ACCOUNTS_URL, parseOrigin),
  });
}

/** The scopes that a set of tools requires. */
export interface ScopeRequirements {
  /** The minimal sufficient scopes, which are the ones to request. */
  scopes: Record<Identity, string[]>;
  /** The event types that the tools deliver. */
  eventTypes: string[];
  /** Returns the scopes that are required in addition to `grantedScopes`. A broader scope satisfies a requirement. */
  findMissingScopes(identity: Identity, grantedScopes: readonly string[]): string[];
  /**
   * Returns the user scopes to request, with the refresh scope. If they exceed one authorization, it substitutes the
   * aggregate scopes that make them fit, among those in `appScopes` if given. Otherwise they stay the narrowest.
   */
  selectSignInScopes(appScopes?: readonly string[]): string[];
}

/** Returns the requirements of the enabled tools, or with `readOnly` of the read tools. Loads only enabled domains. */
export async function getScopeRequirements(
  { registry, enabled, settings }: App,
  { readOnly = false, identities = settings.identities } = {},
): Promise<ScopeRequirements> {
  const domainImports = [...new Set([...enabled].map(getDomain))].map(async (name) =>
    (await registry.domains[name]()).default
  );
  const domains = await Promise.all(domainImports);
  const manifest: Parameters<typeof collectScopes>[0] = {
    cardEndpoints: await loadCardEndpoints({ profile, settings }),
    hasEvents: settings.events !== "off",
    tools: domains.flatMap(({ tools }) => Object.values(tools))
      .filter(({ name, risk }) => enabled.has(name) && (risk === "read" || !readOnly)),
    endpoints: Object.assign({}, ...domains.map(({ endpoints }) => endpoints)),
  };
  const scopes = collectScopes(manifest, identities);
  const endpointsByIdentity = groupEndpointsByIdentity(manifest, identities);

  function findMissingScopes(identity: Identity, grantedScopes: readonly string[]): string[] {
    const remainingEndpoints = endpointsByIdentity[identity].map((endpoint) => {
      const isSatisfied = getScopeChoices(endpoint, identity).some((scope) => grantedScopes.includes(scope));
      return isSatisfied ? { ...endpoint, scopes: [], userScopes: [] } : endpoint;
    });
    return selectMinimalScopes(remainingEndpoints, identity).filter((scope) => !grantedScopes.includes(scope));
  }

  function selectSignInScopes(appScopes?: readonly string[]): string[] {
    const { refreshScope, maxScopes, aggregateScopes = [] } = signInProfile;
    const narrowScopes = [...scopes.user, refreshScope];
    const substitutes: string[] = [];
    let selectedScopes = narrowScopes;
    for (const scope of aggregateScopes.filter((scope) => appScopes?.includes(scope) ?? true)) {
      if (selectedScopes.length <= maxScopes) break;
      const candidate = [...substitutes, scope, ...findMissingScopes("user", [...substitutes, scope]), refreshScope];
      if (candidate.length >= selectedScopes.length) continue;
      substitutes.push(scope);
      selectedScopes = candidate;
    }
    return selectedScopes.length <= maxScopes ? selectedScopes : narrowScopes;
  }

  return { scopes, eventTypes: listEventTypes(manifest.tools), findMissingScopes, selectSignInScopes };
}
