/**
 * Half-open time ranges `[start, end)`, in Unix milliseconds.
 * @module
 */
import { invalid, tooLarge } from "../../../src/core/errors.ts";
import type { TimeOptions } from "../../../src/declaration/params.ts";
import { parseTimeArgument } from "../../../src/handler/time/codec.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { Codec } from "../types.ts";

export interface Range {
  start: number;
  end: number;
}

/** An instant, or with `end` a range. */
export interface Period {
  start: number;
  end?: number;
}

export const MINUTE_MS = 60_000;

export const formatUnixSeconds = (ms: number): string => String(Math.floor(ms / 1000));

export const toZonedDateTime = (ms: number, timeZone: string): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(timeZone);

export const periodCodec: Codec<"period"> = (input, context, param) => {
  const options: TimeOptions = { ...param.options as TimeOptions, boundary: param.name === "until" ? "end" : "start" };
  const { start, end } = parseTimeArgument(input, context, param, options);
  return { value: { start: start.epochMilliseconds, end: end?.epochMilliseconds } };
};

/**
 * Returns the range from `since` to `until`. Without `until`, it ends at `since.end`, or at `defaultEnd` if `since` is
 * an instant.
 */
export function resolveRange(
  { since, until }: { since: Period; until?: Period },
  { defaultEnd, maxDays = Infinity }: { defaultEnd: number; maxDays?: number },
): Range {
  const { start } = since;
  const end = until ? until.end ?? until.start : since.end ?? defaultEnd;
  if (end <= start) throw invalid("The range ends before it starts.", "Pass `since` and `until` as full dates.");
  if (end - start > maxDays * DAY_MS) throw tooLarge(`The range exceeds ${maxDays} days.`, "Request a shorter range.");
  return { start, end };
}

/** Splits a range into consecutive windows of at most `days` days. */
export function splitIntoWindows({ start, end }: Range, days: number): Range[] {
  const windowMs = days * DAY_MS;
  return Array.from({ length: Math.ceil((end - start) / windowMs) }, (_, index) => ({
    start: start + index * windowMs,
    end: Math.min(start + (index + 1) * windowMs, end),
  }));
}

/** Converts a range to the parameters of the free/busy endpoints. */
export const toFreeBusyBounds = ({ start, end }: Range, timeZone: string): { time_min: string; time_max: string } => ({
  time_min: formatTime(start, timeZone),
  time_max: formatTime(end, timeZone),
});

/** Returns `free` minus `busy`. `free` must be sorted and non-overlapping. */
export function subtractRanges(free: readonly Range[], busy: readonly Range[]): Range[] {
  const sortedBusy = busy.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start);
  const remaining: Range[] = [];
  let busyIndex = 0;
  let busyUntil = -Infinity;
  for (const { start, end } of free) {
    for (; busyIndex < sortedBusy.length && sortedBusy[busyIndex].start < end; busyIndex++) {
      remaining.push({ start: Math.max(start, busyUntil), end: sortedBusy[busyIndex].start });
      busyUntil = Math.max(busyUntil, sortedBusy[busyIndex].end);
    }
    remaining.push({ start: Math.max(start, busyUntil), end });
  }
  return remaining.filter(({ start, end }) => start < end);
}
