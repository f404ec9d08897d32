/**
 * Loads the OAuth provider, which is written for Workers, on Node and Deno.
 * @module
 */
import { readFileSync } from "node:fs";
import { registerHooks } from "node:module";
import { RUNTIME_URL } from "./workers_runtime.ts";

/** Matches the path or URL of the provider's only module. Deno passes an `npm:` specifier to a load hook. */
export const PROVIDER_MODULE_PATTERN = /@cloudflare[\\/]workers-oauth-provider(@[^/]+|[\\/]dist[\\/][\w-]+\.js)$/;

/**
 * Returns the provider's `source` with its Workers APIs imported from `runtimeSpecifier`. If the import statement is not
 * found, `cloudflare:workers` fails to resolve, so the provider never runs with the unrestricted global `fetch`.
 */
export function bindWorkersRuntime(source: string, runtimeSpecifier: string): string {
  return source.replace(
    'import { WorkerEntrypoint } from "cloudflare:workers";',
    () => `import { caches, Cloudflare, fetch, WorkerEntrypoint } from ${JSON.stringify(runtimeSpecifier)};`,
  );
}

/** Imports the provider, so that later static imports of it succeed. In a bundle, the build has already bound it. */
export async function loadOAuthProvider(): Promise<void> {
  const hooks = registerHooks({
    load(url, context, nextLoad) {
      if (!PROVIDER_MODULE_PATTERN.test(url)) return nextLoad(url, context);
      // On Deno, `nextLoad` returns no source.
      const source = readFileSync(new URL(import.meta.resolve("@cloudflare/workers-oauth-provider")), "utf8");
      return { format: "module", source: bindWorkersRuntime(source, RUNTIME_URL), shortCircuit: true };
    },
  });
  await import("@cloudflare/workers-oauth-provider").finally(() => hooks.deregister());
}
