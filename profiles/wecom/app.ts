/**
 * Curated WeCom tools, for the same toolkit as Feishu's.
 *
 * ```ts
 * import { Toolkit } from "@mud/feishu-tools";
 * import { wecom } from "@mud/feishu-tools/wecom";
 *
 * const toolkit = new Toolkit({ apps: [wecom({ corpId: "ww1a2b", secret: "…", agentId: 1000002 })] });
 * const { summary } = await toolkit.call("wecom_contact.get_user", { user: "zhangsan" });
 * ```
 * @module
 */
import { registry } from "../../generated/wecom/registry.ts";
import type { ToolTypes } from "../../generated/wecom/tools.ts";
import { profile } from "./profile.ts";
import { App, type AppOptions } from "../../src/core/app.ts";
import type { Platform } from "../../src/core/provider.ts";
import { ConfigError } from "../../src/core/errors.ts";
import { type Env, optionsFromEnv } from "../../src/core/settings.ts";

export type { ToolTypes };

/** WeCom's profile and generated tools. */
export const wecomPlatform: Platform = { profile, registry };

/** A self-built WeCom app's credentials and settings. `contactSecret` is the company's contact-sync secret. */
export type WecomOptions = AppOptions<
  { corpId: string; secret: string; agentId: number | string; contactSecret?: string }
>;

function createWecomApp(options: AppOptions<object>): App<ToolTypes> {
  const app = new App<ToolTypes>(wecomPlatform, options);
  // Omit the value from the message, because users paste secrets here by mistake.
  if (!/^\d+$/.test(app.credentials.agentId!)) throw new ConfigError("WECOM_AGENT_ID must be the app's numeric id.");
  return app;
}

/** Creates a WeCom app. By default, only the `@default` read tools are enabled. */
export function wecom(options: WecomOptions): App<ToolTypes> {
  return createWecomApp(options);
}

/** Creates an app from the `WECOM_*` variables in `env`. `overrides` take precedence. */
export function wecomFromEnv(env: Env, overrides: Partial<WecomOptions> = {}): App<ToolTypes> {
  return createWecomApp({ ...optionsFromEnv(profile, env), ...overrides });
}
