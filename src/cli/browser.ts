/**
 * Opens a URL in the user's browser.
 * @module
 */
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import process from "node:process";
import type { Env } from "../core/settings.ts";
import { readVariable } from "./variables.ts";

const SECRET_VARIABLE = /^(FEISHU|WECOM|MCP)_\w*(SECRET|TOKEN|KEY|MOUNTS)/;

/** Returns the program and arguments that open a URL, or undefined if the user has no browser on this machine. */
export function findBrowserCommand(env: Env, platform: string = process.platform): string[] | undefined {
  const browser = readVariable(env, "BROWSER");
  if (browser === "none") return;
  if (browser) {
    // A path may contain spaces. No shell runs the command, so only quotes are interpreted.
    if (existsSync(browser)) return [browser];
    return browser.match(/"[^"]*"|'[^']*'|\S+/g)!.map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
  }
  if (platform === "darwin" || platform === "win32") {
    // Over SSH, the page would open on a display that the user cannot see.
    if (env.SSH_CONNECTION) return;
    return platform === "darwin" ? ["open"] : ["rundll32", "url.dll,FileProtocolHandler"];
  }
  if (env.WSL_DISTRO_NAME) return ["rundll32.exe", "url.dll,FileProtocolHandler"];
  // Without a display, xdg-open starts a text browser, which has no terminal here.
  return env.DISPLAY || env.WAYLAND_DISPLAY ? ["xdg-open"] : undefined;
}

/** Returns this process's environment without the package's credentials. */
export const getChildEnv = (): Record<string, string | undefined> =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !SECRET_VARIABLE.test(name)));

/**
 * Runs `command` with `url` in place of `%s`, or as its last argument. Its output is discarded, because it may repeat
 * the URL. Resolves to whether it succeeded, which for some browsers is only when their window closes.
 */
export function launchBrowser([program, ...args]: string[], url: string): Promise<boolean> {
  const urlArgs = args.some((arg) => arg.includes("%s"))
    ? args.map((arg) => arg.replace("%s", () => url))
    : [...args, url];
  return new Promise<boolean>((resolve) => {
    spawn(program, urlArgs, { stdio: "ignore", detached: true, env: getChildEnv() })
      .on("error", () => resolve(false)).on("exit", (code) => resolve(code === 0)).unref();
  }).catch(() => false); // Deno throws without `--allow-run`.
}
