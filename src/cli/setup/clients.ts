/**
 * The MCP clients that `init` configures, and the location of each one's user-level configuration.
 * @module
 */
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import type { Env } from "../../core/settings.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { readVariable } from "../variables.ts";

/** The user's environment and operating system. */
export interface Host {
  env: Env;
  platform: string;
}

export interface McpClient {
  title: string;
  /** The key of the table of servers. */
  section: string;
  /** The fields that a server's entry gets unless it already has them. */
  defaults?: UnknownRecord;
  getConfigPath(host: Host): string;
}

/** Covers an approval wait of 45 s plus the write, and a user who is slow to answer an elicitation. */
const TOOL_TIMEOUT_SECONDS = 600;

const getHome = ({ env, platform }: Host): string =>
  readVariable(env, platform === "win32" ? "USERPROFILE" : "HOME") ?? homedir();

/** Returns the directory in which Electron applications keep their data. */
function getAppDataDirectory(host: Host): string {
  const home = getHome(host);
  if (host.platform === "darwin") return join(home, "Library", "Application Support");
  if (host.platform === "win32") return readVariable(host.env, "APPDATA") ?? join(home, "AppData", "Roaming");
  return readVariable(host.env, "XDG_CONFIG_HOME") ?? join(home, ".config");
}

/** An MSIX installation reads its private copy of `%APPDATA%`, and the real one only for a file that the copy lacks. */
function getClaudeDesktopPath(host: Host): string {
  const relativePath = join("Claude", "claude_desktop_config.json");
  const defaultPath = join(getAppDataDirectory(host), relativePath);
  if (host.platform !== "win32") return defaultPath;
  const packages = join(readVariable(host.env, "LOCALAPPDATA") ?? join(getHome(host), "AppData", "Local"), "Packages");
  const packagedPaths = (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache", "Roaming", relativePath));
  const candidates = [...packagedPaths, defaultPath];
  return candidates.find((path) => existsSync(path)) ?? candidates[0];
}

export const MCP_CLIENTS: Record<string, McpClient> = {
  "claude-desktop": { title: "Claude Desktop", section: "mcpServers", getConfigPath: getClaudeDesktopPath },
  "claude-code": {
    title: "Claude Code",
    section: "mcpServers",
    defaults: { type: "stdio" },
    getConfigPath: (host) => join(readVariable(host.env, "CLAUDE_CONFIG_DIR") ?? getHome(host), ".claude.json"),
  },
  cursor: {
    title: "Cursor",
    section: "mcpServers",
    defaults: { type: "stdio" },
    getConfigPath: (host) => join(getHome(host), ".cursor", "mcp.json"),
  },
  vscode: {
    title: "VS Code",
    section: "servers",
    defaults: { type: "stdio" },
    getConfigPath: (host) => join(getAppDataDirectory(host), "Code", "User", "mcp.json"),
  },
  codex: {
    title: "Codex",
    section: "mcp_servers",
    defaults: { tool_timeout_sec: TOOL_TIMEOUT_SECONDS },
    getConfigPath: (host) => join(readVariable(host.env, "CODEX_HOME") ?? join(getHome(host), ".codex"), "config.toml"),
  },
  gemini: {
    title: "Gemini CLI",
    section: "mcpServers",
    defaults: { timeout: TOOL_TIMEOUT_SECONDS * 1000 },
    getConfigPath: (host) =>
      join(readVariable(host.env, "GEMINI_CLI_HOME") ?? getHome(host), ".gemini", "settings.json"),
  },
};

export const getLocalHost = (env: Env): Host => ({ env, platform: process.platform });

/** Returns the ids of the clients whose configuration file, or own configuration directory, exists. */
export function detectClients(host: Host): string[] {
  return Object.keys(MCP_CLIENTS).filter((id) => {
    const path = MCP_CLIENTS[id].getConfigPath(host);
    return existsSync(dirname(path) === join(getHome(host), ".") ? path : dirname(path));
  });
}
