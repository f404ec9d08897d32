/**
 * Bundles the Worker to `dist/worker.js` and `dist/quickjs.wasm`, and the CLI to `dist/cli.js` with its chunks in
 * `dist/cli/`.
 * @module
 */
import { copyFile, readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build, type BuildOptions, type Plugin, stop } from "esbuild";
import { bindWorkersRuntime, PROVIDER_MODULE_PATTERN } from "../src/auth/server/provider_loader.ts";
import { RUNTIME_URL } from "../src/auth/server/workers_runtime.ts";
import { getWasmUrl } from "../src/script/wasm_url.ts";
import { EMBED_CMAPS_PLUGIN } from "./embed_cmaps.ts";

/** Does at build time what `loadOAuthProvider` does at run time. Every bundle of the CLI needs it. */
const OAUTH_PROVIDER_PLUGIN: Plugin = {
  name: "oauth-provider",
  setup: (build) =>
    build.onLoad({ filter: PROVIDER_MODULE_PATTERN }, async ({ path }) => ({
      contents: bindWorkersRuntime(await readFile(path, "utf8"), fileURLToPath(RUNTIME_URL)),
    })),
};

/** A bundle has no `node_modules`, so it finds QuickJS's binary beside its chunks. */
const BUNDLED_WASM_PLUGIN: Plugin = {
  name: "bundled-wasm",
  setup: ({ onLoad }) =>
    onLoad({ filter: /script.wasm_url\.ts$/ }, () => ({
      contents: 'export const getWasmUrl = () => new URL("quickjs.wasm", import.meta.url);',
    })),
};

async function runEsbuild(options: BuildOptions): Promise<void> {
  // With either export condition the MCP SDK omits Ajv, which is 300 KB and which this package never calls.
  const conditions = [options.platform === "node" ? "browser" : "workerd"];
  const plugins = [EMBED_CMAPS_PLUGIN, ...options.plugins ?? []];
  await build({ bundle: true, minify: true, format: "esm", charset: "utf8", conditions, ...options, plugins });
  await stop();
}

/** Bundles the Worker. A `node:` import fails the build, so the Worker needs no compatibility flag. */
export const bundleWorker = (outfile: string, entry = "deploy/worker.ts"): Promise<void> =>
  runEsbuild({
    entryPoints: [entry],
    outfile,
    platform: "browser",
    external: ["cloudflare:*"],
    loader: { ".wasm": "copy" },
    assetNames: "[name]",
  });

/** Writes `cli.js` and its chunks to `outdir`. With code splitting, start-up parses only the code that runs. */
export async function bundleCli(outdir: string): Promise<void> {
  await runEsbuild({
    entryPoints: ["deploy/cli.ts"],
    outdir,
    splitting: true,
    chunkNames: "cli/[hash]",
    platform: "node",
    plugins: [OAUTH_PROVIDER_PLUGIN, BUNDLED_WASM_PLUGIN],
  });
  await copyFile(getWasmUrl(), `${outdir}/cli/quickjs.wasm`);
}

if (import.meta.main) {
  await bundleWorker("dist/worker.js");
  await bundleCli("dist");
}
