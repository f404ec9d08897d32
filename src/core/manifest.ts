import type { PlatformManifest } from "../declaration/compiled.ts";
import type { Platform } from "./provider.ts";

/** Loads every domain of a platform, for exports and diagnostics. Serving calls does not need it. */
export async function loadManifest({ profile, registry }: Platform): Promise<PlatformManifest> {
  const domains = await Promise.all(Object.values(registry.domains).map(async (load) => (await load()).default));
  return {
    platform: profile.name,
    platformTitles: [profile.title, ...profile.otherTitles ?? []],
    tools: domains.flatMap(({ tools }) => Object.values(tools)),
    endpoints: Object.assign({}, ...domains.map(({ endpoints }) => endpoints)),
    documentation: (await registry.manual()).manual,
  };
}
