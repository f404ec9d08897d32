import { invalid } from "../../../src/core/errors.ts";
import type { BaseHandlerContext, CodecParameter, Resolved } from "../../../src/handler/context.ts";
import { timeCodec } from "../../../src/handler/time/codec.ts";
import { formatDate } from "../../../src/handler/time/format.ts";
import { checkTimeRange } from "../../../src/handler/time/range.ts";
import type { Codec, View } from "../types.ts";

export const DAY_SECONDS = 86_400;
/** WeCom's statistics use day boundaries in this zone, regardless of the company's time zone. */
const STATISTICS_ZONE = "Etc/GMT-8";
const RETENTION_DAYS = 180;

function resolvePastTime(
  text: string,
  unit: "s" | "date",
  context: BaseHandlerContext,
  param: CodecParameter,
): Resolved<unknown> {
  return timeCodec(text, context, {
    ...param,
    options: { unit, direction: "past", boundary: param.name === "until" ? "end" : "start" },
  });
}

export const untilCodec: Codec<"until"> = (text, context, param) => {
  const value = text ? resolvePastTime(text, "s", context, param).value as number : Math.floor(context.now / 1000);
  const { maxDays } = param.options as { maxDays: number };
  checkTimeRange(param.resolvedArgs.since as number * 1000, value * 1000, maxDays);
  return { value };
};

const toMidnightSeconds = (date: string): number => Date.parse(`${date}T00:00:00+08:00`) / 1000;
const formatStatisticsDate = (seconds: number): string => formatDate(seconds * 1000, STATISTICS_ZONE);

export const dayCodec: Codec<"day"> = (text, context, param) => {
  const { maxDays, latest } = param.options as { maxDays: number; latest: string };
  const requestedDay = toMidnightSeconds(resolvePastTime(text, "date", context, param).value as string);
  const today = toMidnightSeconds(formatStatisticsDate(context.now / 1000));
  const lastDay = latest === "today" ? today : today - DAY_SECONDS;
  const firstDay = today - RETENTION_DAYS * DAY_SECONDS;
  if (param.name === "since") {
    if (requestedDay >= firstDay && requestedDay <= lastDay) return { value: requestedDay };
    throw invalid(
      `since must be from ${formatStatisticsDate(firstDay)} to ${formatStatisticsDate(lastDay)}: received ${
        formatStatisticsDate(requestedDay)
      }.`,
      "WeCom has statistics only for those days.",
    );
  }
  if (requestedDay > lastDay) context.tip(`Statistics are available only through ${formatStatisticsDate(lastDay)}.`);
  const value = Math.min(requestedDay, lastDay);
  checkTimeRange(param.resolvedArgs.since as number * 1000, (value + DAY_SECONDS - 1) * 1000, maxDays);
  return { value };
};

export const dayView: View<"Day"> = (midnights) => midnights.map(formatStatisticsDate);
