/**
 * Adds a user's own generated tools to the platforms of this process.
 * @module
 */
import { createRequire } from "node:module";
import { delimiter, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ConfigError } from "../core/errors.ts";
import { extend } from "../core/extend.ts";
import type { Platform } from "../core/provider.ts";
import type { Env } from "../core/settings.ts";
import type { Registry } from "../declaration/compiled.ts";
import { readVariable } from "./variables.ts";

const PLATFORM_LOADERS: Record<string, () => Promise<Platform>> = {
  FEISHU_EXTENSIONS: async () => (await import("../../profiles/feishu/app.ts")).feishuPlatform,
  WECOM_EXTENSIONS: async () => (await import("../../profiles/wecom/app.ts")).wecomPlatform,
};

/** Returns the root URL of the npm installation that `path` imports, if it imports one. */
function findImportedInstallation(path: string): string | undefined {
  try {
    const entryUrl = pathToFileURL(createRequire(path).resolve("@mud/feishu-tools"));
    return new URL("../../", entryUrl).href;
  } catch {
    return undefined;
  }
}

async function importRegistry(path: string, variable: string): Promise<Registry> {
  // Handlers that import another copy of the package would throw errors and define operations that this one rejects.
  const installation = findImportedInstallation(path);
  if (installation && !import.meta.url.startsWith(installation)) {
    throw new ConfigError(
      `${variable}: ${path} imports another installation of feishu-tools (${installation}). ` +
        "Run that project's node_modules/.bin/feishu-tools.",
    );
  }
  const hint = "Set it to the path of generated/PLATFORM/registry.ts, which the project's gen.ts writes.";
  const { registry } = await import(pathToFileURL(path).href).catch((error) => {
    throw new ConfigError(`${variable}: cannot import ${path}: ${error.message}\n${hint}`);
  });
  if (!registry?.contracts) throw new ConfigError(`${variable}: ${path} does not export a registry. ${hint}`);
  return registry;
}

/** Extends each platform in place, so that every command sees the added tools, including `login` for their scopes. */
export async function loadExtensions(env: Env): Promise<void> {
  for (const [variable, loadPlatform] of Object.entries(PLATFORM_LOADERS)) {
    for (const path of readVariable(env, variable)?.split(delimiter).filter(Boolean) ?? []) {
      const platform = await loadPlatform();
      platform.registry = extend(platform, await importRegistry(resolve(path), variable)).registry;
    }
  }
}
