import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import { lookUpInBatches } from "../../../src/handler/lookup.ts";
import type { Codec, Context, Handler, View } from "../types.ts";
import { toCompactDateRange } from "./days.ts";
import { BY_EMPLOYEE_ID } from "./employees.ts";

const MAX_DAYS = 30;

const listAllShifts = (context: Context<"attendance.v1.shift.list">): Promise<NamedEntity[]> =>
  context.cached("shifts", async () => {
    const shifts = await context.all("attendance.v1.shift.list", {});
    return shifts.map(({ shift_id, shift_name }) => ({ id: shift_id, name: shift_name }));
  });

export const shiftCodec: Codec<"shift"> = async (input, context) => {
  if (/^\d+$/.test(input)) return { value: input };
  const shift = selectByName(input, await listAllShifts(context), "shift");
  return { value: shift.id, shown: shift };
};

export const shiftView: View<"Shift"> = async (ids, context) => {
  const names = await lookUpInBatches<string>(ids, {
    label: "Shifts",
    batchSize: 50,
    fetchBatch: async () => (await listAllShifts(context)).map(({ id, name }) => [id, name]),
  }, context);
  return ids.map((id) => ({ id, name: names.get(id) }));
};

export const listSchedule: Handler<"attendance.list_schedule"> = async (args, context) => {
  const [check_date_from, check_date_to] = toCompactDateRange(args, MAX_DAYS);
  const { user_daily_shifts: days = [] } = await context.call("attendance.v1.userDailyShift.query", {
    query: BY_EMPLOYEE_ID,
    body: { user_ids: args.users, check_date_from, check_date_to },
  });
  return days.map((day) => ({ user: day.user_id, date: day.month * 100 + day.day_no, shift: day.shift_id }));
};
