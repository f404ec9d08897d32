import { at, type FieldSelection, id, labels, text, time, type Tools } from "../../../src/declaration/mod.ts";

/** Maps consecutive codes, starting at 1, to `names`. */
const toSequentialLabels = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name, index) => [index + 1, name]));

const DEGREES = {
  ...toSequentialLabels(
    "primary",
    "middle_school",
    "vocational",
    "high_school",
    "associate",
    "bachelor",
    "master",
    "doctorate",
  ),
  9: "other",
  11: "mba",
  20: "any",
};
const EXPERIENCE = toSequentialLabels(
  "any",
  "new_graduate",
  "<1 year",
  "1-3 years",
  "3-5 years",
  "5-7 years",
  "7-10 years",
  "10+ years",
);
const PROGRESS = toSequentialLabels("not_started", "in_progress", "cancelled", "paused", "completed", "overdue");
const VERDICTS = toSequentialLabels("pass", "fail", "not_started", "not_submitted", "no_show", "undecided");
const OFFER_STATUSES = toSequentialLabels(
  "not_requested",
  "in_approval",
  "approval_withdrawn",
  "approved",
  "approval_refused",
  "sent",
  "accepted",
  "declined",
  "expired",
  "not_reviewed",
  "intern_to_start",
  "intern_started",
  "intern_left",
);

const JOB: FieldSelection = [{ job_id: "id" }, "title", {
  department: "department.zh_name",
  cities: "city_list.name.zh_cn",
  type: "recruitment_type.zh_name",
  status: labels("active_status", toSequentialLabels("open", "closed")),
  headcount: "head_count",
}];
const TALENT: FieldSelection = [{ talent_id: "id" }, "basic_info.name", "basic_info.experience_years", {
  degree: labels("top_degree", DEGREES),
  onboarded: "is_onboarded",
}];

const UPDATE_RANGE_PARAMS = {
  since: time("ms", "Updated since.", { direction: "past" }).to("update_start_time").optional(),
  until: time("ms", undefined, { direction: "past", boundary: "end" }).to("update_end_time").optional(),
};
const job = id("Its id, from hire.list_jobs.").to("job_id");
const talent = id("The candidate's id, from hire.list_talents.").to("talent_id");

export const tools: Tools = {
  "hire.list_jobs": {
    description: "List the jobs in Feishu Hire, open and closed.",
    keywords: ["招聘职位", "在招岗位", "职位列表", "在招什么人", "openings", "vacancies", "recruiting"],
    effect: "read",
    calls: ["hire.v1.job.list"],
    params: UPDATE_RANGE_PARAMS,
    list: true,
    returns: JOB,
    example: {},
  },
  "hire.get_job": {
    description: "Get a job's description and what it asks of candidates. Salary is withheld.",
    keywords: ["职位详情", "岗位职责", "任职要求", "职位描述", "JD", "opening"],
    effect: "read",
    calls: ["hire.v1.job.get"],
    params: { job },
    from: "job",
    returns: [...JOB, "code", "description", "requirement", {
      experience: labels("experience", EXPERIENCE),
      min_degree: labels("required_degree", DEGREES),
      created_by: "create_user_id as Person",
      created: "create_timestamp as Millis",
    }],
    example: { job: "7101" },
  },
  "hire.list_job_requirements": {
    description: "List headcount requests: how many people a department wants to hire, and how far that is.",
    keywords: ["招聘需求", "用人需求", "编制", "招聘进度", "HC", "requisitions"],
    effect: "read",
    calls: ["hire.v1.jobRequirement.list"],
    params: {
      job: job.optional(),
      since: time("ms", "Created since.", { direction: "past" }).to("create_time_begin").optional(),
      until: UPDATE_RANGE_PARAMS.until.to("create_time_end"),
    },
    list: true,
    returns: [{ requirement_id: "id" }, "name", {
      status: labels("display_progress", PROGRESS),
      headcount: "head_count",
      department: "department.name.zh_cn",
      priority: labels("priority", toSequentialLabels("high", "medium", "low")),
      recruiters: "recruiter_list.name.zh_cn",
      deadline: "deadline as Millis",
      job_ids: "job_id_list",
    }],
    example: { job: "7101" },
  },
  "hire.list_talents": {
    description: "List or search the candidates in the talent pool, last updated first. Personal data.",
    keywords: ["候选人", "人才库", "搜简历", "找候选人", "applicants", "resumes"],
    effect: "read",
    calls: ["hire.v1.talent.list"],
    params: {
      query: text('A name or keywords, joined by "and", "or" or "not".').to("keyword").optional(),
      ...UPDATE_RANGE_PARAMS,
    },
    // Without `query_option`, the API returns an error for an empty result.
    fixed: { query_option: "ignore_empty_error", user_id_type: "open_id" },
    list: true,
    returns: [...TALENT, { companies: "career_list.company" }],
    example: { query: "产品经理" },
  },
  "hire.get_talent": {
    description: "Get a candidate's education and work history. Personal data; contact and id details are withheld.",
    keywords: ["候选人详情", "看简历", "工作经历", "教育背景", "CV", "resume", "applicant"],
    effect: "read",
    calls: ["hire.v1.talent.get"],
    params: { talent },
    fixed: { user_id_type: "open_id" },
    from: "talent",
    returns: [...TALENT, {
      education: at("education_list", ["school", {
        degree: labels("degree", DEGREES),
        major: "field_of_study",
        start: "start_time",
        end: "end_time",
      }]),
      career: at("career_list", ["company", "title", { start: "start_time", end: "end_time" }]),
    }],
    example: { talent: "7102" },
  },
  "hire.get_application": {
    description: "Get which candidate applied for which job, and the stage they have reached. Personal data.",
    keywords: ["投递详情", "应聘进度", "面到哪一轮", "招聘阶段", "pipeline", "applicant status"],
    effect: "read",
    calls: ["hire.v1.application.get"],
    params: { application: id("Its id, from an interview or offer.").to("application_id") },
    from: "application",
    returns: [{ application_id: "id" }, "talent_id", "job_id", {
      stage: "stage.zh_name",
      status: labels("active_status", toSequentialLabels("active", "ended")),
      applied: "create_time as Millis",
    }],
    example: { application: "7103" },
  },
  "hire.list_interviews": {
    description: "List job interviews with each interviewer's verdict. hire.get_application gives the candidate. " +
      "Personal data; written feedback is withheld.",
    keywords: ["面试安排", "今天有哪些面试", "面试结果", "面试官", "面试评价", "recruiting"],
    effect: "read",
    calls: ["hire.v1.interview.list"],
    params: {
      since: time("ms", undefined, { direction: "past" }).to("start_time").optional(),
      until: time("ms", undefined, { boundary: "end" }).to("end_time").optional(),
      application: id("An application's id.").to("application_id").optional(),
    },
    someOf: [["since", "until", "application"]],
    list: true,
    returns: [{ interview_id: "id" }, "application_id", "round", {
      start: "begin_time as Millis",
      end: "end_time as Millis",
      type: labels("interview_type", toSequentialLabels("on_site", "phone", "video")),
      verdicts: at("interview_record_list", [{
        interviewer: "user_id as Person",
        verdict: labels("conclusion", VERDICTS),
      }]),
    }],
    example: { since: "2027-03-01", until: "2027-03-05" },
  },
  "hire.list_offers": {
    description: "List a candidate's offers and where each stands. Personal data; pay is withheld.",
    keywords: ["录用", "offer状态", "发offer了吗", "接offer", "录用通知", "accepted"],
    effect: "read",
    calls: ["hire.v1.offer.list"],
    params: { talent },
    list: true,
    returns: [{ offer_id: "id" }, "application_id", {
      job: "job_info.job_name",
      status: labels("offer_status", OFFER_STATUSES),
      type: labels("offer_type", toSequentialLabels("regular", "intern")),
      created: "create_time as Millis",
    }],
    example: { talent: "7102" },
  },
};
