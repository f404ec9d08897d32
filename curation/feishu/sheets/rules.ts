import { boolean, choice, id, list, type Param, text, type Tools } from "../../../src/declaration/mod.ts";
import { color, createRangeParams, range, SHEET_PARAMS, STYLE } from "./params.ts";

const COMPARISONS = ["=", "!=", ">", ">=", "<", "<=", "between", "not_between"];
const TEXT_CONDITIONS = ["contains", "not_contains", "begins_with", "ends_with"];

const RULE: Record<string, Param> = {
  ...createRangeParams(range("Such as C2:C.")),
  when: choice([
    ...COMPARISONS,
    ...TEXT_CONDITIONS,
    ...["blank", "not_blank", "duplicate", "unique", "yesterday", "today", "tomorrow", "last_7_days"],
  ]),
  values: list(text(), "To compare with; two for between.").optional(),
  ...STYLE,
};
const FORMAT = id("From sheets.list_conditional_formats.");

export const tools: Tools = {
  "sheets.list_conditional_formats": {
    description: "List a sheet's conditional formats: the rules that highlight cells by their value.",
    keywords: ["查看条件格式", "高亮规则", "为什么标红", "highlight rules", "color rules"],
    effect: "read",
    calls: ["sheets.v2.conditionFormat.list"],
    handler: true,
    params: SHEET_PARAMS,
    list: true,
    returns: `{
      format_id?: string; ranges: string[]; when: string; values?: string[]; background?: string; color?: string;
      bold?: boolean; italic?: boolean; underline?: boolean; strikethrough?: boolean;
    }`,
    example: { spreadsheet: "shtcn1a2b" },
  },
  "sheets.create_conditional_format": {
    description: "Add a rule that highlights a sheet's cells by their value.",
    keywords: ["设置条件格式", "自动标红", "高亮重复值", "超过就变色", "color cells if", "mark duplicates"],
    effect: "write",
    undo: "The rule can be deleted.",
    calls: ["sheets.v2.conditionFormat.batchCreate"],
    handler: true,
    params: RULE,
    someOf: [Object.keys(STYLE)],
    returns: "{ format_id?: string }",
    example: { spreadsheet: "shtcn1a2b", range: "C2:C", when: ">", values: ["100"], background: "#ffcccc" },
  },
  "sheets.update_conditional_format": {
    description: "Change a conditional format. What is not given stays.",
    keywords: ["修改条件格式", "改高亮规则", "调整标红阈值", "edit highlight rule", "change threshold"],
    effect: "write",
    undo: "It can be changed back.",
    calls: ["sheets.v2.conditionFormat.batchUpdate", "sheets.v2.conditionFormat.list"],
    handler: true,
    params: { ...RULE, range: RULE.range.optional(), when: RULE.when.optional(), format: FORMAT },
    someOf: [["range", "when", "values", ...Object.keys(STYLE)]],
    returns: "{ format_id?: string }",
    example: { spreadsheet: "shtcn1a2b", format: "r9sYuhgAl6", range: "C2:C", when: "<", values: ["0"], bold: true },
  },
  "sheets.delete_conditional_format": {
    description: "Delete a conditional format. The cells keep their values.",
    keywords: ["删除条件格式", "取消高亮", "去掉自动标红", "remove highlight rule", "stop coloring"],
    effect: "high-risk-write",
    undo: "The rule can be created again.",
    calls: ["sheets.v2.conditionFormat.batchDelete", "sheets.v2.conditionFormat.list"],
    handler: true,
    params: { ...SHEET_PARAMS, format: FORMAT },
    returns: "{ format_id?: string }",
    example: { spreadsheet: "shtcn1a2b", format: "r9sYuhgAl6" },
  },
  "sheets.list_dropdowns": {
    description: "List a sheet's dropdown lists, with their options and cells.",
    keywords: ["查看下拉列表", "下拉选项有哪些", "数据验证", "data validation", "allowed values"],
    effect: "read",
    calls: ["sheets.v2.dataValidation.list"],
    handler: true,
    params: createRangeParams(range("Such as D:D; default all.").optional()),
    list: true,
    returns: "{ ranges?: string[]; options?: string[]; multiple?: boolean }",
    example: { spreadsheet: "shtcn1a2b" },
  },
  "sheets.set_dropdown": {
    description: "Give a sheet's cells a dropdown list, or change the options of theirs.",
    keywords: ["设置下拉列表", "加下拉框", "修改下拉选项", "数据校验", "data validation", "pick list"],
    effect: "write",
    undo: "The dropdown can be changed or deleted.",
    calls: ["sheets.v2.dataValidation.update", "sheets.v2.dataValidation.list"],
    handler: true,
    params: {
      ...createRangeParams(range("Such as D2:D.")),
      options: list(text().range(1, 100), "All of them.").max(500),
      colors: list(color(), "#rrggbb for each option.").optional(),
      multiple: boolean("Allow several choices.").optional(),
    },
    returns: "{ sheet: string; range: string }",
    example: { spreadsheet: "shtcn1a2b", range: "D2:D", options: ["Open", "Done"] },
  },
  "sheets.delete_dropdown": {
    description: "Remove the dropdown lists from a sheet's cells. Chosen values stay as text.",
    keywords: ["删除下拉列表", "取消下拉框", "清除数据验证", "clear data validation", "remove pick list"],
    effect: "high-risk-write",
    undo: "The dropdown can be set again.",
    calls: ["sheets.v2.dataValidation.delete", "sheets.v2.dataValidation.list"],
    handler: true,
    params: createRangeParams(range("Such as D2:D.")),
    returns: "{ sheet: string; changed_cells: number }",
    example: { spreadsheet: "shtcn1a2b", range: "D2:D" },
  },
  "sheets.get_filter": {
    description: "Get a sheet's filter: its range, conditions and the rows that it hides.",
    keywords: ["查看筛选", "筛选条件", "哪些行被筛掉", "autofilter", "hidden rows"],
    effect: "read",
    calls: ["sheets.v3.spreadsheetSheetFilter.get"],
    handler: true,
    params: SHEET_PARAMS,
    returns: `{
      sheet: string; range?: string; conditions: { column?: string; when: string; values?: string[] }[];
      hidden_rows?: string;
    }`,
    example: { spreadsheet: "shtcn1a2b" },
  },
  "sheets.set_filter": {
    description: "Filter a sheet by a column, for everyone who opens it. Other columns keep their conditions.",
    keywords: ["设置筛选", "创建筛选", "修改筛选条件", "只显示", "autofilter", "show only rows"],
    effect: "write",
    undo: "The filter can be deleted. No cell changes.",
    calls: [
      "sheets.v3.spreadsheetSheetFilter.create",
      "sheets.v3.spreadsheetSheetFilter.update",
      "sheets.v3.spreadsheetSheetFilter.get",
    ],
    handler: true,
    params: {
      ...createRangeParams(range("Of a new filter, with the header; default all.").optional()),
      column: id("Its letter."),
      when: choice(
        [
          "one_of",
          ...COMPARISONS,
          ...TEXT_CONDITIONS,
          "not_begins_with",
          "not_ends_with",
          "background",
          "color",
          "any",
        ],
        "Which rows stay. any clears the column's condition.",
      ),
      values: list(text(), "To compare with; two for between.").optional(),
    },
    returns: "{ sheet: string; range: string }",
    example: { spreadsheet: "shtcn1a2b", column: "D", when: "one_of", values: ["Open"] },
  },
  "sheets.delete_filter": {
    description: "Remove a sheet's filter with all its conditions, so that every row shows.",
    keywords: ["取消筛选", "删除筛选", "显示全部行", "clear autofilter", "unfilter"],
    effect: "high-risk-write",
    undo: "The filter can be set again.",
    calls: ["sheets.v3.spreadsheetSheetFilter.delete", "sheets.v3.spreadsheetSheetFilter.get"],
    handler: true,
    params: SHEET_PARAMS,
    returns: "{ sheet: string }",
    example: { spreadsheet: "shtcn1a2b" },
  },
};
