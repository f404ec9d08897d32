/**
 * The state that one user's processes share: the journal, locks and pending approvals.
 * @module
 */
import { createErrorFactory } from "../core/errors.ts";
import type { Env } from "../core/settings.ts";
import type { Store } from "../core/store.ts";
import { createMemoryStore } from "../storage/memory.ts";
import { getStateDirectory } from "./variables.ts";

const DATABASE_NAME = "state.sqlite";
const DIRECTORY_HINT = "The operator must set FEISHU_STATE_DIRECTORY to a writable directory on a local disk.";
const UPGRADE_HINT = "The operator must upgrade feishu-tools, or set FEISHU_STATE_DIRECTORY to another directory.";

const createStateError = createErrorFactory("internal", "state_unavailable");

/**
 * Creates the store in the state directory. Only writes and the history call `get` and `swap`, so a read-only server
 * never loads SQLite. Every call increments a counter, so counters are kept in memory.
 */
export function createLocalStore(env: Env): Store {
  const directory = getStateDirectory(env);
  let sqliteStore: Store | undefined;

  async function runOperation<T>(operation: (store: Store) => Promise<T>): Promise<T> {
    if (!directory) {
      throw createStateError("Cannot locate the state directory, because HOME is not set.", DIRECTORY_HINT);
    }
    const { createSqliteStore, NewerSchemaError } = await import("../storage/sqlite.ts");
    try {
      return await operation(sqliteStore ??= createSqliteStore(`${directory}/${DATABASE_NAME}`));
    } catch (error) {
      throw createStateError(
        `Cannot use ${DATABASE_NAME} in the state directory ${directory}: ${(error as Error).message}`,
        error instanceof NewerSchemaError ? UPGRADE_HINT : DIRECTORY_HINT,
      );
    }
  }

  return {
    get: (key) => runOperation((store) => store.get(key)),
    swap: (key, change) => runOperation((store) => store.swap(key, change)),
    increment: createMemoryStore().increment,
  };
}
