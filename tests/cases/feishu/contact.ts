const SALES = {
  open_department_id: "od-1",
  name: "Sales",
  parent_department_id: "0",
  leader_user_id: "ou_b",
  member_count: 7,
};
const EXPECTED_DEPARTMENT = { department_id: "od-1", name: "Sales", head: { id: "ou_b", name: "Bo" }, headcount: 7 };
const COMPANY = { id: "0", name: "the whole company" };
const NAME_LOOKUP = ["GET /contact/v3/departments/batch?department_ids=od-1", { items: [SALES] }];
const createPage = (...items) => ({ items, has_more: false });

export const cases = [{
  tool: "contact.get_user",
  args: { user: "ou_a" },
  expectedRequests: [["GET /contact/v3/users/ou_a", {
    user: { open_id: "ou_a", name: "Ann", mobile: "13800000000", department_ids: ["od-1"], leader_user_id: "ou_b" },
  }], NAME_LOOKUP],
  expectedResult: {
    id: "ou_a",
    name: "Ann",
    departments: [{ id: "od-1", name: "Sales" }],
    manager: { id: "ou_b", name: "Bo" },
  },
  invalidInput: [{ user: "oc_1" }, /not a person's id/],
}, {
  tool: "contact.get_users",
  args: { users: ["bo@example.com", "ou_a"] },
  expectedRequests: [
    ["POST /contact/v3/users/batch_get_id", { emails: ["bo@example.com"] }, {
      user_list: [{ email: "bo@example.com", user_id: "ou_b" }],
    }],
    ["GET /contact/v3/users/batch?user_ids=ou_b&user_ids=ou_a", {
      items: [{ open_id: "ou_a", name: "Ann", status: { is_resigned: true } }, {
        open_id: "ou_b",
        name: "Bo",
        job_title: "Chef",
      }],
    }],
  ],
  expectedResult: createPage({ id: "ou_b", name: "Bo", job_title: "Chef" }, {
    id: "ou_a",
    name: "Ann",
    resigned: true,
  }),
  invalidInput: [{ users: Array(51).fill("ou_a") }, /at most 50/],
}, {
  tool: "contact.search_users",
  as: "user",
  args: { query: "An" },
  expectedRequests: [["GET /search/v1/user?query=An&page_size=100", {
    users: [{ open_id: "ou_a", name: "Ann", department_ids: ["od-1"] }],
  }], NAME_LOOKUP],
  expectedResult: createPage({ id: "ou_a", name: "Ann", departments: ["Sales"] }),
  invalidInput: [{ query: " " }, /query is required/],
}, {
  tool: "contact.search_departments",
  args: { query: "East" },
  expectedRequests: [
    ["POST /directory/v1/departments/search", {
      query: "East",
      page_request: { page_size: 100 },
      required_fields: ["department_id", "name", "parent_department_id"],
    }, {
      departments: [{ department_id: "od-2", name: { default_value: "Sales East" }, parent_department_id: "od-1" }],
    }],
    NAME_LOOKUP,
  ],
  expectedResult: createPage({ department_id: "od-2", name: "Sales East", parent: "Sales" }),
  invalidInput: [{ query: "x".repeat(101) }, /at most 100/],
}, {
  tool: "contact.get_department",
  as: "user",
  args: { department: "Sales" },
  expectedRequests: [
    ["POST /contact/v3/departments/search?page_size=50", { query: "Sales" }, { items: [SALES] }],
    ["GET /contact/v3/departments/od-1", { department: { ...SALES, chat_id: "oc_1" } }],
  ],
  expectedResult: { ...EXPECTED_DEPARTMENT, parent: COMPANY, chat_id: "oc_1" },
  invalidInput: [{ department: "ou_a" }, /not a department's id/],
}, {
  tool: "contact.list_departments",
  args: { recursive: true },
  expectedRequests: [["GET /contact/v3/departments/0/children?fetch_child=true&page_size=50", { items: [SALES] }]],
  expectedResult: createPage({ ...EXPECTED_DEPARTMENT, parent: COMPANY }),
  invalidInput: [{ recursive: "deep" }, /true or false/],
}, {
  tool: "contact.list_parent_departments",
  args: { department: "od-2" },
  expectedRequests: [["GET /contact/v3/departments/parent?department_id=od-2&page_size=50", { items: [SALES] }]],
  expectedResult: createPage(EXPECTED_DEPARTMENT),
  invalidInput: [{ department: null }, /department is required/],
}, {
  tool: "contact.list_department_members",
  args: { department: "od-1" },
  expectedRequests: [["GET /contact/v3/users/find_by_department?department_id=od-1&page_size=50", {
    items: [{ open_id: "ou_a", name: "Ann", job_title: "Buyer", city: "Hangzhou" }],
  }]],
  expectedResult: createPage({ id: "ou_a", name: "Ann", job_title: "Buyer" }),
  invalidInput: [{ department: "oc_1" }, /not a department's id/],
}];
