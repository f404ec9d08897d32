import type { App } from "../core/app.ts";
import { createLocalToolkit } from "./environment.ts";
import type { Invocation } from "./invocation.ts";
import { readToolSelections, type ToolSelection } from "./selection.ts";

export type EnabledTools = Pick<ToolSelection, "platform" | "enabled">;

/** Returns each platform's enabled tools. In the demo, they are limited to those that the sandbox covers. */
export async function readEnabledTools(
  { env, demo }: Pick<Invocation, "env"> & { demo?: boolean },
): Promise<EnabledTools[]> {
  if (!demo) return await readToolSelections(env);
  const apps = (await createLocalToolkit(env, true)).apps as App[];
  return apps.map((app) => ({ platform: app, enabled: [...app.enabled] }));
}
