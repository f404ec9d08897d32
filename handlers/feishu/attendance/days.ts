import { checkTimeRange } from "../../../src/handler/time/range.ts";
import type { View } from "../types.ts";

/** Converts an ISO date to the attendance API's integer format: `2027-03-02` becomes 20270302. */
export const toCompactDate = (date: string): number => Number(date.replaceAll("-", ""));

/** Validates a date range, and returns its bounds as compact dates. */
export function toCompactDateRange(
  { since, until }: { since: string; until: string },
  maxDays?: number,
): [number, number] {
  checkTimeRange(Date.parse(since), Date.parse(until), maxDays);
  return [toCompactDate(since), toCompactDate(until)];
}

export const compactDateView: View<"CompactDate"> = (days) =>
  days.map((day) => String(day).replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3"));
