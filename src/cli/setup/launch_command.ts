/**
 * Finds a command for this program that depends on neither `PATH` nor a package runner's cache.
 * @module
 */
import { existsSync } from "node:fs";
import { cp, realpath, rename, rm } from "node:fs/promises";
import { basename, delimiter, isAbsolute, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { computeFingerprint } from "../../utils/digest.ts";
import { VERSION } from "../../utils/version.ts";

/** Captures the installation directory, and the path within it, of a file in the cache of npx or `pnpm dlx`. */
const CACHED_PATH = /^(.*[\\/](?:_npx|dlx)[\\/].+?)[\\/](node_modules[\\/].+)$/;
/** Matches the `PATH` entries that last for only one shell session or one package script. */
const TRANSIENT_DIRECTORY = /fnm_multishells|node_modules|yarn--|xfs-/;
/** The server opens the approval page in a browser, so it needs `--allow-run`. */
const DENO_ARGUMENTS = ["run", "-ERWNS", "--allow-run"];

/** The running program. */
export interface Program {
  executable: string;
  /** The entry module's path, or a specifier such as `jsr:…`. */
  entry: string;
  isDeno: boolean;
}

export function getRunningProgram(): Program {
  const isDeno = "Deno" in globalThis;
  const entry = isDeno ? Deno.mainModule : process.argv[1];
  const executable = isDeno ? Deno.execPath() : process.execPath;
  return { executable, entry: entry.startsWith("file:") ? fileURLToPath(entry) : entry, isDeno };
}

/** Returns the real path of `path`. If that is in a cache, copies its installation to `installDirectory` first. */
async function copyOutOfCache(path: string, installDirectory: string): Promise<string> {
  const realPath = await realpath(path);
  const [, cacheDirectory, relativePath] = CACHED_PATH.exec(realPath) ?? [];
  if (!cacheDirectory) return realPath;
  const destination = join(installDirectory, `${VERSION}-${computeFingerprint(cacheDirectory)}`);
  if (!existsSync(destination)) {
    const stagingDirectory = `${destination}.partial`;
    await rm(stagingDirectory, { recursive: true, force: true });
    await cp(cacheDirectory, stagingDirectory, { recursive: true, verbatimSymlinks: true });
    await rename(stagingDirectory, destination);
  }
  return join(destination, relativePath);
}

/** Returns a link to `executable` on `searchPath`. Homebrew's link survives an upgrade, and its versioned target does not. */
async function findStableLink(executable: string, searchPath: string): Promise<string | undefined> {
  for (const directory of searchPath.split(delimiter)) {
    if (!isAbsolute(directory) || TRANSIENT_DIRECTORY.test(directory)) continue;
    const link = join(directory, basename(executable));
    if (await realpath(link).catch(() => undefined) === executable) return link;
  }
}

/** Returns the absolute command line that starts `program`. */
export async function resolveLaunchCommand(
  { executable, entry, isDeno }: Program,
  { installDirectory, searchPath }: { installDirectory: string; searchPath: string },
): Promise<string[]> {
  const executablePath = await copyOutOfCache(executable, installDirectory);
  return [
    await findStableLink(executablePath, searchPath) ?? executablePath,
    ...isDeno ? DENO_ARGUMENTS : [],
    isAbsolute(entry) ? await copyOutOfCache(entry, installDirectory) : entry,
  ];
}
