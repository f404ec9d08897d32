/**
 * Creates the demo's toolkit, whose apps are connected to their sandboxes.
 * @module
 */
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import type { Env } from "../core/settings.ts";
import type { Toolkit } from "../core/toolkit.ts";
import { detectPlatforms } from "../host/platforms.ts";
import { createToolkitFromEnv, type HostOptions } from "../host/toolkit.ts";
import { findUncoveredTools } from "../sandbox/coverage.ts";
import { createSandbox } from "../sandbox/mod.ts";
import { createLocalFileSystem } from "./files.ts";

/** The sandbox has no real data, so the demo enables every tool that it covers. Writes still require approval. */
const DEMO_SETTINGS = { FEISHU_TOOLS: "*", FEISHU_WRITE_TOOLS: "*", FEISHU_MAX_RISK: "high-risk-write" };

async function createFeishuOptions(): Promise<HostOptions["feishu"]> {
  const { app, login, routes } = createSandbox({ rateLimits: true });
  return { ...app, login: login(), unavailableTools: await findUncoveredTools(feishuPlatform, routes) };
}

async function createWecomOptions(): Promise<HostOptions["wecom"]> {
  const { wecomPlatform } = await import("../../profiles/wecom/app.ts");
  const { app, routes } = (await import("../sandbox/wecom/mod.ts")).createWecomSandbox();
  return { ...app, unavailableTools: await findUncoveredTools(wecomPlatform, routes) };
}

/** Connects each configured platform to its sandbox. Mounted servers have no sandbox, so they are disabled. */
export async function createDemoToolkit(env: Env): Promise<Toolkit> {
  return await createToolkitFromEnv({ ...DEMO_SETTINGS, ...env, MCP_MOUNTS: undefined }, {
    fileSystem: createLocalFileSystem(env),
    feishu: await createFeishuOptions(),
    wecom: detectPlatforms(env).wecom ? await createWecomOptions() : undefined,
  });
}
