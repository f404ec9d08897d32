/** The paths, arguments and responses that the Base tools' request cases share. */
export const BASE = "/bitable/v1/apps/Zk9";
export const TABLE_ID = "tblAAAAAAAAAAAAA";
export const TABLE = `${BASE}/tables/${TABLE_ID}`;
export const baseArgs = { base: "https://example.feishu.cn/base/Zk9" };
export const tableArgs = { base: `https://example.feishu.cn/base/Zk9?table=${TABLE_ID}` };
export const OPTIONS = [{ id: "opt1", name: "Open", color: 0 }, { id: "opt2", name: "Done", color: 1 }];
export const listFields = [`GET ${TABLE}/fields?page_size=100`, {
  items: [
    { field_id: "fld1", field_name: "Name", type: 1, ui_type: "Text", is_primary: true },
    { field_id: "fld2", field_name: "Status", type: 3, property: { options: OPTIONS }, description: "How far" },
    { field_id: "fld3", field_name: "Due", type: 5, property: { date_formatter: "yyyy-MM-dd HH:mm" } },
    { field_id: "fld4", field_name: "Cost", type: 2, ui_type: "Currency", property: { currency_code: "USD" } },
    { field_id: "fld5", field_name: "Owner", type: 11 },
    { field_id: "fld6", field_name: "Files", type: 17 },
    {
      field_id: "fld7",
      field_name: "Tax",
      type: 20,
      property: { formula_expression: `bitable::$table[${TABLE_ID}].$field[fld4]/10` },
    },
  ],
}];
export const listTables = [`GET ${BASE}/tables?page_size=100`, { items: [{ table_id: TABLE_ID, name: "Tasks" }] }];
