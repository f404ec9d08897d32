/**
 * The Cloudflare Worker. It reads its settings from its variables and secrets. Bearer token authentication requires no
 * binding; per-user OAuth requires `STORE` and `OAUTH_KV`.
 * @module
 */
import type { Hono } from "hono";
import { ConfigError } from "../src/core/errors.ts";
import type { ExecutionContext } from "../src/mcp/http.ts";
import type { Env } from "../src/core/settings.ts";
import type { Store } from "../src/core/store.ts";
import type { Toolkit } from "../src/core/toolkit.ts";
import { createHostedApp } from "../src/auth/server/hosted_app.ts";
import { createDurableObjectStore, type ShardNamespace } from "../src/storage/durable_object.ts";
import { createRetryingKv, type KvNamespace } from "../src/storage/workers_kv.ts";
import { warmUpServer } from "../src/host/warm_up.ts";

export { StoreShard } from "../src/storage/durable_object.ts";

await warmUpServer();

let app: Hono | undefined;

/** A Worker cannot compile WebAssembly, so the binary is deployed as a module. */
const loadQuickJs = async (): Promise<WebAssembly.Module> =>
  // The cast hides the specifier from `deno check`, which would read the binary as source text. esbuild still resolves it.
  (await import("quickjs-wasi/quickjs.wasm" as string)).default;

/** A Worker runs only during a request, and the call that waits for an event can run in another isolate. */
function checkEventSource({ apps }: Toolkit, store?: Store): void {
  const sources = apps.map(({ settings }) => settings.events);
  if (sources.includes("websocket")) {
    throw new ConfigError('FEISHU_EVENTS is "websocket", but a Worker cannot keep a connection open. Use "webhook".');
  }
  if (sources.includes("webhook") && !store) {
    throw new ConfigError('FEISHU_EVENTS is "webhook", which requires the binding STORE, as in deploy/wrangler.jsonc.');
  }
}

async function initializeApp(env: Env): Promise<Hono> {
  const store = env.STORE ? createDurableObjectStore(env.STORE as ShardNamespace) : undefined;
  const getOAuthKv = (): unknown => env.OAUTH_KV && createRetryingKv(env.OAUTH_KV as KvNamespace);
  // Cloudflare routes by host name, so the `Host` header needs no check. A Worker can reach every client's metadata.
  const defaults = { MCP_ALLOWED_HOSTS: "*", MCP_CLIENT_METADATA: "on" };
  const newApp = await createHostedApp({ ...defaults, ...env }, { store, getOAuthKv, loadQuickJs });
  checkEventSource(newApp.toolkit, store);
  // Workers cannot share a promise between requests. Concurrent first requests each create an app, and the first wins.
  return app ??= newApp;
}

export default {
  async fetch(request: Request, env: Env, executionContext?: ExecutionContext): Promise<Response> {
    try {
      // A Worker receives `env` only with a request.
      return await (app ?? await initializeApp(env)).fetch(request, executionContext);
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      return Response.json({ error: "misconfigured", error_description: error.message }, { status: 500 });
    }
  },
};
