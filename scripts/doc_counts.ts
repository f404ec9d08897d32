/**
 * Keeps the tool counts in the docs equal to the generated registries. A count is a number followed by a marker:
 * `12<!-- count PLATFORM [DOMAIN] -->`.
 * @module
 */
import { globSync } from "node:fs";
import { registry as feishu } from "../generated/feishu/registry.ts";
import { registry as wecom } from "../generated/wecom/registry.ts";
import { getDomain, type Registry } from "../src/declaration/compiled.ts";

const REGISTRIES: Record<string, Registry> = { feishu, wecom };

/** Returns `markdown` with each marked number set to the current count. */
export function updateCounts(markdown: string): string {
  return markdown.replace(/\d+(<!-- count (\w+)(?: (\w+))? -->)/g, (_, marker, platform, domain) => {
    const names = Object.keys(REGISTRIES[platform].contracts);
    return names.filter((name) => !domain || getDomain(name) === domain).length + marker;
  });
}

/** Returns the new text of each page whose counts are out of date, by path. */
export function findStalePages(): [path: string, markdown: string][] {
  return globSync(["README*.md", "docs/*.md"]).flatMap((path) => {
    const markdown = Deno.readTextFileSync(path);
    const updated = updateCounts(markdown);
    return updated === markdown ? [] : [[path, updated]];
  });
}
