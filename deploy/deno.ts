/**
 * The server for Deno Deploy and for self-hosting, with Deno KV as its store.
 * @module
 */
import { ConfigError } from "../src/core/errors.ts";
import { readSetting } from "../src/core/settings.ts";
import { createHostedApp } from "../src/auth/server/hosted_app.ts";
import { readListenAddress } from "../src/host/listen.ts";
import { serveUntilTerminated } from "../src/host/shutdown.ts";
import { createDenoKvBackend, createDenoKvStore } from "../src/storage/deno_kv.ts";
import { createKvNamespace } from "../src/storage/kv_namespace.ts";

try {
  const env = Deno.env.toObject();
  const kv = await Deno.openKv(readSetting("MCP_KV_PATH", env.MCP_KV_PATH, String));
  const app = await createHostedApp(env, {
    store: createDenoKvStore(kv),
    async getOAuthKv() {
      await (await import("../src/auth/server/provider_loader.ts")).loadOAuthProvider();
      return createKvNamespace(createDenoKvBackend(kv));
    },
  });
  console.log(`Serving MCP at ${(await serveUntilTerminated(app, readListenAddress(env))).origin}/mcp`);
} catch (error) {
  if (!(error instanceof ConfigError)) throw error;
  console.error(error.message);
  Deno.exit(2);
}
