/**
 * Loads CMaps when running from source. `pdfjs-dist` is a development dependency of 35 MB, so every build replaces this
 * module with one that contains the bytes: see scripts/embed_cmaps.ts.
 * @module
 */

const ENCODINGS = [
  ...["GB-EUC", "GBpc-EUC", "GBK-EUC", "GBKp-EUC", "GBK2K", "UniGB-UCS2", "UniGB-UTF16"],
  ...["B5pc", "HKscs-B5", "ETen-B5", "ETenms-B5", "CNS-EUC", "UniCNS-UCS2", "UniCNS-UTF16"],
];

/** The Simplified and Traditional Chinese CMaps that the PDF specification predefines, and their Unicode mappings. */
export const CMAP_FILE_NAMES: readonly string[] = [
  ...ENCODINGS.flatMap((encoding) => [`${encoding}-H`, `${encoding}-V`]),
  ...["Adobe-GB1-UCS2", "Adobe-CNS1-UCS2"],
].map((name) => `${name}.bcmap`);

/** Returns the packed CMap `fileName`, or undefined if it is not in `CMAP_FILE_NAMES`. */
export async function loadCMap(fileName: string): Promise<Uint8Array | undefined> {
  if (!CMAP_FILE_NAMES.includes(fileName)) return;
  // Node's `fetch` rejects `file:` URLs.
  const { readFile } = await import("node:fs/promises");
  return new Uint8Array(await readFile(new URL(import.meta.resolve(`pdfjs-dist/cmaps/${fileName}`))));
}
