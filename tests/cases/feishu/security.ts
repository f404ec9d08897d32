const NINE_AM_SECONDS = 1803862800;
const NINE_AM_ISO = "2027-03-01T09:00:00+08:00";

export const cases = [{
  tool: "security.list_audit_logs",
  args: { user: "ou_a", module: "docs", until: "today" },
  expectedRequests: [[
    "GET /admin/v1/audit_infos?user_id_type=open_id&oldest=1801360800&latest=1803952800&event_module=1&operator_type=user&operator_value=ou_a&page_size=50",
    {
      items: [{
        event_time: NINE_AM_SECONDS,
        event_name: "space_export_doc",
        operator_type: 1,
        operator_value: "ou_a",
        objects: [{ object_type: "31", object_value: "Qx7", object_name: "Plan" }],
      }],
    },
  ]],
  expectedResult: {
    items: [{
      time: NINE_AM_ISO,
      event: "space_export_doc",
      actor: { id: "ou_a", name: "Ann" },
      actor_type: "member",
      objects: [{ type: "docx", id: "Qx7", name: "Plan" }],
    }],
    has_more: false,
  },
  invalidInput: [{ since: "2027-01-01" }, /at most 30 days apart/],
}, {
  tool: "security.list_api_logs",
  args: { app: "cli_1", since: "2027-03-01" },
  expectedRequests: [["POST /security_and_compliance/v1/openapi_logs/list_data", {
    app_id: "cli_1",
    start_time: 1803830400,
    page_size: 50,
  }, {
    items: [{
      api_key: "GET/open-apis/im/v1/chats",
      event_time: NINE_AM_SECONDS,
      app_id: "cli_1",
      log_detail: { status_code: 200 },
    }],
  }]],
  expectedResult: {
    items: [{ time: NINE_AM_ISO, api: "GET/open-apis/im/v1/chats", status: 200, app_id: "cli_1" }],
    has_more: false,
  },
  invalidInput: [{ since: "a while ago" }, /since/],
}];
