/**
 * Local file access for Node and Deno, limited to a list of directories.
 *
 * ```ts
 * import { createFileSystem } from "@mud/feishu-tools/file-system";
 *
 * const fileSystem = createFileSystem({ directories: ["~/Documents"] }); // The toolkit's `fileSystem` option
 * ```
 * @module
 */
import { constants, type Stats } from "node:fs";
import { chmod, lstat, mkdir, open, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { conflict, forbidden, invalid, notFound, ToolError } from "../core/errors.ts";
import type { FileSystem, LocalFile, PathStatus } from "../core/file_system.ts";
import type { Env } from "../core/settings.ts";
import { listPrivatePaths } from "./private_paths.ts";
import { createPathResolver } from "./path_resolver.ts";

export type { FileSystem, LocalFile, PathStatus };

/** The options of {@link createFileSystem}. */
export interface FileSystemOptions {
  /** The only directories whose files may be read and written. */
  directories: readonly string[];
  /** Locates `~`, and this package's state and credentials, which are always excluded. `process.env` by default. */
  env?: Env;
}

const getVersion = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => [ino, size, mtimeMs, ctimeMs].join(":");

const createChangedError = (path: string): ToolError =>
  conflict(`The local file ${path} was created or changed by another program.`, "Check it, and repeat the call.");

/** Converts the error of a system call on `path`, and rethrows it. */
function throwSystemError(error: unknown, path: string): never {
  const { code } = error as { code?: string };
  if (error instanceof ToolError || !code) throw error;
  if (["EACCES", "EPERM", "EROFS"].includes(code)) {
    throw forbidden(`The system denied access to ${path} (${code}).`, "Check its permissions, or use another path.");
  }
  throw invalid(`Cannot access ${path} (${code}).`, "Check the path, its length, and the free space on the disk.");
}

/** Returns undefined if nothing exists at `path`. */
const readStats = (path: string): Promise<Stats | undefined> =>
  lstat(path).catch((error) => error.code === "ENOENT" ? undefined : throwSystemError(error, path));

function requireRegularFile(stats: Stats, path: string): void {
  if (stats.isFile()) return;
  throw invalid(
    `${path} is ${stats.isDirectory() ? "a directory" : "not a regular file"}.`,
    "Pass the path of a file.",
  );
}

async function readRange(path: string, expected: Stats, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  // If the file has been replaced with a named pipe, a blocking open would never return.
  const handle = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { dev, ino } = await handle.stat();
    if (dev !== expected.dev || ino !== expected.ino) throw createChangedError(path);
    const bytes = new Uint8Array(end - start);
    for (let offset = 0; offset < bytes.length;) {
      const { bytesRead } = await handle.read(bytes, offset, bytes.length - offset, start + offset);
      if (bytesRead === 0) throw createChangedError(path);
      offset += bytesRead;
    }
    return bytes;
  } finally {
    await handle.close();
  }
}

async function writeNewFile(path: string, content: ReadableStream<Uint8Array>, mode?: number): Promise<number> {
  const handle = await open(path, "wx", mode);
  try {
    let size = 0;
    for await (const chunk of content) {
      for (let offset = 0; offset < chunk.length;) offset += (await handle.write(chunk, offset)).bytesWritten;
      size += chunk.length;
    }
    await handle.sync();
    return size;
  } finally {
    await handle.close();
  }
}

/** Creates the file system for a toolkit's `fileSystem` option. Every caller of that toolkit can use it. */
export function createFileSystem({ directories, env = process.env }: FileSystemOptions): FileSystem {
  const resolvePath = createPathResolver({ directories, excludedPaths: listPrivatePaths(env), env });

  async function getStatus(input: string): Promise<PathStatus> {
    const path = await resolvePath(input);
    const stats = await readStats(path);
    if (!stats) return { path };
    if (stats.isDirectory()) return { path, isDirectory: true };
    requireRegularFile(stats, path);
    return { path, size: stats.size, version: getVersion(stats) };
  }

  async function checkStatus({ path, version }: PathStatus): Promise<void> {
    const status = await getStatus(path);
    if (status.path !== path || status.isDirectory || status.version !== version) throw createChangedError(path);
  }

  return {
    getStatus,
    async openFile(input) {
      const path = await resolvePath(input);
      const stats = await readStats(path);
      if (!stats) throw notFound(`There is no local file ${path}.`, "Check the path. For a drive file, pass its link.");
      requireRegularFile(stats, path);
      return {
        path,
        name: basename(path),
        size: stats.size,
        read: (start, end) => readRange(path, stats, start, end).catch((error) => throwSystemError(error, path)),
      };
    },
    async writeFile(expected, content) {
      const { path, version } = expected;
      await checkStatus(expected);
      const temporaryPath = join(dirname(path), `.${crypto.randomUUID()}.part`);
      try {
        await mkdir(dirname(path), { recursive: true });
        const mode = version === undefined ? undefined : (await lstat(path)).mode & 0o777;
        const size = await writeNewFile(temporaryPath, content, mode);
        if (mode !== undefined) await chmod(temporaryPath, mode);
        await checkStatus(expected);
        // `rename` replaces any file, so an exclusive create claims a new name first.
        if (version === undefined) await (await open(path, "wx")).close();
        await rename(temporaryPath, path);
        return size;
      } catch (error) {
        await rm(temporaryPath, { force: true }).catch(() => {});
        // A network error of `content` has no `syscall`, and the transport retries it.
        if (!Object.hasOwn(Object(error), "syscall")) throw error;
        throwSystemError(error, path);
      }
    },
  };
}
