import assert from "node:assert/strict";
import { createTestToolkit } from "../../support/sandbox.ts";

const MARKER = "MARKED";
const KEY = "1a2b3c4d5e6f7a8b";
const createMarkedFields = (names) => Object.fromEntries(names.split(" ").map((name) => [name, MARKER]));
const CUSTOM = [{ value: createMarkedFields("text content url") }];
const LOCATION = { ...createMarkedFields("zh_name en_name"), name: createMarkedFields("zh_cn en_us") };

const USER = {
  open_id: "ou_a",
  user_id: "e1",
  name: "Ann",
  ...createMarkedFields(
    "email enterprise_email mobile gender city country work_station employee_no join_time job_level_id geo",
  ),
  avatar: createMarkedFields("avatar_72 avatar_origin"),
  custom_attrs: CUSTOM,
};
const FLOW = {
  user_id: "e1",
  check_time: "1803862800",
  ...createMarkedFields("location_name longitude latitude ssid bssid device_id comment"),
  photo_urls: [MARKER],
};
const TALENT = {
  basic_info: {
    name: "Ann",
    ...createMarkedFields("mobile email age gender birthday identification_number marital_status current_home_address"),
    identification: createMarkedFields("identification_number"),
    nationality: LOCATION,
    current_city: LOCATION,
    hometown_city: LOCATION,
    customized_data_list: CUSTOM,
  },
  career_list: [{ company: "Acme", desc: MARKER, customized_data_list: CUSTOM }],
  sns_list: [createMarkedFields("link")],
  registration_list: [createMarkedFields("download_url")],
  resume_attachment_id_list: [MARKER],
};
const JOB = {
  title: "Ann",
  name: "Ann",
  ...createMarkedFields("min_salary max_salary"),
  address: LOCATION,
  customized_data_list: CUSTOM,
};
const INTERVIEW = {
  ...createMarkedFields("contact_mobile remark"),
  address: LOCATION,
  interview_record_list: [{ user_id: "ou_a", content: MARKER }],
};
const AUDIT = {
  operator_value: "ou_a",
  ip: MARKER,
  audit_context: { web_context: createMarkedFields("IP user_agent") },
  audit_detail: createMarkedFields("city device_model mc os"),
};
const EMPLOYEE = {
  employee_id: "ou_a",
  name: { name: { default_value: "Ann" } },
  ...createMarkedFields("enterprise_email mobile"),
};
const COLUMNS = [{ code: "50104", title: "邮箱", value: MARKER }, { code: "60001", title: "打卡地点", value: MARKER }];
const DAY = { users: ["ou_a"], since: "yesterday" };

/** Each row is `[tool, args, response data]`. The data contains the name Ann or one of her ids. */
const READS = [
  ["contact.get_user", { user: "ou_a" }],
  ["contact.get_users", { users: ["ou_a"] }],
  ["contact.search_users", { query: "An" }, { employees: [{ base_info: EMPLOYEE }] }],
  ["contact.list_department_members", { department: "od-1" }, { items: [USER] }],
  ["attendance.list_results", DAY, {
    user_task_results: [{ user_id: "e1", records: [{ check_in_record: FLOW, check_out_record: FLOW }] }],
  }],
  ["attendance.list_punches", DAY, { user_flow_results: [FLOW] }],
  ["attendance.get_punch", { punch: "1" }, FLOW],
  ["attendance.list_totals", { ...DAY, admin: "ou_a" }, { user_datas: [{ user_id: "e1", datas: COLUMNS }] }],
  ["hire.list_jobs", {}, { items: [JOB] }],
  ["hire.get_job", { job: "1" }, { job: JOB }],
  ["hire.list_job_requirements", {}, { items: [JOB] }],
  ["hire.list_talents", {}, { items: [TALENT] }],
  ["hire.get_talent", { talent: "1" }, { talent: TALENT }],
  ["hire.get_application", { application: "1" }, {
    application: { talent_id: "Ann", termination_reason_note: MARKER, application_preferred_city_list: [LOCATION] },
  }],
  ["hire.list_interviews", { since: "today" }, { items: [INTERVIEW] }],
  ["hire.list_offers", { talent: "1" }, {
    items: [{ job_info: { job_name: "Ann" }, salary_plan: createMarkedFields("basic_salary") }],
  }],
  ["trustparty.get_user", { tenant: KEY, user: "ou_a" }, { target_user: USER }],
  ["trustparty.list_members", { tenant: KEY }, {
    collaboration_entity_list: [{ collaboration_entity_type: "user", user_name: "Ann", user_avatar: USER.avatar }],
  }],
  ["trustparty.list_shared", { tenant: KEY }, {
    share_users: [{ name: { default_value: "Ann" }, avatar: USER.avatar }],
  }],
  ["security.list_audit_logs", {}, { items: [AUDIT] }],
  ["security.list_api_logs", {}, {
    items: [{ app_id: "Ann", ip: MARKER, log_detail: createMarkedFields("path query_param payload response") }],
  }],
];

Deno.test("results omit the personal fields of directory, attendance, hiring and audit responses", async () => {
  for (const [tool, args, reply] of READS) {
    const intercept = ({ pathname }) => {
      if (pathname.includes("/auth/")) return;
      const data =
        { "users/ou_a": { user: USER }, "users/batch": { items: [USER] } }[pathname.split("/contact/v3/")[1]];
      return Response.json({ code: 0, data: data ?? reply });
    };
    const result = await createTestToolkit({ as: null, intercept }).toolkit.call(tool, args);
    assert.equal(result.error, undefined, tool);
    assert.match(result.summary, /Ann/, tool);
    assert.doesNotMatch(JSON.stringify(result), new RegExp(MARKER), tool);
  }
});
