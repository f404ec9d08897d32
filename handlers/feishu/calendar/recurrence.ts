/**
 * Expands and edits RFC 5545 recurrence rules. Feishu lists only the occurrences that still exist, whereas `COUNT`
 * includes the cancelled ones, so a rule is expanded locally.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { DAY_MS } from "../shared/spans.ts";
import { toZonedDateTime } from "./ranges.ts";

type RuleParts = Record<string, string | undefined>;

/** A rule, with the start of its series in epoch ms and the time zone in which it repeats. */
export interface Recurrence {
  rule: string;
  start: number;
  timeZone: string;
}

export const WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
export const FREQUENCIES = ["DAILY", "WEEKLY", "MONTHLY", "YEARLY"];
/** How far ahead an occurrence is looked for. 29 February can be eight years away. */
export const MAX_HORIZON_MS = 8 * 366 * DAY_MS;

const SUPPORTED_PART = new RegExp(
  `^(FREQ=(${FREQUENCIES.join("|")})|(INTERVAL|COUNT)=[1-9]\\d{0,3}|UNTIL=\\d{8}(T\\d{6}Z?)?|` +
    `WKST=(${WEEKDAYS.join("|")})|BY(DAY|MONTH|MONTHDAY|SETPOS)=[\\w,+-]+)$`,
);

/** Whether {@link expandRecurrence} supports every part of `rule`. */
export const isExpandable = (rule: string): boolean => rule.split(";").every((part) => SUPPORTED_PART.test(part));

function parseRuleParts(rule: string): RuleParts {
  const parts = rule.split(";").filter(Boolean);
  const unsupportedPart = parts.find((part) => !SUPPORTED_PART.test(part));
  if (!unsupportedPart) return Object.fromEntries(parts.map((part) => part.split("=")));
  throw invalid(`The recurrence rule part ${unsupportedPart} is not supported.`, "Edit this series in Feishu.");
}

/** Returns the last instant that `UNTIL` includes. A date without a time includes that whole day. */
function parseUntil(until: string, timeZone: string): number {
  const text = (until.length === 8 ? `${until}T235959` : until)
    .replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z?$/, "$1-$2-$3T$4:$5:$6");
  // `Date` rolls an invalid day over to the next month, so the result is compared with the input.
  if (new Date(`${text}Z`).toJSON()?.slice(0, 19) !== text) {
    throw invalid(`UNTIL=${until} is not a date.`, "Use UNTIL=YYYYMMDD.");
  }
  return Temporal.PlainDateTime.from(text).toZonedDateTime(until.endsWith("Z") ? "UTC" : timeZone).epochMilliseconds;
}

/** Whether `position` is the 1-based `index` among `count` items. A negative `position` counts from the end. */
const matchesPosition = (position: string, index: number, count: number): boolean =>
  [index, index - count - 1].includes(Number(position));

/** Returns the first day and the length in days of the day, week, month or year at `offset` from that of `date`. */
function getPeriod(date: Temporal.PlainDate, offset: number, parts: RuleParts): [Temporal.PlainDate, number] {
  if (parts.FREQ === "DAILY") return [date.add({ days: offset }), 1];
  if (parts.FREQ === "WEEKLY") {
    const dayIndex = (date.dayOfWeek + 6 - WEEKDAYS.indexOf(parts.WKST ?? "MO")) % 7;
    return [date.add({ days: offset * 7 - dayIndex }), 7];
  }
  const isMonthly = parts.FREQ === "MONTHLY";
  const first = date.with({ day: 1 }).add({ months: isMonthly ? offset : offset * 12 - date.month + 1 });
  return [first, isMonthly ? first.daysInMonth : first.daysInYear];
}

function matchesRule(date: Temporal.PlainDate, firstDate: Temporal.PlainDate, parts: RuleParts): boolean {
  const { FREQ, BYDAY, BYMONTH, BYMONTHDAY } = parts;
  if (BYMONTH && !BYMONTH.split(",").map(Number).includes(date.month)) return false;
  if (BYMONTHDAY && !BYMONTHDAY.split(",").some((day) => matchesPosition(day, date.day, date.daysInMonth))) {
    return false;
  }
  if (BYDAY) {
    const isInYear = FREQ === "YEARLY" && !BYMONTH;
    const [day, dayCount] = isInYear ? [date.dayOfYear, date.daysInYear] : [date.day, date.daysInMonth];
    const index = Math.ceil(day / 7);
    return BYDAY.split(",").some((value) =>
      value.endsWith(WEEKDAYS[date.dayOfWeek - 1]) &&
      (value.length === 2 || matchesPosition(value.slice(0, -2), index, index + Math.floor((dayCount - day) / 7)))
    );
  }
  if (BYMONTHDAY || FREQ === "DAILY") return true;
  if (FREQ === "WEEKLY") return date.dayOfWeek === firstDate.dayOfWeek;
  return date.day === firstDate.day && (FREQ === "MONTHLY" || Boolean(BYMONTH) || date.month === firstDate.month);
}

/** Yields the start of each occurrence before `end`, in epoch ms. Throws if the rule has an unsupported part. */
export function* expandRecurrence({ rule, start, timeZone }: Recurrence, end: number): Generator<number> {
  const parts = parseRuleParts(rule);
  const { INTERVAL = 1, COUNT = Infinity, UNTIL, BYSETPOS } = parts;
  const lastStart = Math.min(end - 1, UNTIL ? parseUntil(UNTIL, timeZone) : Infinity);
  const first = toZonedDateTime(start, timeZone);
  const firstDate = first.toPlainDate();
  const getStart = ({ year, month, day }: Temporal.PlainDate): number =>
    first.with({ year, month, day }).epochMilliseconds;
  let remainingCount = Number(COUNT);
  for (let offset = 0;; offset += Number(INTERVAL)) {
    const [periodStart, dayCount] = getPeriod(firstDate, offset, parts);
    if (getStart(periodStart) > lastStart) return;
    const starts = Array.from({ length: dayCount }, (_, days) => periodStart.add({ days }))
      .filter((date) => matchesRule(date, firstDate, parts))
      .filter((_, index, { length }) =>
        BYSETPOS?.split(",").some((position) => matchesPosition(position, index + 1, length)) ?? true
      ).map(getStart);
    for (const occurrenceStart of starts.filter((ms) => ms >= start && ms <= lastStart)) {
      yield occurrenceStart;
      if (--remainingCount === 0) return;
    }
  }
}

/** Returns the start of the first occurrence. Throws if there is none. */
export function findFirstStart(recurrence: Recurrence): number {
  const [start] = expandRecurrence(recurrence, recurrence.start + MAX_HORIZON_MS);
  if (start !== undefined) return start;
  throw invalid(`The rule ${recurrence.rule} has no occurrence from that start.`, "Pass another repeat or start.");
}

/** Returns `recurrence.rule`, ended on the day before `splitStart`. */
export function truncateRule({ rule, timeZone }: Recurrence, splitStart: number): string {
  const until = new Date(toZonedDateTime(splitStart, timeZone).startOfDay().epochMilliseconds - 1000);
  const parts = rule.split(";").filter((part) => part && !/^(COUNT|UNTIL)=/.test(part));
  return [...parts, `UNTIL=${until.toISOString().replace(/[-:]|\.000/g, "")}`].join(";");
}

/** Returns the rule of the occurrences from `splitStart` on: its `COUNT` excludes the earlier occurrences. */
export function getRemainingRule(recurrence: Recurrence, splitStart: number): string {
  return recurrence.rule.replace(/(?<=COUNT=)\d+/, (count) => {
    const earlierStarts = [...expandRecurrence(recurrence, splitStart)];
    if (earlierStarts[0] === recurrence.start && earlierStarts.length < Number(count)) {
      return String(Number(count) - earlierStarts.length);
    }
    // RFC 5545 leaves undefined whether a start that does not match the rule is counted.
    throw invalid(
      `The series does not start on a day of its rule ${recurrence.rule}, so its remaining COUNT is unknown.`,
      "Pass repeat with the COUNT or UNTIL of the remaining occurrences.",
    );
  });
}
