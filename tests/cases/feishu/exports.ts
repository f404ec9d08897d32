const fileSystem = {
  getStatus: (path) => Promise.resolve({ path: `/files/${path.replace("/files/", "")}` }),
  writeFile: async (_, content) => (await new Response(content).bytes()).length,
};
const TABLE = "/bitable/v1/apps/bas1/tables/tbl1a2b3c4d5e6f7";
const LIST_BLOCKS = ["GET /docx/v1/documents/dox1/blocks?page_size=500", { items: [] }];

export const cases = [{
  tool: "drive.import_file",
  as: "user",
  args: { file: "export:box1", type: "base", folder: "fldcn1" },
  expectedRequests: [
    [
      "GET /drive/v1/export_tasks/file/box1/download",
      new Response("a,b", { headers: { "content-disposition": 'attachment; filename="Orders.CSV"' } }),
    ],
    ["POST /drive/v1/medias/upload_all", {
      file_name: "import.csv",
      parent_type: "ccm_import_open",
      parent_node: "",
      extra: '{"obj_type":"bitable","file_extension":"csv"}',
      size: "3",
      file: "<Orders.CSV: 3 bytes>",
    }, { file_token: "box2" }],
    ["POST /drive/v1/import_tasks", {
      file_extension: "csv",
      file_token: "box2",
      type: "bitable",
      file_name: "Orders",
      point: { mount_type: 1, mount_key: "fldcn1" },
    }, { ticket: "73" }],
    ["GET /drive/v1/import_tasks/73", { result: { job_status: 2 } }],
    ["GET /drive/v1/import_tasks/73", { result: { job_status: 0, token: "bas1" } }],
  ],
  expectedResult: { token: "bas1", url: "https://example.feishu.cn/base/bas1" },
  invalidInput: [{ type: "document" }, /cannot be imported as a document/],
}, {
  tool: "bitable.export_records",
  args: { base: "bas1", table: "tbl1a2b3c4d5e6f7", path: "a.csv" },
  fileSystem,
  expectedRequests: [
    [`GET ${TABLE}/fields?page_size=100`, { items: [{ field_id: "fld1", field_name: "N", type: 2 }] }],
    [`POST ${TABLE}/records/search?page_size=500`, {}, { items: [{ record_id: "rec1", fields: { N: 7 } }] }],
  ],
  expectedResult: { path: "/files/a.csv", bytes: 9, rows: 1 },
  invalidInput: [{ path: "a.xls" }, /does not end in .csv or .xlsx/],
}, {
  tool: "sheets.export_range",
  args: { spreadsheet: "sht1", range: "A1:B1", path: "a.csv" },
  fileSystem,
  expectedRequests: [
    ["GET /sheets/v3/spreadsheets/sht1/sheets/query", {
      sheets: [{ sheet_id: "s1", title: "Costs", grid_properties: { row_count: 9, column_count: 9 } }],
    }],
    ...[["UnformattedValue", ""], ["Formula", "&dateTimeRenderOption=FormattedString"]].map(([option, query]) => [
      `GET /sheets/v2/spreadsheets/sht1/values/s1!A1:B1?valueRenderOption=${option}&user_id_type=open_id${query}`,
      { valueRange: { values: [["a", "b"]] } },
    ]),
  ],
  expectedResult: { path: "/files/a.csv", bytes: 8, sheet: "Costs", rows: 1 },
  invalidInput: [{ range: "A10:B11" }, /is outside "Costs"/],
}, {
  tool: "docx.download_document",
  args: { document: "dox1", directory: "out" },
  fileSystem,
  expectedRequests: [["GET /docx/v1/documents/dox1", { document: { title: "Plan", revision_id: 3 } }], LIST_BLOCKS],
  expectedResult: { path: "/files/out/Plan.md", directory: "/files/out", pages: 1, assets: 0 },
  invalidInput: [{ directory: undefined }, /directory/],
}, {
  tool: "wiki.download_pages",
  args: { wiki: "7000000000000000001", directory: "out" },
  fileSystem,
  expectedRequests: [
    ["GET /wiki/v2/spaces/7000000000000000001/nodes?page_size=50", {
      items: [{ node_token: "wik1", obj_token: "dox1", obj_type: "docx", title: "Plan" }],
    }],
    LIST_BLOCKS,
  ],
  expectedResult: { directory: "/files/out", pages: 1, assets: 0 },
  invalidInput: [{ wiki: "my library" }, /requires a signed-in user/],
}];
