import { invalid, ToolError } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { checkSingleTime } from "../../../src/handler/time/codec.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import {
  getLastMs,
  parseTime,
  readExpression,
  type TimeParseContext,
  type TimeSpan,
} from "../../../src/handler/time/parse.ts";
import { parseTimeRange } from "../../../src/handler/time/range.ts";
import { type Field, FIELD_TYPE, isComputed } from "./schema.ts";

/** The inclusive range from `low` to `high`. */
export interface Range {
  low: number;
  high: number;
}

interface FieldCondition {
  field: Field;
  comparison: string;
  isNegated: boolean;
  values: string[];
}

type DateContext = Pick<BaseHandlerContext, "now" | "timeZone" | "tip">;

const FRIDAY = 5;

/** A field that the platform fills, such as the creation time, has no future dates. */
const createParseContext = (field: Field | undefined, { now, timeZone }: DateContext): TimeParseContext => ({
  now,
  timeZone,
  direction: field && field.type >= FIELD_TYPE.firstAutomatic ? "past" : undefined,
});

function toRange(input: string, span: TimeSpan, { tip }: DateContext): Range {
  if (span.isInferred) tip(`"${truncateText(input)}" was parsed as ${span.start.toPlainDate()}.`);
  return { low: span.start.epochMilliseconds, high: getLastMs(span) };
}

/**
 * Expands an offset of whole days, such as "3天后", to its calendar day, and a future window to the days that it covers.
 * A date cell usually holds midnight, so the current time of day would exclude the first or only day.
 */
function expandToDays(input: string, span: TimeSpan, context: TimeParseContext): TimeSpan {
  const expression = readExpression(input, context);
  if (expression.kind !== "offset") return span;
  const { days, weeks, months, years } = Temporal.Duration.from(expression.duration);
  const amount = days + weeks + months + years;
  if (amount === 0 || (span.kind === "window" && amount < 0)) return span;
  return { kind: "days", start: span.start.startOfDay(), end: (span.end ?? span.start).add({ days: 1 }).startOfDay() };
}

/** Returns the range that `condition` compares with. A creation or modification time is ordered against the instant. */
function toConditionRange(input: string, span: TimeSpan, condition: FieldCondition, context: DateContext): Range {
  const parseContext = createParseContext(condition.field, context);
  const keepsInstant = parseContext.direction === "past" && /^[<>]/.test(condition.comparison);
  return toRange(input, keepsInstant ? span : expandToDays(input, span, parseContext), context);
}

/** Parses a condition's value. From Monday to Friday, a bare weekday is in the current week, even if it has passed. */
function parseConditionTime(input: string, context: TimeParseContext): TimeSpan {
  const span = parseTime(input, context);
  const expression = readExpression(input, context);
  const { dayOfWeek } = Temporal.Instant.fromEpochMilliseconds(context.now).toZonedDateTimeISO(context.timeZone);
  const isBareWeekday = expression.kind === "calendar" && expression.date.cycle === "weeks";
  const hasPassed = isBareWeekday && dayOfWeek <= FRIDAY && span.start.dayOfWeek < dayOfWeek;
  return hasPassed ? parseTime(input, { ...context, direction: "past" }) : span;
}

/** Parses `input`, a value of `condition`, into a range of epoch milliseconds. */
export const parsePeriod = (input: string, condition: FieldCondition, context: DateContext): Range =>
  toConditionRange(input, parseConditionTime(input, createParseContext(condition.field, context)), condition, context);

/**
 * Resolves the lower and upper bound of each date field together, and replaces their values with instants. With `match`
 * "all" they select the inside of the range, and with "any" its outside. Throws if an inside range, or its negation, is
 * reversed. A node that is not a field condition is returned unchanged.
 */
export function resolveDateBounds<Node extends object>(
  nodes: Node[],
  match: "all" | "any",
  context: DateContext,
): Node[] {
  const conditions = nodes.filter((node): node is Node & FieldCondition => "field" in node);
  const resolved = new Map<Node, Node>();
  for (const group of Map.groupBy(conditions, ({ field }) => field.name).values()) {
    const { field } = group[0];
    const bounds = (match === "all" ? [true, false] : [false, true]).flatMap((selectsLater) => {
      const matches = group.filter(({ comparison, isNegated }) =>
        comparison.startsWith(selectsLater === isNegated ? "<" : ">")
      );
      return matches.length === 1 ? matches : [];
    });
    const [since, until] = bounds.map(({ values }) => values[0]);
    // The kind of a computed field is known only from its cells.
    const mayBeDate = field.kind === "date" || (isComputed(field) && Number.isNaN(Number(since)));
    if (bounds.length < 2 || !mayBeDate) continue;
    let spans: TimeSpan[];
    try {
      spans = parseTimeRange([since, until], createParseContext(field, context));
    } catch (error) {
      // An invalid value is reported with its field when its condition is compiled.
      if (error instanceof ToolError) continue;
      throw error;
    }
    const ranges = bounds.map((bound, index) => toConditionRange(bound.values[0], spans[index], bound, context));
    const statesRange = match === "all" || bounds.every(({ isNegated }) => isNegated);
    if (statesRange && ranges[1].high < ranges[0].low) {
      const [start, end] = [ranges[0].low, ranges[1].high].map((ms) => formatTime(ms, context.timeZone));
      throw invalid(
        `${field.name}: the range ends before it starts (${start} to ${end}).`,
        "Swap the bounds, or join them with `or` to select the dates outside the range.",
      );
    }
    bounds.forEach((bound, index) => {
      const ms = ranges[index][bound.comparison === ">=" || bound.comparison === "<" ? "low" : "high"];
      resolved.set(bound, { ...bound, values: [new Date(ms).toISOString()] });
    });
  }
  return nodes.map((node) => resolved.get(node) ?? node);
}

/** Parses `input` into the timestamp to store in a date cell. Throws unless it is one day or an instant. */
export function parseDate(input: string, context: DateContext): number {
  const span = parseTime(input, createParseContext(undefined, context));
  checkSingleTime(input, span);
  return toRange(input, span, context).low;
}
