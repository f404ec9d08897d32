const NINE_AM_MS = 1803862800000;
const NINE_AM_ISO = "2027-03-01T09:00:00+08:00";
const JOB = {
  id: "11",
  title: "Buyer",
  department: { zh_name: "采购部" },
  city_list: [{ name: { zh_cn: "武汉" } }],
  active_status: 1,
  head_count: 2,
  max_salary: 30,
};
const EXPECTED_JOB = {
  job_id: "11",
  title: "Buyer",
  department: "采购部",
  cities: ["武汉"],
  status: "open",
  headcount: 2,
};
const TALENT = {
  id: "21",
  basic_info: { name: "Cy", experience_years: 4, age: 29 },
  top_degree: 7,
  education_list: [{ school: "WHU", degree: 6, field_of_study: "Law" }],
  career_list: [{ company: "Acme", title: "Clerk", start_time: "2023-07" }],
};
const EXPECTED_TALENT = { talent_id: "21", name: "Cy", experience_years: 4, degree: "master" };
const createPage = (...items) => ({ items, has_more: false });

export const cases = [{
  tool: "hire.list_jobs",
  args: { since: "2027-03-01" },
  expectedRequests: [["GET /hire/v1/jobs?update_start_time=1803830400000&page_size=20", { items: [JOB] }]],
  expectedResult: createPage(EXPECTED_JOB),
  invalidInput: [{ since: "2027-02-30" }, /since/],
}, {
  tool: "hire.get_job",
  args: { job: "11" },
  expectedRequests: [["GET /hire/v1/jobs/11", {
    job: { ...JOB, description: "Buys.", experience: 5, required_degree: 20, create_user_id: "ou_a" },
  }]],
  expectedResult: {
    ...EXPECTED_JOB,
    description: "Buys.",
    experience: "3-5 years",
    min_degree: "any",
    created_by: { id: "ou_a", name: "Ann" },
  },
  invalidInput: [{ job: "" }, /job is required/],
}, {
  tool: "hire.list_job_requirements",
  args: { job: "11", until: "2027-03-01" },
  expectedRequests: [["GET /hire/v1/job_requirements?job_id=11&create_time_end=1803916799999&page_size=50", {
    items: [{
      id: "31",
      name: "Two buyers",
      display_progress: 4,
      head_count: 2,
      priority: 1,
      deadline: `${NINE_AM_MS}`,
    }],
  }]],
  expectedResult: createPage({
    requirement_id: "31",
    name: "Two buyers",
    status: "paused",
    headcount: 2,
    priority: "high",
    deadline: NINE_AM_ISO,
  }),
  invalidInput: [{ until: "whenever" }, /until/],
}, {
  tool: "hire.list_talents",
  args: { query: "Cy" },
  expectedRequests: [[
    "GET /hire/v1/talents?keyword=Cy&query_option=ignore_empty_error&user_id_type=open_id&page_size=20",
    {
      items: [TALENT],
    },
  ]],
  expectedResult: createPage({ ...EXPECTED_TALENT, companies: ["Acme"] }),
  invalidInput: [{ keyword: "Cy" }, /not a parameter/],
}, {
  tool: "hire.get_talent",
  args: { talent: "21" },
  expectedRequests: [["GET /hire/v1/talents/21?user_id_type=open_id", { talent: TALENT }]],
  expectedResult: {
    ...EXPECTED_TALENT,
    education: [{ school: "WHU", degree: "bachelor", major: "Law" }],
    career: [{ company: "Acme", title: "Clerk", start: "2023-07" }],
  },
  invalidInput: [{ talent: null }, /talent is required/],
}, {
  tool: "hire.get_application",
  args: { application: "41" },
  expectedRequests: [["GET /hire/v1/applications/41", {
    application: { id: "41", talent_id: "21", job_id: "11", stage: { zh_name: "面试" }, active_status: 2 },
  }]],
  expectedResult: { application_id: "41", talent_id: "21", job_id: "11", stage: "面试", status: "ended" },
  invalidInput: [{ application: "" }, /application is required/],
}, {
  tool: "hire.list_interviews",
  args: { since: "2027-03-01" },
  expectedRequests: [["GET /hire/v1/interviews?start_time=1803830400000&page_size=50", {
    items: [{
      id: "51",
      application_id: "41",
      round: 2,
      begin_time: NINE_AM_MS,
      interview_type: 3,
      interview_record_list: [{ user_id: "ou_b", conclusion: 5 }],
    }],
  }]],
  expectedResult: createPage({
    interview_id: "51",
    application_id: "41",
    round: 2,
    start: NINE_AM_ISO,
    type: "video",
    verdicts: [{ interviewer: { id: "ou_b", name: "Bo" }, verdict: "no_show" }],
  }),
  invalidInput: [{ since: null }, /at least one of since, until, application/],
}, {
  tool: "hire.list_offers",
  args: { talent: "21" },
  expectedRequests: [["GET /hire/v1/offers?talent_id=21&page_size=50", {
    items: [{ id: "61", job_info: { job_name: "Buyer" }, offer_status: 7, offer_type: 2, create_time: NINE_AM_MS }],
  }]],
  expectedResult: createPage({
    offer_id: "61",
    job: "Buyer",
    status: "accepted",
    type: "intern",
    created: NINE_AM_ISO,
  }),
  invalidInput: [{ talent: "" }, /talent is required/],
}];
