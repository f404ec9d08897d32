/**
 * The days of a recurrence rule, as section 3.3.10 of RFC 5545 defines them. A day is a count of days since 1970-01-01.
 * @module
 */
import { throwApiError } from "../api.ts";

type Rule = Record<string, string | undefined>;

export const DAY_MS = 86_400_000;

const WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const SUPPORTED_PART =
  /^(FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)|(INTERVAL|COUNT)=[1-9]\d*|(UNTIL|WKST|BY(DAY|MONTH|MONTHDAY|SETPOS))=.+)$/;

/** Returns the weekday of an epoch day, where 0 is Monday. Epoch day 0 was a Thursday. */
export const getWeekday = (day: number): number => (day + 3) % 7;

export const parseRule = (rule: string): Rule => Object.fromEntries(rule.split(";").map((part) => part.split("=")));

/** Throws if Feishu would reject the recurrence `rule`, or if the sandbox cannot expand it. */
export function checkRule(rule: string | undefined): void {
  if (!rule) return;
  const { FREQ, COUNT, UNTIL } = parseRule(rule);
  if (!FREQ || (COUNT && UNTIL)) throwApiError(190002, "FREQ is required, and COUNT and UNTIL cannot both be set");
  const unsupportedPart = rule.split(";").find((part) => !SUPPORTED_PART.test(part));
  if (unsupportedPart) throwApiError(190002, `The sandbox does not support the rule part ${unsupportedPart}`);
}

const listDays = (first: number, end: number): number[] => Array.from({ length: end - first }, (_, i) => first + i);

/** `monthIndex` counts from January of `year`, and may exceed 11. */
const listDaysOfMonths = (year: number, monthIndex: number, monthCount = 1): number[] =>
  listDays(Date.UTC(year, monthIndex) / DAY_MS, Date.UTC(year, monthIndex + monthCount) / DAY_MS);

/** Returns the item at a 1-based `position`. A negative one counts from the end. */
const getAtPosition = (days: number[], position: number): number | undefined =>
  days.at(position > 0 ? position - 1 : position);

/** Returns those of `days` that `BYDAY` selects. An ordinal, as in `-1FR`, counts within `days`. */
const selectWeekdays = (days: number[], byDay: string): (number | undefined)[] =>
  byDay.split(",").flatMap((item) => {
    const matches = days.filter((day) => WEEKDAYS[getWeekday(day)] === item.slice(-2));
    return item.length > 2 ? getAtPosition(matches, parseInt(item)) : matches;
  });

/** Returns the days of the `offset`th day, week, month or year after that of `firstDay`. */
function listPeriodDays({ FREQ, WKST = "MO" }: Rule, firstDay: number, offset: number): number[] {
  const date = new Date(firstDay * DAY_MS);
  if (FREQ === "YEARLY") return listDaysOfMonths(date.getUTCFullYear() + offset, 0, 12);
  if (FREQ === "MONTHLY") return listDaysOfMonths(date.getUTCFullYear(), date.getUTCMonth() + offset);
  if (FREQ === "DAILY") return [firstDay + offset];
  const weekStart = firstDay - (getWeekday(firstDay) + 7 - WEEKDAYS.indexOf(WKST)) % 7 + offset * 7;
  return listDays(weekStart, weekStart + 7);
}

/** Returns the parts that a rule without `BYDAY` or `BYMONTHDAY` takes from its first day. */
function getImpliedParts({ FREQ, BYDAY, BYMONTHDAY }: Rule, firstDay: number): Rule {
  if (BYDAY || BYMONTHDAY || FREQ === "DAILY") return {};
  if (FREQ === "WEEKLY") return { BYDAY: WEEKDAYS[getWeekday(firstDay)] };
  const date = new Date(firstDay * DAY_MS);
  return { BYMONTHDAY: `${date.getUTCDate()}`, BYMONTH: FREQ === "YEARLY" ? `${date.getUTCMonth() + 1}` : undefined };
}

function selectDays(periodDays: number[], { FREQ, BYMONTH, BYMONTHDAY, BYDAY, BYSETPOS }: Rule): number[] {
  const getMonth = (day: number): number => new Date(day * DAY_MS).getUTCMonth() + 1;
  const isMonthDay = (day: number, position: number): boolean =>
    new Date((position > 0 ? day : day - position) * DAY_MS).getUTCDate() === Math.max(position, 1);
  const groups = FREQ === "YEARLY" && BYMONTH ? [...Map.groupBy(periodDays, getMonth).values()] : [periodDays];
  const weekdays = BYDAY ? groups.flatMap((days) => selectWeekdays(days, BYDAY)) : periodDays;
  const days = periodDays.filter((day) =>
    weekdays.includes(day) && (BYMONTH?.split(",").some((month) => +month === getMonth(day)) ?? true) &&
    (BYMONTHDAY?.split(",").some((position) => isMonthDay(day, +position)) ?? true)
  );
  const selectedDays = BYSETPOS?.split(",").map((position) => getAtPosition(days, +position)) ?? days;
  return days.filter((day) => selectedDays.includes(day));
}

/** Yields the days of `rule` from `firstDay` to `lastDay`. It applies `COUNT`, but not `UNTIL`. */
export function* generateDays(rule: Rule, firstDay: number, lastDay: number): Generator<number> {
  const parts = { ...getImpliedParts(rule, firstDay), ...rule };
  let remainingCount = Number(rule.COUNT ?? Infinity);
  for (let offset = 0;; offset += Number(rule.INTERVAL ?? 1)) {
    const periodDays = listPeriodDays(parts, firstDay, offset);
    if (!(periodDays[0] <= lastDay)) return;
    for (const day of selectDays(periodDays, parts).filter((day) => day >= firstDay && day <= lastDay)) {
      yield day;
      if (--remainingCount === 0) return;
    }
  }
}
