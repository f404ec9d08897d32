/**
 * Chooses the paths of downloaded pages. Every path here is relative to the output directory, with `/` as separator.
 * @module
 */
import { toPathSegment } from "../../../../src/handler/local_files.ts";

export const ASSET_DIRECTORY = "assets";
/** Deeper pages are saved beside their parent, so that a path stays below the 1,024 bytes that macOS allows. */
const MAX_DIRECTORY_BYTES = 500;

/** Equal for paths that a file system may confuse. `a.md` counts as `a`, because it may become a directory. */
const getCollisionKey = (path: string): string =>
  path.normalize("NFKC").toLowerCase().toUpperCase().normalize("NFKC").replace(/(\.MD)+$/, "");

/** Gives each page a distinct file, and a directory of the same name for its subpages. */
export class PathAllocator {
  readonly #usedKeys = new Set([getCollisionKey(ASSET_DIRECTORY)]);

  /** `directory` is empty or ends with `/`. A title that is in use gets `token`, which is unique, as a suffix. */
  allocatePath(directory: string, title: string, token: string): { path: string; childDirectory: string } {
    let stem = directory + toPathSegment(title.trim() || "Untitled");
    while (this.#usedKeys.has(getCollisionKey(stem))) stem += `-${toPathSegment(token)}`;
    this.#usedKeys.add(getCollisionKey(stem));
    const isTooLong = new TextEncoder().encode(stem).length > MAX_DIRECTORY_BYTES;
    return { path: `${stem}.md`, childDirectory: isTooLong ? directory : `${stem}/` };
  }
}

/** Returns the URL of the file `target` relative to the file `source`. */
export function getRelativeUrl(source: string, target: string): string {
  const sourceDirectories = source.split("/").slice(0, -1);
  const targetSegments = target.split("/");
  while (sourceDirectories.length > 0 && sourceDirectories[0] === targetSegments[0]) {
    sourceDirectories.shift();
    targetSegments.shift();
  }
  return "../".repeat(sourceDirectories.length) + targetSegments.join("/").replace(/[%#]/g, encodeURIComponent);
}
