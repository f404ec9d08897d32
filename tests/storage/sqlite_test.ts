import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { promisify } from "node:util";
import { createSqliteStore } from "../../src/storage/sqlite.ts";
import { UNSANITIZED } from "../support/hosts.ts";
import { createTempDirectory } from "../support/oauth.ts";

const KEY = ["ann", "name"];
const TTL_MS = 600_000;

/** Defines a test with a store whose directory does not exist yet. */
function defineTest(name, run, options = {}) {
  Deno.test(`the SQLite store ${name}`, { ...UNSANITIZED, ...options }, async () => {
    await using root = await createTempDirectory();
    const directory = `${root.path}/state`;
    const path = `${directory}/state.sqlite`;
    const clock = { now: Date.now() };
    using store = createSqliteStore(path, () => clock.now);
    await run({ store, directory, path, clock });
  });
}

function queryDatabase(path, sql) {
  const database = new DatabaseSync(path);
  try {
    return database.prepare(sql).all();
  } finally {
    database.close();
  }
}

defineTest("creates nothing until a record is stored", async ({ store, directory }) => {
  assert.equal(await store.get(KEY), undefined);
  assert.equal(await store.swap(KEY, { from: "old", to: "new", ttlMs: TTL_MS }), false);
  assert.equal(await store.swap(KEY, { ttlMs: 0 }), true);
  assert.equal(existsSync(directory), false);
});

defineTest("gives only its owner access to its files", async ({ store, directory }) => {
  await store.swap(KEY, { to: "1", ttlMs: TTL_MS });
  const getMode = (name) => Deno.statSync(`${directory}/${name}`).mode & 0o777;
  const modes = Object.fromEntries([...Deno.readDirSync(directory)].map(({ name }) => [name, getMode(name)]));
  assert.deepEqual(modes, { "state.sqlite": 0o600, "state.sqlite-shm": 0o600, "state.sqlite-wal": 0o600 });
  assert.equal(getMode("."), 0o700);
}, { ignore: Deno.build.os === "windows" });

defineTest("purges expired records on a write", async ({ store, path, clock }) => {
  await store.swap(["ann", "short"], { to: "expired", ttlMs: 1000 });
  await store.swap(["ann", "long"], { to: "unexpired", ttlMs: TTL_MS });
  clock.now += 1000;
  await store.swap(["bo", "new"], { to: "new", ttlMs: TTL_MS });
  const rows = queryDatabase(path, "SELECT value FROM records ORDER BY value");
  assert.deepEqual(rows.map(({ value }) => value), ["new", "unexpired"]);
});

defineTest("rejects a newer schema, even if it is already open", async ({ store, path }) => {
  await store.swap(KEY, { to: "1", ttlMs: TTL_MS });
  queryDatabase(path, "PRAGMA user_version = 2");
  using newStore = createSqliteStore(path);
  for (const handle of [store, newStore]) {
    await assert.rejects(handle.get(KEY), /schema version is 2, but this release supports up to 1/);
    await assert.rejects(handle.swap(KEY, { from: "1", ttlMs: 0 }), /schema version is 2/);
  }
  assert.equal(queryDatabase(path, "SELECT value FROM records")[0].value, "1");
});

defineTest("loses no update when Node and Deno processes create and use it together", async ({ store, path }) => {
  const script = `
    const { createSqliteStore } = await import("${import.meta.resolve("../../src/storage/sqlite.ts")}");
    const store = createSqliteStore(${JSON.stringify(path)});
    for (let index = 0; index < 50; index++) await store.increment(${JSON.stringify(KEY)}, ${TTL_MS});`;
  const commands = [["node", ["--input-type=module", "-e", script]], [Deno.execPath(), ["eval", script]]];
  const outputs = await Promise.all([...commands, ...commands].map((command) => promisify(execFile)(...command)));
  assert.deepEqual([await store.get(KEY), outputs.map(({ stdout }) => stdout).join("")], ["200", ""]);
});
