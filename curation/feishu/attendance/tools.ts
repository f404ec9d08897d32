import { at, choice, coded, id, integer, labels, list, text, time } from "../../../src/declaration/mod.ts";
import type { FieldSelection, Param, TimeUnit, Tools, Views } from "../../../src/declaration/mod.ts";
import { NAME_LOOKUPS, person, PERSON_LOOKUPS } from "../shared/people.ts";

const EMPLOYEE_LOOKUPS = [...PERSON_LOOKUPS, "contact.v3.user.get"];
const SHIFT_LOOKUPS = ["attendance.v1.shift.list"];

export const views: Views = {
  CompactDate: { takes: "number", gives: "string" },
  Employee: { takes: "string", gives: "{ id?: string; name?: string; employee_id?: string }", lookups: NAME_LOOKUPS },
  Shift: { takes: "string", gives: "{ id: string; name?: string }", lookups: SHIFT_LOOKUPS },
};

/** Accepts the same input as `person`, and resolves to the employee id. */
const createEmployeeParam = (description?: string): Param =>
  coded({ name: "employee", yields: "string", lookups: EMPLOYEE_LOOKUPS }, description);

const users = list(createEmployeeParam(), "Names, e-mails or ids.").max(50).default(["me"]);
const createSinceParam = (unit: TimeUnit): Param => time(unit, undefined, { direction: "past" });
const createUntilParam = (unit: TimeUnit): Param =>
  time(unit, undefined, { direction: "past", boundary: "end" }).default("today");
const DATE_RANGE_PARAMS = { users, since: createSinceParam("date"), until: createUntilParam("date") };
const TIME_RANGE_PARAMS = {
  users: users.to("user_ids"),
  since: createSinceParam("s").to("check_time_from"),
  until: createUntilParam("s").to("check_time_to"),
};
const BY_EMPLOYEE_ID = { employee_type: "employee_id" };
const WEEK_EXAMPLE = { users: ["ou_1a2b"], since: "2027-03-01", until: "2027-03-05" };

const USER = { user: "user_id as Employee" };
const RESULTS = {
  Normal: "normal",
  Late: "late",
  Early: "left_early",
  Lack: "missed",
  Todo: "not_yet",
  NoNeedCheck: "not_required",
  SystemCheck: "automatic",
};
const REMARKS = {
  ManagerModification: "changed_by_admin",
  CardReplacement: "corrected",
  CardReplacementApplication: "correction_pending",
  ShiftChange: "shift_changed",
  Travel: "business_trip",
  Leave: "on_leave",
  GoOut: "out_of_office",
  FieldPunch: "off_site",
};
const SOURCES = ["self", "admin", "correction", "system", "exempt", "terminal", "quick_punch", "imported"];
const STATUSES = { pending: 0, rejected: 1, approved: 2, cancelled: 3, withdrawn: 4 };
const toIndexedLabels = (names: readonly string[]): Record<string, string> => Object.fromEntries(names.entries());

const PUNCH: FieldSelection = [{
  punch_id: "record_id",
  ...USER,
  time: "check_time as Seconds",
  source: labels("type", toIndexedLabels(SOURCES)),
  off_site: "is_field",
}];

export const tools: Tools = {
  "attendance.list_results": {
    description: "List each day's clock-in and clock-out, and whether it was late, early or missed. Personal data.",
    keywords: ["考勤", "打卡结果", "迟到", "缺卡", "我打卡了吗", "早退", "absent", "check-in"],
    effect: "read",
    calls: ["attendance.v1.userTask.query"],
    handler: true,
    params: DATE_RANGE_PARAMS,
    list: "user_task_results",
    returns: [USER, {
      date: "day as CompactDate",
      periods: at("records", [{
        in: "check_in_record.check_time as Seconds",
        in_result: labels("check_in_result", RESULTS),
        in_remark: labels("check_in_result_supplement", REMARKS),
        out: "check_out_record.check_time as Seconds",
        out_result: labels("check_out_result", RESULTS),
        out_remark: labels("check_out_result_supplement", REMARKS),
      }]),
    }],
    example: WEEK_EXAMPLE,
  },
  "attendance.list_punches": {
    description: "List every punch of the clock, without its place. For lateness, use attendance.list_results. " +
      "Personal data.",
    keywords: ["打卡流水", "打卡记录", "几点打的卡", "外勤打卡", "swipes", "clock-in log"],
    effect: "read",
    calls: ["attendance.v1.userFlow.query"],
    params: TIME_RANGE_PARAMS,
    fixed: BY_EMPLOYEE_ID,
    list: "user_flow_results",
    returns: PUNCH,
    example: WEEK_EXAMPLE,
  },
  "attendance.get_punch": {
    description: "Get one punch of the clock, without its place. Personal data.",
    keywords: ["打卡详情", "单条打卡", "打卡流水详情", "swipe", "clock-in"],
    effect: "read",
    calls: ["attendance.v1.userFlow.get"],
    params: { punch: id("Its id, from attendance.list_punches.").to("user_flow_id") },
    fixed: BY_EMPLOYEE_ID,
    returns: PUNCH,
    example: { punch: "7001" },
  },
  "attendance.list_totals": {
    description: "List each person's attendance figures over up to 31 days: days worked, lateness, leave, overtime. " +
      "The report's other columns are withheld. Personal data.",
    keywords: ["考勤统计", "出勤天数", "加班时长", "迟到几次", "考勤月报", "statistics", "summary"],
    effect: "read",
    calls: ["attendance.v1.userStatsData.query"],
    handler: true,
    params: {
      ...DATE_RANGE_PARAMS,
      admin: createEmployeeParam("The attendance admin whose report sets the columns.").default("me"),
    },
    list: true,
    returns: "{ user: Employee; totals: { name: string; value: string }[] }",
    example: { ...WEEK_EXAMPLE, admin: "ou_1a2b" },
  },
  "attendance.list_schedule": {
    description: "List which shift people are rostered on each day, for up to 30 days. Personal data.",
    keywords: ["排班", "班表", "上什么班", "值班表", "rota", "duty"],
    effect: "read",
    calls: ["attendance.v1.userDailyShift.query"],
    handler: true,
    params: { users, since: time("date").default("today"), until: time("date", undefined, { boundary: "end" }) },
    list: true,
    returns: "{ user: Employee; date: CompactDate; shift: Shift }",
    example: WEEK_EXAMPLE,
  },
  "attendance.list_shifts": {
    description: "List the shifts that the company defines. For who works which, use attendance.list_schedule.",
    keywords: ["班次列表", "有哪些班次", "早班晚班", "working hours"],
    effect: "read",
    calls: ["attendance.v1.shift.list"],
    list: true,
    returns: ["shift_id", {
      name: "shift_name",
      hours: at("punch_time_rule", [{ start: "on_time", end: "off_time" }]),
    }],
    example: {},
  },
  "attendance.get_shift": {
    description: "Get a shift's hours, breaks and grace minutes. 26:00 is 02:00 the next day.",
    keywords: ["班次详情", "几点上班", "几点下班", "弹性打卡", "午休时间", "flextime"],
    effect: "read",
    calls: ["attendance.v1.shift.get"],
    params: { shift: coded({ name: "shift", yields: "string", lookups: SHIFT_LOOKUPS }, "Name or id.").to("shift_id") },
    returns: ["shift_id", {
      name: "shift_name",
      hours: at("punch_time_rule", [{
        start: "on_time",
        end: "off_time",
        late_after_minutes: "late_minutes_as_late",
        early_before_minutes: "early_minutes_as_early",
      }]),
      breaks: at("rest_time_rule", [{ start: "rest_begin_time", end: "rest_end_time" }]),
      flexible: "is_flexible",
      flex_minutes: "flexible_minutes",
      flex_rules: at("flexible_rule", [{
        early_minutes: "flexible_early_minutes",
        late_minutes: "flexible_late_minutes",
      }]),
    }],
    example: { shift: "7002" },
  },
  "attendance.list_corrections": {
    description: "List requests to correct a missed or late punch, one status at a time. Personal data.",
    keywords: ["补卡记录", "补卡申请进度", "补卡通过了吗", "补了几次卡", "remedy", "make-up"],
    effect: "read",
    calls: ["attendance.v1.userTaskRemedy.query"],
    params: { ...TIME_RANGE_PARAMS, status: choice(STATUSES).default("approved") },
    fixed: BY_EMPLOYEE_ID,
    list: "user_remedys",
    returns: ["approval_id", USER, "time as Seconds", "reason", {
      date: "remedy_date as CompactDate",
      punch: labels("work_type", { 1: "in", 2: "out" }),
      status: labels("status", toIndexedLabels(Object.keys(STATUSES))),
    }],
    example: WEEK_EXAMPLE,
  },
  "attendance.create_correction": {
    description: "Record a pending request to correct the user's own missed or late punch.",
    keywords: ["补卡", "忘记打卡", "漏打卡", "申请补卡", "remedy", "forgot to clock in"],
    effect: "write",
    undo: false,
    calls: ["attendance.v1.userTaskRemedy.create", "attendance.v1.userTaskRemedy.queryUserAllowedRemedys"],
    lookups: EMPLOYEE_LOOKUPS,
    handler: true,
    params: {
      user: person().default("me"),
      time: time("moment", 'The time to record, such as "yesterday 09:00".', { direction: "past" }),
      punch: choice({ in: 1, out: 2 }),
      reason: text(),
      period: integer("Which work period of the day.").range(1, 3).default(1),
      date: time("date", "The work day, if the shift began the day before.", { direction: "past" }).optional(),
    },
    returns: "{ approval_id?: string; status: string }",
    example: { user: "ou_1a2b", time: "2021-07-01 09:00", punch: "in", reason: "Forgot my phone" },
  },
};
