import { coded, type Param, time, type Views } from "../../../src/declaration/mod.ts";

type RangeParams = Record<"since" | "until", Param>;

/**
 * Creates `since` and `until` in seconds, at most `maxDays` apart. For a tool without a handler, `fields` names the
 * request fields that they bind to.
 */
export function createTimeRangeParams(maxDays: number, fields?: [since: string, until: string]): RangeParams {
  const since = time("s", undefined, { direction: "past" }).default("-7d");
  const until = coded(
    { name: "until", yields: "number", options: { maxDays }, implied: true },
    `At most ${maxDays} days after since. Now by default.`,
  );
  return fields ? { since: since.to(fields[0]), until: until.to(fields[1]) } : { since, until };
}

/** Creates `since` and `until` for at most `maxDays` days of statistics. `latest` is the last day that has data. */
export function createDayRangeParams(
  { maxDays, latest }: { maxDays: number; latest: "today" | "yesterday" },
  [sinceField, untilField]: [since: string, until: string],
): RangeParams {
  const createDayParam = (description: string): Param =>
    coded({ name: "day", yields: "number", options: { maxDays, latest } }, description);
  return {
    since: createDayParam("A day of the last 180.").default("-7d").to(sinceField),
    until: createDayParam(`Included; ${maxDays} days in all at most.`).default("yesterday").to(untilField),
  };
}

export const views: Views = { Day: { takes: "number", gives: "string" } };
