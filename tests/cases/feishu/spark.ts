const APP = "/spark/v1/apps/app_1";
const app = "app_1";
const table = "visits";
const APPS = { items: [{ app_id: "app_1", name: "Visitors", icon_url: "https://example.com/i.png" }] };
const LIST_APPS = ["GET /spark/v1/apps?page_size=100", APPS];
const GET_VISIBILITY = [`GET ${APP}/access-scope`, { scope: "Tenant" }];
const READ_ROWS = [
  [`GET ${APP}/tables?page_size=500`, { items: [{ name: table, columns: [{ name: "_id", is_primary_key: true }] }] }],
  [`GET ${APP}/tables/visits/records?filter=_id=in.("r1")&user_identifier_type=open_id&page_size=500`, {
    items: '[{"_id":"r1","n":1}]',
  }],
];
const TIMESTAMP_NS = "1772380800000000000";

export const cases = [{
  tool: "spark.list_apps",
  args: {},
  expectedRequests: [["GET /spark/v1/apps?page_size=50", APPS]],
  expectedResult: { items: [{ app_id: "app_1", name: "Visitors" }], has_more: false },
  invalidInput: [{ max_items: 0 }, /at least 1/],
}, {
  tool: "spark.get_app_analytics",
  args: { app, since: "2026-03-02", until: "2026-03-02" },
  expectedRequests: [[`POST ${APP}/query_analytics_data`, {
    metric_types: ["ACTIVE_USER", "NEW_USER", "TOTAL_USER"],
    start_timestamp_ns: TIMESTAMP_NS,
    end_timestamp_ns: "1772467199999000000",
    time_aggregation_unit: "DAY",
    need_pack_lack_point: false,
  }, {
    series: [
      { metric_type: "NEW_USER", points: [{ timestamp_ns: TIMESTAMP_NS, value: 0 }] },
      { metric_type: "ACTIVE_USER", points: [{ timestamp_ns: Number(TIMESTAMP_NS), value: 7 }] },
    ],
  }]],
  expectedResult: { items: [{ date: "2026-03-02", active_users: 7, new_users: 0 }], has_more: false },
  invalidInput: [{ since: "2026-03-03" }, /since is after until/],
}, {
  tool: "spark.create_app",
  args: { name: "Visitors" },
  expectedRequests: [["POST /spark/v1/apps", { name: "Visitors", app_type: "HTML" }, { app: { app_id: "app_1" } }]],
  expectedResult: { app_id: "app_1" },
  invalidInput: [{ name: "x".repeat(65) }, /at most 64/],
}, {
  tool: "spark.update_app",
  args: { app: "Visitors", name: "Guests" },
  expectedRequests: [LIST_APPS, LIST_APPS, LIST_APPS, [`PATCH ${APP}`, { name: "Guests" }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ app: "Visitor" }, /no Spark app "Visitor"/],
}, {
  tool: "spark.get_app_visibility",
  args: { app: "https://miaoda.feishu.cn/app/app_1?tab=data" },
  expectedRequests: [[`GET ${APP}/access-scope`, { scope: "Range", users: ["ou_a"], chats: ["oc_1"] }]],
  expectedResult: { audience: "selected", users: [{ id: "ou_a", name: "Ann" }], chats: ["oc_1"] },
  invalidInput: [{ app: "" }, /app is required/],
}, {
  tool: "spark.set_app_visibility",
  args: { app, audience: "public" },
  expectedRequests: [LIST_APPS, GET_VISIBILITY, GET_VISIBILITY, [`PUT ${APP}/access-scope`, {
    scope: "All",
    require_login: true,
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ users: ["ou_a"] }, /no other audience accepts them/],
}, {
  tool: "spark.set_app_visibility",
  when: "for some people",
  args: { app, audience: "selected", users: ["ou_a"] },
  expectedRequests: [LIST_APPS, GET_VISIBILITY, GET_VISIBILITY, [`PUT ${APP}/access-scope`, {
    scope: "Range",
    users: ["ou_a"],
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ users: [] }, /"selected" requires users, departments or chats/],
}, {
  tool: "spark.list_tables",
  args: { app, env: "dev" },
  expectedRequests: [[`GET ${APP}/tables?env=dev&page_size=50`, {
    items: [{ name: table, columns: [{ name: "code", data_type: "text", is_primary_key: true, is_unique: true }] }],
  }]],
  expectedResult: {
    items: [{ name: table, columns: [{ name: "code", type: "text", primary_key: true }] }],
    has_more: false,
  },
  invalidInput: [{ env: "test" }, /one of online, dev/],
}, {
  tool: "spark.query_records",
  args: {
    app,
    table,
    where: [{ column: "guest", operator: "contains", value: "a_b" }],
    columns: ["id", "n"],
    sort: ["-n"],
  },
  expectedRequests: [[
    `GET ${APP}/tables/visits/records?filter=guest=ilike.*a\\_b*&select=id,n&order=n.desc&user_identifier_type=open_id&page_size=50`,
    { total: 2, items: '[{"id":9007199254740993,"n":1.5},{"id":2,"n":0}]' },
  ]],
  expectedResult: {
    total: 2,
    items: [{ fields: { id: "9007199254740993", n: 1.5 } }, { fields: { id: 2, n: 0 } }],
    has_more: false,
  },
  invalidInput: [{ columns: ["*,staff(*)"] }, /not a valid column name/],
}, {
  tool: "spark.add_records",
  args: { app, table, records: [{ guest: "Ann" }] },
  expectedRequests: [[`POST ${APP}/tables/visits/records?user_identifier_type=open_id`, {
    records: '[{"guest":"Ann"}]',
  }, {
    record_ids: ["r1"],
  }]],
  expectedResult: { record_ids: ["r1"] },
  invalidInput: [{ records: ["Ann"] }, /must be an object/],
}, {
  tool: "spark.update_records",
  args: { app, table, records: [{ _id: "r1", n: 2 }] },
  expectedRequests: [LIST_APPS, ...READ_ROWS, ...READ_ROWS, [
    `PATCH ${APP}/tables/visits/records_batch_update?user_identifier_type=open_id`,
    {
      records: '[{"_id":"r1","n":2}]',
    },
    { record_ids: ["r1"] },
  ]],
  expectedResult: { record_ids: ["r1"] },
  invalidInput: [{ records: [{ _id: "r1", n: 2 }, { _id: "r2", m: 2 }] }, /same columns/],
}].map((row) => ({ ...row, as: "user" }));
