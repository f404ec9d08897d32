import { ConfigError } from "../core/errors.ts";
import { type Env, readSetting } from "../core/settings.ts";

/** Returns the trimmed value of the variable `name`, or undefined if it is unset or blank. */
export const readVariable = (env: Env, name: string): string | undefined => readSetting(name, env[name], String);

/** Returns the path of `name` in the package's configuration directory. */
function getConfigPath(env: Env, name: string): string | undefined {
  const home = readVariable(env, "HOME");
  const configDirectory = readVariable(env, "XDG_CONFIG_HOME") ?? readVariable(env, "APPDATA") ??
    (home && `${home}/.config`);
  return configDirectory && `${configDirectory}/feishu-tools/${name}`;
}

/** The path depends only on `env`, so a caller that passes its own environment never reads the machine's login. */
export const getLoginFilePath = (env: Env): string | undefined =>
  readVariable(env, "FEISHU_LOGIN_FILE") ?? getConfigPath(env, "login.json");

export const getProfileDirectory = (env: Env): string | undefined =>
  readVariable(env, "FEISHU_PROFILE_DIRECTORY") ?? getConfigPath(env, "profiles");

/** Like the login file's path, the directory depends only on `env`. */
export function getStateDirectory(env: Env): string | undefined {
  const home = readVariable(env, "HOME");
  const stateHome = readVariable(env, "XDG_STATE_HOME") ?? readVariable(env, "LOCALAPPDATA") ??
    (home && `${home}/.local/state`);
  return readVariable(env, "FEISHU_STATE_DIRECTORY") ?? (stateHome && `${stateHome}/feishu-tools`);
}

/** Returns `env` with `FEISHU_IDENTITIES` defaulting to the identities that apply when a user is signed in. */
export const applyLoginDefaults = (env: Env): Env => (
  { ...env, FEISHU_IDENTITIES: readVariable(env, "FEISHU_IDENTITIES") ?? "user,tenant" }
);

/**
 * Returns `load(env)`. If the settings are valid only once a user has signed in, as when they name a user-only tool,
 * returns the result for that state, so that the user can prepare the sign-in.
 */
export async function loadBeforeLogin<T>(env: Env, load: (env: Env) => Promise<T>): Promise<T> {
  try {
    return await load(env);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return await load(applyLoginDefaults(env));
  }
}
