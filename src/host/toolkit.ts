import { feishuFromEnv, type FeishuOptions } from "../../profiles/feishu/app.ts";
import type { ToolProvider } from "../core/provider.ts";
import { readToolkitOptions, type ToolkitOptions } from "../core/options.ts";
import { createEnumParser, type Env, readSetting } from "../core/settings.ts";
import { Toolkit } from "../core/toolkit.ts";
import type { WecomOptions } from "../../profiles/wecom/app.ts";
import type { MountOptions } from "../mcp/mount/mod.ts";
import { detectPlatforms } from "./platforms.ts";

/** The options that a host supplies in addition to the environment variables. */
export interface HostOptions extends Omit<ToolkitOptions, "apps"> {
  /** Overrides the `FEISHU_*` variables. */
  feishu?: Partial<FeishuOptions>;
  /** Overrides the `WECOM_*` variables. */
  wecom?: Partial<WecomOptions>;
  /** Creates the mounts in `MCP_MOUNTS`, for a host that supports transports other than HTTP. */
  mounts?: (env: Env, defaults: Partial<MountOptions>) => Promise<ToolProvider[]>;
}

const createRemoteMounts = async (env: Env, defaults: Partial<MountOptions>): Promise<ToolProvider[]> =>
  (await import("../mcp/mount/mod.ts")).mountsFromEnv(env, undefined, defaults);

/** Creates the apps that `env` configures, for every host. WeCom and mounts are imported only if configured. */
async function createApps(
  env: Env,
  { feishu, wecom, mounts = createRemoteMounts }: HostOptions,
): Promise<ToolProvider[]> {
  const configured = detectPlatforms(env);
  const apps = [
    ...configured.feishu || feishu ? [feishuFromEnv(env, feishu)] : [],
    ...configured.wecom ? [(await import("../../profiles/wecom/app.ts")).wecomFromEnv(env, wecom)] : [],
  ];
  if (!configured.mounts) return apps;
  // One user reads the prompts of all apps, so a mount uses the platform's language by default.
  const language = apps[0]?.settings.language ??
    readSetting("FEISHU_LANGUAGE", env.FEISHU_LANGUAGE, createEnumParser("zh", "en"));
  return [...apps, ...await mounts(env, { language })];
}

/** Creates the toolkit that `env` configures. The Worker loads this module, so it uses Web APIs only. */
export async function createToolkitFromEnv(env: Env, options: HostOptions = {}): Promise<Toolkit> {
  return new Toolkit({ ...readToolkitOptions(env), ...options, apps: await createApps(env, options) });
}
