/** Splits `items` into consecutive batches of at most `batchSize`. */
export function splitIntoBatches<T>(items: readonly T[], batchSize: number): T[][] {
  const length = Math.ceil(items.length / batchSize);
  return Array.from({ length }, (_, index) => items.slice(index * batchSize, (index + 1) * batchSize));
}

/**
 * Calls `processBatch` for each batch in sequence, and concatenates the results. An error stops the remaining batches.
 *
 * ```ts
 * const doubled = await mapBatches([1, 2, 3], 2, (batch) => Promise.resolve(batch.map((value) => value * 2)));
 * ```
 */
export async function mapBatches<Item, Result>(
  items: readonly Item[],
  batchSize: number,
  processBatch: (batch: Item[]) => Promise<readonly Result[] | undefined>,
): Promise<Result[]> {
  const results: (readonly Result[])[] = [];
  for (const batch of splitIntoBatches(items, batchSize)) results.push(await processBatch(batch) ?? []);
  return results.flat();
}
