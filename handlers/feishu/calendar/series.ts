/**
 * Validates recurrence rules, and reschedules a series relative to one of its occurrences.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import type { EventContent } from "./agenda.ts";
import { toZonedDateTime } from "./ranges.ts";
import {
  expandRecurrence,
  findFirstStart,
  FREQUENCIES,
  isExpandable,
  MAX_HORIZON_MS,
  type Recurrence,
  WEEKDAYS,
} from "./recurrence.ts";
import { parseWireTimes, type Timing, toWireTimes, type WireTimes } from "./timing.ts";

type PlainDate = Temporal.PlainDate;

const MAX_ROOM_YEARS = 2;
const UTC_TIME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/;
const SINGLE_BYDAY = /(?<=^|;)BYDAY=[A-Z]{2}(?=;|$)/;
/** The pattern and description of an item of each list. An invalid item would match no day, without an error. */
const LIST_ITEM_FORMATS: Record<string, [RegExp, string]> = {
  BYDAY: [new RegExp(`^([+-]?0?[1-9]\\d?)?(${WEEKDAYS.join("|")})$`), `${WEEKDAYS.join(", ")}, or a form such as -1FR`],
  BYMONTH: [/^(0?[1-9]|1[0-2])$/, "1 to 12"],
  BYMONTHDAY: [/^[+-]?(0?[1-9]|[12]\d|3[01])$/, "1 to 31, or -1 for the last day"],
};

/** Validates an RRULE, and returns it in Feishu's form: uppercase, without the `RRULE:` prefix. */
export function parseRecurrenceRule(input: string): string {
  const rule = input.normalize("NFKC").toUpperCase().split(/([;,=:])/).map((token) => token.trim()).join("")
    .replace(/^RRULE:|;$/g, "");
  const parts = rule.split(";");
  const hasPart = (name: string): boolean => parts.some((part) => part.startsWith(`${name}=`));
  if (!hasPart("FREQ") || !parts.every((part) => /^[A-Z]+=[\w,+-]+$/.test(part))) {
    throw invalid(
      `repeat "${truncateText(input)}" is not an RRULE.`,
      'Use a form such as "FREQ=WEEKLY;BYDAY=MO,TH;COUNT=8".',
    );
  }
  if (hasPart("COUNT") && hasPart("UNTIL")) throw invalid("repeat has both COUNT and UNTIL.", "Keep one of them.");
  for (const [name, group] of Map.groupBy(parts, (part) => part.split("=")[0])) {
    if (group.length > 1) throw invalid(`repeat sets ${name} more than once.`, "Set it once, as in BYDAY=MO,TH.");
    const [pattern, expected] = LIST_ITEM_FORMATS[name] ?? [];
    const item = pattern && group[0].split("=")[1].split(",").find((item) => !pattern.test(item));
    if (item !== undefined) throw invalid(`repeat has "${truncateText(item)}" in ${name}.`, `Use ${expected}.`);
  }
  return rule;
}

function describeRulePart(part: string, interval: string): PreviewValue[] {
  const [name, value] = part.split("=");
  if (name === "INTERVAL") return [];
  if (name === "COUNT") return [{ label: "repeat_count", values: { count: value } }];
  if (name === "FREQ" && FREQUENCIES.includes(value)) {
    return [{ label: `repeat_${value.toLowerCase()}`, values: { interval } }];
  }
  if (name === "BYDAY" && value.split(",").every((day) => WEEKDAYS.includes(day))) {
    return value.split(",").map((day) => ({ label: `weekday_${day.toLowerCase()}` }));
  }
  const time = name === "UNTIL" && Date.parse(value.replace(UTC_TIME, "$1-$2-$3T$4:$5:$6Z"));
  return [time ? { label: "repeat_until", values: { time: { time } } } : part];
}

/** Returns an RRULE in the user's language. A part without a translation is shown as it is written. */
export function describeRecurrence(rule: string): PreviewValue {
  const interval = /INTERVAL=(\d+)/.exec(rule)?.[1] ?? "1";
  return rule.split(";").flatMap((part) => describeRulePart(part, interval))
    .reduce((first, second) => ({ label: "value_pair", values: { first, second } }));
}

/**
 * Sets a single weekly `BYDAY` to `dayOfWeek`, because `BY…` parts override the series' start date. Throws for any
 * other `BY…` part.
 */
function setRuleWeekday(rule: string, dayOfWeek: number): string {
  const isWeekly = rule.includes("FREQ=WEEKLY") && SINGLE_BYDAY.test(rule);
  if (!/BY[A-Z]+=/.test(isWeekly ? rule.replace(SINGLE_BYDAY, "") : rule)) {
    return rule.replace(SINGLE_BYDAY, `BYDAY=${WEEKDAYS[dayOfWeek - 1]}`);
  }
  throw invalid(
    `This series repeats on fixed days (${rule}), so it cannot be moved to another day.`,
    "Change only its time of day, move one occurrence, or also pass the new rule as repeat.",
  );
}

/** A series keeps its wall-clock time across DST transitions in its own time zone. */
export function getRecurrence(series: EventContent, defaultTimeZone: string): Recurrence {
  const { start, allDay } = parseWireTimes(series);
  const timeZone = allDay ? "UTC" : series.start_time?.timezone || defaultTimeZone;
  return { rule: series.recurrence ?? "", start, timeZone };
}

/** Returns the times of `series` with its start at `start`, and the same duration. */
export function moveSeriesStart(series: EventContent, start: number, defaultTimeZone: string): WireTimes {
  const timing = parseWireTimes(series);
  const { timeZone } = getRecurrence(series, defaultTimeZone);
  return toWireTimes({ ...timing, start, end: start + timing.end - timing.start }, timeZone);
}

/** Returns the patch that sets the rule of `series`, and moves its start to the first day that matches `rule`. */
export function applyRule(series: EventContent, rule: string, timeZone: string): EventContent {
  const start = findFirstStart({ ...getRecurrence(series, timeZone), rule });
  return { ...moveSeriesStart(series, start, timeZone), recurrence: rule };
}

/** Returns `timing` on the first day that matches `rule`. Throws if the rule has no occurrence. */
export function alignTiming(timing: Timing, rule: string | undefined, timeZone: string): Timing {
  if (!rule || !isExpandable(rule)) return timing;
  return parseWireTimes(applyRule(toWireTimes(timing, timeZone), rule, timeZone));
}

/** Throws if `series` lasts longer than Feishu books a room for. */
export function checkRoomSeries(series: EventContent, timeZone: string): void {
  const recurrence = getRecurrence(series, timeZone);
  if (!isExpandable(recurrence.rule)) return;
  const limit = toZonedDateTime(recurrence.start, recurrence.timeZone).add({ years: MAX_ROOM_YEARS }).epochMilliseconds;
  if (!expandRecurrence(recurrence, limit + MAX_HORIZON_MS).some((start) => start > limit)) return;
  throw invalid(
    `A room cannot be booked for a series that lasts over ${MAX_ROOM_YEARS} years: ${recurrence.rule}.`,
    "End repeat with COUNT or UNTIL.",
  );
}

/** Returns a tip if `series` repeats on a day that some months or years lack. RFC 5545 skips those. */
export function describeSkippedPeriods(series: EventContent, defaultTimeZone: string): string | undefined {
  const { rule, start, timeZone } = getRecurrence(series, defaultTimeZone);
  const { month, day } = toZonedDateTime(start, timeZone);
  const mayBeMissing = day > 28 && (rule.includes("FREQ=MONTHLY") || (rule.includes("FREQ=YEARLY") && month === 2));
  if (!mayBeMissing || /BYDAY=|BYMONTHDAY=[^;]*-|BYSETPOS=/.test(rule)) return;
  return `A month without day ${day} has no occurrence. For the last day of a month, use BYMONTHDAY=-1 in repeat.`;
}

/** Throws if past occurrences use up the `COUNT` of `series`, and returns a tip if they use part of it. */
export function checkRemainingCount(series: EventContent, now: number, timeZone: string): string | undefined {
  const recurrence = getRecurrence(series, timeZone);
  const count = Number(/COUNT=(\d+)/.exec(recurrence.rule)?.[1] ?? 0);
  const pastCount = count && [...expandRecurrence(recurrence, now)].length;
  if (pastCount === 0) return;
  const message = `COUNT=${count} counts from the first occurrence of the series, so ${count - pastCount} remain.`;
  if (pastCount < count) return message;
  throw invalid(message, "Set following to count from this occurrence, or end the series with UNTIL.");
}

/**
 * Returns the first date of a monthly or yearly series whose occurrence at `origin` moves to `target`. Months differ in
 * length, so a shift by the same number of days could repeat on another day than that of `target`.
 */
function moveMonthlyStart(first: PlainDate, origin: PlainDate, target: PlainDate): PlainDate {
  const date = target.subtract({ months: (origin.year - first.year) * 12 + origin.month - first.month });
  if (date.day === target.day) return date;
  throw invalid(
    `The series would start in ${date.toPlainYearMonth()}, which has no day ${target.day}.`,
    "Set following instead of series, or pass the new rule as repeat.",
  );
}

/**
 * Returns the patch for `series` that moves the occurrence at `originalStart`, by default the first, to `newTiming`,
 * and shifts the others equally. `rule` replaces the rule of the series.
 */
export function moveSeries(
  series: EventContent,
  options: { originalStart: number; newTiming: Timing; timeZone: string; rule?: string },
): EventContent {
  const { originalStart, newTiming, timeZone, rule } = options;
  const seriesTiming = parseWireTimes(series);
  const zone = (!seriesTiming.allDay && series.start_time?.timezone) || timeZone;
  const toEventDateTime = (ms: number, { allDay }: Timing): ReturnType<typeof toZonedDateTime> =>
    toZonedDateTime(ms, allDay ? "UTC" : zone);
  const target = toEventDateTime(newTiming.start, newTiming);
  const origin = toEventDateTime(originalStart || seriesTiming.start, seriesTiming);
  const shift = origin.toPlainDate().until(target.toPlainDate());
  const firstDate = toEventDateTime(seriesTiming.start, seriesTiming).toPlainDate();
  const { year, month, day, dayOfWeek } = /FREQ=(MONTHLY|YEARLY)/.test(series.recurrence ?? "") && !rule && !shift.blank
    ? moveMonthlyStart(firstDate, origin.toPlainDate(), target.toPlainDate())
    : firstDate.add(shift);
  const start = target.with({ year, month, day }).epochMilliseconds;
  return {
    ...toWireTimes({ start, end: start + newTiming.end - newTiming.start, allDay: newTiming.allDay }, zone),
    recurrence: rule ?? (shift.blank ? undefined : setRuleWeekday(series.recurrence ?? "", dayOfWeek)),
  };
}
