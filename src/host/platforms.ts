import type { Env } from "../core/settings.ts";

/** Returns which platforms `env` configures. Feishu is the default, so an empty `env` reports its missing settings. */
export function detectPlatforms(env: Env): Record<"feishu" | "wecom" | "mounts", boolean> {
  const hasVariable = (pattern: RegExp): boolean =>
    Object.keys(env).some((name) => pattern.test(name) && String(env[name] ?? "").trim());
  const wecom = hasVariable(/^WECOM_/);
  const mounts = hasVariable(/^MCP_MOUNTS$/);
  return { feishu: hasVariable(/^FEISHU_(APP_|TOOLS|WRITE_TOOLS)/) || !(wecom || mounts), wecom, mounts };
}
