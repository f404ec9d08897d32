/**
 * Finds a tool's declaration by name.
 * @module
 */
import { feishuPlatform } from "../../../profiles/feishu/app.ts";
import { wecomPlatform } from "../../../profiles/wecom/app.ts";
import { ToolError } from "../../core/errors.ts";
import type { Platform } from "../../core/provider.ts";
import type { Env } from "../../core/settings.ts";
import { LOCAL_CALLER, type Toolkit } from "../../core/toolkit.ts";
import { getDomain, type ToolSpec, toWireName } from "../../declaration/compiled.ts";
import { detectPlatforms } from "../../host/platforms.ts";

export interface FoundTool {
  spec: ToolSpec;
  /** Absent for a mounted tool. */
  platform?: Platform;
}

/** Returns every platform, or only the configured ones if there are mounts, whose prefixes may be another's domains. */
export function listPlatforms(env: Env): Platform[] {
  const { feishu, wecom, mounts } = detectPlatforms(env);
  return [...feishu || !mounts ? [feishuPlatform] : [], ...wecom || !mounts ? [wecomPlatform] : []];
}

export const listToolNames = (platforms: Platform[]): string[] =>
  platforms.flatMap(({ registry }) => Object.keys(registry.contracts));

/** Matches a dotted name or a wire name, whether or not the tool is enabled. It needs no credentials. */
export async function findPlatformTool(requestedName: string, platforms: Platform[]): Promise<FoundTool | undefined> {
  for (const platform of platforms) {
    const name = listToolNames([platform]).find((name) => name === requestedName || toWireName(name) === requestedName);
    if (name) return { platform, spec: (await platform.registry.domains[getDomain(name)]()).default.tools[name] };
  }
}

/** Returns undefined if the tool is unknown or disabled, or if its server fails. A disabled tool causes no request. */
export async function findMountedTool(requestedName: string, { apps }: Toolkit): Promise<FoundTool | undefined> {
  for (const app of apps) {
    const name = app.findTool(requestedName)?.name;
    if (!name || app.getDisabledError(name)) continue;
    try {
      return { spec: (await app.resolveTool(name, { caller: LOCAL_CALLER, reportError: () => {} })).spec };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
    }
  }
}
