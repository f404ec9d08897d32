/**
 * Per-user OAuth for `serve`. It shares nothing with the operator's own commands: not the stored login, the local
 * approval channels or the local database.
 * @module
 */
import { createHostedApp } from "../auth/server/hosted_app.ts";
import { loadOAuthProvider } from "../auth/server/provider_loader.ts";
import { ConfigError } from "../core/errors.ts";
import type { Env } from "../core/settings.ts";
import type { ServerApp } from "../mcp/http.ts";
import { createKvNamespace, createStoreKvBackend } from "../storage/kv_namespace.ts";
import { createMemoryStore } from "../storage/memory.ts";
import { createSqliteStore, NewerSchemaError } from "../storage/sqlite.ts";
import { getStateDirectory } from "./variables.ts";

const DATABASE_NAME = "hosted.sqlite";
/** Every write also purges, so this interval matters only to an idle server. */
const PURGE_INTERVAL_MS = 3_600_000;
const DIRECTORY_HINT = "Set FEISHU_STATE_DIRECTORY to a writable directory on a local disk.";

/** Creates the app for `MCP_PUBLIC_URL`. Throws a `ConfigError` if a setting is invalid or the database is unusable. */
export async function createSqliteHostedApp(env: Env): Promise<ServerApp> {
  const directory = getStateDirectory(env);
  if (!directory) {
    throw new ConfigError(`Cannot locate the state directory, because HOME is not set. ${DIRECTORY_HINT}`);
  }
  const path = `${directory}/${DATABASE_NAME}`;
  const store = createSqliteStore(path);
  const app = await createHostedApp(env, {
    // Every call increments a counter, and a synchronous disk write for each would limit the throughput.
    store: { ...store, increment: createMemoryStore().increment },
    getOAuthKv: () => loadOAuthProvider().then(() => createKvNamespace(createStoreKvBackend(store))),
  });
  await store.purgeExpired().catch((error) => {
    const hint = error instanceof NewerSchemaError ? "Upgrade feishu-tools." : DIRECTORY_HINT;
    throw new ConfigError(`Cannot use the database ${path}: ${error.message}. ${hint}`);
  });
  setInterval(() => store.purgeExpired().catch(console.error), PURGE_INTERVAL_MS).unref();
  return app;
}
