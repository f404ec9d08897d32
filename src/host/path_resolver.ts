/**
 * Resolves a path as a user gives it, and checks that it is in an allowed directory.
 * @module
 */
import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { createErrorFactory, invalid } from "../core/errors.ts";
import type { Env } from "../core/settings.ts";
import { truncateText } from "../utils/text.ts";

const IS_WINDOWS = sep === "\\";
/** An alternate data stream, a device name, or a suffix that Windows strips, so that the name is another file's alias. */
const WINDOWS_ALIAS = /.{2}:|(^|\\)(con|prn|aux|nul|com\d|lpt\d)(\.[^\\]*)?(\\|$)|[. ](\\|$)/i;
const PATH_HINT = "Pass an absolute path, or one that starts with ./ or ~/.";

function isWithin(directory: string, path: string): boolean {
  const relativePath = relative(directory, path);
  return relativePath.split(sep)[0] !== ".." && !isAbsolute(relativePath);
}

/** Many file systems ignore case and Unicode normalization. */
const foldPath = (path: string): string => path.normalize().toLowerCase();

/** Converts a quoted path, a file URL, `~` and backslashes to a native path, which may still be relative. */
function parsePath(input: string, env: Env): string {
  const text = input.replace(/^(["'])(.*)\1$/, "$2");
  const createError = (problem: string): Error => invalid(`The path "${truncateText(input)}" ${problem}.`, PATH_HINT);
  if (/\p{Cc}/u.test(text)) throw createError("contains a control character");
  if (/^file:/i.test(text)) {
    try {
      return fileURLToPath(text);
    } catch {
      throw createError("is not the URL of a local file");
    }
  }
  if (!IS_WINDOWS && /^([a-z]:[\\/]|\\\\)/i.test(text)) throw createError("is a Windows path, but this is not Windows");
  const path = text.replaceAll("\\", sep);
  if (!/^~([\\/]|$)/.test(path)) return path;
  const home = IS_WINDOWS ? env.USERPROFILE : env.HOME;
  if (!home) throw createError("starts with ~, but the home directory is not set");
  return join(String(home), path.slice(1));
}

/** Resolves the symbolic links in the part of `path` that exists. Returns undefined if one of them is broken. */
async function resolveLinks(path: string): Promise<string | undefined> {
  const realPath = await realpath(path).catch(() => undefined);
  if (realPath || dirname(path) === path) return realPath;
  if (await lstat(path).then((stats) => stats.isSymbolicLink(), () => false)) return;
  const parent = await resolveLinks(dirname(path));
  return parent && join(parent, basename(path));
}

/** Returns each of `paths` both as it is given and with its links resolved. */
const listAliases = async (paths: readonly string[]): Promise<string[]> =>
  (await Promise.all(paths.map(async (path) => [path, await resolveLinks(path) ?? path]))).flat();

/**
 * Returns a function that resolves a path, or throws. A relative path starts from the working directory if that leads
 * into an allowed directory, and otherwise from the first one, because a client may start a server anywhere.
 */
export function createPathResolver(
  { directories, excludedPaths, env }: { directories: readonly string[]; excludedPaths: readonly string[]; env: Env },
): (input: string) => Promise<string> {
  return async (input) => {
    const roots = directories.map((directory) => resolve(parsePath(directory, env)));
    const allowed = await listAliases(roots);
    const isAllowed = (path: string): boolean => allowed.some((directory) => isWithin(directory, path));
    const nativePath = parsePath(input, env);
    const absolutePath = isAllowed(resolve(nativePath)) ? resolve(nativePath) : resolve(roots[0] ?? "", nativePath);
    // Resolving a UNC path would connect to its host, with the user's credentials.
    const isUnsafe = IS_WINDOWS &&
      (WINDOWS_ALIAS.test(absolutePath) || (absolutePath.startsWith("\\\\") && !isAllowed(absolutePath)));
    const path = isUnsafe ? undefined : await resolveLinks(absolutePath);
    const deny = createErrorFactory("policy", "path_not_allowed");
    // The error depends only on `input`, so it does not reveal whether the path exists.
    if (!path || !isAllowed(path)) {
      throw deny(
        `The path "${truncateText(input)}" is outside the allowed directories.`,
        `Use a path in: ${roots.join(", ")}. The operator sets them, in FEISHU_FILE_DIRECTORIES.`,
      );
    }
    const excluded = await listAliases(excludedPaths.map((excludedPath) => resolve(excludedPath)));
    if (!excluded.some((excludedPath) => isWithin(foldPath(excludedPath), foldPath(path)))) return path;
    throw deny(
      `The path "${truncateText(input)}" is reserved for the state and credentials of feishu-tools.`,
      "No setting allows it. Use another path.",
    );
  };
}
