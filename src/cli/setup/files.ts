import { access, constants, mkdir, open, readlink, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";

export const PRIVATE_FILE_MODE = 0o600;

/** A `catch` handler that returns undefined for a missing file, and rethrows any other error. */
export function ignoreMissingFile(error: unknown): undefined {
  if ((error as { code?: string }).code !== "ENOENT") throw error;
}

/** Returns the file that `path` refers to through any symbolic links, even if that file does not exist yet. */
async function resolveLinks(path: string): Promise<string> {
  const existingPath = await realpath(path).catch(ignoreMissingFile);
  if (existingPath) return existingPath;
  const target = await readlink(path).catch(ignoreMissingFile);
  return target ? await resolveLinks(resolve(await realpath(dirname(path)), target)) : path;
}

/**
 * Replaces the file at `path` with a rename, so that a reader never sees partial content. It writes through a symbolic
 * link, and rejects a read-only file. `mode` defaults to that of the existing file, or else to 0600.
 */
export async function writeFileAtomically(path: string, content: string, mode?: number): Promise<void> {
  const targetPath = await resolveLinks(path);
  const existing = await stat(targetPath).catch(ignoreMissingFile);
  if (existing) await access(targetPath, constants.W_OK);
  await mkdir(dirname(targetPath), { recursive: true, mode: 0o700 });
  const tempPath = `${targetPath}.${crypto.randomUUID()}.tmp`;
  try {
    const handle = await open(tempPath, "wx", PRIVATE_FILE_MODE);
    try {
      await handle.writeFile(content);
      await handle.chmod(mode ?? (existing ? existing.mode & 0o777 : PRIVATE_FILE_MODE));
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(tempPath, targetPath);
  } finally {
    await rm(tempPath, { force: true });
  }
}
