/**
 * Resolves a natural-language time against the current time.
 * @module
 */
import { invalid } from "../../core/errors.ts";
import type { TimeOptions } from "../../declaration/params.ts";
import { truncateText } from "../../utils/text.ts";
import type { DateRange } from "./dates.ts";
import { type CalendarExpression, createFormatError, parseExpression, type TimeExpression } from "./expression.ts";
import { findNearestOccurrence, findRangeEnd, selectOccurrence } from "./occurrences.ts";
import { applyTimeOfDay, checkEveningReading, DAY_PERIOD_HOURS, disambiguateTimeOfDay } from "./time_of_day.ts";

type PlainDate = Temporal.PlainDate;
type ZonedDateTime = Temporal.ZonedDateTime;

/** An instant, or a range from `start` (inclusive) to `end` (exclusive). */
export interface TimeSpan {
  start: ZonedDateTime;
  end?: ZonedDateTime;
  /** `days` is one or more whole days, `day_period` is like "tomorrow afternoon", and `window` like "last 3 days". */
  kind: "instant" | "days" | "day_period" | "window";
  /** Whether the input omitted its week, month or year. */
  isInferred?: boolean;
}

/** A time in epoch milliseconds. If `allDay`, it is the start of a day in the context's time zone. */
export interface Anchor {
  ms: number;
  allDay: boolean;
}

/** The reference time and time zone for parsing. */
export interface TimeParseContext extends TimeOptions {
  now: number;
  timeZone: string;
  /** The value being changed. A signed offset counts from it, and a time of day keeps its date. */
  current?: Anchor;
  /** Whether a weekday or a day of the month stays in the week or month of `current`, unless that day has passed. */
  keepsCycle?: boolean;
  /** The start of the range that the input ends. It supplies the omitted parts, and a signed offset counts from it. */
  rangeStart?: Anchor;
}

const toZonedTime = (ms: number, { timeZone }: TimeParseContext): ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(timeZone);

export const toPlainDate = (ms: number, context: TimeParseContext): PlainDate => toZonedTime(ms, context).toPlainDate();

export const createSingleDay = (first: PlainDate): DateRange => ({ first, end: first.add({ days: 1 }) });

/** Calls `parse`, and converts Temporal's `RangeError` to a validation error about `input`. */
export function checkExistence<T>(input: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw invalid(`"${truncateText(input)}" is a date or time that does not exist.`, "Check the month, day and hour.");
  }
}

function selectDays({ date, dateText, shift }: CalendarExpression, context: TimeParseContext): DateRange {
  const { current, rangeStart, keepsCycle } = context;
  const today = toPlainDate(context.now, context);
  const anchor = rangeStart ?? current;
  const anchorDate = anchor && toPlainDate(anchor.ms, context);
  if (!dateText) return createSingleDay(anchorDate ?? today);
  if (shift && anchorDate) return createSingleDay(anchorDate.add(shift));
  if (!anchorDate || !date.cycle) return selectOccurrence(date, today, context);
  if (rangeStart) return findRangeEnd(date, anchorDate);
  if (keepsCycle || date.cycle === "years") {
    const days = date.cycle === "years" ? findNearestOccurrence(date, [today, anchorDate]) : date.resolve(anchorDate);
    if (Temporal.PlainDate.compare(days.end, today) > 0) return days;
  }
  return selectOccurrence(date, today, context);
}

function createCalendarSpan(
  input: string,
  expression: CalendarExpression & { days: DateRange },
  context: TimeParseContext,
): TimeSpan {
  const { date, dateText, timeMatch, dayPeriod, days: { first, end } } = expression;
  const { timeZone, rangeStart, current, keepsCycle } = context;
  const isInferred = date.cycle !== undefined;
  date.checkWeekday?.(first);
  if (!timeMatch && !dayPeriod) {
    return { kind: "days", start: first.toZonedDateTime(timeZone), end: end.toZonedDateTime(timeZone), isInferred };
  }
  if (first.until(end).days > 1) throw createFormatError(input);
  if (timeMatch) {
    const start = rangeStart && toZonedTime(rangeStart.ms, context);
    const startHour = start?.toPlainDate().equals(first) ? start.hour + start.minute / 60 : undefined;
    if (current && (keepsCycle || !dateText || expression.shift)) {
      checkEveningReading(timeMatch, toZonedTime(current.ms, context).hour);
    }
    // 凌晨 (before dawn) without a date ends an evening range on the next day.
    const isOvernight = !dateText && timeMatch[1] === "凌晨" && (startHour ?? 0) >= DAY_PERIOD_HOURS.晚上[0];
    const time = applyTimeOfDay(
      isOvernight ? end : first,
      disambiguateTimeOfDay(timeMatch, dateText, startHour),
      timeZone,
    );
    return { kind: "instant", start: time, isInferred };
  }
  const [from, to] = DAY_PERIOD_HOURS[dayPeriod!].map((hours) =>
    first.toPlainDateTime().add({ hours }).toZonedDateTime(timeZone)
  );
  return { kind: "day_period", start: from, end: to, isInferred };
}

function createOffsetSpan(
  input: string,
  { duration, form }: Extract<TimeExpression, { kind: "offset" }>,
  context: TimeParseContext,
): TimeSpan {
  const anchor = form === "change" ? context.rangeStart ?? context.current : undefined;
  const origin = toZonedTime(anchor?.ms ?? context.now, context);
  const time = origin.add(duration);
  if (form === "window") {
    const [start, end] = [origin, time].sort(Temporal.ZonedDateTime.compare);
    return { kind: "window", start, end };
  }
  if (!anchor?.allDay) return { kind: "instant", start: time };
  const { hours, minutes, days } = Temporal.Duration.from(duration);
  const extraDays = (hours * 60 + minutes) / 1440;
  if (!Number.isInteger(extraDays)) {
    throw invalid(
      `An all-day value can only move by whole days; received "${truncateText(input)}".`,
      "Pass a date, or a time of day.",
    );
  }
  const day = origin.toPlainDate().add(extraDays ? { days: days + extraDays } : duration);
  const [start, end] = [day, day.add({ days: 1 })].map((date) => date.toZonedDateTime(context.timeZone));
  return { kind: "days", start, end };
}

export const readExpression = (input: string, context: TimeParseContext): TimeExpression =>
  checkExistence(input, () => parseExpression(input, toPlainDate(context.now, context)));

/**
 * Parses `input` as an instant or a range. Throws if it is invalid or ambiguous. `days` overrides the occurrence that
 * its date would select.
 */
export function parseTime(input: string, context: TimeParseContext, days?: DateRange): TimeSpan {
  const expression = readExpression(input, context);
  return checkExistence(input, () => {
    if (expression.kind === "epoch") return { kind: "instant", start: toZonedTime(expression.ms, context) };
    const span = expression.kind === "offset"
      ? createOffsetSpan(input, expression, context)
      : createCalendarSpan(input, { ...expression, days: days ?? selectDays(expression, context) }, context);
    if (span.start.year < 0 || (span.end ?? span.start).year > 9999) throw new RangeError("The year is out of range.");
    return span;
  });
}

/** Whether `input` is a signed offset, such as "+2d", "推迟两天" or "+2d 15:00". */
export function isRelativeChange(input: string, context: TimeParseContext): boolean {
  const expression = readExpression(input, context);
  return expression.kind === "offset"
    ? expression.form === "change"
    : "shift" in expression && Boolean(expression.shift);
}

/** Returns the last millisecond of a range, or the instant itself. */
export const getLastMs = ({ start, end }: TimeSpan): number =>
  end ? end.epochMilliseconds - 1 : start.epochMilliseconds;
