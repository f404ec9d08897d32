import type { PreviewValue } from "../../../src/handler/plan.ts";

/**
 * Joins `values` with the translation `label`, which has `{first}` and `{second}`. Returns undefined if there are none.
 * Halving keeps the nesting logarithmic.
 */
export function joinWithLabel(label: string, values: readonly PreviewValue[]): PreviewValue | undefined {
  if (values.length <= 1) return values[0];
  const middle = Math.ceil(values.length / 2);
  const [first, second] = [values.slice(0, middle), values.slice(middle)].map((half) => joinWithLabel(label, half)!);
  return { label, values: { first, second } };
}
