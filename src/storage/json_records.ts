/**
 * JSON values of any size on top of a `Store`, whose back ends limit one value to 64 KiB.
 * @module
 */
import pMap from "p-map";
import type { Store, StoreKey } from "../core/store.ts";

/** In UTF-16 code units. A value of three-byte characters stays below 64 KiB after encryption and base64. */
export const MAX_INLINE_LENGTH = 14_000;
/** The same size in base64 characters, which take one byte each. */
const CHUNK_LENGTH = 3 * MAX_INLINE_LENGTH;
const CHUNK_CONCURRENCY = 8;

/**
 * A small value is stored in its record. A large one is compressed and split into chunks, whose names include a random
 * `chunkId`. The plan of a bulk write repeats its ids and values, and compresses to about a tenth.
 */
type Head = { version: 1; value: unknown } | { version: 2; chunkId: string; chunkCount: number };

const getChunkKey = (
  [owner]: StoreKey,
  chunkId: string,
  index: number,
): StoreKey => [owner, `chunk:${chunkId}:${index}`];

async function encodeChunks(json: string): Promise<string[]> {
  const stream = new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"));
  const text = (await new Response(stream).bytes()).toBase64();
  const length = Math.ceil(text.length / CHUNK_LENGTH);
  return Array.from({ length }, (_, index) => text.slice(index * CHUNK_LENGTH, (index + 1) * CHUNK_LENGTH));
}

function decodeChunks(chunks: readonly (string | undefined)[]): Promise<unknown> {
  const stream = new Blob([Uint8Array.fromBase64(chunks.join(""))]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Atomically replaces a record with the result of `update`, which may be called again after a concurrent change. */
export async function updateRecord(
  store: Store,
  key: StoreKey,
  { update, ttlMs }: { update: (current: string | undefined) => string | undefined; ttlMs: number },
): Promise<void> {
  // Most records do not exist yet, so the first attempt assumes that and saves a read.
  let current: string | undefined;
  while (!await store.swap(key, { from: current, to: update(current), ttlMs })) current = await store.get(key);
}

/** Stores `value`. Its chunks are written first, so a reader never sees part of it. */
export async function putJson(store: Store, key: StoreKey, value: unknown, ttlMs: number): Promise<void> {
  let head = JSON.stringify({ version: 1, value });
  if (head.length > MAX_INLINE_LENGTH) {
    const chunkId = crypto.randomUUID();
    const chunks = await encodeChunks(JSON.stringify(value));
    await pMap(chunks, (to, index) => store.swap(getChunkKey(key, chunkId, index), { to, ttlMs }), {
      concurrency: CHUNK_CONCURRENCY,
    });
    head = JSON.stringify({ version: 2, chunkId, chunkCount: chunks.length });
  }
  await updateRecord(store, key, { update: () => head, ttlMs });
}

/** Returns the value of `key`, or undefined if it or one of its chunks has expired. */
export async function getJson<T>(store: Store, key: StoreKey): Promise<T | undefined> {
  const head = JSON.parse(await store.get(key) ?? "null") as Head | null;
  if (!head || head.version === 1) return head?.value as T | undefined;
  const chunks = await pMap(
    Array(head.chunkCount).keys(),
    (index) => store.get(getChunkKey(key, head.chunkId, index)),
    {
      concurrency: CHUNK_CONCURRENCY,
    },
  );
  return chunks.includes(undefined) ? undefined : await decodeChunks(chunks) as T;
}

/** Deletes a record. Its chunks expire by themselves. */
export function deleteRecord(store: Store, key: StoreKey): Promise<void> {
  return updateRecord(store, key, { update: () => undefined, ttlMs: 0 });
}
