import type { TimeOptions, TimeUnit } from "../../declaration/params.ts";
import { ambiguous, invalid, ToolError } from "../../core/errors.ts";
import { truncateText } from "../../utils/text.ts";
import { prefixError } from "../error_capture.ts";
import type { BaseHandlerContext, CodecParameter, Resolved } from "../context.ts";
import { formatDate, formatTime } from "./format.ts";
import {
  type Anchor,
  getLastMs,
  isRelativeChange,
  parseTime,
  readExpression,
  type TimeParseContext,
  type TimeSpan,
} from "./parse.ts";
import { parseTimeRange } from "./range.ts";

/** A parsed time. `date` is its calendar date in the configured time zone. */
export interface Moment {
  ms: number;
  date: string;
  allDay: boolean;
}

const YEAR_10000_MS = 253_402_300_800_000;

function toMoment(span: TimeSpan, { boundary }: TimeOptions): Moment {
  const ms = boundary === "end" ? getLastMs(span) : span.start.epochMilliseconds;
  return { ms, date: formatDate(ms, span.start.timeZoneId), allDay: span.kind === "days" };
}

/** Throws unless `span` is an instant or one whole day. */
export function checkSingleTime(text: string, { kind, start, end }: TimeSpan): void {
  if (kind === "instant" || (kind === "days" && start.toPlainDate().until(end!.toPlainDate()).days === 1)) return;
  const problem = kind === "days" ? "spans several days" : "is a range of time";
  throw invalid(`"${truncateText(text)}" ${problem}.`, "Pass a single day or time.");
}

/** Throws if `text` is a signed offset or has no date, for a write that does not read the value that it replaces. */
export function rejectRelativeChange(text: string, { now, timeZone }: TimeParseContext): void {
  const expression = readExpression(text, { now, timeZone });
  if (expression.kind === "calendar" && !expression.dateText) {
    throw ambiguous(`"${truncateText(text)}" can be today or on the date of the current value.`, "Include the date.");
  }
  if (!isRelativeChange(text, { now, timeZone })) return;
  throw ambiguous(
    `"${truncateText(text)}" can count from now or from the current value.`,
    'Pass the date, or an offset from now such as "in 2 days".',
  );
}

/** Parses `text`. With `boundary: "end"`, a date or period resolves to its last millisecond. */
export function parseMoment(
  text: string,
  { now, timeZone }: TimeParseContext,
  options: Omit<TimeParseContext, "now" | "timeZone"> = {},
): Moment {
  const span = parseTime(text, { now, timeZone, ...options });
  if (span.kind === "day_period") checkSingleTime(text, span);
  return toMoment(span, options);
}

/** Calls `parse`, and prefixes the message of any `ToolError` with the parameter's `name`. */
export function withParameterName<T>(name: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof ToolError ? prefixError(name, error) : error;
  }
}

/**
 * Parses the argument `name`, a deadline that replaces `current`. A signed offset counts from `current`, and a time of
 * day keeps its date.
 */
export function parseNewDeadline(
  text: string,
  { name, current }: { name: string; current?: Anchor },
  context: BaseHandlerContext,
): Moment {
  return withParameterName(name, () => {
    if (!current && isRelativeChange(text, context)) context.tip(`${name} had no value, so it counts from now.`);
    return parseMoment(text, context, { boundary: "end", direction: "future", current });
  });
}

/**
 * Parses the argument of a time parameter. `since` and `until` resolve together, and `end` resolves after `start`. A
 * tip states an inferred date that is in another year.
 */
export function parseTimeArgument(
  text: string,
  { now, timeZone, tip }: BaseHandlerContext,
  { name, args = {} }: CodecParameter,
  options: TimeOptions,
): TimeSpan {
  const context = { now, timeZone, ...options };
  const { since, until, start } = args as Record<string, string | undefined>;
  const parseAlone = (): TimeSpan =>
    withParameterName(name, () => {
      const startMoment = name === "end" && start
        ? parseMoment(start, context, { direction: options.direction })
        : undefined;
      return parseTime(text, { ...context, rangeStart: startMoment });
    });
  const isBound = since && until && (name === "since" || name === "until");
  const span = isBound ? parseBound(name, [since, until], context) : parseAlone();
  if (span.isInferred && String(span.start.year) !== formatDate(now, timeZone).slice(0, 4)) {
    tip(`${name}: "${truncateText(text)}" was parsed as ${toMoment(span, options).date}.`);
  }
  return span;
}

/** Parses one bound of a range. An error names the bound that fails by itself, and `until` if they are reversed. */
function parseBound(name: "since" | "until", inputs: [string, string], context: TimeParseContext): TimeSpan {
  let bounds: [TimeSpan, TimeSpan];
  try {
    bounds = parseTimeRange(inputs, context);
  } catch (error) {
    withParameterName("since", () => parseTime(inputs[0], context));
    throw error instanceof ToolError ? prefixError("until", error) : error;
  }
  const [start, end] = [bounds[0].start.epochMilliseconds, getLastMs(bounds[1])];
  if (name === "since") return bounds[0];
  if (start <= end) return bounds[1];
  const [startText, endText] = [start, end].map((ms) => formatTime(ms, context.timeZone));
  throw invalid(
    `since is after until: the range ends before it starts (${startText} to ${endText}).`,
    "Pass `since` and `until` as full dates.",
  );
}

export function timeCodec(text: string, context: BaseHandlerContext, param: CodecParameter): Resolved<unknown> {
  const { unit, ...options } = param.options as TimeOptions & { unit: TimeUnit };
  const span = parseTimeArgument(text, context, param, options);
  const acceptsRange = unit !== "moment" || (options.boundary === "end" && span.kind !== "day_period");
  if (!acceptsRange) withParameterName(param.name, () => checkSingleTime(text, span));
  const moment = toMoment(span, options);
  const { ms, date } = moment;
  const rfc3339 = formatTime(ms, context.timeZone);
  const yyyymmdd = Number(date.replaceAll("-", ""));
  const value = { s: Math.floor(ms / 1000), ms, rfc3339, date, yyyymmdd, moment }[unit];
  const isDateOnly = unit === "date" || unit === "yyyymmdd" || (unit === "moment" && moment.allDay);
  return { value, shown: { time: ms, isDateOnly } };
}

/** Platforms use 0 for "never", so it is omitted. An invalid timestamp is returned as a string, not as a wrong date. */
const createTimestampView =
  (unitMs: number) => (values: unknown[], { timeZone }: BaseHandlerContext): (string | undefined)[] =>
    values.map((value) => {
      const ms = Number(value) * unitMs;
      return ms === 0 ? undefined : Math.abs(ms) < YEAR_10000_MS ? formatTime(ms, timeZone) : String(value);
    });

export const millisecondsView: ReturnType<typeof createTimestampView> = createTimestampView(1);
export const secondsView: ReturnType<typeof createTimestampView> = createTimestampView(1000);
