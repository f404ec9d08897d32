const spreadsheet = "https://example.feishu.cn/wiki/wikcnPurchases?sheet=a1b2c3";

export const recipes = [{
  job: 18,
  request: "读这张电子表格，再追加一行 / Read this sheet and add a row",
  calls: [
    ["sheets.read_range", { spreadsheet }],
    ["sheets.append_rows", ({ items }) => {
      const row = items.at(-1).row + 1;
      const cells = ["004", "2027-03-02", "键盘", "4", "199.5", `=D${row}*E${row}`, "202703020000000551", "陈静"];
      return { spreadsheet, rows: [cells], formulas: true, dates: true };
    }],
  ],
}];
