import { ambiguous, notFound } from "../../../src/core/errors.ts";
import { formatLabel, type NamedEntity } from "../../../src/handler/matching.ts";
import { parseMoment } from "../../../src/handler/time/codec.ts";
import { formatDate } from "../../../src/handler/time/format.ts";
import { requireRequester } from "../shared/me.ts";
import type { Api, Codec } from "../types.ts";

type Cycle = Api["okr.v2.okrCycle.list"]["item"];

/** Nine or more digits, so that an all-digit date does not match. */
const CYCLE_ID = /^\d{9,}$/;
const STATUS_EXPIRED = 2;
const STATUS_HIDDEN = 3;

const getDurationMs = ({ start_time, end_time }: Cycle): number => Number(end_time) - Number(start_time);

export const cycleCodec: Codec<"okrCycle"> = async (input, context, { resolvedArgs }) => {
  if (CYCLE_ID.test(input)) return { value: input };
  const { date } = parseMoment(input || "today", context);
  const user_id = resolvedArgs.user as string | undefined ?? await requireRequester(context);
  const toLocalDate = (ms: string): string => formatDate(Number(ms), context.timeZone);
  const toNamedCycle = ({ id, start_time, end_time }: Cycle): NamedEntity => ({
    id,
    name: `${toLocalDate(start_time)} to ${toLocalDate(end_time)}`,
  });

  const cycles = await context.all("okr.v2.okrCycle.list", { query: { user_id } });
  const matchingCycles = cycles.filter(({ cycle_status, start_time, end_time }) =>
    cycle_status !== STATUS_HIDDEN && toLocalDate(start_time) <= date && date <= toLocalDate(end_time)
  );
  const activeCycles = matchingCycles.filter(({ cycle_status }) => cycle_status !== STATUS_EXPIRED);
  const candidates = (activeCycles.length > 0 ? activeCycles : matchingCycles).sort((a, b) =>
    getDurationMs(a) - getDurationMs(b)
  ).map(toNamedCycle);
  const [shortest, ...others] = candidates;
  if (!shortest) throw notFound(`The user has no OKR cycle on ${date}.`, "okr.list_cycles lists their cycles.");
  if (others.length > 0) {
    if (context.isWrite) {
      throw ambiguous(`Several cycles include ${date}.`, "Ask the user which one, then pass its id as cycle.", {
        candidates,
      });
    }
    context.tip(`Using the cycle ${formatLabel(shortest)}. Also on ${date}: ${others.map(formatLabel).join(", ")}.`);
  }
  const { start_time, end_time } = cycles.find(({ id }) => id === shortest.id)!;
  return { value: shortest.id, shown: { time: Number(start_time), end: Number(end_time), isDateOnly: true } };
};
