/**
 * Helpers for handlers that take local paths.
 * @module
 */
import { createErrorFactory } from "../core/errors.ts";
import type { LocalFile } from "../core/file_system.ts";
import type { ToolProvider } from "../core/provider.ts";
import { getSettingName } from "../core/settings.ts";

/** A file in memory. `path` is set if it was read from the local disk. */
export type LoadedFile = File & { path?: string };

/** A file that may be too large to hold in memory. */
export type FileSource = LoadedFile | LocalFile;

const MAX_SEGMENT_BYTES = 150;

/** Returns the host's file system. Throws a policy error if it has none. */
export function requireFileSystem<T>({ fileSystem, app }: { fileSystem?: T; app: ToolProvider }): T {
  if (fileSystem) return fileSystem;
  throw createErrorFactory("policy", "path_not_allowed")(
    "Local files are not enabled.",
    `The operator can list directories in ${getSettingName(app.profile, "fileDirectories")}, ` +
      "but not on a hosted server. Until then, use links.",
  );
}

/** Returns `file` in memory, with a media type that follows from its name. Check its size first. */
export async function readWholeFile(file: FileSource): Promise<LoadedFile> {
  if (file instanceof Blob) return file;
  const { getMimeType } = await import("hono/utils/mime");
  const { name, size, path } = file;
  const type = getMimeType(name.toLowerCase())?.split(";")[0];
  return Object.assign(new File([await file.read(0, size)], name, { type }), { path });
}

/**
 * Converts a name from the platform to one path segment that is valid on every system, and is neither hidden nor a
 * device. Different names may give the same segment.
 */
export function toPathSegment(name: string): string {
  const safeName = name.normalize().replace(/[\p{Cc}\p{Cf}\p{Cs}<>:"/\\|?*]/gu, "_").trim();
  const { read } = new TextEncoder().encodeInto(safeName, new Uint8Array(MAX_SEGMENT_BYTES));
  return safeName.slice(0, read).replace(/^[.~]|[. ]$/g, "_")
    .replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, "_") || "_";
}
