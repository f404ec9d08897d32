/**
 * The access that a grant gives. It is the intersection of what its consent page showed, what the user selected there,
 * and what the operator allows at the time of each request.
 * @module
 */
import type { Caller } from "../../core/caller.ts";
import type { ToolProvider } from "../../core/provider.ts";
import { getDomain } from "../../declaration/compiled.ts";
import type { Identity } from "../../declaration/tools.ts";

/** Access to one platform or mount, as one identity. Grants store it, so its keys must not change. */
export interface Permission {
  /** A platform's name, or a mount's prefix. */
  provider: string;
  /** `tenant` is app-wide access, with credentials that are not the user's. */
  identity: Identity;
  isMount?: true;
  readDomains: string[];
  writeDomains: string[];
}

/** The `props` of a grant. Version 1 has no record of its page, which showed only Feishu access as the user. */
export type GrantProps = { version: 1 } | { version: 2; permissions: Permission[] };

/** Returns the permissions that cover the enabled tools of `apps`. Only `signInApp` can act as the user. */
export function listPermissions(apps: readonly ToolProvider[], signInApp: ToolProvider): Permission[] {
  return apps.flatMap((app): Permission[] => {
    const { profile: { name: provider }, dynamicDomain, tools } = app;
    if (dynamicDomain) {
      const domains = [dynamicDomain];
      return [{ provider, identity: "tenant", isMount: true, readDomains: domains, writeDomains: domains }];
    }
    const identities: Identity[] = app === signInApp ? ["user", "tenant"] : ["tenant"];
    return identities.filter((identity) => app.settings.identities.includes(identity)).map((identity) => {
      const names = [...app.enabled].filter((name) => !tools[name].role && tools[name].identities.includes(identity));
      const listDomains = (isRead: boolean): string[] => [
        ...new Set(names.filter((name) => (tools[name].risk === "read") === isRead).map(getDomain)),
      ];
      return { provider, identity, readDomains: listDomains(true), writeDomains: listDomains(false) };
    });
  });
}

/** Whether `permissions` cover the static tool `name`. A built-in tool has no access beyond the tools that it runs. */
function isToolPermitted({ tools }: ToolProvider, name: string, permissions: Permission[]): boolean {
  const { role, risk, identities } = tools[name];
  if (role) return true;
  // A call may act as any granted identity that the tool accepts, so each of them must have shown the domain.
  const applicable = permissions.filter(({ identity }) => identities.includes(identity));
  return applicable.length > 0 &&
    applicable.every(({ readDomains, writeDomains }) =>
      (risk === "read" ? readDomains : writeDomains).includes(getDomain(name))
    );
}

/** Returns the restrictions that limit a caller to `permissions`. */
export function createCallerRestrictions(
  apps: readonly ToolProvider[],
  permissions: Permission[],
): Pick<Caller, "apps" | "identities" | "tools"> {
  const permittedApps = apps.map((app) => ({
    app,
    appPermissions: permissions.filter(({ provider, isMount }) =>
      provider === app.profile.name && Boolean(isMount) === Boolean(app.dynamicDomain)
    ),
  })).filter(({ appPermissions }) => appPermissions.length > 0);
  const exclusions = permittedApps.flatMap(({ app, appPermissions }) =>
    [...app.enabled].filter((name) => !isToolPermitted(app, name, appPermissions)).map((name) => `-${name}`)
  );
  return {
    apps: permittedApps.map(({ app }) => app.id),
    identities: Object.fromEntries(
      permittedApps.map((
        { app, appPermissions },
      ) => [app.profile.name, appPermissions.map(({ identity }) => identity)]),
    ),
    tools: exclusions.length > 0 ? ["*", ...exclusions] : undefined,
  };
}
