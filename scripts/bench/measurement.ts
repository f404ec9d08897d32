export const computeMedian = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

export async function measureMedian(runCount: number, measure: (run: number) => Promise<number>): Promise<number> {
  const values = [];
  for (let run = 0; run < runCount; run++) values.push(await measure(run));
  return computeMedian(values);
}

export async function measureElapsedMs(operation: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await operation();
  return performance.now() - start;
}

/** Formats `value` with about three significant digits, the precision of a measurement on a shared machine. */
export const formatNumber = (value: number): string =>
  value.toLocaleString("en", { maximumFractionDigits: value < 1 ? 2 : value < 100 ? 1 : 0 });
