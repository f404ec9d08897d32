const KINDS = [
  ["job_title", "job_titles", { job_title_id: "x1", name: "Buyer", status: true }, {
    job_title_id: "x1",
    name: "Buyer",
    enabled: true,
  }],
  ["job_level", "job_levels", { job_level_id: "x1", name: "P6", order: 600, status: false }, {
    job_level_id: "x1",
    name: "P6",
    order: 600,
    enabled: false,
  }],
  ["job_family", "job_families", { job_family_id: "x1", name: "Design", parent_job_family_id: "x0" }, {
    job_family_id: "x1",
    name: "Design",
    parent_id: "x0",
  }],
  ["work_city", "work_cities", { work_city_id: "x1", name: "Wuhan", i18n_name: [{ value: "武汉" }] }, {
    work_city_id: "x1",
    name: "Wuhan",
  }],
];

export const cases = KINDS.flatMap(([singular, plural, reply, expected]) => [{
  tool: `org.list_${plural}`,
  args: {},
  expectedRequests: [[`GET /contact/v3/${plural}?page_size=50`, { items: [reply] }]],
  expectedResult: { items: [expected], has_more: false },
  invalidInput: [{ max_items: 0 }, /at least 1/],
}, {
  tool: `org.get_${singular}`,
  args: { [singular]: "x1" },
  expectedRequests: [[`GET /contact/v3/${plural}/x1`, { [singular]: reply }]],
  expectedResult: expected,
  invalidInput: [{ [singular]: "" }, /is required/],
}]);
