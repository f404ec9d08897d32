const V2 = "/sheets/v2/spreadsheets/Zk9";
const V3 = "/sheets/v3/spreadsheets/Zk9/sheets";
const spreadsheet = "https://example.feishu.cn/sheets/Zk9";
const SALES = { sheet_id: "s1", title: "Sales", index: 0, grid_properties: { row_count: 9, column_count: 4 } };
const BASE = { sheet_id: "s2", title: "Tracker", index: 1, hidden: true, resource_type: "bitable" };
const LIST_SHEETS = [`GET ${V3}/query`, { sheets: [BASE, SALES] }];
const HEADER = { sheetId: "s1", majorDimension: "ROWS", startIndex: 1, endIndex: 2 };
const PROTECTION = { protectId: "71", sheetId: "s1", dimension: HEADER, lockInfo: "Header" };
const GET_PROTECTION = [`GET ${V2}/protected_range_batch_get?protectIds=71&memberType=openId`, {
  protectedRanges: [{ ...PROTECTION, editors: { users: [{ memberType: "openId", memberId: "ou_a" }] } }],
}];

export const cases = [{
  tool: "sheets.create_protection",
  args: { spreadsheet, range: "1:2", editors: ["ou_a"], note: "Header" },
  expectedRequests: [LIST_SHEETS, [`POST ${V2}/protected_dimension?user_id_type=open_id`, {
    addProtectedDimension: [{ dimension: HEADER, users: ["ou_a"], lockInfo: "Header" }],
  }, { addProtectedDimension: [PROTECTION] }]],
  expectedResult: { protection_id: "71", range: "1:2" },
  invalidInput: [{ range: "B2" }, /whole rows or whole columns/],
}, {
  tool: "sheets.list_protections",
  args: { spreadsheet },
  expectedRequests: [
    [`GET ${V2}/metainfo?extFields=protectedRange`, {
      sheets: [{ title: "Sales", protectedRange: [PROTECTION] }, { title: "Tracker" }],
    }],
    GET_PROTECTION,
  ],
  expectedResult: {
    items: [{
      protection_id: "71",
      sheet: "Sales",
      range: "1:2",
      note: "Header",
      editors: [{ id: "ou_a", name: "Ann" }],
    }],
    has_more: false,
  },
  invalidInput: [{ spreadsheet: "the budget" }, /not a link/],
}, {
  tool: "sheets.update_protection",
  args: { spreadsheet, protection: "71", range: "A:B", add_editors: ["ou_b"], remove_editors: ["ou_a"] },
  expectedRequests: [GET_PROTECTION, LIST_SHEETS, GET_PROTECTION, [`POST ${V2}/protected_range_batch_update`, {
    requests: [{
      protectId: "71",
      dimension: { sheetId: "s1", majorDimension: "COLUMNS", startIndex: 1, endIndex: 2 },
      editors: {
        addEditors: [{ memberType: "openId", memberId: "ou_b" }],
        delEditors: [{ memberType: "openId", memberId: "ou_a" }],
      },
    }],
  }, { replies: [{ protectId: "71" }] }]],
  expectedResult: { protection_id: "71" },
  invalidInput: [{ range: "Tracker!A:B" }, /range is in "Tracker"/],
}, {
  tool: "sheets.delete_protection",
  args: { spreadsheet, protection: "71" },
  expectedRequests: [GET_PROTECTION, GET_PROTECTION, [
    `DELETE ${V2}/protected_range_batch_del`,
    { protectIds: ["71"] },
    {
      delProtectIds: ["71"],
    },
  ]],
  expectedResult: { protection_id: "71" },
  invalidInput: [{ protection: "" }, /protection is required/],
}];
