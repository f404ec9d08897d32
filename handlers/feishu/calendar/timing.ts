/**
 * Converts event times between tool arguments, Feishu's wire format and tool results.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import type { CodecParameter } from "../../../src/handler/context.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { checkSingleTime, withParameterName } from "../../../src/handler/time/codec.ts";
import { type Anchor, isRelativeChange, parseTime, type TimeParseContext } from "../../../src/handler/time/parse.ts";
import { formatDate, formatTime } from "../../../src/handler/time/format.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { Codec } from "../types.ts";
import { formatUnixSeconds, MINUTE_MS, type Range, toZonedDateTime } from "./ranges.ts";

/** As in Feishu, an all-day event starts and ends at midnight UTC, so its dates are the same in every time zone. */
export interface Timing extends Range {
  allDay: boolean;
}

/** The start or end of a {@link Timing}. An all-day end is inclusive: it is the last day of the event. */
export interface EventTime {
  ms: number;
  allDay: boolean;
}

export interface WireTime {
  date?: string;
  timestamp?: string;
  timezone?: string;
}

export interface WireTimes {
  start_time?: WireTime;
  end_time?: WireTime;
}

const DEFAULT_DURATION_MS = 30 * MINUTE_MS;

export const formatEventDate = ({ ms, allDay }: EventTime, timeZone: string): string =>
  formatDate(ms, allDay ? "UTC" : timeZone);

export const getStartTime = ({ start, allDay }: Timing): EventTime => ({ ms: start, allDay });

const formatEventTime = (time: EventTime, timeZone: string): string =>
  time.allDay ? formatEventDate(time, timeZone) : formatTime(time.ms, timeZone);

const toAnchor = ({ ms, allDay }: EventTime, timeZone: string): Anchor => ({
  ms: toLocalRange({ start: ms, end: ms, allDay }, timeZone).start,
  allDay,
});

/** Returns the values that `input`, the argument `name`, is relative to. */
function selectAnchors(
  input: string,
  { name, resolvedArgs, args }: CodecParameter,
  context: TimeParseContext,
): Pick<TimeParseContext, "current" | "rangeStart"> {
  const { start, event } = resolvedArgs as { start?: EventTime; event?: { timing: Timing } };
  const { timeZone } = context;
  if (!event) return { rangeStart: start && toAnchor(start, timeZone) };
  const { timing } = event;
  if (name === "start") return { current: toAnchor(getStartTime(timing), timeZone) };
  // An offset moves the current end, unless it follows a new absolute start: then it is the duration.
  if (isRelativeChange(input, context) && (!start || isRelativeChange(args!.start as string, context))) {
    return { current: toAnchor({ ms: timing.end - (timing.allDay ? DAY_MS : 0), allDay: timing.allDay }, timeZone) };
  }
  return { rangeStart: toAnchor(start ?? getStartTime(timing), timeZone) };
}

export const eventTimeCodec: Codec<"eventTime"> = (input, { now, timeZone }, param) =>
  withParameterName(param.name, () => {
    const anchors = selectAnchors(input, param, { now, timeZone });
    const span = parseTime(input, { now, timeZone, direction: "future", keepsCycle: true, ...anchors });
    checkSingleTime(input, span);
    const { current } = anchors;
    if (span.kind === "instant") return { value: { ms: span.start.epochMilliseconds, allDay: false } };
    const date = span.start.toPlainDate();
    if (!current || current.allDay) return { value: { ms: Date.parse(date.toString()), allDay: true } };
    const plainTime = toZonedDateTime(current.ms, timeZone).toPlainTime();
    return { value: { ms: date.toZonedDateTime({ timeZone, plainTime }).epochMilliseconds, allDay: false } };
  });

/**
 * Builds a timing from `start` to `end`. Without `end`, uses the duration of `previous`, or else the default duration.
 */
export function createTiming(start: EventTime, end?: EventTime, previous?: Timing): Timing {
  const { ms, allDay } = start;
  if (end && end.allDay !== allDay) {
    throw invalid(
      "Only one of start and end has a time of day.",
      "Pass a time in both, or in neither for an all-day event.",
    );
  }
  const durationMs = previous?.allDay === allDay
    ? previous.end - previous.start
    : allDay
    ? DAY_MS
    : DEFAULT_DURATION_MS;
  const timing = { start: ms, end: end ? end.ms + (allDay ? DAY_MS : 0) : ms + durationMs, allDay };
  if (end && timing.end <= timing.start) throw invalid("end must be after start.", "Include the date in end.");
  return timing;
}

export function parseWireTimes({ start_time: startTime = {}, end_time: endTime = {} }: WireTimes): Timing {
  const allDay = !Number(startTime.timestamp) && Boolean(startTime.date);
  const [start, end] = [startTime, endTime].map((time) =>
    (allDay ? Date.parse(time.date!) : Number(time.timestamp) * 1000) || 0
  );
  return { start, end: Math.max(end, allDay ? start + DAY_MS : start), allDay };
}

export function toWireTimes({ start, end, allDay }: Timing, timezone: string): Required<WireTimes> {
  const toWireTime = (ms: number): WireTime =>
    allDay ? { date: formatDate(ms, "UTC") } : { timestamp: formatUnixSeconds(ms), timezone };
  return { start_time: toWireTime(start), end_time: toWireTime(end) };
}

export function formatTiming({ start, end, allDay }: Timing, timeZone: string): { start: string; end: string } {
  const [first, last] = [start, allDay ? end - DAY_MS : end].map((ms) => formatEventTime({ ms, allDay }, timeZone));
  return { start: first, end: last };
}

export const describeTiming = (timing: Timing, timeZone: string): string =>
  [...new Set(Object.values(formatTiming(timing, timeZone)))].join(" to ");

/** Returns the range that an event occupies in `timeZone`. */
export function toLocalRange({ start, end, allDay }: Timing, timeZone: string): Range {
  const toLocalMs = (ms: number): number =>
    allDay ? Temporal.PlainDate.from(formatDate(ms, "UTC")).toZonedDateTime(timeZone).epochMilliseconds : ms;
  return { start: toLocalMs(start), end: toLocalMs(end) };
}

export function toPreviewTime(timing: Timing, timeZone: string): PreviewValue {
  const { start, end } = toLocalRange(timing, timeZone);
  return { time: start, end: timing.allDay ? end - 1 : end, isDateOnly: timing.allDay };
}
