import { distance } from "fastest-levenshtein";

// Edit distance is quadratic, and no valid name is longer than this.
const MAX_NAME_LENGTH = 100;
const MAX_LISTED_NAMES = 25;

const normalizeName = (name: string): string => name.slice(0, MAX_NAME_LENGTH).toLowerCase().replace(/[\s._-]/g, "");

/** Returns the edit distance of two normalized names as a fraction of the longer. One inside the other counts as 1/3. */
function measureDifference(first: string, second: string): number {
  const [shorter, longer] = first.length < second.length ? [first, second] : [second, first];
  const difference = distance(shorter, longer) / longer.length;
  const isAffix = shorter.length >= 4 && (longer.startsWith(shorter) || longer.endsWith(shorter));
  const isTransposition = distance(shorter, longer) === 2 && [...shorter].sort().join() === [...longer].sort().join();
  return isAffix || isTransposition ? Math.min(difference, 1 / 3) : difference;
}

/**
 * Returns a "Did you mean" sentence if one of `validNames` is close to `name`, else a sentence that lists them. Returns
 * "" if there are none, or too many to list.
 */
export function suggestName(name: string, validNames: readonly string[]): string {
  const [closest] = validNames
    .map((validName) => ({ validName, difference: measureDifference(normalizeName(name), normalizeName(validName)) }))
    .filter(({ difference }) => difference <= 1 / 3)
    .sort((a, b) => a.difference - b.difference);
  if (closest) return `Did you mean "${closest.validName}"?`;
  return validNames.length > 0 && validNames.length <= MAX_LISTED_NAMES ? `Valid: ${validNames.join(", ")}.` : "";
}
