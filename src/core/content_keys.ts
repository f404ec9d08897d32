/**
 * Content keys name the parts of a locked resource that a plan uses. A batch compares them between its calls.
 * @module
 */

const SHARED_PREFIX = "$shared:";

/**
 * Returns the shared form of `key`, for a part that the plan refers to and does not change, such as a linked row. It
 * overlaps with `key` itself, but not with another call's shared form.
 */
export const toSharedKey = (key: string): string => SHARED_PREFIX + key;

/** Whether either list has the shared form of a key in the other. */
export function hasSharedKeyConflict(keys: readonly string[], otherKeys: readonly string[]): boolean {
  return [[keys, otherKeys], [otherKeys, keys]].some(([first, second]) =>
    !new Set(first.map(toSharedKey)).isDisjointFrom(new Set(second))
  );
}

export const isSharedKey = (key: string): boolean => key.startsWith(SHARED_PREFIX);
