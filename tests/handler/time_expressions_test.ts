import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseTime } from "../../src/handler/time/parse.ts";
import { parseTimeRange } from "../../src/handler/time/range.ts";
import { NOW } from "../support/sandbox.ts";

// NOW is Tuesday 2 March 2027, 10:00.
const SHANGHAI = { now: NOW, timeZone: "Asia/Shanghai" };
const formatLocalTime = (time) => time.toPlainDateTime().toString().slice(0, 16).replace("T00:00", "");

/** Formats a span as its only day, as an instant, or as `start/end` with an exclusive end. */
function formatSpan({ kind, start, end }) {
  const isSingleDay = kind === "days" && start.add({ days: 1 }).startOfDay().equals(end);
  return !end || isSingleDay ? formatLocalTime(start) : `${formatLocalTime(start)}/${formatLocalTime(end)}`;
}

const INPUTS_BY_EXPECTED_SPAN = {
  "2027-03-01": ["3月1日", "月初", "本月第一天", "1st", "start of the month", "三月一号"],
  "2027-03-05": ["二〇二七年三月五日", "３月５日", "3.5号", "5号", "五号", "本月5日", "週五", "周5", "5th of March"],
  "2027-03-08": ["下周的周一", "下周周一", "Monday next week", "next week Monday", "start of next week"],
  "2027-03-31": [
    "月底",
    "本月底",
    "本月最后一天",
    "3月末",
    "end of month",
    "EOM",
    "end of March",
    "季度末",
    "end of Q1",
  ],
  "2027-04-30": ["下个月底", "下月月底", "end of next month"],
  "2027-12-31": ["年底", "今年年底", "2027年12月底", "end of December 2027", "end of the year"],
  "2028-03-05": ["明年3月5日", "March 5 next year"],
  "2026-12-01/2027-01-01": ["12月", "十二月份", "December", "Dec 2026", "去年12月", "2026.12"],
  "2026-10-01/2027-01-01": ["Q4", "第四季度", "上季度", "2026Q4", "Q4 2026", "去年四季度", "fourth quarter"],
  "2027-01-01/2027-07-01": ["上半年", "H1", "2027年上半年", "first half of the year"],
  "2027-07-01/2028-01-01": ["下半年"],
  "2027-03-21/2027-04-01": ["三月下旬", "本月下旬"],
  "2027-03-06/2027-03-08": ["周末", "这个周末", "this weekend"],
  "2027-03-03T12:00/2027-03-03T18:00": ["明天下午", "tomorrow afternoon", "周三下午"],
  "2027-03-02T18:00/2027-03-03": ["今晚", "tonight", "this evening"],
  "2027-02-27T10:00/2027-03-02T10:00": ["最近三天", "近3日", "过去72小时", "the last three days"],
  "2027-03-02T10:00/2027-03-16T10:00": ["未来两周", "两周内", "next 2 weeks"],
  "2027-03-02T11:30": ["一个半小时后", "+1.5h", "＋９０min"],
  "2027-03-17T10:00": ["半个月后"],
  "2027-03-02T09:45": ["提前一刻钟", "往前提15分钟"],
  "2027-03-02T20:00": ["晚8点"],
  "2027-03-05T15:00": [
    "三天后下午3点",
    "3天之后的下午三点",
    "三天后 15:00",
    "in 3 days at 3pm",
    "3pm in three days",
    "3 days from now, 15:00",
    "+3d 15:00",
    "推迟三天到下午3点",
  ],
  "2027-03-16T10:30": ["两周后上午10点半", "两个星期后10:30", "in 2 weeks at 10:30"],
  "2027-04-02T09:00": ["一个月后早上9点", "in a month at 9am"],
  "2027-02-28T20:00": ["两天前晚上8点", "两天前晚8点", "8pm 2 days ago"],
  "2027-03-05T12:00/2027-03-05T18:00": ["三天后下午"],
  "2027-03-05T20:20": ["周五晚八点二十", "Friday 8:20 in the evening"],
  "2027-03-05T03:30": ["2027/3/5 3:30", "周五03:30", "周五凌晨3:30"],
};
for (const [expected, inputs] of Object.entries(INPUTS_BY_EXPECTED_SPAN)) {
  Deno.test(`each equivalent input parses to the span ${expected}`, () => {
    const actual = inputs.map((input) => [input, formatSpan(parseTime(input, SHANGHAI))]);
    assert.deepEqual(actual, inputs.map((input) => [input, expected]));
  });
}

for (
  const [input, expectedMessage] of [
    ["明天3:30", /03:30 or 15:30/],
    ["tomorrow morning 9pm", /contradicts/],
    ["上午15点", /contradicts/],
    ["2月29日", /does not exist/],
    ["13月", /does not exist/],
    ["end of week", /Friday or Sunday/],
    ["Friday midnight", /start or the end of the day/],
    ["3个工作日后", /working days/],
    ["春节", /holiday/],
    ["周一到周五", /is a range/],
    ["5日前", /is a comparison/],
    ["月中", /imprecise/],
    ["每周一", /recurrence/],
    ["7d", /no direction/],
    ["三天后3点", /03:00 or 15:00/],
    ["两小时后下午3点", /not a time/],
    ["三天内下午3点", /not a time/],
    ["月底底", /not a time/],
    ["明年".repeat(20) + "底".repeat(50), /not a time/],
  ]
) {
  Deno.test(`parseTime rejects "${input}" with its cause`, () =>
    assert.throws(() => parseTime(input, SHANGHAI), expectedMessage));
}

Deno.test("direction overrides the nearest date only if that is over 31 days in the other direction", () => {
  const parseInDirection = (input, direction) => formatSpan(parseTime(input, { ...SHANGHAI, direction }));
  assert.equal(parseInDirection("3月5日", "past"), "2027-03-05");
  assert.equal(parseInDirection("6月1日", "past"), "2026-06-01");
  assert.equal(parseInDirection("3月1日", "future"), "2027-03-01");
  assert.equal(parseInDirection("1号", "future"), "2027-04-01");
  assert.throws(() => parseInDirection("12月31日", "future"), /2026-12-31 or 2027-12-31/);
});

for (
  const [since, until, expected] of [
    ["1月1日", "12月31日", "2027-01-01 2027-12-31"],
    ["12月20日", "1月10日", "2026-12-20 2027-01-10"],
    ["周一", "周五", "2027-03-01 2027-03-05"],
    ["上周一", "周五", "2027-02-22 2027-02-26"],
    ["下周一", "周五", "2027-03-08 2027-03-12"],
    ["周一", "today", "2027-03-01 2027-03-02"],
    ["25号", "5号", "2027-02-25 2027-03-05"],
    ["4月1日", "月底", "2027-04-01 2027-04-30"],
    ["2025-01-01", "3月5日", "2025-01-01 2025-03-05"],
    ["1月1日", "2026-12-31", "2026-01-01 2026-12-31"],
    ["明天9点", "5点", "2027-03-03T09:00 2027-03-03T17:00"],
    ["9:00", "昨天18:00", "2027-03-01T09:00 2027-03-01T18:00"],
    ["-7d", "18:00", "2027-02-23T10:00 2027-03-02T18:00"],
    // Reversed input stays reversed, for the caller to reject.
    ["3月10日", "3月5日", "2027-03-10 2027-03-05"],
    ["today", "3月1日", "2027-03-02 2027-03-01"],
  ]
) {
  Deno.test(`the range from ${since} to ${until} is ${expected} in either direction`, () => {
    for (const direction of [undefined, "past"]) {
      assert.equal(parseTimeRange([since, until], { ...SHANGHAI, direction }).map(formatSpan).join(" "), expected);
    }
  });
}

Deno.test("an end that can belong to the start's month or to the current month is ambiguous", () => {
  assert.throws(() => parseTimeRange(["2月1日", "月底"], SHANGHAI), /2027-02-28 or 2027-03-31/);
});

/** Contexts around year boundaries, a leap day, and offset transitions, including those at midnight. */
const contextArbitrary = fc.record({
  now: fc.tuple(
    fc.constantFrom("2027-01-01", "2028-01-01", "2028-02-29", "2027-03-14", "2027-09-05", "2027-10-03", "2027-11-07"),
    fc.integer({ min: -240, max: 240 }),
  ).map(([date, hours]) => Date.parse(date) + hours * 3_600_000),
  timeZone: fc.constantFrom("Asia/Shanghai", "America/New_York", "America/Santiago", "Australia/Lord_Howe"),
});
const getToday = ({ now, timeZone }) =>
  Temporal.Instant.fromEpochMilliseconds(now).toZonedDateTimeISO(timeZone).toPlainDate();
const formatMonthDay = ({ month, day }) => `${month}月${day}日`;
const getStartDate = ({ start }) => start.toPlainDate().toString();

Deno.test("a date within half a year parses to itself without its year", async () => {
  const property = fc.property(contextArbitrary, fc.integer({ min: -181, max: 181 }), (context, days) => {
    const date = getToday(context).add({ days });
    const { start, end } = parseTime(formatMonthDay(date), context);
    assert.ok(start.equals(date.toZonedDateTime(context.timeZone)), `${start}`);
    assert.ok(end.equals(date.add({ days: 1 }).toZonedDateTime(context.timeZone)), `${end}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

Deno.test("a range that contains today parses to itself without its years", async () => {
  const daysArbitrary = fc.integer({ min: 0, max: 160 });
  const directionArbitrary = fc.constantFrom(undefined, "past", "future");
  const property = fc.property(
    contextArbitrary,
    daysArbitrary,
    daysArbitrary,
    directionArbitrary,
    (context, before, after, direction) => {
      const dates = [-before, after].map((days) => getToday(context).add({ days }));
      const bounds = parseTimeRange(dates.map(formatMonthDay), { ...context, direction });
      assert.deepEqual(bounds.map(getStartDate), dates.map(String));
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 400 });
});

Deno.test("a range of two weekdays is in order and shorter than a week", async () => {
  const weekdayArbitrary = fc.integer({ min: 1, max: 7 });
  const property = fc.property(contextArbitrary, fc.tuple(weekdayArbitrary, weekdayArbitrary), (context, weekdays) => {
    const [first, last] = parseTimeRange(weekdays.map((day) => `周${day}`), context).map(({ start }) =>
      start.toPlainDate()
    );
    assert.equal(first.dayOfWeek, weekdays[0]);
    assert.equal(first.until(last).days, (weekdays[1] - weekdays[0] + 7) % 7);
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

Deno.test("an offset in days moves the current value by calendar days, and keeps its time of day", async () => {
  const property = fc.property(
    contextArbitrary,
    fc.integer({ min: -40, max: 40 }),
    fc.boolean(),
    (context, days, allDay) => {
      const toZonedTime = (date) =>
        date.toZonedDateTime({ timeZone: context.timeZone, plainTime: allDay ? undefined : "09:30" });
      const date = getToday(context).add({ days: 3 });
      const current = { ms: toZonedTime(date).epochMilliseconds, allDay };
      const { start, kind } = parseTime(`${days < 0 ? "" : "+"}${days}d`, { ...context, current });
      assert.deepEqual([`${start}`, kind], [`${toZonedTime(date.add({ days }))}`, allDay ? "days" : "instant"]);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

Deno.test("any two inputs either parse to non-empty spans or throw a validation error", async () => {
  const tokens = [
    ..."2027 9999 0000 31 29 13 2 0 - / : . + 年 月 日 号 点 半 底 初 下旬 周 末 五 十 下 上 明 天 最近 后 内 下午 晚上"
      .split(" "),
    ...[
      "q4",
      "h1",
      "pm",
      "t",
      "z",
      "d",
      "y",
      "th",
      "fri",
      "may",
      "next ",
      "end of ",
      "month",
      " ago",
      " ",
      "constructor",
    ],
  ];
  const validInputs = Object.values(INPUTS_BY_EXPECTED_SPAN).flat();
  const inputArbitrary = fc.oneof(
    fc.array(fc.constantFrom(...tokens), { maxLength: 6 }).map((parts) => parts.join("")),
    fc.tuple(fc.constantFrom("", ...tokens), fc.constantFrom(...validInputs), fc.constantFrom("", ...tokens)).map((
      parts,
    ) => parts.join("")),
    fc.constantFrom(...validInputs),
    fc.string({ unit: "binary" }),
  );
  const property = fc.property(contextArbitrary, fc.tuple(inputArbitrary, inputArbitrary), (context, inputs) => {
    for (const parseSpans of [() => [parseTime(inputs[0], context)], () => parseTimeRange(inputs, context)]) {
      try {
        for (const { start, end } of parseSpans()) {
          assert.ok(!end || end.epochMilliseconds > start.epochMilliseconds);
        }
      } catch (error) {
        assert.equal(error.info?.category, "validation", error);
      }
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 4000 });
});
