import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseMoment, timeCodec } from "../../src/handler/time/codec.ts";
import { formatTime } from "../../src/handler/time/format.ts";
import { NOW } from "../support/sandbox.ts";

const SHANGHAI = { now: NOW, timeZone: "Asia/Shanghai" };
const NEW_YORK = { now: NOW, timeZone: "America/New_York" };
const parseToLocalTime = (text, options) =>
  formatTime(parseMoment(text, SHANGHAI, options).ms, "Asia/Shanghai").slice(0, 19);

// NOW is Tuesday 2 March 2027, 10:00.
const INPUTS_BY_EXPECTED_TIME = {
  "2027-03-02T09:00:00": [
    ...["2027-03-02T09:00:00+08:00", "2027-03-02T01:00:00.000Z", "2027-03-01 20:00 -0500", "2027-03-02 09:00"],
    ...[
      "2027/3/2 9:00",
      "２０２７年３月２日 ９点",
      "2027年3月2日上午九点",
      "today 9am",
      "9:00",
      "March 2, 2027 at 9 AM",
    ],
    ...["1803949200", "1803949200000", "-1h", "60 minutes ago", "1小时前"],
  ],
  "2027-03-02T00:00:00": ["today", " 今天 ", "2027.3.2", "20270302", "Tuesday", "2 Mar 2027", "3月2号"],
  "2027-03-03T15:30:00": ["明天下午3点半", "明天下午三点30分", "tomorrow 3:30pm", "Wed 15:30", "周三15:30"],
  "2027-03-05T00:00:00": ["Friday", "fri", "this friday", "周五", "本周五", "星期五", "2027-03-04 24:00"],
  "2027-03-12T12:00:00": ["next Friday noon", "下周五中午12点", "next fri 12pm"],
  "2027-03-05T15:00:00": [
    ...["周五下午三点", "Friday, 3pm", "3pm on Friday", "friday at 3 p.m.", "周五15点整", "三月五日下午三点钟"],
    ...[
      "3月5日 周五 15:00",
      "2027年3月5日（星期五）下午3点",
      "Friday, March 5, 2027 3 PM",
      "Fri, 05 Mar 2027 07:00:00 GMT",
    ],
    ...["2027-03-05 15:00 GMT+8", "2027-03-05 15:00 UTC+08:00", "2027-03-05T15:00:00+08:00[Asia/Shanghai]"],
    ...["2027-03-05T02:00-05:00", "2027-03-05 02:00:00-05:00", "2027-03-05 06:00-01:00"],
  ],
  "2027-03-03T00:30:00": ["晚上12点半", "今晚0点30", "明天00:30"],
  "2027-03-03T01:00:00": ["今晚1点", "明天凌晨一点", "明天01点"],
  "2027-03-03T09:15:00": ["明早九点一刻", "明天上午九点十五分", "9:15 tomorrow"],
  "2027-03-02T10:30:00": ["半小时后", "三十分钟后"],
  "2027-03-15T00:00:00": ["下下周一", "下下周"],
  "2027-03-02T20:00:00": ["今晚8点", "tonight at 8", "tonight 8:00pm", "at 8pm"],
  "2027-02-23T10:00:00": ["-7d", "1 week ago", "7天前", "一周前", "a week ago", "最近七天", "last 7 days"],
  "2027-03-04T10:00:00": ["+2d", "in 2 days", "2天后", "两天后"],
  "2027-03-25T00:00:00": ["25/3/2027", "3/25/2027", "3/25"],
  "2027-03-01T00:00:00": ["this week", "本月", "2027-03", "yesterday"],
  "2027-01-05T00:00:00": ["Jan 5", "1月5日"],
};
for (const [expected, texts] of Object.entries(INPUTS_BY_EXPECTED_TIME)) {
  Deno.test(`each equivalent input parses to ${expected}`, () => {
    assert.deepEqual(texts.map((text) => [text, parseToLocalTime(text)]), texts.map((text) => [text, expected]));
  });
}

Deno.test('boundary "end" selects the end of the day, week or month, and direction "past" the previous occurrence', () => {
  const ends = ["today", "下周", "last month", "15:00"].map((text) => parseToLocalTime(text, { boundary: "end" }));
  assert.deepEqual(ends, ["2027-03-02T23:59:59", "2027-03-14T23:59:59", "2027-02-28T23:59:59", "2027-03-02T15:00:00"]);
  assert.deepEqual(["Friday", "Dec 24"].map((text) => parseToLocalTime(text, { direction: "past" }).slice(0, 10)), [
    "2027-02-26",
    "2026-12-24",
  ]);
});

for (
  const [text, context, expectedMessage] of [
    ["03/02/2027", SHANGHAI, /day\/month or month\/day/],
    ["2027-02-29", SHANGHAI, /does not exist/],
    ["2027-03-02 25:00", SHANGHAI, /does not exist/],
    ["2027-03-14 02:30", NEW_YORK, /does not exist in America\/New_York/],
    ["2027-11-07 01:30", NEW_YORK, /occurs twice/],
    ["明天 9:00-10:00", SHANGHAI, /range/],
    ["2027-03-05 15:00-16:00", SHANGHAI, /range/],
    ["22:00-01:00", SHANGHAI, /range/],
    ["明天3点", SHANGHAI, /morning or afternoon/],
    ["周五三点半", SHANGHAI, /morning or afternoon/],
    ["3月5日 周四", SHANGHAI, /does not fall on/],
    ["-1M", SHANGHAI, /minutes or months/],
    ["2027030515", SHANGHAI, /not a time/],
    ["7d", SHANGHAI, /not a time/],
    ["next week 9:00", SHANGHAI, /not a time/],
    ["soon", SHANGHAI, /not a time/],
    ["constructor", SHANGHAI, /not a time/],
  ]
) {
  Deno.test(`parseMoment rejects "${text}"`, () => assert.throws(() => parseMoment(text, context), expectedMessage));
}

Deno.test("timeCodec applies the time zone and its offset transitions, and converts to each unit", () => {
  const convertToUnit = (unit, text, context) => timeCodec(text, context, { options: { unit } }).value;
  assert.equal(convertToUnit("s", "today", { ...SHANGHAI, now: Date.parse("2026-03-01T17:00Z") }), 1772380800);
  assert.equal(convertToUnit("s", "2026-03-09 09:00", NEW_YORK), 1773061200);
  assert.deepEqual(
    ["s", "ms", "rfc3339", "date", "yyyymmdd"].map((unit) =>
      convertToUnit(unit, "2026-03-02T09:00:00+08:00", SHANGHAI)
    ),
    [1772413200, 1772413200000, "2026-03-02T09:00:00+08:00", "2026-03-02", 20260302],
  );
});

Deno.test("formatTime round-trips through parseMoment, and agrees with toLocaleString", async () => {
  const zones = fc.constantFrom("Asia/Shanghai", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "UTC");
  const property = fc.property(fc.integer({ min: 1.6e9, max: 1.9e9 }), zones, (seconds, timeZone) => {
    const ms = seconds * 1000;
    const formatted = formatTime(ms, timeZone);
    assert.equal(formatted.slice(0, 19).replace("T", " "), new Date(ms).toLocaleString("sv", { timeZone }));
    assert.equal(parseMoment(formatted, NEW_YORK).ms, ms);
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
});

Deno.test("any input either parses or throws a validation error", async () => {
  const tokens = fc.constantFrom(
    ..."2027 13 3 0 - / : . 年 月 日 点 周 五 下午 pm t z + next fri d ago 99999".split(" "),
    " ",
  );
  const property = fc.property(fc.array(tokens, { maxLength: 7 }), (parts) => {
    try {
      assert.ok(Number.isFinite(parseMoment(parts.join(""), SHANGHAI).ms));
    } catch (error) {
      assert.equal(error.info?.category, "validation", error);
    }
  });
  await fc.assert(property, { seed: 9, numRuns: 3000 });
});
