const PATH = "/application/v6/applications/cli_1";
const app = "cli_1";
const APP = { app_id: "cli_1", app_name: "CRM", status: 1, scene_type: 0, owner: { phone: "13800000000" } };
const EXPECTED_APP = { app_id: "cli_1", name: "CRM", status: "enabled", kind: "custom" };
const VERSION = { version_id: "oav_1", version: "1.0", status: 1, publish_time: "1772413200" };
const EXPECTED_VERSION = {
  version_id: "oav_1",
  version: "1.0",
  status: "approved",
  published: "2026-03-02T09:00:00+08:00",
};
const ANN = { id: "ou_a", name: "Ann" };
const MISSING_APP = [{ app: "" }, /app is required/];

const LIST_APP_NAMES = ["GET /application/v6/applications?lang=zh_cn&page_size=50", { app_list: [] }];

export const cases = [{
  tool: "application.list_apps",
  args: { status: "disabled" },
  expectedRequests: [["GET /application/v6/applications?lang=zh_cn&status=0&page_size=50", { app_list: [APP] }]],
  expectedResult: { items: [EXPECTED_APP], has_more: false },
  invalidInput: [{ status: "on" }, /one of enabled/],
}, {
  tool: "application.get_app",
  args: { app: "crm" },
  expectedRequests: [
    ["GET /application/v6/applications?lang=zh_cn&page_size=50", { app_list: [APP] }],
    [`GET ${PATH}?lang=zh_cn`, { app: { ...APP, creator_id: "ou_a", scopes: [{ scope: "im:chat", level: 1 }] } }],
  ],
  expectedResult: { ...EXPECTED_APP, owner: ANN, scopes: ["im:chat"] },
  invalidInput: [{ app: "ERP" }, /no app "ERP"/],
}, {
  tool: "application.get_app_visibility",
  args: { app: "https://open.feishu.cn/app/cli_1/baseinfo" },
  expectedRequests: [["GET /application/v2/app/visibility?app_id=cli_1&user_page_size=50", {
    is_visible_to_all: 0,
    users: [{ open_id: "ou_a", user_id: "7" }],
    invisible_departments: [{ id: "od-1" }],
    has_more_users: 0,
    user_page_token: "ou_a",
  }]],
  expectedResult: { audience: "selected", blocked_departments: ["od-1"], items: [{ user: ANN }], has_more: false },
  invalidInput: MISSING_APP,
}, {
  tool: "application.update_app_visibility",
  args: { app, users: ["ou_a"] },
  expectedRequests: [
    LIST_APP_NAMES,
    ["GET /application/v2/app/visibility?app_id=cli_1", { is_visible_to_all: 0 }],
    ["GET /application/v2/app/visibility?app_id=cli_1", { is_visible_to_all: 0 }],
    [`PATCH ${PATH}/visibility`, { add_visible_list: { user_ids: ["ou_a"] } }, {}],
  ],
  expectedResult: { done: true },
  invalidInput: [{ everyone: true }, /no effect when everyone is true/],
}, {
  tool: "application.update_app_visibility",
  when: "to block a department",
  args: { app, action: "block", departments: ["od-1"], everyone: true },
  expectedRequests: [LIST_APP_NAMES, ["GET /contact/v3/departments/batch?department_ids=od-1", {}], [
    `PATCH ${PATH}/visibility`,
    { add_invisible_list: { department_ids: ["od-1"] }, is_visible_to_all: true },
    {},
  ]],
  expectedResult: { done: true },
}, {
  tool: "application.set_app_enabled",
  args: { app, enabled: false },
  expectedRequests: [LIST_APP_NAMES, [`PUT ${PATH}/management`, { enable: false }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ enabled: "maybe" }, /true or false/],
}, {
  tool: "application.list_collaborators",
  args: { app: "me" },
  expectedRequests: [["GET /application/v6/applications/cli_test/collaborators", {
    collaborators: [{ type: "developer", user_id: "ou_a" }],
  }]],
  expectedResult: { items: [{ user: ANN, role: "developer" }], has_more: false },
  invalidInput: MISSING_APP,
}, {
  tool: "application.list_scopes",
  args: {},
  expectedRequests: [["GET /application/v6/scopes", { scopes: [{ scope_name: "im:chat", grant_status: 2 }] }]],
  expectedResult: { items: [{ scope: "im:chat", status: "not_granted" }], has_more: false },
  invalidInput: [{ app }, /app is not a parameter/],
}, {
  tool: "application.list_app_versions",
  args: { app },
  expectedRequests: [[`GET ${PATH}/app_versions?lang=zh_cn&page_size=50`, { items: [VERSION] }]],
  expectedResult: { items: [EXPECTED_VERSION], has_more: false },
  invalidInput: MISSING_APP,
}, {
  tool: "application.get_app_version",
  args: { app, version: "oav_1" },
  expectedRequests: [[`GET ${PATH}/app_versions/oav_1?lang=zh_cn`, {
    app_version: { ...VERSION, remark: { update_remark: "Fixes" }, events: ["message"] },
  }]],
  expectedResult: { ...EXPECTED_VERSION, notes: "Fixes", events: ["message"] },
  invalidInput: [{ version: "" }, /version is required/],
}];
