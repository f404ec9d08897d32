/**
 * Aligns two sequences of blocks, table rows or words. The time is linear in their lengths, up to a logarithmic factor.
 * @module
 */

/** An item of a sequence. Items with equal keys are unchanged. */
export interface Alignable {
  key: string;
  /** Items with different keys can be paired, as an edit, only if they have the same `kind`. */
  kind?: string;
  /** Returns the sets by which to compare items of one kind. They are similar if any corresponding sets are. */
  getFeatures?(): ReadonlySet<string>[];
  /** Set on an old item that is to be kept in preference to another one. */
  isPreferred?: boolean;
}

export type Pair<Before, After = Before> = readonly [before: Before, after: After];

/** The search covers this many items on each side of the diagonal. */
const BAND_RADIUS = 64;
const MIN_SIMILARITY = 0.4;
/** A similar pair scores the mean similarity of its sets, which is at most 1. */
const SCORES = { equal: 2, preferred: 2.5, dissimilar: 1e-6 };
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])\p{L}){1,100}|\p{L}|\p{N}+/gu;

/** Returns the words of `text`. Each Chinese or Japanese character is one word. */
export const collectWords = (text: string): Set<string> => new Set(text.match(WORD));

/** Splits `text` into its words and the single characters between them. */
export const splitWords = (text: string): string[] => text.match(new RegExp(`${WORD.source}|.`, "gsu")) ?? [];

/** Returns the Dice coefficient, from 0 to 1. */
export function computeSimilarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  if (a.size > b.size) return computeSimilarity(b, a);
  let sharedCount = 0;
  for (const item of a) if (b.has(item)) sharedCount++;
  return sharedCount && 2 * sharedCount / (a.size + b.size);
}

/** Returns the unpaired items of both sides before each of `pairs`, and after the last one. */
export function listGaps<B, A>(pairs: readonly Pair<B, A>[], before: readonly B[], after: readonly A[]): [B[], A[]][] {
  let beforeStart = 0;
  let afterStart = 0;
  return [...pairs, undefined].map((pair) => {
    const beforeEnd = pair ? before.indexOf(pair[0], beforeStart) : before.length;
    const afterEnd = pair ? after.indexOf(pair[1], afterStart) : after.length;
    const gap: [B[], A[]] = [before.slice(beforeStart, beforeEnd), after.slice(afterStart, afterEnd)];
    [beforeStart, afterStart] = [beforeEnd + 1, afterEnd + 1];
    return gap;
  });
}

/** Returns `pairs`, together with the pairs that `alignGap` finds in each gap between them. */
export function fillGaps<B, A>(
  pairs: readonly Pair<B, A>[],
  [before, after]: Pair<readonly B[], readonly A[]>,
  alignGap: (before: B[], after: A[]) => Pair<B, A>[],
): Pair<B, A>[] {
  return listGaps(pairs, before, after).flatMap((
    gap,
    index,
  ) => [...alignGap(...gap), ...pairs.slice(index, index + 1)]);
}

/** Pairs the keys that occur once on each side, and returns the longest subsequence that is in order on both. */
function matchUniqueKeys<B extends Alignable, A extends Alignable>(before: B[], after: A[]): Pair<B, A>[] {
  type Link = { index: number; item: A; previous?: Link };
  const indexesByKey = Map.groupBy(before.keys(), (index) => before[index].key);
  const tails: Link[] = [];
  for (const [key, [item, duplicate]] of Map.groupBy(after, ({ key }) => key)) {
    if (duplicate || indexesByKey.get(key)?.length !== 1) continue;
    const [index] = indexesByKey.get(key)!;
    let low = 0;
    let high = tails.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (tails[middle].index < index) low = middle + 1;
      else high = middle;
    }
    tails[low] = { index, item, previous: tails[low - 1] };
  }
  const pairs: Pair<B, A>[] = [];
  for (let link = tails.at(-1); link; link = link.previous) pairs.push([before[link.index], link.item]);
  return pairs.reverse();
}

function createScorer(): (before: Alignable, after: Alignable) => number {
  const features = new Map<Alignable, ReadonlySet<string>[]>();
  const loadFeatures = (item: Alignable): ReadonlySet<string>[] =>
    features.get(item) ?? features.set(item, item.getFeatures?.() ?? []).get(item)!;
  return (before, after) => {
    if (before.key === after.key) return before.isPreferred ? SCORES.preferred : SCORES.equal;
    if (before.kind === undefined || before.kind !== after.kind) return -Infinity;
    const afterFeatures = loadFeatures(after);
    const similarities = loadFeatures(before).map((set, index) => computeSimilarity(set, afterFeatures[index]));
    if (Math.max(...similarities) < MIN_SIMILARITY) return SCORES.dissimilar;
    return similarities.reduce((sum, similarity) => sum + similarity) / similarities.length;
  };
}

/** Returns the pairs with the highest total score within the band. Dissimilar pairs only break ties, and are omitted. */
function alignInBand<B extends Alignable, A extends Alignable>(before: B[], after: A[]): Pair<B, A>[] {
  if (before.length === 0 || after.length === 0) return [];
  const computeScore = createScorer();
  const slope = after.length / before.length;
  const radius = BAND_RADIUS * Math.max(slope, 1);
  const rows: { start: number; totals: Float64Array }[] = [];
  const getTotal = (row: number, column: number): number => {
    if (row < 0 || column < 0) return 0;
    const { start, totals } = rows[row];
    return column < start ? -Infinity : totals[Math.min(column - start, totals.length - 1)];
  };
  before.forEach((item, row) => {
    const start = Math.max(Math.floor(row * slope - radius), 0);
    const end = Math.min(Math.ceil((row + 1) * slope + radius), after.length);
    const totals = new Float64Array(end - start);
    rows.push({ start, totals });
    for (let column = start; column < end; column++) {
      const paired = getTotal(row - 1, column - 1) + computeScore(item, after[column]);
      totals[column - start] = Math.max(paired, getTotal(row - 1, column), getTotal(row, column - 1));
    }
  });
  const pairs: Pair<B, A>[] = [];
  for (let row = before.length - 1, column = after.length - 1; row >= 0 && column >= 0;) {
    const total = getTotal(row, column);
    if (total === getTotal(row - 1, column)) row--;
    else if (total === getTotal(row, column - 1)) column--;
    else pairs.push([before[row--], after[column--]]);
  }
  return pairs.filter((pair) => computeScore(...pair) > SCORES.dissimilar).reverse();
}

/** Pairs dissimilar items in order, where both sides have equally many of a kind: those were rewritten one for one. */
function pairByKind<B extends Alignable, A extends Alignable>(before: B[], after: A[]): Pair<B, A>[] {
  const beforeByKind = Map.groupBy(before.toReversed(), ({ kind }) => kind);
  const afterIndexes = Map.groupBy([...after.keys()].reverse(), (index) => after[index].kind);
  let lastIndex = -1;
  return before.filter(({ kind }) => kind && beforeByKind.get(kind)!.length === afterIndexes.get(kind)?.length)
    .flatMap((item): Pair<B, A>[] => {
      const index = afterIndexes.get(item.kind)!.pop()!;
      return index > lastIndex ? [[item, after[lastIndex = index]]] : [];
    });
}

/** Pairs the common prefix and suffix, and leaves the rest to `alignMiddle`. */
export function alignEnds<B extends Alignable, A extends Alignable>(
  [before, after]: Pair<readonly B[], readonly A[]>,
  alignMiddle: (before: B[], after: A[]) => Pair<B, A>[] = () => [],
): Pair<B, A>[] {
  const length = Math.min(before.length, after.length);
  const prefix: Pair<B, A>[] = [];
  const suffix: Pair<B, A>[] = [];
  for (let index = 0; index < length && before[index].key === after[index].key; index++) {
    prefix.push([before[index], after[index]]);
  }
  for (let index = -1; prefix.length - index <= length && before.at(index)!.key === after.at(index)!.key; index--) {
    suffix.push([before.at(index)!, after.at(index)!]);
  }
  const sliceMiddle = <T>(items: readonly T[]): T[] => items.slice(prefix.length, items.length - suffix.length);
  return [...prefix, ...alignMiddle(sliceMiddle(before), sliceMiddle(after)), ...suffix.reverse()];
}

/** Returns the pairs of unchanged and edited items, in order. An unpaired item was deleted or inserted. */
export function alignSequences<B extends Alignable, A extends Alignable>(
  before: readonly B[],
  after: readonly A[],
): Pair<B, A>[] {
  const pairs = alignEnds([before, after], (...middle) => {
    const anchors = middle.every(({ length }) => length > BAND_RADIUS) ? matchUniqueKeys(...middle) : [];
    return fillGaps(anchors, middle, (...gap) => alignEnds(gap, alignInBand));
  });
  return fillGaps(pairs, [before, after], pairByKind);
}

/** Replaces the items from `oldStart` to `oldEnd` with those from `newStart` to `newEnd`. Ends are exclusive. */
export interface Hunk {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** Returns the changed ranges, or undefined if they have more than `maxEdits` insertions and deletions. */
export function diffSequences(
  before: readonly string[],
  after: readonly string[],
  maxEdits: number,
): Hunk[] | undefined {
  const [oldItems, newItems] = [before, after].map((keys) => keys.map((key, index) => ({ key, index })));
  const pairs = alignSequences(oldItems, newItems);
  if (before.length + after.length - 2 * pairs.length > maxEdits) return;
  return listGaps(pairs, oldItems, newItems).flatMap(([removed, added], gapIndex) => {
    if (removed.length + added.length === 0) return [];
    const [oldStart, newStart] = pairs[gapIndex - 1]?.map(({ index }) => index + 1) ?? [0, 0];
    return { oldStart, oldEnd: oldStart + removed.length, newStart, newEnd: newStart + added.length };
  });
}
