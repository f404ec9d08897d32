/**
 * The variables that let a server open a browser on Linux. Many MCP clients pass none of them to a child process.
 * @module
 */
import { readVariable } from "../variables.ts";
import type { Host } from "./clients.ts";

/**
 * The pattern that each variable's value must match. A bus address with a GUID and an authority file with a random
 * name are valid for one login only, and in an entry they would override the value that a client does pass.
 */
const DESKTOP_VARIABLES: Record<string, RegExp> = {
  DISPLAY: /./,
  WAYLAND_DISPLAY: /./,
  WSL_DISTRO_NAME: /./,
  XDG_CURRENT_DESKTOP: /./,
  XDG_RUNTIME_DIR: /./,
  XDG_SESSION_TYPE: /./,
  DBUS_SESSION_BUS_ADDRESS: /^unix:path=[^,;]+$/,
  XAUTHORITY: /\/\.?Xauthority$/,
};

/** Returns no variable without a local display. A display that SSH forwards lasts for one connection. */
export function readDesktopEnv({ env, platform }: Host): Record<string, string> {
  const hasDisplay = env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME;
  if (platform === "darwin" || platform === "win32" || !hasDisplay || env.SSH_CONNECTION) return {};
  return Object.fromEntries(
    Object.entries(DESKTOP_VARIABLES).flatMap(([name, pattern]) => {
      const value = readVariable(env, name);
      return value && pattern.test(value) ? [[name, value]] : [];
    }),
  );
}
