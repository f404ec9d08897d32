import { createHttpApp, httpOptionsFromEnv, type ServerApp } from "../../mcp/http.ts";
import type { ToolkitOptions } from "../../core/options.ts";
import { type Env, readSetting } from "../../core/settings.ts";
import type { Store } from "../../core/store.ts";
import { createCipher, createEncryptedStore } from "../../storage/encryption.ts";
import { readEncryptionKey, readOAuthSettings } from "./settings.ts";
import { createToolkitFromEnv } from "../../host/toolkit.ts";

/** The storage and modules that a hosting platform provides. */
export interface HostBindings extends Pick<ToolkitOptions, "loadQuickJs"> {
  /** Shared by all instances. Without it, all state is per instance, and OAuth is unavailable. */
  store?: Store;
  /** Returns the OAuth provider's storage, with the Workers KV interface. It is called before the provider is imported. */
  getOAuthKv(): unknown;
}

/** The journal contains user content, so it is encrypted: with `MCP_ENCRYPTION_KEY` if set, or else with the token. */
async function createBearerApp(env: Env, { store, loadQuickJs }: HostBindings): Promise<ServerApp> {
  const options = httpOptionsFromEnv(env);
  const hasKey = readSetting("MCP_ENCRYPTION_KEY", env.MCP_ENCRYPTION_KEY, String) !== undefined;
  // If there is no token, `createHttpApp` throws.
  const secret = hasKey ? readEncryptionKey(env) : options.token;
  const encryptedStore = store && secret ? createEncryptedStore(store, await createCipher(secret)) : undefined;
  const toolkit = await createToolkitFromEnv(env, { store: encryptedStore, loadQuickJs });
  return Object.assign(createHttpApp(toolkit, options), { toolkit });
}

/** Creates the HTTP app. It uses per-user OAuth if `MCP_PUBLIC_URL` is set, and a bearer token otherwise. */
export async function createHostedApp(env: Env, bindings: HostBindings): Promise<ServerApp> {
  const { store, getOAuthKv, loadQuickJs } = bindings;
  const settings = readOAuthSettings(env);
  if (!settings) return await createBearerApp(env, bindings);
  const kv = await getOAuthKv();
  return await (await import("./mod.ts")).createOAuthApp(env, settings, { store, kv, loadQuickJs });
}
