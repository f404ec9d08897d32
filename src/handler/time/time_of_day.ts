/**
 * The grammar of times of day. It takes normalized text.
 * @module
 */
import { ambiguous, invalid } from "../../core/errors.ts";

/** The first hour (inclusive) and last hour (exclusive) of each day period. */
export const DAY_PERIOD_HOURS: Record<string, [number, number]> = {
  凌晨: [0, 6],
  早上: [0, 12],
  上午: [0, 12],
  中午: [11, 14],
  下午: [12, 18],
  傍晚: [17, 20],
  晚上: [18, 24],
};

const MAX_EVENING_DISTANCE_HOURS = 3;

export const DAY_PERIOD_PATTERN = /(凌晨|早上|上午|中午|下午|傍晚|晚上)$/;

export const TIME_OF_DAY_PATTERN =
  /(?:^|,? (?:at )?|(?<=\d)t|(?<=[\p{sc=Han})])|(?<=周\d)(?=\p{sc=Han}))(凌晨|早上|上午|中午|下午|傍晚|晚上)? ?(\d\d?)(?:[:点时](?:(\d\d?)分?(?::(\d\d)(\.\d+)?)?)?|(?= ?[ap]m))(?: ?([ap])m)?(?: ?(z|utc|[+-]\d\d(?::?\d\d)?))?$/u;

function to24Hour(hour: number, dayPeriod: string | undefined): number {
  if (!dayPeriod || hour > 12) return hour;
  if (dayPeriod === "中午") return hour < 11 ? hour + 12 : hour;
  // 晚上 (evening) with an hour from 12 to 4 means the next day.
  if (dayPeriod === "晚上" && hour % 12 < 5) return 24 + hour % 12;
  if (dayPeriod === "上午" && hour === 12) return 12;
  return hour % 12 + (["p", "下午", "傍晚", "晚上"].includes(dayPeriod) ? 12 : 0);
}

/**
 * Returns `timeMatch` with its day period decided. An hour that can be a.m. or p.m. is p.m. if the a.m. reading is not
 * after `startHour`, the start of its range on the same day. Otherwise it throws, as it does for a UTC offset that can
 * be the end of a range.
 */
export function disambiguateTimeOfDay(timeMatch: string[], dateText: string, startHour = -1): string[] {
  const [text, chineseDayPeriod, hours, minute = "0", second, , dayPeriod, offset = ""] = timeMatch;
  const [, endHour] = /^-(\d\d)(?::\d\d)?$/.exec(offset) ?? [];
  if (endHour && !second && !text.startsWith("t") && (+endHour >= +hours || !/\d{4}/.test(dateText))) {
    const hint = "Pass the start and end separately, or write an offset as in 2027-03-02T09:00:00-05:00.";
    throw ambiguous(`"${text.trim()}" can be a range, or one time with an offset.`, hint);
  }
  const readings = [chineseDayPeriod, dayPeriod].filter(Boolean).map((period) => to24Hour(+hours, period) % 24);
  const isMorning = /^(a|凌晨|早上|上午)$/.test(chineseDayPeriod ?? dayPeriod);
  if (new Set(readings).size > 1 || (isMorning && +hours > 12 && +hours < 24)) {
    throw invalid(`The hour of "${text.trim()}" contradicts its day period.`, "Write a 24-hour time, such as 15:00.");
  }
  if (chineseDayPeriod || dayPeriod || offset || second) return timeMatch;
  const isSpoken = text.includes("点");
  // Spreadsheets export 24-hour times without a leading zero, as in 2027/3/2 3:30.
  const isAmbiguous = /^[1-6]$/.test(hours) && (isSpoken || !/^\d{4}[-/.]/.test(dateText));
  const hasTwoReadings = isAmbiguous || (isSpoken && /^([7-9]|1[01])$/.test(hours));
  if (hasTwoReadings && +hours + +minute / 60 <= startHour) return timeMatch.with(6, "p");
  if (!isAmbiguous) return timeMatch;
  const [morning, afternoon] = [`0${hours}`, +hours + 12].map((hour) => `${hour}:${minute.padStart(2, "0")}`);
  throw ambiguous(
    `"${text.trim()}" can be early morning or afternoon: ${morning} or ${afternoon}.`,
    `Write ${morning} or ${afternoon}.`,
  );
}

/** Throws if `timeMatch` is a spoken hour such as 8点 whose evening reading is near `currentHour`, the hour it replaces. */
export function checkEveningReading(timeMatch: string[], currentHour: number): void {
  const [text, chineseDayPeriod, hours, minute = "0", , , dayPeriod] = timeMatch;
  if (chineseDayPeriod || dayPeriod || !text.includes("点") || !/^([7-9]|1[01])$/.test(hours)) return;
  if (Math.abs(+hours + 12 - currentHour) > MAX_EVENING_DISTANCE_HOURS) return;
  const [morning, evening] = [hours.padStart(2, "0"), +hours + 12].map((hour) => `${hour}:${minute.padStart(2, "0")}`);
  throw ambiguous(
    `"${text.trim()}" can be morning or evening: ${morning} or ${evening}.`,
    `Write ${morning} or ${evening}.`,
  );
}

export function applyTimeOfDay(day: Temporal.PlainDate, timeMatch: string[], timeZone: string): Temporal.ZonedDateTime {
  const [, chineseDayPeriod, hours, minute = 0, second = 0, fraction = 0, dayPeriod, offset] = timeMatch;
  const hour = to24Hour(+hours, chineseDayPeriod ?? dayPeriod);
  const isNextDay = +hours === 24 ? +minute + +second === 0 : +hours < 24 && hour >= 24;
  const time = {
    hour: isNextDay ? hour - 24 : hour,
    minute: +minute,
    second: +second,
    millisecond: Math.floor(+fraction * 1e3),
  };
  const local = day.add({ days: +isNextDay }).toPlainDateTime(Temporal.PlainTime.from(time, { overflow: "reject" }));
  if (offset) return local.toZonedDateTime(/\d/.test(offset) ? offset : "UTC").withTimeZone(timeZone);
  const [earlier, later] = (["earlier", "later"] as const).map((disambiguation) =>
    local.toZonedDateTime(timeZone, { disambiguation })
  );
  if (earlier.equals(later)) return earlier;
  const problem = earlier.toPlainDateTime().equals(local) ? "occurs twice" : "does not exist";
  throw ambiguous(
    `${local} ${problem} in ${timeZone} because of a UTC offset transition.`,
    "Add the offset, as in 2027-11-07T01:30:00-05:00.",
  );
}
