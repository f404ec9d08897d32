import { conflict, invalid } from "../../../src/core/errors.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { resolveActingUser } from "../shared/me.ts";
import type { Handler } from "../types.ts";
import { toCompactDate } from "./days.ts";
import { BY_EMPLOYEE_ID, resolveEmployeeIds } from "./employees.ts";

/** A shift without fixed hours has no numbered punches. */
const FREE_PUNCH = { punch_no: 0, work_type: 0 };

export const createCorrection: Handler<"attendance.create_correction"> = async (args, context) => {
  const { user, time, punch, period, reason, date = time.date } = args;
  if (time.allDay) throw invalid("time has no time of day.", 'Include one, as in "yesterday 09:00".');
  await resolveActingUser(user, context);

  const [user_id] = await resolveEmployeeIds([user], context);
  const day = { user_id, remedy_date: toCompactDate(date) };
  const { user_allowed_remedys: correctablePunches = [] } = await context.call(
    "attendance.v1.userTaskRemedy.queryUserAllowedRemedys",
    { query: BY_EMPLOYEE_ID, body: day },
  );
  const isFreePunch = correctablePunches.some(({ is_free_punch }) => is_free_punch);
  const requestedPunch = { punch_no: period - 1, work_type: punch };
  const correctablePunch = correctablePunches.find(({ is_free_punch, punch_no = 0, work_type }) =>
    is_free_punch || (punch_no === requestedPunch.punch_no && work_type === punch)
  );
  if (!correctablePunch) {
    throw conflict(
      `The ${punch === 1 ? "in" : "out"} punch of period ${period} on ${date} cannot be corrected.`,
      "Choose one from correctable.",
      {
        correctable: correctablePunches.map(({ punch_no = 0, work_type }) => (
          { punch: work_type === 1 ? "in" : "out", period: punch_no + 1 }
        )),
      },
    );
  }

  const remedy_time = formatTime(time.ms, context.timeZone).slice(0, 16).replace("T", " ");
  const { remedy_start_time: earliestTime, remedy_end_time: latestTime } = correctablePunch;
  if (earliestTime && latestTime && (remedy_time < earliestTime || remedy_time > latestTime)) {
    throw invalid(
      `time is ${remedy_time}, but this punch can be corrected only to a time from ${earliestTime} to ${latestTime}.`,
      "Check time and punch with the user.",
    );
  }
  context.plan.note("no_approver_notified");
  const { user_remedy } = context.plan.add("attendance.v1.userTaskRemedy.create", {
    query: BY_EMPLOYEE_ID,
    body: { ...day, ...isFreePunch ? FREE_PUNCH : requestedPunch, remedy_time, reason },
  });
  context.tip("No approver was notified. It stays pending until the company's own approval system decides it.");
  return { approval_id: user_remedy.approval_id, status: "pending" };
};
