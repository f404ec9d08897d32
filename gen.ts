/**
 * Writes `generated/`, the plugin and the tool counts in the docs. `--golden` also rewrites `golden/`. `--check` writes
 * nothing, and fails if either directory is out of date.
 * @module
 */
import { dirname } from "node:path";
import { runGenerator } from "./src/codegen/command.ts";
import { buildProfile as feishu } from "./profiles/feishu/build.ts";
import { buildProfile as wecom } from "./profiles/wecom/build.ts";

Deno.exitCode = await runGenerator({
  root: new URL("./", import.meta.url),
  profiles: [feishu, wecom],
  args: Deno.args,
});

if (Deno.exitCode === 0 && !Deno.args.includes("--check")) {
  // Imported after generation, so that it reads the new registries.
  const { findStalePages } = await import("./scripts/doc_counts.ts");
  for (const [path, markdown] of findStalePages()) Deno.writeTextFileSync(path, markdown);
  const { renderPlugin } = await import("./scripts/packages/plugin.ts");
  for (const [path, text] of renderPlugin()) {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, text);
  }
}
