/**
 * Resolves the two bounds of a range together, so that each supplies what the other omits, and checks its length.
 * @module
 */
import { ambiguous, invalid, tooLarge } from "../../core/errors.ts";
import type { DatePattern, DateRange } from "./dates.ts";
import type { CalendarExpression, TimeExpression } from "./expression.ts";
import { DAY_MS } from "./format.ts";
import { findPreviousOccurrence, findRangeEnd, isReversedInYear, selectOccurrence } from "./occurrences.ts";
import {
  checkExistence,
  createSingleDay,
  getLastMs,
  parseTime,
  readExpression,
  type TimeParseContext,
  type TimeSpan,
  toPlainDate,
} from "./parse.ts";

type PlainDate = Temporal.PlainDate;

/** Throws if `since` is after `until`, or if they are more than `maxDays` apart. Both are in epoch ms. */
export function checkTimeRange(since: number, until: number, maxDays = Infinity): void {
  if (since > until) throw invalid("since is after until.", "Correct one of them.");
  if (until - since > maxDays * DAY_MS) {
    throw tooLarge(`since and until may be at most ${maxDays} days apart.`, "Split the range across several calls.");
  }
}

const getCyclicDate = (expression: TimeExpression): DatePattern | undefined =>
  expression.kind === "calendar" && expression.date.cycle ? expression.date : undefined;

/** Selects the start of a range whose bounds omit the same unit, by treating the range as one recurring period. */
function selectJointStart(since: DatePattern, until: DatePattern, context: TimeParseContext): DateRange {
  const resolve = (reference: PlainDate): DateRange => {
    const { first } = since.resolve(reference);
    const { end } = findRangeEnd(until, first);
    return Temporal.PlainDate.compare(end, first) > 0 ? { first, end } : createSingleDay(first);
  };
  const today = toPlainDate(context.now, context);
  const pattern = { cycle: since.cycle, prefersCurrent: since.prefersCurrent, resolve };
  return since.resolve(selectOccurrence(pattern, today, { direction: context.direction }).first);
}

/** Whether `until` takes its omitted parts from `since`, as in "上周一" to "周五", even if it is valid by itself. */
function inheritsFromStart(
  since: TimeExpression,
  until: CalendarExpression,
  { start, end = start }: TimeSpan,
): boolean {
  if (since.kind !== "calendar") return false;
  if (!until.dateText) return start.toPlainDate().until(end.toPlainDate()).days <= 1;
  return until.date.cycle === "weeks" ? Boolean(since.date.isWeekday) : /\d|年|月|year|month/.test(since.dateText);
}

/** Returns the days of a start that omits a part, if its own reading is after `lastDay`, the last day of the range. */
function selectStartBeforeEnd(
  { date, dateText }: CalendarExpression,
  [ownDay, lastDay]: [PlainDate, PlainDate],
): DateRange | undefined {
  if (!dateText) return createSingleDay(lastDay);
  if (!date.cycle || (date.cycle === "years" && isReversedInYear(ownDay, lastDay))) return;
  const previous = findPreviousOccurrence(date, lastDay);
  // A weekday or a day of the month never means one that is far from today.
  const isNear = previous && Temporal.PlainDate.compare(previous.first, ownDay.subtract({ [date.cycle]: 2 })) >= 0;
  return date.cycle === "years" || isNear ? previous : undefined;
}

/** Parses `since` and `until`. The result is reversed only if the input is. */
export function parseTimeRange(
  [sinceInput, untilInput]: [string, string],
  context: TimeParseContext,
): [since: TimeSpan, until: TimeSpan] {
  const expressions = [sinceInput, untilInput].map((input) => readExpression(input, context));
  const [sinceExpression, untilExpression] = expressions;
  const [sinceDate, untilDate] = expressions.map(getCyclicDate);
  const parseSince = (days?: DateRange): TimeSpan => parseTime(sinceInput, { ...context, boundary: "start" }, days);
  const parseUntil = (since?: TimeSpan): TimeSpan => {
    const rangeStart = since && { ms: since.start.epochMilliseconds, allDay: since.kind === "days" };
    return parseTime(untilInput, { ...context, boundary: "end", rangeStart });
  };
  const isReversed = (since: TimeSpan, until: TimeSpan): boolean => getLastMs(until) < since.start.epochMilliseconds;

  if (sinceDate && sinceDate.cycle === untilDate?.cycle) {
    const rangeText = `${sinceInput} to ${untilInput}`;
    const since = parseSince(checkExistence(rangeText, () => selectJointStart(sinceDate, untilDate!, context)));
    return [since, parseUntil(since)];
  }
  const since = parseSince();
  if (untilExpression.kind === "calendar" && (untilDate || !untilExpression.dateText)) {
    const inherits = inheritsFromStart(sinceExpression, untilExpression, since);
    if (inherits && !untilDate?.prefersCurrent) return [since, parseUntil(since)];
    const until = parseUntil();
    if (isReversed(since, until)) return [since, parseUntil(since)];
    const inherited = inherits ? parseUntil(since) : until;
    if (inherited.start.equals(until.start)) return [since, until];
    const readings = [inherited, until].map(({ start }) => start.toPlainDate()).join(" or ");
    throw ambiguous(`"${untilInput}" can be ${readings}.`, "Pass a full date.");
  }
  const until = parseUntil();
  if (!isReversed(since, until) || sinceExpression.kind !== "calendar") return [since, until];
  const lastDay = toPlainDate(getLastMs(until), context);
  const days = checkExistence(
    sinceInput,
    () => selectStartBeforeEnd(sinceExpression, [since.start.toPlainDate(), lastDay]),
  );
  return [parseSince(days), until];
}
