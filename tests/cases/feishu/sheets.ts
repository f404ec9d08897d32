const V2 = "/sheets/v2/spreadsheets/Zk9";
const V3 = "/sheets/v3/spreadsheets/Zk9/sheets";
const spreadsheet = "https://example.feishu.cn/sheets/Zk9";
const SALES = { sheet_id: "s1", title: "Sales", index: 0, grid_properties: { row_count: 9, column_count: 4 } };
const BASE = { sheet_id: "s2", title: "Tracker", index: 1, hidden: true, resource_type: "bitable" };
const LIST_SHEETS = [`GET ${V3}/query`, { sheets: [BASE, SALES] }];
const expectRead = (range, renderOption, values) => [
  `GET ${V2}/values/s1!${range}?valueRenderOption=${renderOption}` +
  "&dateTimeRenderOption=FormattedString&user_id_type=open_id",
  { valueRange: { values } },
];
const READ_STORED_D9 = [`GET ${V2}/values/s1!D9:D9?valueRenderOption=Formula&user_id_type=open_id`, {
  valueRange: { values: [["old"]] },
}];
const READ_LAST_ROW = expectRead("A1:D9", "Formula", [["Item"], [null], [null, "note"], [null]]);
const READ_COLUMNS = expectRead("C1:D9", "Formula", [["a", null], [1, 2]]);
/** A watched value is read for the plan, and again under the lock. */
const expectWatch = (request) => [request, request];
const WATCH_RULE = expectWatch([`GET ${V2}/condition_formats?sheet_ids=s1`, {
  sheet_condition_formats: [{ condition_format: { cf_id: "cf1", ranges: ["s1!A1:A9"], rule_type: "containsBlanks" } }],
}]);
const WATCH_DROPDOWNS = expectWatch([`GET ${V2}/dataValidation?range=s1!D2:D9&dataValidationType=list`, {}]);
const SHEET_UPDATE = `POST ${V2}/sheets_batch_update`;
const RULE_SUCCESS = { responses: [{ cf_id: "cf1", res_code: 0, res_msg: "success" }] };
const IMAGE = {
  float_image_id: "img1",
  float_image_token: "box2",
  range: "s1!B2:B2",
  width: 80,
  height: 40,
  offset_x: 0,
};
const WATCH_IMAGE = expectWatch([`GET ${V3}/s1/float_images/query`, { items: [IMAGE] }]);
const IMAGE_RESULT = { image_id: "img1", cell: "B2", file: "media:box2", width: 80, height: 40 };

/** Cases that target the same spreadsheet and start by listing its sheets. */
const sheetCases = [{
  tool: "sheets.list_sheets",
  expectedResult: {
    items: [
      { sheet_id: "s1", title: "Sales", rows: 9, columns: 4 },
      { sheet_id: "s2", title: "Tracker", hidden: true, type: "base" },
    ],
    has_more: false,
  },
  invalidInput: [{ spreadsheet: "https://example.feishu.cn/docx/Zk9" }, /a document, not a spreadsheet/],
}, {
  tool: "sheets.read_range",
  args: { range: "sales！b2：z" },
  expectedRequests: [expectRead("B2:D9", "UnformattedValue", [[null, 0, null], [null, null, null], ["007", "", null]])],
  expectedResult: {
    sheet: "Sales",
    first_column: "B",
    items: [{ row: 2, cells: ["", 0] }, { row: 4, cells: ["007"] }],
    has_more: false,
  },
  invalidInput: [{ range: "Tracker!A1" }, /"Tracker" is not a sheet of cells/],
}, {
  tool: "sheets.find_cells",
  args: { text: "late", range: "c:c", whole_cell: true },
  expectedRequests: [[`POST ${V3}/s1/find`, {
    find: "late",
    find_condition: { range: "s1!C1:C9", match_entire_cell: true },
  }, {
    find_result: { matched_cells: ["C2"], matched_formula_cells: ["C7"], rows_count: 2 },
  }]],
  expectedResult: { sheet: "Sales", items: [{ cell: "C2" }, { cell: "C7" }], has_more: false },
  invalidInput: [{ range: "E10" }, /E10 is outside "Sales", which ends at D9/],
}, {
  tool: "sheets.append_rows",
  args: { rows: [["001", "12.5", "=A1", true]] },
  expectedRequests: [
    READ_LAST_ROW,
    expectRead("A1:D4", "Formula", [["Item"], [null], [null, "note"], [null]]),
    LIST_SHEETS,
    READ_LAST_ROW,
    LIST_SHEETS,
    READ_LAST_ROW,
    [`POST ${V2}/values_append?insertDataOption=INSERT_ROWS`, {
      valueRange: { range: "s1!A4:D4", values: [["001", 12.5, "=A1", "TRUE"]] },
    }, { updates: { updatedRange: "s1!A5:D5" } }],
  ],
  expectedResult: { sheet: "Sales", range: "A5:D5", rows: 1 },
  invalidInput: [{ rows: [[], []] }, /rows has no cells/],
}, {
  tool: "sheets.import_rows",
  args: { file: "https://example.feishu.cn/file/box1" },
  expectedRequests: [
    ["GET /drive/v1/files/box1/download", new Response("Item\n001")],
    expectRead("A1:D9", "FormattedValue", [["Item"], [null], [null, "note"]]),
    READ_LAST_ROW,
    expectRead("A1:A4", "Formula", [["Item"]]),
    LIST_SHEETS,
    READ_LAST_ROW,
    LIST_SHEETS,
    READ_LAST_ROW,
    [
      `POST ${V2}/values_append?insertDataOption=INSERT_ROWS`,
      { valueRange: { range: "s1!A4:A4", values: [["001"]] } },
      {
        updates: { updatedRange: "s1!A4:A4" },
      },
    ],
  ],
  expectedResult: { sheet: "Sales", range: "A4:A4", rows: 1 },
  invalidInput: [{ header_row: -1 }, /header_row/],
}, {
  tool: "sheets.write_range",
  args: { range: "D9", rows: [["=A1", "2000-01-01 12:00"], ["7"]], formulas: true, dates: true, keep_text: true },
  expectedRequests: [
    READ_STORED_D9,
    expectRead("A1:D9", "Formula", []),
    LIST_SHEETS,
    READ_STORED_D9,
    [`POST ${V2}/dimension_range`, { dimension: { sheetId: "s1", majorDimension: "ROWS", length: 1 } }, {}],
    [`POST ${V2}/dimension_range`, { dimension: { sheetId: "s1", majorDimension: "COLUMNS", length: 1 } }, {}],
    [`PUT ${V2}/values`, {
      valueRange: { range: "s1!D9:E10", values: [[{ type: "formula", text: "=A1" }, 36526.5], ["7"]] },
    }, {}],
    [`PUT ${V2}/styles_batch_update`, {
      data: [{ ranges: ["s1!E9:E9"], style: { formatter: "yyyy/MM/dd HH:mm:ss" } }],
    }, {}],
  ],
  expectedResult: { sheet: "Sales", range: "D9:E10", replaced_cells: 1 },
  invalidInput: [{ range: "A1:B1" }, /rows occupies A1:B2/],
}, {
  tool: "sheets.format_range",
  args: { range: "1:1", bold: false, strikethrough: true, background: "FC0", align: "left", number_format: "percent" },
  expectedRequests: [[`PUT ${V2}/styles_batch_update`, {
    data: [{
      ranges: ["s1!A1:D1"],
      style: { font: { bold: false }, textDecoration: 2, backColor: "#ffcc00", hAlign: 0, formatter: "0.00%" },
    }],
  }, {}]],
  expectedResult: { sheet: "Sales", range: "A1:D1" },
  invalidInput: [{ color: "reddish" }, /not a color/],
}, {
  tool: "sheets.add_sheet",
  args: { title: "April" },
  expectedRequests: [LIST_SHEETS, LIST_SHEETS, [SHEET_UPDATE, {
    requests: [{ addSheet: { properties: { title: "April", index: 2 } } }],
  }, {
    replies: [{ addSheet: { properties: { sheetId: "s3", title: "April", index: 2 } } }],
  }]],
  expectedResult: { sheet_id: "s3", title: "April" },
  invalidInput: [{ title: "Sales" }, /already a sheet "Sales"/],
}, {
  tool: "sheets.add_sheet",
  when: "for a copy",
  args: { title: "April", copy_of: "Sales" },
  expectedRequests: [LIST_SHEETS, LIST_SHEETS, LIST_SHEETS, [
    `GET ${V2}/values/s1!A1:D9?valueRenderOption=Formula&user_id_type=open_id`,
    {},
  ], [SHEET_UPDATE, {
    requests: [{ copySheet: { source: { sheetId: "s1" }, destination: { title: "April" } } }],
  }, { replies: [{ copySheet: { properties: { sheetId: "s3", title: "April" } } }] }]],
  expectedResult: { sheet_id: "s3", title: "April" },
  invalidInput: [{ title: "2027/04" }, /title "2027\/04" contains an invalid character/],
}, {
  tool: "sheets.update_sheet",
  args: { title: "Q1", position: 1, frozen_rows: 0 },
  expectedRequests: [...expectWatch(LIST_SHEETS), [SHEET_UPDATE, {
    requests: [{ updateSheet: { properties: { sheetId: "s1", title: "Q1", index: 0, frozenRowCount: 0 } } }],
  }, {}]],
  expectedResult: { sheet_id: "s1", title: "Q1" },
  invalidInput: [
    { frozen_columns: 5 },
    /frozen_rows must be 0 to 9, and frozen_columns 0 to 4; received .*"frozen_columns":5/,
  ],
}, {
  tool: "sheets.delete_sheet",
  args: { sheet: "Sales" },
  expectedRequests: [READ_LAST_ROW, LIST_SHEETS, READ_LAST_ROW, [SHEET_UPDATE, {
    requests: [{ deleteSheet: { sheetId: "s1" } }],
  }, {
    replies: [{ deleteSheet: { result: true, sheetId: "s1" } }],
  }]],
  expectedResult: { deleted: "Sales" },
  invalidInput: [{ sheet: "Sale" }, /no sheet "Sale"/],
}, {
  tool: "sheets.insert_dimension",
  args: { range: "4:7" },
  expectedRequests: [[`POST ${V2}/insert_dimension_range`, {
    dimension: { sheetId: "s1", majorDimension: "ROWS", startIndex: 3, endIndex: 7 },
    inheritStyle: "BEFORE",
  }, {}]],
  expectedResult: { sheet: "Sales", inserted: "4:7" },
  invalidInput: [{ range: "1:5001" }, /at most 5000/],
}, {
  tool: "sheets.delete_dimension",
  args: { range: "c:f" },
  expectedRequests: [READ_COLUMNS, LIST_SHEETS, READ_COLUMNS, [`DELETE ${V2}/dimension_range`, {
    dimension: { sheetId: "s1", majorDimension: "COLUMNS", startIndex: 3, endIndex: 4 },
  }, { delCount: 2 }]],
  expectedResult: { sheet: "Sales", deleted: "C:D", filled_cells: 3 },
  invalidInput: [{ range: "A2:C3" }, /whole rows or whole columns/],
}, {
  tool: "sheets.list_conditional_formats",
  expectedRequests: [[`GET ${V2}/condition_formats?sheet_ids=s1`, {
    sheet_condition_formats: [
      {
        cf_id: "cf1",
        ranges: ["s1!C2:C9"],
        rule_type: "cellIs",
        attrs: [{ operator: "notEqual", formula: ['"ok"'] }],
        style: { back_color: "#ffcccc", font: { bold: true, italic: false }, text_decoration: 1 },
      },
      { cf_id: "cf2", ranges: ["s1"], rule_type: "timePeriod", attrs: [{ operator: "is", time_period: "last7Days" }] },
    ].map((condition_format) => ({ sheet_id: "s1", condition_format })),
  }]],
  expectedResult: {
    items: [
      {
        format_id: "cf1",
        ranges: ["C2:C9"],
        when: "!=",
        values: ["ok"],
        background: "#ffcccc",
        bold: true,
        underline: true,
      },
      { format_id: "cf2", ranges: ["the whole sheet"], when: "last_7_days" },
    ],
    has_more: false,
  },
  invalidInput: [{ sheet: "Costs" }, /no sheet "Costs"/],
}, {
  tool: "sheets.create_conditional_format",
  args: { range: "C2:C", when: "between", values: [1, 'a"b'], color: "#ff0000" },
  expectedRequests: [[`POST ${V2}/condition_formats/batch_create`, {
    sheet_condition_formats: [{
      sheet_id: "s1",
      condition_format: {
        ranges: ["s1!C2:C9"],
        rule_type: "cellIs",
        attrs: [{ operator: "between", formula: ["1", '"a""b"'] }],
        style: { fore_color: "#ff0000" },
      },
    }],
  }, RULE_SUCCESS]],
  expectedResult: { format_id: "cf1" },
  invalidInput: [{ values: ["1"] }, /"between" takes two values/],
}, {
  tool: "sheets.update_conditional_format",
  args: { format: "cf1", range: "A:A", when: "today", bold: true },
  expectedRequests: [...WATCH_RULE, [`POST ${V2}/condition_formats/batch_update`, {
    sheet_condition_formats: [{
      sheet_id: "s1",
      condition_format: {
        cf_id: "cf1",
        ranges: ["s1!A1:A9"],
        rule_type: "timePeriod",
        attrs: [{ operator: "is", time_period: "today" }],
        style: { font: { bold: true } },
      },
    }],
  }, RULE_SUCCESS]],
  expectedResult: { format_id: "cf1" },
  invalidInput: [{ values: ["1"] }, /"today" takes no values/],
}, {
  tool: "sheets.delete_conditional_format",
  args: { format: "cf1" },
  expectedRequests: [
    ...WATCH_RULE,
    [`DELETE ${V2}/condition_formats/batch_delete`, { sheet_cf_ids: [{ sheet_id: "s1", cf_id: "cf1" }] }, RULE_SUCCESS],
  ],
  expectedResult: { format_id: "cf1" },
  invalidInput: [{ format: " " }, /format is required/],
}, {
  tool: "sheets.list_dropdowns",
  expectedRequests: [[`GET ${V2}/dataValidation?range=s1!A1:D9&dataValidationType=list`, {
    dataValidations: [{ ranges: ["s1!D2:D9"], conditionValues: ["Open", "Done"], options: { multipleValues: true } }],
  }]],
  expectedResult: { items: [{ ranges: ["D2:D9"], options: ["Open", "Done"], multiple: true }], has_more: false },
  invalidInput: [{ range: "status column" }, /is not a range/],
}, {
  tool: "sheets.set_dropdown",
  args: { range: "D2:D", options: ["Open", "Done"], colors: ["#f00", "#00ff00"] },
  expectedRequests: [...WATCH_DROPDOWNS, [`PUT ${V2}/dataValidation/s1`, {
    ranges: ["s1!D2:D9"],
    dataValidationType: "list",
    dataValidation: {
      conditionValues: ["Open", "Done"],
      options: { multipleValues: false, highlightValidData: true, colors: ["#ff0000", "#00ff00"] },
    },
  }, {}]],
  expectedResult: { sheet: "Sales", range: "D2:D9" },
  invalidInput: [{ options: ["Open", "Done, paid"] }, /"Done, paid" contains a comma/],
}, {
  tool: "sheets.delete_dropdown",
  args: { range: "D2:D" },
  expectedRequests: [...WATCH_DROPDOWNS, [`DELETE ${V2}/dataValidation`, {
    dataValidationRanges: [{ range: "s1!D2:D9" }],
  }, {
    rangeResults: [{ range: "s1!D2:D9", success: true, updatedCells: 8 }],
  }]],
  expectedResult: { sheet: "Sales", changed_cells: 8 },
  invalidInput: [{ range: "D0" }, /is not a range/],
}, {
  tool: "sheets.get_filter",
  expectedRequests: [[`GET ${V3}/s1/filter`, {
    sheet_filter_info: {
      range: "s1!A1:D9",
      filtered_out_rows: [2, 4, 5, 6, 9],
      filter_infos: [{ col: "C", conditions: [{ filter_type: "number", compare_type: "less", expected: ["5"] }] }],
    },
  }]],
  expectedResult: {
    sheet: "Sales",
    range: "A1:D9",
    conditions: [{ column: "C", when: "<", values: ["5"] }],
    hidden_rows: "2,4:6,9",
  },
  invalidInput: [{ sheet: "s9" }, /no sheet "s9"/],
}, {
  tool: "sheets.set_filter",
  args: { column: "d", when: "=", values: ["Open"] },
  expectedRequests: [...expectWatch([`GET ${V3}/s1/filter`, {}]), [`POST ${V3}/s1/filter`, {
    range: "s1!A1:D9",
    col: "D",
    condition: { filter_type: "multiValue", expected: ["Open"] },
  }, {}]],
  expectedResult: { sheet: "Sales", range: "A1:D9" },
  invalidInput: [{ column: "Status" }, /not a column of A1:D9/],
}, {
  tool: "sheets.set_filter",
  when: "with an existing filter",
  args: { column: "B", when: ">=", values: [10] },
  expectedRequests: [...expectWatch([`GET ${V3}/s1/filter`, { sheet_filter_info: { range: "s1!A1:C9" } }]), [
    `PUT ${V3}/s1/filter`,
    {
      col: "B",
      condition: { filter_type: "number", compare_type: "greaterOrEqual", expected: ["10"] },
    },
    {},
  ]],
  expectedResult: { sheet: "Sales", range: "A1:C9" },
  invalidInput: [{ range: "A:D" }, /existing filter, which covers A1:C9/],
}, {
  tool: "sheets.delete_filter",
  expectedRequests: [...expectWatch([`GET ${V3}/s1/filter`, {}]), [`DELETE ${V3}/s1/filter`, {}]],
  expectedResult: { sheet: "Sales" },
  invalidInput: [{ spreadsheet: `${spreadsheet}?sheet=gone` }, /no sheet "gone"/],
}, {
  tool: "sheets.list_images",
  expectedRequests: [[`GET ${V3}/s1/float_images/query`, { items: [IMAGE] }]],
  expectedResult: { items: [IMAGE_RESULT], has_more: false },
  invalidInput: [{ sheet: "Tracker" }, /not a sheet of cells/],
}, {
  tool: "sheets.add_image",
  args: { range: "B2", file: "media:box1", width: 80 },
  expectedRequests: [
    ["GET /drive/v1/medias/box1/download", new Response("PNG")],
    ["POST /drive/v1/medias/upload_all", {
      file_name: "file",
      parent_type: "sheet_image",
      parent_node: "Zk9",
      size: "3",
      file: "<file: 3 bytes>",
    }, { file_token: "box2" }],
    [`POST ${V3}/s1/float_images`, { float_image_token: "box2", range: "s1!B2:B2", width: 80 }, { float_image: IMAGE }],
  ],
  expectedResult: IMAGE_RESULT,
  invalidInput: [{ width: 19 }, /at least 20 pixels/],
}, {
  tool: "sheets.update_image",
  args: { image: "img1", range: "B2:C5", height: 40 },
  expectedRequests: [...WATCH_IMAGE, [`PATCH ${V3}/s1/float_images/img1`, { range: "s1!B2:B2", height: 40 }, {
    float_image: IMAGE,
  }]],
  expectedResult: IMAGE_RESULT,
  invalidInput: [{ offset_x: -1 }, /offsets at least 0; received .*"offset_x":-1/],
}, {
  tool: "sheets.delete_image",
  args: { image: "img1" },
  expectedRequests: [...WATCH_IMAGE, [`DELETE ${V3}/s1/float_images/img1`, {}]],
  expectedResult: { image_id: "img1" },
  invalidInput: [{ image: "" }, /image is required/],
}].map(({ args, expectedRequests = [], ...testCase }) => ({
  ...testCase,
  args: { spreadsheet, ...args },
  expectedRequests: [LIST_SHEETS, ...expectedRequests],
}));

export const cases = [...sheetCases, {
  tool: "sheets.create_spreadsheet",
  as: "user",
  args: { title: "Costs", folder: "fldcn1", rows: [["Item", "Price"], ["Pen", 2]] },
  expectedRequests: [
    ["POST /sheets/v3/spreadsheets", { title: "Costs", folder_token: "fldcn1" }, {
      spreadsheet: { spreadsheet_token: "Zk9" },
    }],
    LIST_SHEETS,
    [`PUT ${V2}/values`, { valueRange: { range: "s1!A1:B2", values: [["Item", "Price"], ["Pen", 2]] } }, {}],
  ],
  expectedResult: { spreadsheet_id: "Zk9", url: spreadsheet, range: "A1:B2" },
  invalidInput: [{ rows: [["2027-02-30"]], dates: true }, /"2027-02-30" is not a valid date/],
}];
