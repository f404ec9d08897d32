import { ConfigError } from "../core/errors.ts";
import { type Mount, type MountOptions, type MountOptionsParser, mountsFromEnv } from "../mcp/mount/mod.ts";
import { getMountSettingName, isStringRecord } from "../mcp/mount/options.ts";
import type { Env } from "../core/settings.ts";

/**
 * Adds a stdio transport to an entry with `command`. The child process gets only the MCP client's allow-listed
 * variables and the entry's `env`, whose values are treated as secrets.
 */
const readCommandEntry: MountOptionsParser = (entry) => {
  if (!("command" in entry)) return entry;
  const { command, args = [], env = {}, secrets = [], ...options } = entry;
  const isStringArray = (value: unknown): value is string[] => Array.isArray(value) && isStringRecord({ ...value });
  if (typeof command !== "string" || !isStringArray(args) || !isStringRecord(env) || !isStringArray(secrets)) {
    const rule = "must be a string, with args and secrets as arrays of strings and env as an object of strings";
    throw new ConfigError(`${getMountSettingName(entry.prefix, "command")} ${rule}.`);
  }
  return {
    ...options,
    secrets: [...secrets, ...Object.values(env)],
    async transport() {
      const { StdioClientTransport } = await import("./sdk_stdio_client.ts");
      return new StdioClientTransport({ command, args, env });
    },
  };
};

/** Creates the mounts in `MCP_MOUNTS`, including those that run as child processes. */
export const createLocalMounts = (env: Env, defaults?: Partial<MountOptions>): Mount[] =>
  mountsFromEnv(env, readCommandEntry, defaults);
