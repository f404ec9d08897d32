/**
 * Makes a skills directory match a set of skills, without changing a file that this package did not write.
 *
 * Each installed skill has a record of the digests of its files. A skill is updated or removed as a whole, and only if
 * every affected file has a recorded digest. A path in a record is only ever compared, so it cannot name a file
 * outside the skill.
 * @module
 */
import { lstat, mkdir, readdir, readFile, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { computeDigest } from "../../utils/digest.ts";
import { formatJsonFile, isRecord, parseJson } from "../../utils/json.ts";

const RECORD_FILE = ".feishu-tools.json";
const RECORD_VERSION = 1;

/** File contents by relative path, with `/` as the separator. */
export type SkillFiles = ReadonlyMap<string, string>;
/** The digests that each file may have. A file has two while it is being updated. */
type Digests = Map<string, string[]>;

export interface SkillOutcome {
  name: string;
  status: "installed" | "updated" | "unchanged" | "removed" | "skipped";
  /** For a skipped skill, the file that the user edited or created. */
  conflictPath?: string;
}

function ignoreMissingPath(error: { code?: string }): undefined {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
}

/** Git converts line endings on Windows, which is not an edit. */
const computeTextDigest = (text: string): Promise<string> => computeDigest(text.replaceAll("\r\n", "\n"));

/** Returns the relative path of everything under `directory` but directories, without following symbolic links. */
async function listEntries(directory: string, prefix = ""): Promise<{ path: string; isFile: boolean }[]> {
  const entries = await readdir(join(directory, prefix), { withFileTypes: true });
  const nested = entries.map((entry) =>
    entry.isDirectory()
      ? listEntries(directory, `${prefix}${entry.name}/`)
      : [{ path: prefix + entry.name, isFile: entry.isFile() }]
  );
  return (await Promise.all(nested)).flat();
}

/** Returns undefined if the record is invalid, or of another version. */
function parseRecord(text: string): Digests | undefined {
  const record = parseJson(text);
  if (!isRecord(record) || record.version !== RECORD_VERSION || !isRecord(record.files)) return;
  if (Object.values(record.files).every(Array.isArray)) return new Map(Object.entries(record.files)) as Digests;
}

/** Replaces the file atomically. It gets the default mode, and a symbolic link at `path` is not followed. */
async function replaceSkillFile(path: string, text: string): Promise<void> {
  const tempPath = `${path}.${crypto.randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(tempPath, text);
  await rename(tempPath, path);
}

const writeRecord = (directory: string, digests: Digests, profile?: string): Promise<void> =>
  replaceSkillFile(
    join(directory, RECORD_FILE),
    formatJsonFile({ version: RECORD_VERSION, profile, files: Object.fromEntries(digests) }),
  );

/** Removes the file `path`, and then each of its parents up to `directory` that is empty. */
async function removeFile(directory: string, path: string): Promise<void> {
  await rm(join(directory, path));
  const segments = path.split("/");
  while (segments.pop()) await rmdir(join(directory, ...segments)).catch(() => {});
}

/** Ignores case, as the default file systems of macOS and Windows do. */
function isSameOrNested(...paths: [string, string]): boolean {
  const [first, second] = paths.map((path) => `${path.toLowerCase()}/`);
  return first.startsWith(second) || second.startsWith(first);
}

/** Returns the digest of each of our files in `directory`, or the path that prevents changing the skill. */
async function inspectSkill(directory: string, files: SkillFiles): Promise<Map<string, string> | string> {
  const digests = new Map<string, string>();
  const stats = await lstat(directory).catch(ignoreMissingPath);
  if (!stats) return digests;
  if (!stats.isDirectory()) return directory;
  const recordPath = join(directory, RECORD_FILE);
  const recordText = await readFile(recordPath, "utf8").catch(ignoreMissingPath);
  const record = recordText === undefined ? new Map<string, string[]>() : parseRecord(recordText);
  if (!record) return recordPath;
  for (const { path, isFile } of await listEntries(directory)) {
    if (!record.has(path) && !files.keys().some((file) => isSameOrNested(file, path))) continue;
    const digest = isFile && await computeTextDigest(await readFile(join(directory, path), "utf8"));
    if (!digest || !record.get(path)?.includes(digest)) return join(directory, path);
    digests.set(path, digest);
  }
  return digests;
}

async function syncSkill(directory: string, files: SkillFiles, profile?: string): Promise<Omit<SkillOutcome, "name">> {
  const current = await inspectSkill(directory, files);
  if (typeof current === "string") return { status: "skipped", conflictPath: current };
  const expected: Digests = new Map();
  for (const [path, text] of files) expected.set(path, [await computeTextDigest(text)]);
  const changedPaths = [...files.keys()].filter((path) => current.get(path) !== expected.get(path)![0]);
  const stalePaths = [...current.keys()].filter((path) => !files.has(path));
  if (files.size > 0 && changedPaths.length + stalePaths.length === 0) return { status: "unchanged" };

  // Until every file is written, the record accepts both versions, so that an interrupted run can be repeated.
  const transitional = new Map(expected);
  for (const [path, digest] of current) transitional.set(path, [digest, ...expected.get(path) ?? []]);
  await writeRecord(directory, transitional, profile);
  for (const path of changedPaths) await replaceSkillFile(join(directory, path), files.get(path)!);
  for (const path of stalePaths) await removeFile(directory, path);
  if (files.size === 0) {
    await removeFile(directory, RECORD_FILE);
    return { status: "removed" };
  }
  await writeRecord(directory, expected, profile);
  return { status: current.size > 0 ? "updated" : "installed" };
}

/** Returns the names of the subdirectories of `directory` that have a record. */
async function listInstalledSkills(directory: string): Promise<string[]> {
  const entries = await readdir(directory, { withFileTypes: true }).catch(ignoreMissingPath) ?? [];
  const names: string[] = [];
  for (const entry of entries.filter((entry) => entry.isDirectory())) {
    if (await lstat(join(directory, entry.name, RECORD_FILE)).catch(ignoreMissingPath)) names.push(entry.name);
  }
  return names;
}

/** Returns the profile of a skill in `directory` that was installed for another profile than `profile`. */
export async function findOtherProfile(directory: string, profile: string): Promise<string | undefined> {
  for (const name of await listInstalledSkills(directory)) {
    const record = parseJson(await readFile(join(directory, name, RECORD_FILE), "utf8"));
    if (isRecord(record) && typeof record.profile === "string" && record.profile !== profile) return record.profile;
  }
}

/**
 * Installs or updates the skills in `files`, whose paths start with a skill's name, and removes our other skills.
 * `profile` is the profile that their commands use.
 */
export async function syncSkills(directory: string, files: SkillFiles, profile?: string): Promise<SkillOutcome[]> {
  const filesBySkill = Map.groupBy(files, ([path]) => path.split("/")[0]);
  const outcomes: SkillOutcome[] = [];
  for (const name of new Set([...filesBySkill.keys(), ...await listInstalledSkills(directory)])) {
    const skillFiles = new Map(filesBySkill.get(name)?.map(([path, text]) => [path.slice(name.length + 1), text]));
    outcomes.push({ name, ...await syncSkill(join(directory, name), skillFiles, profile) });
  }
  return outcomes;
}
