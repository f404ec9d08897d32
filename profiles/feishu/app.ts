import { registry } from "../../generated/feishu/registry.ts";
import type { ToolTypes } from "../../generated/feishu/tools.ts";
import { profile } from "./profile.ts";
import { App, type AppOptions } from "../../src/core/app.ts";
import type { Platform } from "../../src/core/provider.ts";
import { type Env, optionsFromEnv } from "../../src/core/settings.ts";

/** Feishu's profile and generated tools. */
export const feishuPlatform: Platform = { profile, registry };

/**
 * A Feishu or Lark app's credentials and settings. Only the helpdesk tools need the helpdesk's id and token, and only a
 * webhook needs `verificationToken` and `encryptKey`.
 */
export type FeishuOptions = AppOptions<
  {
    appId: string;
    appSecret: string;
    helpdeskId?: string;
    helpdeskToken?: string;
    verificationToken?: string;
    encryptKey?: string;
  }
>;

/**
 * Creates a Feishu or Lark app. By default, only the `@default` read tools are enabled.
 *
 * ```ts
 * const app = feishu({ appId: "cli_a1b2", appSecret: "…", writeTools: ["im.send_message"] });
 * ```
 */
export function feishu(options: FeishuOptions): App<ToolTypes> {
  return new App(feishuPlatform, options);
}

/** Creates an app from the `FEISHU_*` variables in `env`. `overrides` take precedence. */
export function feishuFromEnv(env: Env, overrides: Partial<FeishuOptions> = {}): App<ToolTypes> {
  return new App(feishuPlatform, { ...optionsFromEnv(profile, env), ...overrides });
}
