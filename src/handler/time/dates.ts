/**
 * The grammar of dates and periods. It takes normalized text, and does not choose an omitted week, month or year.
 * @module
 */
import { ambiguous, invalid } from "../../core/errors.ts";

type PlainDate = Temporal.PlainDate;

/** The days from `first` (inclusive) to `end` (exclusive). */
export interface DateRange {
  first: PlainDate;
  end: PlainDate;
}

export type Cycle = "weeks" | "months" | "years";

export interface DatePattern {
  /** The unit that the text omits, if any: `years` for "March 5". */
  cycle?: Cycle;
  /** Whether the text means the current cycle, as "end of month" does, and not the nearest occurrence. */
  prefersCurrent?: boolean;
  isWeekday?: boolean;
  /** Returns the occurrence in the cycle that contains `reference`. Throws a `RangeError` if there is none. */
  resolve(reference: PlainDate): DateRange;
}

type DateRule = [RegExp, (parts: string[], today: PlainDate) => DatePattern | undefined];

const RELATIVE_DAYS: Record<string, number> = {
  ...{ today: 0, tomorrow: 1, yesterday: -1, "day after tomorrow": 2, "day before yesterday": -2 },
  ...{ 今天: 0, 今日: 0, 本日: 0, 明天: 1, 明日: 1, 后天: 2, 大后天: 3, 昨天: -1, 昨日: -1, 前天: -2, 大前天: -3 },
};
const PERIOD_OFFSETS: Record<string, number> = {
  ...{ this: 0, next: 1, last: -1, previous: -1 },
  ...{ 本: 0, 这: 0, 今: 0, 当: 0, 下: 1, 明: 1, 下下: 2, 后: 2, 上: -1, 去: -1, 上上: -2, 前: -2 },
};
const MONTHS_PER_UNIT: Record<string, number> = {
  month: 1,
  月: 1,
  quarter: 3,
  季度: 3,
  季: 3,
  year: 12,
  年: 12,
  年度: 12,
};
const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const MONTHS = "january february march april may june july august september october november december".split(" ");

const findOrdinalByPrefix = (names: string[], prefix: string): number =>
  prefix.length < 3 ? 0 : names.findIndex((name) => name.startsWith(prefix)) + 1;

const createDate = (year: number, month: number, day: number): PlainDate =>
  Temporal.PlainDate.from({ year, month, day }, { overflow: "reject" });

const createRange = (first: PlainDate, length: Temporal.DurationLike = { days: 1 }): DateRange => ({
  first,
  end: first.add(length),
});

const createFixedPattern = (range: DateRange): DatePattern => ({ resolve: () => range });

export const createOffsetDate = (today: PlainDate, offset: Temporal.DurationLike): DatePattern =>
  createFixedPattern(createRange(today.add(offset)));

/** Binds `pattern` to the cycle that contains `reference`. */
const bindPattern = (pattern: DatePattern, reference: PlainDate): DatePattern => ({
  ...createFixedPattern(pattern.resolve(reference)),
  isWeekday: pattern.isWeekday,
});

const bindYear = (pattern: DatePattern | undefined, year: string | number | undefined): DatePattern | undefined =>
  year === undefined ? pattern : pattern?.cycle === "years" ? bindPattern(pattern, createDate(+year, 1, 1)) : undefined;

const createDayPattern = (month: number, day: number): DatePattern => ({
  cycle: "years",
  resolve: ({ year }) => createRange(createDate(year, month, day)),
});

/** The `ordinal`th period of `months` months in a year. */
const createMonthsPattern = (ordinal: number, months: number): DatePattern => ({
  cycle: "years",
  prefersCurrent: months === 6,
  resolve: ({ year }) => createRange(createDate(year, (ordinal - 1) * months + 1, 1), { months }),
});

function createWeekdayPattern(
  modifier: string | undefined,
  [dayOfWeek, days]: [number, number],
  today: PlainDate,
): DatePattern | undefined {
  if (dayOfWeek === 0) return;
  const pattern: DatePattern = {
    cycle: "weeks",
    isWeekday: true,
    resolve: (reference) => createRange(reference.add({ days: dayOfWeek - reference.dayOfWeek }), { days }),
  };
  return modifier ? bindPattern(pattern, today.add({ weeks: PERIOD_OFFSETS[modifier] })) : pattern;
}

function parseNamedMonthDate(month: string, day: string): DatePattern | undefined {
  const monthNumber = findOrdinalByPrefix(MONTHS, month);
  return monthNumber > 0 ? createDayPattern(monthNumber, +day) : undefined;
}

/** Parses day and month in either order, as in 3/2/2027. Throws if they differ and both are 12 or less. */
function parseNumericDate([text, a, b, year]: string[]): DatePattern | undefined {
  if (+a <= 12 && +b <= 12 && +a !== +b) {
    throw ambiguous(`"${text}" can be day/month or month/day.`, "Write the year first, as in 2027-03-02.");
  }
  return bindYear(createDayPattern(Math.min(+a, +b), Math.max(+a, +b)), year);
}

function parseRelativePeriod([, modifier, unit]: string[], today: PlainDate): DatePattern | undefined {
  const offset = PERIOD_OFFSETS[modifier];
  const months = MONTHS_PER_UNIT[unit];
  // 前年 is two years ago, but 前月 is not two months ago.
  if (/[前后]/.test(modifier) && months !== 12) return;
  if (!months) return createWeekdayPattern(modifier, [1, 7], today);
  const first = createDate(today.year, today.month - (today.month - 1) % months, 1).add({ months: offset * months });
  return createFixedPattern(createRange(first, { months }));
}

/** Parses the first day, the last day or a third (旬) of the period `text`. */
function parsePeriodPart(text: string, part: string, today: PlainDate): DatePattern | undefined {
  const isCurrent = Object.hasOwn(MONTHS_PER_UNIT, text);
  const period = parseDatePattern(isCurrent ? `this ${text}` : text, today, PERIOD_RULES);
  // The end of a week can be Friday or Sunday.
  if (!period || (period.isWeekday && !/start|beginning|first|初/.test(part))) return;
  const resolve = (reference: PlainDate): DateRange => {
    const { first, end } = period.resolve(reference);
    if (/底|末|end|last/.test(part)) return createRange(end.subtract({ days: 1 }));
    if (!part.endsWith("旬")) return createRange(first);
    const third = createRange(first.add({ days: "上中下".indexOf(part[0]) * 10 }), { days: 10 });
    return part === "下旬" ? { ...third, end } : third;
  };
  const months = MONTHS_PER_UNIT[text];
  if (!isCurrent || months === 3) return { ...period, resolve };
  return {
    cycle: months === 1 ? "months" : "years",
    prefersCurrent: true,
    resolve: (reference) => parsePeriodPart(`this ${text}`, part, reference)!.resolve(reference),
  };
}

/** Parses `text` within the year `year`, which is a number or a relative year such as 明年. */
function parseInYear(text: string, year: string, today: PlainDate): DatePattern | undefined {
  const offset = PERIOD_OFFSETS[year.replace(/ year|年/, "")];
  return bindYear(
    parseDatePattern(text, today, DATE_RULES),
    offset === undefined ? parseInt(year) : today.year + offset,
  );
}

function parseDayOfMonth([, modifier, day]: string[], today: PlainDate): DatePattern {
  const pattern: DatePattern = {
    cycle: "months",
    resolve: ({ year, month }) => createRange(createDate(year, month, +day)),
  };
  return modifier ? bindPattern(pattern, today.add({ months: PERIOD_OFFSETS[modifier] })) : pattern;
}

const DATE_RULES: DateRule[] = [
  [/^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)[日号]?$/, ([, y, m, d]) => bindYear(createDayPattern(+m, +d), y)],
  [/^(\d{4})(\d\d)(\d\d)$/, ([, y, m, d]) => bindYear(createDayPattern(+m, +d), y)],
  [/^(\d{4}) ?[-/.年] ?(\d\d?)月?$/, ([, y, m]) => bindYear(createMonthsPattern(+m, 1), y)],
  [/^(\d{4})年度?$/, ([, y]) => bindYear(createMonthsPattern(1, 12), y)],
  [/^(\d\d?)[月.](\d\d?)[日号]$|^(\d\d?)月(\d\d?)$/, ([, m, d, m2, d2]) => createDayPattern(+(m ?? m2), +(d ?? d2))],
  [/^(\d\d?)月$/, ([, month]) => createMonthsPattern(+month, 1)],
  [/^(q[1-4]|h[12])$/, ([, [unit, ordinal]]) => createMonthsPattern(+ordinal, unit === "q" ? 3 : 6)],
  [/^(?:(下下|上上|[本这下上])个?月)?(\d\d?)(?:[日号]|st|nd|rd|th)$/, parseDayOfMonth],
  [/^(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4}))?$/, parseNumericDate],
  [/^([a-z]+)\.? (\d\d?)(?:st|nd|rd|th)?$/, ([, month, day]) => parseNamedMonthDate(month, day)],
  [/^(\d\d?)(?:st|nd|rd|th)?(?: of |[ -])([a-z]+)$/, ([, day, month]) => parseNamedMonthDate(month, day)],
  [
    /^(this|next|last|previous|下下|上上|[本这今当下明后上去前])1?个? ?(week|month|quarter|year|周|星期|礼拜|月|季度?|年度?)$/,
    parseRelativePeriod,
  ],
  [
    /^(?:(this|next|last) |(下下|上上|[本这下上])个?)?(?:weekend|周末)$/,
    ([, english, chinese], today) => createWeekdayPattern(english ?? chinese, [6, 2], today),
  ],
  [
    /^(?:(this|next|last) )?([a-z]+)$/,
    ([, modifier, name], today) => createWeekdayPattern(modifier, [findOrdinalByPrefix(WEEKDAYS, name), 1], today),
  ],
  [
    /^(下下|上上|[本这下上])?个?(?:周|星期|礼拜)([一二三四五六日天1-7])$/,
    ([, modifier, name], today) =>
      createWeekdayPattern(modifier, [+name || Math.min("一二三四五六日天".indexOf(name) + 1, 7), 1], today),
  ],
  [/^[a-z]+$/, ([name]) => {
    const month = findOrdinalByPrefix(MONTHS, name);
    return month > 0 ? createMonthsPattern(month, 1) : undefined;
  }],
];

const YEAR_RULES: DateRule[] = [
  [/^(\d{4}年?|[今明后去前本]年)[ -]?(\D.*|\d+月.*)$/, ([, year, text], today) => parseInYear(text, year, today)],
  [/^(.+?),?(?: of)?[ -](\d{4}|(?:this|next|last) year)$/, ([, text, year], today) => parseInYear(text, year, today)],
];

const PART_RULES: DateRule[] = [
  [/^(end|start|beginning|last day|first day) of (.+)$/, ([, part, text], today) => parsePeriodPart(text, part, today)],
  [
    /^(.+?)(底|末|初|(?<=月)[上中下]旬)$/,
    ([, text, part], today) => parsePeriodPart(text.replace(/(?<=.)(月|年)\1$/, "$1"), part, today),
  ],
];

/** A part contains a year rule, which contains a date rule. No rule contains its own kind, so parsing is linear. */
const PERIOD_RULES = [...DATE_RULES, ...YEAR_RULES];
const ALL_RULES = [...DATE_RULES, ...PART_RULES, ...YEAR_RULES];

function parseDatePattern(text: string, today: PlainDate, rules = ALL_RULES): DatePattern | undefined {
  if (Object.hasOwn(RELATIVE_DAYS, text)) {
    return createOffsetDate(today, { days: RELATIVE_DAYS[text] });
  }
  for (const [expression, parse] of rules) {
    const parts = expression.exec(text);
    const pattern = parts && parse(parts, today);
    if (pattern) return pattern;
  }
}

/**
 * Parses a date or period, with an optional weekday as in "Friday, March 5" and "3月5日(周五)". `checkWeekday` throws if
 * the chosen occurrence is on another weekday.
 */
export function parseDateText(
  text: string,
  today: PlainDate,
): DatePattern & { checkWeekday?: (date: PlainDate) => void } | undefined {
  const plainPattern = parseDatePattern(text, today);
  if (plainPattern) return plainPattern;
  const [, before, rest] = /^([a-z]+),? (.*\d.*)$/.exec(text) ?? [];
  const [, date = rest, name = before] = /^(.*[\d日号天]) ?\(?((?:周|星期|礼拜).|[a-z]{3,})\)?$/.exec(text) ?? [];
  const pattern = date ? parseDatePattern(date, today) : undefined;
  const weekday = pattern && parseDatePattern(name, today);
  if (!pattern || weekday?.cycle !== "weeks") return;
  const checkWeekday = (day: PlainDate): void => {
    if (weekday.resolve(day).first.equals(day)) return;
    throw invalid(`${day} does not fall on "${name}".`, "Correct the date or the weekday.");
  };
  return { ...pattern, checkWeekday };
}
