import {
  BASE,
  baseArgs,
  listFields,
  listTables,
  OPTIONS,
  TABLE,
  TABLE_ID,
  tableArgs,
} from "../../support/base_cases.ts";

const VIEW_ID = "vewBBBBBBB";
const FORM = `${TABLE}/forms/${VIEW_ID}`;
const ROLE = `${BASE}/roles/rolCCCCCCC`;
const viewArgs = { base: `https://example.feishu.cn/base/Zk9?table=${TABLE_ID}&view=${VIEW_ID}` };
const doneResult = { done: true };
const wrongLinkType = [{ base: "https://example.feishu.cn/sheets/Zk9" }, /a spreadsheet, not a Base/];
const listViews = [`GET ${TABLE}/views?page_size=100`, {
  items: [
    { view_id: "vewGrid", view_name: "All", view_type: "grid" },
    { view_id: VIEW_ID, view_name: "Survey", view_type: "form" },
  ],
}];
const SALES_ROLE = {
  role_id: "rolCCCCCCC",
  role_name: "Sales",
  table_roles: [
    { table_id: TABLE_ID, table_name: "Tasks", table_perm: 2, allow_delete_record: false },
    { table_id: "tblOther", table_name: "Pay", table_perm: 0 },
  ],
};
const listRoles = ["GET /base/v2/apps/Zk9/roles?page_size=30", { items: [SALES_ROLE] }];
const listAutomations = [`GET ${BASE}/workflows`, {
  workflows: [{ workflow_id: "73", title: "Remind", status: "Enable" }],
}];
const getDepartment = ["GET /contact/v3/departments/batch?department_ids=od-1", {
  items: [{ open_department_id: "od-1", name: "Legal" }],
}];
const getBase = [`GET ${BASE}`, { app: { name: "Plan" } }];
const countRecords = [`POST ${TABLE}/records/search?page_size=1`, {}, { total: 3 }];

const structureCases = [{
  tool: "bitable.get_base",
  args: baseArgs,
  expectedRequests: [[`GET ${BASE}`, {
    app: { name: "Plan", revision: 4, is_advanced: false, time_zone: "Asia/Tokyo" },
  }]],
  expectedResult: { name: "Plan", time_zone: "Asia/Tokyo", advanced_permissions: false },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.create_base",
  as: "user",
  args: { name: "Q1/Q2", fields: [{ name: "Task", type: "text" }, { name: "Fee", type: "currency", format: "usd" }] },
  expectedRequests: [
    ["POST /bitable/v1/apps", { name: "Q1/Q2", time_zone: "Asia/Shanghai" }, {
      app: { app_token: "Zk9", default_table_id: "tblBlank" },
    }],
    [`POST ${BASE}/tables`, {
      table: {
        name: "Q1-Q2",
        fields: [
          { field_name: "Task", type: 1 },
          { field_name: "Fee", type: 2, ui_type: "Currency", property: { formatter: "0.00", currency_code: "USD" } },
        ],
      },
    }, { table_id: "tblNew" }],
    [`DELETE ${BASE}/tables/tblBlank`, {}],
    [`GET ${BASE}/tables?page_size=100`, { items: [{ table_id: "tblNew", name: "Q1-Q2" }] }],
  ],
  expectedResult: { base_id: "Zk9", table_id: "tblNew", url: "https://example.feishu.cn/base/Zk9" },
  invalidInput: [
    { fields: [{ name: "Owner", type: "person" }] },
    /fields\[0\] is the primary field and cannot have type person/,
  ],
}, {
  tool: "bitable.copy_base",
  as: "user",
  args: { ...baseArgs, name: "Next", without_records: true },
  expectedRequests: [[`POST ${BASE}/copy`, { name: "Next", without_content: true }, { app: { app_token: "Yj8" } }]],
  expectedResult: { base_id: "Yj8", url: "https://example.feishu.cn/base/Yj8" },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.rename_base",
  args: { ...baseArgs, name: "Next" },
  expectedRequests: [getBase, getBase, [`PUT ${BASE}`, { name: "Next" }, {}]],
  expectedResult: doneResult,
  invalidInput: [{ name: " " }, /name is required/],
}, {
  tool: "bitable.list_tables",
  args: baseArgs,
  expectedRequests: [[`GET ${BASE}/tables?page_size=20`, listTables[1]], listFields],
  expectedResult: {
    items: [{
      table_id: TABLE_ID,
      name: "Tasks",
      fields: {
        ...{ Name: "text", Status: "select: Open | Done", Due: "datetime", Cost: "currency", Owner: "person" },
        ...{ Files: "attachment", Tax: "formula" },
      },
    }],
    has_more: false,
  },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.create_table",
  args: {
    ...baseArgs,
    name: "Log",
    fields: [{ name: "Day", type: "date" }, { name: "Of", type: "link", link_to: "tasks" }],
  },
  expectedRequests: [listTables, [`POST ${BASE}/tables`, {
    table: {
      name: "Log",
      fields: [{ field_name: "Day", type: 5 }, { field_name: "Of", type: 18, property: { table_id: TABLE_ID } }],
    },
  }, { table_id: "tblNew" }]],
  expectedResult: { table_id: "tblNew" },
  invalidInput: [{ name: "Log?" }, /Table name "Log\?" contains an invalid character/],
}, {
  tool: "bitable.rename_table",
  args: { ...tableArgs, name: "Jobs" },
  expectedRequests: [listTables, listTables, [`PATCH ${TABLE}`, { name: "Jobs" }, {}]],
  expectedResult: doneResult,
  invalidInput: [{ name: "x".repeat(101) }, /at most 100/],
}, {
  tool: "bitable.delete_table",
  args: { ...tableArgs, table: "Tasks" },
  expectedRequests: [listTables, countRecords, countRecords, [`DELETE ${TABLE}`, {}]],
  expectedResult: doneResult,
  invalidInput: [{ table: "" }, /table is required/],
}, {
  tool: "bitable.list_fields",
  args: tableArgs,
  expectedRequests: [listFields],
  expectedResult: {
    items: [
      { field_id: "fld1", name: "Name", type: "text" },
      { field_id: "fld2", name: "Status", type: "select", options: ["Open", "Done"], description: "How far" },
      { field_id: "fld3", name: "Due", type: "datetime" },
      { field_id: "fld4", name: "Cost", type: "currency" },
      { field_id: "fld5", name: "Owner", type: "person" },
      { field_id: "fld6", name: "Files", type: "attachment" },
      { field_id: "fld7", name: "Tax", type: "formula", formula: "[Cost]/10" },
    ],
    has_more: false,
  },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.create_field",
  args: { ...tableArgs, name: "Label", type: "formula", formula: '[Cost] & "[net]"' },
  expectedRequests: [listFields, [`GET ${BASE}`, { app: { formula_type: 1 } }], listFields, [
    `POST ${TABLE}/fields?client_token=<key>`,
    {
      field_name: "Label",
      type: 20,
      property: { formula_expression: `bitable::$table[${TABLE_ID}].$field[fld4] & "[net]"` },
    },
    { field: { field_id: "fld8" } },
  ]],
  expectedResult: { field_id: "fld8" },
  invalidInput: [{ type: "text" }, /a text field does not accept `formula`/],
}, {
  tool: "bitable.update_field",
  args: { ...tableArgs, field: "Status", add_options: ["done", "Late"] },
  expectedRequests: [listFields, listFields, [`PUT ${TABLE}/fields/fld2`, {
    field_name: "Status",
    type: 3,
    property: { options: [...OPTIONS, { name: "Late" }] },
    description: { text: "How far" },
  }, {}]],
  expectedResult: doneResult,
  invalidInput: [{ field: "Name" }, /add_options: Name is not a select field/],
}, {
  tool: "bitable.delete_field",
  args: { ...tableArgs, field: "Due" },
  expectedRequests: [listTables, listFields, listFields, [`DELETE ${TABLE}/fields/fld3`, { deleted: true }]],
  expectedResult: doneResult,
  invalidInput: [{ field: "Name" }, /cannot be deleted/],
}];

const viewCases = [{
  tool: "bitable.list_views",
  args: tableArgs,
  expectedRequests: [[`GET ${TABLE}/views?page_size=50`, listViews[1]]],
  expectedResult: {
    items: [{ view_id: "vewGrid", name: "All", type: "grid" }, { view_id: VIEW_ID, name: "Survey", type: "form" }],
    has_more: false,
  },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.get_view",
  args: { ...tableArgs, view: "All" },
  expectedRequests: [listViews, [`GET ${TABLE}/views/vewGrid`, {
    view: {
      view_name: "All",
      view_type: "grid",
      property: {
        hidden_fields: ["fld4"],
        filter_info: {
          conjunction: "or",
          conditions: [
            { field_id: "fld2", operator: "isNot", value: '["opt2"]' },
            { field_id: "fld3", operator: "isLess", value: '["ExactDate","1772413200000"]' },
            { field_id: "fld3", operator: "isEmpty" },
          ],
        },
      },
    },
  }], listFields],
  expectedResult: {
    name: "All",
    type: "grid",
    where: ["Status != Done", "Due < 2026-03-02", "Due is empty"],
    match: "any",
    hidden_fields: ["Cost"],
  },
  invalidInput: [{ view: "Mine" }, /no view "Mine"/],
}, {
  tool: "bitable.create_view",
  args: { ...tableArgs, name: "Board", type: "kanban" },
  expectedRequests: [[`POST ${TABLE}/views`, { view_name: "Board", view_type: "kanban" }, {
    view: { view_id: "vewNew" },
  }]],
  expectedResult: { view_id: "vewNew" },
  invalidInput: [{ type: "pivot" }, /one of grid, kanban/],
}, {
  tool: "bitable.rename_view",
  args: { ...tableArgs, view: VIEW_ID, name: "Poll" },
  expectedRequests: [listViews, listViews, [`PATCH ${TABLE}/views/${VIEW_ID}`, { view_name: "Poll" }, {}]],
  expectedResult: doneResult,
  invalidInput: [{ name: "" }, /name is required/],
}, {
  tool: "bitable.delete_view",
  args: { ...viewArgs, view: "All" },
  expectedRequests: [listTables, listViews, [`DELETE ${TABLE}/views/vewGrid`, {}]],
  expectedResult: doneResult,
  invalidInput: [{ view: "" }, /view is required/],
}, {
  tool: "bitable.get_form",
  args: tableArgs,
  expectedRequests: [listViews, [`GET ${FORM}`, {
    form: { name: "Survey", shared: true, shared_limit: "off", shared_url: "https://example.feishu.cn/share/1" },
  }]],
  expectedResult: { name: "Survey", shared: true, audience: "invited", url: "https://example.feishu.cn/share/1" },
  invalidInput: [{ form: "All" }, /no form "All"/],
}, {
  tool: "bitable.update_form",
  args: { ...viewArgs, submit_once: true },
  expectedRequests: [[`PATCH ${FORM}`, { submit_limit_once: true }, {}]],
  expectedResult: doneResult,
  invalidInput: [{ submit_once: null }, /at least one of name/],
}, {
  tool: "bitable.share_form",
  args: { ...viewArgs, shared: true, audience: "company" },
  expectedRequests: [listTables, listViews, [`PATCH ${FORM}`, { shared: true, shared_limit: "tenant_editable" }, {
    form: { shared: true, shared_limit: "tenant_editable", shared_url: "https://example.feishu.cn/share/1" },
  }]],
  expectedResult: { shared: true, audience: "company", url: "https://example.feishu.cn/share/1" },
  invalidInput: [{ audience: "friends" }, /one of invited, company, anyone/],
}, {
  tool: "bitable.upgrade_form",
  args: { ...viewArgs, name: "Poll" },
  expectedRequests: [[`POST ${FORM}/upgrade`, { form_name: "Poll", display_mode: "traditional" }, {
    form: { id: "vewNew" },
  }]],
  expectedResult: { form_id: "vewNew" },
  invalidInput: [{ layout: "wide" }, /one of traditional/],
}, {
  tool: "bitable.list_form_questions",
  args: viewArgs,
  expectedRequests: [[`GET ${FORM}/fields?page_size=50`, {
    items: [{ field_id: "fld1", title: "Who?", required: true }],
  }]],
  expectedResult: { items: [{ question_id: "fld1", title: "Who?", required: true }], has_more: false },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.update_form_question",
  args: { ...viewArgs, question: "Who?", required: false, after: "fldDDDDDDD" },
  expectedRequests: [
    [`GET ${FORM}/fields?page_size=100`, { items: [{ field_id: "fld1", title: "Who?" }] }],
    [`PATCH ${FORM}/fields/fld1`, { required: false, pre_field_id: "fldDDDDDDD" }, {}],
  ],
  expectedResult: doneResult,
  invalidInput: [{ question: "Why?" }, /no question "Why\?"/],
}];

const automationCases = [{
  tool: "bitable.list_dashboards",
  args: baseArgs,
  expectedRequests: [[`GET ${BASE}/dashboards?page_size=50`, { dashboards: [{ block_id: "blk1", name: "Sales" }] }]],
  expectedResult: { items: [{ dashboard_id: "blk1", name: "Sales" }], has_more: false },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.copy_dashboard",
  args: { ...baseArgs, dashboard: "Sales", name: "Q2" },
  expectedRequests: [
    [`GET ${BASE}/dashboards?page_size=100`, { dashboards: [{ block_id: "blk1", name: "Sales" }] }],
    [`POST ${BASE}/dashboards/blk1/copy`, { name: "Q2" }, { block_id: "blk2", name: "Q2" }],
  ],
  expectedResult: { dashboard_id: "blk2", name: "Q2" },
  invalidInput: [{ dashboard: "Sale" }, /no dashboard "Sale"/],
}, {
  tool: "bitable.list_automations",
  args: baseArgs,
  expectedRequests: [listAutomations],
  expectedResult: { items: [{ automation_id: "73", title: "Remind", status: "on" }], has_more: false },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.set_automation_status",
  args: { ...baseArgs, automation: "Remind", status: "off" },
  expectedRequests: [listAutomations, [`PUT ${BASE}/workflows/73`, { status: "Disable" }, {}]],
  expectedResult: doneResult,
  invalidInput: [{ automation: "Nag" }, /no automation "Nag"/],
}, {
  tool: "bitable.list_workflows",
  args: baseArgs,
  expectedRequests: [[`GET ${BASE}/block_workflows`, {
    workflows: [{ workflow_id: "12", title: "Intake", status: "Disable" }],
  }]],
  expectedResult: { items: [{ workflow_id: "12", title: "Intake", status: "off" }], has_more: false },
  invalidInput: wrongLinkType,
}];

const permissionCases = [{
  tool: "bitable.set_advanced_permissions",
  args: { ...baseArgs, enabled: true },
  expectedRequests: [[`PUT ${BASE}`, { is_advanced: true }, { app: { is_advanced: true } }]],
  expectedResult: { advanced_permissions: true },
  invalidInput: [{ enabled: "maybe" }, /true or false/],
}, {
  tool: "bitable.list_roles",
  args: baseArgs,
  expectedRequests: [listRoles],
  expectedResult: {
    items: [{
      role_id: "rolCCCCCCC",
      name: "Sales",
      tables: [{ table: "Tasks", access: "edit", delete_records: false }, { table: "Pay", access: "none" }],
    }],
    has_more: false,
  },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.create_role",
  args: {
    ...baseArgs,
    name: "Sales",
    tables: [{ table: "Tasks", access: "edit", only_own_records: true, view_fields: ["Name"], edit_fields: ["Due"] }],
    dashboards: ["blkEEEEEEEEEEEEE"],
  },
  expectedRequests: [listTables, ["POST /base/v2/apps/Zk9/roles", {
    role_name: "Sales",
    table_roles: [{
      table_id: TABLE_ID,
      table_perm: 2,
      rec_rule: { conditions: [{ field_name: "", operator: "contains" }], other_perm: 0 },
      field_perm: { Name: 1, Due: 3 },
    }],
    block_roles: [{ block_id: "blkEEEEEEEEEEEEE", block_perm: 1 }],
  }, { role: SALES_ROLE }]],
  expectedResult: { role_id: "rolCCCCCCC" },
  invalidInput: [
    { tables: [{ table: "Tasks", access: "manage", only_own_records: true }] },
    /access "manage" on table \w+ cannot be restricted/,
  ],
}, {
  tool: "bitable.update_role",
  args: { ...baseArgs, role: "Sales", tables: [{ table: "Tasks", access: "edit", add_records: false }] },
  expectedRequests: [listRoles, listTables, listRoles, listRoles, ["PUT /base/v2/apps/Zk9/roles/rolCCCCCCC", {
    role_name: "Sales",
    table_roles: [
      { table_id: TABLE_ID, table_perm: 2, allow_add_record: false, allow_delete_record: false },
      { table_id: "tblOther", table_perm: 0 },
    ],
  }, {}]],
  expectedResult: doneResult,
  invalidInput: [{ role: "rolGone" }, /has no role rolGone/],
}, {
  tool: "bitable.delete_role",
  args: { ...baseArgs, role: "Sales" },
  expectedRequests: [listRoles, [`DELETE ${ROLE}`, {}]],
  expectedResult: doneResult,
  invalidInput: [{ role: "Sale" }, /no role "Sale"/],
}, {
  tool: "bitable.list_role_members",
  args: { ...baseArgs, role: "rolCCCCCCC" },
  expectedRequests: [[`GET ${ROLE}/members?page_size=50`, {
    items: [{ member_name: "Ann", open_id: "ou_a", user_id: "e1" }, { member_name: "Team", chat_id: "oc_1" }],
  }]],
  expectedResult: { items: [{ name: "Ann", user_id: "ou_a" }, { name: "Team", chat_id: "oc_1" }], has_more: false },
  invalidInput: wrongLinkType,
}, {
  tool: "bitable.add_role_members",
  args: { ...baseArgs, role: "Sales", users: ["ou_a"], chats: ["oc_1"], department_ids: ["od-1"] },
  expectedRequests: [listRoles, getDepartment, [`POST ${ROLE}/members/batch_create`, {
    member_list: [{ type: "open_id", id: "ou_a" }, { type: "chat_id", id: "oc_1" }, {
      type: "open_department_id",
      id: "od-1",
    }],
  }, {}]],
  expectedResult: doneResult,
  invalidInput: [
    { department_ids: Array.from({ length: 99 }, (_, index) => `od-${index}`) },
    /total 101 members; the maximum is 100/,
  ],
}, {
  tool: "bitable.remove_role_members",
  args: { ...baseArgs, role: "Sales", users: ["ou_a"] },
  expectedRequests: [listRoles, [
    `POST ${ROLE}/members/batch_delete`,
    { member_list: [{ type: "open_id", id: "ou_a" }] },
    {},
  ]],
  expectedResult: doneResult,
  invalidInput: [{ users: [] }, /at least one of users/],
}];

export const cases = [...structureCases, ...viewCases, ...automationCases, ...permissionCases];
