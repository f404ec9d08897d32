/**
 * Chooses the week, month or year that a date omits.
 * @module
 */
import { ambiguous } from "../../core/errors.ts";
import type { TimeOptions } from "../../declaration/params.ts";
import type { DatePattern, DateRange } from "./dates.ts";

type PlainDate = Temporal.PlainDate;

/** How far a date without a year may lie against the parameter's `direction`. */
const DIRECTION_TOLERANCE_DAYS = 31;
const HALF_YEAR_DAYS = 183;

/** Returns the occurrences around `reference` in ascending order. Throws a `RangeError` if there is none. */
function listOccurrences({ cycle, resolve }: DatePattern, reference: PlainDate): DateRange[] {
  if (!cycle) return [resolve(reference)];
  const occurrences = [-2, -1, 0, 1, 2].flatMap((offset) => {
    try {
      return [resolve(reference.add({ [cycle]: offset }))];
    } catch (error) {
      if (error instanceof RangeError) return [];
      throw error;
    }
  });
  if (occurrences.length === 0) throw new RangeError("The date exists in no cycle.");
  return occurrences;
}

/** Returns the first occurrence that ends after `date`. */
const findNextOccurrence = (pattern: DatePattern, date: PlainDate): DateRange | undefined =>
  listOccurrences(pattern, date).find(({ end }) => Temporal.PlainDate.compare(end, date) > 0);

/** Returns the last occurrence that starts on or before `date`. */
export const findPreviousOccurrence = (pattern: DatePattern, date: PlainDate): DateRange | undefined =>
  listOccurrences(pattern, date).findLast(({ first }) => Temporal.PlainDate.compare(first, date) <= 0);

/** Returns the days from `date` to the nearest day of a range: 0 inside it, and negative if the range is earlier. */
const getDistanceDays = ({ first, end }: DateRange, date: PlainDate): number =>
  Math.max(date.until(first).days, 0) + Math.min(date.until(end).days - 1, 0);

/** Returns the occurrence that is nearest to any of `dates`. */
export function findNearestOccurrence(pattern: DatePattern, dates: PlainDate[]): DateRange {
  return dates.flatMap((date) =>
    listOccurrences(pattern, date).map((range) => ({ range, distance: Math.abs(getDistanceDays(range, date)) }))
  ).reduce((best, candidate) => candidate.distance < best.distance ? candidate : best).range;
}

/** Whether `end` is shortly before `start` in the same year. That is an error, and not a range of almost a year. */
export const isReversedInYear = (start: PlainDate, end: PlainDate): boolean =>
  start.year === end.year && start.dayOfYear > end.dayOfYear &&
  start.dayOfYear - end.dayOfYear <= DIRECTION_TOLERANCE_DAYS;

/** Returns the occurrence that ends a range from `start`. It is before `start` if {@link isReversedInYear}. */
export function findRangeEnd(pattern: DatePattern, start: PlainDate): DateRange {
  // February 29 can end a range that starts in the preceding year.
  const next = findNextOccurrence(pattern, start);
  if (pattern.cycle === "years" && next && start.until(next.first).days < 365 - DIRECTION_TOLERANCE_DAYS) return next;
  const inSameCycle = pattern.resolve(start);
  const isReversed = pattern.cycle === "years" && isReversedInYear(start, inSameCycle.end.subtract({ days: 1 }));
  const isValid = Temporal.PlainDate.compare(inSameCycle.end, start) > 0;
  return isValid || isReversed ? inSameCycle : pattern.resolve(start.add({ [pattern.cycle!]: 1 }));
}

/**
 * Returns the occurrence that `pattern` means on `today`. A weekday follows `direction`. A date without a year is the
 * nearest one, unless that is far against `direction`: then a search of past data starts at the previous one, and a
 * future time is ambiguous.
 */
export function selectOccurrence(pattern: DatePattern, today: PlainDate, options: TimeOptions): DateRange {
  const { cycle, prefersCurrent } = pattern;
  const { direction, boundary } = options;
  if (!cycle) return pattern.resolve(today);
  const previous = findPreviousOccurrence(pattern, today);
  const next = findNextOccurrence(pattern, today);
  // February 29 has no occurrence on one side, or a distant one.
  if (!previous || !next || previous.first.until(next.first).days > 2 * HALF_YEAR_DAYS) {
    const nearest = findNearestOccurrence(pattern, [today]);
    if (Math.abs(getDistanceDays(nearest, today)) <= HALF_YEAR_DAYS) return nearest;
    throw new RangeError("The date does not exist in the nearest year.");
  }
  const needsPastStart = direction === "past" && boundary !== "end";
  if (prefersCurrent) return needsPastStart ? previous : pattern.resolve(today);
  if (cycle === "weeks") return direction === "past" ? previous : next;
  if (cycle === "months" && (direction === "future" || needsPastStart)) return needsPastStart ? previous : next;
  const daysSince = -getDistanceDays(previous, today);
  const daysUntil = getDistanceDays(next, today);
  if (daysUntil <= daysSince) return needsPastStart && daysUntil > DIRECTION_TOLERANCE_DAYS ? previous : next;
  if (direction !== "future" || daysSince <= DIRECTION_TOLERANCE_DAYS) return previous;
  throw ambiguous(`The date has no year, and can be ${previous.first} or ${next.first}.`, "Include the year.");
}
