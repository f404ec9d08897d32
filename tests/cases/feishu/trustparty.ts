const KEY = "1a2b3c4d5e6f7a8b";
const BASE = "/trust_party/v1/collaboration_tenants";
const RULES = "/directory/v1/collaboration_rules";
const TARGET = `target_tenant_key=${KEY}`;
const TENANT = { tenant_key: KEY, tenant_name: "Acme Trading", tenant_short_name: "Acme", connect_time: 1803862800 };
const MANAGED_TENANT = { tenant_key: KEY, name: { default_value: "Acme Trading" }, connect_time: 1803862800 };
const EXPECTED_TENANT = { tenant_key: KEY, name: "Acme Trading", linked: "2027-03-01T09:00:00+08:00" };
const createPage = (...items) => ({ items, has_more: false });
const LIST_TENANTS = ["GET /directory/v1/collaboration_tenants?page_size=100", { items: [MANAGED_TENANT] }];
const LIST_RULES = [`GET ${RULES}?${TARGET}&page_size=100`, {
  items: [{ rule_id: "5", objects: { open_group_ids: ["og-8"] } }],
}];

export const cases = [{
  tool: "trustparty.list_tenants",
  args: {},
  expectedRequests: [[`GET ${BASE}?page_size=50`, { target_tenant_list: [TENANT] }]],
  expectedResult: createPage(EXPECTED_TENANT),
  invalidInput: [{ tenant: KEY }, /not a parameter/],
}, {
  tool: "trustparty.list_all_tenants",
  args: {},
  expectedRequests: [["GET /directory/v1/collaboration_tenants?page_size=50", { items: [MANAGED_TENANT] }]],
  expectedResult: createPage(EXPECTED_TENANT),
  invalidInput: [{ max_items: 0 }, /at least 1/],
}, {
  tool: "trustparty.get_tenant",
  args: { tenant: "acme" },
  expectedRequests: [[`GET ${BASE}?page_size=100`, { target_tenant_list: [TENANT] }], [`GET ${BASE}/${KEY}`, {
    target_tenant: TENANT,
  }]],
  expectedResult: { ...EXPECTED_TENANT, short_name: "Acme" },
  invalidInput: [{ tenant: "Zenith" }, /no linked organisation "Zenith"/],
}, {
  tool: "trustparty.list_members",
  args: { tenant: KEY },
  expectedRequests: [[
    `GET ${BASE}/${KEY}/visible_organization?target_department_id=0&department_id_type=open_department_id&group_id_type=open_group_id&page_size=50`,
    {
      collaboration_entity_list: [
        { collaboration_entity_type: "user", open_user_id: "ou_x", user_name: "Xia", open_department_id: "od-9" },
        { collaboration_entity_type: "department", open_department_id: "od-9", department_name: "Legal" },
      ],
    },
  ]],
  expectedResult: createPage({ type: "user", id: "ou_x", name: "Xia" }, {
    type: "department",
    id: "od-9",
    name: "Legal",
  }),
  invalidInput: [{ department: "od-9", group: "og-1" }, /not both/],
}, {
  tool: "trustparty.get_department",
  args: { tenant: KEY, department: "od-9" },
  expectedRequests: [[
    `GET ${BASE}/${KEY}/collaboration_departments/od-9?target_department_id_type=open_department_id`,
    {
      target_department: {
        open_department_id: "od-9",
        name: "Legal",
        leaders: [{ leader_type: 1, id: { open_id: "ou_x" } }],
      },
    },
  ]],
  expectedResult: { department_id: "od-9", name: "Legal", head_ids: ["ou_x"] },
  invalidInput: [{ department: "" }, /department is required/],
}, {
  tool: "trustparty.get_user",
  args: { tenant: KEY, user: "ou_x" },
  expectedRequests: [[`GET ${BASE}/${KEY}/collaboration_users/ou_x?target_user_id_type=open_id`, {
    target_user: {
      open_id: "ou_x",
      name: "Xia",
      job_title: "Counsel",
      parent_department_ids: [{ open_department_id: "od-9" }],
    },
  }]],
  expectedResult: { id: "ou_x", name: "Xia", job_title: "Counsel", department_ids: ["od-9"] },
  invalidInput: [{ user: "" }, /user is required/],
}, {
  tool: "trustparty.list_shared",
  args: { tenant: "Acme Trading", side: "ours", fetch_all: true },
  expectedRequests: [
    ["GET /directory/v1/collaboration_tenants?page_size=100", { items: [MANAGED_TENANT] }],
    [`GET /directory/v1/share_entities?${TARGET}&is_select_subject=true&page_size=100`, {
      share_departments: [{ open_department_id: "od-1", name: { default_value: "Sales" } }],
      share_groups: [{ open_group_id: "og-1", name: { default_value: "Leads" } }],
      has_more: true,
      page_token: "p2",
    }],
    [`GET /directory/v1/share_entities?${TARGET}&is_select_subject=true&page_size=100&page_token=p2`, {
      share_users: [{ open_user_id: "ou_a", name: { default_value: "Ann" } }],
    }],
  ],
  expectedResult: createPage(
    { type: "department", id: "od-1", name: "Sales" },
    { type: "group", id: "og-1", name: "Leads" },
    {
      type: "user",
      id: "ou_a",
      name: "Ann",
    },
  ),
  invalidInput: [{ side: "both" }, /must be one of theirs, ours/],
}, {
  tool: "trustparty.list_rules",
  args: { tenant: KEY },
  expectedRequests: [[`GET ${RULES}?${TARGET}&page_size=50`, {
    items: [{ rule_id: "5", subjects: { open_user_ids: ["ou_a"] }, subject_is_valid: true, object_is_valid: false }],
  }]],
  expectedResult: createPage({
    rule_id: "5",
    our_users: [{ id: "ou_a", name: "Ann" }],
    ours_valid: true,
    theirs_valid: false,
  }),
  invalidInput: [{ tenant: "" }, /tenant is required/],
}, {
  tool: "trustparty.create_rule",
  args: { tenant: KEY, our_users: ["ou_a"], their_departments: ["od-9"] },
  expectedRequests: [LIST_TENANTS, [`POST ${RULES}?${TARGET}`, {
    subjects: { open_user_ids: ["ou_a"] },
    objects: { open_department_ids: ["od-9"] },
  }, { add_rule_id: "5" }]],
  expectedResult: { rule_id: "5" },
  invalidInput: [{ their_departments: [] }, /at least one of their_users/],
}, {
  tool: "trustparty.update_rule",
  args: { tenant: KEY, rule: "5", our_departments: ["0"], their_groups: ["og-9"] },
  expectedRequests: [LIST_TENANTS, LIST_RULES, LIST_RULES, [`PUT ${RULES}/5?${TARGET}`, {
    subjects: { open_department_ids: ["0"] },
    objects: { open_group_ids: ["og-9"] },
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ our_departments: null, their_groups: null }, /at least one of our_users/],
}, {
  tool: "trustparty.delete_rule",
  args: { tenant: KEY, rule: "5" },
  expectedRequests: [LIST_TENANTS, LIST_RULES, LIST_RULES, [`DELETE ${RULES}/5?${TARGET}`, {}]],
  expectedResult: { done: true },
  invalidInput: [{ rule: "" }, /rule is required/],
}];
