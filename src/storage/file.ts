/**
 * A store in one file with mode 0600, shared by one user's processes.
 *
 * The lock is a directory beside the file, containing one temporary file with a name unique to the lock's holder. It is
 * acquired by renaming a prepared directory to the lock path, which fails if a non-empty one exists. Renaming the
 * temporary file over the store file then commits and unlocks atomically. A stale lock is broken by deleting its
 * temporary file, so a holder that was slow rather than crashed fails to commit, and retries.
 * @module
 */
import { mkdir, open, readdir, readFile, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ConfigError } from "../core/errors.ts";
import { sleep } from "../core/deadline.ts";
import type { Store } from "../core/store.ts";
import { formatJsonFile, isRecord, parseJson } from "../utils/json.ts";
import { createStore, type StoredRecord } from "./records.ts";

const STALE_LOCK_MS = 5000;
const LOCK_TIMEOUT_MS = 30_000;
/** The error codes for a directory that exists and is not empty. Windows reports `EPERM`. */
const LOCK_HELD_CODES = ["ENOTEMPTY", "EEXIST", "EPERM"];

const getErrorCode = (error: unknown): string => (error as { code?: string }).code ?? "";

/** Returns a `catch` handler that ignores an error with one of `codes`, and rethrows any other. */
const ignoreErrors = (...codes: string[]) => (error: unknown): undefined => {
  if (!codes.includes(getErrorCode(error))) throw error;
};

async function loadRecords(path: string): Promise<Record<string, StoredRecord>> {
  const text = await readFile(path, "utf8").catch(ignoreErrors("ENOENT")).catch((error) => {
    throw new ConfigError(`Cannot read ${path}: ${error.message}`);
  });
  const content = text ? parseJson(text) : { version: 1, records: {} };
  if (isRecord(content) && content.version === 1 && isRecord(content.records)) {
    return content.records as Record<string, StoredRecord>;
  }
  throw new ConfigError(`${path} is corrupt, or from a newer release. Upgrade, or delete it and sign in again.`);
}

/** Returns the path of the lock's temporary file, or undefined if the lock is held. A stale lock is also removed. */
async function tryAcquireLock(lockPath: string): Promise<string | undefined> {
  const tempName = `${Date.now()}-${crypto.randomUUID()}`;
  const stagingDirectory = `${lockPath}-${tempName}`;
  await mkdir(stagingDirectory, { mode: 0o700 });
  try {
    await writeFile(join(stagingDirectory, tempName), "", { mode: 0o600 });
    await rename(stagingDirectory, lockPath);
    return join(lockPath, tempName);
  } catch (error) {
    await rm(stagingDirectory, { recursive: true, force: true });
    ignoreErrors(...LOCK_HELD_CODES)(error);
  }
  const [holderName] = await readdir(lockPath).catch(ignoreErrors("ENOENT")) ?? [];
  const isHeld = holderName && Math.abs(Date.now() - parseInt(holderName)) < STALE_LOCK_MS;
  if (!isHeld) await releaseLock(lockPath, holderName && join(lockPath, holderName));
}

async function releaseLock(lockPath: string, tempPath?: string): Promise<void> {
  if (tempPath) await rm(tempPath).catch(ignoreErrors("ENOENT"));
  await rmdir(lockPath).catch(ignoreErrors("ENOENT", ...LOCK_HELD_CODES));
}

/** Writes `records` to `tempPath` and renames it to `path`. Returns false if another process has broken the lock. */
async function commitRecords(tempPath: string, path: string, records: Record<string, StoredRecord>): Promise<boolean> {
  try {
    const handle = await open(tempPath, "r+");
    await handle.writeFile(formatJsonFile({ version: 1, records }))
      .then(() => handle.sync()).finally(() => handle.close());
    await rename(tempPath, path);
    return true;
  } catch (error) {
    return ignoreErrors("ENOENT")(error) ?? false;
  }
}

export function createFileStore(path: string): Store {
  const lockPath = `${path}.lock`;
  let queue: Promise<unknown> = Promise.resolve();

  /** Runs `operation` while holding the lock, and retries while it returns undefined. */
  async function runWithLock<T>(operation: (tempPath: string) => Promise<T | undefined>): Promise<T> {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    for (const deadline = Date.now() + LOCK_TIMEOUT_MS; Date.now() < deadline; await sleep(2 + Math.random() * 20)) {
      const tempPath = await tryAcquireLock(lockPath);
      const result = tempPath && await operation(tempPath).finally(() => releaseLock(lockPath, tempPath));
      if (result) return result;
    }
    throw new Error(`acquiring the lock ${lockPath} timed out after ${LOCK_TIMEOUT_MS} ms`);
  }

  return createStore({
    readRecord: async (key) => (await loadRecords(path))[JSON.stringify(key)],
    async updateRecord(key, applyUpdate) {
      const id = JSON.stringify(key);
      const tryUpdate = async (tempPath: string): Promise<ReturnType<typeof applyUpdate> | undefined> => {
        const { [id]: current, ...otherRecords } = await loadRecords(path);
        const update = applyUpdate(current);
        const { next } = update;
        if (next === undefined) return update;
        const unexpired = Object.entries(next ? { ...otherRecords, [id]: next } : otherRecords)
          .filter(([, { until }]) => until > Date.now());
        return await commitRecords(tempPath, path, Object.fromEntries(unexpired)) ? update : undefined;
      };
      // Writes from this process are serialized, so they do not contend for the lock.
      const queuedUpdate = queue.then(() => runWithLock(tryUpdate));
      queue = queuedUpdate.catch(() => {});
      try {
        return (await queuedUpdate).result;
      } catch (error) {
        throw error instanceof ConfigError
          ? error
          : new ConfigError(`Cannot write ${path}: ${(error as Error).message}`);
      }
    },
  });
}
