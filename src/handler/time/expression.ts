/**
 * Parses a time in English or Chinese into an expression whose omitted parts are not yet chosen.
 * @module
 */
import { ambiguous, invalid, type ToolError } from "../../core/errors.ts";
import { truncateText } from "../../utils/text.ts";
import { createOffsetDate, parseDateText } from "./dates.ts";
import { normalizeTimeText } from "./normalize.ts";
import { DAY_PERIOD_PATTERN, TIME_OF_DAY_PATTERN } from "./time_of_day.ts";

/** A duration from the reference time. */
interface OffsetExpression {
  kind: "offset";
  duration: Temporal.DurationLike;
  /** `change` ("+2d") counts from the current value if there is one. `window` ("last 3 days") is a range up to now. */
  form: "change" | "instant" | "window";
}

export interface CalendarExpression {
  kind: "calendar";
  /** Empty if the input has only a time of day. */
  dateText: string;
  date: NonNullable<ReturnType<typeof parseDateText>>;
  /** A signed offset, as in "+2d 15:00". It counts from the current value's date if there is one, and then replaces `date`. */
  shift?: Temporal.DurationLike;
  timeMatch?: string[];
  dayPeriod?: string;
}

export type TimeExpression = OffsetExpression | CalendarExpression | { kind: "epoch"; ms: number };

/** Longer input is rejected unread, which bounds the time of every pattern. */
const MAX_INPUT_LENGTH = 100;
const OFFSET_UNITS: [RegExp, keyof Temporal.DurationLikeObject][] = [
  [/^(m|mins?|minutes?|分钟)$/, "minutes"],
  [/^(h|hrs?|hours?|个?小时|个钟头)$/, "hours"],
  [/^(d|days?|[天日])$/, "days"],
  [/^(w|weeks?|周|个?星期|个?礼拜)$/, "weeks"],
  [/^(mo|months?|个月)$/, "months"],
  [/^(y|yrs?|years?|年)$/, "years"],
];
const OFFSET_PATTERN =
  /^([+-]|in |(?:last|past|next|within) |最近|过去|近|未来|接下来|今后)? ?(\d{1,5}(?:\.\d\d?)?) ?([a-z]+|\p{sc=Han}+?)( ago| later| earlier| from now|[之以]?[前后内])?$/u;

/** The cause and the hint for input that is recognized, but that names no single time. */
const REJECTION_RULES: [RegExp, string, string][] = [
  [/midnight|午夜|半夜/, "can be the start or the end of the day", "Write 00:00 or 24:00."],
  [/end of (\w+ )?week|^eow$/, "can be Friday or Sunday", "Name the day."],
  [/工作日|(business|working|work) ?days?/, "depends on the company's working days", "Pass the date."],
  [
    /农历|节|元旦|除夕|国庆|中秋|端午|清明|五一|christmas|holiday|easter/,
    "is a holiday or a lunar date",
    "Pass the date.",
  ],
  [/财年|fiscal|^fy/, "depends on the company's fiscal year", "Pass the dates."],
  [/^每|^every /, "is a recurrence", "Pass a single date."],
  [
    /.(到|至|~|〜|–|—| - | to | through | until ).|\D-\D|[点日号月m]-\d/,
    "is a range",
    "Pass its start and end separately.",
  ],
  [/[之以]?[前后]$|以来$|^(before|after|by|since|until) /, "is a comparison", "Pass only the date or time."],
  [
    /左右|大概|几|最近|近期|[月年]中|下班|\b(around|about|soon|recently|mid|early|late|few)\b/,
    "is imprecise",
    "Pass a date or time.",
  ],
  [/^\d+ ?[a-z]+$|^\d+个?(天|周|小时|分钟)$/, "has no direction", 'Write an offset with a sign, as in "+7d" or "-7d".'],
];

function parseOffset(text: string): OffsetExpression | undefined {
  if (/^(now|right now|现在|此刻)$/.test(text)) return { kind: "offset", duration: { days: 0 }, form: "instant" };
  const [, before, amountText, unitText, after] = OFFSET_PATTERN.exec(text) ?? [];
  const unit = OFFSET_UNITS.find(([pattern]) => pattern.test(unitText))?.[1];
  if (!unit || (Boolean(before) === Boolean(after) && !after?.endsWith("内"))) return;
  const marker = before ?? after;
  // 5日前 is usually "before the 5th", and 2027年前 is "before 2027".
  if (!before && (unitText === "日" || (unit === "years" && +amountText > 999))) return;
  const amount = /-|ago|earlier|前|last|past|近|过去/.test(marker) ? -amountText : +amountText;
  const duration = unit === "hours" ? { minutes: Math.round(amount * 60) } : { [unit]: amount };
  if (!Number.isInteger(Object.values(duration)[0])) return;
  if (/[+-]|later|earlier/.test(marker)) return { kind: "offset", duration, form: "change" };
  return { kind: "offset", duration, form: /^in|ago|now|^[之以]?[前后]/.test(marker) ? "instant" : "window" };
}

/** Parses an offset that names a day, such as "3天后", so that a time of day can follow it. */
function parseDayOffset(text: string): OffsetExpression | undefined {
  const offset = parseOffset(text);
  return offset && offset.form !== "window" && !Object.hasOwn(offset.duration as object, "minutes")
    ? offset
    : undefined;
}

function parseCalendarExpression(text: string, today: Temporal.PlainDate): CalendarExpression | undefined {
  const timeMatch = TIME_OF_DAY_PATTERN.exec(text) ?? undefined;
  const dayPeriodMatch = DAY_PERIOD_PATTERN.exec(text);
  const dateText = text.slice(0, (timeMatch ?? dayPeriodMatch)?.index).trim();
  const offset = parseDayOffset(dateText);
  const date = offset ? createOffsetDate(today, offset.duration) : parseDateText(dateText || "today", today);
  const shift = offset?.form === "change" ? offset.duration : undefined;
  return date && { kind: "calendar", dateText, date, shift, timeMatch, dayPeriod: dayPeriodMatch?.[0] };
}

export function createFormatError(input: string, text = ""): ToolError {
  const [, cause, hint] = REJECTION_RULES.find(([pattern]) => pattern.test(text)) ?? [];
  return invalid(
    `"${truncateText(input)}" is not a time in a supported format${cause ? `: it ${cause}` : ""}.`,
    hint ?? 'Use a format such as "2027-03-02 09:00", "today", "Friday 15:00", "明天下午3点" or "-7d".',
  );
}

/** Throws a `ToolError` if `input` is not in the grammar, and a `RangeError` if it names a date that does not exist. */
export function parseExpression(input: string, today: Temporal.PlainDate): TimeExpression {
  if (input.length > MAX_INPUT_LENGTH) throw createFormatError(input);
  if (/^[+-] ?\d+ ?M$/.test(input.normalize("NFKC").trim())) {
    throw ambiguous(`"${truncateText(input)}" can be minutes or months.`, 'Write "min" or "mo".');
  }
  const text = normalizeTimeText(input);
  // A value such as 2027030515 is more likely YYYYMMDDHH than epoch seconds in 2034, so it is not parsed as either.
  if (/^(?!20\d\d[01]\d[0-3]\d[0-2]\d$)(\d{10}|\d{13})$/.test(text)) {
    return { kind: "epoch", ms: +text.padEnd(13, "0") };
  }
  const expression = text && (parseOffset(text) ?? parseCalendarExpression(text, today));
  if (expression) return expression;
  throw createFormatError(input, text);
}
