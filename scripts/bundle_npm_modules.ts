/**
 * The last step of the npm build, which replaces the modules that import development dependencies with bundles: the
 * PDF CMaps, the MIME parser, the MCP client and the libraries of `init`.
 * @module
 */
import { glob, readFile, writeFile } from "node:fs/promises";
import { build, type BuildOptions } from "esbuild";
import { EMBED_CMAPS_PLUGIN } from "./embed_cmaps.ts";

const OUTPUT_DIRECTORY = "dist/npm";

/** Bundles `entry`, and writes the licence of each package in the bundle to a file beside it. */
async function bundleModule(entry: string, options: BuildOptions): Promise<void> {
  const outfile = `${OUTPUT_DIRECTORY}/${entry.replace(/\.ts$/, ".js")}`;
  const { metafile } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    minify: true,
    format: "esm",
    // With this export condition the client omits Ajv, which generates code and so cannot run on Workers.
    conditions: ["workerd"],
    ...options,
    metafile: true,
  });
  const packageDirectories = new Set(
    Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  const licences = await Array.fromAsync(packageDirectories, async (directory) => {
    const [path] = await Array.fromAsync(glob(`${directory}/{LICENSE,license}*`));
    return `${directory.split("node_modules/").at(-1)}\n\n${await readFile(path, "utf8")}`;
  });
  if (licences.length > 0) await writeFile(`${outfile}.LICENSE.txt`, licences.join("\n\n"));
}

await bundleModule("src/files/pdf_cmaps.ts", { plugins: [EMBED_CMAPS_PLUGIN] });
// It installs as 1.5 MB.
await bundleModule("src/files/mime_parser.ts", { platform: "browser" });
// Only mounts use the client, and as a dependency it would add 9 MB to every installation.
await bundleModule("src/mcp/mount/sdk_client.ts", { platform: "browser" });
await bundleModule("src/cli/sdk_stdio_client.ts", {
  platform: "node",
  // cross-spawn is CommonJS, and calls `require` for Node's built-in modules.
  banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
});
// The libraries of `init` install as 770 KB. The CommonJS build of jsonc-parser cannot be bundled.
await bundleModule("src/cli/setup/libraries.ts", { platform: "node", mainFields: ["module", "main"] });
