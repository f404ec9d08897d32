/**
 * The generator, for projects that declare their own tools. {@link feishuExtension} reads the version of
 * `@larksuiteoapi/node-sdk` that the project has installed.
 *
 * ```ts
 * import process from "node:process";
 * import { feishuExtension, runGenerator } from "@mud/feishu-tools/generate";
 *
 * const root = new URL("./", import.meta.url);
 * process.exit(await runGenerator({ root, profiles: [feishuExtension], args: process.argv.slice(2) }));
 * ```
 * @module
 */
import { buildProfile as feishu } from "../../profiles/feishu/build.ts";
import { buildProfile as wecom } from "../../profiles/wecom/build.ts";
import type { BuildProfile } from "../declaration/mod.ts";
import { type GeneratorOptions, runGenerator as runGeneratorCommand } from "../codegen/command.ts";

export type { GeneratorOptions };

/** The build profile that compiles a project's `curation/feishu/` as an extension of this package's Feishu tools. */
export const feishuExtension: BuildProfile = { ...feishu, base: () => import("../../generated/feishu/base.ts") };

/** The build profile that compiles a project's `curation/wecom/` as an extension of this package's WeCom tools. */
export const wecomExtension: BuildProfile = { ...wecom, base: () => import("../../generated/wecom/base.ts") };

/** Runs the generator, prints any errors, and returns the exit code. */
export function runGenerator(options: GeneratorOptions): Promise<number> {
  return runGeneratorCommand({ declarationModule: "@mud/feishu-tools/declare", ...options });
}
