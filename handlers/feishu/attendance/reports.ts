import { partiallyRejected } from "../../../src/core/errors.ts";
import type { Context, Handler } from "../types.ts";
import { toCompactDateRange } from "./days.ts";
import { BY_EMPLOYEE_ID, lookUpEmployees } from "./employees.ts";

const MAX_REPORT_DAYS = 31;
/** Codes of the columns with personal data, such as employee number, e-mail and hire date. */
const PERSONAL_COLUMN = /^501/;
/** An admin can add any column to a report, so only counts and durations are returned. */
const COUNT_OR_DURATION = /^(-?\d{1,5}(\.\d+)?(\s?(天|半天|小时|分钟|次|%)\s?|$)){1,3}$/;

/** Nearly every punch has the remark "None", which is omitted to save tokens. */
const normalizeRemark = <Remark>(remark: Remark): Remark => (remark === "None" ? undefined : remark) as Remark;

/** Reports rejected users, so that they are not mistaken for users without records. Throws if all were rejected. */
async function reportRejectedUsers(
  rejectedIds: readonly string[],
  requestedIds: readonly string[],
  context: Context<"contact.v3.user.batch">,
): Promise<void> {
  const ids = requestedIds.filter((id) => rejectedIds.includes(id));
  if (ids.length === 0) return;
  const people = await lookUpEmployees(ids, context);
  const error = partiallyRejected(
    `The attendance API rejected ${ids.length} of the ${requestedIds.length} users.`,
    "They are unknown to the attendance service, or outside the app's data range, which an attendance admin sets.",
    { refused: ids.map((id) => people.get(id) ?? id) },
  );
  if (ids.length === requestedIds.length) throw error;
  context.partial(error);
}

export const listResults: Handler<"attendance.list_results"> = async (args, context) => {
  const [check_date_from, check_date_to] = toCompactDateRange(args);
  const reply = await context.call("attendance.v1.userTask.query", {
    query: { ...BY_EMPLOYEE_ID, ignore_invalid_users: true },
    body: { user_ids: args.users, check_date_from, check_date_to },
  });
  await reportRejectedUsers(
    [...reply.invalid_user_ids ?? [], ...reply.unauthorized_user_ids ?? []],
    args.users,
    context,
  );
  return (reply.user_task_results ?? []).map((day) => ({
    ...day,
    records: day.records?.map((period) => ({
      ...period,
      check_in_result_supplement: normalizeRemark(period.check_in_result_supplement),
      check_out_result_supplement: normalizeRemark(period.check_out_result_supplement),
    })),
  }));
};

export const listTotals: Handler<"attendance.list_totals"> = async (args, context) => {
  const [start_date, end_date] = toCompactDateRange(args, MAX_REPORT_DAYS);
  const reply = await context.call("attendance.v1.userStatsData.query", {
    query: BY_EMPLOYEE_ID,
    body: { locale: "zh", stats_type: "month", start_date, end_date, user_ids: args.users, user_id: args.admin },
  });
  await reportRejectedUsers(reply.invalid_user_list ?? [], args.users, context);
  const reportedIds = [...reply.invalid_user_list ?? [], ...(reply.user_datas ?? []).map(({ user_id }) => user_id)];
  const omittedCount = new Set(args.users).difference(new Set(reportedIds)).size;
  if (omittedCount > 0) {
    context.tip(`${omittedCount} of the users have no figures: they may have left, or be in no attendance group.`);
  }
  return (reply.user_datas ?? []).map(({ user_id, datas = [] }) => ({
    user: user_id,
    totals: datas.filter(({ code, value }) => !PERSONAL_COLUMN.test(code) && COUNT_OR_DURATION.test(value))
      .map(({ code, title, value }) => ({ name: title ?? code, value })),
  }));
};
