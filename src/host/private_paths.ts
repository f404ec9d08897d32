import { type Env, readSetting } from "../core/settings.ts";

/**
 * Returns the paths that may hold this package's state or credentials. The default locations are included even if a
 * variable overrides them, because another process of the same user may use them.
 */
export function listPrivatePaths(env: Env): string[] {
  const readPaths = (...names: string[]): string[] =>
    names.flatMap((name) => readSetting(name, env[name], String) ?? []);
  const parentDirectories = [
    ...readPaths("XDG_CONFIG_HOME", "XDG_STATE_HOME", "APPDATA", "LOCALAPPDATA"),
    ...readPaths("HOME").flatMap((home) => [`${home}/.config`, `${home}/.local/state`]),
  ];
  return [
    ...parentDirectories.map((directory) => `${directory}/feishu-tools`),
    ...readPaths("FEISHU_STATE_DIRECTORY", "FEISHU_PROFILE_DIRECTORY", "FEISHU_LOGIN_FILE"),
  ];
}
