const VALUES = "GET /sheets/v2/spreadsheets/Zk9/values/s1!A1:B3";
const SHEET = { sheet_id: "s1", title: "Sales", index: 0, grid_properties: { row_count: 3, column_count: 2 } };
const spreadsheet = "https://example.feishu.cn/sheets/Zk9";
const createReply = (date) => ({ valueRange: { values: [["Date", "Cost"], [date, 0.1], [date, 0.2]] } });

export const cases = [{
  tool: "sheets.aggregate_rows",
  args: { spreadsheet, group_by: ["Date by year"], measures: ["sum(Cost)"] },
  expectedRequests: [
    ["GET /sheets/v3/spreadsheets/Zk9/sheets/query", { sheets: [SHEET] }],
    [
      `${VALUES}?valueRenderOption=UnformattedValue&dateTimeRenderOption=FormattedString&user_id_type=open_id`,
      createReply("3月2日"),
    ],
    [`${VALUES}?valueRenderOption=Formula&user_id_type=open_id`, createReply(46448)],
  ],
  expectedResult: {
    count: 2,
    measures: { "sum(Cost)": 0.3 },
    sheet: "Sales",
    header_row: 1,
    groups: [{ group: { Date: "2027" }, count: 2, measures: { "sum(Cost)": 0.3 } }],
  },
  invalidInput: [{ spreadsheet, header_row: "top" }, /header_row/],
}];
