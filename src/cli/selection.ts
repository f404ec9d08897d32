import { feishuPlatform } from "../../profiles/feishu/app.ts";
import type { Platform } from "../core/provider.ts";
import { listEnabledTools } from "../core/selection.ts";
import { type AppSettings, type Env, optionsFromEnv, readSettings } from "../core/settings.ts";
import { detectPlatforms } from "../host/platforms.ts";

/** A platform, its settings and the tools that they enable. */
export interface ToolSelection {
  platform: Platform;
  settings: AppSettings;
  enabled: string[];
}

/** Returns each platform's selection. No credentials are required, since users choose scopes before they have an app. */
export async function readToolSelections(env: Env): Promise<ToolSelection[]> {
  const configured = detectPlatforms(env);
  const wecom = configured.wecom ? [(await import("../../profiles/wecom/app.ts")).wecomPlatform] : [];
  return [...configured.feishu ? [feishuPlatform] : [], ...wecom].map((platform) => {
    const { profile, registry } = platform;
    const settings = readSettings(profile, optionsFromEnv(profile, env));
    return { platform, settings, enabled: listEnabledTools(registry.contracts, { profile, settings }) };
  });
}
