import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";
import { CMAP_FILE_NAMES } from "../src/files/pdf_cmaps.ts";

const readCMapFile = (name: string, encoding: "base64" | "utf8"): Promise<string> =>
  readFile(new URL(import.meta.resolve(`pdfjs-dist/cmaps/${name}`)), encoding);

async function generateModule(): Promise<string> {
  const entries = await Array.fromAsync(CMAP_FILE_NAMES, async (name) => [name, await readCMapFile(name, "base64")]);
  return `/*! The CMaps of pdfjs-dist.\n${await readCMapFile("LICENSE", "utf8")}*/
    const files = new Map(${JSON.stringify(entries)});
    export const loadCMap = async (name) => files.has(name) ? Uint8Array.fromBase64(files.get(name)) : undefined;`;
}

/** Replaces src/files/pdf_cmaps.ts with a module that contains the CMaps and their licence. */
export const EMBED_CMAPS_PLUGIN: Plugin = {
  name: "embed-cmaps",
  setup: ({ onLoad }) => onLoad({ filter: /files.pdf_cmaps\.ts$/ }, async () => ({ contents: await generateModule() })),
};
