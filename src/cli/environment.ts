/**
 * Creates the CLI's toolkit from the environment, with either the sandbox or the login stored on this machine.
 * @module
 */
import type { UserLogin } from "../core/caller.ts";
import type { Env } from "../core/settings.ts";
import type { Toolkit } from "../core/toolkit.ts";
import { createToolkitFromEnv } from "../host/toolkit.ts";
import { createMemoryStore } from "../storage/memory.ts";
import { createLocalChannels } from "./approval/channels.ts";
import { createLocalFileSystem } from "./files.ts";
import { createLocalStore } from "./state.ts";
import { applyLoginDefaults, getLoginFilePath, getStateDirectory, readVariable } from "./variables.ts";

/** Avoids `node:fs` on Deno, where importing it adds 10 ms to every start-up. */
async function isExistingPath(path: string): Promise<boolean> {
  const { stat } = "Deno" in globalThis ? Deno : await import("node:fs/promises");
  return await stat(path).then(() => true, () => false);
}

/**
 * Returns the stored login for the configured app, unless `FEISHU_USER_ACCESS_TOKEN` overrides it. The OAuth client is
 * imported only if the login file exists.
 */
async function loadStoredLogin(env: Env): Promise<UserLogin | undefined> {
  const path = getLoginFilePath(env);
  const hasCredentials = readVariable(env, "FEISHU_APP_ID") && readVariable(env, "FEISHU_APP_SECRET");
  if (!path || !hasCredentials || readVariable(env, "FEISHU_USER_ACCESS_TOKEN")) return;
  if (!await isExistingPath(path)) return;
  const { logins, owner } = (await import("./local_login.ts")).createLocalLoginContext(env);
  const login = await logins.readLogin(owner);
  return login && logins.createUserLogin(owner, login);
}

/** Returns `env` with the identities that a server would use, for commands that only read the tool selection. */
export const resolveEffectiveEnv = async (env: Env): Promise<Env> =>
  await loadStoredLogin(env) ? applyLoginDefaults(env) : env;

/**
 * Creates the toolkit that `env` configures, with the stored login and state. If `isDemo` is true, it uses the sandbox
 * and keeps its state in memory. If `canOpenPage` is false, no approval request opens a browser.
 */
export async function createLocalToolkit(
  env: Env,
  isDemo: boolean,
  { canOpenPage = true }: { canOpenPage?: boolean } = {},
): Promise<Toolkit> {
  const store = isDemo ? createMemoryStore() : createLocalStore(env);
  const stateDirectory = isDemo ? undefined : getStateDirectory(env);
  const approvalChannels = createLocalChannels({ env, store, stateDirectory, canOpenPage });
  const options = { store, approvalChannels, fileSystem: createLocalFileSystem(env) };
  if (isDemo) return await (await import("./demo.ts")).createDemoToolkit(env, options);
  const login = await loadStoredLogin(env);
  return await createToolkitFromEnv(env, {
    ...options,
    feishu: login && { login },
    mounts: async (env, defaults) => (await import("./mounts.ts")).createLocalMounts(env, defaults),
  });
}
