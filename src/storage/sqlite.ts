/**
 * A store in one SQLite database with mode 0600, shared by one user's processes.
 * @module
 */
import { chmodSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { StoreKey } from "../core/store.ts";
import type { ListableStore, ListOptions } from "./kv_namespace.ts";
import { retryWhileLocked } from "./retry.ts";
import { createStore, type RecordUpdate, type StoredRecord } from "./records.ts";

/** Stored in `PRAGMA user_version`, which is 0 until the schema is created. */
const SCHEMA_VERSION = 1;
const SCHEMA = `
  CREATE TABLE records (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at REAL NOT NULL) STRICT;
  CREATE INDEX records_by_expiry ON records (expires_at);
  PRAGMA user_version = ${SCHEMA_VERSION};`;
/**
 * `synchronous` makes the record of a request survive a power failure, so that the request is not sent twice.
 * `secure_delete` overwrites purged records, which contain user content.
 */
const CONNECTION_SETTINGS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;";
/** SQLite blocks the event loop while it waits for a lock, so longer waits are left to `retryWhileLocked`. */
const BUSY_TIMEOUT_MS = 50;
const FILE_MODE = 0o600;

/** A store in a SQLite database. Disposal closes its connection. */
export interface SqliteStore extends ListableStore, Disposable {
  /** Deletes the expired records, as every write does. It creates the database, so it also tests write access. */
  purgeExpired(): Promise<void>;
}

/** The database was written by a later release. */
export class NewerSchemaError extends Error {
  override name = "NewerSchemaError";
}

function readSchemaVersion(database: DatabaseSync): number {
  const version = database.prepare("PRAGMA user_version").get()!.user_version as number;
  if (version <= SCHEMA_VERSION) return version;
  throw new NewerSchemaError(`its schema version is ${version}, but this release supports up to ${SCHEMA_VERSION}`);
}

/** SQLite gives its `-wal` and `-shm` files the mode of the database, so the mode is set before SQLite opens it. */
function createDatabaseFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // An existing file must not be opened here: closing any descriptor of it releases this process's SQLite locks.
    writeFileSync(path, "", { flag: "wx", mode: FILE_MODE });
  } catch (error) {
    if ((error as { code?: string }).code !== "EEXIST") throw error;
  }
}

function openDatabase(path: string): DatabaseSync {
  chmodSync(path, FILE_MODE);
  const database = new DatabaseSync(path);
  try {
    database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    readSchemaVersion(database);
    database.exec(CONNECTION_SETTINGS);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function selectRecord(database: DatabaseSync, key: StoreKey): StoredRecord | undefined {
  const row = database.prepare("SELECT value, expires_at FROM records WHERE key = ?").get(JSON.stringify(key));
  return row && { version: 1, value: row.value as string, until: row.expires_at as number };
}

function selectRecords(
  database: DatabaseSync,
  owner: string,
  { prefix, limit, cursor }: ListOptions,
): [name: string, value: string][] {
  // Without its closing `"]`, the serialized key is a prefix of each matching key.
  const keyPrefix = JSON.stringify([owner, prefix]).slice(0, -2);
  const afterKey = cursor ? JSON.stringify([owner, cursor]) : keyPrefix;
  return database.prepare("SELECT key, value FROM records WHERE key > ? AND key < ? ORDER BY key LIMIT ?")
    .all(afterKey, `${keyPrefix}\u{10ffff}`, limit)
    .map(({ key, value }) => [JSON.parse(key as string)[1], value as string]);
}

function runTransaction<T>(database: DatabaseSync, operation: () => T): T {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = operation();
    database.exec("COMMIT");
    return result;
  } finally {
    if (database.isTransaction) database.exec("ROLLBACK");
  }
}

/** Creates a store in the database at `path`. The file and its directory are created when the first record is stored. */
export function createSqliteStore(path: string, now: () => number = Date.now): SqliteStore {
  let connection: DatabaseSync | undefined;
  const hasDatabase = (): boolean => Boolean(connection ?? statSync(path, { throwIfNoEntry: false }));

  function readDatabase<T>(select: (database: DatabaseSync) => T): T | undefined {
    if (!hasDatabase()) return;
    const database = connection ??= openDatabase(path);
    // Each operation checks the version, because a later release can migrate the database while this process runs.
    return readSchemaVersion(database) > 0 ? select(database) : undefined;
  }

  function writeDatabase<T>(write: (database: DatabaseSync) => T): T {
    if (!hasDatabase()) createDatabaseFile(path);
    const database = connection ??= openDatabase(path);
    return runTransaction(database, () => {
      if (readSchemaVersion(database) === 0) database.exec(SCHEMA);
      database.prepare("DELETE FROM records WHERE expires_at <= ?").run(now());
      return write(database);
    });
  }

  function updateRecord<T>(key: StoreKey, applyUpdate: RecordUpdate<T>): T {
    if (!hasDatabase()) {
      const { result, next } = applyUpdate(undefined);
      if (!next) return result;
    }
    return writeDatabase((database) => {
      const { result, next } = applyUpdate(selectRecord(database, key));
      const id = JSON.stringify(key);
      if (next) database.prepare("REPLACE INTO records VALUES (?, ?, ?)").run(id, next.value, next.until);
      if (next === null) database.prepare("DELETE FROM records WHERE key = ?").run(id);
      return result;
    });
  }

  const store = createStore({
    readRecord: (key) => retryWhileLocked(() => readDatabase((database) => selectRecord(database, key))),
    updateRecord: (key, applyUpdate) => retryWhileLocked(() => updateRecord(key, applyUpdate)),
  }, now);
  return {
    ...store,
    listRecords: (owner, options) =>
      retryWhileLocked(() => readDatabase((database) => selectRecords(database, owner, options)) ?? []),
    purgeExpired: () => retryWhileLocked(() => writeDatabase(() => {})),
    [Symbol.dispose]() {
      connection?.close();
      connection = undefined;
    },
  };
}
