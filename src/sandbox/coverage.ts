import { createErrorFactory, type ToolError } from "../core/errors.ts";
import { loadManifest } from "../core/manifest.ts";
import type { Platform } from "../core/provider.ts";
import { getRouteKey } from "../utils/route.ts";

/**
 * Returns the tools of `platform` that may call a route outside `servedRoutes`, including in a look-up or an undo. The
 * result is an app's `unavailableTools` option, and each error's `missing_routes` lists those routes.
 */
export async function findUncoveredTools(
  platform: Platform,
  servedRoutes: readonly string[],
): Promise<Map<string, ToolError>> {
  const { tools, endpoints } = await loadManifest(platform);
  const servedKeys = new Set(servedRoutes.map(getRouteKey));
  return new Map(tools.flatMap(({ name, calls, lookups }) => {
    const missing_routes = [...calls, ...lookups].map((id) => `${endpoints[id].http} ${endpoints[id].route}`)
      .filter((route) => !servedKeys.has(getRouteKey(route)));
    if (missing_routes.length === 0) return [];
    const error = createErrorFactory("policy", "tool_not_allowed")(
      `The demo does not cover ${name}.`,
      `Nothing was sent. The tool needs a real ${platform.profile.title} tenant, so use a listed tool instead.`,
      { missing_routes },
    );
    return [[name, error] as const];
  }));
}
